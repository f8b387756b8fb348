//! Values in HCL's notation, on as few lines as can be read.

use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack};
use crate::redact::is_label;
use crate::text::count;
use crate::value::{Value, quote};
use crate::{address, embedded};

const WIDTH: usize = 100;
/// Unless everything is asked for, a value is cut after this many lines, and a string after this many bytes.
const MOST_LINES: usize = 24;
const LONGEST_STRING: usize = 400;

pub const UNKNOWN: &str = "(known after apply)";

#[derive(Clone, Copy)]
pub struct Notation {
    pub is_whole: bool,
    /// Inside a string, a null or empty member was written on purpose.
    pub layer: Layer,
}

/// `.name`, or `["any key"]`.
pub fn step(name: &str) -> String {
    if address::is_name(name) {
        format!(".{name}")
    } else {
        format!("[{}]", quoted(name))
    }
}

fn quoted(text: &str) -> String {
    quote::to_string(quote::go, text)
}

/// The text in base64, the function that would have packed it, and the text's own layer.
pub fn unpacked(text: &str, layer: Layer) -> Option<(String, &'static str, Layer)> {
    match (text.len() >= 16).then(|| unpack(text, layer))? {
        Unpacked::Text(inner, packing) => Some((
            inner,
            if packing.is_gzipped {
                "base64gzip"
            } else {
                "base64"
            },
            packing.inside(layer),
        )),
        _ => None,
    }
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
            lines.splice(MOST_LINES.., [format!("... {rest}")]);
        }
        lines.join("\n")
    }

    fn lines(mut self, value: &Value) -> Vec<String> {
        self.layer = self.layer.deeper();
        match value {
            Value::Null => vec!["null".into()],
            Value::Unknown(_) | Value::Written(_) => vec![UNKNOWN.into()],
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
            Value::Object(members) => match members.as_slice() {
                [(name, _)] if is_label(name) => vec![name.to_string()],
                _ => self.object(value),
            },
        }
    }

    fn object(self, object: &Value) -> Vec<String> {
        let shown = object
            .members()
            .iter()
            .filter(|(_, member)| self.layer.is_inner() || self.is_whole || !member.is_blank());
        let unknown = shown
            .clone()
            .filter(|(_, member)| member.is_unknown())
            .count();
        let folds = unknown > 2 && !self.is_whole;
        let members = shown
            .filter(|(_, member)| !(folds && member.is_unknown()))
            .map(|(name, member)| {
                let mut lines = self.lines(member);
                lines[0].insert_str(
                    0,
                    &format!(
                        "{} = ",
                        if address::is_name(name) {
                            name.to_string()
                        } else {
                            quoted(name)
                        }
                    ),
                );
                lines
            });
        enclose(
            "{",
            fill(members.chain(folds.then(|| vec![format!("({unknown} known after apply)")]))),
            "}",
        )
    }

    fn string(self, text: &str) -> Vec<String> {
        let inside = Self {
            layer: self.layer.inside(),
            ..self
        };
        let call = |function: &str, mut lines: Vec<String>| {
            lines[0].insert_str(0, &format!("{function}("));
            lines.last_mut().into_iter().for_each(|last| last.push(')'));
            lines
        };
        if self.layer.has_room() {
            if let Some(document) = embedded::json(text)
                && self.layer.admits(&document)
            {
                return call("jsonencode", inside.lines(&document));
            }
            if let Some((inner, function, layer)) = unpacked(text, self.layer) {
                return call(function, Self { layer, ..self }.string(&inner));
            }
        }
        if is_label(text) {
            vec![crate::redact::unnumbered(text)]
        } else if text.trim_end().contains('\n') {
            let lines = text
                .lines()
                .map(|line| format!("  {}", self.shortened(line, str::to_owned)));
            ["<<EOT".into()]
                .into_iter()
                .chain(lines)
                .chain(["EOT".into()])
                .collect()
        } else {
            vec![self.shortened(text, quoted)]
        }
    }

    fn shortened(self, text: &str, write: fn(&str) -> String) -> String {
        if self.is_whole || text.len() <= LONGEST_STRING {
            return write(text);
        }
        let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_STRING / 2));
        format!(
            "{}... {}",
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
