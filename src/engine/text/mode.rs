//! A plan's mode, which its JSON doesn't hold.

use super::operation::Operation;
use crate::engine::json::{PlanMode, PlanView};
use crate::error::Result;

/// The mode to draw a plan in. Without a stored one, it is refresh-only if nothing else fits.
pub(crate) fn mode(view: &PlanView) -> Result<PlanMode> {
    if let Some(mode) = view.mode {
        return Ok(mode);
    }
    if !has_only_drift(view) {
        return Ok(PlanMode::Normal);
    }
    // In any other mode, a plan is applyable only if it changes something.
    let idle =
        |change: &crate::engine::json::Change| Operation::of(&change.actions) == Operation::NoOp;
    if view.applyable == Some(true)
        && view.outputs.values().all(idle)
        && view.action_invocations.is_empty()
    {
        return Ok(PlanMode::RefreshOnly);
    }
    // In any other mode, an object that still exists has a change, if only a no-op, unless
    // planning stopped short of it.
    if !view.errored {
        for index in 0..view.drift.len() {
            if Operation::of(&view.drift.get(index)?.change.actions) != Operation::Delete {
                return Ok(PlanMode::RefreshOnly);
            }
        }
    }
    Ok(PlanMode::Normal)
}

/// Whether the plan may be a refresh-only one whose drift is left out, because it is drawn as an
/// ordinary plan for lack of proof. The reader should be told.
pub(crate) fn may_hide_drift(view: &PlanView) -> Result<bool> {
    // A refresh-only plan with drift can always be applied.
    let is_ruled_out = view.applyable == Some(false) && !view.errored;
    Ok(view.mode.is_none()
        && !is_ruled_out
        && has_only_drift(view)
        && mode(view)? != PlanMode::RefreshOnly)
}

/// A refresh-only plan lists no resource changes at all.
fn has_only_drift(view: &PlanView) -> bool {
    view.changes.len() == 0 && view.drift.len() > 0
}
