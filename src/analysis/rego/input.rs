//! Builds `input` from a plan's JSON.
//!
//! Most of a plan repeats itself: keys, masks, and the two sides of a change. So equal values are
//! built once and shared, which takes a fraction of the time and memory of regorus's own reader.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use regorus::Value;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::model::json::Written;
use crate::model::{Change, Items};
use crate::parallel;

/// The top-level members of a plan, as the policies see them.
pub struct Input(pub(super) BTreeMap<Value, Value>);

impl Input {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let document = Pool::default().parse(json)?;
        let members = document.as_object().into_iter().flat_map(|it| it.iter());
        let members = members.map(|(key, value)| (key.clone(), value.clone()));
        Ok(Self(members.collect()))
    }

    /// Sets `resource_changes` on all cores, without holding their text.
    pub fn set_changes<'a>(&mut self, changes: &Items<'a, Change<'a>>) -> Result<()> {
        let batches = parallel::batches(changes.len(), |range| {
            let (mut pool, mut scratch) = (Pool::default(), Vec::new());
            range
                .map(|index| pool.parse(&Written::of(&changes.get(index)?, &mut scratch)))
                .collect::<Result<Vec<_>>>()
        })?;
        let all = Vec::from_iter(batches.into_iter().flatten());
        self.0.insert("resource_changes".into(), all.into());
        Ok(())
    }

    pub(super) fn has(&self, member: &str) -> bool {
        self.0.contains_key(&Value::from(member))
    }
}

/// An index into [`Pool::values`].
type Id = usize;

const NULL: Id = 0;
const FALSE: Id = 1;
const TRUE: Id = 2;

struct Pool {
    values: Vec<Value>,
    strings: HashMap<Arc<str>, Id>,
    numbers: HashMap<serde_json::Number, Id>,
    arrays: HashMap<Box<[Id]>, Id>,
    /// By their keys and values, in turn.
    objects: HashMap<Box<[Id]>, Id>,
    /// What has been read of the arrays and objects that are still open.
    open: Vec<Id>,
}

impl Default for Pool {
    fn default() -> Self {
        Self {
            values: vec![Value::Null, false.into(), true.into()],
            strings: HashMap::default(),
            numbers: HashMap::default(),
            arrays: HashMap::default(),
            objects: HashMap::default(),
            open: Vec::new(),
        }
    }
}

impl Pool {
    fn parse(&mut self, json: &[u8]) -> Result<Value> {
        // Checking the whole text at once is quicker than checking each string.
        let text = str::from_utf8(json).map_or_else(|_| String::from_utf8_lossy(json), Into::into);
        let id = DeserializeSeed::deserialize(
            &mut *self,
            &mut serde_json::Deserializer::from_str(&text),
        );
        let id = id.map_err(|error| {
            Error::invalid(format!("the policies cannot read their input: {error}"))
        })?;
        Ok(self.values[id].clone())
    }

    fn number(&mut self, key: serde_json::Number, value: Value) -> Id {
        *self.numbers.entry(key).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }

    /// Ends the array or object whose parts start at `start`.
    fn close(&mut self, start: usize, is_object: bool) -> Id {
        let parts = &self.open[start..];
        let known = match is_object {
            true => &mut self.objects,
            false => &mut self.arrays,
        };
        let id = known.get(parts).copied().unwrap_or_else(|| {
            let part = |id: &Id| self.values[*id].clone();
            let value = if is_object {
                let pairs = parts.as_chunks::<2>().0.iter();
                BTreeMap::from_iter(pairs.map(|[key, value]| (part(key), part(value)))).into()
            } else {
                Vec::from_iter(parts.iter().map(part)).into()
            };
            known.insert(parts.into(), self.values.len());
            self.values.push(value);
            self.values.len() - 1
        });
        self.open.truncate(start);
        id
    }
}

impl<'de> DeserializeSeed<'de> for &mut Pool {
    type Value = Id;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<Id, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Pool {
    type Value = Id;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> std::result::Result<Id, E> {
        Ok(NULL)
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<Id, E> {
        Ok(if value { TRUE } else { FALSE })
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<Id, E> {
        Ok(self.number(value.into(), value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<Id, E> {
        Ok(self.number(value.into(), value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<Id, E> {
        let key = serde_json::Number::from_f64(value);
        Ok(key.map_or(NULL, |key| self.number(key, value.into())))
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Id, E> {
        Ok(self.strings.get(text).copied().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            self.strings.insert(text.clone(), self.values.len());
            self.values.push(Value::String(text));
            self.values.len() - 1
        }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Id, A::Error> {
        let start = self.open.len();
        while let Some(item) = items.next_element_seed(&mut *self)? {
            self.open.push(item);
        }
        Ok(self.close(start, false))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<Id, A::Error> {
        let start = self.open.len();
        while let Some(key) = members.next_key_seed(&mut *self)? {
            let value = members.next_value_seed(&mut *self)?;
            self.open.extend([key, value]);
        }
        Ok(self.close(start, true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_values_are_those_that_regorus_reads() {
        let json = r#"{"b": [[], {}, ["a", 1], {"a": 1}, {"a": "1"}, 1.5, -1, 1e30, null, true, false],
            "a": {"z": "\u00e9\n", "a": 18446744073709551615, "z": ["a", 1]}}"#;
        assert_eq!(
            Pool::default().parse(json.as_bytes()).unwrap(),
            Value::from_json_str(json).unwrap()
        );
    }
}
