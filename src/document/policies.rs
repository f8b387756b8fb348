//! Runs a team's policies on a plan in clear, and redacts what they say.

use super::{Document, JsonOptions};
use crate::analysis::findings::Finding;
use crate::analysis::rego::Verdict;
use crate::analysis::rego::naming::Addresses;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::redact::Redactor;
use crate::report::review::Rules;

impl Document {
    pub(super) fn policy_findings(
        &self,
        rules: &Rules,
        model: &Model,
        redactor: &Redactor,
    ) -> Result<Vec<Finding>> {
        let (Some(policies), Some(plan)) = (&rules.policies, model.as_plan()) else {
            return Ok(Vec::new());
        };
        // Policies are written against the engine's JSON, so here that text is the interface.
        let (mut input, variant) = (
            Vec::new(),
            JsonOptions {
                extended: rules.is_extended,
                ..JsonOptions::default()
            },
        );
        self.write_json(&mut input, &variant)?;
        let redact = redactor.for_messages()?;
        let verdicts = policies.run(&String::from_utf8_lossy(&input));
        let verdicts =
            verdicts.map_err(|error| Error::new(error.kind(), redact(&error.to_string())))?;

        let addresses = Addresses::of(plan);
        let finding = |verdict: Verdict| {
            let mut texts = verdict.details.iter().chain([&verdict.message]);
            let (address, attribute) = texts
                .find_map(|text| addresses.first_in(text))
                .unwrap_or_default();
            Finding {
                attribute: attribute.map(&redact),
                ..Finding::new(
                    verdict.rule.clone(),
                    verdict.severity,
                    redactor.address(address).into(),
                    redact(&verdict.message),
                )
            }
        };
        Ok(verdicts.into_iter().map(finding).collect())
    }
}
