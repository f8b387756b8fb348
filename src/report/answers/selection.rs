//! What `--address`, `--only` and `--depends-on` keep.

use std::borrow::Cow;

use foldhash::HashSet;

use super::inventory::Entry;
use super::{Views, nearest};
use crate::address::ModulePath;
use crate::address::reference::without_keys;
use crate::analysis::edits::Globs;
use crate::analysis::graph::blocks::{Blocks, is_within};
use crate::error::{Error, Result};
use crate::model::{Action, Plan};
use crate::parallel;
use crate::report::review::Facet;
use crate::warnings::Warnings;

/// What [`Document::list`](crate::Document::list) and its siblings keep. An object must pass each
/// filter that is set.
///
/// ```
/// use tfjson::{Document, Facet, ListOptions, Options};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
/// let mut options = ListOptions::default();
/// options.addresses.push("aws_db_instance.*".into());
/// options.only.push(Facet::Create);
/// assert_eq!(document.list(&options)?, ["aws_db_instance.reporting"]);
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ListOptions {
    /// Globs, of which an address must match one, as `--address`.
    pub addresses: Vec<String>,
    /// Actions of a plan, of which an object must have one, as `--only`.
    pub only: Vec<Facet>,
    /// A resource or a module that an object must depend on, directly or not, as `--depends-on`.
    pub depends_on: Option<String>,
    /// Gives secrets in clear, as `--show-sensitive`.
    pub show_sensitive: bool,
}

impl ListOptions {
    /// In the order of `state list`. `others` are further addresses that a glob may be meant for.
    pub(super) fn entries<'m, 'a>(
        &self,
        views: &Views<'m, 'a>,
        others: &[&str],
        warnings: &Warnings,
    ) -> Result<Vec<Entry<'m, 'a>>> {
        use Facet::{FailedCheck, Invoke, Output};
        let is_no_instance =
            |it: &Facet| matches!(it, Facet::Error | Invoke | Output | FailedCheck);
        if self.only.iter().any(is_no_instance) {
            return Err(Error::invalid(
                "list prints resource instances, so --only can't take error, invoke, output or failed-check",
            ));
        }
        let mut entries = views.clear.sorted_entries();
        let dependents = (self.depends_on.as_ref())
            .map(|target| dependents(target, views, &entries, warnings))
            .transpose()?;
        // An address may also be given as `list` prints it, with a label for a secret key.
        let covers = |globs: &Globs, entry: &Entry| {
            globs.cover(entry.address())
                || matches!(views.address(entry.address()), Cow::Owned(shown) if globs.cover(&shown))
        };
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
            entries.retain(|entry| blocks.contains(&without_keys(entry.address())));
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

    fn with_actions<'m, 'a>(
        &self,
        plan: &Plan,
        entries: &[Entry<'m, 'a>],
    ) -> Result<Vec<Entry<'m, 'a>>> {
        let drift = plan.drift.headings.iter();
        let drifted: HashSet<_> = drift
            .filter(|drift| !drift.action.is_idle())
            .map(|drift| (&*drift.address, &*drift.deposed))
            .collect();
        let has = |entry: &Entry, facet: Facet| {
            let is_acted_on = entry.planned().is_some_and(|it| !it.is_routine);
            let deposed = entry.deposed().unwrap_or_default();
            Ok(match facet {
                Facet::Drift => drifted.contains(&(entry.address(), deposed)),
                Facet::Defer => entry.is_deferred(),
                Facet::Import => is_acted_on && entry.change()?.is_imported(),
                Facet::Move => is_acted_on && entry.change()?.moved_from().is_some(),
                _ => is_acted_on && does(entry.action(), facet),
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

/// The blocks outside `target` that depend on it, directly or not.
fn dependents(
    target: &str,
    views: &Views,
    entries: &[Entry],
    warnings: &Warnings,
) -> Result<HashSet<String>> {
    let (model, block) = (views.clear.model, without_keys(target));
    let has_sources = |plan: &Plan| {
        plan.extension
            .as_ref()
            .is_some_and(|it| it.modules.is_some())
    };
    if !model.as_plan().is_none_or(has_sources) {
        warnings.add("a plan's JSON lacks locals and dynamic blocks, so --depends-on may miss a new dependency through one; the saved plan has them");
    }
    let found = Blocks::new(model)?.dependents(&block);
    let blocks = entries.iter().map(|entry| without_keys(entry.address()));
    if found.is_none() && !blocks.clone().any(|it| is_within(&it, &block)) {
        let blocks: HashSet<_> = blocks.collect();
        let modules = blocks
            .iter()
            .filter_map(|it| Some(ModulePath::split(it).ok()?.0.text()));
        let hint = nearest::hint(&block, blocks.iter().map(String::as_str).chain(modules));
        return Err(Error::invalid(format!(
            "--depends-on: there is no resource or module {block}{hint}"
        )));
    }
    if block != target {
        warnings.add(format!(
            "dependencies have no instance keys, so this lists what depends on any instance of {block}"
        ));
    }
    Ok(found.unwrap_or_default())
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
