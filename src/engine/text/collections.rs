//! Prints blocks, objects, maps, lists and sets.

use super::printer::{Printer, Style};
use crate::engine::diff::{Action, BlockGroup, Diff, Member, Node, Origin};
use crate::value::name;

/// Attributes that say which object this is, and so are shown even when unchanged.
const IDENTIFYING: [&str; 3] = ["id", "name", "tags"];

impl Printer<'_> {
    pub(super) fn block(
        &mut self,
        diff: &Diff,
        attributes: &[Member],
        groups: &[BlockGroup],
        style: Style,
    ) {
        if attributes.is_empty() && groups.is_empty() {
            self.text.push("{}");
            return self.replace_note(diff.replace, style);
        }
        self.open("{", diff.replace, style);
        let inside = style.inside();
        self.attributes(attributes, inside);
        let mut hidden = 0;
        for group in groups {
            let mut set_apart = attributes.is_empty();
            for (label, block) in &group.blocks {
                if style.hides(block) {
                    hidden += 1;
                    continue;
                }
                if !std::mem::replace(&mut set_apart, true) {
                    self.text.push("\n");
                }
                self.start_line(block, inside);
                self.name(group.name);
                if let Some(label) = label {
                    self.text.push(" ");
                    self.text.quoted(label);
                }
                self.text.push(" ");
                self.diff(block, inside.noted_if(group.replace));
                self.text.push("\n");
            }
        }
        if hidden > 0 {
            self.text.push("\n");
            self.hidden(hidden, "block", inside);
        }
        self.close("}", Action::NoOp, style);
    }

    pub(super) fn object(
        &mut self,
        diff: &Diff,
        attributes: &[Member],
        origin: Origin,
        style: Style,
    ) {
        self.bracketed(
            ["{", "}"],
            diff,
            attributes.is_empty(),
            false,
            style,
            |printer, inside| {
                printer.attributes(
                    attributes,
                    inside.with_null_suffix(origin == Origin::NestedAttributes),
                );
            },
        );
    }

    fn attributes(&mut self, attributes: &[Member], style: Style) {
        let width = self.name_width(attributes);
        let mut hidden = 0;
        for Member { name, diff } in attributes {
            let style = if IDENTIFYING.contains(name) {
                style.in_full()
            } else {
                style
            };
            if style.hides(diff) {
                hidden += 1;
            } else {
                self.start_line(diff, style);
                self.assignment(name, diff, width, style);
            }
        }
        self.hidden(hidden, "attribute", style);
    }

    /// Writes `name = value` and ends the line.
    pub(super) fn assignment(&mut self, name: &str, diff: &Diff, width: usize, style: Style) {
        let start = self.text.len();
        self.name(name);
        self.text.pad(start, width);
        self.text.push(" = ");
        self.diff(diff, style);
        self.text.push("\n");
    }

    /// The width that names are padded to. It is measured in bytes, though padding counts
    /// characters.
    pub(super) fn name_width(&mut self, members: &[Member]) -> usize {
        let width = |Member { name, .. }: &Member| {
            if is_identifier(name) {
                name.len()
            } else {
                self.text.quoted_len(name)
            }
        };
        members.iter().map(width).max().unwrap_or(0)
    }

    fn name(&mut self, name: &str) {
        if is_identifier(name) {
            self.text.push(name)
        } else {
            self.text.quoted(name)
        }
    }

    pub(super) fn map(&mut self, diff: &Diff, entries: &[Member], origin: Origin, style: Style) {
        let nested = origin == Origin::NestedAttributes;
        self.bracketed(
            ["{", "}"],
            diff,
            entries.is_empty(),
            nested,
            style,
            |printer, inside| {
                let inside = inside.with_null_suffix(!nested && diff.action != Action::Delete);
                let aligned = if nested { &[] } else { entries };
                let width = aligned
                    .iter()
                    .map(|entry| printer.text.quoted_len(entry.name))
                    .max();
                let mut hidden = 0;
                for Member { name, diff } in entries {
                    if inside.hides(diff) {
                        hidden += 1;
                        continue;
                    }
                    printer.start_line(diff, inside);
                    let start = printer.text.len();
                    printer.text.quoted(name);
                    printer.text.pad(start, width.unwrap_or(0));
                    printer.text.push(" = ");
                    printer.diff(diff, inside);
                    printer.text.push(if matches!(diff.node, Node::Object(..)) {
                        ",\n"
                    } else {
                        "\n"
                    });
                }
                printer.hidden(hidden, "element", inside);
            },
        );
    }

    /// A list, with one unchanged neighbour on each side of a change.
    pub(super) fn list(&mut self, diff: &Diff, elements: &[Diff], style: Style) {
        self.bracketed(
            ["[", "]"],
            diff,
            elements.is_empty(),
            false,
            style,
            |printer, inside| {
                let mut hidden = 0;
                for (index, element) in elements.iter().enumerate() {
                    let mut nearby = elements[index.saturating_sub(1)..]
                        .iter()
                        .take(2 + index.min(1));
                    if !style.show_unchanged && !nearby.any(Diff::changes) {
                        hidden += 1;
                        continue;
                    }
                    printer.hidden(std::mem::take(&mut hidden), "element", inside);
                    let style = if element.changes() {
                        inside.with_null_suffix(false)
                    } else {
                        inside.in_full()
                    };
                    printer.element(element, style);
                }
                printer.hidden(hidden, "element", inside);
            },
        );
    }

    /// A set or a list, with all its unchanged elements counted at the end.
    pub(super) fn changed_elements(
        &mut self,
        diff: &Diff,
        elements: &[Diff],
        note_each: bool,
        style: Style,
    ) {
        self.bracketed(
            ["[", "]"],
            diff,
            elements.is_empty(),
            note_each,
            style,
            |printer, inside| {
                let mut hidden = 0;
                for element in elements {
                    if inside.hides(element) {
                        hidden += 1;
                    } else {
                        printer.element(element, inside.with_null_suffix(false));
                    }
                }
                printer.hidden(hidden, "element", inside);
            },
        );
    }

    fn element(&mut self, element: &Diff, style: Style) {
        self.start_line(element, style);
        self.diff(element, style);
        self.text.push(",\n");
    }

    /// Writes brackets around `content`. With `note_each`, the note about replacement goes on each
    /// element and not on the bracket.
    fn bracketed(
        &mut self,
        [open, close]: [&str; 2],
        diff: &Diff,
        empty: bool,
        note_each: bool,
        style: Style,
        content: impl FnOnce(&mut Self, Style),
    ) {
        let replace = diff.replace && !note_each;
        if empty {
            self.text.push_all(&[open, close]);
            self.null_suffix(diff.action, style);
            self.replace_note(replace, style);
        } else {
            self.open(open, replace, style);
            content(self, style.inside().noted_if(diff.replace && note_each));
            self.close(close, diff.action, style);
        }
    }
}

/// Whether HCL would read the name without quotes.
fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(name::can_start) && characters.all(name::can_continue)
}
