//! Where traffic comes from: addresses, or things with names such as groups and tags.

use std::net::IpAddr;

use ipnet::IpNet;

use super::traffic::Span;

const ALL_V4: Span = Span(0, u32::MAX as u128);
/// Azure's tag for all its customers' addresses.
pub const AZURE: &str = "AzureCloud";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    V4,
    V6,
    Names,
}

impl Space {
    /// How many of these addresses hosts on the internet can have, in 2^32nds of all that they can.
    pub fn public_share(self, addresses: Span) -> u128 {
        let (public, shift) = match self {
            // Up to multicast.
            Self::V4 => (Span(0, 0xdfff_ffff), 0),
            // 2000::/3
            Self::V6 => (Span(1 << 125, (1 << 126) - 1), 93),
            Self::Names => return 0,
        };
        addresses
            .meet(public)
            .map_or(0, |it| (it.1 - it.0 + 1) >> shift)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    Addresses(Space, Span),
    Name(String),
}

/// A range, an address, `first-last`, a word for everywhere, or else a name.
pub fn parse(text: &str) -> Vec<Source> {
    let is_word = |word: &&str| word.eq_ignore_ascii_case(text);
    let range = match text.trim() {
        _ if ["*", "any", "internet"].iter().any(is_word) => {
            return [parse("0.0.0.0/0"), parse("::/0")].concat();
        }
        // The firewalls of Azure's databases say it so.
        "0.0.0.0" | "0.0.0.0-0.0.0.0" => return vec![Source::Name(AZURE.into())],
        text if text.ends_with("/0") && !text.contains(':') => Some((Space::V4, ALL_V4)),
        text => addresses(text),
    };
    match range {
        // Every group and tag is somewhere in it.
        Some((Space::V4, ALL_V4)) => vec![
            Source::Addresses(Space::V4, ALL_V4),
            Source::Addresses(Space::Names, Span::ALL),
        ],
        Some((space, span)) => vec![Source::Addresses(space, span)],
        None => vec![Source::Name(text.into())],
    }
}

fn addresses(text: &str) -> Option<(Space, Span)> {
    let (first, last): (IpAddr, IpAddr) = match text.parse::<IpNet>() {
        Ok(net) => (net.network(), net.broadcast()),
        Err(_) => {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            (first.parse().ok()?, last.parse().ok()?)
        }
    };
    match (first, last) {
        _ if first > last => None,
        (IpAddr::V4(a), IpAddr::V4(b)) => {
            Some((Space::V4, Span(a.to_bits().into(), b.to_bits().into())))
        }
        (IpAddr::V6(a), IpAddr::V6(b)) => Some((Space::V6, Span(a.to_bits(), b.to_bits()))),
        _ => None,
    }
}
