//! Names that say their value is a secret, though nothing declares it sensitive.

use std::sync::LazyLock;

use wildmatch::WildMatch;

use super::{ordinary, words};
use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    Plain,
    /// Such as `passwords`: a collection's strings are secrets, and a lone string is a setting.
    Plural,
    /// A string is a secret, and so are a collection's strings.
    Secret,
    /// The data of a Kubernetes Secret: its values are secrets whatever their keys, which are not.
    Entries,
    /// The user said so, which covers a value of any kind.
    Listed,
}

/// What a secret's name ends in, without separators.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "password", "passwd", "pwd", "passphrase", "secret", "token", "credential", "credentials", "connectionstring",
    "privatekey", "secretkey", "accesskey", "apikey", "clientkey", "authkey", "licensekey", "accountkey", "sharedkey",
    "signingkey", "secretkeybase", "privkey",
];

/// What may follow that and still name the secret itself, unlike `_arn` or `_length`.
const FORMS: &[&str] = &[
    "pem",
    "pkcs8",
    "openssh",
    "base64",
    "b64",
    "wo",
    "value",
    "data",
    "json",
    "string",
    "plaintext",
];

/// Tokens for retries and paging, and secrets that are only named.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "locktoken", "creationtoken", "idempotencytoken", "nexttoken", "pagetoken", "continuationtoken", "changetoken",
    "existingsecret", "pullsecret",
];

/// One of these is in every name above.
#[rustfmt::skip]
pub const HINTS: [&str; 11] = ["pass", "pw", "psk", "salt", "webhook", "secret", "token", "credential", "connection", "key", "auth"];

/// By their first two characters, a bit for each hint.
static HINT_STARTS: LazyLock<[u16; 1 << 10]> = LazyLock::new(|| {
    let mut starts = [0; 1 << 10];
    for (index, hint) in HINTS.iter().enumerate() {
        starts[pair(hint.as_bytes())] |= 1 << index;
    }
    starts
});

/// The same for both cases of two letters.
fn pair(text: &[u8]) -> usize {
    usize::from(text[0] & 31) << 5 | usize::from(text[1] & 31)
}

/// Most names are so short that starting `aho-corasick` takes longer than this search.
fn has_hint(text: &[u8]) -> bool {
    let starts = &*HINT_STARTS;
    text.windows(2).enumerate().any(|(at, two)| {
        let mut candidates = starts[pair(two)];
        while candidates != 0 {
            let hint = HINTS[candidates.trailing_zeros() as usize].as_bytes();
            if text[at..]
                .get(..hint.len())
                .is_some_and(|part| part.eq_ignore_ascii_case(hint))
            {
                return true;
            }
            candidates &= candidates - 1;
        }
        false
    })
}

#[derive(Default)]
pub struct Names {
    secret: Vec<WildMatch>,
    not_secret: Vec<WildMatch>,
}

impl Names {
    /// The patterns are globs over whole names, and ignore case.
    pub fn new(secret: &[String], not_secret: &[String]) -> Self {
        let compile = |globs: &[String]| {
            globs
                .iter()
                .map(|glob| WildMatch::new_case_insensitive(glob))
                .collect()
        };
        Self {
            secret: compile(secret),
            not_secret: compile(not_secret),
        }
    }

    pub fn lists_secrets(&self) -> bool {
        !self.secret.is_empty()
    }

    /// False only if no name in the text can be a secret's.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.lists_secrets() || has_hint(text.as_bytes())
    }

    pub fn classify(&self, name: &str) -> Named {
        if !self.may_be_in(name) || self.not_secret.iter().any(|glob| glob.matches(name)) {
            return Named::Plain;
        }
        if self.secret.iter().any(|glob| glob.matches(name)) {
            return Named::Listed;
        }
        let letters: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .map(|c| c.to_ascii_lowercase())
            .collect();
        let mut stem = letters.trim_end_matches(|c: char| c.is_ascii_digit() && !"48".contains(c));
        let ends_in =
            |stem: &str, endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));
        while !ends_in(stem, ENDINGS)
            && let Some(shorter) = FORMS.iter().find_map(|form| stem.strip_suffix(form))
        {
            stem = shorter;
        }
        let singular = stem.strip_suffix('s').unwrap_or(stem);
        if stem == "pwd" || ends_in(singular, HARMLESS) {
            Named::Plain
        } else if ends_in(stem, ENDINGS) {
            Named::Secret
        } else if ends_in(singular, ENDINGS) {
            Named::Plural
        } else if words::name_a_secret(name, |stem| {
            stem != "pwd" && ends_in(stem, ENDINGS) && !ends_in(stem, HARMLESS)
        }) {
            Named::Secret
        } else {
            Named::Plain
        }
    }

    /// The same, where the value settles a name that says too little.
    pub fn classify_member(&self, name: &str, value: Option<&str>) -> Named {
        match (self.classify(name), value) {
            (Named::Plain, Some(value))
                if self.may_be_in(name)
                    && is_secret_by_value(name, value)
                    && !self.not_secret.iter().any(|glob| glob.matches(name)) =>
            {
                Named::Secret
            }
            (named, _) => named,
        }
    }

    /// Whether any value would be a secret under this name.
    pub fn may_name_a_secret(&self, name: &str) -> bool {
        self.classify(name) != Named::Plain
            || name.eq_ignore_ascii_case("pwd")
            || words::name_a_login(name)
            || words::hint_at_a_secret(name)
    }

    /// Whether `value` is a secret where it follows `argument` in a list such as `["--token", "x"]`.
    pub fn is_secret_argument(&self, argument: &str, value: &str) -> bool {
        let Some(flag) = argument
            .strip_prefix('-')
            .map(|flag| flag.trim_start_matches('-'))
        else {
            return false;
        };
        !value.starts_with('-')
            && !flag.contains(['=', ' '])
            && matches!(
                self.classify_member(flag, Some(value)),
                Named::Secret | Named::Listed
            )
            && is_followed_by_secret(flag, value)
    }
}

fn is_secret_by_value(name: &str, value: &str) -> bool {
    if name.eq_ignore_ascii_case("pwd") {
        // In a shell it is the working directory.
        return !value.starts_with(['/', '.', '~']) && !value.contains(":\\");
    }
    // `Basic dTpw` and Docker's `"auth": "dTpw"`, but not API Gateway's `authorization = "AWS_IAM"`.
    let is_login = || match value.split_once(' ') {
        Some((_, credential)) => {
            !credential.contains(' ')
                && !is_stand_in(credential)
                && ordinary::may_be_secret(credential)
        }
        None => {
            ordinary::looks_generated(value)
                || matches!(unpack(value, Layer::default()), Unpacked::Text(pair, _) if pair.contains(':'))
        }
    };
    ordinary::looks_generated(value) && words::hint_at_a_secret(name)
        || words::name_a_login(name) && is_login()
}

/// Whether what follows a secret's name with no `=` between is the secret. It is not after a switch
/// such as `--no-password`, and `--secret db-login` and `--private-key id.pem` say where the secret is.
pub fn is_followed_by_secret(name: &str, value: &str) -> bool {
    #[rustfmt::skip]
    const SWITCHES: [&str; 12] = [
        "no-", "ask-", "with-", "use-", "skip-", "prompt-", "generate-", "allow-", "require-", "reset-", "show-", "manage-",
    ];
    let name = name.to_ascii_lowercase();
    let takes_a_name = ["secret", "credential", "credentials"].contains(&&*name);
    let is_file = ["./", "~/"].iter().any(|start| value.starts_with(start))
        || [".pem", ".key", ".json"]
            .iter()
            .any(|end| value.ends_with(end));
    !is_file
        && !SWITCHES.iter().any(|switch| name.starts_with(switch))
        && !(takes_a_name
            && (value.contains('=') && !value.ends_with('=')
                || ordinary::guess(value, true) == ordinary::Guess::Name))
}

/// Whether a member of a secret's map only says which secret is meant.
pub fn identifies(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [
        "name",
        "id",
        "arn",
        "ref",
        "type",
        "namespace",
        "path",
        "version",
        "mode",
    ]
    .iter()
    .any(|ending| name.ends_with(ending))
}

/// Whether a value under a secret's name only points to the secret, or says that there is none.
pub fn is_stand_in(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    is_variable
        || [
            "arn:",
            "projects/",
            "alias/",
            "/etc/",
            "/run/",
            "/var/",
            "${",
            "$(",
            "{{",
            "@Microsoft.KeyVault(",
        ]
        .iter()
        .any(|start| value.starts_with(start))
        || [
            "", "true", "false", "null", "none", "yes", "no", "on", "off", "enabled", "disabled",
            "0", "1",
        ]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
        || crate::value::Hidden::parse(value).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_by_how_it_ends() {
        let names = Names::new(&["*_pin".into()], &["csrf_token".into()]);
        for name in [
            "token",
            "DB_PASSWORD",
            "auth.apiKey",
            "private_key_pem_pkcs8",
            "secret_string",
            "password2",
            "PGPASSWORD",
            "client-secret",
            "DB_PASS",
            "smtp.pass",
            "dbPass",
            "MAILGUN_KEY",
            "encryptionKey",
            "JWT_SECRET_V2",
            "slackWebhookUrl",
            "DB_PASSWORD_PROD",
        ] {
            assert_eq!(names.classify(name), Named::Secret, "{name}");
        }
        for name in [
            "kms_key_id",
            "secret_arn",
            "secretName",
            "password_length",
            "token_ttl",
            "lock_token",
            "hash_key",
            "KEY_NAME",
            "partition_key",
            "PARTITION_KEY",
            "public_key",
            "SSH_PUBLIC_KEY",
            "S3_KEY",
            "passenger",
            "bypass",
            "proxy_pass",
            "topologyKey",
            "KEY",
            "PWD",
            "imagePullSecrets",
            "csrf_token",
        ] {
            assert_eq!(names.classify(name), Named::Plain, "{name}");
        }
        assert_eq!(
            (names.classify("http_tokens"), names.classify("SIM_PIN")),
            (Named::Plural, Named::Listed)
        );
    }
}
