//! Takes the secrets out of a `show -json` document.
//!
//! The same walk runs twice. The first gathers every secret that a mask, a schema, a name or the
//! configuration's references reveal. The second hides those, and their copies wherever they are.

mod assignments;
mod configuration;
mod copies;
mod document;
mod escapes;
mod labels;
mod names;
mod pieces;
mod repeats;
mod strings;
mod trace;
mod walk;

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use copies::Copies;
use foldhash::{HashMap, HashSet};
use labels::Labels;
pub use labels::{has_label, is_label, unnumbered};
pub use names::Names;
use repeats::Repeats;
use trace::Symbol;
use walk::{Cover, Found, Walk};

use crate::clearance::Clearance;
use crate::engine::json::{Outline, Section};
use crate::error::Result;
use crate::parallel;
use crate::schema::Schemas;
use crate::value::{Text, Value};

#[derive(Default)]
pub struct Redactor {
    pub schemas: Schemas,
    pub names: Names,
    /// Whether to withhold resources' values that no schema describes.
    pub withholds_values: bool,
    /// The same for the configuration's constants, which no mask covers in any input.
    pub withholds_constants: bool,
    /// What spares a value from that, for each document.
    pub clearances: Vec<Arc<Clearance>>,
    /// Whether a resource or an output has had a value withheld so far.
    pub withheld_a_value: AtomicBool,
    /// The same for the configuration and the variables.
    pub withheld_a_constant: AtomicBool,
    covers: HashMap<Symbol, Cover>,
    copies: Copies,
    withheld: HashSet<String>,
    /// By address, the labels and the new mask of each change that has secrets.
    changes: HashMap<String, (Labels, Value<'static>)>,
}

impl Redactor {
    /// Learns the secrets of documents that will be printed together.
    pub fn learn(&mut self, outlines: &[&Outline]) -> Result<()> {
        for outline in outlines {
            self.gather_root(outline).trace.settle(&mut self.covers);
        }
        let (mut found, mut changes) = (Vec::new(), HashMap::default());
        for outline in outlines {
            found.push(self.gather_root(outline));
            let repeats = Repeats::new(&outline.resources)?;
            for batch in parallel::batches(outline.resources.len(), |range| {
                self.gather(&outline.resources[range], &repeats)
            })? {
                found.push(batch.0);
                changes.extend(batch.1);
            }
        }
        self.changes = changes;
        self.copies = Copies::new(
            found
                .iter()
                .flat_map(|found| &found.secrets)
                .map(String::as_str),
        )?;
        // Most withheld values are no secret, so only a whole copy of a long one is withheld too.
        self.withheld = found
            .into_iter()
            .flat_map(|found| found.withheld)
            .filter(|text| text.len() >= 8)
            .collect();
        Ok(())
    }

    fn gather_root(&self, outline: &Outline) -> Found {
        let mut walk = Walk::gathering(self);
        walk.root(&mut outline.root.clone());
        walk.found.unwrap_or_default()
    }

    #[expect(clippy::type_complexity, reason = "the pairs are entries of `changes`")]
    fn gather<'a>(
        &self,
        resources: &[(Section, &'a str)],
        repeats: &Repeats<'a>,
    ) -> Result<(Found, Vec<(String, (Labels, Value<'static>))>)> {
        let (mut walk, mut changes) = (Walk::gathering(self), Vec::new());
        for &(section, text) in resources {
            let mut resource = repeats.parse(section, text)?;
            walk.resource(section, &mut resource);
            if let (Section::Changes, Some(address), None) = (
                section,
                resource.at("address").as_str(),
                resource.get("deposed"),
            ) && !walk.labels.is_empty()
            {
                let mask = resource
                    .at("change")
                    .at("after_sensitive")
                    .clone()
                    .into_owned();
                changes.push((address.into(), (std::mem::take(&mut walk.labels), mask)));
            }
        }
        Ok((walk.found.unwrap_or_default(), changes))
    }

    /// Redacts everything outside the lists of resources.
    pub fn root(&self, root: &mut Value) {
        Walk::new(self).root(root);
    }

    pub fn resource(&self, section: Section, resource: &mut Value) {
        Walk::new(self).resource(section, resource);
    }

    pub fn output(&self, name: &str, change: &mut Value) {
        Walk::new(self).output(name, change);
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
