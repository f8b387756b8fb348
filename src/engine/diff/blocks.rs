//! Diffs of what a schema declares by name: blocks, attributes and nested attributes.

use super::cursor::{Cursor, Members};
use super::values::{push_if_set, sensitive, unknown};
use super::{Action, BlockGroup, Diff, Differ, Member, Node, Origin, Sensitive};
use crate::schema::{Attribute, AttributeKind, Block, NestedBlock, Nesting};
use crate::value::{Type, Value};

/// What the cursor stands on, where the schema expects an object.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Value,
    /// The old side of a value that becomes unknown. Each declared attribute becomes unknown too.
    BeforeUnknown,
}

impl<'a> Differ<'a> {
    pub(super) fn block(&mut self, cursor: Cursor<'a>, block: &'a Block) -> Diff<'a> {
        if cursor.is_sensitive() {
            sensitive(
                cursor,
                self.block(cursor.unmarked(), block),
                Node::SensitiveBlock,
            )
        } else if !fits(&cursor, Nesting::Single) {
            self.undescribed(cursor)
        } else if cursor.is_unknown() {
            unknown(cursor, |old| {
                self.block_body(old, block, Subject::BeforeUnknown, true)
            })
        } else {
            self.block_body(cursor, block, Subject::Value, true)
        }
    }

    /// `own_schema` is false where an engine draws a value with another block's schema.
    fn block_body(
        &mut self,
        mut cursor: Cursor<'a>,
        block: &'a Block,
        subject: Subject,
        own_schema: bool,
    ) -> Diff<'a> {
        let by_schema = self.dialect.empty_strings_depend_on_schema();
        cursor.keeps_empty_strings =
            by_schema && (cursor.keeps_empty_strings || rules_out_legacy_sdk(block));
        let mut members = cursor.members();
        let (mut attributes, write_only) =
            self.attributes(&mut members, &block.attributes, subject, !by_schema);
        let mut action = cursor.action_with(attributes.iter().map(|member| member.diff.action));
        let declared = attributes.len();
        if self.dialect.write_only_follows_parent() {
            for (name, member) in &write_only {
                let diff = following_write_only(member, action);
                action = action.with_child(diff.action);
                attributes.push(Member { name, diff });
            }
        }

        members.rewind();
        let mut groups = Vec::new();
        let mut unknown_groups = Vec::new();
        for nested in &block.blocks {
            let (name, member) = (&*nested.name, members.get(&nested.name));
            if !fits(&member, nested.nesting) {
                let diff = self.undescribed(member.implicit());
                action = action.with_child(diff.action);
                attributes.push(Member { name, diff });
            } else if member.is_unknown() && self.dialect.draws_unknown_blocks_as_one() {
                groups.extend(self.unknown_group_as_one(member, nested, block));
            } else {
                let (blocks, group_action) = self.nested_blocks(member, nested);
                let announced = member.is_unknown() && self.dialect.announces_unknown_blocks();
                if announced && !matches!(nested.nesting, Nesting::Single | Nesting::Group) {
                    unknown_groups.push((groups.len(), member));
                }
                if group_action != Action::NoOp || !member.is_null() || announced {
                    action = action.with_child(group_action);
                    groups.push(group(name, &member, blocks));
                }
            }
        }

        if own_schema && members.missed_any() {
            self.add_undeclared(cursor, &mut attributes, |key| {
                block.attribute(key).is_some() || block.block(key).is_some()
            });
            action = attributes.iter().fold(action, |action, member| {
                action.with_child(member.diff.action)
            });
        }
        for (index, member) in unknown_groups {
            let announcement = Diff {
                action,
                replace: false,
                node: Node::Unknown(None),
            };
            groups[index]
                .blocks
                .insert(0, (None, covered(&member, announcement)));
        }
        if !self.dialect.write_only_follows_parent() {
            // Terraform reads the marks and paths of the block here, not those of the attribute.
            let diffs = write_only.iter().map(|&(name, _)| Member {
                name,
                diff: quiet_write_only(&cursor, action),
            });
            attributes.extend(diffs);
        }
        if attributes.len() > declared {
            attributes.sort_by_key(|member| member.name);
        }
        cursor.diff(
            action,
            Node::Block {
                attributes,
                blocks: groups,
            },
        )
    }

    /// The diffs of the attributes that are set, and the cursors of the write-only ones.
    fn attributes(
        &mut self,
        members: &mut Members<'a>,
        attributes: &'a [Attribute],
        subject: Subject,
        empty_is_null: bool,
    ) -> (Vec<Member<'a>>, Vec<(&'a str, Cursor<'a>)>) {
        let (mut diffs, mut write_only) = (Vec::with_capacity(attributes.len()), Vec::new());
        for attribute in attributes {
            let mut member = members.get(&attribute.name).implicit();
            if subject == Subject::BeforeUnknown {
                member = member.made_unknown();
            }
            if empty_is_null {
                member = member.with_empty_strings_as_null();
            }
            if attribute.write_only && self.dialect.shows_write_only_attributes() {
                write_only.push((&*attribute.name, member));
            } else if !member.is_null() || !member.unknown.is_null() || member.replace.is_some() {
                let diff = match &attribute.kind {
                    AttributeKind::Typed(ty) => self.typed(member, ty),
                    AttributeKind::Nested(nesting, body) => {
                        self.nested_attribute(member, *nesting, body, Subject::Value)
                    }
                };
                push_if_set(&mut diffs, &attribute.name, &member, diff);
            }
        }
        (diffs, write_only)
    }

    /// The blocks of one type, and their action as a group.
    fn nested_blocks(
        &mut self,
        cursor: Cursor<'a>,
        nested: &'a NestedBlock,
    ) -> (Vec<(Option<&'a str>, Diff<'a>)>, Action) {
        let unlabelled = |differ: &mut Self, element| (None, differ.block(element, &nested.block));
        let blocks = match nested.nesting {
            Nesting::Single | Nesting::Group => {
                let diff = self.block(cursor, &nested.block);
                let action = diff.action;
                return (vec![(None, diff)], action);
            }
            Nesting::List => self.indexed_elements(cursor, unlabelled),
            Nesting::Set => self.set_elements(cursor, unlabelled),
            Nesting::Map => self.named_entries(cursor, false, |differ, label, entry| {
                (Some(label), differ.block(entry, &nested.block))
            }),
        };
        let action = cursor.action_with(blocks.iter().map(|(_, block)| block.action));
        (blocks, action)
    }

    /// Unknown blocks of any nesting as a single one, which leaves the parent's action as it is.
    fn unknown_group_as_one(
        &mut self,
        cursor: Cursor<'a>,
        nested: &'a NestedBlock,
        parent: &'a Block,
    ) -> Option<BlockGroup<'a>> {
        let own_schema = self.dialect.unknown_blocks_use_own_schema();
        let schema = if own_schema { &nested.block } else { parent };
        // A map's labels are not attributes that the schema lacks.
        let is_object = own_schema && nested.nesting != Nesting::Map;
        let diff = unknown(cursor, |old| {
            self.block_body(old, schema, Subject::BeforeUnknown, is_object)
        });
        (diff.changes() || !self.dialect.skips_null_blocks_turning_unknown())
            .then(|| group(&nested.name, &cursor, vec![(None, diff)]))
    }

    fn nested_attribute(
        &mut self,
        cursor: Cursor<'a>,
        nesting: Nesting,
        body: &'a Block,
        subject: Subject,
    ) -> Diff<'a> {
        let subject_inside = if cursor.is_sensitive() {
            subject
        } else {
            Subject::BeforeUnknown
        };
        if let Some(diff) = self.masked(cursor, |differ, inner| {
            differ.nested_attribute(inner, nesting, body, subject_inside)
        }) {
            return diff;
        }
        if !fits(&cursor, nesting) {
            return self.undescribed(cursor);
        }
        let object = |differ: &mut Self, element| {
            differ.nested_attribute(element, Nesting::Single, body, Subject::Value)
        };
        let origin = Origin::NestedAttributes;
        match nesting {
            Nesting::Single | Nesting::Group => self.nested_object(cursor, body, subject),
            Nesting::List => cursor
                .parent_of_elements(self.indexed_elements(cursor, object), |diffs| {
                    Node::List(diffs, origin)
                }),
            Nesting::Set => cursor.parent_of_elements(self.set_elements(cursor, object), |diffs| {
                Node::Set(diffs, origin)
            }),
            Nesting::Map => {
                let diffs = self.named_entries(cursor, false, |differ, name, entry: Cursor<'a>| {
                    // The engines take a key that is also an attribute's name for that attribute.
                    let mistaken =
                        subject == Subject::BeforeUnknown && body.attribute(name).is_some();
                    Member {
                        name,
                        diff: object(
                            differ,
                            if mistaken {
                                entry.made_unknown()
                            } else {
                                entry
                            },
                        ),
                    }
                });
                cursor.parent_of_members(diffs, |diffs| Node::Map(diffs, origin))
            }
        }
    }

    fn nested_object(&mut self, cursor: Cursor<'a>, body: &'a Block, subject: Subject) -> Diff<'a> {
        let mut members = cursor.members();
        let (mut diffs, write_only) =
            self.attributes(&mut members, &body.attributes, subject, false);
        if members.missed_any() {
            self.add_undeclared(cursor, &mut diffs, |key| body.attribute(key).is_some());
        }
        let mut action = cursor.action_with(diffs.iter().map(|member| member.diff.action));
        for (name, member) in &write_only {
            if self.dialect.write_only_follows_parent() {
                let diff = following_write_only(member, action);
                action = action.with_child(diff.action);
                push_if_set(&mut diffs, name, member, diff);
            } else {
                diffs.push(Member {
                    name,
                    diff: quiet_write_only(member, action),
                });
            }
        }
        if !write_only.is_empty() {
            diffs.sort_by_key(|member| member.name);
        }
        cursor.diff(action, Node::Object(diffs, Origin::NestedAttributes))
    }
}

/// A write-only attribute that shares its parent's action.
fn following_write_only<'a>(cursor: &Cursor<'a>, parent: Action) -> Diff<'a> {
    let forced = parent == Action::NoOp && cursor.forces_replacement();
    cursor.diff(
        if forced { Action::Update } else { parent },
        Node::WriteOnly { sensitive: false },
    )
}

/// A write-only attribute that counts as unchanged in an update.
fn quiet_write_only<'a>(cursor: &Cursor<'a>, parent: Action) -> Diff<'a> {
    let action = if parent == Action::Update {
        Action::NoOp
    } else {
        parent
    };
    cursor.diff(
        action,
        Node::WriteOnly {
            sensitive: cursor.is_sensitive(),
        },
    )
}

fn group<'a>(
    name: &'a str,
    cursor: &Cursor<'a>,
    mut blocks: Vec<(Option<&'a str>, Diff<'a>)>,
) -> BlockGroup<'a> {
    if cursor.is_sensitive() {
        blocks = blocks
            .into_iter()
            .map(|(label, block)| (label, covered(cursor, block)))
            .collect();
    }
    BlockGroup {
        name,
        replace: cursor.forces_replacement(),
        blocks,
    }
}

/// Hides a block if its group is sensitive on a side where the block exists.
fn covered<'a>(group: &Cursor, block: Diff<'a>) -> Diff<'a> {
    let (before, after) = (group.before.is_sensitive(), group.after.is_sensitive());
    let action = match block.action {
        Action::Create if !after => return block,
        Action::Delete if !before => return block,
        _ if !before && !after => return block,
        Action::NoOp if before != after => Action::Update,
        action => action,
    };
    let replace = block.replace;
    Diff {
        action,
        replace,
        node: Node::SensitiveBlock(Box::new(Sensitive {
            before,
            after,
            inner: block,
        })),
    }
}

/// Whether both values are objects, or collections of objects, as the nesting says.
fn fits(cursor: &Cursor, nesting: Nesting) -> bool {
    let is_object = |value: &Value| matches!(value, Value::Null | Value::Object(_));
    [cursor.before.value, cursor.after.value]
        .into_iter()
        .all(|value| match nesting {
            Nesting::Single | Nesting::Group => is_object(value),
            Nesting::Map => {
                is_object(value) && value.members().iter().all(|(_, entry)| is_object(entry))
            }
            Nesting::List | Nesting::Set => {
                matches!(value, Value::Null | Value::Array(_))
                    && value.elements().iter().all(is_object)
            }
        })
}

/// Whether a block uses something that the legacy provider SDK cannot declare.
pub(crate) fn rules_out_legacy_sdk(block: &Block) -> bool {
    fn element(ty: &Type) -> Option<&Type> {
        match ty {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }
    let is_primitive = |ty: &Type| matches!(ty, Type::String | Type::Number | Type::Bool);
    block
        .blocks
        .iter()
        .any(|nested| matches!(nested.nesting, Nesting::Map | Nesting::Group))
        || block
            .attributes
            .iter()
            .any(|attribute| match &attribute.kind {
                AttributeKind::Nested(..)
                | AttributeKind::Typed(Type::Object(_) | Type::Tuple(_)) => true,
                AttributeKind::Typed(ty) => {
                    ty.contains_dynamic()
                        || element(ty)
                            .and_then(element)
                            .is_some_and(|inner| !is_primitive(inner))
                }
            })
}
