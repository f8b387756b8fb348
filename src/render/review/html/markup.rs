//! Small pieces of markup that every part of the page uses.

use std::fmt::{self, Display, Write};

use crate::analysis::findings::Location;
use crate::report::review::{Facet, Totals};
use crate::text::visible;

/// A long list is cut into runs of this many, which the browser lays out only when they are in view.
const RUN: usize = 50;

/// Users' text, for an element's content. It is not fit for an attribute.
pub struct Text<'t>(pub &'t str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        visible(self.0)
            .chars()
            .try_for_each(|character| match character {
                '&' => out.write_str("&amp;"),
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                _ => out.write_char(character),
            })
    }
}

/// A facet's name in the style sheet, the script and the URL.
pub fn class(facet: Facet) -> String {
    format!("{facet:?}").to_lowercase()
}

/// `main.tf:12`, after a space.
pub fn location(location: &Location) -> String {
    format!(" <cite>{}:{}</cite>", Text(&location.file), location.line)
}

/// A plan's totals, each in an element that the script keeps up with the filter.
pub fn totals(totals: &Totals) -> String {
    let each = totals.0.iter().map(|(&facet, &number)| {
        let (class, counted) = (class(facet), facet.counted(number));
        format!(r#"<span class="{class}" data-total="{class}">{counted}</span>"#)
    });
    each.reduce(|all, one| all + ", " + &one)
        .unwrap_or_else(|| totals.sentence())
}

pub fn runs<T>(
    out: &mut String,
    list: &[T],
    each: impl Fn(&mut String, &T) -> fmt::Result,
) -> fmt::Result {
    if list.len() <= RUN {
        return list.iter().try_for_each(|entry| each(out, entry));
    }
    for run in list.chunks(RUN) {
        *out += r#"<div class="group run">"#;
        run.iter().try_for_each(|entry| each(out, entry))?;
        *out += "</div>\n";
    }
    Ok(())
}
