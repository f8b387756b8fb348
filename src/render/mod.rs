//! Reports become text, Markdown, HTML and JSON.

pub(crate) mod check;
pub(crate) mod review;

use std::fmt::{self, Display, Formatter};

use crate::error::Result;
use crate::report::review::Review;

/// Columns of the text format when nothing else says.
const WIDTH: usize = 120;

impl Review {
    /// A pull-request comment of at most `max_bytes`. It says what it had to leave out.
    ///
    /// # Errors
    ///
    /// Fails if not even the totals fit.
    pub fn to_markdown(&self, max_bytes: usize) -> Result<String> {
        review::markdown(&self.0, max_bytes)
    }

    /// One page that needs no other file.
    pub fn to_html(&self) -> String {
        review::html(&self.0)
    }

    /// What `tfjson review --format json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("a report is plain JSON") + "\n"
    }

    pub(crate) fn to_text(&self, width: Option<usize>, has_color: bool) -> String {
        review::text(&self.0, width.unwrap_or(WIDTH), has_color)
    }
}

impl Display for Review {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.to_text(out.width(), out.alternate()))
    }
}
