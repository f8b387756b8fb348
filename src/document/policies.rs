//! Runs a team's policies on a plan in clear.

use std::mem::take;

use super::models::into_plan;
use super::{Document, JsonOptions};
use crate::analysis::findings::{Judgement, Origin, Sentence};
use crate::analysis::rego::naming::Addresses;
use crate::analysis::rego::{Input, Policies, Running, Verdict};
use crate::engine::json::Output;
use crate::error::{Error, Result};
use crate::model::{Model, Plan};
use crate::redact::Redactor;
use crate::report::review::Rules;

impl Document {
    /// The policies run on threads of their own, beside the built-in rules.
    pub(super) fn start_policies<'p>(&self, rules: &'p Rules) -> Result<Option<Running<'p>>> {
        let Some(policies) = &rules.policies else {
            return Ok(None);
        };
        let variant = JsonOptions {
            extended: rules.is_extended,
            infer: rules.is_inferred,
            ..JsonOptions::default()
        };
        let plan = into_plan(self.json_model(&variant)?);
        let input = self.policy_input(plan, policies)?;
        if policies.reads.misses_extension(&input) {
            let warning = "a policy reads input.tfjson, which is there only with --extended";
            self.setting.warnings.add(warning);
        }
        policies.start(input).map(Some)
    }

    /// Policies are written against the engine's JSON, so here that text is the interface. The state
    /// and the planned values are half of it, and are left out unless a rule can read them.
    fn policy_input(&self, mut plan: Plan, policies: &Policies) -> Result<Input> {
        if !policies.reads.includes("prior_state") {
            plan.prior_state = None;
        }
        let mut changes = None;
        // Otherwise they stay together, since the planned values are written from the changes.
        if !policies.reads.includes("planned_values") {
            plan.planned_values = Default::default();
            changes = (!plan.changes.is_empty()).then(|| take(&mut plan.changes));
        }
        let mut json = Vec::new();
        let output = Output {
            out: &mut json,
            dialect: self.setting.dialect,
            is_pretty: false,
        };
        output.write(Model::Plan(Box::new(plan)))?;
        let mut input = Input::parse(&json)?;
        if let Some(changes) = changes {
            input.set_changes(&changes)?;
        }
        Ok(input)
    }
}

/// Waits for the policies.
pub(super) fn findings(
    running: Option<Running>,
    plan: &Plan,
    redactor: &Redactor,
) -> Result<Vec<Judgement>> {
    let Some(running) = running else {
        return Ok(Vec::new());
    };
    let addresses = Addresses::of(plan);
    let verdicts = running.verdicts().or_else(|error| {
        Err(Error::new(
            error.kind(),
            redactor.for_messages()?(&error.to_string()),
        ))
    })?;
    let finding = |verdict: Verdict| {
        let texts = verdict.details.iter().chain([&verdict.message]);
        let mut named = texts.flat_map(|text| addresses.all_in(text));
        let (address, attribute) = named.next().unwrap_or_default();
        let others = named.map(|it| it.0).filter(|other| *other != address);
        Judgement {
            others: others.map(String::from).collect(),
            ..Judgement::new(
                address,
                verdict.rule.clone(),
                verdict.severity,
                &attribute,
                Sentence::from_outside(Origin::Policy, &verdict.message),
            )
        }
    };
    Ok(verdicts.into_iter().map(finding).collect())
}
