//! A review for a pull request's comment, within a number of bytes.
//!
//! Users' text is only ever put in a code fence or a code span, where no host looks for markup,
//! mentions or links.

pub(crate) mod code;
mod findings;
mod fit;
pub(crate) mod outline;
mod summary;

use outline::{Cuts, Outline};

use crate::error::{Error, Result};
use crate::report::review::Report;

/// In a report that doesn't fit, a longer line loses its middle.
pub const LONG_LINE: usize = 1000;

/// Stands for the list of what was dropped, when even that doesn't fit.
const ONLY_TOTALS: &str = "\n_Only the totals fit._\n";

/// Fails if `max_bytes` can't hold the totals.
pub fn markdown(report: &Report, max_bytes: usize) -> Result<String> {
    let totals = summary::head(report);
    let mut head = totals.clone();
    if let [plan] = &report.plans[..] {
        head.extend(summary::cause(plan));
    }
    let mut whole = Outline::new(
        report,
        Cuts {
            longest: usize::MAX,
            facts: false,
        },
    );
    fit::choose(&mut whole, usize::MAX / 2);
    let whole = head.clone() + &whole.body();
    if whole.len() <= max_bytes {
        return Ok(whole);
    }

    let shortened = |facts| {
        let mut outline = Outline::new(
            report,
            Cuts {
                longest: LONG_LINE,
                facts,
            },
        );
        // With nothing chosen yet, the footer is at its longest.
        let fixed = head.len() + summary::footer(&outline, max_bytes).len();
        let is_all_named = fit::choose(&mut outline, max_bytes.checked_sub(fixed)?);
        let footer = summary::footer(&outline, max_bytes);
        Some((format!("{head}{}{footer}", outline.body()), is_all_named))
    };
    match shortened(false) {
        Some((text, true)) => return Ok(text),
        // To name one more destroy is worth more than another's attributes.
        Some((text, false)) => return Ok(shortened(true).map_or(text, |(bare, _)| bare)),
        None => {}
    }
    let least = whole.len().min(totals.len() + ONLY_TOTALS.len());
    if least > max_bytes {
        return Err(Error::limit(format!(
            "--max-bytes {max_bytes} can't hold this report's totals, which take {least} bytes"
        )));
    }
    Ok(totals + ONLY_TOTALS)
}
