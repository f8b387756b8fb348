//! Expressions: operators, terms, accessors and collections.

use std::mem;

use super::template::Form;
use super::{Parsed, Parser};
use crate::hcl::constant::Constant;
use crate::hcl::syntax::{Call, Expression, For, Kind, Loop, Operator, Step};
use crate::limits::SYNTAX_DEPTH;
use crate::value::Number;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.descend()?;
        let mut expression = self.operations(0)?;
        if self.eat("?") {
            expression = self.conditional(expression)?;
        }
        self.depth -= 1;
        Ok(expression)
    }

    fn conditional(&mut self, condition: Expression) -> Parsed<Expression> {
        let then = self.expression()?;
        self.expect(":", "expected `:` and the other result of the conditional")?;
        let otherwise = self.expression()?;
        let start = condition.span.start;
        Ok(self.node(
            start,
            Kind::Conditional(Box::new([condition, then, otherwise])),
        ))
    }

    /// The next operator, with its length and how tightly it binds.
    fn operator(&mut self) -> Option<(Operator, usize, u8)> {
        self.peek();
        Some(match self.rest().as_bytes() {
            [b'|', b'|', ..] => (Operator::Or, 2, 0),
            [b'&', b'&', ..] => (Operator::And, 2, 1),
            [b'=', b'=', ..] => (Operator::Equal, 2, 2),
            [b'!', b'=', ..] => (Operator::NotEqual, 2, 2),
            [b'<', b'=', ..] => (Operator::LessOrEqual, 2, 3),
            [b'>', b'=', ..] => (Operator::GreaterOrEqual, 2, 3),
            [b'<', ..] => (Operator::Less, 1, 3),
            [b'>', ..] => (Operator::Greater, 1, 3),
            [b'+', ..] => (Operator::Add, 1, 4),
            [b'-', ..] => (Operator::Subtract, 1, 4),
            [b'*', ..] => (Operator::Multiply, 1, 5),
            [b'/', ..] => (Operator::Divide, 1, 5),
            [b'%', ..] => (Operator::Modulo, 1, 5),
            _ => return None,
        })
    }

    fn operations(&mut self, loosest: u8) -> Parsed<Expression> {
        let first = self.operand()?;
        let mut rest = Vec::new();
        while let Some((operator, length, binding)) = self.operator()
            && binding >= loosest
        {
            self.advance(length);
            self.descend()?;
            rest.push((operator, self.operations(binding + 1)?));
            self.depth -= 1;
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.node(first.span.start, Kind::Operations(Box::new(first), rest)))
    }

    fn operand(&mut self) -> Parsed<Expression> {
        let start = self.start();
        let kind = self.term()?;
        let term = self.node(start, kind);
        let steps = self.steps()?;
        if steps.is_empty() {
            return Ok(term);
        }
        Ok(self.node(start, Kind::Access(Box::new(term), steps)))
    }

    fn term(&mut self) -> Parsed<Kind> {
        match self.peek() {
            Some(b'0'..=b'9') => self.number().map(Kind::Literal),
            Some(b'-') => self.unary(Kind::Negate),
            Some(b'!') => self.unary(Kind::Not),
            Some(b'(') => self.bracketed(Self::parenthesized),
            Some(b'[') => self.bracketed(Self::tuple),
            Some(b'{') => self.bracketed(Self::object),
            Some(b'"') => {
                self.advance(1);
                self.template(Form::Quoted)
            }
            Some(b'<') => self.heredoc(),
            _ => self.named(),
        }
    }

    fn unary(&mut self, kind: fn(Box<Expression>) -> Kind) -> Parsed<Kind> {
        self.advance(1);
        self.descend()?;
        let operand = self.operand()?;
        self.depth -= 1;
        Ok(kind(Box::new(operand)))
    }

    /// Steps over an opening bracket and reads the rest with line breaks as space.
    fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.advance(1);
        let outer = mem::replace(&mut self.lines_matter, false);
        let result = read(self);
        self.lines_matter = outer;
        result
    }

    fn parenthesized(&mut self) -> Parsed<Kind> {
        let inner = self.expression()?;
        self.expect(")", "expected `)`")?;
        Ok(Kind::Wrapped(Box::new(inner)))
    }

    /// The longest run of digits, dots and exponents that does not end in a dot.
    fn number_text(&self) -> &str {
        let rest = self.rest();
        let mut length = 0;
        loop {
            length += match rest.as_bytes().get(length..) {
                Some([b'0'..=b'9' | b'.', ..]) => 1,
                Some([b'e' | b'E', b'0'..=b'9', ..]) => 2,
                Some([b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]) => 3,
                _ => return rest[..length].trim_end_matches('.'),
            };
        }
    }

    fn number(&mut self) -> Parsed<Constant> {
        let text = self.number_text();
        let number = Number::parse(text).ok_or(self.fault(crate::hcl::BAD_NUMBER))?;
        self.advance(text.len());
        Ok(Constant::Number(number))
    }

    fn named(&mut self) -> Parsed<Kind> {
        let mut name = String::from(self.name("expected an expression")?);
        while self.eat("::") {
            name.extend(["::", self.name("expected a function name")?]);
        }
        if self.peek() == Some(b'(') {
            let (arguments, expands) = self.bracketed(Self::arguments)?;
            return Ok(Kind::Call(Box::new(Call {
                name,
                arguments,
                expands,
            })));
        }
        Ok(match name.as_str() {
            "null" => Kind::Literal(Constant::NULL),
            "true" | "false" => Kind::Literal(Constant::Bool(name == "true")),
            _ if name.contains(':') => return Err(self.fault("expected `(` after a function name")),
            _ => Kind::Variable(name),
        })
    }

    /// With whether the last is followed by `...`.
    fn arguments(&mut self) -> Parsed<(Vec<Expression>, bool)> {
        let (mut arguments, mut expands) = (Vec::new(), false);
        while !self.eat(")") {
            arguments.push(self.expression()?);
            expands = self.eat("...");
            if expands || !self.eat(",") {
                self.expect(")", "expected `,` or `)`")?;
                break;
            }
        }
        Ok((arguments, expands))
    }

    fn tuple(&mut self) -> Parsed<Kind> {
        if self.eat_keyword("for") {
            return self.comprehension(false);
        }
        let mut elements = Vec::new();
        while !self.eat("]") {
            elements.push(self.expression()?);
            if !self.eat(",") {
                self.expect("]", "expected `,` or `]`")?;
                break;
            }
        }
        Ok(Kind::Tuple(elements))
    }

    fn object(&mut self) -> Parsed<Kind> {
        if self.eat_keyword("for") {
            return self.comprehension(true);
        }
        self.lines_matter = true;
        let mut members = Vec::new();
        while self.peek_past(true) != Some(b'}') {
            let key = self.key()?;
            members.push((key, self.expression()?));
            if !self.eat(",") && !matches!(self.peek(), Some(b'\n' | b'}')) {
                return Err(self.fault("expected `,`, a line break or `}`"));
            }
        }
        self.advance(1);
        Ok(Kind::Object(members))
    }

    /// Reads up to and including the `=` or `:`.
    fn key(&mut self) -> Parsed<Expression> {
        let mut key = self.expression()?;
        if let Some(name) = key.keyword() {
            key.kind = Kind::Literal(Constant::string(name));
        }
        if !self.eat("=") {
            self.expect(":", "expected `=` after the key")?;
        }
        Ok(key)
    }

    /// What follows the word `for`, up to the end of the collection.
    pub(super) fn loop_head(&mut self) -> Parsed<Loop> {
        let mut value_name = String::from(self.name("expected a name after `for`")?);
        let mut key_name = None;
        if self.eat(",") {
            let second = self.name("expected a second name after `for`")?;
            key_name = Some(mem::replace(&mut value_name, second.into()));
        }
        if !self.eat_keyword("in") {
            return Err(self.fault("expected `in`"));
        }
        Ok(Loop {
            key_name,
            value_name,
            collection: self.expression()?,
        })
    }

    fn comprehension(&mut self, is_object: bool) -> Parsed<Kind> {
        self.descend()?;
        let head = self.loop_head()?;
        self.expect(":", "expected `:` after the collection")?;
        let mut key = None;
        if is_object {
            key = Some(self.expression()?);
            self.expect("=>", "expected `=>` after the key")?;
        }
        let value = self.expression()?;
        let grouped = is_object && self.eat("...");
        let condition = if self.eat_keyword("if") {
            Some(self.expression()?)
        } else {
            None
        };
        self.expect(
            if is_object { "}" } else { "]" },
            "expected the end of the `for` expression",
        )?;
        self.depth -= 1;
        Ok(Kind::For(Box::new(For {
            head,
            key,
            value,
            grouped,
            condition,
        })))
    }

    fn eat_dot(&mut self) -> bool {
        self.peek() == Some(b'.') && !self.rest().starts_with("...") && self.eat(".")
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            // Every prefix of a reference is printed, so its length costs its square.
            if steps.len() > SYNTAX_DEPTH {
                return Err(self.fault(crate::hcl::TOO_DEEP));
            }
            if self.eat_dot() {
                steps.push(if self.eat("*") {
                    self.dotted_splat()?
                } else {
                    self.dotted_step()?
                });
            } else if self.peek() != Some(b'[') {
                return Ok(steps);
            } else {
                self.descend()?;
                steps.push(match self.bracketed(Self::index)? {
                    Some(step) => step,
                    // `[*]` takes every step that follows it.
                    None => Step::Splat(self.steps()?),
                });
                self.depth -= 1;
            }
        }
    }

    /// `.*` takes only the dotted steps that follow it.
    fn dotted_splat(&mut self) -> Parsed<Step> {
        let mut steps = Vec::new();
        while self.eat_dot() {
            steps.push(self.dotted_step()?);
        }
        Ok(Step::Splat(steps))
    }

    fn dotted_step(&mut self) -> Parsed<Step> {
        self.count_node()?;
        if !matches!(self.peek(), Some(b'0'..=b'9')) {
            return Ok(Step::Attribute(
                self.name("expected an attribute name")?.into(),
            ));
        }
        if self.number_text().contains('.') {
            return Err(self.fault("two indexes in a row need brackets"));
        }
        self.number().map(Step::Key)
    }

    /// The inside of square brackets; `None` for a star.
    fn index(&mut self) -> Parsed<Option<Step>> {
        let key = if self.eat("*") {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect("]", "expected `]`")?;
        Ok(key.map(|key| match key.kind {
            Kind::Literal(constant) => Step::Key(constant),
            _ => Step::Index(key),
        }))
    }
}
