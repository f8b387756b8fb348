//! A document's plan or state, as the library's types.

use super::Document;
use super::content::{Content, Wanted};
use super::redaction::Shown;
use crate::analysis::infer::Spelling;
use crate::error::{Error, Result};
use crate::model::{Model, Plan, PlanMode, State};
use crate::text::count;
use crate::warnings::Effect;

impl Document {
    /// The plan, with its secrets in clear.
    ///
    /// # Errors
    ///
    /// Fails if this is not a plan, if the file is damaged, or if [`Options::exact`](crate::Options::exact) can't be met.
    pub fn plan(&self) -> Result<Plan<'_>> {
        self.require_plan()?;
        self.named(self.clear(Wanted::CONTEXT).map(into_plan))
    }

    /// The same, with the locals and dynamic blocks that a saved plan's sources hold. They take
    /// time to read, and [`Dependencies`](crate::Dependencies) follows them.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn plan_with_sources(&self) -> Result<Plan<'_>> {
        self.require_plan()?;
        self.named(self.clear(Wanted::SECRETS).map(into_plan))
    }

    /// The plan, with its unknown values worked out from its sources, and its secrets in clear.
    ///
    /// What stays unknown inside such a value is written `${ADDRESS.ATTRIBUTE}` or `${unknown}`.
    /// [`Self::plan`] has the engine's own values.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/aws-subnet-cascade/plan.bin", &Options::default())?;
    /// let address = r#"module.zone["b"].aws_instance.broker"#;
    /// assert!(document.plan()?.change(address)?.unwrap().after().at("subnet_id").is_unknown());
    ///
    /// let change = document.inferred_plan()?.change(address)?.unwrap();
    /// assert_eq!(change.after().at("subnet_id").as_str(), Some("${module.zone['b'].aws_subnet.this.id}"));
    /// assert!(change.delta().inferred().any(|name| name == "subnet_id"));
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn inferred_plan(&self) -> Result<Plan<'_>> {
        self.require_plan()?;
        self.named(self.inferred().map(into_plan))
    }

    /// The same, redacted as in [`Self::redacted_plan`]. A value that derives from a secret is hidden too.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn redacted_inferred_plan(&self) -> Result<Plan<'_>> {
        self.require_plan()?;
        let mut model = self.named(self.inferred())?;
        self.named(self.redact(&mut model, Shown::All))?;
        Ok(into_plan(model))
    }

    fn inferred(&self) -> Result<Model<'_>> {
        let mut model = self.clear(Wanted::SECRETS)?;
        self.infer(&mut model, Spelling::Exact)?;
        Ok(model)
    }

    /// The plan, with [`Value::Hidden`](crate::Value::Hidden) in place of every secret that
    /// `--redact` finds. A secret inside a longer string is replaced by a label.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn redacted_plan(&self) -> Result<Plan<'_>> {
        self.require_plan()?;
        self.named(self.redacted(Shown::All).map(into_plan))
    }

    /// The state, or the prior state of a plan, with its secrets in clear.
    ///
    /// # Errors
    ///
    /// Fails if this is a configuration, if the file is damaged, or if [`Options::exact`](crate::Options::exact) can't be met.
    pub fn state(&self) -> Result<State<'_>> {
        self.named(self.clear(Wanted::CONTEXT).and_then(into_state))
    }

    /// The same, redacted as in [`Self::redacted_plan`].
    ///
    /// # Errors
    ///
    /// Fails as [`Self::state`] does.
    pub fn redacted_state(&self) -> Result<State<'_>> {
        self.named(self.redacted(Shown::All).and_then(into_state))
    }

    pub(super) fn read(&self, wanted: Wanted) -> Result<Model<'_>> {
        Ok(self.content.read(&self.setting, wanted)?.0)
    }

    /// With masks that cover what the schemas call sensitive, and with an action in every change.
    pub(super) fn read_for_people(&self, wanted: Wanted) -> Result<Model<'_>> {
        let (mut model, dialect) = (self.read(wanted)?, self.setting.dialect);
        let is_json = matches!(self.content, Content::Json(_));
        match &mut model {
            Model::Plan(plan) => {
                if is_json {
                    plan.require_actions()?;
                }
                plan.complete_masks();
                plan.prior_state
                    .iter_mut()
                    .filter(|_| !dialect.state_masks_use_schema())
                    .for_each(State::complete_masks);
            }
            Model::State(state)
                if !dialect.state_masks_use_schema()
                    || is_json && !self.setting.has_whole_masks =>
            {
                state.complete_masks()
            }
            Model::State(_) | Model::Configuration(_) => {}
        }
        Ok(model)
    }

    fn clear(&self, wanted: Wanted) -> Result<Model<'_>> {
        if !self.setting.has_whole_masks {
            self.setting.warnings.schemas.has_effect(Effect::Masks);
        }
        self.read_for_people(wanted)
    }

    pub(super) fn redacted(&self, shown: Shown) -> Result<Model<'_>> {
        let mut model = self.read_for_people(Wanted::SECRETS)?;
        self.redact(&mut model, shown)?;
        Ok(model)
    }

    /// Drift must not pass for "no changes" because the mode is not known.
    pub(super) fn with_settled_mode<'a>(&self, mut plan: Plan<'a>) -> Plan<'a> {
        if plan.may_hide_drift() {
            let objects = count(plan.drift.len(), "object");
            self.setting.warnings.add(format!(
                "the JSON doesn't say whether this plan is refresh-only; it is drawn as one, since it lists {objects} changed outside the engine and no action"
            ));
            plan.mode = Some(PlanMode::RefreshOnly);
        }
        plan
    }

    pub(super) fn require_plan(&self) -> Result<()> {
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
}

pub(super) fn into_plan(model: Model) -> Plan {
    match model {
        Model::Plan(plan) => *plan,
        Model::State(_) | Model::Configuration(_) => unreachable!("the caller requires a plan"),
    }
}

fn into_state(model: Model) -> Result<State> {
    match model {
        Model::Plan(plan) => Ok(plan.prior_state.unwrap_or(State {
            origin: plan.origin,
            ..State::default()
        })),
        Model::State(state) => Ok(*state),
        Model::Configuration(_) => Err(Error::invalid(
            "this is a configuration, which has no state",
        )),
    }
}
