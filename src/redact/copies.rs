//! Finds known secrets in text: as they are, escaped, in base64, or as a digest.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use foldhash::HashSet;
use sha2::Digest;

use super::escapes;
use super::pieces::Pieces;
use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack};
use crate::error::{Error, Result};
use crate::value::Hidden;

/// A shorter secret is too likely to occur by chance, and is hidden only where it is known to be.
pub const SHORTEST: usize = 6;

/// A shorter secret than this counts only as a whole word.
const SHORTEST_INSIDE_WORDS: usize = 8;

const COMMON_WORDS: &[&str] = &[
    "default", "enabled", "disabled", "string", "number", "password", "secret",
];

#[derive(Default)]
pub struct Copies {
    plain: Option<AhoCorasick>,
    /// Pieces of base64 and of digests.
    encoded: Option<Pieces>,
}

/// A place in a text, and the number of the pattern that matched there.
pub type Hit = (Range<usize>, usize);

impl Copies {
    pub fn new<'s>(secrets: impl IntoIterator<Item = &'s str>) -> Result<Self> {
        let (mut plain, mut encoded, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        for secret in secrets
            .into_iter()
            .filter(|secret| is_telling(secret) && seen.insert(*secret))
        {
            plain.extend(
                spellings(secret)
                    .into_iter()
                    .filter(|spelling| is_telling(spelling)),
            );
            encoded.extend(base64_pieces(secret.trim()).chain(digests(secret)));
        }
        Ok(Self {
            plain: automaton(&plain)?,
            encoded: (!encoded.is_empty()).then(|| Pieces::new(encoded)),
        })
    }

    /// For secrets of any length that are known to be in one text.
    pub fn exactly(secrets: &[String]) -> Result<Self> {
        Ok(Self {
            plain: automaton(secrets)?,
            encoded: None,
        })
    }

    /// In order, with overlapping ones merged.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        let Some(plain) = &self.plain else {
            return Vec::new();
        };
        let search = |text: &[u8]| {
            let found = plain.find_overlapping_iter(text);
            found
                .map(|found| (found.range(), found.pattern().as_usize()))
                .collect()
        };
        merged(through_escapes(&search, text.as_bytes(), 0))
    }

    /// The whole run of base64 or hex around each piece.
    pub fn find_encoded(&self, text: &str) -> Vec<Hit> {
        let Some(encoded) = &self.encoded else {
            return Vec::new();
        };
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_=".contains(byte);
        let (bytes, mut reached) = (text.as_bytes(), 0);
        let runs = merged(through_escapes(&|text| encoded.find(text), bytes, 0))
            .into_iter()
            .filter_map(|(piece, number)| {
                if piece.end <= reached {
                    return None;
                }
                let start = piece.start
                    - bytes[reached.min(piece.start)..piece.start]
                        .iter()
                        .rev()
                        .take_while(|byte| is_part(byte) && **byte != b'=')
                        .count();
                reached = piece.end + bytes[piece.end..].iter().take_while(is_part).count();
                Some((start..reached, number))
            });
        merged(runs.collect())
    }
}

fn is_telling(secret: &str) -> bool {
    let secret = secret.trim();
    secret.len() >= SHORTEST
        && !COMMON_WORDS
            .iter()
            .any(|word| secret.eq_ignore_ascii_case(word))
        && Hidden::parse(secret).is_none()
}

fn automaton(patterns: &[String]) -> Result<Option<AhoCorasick>> {
    // A DFA is the fastest, and takes some hundred bytes for each byte of its patterns.
    let is_small = patterns.iter().map(String::len).sum::<usize>() < 4096;
    let kind = if is_small {
        aho_corasick::AhoCorasickKind::DFA
    } else {
        aho_corasick::AhoCorasickKind::ContiguousNFA
    };
    let built = (!patterns.is_empty())
        .then(|| AhoCorasick::builder().kind(Some(kind)).build(patterns))
        .transpose();
    built.map_err(|_| Error::limit("there are too many secrets to look for their copies"))
}

/// The forms that undoing backslash and percent escapes doesn't lead back from.
fn spellings(secret: &str) -> Vec<String> {
    let secret = secret.trim();
    let mut forms = vec![
        secret.into(),
        secret.replace(' ', "+"),
        secret.replace('\'', "''"),
        secret.replace("${", "$${"),
    ];
    if let Unpacked::Text(decoded, _) = unpack(secret, Layer::default()) {
        forms.push(decoded.trim().into());
    }
    // A key's lines are often indented anew.
    let lines = secret
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= 24 && !line.contains(' '));
    forms.extend(lines.map(String::from));
    forms.sort();
    forms.dedup();
    forms
}

/// The characters that depend on the secret alone, for each position that it may have in a longer text.
fn base64_pieces(secret: &str) -> impl Iterator<Item = String> {
    (0..3).flat_map(move |skipped| {
        let bytes = &secret.as_bytes()[skipped..];
        // The middle of a long secret is enough, and its ends may be a header that others share.
        let margin = bytes.len().saturating_sub(48) / 6 * 3;
        let bytes = &bytes[margin..bytes.len() - margin];
        let mut pieces = [STANDARD_NO_PAD, URL_SAFE_NO_PAD]
            .map(|engine| engine.encode(bytes)[..bytes.len() * 4 / 3].to_owned())
            .to_vec();
        pieces.dedup();
        pieces
    })
}

/// The starts of the digests that providers store beside a secret, which would let it be guessed.
fn digests(secret: &str) -> Vec<String> {
    let hex = |digest: &[u8]| {
        format!(
            "{:012x}",
            digest[..6]
                .iter()
                .fold(0_u64, |number, &byte| number << 8 | u64::from(byte))
        )
    };
    let base64 = |digest: &[u8]| STANDARD_NO_PAD.encode(&digest[..9]);
    let (sha256, sha512) = (sha2::Sha256::digest(secret), sha2::Sha512::digest(secret));
    vec![
        hex(&md5::Md5::digest(secret)),
        hex(&sha1::Sha1::digest(secret)),
        hex(&sha256),
        hex(&sha512),
        base64(&sha256),
        base64(&sha512),
    ]
}

fn through_escapes(search: &impl Fn(&[u8]) -> Vec<Hit>, text: &[u8], depth: usize) -> Vec<Hit> {
    let is_word = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_some_and(u8::is_ascii_alphanumeric)
    };
    let mut hits = search(text);
    hits.retain(|(found, _)| {
        found.len() >= SHORTEST_INSIDE_WORDS
            || !is_word(found.start.checked_sub(1)) && !is_word(Some(found.end))
    });
    if depth < 4
        && let Some(undone) = escapes::undo(text)
    {
        let inner = through_escapes(search, &undone.bytes, depth + 1);
        hits.extend(
            inner
                .into_iter()
                .map(|(range, number)| (undone.origin(range), number)),
        );
    }
    hits
}

fn merged(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    hits.dedup_by(|(later, _), (earlier, _)| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    hits
}
