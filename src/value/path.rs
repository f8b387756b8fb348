//! Paths into a value, and their one spelling: `rule[0].port`, `data["app.json"]`.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Value, name, quote};
use crate::error::{Error, Result};

/// The way from a value to a part of it, written as in the configuration.
///
/// ```
/// use tfjson::{Path, Step};
///
/// let path: Path = r#"rule[0].labels["app.kubernetes.io/name"]"#.parse()?;
/// assert_eq!(path.steps()[1], Step::Index(0));
/// assert_eq!("ports.80".parse::<Path>()?.to_string(), r#"ports["80"]"#);
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub(crate) Vec<Step>);

/// One step of a [`Path`]. `Display` spells it as it follows another step.
///
/// ```
/// use tfjson::Step;
///
/// assert_eq!(Step::Name("tags".into()).to_string(), ".tags");
/// assert_eq!(Step::Index(2).to_string(), "[2]");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// An attribute, or a map's key.
    Name(String),
    /// A position in a list, a set or a tuple.
    Index(usize),
}

impl Path {
    /// The steps, from the outside in. The path of a whole value has none.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

/// Whether a name is written without quotes.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(name::can_start) && name.chars().all(name::can_continue)
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Name(name) if is_identifier(name) => write!(out, ".{name}"),
            Self::Name(name) => write!(out, "[{}]", quote::to_string(quote::hcl, name)),
            Self::Index(index) => write!(out, "[{index}]"),
        }
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(position, step)| match step {
                Step::Name(name) if position == 0 && is_identifier(name) => out.write_str(name),
                step => step.fmt(out),
            })
    }
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(mut text: &str) -> Result<Self> {
        let mut steps = Vec::new();
        while !text.is_empty() {
            let malformed =
                || Error::invalid("a path is malformed; write one such as rule[0].tags[\"a.b\"]");
            let (step, rest) = split_step(text, steps.is_empty()).ok_or_else(malformed)?;
            steps.push(step);
            text = rest;
        }
        Ok(Self(steps))
    }
}

fn split_step(text: &str, is_first: bool) -> Option<(Step, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, rest) = quote::unquote(quoted)?;
        return Some((Step::Name(key.into()), rest.strip_prefix(']')?));
    }
    if let Some(inside) = text.strip_prefix('[') {
        let (digits, rest) = inside.split_once(']')?;
        return Some((Step::Index(digits.parse().ok()?), rest));
    }
    let text = if is_first {
        text
    } else {
        text.strip_prefix('.')?
    };
    let (name, rest) = text.split_at(text.find(|c| !name::can_continue(c)).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (Step::Name(name.into()), rest))
}

impl<'a> Value<'a> {
    /// The part at a path. An unknown or a hidden value stands for all of its parts.
    pub fn lookup(&self, path: &Path) -> Option<&Self> {
        path.0.iter().try_fold(self, |value, step| match value {
            Self::Unknown(_) | Self::Hidden(_) => Some(value),
            _ => value.step(step),
        })
    }

    /// As in the configuration, `list.0` is `list[0]` and `map[80]` is `map["80"]`.
    pub(crate) fn lookup_mut(&mut self, path: &Path) -> Option<&mut Self> {
        path.0
            .iter()
            .try_fold(self, |value, step| match (value, step) {
                (Self::Array(elements), Step::Index(index)) => elements.get_mut(*index),
                (value, Step::Name(name)) => value.get_mut(name),
                _ => None,
            })
    }

    pub(crate) fn step(&self, step: &Step) -> Option<&Self> {
        match (self, step) {
            (Self::Array(elements), Step::Name(digits)) => {
                elements.get(digits.parse::<usize>().ok()?)
            }
            (Self::Array(elements), Step::Index(index)) => elements.get(*index),
            (_, Step::Name(name)) => self.get(name),
            (_, Step::Index(index)) => self.get(&index.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_path_is_read_as_it_is_spelt(steps in prop::collection::vec(prop_oneof![
            "[a-c0-9.\\[\\]\"\\\\\n\u{7}é${]{0,4}".prop_map(Step::Name),
            (0..99_usize).prop_map(Step::Index),
        ], 0..4)) {
            let path = Path(steps);
            prop_assert_eq!(path.to_string().parse::<Path>().unwrap(), path);
        }
    }
}
