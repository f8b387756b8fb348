//! Reads firewall rules and load balancers, however a provider spells them.

use super::ports::{Family, Ports, families};
use super::values::{each, is_opaque, only, texts};
use crate::value::Value;

pub const SOURCES: [&str; 16] = [
    "cidr_blocks",
    "ipv6_cidr_blocks",
    "cidr_block",
    "ipv6_cidr_block",
    "cidr_ipv4",
    "cidr_ipv6",
    "cidrs",
    "ipv6_cidrs",
    "cidr",
    "source_ranges",
    "source_range",
    "src_ip_ranges",
    "source_address_prefix",
    "source_address_prefixes",
    "source_addresses",
    "remote_ip_prefix",
];
pub const PORT_LISTS: [&str; 5] = [
    "ports",
    "port",
    "port_range",
    "destination_port_range",
    "destination_port_ranges",
];
pub const PORT_BOUNDS: [[&str; 2]; 2] = [
    ["from_port", "to_port"],
    ["port_range_min", "port_range_max"],
];
pub const DIRECTIONS: [&str; 2] = ["direction", "type"];
pub const EFFECTS: [&str; 3] = ["access", "action", "rule_action"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Protocol {
    Any,
    Tcp,
    Udp,
    Icmp,
    Other,
}

/// What one rule lets in over one protocol.
pub struct Opening<'v> {
    pub attribute: &'v str,
    pub sources: Vec<&'v str>,
    pub protocol: Protocol,
    /// Empty if the plan doesn't say.
    pub ports: Vec<Ports>,
}

impl Opening<'_> {
    pub fn families(&self) -> impl Iterator<Item = Family> {
        let is_open = |family: &Family| {
            self.sources
                .iter()
                .any(|source| families(source).contains(family))
        };
        [Family::V4, Family::V6].into_iter().filter(is_open)
    }
}

pub fn lets_in(rule: &Value) -> bool {
    let says = |names: &[&str], words: &[&str]| {
        names.iter().any(|name| {
            words
                .iter()
                .any(|word| rule.text_at(name).eq_ignore_ascii_case(word))
        })
    };
    !(says(&DIRECTIONS, &["egress", "outbound", "out"])
        || says(&EFFECTS, &["deny", "drop", "reject", "goto_next"])
        || rule.at("egress").is_true()
        || rule.at("disabled").is_true()
        || !rule.at("deny").is_blank())
}

pub fn read_rule<'v>(rule: &'v Value, block: Option<&'v str>, found: &mut Vec<Opening<'v>>) {
    if !lets_in(rule) {
        return;
    }
    let (scope, block) = match only(rule.at("match")) {
        Value::Null => (rule, block),
        scope => (scope, block.or(Some("match"))),
    };
    let sources: Vec<_> = SOURCES
        .iter()
        .flat_map(|name| texts(scope.at(name)))
        .collect();
    let is_open = |name: &&str| texts(scope.at(name)).any(|source| !families(source).is_empty());
    let attribute = block
        .or(SOURCES.into_iter().find(is_open))
        .unwrap_or_default();
    let mut by_protocol: Vec<(Protocol, Vec<Ports>)> = Vec::new();
    let listed = ["allow", "layer4_configs"].map(|name| each(scope.at(name)));
    for service in listed
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or(each(scope))
    {
        let (protocol, ports) = read_ports(service);
        match by_protocol.iter_mut().find(|(known, _)| *known == protocol) {
            Some((_, known)) => known.extend(ports),
            None => by_protocol.push((protocol, ports)),
        }
    }
    for (protocol, ports) in by_protocol {
        found.push(Opening {
            attribute,
            sources: sources.clone(),
            protocol,
            ports,
        });
    }
}

fn read_ports(service: &Value) -> (Protocol, Vec<Ports>) {
    if is_opaque(service) {
        return (Protocol::Any, Vec::new());
    }
    let name = ["protocol", "ip_protocol"]
        .iter()
        .find_map(|name| texts(service.at(name)).next());
    let protocol = match &*name.unwrap_or("*").to_ascii_lowercase() {
        // AWS ignores the ports of such a rule.
        "-1" | "all" => return (Protocol::Any, vec![Ports::ALL]),
        "icmp" | "icmpv6" | "ipv6-icmp" | "1" | "58" => return (Protocol::Icmp, vec![Ports::ALL]),
        "*" | "any" => Protocol::Any,
        "tcp" | "6" => Protocol::Tcp,
        "udp" | "17" => Protocol::Udp,
        _ => return (Protocol::Other, vec![Ports::ALL]),
    };
    for bounds in PORT_BOUNDS {
        let bounds = bounds.map(|name| service.at(name));
        match bounds.map(Ports::parse) {
            [Some(Ports(0, 0)), Some(Ports(0, 0))] if service.get("port_range_min").is_some() => {
                break;
            }
            [Some(first), Some(last)] => return (protocol, vec![Ports(first.0, last.1)]),
            _ if bounds.into_iter().any(is_opaque) => return (protocol, Vec::new()),
            _ => {}
        }
    }
    let listed = PORT_LISTS.iter().flat_map(|name| each(service.at(name)));
    let listed: Vec<_> = listed.filter(|ports| !ports.is_blank()).collect();
    if listed.is_empty() {
        return (protocol, vec![Ports::ALL]);
    }
    (
        protocol,
        listed.into_iter().filter_map(Ports::parse).collect(),
    )
}

/// A Kubernetes service, in the provider's spelling or a manifest's.
pub fn read_service<'v>(service: &'v Value, attribute: &'v str, found: &mut Vec<Opening<'v>>) {
    let spec = only(service.at("spec"));
    let annotations = only(service.at("metadata")).at("annotations").members();
    let is_internal = annotations.iter().any(|(key, value)| {
        let value = value.as_str().unwrap_or_default();
        key.contains("balancer")
            && (value.eq_ignore_ascii_case("internal")
                || key.ends_with("internal") && value != "false")
    });
    let either = |names: [&str; 2]| names.map(|name| each(spec.at(name))).into_iter().flatten();
    if spec.text_at("type") != "LoadBalancer" || is_internal {
        return;
    }
    let ranges: Vec<_> =
        either(["load_balancer_source_ranges", "loadBalancerSourceRanges"]).collect();
    let sources = match &*ranges {
        [] => vec!["0.0.0.0/0"],
        ranges => ranges.iter().filter_map(|range| range.as_str()).collect(),
    };
    let ports = either(["port", "ports"])
        .filter_map(|port| Ports::parse(port.at("port")))
        .collect();
    found.push(Opening {
        attribute,
        sources,
        protocol: Protocol::Any,
        ports,
    });
}
