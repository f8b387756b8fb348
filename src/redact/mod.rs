//! A model to one without its secrets.
//!
//! The same walk runs twice. The first gathers every secret that a mask, a schema, a name or the
//! configuration's references reveal. The second hides those, and their copies wherever they are.

mod alignment;
mod clean;
mod configuration;
mod copies;
mod counterparts;
mod document;
mod escapes;
mod forms;
mod hunted;
pub mod known_plain;
mod labels;
mod manifests;
mod names;
mod ordinary;
mod pieces;
mod quotes;
mod reported;
mod resources;
mod revisions;
mod runs;
mod squeezed;
mod strings;
mod trace;
mod walk;
mod words;

use std::sync::Arc;

use clean::CleanTexts;
use foldhash::HashMap;
use hunted::Hunted;
use labels::Labels;
pub use names::Names;
pub use quotes::Quoter;
pub use reported::{Redacted, has_hidden};
use trace::Symbol;
pub use walk::depends_on_sibling;
use walk::{Gathered, Scrubber, Secrecy};

use crate::error::Result;
use crate::model::{Change, Detail, Items, Model, Module};
use crate::parallel;
use crate::redact::known_plain::KnownPlain;
use crate::schema::Schemas;
use crate::value::Value;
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
    hunted: Hunted,
    /// It starts anew whenever more is known.
    clean: CleanTexts,
    /// As in [`Gathered::changes`].
    changes: HashMap<String, (Labels, Value<'static>)>,
}

impl Redactor {
    /// Learns the secrets of models that will be printed together.
    pub fn learn(&mut self, models: &[&Model]) -> Result<()> {
        self.learn_and_examine(models, |_, _| None::<()>).map(drop)
    }

    /// The same, and shows `examine` each change that does anything, so that it is decoded only
    /// once. It is told whether the change is drift.
    pub fn learn_and_examine<'a, T: Send>(
        &mut self,
        models: &[&Model<'a>],
        examine: impl Fn(&mut Change<'a>, bool) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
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
        let (mut found, mut examined) = (Vec::new(), Vec::new());
        for (position, model) in models.iter().enumerate() {
            let earlier = models[..position].first();
            found.push(self.gather_outside_lists(model));
            let known = earlier.map_or(Vec::new(), |earlier| earlier.change_lists());
            let visit = |scrubber: &mut Scrubber, list, change: &mut Change<'a>| {
                let result = (!change.is_routine()).then(|| examine(change, list == 0));
                scrubber.change(change);
                result.flatten()
            };
            for (gathered, results) in self.gather(&model.change_lists(), &known, true, visit)? {
                found.push(gathered);
                examined.extend(results);
            }
            let known = earlier.map_or(Vec::new(), |earlier| earlier.resource_lists());
            let batches =
                self.gather(&model.resource_lists(), &known, false, |scrubber, _, it| {
                    scrubber.resource(it);
                    None::<()>
                })?;
            found.extend(batches.into_iter().map(|(gathered, _)| gathered));
        }
        self.changes = found
            .iter_mut()
            .flat_map(|found| found.changes.drain(..))
            .collect();
        if let [Model::Plan(a), Model::Plan(b)] = models {
            found.push(Gathered {
                revisions: revisions::between(a, b)?,
                ..Gathered::default()
            });
        }
        self.clean = CleanTexts::default();
        self.start_hunting(found)?;
        self.clean = CleanTexts::new(resources);
        Ok(examined)
    }

    fn gather_outside_lists(&self, model: &Model) -> Gathered {
        let mut scrubber = Scrubber::gathering(self);
        scrubber.outside_lists(&mut model.clone());
        scrubber.gathered.unwrap_or_default()
    }

    /// An item that is stored just as a `known` one teaches nothing new.
    fn gather<'a, T: 'a, R: Send>(
        &self,
        lists: &[&Items<'a, T>],
        known: &[&Items<'a, T>],
        are_changes: bool,
        visit: impl Fn(&mut Scrubber, usize, &mut T) -> Option<R> + Sync,
    ) -> Result<Vec<(Gathered, Vec<R>)>> {
        let each = |lists: &[&'_ Items<'a, T>]| {
            let places = lists
                .iter()
                .enumerate()
                .flat_map(|(list, items)| (0..items.len()).map(move |index| (list, index)));
            places
                .filter(|&(list, index)| are_changes || !lists[list].headings[index].is_routine)
                .collect::<Vec<_>>()
        };
        let by_address = each(known)
            .into_iter()
            .map(|(list, index)| (&known[list].headings[index].address, (known[list], index)));
        let (by_address, places): (HashMap<_, _>, _) = (by_address.collect(), each(lists));
        parallel::batches(places.len(), |range| {
            let (mut scrubber, mut results) = (Scrubber::gathering(self), Vec::new());
            for &(list, index) in &places[range] {
                let twin = by_address.get(&lists[list].headings[index].address);
                if !twin.is_some_and(|&(other, other_index)| {
                    lists[list].is_stored_as(index, other, other_index)
                }) {
                    let detail = match are_changes && !lists[list].headings[index].is_routine {
                        true => Detail::Whole,
                        false => Detail::Skimmed,
                    };
                    results.extend(visit(
                        &mut scrubber,
                        list,
                        &mut lists[list].get_with(index, detail)?,
                    ));
                }
            }
            Ok((scrubber.gathered.unwrap_or_default(), results))
        })
    }

    /// Redacts a model whose secrets it has learnt. Each resource is redacted when it is decoded.
    pub fn redact(self: &Arc<Self>, model: &mut Model) {
        Scrubber::new(self).outside_lists(model);
        let mut resources = |module: &mut Module| {
            let redactor = self.clone();
            module
                .resources
                .edit(move |resource| Scrubber::new(&redactor).resource(resource));
        };
        match model {
            Model::Plan(plan) => {
                self.redact_changes(&mut plan.changes);
                self.redact_changes(&mut plan.drift);
                plan.planned_values.root.edit_all(&mut |module| {
                    let redactor = self.clone();
                    module
                        .resources
                        .edit(move |resource| Scrubber::new(&redactor).planned_resource(resource));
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
            let mut scrubber = Scrubber::new(&redactor);
            scrubber.change(change);
            // Most changes have no secret, and then their planned values have none either.
            if change.planned.is_some() && (scrubber.has_renamed || !change.hidden.is_empty()) {
                change.planned = scrubber.planned_side(original()?);
            }
            Ok(())
        });
    }
}
