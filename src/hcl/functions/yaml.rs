//! `yamlencode`, laid out as the engines' libyaml does it.

use super::arguments::Arguments;
use super::{Answer, Refusal};
use crate::hcl::constant::Constant;
use crate::hcl::holes::{Clue, Hole, Piece, spell};

/// A quoted string is folded at its first space past this column.
const WIDTH: usize = 80;

/// In bytes. A longer key is written after a `?`.
const LONGEST_SIMPLE_KEY: usize = 128;

/// The argument may have holes.
pub(super) fn yamlencode(call: &Arguments) -> Answer {
    let mut writer = Writer {
        call,
        pieces: Vec::new(),
        text: String::new(),
        column: 0,
    };
    let value = &call.values[0];
    if value.is_unknown() && !value.is_never_null() || value.is_unsettled_set() {
        return Ok(Constant::some_text());
    }
    writer.node(value, 0, false)?;
    writer.start_line(0)?;
    if let Constant::Null(_) | Constant::Bool(_) | Constant::Number(_) = value {
        writer.put("...\n");
    }
    writer.flush();
    Ok(Constant::from_pieces(writer.pieces))
}

struct Writer<'a> {
    call: &'a Arguments<'a>,
    pieces: Vec<Piece>,
    /// What follows `pieces`.
    text: String,
    column: usize,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        self.pieces.push(Piece::Known(text.into()));
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.column = 0;
    }

    fn start_line(&mut self, indent: usize) -> Answer<()> {
        self.call.reserve(1, indent)?;
        if self.column > 0 {
            self.end_line();
        }
        self.put(&" ".repeat(indent));
        Ok(())
    }

    /// `indent` is that of the value's own lines. Unless it follows a key, it starts right here.
    fn node(&mut self, value: &Constant, indent: usize, follows_key: bool) -> Answer<()> {
        if value.children().next().is_none() || value.is_unsettled_set() {
            return self.scalar(value, indent.max(2), follows_key);
        }
        let Constant::Mapping(_, members) = value else {
            let indent = if follows_key { indent - 2 } else { indent };
            for (index, item) in value.children().enumerate() {
                if index > 0 || follows_key {
                    self.start_line(indent)?;
                }
                self.put("- ");
                self.node(item, indent + 2, false)?;
            }
            return Ok(());
        };
        for (index, (key, member)) in members.iter().enumerate() {
            if index > 0 || follows_key {
                self.start_line(indent)?;
            }
            let is_simple = key.len() <= LONGEST_SIMPLE_KEY && !key.contains(is_break);
            if is_simple {
                self.quoted(key, None)?;
                self.put(":");
            } else {
                self.put("? ");
                self.string(key, indent + 2)?;
                self.start_line(indent)?;
                self.put(": ");
            }
            self.node(member, indent + 2, is_simple)?;
        }
        Ok(())
    }

    fn scalar(&mut self, value: &Constant, indent: usize, follows_key: bool) -> Answer<()> {
        // A hole that turns out to be a collection starts a new line, with no space before it.
        let may_nest = !value.is_wholly_known() && !value.ty().is_primitive();
        if follows_key && !may_nest {
            self.put(" ");
        }
        match value {
            Constant::String(text) => return self.string(text, indent),
            Constant::Number(number) if !number.is_finite() => {
                return Err(Refusal::Lacking("with an infinite number"));
            }
            Constant::Unknown(_, Clue::Text(pieces)) => return self.with_holes(pieces, indent),
            Constant::Unknown(_, Clue::Named(hole)) if hole.is_identifier => {
                return self.with_holes(&[Piece::Hole(hole.clone())], indent);
            }
            _ if !value.is_wholly_known() => {
                let hole = match value {
                    Constant::Unknown(_, Clue::Named(hole)) => hole.clone(),
                    _ => Hole::default(),
                };
                let space = if follows_key && may_nest { " " } else { "" };
                let text = format!("{space}{}", spell(&[Piece::Encoded(hole)]));
                self.flush();
                self.column += 1;
                self.pieces.push(Piece::Sketch(text.into()));
            }
            _ => self.put(&super::encodings::json_text(value)?),
        }
        Ok(())
    }

    /// What is in a hole decides the style, and its length where a line is folded. So the text is
    /// only a sketch, unless its holes are identifiers and there is no space to fold at.
    fn with_holes(&mut self, pieces: &[Piece], indent: usize) -> Answer<()> {
        let is_fixed = |piece: &Piece| match piece {
            Piece::Known(text) => text.chars().all(|c| c != ' ' && !needs_escape(c)),
            Piece::Hole(hole) => hole.is_identifier,
            _ => false,
        };
        if pieces.iter().all(is_fixed) {
            self.put("\"");
            self.flush();
            self.pieces.extend_from_slice(pieces);
            self.put("\"");
            return Ok(());
        }
        self.flush();
        let text = spell(pieces);
        if fits_block(&text) {
            self.block(&text, indent)?;
        } else {
            self.quoted(&text, None)?;
        }
        // Every style ends with one line break.
        let sketch = std::mem::take(&mut self.text);
        let sketch = sketch.strip_suffix('\n').unwrap_or(&sketch);
        self.pieces.push(Piece::Sketch(sketch.into()));
        self.end_line();
        Ok(())
    }

    fn string(&mut self, text: &str, indent: usize) -> Answer<()> {
        if !fits_block(text) {
            self.quoted(text, Some(indent))
        } else if text.contains(['\u{2028}', '\u{2029}']) {
            Err(Refusal::Lacking("with Unicode's line separators"))
        } else {
            self.block(text, indent)
        }
    }

    fn block(&mut self, text: &str, indent: usize) -> Answer<()> {
        self.put(if text.starts_with([' ', '\n']) {
            "|2"
        } else {
            "|"
        });
        match text.strip_suffix('\n') {
            None => self.put("-"),
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => self.put("+"),
            Some(_) => {}
        }
        for line in text.split('\n') {
            self.end_line();
            if !line.is_empty() {
                self.start_line(indent)?;
                self.put(line);
            }
        }
        Ok(())
    }

    /// Folds only if it has an `indent` for the further lines.
    fn quoted(&mut self, text: &str, indent: Option<usize>) -> Answer<()> {
        self.put("\"");
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            let is_inside = !before.is_empty() && !before.ends_with(' ') && !after.is_empty();
            match indent {
                Some(indent) if character == ' ' && self.column > WIDTH && is_inside => {
                    self.start_line(indent)?;
                    self.put(if after.starts_with(' ') { "\\" } else { "" });
                }
                _ if needs_escape(character) => self.put(&escape(character)),
                _ => self.put(character.encode_utf8(&mut [0; 4])),
            }
        }
        self.put("\"");
        Ok(())
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

fn needs_escape(character: char) -> bool {
    !is_printable(character) || is_break(character) || matches!(character, '"' | '\\')
}

fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && text.chars().all(is_printable)
        && !text.split(is_break).any(|line| line.ends_with(' '))
}

fn escape(character: char) -> String {
    let short = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars();
    let letter = short
        .zip("0abtnvfre\"\\NLP".chars())
        .find(|it| it.0 == character);
    match (letter, u32::from(character)) {
        (Some((_, letter)), _) => format!("\\{letter}"),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
