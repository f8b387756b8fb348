//! Traffic that a firewall let through, and no longer does.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::guards::{self, Guard};
use super::rules::{self, Direction, Effect, Rule};
use super::services::{self, Service};
use super::sources::{Source, Space};
use super::traffic::Span;
use super::{INTERNET, describe, is_azure, other_addresses, source};
use crate::analysis::findings::breakage::Departures;
use crate::analysis::findings::rule::Rule::Outage;
use crate::analysis::findings::sentence::{list, sentence};
use crate::analysis::findings::{Judgement, Severity};
use crate::error::Result;
use crate::model::{Action, Change, Plan};
use crate::value::hole;

/// Ports that are closed to the internet on purpose: remote shells, file shares and databases.
const PRIVATE_PORTS: [u128; 15] = [
    21, 22, 23, 445, 1433, 1521, 2375, 3306, 3389, 5432, 5900, 6379, 9200, 11211, 27017,
];
/// A rule is compared with at most this many new ones, to tell whether it only narrows.
const MOST_COMPARED: usize = 200;

pub fn judge(plan: &Plan, changes: &[Change], inbound: &[Guard]) -> Result<Vec<Judgement>> {
    if changes.iter().all(|it| it.action() == Action::Create) {
        return Ok(Vec::new());
    }
    let outbound = guards::collect(changes, Direction::Out);
    let (mut departures, mut found) = (None, Vec::new());
    for (direction, guards) in [(Direction::In, inbound), (Direction::Out, &outbound)] {
        for guard in guards
            .iter()
            .filter(|it| !it.is_destroyed() && !it.is_vague)
        {
            let flows = guards::difference(&guard.before, &guard.after);
            if flows.is_empty() {
                continue;
            }
            let departures = match &mut departures {
                Some(departures) => departures,
                None => departures.insert(Departures::new(plan)?),
            };
            found.extend(judge_guard(guard, &flows, direction, departures));
        }
    }
    Ok(found)
}

fn judge_guard(
    guard: &Guard,
    flows: &[guards::Flow],
    direction: Direction,
    departures: &Departures,
) -> Vec<Judgement> {
    let had: HashSet<_> = guard.before.iter().map(|it| &it.effect).collect();
    let added = guard
        .after
        .iter()
        .filter(|it| it.effect.allows && !had.contains(&it.effect));
    let added = Vec::from_iter(added.take(MOST_COMPARED).map(|it| &it.effect));
    // A group's own list repeats the rules that are resources.
    let separate = guard
        .before
        .iter()
        .filter(|it| rules::is_separate(it.change.type_name()));
    let separate: HashMap<_, _> = separate.map(|it| (&it.effect, it)).collect();
    let mut losses: BTreeMap<&str, (&Rule, Vec<_>)> = BTreeMap::new();
    for flow in flows {
        let rule = separate
            .get(&flow.allowed_by.effect)
            .copied()
            .unwrap_or(flow.allowed_by);
        let mut parents = guards::PARENTS
            .iter()
            .map(|it| rule.change.before().text_at(it));
        if departures.is_total
            || has_left(rule, departures)
            || parents.any(|it| departures.has_for_good(it))
        {
            continue;
        }
        let cause = flow
            .denied_by
            .filter(|it| !had.contains(&it.effect))
            .unwrap_or(rule);
        if departures.retires(rule.change)
            || is_tightening(rule, flow.area[1], direction, &added, guard)
        {
            continue;
        }
        let entry = losses
            .entry(cause.change.address())
            .or_insert((cause, Vec::new()));
        entry.1.push((rule, flow.area[1]));
    }
    let judged = losses.into_values().map(|(cause, lost)| {
        let mut by_source: BTreeMap<&str, (&Rule, Vec<Span>)> = BTreeMap::new();
        for &(rule, span) in &lost {
            by_source
                .entry(&rule.written)
                .or_insert((rule, Vec::new()))
                .1
                .push(span);
        }
        let parts = by_source
            .into_values()
            .map(|(rule, spans)| match direction {
                Direction::In => sentence!("from {} to {}", source(rule), describe(spans)),
                Direction::Out => sentence!("to {} on {}", source(rule), describe(spans)),
            });
        let noun = if direction == Direction::In {
            "Ingress"
        } else {
            "Egress"
        };
        let said = sentence!("{} is no longer allowed {}.", noun, list(parts));
        Judgement {
            quoted: other_addresses(cause.change, lost.iter().map(|it| it.0)),
            ..Judgement::new(
                cause.change.address(),
                Outage.name(),
                Severity::Medium,
                cause.attribute,
                said,
            )
        }
    });
    judged.collect()
}

/// Whether its source goes too. A group that is replaced still has its members, but a range is another.
fn has_left(rule: &Rule, departures: &Departures) -> bool {
    match rule.effect.source {
        Source::Addresses(..) => departures.has(&rule.written),
        Source::Name(_) => departures.has_for_good(&rule.written),
    }
}

/// Whether the rule is only cut down to what is needed, or had let everybody in where nobody belongs.
fn is_tightening(
    rule: &Rule,
    lost: Span,
    direction: Direction,
    added: &[&Effect],
    guard: &Guard,
) -> bool {
    let old = &rule.effect;
    let is_everybody = match old.source {
        Source::Addresses(Space::Names, _) => true,
        Source::Addresses(space, span) => space.public_share(span) >= INTERNET,
        Source::Name(_) => is_azure(rule),
    };
    let is_narrowed = added.iter().any(|new| {
        old.services.meet(new.services).is_some()
            && match (&old.source, &new.source) {
                (Source::Addresses(a, old), Source::Addresses(b, new)) => {
                    a == b && old.meet(*new).is_some() || is_everybody
                }
                // A range gives way to a group, or to one that isn't known yet.
                (Source::Addresses(..), Source::Name(name)) => {
                    is_everybody || hole::find(name).next().is_some()
                }
                (old, new) => old == new,
            }
    });
    // Most of Azure's servers admit everybody once their list is empty.
    let type_name = rule.change.type_name();
    let is_lifted = guard.after.is_empty()
        && type_name.starts_with("azurerm_")
        && old.services == services::SERVER
        && !rules::is_separate(type_name);
    let is_open = is_everybody && direction == Direction::In;
    let is_spare = |service: &Service| match *service {
        Service::Icmp => true,
        Service::Tcp(Span(80, 80) | Span(443, 443)) if is_open => false,
        Service::Tcp(ports) | Service::Udp(ports) if is_open => {
            is_narrowed || PRIVATE_PORTS.iter().any(|&it| ports.covers(Span(it, it)))
        }
        _ => is_narrowed || is_open,
    };
    let all_spare = |span| services::split(vec![span]).iter().all(is_spare);
    is_lifted || all_spare(old.services) || all_spare(lost)
}
