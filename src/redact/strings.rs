//! Looks inside a string that is not itself a secret.

use std::ops::Range;

use super::clean::Slot;
use super::copies::{Copies, Hit};
use super::walk::{Gathered, Position, Scrubber};
use super::{copies, forms, manifests, ordinary, runs};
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

    /// The places that hold a secret by their form, by their manifest or by the other side of an edit.
    fn evident_in(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut credentials = forms::find(text, &self.redactor.names);
        // JSON's strings are searched one by one, without their escapes.
        if credentials.iter().any(|found| !found.is_token)
            && self.layer.has_room()
            && embedded::lossless_json(text).is_some()
        {
            credentials.retain(|found| found.is_token);
        }
        let secrets = credentials.iter().map(|found| &text[found.place.clone()]);
        let mut places = manifests::find(text);
        if let Some(gathered) = &mut self.gathered {
            gathered.secrets.extend(secrets.map(String::from));
            for place in places {
                self.add_part(&text[place], false);
            }
            return Vec::new();
        }
        // One that is too short to hunt everywhere is still hunted in its own text.
        let short = secrets.filter(|secret| {
            (3..copies::SHORTEST).contains(&secret.len()) && !ordinary::is_constant(secret)
        });
        if let Ok(short) = Copies::exactly(&Vec::from_iter(short.map(String::from))) {
            places.extend(short.find(text).into_iter().map(|(place, _)| place));
        }
        places.extend(credentials.into_iter().map(|found| found.place));
        if !self.redactor.hunted.counterparts.is_empty() {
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
            found.names.extend(named.names);
            return None;
        }
        let (Ok(secrets), Ok(words)) = (
            Copies::exactly(&named.secrets),
            Copies::exactly(&[named.words, named.names].concat()),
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

    /// What a walk of the JSON or YAML document in the text finds, if anything.
    fn named_in(&self, text: &str) -> Option<Gathered> {
        let has_names = || self.redactor.names.may_be_in(text);
        let is_json =
            text.trim_start().starts_with(['{', '[']) && (forms::may_be_in(text) || has_names());
        let yaml = || (text.contains(": ") && has_names()).then(|| embedded::yaml(text))?;
        let json = is_json.then(|| embedded::json(text)).flatten();
        let mut document = json.or_else(yaml).filter(|_| self.layer.has_room())?;
        let mut inner = Scrubber {
            layer: self.layer.inside(),
            ..Scrubber::gathering(self.redactor)
        };
        inner.value(&mut document, Position::UNTYPED);
        let mut named = inner.gathered?;
        named
            .secrets
            .retain(|secret| Hidden::parse(secret.trim()).is_none());
        (named.count() > 0).then_some(named)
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
