//! What `tfjson moves` says: the blocks to paste, and what it could write no block for.

use serde::Serialize;

use crate::analysis::moves::Moves;
use crate::analysis::moves::blocks::{Obstacle, in_hcl};
use crate::model::{Action, Plan};
use crate::redact::Redactor;

/// An old address and a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The address that the state has.
    pub from: String,
    /// The address that the configuration has.
    pub to: String,
}

/// The `moved` blocks that a plan lacks, from [`Document::moves`](crate::Document::moves). It holds
/// no secret.
///
/// ```
/// use tfjson::{Document, Options};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-refactor-unmoved/plan.bin", &Options::default())?;
/// let advice = document.moves()?;
/// assert!(advice.blocks.iter().any(|block| block.to == "module.order_queue"));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MoveAdvice {
    /// One for each instance, as the plan spells them.
    pub moves: Vec<Move>,
    /// The fewest blocks that make those moves, with addresses in HCL, for the root module.
    pub blocks: Vec<Move>,
    /// What may have moved and has no block, and why.
    pub warnings: Vec<String>,
}

/// `plan` and `moves` are in clear.
pub fn advice(plan: &Plan, moves: &Moves, redactor: &Redactor) -> MoveAdvice {
    let shown = |from, to| Move {
        from: redactor.address(from).into(),
        to: redactor.address(to).into(),
    };
    // In a file that was redacted before we read it, only the label tells that a key is gone.
    let can_print = |it: &str| redactor.address(it) == it && !it.contains("(sensitive key ");
    let (all, mut blocks, mut warnings) = (moves.blocks(plan, can_print), Vec::new(), Vec::new());
    for block in &all {
        let reason = match block.obstacle {
            Some(Obstacle::Unprintable) => "a key holds a secret",
            Some(Obstacle::CrossesPackages) => "this release refuses a move across module packages",
            None => {
                let (from, to) = (in_hcl(&block.from), in_hcl(&block.to));
                blocks.push(Move { from, to });
                continue;
            }
        };
        let Move { from, to } = shown(&block.from, &block.to);
        warnings.push(format!(
            "{from} has probably moved to {to}, but has no block because {reason}; use `state mv`"
        ));
    }
    if !moves.ambiguous.is_empty() {
        let lines = moves.ambiguous.iter().map(|&at| &moves.changes[at]);
        let lines = lines.map(|change| match change.action() {
            Action::Delete => format!("\n  destroy {}", redactor.address(&change.address)),
            _ => format!("\n  create  {}", redactor.address(&change.address)),
        });
        warnings.push(format!(
            "these may have moved, but the pairing is ambiguous, so they have no block:{}",
            lines.collect::<String>()
        ));
    }
    if plan.is_errored {
        warnings.push("planning failed, so the plan may lack some of the moves".into());
    }
    MoveAdvice {
        moves: moves.instances().map(|(a, b)| shown(a, b)).collect(),
        blocks,
        warnings,
    }
}
