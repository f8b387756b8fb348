//! Prints strings: quoted, as heredocs, or as `jsonencode(...)`.

use super::printer::{NULL, Printer, Style};
use crate::engine::diff::pairing::Pair;
use crate::engine::diff::{Action, Cursor, Diff, Differ, Node, strings};
use crate::limits::VALUE_DEPTH;
use crate::value::Value;

impl Printer<'_> {
    pub(super) fn string(
        &mut self,
        diff: &Diff,
        before: Option<&str>,
        after: Option<&str>,
        style: Style,
    ) {
        match diff.action {
            Action::Update => self.updated_string(diff, before, after, style),
            Action::Delete => self.whole_string(diff, before, style),
            Action::Create | Action::NoOp => self.whole_string(diff, after, style),
        }
    }

    fn whole_string(&mut self, diff: &Diff, string: Option<&str>, style: Style) {
        if let Some(document) = self.document(string, style) {
            let unless = |action| (diff.action != action).then_some(&document);
            self.json(
                diff,
                Cursor::new(unless(Action::Create), unless(Action::Delete)),
                style,
            );
        } else if let Some(string) = string.filter(|string| string.contains('\n')) {
            self.open("<<-EOT", diff.replace, style);
            for line in string.trim().split('\n') {
                self.heredoc_line(Action::NoOp, line, style);
            }
            self.close("EOT", diff.action, style);
        } else {
            self.one_line(string);
            if string.is_some() || !self.dialect.prints_null_strings_bare() {
                self.null_suffix(diff.action, style);
            }
            self.replace_note(diff.replace, style);
        }
    }

    fn updated_string(
        &mut self,
        diff: &Diff,
        before: Option<&str>,
        after: Option<&str>,
        style: Style,
    ) {
        match (self.document(before, style), self.document(after, style)) {
            (Some(old), Some(new)) => self.json(diff, Cursor::new(Some(&old), Some(&new)), style),
            (None, None)
                if [before, after]
                    .iter()
                    .flatten()
                    .any(|string| string.contains('\n')) =>
            {
                self.updated_heredoc(diff, before, after, style);
            }
            (None, None) => {
                self.one_line(before);
                self.arrow();
                self.one_line(after);
                self.replace_note(diff.replace, style);
            }
            // With JSON on one side only, the engines lose the note about replacement.
            _ => {
                let side = |action| Diff {
                    action,
                    replace: false,
                    node: Node::String { before, after },
                };
                self.kind_change(&[side(Action::Delete), side(Action::Create)], style);
            }
        }
    }

    fn one_line(&mut self, string: Option<&str>) {
        match string {
            Some(string) => self.text.quoted(string),
            None if self.dialect.prints_null_strings_bare() => self.text.paint(NULL),
            None => self.text.quoted(self.text.choose(NULL)),
        }
    }

    fn updated_heredoc(
        &mut self,
        diff: &Diff,
        before: Option<&str>,
        after: Option<&str>,
        style: Style,
    ) {
        let null = self.text.choose(NULL);
        let [old, new] = [before, after].map(|string| strings::lines(string.unwrap_or(null)));
        self.open("<<-EOT", diff.replace, style);
        for pair in strings::pair_lines(&old, &new, self.dialect) {
            match pair {
                Pair::Removed(index) => self.heredoc_line(Action::Delete, old[index], style),
                Pair::Added(index) => self.heredoc_line(Action::Create, new[index], style),
                Pair::Both(left, right) if old[left] == new[right] => {
                    self.heredoc_line(Action::NoOp, old[left], style)
                }
                Pair::Both(left, right) => {
                    self.heredoc_line(Action::Delete, old[left], style);
                    self.heredoc_line(Action::Create, new[right], style);
                }
            }
        }
        self.close("EOT", diff.action, style);
    }

    fn heredoc_line(&mut self, action: Action, line: &str, style: Style) {
        self.margin(action, style.inside());
        self.text.push_all(&[line, "\n"]);
    }

    /// The JSON in a string. Documents can hold strings that hold documents; past the depth limit
    /// they stay strings.
    fn document<'a>(&self, string: Option<&'a str>, style: Style) -> Option<Value<'a>> {
        strings::document(string.filter(|_| style.depth < VALUE_DEPTH)?, self.dialect)
    }

    fn json(&mut self, diff: &Diff, documents: Cursor, style: Style) {
        let content = Differ::new(self.dialect).untyped(documents);
        let only_whitespace = diff.action == Action::Update && !content.changes();
        let inside = style.inside().with_null_suffix(false);
        let (comment, inside) = match (only_whitespace, diff.replace) {
            (true, true) => (" # whitespace changes force replacement", inside.in_full()),
            (true, false) => (" # whitespace changes", inside.in_full()),
            (false, _) => ("", inside),
        };
        let note = |printer: &mut Self| {
            if !only_whitespace {
                printer.replace_note(diff.replace, style);
            }
        };
        self.text.push("jsonencode(");
        if spans_lines(&content) {
            self.text.push_all(&[comment, "\n"]);
            let updated = diff.action == Action::Update && !only_whitespace;
            self.margin(
                if updated {
                    Action::Update
                } else {
                    Action::NoOp
                },
                inside,
            );
            self.diff(&content, inside);
            note(self);
            self.text.push("\n");
            self.close(")", diff.action, style);
        } else {
            self.diff(&content, inside);
            self.text.push_all(&[")", comment]);
            note(self);
        }
    }
}

fn spans_lines(document: &Diff) -> bool {
    match &document.node {
        Node::Object(members, _) => !members.is_empty(),
        Node::List(elements, _) => !elements.is_empty(),
        Node::KindChange(sides) => sides.iter().any(spans_lines),
        _ => false,
    }
}
