//! Protocols and ports, on one axis: a protocol's number, then 16 bits of port.
//!
//! Nothing listens on port 0, so alone it stands for ports that the plan doesn't show.

use super::traffic::Span;
use crate::analysis::findings::sentence::{Sentence, list, quote, sentence};
use crate::analysis::findings::values::{each, is_opaque};
use crate::value::Value;

const LAST_PORT: u128 = 0xffff;
const ALL_PORTS: Span = Span(0, LAST_PORT);
const UNKNOWN_PORTS: Span = Span(0, 0);
const ICMP: u128 = 1;
const TCP: u128 = 6;
const UDP: u128 = 17;
const ICMP_V6: u128 = 58;
pub const EVERYTHING: Span = Span(0, 0xff_ffff);
/// What a server's own firewall opens, which has no ports.
pub const SERVER: Span = Span(0x100_0000, 0x100_0000);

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

/// Of a rule, or of one of its blocks that has a protocol and ports.
pub fn read(service: &Value) -> Vec<Span> {
    if is_opaque(service) {
        return vec![on(TCP, UNKNOWN_PORTS)];
    }
    let name = ["protocol", "ip_protocol"]
        .map(|name| service.at(name))
        .into_iter()
        .find(|it| !it.is_blank());
    let name = name.map_or("*".into(), |it| match it.as_i64() {
        Some(number) => number.to_string(),
        None => it.as_str().unwrap_or("tcp").to_ascii_lowercase(),
    });
    let whole = |protocol| vec![on(protocol, ALL_PORTS)];
    let ports = read_ports(service);
    let protocols: &[u128] = match &*name {
        // AWS ignores the ports of such a rule.
        "-1" | "all" => return vec![EVERYTHING],
        "*" | "any" if ports == [ALL_PORTS] => return vec![EVERYTHING],
        "*" | "any" => &[TCP, UDP],
        "tcp" | "6" => &[TCP],
        "udp" | "17" => &[UDP],
        "icmp" => return whole(ICMP),
        "icmpv6" | "ipv6-icmp" => return whole(ICMP_V6),
        "ipip" => return whole(4),
        "gre" => return whole(47),
        "esp" => return whole(50),
        "ah" => return whole(51),
        "sctp" => return whole(132),
        other => match other.parse::<u8>() {
            Ok(number) => return whole(number.into()),
            Err(_) => &[TCP],
        },
    };
    protocols
        .iter()
        .flat_map(|&protocol| ports.iter().map(move |&it| on(protocol, it)))
        .collect()
}

/// One port of a Kubernetes service.
pub fn read_listener(listener: &Value) -> Span {
    let protocol = if listener.text_at("protocol") == "UDP" {
        UDP
    } else {
        TCP
    };
    on(
        protocol,
        parse(listener.at("port")).unwrap_or(UNKNOWN_PORTS),
    )
}

fn on(protocol: u128, ports: Span) -> Span {
    Span(protocol << 16 | ports.0, protocol << 16 | ports.1)
}

fn read_ports(service: &Value) -> Vec<Span> {
    let whole_from_one = |it: Span| {
        if it == Span(1, LAST_PORT) {
            ALL_PORTS
        } else {
            it
        }
    };
    for names in PORT_BOUNDS {
        let bounds = names.map(|name| service.at(name));
        match bounds.map(parse) {
            // OpenStack means every port by it, and AWS none.
            [Some(Span(0, 0)), Some(Span(0, 0))] if names[0] == "port_range_min" => break,
            [Some(Span(0, 0)), Some(Span(0, 0))] => return Vec::new(),
            [Some(first), Some(last)] => {
                return vec![whole_from_one(Span(
                    first.0.min(last.0),
                    last.1.max(first.0),
                ))];
            }
            _ if bounds.iter().any(|it| !it.is_blank()) => return vec![UNKNOWN_PORTS],
            _ => {}
        }
    }
    let listed = PORT_LISTS.iter().flat_map(|name| each(service.at(name)));
    let listed = listed.filter(|it| !it.is_blank());
    let ports = Vec::from_iter(listed.map(|it| parse(it).map_or(UNKNOWN_PORTS, whole_from_one)));
    if ports.is_empty() {
        vec![ALL_PORTS]
    } else {
        ports
    }
}

/// `22`, `"22"`, `"8000-8100"` or `"*"`.
fn parse(value: &Value) -> Option<Span> {
    if let Some(port) = value.as_i64() {
        return Some(u16::try_from(port).map_or(ALL_PORTS, |port| Span(port.into(), port.into())));
    }
    match value.as_str()? {
        "*" | "all" | "any" => Some(ALL_PORTS),
        text => {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let [first, last] = [first, last].map(|it| it.trim().parse::<u16>().ok());
            Some(Span(first?.min(last?).into(), first?.max(last?).into()))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Service {
    Server,
    Tcp(Span),
    Udp(Span),
    UnknownPorts,
    Icmp,
    OtherProtocol,
}

/// Merges spans, and cuts them where the protocol changes.
pub fn split(mut spans: Vec<Span>) -> Vec<Service> {
    Span::merge(&mut spans);
    let parts = spans.into_iter().flat_map(|span| {
        (span.0 >> 16..=span.1 >> 16).filter_map(move |it| span.meet(on(it, ALL_PORTS)))
    });
    let service = |part: Span| match (part.0 >> 16, Span(part.0 & LAST_PORT, part.1 & LAST_PORT)) {
        _ if part == SERVER => Service::Server,
        (TCP | UDP, UNKNOWN_PORTS) => Service::UnknownPorts,
        (TCP, ports) => Service::Tcp(ports),
        (UDP, ports) => Service::Udp(ports),
        (ICMP | ICMP_V6, _) => Service::Icmp,
        _ => Service::OtherProtocol,
    };
    parts.map(service).collect()
}

/// `port 22`, `ports 22 and 8000-8100`, `port 53 (UDP)`, `all ports`.
pub fn describe(services: &[Service]) -> Sentence {
    let (mut tcp, mut udp, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for service in services {
        match *service {
            Service::Tcp(ports) => tcp.push(ports),
            Service::Udp(ports) => udp.push(ports),
            Service::Server => others.push("the server".into()),
            Service::UnknownPorts => others.push("ports that the plan doesn't show".into()),
            Service::Icmp => others.push("ICMP".into()),
            Service::OtherProtocol => others.push("a protocol other than TCP and UDP".into()),
        }
    }
    if tcp == [ALL_PORTS] && udp == tcp {
        return describe_ports(&tcp);
    }
    let udp = (!udp.is_empty() && udp != tcp).then(|| sentence!("{} (UDP)", describe_ports(&udp)));
    let tcp = (!tcp.is_empty()).then(|| describe_ports(&tcp));
    list(tcp.into_iter().chain(udp).chain(others))
}

fn describe_ports(ports: &[Span]) -> Sentence {
    let spell = |&Span(first, last): &Span| match first == last {
        true => quote(first),
        false => sentence!("{}-{}", quote(first), quote(last)),
    };
    match ports {
        [ALL_PORTS] => "all ports".into(),
        [one] if one.0 == one.1 => sentence!("port {}", spell(one)),
        _ => sentence!("ports {}", list(ports.iter().map(spell))),
    }
}
