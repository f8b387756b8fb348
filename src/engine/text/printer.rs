//! Prints one diff: the choice between kinds, the single-line kinds, and the pieces of a line.

use super::Options;
use super::buffer::{GREY, Painted, RESET, Text, painted};
use crate::dialect::Dialect;
use crate::engine::diff::{Action, Diff, Node, Origin};
use crate::value::Value;
use crate::warnings::{Effect, SchemaWarning};

pub(super) const NULL: Painted = painted!("", "90", "null");
const ARROW: Painted = painted!(" ", "33", "->");

/// How a value is drawn, given where it stands.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) depth: usize,
    /// Whether lines have a column for `+`, `-` and `~`.
    pub(super) symbols: bool,
    pub(super) show_unchanged: bool,
    /// Whether a removal ends in `-> null`.
    pub(super) null_suffix: bool,
    pub(super) note: ReplaceNote,
}

/// When a value gets `# forces replacement`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReplaceNote {
    IfOwn,
    /// Its parent has no line of its own for the note.
    Always,
    /// Its parent prints the note.
    Never,
}

impl Style {
    /// For a change.
    pub(super) const CHANGE: Self = Self {
        depth: 0,
        symbols: true,
        show_unchanged: false,
        null_suffix: true,
        note: ReplaceNote::IfOwn,
    };

    /// For a value as it is.
    pub(super) const LISTING: Self = Self {
        symbols: false,
        show_unchanged: true,
        ..Self::CHANGE
    };

    /// For what is inside a value of this style.
    pub(super) fn inside(self) -> Self {
        Self {
            depth: self.depth + 1,
            note: ReplaceNote::IfOwn,
            ..self
        }
    }

    pub(super) fn with_null_suffix(self, null_suffix: bool) -> Self {
        Self {
            null_suffix,
            ..self
        }
    }

    pub(super) fn in_full(self) -> Self {
        Self {
            show_unchanged: true,
            ..self
        }
    }

    pub(super) fn noted_if(self, always: bool) -> Self {
        if always {
            Self {
                note: ReplaceNote::Always,
                ..self
            }
        } else {
            self
        }
    }

    pub(super) fn hides(self, diff: &Diff) -> bool {
        !self.show_unchanged && !diff.changes()
    }
}

/// Appends diffs to a buffer.
pub(super) struct Printer<'o> {
    pub(super) text: Text,
    pub(super) dialect: Dialect,
    show_sensitive: bool,
    warning: Option<&'o SchemaWarning>,
}

impl<'o> Printer<'o> {
    pub(super) fn new(dialect: Dialect, options: &Options<'o>) -> Self {
        Self {
            text: Text::new(options.color),
            dialect,
            show_sensitive: options.show_sensitive,
            warning: options.withholding.map(|(_, warning)| warning),
        }
    }

    /// Writes a diff from the current column on, with no newline at its end.
    pub(super) fn diff(&mut self, diff: &Diff, style: Style) {
        match &diff.node {
            Node::Scalar { before, after } => {
                self.scalar(if diff.action == Action::Create {
                    after
                } else {
                    before
                });
                if diff.action == Action::Update {
                    self.arrow();
                    self.scalar(after);
                }
                self.suffixes(diff, style);
            }
            Node::String { before, after } => self.string(diff, *before, *after, style),
            Node::Object(members, origin) => self.object(diff, members, *origin, style),
            Node::Map(members, origin) => self.map(diff, members, *origin, style),
            Node::List(elements, Origin::Type) => self.list(diff, elements, style),
            Node::List(elements, Origin::NestedAttributes) => {
                self.changed_elements(diff, elements, false, style)
            }
            Node::Set(elements, origin) => {
                self.changed_elements(diff, elements, *origin == Origin::NestedAttributes, style)
            }
            Node::Block { attributes, blocks } => self.block(diff, attributes, blocks, style),
            Node::KindChange(sides) => self.kind_change(sides, style),
            Node::Unknown(old) => self.unknown(diff, old.as_deref(), style),
            Node::Sensitive(sensitive) if self.show_sensitive => self.diff(&sensitive.inner, style),
            Node::Sensitive(_) => self.placeholder("(sensitive value)", diff, style),
            Node::SensitiveBlock(_) => self.sensitive_block(diff, style),
            Node::WriteOnly { sensitive: true } => {
                self.placeholder("(sensitive, write-only attribute)", diff, style)
            }
            Node::WriteOnly { .. } if self.dialect.write_only_follows_parent() => {
                self.text.push("(write-only attribute)");
                self.replace_note(diff.replace, style);
                self.null_suffix(diff.action, style);
            }
            Node::WriteOnly { .. } => self.placeholder("(write-only attribute)", diff, style),
            Node::Withheld => {
                self.warning
                    .inspect(|warning| warning.has_effect(Effect::Withheld));
                self.placeholder("(value withheld)", diff, style);
            }
        }
    }

    /// Writes the start of a block such as `resource "type" "name" `.
    pub(super) fn labels(&mut self, keyword: &str, type_name: &str, name: &str) {
        self.text.push_all(&[keyword, " "]);
        for label in [type_name, name] {
            self.text.quoted(label);
            self.text.push(" ");
        }
    }

    fn scalar(&mut self, value: &Value) {
        match value {
            Value::Bool(flag) => self.text.push(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.text.push(itoa::Buffer::new().format(*number)),
            Value::Decimal(digits) => self.text.push(digits),
            _ => self.text.paint(NULL),
        }
    }

    fn placeholder(&mut self, text: &str, diff: &Diff, style: Style) {
        self.text.push(text);
        self.suffixes(diff, style);
    }

    pub(super) fn kind_change(&mut self, [old, new]: &[Diff; 2], style: Style) {
        self.diff(old, style.with_null_suffix(false));
        self.arrow();
        self.diff(new, style.with_null_suffix(false));
    }

    fn unknown(&mut self, diff: &Diff, old: Option<&Diff>, style: Style) {
        if let Some(old) = old {
            let note = match (
                self.dialect.notes_replacement_once_on_unknown(),
                diff.replace,
            ) {
                (true, true) => ReplaceNote::Never,
                (true, false) => ReplaceNote::IfOwn,
                (false, _) => style.note,
            };
            self.diff(
                old,
                Style {
                    note,
                    null_suffix: false,
                    ..style
                },
            );
            self.text.push(" -> ");
        }
        self.text.push("(known after apply)");
        if self.dialect.notes_replacement_after_unknown() {
            self.replace_note(diff.replace, style);
        }
    }

    fn sensitive_block(&mut self, diff: &Diff, style: Style) {
        self.open("{", diff.replace, style);
        for line in [
            "  # At least one attribute in this block is (or was) sensitive,\n",
            "  # so its contents will not be displayed.\n",
            "}",
        ] {
            self.margin(Action::NoOp, style);
            self.text.push(line);
        }
    }

    /// Starts the line of a member or element, after a warning if it gains or loses its mark.
    pub(super) fn start_line(&mut self, diff: &Diff, style: Style) {
        self.sensitivity_warning(diff, style);
        self.margin(diff.action, style);
    }

    fn sensitivity_warning(&mut self, diff: &Diff, style: Style) {
        let (subject, sensitive) = match &diff.node {
            Node::Sensitive(sensitive) => ("attribute value", sensitive),
            Node::SensitiveBlock(sensitive) => ("block", sensitive),
            _ => return,
        };
        if sensitive.before == sensitive.after
            || matches!(sensitive.inner.action, Action::Create | Action::Delete)
        {
            return;
        }
        let (first, second) = if sensitive.before {
            ("will no longer be marked as sensitive", "after")
        } else {
            (
                "will be marked as sensitive and will not",
                "display in UI output after",
            )
        };
        let indent = "    ".repeat(style.depth);
        self.text.markup(&format!(
            "{indent}  # [yellow]Warning[reset]: this {subject} {first}\n{indent}  # {second} applying this change."
        ));
        if !sensitive.inner.changes() && matches!(diff.node, Node::Sensitive(_)) {
            self.text.push(" The value is unchanged.");
        }
        self.text.push("\n");
    }

    /// Writes a line's indentation and symbol.
    pub(super) fn margin(&mut self, action: Action, style: Style) {
        let symbol = match action {
            _ if !style.symbols => return self.text.spaces(4 * style.depth),
            Action::NoOp => return self.text.spaces(4 * style.depth + 4),
            Action::Create => painted!("  ", "32", "+"),
            Action::Update => painted!("  ", "33", "~"),
            Action::Delete => painted!("  ", "31", "-"),
        };
        self.text.spaces(4 * style.depth);
        self.text.paint(symbol);
        self.text.push(" ");
    }

    /// Writes an opening bracket and ends the line.
    pub(super) fn open(&mut self, bracket: &str, replace: bool, style: Style) {
        self.text.push(bracket);
        self.replace_note(replace, style);
        self.text.push("\n");
    }

    /// Writes a closing bracket on a line of its own.
    pub(super) fn close(&mut self, bracket: &str, action: Action, style: Style) {
        self.margin(Action::NoOp, style);
        self.text.push(bracket);
        self.null_suffix(action, style);
    }

    /// Writes the line that counts what is left out, if anything is.
    pub(super) fn hidden(&mut self, count: usize, noun: &str, style: Style) {
        if count == 0 {
            return;
        }
        self.margin(Action::NoOp, style);
        self.text.style(GREY);
        let plural = if count == 1 { "" } else { "s" };
        self.text.push_all(&[
            "# (",
            itoa::Buffer::new().format(count),
            " unchanged ",
            noun,
            plural,
            " hidden)",
        ]);
        self.text.style(RESET);
        self.text.style(RESET);
        self.text.push("\n");
    }

    pub(super) fn arrow(&mut self) {
        self.text.paint(ARROW);
        self.text.push(" ");
    }

    /// Ends a value that fits on one line.
    pub(super) fn suffixes(&mut self, diff: &Diff, style: Style) {
        self.null_suffix(diff.action, style);
        self.replace_note(diff.replace, style);
    }

    pub(super) fn null_suffix(&mut self, action: Action, style: Style) {
        if action == Action::Delete && style.null_suffix {
            self.text.paint(painted!(" ", "90", "-> null"));
        }
    }

    pub(super) fn replace_note(&mut self, replace: bool, style: Style) {
        if style.note == ReplaceNote::Always || replace && style.note == ReplaceNote::IfOwn {
            self.text.paint(painted!(" ", "31", "# forces replacement"));
        }
    }
}
