//! A plan's planned values and prior state mostly repeat its changes, and then teach nothing new.

use foldhash::HashSet;

use crate::engine::json::Section;
use crate::error::Result;
use crate::parallel;
use crate::value::json::{self, Reader};
use crate::value::{Text, Value};

/// The text of each side of each change, with that of the provider and the type that describe it.
pub struct Repeats<'a>(HashSet<[&'a str; 4]>);

/// An object's members, with their values as text.
struct Parts<'a>(Vec<(Text<'a>, &'a str)>);

impl<'a> Parts<'a> {
    /// None for any other value.
    fn of(text: &'a str) -> Result<Self> {
        let mut parts = Vec::with_capacity(16);
        if text.starts_with('{') {
            Reader::new(text).members(|reader, name| {
                parts.push((name, reader.skip()?));
                Ok(())
            })?;
        }
        Ok(Self(parts))
    }

    /// As in a parsed object, the last of a name wins.
    fn get(&self, name: &str) -> &'a str {
        let found = self.0.iter().rfind(|(each, _)| each == name);
        found.map_or("", |(_, text)| text)
    }

    fn key(&self, values: &'a str) -> [&'a str; 4] {
        [
            self.get("provider_name"),
            self.get("mode"),
            self.get("type"),
            values,
        ]
    }
}

impl<'a> Repeats<'a> {
    pub fn new(resources: &[(Section, &'a str)]) -> Result<Self> {
        let changes = resources
            .iter()
            .filter(|(section, _)| *section == Section::Changes);
        let changes: Vec<_> = changes.map(|(_, text)| *text).collect();
        // With few stored objects, finding the repeats would cost more than reading them.
        if changes.len() > resources.len() / 3 * 2 {
            return Ok(Self(HashSet::default()));
        }
        let sides = parallel::map(changes.len(), |index| {
            let resource = Parts::of(changes[index])?;
            let change = Parts::of(resource.get("change"))?;
            Ok(["before", "after"].map(|side| resource.key(change.get(side))))
        })?;
        Ok(Self(sides.into_iter().flatten().collect()))
    }

    /// Parses a resource, less its values if a change has the same and its mask adds nothing.
    pub fn parse(&self, section: Section, text: &'a str) -> Result<Value<'a>> {
        if self.0.is_empty() || matches!(section, Section::Changes | Section::Drift) {
            return json::parse(text);
        }
        let parts = Parts::of(text)?;
        let values = parts.get("values");
        if values.is_empty()
            || parts.get("sensitive_values").contains("true")
            || !self.0.contains(&parts.key(values))
        {
            return json::parse(text);
        }
        let rest = parts
            .0
            .into_iter()
            .filter(|(name, _)| !matches!(&**name, "values" | "sensitive_values"));
        let rest = rest.map(|(name, text)| Ok((name, json::parse(text)?)));
        Ok(Value::object(rest.collect::<Result<_>>()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unmarked_repeat_of_the_same_type_is_left_out() {
        let change = r#"{"type":"t","change":{"before":{"a":1},"after":null}}"#;
        let stored = [
            (
                r#"{"type":"t","values":{"a":1},"sensitive_values":{}}"#,
                false,
            ),
            (r#"{"type":"t","values":{"a":2}}"#, true),
            (r#"{"type":"u","values":{"a":1}}"#, true),
            (
                r#"{"type":"t","values":{"a":1},"sensitive_values":{"a":true}}"#,
                true,
            ),
        ];
        let mut resources = vec![(Section::Changes, change)];
        resources.extend(stored.map(|(text, _)| (Section::State, text)));
        let repeats = Repeats::new(&resources).unwrap();
        for (text, is_kept) in stored {
            let parsed = repeats.parse(Section::State, text).unwrap();
            assert_eq!(parsed.get("values").is_some(), is_kept, "{text}");
            assert!(parsed.get("type").is_some());
        }
    }
}
