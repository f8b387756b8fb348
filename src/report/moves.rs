//! What `tfjson moves` says: the blocks to paste, and what it could write no block for.

use serde::Serialize;

use crate::analysis::moves::Moves;
use crate::analysis::moves::blocks::{Obstacle, Written, in_hcl};
use crate::analysis::moves::doubts::Doubt;
use crate::analysis::moves::pairing::Pair;
use crate::analysis::moves::shifts::{self, Element, Shift};
use crate::analysis::moves::unpaired::Reason;
use crate::model::{Action, Plan};
use crate::redact::Redactor;
use crate::value::{Hidden, quote};

/// The most objects that a warning lists, and the most elements that a shift names.
const MOST_LISTED: usize = 20;
const MOST_ELEMENTS: usize = 5;

/// An old address and a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The address that the state has.
    pub from: String,
    /// The address that the configuration has.
    pub to: String,
}

/// A pair that may be two objects, such as two users' passwords. Only its owner can tell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct DoubtfulMove {
    /// The `from` of its block, in HCL.
    pub from: String,
    /// The `to` of its block, in HCL.
    pub to: String,
    /// Why it may be wrong.
    pub doubt: String,
}

/// Objects that only change their index in a counted list, which no `moved` block can express.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct IndexShift {
    /// Such as `the indexes shift by one: only "billing" need go`.
    pub summary: String,
    /// `state mv` commands for a POSIX shell, in the order to run them.
    pub commands: Vec<String>,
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
    /// The pairs that too little speaks for. They are in neither `moves` nor `blocks`.
    pub doubtful: Vec<DoubtfulMove>,
    /// The counted lists whose elements shift.
    pub shifts: Vec<IndexShift>,
    /// What may have moved and has no block, and why; and what a move won't keep.
    pub warnings: Vec<String>,
}

/// `plan` and `moves` are in clear.
pub fn advice(plan: &Plan, moves: &Moves, written: &Written, redactor: &Redactor) -> MoveAdvice {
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
                let (from, to) = (in_hcl(&block.from), in_hcl(&written.entrance(&block.to)));
                blocks.push(Move { from, to });
                continue;
            }
        };
        let Move { from, to } = shown(&block.from, &block.to);
        warnings.push(format!(
            "{from} has probably moved to {to}, but has no block because {reason}; use `state mv`"
        ));
    }
    let mut doubtful = Vec::new();
    for pair in &moves.doubtful {
        let (from, to) = moves.addresses(pair);
        doubtful.extend(pair.doubt.map(|it| DoubtfulMove {
            from: in_hcl(&redactor.address(from)),
            to: in_hcl(&redactor.address(&written.entrance(to))),
            doubt: doubt(it).into(),
        }));
    }
    for pair in &moves.pairs {
        let address = || redactor.address(moves.addresses(pair).1);
        warnings.extend(replacement(pair).map(|it| format!("{}: {it}", address())));
    }
    warnings.extend(changing(moves, redactor));
    let mut shifts = Vec::new();
    for shift in &moves.shifts {
        let summary = summary(shift, redactor);
        match shift.counted.iter().all(|it| can_print(it)) {
            true => shifts.push(IndexShift {
                summary,
                commands: commands(plan, shift),
            }),
            false => warnings.push(format!(
                "{summary}; there is no command because a key holds a secret"
            )),
        }
    }
    warnings.extend(unpaired(moves, redactor));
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
    let instances = moves.pairs.iter().map(|it| moves.addresses(it));
    MoveAdvice {
        moves: instances.map(|(from, to)| shown(from, to)).collect(),
        blocks,
        doubtful,
        shifts,
        warnings,
    }
}

pub fn doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Keys => "the keys differ, and no value shows that it is the same object",
        Doubt::Names => "the names differ, and no value shows that it is the same object",
        Doubt::Source => "it refers to an object whose own move is in doubt",
    }
}

/// Says that a move won't keep the object.
pub fn replacement(pair: &Pair) -> Option<String> {
    let names = pair.forcing.join(", ");
    (!names.is_empty())
        .then(|| format!("even if moved, it will still be replaced, for its {names}"))
}

/// The moved objects whose settings change too.
fn changing(moves: &Moves, redactor: &Redactor) -> Option<String> {
    let pairs = moves.pairs.iter();
    let pairs =
        Vec::from_iter(pairs.filter(|it| it.forcing.is_empty() && !it.may_force.is_empty()));
    let lines = pairs.iter().take(MOST_LISTED).map(|pair| {
        let address = redactor.address(moves.addresses(pair).1);
        format!("\n  {address}: {}", pair.may_force.join(", "))
    });
    let (count, lines) = (pairs.len(), String::from_iter(lines));
    (count > 0).then(|| format!("{count} moved with other changes, for which the provider may still replace them:{lines}"))
}

/// How many destroys of a created type have no pair, and why.
fn unpaired(moves: &Moves, redactor: &Redactor) -> Option<String> {
    let address = |at: usize| redactor.address(&moves.changes[at].address);
    let is_destroy = |at: &&usize| moves.changes[**at].action() == Action::Delete;
    let ambiguous = moves.ambiguous.iter().filter(is_destroy).count();
    let count = moves.unpaired.len() + moves.doubtful.len() + ambiguous;
    let mut text = format!(
        "unpaired: {count} of {} destroyed whose type is also created",
        count + moves.pairs.len()
    );
    for (count, state) in [(moves.doubtful.len(), "in doubt"), (ambiguous, "ambiguous")] {
        text.extend((count > 0).then(|| format!("\n  {count} {state}")));
    }
    for (at, reason) in moves.unpaired.iter().take(MOST_LISTED) {
        let reason = match reason {
            Reason::Differs(to, names) => {
                format!(
                    "the nearest, {}, differs or may differ in {}",
                    address(*to),
                    names.join(", ")
                )
            }
            Reason::Blank(to) => format!("no value shows that it is {}", address(*to)),
            Reason::NoCreateLeft => "every create of its type fits another object".into(),
            Reason::Tainted => "it is tainted, so it would be replaced anyway".into(),
            Reason::OtherProviderConfiguration => "the creates have another provider alias".into(),
        };
        text += &format!("\n  {}: {reason}", address(*at));
    }
    let more = moves.unpaired.len().saturating_sub(MOST_LISTED);
    text.extend((more > 0).then(|| format!("\n  and {more} more")));
    (count > 0).then_some(text)
}

/// The one cause of all that a shift does.
pub fn summary(shift: &Shift, redactor: &Redactor) -> String {
    let names = |elements: &[Element], is_old: bool| {
        let name = |element: &Element| {
            let label = element.label.as_ref().and_then(|(change, attribute)| {
                let change = redactor.redacted_pair(change.clone());
                let side = if is_old {
                    change.before()
                } else {
                    change.after()
                };
                let text = shifts::label(side, attribute).filter(|it| !Hidden::is_in(it))?;
                (text.len() <= 80).then(|| quote::to_string(quote::hcl, text))
            });
            label.unwrap_or_else(|| format!("[{}]", element.index))
        };
        let mut names = Vec::from_iter(elements.iter().take(MOST_ELEMENTS).map(name));
        let more = elements.len() - names.len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        names.join(", ")
    };
    let mut distances = shift
        .origins
        .iter()
        .map(|(&to, &from)| to as i64 - from as i64);
    let first = distances
        .next()
        .filter(|first| distances.all(|it| it == *first));
    let distance = match first.map(i64::abs) {
        Some(1) => " by one".into(),
        Some(distance) => format!(" by {distance}"),
        None => String::new(),
    };
    let (old, new) = (names(&shift.leaving, true), names(&shift.entering, false));
    let needed = match (old.is_empty(), new.is_empty()) {
        (true, true) => "only the order changes".into(),
        (false, true) => format!("only {old} need go"),
        (true, false) => format!("only {new} need be created"),
        (false, false) => format!("only {old} need go, and {new} be created"),
    };
    format!("the indexes shift{distance}: {needed}")
}

fn commands(plan: &Plan, shift: &Shift) -> Vec<String> {
    let (engine, steps) = (plan.dialect().product().command(), shift.steps());
    let of_each = shift.counted.iter().flat_map(|address| {
        let address = in_hcl(address).replace('\'', r"'\''");
        (steps.iter()).map(move |(from, to)| {
            format!("{engine} state mv '{address}[{from}]' '{address}[{to}]'")
        })
    });
    of_each.collect()
}
