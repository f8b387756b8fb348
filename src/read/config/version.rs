//! Provider version constraints, merged and printed in the engines' canonical form.

use std::collections::BTreeSet;
use std::fmt;

/// All that a module asks of one provider's version. It prints in order, without repeats.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement(BTreeSet<Bound>);

/// The fields are in sorting order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Bound {
    numbers: [u64; 3],
    /// A prerelease sorts before its release.
    is_release: bool,
    /// The dotted parts, with their lengths first if they are numbers, and numbers before words.
    prerelease: Vec<(usize, String)>,
    metadata: String,
    comparison: Comparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Comparison {
    Above,
    AtLeast,
    Exactly,
    SameMinor,
    SameMajor,
    AtMost,
    Below,
    Except,
}

/// Each symbol comes before those that are a prefix of it.
const SYMBOLS: [(&str, Comparison); 7] = [
    (">=", Comparison::AtLeast),
    ("<=", Comparison::AtMost),
    ("!=", Comparison::Except),
    ("~>", Comparison::SameMinor),
    (">", Comparison::Above),
    ("<", Comparison::Below),
    ("=", Comparison::Exactly),
];

impl Requirement {
    pub(super) fn parse(text: &str) -> Option<Requirement> {
        let parts = text
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        parts
            .map(Bound::parse)
            .collect::<Option<_>>()
            .map(Requirement)
    }

    pub(super) fn include(&mut self, other: &Requirement) {
        self.0.extend(other.0.iter().cloned());
    }
}

impl Bound {
    fn parse(text: &str) -> Option<Bound> {
        let (mut comparison, version) = SYMBOLS
            .iter()
            .find_map(|(symbol, comparison)| {
                Some((*comparison, text.strip_prefix(symbol)?.trim_start()))
            })
            .unwrap_or((Comparison::Exactly, text));
        let (version, metadata) = version.split_once('+').unwrap_or((version, ""));
        let (version, prerelease) = version.split_once('-').unwrap_or((version, ""));
        let mut numbers = [0; 3];
        for (index, part) in version.split('.').enumerate() {
            *numbers.get_mut(index)? = part.parse().ok()?;
        }
        if comparison == Comparison::SameMinor && version.split('.').count() < 3 {
            comparison = Comparison::SameMajor;
        }
        let rank = |part: &str| {
            let is_number = part.bytes().all(|byte| byte.is_ascii_digit());
            (
                if is_number { part.len() } else { usize::MAX },
                part.to_owned(),
            )
        };
        Some(Bound {
            numbers,
            is_release: prerelease.is_empty(),
            prerelease: prerelease.split_terminator('.').map(rank).collect(),
            metadata: metadata.into(),
            comparison,
        })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, bound) in self.0.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { ", " })?;
            let [major, minor, patch] = bound.numbers;
            match SYMBOLS
                .iter()
                .find(|(_, comparison)| *comparison == bound.comparison)
            {
                Some(("=", _)) => write!(formatter, "{major}.{minor}.{patch}")?,
                Some((symbol, _)) => write!(formatter, "{symbol} {major}.{minor}.{patch}")?,
                None => write!(formatter, "~> {major}.{minor}")?,
            }
            for (index, (_, part)) in bound.prerelease.iter().enumerate() {
                write!(formatter, "{}{part}", if index == 0 { '-' } else { '.' })?;
            }
            if !bound.metadata.is_empty() {
                write!(formatter, "+{}", bound.metadata)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Requirement;

    #[test]
    fn constraints_print_sorted_padded_and_once() {
        for (written, printed) in [
            (
                "< 9, ~>3.1,!=3.0.1, >= 3, >=3.0.0",
                ">= 3.0.0, != 3.0.1, ~> 3.1, < 9.0.0",
            ),
            (
                "~> 3, ~> 3.0.0, = 3, > 3",
                "> 3.0.0, 3.0.0, ~> 3.0.0, ~> 3.0",
            ),
            (
                "1.0.0, 1.0.0-rc.10, 1.0.0-rc.9+x",
                "1.0.0-rc.9+x, 1.0.0-rc.10, 1.0.0",
            ),
        ] {
            assert_eq!(Requirement::parse(written).unwrap().to_string(), printed);
        }
        assert!(Requirement::parse("1.2.3.4").is_none());
    }
}
