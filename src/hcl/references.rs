//! The variables and functions that an expression names, in the order in which HCL visits them.

use super::parse;
use super::syntax::{Expression, For, Kind, Step};

/// Something an expression takes from outside itself.
pub(crate) enum Mention<'a> {
    /// A root name, and the steps after it for as long as they are static.
    Variable(&'a str, &'a [Step]),
    Function(&'a str),
}

impl Expression {
    /// Reports every mention, repeats included. Names bound by a `for` are left out.
    pub(crate) fn mentions(&self, report: &mut dyn FnMut(Mention<'_>)) {
        self.find_mentions(report, false);
    }

    /// The same, with computed indexes and splats among the steps, and all that follows them.
    pub(crate) fn mentions_with_all_steps(&self, report: &mut dyn FnMut(Mention<'_>)) {
        self.find_mentions(report, true);
    }

    fn find_mentions(&self, report: &mut dyn FnMut(Mention<'_>), takes_all_steps: bool) {
        let bound = Vec::new();
        MentionFinder {
            report,
            bound,
            takes_all_steps,
        }
        .expression(self);
    }
}

struct MentionFinder<'a> {
    report: &'a mut dyn FnMut(Mention<'_>),
    bound: Vec<String>,
    takes_all_steps: bool,
}

impl MentionFinder<'_> {
    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            Kind::Literal(_) => {}
            Kind::Variable(name) => self.variable(name, &[]),
            Kind::Wrapped(inner) | Kind::Negate(inner) | Kind::Not(inner) => self.expression(inner),
            Kind::Access(base, steps) => {
                match (&base.kind, steps.split(|step| !step.is_static()).next()) {
                    (Kind::Variable(name), _) if self.takes_all_steps => self.variable(name, steps),
                    (Kind::Variable(name), Some(leading)) => self.variable(name, leading),
                    _ => self.expression(base),
                }
                self.steps(steps);
            }
            Kind::Call(call) => {
                (self.report)(Mention::Function(&call.name));
                self.all(&call.arguments);
            }
            Kind::Tuple(parts) | Kind::Template(parts) => self.all(parts),
            Kind::Object(members) => self.all(members.iter().flat_map(|(key, value)| [key, value])),
            Kind::Operations(first, rest) => {
                self.expression(first);
                self.all(rest.iter().map(|(_, operand)| operand));
            }
            Kind::Conditional(parts) => self.all(&**parts),
            Kind::For(each) | Kind::Repeat(each) => self.comprehension(each),
            Kind::JsonString(text) => self.json_string(text),
            Kind::JsonObject(members) => {
                for member in members {
                    self.json_string(&member.name);
                    self.expression(&member.value);
                }
            }
        }
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) {
        for expression in expressions {
            self.expression(expression);
        }
    }

    fn variable(&mut self, name: &str, steps: &[Step]) {
        if !self.bound.iter().any(|bound| bound == name) {
            (self.report)(Mention::Variable(name, steps));
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Index(key) => self.expression(key),
                Step::Splat(steps) => self.steps(steps),
                Step::Attribute(_) | Step::Key(_) => {}
            }
        }
    }

    fn comprehension(&mut self, each: &For) {
        self.expression(&each.head.collection);
        let outer = self.bound.len();
        self.bound.extend(
            each.head
                .key_name
                .iter()
                .chain([&each.head.value_name])
                .cloned(),
        );
        self.all(each.key.iter().chain([&each.value]).chain(&each.condition));
        self.bound.truncate(outer);
    }

    /// A string that is no valid template mentions nothing.
    fn json_string(&mut self, text: &str) {
        if text.contains('{')
            && let Ok(template) = parse::template(text)
        {
            self.expression(&template);
        }
    }
}
