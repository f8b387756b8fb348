//! Values in HCL's notation, on as few lines as can be read.

use super::{natural, prose};
use crate::analysis::edits::spelling;
use crate::embedded::{self, Encoding, Layer, LineEnding};
use crate::text::count;
use crate::value::{Value, hole, is_identifier, quote};

const WIDTH: usize = 100;
/// Unless everything is asked for, a value is cut after this many lines, and a string after this many bytes.
const MOST_LINES: usize = 500;
const LONGEST_STRING: usize = 10_000;
const HOW_TO_SEE: &str = "shown by --context all";

const UNKNOWN: &str = "(known after apply)";

#[derive(Clone, Copy)]
pub struct Notation {
    pub is_whole: bool,
    /// Limits how far strings are decoded.
    pub layer: Layer,
}

fn quoted(text: &str) -> String {
    quote::to_string(quote::go, text)
}

impl Notation {
    pub fn show(self, value: &Value) -> String {
        self.cut(self.lines(value))
    }

    /// Several values, as they would stand in a list.
    pub fn show_all<'v>(self, values: impl Iterator<Item = &'v Value<'v>>) -> String {
        self.cut(fill(values.map(|value| self.lines(value))))
    }

    fn cut(self, mut lines: Vec<String>) -> String {
        if !self.is_whole && lines.len() > MOST_LINES + 1 {
            let rest = count(lines.len() - MOST_LINES, "more line");
            lines.splice(MOST_LINES.., [format!("... {rest}, {HOW_TO_SEE}")]);
        }
        lines.join("\n")
    }

    fn lines(mut self, value: &Value) -> Vec<String> {
        self.layer = self.layer.deeper();
        match value {
            Value::Null => vec!["null".into()],
            Value::Unknown(_) => vec![UNKNOWN.into()],
            Value::Hidden(hidden) => vec![hidden.unnumbered().to_string()],
            Value::Bool(flag) => vec![flag.to_string()],
            Value::Int(number) => vec![number.to_string()],
            Value::Decimal(digits) => vec![digits.to_string()],
            Value::String(text) => self.string(text),
            Value::Array(elements) => enclose(
                "[",
                fill(elements.iter().map(|element| self.lines(element))),
                "]",
            ),
            Value::Object(_) => self.object(value),
        }
    }

    fn object(self, object: &Value) -> Vec<String> {
        let key = |name: &str| {
            if is_identifier(name) {
                name.to_string()
            } else {
                quoted(name)
            }
        };
        let mut members = Vec::from_iter(object.members());
        members.sort_by(|a, b| natural::order(&a.0, &b.0));
        let members = members.iter();
        let unknown = members.clone().filter(|(_, member)| member.is_unknown());
        let folded = (!self.is_whole && unknown.clone().count() > 2).then(|| {
            let names: Vec<_> = unknown.map(|(name, _)| key(name)).collect();
            vec![format!("(known after apply: {})", names.join(", "))]
        });
        let has_fold = folded.is_some();
        let shown = members.filter(|(_, member)| !(has_fold && member.is_unknown()));
        let shown = shown.map(|(name, member)| {
            let mut lines = self.lines(member);
            lines[0].insert_str(0, &format!("{} = ", key(name)));
            lines
        });
        enclose("{", fill(shown.chain(folded)), "}")
    }

    fn string(self, text: &str) -> Vec<String> {
        let call = |function: &str, mut lines: Vec<String>| {
            lines[0].insert_str(0, &format!("{function}("));
            lines.last_mut().into_iter().for_each(|last| last.push(')'));
            lines
        };
        // YAML is shown as it is written, which is as short as any notation of ours.
        if let Some((mut inner, encoding)) = embedded::open(text, self.layer)
            .filter(|(_, it)| !matches!(it, Encoding::Yaml | Encoding::YamlStream))
        {
            inner.read_labels();
            let function = match encoding {
                Encoding::Json => "jsonencode",
                packing => spelling::encoding(packing),
            };
            let layer = encoding.inside(self.layer);
            return call(function, Self { layer, ..self }.lines(&inner));
        }
        if hole::is_whole(text) {
            vec![text.into()]
        } else if !text.trim_end().contains('\n') {
            vec![self.shortened(text, quoted)]
        } else if text.ends_with('\n') {
            self.heredoc(text)
        } else {
            call("chomp", self.heredoc(text))
        }
    }

    fn heredoc(self, text: &str) -> Vec<String> {
        let ending = LineEnding::of(text).unwrap_or(LineEnding::Lf);
        let mut lines = vec![match ending {
            LineEnding::Lf => "<<EOT".into(),
            LineEnding::Crlf => "<<EOT (lines end in CRLF)".into(),
        }];
        for line in ending.to_lf(text).split_terminator('\n') {
            lines.push(format!("  {}", self.shortened(line, prose::spell)));
        }
        lines.push("EOT".into());
        lines
    }

    fn shortened(self, text: &str, write: fn(&str) -> String) -> String {
        if self.is_whole || text.len() <= LONGEST_STRING {
            return write(text);
        }
        let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_STRING / 2));
        format!(
            "{}... {}, {HOW_TO_SEE}",
            write(start),
            count(rest.chars().count(), "more character")
        )
    }
}

/// Items that are one line each share lines.
fn fill(items: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let (mut lines, mut is_open) = (Vec::<String>::new(), false);
    for item in items {
        match (lines.last_mut(), item.as_slice()) {
            (Some(last), [only]) if is_open && last.len() + only.len() + 2 <= WIDTH => {
                last.extend([", ", only])
            }
            _ => {
                is_open = item.len() == 1;
                lines.extend(item);
            }
        }
    }
    lines
}

fn enclose(open: &str, lines: Vec<String>, close: &str) -> Vec<String> {
    let gap = if open == "{" { " " } else { "" };
    match lines.as_slice() {
        [] => vec![format!("{open}{close}")],
        [only] if only.len() <= WIDTH => vec![format!("{open}{gap}{only}{gap}{close}")],
        // A list of one block needs no level of its own.
        [first, inner @ .., last]
            if open == "["
                && first == "{"
                && last == "}"
                && inner.iter().all(|line| line.starts_with(' ')) =>
        {
            ["[{".into()]
                .into_iter()
                .chain(inner.iter().cloned())
                .chain(["}]".into()])
                .collect()
        }
        _ => [open.into()]
            .into_iter()
            .chain(lines.iter().map(|line| format!("  {line}")))
            .chain([close.into()])
            .collect(),
    }
}
