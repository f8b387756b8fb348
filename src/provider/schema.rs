//! What a provider says about one of its types.

use crate::value::{self, Type};

/// A resource type, data source, action or the provider's own configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
    pub identity: Option<Identity>,
    /// The type of the whole block's value.
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub version: u64,
    pub ty: Type,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// Sorted by name.
    pub attributes: Vec<Attribute>,
    /// Sorted by name. The body of a nested attribute has none.
    pub blocks: Vec<NestedBlock>,
    /// Whether an attribute at any depth is sensitive.
    pub has_sensitive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub kind: AttributeKind,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeKind {
    Typed(Type),
    /// Objects whose members have flags of their own.
    Nested(Nesting, Block),
}

#[derive(Clone, Debug, PartialEq)]
pub struct NestedBlock {
    pub name: String,
    pub nesting: Nesting,
    pub block: Block,
    pub computed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    List,
    Set,
    Map,
}

impl Schema {
    pub fn new(version: u64, block: Block) -> Self {
        Self {
            version,
            ty: block.implied_type(),
            block,
            identity: None,
        }
    }
}

impl Identity {
    /// Its attributes, with no flags.
    pub fn block(&self) -> Block {
        let Type::Object(members) = &self.ty else {
            return Block::default();
        };
        Block::new(
            members
                .iter()
                .map(|(name, ty)| Attribute::plain(name, ty.clone()))
                .collect(),
            vec![],
        )
    }
}

impl Block {
    pub fn new(mut attributes: Vec<Attribute>, mut blocks: Vec<NestedBlock>) -> Self {
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        let has_sensitive = blocks.iter().any(|nested| nested.block.has_sensitive)
            || attributes.iter().any(|attribute| {
                attribute.sensitive || matches!(&attribute.kind, AttributeKind::Nested(_, body) if body.has_sensitive)
            });
        Self {
            attributes,
            blocks,
            has_sensitive,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let found = self
            .attributes
            .binary_search_by(|attribute| value::order(&attribute.name, name));
        found.ok().map(|index| &self.attributes[index])
    }

    pub fn block(&self, name: &str) -> Option<&NestedBlock> {
        let found = self
            .blocks
            .binary_search_by(|nested| value::order(&nested.name, name));
        found.ok().map(|index| &self.blocks[index])
    }

    pub fn implied_type(&self) -> Type {
        let attributes = self
            .attributes
            .iter()
            .map(|attribute| (attribute.name.clone(), attribute.implied_type()));
        let blocks = self
            .blocks
            .iter()
            .map(|nested| (nested.name.clone(), nested.implied_type()));
        let mut members: Vec<_> = attributes.chain(blocks).collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        members.dedup_by(|a, b| a.0 == b.0);
        Type::Object(members)
    }
}

impl Attribute {
    /// An optional attribute with no other flag.
    pub fn plain(name: &str, ty: Type) -> Self {
        Self {
            name: name.into(),
            kind: AttributeKind::Typed(ty),
            required: false,
            optional: true,
            computed: false,
            sensitive: false,
            write_only: false,
        }
    }

    pub fn implied_type(&self) -> Type {
        match &self.kind {
            AttributeKind::Typed(ty) => ty.clone(),
            AttributeKind::Nested(nesting, body) => nesting.wrap(body.implied_type()),
        }
    }
}

impl NestedBlock {
    pub fn implied_type(&self) -> Type {
        let element = self.block.implied_type();
        match self.nesting {
            // Such blocks may differ in type, so they are stored as a tuple or an object.
            Nesting::List | Nesting::Map if element.contains_dynamic() => Type::Dynamic,
            nesting => nesting.wrap(element),
        }
    }
}

impl Nesting {
    fn wrap(self, element: Type) -> Type {
        match self {
            Self::Single | Self::Group => element,
            Self::List => Type::List(Box::new(element)),
            Self::Set => Type::Set(Box::new(element)),
            Self::Map => Type::Map(Box::new(element)),
        }
    }
}
