//! Who gains what, and what had prevented it. Policies are quoted as they are written.

use super::comparison::{Comparison, Gain};
use super::holders::Kind;
use super::principals::kind_and_account;
use super::verdict::Graded;
use crate::analysis::findings::access::policy::{Dimension, Element, Obstacle, Request, Statement};
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{Origin, Sentence, list, quote, quotes, sentence};

/// A sentence describes this many statements, and counts the rest.
const MOST_STATEMENTS: usize = 2;

/// What comes before the holder's name, and what after it.
pub fn gained(comparison: &Comparison, kind: Kind, group: &[&Graded]) -> [Sentence; 2] {
    let statements = by_statement(group);
    let (first, request) = (statements[0], &group[0].gain.request);
    let who = || who(group[0]);
    let ending = || {
        sentence!(
            "{}{}",
            because(comparison, group[0]),
            more(statements.len() - 1)
        )
    };
    match kind {
        Kind::Identity => [
            Sentence::default(),
            sentence!(" may now call {}", calls(comparison, group, false)),
        ],
        Kind::Organization => [
            "The policies of ".into(),
            sentence!(" now allow {}", calls(comparison, group, false)),
        ],
        Kind::Trust => [
            sentence!("{} may now assume ", who()),
            sentence!("{}{}", subjects(group[0].gain.statement, request), ending()),
        ],
        Kind::Resource | Kind::PrivateResource => [
            sentence!("{} may now call {} on ", who(), actions(first, quote)),
            ending(),
        ],
    }
}

fn by_statement<'g, 's>(group: &'g [&'g Graded<'s>]) -> Vec<&'g [&'g Graded<'s>]> {
    group
        .chunk_by(|a, b| {
            std::ptr::eq(a.gain.statement, b.gain.statement) && a.grade.note == b.grade.note
        })
        .collect()
}

/// Actions on resources. The text of one of AWS's policies `is_public`.
pub fn calls(comparison: &Comparison, group: &[&Graded], is_public: bool) -> Sentence {
    let show = |text: &str| {
        Sentence::from_outside(
            if is_public {
                Origin::Public
            } else {
                Origin::Value
            },
            text,
        )
    };
    let statements = by_statement(group);
    let shown = if is_public { 1 } else { MOST_STATEMENTS };
    let clauses = statements.iter().take(shown).map(|gains| {
        let (first, statement) = (gains[0], gains[0].gain.statement);
        let on = match statement.element(&Dimension::Resource) {
            Some(it) if it.is_negated => sentence!(
                "everything but {}",
                list(it.written.iter().map(|it| show(it)))
            ),
            Some(it) if !it.written.iter().any(|it| it == "*") => {
                list(gained_first(it, &first.gain.request).map(|it| show(it)))
            }
            _ => "any resource".into(),
        };
        let when = if statement.tests.is_empty() {
            ""
        } else {
            " under a condition"
        };
        let note = match first.grade.note {
            "" => Sentence::default(),
            note => sentence!(", which {}", note),
        };
        sentence!(
            "{} on {}{}{}{}",
            actions(gains, show),
            on,
            when,
            because(comparison, first),
            note
        )
    });
    let clauses = clauses
        .reduce(|a, b| sentence!("{}; {}", a, b))
        .unwrap_or_default();
    sentence!(
        "{}{}",
        clauses,
        more(statements.len().saturating_sub(shown))
    )
}

pub fn denied(lifted: &[Gain]) -> Sentence {
    list(lifted.iter().map(|it| action(it, quote)))
}

fn more(statements: usize) -> Sentence {
    match statements {
        0 => Sentence::default(),
        1 => "; and more by another statement".into(),
        _ => sentence!("; and more by {} other statements", statements),
    }
}

fn actions<'s>(gains: &[&Graded<'s>], show: impl Fn(&'s str) -> Sentence) -> Sentence {
    list(gains.iter().map(|it| action(&it.gain, &show)))
}

fn action<'s>(gain: &Gain<'s>, show: impl Fn(&'s str) -> Sentence) -> Sentence {
    match gain.statement.element(&Dimension::Action) {
        Some(it) if it.is_negated => sentence!(
            "every action but {}",
            list(it.written.iter().map(|it| show(it)))
        ),
        _ if gain.action == "*" => "every action".into(),
        _ => show(gain.action),
    }
}

/// An element's texts, starting with those that match the request.
fn gained_first<'e>(element: &'e Element, request: &Request) -> impl Iterator<Item = &'e String> {
    let (matching, others) = split(element, request);
    matching.into_iter().chain(others)
}

fn split<'e>(element: &'e Element, request: &Request) -> (Vec<&'e String>, Vec<&'e String>) {
    let value = request.get(&element.dimension).concat();
    let mut matches = element.patterns.all.iter().map(|it| it.matches(&value));
    element
        .written
        .iter()
        .partition(|_| matches.next() == Some(true))
}

fn who(graded: &Graded) -> Sentence {
    let Gain {
        statement, request, ..
    } = &graded.gain;
    let element = statement
        .element(&Dimension::Principal)
        .filter(|it| !it.is_negated);
    let named = element.map(|it| split(it, request).0).unwrap_or_default();
    let is_federated =
        kind_and_account(&request.get(&Dimension::Principal).concat()).0 == "Federated";
    match (graded.grade.rule, graded.grade.note) {
        (Rule::PublicAccess, _) if is_federated => sentence!(
            "Anyone with a token from {}",
            quotes(named.iter().map(|it| provider(it)))
        ),
        (Rule::PublicAccess, _) => "Anyone".into(),
        _ if named.iter().all(|it| *it == "*") => {
            let keys = statement.tests.iter().map(|it| &it.1.key);
            let keys = keys.chain(
                statement
                    .elements
                    .iter()
                    .filter_map(|it| it.condition.as_ref()),
            );
            match Vec::from_iter(keys) {
                keys if keys.is_empty() => "Whoever is not denied".into(),
                keys => sentence!("Whoever meets the condition on {}", quotes(keys)),
            }
        }
        _ if is_federated => sentence!("Users of {}", quotes(named.iter().map(|it| provider(it)))),
        (_, "") => quotes(named),
        (_, note) => sentence!("{}, which {},", quotes(named), note),
    }
}

fn provider(arn: &str) -> &str {
    arn.split_once("-provider/").map_or(arn, |it| it.1)
}

fn subjects(statement: &Statement, request: &Request) -> Sentence {
    let test = statement
        .tests
        .iter()
        .find(|it| it.0.ends_with(":sub") && !it.1.is_negated);
    match test.filter(|it| !request.get(&Dimension::Key(it.0.clone())).is_empty()) {
        Some((_, test)) => sentence!(" as {}", quotes(&test.values)),
        None => Sentence::default(),
    }
}

pub fn has_condition(statement: &Statement, key: &str) -> bool {
    let keys = statement
        .elements
        .iter()
        .filter_map(|it| it.condition.as_ref());
    keys.chain(statement.tests.iter().map(|it| &it.0))
        .any(|it| it.eq_ignore_ascii_case(key))
}

fn because(comparison: &Comparison, graded: &Graded) -> Sentence {
    let gain = &graded.gain;
    match comparison.obstacle(&gain.request) {
        Obstacle::Denied => " (a Deny no longer prevents it)".into(),
        Obstacle::Limited => " (the permissions boundary no longer prevents it)".into(),
        Obstacle::Conditions(_, keys) => {
            let stays = keys.iter().any(|key| has_condition(gain.statement, key));
            sentence!(
                " (the condition on {} {})",
                quotes(keys),
                if stays { "has changed" } else { "is gone" }
            )
        }
        Obstacle::NotGranted => narrower(comparison, gain),
    }
}

/// What a statement that is gone had allowed, if the gain widens that.
fn narrower(comparison: &Comparison, gain: &Gain) -> Sentence {
    let gone = comparison.old.statements.iter().filter(|old| {
        old.effect == gain.statement.effect
            && comparison
                .new
                .statements
                .iter()
                .all(|it| it.source != old.source)
    });
    let mut found = gone
        .filter(|it| it.element(&Dimension::Principal).is_none())
        .filter_map(|old| {
            let listed = old
                .element(&Dimension::Action)
                .filter(|it| !it.is_negated)?;
            let pairs = listed.written.iter().zip(&listed.patterns.all);
            let covered =
                Vec::from_iter(pairs.filter(|it| gain.pattern.covers(it.1)).map(|it| it.0));
            let resources = old
                .element(&Dimension::Resource)
                .filter(|it| !it.is_negated)?;
            (!covered.is_empty()).then(|| {
                sentence!(
                    " (was {} on {})",
                    quotes(covered),
                    quotes(&resources.written)
                )
            })
        });
    found.next().unwrap_or_default()
}
