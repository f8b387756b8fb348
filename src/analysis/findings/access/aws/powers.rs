//! How much it matters that a role, a user or a group gains an action.

use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::comparison::{Comparison, Gain};
use super::verdict::{Grade, Graded, held_back};
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::access::facts;
use crate::analysis::findings::access::policy::{
    Dimension, Pattern, Request, TooComplex, is_open, readable,
};
use crate::analysis::findings::rule::Rule;

const PASS_ROLE: &str = "iam:PassRole";

/// Whoever holds a permission can meet a condition on these: they say how a request is made.
const MANNERS: [&str; 10] = [
    "aws:securetransport",
    "aws:multifactorauth",
    "aws:requestedregion",
    "aws:useragent",
    "aws:referer",
    "aws:requesttag/",
    "aws:tagkeys",
    "aws:resourceaccount",
    "aws:principal",
    "aws:source",
];
const TIMES: [&str; 2] = ["aws:currenttime", "aws:tokenissuetime"];
/// A condition that holds only before this year holds no longer. No clock is read, so that a plan
/// always gets the same findings.
const RECENT_YEAR: &str = "2025";

/// The ways to escalate, with each action as a pattern.
static ESCALATIONS: LazyLock<Vec<Vec<(&str, Pattern)>>> = LazyLock::new(|| {
    let ways = facts::aws::escalations().iter();
    ways.map(|way| way.iter().map(|it| (*it, Pattern::action(it))).collect())
        .collect()
});

/// The actions that manage permissions or read secrets or data, by their service.
static POWERFUL: LazyLock<HashMap<String, Vec<Pattern>>> = LazyLock::new(|| {
    let mut by_service = HashMap::<_, Vec<_>>::default();
    for action in facts::aws::powerful() {
        let patterns = by_service
            .entry(service(action.name).to_ascii_lowercase())
            .or_default();
        patterns.push(Pattern::action(action.name));
    }
    by_service
});

fn service(action: &str) -> &str {
    action.split(':').next().unwrap_or_default()
}

pub fn grade<'s>(
    comparison: &Comparison<'s>,
    gains: &[Gain<'s>],
) -> Result<Vec<Graded<'s>>, TooComplex> {
    let mut graded = Vec::new();
    for gain in gains {
        graded.push(match by_itself(comparison, gain)? {
            Some((grade, request)) => Graded::new(grade, gain, request),
            None => held_back(comparison, gain),
        });
    }
    let mut found = HashMap::default();
    for way in ESCALATIONS.iter() {
        escalation(comparison, way, gains, &mut graded, &mut found)?;
    }
    Ok(graded)
}

fn by_itself(comparison: &Comparison, gain: &Gain) -> Result<Option<(Grade, Request)>, TooComplex> {
    let service = service(gain.action).to_ascii_lowercase();
    let find = |actions: &Pattern, service: &str, is_wide: bool| {
        let among =
            |dimension: &Dimension, value: &str| is_within(dimension, value, service, is_wide);
        comparison.gained(actions, Some(gain.statement), &among)
    };
    let is_wildcard = !gain.pattern.is_literal();
    let is_whole =
        is_wildcard && readable(&gain.request.get(&Dimension::Action).concat()).ends_with(":*");
    let is_any_service = service.contains(['*', '?']);
    if is_whole && is_any_service {
        let among = |dimension: &Dimension, value: &str| match dimension {
            Dimension::Action => readable(value) == "*:*",
            _ => is_within(dimension, value, "", true),
        };
        return Ok(Some(
            match comparison.gained(&gain.pattern, Some(gain.statement), &among)? {
                Some(request) => (
                    Grade::new(High, Rule::WildcardAction, "amounts to administration"),
                    request,
                ),
                None => (
                    Grade::new(Medium, Rule::WildcardAction, ""),
                    gain.request.clone(),
                ),
            },
        ));
    }
    if gain.action.eq_ignore_ascii_case(PASS_ROLE) {
        let is_limited = !gain.statement.tests.is_empty();
        return Ok(match find(&gain.pattern, "iam", true)? {
            Some(request) => Some((Grade::new(High, Rule::PassRole, ""), request)),
            None if is_limited && !is_on_everything(&gain.request) => None,
            None => Some((Grade::new(Medium, Rule::PassRole, ""), gain.request.clone())),
        });
    }
    let services = match is_any_service {
        true => Vec::from_iter(POWERFUL.iter()),
        false => Vec::from_iter(POWERFUL.get_key_value(&service)),
    };
    // A service that is newer than the bundle may have any power.
    let is_unknown = || facts::aws::actions(&service).is_empty();
    if is_whole && (!services.is_empty() || is_unknown()) {
        let wide = find(&gain.pattern, &service, true)?;
        let severity = if wide.is_some() { High } else { Medium };
        let request = wide.unwrap_or_else(|| gain.request.clone());
        return Ok(Some((
            Grade::new(severity, Rule::WildcardAction, ""),
            request,
        )));
    }
    // Only `*` can grant an action that takes no resource.
    if !is_wildcard
        && !services.is_empty()
        && facts::aws::action(gain.action).is_some_and(|it| !it.takes_resource)
    {
        return Ok(None);
    }
    let rule = if is_wildcard {
        Rule::WildcardAction
    } else {
        Rule::WildcardResource
    };
    let mut powerful = Vec::from_iter(services.into_iter().flat_map(|(service, actions)| {
        actions
            .iter()
            .filter(|it| gain.pattern.covers(it))
            .map(move |it| (service, it))
    }));
    powerful.sort_unstable();
    for (service, action) in powerful {
        if let Some(request) = find(action, service, !is_wildcard)? {
            return Ok(Some((Grade::new(Medium, rule, ""), request)));
        }
    }
    Ok(None)
}

/// Whether an action is allowed afterwards, and the gains for it: each an index, with a request.
type Reach = (bool, Vec<(usize, Request)>);

/// Raises the gains that complete a way to escalate.
fn escalation<'s>(
    comparison: &Comparison<'s>,
    way: &[(&'static str, Pattern)],
    gains: &[Gain<'s>],
    graded: &mut [Graded<'s>],
    found: &mut HashMap<(&'static str, bool, &'static str), Reach>,
) -> Result<(), TooComplex> {
    let is_listed = |action: &Pattern| {
        let action = [action.most_general()];
        comparison
            .new
            .statements
            .iter()
            .any(|it| it.admits(&Dimension::Action, &action))
    };
    if !way.iter().all(|it| is_listed(&it.1)) {
        return Ok(());
    }
    let receiver = way
        .iter()
        .map(|it| service(it.0))
        .find(|it| *it != "iam")
        .unwrap_or_default();
    for is_wide in [true, false] {
        let keys = way
            .iter()
            .map(|it| (it.0, is_wide, if it.0 == PASS_ROLE { receiver } else { "" }));
        for (key, (name, action)) in keys.clone().zip(way) {
            if let Entry::Vacant(entry) = found.entry(key) {
                let among = |dimension: &Dimension, value: &str| match dimension {
                    Dimension::Key(key) if key == "iam:passedtoservice" => {
                        is_open(value) || !receiver.is_empty() && value.starts_with(receiver)
                    }
                    _ => is_within(dimension, value, service(name), is_wide),
                };
                entry.insert(reach(comparison, action, gains, &among)?);
            }
        }
        if !keys.clone().all(|key| found[&key].0) {
            continue;
        }
        for (at, request) in keys.flat_map(|key| &found[&key].1) {
            let gain = &gains[*at];
            let rule = match () {
                _ if !gain.pattern.is_literal() => Rule::WildcardAction,
                _ if gain.action.eq_ignore_ascii_case(PASS_ROLE) => Rule::PassRole,
                _ if is_wide => Rule::WildcardResource,
                _ => Rule::NewAccess,
            };
            let severity = if is_wide { High } else { Medium };
            if severity > graded[*at].grade.severity {
                let grade = Grade::new(severity, rule, "is a way to gain more rights");
                graded[*at] = Graded::new(grade, gain, request.clone());
            }
        }
    }
    Ok(())
}

fn reach(
    comparison: &Comparison,
    action: &Pattern,
    gains: &[Gain],
    among: super::comparison::Among,
) -> Result<Reach, TooComplex> {
    let mut gained = Vec::new();
    for (at, gain) in gains
        .iter()
        .enumerate()
        .filter(|it| it.1.pattern.covers(action))
    {
        gained.extend(
            comparison
                .gained(action, Some(gain.statement), among)?
                .map(|it| (at, it)),
        );
    }
    Ok((
        !gained.is_empty() || comparison.allows(action, among)?,
        gained,
    ))
}

/// Whether a value fits a service's actions. If `is_wide`, it must also single nothing out.
fn is_within(dimension: &Dimension, value: &str, service: &str, is_wide: bool) -> bool {
    match dimension {
        Dimension::Resource => {
            let arn = readable(value);
            let own = arn.split(':').nth(2).unwrap_or("*");
            let fits = own.contains(['*', '$'])
                || own.eq_ignore_ascii_case(service)
                || matches!(
                    (service, own),
                    ("sts", "iam") | ("ssm" | "ec2-instance-connect", "ec2") | ("rds-data", "rds")
                );
            // AWS's own policies can't be changed.
            fits && !arn.contains(":iam::aws:") && (!is_wide || is_every_resource(&arn))
        }
        Dimension::Key(key) if TIMES.contains(&&**key) => value >= RECENT_YEAR,
        Dimension::Key(key) if is_wide => {
            readable(value) == "*" || MANNERS.iter().any(|it| key.starts_with(it))
        }
        _ => true,
    }
}

fn is_on_everything(request: &Request) -> bool {
    request
        .get(&Dimension::Resource)
        .iter()
        .all(|it| is_every_resource(&readable(it)))
}

/// `*`, or an ARN that names no resource, such as `arn:aws:s3:::*` or `arn:aws:iam::1:role/*`.
fn is_every_resource(resource: &str) -> bool {
    match Vec::from_iter(resource.splitn(6, ':'))[..] {
        [_, _, "s3", _, _, name] => matches!(name, "*" | "*/*"),
        [_, _, _, _, _, name] => {
            name == "*"
                || name
                    .split_once(['/', ':'])
                    .is_some_and(|(kind, id)| id == "*" && !kind.contains('$'))
        }
        ref parts => parts.last() == Some(&"*"),
    }
}
