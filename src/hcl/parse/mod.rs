//! The native syntax, by recursive descent straight over the text. This file has the cursor and
//! the structure of bodies.

mod expression;
mod template;

use std::sync::Arc;

use foldhash::HashSet;

use super::body::{Attribute, Block, Body};
use super::source::{Fault, FileSpan, Source, Span};
use super::syntax::{Expression, Kind};
use crate::limits::{SYNTAX_DEPTH, SYNTAX_NODES};
use crate::value::name;

type Parsed<T> = Result<T, Fault>;

pub(super) fn file(source: &Arc<Source>) -> Parsed<Body> {
    let mut parser = Parser::new(&source.text, true);
    let body = parser.body(source)?;
    parser.finish(body, "expected an argument or a block")
}

/// Text that is one expression.
pub(super) fn expression(text: &str) -> Parsed<Expression> {
    let mut parser = Parser::new(text, false);
    let expression = parser.expression()?;
    parser.finish(expression, "unexpected text after the expression")
}

/// Text that is the inside of a template, as JSON strings are.
pub(super) fn template(text: &str) -> Parsed<Expression> {
    let mut parser = Parser::new(text, false);
    let kind = parser.template(template::Form::Bare)?;
    Ok(parser.node(0, kind))
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    /// Where the last token ended, which is before any space that was skipped since.
    token_end: usize,
    /// True in bodies and objects; false within brackets, where a line break is only space.
    lines_matter: bool,
    depth: usize,
    nodes: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, lines_matter: bool) -> Parser<'a> {
        Parser {
            text,
            offset: 0,
            token_end: 0,
            lines_matter,
            depth: 0,
            nodes: 0,
        }
    }

    fn finish<T>(&mut self, result: T, message: &'static str) -> Parsed<T> {
        if self.peek().is_none() {
            Ok(result)
        } else {
            Err(self.fault(message))
        }
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.offset..).unwrap_or("")
    }

    fn advance(&mut self, length: usize) {
        self.offset += length;
        self.token_end = self.offset;
    }

    /// Skips space and comments, and returns the next byte. A line comment leaves its line break.
    fn peek_past(&mut self, line_breaks: bool) -> Option<u8> {
        loop {
            let rest = self.text.as_bytes().get(self.offset..)?;
            self.offset += match rest {
                [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => 1,
                [b'\n', ..] if line_breaks => 1,
                [b'#', ..] | [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(length) => length + 4,
                    None => return Some(b'/'),
                },
                _ => return rest.first().copied(),
            };
        }
    }

    fn peek(&mut self) -> Option<u8> {
        self.peek_past(!self.lines_matter)
    }

    /// The offset of the next token.
    fn start(&mut self) -> usize {
        self.peek();
        self.offset
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str, message: &'static str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.fault(message))
        }
    }

    /// The identifier at the cursor, or nothing.
    fn word(&self) -> &'a str {
        let rest = self.rest();
        if !rest.starts_with(name::can_start) {
            return "";
        }
        let after = rest.trim_start_matches(name::can_continue);
        &rest[..rest.len() - after.len()]
    }

    fn name(&mut self, message: &'static str) -> Parsed<&'a str> {
        self.peek();
        let word = self.word();
        if word.is_empty() {
            return Err(self.fault(message));
        }
        self.advance(word.len());
        Ok(word)
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek();
        self.word() == keyword && self.eat(keyword)
    }

    fn fault(&self, message: &'static str) -> Fault {
        Fault {
            offset: self.offset,
            message,
        }
    }

    fn node(&self, start: usize, kind: Kind) -> Expression {
        Expression {
            kind,
            span: Span {
                start,
                end: self.token_end,
            },
        }
    }

    /// Goes one level deeper; every recursion passes through here. The caller comes back up,
    /// unless it fails, which ends the parse.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > SYNTAX_DEPTH {
            Err(self.fault(super::TOO_DEEP))
        } else {
            self.count_node()
        }
    }

    fn count_node(&mut self) -> Parsed<()> {
        self.nodes += 1;
        if self.nodes > SYNTAX_NODES {
            Err(self.fault(super::TOO_MANY))
        } else {
            Ok(())
        }
    }

    fn body(&mut self, source: &Arc<Source>) -> Parsed<Body> {
        let mut body = Body::default();
        let mut names = HashSet::default();
        while !matches!(self.peek_past(true), None | Some(b'}')) {
            let start = self.offset;
            let name = self.name("expected an argument or a block")?;
            if !self.eat("=") {
                body.blocks.push(self.block(source, start, name)?);
            } else if names.insert(name) {
                body.attributes.push(self.attribute(source, start, name)?);
            } else {
                return Err(self.fault("this argument is already set"));
            }
            if !matches!(self.peek(), None | Some(b'\n')) {
                return Err(self.fault("expected the end of the line"));
            }
        }
        Ok(body)
    }

    fn attribute(&mut self, source: &Arc<Source>, start: usize, name: &str) -> Parsed<Attribute> {
        let value = Arc::new(self.expression()?);
        Ok(Attribute {
            name: name.into(),
            value,
            place: self.place(source, start),
            is_json: false,
        })
    }

    fn block(&mut self, source: &Arc<Source>, start: usize, name: &str) -> Parsed<Block> {
        let labels = self.labels()?;
        self.descend()?;
        let body = match self.peek() {
            Some(b'\n' | b'}') | None => self.body(source)?,
            _ => self.one_line_body(source)?,
        };
        self.depth -= 1;
        if !self.eat("}") {
            return Err(Fault {
                offset: start,
                message: "this block is not closed",
            });
        }
        Ok(Block {
            name: name.into(),
            labels,
            body,
            place: self.place(source, start),
        })
    }

    /// Reads up to and including the opening brace.
    fn labels(&mut self) -> Parsed<Vec<String>> {
        let mut labels = Vec::new();
        while !self.eat("{") {
            self.count_node()?;
            labels.push(if self.eat("\"") {
                let label = self.literal(template::Form::Quoted)?;
                self.expect("\"", "a block label must be plain text")?;
                label
            } else {
                self.name("expected `=`, a block label or `{`")?.into()
            });
        }
        Ok(labels)
    }

    fn one_line_body(&mut self, source: &Arc<Source>) -> Parsed<Body> {
        let start = self.offset;
        let name = self.name("expected an argument")?;
        self.expect("=", "a block on one line can hold only one argument")?;
        Ok(Body {
            attributes: vec![self.attribute(source, start, name)?],
            blocks: Vec::new(),
        })
    }

    fn place(&self, source: &Arc<Source>, start: usize) -> FileSpan {
        FileSpan {
            source: Arc::clone(source),
            span: Span {
                start,
                end: self.token_end,
            },
        }
    }
}
