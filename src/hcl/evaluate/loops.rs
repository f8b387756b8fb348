//! `for` expressions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Evaluated, Failure, REPEATED_KEY, Run};
use crate::hcl::constant::{Collection, Constant};
use crate::hcl::syntax::{For, Loop};
use crate::value::{Number, Type};

/// What a loop has made so far.
#[derive(Default)]
struct Gathered {
    items: Vec<Constant>,
    groups: BTreeMap<Arc<str>, Vec<Constant>>,
    /// Some condition or key is unknown, so the ty of the whole is.
    is_unknown: bool,
}

impl Run<'_> {
    pub(super) fn comprehension(&mut self, each: &For) -> Evaluated {
        let collection = self.value(&each.head.collection)?;
        let Some(entries) = self.entries(&collection) else {
            return Ok(Constant::UNKNOWN);
        };
        if !self.condition_is_sound(each)? {
            return Ok(Constant::UNKNOWN);
        }
        let mut gathered = Gathered::default();
        let outer = self.bindings.len();
        for (key, value) in entries {
            self.bind(&each.head, key, value);
            self.turn(each, &mut gathered)?;
            self.bindings.truncate(outer);
        }
        Ok(gathered.finish(each))
    }

    fn entries(&mut self, collection: &Constant) -> Option<Vec<(Constant, Constant)>> {
        let keys: Vec<Constant> = match collection {
            Constant::Sequence(Some((Collection::Set, _)), items) => items.to_vec(),
            Constant::Sequence(_, items) => (0..items.len())
                .map(|index| Constant::Number(Number::from_u64(index as u64)))
                .collect(),
            Constant::Mapping(_, members) => {
                members.keys().cloned().map(Constant::String).collect()
            }
            Constant::Unknown(ty) if !matches!(ty, Type::Bool | Type::Number | Type::String) => {
                return None;
            }
            _ => {
                self.fail(Type::Dynamic, "`for` needs a collection");
                return None;
            }
        };
        Some(
            keys.into_iter()
                .zip(collection.children().cloned())
                .collect(),
        )
    }

    fn bind(&mut self, head: &Loop, key: Constant, value: Constant) {
        self.bindings
            .extend(head.key_name.clone().map(|name| (name, key)));
        self.bindings.push((head.value_name.clone(), value));
    }

    /// The condition is first tried on unknown elements, so it can spoil even an empty loop.
    fn condition_is_sound(&mut self, each: &For) -> Result<bool, Failure> {
        let Some(condition) = &each.condition else {
            return Ok(true);
        };
        let (outer_bindings, outer_error) = (self.bindings.len(), self.error.take());
        self.bind(&each.head, Constant::UNKNOWN, Constant::UNKNOWN);
        let trial = self.value(condition)?;
        self.truth(&trial);
        self.bindings.truncate(outer_bindings);
        let is_sound = self.error.is_none();
        self.error = outer_error.or(self.error);
        Ok(is_sound)
    }

    fn turn(&mut self, each: &For, gathered: &mut Gathered) -> Result<(), Failure> {
        if let Some(condition) = &each.condition {
            let condition = self.value(condition)?;
            let included = self.truth(&condition);
            gathered.is_unknown |= included.is_none();
            if included != Some(true) {
                return Ok(());
            }
        }
        let Some(key) = &each.key else {
            gathered.items.push(self.value(&each.value)?);
            return Ok(());
        };
        let key = self.value(key)?;
        let Some(key) = self.text(&key) else {
            gathered.is_unknown = true;
            return Ok(());
        };
        let group = gathered.groups.entry(key).or_default();
        group.push(self.value(&each.value)?);
        if group.len() > 1 && !each.grouped {
            self.fail(Type::Dynamic, REPEATED_KEY);
        }
        Ok(())
    }
}

impl Gathered {
    fn finish(self, each: &For) -> Constant {
        if self.is_unknown {
            return Constant::UNKNOWN;
        }
        if each.key.is_none() {
            return Constant::tuple(self.items);
        }
        let members = self.groups.into_iter().filter_map(|(key, group)| {
            let value = if each.grouped {
                Constant::tuple(group)
            } else {
                group.into_iter().next()?
            };
            Some((key, value))
        });
        Constant::object(members.collect())
    }
}
