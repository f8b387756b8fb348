//! Tells constants and names from values that could be secrets.

use std::net::Ipv4Addr;

/// What a value that nothing marks by itself may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// A constant or the name of something, such as `443`, `eu-west-1` or `billing-api`.
    Name,
    /// One plain word, such as `swordfish`: most likely a name, and at worst a weak password.
    Word,
    Secret,
}

#[rustfmt::skip]
const CONSTANTS: &[&str] = &[
    "true", "false", "null", "none", "yes", "no", "on", "off", "enabled", "disabled", "*", "/", "tcp", "udp", "icmp", "all",
    "http", "https", "localhost", "allUsers", "allAuthenticatedUsers", "0.0.0.0/0", "::/0", "0.0.0.0", "::", "::1",
    "0.0.0.0/1", "128.0.0.0/1", "127.0.0.1", "127.0.0.1/32", "10.0.0.0/8", "10.0.0.0/16", "172.16.0.0/12",
    "192.168.0.0/16", "100.64.0.0/10", "255.255.255.0", "255.255.255.255",
    "1000", "1024", "1433", "1521", "2048", "2049", "3000", "3306", "3389", "3600", "4096", "5000", "5432", "5672", "6379",
    "6443", "8000", "8080", "8192", "8443", "9000", "9090", "9092", "9200", "11211", "27017", "65535", "86400", "604800",
];

/// A phrase with one of these names a part of a system, and is no passphrase.
#[rustfmt::skip]
const SYSTEM_WORDS: &[&str] = &[
    "prod", "production", "prd", "staging", "stage", "stg", "dev", "development", "test", "qa", "uat", "demo", "sandbox",
    "api", "app", "web", "service", "services", "svc", "server", "worker", "backend", "frontend", "gateway", "proxy", "job",
    "project", "cluster", "bucket", "queue", "topic", "data", "logs", "assets", "db", "sql", "cache", "cloud", "platform",
    "default", "main", "latest", "internal", "local", "com", "net", "org", "io", "http", "https", "roles", "us", "eu",
    "east", "west", "north", "south", "central", "northeast", "southeast", "europe", "asia",
];

/// A value with one of these in it may be a password that somebody made up.
const PASSWORD_WORDS: [&str; 8] = [
    "pass", "pw", "secret", "token", "key", "change", "admin", "letmein",
];

/// A value that any plan may have. Hiding its copies would blank the plan, and so give it away.
pub fn is_constant(text: &str) -> bool {
    let number = text.strip_prefix('-').unwrap_or(text);
    number.len() <= 3
        && number
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
        || CONSTANTS
            .iter()
            .any(|constant| text.eq_ignore_ascii_case(constant))
}

/// A word such as `production`, or a region such as `eu-west-1`.
pub fn is_word_or_region(text: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    is_word(text)
        || text.len() <= 24
            && text.bytes().all(is_part)
            && text.bytes().filter(u8::is_ascii_digit).count() == 1
            && ["-east", "-west", "-north", "-south", "-central"]
                .iter()
                .any(|part| text.contains(part))
}

fn is_word(text: &str) -> bool {
    text.len() <= 12
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

pub fn may_be_secret(text: &str) -> bool {
    guess(text, false) == Guess::Secret
}

/// `is_setting` says that its key is one such as `name` or `PROJECT_ID`. More passes as a name there:
/// `LOG_LEVEL`, `123456789012`, `shop-x7k2`.
pub fn guess(text: &str, is_setting: bool) -> Guess {
    let text = text.trim();
    if is_constant(text) || is_cloud_id(text) || SYSTEM_WORDS.contains(&text) {
        return Guess::Name;
    }
    if is_word(text) {
        return if is_setting { Guess::Name } else { Guess::Word };
    }
    let is_name = match text.split('/').next().map(str::parse::<Ipv4Addr>) {
        // A public address may be what the user wants to keep private.
        Some(Ok(address)) => address.is_private() && text.len() <= 18,
        _ => is_made_of_words(text, is_setting),
    };
    if is_name { Guess::Name } else { Guess::Secret }
}

fn is_cloud_id(text: &str) -> bool {
    let is_aws = text.split_once('-').is_some_and(|(kind, id)| {
        [
            "vpc", "subnet", "sg", "ami", "i", "rtb", "igw", "nat", "eni", "vol",
        ]
        .contains(&kind)
            && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    is_aws || text.starts_with("/subscriptions/")
}

fn is_made_of_words(text: &str, is_setting: bool) -> bool {
    let text = text.split_once("://").map_or(text, |(_, rest)| rest);
    // A port, a tag or a domain, unlike the rest of `admin:swordfish` or `p@ssword`.
    let is_tag = |tag: &str| {
        tag == "latest"
            || tag
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
    };
    if text.len() > 200
        || text
            .split_once(':')
            .is_some_and(|(_, tag)| !is_tag(tag) || tag.contains('@'))
        || text
            .split_once('@')
            .is_some_and(|(_, domain)| !domain.contains('.'))
    {
        return false;
    }
    let parts = text.split(['-', '_', '.', '/', ':', '@', ',', ' ']);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let all = |part: &str, test: fn(&u8) -> bool| part.as_bytes().iter().all(test);
    let letters = |part: &'_ str| part.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    // `billing`, `west1`, `8080`, `k8s`
    let is_plain = |part: &&str| {
        let word = &part[..letters(part)];
        part.len() <= 3 && all(part, u8::is_ascii_alphanumeric)
            || word.is_empty() && part.len() <= 12
            || part.len() - word.len() <= 2
                && all(word, u8::is_ascii_alphabetic)
                && is_pronounceable(word)
    };
    let is_lower = !text.contains(|c: char| c.is_ascii_uppercase());
    let odd: Vec<_> = parts.iter().filter(|part| !is_plain(part)).collect();
    // The suffix that makes a name unique, as in `shop-x7k2`.
    let has_suffix_at_most = |longest: usize| match odd[..] {
        [] => true,
        [part] => parts.len() > 1 && part.len() <= longest && all(part, u8::is_ascii_alphanumeric),
        _ => false,
    };
    if is_setting {
        let is_capitals = !text.contains(|c: char| c.is_ascii_lowercase() || c == '-');
        let is_prose = !text.contains(|c: char| c.is_ascii_digit() || c == '-' || c == '_');
        return is_lower && has_suffix_at_most(10) || (is_capitals || is_prose) && odd.is_empty();
    }
    let words = parts
        .iter()
        .map(|part| &part[..letters(part)])
        .filter(|word| !word.is_empty());
    let is_of_a_system = words.clone().any(|word| SYSTEM_WORDS.contains(&word));
    is_lower
        && parts.len() > 1
        && !PASSWORD_WORDS.iter().any(|word| text.contains(word))
        && if is_of_a_system {
            has_suffix_at_most(6)
        } else {
            // Three words may be a passphrase, and one with a number a password such as `summer-2024`.
            odd.is_empty() && words.count() == 2
        }
}

/// Random letters soon have five consonants in a row.
fn is_pronounceable(word: &str) -> bool {
    let mut consonants = word.split(|c: char| "aeiouy".contains(c.to_ascii_lowercase()));
    word.len() <= 20 && consonants.all(|run| run.len() < 5)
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

    #[track_caller]
    fn assert_all(texts: &str, is_setting: bool, expected: Guess) {
        for text in texts.split_whitespace() {
            assert_eq!(guess(text, is_setting), expected, "{text}");
        }
    }

    #[test]
    fn names_are_told_from_what_could_be_a_secret() {
        let names = "0.0.0.0/0 ::/0 3 true 5432 production eu-west-1 us-central1 billing-api august-ascent-394812 \
                     acme-shop-prod-x7k2 order-history 10.1.2.0/24 sg-0123456789abcdef0 db.internal:5432 \
                     https://api.example.com/v1 run@acme-prod.iam.gserviceaccount.com gcr.io/acme/web:1.2.3";
        let secrets = "CANARY-1 Summer-2024 p@ssword admin:swordfish 198.51.100.7/32 xkqzjwvbnmtrplsd Zx81kQp0aa \
                       3f2b8c1e-9d4a-4e7b-a1c6-5e8f0b2d7a93 0123456789abcdef0123 https://example.com/hook/Zx81kQp0aa \
                       postgres://app:swordfish@db/app tr0ub4dor&3";
        for is_setting in [false, true] {
            assert_all(names, is_setting, Guess::Name);
            assert_all(secrets, is_setting, Guess::Secret);
        }
        let either = "hunter2 summer-2024 correct-horse-battery my-db-password 123456789012 DB_PASSWORD shop-x7k2q9";
        assert_all(either, false, Guess::Secret);
        assert_all(either, true, Guess::Name);
        assert_all("swordfish", false, Guess::Word);
    }
}
