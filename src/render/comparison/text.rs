//! A comparison for the terminal.

use std::fmt::{self, Display, Formatter};

use owo_colors::{OwoColorize, Style};
use similar::ChangeTag;

use super::rows::{self, Role};
use super::{chapters, legend, reservations, title, verdict};
use crate::render::WIDTH;
use crate::render::review::text::Page;
use crate::report::comparison::Comparison;
use crate::text::{visible, without_ci_commands};

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let bold = Style::new().bold();
        for (path, chapter) in chapters(self) {
            if !path.is_empty() {
                line(out, bold, &format!("=== {} ===", visible(path)))?;
            }
            for item in chapter.items {
                for (role, text) in rows::of(item) {
                    match role {
                        Role::Heading => line(out, bold, &text),
                        Role::Path => line(out, Style::new(), &format!("  {text}")),
                        Role::Value(tag) => line(out, style(tag), &format!("    {tag} {text}")),
                    }?;
                }
                writeln!(out)?;
            }
            for excerpt in chapter.excerpts {
                line(out, bold, &title(excerpt))?;
                let mut page = Page {
                    out: String::new(),
                    width: WIDTH,
                    color: out.alternate(),
                };
                page.plan(&excerpt.review);
                writeln!(out, "{}", without_ci_commands(page.out))?;
            }
        }
        out.write_str(&verdict(self))?;
        if self.items().iter().any(|it| it.only_in.is_none()) {
            write!(out, ": {}", legend(self))?;
        }
        out.write_str(".")?;
        reservations(self)
            .iter()
            .try_for_each(|it| write!(out, " {it}"))?;
        writeln!(out)
    }
}

fn line(out: &mut Formatter, style: Style, text: &str) -> fmt::Result {
    let style = if out.alternate() { style } else { Style::new() };
    writeln!(out, "{}", without_ci_commands(text).style(style))
}

fn style(tag: ChangeTag) -> Style {
    match tag {
        ChangeTag::Delete => Style::new().red(),
        ChangeTag::Insert => Style::new().green(),
        ChangeTag::Equal => Style::new(),
    }
}
