//! Traffic from the whole internet that the old object did not let in.

use foldhash::HashMap;

use super::Judgements;
use super::Severity;
use super::openings::{Opening, Protocol, read_rule, read_service};
use super::ports::{Family, Ports, families};
use super::rule::Rule;
use super::sentence::{Sentence, quote, quotes, sentence};
use super::types::ends_with_words;
use super::values::each;
use crate::model::Change;
use crate::value::Value;

/// A type whose name ends so is one rule.
const RULE_TYPES: [&str; 9] = [
    "security_group_rule",
    "ingress_rule",
    "network_acl_rule",
    "security_rule",
    "secgroup_rule",
    "firewall",
    "firewall_rule",
    "firewall_policy_rule",
    "security_group_ingress",
];
/// Blocks that are one rule each.
pub const RULE_BLOCKS: [&str; 3] = ["ingress", "security_rule", "port_info"];

pub fn judge(change: &Change, out: &mut Judgements) {
    let (old, new, type_name) = (change.before(), change.after(), change.type_name());
    let is_rule = is_rule(type_name);
    if is_rule {
        address_span(old, new, out);
    }
    let [before, after] = [(old, new), (new, old)].map(|(object, other)| {
        let mut found = Vec::new();
        if is_rule {
            read_rule(object, None, &mut found);
        }
        for name in RULE_BLOCKS
            .into_iter()
            .filter(|name| object.at(name) != other.at(name))
        {
            for rule in each(object.at(name)) {
                read_rule(rule, Some(name), &mut found);
            }
        }
        if ends_with_words(type_name, "kubernetes_service") {
            read_service(object, "spec", &mut found);
        } else if type_name == "kubernetes_manifest" {
            read_service(object.at("manifest"), "manifest", &mut found);
        }
        found
    });
    if !after.is_empty() {
        compare(&before, &after, type_name, out);
    }
}

pub fn is_rule(type_name: &str) -> bool {
    RULE_TYPES
        .iter()
        .any(|words| ends_with_words(type_name, words))
}

fn compare(before: &[Opening], after: &[Opening], type_name: &str, out: &mut Judgements) {
    let mut open: HashMap<(Family, Protocol), Vec<Ports>> = HashMap::default();
    let mut former: HashMap<&[Ports], Vec<&str>> = HashMap::default();
    for opening in before {
        former
            .entry(&opening.ports)
            .or_default()
            .extend(&opening.sources);
        for family in opening.families() {
            for protocol in [
                Protocol::Any,
                Protocol::Tcp,
                Protocol::Udp,
                Protocol::Icmp,
                Protocol::Other,
            ] {
                if opening.protocol == protocol || opening.protocol == Protocol::Any {
                    open.entry((family, protocol))
                        .or_default()
                        .extend(&opening.ports);
                }
            }
        }
    }
    open.values_mut().for_each(Ports::merge);
    let former: HashMap<_, _> = former
        .into_iter()
        .filter(|(_, sources)| !sources.is_empty())
        .map(|(ports, sources)| (ports, quotes(sources)))
        .collect();
    for opening in after {
        let (mut gained, mut widened, mut is_unknown) = (Vec::new(), Vec::new(), false);
        for family in opening.families() {
            let was_open = open.get(&(family, opening.protocol));
            is_unknown |= opening.ports.is_empty() && was_open.is_none();
            for &ports in &opening.ports {
                match was_open.and_then(|ranges| ports.overlap(ranges)) {
                    Some(old) if old.0 <= ports.0.max(1) && ports.1 <= old.1 => {}
                    old => {
                        gained.push(ports);
                        widened.extend(old);
                    }
                }
            }
        }
        if gained.is_empty() && !is_unknown {
            continue;
        }
        // One rule that moves to another port.
        if let ([old], [_], true) = (before, after, widened.is_empty())
            && opening.ports.len() == 1
            && old.ports != opening.ports
            && old.families().next().is_some()
        {
            widened.clone_from(&old.ports);
        }
        Ports::merge(&mut gained);
        Ports::merge(&mut widened);
        let what = match opening.protocol {
            Protocol::Icmp => "ICMP".into(),
            Protocol::Other => "a protocol other than TCP and UDP".into(),
            _ if is_unknown => "ports that the plan doesn't show".into(),
            Protocol::Udp => sentence!("{} (UDP)", Ports::describe(&gained)),
            _ => Ports::describe(&gained),
        };
        let was = match former.get(&*opening.ports) {
            _ if !widened.is_empty() => sentence!(" (was {})", Ports::describe(&widened)),
            Some(sources) => sentence!(" (was from {})", sources.clone()),
            None => Sentence::default(),
        };
        let sources = (opening.sources.iter()).filter(|source| !families(source).is_empty());
        let sources = quotes(sources).of_kind("the whole internet");
        let is_acl = type_name.contains("network_acl");
        let severity = match opening.protocol {
            Protocol::Icmp => Severity::Low,
            _ if is_unknown => Severity::Medium,
            _ if gained.iter().all(|ports| ports.is_web()) => Severity::Low,
            // An ACL keeps no state, so replies need the high ports. The default one starts open.
            _ if is_acl
                && gained
                    .iter()
                    .all(|ports| ports.0 >= 1024 && ports.1 >= 60999) =>
            {
                Severity::Low
            }
            _ if type_name == "aws_default_network_acl" && before.is_empty() => Severity::Low,
            // App Engine serves nothing but the web.
            _ if type_name == "google_app_engine_firewall_rule" => Severity::Low,
            Protocol::Other => Severity::Medium,
            _ if is_acl => Severity::Medium,
            _ => Severity::High,
        };
        let message = sentence!("Ingress from {} is opened to {}{}.", sources, what, was);
        out.add(Rule::OpenIngress, severity, opening.attribute, message);
    }
}

/// The firewall of an Azure database has a first and a last address, and no ports.
fn address_span(old: &Value, new: &Value, out: &mut Judgements) {
    for [start, end] in [
        ["start_ip_address", "end_ip_address"],
        ["start_ip", "end_ip"],
    ] {
        let [before, after] = [old, new].map(|rule| (rule.text_at(start), rule.text_at(end)));
        let (severity, who) = match after {
            _ if before == after || before == ("0.0.0.0", "255.255.255.255") => continue,
            ("0.0.0.0" | "0.0.0.1" | "1.0.0.0", last) if last.starts_with("255.") => {
                (Severity::High, "every address")
            }
            ("0.0.0.0", "0.0.0.0") => (Severity::Medium, "every Azure customer"),
            _ => continue,
        };
        let was = match before {
            ("", _) => Sentence::default(),
            _ => sentence!(" (was {}-{})", quote(before.0), quote(before.1)),
        };
        let span = sentence!("{}-{}", quote(after.0), quote(after.1));
        out.add(
            Rule::OpenIngress,
            severity,
            start,
            sentence!("Ingress is opened to {}, {}{}.", who, span, was),
        );
    }
}
