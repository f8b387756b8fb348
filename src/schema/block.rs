//! What a provider says about one of its types.

use std::sync::{Arc, OnceLock};

use crate::value::{self, Type};

/// A resource type, data source, action or the provider's own configuration.
#[derive(Clone, Debug)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
    pub identity: Option<Identity>,
    /// It comes from other releases than the one that wrote the file.
    pub is_guess: bool,
    /// Made on demand: most of the schemas that a guess weighs are never used.
    ty: OnceLock<Type>,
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
    pub block: Arc<Block>,
    pub computed: bool,
}

/// What a block declares under one name.
#[derive(Clone, Copy)]
pub enum Member<'a> {
    Attribute(&'a Attribute),
    Block(&'a NestedBlock),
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
            block,
            identity: None,
            is_guess: false,
            ty: OnceLock::new(),
        }
    }

    /// The type of the whole block's value.
    pub fn ty(&self) -> &Type {
        self.ty.get_or_init(|| self.block.implied_type())
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (self.version, &self.block, &self.identity)
            == (other.version, &other.block, &other.identity)
    }
}

impl<'a> Member<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Attribute(attribute) => &attribute.name,
            Self::Block(nested) => &nested.name,
        }
    }

    /// What a nested block or a nested attribute declares.
    pub fn body(self) -> Option<(Nesting, &'a Block)> {
        match self {
            Self::Attribute(attribute) => match &attribute.kind {
                AttributeKind::Nested(nesting, body) => Some((*nesting, body)),
                AttributeKind::Typed(_) => None,
            },
            Self::Block(nested) => Some((nested.nesting, &nested.block)),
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

    pub fn member(&self, name: &str) -> Option<Member<'_>> {
        let attribute = self.attribute(name).map(Member::Attribute);
        attribute.or_else(|| self.block(name).map(Member::Block))
    }

    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        let attributes = self.attributes.iter().map(Member::Attribute);
        attributes.chain(self.blocks.iter().map(Member::Block))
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
    /// Reads a `nesting_mode`.
    pub fn parse(mode: &str) -> Option<Self> {
        match mode {
            "single" => Some(Self::Single),
            "group" => Some(Self::Group),
            "list" => Some(Self::List),
            "set" => Some(Self::Set),
            "map" => Some(Self::Map),
            _ => None,
        }
    }

    pub fn wrap(self, element: Type) -> Type {
        match self {
            Self::Single | Self::Group => element,
            Self::List => Type::List(Box::new(element)),
            Self::Set => Type::Set(Box::new(element)),
            Self::Map => Type::Map(Box::new(element)),
        }
    }
}
