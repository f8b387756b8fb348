//! Runs a team's policies on a plan in clear.

use super::{Document, JsonOptions};
use crate::analysis::findings::{Judgement, Origin, Sentence};
use crate::analysis::rego::Verdict;
use crate::analysis::rego::naming::Addresses;
use crate::error::{Error, Result};
use crate::model::Plan;
use crate::redact::Redactor;
use crate::report::review::Rules;

impl Document {
    pub(super) fn policy_findings(
        &self,
        rules: &Rules,
        plan: &Plan,
        redactor: &Redactor,
    ) -> Result<Vec<Judgement>> {
        let Some(policies) = &rules.policies else {
            return Ok(Vec::new());
        };
        // Policies are written against the engine's JSON, so here that text is the interface.
        let (mut input, variant) = (
            Vec::new(),
            JsonOptions {
                extended: rules.is_extended,
                infer: rules.is_inferred,
                ..JsonOptions::default()
            },
        );
        self.write_json(&mut input, &variant)?;

        let verdicts = policies.run(&String::from_utf8_lossy(&input));
        let verdicts = verdicts.or_else(|error| {
            Err(Error::new(
                error.kind(),
                redactor.for_messages()?(&error.to_string()),
            ))
        })?;

        let addresses = Addresses::of(plan);
        let finding = |verdict: Verdict| {
            let mut texts = verdict.details.iter().chain([&verdict.message]);
            let (address, attribute) = texts
                .find_map(|text| addresses.first_in(text))
                .unwrap_or_default();
            let sentence = Sentence::from_outside(Origin::Policy, &verdict.message);
            Judgement::new(
                address,
                verdict.rule.clone(),
                verdict.severity,
                attribute.unwrap_or_default(),
                sentence,
            )
        };
        Ok(verdicts.into_iter().map(finding).collect())
    }
}
