//! A row of the tables: where a setting is, and which change of it is a finding.

use super::tls;
use crate::analysis::findings::Severity;
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::values::{each, is_opaque, only, texts};
use crate::value::Value;

pub type Words = &'static [&'static str];

pub const TRUE: Words = &["true"];
pub const FALSE: Words = &["false"];
/// The clouds' many ways to say that something is on.
pub const ON: Words = &[
    "true",
    "1",
    "on",
    "enabled",
    "active",
    "enforced",
    "required",
    "require",
    "prevent",
    "delete_protection_enabled",
    "point_in_time_recovery_enabled",
];
pub const OFF: Words = &[
    "false",
    "0",
    "off",
    "none",
    "disabled",
    "suspended",
    "decrypted",
    "unblocked",
];

/// Words are compared in any case.
#[derive(Clone, Copy)]
pub enum Test {
    /// It had one of these values, and has none now.
    Leaves(Words),
    /// It takes one of these values, on an object that exists.
    Becomes(Words),
    /// The same, but only from another value: these are defaults, which null may stand for.
    Turns(Words),
    /// It goes from one of the first values to one of the second.
    Goes(Words, Words),
    /// It takes one of these values, on a new object too.
    Is(Words),
    /// It was set and not switched off, and is unset now.
    Dropped,
    /// It was unset, on an object that exists, and is set now.
    Added,
    /// It named a key, and now names none, or AWS's shared one in place of the customer's.
    LosesKey,
    /// A version of TLS, or a named policy, admits an older version than it did, below 1.2.
    OlderTls,
    /// A period or a count gets smaller. Zero keeps nothing.
    Shrinks,
    /// The same, where zero keeps everything forever.
    ShrinksFromForever,
    /// A period gets longer, or is unset.
    Lengthens,
    /// A test of the old and the new value, and the words that follow the attribute's name.
    Other(fn(&Value, &Value) -> bool, &'static str),
}

pub struct Row {
    pub rule: Rule,
    pub severity: Severity,
    pub test: Test,
    /// Each is `NAME`, `BLOCK.NAME` or `TYPE.NAME`, and they are separated by spaces.
    pub places: &'static str,
    /// Given the block or the object that has the attribute, as it will be: the change is harmless.
    pub is_excused: fn(&Value) -> bool,
}

pub const fn row(rule: Rule, severity: Severity, test: Test, places: &'static str) -> Row {
    Row {
        rule,
        severity,
        test,
        places,
        is_excused: |_| false,
    }
}

impl Row {
    pub const fn unless(self, is_excused: fn(&Value) -> bool) -> Self {
        Self { is_excused, ..self }
    }
}

impl Test {
    /// Whether it holds for a new object, in which nothing can have been weakened.
    pub fn judges_new_objects(self) -> bool {
        matches!(self, Self::Is(_))
    }

    /// Whether the old value gave a protection that an unknown one could end.
    pub fn is_at_stake(self, old: &Value) -> bool {
        match self {
            Self::Leaves(words) | Self::Goes(words, _) => has(old, words) || is_opaque(old),
            Self::Dropped | Self::Added | Self::LosesKey | Self::Other(..) => false,
            _ => true,
        }
    }

    /// `is_block_gone` says that the block which had the attribute goes.
    pub fn holds(self, old: &Value, new: &Value, is_block_gone: bool) -> bool {
        match self {
            Self::Is(words) => {
                let is_gained = |word: &&str| has(new, &[word]) && !has(old, &[word]);
                words.iter().any(is_gained) && !is_narrower_acl(old, new)
            }
            _ if is_opaque(old) => false,
            Self::Leaves(words) => has(old, words) && !has(new, words),
            Self::Becomes(words) => has(new, words) && !has(old, words),
            Self::Turns(words) => has(new, words) && !has(old, words) && !old.is_blank(),
            Self::Goes(from, to) => has(old, from) && has(new, to) && !has(old, to),
            Self::Dropped => !old.is_blank() && new.is_blank() && !is_switched_off(only(old)),
            Self::Added => old.is_blank() && !new.is_blank(),
            Self::LosesKey => {
                let is_shared = |key| texts(key).any(|it| it.contains("alias/aws/"));
                !old.is_blank() && (new.is_blank() || is_shared(new) && !is_shared(old))
            }
            Self::Other(test, _) => test(old, new),
            Self::OlderTls => tls::admits_older(old, new),
            Self::Shrinks => match (amount(old), amount(new)) {
                (Some(old), Some(new)) => (0..old).contains(&new),
                // Unset is the provider's default, unless the whole block goes.
                (Some(old), None) => old > 0 && is_block_gone,
                _ => false,
            },
            Self::ShrinksFromForever => match (amount(old), amount(new)) {
                (Some(old), Some(new)) => new > 0 && (old <= 0 || new < old),
                _ => false,
            },
            Self::Lengthens => amount(old).is_some_and(|old| {
                old > 0 && (new.is_blank() || amount(new).is_some_and(|new| new > old))
            }),
        }
    }
}

pub fn has(value: &Value, words: &[&str]) -> bool {
    each(value).iter().any(|element| {
        let text = match element {
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            other => other.as_str().unwrap_or_default(),
        };
        words.iter().any(|word| word.eq_ignore_ascii_case(text))
    })
}

/// Whether a block or an object says that it is off, so that nothing is lost with it.
pub fn is_switched_off(block: &Value) -> bool {
    let switches = ["enabled", "enable", "enable_logging", "state", "status"];
    switches.iter().any(|name| has(block.at(name), OFF))
}

/// From the widest of the canned ACLs, any other is a step back.
fn is_narrower_acl(old: &Value, new: &Value) -> bool {
    new.as_str().is_some() && has(old, &["public-read-write", "publicReadWrite", "container"])
}

/// A number, or one written as `"30"` or `"604800s"`.
pub fn amount(value: &Value) -> Option<i64> {
    value
        .as_i64()
        .or_else(|| value.as_str()?.trim_end_matches('s').parse().ok())
}
