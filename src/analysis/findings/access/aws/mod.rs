//! What each holder of AWS policies gains, over all the resources that give it policies.
//!
//! `identities` and `resources` gather the holders. `comparison` finds each one's gains, `powers`
//! and `principals` grade them, and `verdict` and `wording` turn them into findings.

mod accounts;
mod comparison;
mod documents;
mod foreign;
mod holders;
mod identities;
mod powers;
mod principals;
mod resources;
mod strangers;
mod verdict;
mod wording;

use foldhash::HashMap;

use self::accounts::Accounts;
use self::comparison::Pair;
use self::holders::{AFTER, BEFORE, Held, Holder, Holders, Kind, Place};
use self::verdict::Verdict;
use crate::analysis::findings::Judgement;
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::analysis::findings::sentence::{Sentence, list, quote, sentence};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::parallel;

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let mut identities = infrastructure.of_types(identities::is_wanted)?;
    if !identities.is_empty() {
        for address in infrastructure.data_sources("aws_iam_policy") {
            identities.extend(infrastructure.get(address)?.map(as_standing));
        }
    }
    let mut found = judge_holders(infrastructure, &identities, identities::gather)?;
    let resources = infrastructure.of_types(resources::is_wanted)?;
    found.extend(judge_holders(
        infrastructure,
        &resources,
        resources::gather,
    )?);
    let foreign = infrastructure.of_types(foreign::is_wanted)?;
    found.extend(judge_holders(infrastructure, &foreign, foreign::gather)?);
    Ok(found)
}

/// A policy that the plan only reads is the same before and after.
fn as_standing(mut change: Change) -> Change {
    let delta = &mut change.delta;
    if delta.after.is_null() {
        delta.after = delta.before.clone();
    }
    (delta.before, delta.action) = (delta.after.clone(), Action::NoOp);
    change
}

fn judge_holders(
    infrastructure: &Infrastructure,
    changes: &[Change],
    gather: fn(&mut Holders),
) -> Result<Vec<Judgement>> {
    let mut holders = Holders::new(changes);
    gather(&mut holders);
    let (mut pairs, mut indexes, mut changed) = (Vec::new(), HashMap::default(), Vec::new());
    for holder in &holders.all {
        if let Some(pair) = Pair::of(holder) {
            let index = indexes.entry(pair).or_insert_with_key(|pair| {
                pairs.push(pair.clone());
                pairs.len() - 1
            });
            changed.push((holder, *index));
        }
    }
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let accounts = Accounts::new(infrastructure, changes)?;
    let verdicts = parallel::map(pairs.len(), |at| {
        Ok(verdict::judge(&pairs[at], &holders.documents, &accounts))
    })?;
    // A policy that gives the same to many holders gets one finding.
    let (mut findings, mut indexes) = (Vec::new(), HashMap::default());
    for (holder, pair) in changed {
        for verdict in &verdicts[pair] {
            let Some(place) = cause(&holders, holder, verdict) else {
                continue;
            };
            let key = (place, verdict.rule, verdict.severity, &verdict.words);
            let index = *indexes.entry(key).or_insert(findings.len());
            if index == findings.len() {
                findings.push((place, verdict, Vec::new()));
            }
            findings[index].2.push(holder);
        }
    }
    Ok(findings
        .into_iter()
        .map(|(place, verdict, those)| judgement(changes, place, verdict, &those))
        .collect())
}

/// The changed attribute that a verdict is due to.
fn cause<'c>(holders: &Holders, holder: &Holder<'c>, verdict: &Verdict) -> Option<Place<'c>> {
    let (document, side) = verdict.document;
    let places = |side: usize, is_wanted: &dyn Fn(&Held) -> bool| {
        let held = holder.sides[side].iter().filter(|it| is_wanted(it));
        Vec::from_iter(held.flat_map(|it| it.places.iter().copied()))
    };
    let is_busy = |it: &Place| holders.changes[it.change].action() != Action::NoOp;
    let first = |places: Vec<Place<'c>>| {
        let changed = places.iter().find(|it| holders.is_changed(**it));
        changed
            .or_else(|| places.iter().find(|it| is_busy(it)))
            .copied()
    };
    let is_on = |side: usize, held: &Held| {
        holder.sides[side]
            .iter()
            .any(|it| it.document == held.document)
    };
    let own = || places(side, &|it| it.document == document);
    // A policy that the holder had already gives more only because another one goes or changes.
    first(places(side, &|it| {
        it.document == document && !is_on(1 - side, it)
    }))
    .or_else(|| first(places(BEFORE, &|it| !is_on(AFTER, it))))
    .or_else(|| first(places(AFTER, &|_| true)))
    .or_else(|| own().pop())
}

fn judgement(
    changes: &[Change],
    place: Place,
    verdict: &Verdict,
    holders: &[&Holder],
) -> Judgement {
    let [start, end] = verdict.words.clone();
    let is_first = start == Sentence::default();
    let names = holders
        .iter()
        .map(|holder| match (holder.name, holder.kind) {
            (Some(name), _) => quote(name),
            (None, _) if holder.named_in != place.change => {
                quote(changes[holder.named_in].address())
            }
            (None, Kind::Identity | Kind::Organization) if is_first => "Its holder".into(),
            (None, Kind::Identity | Kind::Organization) => "its holder".into(),
            (None, Kind::Trust) => "the role".into(),
            (None, _) => "the resource".into(),
        });
    let text = sentence!("{}{}{}.", start, list(names), end);
    let address = changes[place.change].address();
    let mut judgement = Judgement::new(
        address,
        verdict.rule.name(),
        verdict.severity,
        place.attribute,
        text,
    );
    // A list names only its first few, and all have the same gains.
    let named = holders.iter().take(4).flat_map(|holder| {
        let places = holder.sides.iter().flatten().flat_map(|it| &it.places);
        places.map(|it| it.change).chain([holder.named_in])
    });
    let mut quoted = Vec::from_iter(named.filter(|it| *it != place.change));
    quoted.sort_unstable();
    quoted.dedup();
    judgement.quoted = quoted
        .into_iter()
        .map(|it| changes[it].address().into())
        .collect();
    judgement.example = verdict.example.clone();
    judgement
}

/// Those that the tables name.
#[cfg(all(test, feature = "bundle"))]
pub fn types<'t>() -> impl Iterator<Item = &'t str> {
    (identities::GRANTS.map(|it| it.0).into_iter())
        .chain(identities::OWNERS.map(|it| it.0))
        .chain(resources::OWNERS)
        .chain(resources::PERMISSIONS.map(|it| it.0))
}
