//! `--deny ACTIONS:GLOB`, and the words for actions and severities.

use std::str::FromStr;

use crate::report::review;
use crate::{Error, Facet, Result, Severity};

/// Actions that are high findings at some addresses. It is parsed from what `--deny` takes.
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
}

impl Denial {
    pub(super) fn compiled(&self) -> review::Denial {
        review::Denial {
            actions: self.actions.clone(),
            glob: self.glob.clone(),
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
        })
    }
}

/// The words of `--only`. It also takes the engines' `delete`, and our JSON's `failed_check`.
impl FromStr for Facet {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        Ok(match word {
            "error" => Self::Error,
            "unknown" => Self::Unknown,
            "destroy" | "delete" => Self::Destroy,
            "replace" => Self::Replace,
            "forget" => Self::Forget,
            "update" => Self::Update,
            "create" => Self::Create,
            "import" => Self::Import,
            "move" => Self::Move,
            "invoke" => Self::Invoke,
            "defer" => Self::Defer,
            "read" => Self::Read,
            "output" => Self::Output,
            "failed-check" | "failed_check" => Self::FailedCheck,
            "drift" => Self::Drift,
            _ => {
                return Err(Error::invalid(format!(
                    "{word:?} is no action; write one such as destroy, replace, update or create"
                )));
            }
        })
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
