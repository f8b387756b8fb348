//! Functions on IP addresses and CIDR blocks. None of them uses the network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use regorus::Value;

use super::{Function, Invalid, Outcome, array, check_count, elements, set, text};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("net.cidr_contains", 2, contains),
    ("net.cidr_contains_matches", 2, contains_matches),
    ("net.cidr_expand", 1, expand),
    ("net.cidr_intersects", 2, intersects),
    ("net.cidr_is_valid", 1, |a| Ok(Span::block(&a[0]).is_ok().into())),
    ("net.cidr_merge", 1, merge),
    ("net.cidr_overlap", 2, contains),
];

/// Consecutive addresses of one family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    /// How many bits an address has.
    width: u32,
    first: u128,
    last: u128,
}

/// A number whose lowest `bits` bits are set.
fn ones(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

impl Span {
    /// Go takes an IPv4 address that is written as IPv6 for the IPv4 address.
    fn new(address: IpAddr, host_bits: u32) -> Self {
        let (width, bits) = match if host_bits <= 32 {
            address.to_canonical()
        } else {
            address
        } {
            IpAddr::V4(address) => (32, address.to_bits().into()),
            IpAddr::V6(address) => (128, address.to_bits()),
        };
        Self {
            width,
            first: bits & !ones(host_bits),
            last: bits | ones(host_bits),
        }
    }

    fn block(value: &Value) -> Outcome<Self> {
        let (address, prefix) = text(value)?.split_once('/').ok_or(Invalid)?;
        let address: IpAddr = address.parse().map_err(|_| Invalid)?;
        let width: u32 = if address.is_ipv4() { 32 } else { 128 };
        let prefix = prefix.parse().ok().filter(|_| !prefix.starts_with('+'));
        let host_bits = prefix.and_then(|prefix| width.checked_sub(prefix));
        Ok(Self::new(address, host_bits.ok_or(Invalid)?))
    }

    fn block_or_address(value: &Value) -> Outcome<Self> {
        text(value)?
            .parse()
            .map_or_else(|_| Self::block(value), |address| Ok(Self::new(address, 0)))
    }

    fn contains(self, other: Self) -> bool {
        self.width == other.width && self.first <= other.first && other.last <= self.last
    }

    fn address(self, bits: u128) -> String {
        match self.width {
            32 => Ipv4Addr::from_bits(bits as u32).to_string(),
            _ => Ipv6Addr::from_bits(bits).to_string(),
        }
    }

    /// The fewest blocks that hold exactly these addresses.
    fn blocks(self) -> Vec<String> {
        let mut blocks = Vec::new();
        let mut first = self.first;
        loop {
            let mut host_bits = first.trailing_zeros().min(self.width);
            while first | ones(host_bits) > self.last {
                host_bits -= 1;
            }
            blocks.push(format!(
                "{}/{}",
                self.address(first),
                self.width - host_bits
            ));
            match first | ones(host_bits) {
                last if last == self.last => return blocks,
                last => first = last + 1,
            }
        }
    }
}

fn contains(arguments: &[Value]) -> Outcome {
    Ok(Span::block(&arguments[0])?
        .contains(Span::block_or_address(&arguments[1])?)
        .into())
}

fn intersects(arguments: &[Value]) -> Outcome {
    let (a, b) = (Span::block(&arguments[0])?, Span::block(&arguments[1])?);
    Ok((a.contains(b) || b.contains(a)).into())
}

fn expand(arguments: &[Value]) -> Outcome {
    let block = Span::block(&arguments[0])?;
    check_count((block.last - block.first).saturating_add(1))?;
    Ok(set(
        (block.first..=block.last).map(|bits| block.address(bits))
    ))
}

/// Each entry's key in the result, and its text. An entry may be an array that starts with it.
fn entries(value: &Value) -> Vec<(Value, &Value)> {
    let mut entries: Vec<(Value, &Value)> = match value {
        Value::Array(array) => array
            .iter()
            .enumerate()
            .map(|(index, entry)| (index.into(), entry))
            .collect(),
        Value::Set(set) => set.iter().map(|entry| (entry.clone(), entry)).collect(),
        Value::Object(object) => object
            .iter()
            .map(|(key, entry)| (key.clone(), entry))
            .collect(),
        _ => vec![(value.clone(), value)],
    };
    for (_, entry) in &mut entries {
        if let Value::Array(tuple) = entry {
            *entry = tuple.first().unwrap_or(entry);
        }
    }
    entries
}

fn contains_matches(arguments: &[Value]) -> Outcome {
    let candidates = entries(&arguments[1]);
    let mut matches = Vec::new();
    for (block_key, block) in entries(&arguments[0]) {
        for (key, candidate) in &candidates {
            if Span::block(block)?.contains(Span::block_or_address(candidate)?) {
                matches.push(array([block_key.clone(), key.clone()]));
                check_count(matches.len() as u128)?;
            }
        }
    }
    Ok(set(matches))
}

fn merge(arguments: &[Value]) -> Outcome {
    let mut spans = Vec::new();
    for element in elements(&arguments[0])? {
        // An IPv4 address stands for the network of its class.
        spans.push(match text(element)?.parse::<Ipv4Addr>() {
            Ok(address) => {
                let host_bits = match address.octets()[0] {
                    ..128 => 24,
                    128..192 => 16,
                    _ => 8,
                };
                Span::new(address.into(), host_bits)
            }
            Err(_) => Span::block(element)?,
        });
    }
    spans.sort();
    spans.dedup_by(|next, kept| {
        let touches = next.width == kept.width && next.first <= kept.last.saturating_add(1);
        if touches {
            kept.last = kept.last.max(next.last);
        }
        touches
    });
    Ok(set(spans.into_iter().flat_map(Span::blocks)))
}
