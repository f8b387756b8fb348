//! Diffs of values: by their type where a schema gives one, else by their own shape.

use std::mem::discriminant;
use std::sync::LazyLock;

use super::cursor::Cursor;
use super::pairing::Fingerprints;
use super::{Action, Diff, Member, Node, Origin, Sensitive};
use crate::dialect::Dialect;
use crate::schema::Block;
use crate::value::{Type, Value};

/// Whether to withhold what no schema describes in a top-level attribute. `None` is the whole object.
pub(crate) type Withholds<'a> = &'a dyn Fn(Option<&str>) -> bool;

/// Builds diff trees as one release of an engine does.
pub(crate) struct Differ<'a> {
    pub(super) dialect: Dialect,
    withholds: Option<Withholds<'a>>,
    /// The last answer of `withholds`, which may have had to read a large attribute.
    verdict: Option<(Option<&'a str>, bool)>,
    pub(super) fingerprints: Fingerprints<'a>,
}

impl<'a> Differ<'a> {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            withholds: None,
            verdict: None,
            fingerprints: Fingerprints::default(),
        }
    }

    /// Values that no schema describes become [`Node::Withheld`] where `withholds` says so.
    pub(crate) fn withholding(self, withholds: Withholds<'a>) -> Self {
        Self {
            withholds: Some(withholds),
            ..self
        }
    }

    fn withholds(&mut self, attribute: Option<&'a str>) -> bool {
        let known = self.verdict.filter(|(last, _)| *last == attribute);
        let ask = || {
            (
                attribute,
                self.withholds.is_some_and(|withholds| withholds(attribute)),
            )
        };
        self.verdict.insert(known.unwrap_or_else(ask)).1
    }

    /// The diff of a resource, or of anything else that a block describes.
    pub(crate) fn resource(&mut self, cursor: Cursor<'a>, schema: Option<&'a Block>) -> Diff<'a> {
        static NO_SCHEMA: LazyLock<Block> = LazyLock::new(Block::default);
        self.block(cursor, schema.unwrap_or(&NO_SCHEMA))
    }

    /// The diff of an output of a plan, which has no type.
    pub(crate) fn output(&mut self, cursor: Cursor<'a>) -> Diff<'a> {
        self.masked(cursor, |differ, inner| differ.typed(inner, &Type::Dynamic))
            .unwrap_or_else(|| self.untyped(cursor))
    }

    /// The diff of a value of the given type.
    pub(crate) fn typed(&mut self, mut cursor: Cursor<'a>, ty: &'a Type) -> Diff<'a> {
        if !cursor.keeps_empty_strings && self.dialect.empty_strings_depend_on_schema() {
            cursor = cursor.with_empty_strings_as_null();
        }
        if let Some(diff) = self.masked(cursor, |differ, inner| differ.typed(inner, ty)) {
            return diff;
        }
        if !fits(cursor.before.value, ty) || !fits(cursor.after.value, ty) {
            return self.undescribed(cursor);
        }
        match ty {
            // The engines lose the paths that force replacement at a dynamic value.
            Type::Dynamic => self.untyped(Cursor {
                replace: None,
                ..cursor
            }),
            Type::String => string(cursor),
            Type::Number | Type::Bool => scalar(cursor),
            Type::Object(attributes) => {
                let mut members = cursor.members();
                let mut diffs = Vec::with_capacity(attributes.len());
                for (name, ty) in attributes {
                    let member = members.get(name).implicit();
                    push_if_set(&mut diffs, name, &member, self.typed(member, ty));
                }
                if members.missed_any() {
                    let declared = |key: &str| {
                        attributes
                            .binary_search_by(|(name, _)| (**name).cmp(key))
                            .is_ok()
                    };
                    self.add_undeclared(cursor, &mut diffs, declared);
                }
                cursor.parent_of_members(diffs, |diffs| Node::Object(diffs, Origin::Type))
            }
            Type::Map(element) => {
                let diffs = self.entries(
                    cursor,
                    self.dialect.shows_unknown_map_members(),
                    |differ, entry| differ.typed(entry, element),
                );
                cursor.parent_of_members(diffs, |diffs| Node::Map(diffs, Origin::Type))
            }
            Type::List(element) => self.typed_list(cursor, element),
            Type::Tuple(types) => self.tuple(cursor, types),
            Type::Set(element) => {
                let diffs = self.set_elements(cursor, |differ, pair| differ.typed(pair, element));
                cursor.parent_of_elements(diffs, |diffs| Node::Set(diffs, Origin::Type))
            }
        }
    }

    /// The diff of a value by its own shape: arrays are lists, and maps are objects.
    pub(crate) fn untyped(&mut self, cursor: Cursor<'a>) -> Diff<'a> {
        if cursor.is_sensitive() {
            return sensitive(cursor, self.untyped(cursor.unmarked()), Node::Sensitive);
        }
        if cursor.is_unknown() {
            let old = (!cursor.before.is_null()).then(|| Box::new(self.untyped(cursor.removal())));
            let action = if old.is_some() {
                Action::Update
            } else {
                Action::Create
            };
            return cursor.diff(action, Node::Unknown(old));
        }
        let (before, after) = (cursor.before, cursor.after);
        if before.is_absent() || after.is_absent() || same_kind(before.value, after.value) {
            return self.of_one_kind(cursor);
        }
        let old = self.of_one_kind(Cursor {
            replace: None,
            ..cursor.removal()
        });
        let new = self.of_one_kind(cursor.creation());
        cursor.diff(Action::Update, Node::KindChange(Box::new([old, new])))
    }

    fn of_one_kind(&mut self, cursor: Cursor<'a>) -> Diff<'a> {
        match if cursor.before.is_null() {
            cursor.after.value
        } else {
            cursor.before.value
        } {
            Value::String(_) => string(cursor),
            Value::Array(_) => self.untyped_list(cursor),
            Value::Object(_) => {
                let diffs = self.entries(
                    cursor,
                    self.dialect.shows_unknown_map_members(),
                    Self::untyped,
                );
                cursor.parent_of_members(diffs, |diffs| Node::Object(diffs, Origin::Type))
            }
            _ => scalar(cursor),
        }
    }

    /// The diff of a value that the schema lacks, or has with a type that doesn't fit.
    pub(super) fn undescribed(&mut self, cursor: Cursor<'a>) -> Diff<'a> {
        if let Some(diff) = self.masked(cursor, Self::undescribed) {
            return diff;
        }
        let diff = self.untyped(cursor);
        // A flag is too little to be a secret.
        let is_flag = |value: &Value| matches!(value, Value::Null | Value::Bool(_));
        let are_flags = is_flag(cursor.before.value) && is_flag(cursor.after.value);
        if cursor.is_null() || are_flags || !self.withholds(cursor.attribute) {
            return diff;
        }
        // Nothing inside shows, so what forces replacement there is noted here.
        Diff {
            action: diff.action,
            replace: cursor.replace.is_some(),
            node: Node::Withheld,
        }
    }

    /// Adds the members of a value that its schema doesn't declare.
    pub(super) fn add_undeclared(
        &mut self,
        cursor: Cursor<'a>,
        diffs: &mut Vec<Member<'a>>,
        declared: impl Fn(&str) -> bool,
    ) {
        let mut members = cursor.members();
        while let Some(name) = members.next_key(true) {
            let member = members.get(name).implicit();
            if !declared(name) {
                push_if_set(diffs, name, &member, self.undescribed(member));
            }
        }
        diffs.sort_by_key(|member| member.name);
    }

    /// The diff of a value that is sensitive or unknown as a whole. `inner` makes the diff of what
    /// the mask covers.
    pub(super) fn masked(
        &mut self,
        cursor: Cursor<'a>,
        inner: impl FnOnce(&mut Self, Cursor<'a>) -> Diff<'a>,
    ) -> Option<Diff<'a>> {
        if cursor.is_sensitive() {
            Some(sensitive(
                cursor,
                inner(self, cursor.unmarked()),
                Node::Sensitive,
            ))
        } else if cursor.is_unknown() {
            Some(unknown(cursor, |old| inner(self, old)))
        } else {
            None
        }
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn diff(&self, action: Action, node: Node<'a>) -> Diff<'a> {
        Diff {
            action,
            replace: self.forces_replacement(),
            node,
        }
    }

    pub(super) fn action_with(&self, children: impl Iterator<Item = Action>) -> Action {
        children.fold(self.initial_action(), Action::with_child)
    }

    pub(super) fn parent_of_members(
        &self,
        members: Vec<Member<'a>>,
        node: impl FnOnce(Vec<Member<'a>>) -> Node<'a>,
    ) -> Diff<'a> {
        self.diff(
            self.action_with(members.iter().map(|member| member.diff.action)),
            node(members),
        )
    }

    pub(super) fn parent_of_elements(
        &self,
        elements: Vec<Diff<'a>>,
        node: impl FnOnce(Vec<Diff<'a>>) -> Node<'a>,
    ) -> Diff<'a> {
        self.diff(
            self.action_with(elements.iter().map(|element| element.action)),
            node(elements),
        )
    }
}

/// Keeps an attribute unless it is null and stays so.
pub(super) fn push_if_set<'a>(
    members: &mut Vec<Member<'a>>,
    name: &'a str,
    cursor: &Cursor,
    diff: Diff<'a>,
) {
    if diff.changes() || !cursor.is_null() {
        members.push(Member { name, diff });
    }
}

/// Wraps the diff of a sensitive value. Gaining or losing the mark is a change too.
pub(super) fn sensitive<'a>(
    cursor: Cursor<'a>,
    inner: Diff<'a>,
    node: fn(Box<Sensitive<'a>>) -> Node<'a>,
) -> Diff<'a> {
    let (before, after) = (cursor.before.is_sensitive(), cursor.after.is_sensitive());
    let exists = !cursor.before.is_absent() || !cursor.after.is_absent();
    let only_mark_changes = !inner.changes() && before != after && exists;
    let action = if only_mark_changes {
        Action::Update
    } else {
        inner.action
    };
    cursor.diff(
        action,
        node(Box::new(Sensitive {
            before,
            after,
            inner,
        })),
    )
}

/// The diff of a typed value that becomes unknown; `old` makes that of the old value's removal.
///
/// An element that goes from null to unknown counts as unchanged, as in every engine.
pub(super) fn unknown<'a>(
    cursor: Cursor<'a>,
    old: impl FnOnce(Cursor<'a>) -> Diff<'a>,
) -> Diff<'a> {
    let old = (!cursor.before.is_null()).then(|| Box::new(old(cursor.removal())));
    let same_marks = cursor.before.is_sensitive() == cursor.after.is_sensitive();
    let action = match old {
        None if cursor.before.is_absent() => Action::Create,
        None if same_marks && cursor.after.is_null() => Action::NoOp,
        _ => Action::Update,
    };
    cursor.diff(action, Node::Unknown(old))
}

fn scalar(cursor: Cursor) -> Diff {
    cursor.diff(
        cursor.action(),
        Node::Scalar {
            before: cursor.before.value,
            after: cursor.after.value,
        },
    )
}

fn string(cursor: Cursor) -> Diff {
    let (before, after) = (cursor.before.value.as_str(), cursor.after.value.as_str());
    cursor.diff(cursor.action(), Node::String { before, after })
}

fn same_kind(before: &Value, after: &Value) -> bool {
    let is_number = |value: &Value| matches!(value, Value::Int(_) | Value::Decimal(_));
    discriminant(before) == discriminant(after) || is_number(before) && is_number(after)
}

/// Whether a value is of the type's kind. What is inside it is judged when it is reached.
fn fits(value: &Value, ty: &Type) -> bool {
    match (value, ty) {
        (Value::Array(elements), Type::Tuple(types)) => elements.len() == types.len(),
        (Value::Null, _)
        | (_, Type::Dynamic)
        | (Value::Bool(_), Type::Bool)
        | (Value::Int(_) | Value::Decimal(_), Type::Number)
        | (Value::String(_), Type::String)
        | (Value::Array(_), Type::List(_) | Type::Set(_))
        | (Value::Object(_), Type::Map(_) | Type::Object(_)) => true,
        _ => false,
    }
}
