//! Traffic that a plan newly lets in or keeps out, over all the resources that hold a firewall's rules.

mod closed;
mod guards;
mod rules;
mod services;
mod sources;
mod traffic;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::infrastructure::{self, Infrastructure};
use super::rule::Rule::{NewAccess, OpenIngress};
use super::sentence::{Sentence, list, quote, sentence};
use super::{Judgement, Severity};
use crate::error::Result;
use crate::model::Change;
use guards::{Flow, Guard};
use rules::{Direction, Rule};
pub use rules::{RULE_BLOCKS, SOURCES, is_rule, lets_in};
use services::Service;
use sources::{Source, Space};
use traffic::Span;

#[cfg(test)]
pub const ATTRIBUTES: [&[&str]; 6] = [
    &RULE_BLOCKS,
    &SOURCES,
    &services::PORT_LISTS,
    services::PORT_BOUNDS.as_flattened(),
    &rules::DIRECTIONS,
    &rules::EFFECTS,
];

/// Sources are the internet when they add up to an eighth of it, as a /3 does.
const INTERNET: u128 = 1 << 29;
/// A source narrower than a /12 is no part of such a sum.
const WIDE: u128 = 1 << 20;

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let changes = infrastructure.of_types(rules::has_rules)?;
    let guards = guards::collect(&changes, Direction::In);
    let mut found = Vec::from_iter(guards.iter().flat_map(judge_guard));
    // In drift, a group's list also loses the rules that the last apply destroyed.
    if infrastructure.span == infrastructure::Span::Plan {
        found.extend(closed::judge(infrastructure.plan, &changes, &guards)?);
    }
    Ok(found)
}

/// The flows of one finding, each with the services that count.
type Opening<'f> = Vec<(&'f Flow<'f>, Span)>;

fn judge_guard(guard: &Guard) -> Vec<Judgement> {
    let flows = guards::difference(&guard.after, &guard.before);
    if flows.is_empty() {
        return Vec::new();
    }
    let open = [Space::V4, Space::V6].map(|space| open_services(&flows, space));
    let had: HashSet<_> = guard.before.iter().map(|it| &it.effect).collect();
    let mut exposures: BTreeMap<_, (&Change, Opening)> = BTreeMap::new();
    let mut others = Vec::new();
    for flow in &flows {
        let cause = flow
            .denied_by
            .filter(|_| had.contains(&flow.allowed_by.effect))
            .unwrap_or(flow.allowed_by);
        let spans = match flow.space {
            Space::Names if is_azure(flow.allowed_by) => vec![flow.area[1]],
            space if is_wide(flow.allowed_by) => flow.area[1]
                .within(&open[usize::from(space == Space::V6)])
                .collect(),
            _ => Vec::new(),
        };
        if spans.is_empty() {
            others.push((cause, flow));
        } else {
            let entry = exposures.entry((cause.change.address(), cause.attribute));
            entry
                .or_insert((cause.change, Vec::new()))
                .1
                .extend(spans.into_iter().map(|it| (flow, it)));
        }
    }
    let exposed = exposures
        .values()
        .flat_map(|it| &it.1)
        .map(|(it, _)| it.allowed_by);
    let exposed: HashSet<_> = exposed
        .map(|it| (it.change.address(), &it.written))
        .collect();
    others.retain(|(_, it)| {
        !exposed.contains(&(it.allowed_by.change.address(), &it.allowed_by.written))
    });
    let kept: HashSet<_> = guard.after.iter().map(|it| &it.effect).collect();
    let mut gone: HashMap<_, Vec<_>> = HashMap::default();
    for rule in guard
        .before
        .iter()
        .filter(|it| it.effect.allows && !kept.contains(&it.effect))
    {
        gone.entry(rule.change.address()).or_default().push(rule);
    }
    let found = exposures
        .iter()
        .map(|(&(address, attribute), (change, opening))| {
            exposure(
                change,
                attribute,
                opening,
                gone.get(address).map_or(&[], |it| it),
            )
        });
    found.chain(other_access(&others)).collect()
}

fn is_wide(rule: &Rule) -> bool {
    matches!(rule.effect.source, Source::Addresses(space, span) if space.public_share(span) >= WIDE)
}

fn is_azure(rule: &Rule) -> bool {
    matches!(&rule.effect.source, Source::Name(name) if name == sources::AZURE)
}

/// The services whose new sources add up to the internet.
fn open_services(flows: &[Flow], space: Space) -> Vec<Span> {
    let mut by_services: HashMap<Span, Vec<Span>> = HashMap::default();
    for flow in flows
        .iter()
        .filter(|it| it.space == space && is_wide(it.allowed_by))
    {
        by_services
            .entry(flow.area[1])
            .or_default()
            .push(flow.area[0]);
    }
    let mut steps: BTreeMap<u128, i128> = BTreeMap::new();
    for (services, mut addresses) in by_services {
        Span::merge(&mut addresses);
        let share = addresses
            .iter()
            .map(|it| space.public_share(*it))
            .sum::<u128>() as i128;
        *steps.entry(services.0).or_default() += share;
        *steps.entry(services.1 + 1).or_default() -= share;
    }
    let (mut open, mut share) = (Vec::new(), 0);
    for ((&first, step), &next) in steps.iter().zip(steps.keys().skip(1)) {
        share += step;
        if share >= INTERNET as i128 {
            open.push(Span(first, next - 1));
        }
    }
    Span::merge(&mut open);
    open
}

/// It names the services of the highest severity, so that port 443 doesn't crowd out port 22.
fn exposure(change: &Change, attribute: &str, opening: &Opening, gone: &[&Rule]) -> Judgement {
    let rules = || opening.iter().map(|(flow, _)| flow.allowed_by);
    let mut spans = Vec::from_iter(opening.iter().map(|it| it.1));
    Span::merge(&mut spans);
    let mut services = services::split(spans.clone());
    let highest = services
        .iter()
        .map(|it| service_severity(change, *it))
        .max()
        .unwrap_or(Severity::Low);
    services.retain(|it| service_severity(change, *it) == highest);
    let is_default =
        rules::is_cluster(change.type_name()) && rules().all(|it| it.written.is_empty());
    let severity = match change.before().is_null() {
        // These start open.
        true if is_default || change.type_name() == "aws_default_network_acl" => Severity::Low,
        _ if rules().all(is_azure) => highest.min(Severity::Medium),
        _ => highest,
    };
    let sources: HashSet<_> = rules().map(|it| &it.effect.source).collect();
    let (same_source, other_source): (Vec<&Rule>, Vec<_>) = gone
        .iter()
        .filter(|it| !matches!(it.effect.source, Source::Addresses(Space::Names, _)))
        .partition(|it| sources.contains(&it.effect.source));
    let former = other_source
        .into_iter()
        .filter(|it| it.effect.services.within(&spans).next().is_some());
    let former = Vec::from_iter(former.map(source));
    let was = if !former.is_empty() {
        sentence!(" (was from {})", list(former))
    } else if !same_source.is_empty() {
        sentence!(
            " (was {})",
            describe(same_source.iter().map(|it| it.effect.services))
        )
    } else if opening.iter().all(|(flow, _)| flow.denied_by.is_some()) {
        " (a rule had denied it)".into()
    } else {
        Sentence::default()
    };
    let from = list(rules().map(source)).of_kind("the whole internet");
    let said = sentence!(
        "Ingress from {} is opened to {}{}.",
        from,
        services::describe(&services),
        was
    );
    Judgement {
        quoted: other_addresses(change, rules()),
        ..Judgement::new(
            change.address(),
            OpenIngress.name(),
            severity,
            attribute,
            said,
        )
    }
}

fn service_severity(change: &Change, service: Service) -> Severity {
    let type_name = change.type_name();
    let is_acl = type_name.contains("network_acl");
    match service {
        // App Engine serves nothing but the web.
        _ if type_name == "google_app_engine_firewall_rule" => Severity::Low,
        Service::Icmp => Severity::Low,
        Service::Tcp(ports) | Service::Udp(ports) => match ports {
            Span(80, 80) | Span(443, 443) => Severity::Low,
            // An ACL keeps no state, so replies need the high ports.
            Span(1024.., 60999..) if is_acl => Severity::Low,
            _ if is_acl => Severity::Medium,
            _ => Severity::High,
        },
        Service::Server if !rules::is_cluster(type_name) => Severity::High,
        Service::Server | Service::UnknownPorts | Service::OtherProtocol => Severity::Medium,
    }
}

/// One finding for all that a guard newly lets in from elsewhere than the internet.
fn other_access(flows: &[(&Rule, &Flow)]) -> Option<Judgement> {
    let first = flows
        .iter()
        .map(|it| it.0)
        .min_by_key(|it| it.change.address())?;
    let mut by_source: BTreeMap<&str, (&Rule, Vec<Span>)> = BTreeMap::new();
    for (_, flow) in flows {
        let entry = by_source.entry(&flow.allowed_by.written);
        entry
            .or_insert((flow.allowed_by, Vec::new()))
            .1
            .push(flow.area[1]);
    }
    let gains = by_source
        .into_values()
        .map(|(rule, spans)| sentence!("from {} to {}", source(rule), describe(spans)));
    let said = sentence!("Ingress is now allowed {}.", list(gains));
    Some(Judgement {
        quoted: other_addresses(first.change, flows.iter().map(|it| it.1.allowed_by)),
        ..Judgement::new(
            first.change.address(),
            NewAccess.name(),
            Severity::Low,
            first.attribute,
            said,
        )
    })
}

fn describe(spans: impl IntoIterator<Item = Span>) -> Sentence {
    services::describe(&services::split(spans.into_iter().collect()))
}

fn source(rule: &Rule) -> Sentence {
    match &*rule.written {
        "" => "any address".into(),
        _ if is_azure(rule) => "every Azure customer".into(),
        // Each end is a value of its own, and may be a secret.
        text if rule.attribute.starts_with("start_ip") => {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            sentence!("{}-{}", quote(first), quote(last))
        }
        text => quote(text),
    }
}

fn other_addresses<'r>(change: &Change, rules: impl Iterator<Item = &'r Rule<'r>>) -> Vec<String> {
    let mut addresses = Vec::from_iter(
        rules
            .map(|it| it.change.address())
            .filter(|it| *it != change.address()),
    );
    addresses.sort_unstable();
    addresses.dedup();
    addresses.into_iter().map(String::from).collect()
}
