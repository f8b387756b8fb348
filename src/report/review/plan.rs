//! Puts one plan's report together.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::take;
use std::path::Path;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::draft::Draft;
use super::locations::Locator;
use super::resource::{Reviewer, has_hidden};
use super::{Facet, PlanReport, ReviewOptions, Rules, Subject, Totals, filters, grouping, moves};
use crate::analysis::causes::{self, Changed};
use crate::analysis::edits::Globs;
use crate::analysis::findings;
use crate::analysis::findings::Finding;
use crate::error::Result;
use crate::model::{Change, Plan, PlanMode, Problem};
use crate::parallel;
use crate::value::Value;

/// What a review takes from outside the plan.
pub struct Surroundings<'s> {
    /// Stands for the file.
    pub name: &'s str,
    /// The root module's directory, from the root of the repository.
    pub root: &'s Path,
    pub ignored: &'s Globs,
    /// Redacted findings from elsewhere, such as a policy's.
    pub findings: Vec<Finding>,
    pub rules: &'s Rules,
}

/// The plan has been redacted.
pub fn review(plan: &Plan, options: &ReviewOptions, around: Surroundings) -> Result<PlanReport> {
    let name = around.name;
    let reviewer = Reviewer {
        schemas: &plan.origin.schemas,
        context: options.context,
        lists_unchanged: options.may_be_html,
    };
    let drift = parallel::map(plan.drift.len(), |index| plan.drift.get(index))?;
    let drifted: HashMap<_, _> = drift
        .iter()
        .map(|drift| ((&*drift.address, &*drift.deposed), drift))
        .collect();
    let changes = parallel::map(plan.changes.len(), |index| {
        if plan.changes.headings[index].is_routine {
            return Ok(None);
        }
        let resource = plan.changes.get(index)?;
        let Some(mut item) = reviewer.resource(&resource) else {
            return Ok(None);
        };
        if let Some(drift) = drifted.get(&(&*resource.address, &*resource.deposed)) {
            reviewer.relate(&mut item, &resource, drift);
        }
        let findings = match around.rules.omits_builtin {
            true => Vec::new(),
            false => findings::judge(&resource),
        };
        Ok(Some((Trail::new(&resource, &item), (item, findings))))
    })?;
    let (mut trails, (mut items, findings)): (Vec<_>, (Vec<_>, Vec<_>)) =
        changes.into_iter().flatten().unzip();
    let mut findings: Vec<_> = findings
        .into_iter()
        .flatten()
        .chain(around.findings)
        .collect();
    explain_cascades(plan, &mut trails, &mut items);
    moves::annotate(plan, reviewer, &mut items)?;
    if options.summary {
        for (item, trail) in items.iter_mut().zip(&trails).filter(|(item, trail)| {
            item.subjects[0].root_cause.is_none() && !trail.forcing.is_empty()
        }) {
            item.notes
                .push(format!("because of {}", trail.forcing.join(", ")));
        }
    }

    items.extend(
        parallel::map(drift.len(), |index| Ok(reviewer.drift(&drift[index])))?
            .into_iter()
            .flatten(),
    );
    items.extend(
        plan.outputs
            .iter()
            .filter_map(|(name, delta)| reviewer.output(name, delta, plan)),
    );
    items.extend(
        plan.invocations
            .iter()
            .map(|invocation| reviewer.invocation(invocation)),
    );
    items.extend(deferred(plan).into_iter().chain(failed_checks(plan)));
    if plan.is_errored {
        items.push(plain_item(Facet::Error, name));
    }

    around.rules.complete(&mut findings, &items);
    let totals = count(&items);
    let left_out = filters::apply(&mut items, &mut findings, options, around.ignored);
    let digest = digest(&items)?;
    if let Some(mut locator) = Locator::new(plan.extension.as_ref(), around.root) {
        locator.locate_drafts(&mut items);
        locator.locate_findings(&mut findings);
    }
    if options.summary {
        items.iter_mut().for_each(|item| item.edits.clear());
    }
    let has_withheld = (items.iter().flat_map(|item| &item.edits))
        .flat_map(|draft| draft.edit.before.iter().chain(&draft.edit.after))
        .any(Value::has_withheld);
    let (items, brief) = grouping::group(items, options)?;
    Ok(PlanReport {
        name: name.into(),
        mode: plan
            .mode
            .filter(|mode| *mode != PlanMode::Normal)
            .map(PlanMode::name),
        totals,
        left_out: count(&left_out.drafts),
        is_summary: options.summary,
        warnings: Vec::new(),
        ignored: left_out.ignored_edits,
        findings_left_out: left_out.findings,
        idle_globs: left_out.idle_globs,
        digest,
        same_as: None,
        findings,
        has_withheld,
        items,
        brief,
    })
}

/// Stands for all the changes. Nothing tells whether two plans give an output the same secret.
fn digest(drafts: &[Draft]) -> Result<Option<u64>> {
    let outputs = drafts.iter().filter(|draft| draft.facet == Facet::Output);
    let hides_output = outputs.flat_map(|draft| &draft.edits).any(|draft| {
        let mut values = draft.edit.before.iter().chain(&draft.edit.after);
        values.any(|value| has_hidden(value, draft.edit.path.layer()))
    });
    let parts = parallel::batches(drafts.len(), |range| {
        let mut hasher = FixedState::default().build_hasher();
        for draft in &drafts[range] {
            (
                draft.facet,
                draft.order,
                &draft.subjects,
                &draft.notes,
                &draft.edits,
            )
                .hash(&mut hasher);
        }
        Ok(hasher.finish())
    })?;
    Ok((!hides_output).then(|| FixedState::default().hash_one(parts)))
}

fn count(items: &[Draft]) -> Totals {
    let mut totals = Totals::default();
    items
        .iter()
        .flat_map(|item| &item.subjects)
        .flat_map(|subject| &subject.facets)
        .for_each(|&facet| totals.add(facet, 1));
    totals
}

fn plain_item(facet: Facet, address: &str) -> Draft {
    Draft::new(
        facet,
        Subject {
            address: address.into(),
            facets: vec![facet],
            ..Subject::default()
        },
    )
}

fn deferred(plan: &Plan) -> Vec<Draft> {
    let changes = plan
        .deferred
        .iter()
        .map(|each| (&each.reason, &each.change.address));
    let invocations = plan
        .deferred_invocations
        .iter()
        .map(|each| (&each.reason, &each.invocation.address));
    let items = changes.chain(invocations).map(|(reason, address)| Draft {
        notes: vec![format!("put off because of {reason}")],
        ..plain_item(Facet::Defer, address)
    });
    items.collect()
}

fn failed_checks(plan: &Plan) -> Vec<Draft> {
    let item = |address: &str, status: &str, problems: &[Problem]| {
        let mut notes: Vec<_> = problems
            .iter()
            .map(|problem| problem.message.to_string())
            .collect();
        notes.extend((status == "error").then(|| "its condition could not be evaluated".into()));
        matches!(status, "fail" | "error").then(|| Draft {
            notes,
            ..plain_item(Facet::FailedCheck, address)
        })
    };
    let mut items = Vec::new();
    for check in &plan.checks {
        // A check that couldn't be expanded has no instances.
        items.extend(
            item(&check.address.text, &check.status, &[]).filter(|_| check.instances.is_empty()),
        );
        items.extend(
            check
                .instances
                .iter()
                .filter_map(|each| item(&each.address.text, &each.status, &each.problems)),
        );
    }
    items
}

/// What tracing a cascade needs of a change, once its values are gone.
struct Trail {
    by_trigger: bool,
    forcing: Vec<String>,
    changed: Vec<String>,
    unknown: Vec<String>,
}

impl Trail {
    fn new(resource: &Change, item: &Draft) -> Self {
        let change = &resource.delta;
        let mut forcing: Vec<String> = change
            .replace_paths
            .iter()
            .filter_map(|path| Some(path.first()?.as_str()?.into()))
            .collect();
        forcing.retain(|_| item.facet == Facet::Replace);
        forcing.sort();
        forcing.dedup();
        let pairs = change.before.pairs(&change.after);
        let changed: Vec<_> = pairs
            .filter_map(|(name, old, new)| {
                Some((name, new?)).filter(|(_, new)| old.unwrap_or(&Value::Null) != *new)
            })
            .collect();
        Self {
            by_trigger: resource.reason == "replace_by_triggers",
            forcing,
            unknown: changed
                .iter()
                .filter(|(_, value)| !value.is_wholly_known())
                .map(|(name, _)| name.to_string())
                .collect(),
            changed: changed.iter().map(|(name, _)| name.to_string()).collect(),
        }
    }
}

fn explain_cascades(plan: &Plan, trails: &mut [Trail], items: &mut [Draft]) {
    if !items.iter().any(|item| item.facet == Facet::Replace) {
        return;
    }
    let changes = items.iter().zip(trails).map(|(item, trail)| Changed {
        address: &item.subjects[0].address,
        is_new: matches!(item.facet, Facet::Create | Facet::Replace),
        is_replaced: item.facet == Facet::Replace,
        is_read: item.facet == Facet::Read,
        by_trigger: trail.by_trigger,
        forcing: trail.forcing.clone(),
        changed: take(&mut trail.changed),
        unknown: take(&mut trail.unknown),
    });
    let causes = causes::trace(
        &plan.configuration,
        plan.extension.as_ref(),
        &changes.collect::<Vec<_>>(),
    );
    let mut reasons: HashMap<usize, String> = HashMap::default();
    for cause in causes.iter().flatten() {
        reasons
            .entry(cause.root)
            .or_insert_with(|| root_reason(&items[cause.root]));
    }
    for (index, cause) in causes
        .into_iter()
        .enumerate()
        .filter_map(|(index, cause)| Some((index, cause?)))
    {
        let address = |index: usize| items[index].subjects[0].address.clone();
        let through = if cause.through == cause.root {
            String::new()
        } else {
            format!(", through {}", address(cause.through))
        };
        let (root, previous) = (address(cause.root), address(cause.through));
        items[index]
            .notes
            .push(format!("because {root} {}{through}", reasons[&cause.root]));
        items[index].subjects[0].root_cause = Some(root);
        items[index].subjects[0].caused_by = Some(previous);
    }
}

/// What follows the address of a cascade's root.
fn root_reason(root: &Draft) -> String {
    let paths = root.leading_paths(3);
    match (root.facet, root.notes.first()) {
        (Facet::Create, _) => "is created".into(),
        (Facet::Read, _) => "is not read until apply".into(),
        _ if !paths.is_empty() => format!("changes its {}", paths.join(", ")),
        (Facet::Replace, Some(reason)) => format!("is replaced ({reason})"),
        _ => "changes".into(),
    }
}
