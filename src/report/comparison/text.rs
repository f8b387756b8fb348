//! A comparison as text.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use owo_colors::{OwoColorize, Style};
use similar::{ChangeTag, TextDiff};

use super::report::{Status, spell_unknowns, to_json};
use super::{ComparedKind as Kind, Comparison, Difference};
use crate::text::{count, visible};
use crate::value::{Value, quote};

/// After this long, a line diff settles for one that is correct but not the shortest.
const PATIENCE: Duration = Duration::from_millis(200);

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let ignored = match self.0.ignored {
            0 => String::new(),
            number => format!(" Ignored: {}.", count(number, "difference")),
        };
        let notes = match self.0.assumed_equal {
            0 => ignored,
            number => format!(
                "{ignored} Unknown until apply, and taken to be equal: {}.",
                count(number, "value")
            ),
        };
        if self.is_same() && self.0.states {
            return writeln!(out, "The states hold the same objects and outputs.{notes}");
        }
        if self.is_same() {
            return writeln!(out, "The plans would do the same thing.{notes}");
        }
        for item in &self.0.items {
            let mut heading = format!(
                "{} {}",
                noun(item.kind),
                object(&item.address, &item.deposed)
            );
            if let Some(status) = item.status {
                heading += &format!(": {}", status.word());
            }
            if let Some(address) = item.previous_address() {
                heading += &format!(" from {}", object(address, &item.previous_deposed));
            }
            line(out, Style::new().bold(), heading.trim_end())?;
            item.differences
                .iter()
                .try_for_each(|each| difference(out, each))?;
            writeln!(out)?;
        }
        if self.0.states {
            let statuses = [
                Status::Added,
                Status::Removed,
                Status::Moved,
                Status::Changed,
            ];
            let counts = statuses.into_iter().filter_map(|status| {
                let items = self.0.items.iter();
                let number = items.filter(|item| item.status == Some(status)).count();
                (number > 0).then(|| format!("{number} {}", status.word()))
            });
            return writeln!(
                out,
                "The states differ ({}): - is the first state, + the second.{notes}",
                counts.collect::<Vec<_>>().join(", ")
            );
        }
        let places = self.0.items.iter().map(|item| item.differences.len()).sum();
        writeln!(
            out,
            "The plans differ in {}: - is the first plan, + the second.{notes}",
            count(places, "place")
        )
    }
}

fn object(address: &str, deposed: &str) -> String {
    match deposed {
        "" => address.into(),
        key => format!("{address} (deposed object {key})"),
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Plan => "plan",
        Kind::Resource | Kind::Object => "resource",
        Kind::Drift => "drift of",
        Kind::Deferred => "deferred change of",
        Kind::Output => "output",
        Kind::Action => "invocation of",
        Kind::DeferredAction => "deferred invocation of",
        Kind::Provider => "provider",
        Kind::ProviderChoice | Kind::Provisioners => "configuration of",
        Kind::Variable => "variable",
    }
}

fn line(out: &mut Formatter, style: Style, text: &str) -> fmt::Result {
    let style = if out.alternate() { style } else { Style::new() };
    writeln!(out, "{}", visible(text).style(style))
}

fn side(out: &mut Formatter, tag: ChangeTag, text: &str) -> fmt::Result {
    let style = match tag {
        ChangeTag::Delete => Style::new().red(),
        ChangeTag::Insert => Style::new().green(),
        ChangeTag::Equal => Style::new(),
    };
    line(out, style, &format!("    {tag} {text}"))
}

fn difference(
    out: &mut Formatter,
    Difference {
        path,
        a,
        b,
        moved_from,
        inferred,
        references,
    }: &Difference,
) -> fmt::Result {
    let remark = match (inferred, references) {
        (true, _) => " (inferred from the source)",
        (_, true) => " (known after apply) refers to",
        _ => "",
    };
    line(out, Style::new(), &format!("  {path}{remark}"))?;
    match (a, b) {
        _ if let Some(index) = moved_from => side(
            out,
            ChangeTag::Equal,
            &format!("(moved from index {index}) {}", spelled(b.as_ref())),
        ),
        (None, None) => side(out, ChangeTag::Equal, "(differs; not shown)"),
        (Some(Value::String(a)), Some(Value::String(b)))
            if a.contains('\n') && b.contains('\n') =>
        {
            lines(out, a, b)
        }
        _ => {
            side(out, ChangeTag::Delete, &spelled(a.as_ref()))?;
            side(out, ChangeTag::Insert, &spelled(b.as_ref()))
        }
    }
}

fn spelled(value: Option<&Value>) -> String {
    match value {
        None => "(absent)".into(),
        Some(Value::String(text)) => quote::to_string(quote::go, text),
        Some(other) => to_json(&spell_unknowns(other)),
    }
}

fn lines(out: &mut Formatter, a: &str, b: &str) -> fmt::Result {
    let [a, b] = [a, b].map(|text| text.split('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&a, &b);
    for (index, group) in diff.grouped_ops(2).iter().enumerate() {
        if index > 0 {
            side(out, ChangeTag::Equal, "...")?;
        }
        for change in group
            .iter()
            .flat_map(|operation| diff.iter_changes(operation))
        {
            side(out, change.tag(), change.value())?;
        }
    }
    Ok(())
}
