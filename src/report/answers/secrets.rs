//! Where the secrets are, which is wherever redaction changes a value.

use foldhash::HashSet;
use serde::Serialize;

use super::listing::{children, spell};
use super::{ListOptions, Views};
use crate::error::Result;
use crate::parallel;
use crate::value::{Hidden, Step, Value};
use crate::warnings::Warnings;

/// Why the value of a [`Secret`] is not printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum SecretKind {
    /// The whole value is a secret.
    Secret,
    /// A part of the string is one.
    InString,
    /// One of the map's keys holds one.
    InKey,
    /// No schema says that it isn't one.
    Withheld,
}

/// Where a secret is, from [`Document::list_secrets`](crate::Document::list_secrets). It holds no
/// value, and serializes as `list --secrets --format json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Secret {
    /// `ADDRESS.PATH`, as `get` takes it.
    pub path: String,
    /// What is secret about the value there.
    pub kind: SecretKind,
    /// Only a plan's old value has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub before: bool,
    /// The key of a deposed object, or empty for the current one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub deposed: String,
}

pub fn list(views: &Views, options: &ListOptions, warnings: &Warnings) -> Result<Vec<Secret>> {
    let (clear, shown) = (views.clear.named(), views.shown.named());
    let names: Vec<_> = clear.iter().map(|named| &*named.address).collect();
    let entries = options.entries(views, &names, warnings)?;
    let mut secrets = parallel::map(entries.len(), |index| {
        let entry = &entries[index];
        let (clear, shown) = (views.clear.change(entry)?, views.shown.change(entry)?);
        let is_plan = views.clear.model.as_plan().is_some();
        let before = is_plan.then(|| (clear.before(), shown.before()));
        let after = (clear.after(), shown.after());
        Ok(of_sides(
            &views.address(entry.address()),
            entry.deposed().unwrap_or_default(),
            before,
            after,
        ))
    })?;
    for (clear, shown) in clear.iter().zip(&shown) {
        if options.keeps_named(&clear.address) {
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
            if seen.insert((path.clone(), kind == SecretKind::Withheld)) {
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
pub(super) fn places(clear: &Value, shown: &Value) -> Vec<(Vec<Step>, SecretKind)> {
    fn collect(
        (clear, shown): Pair,
        steps: &mut Vec<Step>,
        found: &mut Vec<(Vec<Step>, SecretKind)>,
    ) {
        let of_hidden = |hidden: Hidden| match hidden.is_sensitive() {
            true => SecretKind::Secret,
            false => SecretKind::Withheld,
        };
        let kind = match shown {
            Value::Hidden(hidden) => Some(of_hidden(*hidden)),
            Value::Object(members) => {
                let changed = members.iter().find(|(name, _)| clear.get(name).is_none());
                changed.map(|(name, _)| Hidden::parse(name).map_or(SecretKind::InKey, of_hidden))
            }
            Value::Array(_) => None,
            _ => (clear != shown).then_some(SecretKind::InString),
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
