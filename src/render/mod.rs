//! Reports become text, Markdown, HTML and JSON.

pub(crate) mod check;
mod comparison;
pub(crate) mod review;

use std::fmt::{self, Display, Formatter};

use crate::engine::json::schema;
use crate::error::Result;
use crate::model::{Configuration, Plan, State};
use crate::report::review::Review;
use crate::text::{markup_without_ci_commands, without_ci_commands};

/// Columns of the text format when nothing else says.
const WIDTH: usize = 120;

impl Review {
    /// A pull-request comment of at most `max_bytes`. It says what it had to leave out.
    ///
    /// # Errors
    ///
    /// Fails if not even the totals fit.
    pub fn to_markdown(&self, max_bytes: usize) -> Result<String> {
        let mut room = max_bytes;
        loop {
            let text = without_ci_commands(review::markdown(&self.0, room)?);
            if text.len() <= max_bytes {
                return Ok(text.into());
            }
            // The escapes took it over the limit.
            room -= (text.len() - max_bytes).min(room.div_ceil(4));
        }
    }

    /// One page that needs no other file.
    pub fn to_html(&self) -> String {
        markup_without_ci_commands(review::html(&self.0))
    }

    /// What `tfjson review --format json` prints.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(&self.0).expect("a report is plain JSON");
        without_ci_commands(json + "\n").into()
    }

    /// What `tfjson review` prints, wrapped to `width` columns or else 120.
    pub fn to_text(&self, width: Option<usize>, has_color: bool) -> String {
        review::text(&self.0, width.unwrap_or(WIDTH), has_color)
    }
}

impl Display for Review {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.to_text(out.width(), out.alternate()))
    }
}

/// A kind of JSON that tfjson prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum JsonFormat {
    /// `show -json` of a plan.
    Plan,
    /// `show -json` of a state.
    State,
    /// `show -json -config`.
    Config,
    /// `diff --format json`.
    Diff,
    /// `review --format json`.
    Review,
    /// `check --format json`.
    Check,
    /// `.tfjson.toml`, which tfjson reads.
    Settings,
}

impl JsonFormat {
    /// Its JSON Schema, as `tfjson schema` prints it.
    pub fn schema(self) -> String {
        match self {
            Self::Plan => schema::of::<Plan>(),
            Self::State => schema::of::<State>(),
            Self::Config => schema::of::<Configuration>(),
            Self::Diff => schema::of::<crate::report::comparison::Report>(),
            Self::Review => schema::of::<crate::report::review::Report>(),
            Self::Check => schema::of::<check::Check>(),
            Self::Settings => schema::of_input::<crate::Settings>(),
        }
    }
}
