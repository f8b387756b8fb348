//! Looks inside a string that is not itself a secret.

use std::ops::Range;

use super::copies::{Copies, Hit};
use super::walk::{Position, Walk};
use super::{assignments, copies};
use crate::embedded;
use crate::embedded::packed::{Unpacked, unpack};
use crate::value::{Hidden, Reason};

impl Walk<'_> {
    /// The text without the secrets in it, if it has any.
    pub fn scrub(&mut self, text: &str) -> Option<String> {
        if text.len() < copies::SHORTEST {
            return None;
        }
        let copies = &self.redactor.copies;
        let plain = self.replace(text, copies.find(text));
        let text = plain.as_deref().unwrap_or(text);
        let decoded = self.scrub_base64(text);
        let text = decoded.as_deref().unwrap_or(text);
        // Base64 that could not be decoded: of binary data, or cut out of a longer run.
        let encoded = self.replace(text, copies.find_encoded(text));
        let named = self.scrub_named(encoded.as_deref().unwrap_or(text));
        named.or(encoded).or(decoded).or(plain)
    }

    fn label(&mut self, secret: &str) -> String {
        self.labels.get(Reason::Sensitive, secret).to_string()
    }

    fn replace(&mut self, text: &str, hits: Vec<Hit>) -> Option<String> {
        splice(text, hits.into_iter().map(|(range, _)| range), |secret| {
            Some(self.label(secret))
        })
    }

    /// Decodes, scrubs and encodes again, so that the rest of a script can still be read.
    fn scrub_base64(&mut self, text: &str) -> Option<String> {
        splice(text, base64_runs(text), |run| {
            match unpack(run, self.layer) {
                Unpacked::Text(inner, packing) if self.layer.has_room() => {
                    let outer = self.layer;
                    self.layer = packing.inside(outer);
                    let scrubbed = self.scrub(&inner);
                    self.layer = outer;
                    scrubbed.map(|inner| packing.pack(&inner))
                }
                Unpacked::Text(..) | Unpacked::TooLarge => Some(self.label(run)),
                Unpacked::Other => None,
            }
        })
    }

    /// When gathering, this finds the secrets that the text names. Later it meets only those whose
    /// copies are not looked for, being short, or spelt in a way that only a parser can undo.
    fn scrub_named(&mut self, text: &str) -> Option<String> {
        let named = self.named_in(text);
        if named.is_empty() {
            return None;
        }
        if let Some(found) = &mut self.found {
            found.secrets.extend(named);
            return None;
        }
        let scrubbed = Copies::exactly(&named)
            .ok()
            .and_then(|named| self.replace(text, named.find(text)));
        scrubbed
            .filter(|scrubbed| self.named_in(scrubbed).is_empty())
            .or_else(|| Some(self.label(text)))
    }

    fn named_in(&self, text: &str) -> Vec<String> {
        let names = &self.redactor.names;
        if !self.layer.has_room() || !text.contains([':', '=']) || !names.may_be_in(text) {
            return Vec::new();
        }
        let (mut named, mut document) = (Vec::new(), embedded::json(text));
        if document.is_none() {
            named.extend(assignments::find(text, names).into_iter().map(String::from));
            document = text.contains(": ").then(|| embedded::yaml(text)).flatten();
        }
        if let Some(mut document) = document {
            let mut inner = Walk {
                layer: self.layer.inside(),
                ..Walk::gathering(self.redactor)
            };
            inner.value(&mut document, Position::UNTYPED);
            named.extend(inner.found.into_iter().flat_map(|found| found.secrets));
        }
        named.retain(|secret| Hidden::parse(secret.trim()).is_none());
        named
    }
}

/// The text with some of its ranges replaced, or `None` if none was.
pub fn splice(
    text: &str,
    ranges: impl Iterator<Item = Range<usize>>,
    mut replacement: impl FnMut(&str) -> Option<String>,
) -> Option<String> {
    let (mut spliced, mut copied) = (String::new(), 0);
    for range in ranges {
        let range = text.floor_char_boundary(range.start).max(copied)
            ..text.ceil_char_boundary(range.end).max(copied);
        if let Some(new) = replacement(&text[range.clone()]) {
            spliced.extend([&text[copied..range.start], &new]);
            copied = range.end;
        }
    }
    (copied > 0).then(|| spliced + &text[copied..])
}

/// The stretches that may be base64. One goes on after a line break where MIME would have wrapped it.
fn base64_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST_RUN: usize = 16;
    let bytes = text.as_bytes();
    let is_digit =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    let mut at = 0;
    std::iter::from_fn(move || {
        while at + SHORTEST_RUN <= bytes.len() {
            let start = at;
            let mut width = bytes[at..].iter().take_while(is_digit).count();
            at += width;
            while matches!(width, 60 | 64 | 72 | 76) {
                let gap = [&b"\n"[..], b"\r\n"]
                    .into_iter()
                    .find(|gap| bytes[at..].starts_with(gap))
                    .map_or(0, <[u8]>::len);
                width = bytes[at + gap..].iter().take_while(is_digit).count();
                at += if width > 0 { gap + width } else { 0 };
            }
            at += bytes[at..]
                .iter()
                .take(2)
                .take_while(|&&byte| byte == b'=')
                .count();
            let run = start..at;
            at += usize::from(run.is_empty());
            if run.len() >= SHORTEST_RUN {
                return Some(run);
            }
        }
        None
    })
}
