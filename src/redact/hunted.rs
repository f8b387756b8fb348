//! Which texts are looked for outside the places that hide them.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::copies::{self, Copies};
use super::walk::Gathered;
use super::{Redactor, counterparts, names, ordinary, strings};
use crate::embedded::Layer;
use crate::error::Result;
use crate::parallel;
use crate::value::Text;

#[derive(Default)]
pub struct Hunted {
    pub copies: Copies,
    /// By text, the places that a secret has on the other side of an edit.
    pub counterparts: HashMap<String, Vec<Range<usize>>>,
    withheld: HashSet<String>,
    /// The secrets that are too short or too ordinary for their copies to be looked for everywhere.
    only_in_messages: Vec<String>,
    /// See [`Redactor::hide_words_too`].
    pub hides_words: bool,
    has_spared_words: bool,
}

impl Hunted {
    pub fn has_withheld(&self) -> bool {
        !self.withheld.is_empty()
    }

    /// Whether the whole text is a copy of a withheld value.
    pub fn is_withheld(&self, text: &str) -> bool {
        self.withheld.contains(text)
    }
}

impl Redactor {
    /// Before learning: hunts names and constants too, and withholds booleans, as a snapshot of
    /// format 1 may have.
    pub fn hide_words_too(&mut self) {
        self.hunted.hides_words = true;
    }

    /// After learning: whether [`Self::hide_words_too`] could have hidden more.
    pub fn has_spared_words(&self) -> bool {
        self.hunted.has_spared_words
    }

    /// Decides from all that was gathered which texts to hunt. Each round of comparing old and new
    /// strings may reveal an older secret: in the change, then in the drift, then in another plan.
    pub(super) fn start_hunting(&mut self, found: Vec<Gathered>) -> Result<()> {
        let mut all = Gathered::default();
        for mut found in found {
            all.withheld.append(&mut found.withheld);
            all.secrets.append(&mut found.secrets);
            all.words.append(&mut found.words);
            all.names.append(&mut found.names);
            all.withheld_names.append(&mut found.withheld_names);
            all.revisions.append(&mut found.revisions);
        }
        if self.hunted.hides_words {
            all.withheld.append(&mut all.withheld_names);
        } else {
            let constants = all
                .secrets
                .extract_if(.., |secret| ordinary::is_constant(secret.trim()));
            self.hunted.has_spared_words =
                constants.count() + all.names.len() + all.withheld_names.len() > 0;
        }
        self.hunted.copies = Copies::new(&all.secrets, &all.words)?;
        // Both sides of most edits to a secret are known already.
        let known: HashSet<_> = all.secrets.iter().collect();
        all.revisions
            .retain(|sides| !sides.iter().all(|side| known.contains(side)));
        drop(known);
        for _ in 0..if self.hunted.copies.is_empty() { 0 } else { 3 } {
            let batches = parallel::batches(all.revisions.len(), |range| {
                let mut found = Vec::new();
                for [old, new] in &all.revisions[range] {
                    counterparts::find(
                        self,
                        [(old, Layer::default()), (new, Layer::default())],
                        &mut found,
                    );
                }
                Ok(found)
            })?;
            let found: Vec<_> = batches.into_iter().flatten().collect();
            if found.is_empty() {
                break;
            }
            // A short one may be no secret at all, and is hidden only in its place.
            let telling =
                counterparts::texts_of(&found).filter(|text| text.len() >= copies::SHORTEST);
            telling
                .filter(|text| !ordinary::is_constant(text))
                .for_each(|text| all.add_unless_word(text));
            for (text, places) in found {
                self.hunted
                    .counterparts
                    .entry(text)
                    .or_default()
                    .extend(places);
            }
            for places in self.hunted.counterparts.values_mut() {
                places.sort_by_key(|place| (place.start, place.end));
                places.dedup();
            }
            self.hunted.copies = Copies::new(&all.secrets, &all.words)?;
        }
        all.secrets.retain(|secret| !copies::is_telling(secret));
        self.hunted.only_in_messages = [all.secrets, all.words].concat();
        self.hunted.withheld = all
            .withheld
            .into_iter()
            .filter(|text| text.len() >= 8)
            .collect();
        Ok(())
    }

    /// Redacts what a program has said after reading the clear values. It may have quoted any of
    /// them, so even a short secret is looked for, and so is a withheld value that could be one.
    pub fn for_messages(&self) -> Result<impl Fn(&str) -> String> {
        let others = self
            .hunted
            .only_in_messages
            .iter()
            .chain(&self.hunted.withheld)
            .map(|text| text.trim());
        let others: HashSet<_> = others.filter(|text| !names::is_stand_in(text)).collect();
        let others = Copies::exactly(&others.into_iter().map(String::from).collect::<Vec<_>>())?;
        Ok(move |text: &str| {
            let hits = [
                self.hunted.copies.find(text),
                self.hunted.copies.find_encoded(text),
                others.find(text),
            ]
            .concat();
            let places = copies::merged(hits).into_iter().map(|(place, _)| place);
            strings::splice(text, places, |_| Some("(sensitive value)".into()))
                .unwrap_or_else(|| text.into())
        })
    }

    /// Only the instance keys of an address can be secrets.
    pub fn address<'t>(&self, address: &'t str) -> Cow<'t, str> {
        let Some(start) = address.find("[\"") else {
            return address.into();
        };
        let mut hits = self.hunted.copies.find(&address[start..]);
        let keys = &address.as_bytes()[start..];
        // Between two keys, a module's name may be anything.
        hits.retain(|(range, _)| {
            memchr::memmem::rfind(&keys[..range.start], b"[\"")
                >= memchr::memmem::rfind(&keys[..range.start], b"\"]")
        });
        numbered(&address[start..], hits).map_or(address.into(), |keys| {
            format!("{}{keys}", &address[..start]).into()
        })
    }

    pub(super) fn edit_address(&self, address: &mut Text) {
        if let Cow::Owned(edited) = self.address(address) {
            *address = edited.into();
        }
    }

    /// A map's or an instance's key without the secrets in it, if it has any.
    pub fn key(&self, key: &str) -> Option<String> {
        numbered(key, self.hunted.copies.find(key))
    }
}

/// A key must read the same all through the document, so its label has the secret's own number.
fn numbered(text: &str, hits: Vec<copies::Hit>) -> Option<String> {
    let mut numbers = hits.iter().map(|(_, number)| number + 1);
    strings::splice(text, hits.iter().map(|(range, _)| range.clone()), |_| {
        Some(format!("(sensitive key {})", numbers.next()?))
    })
}
