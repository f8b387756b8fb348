//! Where the secrets are, which is wherever redaction changes a value.

use foldhash::HashSet;
use serde::Serialize;

use super::listing::{children, spell};
use super::{Selection, Side, Views};
use crate::error::Result;
use crate::parallel;
use crate::value::{Hidden, Step, Value};
use crate::warnings::Warnings;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The whole value is a secret.
    Secret,
    /// A part of the string is one.
    InString,
    /// One of the map's keys holds one.
    InKey,
    /// No schema says that it isn't one.
    Withheld,
}

#[derive(Serialize)]
pub struct Secret {
    /// `ADDRESS.PATH`, as `get` takes it.
    pub path: String,
    pub kind: Kind,
    /// Only a plan's old value has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub before: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub deposed: String,
}

pub fn list(views: &Views, selection: &Selection, warnings: &Warnings) -> Result<Vec<Secret>> {
    let (clear, shown) = (views.clear.named(), views.shown.named());
    let names: Vec<_> = clear.iter().map(|named| &*named.address).collect();
    let entries = selection.entries(views, &names, warnings)?;
    let mut secrets = parallel::map(entries.len(), |index| {
        let entry = &entries[index];
        let (clear, shown) = (views.clear.object(entry)?, views.shown.object(entry)?);
        let [before, after] =
            [Side::Before, Side::After].map(|side| (clear.values(side), shown.values(side)));
        let before = Some(before).filter(|_| views.clear.model.as_plan().is_some());
        Ok(of_sides(
            &views.address(entry.address),
            entry.deposed,
            before,
            after,
        ))
    })?;
    for (clear, shown) in clear.iter().zip(&shown) {
        if selection.keeps_named(&clear.address) {
            let before = clear.before.zip(shown.before);
            secrets.push(of_sides(
                &clear.address,
                "",
                before,
                (clear.after, shown.after),
            ));
        }
    }
    Ok(secrets.into_iter().flatten().collect())
}

/// A value in clear, and redacted.
type Pair<'v> = (&'v Value<'v>, &'v Value<'v>);

fn of_sides(address: &str, deposed: &str, before: Option<Pair>, after: Pair) -> Vec<Secret> {
    let (mut secrets, mut seen) = (Vec::new(), HashSet::default());
    for (pair, before) in [(Some(after), false), (before, true)] {
        for (steps, kind) in pair.map_or(Vec::new(), |(clear, shown)| places(clear, shown)) {
            let path = spell(address, &steps);
            if seen.insert((path.clone(), kind == Kind::Withheld)) {
                let deposed = deposed.into();
                secrets.push(Secret {
                    path,
                    kind,
                    before,
                    deposed,
                });
            }
        }
    }
    secrets
}

/// No step is a key that redaction changed or hid.
pub(super) fn places(clear: &Value, shown: &Value) -> Vec<(Vec<Step>, Kind)> {
    fn collect((clear, shown): Pair, steps: &mut Vec<Step>, found: &mut Vec<(Vec<Step>, Kind)>) {
        let of_hidden = |hidden: Hidden| match hidden.is_sensitive() {
            true => Kind::Secret,
            false => Kind::Withheld,
        };
        let kind = match shown {
            Value::Hidden(hidden) => Some(of_hidden(*hidden)),
            Value::Object(members) => {
                let changed = members.iter().find(|(name, _)| clear.get(name).is_none());
                changed.map(|(name, _)| Hidden::parse(name).map_or(Kind::InKey, of_hidden))
            }
            Value::Array(_) => None,
            _ => (clear != shown).then_some(Kind::InString),
        };
        found.extend(kind.map(|kind| (steps.clone(), kind)));
        for (step, shown) in children(shown) {
            if let Some(clear) = clear.step(&step) {
                steps.push(step);
                collect((clear, shown), steps, found);
                steps.pop();
            }
        }
    }
    let mut found = Vec::new();
    collect((clear, shown), &mut Vec::new(), &mut found);
    found
}
