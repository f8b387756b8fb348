//! What a value's own characters say: that it is a key or a token, or that it is an ordinary word.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

/// How a token starts, and the fewest characters that follow.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("-----BEGIN ", 0), ("eyJ", 30), ("Bearer ", 16),
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20),
    ("glpat-", 16), ("glrt-", 16), ("gldt-", 16), ("glsa_", 20), ("npm_", 30), ("pypi-AgE", 20), ("dckr_pat_", 20),
    ("xoxb-", 12), ("xoxp-", 12), ("xoxa-", 12), ("xoxs-", 12), ("xapp-", 12),
    ("sk_live_", 12), ("sk_test_", 12), ("rk_live_", 12), ("whsec_", 16), ("sk-ant-", 20), ("sk-proj-", 20),
    ("AKIA", 16), ("ASIA", 16), ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 20), ("SG.", 40),
    ("hvs.", 20), ("hvb.", 20), ("dop_v1_", 30), ("shpat_", 20), ("tskey-", 16), ("AGE-SECRET-KEY-", 20),
    ("hooks.slack.com/services/", 16), ("discord.com/api/webhooks/", 16),
];

/// No token above is shorter.
const SHORTEST: usize = 17;

static STARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(aho_corasick::AhoCorasickKind::DFA))
        .build(PREFIXES.iter().map(|(prefix, _)| prefix))
        .expect("the prefixes are few")
});

/// The private keys and well-known tokens in a text, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut searched) = (Vec::new(), 0);
    if text.len() < SHORTEST {
        return found;
    }
    for start in STARTS.find_iter(text) {
        let ((prefix, fewest), before) =
            (PREFIXES[start.pattern()], &text.as_bytes()[..start.start()]);
        let is_in_word =
            before.last().is_some_and(u8::is_ascii_alphanumeric) && !before.ends_with(b"\\n");
        if start.start() < searched || is_in_word && fewest > 0 {
            continue;
        }
        let rest = &text[start.end()..];
        if fewest == 0 {
            if let Some(length) = private_key(rest) {
                searched = start.end() + length;
                found.push(start.start()..searched);
            }
            continue;
        }
        let is_url = prefix.ends_with('/');
        let is_part = |byte: &u8| {
            byte.is_ascii_alphanumeric() || b"-_.".contains(byte) || is_url && *byte == b'/'
        };
        let body = rest[..rest.bytes().take_while(is_part).count()].trim_end_matches('.');
        let fits = match prefix {
            "eyJ" => body.matches('.').count() >= 2,
            "AKIA" | "ASIA" => {
                body.len() == fewest
                    && body
                        .bytes()
                        .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            }
            // Not `npm_config_registry`, nor a sentence.
            _ => {
                !body.contains('_') && prefix != "Bearer "
                    || body.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            }
        };
        searched = start.end() + body.len();
        if fits && body.len() >= fewest {
            let keeps_prefix = is_url || prefix == "Bearer ";
            found.push(
                if keeps_prefix {
                    start.end()
                } else {
                    start.start()
                }..searched,
            );
        }
    }
    found
}

/// The length of what follows `-----BEGIN `, if it is a private key. One with no end takes all that may be its body.
fn private_key(rest: &str) -> Option<usize> {
    let title = |text: &str| {
        text.bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b' ')
            .count()
    };
    let dashes = |text: &str| {
        text.bytes()
            .take(5)
            .take_while(|&byte| byte == b'-')
            .count()
    };
    let mut at = title(rest);
    if !rest[..at].contains("PRIVATE KEY") {
        return None;
    }
    at += dashes(&rest[at..]);
    let body = &rest[at..];
    let length = match body.find("-----") {
        Some(end) if body[end + 5..].starts_with("END ") => {
            let end = end + 5 + title(&body[end + 5..]);
            end + dashes(&body[end..])
        }
        _ => {
            let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\\ \r\n".contains(byte);
            body[..body.bytes().take_while(is_part).count()]
                .trim_end_matches(['\\', ' ', '\r', '\n'])
                .len()
        }
    };
    (length > 0).then_some(at + length)
}

/// A word such as `production`, or a region such as `eu-west-1`.
pub fn is_ordinary(text: &str) -> bool {
    let is_word = text.len() <= 12
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let is_region = || {
        text.len() <= 24
            && text
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
            && text.bytes().filter(u8::is_ascii_digit).count() == 1
            && ["-east", "-west", "-north", "-south", "-central"]
                .iter()
                .any(|part| text.contains(part))
    };
    is_word || is_region()
}

/// Whether a value may have been generated, unlike a name, a path, a URL or a sentence.
pub fn looks_generated(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    let is_hex = || text.len() >= 24 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.len() >= 12
        && text
            .bytes()
            .all(|byte| !matches!(byte, b' ' | b':' | b'.' | b'\n'))
        && !text.starts_with('/')
        && has(u8::is_ascii_digit)
        && (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) || is_hex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_told_from_their_look_alikes() {
        let token = format!("ghp_{}", "FAKE".repeat(9));
        let key = "-----BEGIN EC PRIVATE KEY-----\n  FAKE\n  -----END EC PRIVATE KEY-----";
        let text = format!(
            "a {token}. {key}\n-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n\
             npm_config_registry_for_all_of_the_packages ghp_short ASIA_PACIFIC_REGIONS Bearer $TOKEN"
        );
        let found: Vec<_> = find(&text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, [&token, key]);
    }
}
