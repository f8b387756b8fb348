//! Spells the Rego that regorus can't parse in a way that it can. Each line keeps its number.
//!
//! Text that isn't understood is left as it is, for regorus to refuse.

use super::rewrite::{MARK, is_keyword};

/// More than regorus would parse.
const DEEPEST_TEMPLATE: usize = 32;

pub fn plain(text: &str) -> String {
    let mut out = String::new();
    match code(&mut { text }, &mut out, 0) {
        Some(()) => with_heads_repeated(&out),
        None => text.into(),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Takes a word, a string, a comment or one other character.
fn token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let first = rest.chars().next()?;
    let mut is_escaped = false;
    let ends_string = |c| {
        let ends = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    };
    let length = match first {
        '"' => rest[1..].find(ends_string).map(|at| at + 2),
        '`' => rest[1..].find('`').map(|at| at + 2),
        '#' => rest.find('\n'),
        _ if is_in_word(first) => rest.find(|c| !is_in_word(c)),
        _ => Some(first.len_utf8()),
    };
    let taken;
    (taken, *rest) = rest.split_at(length.unwrap_or(rest.len()));
    Some(taken)
}

/// Copies a file, or an expression of a template up to its `}`. A keyword that starts a
/// reference, as in `not.allowed`, gets a mark that makes it a name.
fn code(rest: &mut &str, out: &mut String, templates: usize) -> Option<()> {
    let mut braces = 0_usize;
    let mut previous = "";
    while let Some(token) = token(rest) {
        match token {
            "$" if rest.starts_with(['"', '`']) => template(rest, out, templates + 1)?,
            "}" if braces == 0 && templates > 0 => return Some(()),
            _ => out.push_str(token),
        }
        match token {
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            _ if rest.starts_with('.') && previous != "." && is_keyword(token) => {
                out.push_str(MARK);
            }
            _ => {}
        }
        previous = token;
    }
    (templates == 0).then_some(())
}

/// `"a {b}"` becomes `tfjson.template(["a ", [v | v := b], ""])`.
fn template(rest: &mut &str, out: &mut String, templates: usize) -> Option<()> {
    if templates > DEEPEST_TEMPLATE {
        return None;
    }
    let mut chars = rest.chars();
    let quote = chars.next()?;
    let mut line_breaks = 0;
    out.push_str("tfjson.template([\"");
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with('{') => out.push(chars.next()?),
            '\\' if quote == '"' => out.extend(['\\', chars.next()?]),
            '\n' if quote == '"' => return None,
            c if c == quote || c == '{' => {
                out.push('"');
                out.push_str(&"\n".repeat(std::mem::take(&mut line_breaks)));
                *rest = chars.as_str();
                if c == quote {
                    out.push_str("])");
                    return Some(());
                }
                out.push_str(&format!(", [part{MARK}0 | part{MARK}0 := "));
                code(rest, out, templates)?;
                out.push_str("], \"");
                chars = rest.chars();
            }
            c @ ('"' | '\\' | ..' ') => {
                line_breaks += usize::from(c == '\n');
                out.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            c => out.push(c),
        }
    }
}

/// `deny[m] { a } { b }` becomes `deny[m] { a } deny[m] { b }`. regorus takes several bodies
/// after any head but a set's.
fn with_heads_repeated(mut text: &str) -> String {
    let mut out = String::new();
    // What has been read of the current rule: as text, and its tokens outside brackets.
    let (mut head, mut outline) = (String::new(), Vec::<&str>::new());
    let (mut depth, mut is_new_line) = (0_usize, false);
    // The head of the body that is open, or has just closed.
    let mut chained: Option<String> = None;
    while let Some(token) = token(&mut text) {
        let is_blank = token.starts_with('#') || token.trim().is_empty();
        if depth == 0 && !is_blank {
            // An import may end in a keyword, as `future.keywords.if` does.
            let is_complete = matches!(outline[..], [] | [.., ".", _])
                || outline.last().is_some_and(|last| ends_term(last));
            if token != "{" {
                if chained.take().is_some() || is_new_line && is_complete {
                    (head, outline) = Default::default();
                }
            } else if let Some(head) = &chained {
                out.push_str(head);
            } else if is_set_head(&outline) {
                chained = Some(format!(" {head} "));
            }
            outline.push(token);
        }
        match token {
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_new_line = is_blank && (is_new_line || token == "\n");
        head.push_str(if is_blank { " " } else { token });
        out.push_str(token);
    }
    out
}

/// In an outline, an opening bracket stands for all up to its closing one.
fn ends_term(token: &str) -> bool {
    token.starts_with(|c| is_in_word(c) || "\"`{[(".contains(c))
        && !matches!(
            token,
            "contains" | "if" | "in" | "not" | "else" | "with" | "as"
        )
}

fn is_set_head(outline: &[&str]) -> bool {
    let outline = outline.strip_suffix(&["if"]).unwrap_or(outline);
    let has_contains = outline.iter().skip(1).any(|token| *token == "contains");
    matches!(outline, [_, "["])
        || has_contains
            && outline.last().is_some_and(|last| ends_term(last))
            && !outline.contains(&"if")
}
