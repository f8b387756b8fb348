//! Address ranges and sets of ports, as the providers write them.

use super::sentence::{Sentence, list, quote, sentence};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    V4,
    V6,
}

/// The families in which a source is the whole internet, or a half of it.
pub fn families(source: &str) -> &'static [Family] {
    let is_word = |word: &&str| word.eq_ignore_ascii_case(source);
    match source.split_once('/') {
        Some((address, "0" | "1")) if address.contains(':') => &[Family::V6],
        Some(("2000::", "3")) => &[Family::V6],
        Some((_, "0" | "1")) => &[Family::V4],
        _ if ["*", "internet", "any"].iter().any(is_word) => &[Family::V4, Family::V6],
        _ => &[],
    }
}

/// From the first port to the last, both included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ports(pub u16, pub u16);

impl Ports {
    pub const ALL: Self = Self(0, u16::MAX);

    /// `22`, `"22"`, `"8000-8100"` or `"*"`.
    pub fn parse(value: &Value) -> Option<Self> {
        if let Some(port) = value.as_i64() {
            return Some(u16::try_from(port).map_or(Self::ALL, |port| Self(port, port)));
        }
        match value.as_str()? {
            "*" | "all" | "any" => Some(Self::ALL),
            text => {
                let (first, last) = text.split_once('-').unwrap_or((text, text));
                Some(Self(first.trim().parse().ok()?, last.trim().parse().ok()?))
            }
        }
    }

    pub fn is_web(self) -> bool {
        matches!(self, Self(80, 80) | Self(443, 443))
    }

    /// Sorts ranges, and joins those that touch.
    pub fn merge(ranges: &mut Vec<Self>) {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
    }

    /// The first of some merged ranges that shares a port with this one.
    pub fn overlap(self, merged: &[Self]) -> Option<Self> {
        let next = merged.get(merged.partition_point(|range| range.1 < self.0))?;
        (next.0 <= self.1).then_some(*next)
    }

    /// `port 22`, `ports 22 and 8000-8100`, `all ports`.
    pub fn describe(ranges: &[Self]) -> Sentence {
        match ranges {
            _ if ranges
                .iter()
                .any(|range| range.0 <= 1 && range.1 == u16::MAX) =>
            {
                "all ports".into()
            }
            [one] if one.0 == one.1 => sentence!("port {}", one.spell()),
            _ => sentence!("ports {}", list(ranges.iter().map(Self::spell))),
        }
    }

    fn spell(&self) -> Sentence {
        match self {
            Self(first, last) if first == last => quote(first),
            Self(first, last) => sentence!("{}-{}", quote(first), quote(last)),
        }
    }
}
