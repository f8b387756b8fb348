//! Runs a function that copies text on words that stand in for the holes, and puts the holes back.

use crate::hcl::constant::Constant;
use crate::hcl::holes::{Clue, Hole, Piece, exact};
use crate::value::{Type, Value, json};

/// A stand-in is this, a number and an `x`. No encoding escapes it.
const MARK: &str = "tfjsonhole";

#[derive(Default)]
pub(super) struct StandIns(Vec<Piece>);

impl StandIns {
    fn word(&mut self, piece: Piece) -> String {
        self.0.push(piece);
        format!("{MARK}{}x", self.0.len() - 1)
    }

    /// `None` if the known text could be taken for a stand-in.
    fn text(&mut self, pieces: impl IntoIterator<Item = Piece>) -> Option<Constant> {
        let (mut text, earlier) = (String::new(), self.0.len());
        for piece in pieces {
            match piece {
                Piece::Known(known) => text += &known,
                hole => text += &self.word(hole),
            }
        }
        (text.matches(MARK).count() == self.0.len() - earlier).then(|| Constant::string(&text))
    }

    /// For arguments that are texts, or lists of them.
    pub fn in_texts(&mut self, values: &[Constant]) -> Option<Vec<Constant>> {
        let replaced = values.iter().map(|value| match value {
            _ if value.is_unsettled_set() => None,
            Constant::String(_) | Constant::Unknown(..) => self.text(value.pieces()?),
            Constant::Sequence(_, items) if !value.is_wholly_known() => {
                self.in_texts(items).map(Constant::tuple)
            }
            _ => (!value.to_value()?.to_string().contains(MARK)).then(|| value.clone()),
        });
        replaced.collect()
    }

    /// For a value that is to be written as JSON.
    pub fn in_document(&mut self, value: &Constant) -> Option<Constant> {
        let quote = || Piece::Known("\"".into());
        let escaped = |piece: Piece| match piece {
            Piece::Hole(hole) | Piece::Escaped(hole) if !hole.is_identifier => {
                vec![Piece::Escaped(hole)]
            }
            Piece::Encoded(hole) => vec![quote(), Piece::Escaped(hole), quote()],
            Piece::Sketch(text) => {
                let quoted = super::encodings::json_text(&Constant::String(text));
                let inside = quoted.as_ref().map_or("", |it| &it[1..it.len() - 1]);
                vec![Piece::Sketch(inside.into())]
            }
            other => vec![other],
        };
        let whole = match value {
            Constant::Unknown(_, Clue::Text(pieces)) => {
                // A hole that was encoded once before keeps its name only inside a document.
                let is_encoded = |it: &Piece| matches!(it, Piece::Encoded(_) | Piece::Escaped(_));
                let pieces = pieces.iter().zip(exact(pieces));
                let pieces =
                    pieces.map(|(own, exact)| if is_encoded(own) { exact } else { own.clone() });
                return self.text(pieces.flat_map(escaped));
            }
            Constant::Unknown(_, Clue::Named(hole)) if hole.is_identifier => {
                return self.text(value.pieces()?);
            }
            Constant::Unknown(_, Clue::Named(hole)) => hole.clone(),
            Constant::Unknown(..) => Hole::default(),
            _ if value.is_unsettled_set() => Hole::default(),
            Constant::String(text) => return self.text([Piece::Known(text.clone())]),
            Constant::Mapping(_, members) if members.keys().any(|it| it.contains(MARK)) => {
                return None;
            }
            Constant::Sequence(..) | Constant::Mapping(..) => {
                let children = value.children().map(|it| self.in_document(it));
                return Some(value.with_children(children.collect::<Option<_>>()?));
            }
            _ => return Some(value.clone()),
        };
        Some(Constant::string(&self.word(Piece::Encoded(whole))))
    }

    /// A result with its holes.
    pub fn restored(&self, result: &Constant) -> Option<Constant> {
        match result {
            Constant::String(text) => Some(Constant::from_pieces(self.pieces(text)?)),
            Constant::Sequence(uniform, items) => {
                let items = items.iter().map(|item| self.restored(item));
                Some(Constant::Sequence(
                    uniform.clone(),
                    items.collect::<Option<_>>()?,
                ))
            }
            _ => None,
        }
    }

    fn pieces(&self, text: &str) -> Option<Vec<Piece>> {
        let mut parts = text.split(MARK);
        let (mut known, mut pieces) = (parts.next()?, Vec::new());
        for part in parts {
            let (number, mut rest) = part.split_once('x')?;
            let hole = self.0.get(number.parse::<usize>().ok()?)?;
            if matches!(hole, Piece::Encoded(_)) && known.ends_with('"') && rest.starts_with('"') {
                (known, rest) = (&known[..known.len() - 1], &rest[1..]);
            }
            pieces.extend([Piece::Known(known.into()), hole.clone()]);
            known = rest;
        }
        pieces.push(Piece::Known(known.into()));
        Some(pieces)
    }

    /// A decoded document with its holes. `None` if one is in a key.
    fn restored_inside(&self, value: &Constant) -> Option<Constant> {
        match value {
            Constant::String(text) => Some(match &self.pieces(text)?[..] {
                [_, Piece::Encoded(hole), _] => {
                    Constant::Unknown(Type::Dynamic, Clue::Named(hole.clone()))
                }
                pieces => Constant::from_pieces(pieces.iter().map(|piece| match piece {
                    Piece::Escaped(hole) => Piece::Hole(hole.clone()),
                    Piece::Sketch(text) => match json::parse(&format!("\"{text}\"")) {
                        Ok(Value::String(text)) => Piece::Sketch((*text).into()),
                        _ => Piece::Hole(Hole::default()),
                    },
                    other => other.clone(),
                })),
            }),
            Constant::Mapping(_, members) if members.keys().any(|it| it.contains(MARK)) => None,
            Constant::Sequence(..) | Constant::Mapping(..) => {
                let children = value.children().map(|it| self.restored_inside(it));
                Some(value.with_children(children.collect::<Option<_>>()?))
            }
            _ => Some(value.clone()),
        }
    }
}

impl Constant {
    /// `jsondecode` of a text whose holes are all in strings, or are whole values. A hole that a
    /// template put into a string is taken to have no quote in it, as the template's author did.
    pub(crate) fn decoded_json(&self) -> Option<Constant> {
        let quote = || Piece::Known("\"".into());
        let quoted = self.pieces()?.into_iter().flat_map(|piece| match piece {
            Piece::Encoded(_) => vec![quote(), piece, quote()],
            other => vec![other],
        });
        let mut stand_ins = StandIns::default();
        let text = stand_ins.text(quoted)?;
        stand_ins.restored_inside(&Constant::from(&json::parse(text.as_str()?).ok()?))
    }

    /// `jsonencode`, with holes.
    pub(crate) fn encoded_json(&self) -> Option<Constant> {
        let mut stand_ins = StandIns::default();
        let text = super::encodings::json_text(&stand_ins.in_document(self)?).ok()?;
        stand_ins.restored(&Constant::string(&text))
    }
}
