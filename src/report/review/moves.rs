//! What a review says about probable moves.

use foldhash::HashMap;

use crate::analysis::edits::Kind;
use crate::analysis::moves::pairing::Pair;
use crate::analysis::moves::pool::{digest, hash};
use crate::embedded::Layer;
use crate::error::Result;
use crate::model::{Change, Plan};
use crate::report::review::draft::Draft;
use crate::report::review::resource::{Reviewer, has_hidden};
use crate::value::{Hidden, Reason, Value};

/// Says in the drafts of a redacted plan's changes which objects have probably moved.
pub fn annotate(plan: &Plan, reviewer: Reviewer, drafts: &mut [Draft]) -> Result<()> {
    let moves = crate::analysis::moves::find(plan)?;
    if moves.pairs.is_empty() && moves.ambiguous.is_empty() {
        return Ok(());
    }
    let places: HashMap<_, _> = (drafts.iter().enumerate())
        .filter(|(_, draft)| draft.subjects[0].deposed.is_none())
        .map(|(place, draft)| (draft.subjects[0].address.clone(), place))
        .collect();
    let place = |change: &Change| places.get(&*change.address).copied();
    for pair in &moves.pairs {
        let (old, new) = (&moves.changes[pair.from], &moves.changes[pair.to]);
        if let (Some(from), Some(to)) = (place(old), place(new)) {
            drafts[from].subjects[0].probably_moved_to = Some(new.address.to_string());
            drafts[to].subjects[0].probably_moved_from = Some(old.address.to_string());
            describe(reviewer, old, new, pair, &mut drafts[to]);
        }
    }
    for place in (moves.ambiguous.iter()).filter_map(|&at| place(&moves.changes[at])) {
        let note = "it may have moved, but the pairing is ambiguous, so it is not paired";
        drafts[place].notes.push(note.into());
    }
    Ok(())
}

/// Gives a create the edits that an update of the old object would have.
fn describe(reviewer: Reviewer, old: &Change, new: &Change, pair: &Pair, draft: &mut Draft) {
    let (mut after, mut secrets) = (old.before().clone(), Vec::new());
    let mut old_values = after.clone();
    for name in &pair.differing {
        let (before, mut value) = (old.before().at(name), new.after().at(name).clone());
        if digest(old, name) != digest(new, name) {
            // Each change numbers its secrets from one, so two different ones may have one label.
            match (before, &mut value) {
                (Value::Hidden(theirs), Value::Hidden(ours)) => ours.number = theirs.number + 1,
                _ if digest(old, name).and(digest(new, name)).is_some() => secrets.push(&**name),
                _ => {}
            }
        } else if digest(old, name).is_none() && matches!(value, Value::Hidden(_)) {
            secrets.push(name);
        }
        if let Some(before) = old_values.get_mut(name) {
            hide_like(before, &value);
        }
        after.insert(name.clone(), value);
    }
    let mut edits = reviewer.between(new, &old_values, &after);
    edits.retain(|draft| draft.edit.kind != Kind::Unchanged);
    for draft in &mut edits {
        let name = draft.edit.path.attribute().unwrap_or_default();
        let digests = [digest(old, name), digest(new, name)];
        draft.fingerprint = (digests != [None, None]).then(|| hash(digests));
    }
    let note = match (reviewer.context, edits.is_empty() && secrets.is_empty()) {
        (_, true) => "no known value differs from the old object",
        (Some(_), _) => "the lines are the differences from the old object",
        (None, _) => "after its attributes, the lines are the differences from the old object",
    };
    draft.notes.push(note.into());
    let secrets = secrets.iter();
    let note = |name| format!("a hidden value in {name} may differ from the old object's");
    draft.notes.extend(secrets.map(note));
    if !pair.assumed.is_empty() {
        let names = pair.assumed.join(", ");
        draft.notes.push(format!(
            "not known until apply, and taken to stay the same: {names}"
        ));
    }
    if reviewer.context.is_some() {
        draft.edits.clear();
    }
    draft.edits.append(&mut edits);
}

/// What is a secret in the new object is one in the old, though redaction saw them apart.
fn hide_like(old: &mut Value, new: &Value) {
    let is_secret = |value: &Value| has_hidden(value, Layer::default());
    if old.is_blank() || !is_secret(new) {
        return;
    }
    match (&mut *old, new) {
        (Value::Object(members), Value::Object(_)) => {
            (members.iter_mut()).for_each(|(name, member)| hide_like(member, new.at(name)));
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            (ours.iter_mut().zip(theirs)).for_each(|(ours, theirs)| hide_like(ours, theirs));
        }
        (clear, _) if !is_secret(clear) => {
            *clear = Value::Hidden(Hidden {
                reason: Reason::Sensitive,
                number: match new {
                    Value::Hidden(hidden) => hidden.number + 1,
                    _ => 1,
                },
                is_map: false,
            });
        }
        _ => {}
    }
}
