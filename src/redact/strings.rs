//! Looks inside a string that is not itself a secret.

use std::ops::Range;

use super::clean::Slot;
use super::copies::{Copies, Hit};
use super::walk::{Gathered, Position, Scrubber};
use super::{assignments, copies, manifests, runs, shapes};
use crate::embedded::packed::Unpacked;
use crate::embedded::{self, Layer};
use crate::value::{Hidden, Reason};

impl Scrubber<'_> {
    /// The text without the secrets in it, if it has any.
    pub fn scrub(&mut self, text: &str) -> Option<String> {
        if text.len() < copies::SHORTEST && !self.layer.is_packed() {
            return None;
        }
        // Inside base64 or a document, other rules apply to the same text.
        if self.layer != Layer::default() {
            return self.search(text);
        }
        let slot = self.redactor.clean.slot(text);
        if slot.as_ref().is_some_and(Slot::is_clean) {
            return None;
        }
        let gathered = |walk: &Self| walk.gathered.as_ref().map(Gathered::count);
        let earlier = gathered(self);
        let scrubbed = self.search(text);
        if let Some(slot) = slot.filter(|_| scrubbed.is_none() && gathered(self) == earlier) {
            slot.set_clean();
        }
        scrubbed
    }

    fn search(&mut self, text: &str) -> Option<String> {
        let copies = &self.redactor.hunted.copies;
        let mut hits = copies.find_in(text, self.layer);
        let places = self.evident_in(text);
        if !places.is_empty() {
            hits.extend(places.into_iter().map(|place| (place, 0)));
            hits = copies::merged(hits);
        }
        let plain = self.replace(text, hits);
        let text = plain.as_deref().unwrap_or(text);
        let decoded = self.scrub_base64(text);
        let text = decoded.as_deref().unwrap_or(text);
        // Base64 that could not be decoded: of binary data, or cut out of a longer run.
        let encoded = self.replace(text, copies.find_encoded(text));
        let named = self.scrub_named(encoded.as_deref().unwrap_or(text));
        named.or(encoded).or(decoded).or(plain)
    }

    /// The places that hold a secret by their shape, by their manifest or by the other side of an edit.
    fn evident_in(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut places = shapes::find(text);
        places.extend(manifests::find(text));
        if let Some(found) = &mut self.gathered {
            places
                .drain(..)
                .for_each(|place| found.add_part(&text[place]));
        } else if !self.redactor.hunted.counterparts.is_empty() {
            places.extend(
                self.redactor
                    .hunted
                    .counterparts
                    .get(text)
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        }
        places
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
        let (places, contents): (Vec<_>, Vec<_>) = runs::find(text, self.layer).into_iter().unzip();
        let mut contents = contents.into_iter();
        splice(text, places.into_iter(), |run| match contents.next()? {
            Unpacked::Text(inner, packing) if self.layer.has_room() => {
                let outer = self.layer;
                self.layer = packing.inside(outer);
                let scrubbed = self.scrub(&inner);
                self.layer = outer;
                scrubbed.map(|inner| packing.pack(&inner))
            }
            Unpacked::Text(..) | Unpacked::TooLarge => Some(self.label(run)),
            Unpacked::Other => None,
        })
    }

    /// When gathering, this finds the secrets that the text names. Later it meets only those whose
    /// copies are not looked for, being short, or spelt in a way that only a parser can undo.
    fn scrub_named(&mut self, text: &str) -> Option<String> {
        let named = self.named_in(text)?;
        if let Some(found) = &mut self.gathered {
            found.secrets.extend(named.secrets);
            found.words.extend(named.words);
            return None;
        }
        let (Ok(secrets), Ok(words)) = (
            Copies::exactly(&named.secrets),
            Copies::exactly(&named.words),
        ) else {
            return Some(self.label(text));
        };
        // An ordinary word in a Secret's data is often its name too, which is to stay.
        let (mut hits, mut words, data) = (
            secrets.find(text),
            words.find(text),
            manifests::data_in_json(text),
        );
        words.retain(|(word, _)| {
            let next = data.partition_point(|data| data.end <= word.start);
            data.is_empty() || data.get(next).is_some_and(|data| data.start <= word.start)
        });
        hits.append(&mut words);
        self.replace(text, copies::merged(hits))
            .filter(|scrubbed| self.named_in(scrubbed).is_none())
            .or_else(|| Some(self.label(text)))
    }

    fn named_in(&self, text: &str) -> Option<Gathered> {
        let names = &self.redactor.names;
        if !self.layer.has_room()
            || memchr::memchr2(b':', b'=', text.as_bytes()).is_none()
            || !names.may_be_in(text)
        {
            return None;
        }
        let (mut named, mut document) = (Gathered::default(), embedded::json(text));
        if document.is_none() {
            named
                .secrets
                .extend(assignments::find(text, names).into_iter().map(String::from));
            document = text.contains(": ").then(|| embedded::yaml(text)).flatten();
        }
        if let Some(mut document) = document {
            let mut inner = Scrubber {
                layer: self.layer.inside(),
                ..Scrubber::gathering(self.redactor)
            };
            inner.value(&mut document, Position::UNTYPED);
            let found = inner.gathered.unwrap_or_default();
            named.secrets.extend(found.secrets);
            named.words = found.words;
        }
        named
            .secrets
            .retain(|secret| Hidden::parse(secret.trim()).is_none());
        (!named.secrets.is_empty() || !named.words.is_empty()).then_some(named)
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
