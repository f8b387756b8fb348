//! What one comparison comes to: its gains, graded and put together.

use std::cmp::Reverse;

use super::accounts::Accounts;
use super::comparison::{Comparison, Gain, Pair};
use super::documents::{DocumentId, Documents, Source};
use super::holders::{AFTER, BEFORE, Kind};
use super::{powers, principals, wording};
use crate::analysis::findings::Severity::{self, High, Low, Medium};
use crate::analysis::findings::access::policy::{
    Dimension, Effect, Obstacle, Request, TooComplex, is_open,
};
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{Sentence, quote, sentence};

#[derive(Clone, Copy, PartialEq)]
pub struct Grade {
    pub severity: Severity,
    pub rule: Rule,
    /// Why it matters, to follow "which". It may be empty.
    pub note: &'static str,
}

impl Grade {
    pub fn new(severity: Severity, rule: Rule, note: &'static str) -> Self {
        Self {
            severity,
            rule,
            note,
        }
    }
}

/// A gain, with a request that shows why it has its grade.
pub struct Graded<'s> {
    pub grade: Grade,
    pub gain: Gain<'s>,
}

impl<'s> Graded<'s> {
    pub fn new(grade: Grade, gain: &Gain<'s>, request: Request) -> Self {
        Self {
            grade,
            gain: Gain {
                request,
                ..gain.clone()
            },
        }
    }
}

/// A finding, but for the holder's name.
#[derive(Clone)]
pub struct Verdict {
    pub severity: Severity,
    pub rule: Rule,
    /// The policy that it is about, and the side that has it.
    pub document: (DocumentId, usize),
    /// What comes before the holder's name, and what after it.
    pub words: [Sentence; 2],
    pub example: Vec<(String, Vec<String>)>,
}

impl Verdict {
    fn about(
        severity: Severity,
        rule: Rule,
        document: (DocumentId, usize),
        words: [Sentence; 2],
    ) -> Self {
        Self {
            severity,
            rule,
            document,
            words,
            example: Vec::new(),
        }
    }
}

/// The grade of a gain that gives no special power: it matters if something had held it back.
pub fn held_back<'s>(comparison: &Comparison<'s>, gain: &Gain<'s>) -> Graded<'s> {
    let is_loosened = match comparison.obstacle(&gain.request) {
        // One more named value, such as another bucket that may send events, loosens nothing.
        Obstacle::Conditions(_, keys) => keys.iter().any(|key| {
            let key = key.to_ascii_lowercase();
            let is_tested = gain.statement.tests.iter().any(|it| it.0 == key);
            let values = match is_tested {
                true => gain.request.get(&Dimension::Key(key.clone())),
                false if wording::has_condition(gain.statement, &key) => {
                    return gain
                        .request
                        .get(&Dimension::Principal)
                        .iter()
                        .any(|it| is_open(it));
                }
                false => &[],
            };
            values.is_empty() || key.ends_with("sourceip") || values.iter().any(|it| is_open(it))
        }),
        Obstacle::Limited => true,
        // `guardrail-removed` reports the `Deny` itself.
        Obstacle::Denied | Obstacle::NotGranted => false,
    };
    let grade = Grade::new(if is_loosened { Medium } else { Low }, Rule::NewAccess, "");
    Graded {
        grade,
        gain: gain.clone(),
    }
}

pub fn judge(pair: &Pair, documents: &Documents, accounts: &Accounts) -> Vec<Verdict> {
    let mut verdicts = compare(pair, documents, accounts).unwrap_or_else(|TooComplex| {
        let changed = [AFTER, BEFORE]
            .into_iter()
            .find_map(|side| Some((pair.only_on(side).next()?.0, side)));
        let words = [
            "The policies of ".into(),
            " are too complex to compare, so who gains what can't be judged. Review them by hand"
                .into(),
        ];
        Vec::from_iter(changed.map(|it| Verdict::about(High, Rule::UnknownValue, it, words)))
    });
    verdicts.extend(without_text(pair, documents));
    // A holder has one line for all that is low.
    let low = Vec::from_iter(verdicts.extract_if(.., |it| it.severity == Low));
    let others = low.len().saturating_sub(1);
    verdicts.extend(low.into_iter().next().map(|mut first| {
        if others > 0 {
            let noun = if others == 1 { "policy" } else { "policies" };
            first.words[1] = sentence!(
                "{}, and has gains from {} other {}",
                first.words[1].clone(),
                others,
                noun
            );
        }
        first
    }));
    verdicts
}

fn compare(
    pair: &Pair,
    documents: &Documents,
    accounts: &Accounts,
) -> Result<Vec<Verdict>, TooComplex> {
    let comparison = Comparison::new(pair, documents);
    let mut verdicts = Vec::new();
    let graded = match pair.kind {
        Kind::Identity => powers::grade(&comparison, &comparison.gains()?)?,
        // Only a list of what is allowed can be widened: without one, FullAWSAccess applies.
        Kind::Organization
            if comparison
                .old
                .statements
                .iter()
                .all(|it| it.effect == Effect::Deny) =>
        {
            Vec::new()
        }
        Kind::Organization => {
            let gains = comparison.gains()?.into_iter();
            let gains =
                gains.filter(|it| !matches!(comparison.obstacle(&it.request), Obstacle::Denied));
            gains
                .map(|gain| Graded {
                    grade: Grade::new(Medium, Rule::GuardrailRemoved, ""),
                    gain,
                })
                .collect()
        }
        kind => principals::grade(&comparison, &comparison.gains()?, kind, accounts)?,
    };
    for of_policy in graded.chunk_by(|a, b| a.gain.document == b.gain.document) {
        verdicts.extend(of_one_policy(&comparison, pair.kind, of_policy, documents));
    }
    for lifted in comparison
        .lifted()?
        .chunk_by(|a, b| a.document == b.document)
    {
        let words = [
            "The policies of ".into(),
            sentence!(" no longer deny {}", wording::denied(lifted)),
        ];
        verdicts.push(Verdict::about(
            Medium,
            Rule::GuardrailRemoved,
            (lifted[0].document, BEFORE),
            words,
        ));
    }
    Ok(verdicts)
}

/// One verdict for each rule and severity. For one of AWS's policies, the worst is enough.
fn of_one_policy(
    comparison: &Comparison,
    kind: Kind,
    graded: &[Graded],
    documents: &Documents,
) -> Vec<Verdict> {
    let document = graded[0].gain.document;
    let name = documents.get(document).name();
    let mut sorted = Vec::from_iter(graded);
    let order = |it: &Graded| (Reverse(it.grade.severity), it.grade.rule.name());
    sorted.sort_by_key(|it| (order(it), it.grade.note.is_empty()));
    let mut groups = Vec::from_iter(sorted.chunk_by(|a, b| order(a) == order(b)));
    let Some(name) = name else {
        let verdict = |group: &[&Graded]| Verdict {
            example: group[0].gain.request.example(),
            ..Verdict::about(
                group[0].grade.severity,
                group[0].grade.rule,
                (document, AFTER),
                wording::gained(comparison, kind, group),
            )
        };
        return groups.into_iter().map(verdict).collect();
    };
    groups.retain(|it| it[0].grade.severity == sorted[0].grade.severity);
    let worst = groups
        .iter()
        .find(|it| !it[0].grade.note.is_empty())
        .unwrap_or(&groups[0]);
    let Grade {
        mut severity,
        mut rule,
        note,
    } = worst[0].grade;
    let administers = note == "amounts to administration" || name.ends_with("FullAccess");
    if severity == High || administers && severity == Medium {
        rule = Rule::AdminRole;
    }
    // The administrator of one service, unless that is a way to escalate.
    let escalates = sorted.iter().any(|it| {
        it.grade.severity == High && (!it.grade.note.is_empty() || it.grade.rule == Rule::PassRole)
    });
    if severity == High && !escalates {
        severity = Medium;
    }
    let words = [
        Sentence::default(),
        sentence!(
            " may now use the policy {} to call {}",
            quote(name),
            wording::calls(comparison, worst, true)
        ),
    ];
    let example = worst[0].gain.request.example();
    vec![Verdict {
        example,
        ..Verdict::about(severity, rule, (document, AFTER), words)
    }]
}

/// Of the policies that neither the plan nor the bundle has, only the names can be judged.
fn without_text(pair: &Pair, documents: &Documents) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for side in [BEFORE, AFTER] {
        for (id, is_boundary) in pair.only_on(side) {
            let document = documents.get(id);
            let limits = is_boundary || pair.kind == Kind::Organization;
            let is_unread = || document.statements().is_none();
            // A boundary that goes matters even if the plan shows nothing that it held back.
            let is_unbounded = || is_boundary && pair.sides[AFTER].iter().all(|it| !it.1);
            let name = document.name().filter(|it| !it.contains("${"));
            let named = |noun: &'static str| match name {
                Some(name) => sentence!("the {} {}", noun, quote(name)),
                None => sentence!("a {}", noun),
            };
            let (severity, rule, words) = match (&document.source, side) {
                (_, BEFORE) if limits && (is_unread() || is_unbounded()) => {
                    let noun = if is_boundary {
                        "permissions boundary"
                    } else {
                        "policy"
                    };
                    (
                        Medium,
                        Rule::GuardrailRemoved,
                        sentence!(" is no longer limited by {}", named(noun)),
                    )
                }
                (Source::HeldBy(_), AFTER) => {
                    let words = sentence!(
                        " gains what {} allows, which the plan doesn't show",
                        named("group or permission set")
                    );
                    (Low, Rule::NewAccess, words)
                }
                (Source::Named(arn), AFTER) if !limits && is_unread() => {
                    let (severity, rule) = by_name(arn);
                    (
                        severity,
                        rule,
                        sentence!(
                            " gains {}, whose text the plan doesn't show",
                            named("policy")
                        ),
                    )
                }
                _ => continue,
            };
            verdicts.push(Verdict::about(
                severity,
                rule,
                (id, side),
                [Sentence::default(), words],
            ));
        }
    }
    verdicts
}

fn by_name(arn: &str) -> (Severity, Rule) {
    if arn.ends_with("/AmazonEKSClusterAdminPolicy") {
        (High, Rule::AdminRole)
    } else if arn.ends_with("FullAccess")
        || arn.contains("::aws:") && arn.contains("Admin") && !arn.contains("View")
    {
        (Medium, Rule::AdminRole)
    } else {
        (Low, Rule::NewAccess)
    }
}
