//! How two states differ.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::against_redacted::{self, AgainstRedacted};
use super::objects::{self, Object};
use super::report::Status;
use super::values::{Ignoring, Reporter, either, path};
use super::{ComparedItem, ComparedKind, Comparison, Difference, without_registry};
use crate::analysis::edits::Globs;
use crate::error::Result;
use crate::model::{Change, Delta, Heading, Items, Model, Output, Plan, State};
use crate::parallel;
use crate::redact::Redactor;
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

/// One of the two states, in clear.
#[derive(Clone, Copy)]
pub struct StateSide<'s, 'a> {
    /// Stands for the file in messages.
    pub name: &'s str,
    pub state: &'s State<'a>,
    pub against_redacted: Option<&'s AgainstRedacted>,
}

/// An object or an output that differs. The item is still in clear, and lacks the values' differences.
struct Unequal<'a> {
    item: ComparedItem,
    /// The first state's values are `before`, and the second's `after`.
    change: Change<'a>,
}

/// `redactor` is called only if there is something to print. It is given the edits as a plan, since
/// what stands in a secret's place on the other side is a secret too.
pub fn compare<'a>(
    sides: [StateSide<'_, 'a>; 2],
    ignored: &Globs,
    redactor: impl FnOnce(&Model<'a>) -> Result<Arc<Redactor>>,
) -> Result<Comparison> {
    let redacted = sides.map(|side| {
        let against_redacted = side.against_redacted?;
        let mut model = Model::State(Box::new(side.state.clone()));
        against_redacted.redactor.redact(&mut model);
        Some(model)
    });
    let redacted = redacted.each_ref().map(|model| model.as_ref()?.state());
    let [a, b] = [0, 1].map(|at| {
        objects::read(sides[at], redacted[at]).map_err(|error| error.in_file(sides[at].name))
    });
    let objects = [a?, b?];
    let pairs = objects::pair(&objects, redacted.iter().any(Option::is_some));
    let mut edits: Vec<_> = pairs.into_iter().filter_map(of_object).collect();
    let outputs = sides.iter().flat_map(|side| side.state.outputs());
    for name in outputs.map(|(name, _)| name).collect::<BTreeSet<_>>() {
        edits.extend(of_output(
            name,
            sides.map(|side| output(side.state, name)),
            redacted.map(|state| output(state?, name)),
        ));
    }

    let mut items = Vec::new();
    if !edits.is_empty() {
        let redactor = redactor(&as_plan(&edits))?;
        items = parallel::map(edits.len(), |at| {
            Ok(edits[at].describe(sides, ignored, &redactor))
        })?;
    }
    Ok(Comparison::new(items).of_states())
}

fn output<'s, 'a>(state: &'s State<'a>, name: &str) -> Option<&'s Output<'a>> {
    state.values.as_ref()?.outputs.get(name)
}

fn status<T>(sides: [Option<T>; 2]) -> Status {
    match sides {
        [None, _] => Status::Added,
        [_, None] => Status::Removed,
        _ => Status::Changed,
    }
}

/// The two values as a change. A place that is sensitive in either state is hidden in both.
fn delta<'a>(
    [mut before, mut after]: [Value<'a>; 2],
    redacted: [Option<&Value<'a>>; 2],
    mask: Value<'a>,
) -> Delta<'a> {
    if let Some(redacted) = redacted[0] {
        against_redacted::cover(&mut before, redacted, &after);
    }
    if let Some(redacted) = redacted[1] {
        against_redacted::cover(&mut after, redacted, &before);
    }
    Delta {
        before,
        after,
        before_sensitive: mask.clone(),
        after_sensitive: mask,
        ..Delta::default()
    }
}

fn setting(name: &str, [a, b]: [Value; 2]) -> Option<Difference> {
    (a != b).then(|| Difference::new(path(name), Some(&a), Some(&b)))
}

fn of_object<'a>(pair: [Option<&Object<'a>>; 2]) -> Option<Unequal<'a>> {
    let resource = &pair[1].or(pair[0])?.resource;
    let mut item = ComparedItem {
        deposed: resource.deposed.to_string(),
        status: Some(status(pair)),
        ..ComparedItem::new(ComparedKind::Object, &resource.address, Vec::new())
    };
    let mut change = Change {
        address: resource.address.clone(),
        mode: resource.mode,
        type_name: resource.type_name.clone(),
        provider: resource.provider.clone(),
        fits_schema: pair.iter().flatten().all(|each| each.resource.fits_schema),
        ..Change::default()
    };
    let [Some(a), Some(b)] = pair else {
        return Some(Unequal { item, change });
    };
    if a.place != b.place {
        item.status = Some(Status::Moved);
        item.previous_address = a.resource.address.to_string();
        item.previous_deposed = a.resource.deposed.to_string();
    }
    let resources = [&a.resource, &b.resource];
    let providers = resources.map(|each| Value::String(without_registry(&each.provider).into()));
    let taints = resources.map(|each| Value::Bool(each.is_tainted));
    item.differences.extend(setting("provider_name", providers));
    item.differences.extend(setting("tainted", taints));
    if a.resource.values != b.resource.values {
        change.delta = delta(
            [(a, b), (b, a)].map(|(ours, theirs)| {
                with_nulls_of(&ours.resource.values, &theirs.resource.values)
            }),
            [a.redacted.as_ref(), b.redacted.as_ref()],
            either(&a.resource.sensitive, &b.resource.sensitive),
        );
    }
    Unequal { item, change }.if_any()
}

/// A provider's new release adds its new attributes as nulls, which changes no object.
fn with_nulls_of<'a>(ours: &Value<'a>, theirs: &Value<'a>) -> Value<'a> {
    match (ours, theirs) {
        (Value::Object(_), Value::Object(_)) => {
            let members = ours.pairs(theirs).filter_map(|(name, ours, theirs)| {
                let value = match (ours, theirs) {
                    (Some(ours), Some(theirs)) => with_nulls_of(ours, theirs),
                    _ => ours.or(theirs.filter(|value| value.is_null()))?.clone(),
                };
                Some((name.to_owned().into(), value))
            });
            Value::Object(members.collect())
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            let elements = ours.iter().zip(theirs);
            Value::Array(
                elements
                    .map(|(ours, theirs)| with_nulls_of(ours, theirs))
                    .collect(),
            )
        }
        _ => ours.clone(),
    }
}

fn of_output<'a>(
    name: &str,
    pair: [Option<&Output<'a>>; 2],
    redacted: [Option<&Output<'a>>; 2],
) -> Option<Unequal<'a>> {
    let mut item = ComparedItem {
        status: Some(status(pair)),
        ..ComparedItem::new(ComparedKind::Output, name, Vec::new())
    };
    if let [Some(a), Some(b)] = pair {
        let flags = [a, b].map(|output| Value::Bool(output.is_sensitive));
        item.differences.extend(setting("sensitive", flags));
    }
    let change = Change {
        delta: delta(
            pair.map(|output| output.map(|each| each.value.clone()).unwrap_or_default()),
            redacted.map(|output| Some(&output?.value)),
            Value::Bool(pair.iter().flatten().any(|output| output.is_sensitive)),
        ),
        ..Change::default()
    };
    Unequal { item, change }.if_any()
}

fn as_plan<'a>(edits: &[Unequal<'a>]) -> Model<'a> {
    let (mut plan, mut changes) = (Plan::default(), Vec::new());
    for Unequal { item, change } in edits {
        match item.kind {
            ComparedKind::Output => {
                _ = plan
                    .outputs
                    .insert(item.address.clone(), change.delta.clone())
            }
            _ => changes.push(change.clone()),
        }
    }
    let headings = changes.iter().enumerate();
    let headings = headings.map(|(position, change)| Heading::of_change(change, position));
    plan.changes = Items::new(headings.collect(), move |position| {
        Ok(changes[position].clone())
    });
    Model::Plan(Box::new(plan))
}

impl Unequal<'_> {
    fn if_any(self) -> Option<Self> {
        let differs = self.item.status != Some(Status::Changed)
            || !self.item.differences.is_empty()
            || self.change.delta.before != self.change.delta.after;
        differs.then_some(self)
    }

    fn describe(&self, sides: [StateSide; 2], globs: &Globs, redactor: &Redactor) -> ComparedItem {
        let mut item = self.item.clone();
        let clear = [&self.change.delta.before, &self.change.delta.after];
        let ignoring = Some(&Ignoring::new(globs, item.kind, &item.address, Vec::new()));
        if clear[0] != clear[1] && item.kind == ComparedKind::Output {
            let shown = redactor.redacted_output(&item.address, self.change.delta.clone());
            let [clear, shown] = [clear, [&shown.before, &shown.after]].map(|[a, b]| {
                [
                    (item.status != Some(Status::Added)).then_some(a),
                    (item.status != Some(Status::Removed)).then_some(b),
                ]
            });
            Reporter {
                ignoring,
                ..Reporter::plain(path("value"))
            }
            .whole(clear, shown, &mut item);
        } else if clear[0] != clear[1] {
            let shown = redactor.redacted_change(self.change.clone());
            let schema = sides
                .iter()
                .find_map(|side| side.state.origin.schemas.block(shown.type_of()));
            let reporter = Reporter {
                root: path("values"),
                value_schema: ValueSchema::of(schema),
                ignoring,
            };
            reporter.attributes(clear, [shown.before(), shown.after()], &mut item);
        }
        item.address = redactor.address(&self.item.address).into();
        item.previous_address = redactor.address(&self.item.previous_address).into();
        item
    }
}
