//! The one warning about schemas. It is given only if the lack of one bears on what was printed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::lock;

/// What the lack of a schema does to an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Masks,
    Expressions,
    Layout,
    Withheld,
    UnmarkedSecrets,
}

#[derive(Debug, Default)]
pub struct SchemaWarning(Mutex<Facts>);

#[derive(Debug, Default)]
struct Facts {
    missing: ByProvider,
    misfits: ByProvider,
    /// Types that fit several releases whose schema versions differ.
    uncertain_versions: ByProvider,
    effects: BTreeSet<Effect>,
}

/// Names of types or attributes, by provider.
#[derive(Debug, Default)]
struct ByProvider(BTreeMap<String, BTreeSet<String>>);

impl SchemaWarning {
    /// No source has the type. The provider's own block has an empty name.
    pub fn missing(&self, provider: &str, type_name: &str) {
        lock(&self.0)
            .missing
            .add(provider, subject(type_name).into());
    }

    /// The type's schema lacks the attribute, or describes it otherwise than the file holds it.
    pub fn misfit(&self, provider: &str, type_name: &str, attribute: &str) {
        let name = format!("{}.{attribute}", subject(type_name));
        lock(&self.0).misfits.add(provider, name);
    }

    pub fn uncertain_version(&self, provider: &str, type_name: &str) {
        lock(&self.0)
            .uncertain_versions
            .add(provider, type_name.into());
    }

    /// Records what a missing or unfit schema does to the output at hand.
    pub fn has_effect(&self, effect: Effect) {
        lock(&self.0).effects.insert(effect);
    }

    pub(super) fn text(&self) -> Option<String> {
        let facts = lock(&self.0);
        let has = |effect| facts.effects.contains(&effect);
        let (mut causes, mut effects) = (Vec::new(), Vec::new());
        causes.extend(facts.missing.list("there is no schema for"));
        causes.extend(facts.misfits.list("no schema at hand describes"));
        if !causes.is_empty() {
            effects.extend(facts.effects.iter().map(|effect| effect.words()));
        }
        if (has(Effect::Masks) || has(Effect::Expressions))
            && let Some(cause) = facts
                .uncertain_versions
                .list("the release is not certain for")
        {
            causes.push(cause);
            effects.push("schema_version may be wrong");
        }
        (!effects.is_empty()).then(|| {
            format!(
                "{}, so {}. Run tfjson in the initialised directory, or pass the output of `providers schema -json` as --schemas",
                causes.join(", and "),
                effects.join(", and "),
            )
        })
    }
}

fn subject(type_name: &str) -> &str {
    if type_name.is_empty() {
        "provider"
    } else {
        type_name
    }
}

impl Effect {
    fn words(self) -> &'static str {
        match self {
            Self::Masks => "the sensitivity masks may be incomplete",
            Self::Expressions => "expressions follow the syntax alone",
            Self::Layout => "the layout may differ from the engine's",
            Self::Withheld => "values that may be secrets are withheld (--trust-marks prints them)",
            Self::UnmarkedSecrets => "a secret that the file doesn't mark is printed",
        }
    }
}

impl ByProvider {
    fn add(&mut self, provider: &str, name: String) {
        // The registry says little, and the public ones serve the same providers.
        let short = provider.split_once('/').map_or(provider, |(_, rest)| rest);
        self.0.entry(short.into()).or_default().insert(name);
    }

    fn list(&self, opening: &str) -> Option<String> {
        let providers = self.0.iter().map(|(provider, names)| {
            let names = names.iter().map(|name| name.escape_debug().to_string());
            format!("{} ({})", provider.escape_debug(), first_few(names, 2))
        });
        (!self.0.is_empty()).then(|| format!("{opening} {}", first_few(providers, 4)))
    }
}

fn first_few(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let left = items.len().saturating_sub(most);
    let listed = items.take(most).collect::<Vec<_>>().join(", ");
    if left == 0 {
        listed
    } else {
        format!("{listed} and {left} more")
    }
}
