//! Why a plan may not be all that its configuration would change.

use schemars::JsonSchema;
use serde::Serialize;

use crate::address::Mode;
use crate::model::{Action, Plan};

/// Why a plan may not be all that its configuration would change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Partial {
    /// It was made with `-target`.
    Target,
    /// It was made with `-exclude`.
    Exclude,
    /// It puts changes off to a later plan.
    Deferred,
    /// It is not complete, and the file doesn't say why.
    Incomplete,
}

impl Partial {
    pub fn of(plan: &Plan) -> Vec<Self> {
        let extension = plan.extension.as_ref();
        let has_any = |list: Option<&Vec<String>>| list.is_some_and(|it| !it.is_empty());
        // The extension lists `-invoke` among the targets.
        let has_targets = has_any(extension.and_then(|it| it.targets.as_ref()))
            && (plan.is_targeted || plan.origin.plan_writer.is_none());
        let has_excludes = has_any(extension.and_then(|it| it.excludes.as_ref()));
        let has_deferred = !plan.deferred.is_empty() || !plan.deferred_invocations.is_empty();
        let reasons = [
            has_targets.then_some(Self::Target),
            has_excludes.then_some(Self::Exclude),
            has_deferred.then_some(Self::Deferred),
        ];
        let mut reasons = Vec::from_iter(reasons.into_iter().flatten());
        let is_incomplete = match plan.printed_complete {
            Some(is_complete) => !is_complete,
            None => plan.origin.plan_writer.is_none() && skips_objects(plan),
        };
        reasons.extend((reasons.is_empty() && is_incomplete).then_some(Self::Incomplete));
        reasons
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Target => "was made with -target",
            Self::Exclude => "was made with -exclude",
            Self::Deferred => "defers changes to a later plan",
            Self::Incomplete => "is not complete, as after -target or -exclude",
        }
    }
}

/// OpenTofu's JSON has no `complete`, but a whole plan lists each object of its prior state. They
/// are counted, since old releases spell their addresses differently there.
fn skips_objects(plan: &Plan) -> bool {
    let stored = plan.prior_state.iter().flat_map(|it| it.objects());
    let listed = (plan.changes.headings.iter())
        .filter(|it| it.mode == Mode::Managed && it.action != Action::Create);
    // A refresh-only plan lists none.
    !plan.changes.is_empty()
        && stored.filter(|it| it.mode() == Mode::Managed).count() > listed.count()
}
