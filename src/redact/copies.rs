//! Finds known secrets in text: as they are, escaped, laid out anew, in base64, or as a digest.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use foldhash::HashSet;
use sha2::Digest;

use super::pieces::Pieces;
use super::{escapes, names, ordinary, squeezed};
use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack};
use crate::error::{Error, Result};
use crate::parallel;
use crate::value::Hidden;

/// A shorter secret is too likely to occur by chance, and is hidden only where it is known to be.
pub const SHORTEST: usize = 6;

/// A shorter secret than this counts only as a whole word.
const SHORTEST_INSIDE_WORDS: usize = 8;

/// Inside base64, which the engines leave unread, a secret of this length is looked for too.
const SHORTEST_PACKED: usize = 3;

/// Each encoding of a string as a string adds a layer of escapes.
const ESCAPE_DEPTH: usize = 8;

const COMMON_WORDS: &[&str] = &[
    "default",
    "enabled",
    "disabled",
    "string",
    "number",
    "password",
    "secret",
    "production",
    "staging",
    "development",
    "postgres",
];

#[derive(Default)]
pub struct Copies {
    plain: Option<AhoCorasick>,
    /// Pieces of base64 and of digests.
    encoded: Option<Pieces>,
    /// Short secrets and ordinary words, which are looked for only inside base64.
    faint: Option<AhoCorasick>,
}

/// A place in a text, and the number of the pattern that matched there.
pub type Hit = (Range<usize>, usize);

impl Copies {
    /// `words` are parts of secrets that may as well be names.
    pub fn new(secrets: &[String], words: &[String]) -> Result<Self> {
        let short = secrets
            .iter()
            .filter(|secret| secret.trim().len() < SHORTEST);
        let faint = short.chain(words).map(|secret| secret.trim());
        let mut faint: Vec<_> = faint
            .filter(|secret| {
                secret.len() >= SHORTEST_PACKED && !is_common(secret) && !names::is_stand_in(secret)
            })
            .flat_map(|secret| [secret.to_owned(), squeezed::squeeze(secret)])
            .filter(|secret| secret.len() >= SHORTEST_PACKED)
            .collect();
        faint.sort();
        faint.dedup();
        let mut seen = HashSet::default();
        let mut sought = Vec::from_iter(secrets.iter().map(String::as_str));
        sought.retain(|secret| is_telling(secret) && seen.insert(*secret));
        let (plain, encoded) = parallel::join(
            parallel::is_worth_it(sought.len()),
            || {
                let spelt = sought.iter().flat_map(|secret| spellings(secret));
                automaton(&Vec::from_iter(spelt.filter(|form| is_telling(form))))
            },
            || {
                let pieces = (sought.iter()).flat_map(|secret| encoded_pieces(secret));
                (!sought.is_empty()).then(|| Pieces::new(pieces.collect()))
            },
        );
        Ok(Self {
            plain: plain?,
            encoded,
            faint: automaton(&faint)?,
        })
    }

    /// For secrets of any length that are known to be in one text.
    pub fn exactly(secrets: &[String]) -> Result<Self> {
        let squeezed = secrets
            .iter()
            .map(|secret| squeezed::squeeze(secret))
            .filter(|secret| secret.len() >= SHORTEST);
        let mut patterns: Vec<_> = secrets.iter().cloned().chain(squeezed).collect();
        patterns.sort();
        patterns.dedup();
        Ok(Self {
            plain: automaton(&patterns)?,
            ..Self::default()
        })
    }

    /// In order, with overlapping ones merged.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        matches(self.plain.as_ref(), text)
    }

    /// The same, for a text that may have been decoded.
    pub fn find_in(&self, text: &str, layer: Layer) -> Vec<Hit> {
        let mut hits = self.find(text);
        if layer.is_packed() {
            hits.extend(matches(self.faint.as_ref(), text));
            return merged(hits);
        }
        hits
    }

    pub fn is_empty(&self) -> bool {
        self.plain.is_none() && self.faint.is_none()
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

fn matches(patterns: Option<&AhoCorasick>, text: &str) -> Vec<Hit> {
    let Some(patterns) = patterns else {
        return Vec::new();
    };
    let search = |text: &[u8]| {
        let found = patterns.find_overlapping_iter(text);
        found
            .map(|found| (found.range(), found.pattern().as_usize()))
            .collect()
    };
    merged(through_escapes(&search, text.as_bytes(), 0))
}

fn is_common(secret: &str) -> bool {
    COMMON_WORDS
        .iter()
        .any(|word| secret.eq_ignore_ascii_case(word))
}

pub fn is_telling(secret: &str) -> bool {
    let secret = secret.trim();
    secret.len() >= SHORTEST && !is_common(secret) && Hidden::parse(secret).is_none()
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

/// The forms that undoing escapes doesn't lead back from.
fn spellings(secret: &str) -> Vec<String> {
    let secret = secret.trim();
    let mut forms = vec![
        secret.into(),
        secret.replace(' ', "+"),
        secret.replace('\'', "''"),
        secret.replace("${", "$${"),
    ];
    if let Unpacked::Text(decoded, _) = unpack(secret, Layer::default())
        && !ordinary::is_word_or_region(decoded.trim())
        && !ordinary::is_constant(decoded.trim())
    {
        forms.extend([decoded.trim().into(), squeezed::squeeze(&decoded)]);
    }
    // What looks like an escape in the secret is undone together with those around it.
    let mut undone = secret.to_owned();
    for _ in 0..ESCAPE_DEPTH {
        forms.push(squeezed::squeeze(&undone));
        match escapes::undo(undone.as_bytes()).map(|undone| String::from_utf8(undone.bytes)) {
            Some(Ok(text)) => undone = text,
            _ => break,
        }
        forms.push(undone.clone());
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

fn encoded_pieces(secret: &str) -> Vec<String> {
    let (trimmed, mut pieces) = (secret.trim(), digests(secret));
    pieces.extend(base64_pieces(trimmed.as_bytes()));
    // UTF-16 is decoded where it has some ASCII, by which it is told from binary data.
    if !trimmed.is_ascii() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = trimmed.encode_utf16().flat_map(order).collect();
            pieces.extend(base64_pieces(&bytes).filter(|piece| piece.len() >= SHORTEST));
        }
    }
    pieces
}

/// The characters that depend on the secret alone, for each position that it may have in a longer text.
fn base64_pieces(secret: &[u8]) -> impl Iterator<Item = String> {
    (0..3).flat_map(move |skipped| {
        let bytes = &secret[skipped..];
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
    if memchr::memchr3(b'\n', b'\'', 0, text).is_some() {
        hits.extend(squeezed::find(search, text));
    }
    hits.retain(|(found, _)| {
        found.len() >= SHORTEST_INSIDE_WORDS
            || !is_word(found.start.checked_sub(1)) && !is_word(Some(found.end))
    });
    if depth < ESCAPE_DEPTH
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

pub fn merged(mut hits: Vec<Hit>) -> Vec<Hit> {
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
