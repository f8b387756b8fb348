//! Reviews the changes that only one of two plans has.

use foldhash::{HashMap, HashSet};

use super::values::Ignoring;
use super::{ComparedItem, ComparedKind, ComparedSide, Excerpt, Side};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::parallel;
use crate::redact::Redactor;
use crate::report::review::entries::Source;
use crate::report::review::resource::Reviewer;
use crate::report::review::{Entry, Facet, Keep, PlanReport, ReviewOptions, grouping};
use crate::value::Value;

/// In clear. An output has the form of a change, with its name for an address.
pub struct LoneChange<'g, 'a> {
    pub side: ComparedSide,
    pub kind: ComparedKind,
    pub change: Change<'a>,
    /// What is left out of its edits.
    pub ignoring: Option<Ignoring<'g>>,
}

/// One for each side that has such changes. Marks the actions among `items` that only one side
/// invokes. `redactor` knows the secrets of both plans.
pub fn of(
    sides: [Side; 2],
    changes: Vec<LoneChange>,
    items: &mut [ComparedItem],
    redactor: &Redactor,
) -> Result<Vec<Excerpt>> {
    let invoked = sides.map(|side| {
        let all = side.plan.invocations.iter();
        HashSet::from_iter(all.map(|it| redactor.address(&it.address).into_owned()))
    });
    let mut actions = HashSet::default();
    for item in items
        .iter_mut()
        .filter(|it| it.kind == ComparedKind::Action)
    {
        item.only_in = match invoked.each_ref().map(|it| it.contains(&item.address)) {
            [true, false] => Some(ComparedSide::A),
            [false, true] => Some(ComparedSide::B),
            _ => continue,
        };
        actions.insert(item.address.clone());
    }
    let (a, b): (Vec<_>, Vec<_>) = (changes.into_iter()).partition(|it| it.side == ComparedSide::A);
    let mut excerpts = Vec::new();
    for (at, changes) in [a, b].into_iter().enumerate() {
        let review = review(sides[at], changes, &actions, redactor)?;
        excerpts.extend((!review.items.is_empty()).then(|| Excerpt {
            plan: String::new(),
            side: ComparedSide::BOTH[at],
            is_whole_plan: false,
            review,
        }));
    }
    Ok(excerpts)
}

fn review(
    side: Side,
    changes: Vec<LoneChange>,
    actions: &HashSet<String>,
    redactor: &Redactor,
) -> Result<PlanReport> {
    let options = ReviewOptions::default();
    let reviewer = Reviewer {
        schemas: &side.plan.origin.schemas,
        redactor,
        context: options.context,
        lists_unchanged: false,
    };
    let draft = |entry: &Entry, source: Source, ignoring: &Option<Ignoring>| {
        let mut draft = reviewer.draft(entry, source, None);
        if let Some(ignoring) = ignoring {
            draft.edits.retain(|it| !ignoring.covers(&it.edit.path));
        }
        draft
    };
    let (outputs, resources): (Vec<_>, Vec<_>) =
        (changes.into_iter()).partition(|it| it.kind == ComparedKind::Output);
    let drafts = parallel::map_owned(resources, |_, mut lone| {
        let is_deferred = lone.kind == ComparedKind::Deferred;
        let reason = is_deferred.then(|| std::mem::take(&mut lone.change.reason));
        let is_idle = is_deferred && lone.change.is_routine();
        if is_idle {
            // A no-op has no entry, but it still matters that it is put off.
            lone.change.delta.action = Action::Update;
        }
        let (entry, source) = match lone.kind {
            ComparedKind::Drift => Entry::of_drift(&mut lone.change, Keep::Changed),
            _ => Entry::of_change(&mut lone.change, Keep::Changed, |_| Vec::new()),
        }?;
        let mut draft = draft(&entry, source, &lone.ignoring);
        if let Some(reason) = reason {
            let mut note = format!("put off because of {reason}");
            match is_idle {
                true => draft.notes.clear(),
                false => note += &format!(" ({})", lone.change.delta.steps().join(", then ")),
            }
            (draft.facet, draft.order) = (Facet::Defer, None);
            draft.subjects[0].facets = vec![Facet::Defer];
            draft.notes.push(note);
        }
        Some(draft)
    });
    let mut drafts = Vec::from_iter(drafts.into_iter().flatten());
    let outputs = HashMap::from_iter(outputs.iter().map(|it| (&*it.change.address, it)));
    for (entry, source) in Entry::others(side.plan, side.name) {
        match source {
            Source::Output(name, _, declared) if let Some(lone) = outputs.get(name) => {
                let source = Source::Output(name, &lone.change.delta, declared);
                drafts.push(draft(&entry, source, &lone.ignoring));
            }
            Source::Invocation(it) if actions.contains(&*redactor.address(&it.address)) => {
                drafts.push(draft(&entry, Source::Invocation(it), &None));
            }
            _ => {}
        }
    }
    let mut report = PlanReport::default();
    for &facet in drafts.iter().flat_map(|it| &it.subjects[0].facets) {
        report.totals.add(facet, 1);
    }
    report.has_withheld = (drafts.iter().flat_map(|draft| &draft.edits))
        .flat_map(|draft| draft.edit.before.iter().chain(&draft.edit.after))
        .any(Value::has_withheld);
    (report.items, report.brief) = grouping::group(drafts, &options)?;
    Ok(report)
}
