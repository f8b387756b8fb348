//! Access that is taken away from holders who don't expect it, and resources that undo each other.

mod bindings;
mod clusters;
mod lists;
mod owners;
mod table;

use foldhash::HashSet;

use super::infrastructure::{Infrastructure, Span};
use super::rule::Rule;
use super::sentence::{Sentence, quotes};
use super::{Judgement, Severity};
use crate::error::Result;
use crate::model::Change;
use crate::value::Value;

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let mut found = clusters::judge(infrastructure)?;
    found.extend(owners::judge(infrastructure)?);
    // Only an apply enforces what a resource has authority over.
    if infrastructure.span == Span::Plan {
        let applied = LastApplied(Infrastructure::new(infrastructure.plan, Span::Drift));
        let reported: HashSet<_> = found.iter().map(|it| it.address.clone()).collect();
        let bindings = bindings::judge(infrastructure, &applied)?.into_iter();
        found.extend(bindings.filter(|it| !reported.contains(&it.address)));
        found.extend(lists::judge(infrastructure, &applied)?);
    }
    Ok(found)
}

/// Tells what the configuration gave from what a refresh found beside it.
struct LastApplied<'p, 'a>(Infrastructure<'p, 'a>);

impl<'a> LastApplied<'_, 'a> {
    /// Null for an imported object, to which the configuration has given nothing yet.
    fn of(&self, change: &Change) -> Result<Value<'a>> {
        if change.is_imported() {
            return Ok(Value::Null);
        }
        Ok(self
            .0
            .get(change.address())?
            .map(|it| it.delta.before)
            .unwrap_or_default())
    }
}

fn finding(change: &Change, severity: Severity, attribute: &str, said: Sentence) -> Judgement {
    Judgement::new(
        change.address(),
        Rule::LockOut.name(),
        severity,
        attribute,
        said,
    )
}

/// `is_at_once`: this apply already removes what the rivals manage.
fn fight(
    change: &Change,
    attribute: &'static str,
    rivals: &[&Change],
    is_at_once: bool,
) -> Judgement {
    let addresses = || rivals.iter().map(|it| it.address());
    let verb = if rivals.len() == 1 {
        "manages"
    } else {
        "manage"
    };
    let said = super::sentence!(
        "It {} from {} what {} {}. Each will undo the other at every apply.",
        if is_at_once { "removes" } else { "will remove" },
        attribute,
        quotes(addresses()),
        verb
    );
    Judgement {
        // A list names no more than these.
        quoted: addresses().take(3).map(String::from).collect(),
        ..finding(change, Severity::Medium, attribute, said)
    }
}
