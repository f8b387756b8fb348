//! What a plan would do: anything at all, and the same as another?

use std::cell::OnceCell;

use super::variants::Printed;
use super::{Content, Document};
use crate::compare::{self, Comparison, Saved, Side, is_idle};
use crate::engine::json::{Context, Extent, Outline, PlanMode, PlanView};
use crate::engine::text as engine;
use crate::error::{Error, Result};
use crate::schema::Schemas;
use crate::warnings::Warnings;
use crate::{parallel, redact};

/// What `--detailed-exitcode` tells of a plan.
pub(crate) struct Outcome {
    pub has_changes: bool,
    pub errored: bool,
}

impl Document {
    /// Whether a plan changes, moves, imports or forgets a resource, changes an output, invokes an
    /// action, or is refresh-only and has drift. An errored plan answers for the part that was
    /// planned. Fails if this is not a plan.
    pub fn has_changes(&self) -> Result<bool> {
        Ok(self.outcome()?.has_changes)
    }

    /// Finds whether two plans would do the same thing. Fails if either is not a plan.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        self.require_plan()?;
        other.require_plan()?;
        // One after the other, so that the second finds in the cache what a plugin told the first.
        let a = self.named(self.printed(true, Extent::EachOnce))?;
        let b = other.named(other.printed(true, Extent::EachOnce))?;
        let is_large = a.text.len() > 1 << 20;
        let (first, second) = parallel::join(is_large, || self.side(&a), || other.side(&b));
        let redactor = OnceCell::new();
        let comparison = compare::compare([&first?, &second?], || {
            let learnt = Self::redactor(&[(self, &a), (other, &b)])?;
            Ok(redactor.get_or_init(|| learnt))
        });
        if let Some(redactor) = redactor.get() {
            for document in [self, other] {
                document.warn_if(&redactor.withheld_a_value);
                document.warn_if(&redactor.withheld_a_constant);
            }
        }
        comparison
    }

    pub(crate) fn outcome(&self) -> Result<Outcome> {
        self.require_plan()?;
        // Actions need no schema.
        let (dialect, schemas, warnings) = (
            self.setting.dialect,
            &Schemas::default(),
            &Warnings::default(),
        );
        let view = match &self.content {
            Content::Plan(saved) => PlanView::new(
                &saved.plan,
                Context {
                    dialect,
                    schemas,
                    warnings,
                },
            ),
            Content::Json(json) => Outline::parse(&json.text)
                .and_then(|outline| PlanView::from_outline(&outline, dialect)),
            Content::State(_) | Content::Config(_) => unreachable!("it is a plan"),
        };
        self.named(view.and_then(|view| {
            Ok(Outcome {
                has_changes: has_changes(&view)?,
                errored: view.errored,
            })
        }))
    }

    fn require_plan(&self) -> Result<()> {
        self.named(match self.content {
            _ if self.is_plan() => Ok(()),
            Content::Config(_) => Err(Error::invalid(
                "this is a configuration, and only a plan has changes",
            )),
            _ => Err(Error::invalid(
                "this is a state, and only a plan has changes",
            )),
        })
    }

    fn side<'a>(&'a self, printed: &'a Printed) -> Result<Side<'a>> {
        if matches!(self.content, Content::Json(_)) && redact::has_label(&printed.text) {
            self.setting.warnings.add(format!(
                "{} looks redacted, so a changed secret can go unnoticed; compare the plans as they were before --redact",
                self.name
            ));
        }
        let saved = match &self.content {
            Content::Plan(saved) => Some(Saved {
                mode: PlanMode::of(&saved.plan),
                errored: saved.plan.wire.errored,
                schemas: &printed.schemas,
            }),
            _ => None,
        };
        Ok(Side {
            name: &self.name,
            outline: self.named(Outline::parse(&printed.text))?,
            saved,
        })
    }
}

fn has_changes(view: &PlanView) -> Result<bool> {
    for index in (0..view.changes.len()).filter(|&index| !view.changes.is_quiet(index)) {
        let resource = view.changes.get(index)?;
        let is_moved =
            !resource.previous_address.is_empty() && resource.previous_address != resource.address;
        if is_moved || resource.change.importing.is_some() || !is_idle(&resource.change.actions) {
            return Ok(true);
        }
    }
    Ok(view.applyable == Some(true)
        || view
            .outputs
            .values()
            .any(|output| !is_idle(&output.actions))
        || !view.action_invocations.is_empty()
        || view.drift.len() > 0
            && (engine::mode(view)? == PlanMode::RefreshOnly || engine::may_hide_drift(view)?))
}
