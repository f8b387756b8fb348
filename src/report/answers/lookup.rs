//! The one value at an `ADDRESS.PATH`. Messages are made from the redacted view alone.

use super::inventory::Entry;
use super::listing::{spell, unknown_paths};
use super::secrets::{self, SecretKind};
use super::{Views, nearest};
use crate::address::reference::{without_keys, without_path};
use crate::error::{Error, Result};
use crate::text::count;
use crate::value::{Path, Step, Value};

/// Which value [`Document::get`](crate::Document::get) gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GetOptions {
    /// A plan's old value in place of its new one, as `--before`.
    pub before: bool,
    /// The key of a deposed object to ask about, as `--deposed`.
    pub deposed: Option<String>,
    /// Gives the value even if it is a secret or contains one, as `--show-sensitive`.
    pub show_sensitive: bool,
}

pub struct Question<'q> {
    /// `ADDRESS` or `ADDRESS.PATH`.
    pub text: &'q str,
    pub options: &'q GetOptions,
}

impl Question<'_> {
    pub fn answer(&self, views: &Views) -> Result<Value<'static>> {
        if self.options.before && views.clear.model.as_plan().is_none() {
            return Err(Error::invalid("this is a state, and --before needs a plan"));
        }
        let entries = views.clear.entries();
        let mut found: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((entry, self.path_after(entry.address())?)))
            .collect();
        if found.is_empty() {
            // `list` prints a secret key as a label.
            let labelled = |entry: &Entry| self.path_after(&views.address(entry.address()));
            found.extend(
                entries
                    .iter()
                    .filter_map(|entry| Some((entry, labelled(entry)?))),
            );
        }
        // While a block gains `count`, both `a.b` and `a.b[0]` may exist.
        let shortest = found.iter().map(|(_, path)| path.len()).min();
        found.retain(|(_, path)| Some(path.len()) == shortest);
        if !found.is_empty() {
            return self.of_instance(views, &found);
        }
        for (clear, shown) in views.clear.named().iter().zip(views.shown.named()) {
            let Some(path) = self.path_after(&clear.address) else {
                continue;
            };
            let values = match self.options.before {
                true => clear.before.zip(shown.before),
                false => Some((clear.after, shown.after)),
            };
            let values = values
                .ok_or_else(|| Error::invalid("a plan doesn't store a variable's old value"))?;
            return self.part(&clear.address, path, values);
        }
        Err(self.wrong_address(views))
    }

    /// The rest of the question, if it starts with this address.
    fn path_after(&self, address: &str) -> Option<&str> {
        let rest = self.text.strip_prefix(address)?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some(rest)
    }

    fn of_instance(&self, views: &Views, objects: &[(&Entry, &str)]) -> Result<Value<'static>> {
        let deposed = self
            .options
            .deposed
            .as_deref()
            .filter(|key| !key.is_empty());
        let address = views.address(objects[0].0.address());
        let Some((entry, path)) = objects.iter().find(|(entry, _)| entry.deposed() == deposed)
        else {
            let keys: Vec<_> = objects
                .iter()
                .filter_map(|(entry, _)| entry.deposed())
                .collect();
            return Err(Error::invalid(match keys[..] {
                [] => format!("{address} has no deposed object"),
                _ => format!(
                    "{address} has no such object; give --deposed one of these keys:{}",
                    nearest::some_of(&keys)
                ),
            }));
        };
        let (clear, shown) = (views.clear.change(entry)?, views.shown.change(entry)?);
        let values = match self.options.before {
            true => (clear.before(), shown.before()),
            false => (clear.after(), shown.after()),
        };
        if values.0.is_null() && clear.before() != clear.after() {
            return Err(Error::invalid(match self.options.before {
                true => format!("{address} is new, so it has no old value"),
                false => format!(
                    "{address} goes away, so it has no new value; --before gives the old one"
                ),
            }));
        }
        self.part(&address, path, values)
    }

    fn part(
        &self,
        address: &str,
        path: &str,
        (mut clear, mut shown): (&Value, &Value),
    ) -> Result<Value<'static>> {
        let path: Path = path.strip_prefix('.').unwrap_or(path).parse()?;
        let mut place = address.to_owned();
        for step in path.steps() {
            if clear.is_unknown() {
                break;
            }
            match (clear.step(step), shown.step(step)) {
                (Some(inner), Some(shown_inner)) => (clear, shown) = (inner, shown_inner),
                (None, None) if !matches!(shown, Value::Hidden(_)) => {
                    return Err(wrong_step(&place, step, shown));
                }
                _ if self.options.show_sensitive => {
                    return Err(Error::invalid(format!(
                        "{place} has no known value at the rest of that path"
                    )));
                }
                // The step leads into a secret, or is one.
                _ => break,
            }
            place += &step.to_string();
        }
        if let Some(unknown) = unknown_paths(shown).first() {
            let part = spell(&place, unknown.steps());
            return Err(Error::invalid(format!("{part} is not known until apply")));
        }
        if !clear.is_wholly_known() {
            return Err(Error::invalid(format!(
                "a part of {place} is not known until apply"
            )));
        }
        let secrets = secrets::places(clear, shown);
        match secrets
            .iter()
            .min_by_key(|(_, kind)| *kind == SecretKind::Withheld)
        {
            Some((steps, kind)) if !self.options.show_sensitive => {
                let part = spell(&place, steps);
                let what = match kind {
                    SecretKind::Secret => "is a secret",
                    SecretKind::InString => "contains a secret",
                    SecretKind::InKey => "has a secret in a key",
                    SecretKind::Withheld => {
                        "is withheld, since no schema says that it isn't a secret"
                    }
                };
                Err(Error::invalid(format!(
                    "{part} {what}; -show-sensitive prints it"
                )))
            }
            _ => Ok(clear.clone().into_owned()),
        }
    }

    fn wrong_address(&self, views: &Views) -> Error {
        let asked = views.address(without_path(self.text));
        let mut entries = views.clear.sorted_entries();
        entries.dedup_by_key(|entry| entry.address());
        let addresses: Vec<_> = entries
            .iter()
            .map(|entry| views.address(entry.address()))
            .collect();
        let (addresses, block) = (
            addresses.iter().map(|address| &**address),
            without_keys(&asked),
        );
        let mut instances: Vec<_> = addresses
            .clone()
            .filter(|address| without_keys(address) == block)
            .collect();
        // Where the module's keys are right, its other instances are beside the point.
        let is_keyed = |address: &&str| {
            address
                .strip_prefix(&*asked)
                .is_some_and(|key| key.starts_with('['))
        };
        let lacks_key = instances.iter().any(is_keyed);
        instances.retain(|address| !lacks_key || is_keyed(address));
        Error::invalid(if instances.is_empty() {
            let named = views.clear.named();
            let names = named.iter().map(|named| &*named.address);
            format!(
                "there is no {asked}{}",
                nearest::hint(&asked, addresses.chain(names))
            )
        } else if lacks_key || block == asked {
            format!("{asked} needs a key:{}", nearest::some_of(&instances))
        } else {
            let hint = nearest::hint(&asked, instances.iter().copied());
            let instances = nearest::some_of(&instances);
            format!("there is no {asked}{hint}\n{block} has these instances:{instances}")
        })
    }
}

fn wrong_step(place: &str, step: &Step, shown: &Value) -> Error {
    Error::invalid(match shown {
        Value::Object(members) => {
            let spelt = |name: &str| Path(vec![Step::Name(name.into())]).to_string();
            let names: Vec<_> = members.iter().map(|(name, _)| spelt(name)).collect();
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let asked = Path(vec![step.clone()]).to_string();
            let hint = match nearest::hint(&asked, names.iter().copied()) {
                hint if !hint.is_empty() || names.is_empty() => hint,
                _ => format!("; it has:{}", nearest::some_of(&names)),
            };
            format!("{place} has no {asked}{hint}")
        }
        Value::Array(elements) => {
            let elements = count(elements.len(), "element");
            format!("{place} is a list of {elements}, so it has no {step}")
        }
        Value::Null => format!("{place} is null, so it has no {step}"),
        _ => format!("{place} is a single value, so it has no {step}"),
    })
}
