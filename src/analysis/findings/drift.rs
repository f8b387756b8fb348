//! What was done outside the engine, judged as if it had been planned.

use foldhash::HashSet;

use super::infrastructure::{Infrastructure, Span};
use super::rule::Rule;
use super::{Judgement, judge_change, judge_together, sentence};
use crate::error::Result;
use crate::model::Plan;
use crate::parallel;

/// Only of the drift that the apply leaves in place, which in a refresh-only plan is all.
pub fn judge(plan: &Plan) -> Result<Vec<Judgement>> {
    let mut found = of_span(plan, Span::Drift)?;
    if !found.is_empty() {
        let lasting = of_span(plan, Span::DriftAndPlan)?;
        let lasting = HashSet::from_iter(
            lasting
                .iter()
                .map(|it| (&it.address, &it.rule, &it.attribute)),
        );
        found.retain(|it| lasting.contains(&(&it.address, &it.rule, &it.attribute)));
    }
    for judgement in &mut found {
        let said = std::mem::take(&mut judgement.sentence);
        judgement.sentence = sentence!("Changed outside the engine: {}", said);
        judgement.is_drift = true;
    }
    Ok(found)
}

fn of_span(plan: &Plan, span: Span) -> Result<Vec<Judgement>> {
    if plan.drift.is_empty() {
        return Ok(Vec::new());
    }
    let infrastructure = Infrastructure::new(plan, span);
    let alone = parallel::map(plan.drift.len(), |at| {
        let change = infrastructure.get(&plan.drift.headings[at].address)?;
        Ok(change
            .map(|it| judge_change(&it, &|| true))
            .unwrap_or_default())
    })?;
    let mut found = Vec::from_iter(alone.into_iter().flatten());
    found.extend(judge_together(&infrastructure)?);
    found.retain(|it| it.rule != Rule::UnknownValue.name());
    Ok(found)
}
