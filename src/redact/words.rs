//! Reads a name word by word, whether it is `DB_PASS`, `db.pass` or `dbPass`.

/// What may follow a secret's name and still name the secret.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "v", "old", "new", "current", "previous", "next", "primary", "secondary", "prod", "production", "staging", "dev",
    "test", "live", "hex", "raw", "pem", "base", "b", "value",
];

/// A key for one of these is a secret.
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "encryption", "decryption", "crypto", "cipher", "aes", "hmac", "jwt", "master", "payment", "stripe", "session",
    "cookie", "app", "application", "admin", "licence", "subscription", "integration", "unseal", "deploy", "tls",
];

/// A key for one of these is not.
#[rustfmt::skip]
const PLAIN_KEYS: &[&str] = &[
    "public", "pub", "publishable", "site", "kms", "cmk", "managed", "partition", "sort", "hash", "range", "primary",
    "foreign", "unique", "row", "shard", "index", "lookup", "cache", "object", "s", "bucket", "file", "state", "tag",
    "label", "annotation", "topology", "routing", "route", "group", "idempotency", "dedup", "project", "parameter",
    "config", "map", "attribute", "field", "header", "id", "name", "ssh", "host", "authorized", "gpg", "pgp", "lock",
    "metric", "message", "context", "condition", "source", "target", "prefix", "redis", "queue", "leader",
];

/// A name that ends in one of these tells about a secret.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "id", "ids", "arn", "arns", "name", "names", "ref", "type", "path", "file", "version", "url", "uri", "endpoint",
    "prefix", "suffix", "header", "policy", "alias", "fingerprint", "checksum", "algorithm", "spec", "usage", "pair",
];

/// A name that ends in one of these is that of a setting, or of a thing that has a name.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "name", "names", "id", "ids", "project", "namespace", "bucket", "topic", "subscription", "table", "dataset", "schema",
    "image", "repository", "username", "host", "hostname", "domain", "endpoint", "port", "region", "zone", "location",
    "network", "env", "environment", "stage", "type", "kind", "mode", "level", "tier", "class", "engine", "version",
    "protocol", "action", "effect", "direction", "policy", "status", "state", "description",
];

/// These name a setting only in an environment variable. In a map, `db` may as well say whose password it is.
#[rustfmt::skip]
const OWNERS: &[&str] = &[
    "service", "services", "app", "application", "account", "cluster", "instance", "queue", "database", "db", "user", "role",
    "group", "owner", "team", "email",
];

/// In lower case, without digits and without the qualifiers at the end.
fn words(name: &str) -> Vec<String> {
    let (bytes, mut words) = (name.as_bytes(), Vec::<String>::new());
    for (at, byte) in bytes
        .iter()
        .enumerate()
        .filter(|(_, byte)| byte.is_ascii_alphabetic())
    {
        let previous = if at > 0 { bytes[at - 1] } else { b'_' };
        let starts_word = !previous.is_ascii_alphabetic()
            || byte.is_ascii_uppercase()
                && (previous.is_ascii_lowercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        let letter = char::from(byte.to_ascii_lowercase());
        match words.last_mut() {
            Some(word) if !starts_word => word.push(letter),
            _ => words.push(letter.into()),
        }
    }
    while words
        .last()
        .is_some_and(|word| QUALIFIERS.contains(&&**word))
    {
        words.pop();
    }
    words
}

/// Whether the words name a secret. `has_ending` knows those that need no word of their own.
pub fn name_a_secret(name: &str, has_ending: impl Fn(&str) -> bool) -> bool {
    let owned = words(name);
    let words: Vec<_> = owned.iter().map(String::as_str).collect();
    has_ending(&words.concat())
        || match words[..] {
            [
                ..,
                "proxy" | "first" | "second" | "single" | "multi" | "two" | "must" | "fastcgi"
                | "uwsgi" | "grpc",
                "pass",
            ] => false,
            [
                ..,
                "pass" | "pw" | "psk" | "passcode" | "dbpass" | "pgpass" | "salt",
            ] => true,
            [.., "webhook", "url" | "uri"] | [.., "slack" | "discord" | "teams", "webhook"] => true,
            [.., "public" | "kms" | "managed", _, "key"] => false,
            // An environment variable's key is a secret unless it is known not to be.
            [.., kind, "key"] => {
                SECRET_KEYS.contains(&kind)
                    || !PLAIN_KEYS.contains(&kind)
                        && !name.contains(|c: char| c.is_ascii_lowercase())
            }
            _ => false,
        }
}

/// Whether the name is enough for a value that looks generated, as `mailgunKey` and `TOKEN_GITHUB` are.
pub fn hint_at_a_secret(name: &str) -> bool {
    let owned = words(name);
    let words: Vec<_> = owned.iter().map(String::as_str).collect();
    match words[..] {
        [.., kind, "key"] => !PLAIN_KEYS.contains(&kind),
        [ref lead @ .., last] => {
            !DESCRIPTIONS.contains(&last)
                && (lead
                    .iter()
                    .any(|word| ["password", "pass", "secret", "token"].contains(word))
                    || lead
                        .windows(2)
                        .any(|pair| matches!(pair, ["api" | "private", "key"])))
        }
        [] => false,
    }
}

/// Whether the name is that of a header or a field that holds a user and a password, or a token.
pub fn name_a_login(name: &str) -> bool {
    let ends_in = |ending: &str| {
        let start = name.len().saturating_sub(ending.len());
        name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
    };
    [
        "auth",
        "authorization",
        "auth_header",
        "authorization_header",
    ]
    .into_iter()
    .any(ends_in)
}

/// Whether a key such as `name`, `PROJECT_ID` or `dbHost` says that its value names or sets something.
pub fn name_a_setting(name: &str) -> bool {
    let is_variable =
        || !name.contains(|c: char| c.is_ascii_lowercase()) && !hint_at_a_secret(name);
    let last = words(name).pop().unwrap_or_default();
    SETTINGS.contains(&&*last) || OWNERS.contains(&&*last) && is_variable()
}
