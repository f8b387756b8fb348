//! Reads the CLI configuration's syntax: HCL 1, whose grammar takes in JSON too. The file holds
//! tokens, so an error gives a line number and nothing of the text.

use crate::error::{Error, Result};
use crate::limits::SYNTAX_DEPTH;

type Visitor<'a> = &'a mut dyn FnMut(&[String], &str);

/// Calls `found` with each scalar and the keys that lead to it. Lists add no key.
pub fn visit(text: &str, found: Visitor) -> Result<()> {
    let mut reader = Reader {
        rest: text,
        keys: Vec::new(),
        found,
    };
    reader.file().ok_or_else(|| {
        let line = text[..text.len() - reader.rest.len()].split('\n').count();
        Error::invalid(format!("the CLI configuration is malformed at line {line}"))
    })
}

struct Reader<'a> {
    rest: &'a str,
    keys: Vec<String>,
    found: Visitor<'a>,
}

impl Reader<'_> {
    fn file(&mut self) -> Option<()> {
        if self.peek() == Some('{') {
            self.value(0)?;
        }
        while self.peek().is_some() {
            self.member(0)?;
        }
        Some(())
    }

    /// `KEY = VALUE`, `KEY: VALUE` or `KEY LABEL... { ... }`.
    fn member(&mut self, depth: usize) -> Option<()> {
        let outer = self.keys.len();
        loop {
            let key = self.scalar()?;
            self.keys.push(key);
            if self.eat('=') || self.eat(':') || self.peek() == Some('{') {
                break;
            }
        }
        self.value(depth)?;
        self.keys.truncate(outer);
        self.eat(',');
        Some(())
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        if depth > SYNTAX_DEPTH || self.keys.len() > SYNTAX_DEPTH {
            return None;
        }
        if self.eat('{') {
            while !self.eat('}') {
                self.member(depth + 1)?;
            }
        } else if self.eat('[') {
            while !self.eat(']') {
                self.value(depth + 1)?;
                self.eat(',');
            }
        } else {
            let value = self.scalar()?;
            (self.found)(&self.keys, &value);
        }
        Some(())
    }

    fn scalar(&mut self) -> Option<String> {
        if self.eat('"') {
            return self.quoted();
        }
        if self.rest.starts_with("<<") {
            return self.heredoc();
        }
        let is_word = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
        let rest = self.rest.trim_start_matches(is_word);
        let word = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        (!word.is_empty()).then(|| word.into())
    }

    fn quoted(&mut self) -> Option<String> {
        let (mut text, mut braces) = (String::new(), 0_usize);
        let mut characters = self.rest.chars();
        loop {
            let character = match characters.next()? {
                // Within `${ }`, a quote does not end the string.
                '"' if braces == 0 => break,
                '\n' if braces == 0 => return None,
                '{' if braces > 0 || text.ends_with('$') => {
                    braces += 1;
                    '{'
                }
                '}' => {
                    braces = braces.saturating_sub(1);
                    '}'
                }
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => {
                        let digits: String = characters.by_ref().take(4).collect();
                        let code = u32::from_str_radix(&digits, 16).ok()?;
                        char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
                    }
                    other => other,
                },
                other => other,
            };
            text.push(character);
        }
        self.rest = characters.as_str();
        Some(text)
    }

    fn heredoc(&mut self) -> Option<String> {
        let (opening, body) = self.rest.split_once('\n')?;
        let marker = opening.trim_start_matches(['<', '-']).trim();
        let mut length = 0;
        for line in body.split_inclusive('\n') {
            if line.trim() == marker {
                self.rest = &body[length + line.len()..];
                return Some(body[..length].into());
            }
            length += line.len();
        }
        None
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[1..];
        }
        found
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let end = if self.rest.starts_with('#') || self.rest.starts_with("//") {
                "\n"
            } else if self.rest.starts_with("/*") {
                "*/"
            } else {
                return self.rest.chars().next();
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(text: &str) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        visit(text, &mut |keys, value| {
            lines.push(format!("{}={value}", keys.join(" ")));
        })?;
        Ok(lines)
    }

    #[test]
    fn native_and_json_forms_read_alike() {
        let native = r#"
            # a { comment
            a "b" { "c/d" = "C:\\e//f" /* } */ } // "
            g = [true, "${h("i")}", ]
            j = <<-END
}
            END
        "#;
        let json =
            r#"{"a": [{"b": {"c\/d": "C:\\e//\u0066"}}], "g": [true, "${h(\"i\")}"], "j": "}\n"}"#;
        let expected = [r"a b c/d=C:\e//f", "g=true", r#"g=${h("i")}"#, "j=}\n"];
        assert_eq!(flat(native).unwrap(), expected);
        assert_eq!(flat(json).unwrap(), expected);
    }

    #[test]
    fn an_error_has_the_line_and_no_text() {
        let error = flat("credentials \"h\" {\n token = \"CANARY\n}").unwrap_err();
        let expected = "the CLI configuration is malformed at line 2";
        assert_eq!(error.to_string(), expected);
        assert!(flat(&format!("a = {}", "[".repeat(100_000))).is_err());
    }
}
