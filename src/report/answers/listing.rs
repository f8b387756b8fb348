//! The addresses of a file's instances, or their values too.

use std::fmt::{self, Display, Formatter};

use super::{ListOptions, Views};
use crate::address::ModulePath;
use crate::error::Result;
use crate::model::{self, Action, Change, Listed, Object};
use crate::parallel;
use crate::value::{Path, Step, Value};
use crate::warnings::Warnings;

/// One object of [`Document::list_objects`](crate::Document::list_objects). `Display` gives the
/// JSON that `list --format json` prints for it.
#[derive(Clone, Debug)]
pub struct ListedObject<'a> {
    change: Change<'a>,
    is_in_plan: bool,
    is_tainted: bool,
    is_deferred: bool,
}

/// As in `state list`, an instance is there once however many deposed objects it has.
pub fn addresses(views: &Views, options: &ListOptions, warnings: &Warnings) -> Result<Vec<String>> {
    let mut entries = options.entries(views, &[], warnings)?;
    entries.dedup_by_key(|entry| entry.address());
    let shown = entries.iter().map(|entry| views.address(entry.address()));
    Ok(shown.map(String::from).collect())
}

/// Deposed objects are included.
pub fn objects<'a>(
    views: &Views<'_, 'a>,
    options: &ListOptions,
    warnings: &Warnings,
) -> Result<Vec<ListedObject<'a>>> {
    let entries = options.entries(views, &[], warnings)?;
    let is_in_plan = views.clear.model.as_plan().is_some();
    parallel::map(entries.len(), |index| {
        ListedObject::new(views.shown.object(&entries[index]), is_in_plan)
    })
}

impl<'a> ListedObject<'a> {
    fn new(object: Object<'_, 'a>, is_in_plan: bool) -> Result<Self> {
        let (is_tainted, mut change) = match object.0 {
            Listed::State(list, at) => list
                .get(at)
                .map(|it| (it.is_tainted, model::unchanged(it)))?,
            _ => (false, object.change()?),
        };
        if let Listed::Drift(..) = object.0 {
            // It is gone already, and the plan doesn't make it again.
            change.delta.action = Action::NoOp;
            change.delta.extra = Default::default();
        }
        Ok(Self {
            change,
            is_in_plan,
            is_tainted,
            is_deferred: object.is_deferred(),
        })
    }

    /// Its address, action and values. In a state it is a no-op, with the stored values on both sides.
    pub fn change(&self) -> &Change<'a> {
        &self.change
    }

    /// Whether it is tainted, and has no planned change that deals with that.
    pub fn is_tainted(&self) -> bool {
        self.is_tainted
    }

    /// Whether its change is put off to a later plan.
    pub fn is_deferred(&self) -> bool {
        self.is_deferred
    }

    /// The parts of its new value that are not known until apply.
    pub fn unknown_paths(&self) -> Vec<Path> {
        unknown_paths(self.change.after())
    }
}

impl Display for ListedObject<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (change, text) = (&self.change, |text: &str| {
            Value::String(text.to_owned().into())
        });
        let module = ModulePath::split(change.address()).map_or("", |(module, _)| module.text());
        let actions = Value::Array(change.delta.steps().into_iter().map(text).collect());
        let unknown = self.unknown_paths().into_iter();
        let unknown = Value::Array(unknown.map(|path| text(&path.to_string())).collect());
        let flag = |is_set: bool| is_set.then_some(&Value::Bool(true));
        let [deposed, moved_from] = [change.deposed(), change.moved_from()].map(|it| it.map(text));
        let members = [
            ("actions", self.is_in_plan.then_some(&actions)),
            ("address", Some(&text(change.address()))),
            ("before", self.is_in_plan.then_some(change.before())),
            ("deferred", flag(self.is_deferred)),
            ("deposed", deposed.as_ref()),
            ("imported", flag(change.is_imported())),
            ("index", change.index()),
            ("mode", Some(&text(change.mode.name()))),
            ("module", Some(&text(module))),
            ("moved_from", moved_from.as_ref()),
            ("name", Some(&text(change.name()))),
            ("provider", Some(&text(change.provider()))),
            ("tainted", flag(self.is_tainted)),
            ("type", Some(&text(change.type_name()))),
            ("unknown", self.is_in_plan.then_some(&unknown)),
            ("values", Some(change.after())),
        ];
        let mut separator = '{';
        for (name, value) in members {
            if let Some(value) = value {
                write!(out, "{separator}\"{name}\":{value}")?;
                separator = ',';
            }
        }
        out.write_str("}")
    }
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
