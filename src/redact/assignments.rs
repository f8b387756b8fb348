//! Secrets that free text names: `TOKEN=...` in a script, `password: ...` in a template, `://user:...@`.

use super::names::{Named, Names, is_stand_in};

/// This much of a value tells whether it looks generated.
const LONGEST_SAMPLE: usize = 64;

pub fn find<'t>(text: &'t str, names: &Names) -> Vec<&'t str> {
    let mut found = Vec::new();
    for line in text.lines().filter(|line| names.may_be_in(line)) {
        // What a value covers is not searched again, which keeps a long line linear.
        let mut searched = 0;
        for at in memchr::memchr2_iter(b'=', b':', line.as_bytes()) {
            if at < searched {
                continue;
            }
            let (before, after) = (&line[..at], &line[at + 1..]);
            if let Some(value) = url_password(&line[at..])
                .or_else(|| assigned(before, line.as_bytes()[at], after, names))
            {
                searched = at + value.len();
                found.push(value);
            }
        }
    }
    found.retain(|value| !is_stand_in(value));
    found
}

fn url_password(text: &str) -> Option<&str> {
    let authority = text
        .strip_prefix("://")?
        .split(['/', ' ', '"', '\''])
        .next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}

fn assigned<'t>(before: &str, sign: u8, after: &'t str, names: &Names) -> Option<&'t str> {
    let quoted = before.trim_end();
    let unquoted = quoted.trim_end_matches(['"', '\'']);
    let lead = unquoted.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
    // Elsewhere a colon is prose, or part of an ARN.
    let is_key = unquoted.len() < quoted.len()
        || after.starts_with(' ') && lead.bytes().rev().all(|byte| b" \t-".contains(&byte));
    if sign == b':' && !is_key {
        return None;
    }
    let first_word = after.trim_start().trim_start_matches(['"', '\'']);
    let first_word = &first_word[..first_word.floor_char_boundary(LONGEST_SAMPLE)];
    let sample = first_word.split([' ', '&', ';', ',', '"', '\'']).next();
    if !matches!(
        names.classify_member(&unquoted[lead.len()..], sample),
        Named::Secret | Named::Listed
    ) {
        return None;
    }
    let value = after.trim_start();
    match value.chars().next()? {
        quote @ ('"' | '\'') => {
            let mut escaped = false;
            value[1..]
                .split(|c| !std::mem::replace(&mut escaped, c == '\\') && c == quote)
                .next()
        }
        // A collection, a block of text, a comparison or a label.
        '{' | '[' | '|' | '>' | '<' | '=' | '(' | '#' => None,
        _ if sign == b':' && unquoted.len() == quoted.len() => {
            value.split(" #").next().map(str::trim_end)
        }
        // `TOKEN= command` sets nothing.
        _ if sign == b'=' && after.starts_with(' ') && !before.ends_with(' ') => None,
        _ => value
            .split([' ', '\t', '&', ';', ',', '"', '\'', '}'])
            .next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_literal_values_of_secret_names_are_found() {
        let text = "export TOKEN=a1 B=2\n  - password: b 2 # note\nx {\"api_key\": \"c\\\"3\"}\nhttps://u:d4@h/?token=e5&x=1\nsecret = 'f6'\n\
                    TOKEN=$(cat f)\narn:aws:secretsmanager:secret:name\nRotate the password: often\nsecret_arn=g\nif token == 1";
        assert_eq!(
            find(text, &Names::default()),
            ["a1", "b 2", "c\\\"3", "d4", "e5", "f6"]
        );
    }
}
