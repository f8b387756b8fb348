//! Templates: quoted strings and heredocs, with their escapes, strip markers and directives.
//!
//! A template is first read as a flat run of pieces, because strip markers and the indentation of
//! `<<-` work on lines and take no notice of `if` and `for`. The pieces are nested afterwards.

use std::mem;

use unicode_segmentation::UnicodeSegmentation;

use super::{Parsed, Parser};
use crate::hcl::constant::Constant;
use crate::hcl::source::{Fault, Span};
use crate::hcl::syntax::{Expression, For, Kind, Loop};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form<'a> {
    Quoted,
    Heredoc {
        marker: &'a str,
        indented: bool,
    },
    /// Runs to the end of the text, without backslash escapes.
    Bare,
}

enum Piece {
    /// Outside quotes, at most one line.
    Text(String),
    Value(Box<Expression>),
    If(Box<Expression>),
    For(Box<Loop>),
    Else,
    EndIf,
    EndFor,
}

type Pieces = std::vec::IntoIter<Piece>;

impl<'a> Parser<'a> {
    pub(super) fn heredoc(&mut self) -> Parsed<Kind> {
        self.expect("<<", "expected an expression")?;
        let indented = self.rest().starts_with('-');
        self.advance(usize::from(indented));
        let marker = self.word();
        self.advance(marker.len());
        match line_break(self.rest()) {
            Some(length) if !marker.is_empty() => self.advance(length),
            _ => return Err(self.fault("expected a heredoc marker and a line break")),
        }
        self.template(Form::Heredoc { marker, indented })
    }

    /// Reads from after the opening quote or marker to after the closing one.
    pub(super) fn template(&mut self, form: Form<'a>) -> Parsed<Kind> {
        let start = self.offset;
        let depth = self.depth;
        self.descend()?;
        let pieces = self.pieces(form)?;
        self.depth = depth;
        assemble(
            pieces,
            form,
            Span {
                start,
                end: self.offset,
            },
        )
    }

    fn pieces(&mut self, form: Form<'a>) -> Parsed<Vec<Piece>> {
        let start = self.offset;
        let mut pieces = Vec::new();
        let mut strip_next = false;
        let floor = self.depth;
        while !self.eat_template_end(form) {
            match self.rest().as_bytes() {
                [] => {
                    return Err(Fault {
                        offset: start,
                        message: "this string is not closed",
                    });
                }
                [sign @ (b'$' | b'%'), b'{', after @ ..] => {
                    let strip = after.starts_with(b"~");
                    if strip && let Some(Piece::Text(text)) = pieces.last_mut() {
                        text.truncate(text.trim_end().len());
                    }
                    self.advance(2 + usize::from(strip));
                    let outer = mem::replace(&mut self.lines_matter, false);
                    pieces.push(match sign {
                        b'$' => Piece::Value(Box::new(self.expression()?)),
                        _ => self.directive(floor)?,
                    });
                    strip_next = self.eat("~}");
                    if !strip_next {
                        self.expect("}", "expected `}` to end the interpolation")?;
                    }
                    self.lines_matter = outer;
                }
                _ => {
                    let text = self.literal(form)?;
                    let strip = mem::take(&mut strip_next);
                    pieces.push(Piece::Text(if strip {
                        text.trim_start().into()
                    } else {
                        text
                    }));
                }
            }
        }
        Ok(pieces)
    }

    fn eat_template_end(&mut self, form: Form<'_>) -> bool {
        let rest = self.rest();
        let length = match form {
            Form::Bare => rest.is_empty().then_some(0),
            Form::Quoted => rest.starts_with('"').then_some(1),
            Form::Heredoc { marker, .. } if self.text[..self.offset].ends_with('\n') => {
                let line = rest.split('\n').next().unwrap_or(rest);
                let is_whole = !line.strip_suffix('\r').unwrap_or(line).contains('\r');
                (is_whole && line.trim() == marker).then_some(line.len())
            }
            Form::Heredoc { .. } => None,
        };
        length.map(|length| self.advance(length)).is_some()
    }

    /// An open directive counts as two levels above `floor`, itself and its body, until its end.
    fn directive(&mut self, floor: usize) -> Parsed<Piece> {
        const EXPECTED: &str = "expected `if`, `else`, `endif`, `for` or `endfor`";
        let piece = match self.name(EXPECTED)? {
            "if" => Piece::If(Box::new(self.expression()?)),
            "for" => Piece::For(Box::new(self.loop_head()?)),
            "else" => return Ok(Piece::Else),
            "endif" => Piece::EndIf,
            "endfor" => Piece::EndFor,
            _ => return Err(self.fault(EXPECTED)),
        };
        if matches!(piece, Piece::If(_) | Piece::For(_)) {
            self.descend()?;
            self.descend()?;
        } else if self.depth >= floor + 2 {
            self.depth -= 2;
        } else {
            return Err(self.fault(UNBALANCED));
        }
        Ok(piece)
    }

    /// Text up to the next interpolation, directive or closing quote, or through a line break.
    pub(super) fn literal(&mut self, form: Form<'_>) -> Parsed<String> {
        let quoted = form == Form::Quoted;
        let mut text = String::new();
        loop {
            let rest = self.rest();
            let plain = rest.bytes().position(|byte| {
                matches!(byte, b'$' | b'%' | b'\r' | b'\n')
                    || (quoted && matches!(byte, b'"' | b'\\'))
            });
            let (plain, rest) = rest.split_at(plain.unwrap_or(rest.len()));
            text.push_str(plain);
            self.advance(plain.len());
            match rest.as_bytes() {
                [] | [b'"', ..] | [b'$' | b'%', b'{', ..] => return Ok(text),
                [b'\\', ..] => text.push(self.escape()?),
                [b'\r' | b'\n', ..] if quoted => {
                    return Err(self.fault("a quoted string must end on its line"));
                }
                // The engines' scanner stops here. In JSON, it takes all that is left for text.
                [b'\r', after @ ..] if !after.starts_with(b"\n") => {
                    if form != Form::Bare {
                        return Err(self.fault("a carriage return must end its line"));
                    }
                    self.advance(rest.len());
                    return Ok(text + &rest.replace("$${", "${").replace("%%{", "%{"));
                }
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    text.push_str(&rest[1..3]);
                    self.advance(3);
                }
                // The engines' scanner ends a piece here, so a `~` on the next line spares the space.
                [
                    b'$' | b'%',
                    b' ' | b'\t' | b'\r' | b'$' | b'%',
                    b'\r' | b'\n',
                    ..,
                ] if !quoted => {
                    text.push_str(&rest[..2]);
                    self.advance(2);
                    return Ok(text);
                }
                [byte, ..] => {
                    text.push(char::from(*byte));
                    self.advance(1);
                    if *byte == b'\n' {
                        return Ok(text);
                    }
                }
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let code_point = |length: usize| {
            let digits = rest
                .get(2..length)
                .filter(|digits| !digits.starts_with('+'))?;
            Some((
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
                length,
            ))
        };
        let escape = match rest.as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&byte @ (b'"' | b'\\')) => Some((char::from(byte), 2)),
            Some(b'u') => code_point(6),
            Some(b'U') => code_point(10),
            _ => None,
        };
        let (character, length) = escape.ok_or(self.fault("invalid escape sequence"))?;
        self.advance(length);
        Ok(character)
    }
}

fn line_break(text: &str) -> Option<usize> {
    ["\n", "\r\n"]
        .into_iter()
        .find(|ending| text.starts_with(ending))
        .map(str::len)
}

fn assemble(mut pieces: Vec<Piece>, form: Form<'_>, span: Span) -> Parsed<Kind> {
    if matches!(form, Form::Heredoc { indented: true, .. }) {
        remove_indentation(&mut pieces);
    }
    pieces.dedup_by(|next, previous| match (previous, next) {
        (Piece::Text(previous), Piece::Text(next)) => {
            previous.push_str(next);
            true
        }
        _ => false,
    });
    if pieces.len() <= 1 {
        match pieces.pop() {
            None => return Ok(Kind::Literal(Constant::string(""))),
            Some(Piece::Text(text)) => return Ok(Kind::Literal(Constant::string(&text))),
            Some(Piece::Value(value)) => return Ok(Kind::Wrapped(value)),
            Some(directive) => pieces.push(directive),
        }
    }
    match nest(&mut pieces.into_iter(), span) {
        Some((template, None)) => Ok(template.kind),
        _ => Err(Fault {
            offset: span.start,
            message: UNBALANCED,
        }),
    }
}

const UNBALANCED: &str = "the template's directives are not balanced";

/// Gathers parts up to the first directive that closes something, and returns that too.
fn nest(pieces: &mut Pieces, span: Span) -> Option<(Expression, Option<Piece>)> {
    let node = |kind| Expression { kind, span };
    let mut parts = Vec::new();
    loop {
        parts.push(match pieces.next() {
            Some(Piece::Text(text)) => node(Kind::Literal(Constant::string(&text))),
            Some(Piece::Value(value)) => *value,
            Some(Piece::If(condition)) => {
                let (then, mut end) = nest(pieces, span)?;
                let mut otherwise = node(Kind::Template(Vec::new()));
                if matches!(end, Some(Piece::Else)) {
                    (otherwise, end) = nest(pieces, span)?;
                }
                let Some(Piece::EndIf) = end else { return None };
                node(Kind::Conditional(Box::new([*condition, then, otherwise])))
            }
            Some(Piece::For(head)) => {
                let (value, Some(Piece::EndFor)) = nest(pieces, span)? else {
                    return None;
                };
                let each = For {
                    head: *head,
                    key: None,
                    value,
                    grouped: false,
                    condition: None,
                };
                node(Kind::Repeat(Box::new(each)))
            }
            end => return Some((node(Kind::Template(parts)), end)),
        });
    }
}

/// Takes the smallest indentation off every line. Blank lines neither count nor change, and a
/// line that opens with an interpolation has none.
fn remove_indentation(pieces: &mut [Piece]) {
    let mut lines = Vec::new();
    let mut smallest = usize::MAX;
    let mut opens_line = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            if mem::take(&mut opens_line) {
                return;
            }
            continue;
        };
        let closes_line = text.ends_with('\n');
        let indentation = text.len() - text.trim_start().len();
        let is_blank = closes_line && indentation == text.len();
        if mem::replace(&mut opens_line, closes_line) && !is_blank {
            smallest = smallest.min(text[..indentation].graphemes(true).count());
            lines.push(text);
        }
    }
    for line in lines {
        let length: usize = line.graphemes(true).take(smallest).map(str::len).sum();
        line.drain(..length);
    }
}
