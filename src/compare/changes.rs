//! Compares what two plans do to resources and outputs.

use std::collections::BTreeMap;

use super::paths::{self, adopt_numbers, apply_unknowns};
use super::{Difference, Item, Kind, Side, is_idle, without_registry};
use crate::engine::json::{Section, stable};
use crate::error::{Error, Result};
use crate::parallel;
use crate::redact::Redactor;
use crate::value::Value;
use crate::value::json::{self, Reader};

/// One resource or output that differs, in clear.
pub struct Pair<'a> {
    kind: Kind,
    /// Shaped like entries of `resource_changes`; null for a side that has none.
    entries: [Value<'a>; 2],
    /// What counts in each entry.
    effects: [Value<'a>; 2],
}

pub fn unequal<'a>(sides: [&Side<'a>; 2]) -> Result<Vec<Pair<'a>>> {
    let [a, b] = sides;
    let mut pairs = resources(sides, Kind::Resource, Section::Changes, [true; 2])?;
    let applies_drift = [a.is_refresh_only(b), b.is_refresh_only(a)];
    pairs.extend(resources(
        sides,
        Kind::Drift,
        Section::Drift,
        applies_drift,
    )?);

    let mut deferred = BTreeMap::<_, [Vec<Value>; 2]>::new();
    for (index, side) in sides.iter().enumerate() {
        for change in side.outline.root.at("deferred_changes").elements() {
            let mut entry = change.at("resource_change").clone();
            entry.insert("reason", change.at("reason").clone());
            deferred.entry(key(&entry)).or_default()[index].push(entry);
        }
    }
    for lists in deferred.into_values() {
        for index in 0..lists[0].len().max(lists[1].len()) {
            let entries = lists
                .each_ref()
                .map(|list| list.get(index).cloned().unwrap_or_default());
            pairs.extend(Pair::new(Kind::Deferred, entries, sides));
        }
    }

    let outputs = sides.map(|side| side.outline.root.at("output_changes"));
    for name in paths::names(outputs) {
        let entry = |change: &Value<'a>| {
            let address = Value::String(name.to_string().into());
            Value::object(vec![
                ("address".into(), address),
                ("change".into(), change.clone()),
            ])
        };
        let entries = outputs.map(|changes| changes.get(name).map(entry).unwrap_or_default());
        pairs.extend(Pair::new(Kind::Output, entries, sides));
    }
    Ok(pairs)
}

fn key(entry: &Value) -> [String; 2] {
    ["address", "deposed"].map(|name| entry.text_at(name).into())
}

/// `counts` says for each side whether its list is something that the apply would do.
fn resources<'a>(
    sides: [&Side<'a>; 2],
    kind: Kind,
    section: Section,
    counts: [bool; 2],
) -> Result<Vec<Pair<'a>>> {
    let lists = [0, 1].map(|index| {
        let listed = sides[index]
            .outline
            .resources
            .iter()
            .filter(|(each, _)| counts[index] && *each == section);
        listed.map(|(_, text)| *text).collect::<Vec<_>>()
    });
    if lists[0] == lists[1] {
        return Ok(Vec::new());
    }
    let mut texts = BTreeMap::<_, [Option<&str>; 2]>::new();
    for (index, list) in lists.iter().enumerate() {
        let in_file = |error: Error| error.in_file(sides[index].name);
        let keys = parallel::map(list.len(), |at| {
            Ok(key(&Reader::new(list[at]).pick(&["address", "deposed"])?))
        });
        for (key, text) in keys.map_err(in_file)?.into_iter().zip(list) {
            if key[0].is_empty() {
                return Err(in_file(Error::invalid("a change has no address")));
            }
            if texts.entry(key).or_default()[index].replace(text).is_some() {
                return Err(in_file(Error::invalid(
                    "the plan has two changes for one object",
                )));
            }
        }
    }
    let texts: Vec<_> = texts.into_values().filter(|[a, b]| a != b).collect();
    let pairs = parallel::map(texts.len(), |at| {
        let [a, b] = [0, 1].map(|index| {
            texts[at][index]
                .map_or(Ok(Value::Null), json::parse)
                .map_err(|error| error.in_file(sides[index].name))
        });
        Ok(Pair::new(kind, [a?, b?], sides))
    })?;
    Ok(pairs.into_iter().flatten().collect())
}

pub fn actions<'v>(entry: &'v Value) -> Vec<&'v str> {
    let actions = entry.at("change").at("actions").elements();
    actions
        .iter()
        .map(|action| action.as_str().unwrap_or_default())
        .collect()
}

/// Whether an entry changes, moves and imports nothing.
pub fn is_quiet(entry: &Value) -> bool {
    is_idle(&actions(entry))
        && entry.at("previous_address").is_null()
        && entry.at("change").at("importing").is_null()
}

/// An entry and its change as one object, less what doesn't count. Members that we don't know stay.
fn effect<'a>(kind: Kind, entry: &Value<'a>) -> Value<'a> {
    const IGNORED: [&str; 13] = [
        // The address says these.
        "address",
        "deposed",
        "module_address",
        "mode",
        "type",
        "name",
        "index",
        // These explain a change, and are no part of it.
        "action_reason",
        "generated_config",
        "before_sensitive",
        "after_sensitive",
        // These are merged in.
        "change",
        "after_unknown",
    ];
    let change = entry.at("change");
    let members = entry.members().iter().chain(change.members());
    let kept = members.filter(|(name, value)| !IGNORED.contains(&&**name) && !value.is_null());
    let mut effect = Value::object(kept.cloned().collect());
    let mut after = effect.remove("after").unwrap_or_default();
    apply_unknowns(&mut after, change.at("after_unknown"));
    effect.insert("after", after);
    stable::sort(&mut effect, "replace_paths");
    if let Some(source) = entry.at("provider_name").as_str() {
        effect.insert(
            "provider_name",
            Value::String(without_registry(source).to_string().into()),
        );
    }
    if kind == Kind::Output {
        // The apply prints an output that isn't sensitive.
        effect.insert(
            "sensitive",
            Value::Bool(change.at("after_sensitive").is_true()),
        );
    }
    effect
}

impl<'a> Pair<'a> {
    /// None if the two do the same.
    fn new(kind: Kind, entries: [Value<'a>; 2], sides: [&Side; 2]) -> Option<Self> {
        if kind != Kind::Deferred
            && matches!(&entries, [Value::Null, only] | [only, Value::Null] if is_quiet(only))
        {
            return None;
        }
        let [mut a, mut b] = entries.each_ref().map(|entry| effect(kind, entry));
        // Only newer releases print identities.
        for name in ["before_identity", "after_identity"] {
            if a.get(name).is_none() || b.get(name).is_none() {
                a.remove(name);
                b.remove(name);
            }
        }
        if kind != Kind::Output {
            adopt_undescribed(&mut a, &b, &entries[0], sides[0]);
            adopt_undescribed(&mut b, &a, &entries[1], sides[1]);
        }
        (a != b).then_some(Self {
            kind,
            entries,
            effects: [a, b],
        })
    }

    fn entry(&self) -> &Value<'a> {
        &self.entries[usize::from(self.entries[0].is_null())]
    }

    fn redact(&self, entry: &mut Value<'a>, redactor: &Redactor) {
        match (self.kind, self.entry().at("address").as_str()) {
            (Kind::Output, Some(name)) => {
                entry
                    .get_mut("change")
                    .into_iter()
                    .for_each(|change| redactor.output(name, change));
            }
            _ => redactor.resource(Section::Changes, entry),
        }
    }

    /// Both sides' `before` or `after`, redacted as one change so that their placeholders agree.
    fn redacted_values(&self, name: &str, redactor: &Redactor) -> [Value<'a>; 2] {
        // As in the engines' diff, a place that is sensitive before or after is hidden in both.
        let masks = self.entries.iter().flat_map(|entry| {
            ["before_sensitive", "after_sensitive"].map(|mask| entry.at("change").at(mask))
        });
        let mask = masks.fold(Value::Null, |all, mask| paths::either(&all, mask));
        let [a, b] = self
            .effects
            .each_ref()
            .map(|effect| effect.at(name).clone());
        let mut change = Value::object(vec![
            (
                "actions".into(),
                Value::Array(vec![Value::String("update".into())]),
            ),
            ("before".into(), a),
            ("after".into(), b),
            ("before_sensitive".into(), mask.clone()),
            ("after_sensitive".into(), mask),
        ]);
        paths::spell_unknowns(&mut change);
        let mut entry = self.entry().clone();
        entry.insert("change", change);
        self.redact(&mut entry, redactor);
        ["before", "after"].map(|name| entry.at("change").at(name).clone())
    }

    pub fn describe(&self, redactor: &Redactor) -> Item {
        let clear = self.effects.each_ref();
        let shown = self.entries.clone().map(|mut entry| {
            if !entry.is_null() {
                self.redact(&mut entry, redactor);
            }
            effect(self.kind, &entry)
        });
        let is_one_sided = self.entries.iter().any(Value::is_null);
        let mut names: Vec<_> = paths::names(clear)
            .into_iter()
            .filter(|name| clear[0].get(name) != clear[1].get(name))
            .collect();
        names.sort_by_key(|name| (matches!(*name, "before" | "after"), *name == "after"));
        let mut found = Vec::new();
        for name in names {
            match name {
                "actions" | "previous_address" | "importing" | "replace_paths" | "reason" => {
                    let [a, b] = shown.each_ref().map(|effect| effect.get(name));
                    found.push(if a == b {
                        Difference::new(name, None, None)
                    } else {
                        Difference::new(name, a, b)
                    });
                }
                _ if is_one_sided => {}
                "provider_name" | "sensitive" => paths::report(
                    name,
                    shown.each_ref().map(|effect| effect.get(name)),
                    &mut found,
                ),
                "before" | "after" => {
                    let redacted = self.redacted_values(name, redactor);
                    if self.kind == Kind::Output {
                        paths::report(name, redacted.each_ref().map(Some), &mut found);
                    } else {
                        paths::report_attributes(
                            name,
                            clear.map(|effect| effect.at(name)),
                            redacted.each_ref(),
                            &mut found,
                        );
                    }
                }
                // No mask covers these.
                _ => found.push(Difference::new(&paths::member("", name), None, None)),
            }
        }
        let [address, deposed] = key(self.entry());
        Item {
            deposed,
            ..Item::new(self.kind, &redactor.address(&address), found)
        }
    }
}

/// Reads the numbers of a saved plan's undescribed attributes as the other side does.
fn adopt_undescribed<'a>(effect: &mut Value<'a>, other: &Value<'a>, entry: &Value, side: &Side) {
    let Some(saved) = &side.saved else { return };
    let text = |name| entry.text_at(name);
    let schema = saved
        .schemas
        .block(text("provider_name"), text("mode"), text("type"));
    for (name, value) in effect.children_mut() {
        for (attribute, member) in value.children_mut() {
            if schema.is_none_or(|block| {
                block.attribute(attribute).is_none() && block.block(attribute).is_none()
            }) {
                adopt_numbers(member, other.at(name).at(attribute));
            }
        }
    }
}
