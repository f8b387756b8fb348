//! `for` expressions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Evaluated, Failure, REPEATED_KEY, Run};
use crate::hcl::constant::Constant;
use crate::hcl::syntax::{For, Loop};
use crate::value::Type;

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
        let is_collection = match collection {
            Constant::Unknown(ty, _) => !ty.is_primitive(),
            other => matches!(other, Constant::Sequence(..) | Constant::Mapping(..)),
        };
        if !is_collection {
            self.fail(Type::Dynamic, "`for` needs a collection");
        }
        collection.entries()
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
        let doubts = self.doubts;
        let trial = self.value(condition)?;
        self.doubts = doubts;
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
