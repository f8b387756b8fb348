//! Works out the values that a plan calls unknown, from its sources and its known values.
//!
//! Each part that really is unknown stays a hole, which names the attribute that will fill it. What a
//! hole could change is a hole too, so the known parts equal what the apply makes.

mod arguments;
mod documents;
mod filling;
mod instances;
mod nodes;
mod references;
mod scope;

use std::borrow::Borrow;
use std::sync::Arc;

use filling::Fill;
use foldhash::HashMap;
use instances::Instances;
use nodes::{Known, Memo, Needs};
use references::References;

use crate::address::ResourceAddress;
use crate::dialect::Dialect;
pub(crate) use crate::hcl::Spelling;
use crate::hcl::{Constant, Files};
use crate::model::{Change, Delta, Plan, Resource, UnknownArgument, mask};
use crate::read::config::Config;
use crate::schema::Schemas;
use crate::value::{Path, Step, Value};

/// What a plan was made from.
pub struct Sources<'a> {
    pub config: Box<dyn Borrow<Config> + Send + Sync + 'a>,
    /// The root module's directory, if it is on this machine.
    pub files: Option<Box<dyn Files + Send + Sync + 'a>>,
    pub workspace: Option<String>,
}

struct Inferrer<'a> {
    sources: Option<Sources<'a>>,
    instances: Instances<'a>,
    /// Empty if there are sources.
    references: References,
    variables: HashMap<String, Constant>,
    schemas: Arc<Schemas>,
    dialect: Dialect,
    spelling: Spelling,
    /// Whether an attribute that no schema describes is known to be no secret.
    is_plain: fn(&str, &Value) -> bool,
    memo: Memo,
}

/// Gives each change and output its inferred values. A change gets them when it is decoded, so only
/// what is asked for is evaluated.
pub fn add_to<'a>(
    plan: &mut Plan<'a>,
    sources: Option<Sources<'a>>,
    spelling: Spelling,
    is_plain: fn(&str, &Value) -> bool,
) {
    let (variables, instances) = (plan.variables.iter(), Instances::new(plan));
    let inferrer = Arc::new(Inferrer {
        references: match sources {
            Some(_) => References::default(),
            None => References::new(plan, &instances),
        },
        sources,
        instances,
        variables: variables
            .map(|(name, it)| (name.clone(), Constant::from(&it.value)))
            .collect(),
        schemas: plan.origin.schemas.clone(),
        dialect: plan.origin.dialect,
        spelling,
        is_plain,
        memo: Memo::default(),
    });
    for (name, delta) in &mut plan.outputs {
        inferrer.add_to_output(name, delta);
        if let Some(planned) = plan.planned_values.outputs.get_mut(name)
            && !delta.inferred.is_empty()
        {
            planned.value = Some(delta.after.clone());
            planned.is_sensitive |= mask::any_true(&delta.after_sensitive);
        }
    }
    // Only JSON lists them apart from the changes.
    let mut modules = vec![&mut plan.planned_values.root];
    while let Some(module) = modules.pop() {
        let inferrer = inferrer.clone();
        (module.resources).edit_unless_skimmed(move |it| inferrer.add_to_planned(it));
        modules.extend(&mut module.children);
    }
    plan.deferred
        .iter_mut()
        .for_each(|it| inferrer.add_to_change(&mut it.change));
    plan.changes
        .edit_unless_skimmed(move |change| inferrer.add_to_change(change));
}

impl<'a> Inferrer<'a> {
    fn add_to_change(&self, change: &mut Change) {
        if change.deposed().is_some() || change.after().is_wholly_known() {
            return;
        }
        let Ok(address) = ResourceAddress::parse(&change.address) else {
            return;
        };
        let (schema, mut found, mut unknown) = (self.schema_of(change), Vec::new(), Vec::new());
        for (name, planned) in change.after().members() {
            if planned.is_wholly_known() {
                continue;
            }
            let (known, is_given) = self.resolve(|needs| {
                let known = self.argument(&address, change, name, needs);
                (known, needs.has_unknown_argument)
            });
            unknown.extend(match self.sources {
                Some(_) => is_given.then(|| UnknownArgument {
                    name: name.to_string(),
                    names_only_resources: false,
                }),
                None => self.references.unknown_argument(change, name, schema),
            });
            if let Some(known) = known {
                let fills = filling::fills(planned, &known.value, schema.member(name).0);
                found.push((name.to_string(), fills, known));
            }
        }
        change.delta.unknown_arguments = unknown;
        for (name, fills, known) in found {
            if self.fill(&mut change.delta, Some(&name), fills, &known) {
                if let Some(planned) = change.planned.as_mut().filter(|_| known.is_secret) {
                    copy_mask(&change.delta, &name, &mut planned.sensitive);
                }
                change.delta.inferred.push(name);
            }
        }
    }

    fn add_to_planned(&self, resource: &mut Resource<'a>) {
        let change = self.instances.get(&resource.address);
        let Some(change) = change.filter(|it| !it.after().is_wholly_known()) else {
            return;
        };
        let mut change = change.clone();
        self.add_to_change(&mut change);
        for name in &change.delta.inferred {
            (resource.values).insert(name.clone(), change.after().at(name).clone());
            copy_mask(&change.delta, name, &mut resource.sensitive);
        }
    }

    fn add_to_output(&self, name: &str, delta: &mut Delta) {
        if !delta.after.is_wholly_known() {
            let known = self.resolve(|needs| self.root_output(name, needs));
            let fills = filling::fills(&delta.after, &known.value, Default::default());
            if self.fill(delta, None, fills, &known) {
                delta.inferred.push(String::new());
            }
        }
    }

    /// Returns whether anything was filled in.
    fn fill(
        &self,
        delta: &mut Delta,
        attribute: Option<&str>,
        fills: Vec<Fill>,
        known: &Known,
    ) -> bool {
        let mut has_any = false;
        for Fill { path, value } in fills.into_iter().filter(|_| known.uses_unknown) {
            let value = value.with_holes(self.spelling);
            let path: Path = attribute
                .map(|it| Step::Name(it.into()))
                .into_iter()
                .chain(path.0)
                .collect();
            if value.as_str() == Some(&crate::value::hole::spell(None)) {
                continue;
            }
            if known.is_secret {
                mask::mark(&mut delta.after_sensitive, &delta.after, path.steps());
            }
            if let Some(place) = delta.after.lookup_mut(&path) {
                (*place, has_any) = (value, true);
            }
        }
        has_any
    }

    /// Calls `compute` again, once all that it lacked has been worked out.
    fn resolve<T>(&self, compute: impl Fn(&mut Needs) -> T) -> T {
        loop {
            let mut needs = Needs::new(&self.memo);
            let result = compute(&mut needs);
            if needs.is_met() {
                return result;
            }
            self.memo
                .work_out(needs, |node, needs| self.compute(node, needs));
        }
    }
}

/// Marks in a mask of `planned_values` what the change marks in one attribute.
fn copy_mask<'a>(delta: &Delta<'a>, name: &str, planned: &mut Value<'a>) {
    let marks = delta.after_sensitive.at(name);
    if mask::any_true(marks) && !planned.is_true() {
        if !matches!(planned, Value::Object(_)) {
            *planned = Value::Object(Vec::new());
        }
        planned.insert(name.to_owned(), marks.clone());
    }
}
