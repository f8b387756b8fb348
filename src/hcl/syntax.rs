//! The tree of an expression. Runs of operators and of accessors are flat, so only nesting is deep.

use super::body::Attribute;
use super::constant::Constant;
use super::source::Span;

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// `null`, a boolean, a number, or a string with nothing to substitute.
    Literal(Constant),
    Variable(String),
    /// Parentheses, or a template that is one interpolation. Either ends a reference.
    Wrapped(Box<Expression>),
    Access(Box<Expression>, Vec<Step>),
    Call(Box<Call>),
    Tuple(Vec<Expression>),
    /// Keys and values. A bare name as a key has become a string.
    Object(Vec<(Expression, Expression)>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    /// Applied from left to right; tighter operators are nested in the operands.
    Operations(Box<Expression>, Vec<(Operator, Expression)>),
    /// The condition and the two results.
    Conditional(Box<[Expression; 3]>),
    For(Box<For>),
    /// Parts to be joined as text.
    Template(Vec<Expression>),
    /// `%{ for }`: the texts that the loop gives, joined.
    Repeat(Box<For>),
    /// A JSON string: plain text, a template, a reference or a type, depending on who asks.
    JsonString(String),
    /// A JSON object: a value or the body of a block, depending on who asks.
    JsonObject(Vec<Attribute>),
}

#[derive(Debug)]
pub(crate) enum Step {
    Attribute(String),
    /// An index written as a bare literal, which is still part of a reference.
    Key(Constant),
    Index(Expression),
    /// The steps to apply to each element.
    Splat(Vec<Step>),
}

#[derive(Debug)]
pub(crate) struct Call {
    /// With its namespaces: `provider::time::rfc3339_parse`.
    pub(crate) name: String,
    pub(crate) arguments: Vec<Expression>,
    /// `...`: the last argument is a list of arguments.
    pub(crate) expands: bool,
}

/// `for KEY, VALUE in COLLECTION`.
#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) key_name: Option<String>,
    pub(crate) value_name: String,
    pub(crate) collection: Expression,
}

#[derive(Debug)]
pub(crate) struct For {
    pub(crate) head: Loop,
    /// Present when the result is an object.
    pub(crate) key: Option<Expression>,
    pub(crate) value: Expression,
    /// `...`: values that share a key are gathered.
    pub(crate) grouped: bool,
    pub(crate) condition: Option<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Step {
    /// Whether it is known without evaluation.
    pub(crate) fn is_static(&self) -> bool {
        matches!(self, Step::Attribute(_) | Step::Key(_))
    }
}

impl Expression {
    /// Text that is one expression in native syntax.
    pub(crate) fn parse(text: &str) -> Option<Expression> {
        super::parse::expression(text).ok()
    }

    /// The name, if the expression is one bare word.
    pub(crate) fn keyword(&self) -> Option<&str> {
        match &self.kind {
            Kind::Variable(name) | Kind::JsonString(name) => Some(name),
            Kind::Literal(Constant::Null(_)) => Some("null"),
            Kind::Literal(Constant::Bool(true)) => Some("true"),
            Kind::Literal(Constant::Bool(false)) => Some("false"),
            _ => None,
        }
    }

    /// The elements, if it is written as a list.
    pub(crate) fn elements(&self) -> Option<&[Expression]> {
        match &self.kind {
            Kind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// The text, if it is written as a string with nothing to substitute.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Literal(Constant::String(text)) => Some(text),
            Kind::JsonString(text) => Some(text),
            _ => None,
        }
    }

    /// The members, if it is written as an object whose keys are strings or dotted names.
    pub(crate) fn members(&self) -> Option<Vec<(String, &Expression)>> {
        match &self.kind {
            Kind::Object(members) => members
                .iter()
                .map(|(key, value)| {
                    let name = key.text().map(String::from).or_else(|| key.dotted_name())?;
                    Some((name, value))
                })
                .collect(),
            Kind::JsonObject(members) => Some(
                members
                    .iter()
                    .map(|member| (member.name.clone(), &*member.value))
                    .collect(),
            ),
            _ => None,
        }
    }

    /// The leading names of a reference, joined by dots: `aws.west` for `aws.west[each.key]`.
    /// The reference may be in quotes.
    pub(crate) fn dotted_name(&self) -> Option<String> {
        self.unquoted(|expression| match &expression.kind {
            // `null` is the name of a provider too.
            Kind::Variable(_) | Kind::Literal(_) => expression.keyword().map(String::from),
            Kind::Wrapped(inner) => inner.dotted_name(),
            Kind::Access(base, steps) => {
                let mut name = base.dotted_name()?;
                for step in steps {
                    let Step::Attribute(attribute) = step else {
                        break;
                    };
                    name.extend([".", attribute]);
                }
                Some(name)
            }
            _ => None,
        })
    }

    /// Calls `read` with the expression that this string spells, or with this one if it is no
    /// string. JSON has no other way to write a reference or a type.
    pub(crate) fn unquoted<T>(&self, read: impl FnOnce(&Expression) -> Option<T>) -> Option<T> {
        match self.text() {
            Some(text) => {
                let parsed = super::parse::expression(text);
                read(&parsed.or_else(|_| super::parse::template(text)).ok()?)
            }
            None => read(self),
        }
    }
}
