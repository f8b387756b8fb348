//! A model to one without its secrets.
//!
//! The same walk runs twice. The first gathers every secret that a mask, a schema, a name or the
//! configuration's references reveal. The second hides those, and their copies wherever they are.

mod alignment;
mod assignments;
mod clean;
mod configuration;
mod copies;
mod counterparts;
mod document;
mod escapes;
pub mod known_plain;
mod labels;
mod manifests;
mod names;
mod pieces;
mod resources;
mod revisions;
mod runs;
mod shapes;
mod squeezed;
mod strings;
mod trace;
mod walk;
mod words;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use clean::CleanTexts;
use copies::Copies;
use foldhash::{HashMap, HashSet};
use labels::Labels;
pub use names::Names;
use trace::Symbol;
use walk::{Found, Secrecy, Walk};

use crate::embedded::Layer;
use crate::error::Result;
use crate::model::{Change, Delta, Detail, Items, Model, Module};
use crate::parallel;
use crate::redact::known_plain::KnownPlain;
use crate::schema::Schemas;
use crate::value::{Text, Value};
use crate::warnings::SchemaWarning;

#[derive(Default)]
pub struct Redactor {
    pub names: Names,
    /// Whether to withhold resources' values that no schema describes.
    pub withholds_values: bool,
    /// The same for the configuration's constants, which no mask covers in any input.
    pub withholds_constants: bool,
    /// What spares a value from that, for each document.
    pub known_plain: Vec<Arc<KnownPlain>>,
    /// Where to note that a value was withheld, if all of the model is going to be seen.
    pub warning: Option<Arc<SchemaWarning>>,
    schemas: Schemas,
    symbols: HashMap<Symbol, Secrecy>,
    copies: Copies,
    /// It starts anew whenever more is known.
    clean: CleanTexts,
    /// By text, the places that a secret has on the other side of an edit.
    counterparts: HashMap<String, Vec<Range<usize>>>,
    withheld: HashSet<String>,
    /// The secrets that are too short or too ordinary for their copies to be looked for everywhere.
    unsought: Vec<String>,
    /// As in [`Found::changes`].
    changes: HashMap<String, (Labels, Value<'static>)>,
}

impl Redactor {
    /// Learns the secrets of models that will be printed together.
    pub fn learn(&mut self, models: &[&Model]) -> Result<()> {
        models
            .iter()
            .for_each(|model| self.schemas.extend(&model.origin().schemas));
        for model in models {
            self.gather_outside_lists(model)
                .trace
                .settle(&mut self.symbols);
        }
        let resources = models.iter().map(|model| {
            let changes = model.change_lists().into_iter().map(Items::len);
            let objects = model.resource_lists().into_iter().map(Items::len);
            changes.chain(objects).sum::<usize>()
        });
        let resources = resources.sum();
        self.clean = CleanTexts::new(resources);
        let mut found = Vec::new();
        for (position, model) in models.iter().enumerate() {
            let earlier = models[..position].first();
            found.push(self.gather_outside_lists(model));
            let known = earlier.map_or(Vec::new(), |earlier| earlier.change_lists());
            found.extend(
                self.gather(&model.change_lists(), &known, true, |walk, change| {
                    walk.change(change)
                })?,
            );
            let known = earlier.map_or(Vec::new(), |earlier| earlier.resource_lists());
            found.extend(self.gather(
                &model.resource_lists(),
                &known,
                false,
                |walk, resource| walk.resource(resource),
            )?);
        }
        self.changes = found
            .iter_mut()
            .flat_map(|found| found.changes.drain(..))
            .collect();
        if let [Model::Plan(a), Model::Plan(b)] = models {
            found.push(Found {
                revisions: revisions::between(a, b)?,
                ..Found::default()
            });
        }
        self.clean = CleanTexts::default();
        self.learn_copies(&mut found)?;
        // Most withheld values are no secret, so only a whole copy of a long one is withheld too.
        self.withheld = found
            .into_iter()
            .flat_map(|found| found.withheld)
            .filter(|text| text.len() >= 8)
            .collect();
        self.clean = CleanTexts::new(resources);
        Ok(())
    }

    /// Each round may reveal an older secret: in the change, then in the drift, then in another plan.
    fn learn_copies(&mut self, found: &mut [Found]) -> Result<()> {
        let mut all = Found::default();
        for found in found {
            all.secrets.append(&mut found.secrets);
            all.words.append(&mut found.words);
            all.revisions.append(&mut found.revisions);
        }
        self.copies = Copies::new(&all.secrets, &all.words)?;
        // Both sides of most edits to a secret are known already.
        let known: HashSet<_> = all.secrets.iter().collect();
        all.revisions
            .retain(|sides| !sides.iter().all(|side| known.contains(side)));
        drop(known);
        for _ in 0..if self.copies.is_empty() { 0 } else { 3 } {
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
            telling.for_each(|text| all.add_part(text));
            for (text, places) in found {
                self.counterparts.entry(text).or_default().extend(places);
            }
            for places in self.counterparts.values_mut() {
                places.sort_by_key(|place| (place.start, place.end));
                places.dedup();
            }
            self.copies = Copies::new(&all.secrets, &all.words)?;
        }
        all.secrets.retain(|secret| !copies::is_telling(secret));
        self.unsought = [all.secrets, all.words].concat();
        Ok(())
    }

    fn gather_outside_lists(&self, model: &Model) -> Found {
        let mut walk = Walk::gathering(self);
        walk.outside_lists(&mut model.clone());
        walk.found.unwrap_or_default()
    }

    /// An item that is stored just as a `known` one teaches nothing new.
    fn gather<'a, T: 'a>(
        &self,
        lists: &[&Items<'a, T>],
        known: &[&Items<'a, T>],
        takes_routine: bool,
        visit: impl Fn(&mut Walk, &mut T) + Sync,
    ) -> Result<Vec<Found>> {
        let each = |lists: &[&'_ Items<'a, T>]| {
            let places = lists
                .iter()
                .enumerate()
                .flat_map(|(list, items)| (0..items.len()).map(move |index| (list, index)));
            places
                .filter(|&(list, index)| takes_routine || !lists[list].headings[index].is_routine)
                .collect::<Vec<_>>()
        };
        let by_address = each(known)
            .into_iter()
            .map(|(list, index)| (&known[list].headings[index].address, (known[list], index)));
        let (by_address, places): (HashMap<_, _>, _) = (by_address.collect(), each(lists));
        parallel::batches(places.len(), |range| {
            let mut walk = Walk::gathering(self);
            for &(list, index) in &places[range] {
                let twin = by_address.get(&lists[list].headings[index].address);
                if !twin.is_some_and(|&(other, other_index)| {
                    lists[list].is_stored_as(index, other, other_index)
                }) {
                    visit(
                        &mut walk,
                        &mut lists[list].get_with(index, Detail::Skimmed)?,
                    );
                }
            }
            Ok(walk.found.unwrap_or_default())
        })
    }

    /// Redacts a model whose secrets it has learnt. Each resource is redacted when it is decoded.
    pub fn redact(self: &Arc<Self>, model: &mut Model) {
        Walk::new(self).outside_lists(model);
        let mut resources = |module: &mut Module| {
            let redactor = self.clone();
            module
                .resources
                .edit(move |resource| Walk::new(&redactor).resource(resource));
        };
        match model {
            Model::Plan(plan) => {
                self.redact_changes(&mut plan.changes);
                self.redact_changes(&mut plan.drift);
                plan.planned_values.root.edit_all(&mut |module| {
                    let redactor = self.clone();
                    module
                        .resources
                        .edit(move |resource| Walk::new(&redactor).planned_resource(resource));
                });
                plan.prior_state
                    .iter_mut()
                    .for_each(|state| state.edit_modules(&mut resources));
            }
            Model::State(state) => state.edit_modules(&mut resources),
            Model::Configuration(_) => {}
        }
    }

    fn redact_changes<'a>(self: &Arc<Self>, changes: &mut Items<'a, Change<'a>>) {
        let redactor = self.clone();
        changes.edit_with_original(move |change, original| {
            let mut walk = Walk::new(&redactor);
            walk.change(change);
            // Most changes have no secret, and then their planned values have none either.
            if change.planned.is_some() && (walk.has_renamed || !change.hidden.is_empty()) {
                change.planned = walk.planned_side(original()?);
            }
            Ok(())
        });
    }

    pub fn change(&self, change: &mut Change) {
        Walk::new(self).change(change);
    }

    pub fn output(&self, name: &str, delta: &mut Delta) {
        Walk::new(self).output(name, delta);
    }

    /// Redacts what a program has said after reading the clear values. It may have quoted any of
    /// them, so even a short secret is looked for, and so is a withheld value.
    pub fn for_messages(&self) -> Result<impl Fn(&str) -> String> {
        let others = self
            .unsought
            .iter()
            .chain(&self.withheld)
            .map(|text| text.trim());
        let others: HashSet<_> = others.filter(|text| !names::is_stand_in(text)).collect();
        let others = Copies::exactly(&others.into_iter().map(String::from).collect::<Vec<_>>())?;
        Ok(move |text: &str| {
            let hits = [
                self.copies.find(text),
                self.copies.find_encoded(text),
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
        let mut hits = self.copies.find(&address[start..]);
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

    fn edit_address(&self, address: &mut Text) {
        if let Cow::Owned(edited) = self.address(address) {
            *address = edited.into();
        }
    }

    /// A map's or an instance's key without the secrets in it, if it has any.
    fn key(&self, key: &str) -> Option<String> {
        numbered(key, self.copies.find(key))
    }
}

/// A key must read the same all through the document, so its label has the secret's own number.
fn numbered(text: &str, hits: Vec<copies::Hit>) -> Option<String> {
    let mut numbers = hits.iter().map(|(_, number)| number + 1);
    strings::splice(text, hits.iter().map(|(range, _)| range.clone()), |_| {
        Some(format!("(sensitive key {})", numbers.next()?))
    })
}
