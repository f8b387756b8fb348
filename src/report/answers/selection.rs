//! What `--address`, `--only` and `--depends-on` keep.

use foldhash::HashSet;

use super::inventory::{Entry, Place};
use super::{Views, dependents};
use crate::address::reference::without_keys;
use crate::analysis::edits::Globs;
use crate::error::{Error, Result};
use crate::model::{Action, Plan};
use crate::parallel;
use crate::report::review::Facet;
use crate::warnings::Warnings;

/// An object must pass each filter that is set.
pub struct Selection {
    pub addresses: Vec<String>,
    pub only: Vec<Facet>,
    pub depends_on: Option<String>,
}

impl Selection {
    /// In the order of `state list`. `others` are further addresses that a glob may be meant for.
    pub(super) fn entries<'m>(
        &self,
        views: &Views<'m, '_>,
        others: &[&str],
        warnings: &Warnings,
    ) -> Result<Vec<Entry<'m>>> {
        let mut entries = views.clear.sorted_entries();
        let dependents = (self.depends_on.as_ref())
            .map(|target| dependents::of(target, views, &entries, warnings))
            .transpose()?;
        // Globs see what is printed, so that they can't spell out a secret key.
        let covers = |globs: &Globs, entry: &Entry| globs.cover(&views.address(entry.address));
        for text in &self.addresses {
            let glob = Globs::new([text]);
            if !entries.iter().any(|entry| covers(&glob, entry))
                && !others.iter().any(|address| glob.cover(address))
            {
                warnings.add(format!("--address {} matches nothing", views.address(text)));
            }
        }
        let globs = Globs::new(&self.addresses);
        entries.retain(|entry| globs.is_empty() || covers(&globs, entry));
        if let Some(blocks) = dependents {
            entries.retain(|entry| blocks.contains(&without_keys(entry.address)));
        }
        match views.clear.model.as_plan() {
            _ if self.only.is_empty() => Ok(entries),
            Some(plan) => self.with_actions(plan, &entries),
            None => Err(Error::invalid(
                "this is a state, and --only needs a plan's actions",
            )),
        }
    }

    /// Whether an output or a variable is kept. It has no action, and is no resource.
    pub(super) fn keeps_named(&self, address: &str) -> bool {
        self.only.is_empty()
            && self.depends_on.is_none()
            && (self.addresses.is_empty() || Globs::new(&self.addresses).cover(address))
    }

    fn with_actions<'m>(&self, plan: &Plan, entries: &[Entry<'m>]) -> Result<Vec<Entry<'m>>> {
        let drift = plan.drift.headings.iter();
        let drifted: HashSet<_> = drift
            .filter(|drift| !drift.action.is_idle())
            .map(|drift| (&*drift.address, &*drift.deposed))
            .collect();
        let has = |entry: &Entry, facet: Facet| {
            Ok(match (facet, entry.place) {
                (Facet::Drift, _) => drifted.contains(&(entry.address, entry.deposed)),
                (Facet::Defer, Place::Deferred(_)) => true,
                (_, Place::Change(at)) if plan.changes.headings[at].is_routine => false,
                (Facet::Import, Place::Change(at)) => plan.changes.get(at)?.is_imported(),
                (Facet::Move, Place::Change(at)) => plan.changes.get(at)?.moved_from().is_some(),
                (_, Place::Change(at)) => does(plan.changes.headings[at].action, facet),
                _ => false,
            })
        };
        let kept = parallel::map(entries.len(), |index| {
            for &facet in &self.only {
                let is_kept: Result<bool> = has(&entries[index], facet);
                if is_kept? {
                    return Ok(Some(entries[index]));
                }
            }
            Ok(None)
        })?;
        Ok(kept.into_iter().flatten().collect())
    }
}

fn does(action: Action, facet: Facet) -> bool {
    match facet {
        Facet::Create => action == Action::Create,
        Facet::Read => action == Action::Read,
        Facet::Update => action == Action::Update,
        Facet::Destroy => action == Action::Delete,
        Facet::Replace => action.replaces(),
        Facet::Forget => action.steps().contains(&"forget"),
        Facet::Unknown => action == Action::Unrecognized,
        _ => false,
    }
}
