//! Files that people take for a plan or a state. Each refusal says what it is, and the way out.

use crate::error::{Error, Result};
use crate::text;

const MANGLED: &str = "this is a saved plan that was damaged by being handled as text, as a shell's `>` or a change of line endings does; \
                       get the file that `plan -out=FILE` wrote, and copy it as binary";

const STARTS: [(&str, &str); 6] = [
    ("PK\x03\x04", MANGLED),
    ("tfplan\x01", OLD_PLAN),
    ("tfplan\x02", OLD_PLAN),
    (
        "tfstate\x01",
        "this is a binary state from before Terraform 0.3; have Terraform 0.6.16 upgrade it",
    ),
    (
        "version https://git-lfs.github.com/",
        "this is a Git LFS pointer, not the file itself; run `git lfs pull`",
    ),
    (
        "UEsDB",
        "this is a zip archive in base64, perhaps a saved plan; decode it with `base64 -d`",
    ),
];

const OLD_PLAN: &str = "this is a saved plan from Terraform 0.11 or older, which only that release can read; run its `terraform show`";

/// How each tool's files start, the tool, and the command that decrypts them.
const CIPHERS: [(&str, &str, &str); 6] = [
    ("age-encryption.org/", "age", "age -d -i KEY"),
    ("-----BEGIN AGE ENCRYPTED FILE-----", "age", "age -d -i KEY"),
    ("-----BEGIN PGP MESSAGE-----", "PGP", "gpg -d"),
    ("$ANSIBLE_VAULT;", "Ansible Vault", "ansible-vault view"),
    ("Salted__", "OpenSSL", "openssl enc -d -CIPHER -in"),
    ("U2FsdGVkX1", "OpenSSL", "openssl enc -d -a -CIPHER -in"),
];

/// The tool that encrypted this file, other than OpenTofu, and the command that decrypts it.
pub fn cipher(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let start = text::decode(&bytes[..bytes.len().min(200)]);
    let start = start.trim_start();
    let first_value = start
        .split_once(':')
        .map_or("", |(_, rest)| rest.trim_start());
    if start.starts_with('{') && first_value.starts_with("\"ENC[AES256_GCM,") {
        return Some(("SOPS", "sops -d"));
    }
    let mut ciphers = CIPHERS.into_iter();
    ciphers.find_map(|(known, tool, command)| start.starts_with(known).then_some((tool, command)))
}

/// Refuses what the first bytes give away.
pub fn check_start(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"\x1f\x8b") {
        return Err(Error::unsupported("this is a gzip file; unpack it first"));
    }
    if let Some((tool, command)) = cipher(bytes) {
        return Err(Error::unsupported(format!(
            "this file is encrypted with {tool}; run `{command} FILE | tfjson show -`"
        )));
    }
    let start = text::decode(&bytes[..bytes.len().min(100)]);
    match STARTS.iter().find(|(known, _)| start.starts_with(known)) {
        Some((_, message)) => Err(Error::unsupported(*message)),
        None => Ok(()),
    }
}

/// Refuses a zip file whose bytes went through a conversion of text.
pub fn check_archive(bytes: &[u8]) -> Result<()> {
    // The closing record says where the directory is, and a conversion moves that.
    let Some(end) = memchr::memmem::rfind(bytes, b"PK\x05\x06") else {
        return Ok(());
    };
    let field =
        |at: usize| Some(u32::from_le_bytes(*bytes.get(end + at..)?.first_chunk()?) as usize);
    if field(12)
        .zip(field(16))
        .is_some_and(|(size, start)| start.checked_add(size) == Some(end))
    {
        return Ok(());
    }
    let has_replacements = memchr::memmem::find_iter(bytes, "\u{fffd}")
        .nth(3)
        .is_some();
    let mut line_ends = memchr::memchr_iter(b'\n', bytes).peekable();
    let has_only_crlf = line_ends.peek().is_some() && line_ends.all(|at| bytes[at - 1] == b'\r');
    let was_recoded = end > 0 && str::from_utf8(bytes).is_ok();
    if has_replacements || has_only_crlf || was_recoded {
        Err(Error::unsupported(MANGLED))
    } else {
        Ok(())
    }
}

pub fn is_human_plan(text: &str) -> bool {
    [
        "will perform the following actions",
        "Changes to Outputs:",
        "No changes.",
        "Planning failed.",
        "Objects have changed outside",
        " to destroy.",
    ]
    .iter()
    .any(|phrase| text.contains(phrase))
}

/// Whether an engine, Terragrunt, a CI wrapper or the shell reports a failure in this line.
pub fn is_error_line(line: &str) -> bool {
    const STARTS: [&str; 10] = [
        "Error:",
        "error:",
        "ERROR",
        "ERRO[",
        "level=error",
        "::error",
        "##[error]",
        "Failed to ",
        "panic:",
        "Killed",
    ];
    if line.starts_with('{') {
        return line.contains("level\":\"error\"");
    }
    let start: String = line.chars().take(400).collect();
    let mut pieces = start.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    plain.extend(pieces.filter_map(|piece| Some(piece.split_once('m')?.1)));
    // An indented line is a value in a plan's text.
    if plain.starts_with("  ") {
        return false;
    }
    let mut rest = plain.trim_start();
    while !STARTS.iter().any(|start| rest.starts_with(start)) {
        let Some((word, after)) = rest.split_once(' ') else {
            return false;
        };
        // A time, a unit's name, or the frame around a diagnostic.
        let is_prefix = word.starts_with(['[', '│'])
            || word.contains(|c: char| c.is_ascii_digit()) && word.contains([':', '-', '/'])
            || matches!(word, "STDERR" | "tofu:" | "terraform:");
        if !is_prefix || word.contains('"') {
            return !rest.contains('"') && rest.trim_end().ends_with(": command not found");
        }
        rest = after.trim_start();
    }
    true
}

/// Why text with no JSON document in it can't be shown.
pub fn describe_text(text: &str) -> Error {
    if text.trim().is_empty() {
        Error::invalid("the file is empty")
    } else if is_human_plan(text) {
        Error::unsupported(
            "this is a plan's human text, which leaves most of the plan out; give the file from `plan -out=FILE`, or its `show -json`",
        )
    } else if text.starts_with("\"{") {
        Error::unsupported("this is JSON inside a JSON string; unwrap it with `jq -r .`")
    } else if text
        .as_bytes()
        .chunks_exact(2)
        .take(8)
        .all(|pair| pair.contains(&0) && pair != [0, 0])
        && text.len() > 16
    {
        Error::unsupported("this is UTF-16 with no byte order mark; save it as UTF-8")
    } else if text.lines().any(|line| {
        ["resource \"", "module \"", "variable \"", "terraform {"]
            .iter()
            .any(|start| line.starts_with(start))
    }) {
        Error::unsupported(
            "this is configuration, or a state's human text; for a configuration, run `tfjson show -json -config` in its directory",
        )
    } else if text.lines().any(is_error_line) {
        Error::unsupported(
            "this is an error message, and not a plan or a state; the command that wrote it failed",
        )
    } else {
        Error::unsupported("this is not a saved plan, a state, or the output of `show -json`")
    }
}
