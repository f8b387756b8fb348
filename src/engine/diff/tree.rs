//! The diff tree.

use crate::value::Value;

/// What happens to one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    NoOp,
    Create,
    Update,
    Delete,
}

impl Action {
    /// A parent's action once it has a child with the given one.
    pub(super) fn with_child(self, child: Self) -> Self {
        if child == Self::NoOp || child == self {
            self
        } else {
            Self::Update
        }
    }
}

/// The change to one value and everything in it.
#[derive(Debug)]
pub(crate) struct Diff<'a> {
    pub(crate) action: Action,
    /// Whether this change forces its resource to be replaced.
    pub(crate) replace: bool,
    pub(crate) node: Node<'a>,
}

impl Diff<'_> {
    pub(crate) fn changes(&self) -> bool {
        self.action != Action::NoOp
    }
}

#[derive(Debug)]
pub(crate) enum Node<'a> {
    /// Numbers, booleans and untyped nulls.
    Scalar {
        before: &'a Value<'a>,
        after: &'a Value<'a>,
    },
    /// `None` is null.
    String {
        before: Option<&'a str>,
        after: Option<&'a str>,
    },
    Object(Vec<Member<'a>>, Origin),
    Map(Vec<Member<'a>>, Origin),
    List(Vec<Diff<'a>>, Origin),
    Set(Vec<Diff<'a>>, Origin),
    Block {
        attributes: Vec<Member<'a>>,
        blocks: Vec<BlockGroup<'a>>,
    },
    /// The removal of a value and the creation of one of another kind.
    KindChange(Box<[Diff<'a>; 2]>),
    /// Known only after apply; holds the removal of the old value, if there is one.
    Unknown(Option<Box<Diff<'a>>>),
    Sensitive(Box<Sensitive<'a>>),
    SensitiveBlock(Box<Sensitive<'a>>),
    WriteOnly {
        sensitive: bool,
    },
    /// No schema says whether this value is a secret.
    Withheld,
}

/// Where a collection's structure is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// In an attribute's type, or nowhere.
    Type,
    /// In the schema's nested attributes.
    NestedAttributes,
}

/// An attribute or a map entry. Members are sorted by name.
#[derive(Debug)]
pub(crate) struct Member<'a> {
    pub(crate) name: &'a str,
    pub(crate) diff: Diff<'a>,
}

/// The nested blocks of one type.
#[derive(Debug)]
pub(crate) struct BlockGroup<'a> {
    pub(crate) name: &'a str,
    /// Whether the group as a whole forces replacement.
    pub(crate) replace: bool,
    /// Each block, with its label if the group is a map.
    pub(crate) blocks: Vec<(Option<&'a str>, Diff<'a>)>,
}

/// A change that is sensitive on at least one side.
#[derive(Debug)]
pub(crate) struct Sensitive<'a> {
    pub(crate) before: bool,
    pub(crate) after: bool,
    pub(crate) inner: Diff<'a>,
}
