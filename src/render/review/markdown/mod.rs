//! A review for a pull request's comment, within a number of bytes.
//!
//! Users' text is only ever put in a code fence or a code span, where no host looks for markup,
//! mentions or links.

mod code;
mod fit;
mod outline;
mod summary;

use outline::Outline;

use crate::error::{Error, Result};
use crate::review::Report;

/// In a report that doesn't fit, a longer line loses its middle.
const LONG_LINE: usize = 1000;

/// Stands for the list of what was dropped, when even that doesn't fit.
const ONLY_TOTALS: &str = "\n_Only the totals fit._\n";

/// Fails if `max_bytes` can't hold the totals.
pub fn markdown(report: &Report, max_bytes: usize) -> Result<String> {
    let head = summary::head(report);
    let mut whole = Outline::new(report, usize::MAX);
    fit::choose(&mut whole, usize::MAX / 2);
    let whole = head.clone() + &whole.body();
    if whole.len() <= max_bytes {
        return Ok(whole);
    }

    let mut outline = Outline::new(report, LONG_LINE);
    // With nothing chosen yet, the footer is at its longest.
    let fixed = head.len() + summary::footer(&outline, max_bytes).len();
    if let Some(room) = max_bytes.checked_sub(fixed) {
        fit::choose(&mut outline, room);
        return Ok(head + &outline.body() + &summary::footer(&outline, max_bytes));
    }
    let least = whole.len().min(head.len() + ONLY_TOTALS.len());
    if least > max_bytes {
        return Err(Error::limit(format!(
            "--max-bytes {max_bytes} can't hold this report's totals, which take {least} bytes"
        )));
    }
    Ok(head + ONLY_TOTALS)
}
