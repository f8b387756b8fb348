//! `--deny ACTIONS:GLOB`, and the words for actions and severities.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::report::review;
use crate::{Error, Facet, Result, Severity};

/// Actions that are high findings at some addresses. It is parsed from what `--deny` takes.
/// `drift` covers what a review shows by default as changed outside, and no incidental drift.
///
/// ```
/// assert!("destroy,replace:module.db".parse::<tfjson::Denial>().is_ok());
/// assert!("explode".parse::<tfjson::Denial>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Denial {
    /// Each with the word that names its rule.
    actions: Vec<(Facet, String)>,
    glob: String,
    /// A glob over the plan's path. Without it, the denial is for every plan.
    pub plan: Option<String>,
}

impl Denial {
    pub(super) fn compiled(&self) -> review::Denial {
        review::Denial {
            actions: self.actions.clone(),
            glob: self.glob.clone(),
            plan: self.plan.clone(),
        }
    }
}

impl FromStr for Denial {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (actions, glob) = text.split_once(':').unwrap_or((text, "*"));
        if glob.is_empty() {
            return Err(Error::invalid("the glob after the colon is empty"));
        }
        let action = |word: &str| Ok((word.parse()?, word.replace("delete", "destroy")));
        Ok(Self {
            actions: actions.split(',').map(action).collect::<Result<_>>()?,
            glob: glob.into(),
            plan: None,
        })
    }
}

/// The words of `--only`. The first for each is its name.
#[rustfmt::skip]
const ACTIONS: [(&str, Facet); 17] = [
    ("error", Facet::Error), ("unknown", Facet::Unknown), ("destroy", Facet::Destroy), ("delete", Facet::Destroy),
    ("replace", Facet::Replace), ("forget", Facet::Forget), ("update", Facet::Update), ("create", Facet::Create),
    ("import", Facet::Import), ("move", Facet::Move), ("invoke", Facet::Invoke), ("defer", Facet::Defer),
    ("read", Facet::Read), ("output", Facet::Output), ("drift", Facet::Drift),
    ("failed-check", Facet::FailedCheck), ("failed_check", Facet::FailedCheck),
];

impl FromStr for Facet {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let found = ACTIONS.iter().find(|(name, _)| *name == word);
        found.map(|(_, facet)| *facet).ok_or_else(|| {
            Error::invalid(format!(
                "{word:?} is no action; write one such as destroy, replace, update or create"
            ))
        })
    }
}

impl Display for Facet {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let found = ACTIONS.iter().find(|(_, facet)| facet == self);
        out.write_str(found.map_or("unknown", |(name, _)| name))
    }
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let named = [Self::Low, Self::Medium, Self::High]
            .into_iter()
            .find(|it| it.name() == word);
        named.ok_or_else(|| {
            Error::invalid(format!(
                "{word:?} is no severity; write low, medium or high"
            ))
        })
    }
}
