//! The addresses of a file's instances, or their values too.

use super::inventory::{Entry, Object, Place};
use super::{Selection, Views};
use crate::address::{Mode, ModulePath};
use crate::error::Result;
use crate::parallel;
use crate::value::{Path, Step, Text, Value};
use crate::warnings::Warnings;

/// As in `state list`, an instance is there once however many deposed objects it has.
pub fn addresses(views: &Views, selection: &Selection, warnings: &Warnings) -> Result<Vec<String>> {
    let mut entries = selection.entries(views, &[], warnings)?;
    entries.dedup_by_key(|entry| entry.address);
    let shown = entries
        .iter()
        .map(|entry| views.address(entry.address).into());
    Ok(shown.collect())
}

/// A record for each object, deposed ones included.
pub fn records<'a>(
    views: &Views<'_, 'a>,
    selection: &Selection,
    warnings: &Warnings,
) -> Result<Vec<Value<'a>>> {
    let entries = selection.entries(views, &[], warnings)?;
    let is_plan = views.clear.model.as_plan().is_some();
    parallel::map(entries.len(), |index| {
        let entry = &entries[index];
        Ok(record(entry, views.shown.object(entry)?, is_plan))
    })
}

fn text<'a>(text: &str) -> Value<'a> {
    Value::String(text.to_owned().into())
}

fn record<'a>(entry: &Entry, object: Object<'a>, is_plan: bool) -> Value<'a> {
    let actions = |steps: &[&str]| Value::Array(steps.iter().copied().map(text).collect());
    let mut members = Vec::new();
    let mut identify =
        |address: &str, mode: Mode, [ty, name, provider]: [&str; 3], index: Option<&Value<'a>>| {
            let module = ModulePath::split(address).map_or("", |(module, _)| module.text());
            members.extend([
                ("address", text(address)),
                ("module", text(module)),
                ("mode", text(mode.name())),
                ("type", text(ty)),
                ("name", text(name)),
                ("provider", text(provider)),
            ]);
            members.extend(index.map(|index| ("index", index.clone())));
        };
    match object {
        Object::Stored(stored) => {
            let names = [stored.type_name(), stored.name(), stored.provider()];
            identify(stored.address(), stored.mode, names, stored.index());
            members.extend(stored.is_tainted.then_some(("tainted", Value::Bool(true))));
            if is_plan {
                members.extend([
                    ("actions", actions(&["no-op"])),
                    ("before", stored.values.clone()),
                    ("unknown", Value::Array(Vec::new())),
                ]);
            }
            members.push(("values", stored.values));
        }
        Object::Changing(change) => {
            let names = [change.type_name(), change.name(), change.provider()];
            identify(change.address(), change.mode, names, change.index());
            let steps = match entry.place {
                Place::Drift(_) => vec!["no-op"],
                _ => change.delta.steps(),
            };
            let unknown = unknown_paths(change.after());
            let unknown = unknown.iter().map(|path| text(&path.to_string()));
            members.extend([
                ("actions", actions(&steps)),
                ("unknown", Value::Array(unknown.collect())),
            ]);
            members.extend(
                change
                    .moved_from()
                    .map(|address| ("moved_from", text(address))),
            );
            members.extend(
                change
                    .is_imported()
                    .then_some(("imported", Value::Bool(true))),
            );
            let is_deferred = matches!(entry.place, Place::Deferred(_));
            members.extend(is_deferred.then_some(("deferred", Value::Bool(true))));
            members.extend([
                ("before", change.delta.before),
                ("values", change.delta.after),
            ]);
        }
    }
    members.extend((!entry.deposed.is_empty()).then(|| ("deposed", text(entry.deposed))));
    let members = members
        .into_iter()
        .map(|(name, value)| (Text::from(name), value));
    Value::object(members.collect())
}

/// The parts that are not known until apply.
pub(super) fn unknown_paths(value: &Value) -> Vec<Path> {
    fn collect(value: &Value, steps: &mut Vec<Step>, paths: &mut Vec<Path>) {
        if value.is_unknown() {
            return paths.push(Path(steps.clone()));
        }
        for (step, child) in children(value) {
            steps.push(step);
            collect(child, steps, paths);
            steps.pop();
        }
    }
    let mut paths = Vec::new();
    collect(value, &mut Vec::new(), &mut paths);
    paths
}

pub(super) fn children<'v, 'a>(
    value: &'v Value<'a>,
) -> impl Iterator<Item = (Step, &'v Value<'a>)> {
    let (members, elements) = (value.members().iter(), value.elements().iter().enumerate());
    members
        .map(|(name, member)| (Step::Name(name.to_string()), member))
        .chain(elements.map(|(index, element)| (Step::Index(index), element)))
}

/// `ADDRESS.PATH`.
pub(super) fn spell(address: &str, steps: &[Step]) -> String {
    let steps = steps.iter().map(Step::to_string);
    std::iter::once(address.to_owned()).chain(steps).collect()
}
