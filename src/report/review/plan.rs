//! Puts one plan's report together.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::draft::Draft;
use super::entries::{Entry, Source};
use super::filters::LeftOut;
use super::locations::{Locator, Root};
use super::resource::Reviewer;
use super::scope::PlanPaths;
use super::unmatched;
use super::{
    Facet, PlanReport, ReviewOptions, Rules, Totals, cascades, common_cause, drift, grouping, moves,
};
use crate::analysis::causes;
use crate::analysis::edits::Globs;
use crate::analysis::findings::{self, Judgement};
use crate::error::Result;
use crate::model::{Plan, PlanMode};
use crate::parallel;
use crate::redact::{Redactor, has_hidden};
use crate::value::Value;

/// A plan in clear, after the one pass over its changes.
pub struct Examined<'p, 'a> {
    /// Stands for the file.
    pub name: &'p str,
    pub root: &'p Root,
    pub plan: &'p Plan<'a>,
    pub changes: Vec<(Entry<'p>, Source<'p>)>,
    pub drift: Vec<(Entry<'p>, Source<'p>)>,
    /// The changes that are put off, as if they were not. Only the rules see these.
    pub deferred: Vec<Entry<'p>>,
    /// What the team's policies say.
    pub of_policies: Vec<Judgement>,
    /// It knows the plan's secrets.
    pub redactor: &'p Redactor,
}

/// Without `options`, the report has findings and totals, and no items.
pub fn review(
    examined: Examined,
    rules: &Rules,
    options: Option<&ReviewOptions>,
    ignored: &Globs,
) -> Result<PlanReport> {
    let Examined {
        name,
        plan,
        redactor,
        ..
    } = examined;
    let mut of_plan = match rules.omits_builtin {
        true => Vec::new(),
        false => findings::judge_plan(plan)?,
    };
    let mut drift = examined.drift;
    let drift_causes = drift::mark_incidental(
        plan,
        &mut drift,
        &mut of_plan,
        (&examined.of_policies, &examined.changes),
    )?;
    let shows_all_drift = options.is_some_and(|it| it.all_drift || it.context.is_none());
    let incidental = drift.extract_if(.., |(entry, _)| entry.is_incidental && !shows_all_drift);
    let incidental_drift = incidental
        .map(|(entry, _)| redactor.address(&entry.address).into())
        .collect();

    let changes = examined.changes.len();
    let all = examined.changes.into_iter().chain(drift);
    let (mut entries, sources): (Vec<_>, Vec<_>) = all.chain(Entry::others(plan, name)).unzip();
    entries.extend(examined.deferred);
    entries.extend(Entry::deferred_invocations(plan));
    let paths = PlanPaths::new(name, &rules.directory);
    let mut findings = rules.findings(
        (plan, &paths),
        &entries,
        (&of_plan, &examined.of_policies),
        redactor,
    )?;
    entries.truncate(sources.len());
    let switched_off = rules.switch_off(&mut findings);
    let filters = options.into_iter().flat_map(|it| &it.addresses);
    let globs = Vec::from_iter(rules.globs(&paths).chain(filters));
    let mut used_waivers =
        Vec::from_iter(findings.iter().flat_map(|it| it.waivers.iter().copied()));
    used_waivers.sort_unstable();
    used_waivers.dedup();
    let mut report = PlanReport {
        name: name.into(),
        mode: (plan.mode.filter(|mode| *mode != PlanMode::Normal)).map(PlanMode::name),
        partial: super::Partial::of(plan),
        totals: count(entries.iter()),
        incidental_drift,
        used_waivers,
        switched_off,
        unmatched: unmatched::find(plan, &entries, &globs),
        digest: Some(0),
        ..PlanReport::default()
    };
    let mut locator = Locator::new(plan.extension.as_ref(), examined.root);

    if let Some(options) = options {
        let reviewer = Reviewer {
            schemas: &plan.origin.schemas,
            redactor,
            context: options.context,
            lists_unchanged: options.may_be_html,
        };
        let drifted = sources[changes..]
            .iter()
            .filter_map(Source::change)
            .cloned();
        let drifted = Vec::from_iter(drifted);
        let drifted =
            HashMap::from_iter(drifted.iter().map(|it| ((it.address(), it.deposed()), it)));
        let clear = if ignored.is_empty() {
            Vec::new()
        } else {
            sources.clone()
        };
        let changed = cascades::changes(&entries[..changes], &sources)?;
        let draft = |index: usize, source: Source| {
            let change = source.change().filter(|_| index < changes);
            let drift = change
                .and_then(|it| drifted.get(&(it.address(), it.deposed())).copied())
                .cloned();
            let entry = &entries[index];
            let mut draft = reviewer.draft(entry, source, drift);
            if entry.facet() == Facet::Drift
                && !(shows_all_drift || entry.is_deposed)
                && let Some(causes) = drift_causes.get(&*entry.address)
            {
                drift::fold_incidental(&mut draft, causes);
            }
            draft
        };
        let (causes, mut drafts) = parallel::join(
            parallel::is_worth_it(entries.len()),
            || causes::trace(&plan.configuration, plan.extension.as_ref(), &changed),
            || parallel::map_owned(sources, draft),
        );
        cascades::explain(&changed, causes, &mut drafts, options.summary);
        moves::annotate(plan, reviewer, &entries[..changes], &mut drafts)?;

        let mut left_out = LeftOut::select(&entries, &mut findings, options);
        if !ignored.is_empty() {
            left_out.ignore(
                (&entries, &clear, &mut drafts),
                &findings,
                ignored,
                reviewer,
            );
        }
        let is_out = |is_out: bool| {
            entries
                .iter()
                .zip(&left_out.is_out)
                .filter(move |it| *it.1 == is_out)
                .map(|it| it.0)
        };
        let mut each = left_out.is_out.iter();
        drafts.retain(|_| each.next() == Some(&false));
        report.left_out = count(is_out(true));
        if !report.left_out.0.contains_key(&Facet::Replace) {
            report.common_cause = common_cause::find(&drafts);
        }
        report.digest = digest(&drafts, options.summary);
        if let Some(locator) = &mut locator {
            locator.locate_drafts(is_out(false).zip(&mut drafts));
        }
        if options.summary {
            drafts.iter_mut().for_each(|draft| draft.edits.clear());
        }
        report.has_withheld = (drafts.iter().flat_map(|draft| &draft.edits))
            .flat_map(|draft| draft.edit.before.iter().chain(&draft.edit.after))
            .any(Value::has_withheld);
        (report.items, report.brief) = grouping::group(drafts, options)?;
        report.is_summary = options.summary;
        report.ignored = left_out.ignored_edits;
        report.findings_left_out = left_out.findings;
        report.idle_globs = left_out.idle_globs;
    }

    report.has_withheld |= findings.iter().any(|it| it.has_withheld);

    for mut raised in findings {
        let attribute = raised.finding.attribute.as_deref();
        raised.finding.location = locator
            .as_mut()
            .and_then(|it| it.find(&raised.address, attribute));
        if raised.is_drift {
            report.drift_findings.push(report.findings.len());
        }
        report.findings.push(raised.finding);
    }
    Ok(report)
}

/// Stands for the edits that a summary leaves out. `None` if an output is hidden, since nothing
/// tells whether two plans give it the same secret.
fn digest(drafts: &[Draft], is_summary: bool) -> Option<u64> {
    let outputs = drafts.iter().filter(|draft| draft.facet == Facet::Output);
    let hides_output = outputs.flat_map(|draft| &draft.edits).any(|draft| {
        let mut values = draft.edit.before.iter().chain(&draft.edit.after);
        values.any(|value| has_hidden(value, draft.edit.path.layer()))
    });
    let edits = drafts.iter().filter(|_| is_summary).map(|it| &it.edits);
    (!hides_output).then(|| FixedState::default().hash_one(Vec::from_iter(edits)))
}

fn count<'e>(entries: impl Iterator<Item = &'e Entry<'e>>) -> Totals {
    let mut totals = Totals::default();
    entries
        .flat_map(|entry| &entry.facets)
        .for_each(|&facet| totals.add(facet, 1));
    totals
}
