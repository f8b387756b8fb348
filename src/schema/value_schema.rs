//! What a schema says about one place in a value.

use std::sync::LazyLock;

use crate::schema::{AttributeKind, Block, Nesting};
use crate::value::{Shape, Type, Value};

#[derive(Clone, Copy, Default)]
pub enum ValueSchema<'s> {
    Blocks(Nesting, &'s Block),
    Typed(&'s Type),
    /// An output, a variable or a dynamic value, where only marks can make anything sensitive.
    #[default]
    Untyped,
    /// No schema describes it.
    Undescribed,
}

/// What a schema's flags say about an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    None,
    Sensitive,
    WriteOnly,
}

impl<'s> ValueSchema<'s> {
    /// Without a schema, a resource still has attributes, and their names are no secret.
    pub fn of(schema: Option<&'s Block>) -> Self {
        static EMPTY: LazyLock<Block> = LazyLock::new(Block::default);
        Self::Blocks(Nesting::Single, schema.unwrap_or(&EMPTY))
    }

    /// `Undescribed` if the value is not of the kind that is described.
    pub fn checked(self, value: &Value) -> Self {
        let expected = match self {
            _ if matches!(value, Value::Unknown(_) | Value::Hidden(_)) => return self,
            Self::Typed(Type::Dynamic) => return Self::Untyped,
            Self::Untyped | Self::Undescribed => return self,
            Self::Typed(ty) => ty.shape(),
            Self::Blocks(Nesting::List | Nesting::Set, _) => Shape::Array,
            Self::Blocks(..) => Shape::Object,
        };
        match (value, expected) {
            (Value::Array(_), Shape::Array) | (Value::Object(_), Shape::Object) => self,
            (Value::Array(_) | Value::Object(_), _) | (_, Shape::Array | Shape::Object) => {
                Self::Undescribed
            }
            _ => self,
        }
    }

    /// Whether every part of the value is as the schema has it.
    pub fn describes(self, value: &Value) -> bool {
        let value_schema = self.checked(value);
        let mut elements = value.elements().iter().enumerate();
        value.is_blank()
            || value.is_unknown()
            || !matches!(value_schema, Self::Undescribed)
                && elements.all(|(index, element)| value_schema.element(index).describes(element))
                && value
                    .members()
                    .iter()
                    .all(|(name, member)| value_schema.member(name).0.describes(member))
    }

    /// Whether an object's keys come from the schema. Any others are data, and may be secret.
    pub fn declares_names(self) -> bool {
        matches!(
            self,
            Self::Blocks(Nesting::Single | Nesting::Group, _) | Self::Typed(Type::Object(_))
        )
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Typed(ty) => ty.clone(),
            Self::Blocks(nesting, block) => nesting.wrap(block.implied_type()),
            Self::Untyped | Self::Undescribed => Type::Dynamic,
        }
    }

    pub fn is_set(self) -> bool {
        matches!(
            self,
            Self::Blocks(Nesting::Set, _) | Self::Typed(Type::Set(_))
        )
    }

    /// Whether only the provider gives this member a value. The old SDK calls `id` optional too.
    pub fn computes(self, name: &str) -> bool {
        let Self::Blocks(_, block) = self else {
            return false;
        };
        block
            .attribute(name)
            .is_some_and(|attribute| attribute.computed && (!attribute.optional || name == "id"))
    }

    /// Whether the provider sets it, always or when the source doesn't.
    pub fn may_compute(self, name: &str) -> bool {
        matches!(self, Self::Blocks(_, block) if block.attribute(name).is_some_and(|it| it.computed))
    }

    pub fn member(self, name: &str) -> (Self, Flag) {
        let value_schema = match self {
            Self::Untyped | Self::Undescribed => self,
            Self::Typed(ty) => ty.member(name).map_or(Self::Undescribed, Self::Typed),
            Self::Blocks(Nesting::Map, block) => Self::Blocks(Nesting::Single, block),
            Self::Blocks(_, block) => {
                let Some(attribute) = block.attribute(name) else {
                    return (
                        block.block(name).map_or(Self::Undescribed, |nested| {
                            Self::Blocks(nested.nesting, &nested.block)
                        }),
                        Flag::None,
                    );
                };
                let value_schema = match &attribute.kind {
                    AttributeKind::Typed(ty) => Self::Typed(ty),
                    AttributeKind::Nested(nesting, body) => Self::Blocks(*nesting, body),
                };
                return match (attribute.write_only, attribute.sensitive) {
                    (true, _) => (value_schema, Flag::WriteOnly),
                    (_, true) => (value_schema, Flag::Sensitive),
                    _ => (value_schema, Flag::None),
                };
            }
        };
        (value_schema, Flag::None)
    }

    pub fn element(self, index: usize) -> Self {
        match self {
            Self::Untyped | Self::Undescribed => self,
            Self::Typed(ty) => ty.element(index).map_or(Self::Undescribed, Self::Typed),
            Self::Blocks(_, block) => Self::Blocks(Nesting::Single, block),
        }
    }
}
