//! Compares the values that are unknown until apply: as they are inferred, or else by what they
//! refer to.

use super::{AgainstRedacted, Side};
use crate::analysis::graph::Source;
use crate::analysis::graph::unknowns::{
    UNTRACED, Unknowns, forget_inferred, has_nameless_hole, names,
};
use crate::model::{Change, Delta};
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

pub struct Comparer<'s, 'a> {
    sides: [Side<'s, 'a>; 2],
    unknowns: [Unknowns<'s>; 2],
}

/// What comparing the unknowns of one change found. An output has one attribute, with an empty name.
#[derive(Default)]
pub struct Found<'s> {
    /// The attributes that refer to different things.
    pub rewired: Vec<(String, [Vec<Source<'s>>; 2])>,
    /// How many are taken to be equal, though nothing shows that they are.
    pub assumed: usize,
}

impl<'s, 'a> Comparer<'s, 'a> {
    pub fn new(sides: [Side<'s, 'a>; 2]) -> Self {
        let are_saved = sides.iter().all(|side| side.is_saved());
        let unknowns = sides.map(|side| Unknowns::new(side.plan, are_saved));
        Self { sides, unknowns }
    }

    /// Leaves in the changes the inferred values that can be compared.
    pub fn align(&self, mut changes: [&mut Change<'a>; 2]) {
        let mut inferred = changes.each_ref().map(|it| &it.delta.inferred[..]).concat();
        inferred.sort();
        inferred.dedup();
        let schema =
            (self.sides.iter()).find_map(|it| it.plan.origin.schemas.block(changes[0].type_of()));
        for name in inferred {
            let values = changes.each_ref().map(|it| part(&it.delta.after, &name));
            let schema = ValueSchema::of(schema).member(&name).0;
            if values[0] == values[1] {
                continue;
            }
            // JSON that tells less than the other side doesn't differ from it.
            let tells_less = |at: usize| {
                !self.sides[at].is_saved()
                    && (!changes[at].delta.inferred.contains(&name)
                        || self.sides[1 - at].against_redacted.is_some()
                        || !values[at].is_wholly_known()
                        || has_nameless_hole(values[at]))
            };
            let is_reordered = sorted(values[0], schema) == sorted(values[1], schema);
            if is_reordered {
                let value = values[0].clone();
                changes[1].delta.after.insert(name, value);
            } else if tells_less(0) || tells_less(1) {
                changes
                    .iter_mut()
                    .for_each(|it| forget(&mut it.delta, &name));
            }
        }
    }

    /// For changes that are aligned.
    pub fn compare(&self, changes: [&Change<'a>; 2], is_output: bool) -> Found<'s> {
        let mut found = Found::default();
        let attributes = changes[0].after().members().iter().map(|(name, _)| &**name);
        for name in attributes
            .filter(|_| !is_output)
            .chain(is_output.then_some(""))
        {
            let values = changes.map(|it| part(it.after(), name));
            let sources = [0, 1].map(|at| match is_output {
                true => self.unknowns[at].of_output(&changes[at].address, values[at]),
                false => self.unknowns[at].of_attribute(changes[at], name, values[at]),
            });
            if sources.iter().all(Option::is_none) || values[0] != values[1] {
                continue;
            }
            let sources = sources.map(Option::unwrap_or_default);
            let [a, b] = [0, 1].map(|at| {
                let against = self.sides[at].against_redacted;
                names(&sources[at], |it| {
                    AgainstRedacted::address(against, it).into()
                })
            });
            // What one side can't trace may be what the other has besides.
            let may_agree = [(&a, &b), (&b, &a)].iter().any(|(fewer, more)| {
                fewer.contains(UNTRACED) && fewer.difference(more).all(|it| it == UNTRACED)
            });
            if a == b || may_agree {
                found.assumed += 1;
            } else {
                found.rewired.push((name.into(), sources));
            }
        }
        found
    }
}

fn part<'v, 'a>(value: &'v Value<'a>, name: &str) -> &'v Value<'a> {
    if name.is_empty() {
        value
    } else {
        value.at(name)
    }
}

fn forget(delta: &mut Delta, name: &str) {
    if let Some(at) = delta.inferred.iter().position(|it| it == name) {
        delta.inferred.remove(at);
        let value = match name {
            "" => Some(&mut delta.after),
            _ => delta.after.get_mut(name),
        };
        value
            .into_iter()
            .for_each(|it| forget_inferred(it, part(&delta.after_unknown, name)));
    }
}

/// An inferred set has its elements in the order of the source.
fn sorted<'a>(value: &Value<'a>, schema: ValueSchema) -> Value<'a> {
    match value {
        Value::Array(elements) => {
            let elements = elements.iter().enumerate();
            let mut all = Vec::from_iter(elements.map(|(at, it)| sorted(it, schema.element(at))));
            if schema.is_set() {
                all.sort_by_cached_key(Value::to_string);
            }
            Value::Array(all)
        }
        Value::Object(members) => {
            let member = |(name, it): &(crate::value::Text<'a>, _)| {
                (name.clone(), sorted(it, schema.member(name).0))
            };
            Value::Object(members.iter().map(member).collect())
        }
        other => other.clone(),
    }
}
