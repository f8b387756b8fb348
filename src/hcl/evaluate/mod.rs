//! Evaluation. Constant folding has no functions, as in the engines; [`Evaluator::compute`] has.
//!
//! As in HCL, an error does not stop evaluation. It leaves an unknown value behind, which the rest
//! of the expression may discard: `[var.x, 1][1]` has an error and also the value 1.

mod access;
mod calls;
mod loops;
mod operators;

use std::collections::BTreeMap;
use std::sync::Arc;

use calls::Calls;
pub(crate) use calls::Gap;

use super::body::Attribute;
use super::constant::Constant;
use super::convert::unify;
use super::holes::{Clue, Piece};
use super::parse;
use super::syntax::{Expression, For, Kind};
use crate::limits::{FOLDING_WORK, VALUE_DEPTH};
use crate::value::Type;

/// What each byte of an expression adds to the budget, so that size alone never exhausts it.
const WORK_PER_BYTE: usize = 8;

/// Values by their root name, such as `var`.
pub(crate) type Scope = BTreeMap<String, Constant>;

/// What differs between releases of HCL.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Semantics {
    /// `false && x` is false, whatever is wrong with `x`.
    pub(crate) short_circuits: bool,
    /// An unknown condition still gives a value if both results are the same number, or null.
    pub(crate) merges_equal_results: bool,
    /// The text of a template ends at its first error. Before, only the faulty part was left out.
    pub(crate) cuts_faulty_templates: bool,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The engines could not evaluate it either.
    Invalid(&'static str),
    /// It is past one of our limits.
    TooLarge,
}

impl Failure {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Failure::Invalid(message) => message,
            Failure::TooLarge => super::TOO_LARGE,
        }
    }
}

/// What evaluation left: a value, perhaps unknown in parts, and the first error on the way.
pub(crate) struct Outcome<Error = &'static str> {
    pub(crate) value: Constant,
    pub(crate) error: Option<Error>,
}

/// An error that evaluation went past.
#[derive(Clone, Copy, Debug)]
struct Cause {
    /// The function that the message is about.
    function: Option<&'static str>,
    message: &'static str,
}

impl From<&'static str> for Cause {
    fn from(message: &'static str) -> Self {
        let function = None;
        Self { function, message }
    }
}

/// Evaluates expressions, all on one budget of work.
pub(crate) struct Evaluator {
    semantics: Semantics,
    budget: usize,
}

impl Evaluator {
    pub(crate) fn new(semantics: Semantics) -> Evaluator {
        Evaluator {
            semantics,
            budget: FOLDING_WORK,
        }
    }

    pub(crate) fn limited_to(self, budget: usize) -> Evaluator {
        Evaluator { budget, ..self }
    }

    /// The value, if there was no error at all. JSON strings are templates only given a scope.
    pub(crate) fn evaluate(
        &mut self,
        expression: &Expression,
        scope: Option<&Scope>,
    ) -> Result<Constant, Failure> {
        let outcome = self.attempt(expression, scope)?;
        outcome
            .error
            .map_or(Ok(outcome.value), |message| Err(Failure::Invalid(message)))
    }

    /// Whatever can be evaluated in spite of errors. Fails only with [`Failure::TooLarge`].
    pub(crate) fn attempt(
        &mut self,
        expression: &Expression,
        scope: Option<&Scope>,
    ) -> Result<Outcome, Failure> {
        let mut run = self.start(expression, scope);
        let value = run.value(expression)?;
        Ok(Outcome {
            value,
            error: run.error.map(|cause| cause.message),
        })
    }

    fn start<'a>(&'a mut self, expression: &Expression, scope: Option<&'a Scope>) -> Run<'a> {
        let length = expression.span.end.saturating_sub(expression.span.start);
        self.budget = self
            .budget
            .saturating_add(length.saturating_mul(WORK_PER_BYTE));
        Run {
            evaluator: self,
            scope,
            bindings: Vec::new(),
            error: None,
            doubts: 0,
            calls: None,
        }
    }

    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.budget = self.budget.checked_sub(work).ok_or(Failure::TooLarge)?;
        Ok(())
    }

    /// A copy, paid for in full: it shares memory now, but will be converted or printed whole.
    pub(super) fn weighed(&mut self, value: &Constant) -> Result<Constant, Failure> {
        self.weigh(value, 0)?;
        Ok(value.clone())
    }

    fn weigh(&mut self, value: &Constant, depth: usize) -> Result<(), Failure> {
        if depth > VALUE_DEPTH {
            return Err(Failure::TooLarge);
        }
        self.spend(match value {
            Constant::String(text) => 1 + text.len() / 16,
            Constant::Unknown(_, Clue::Text(pieces)) => pieces.iter().map(Piece::weight).sum(),
            Constant::Number(number) => number.weight(),
            Constant::Mapping(_, members) => {
                1 + members.keys().map(|key| key.len() / 16).sum::<usize>()
            }
            _ => 1,
        })?;
        match value {
            Constant::Null(ty) | Constant::Unknown(ty, _) => self.weigh_type(ty, depth),
            Constant::Sequence(Some((_, ty)), _) | Constant::Mapping(Some((_, ty)), _)
                if value.children().next().is_none() =>
            {
                self.weigh_type(ty, depth)
            }
            _ => value
                .children()
                .try_for_each(|child| self.weigh(child, depth + 1)),
        }
    }

    /// A null or an empty collection holds nothing, but its type can be as large as any value.
    fn weigh_type(&mut self, ty: &Type, depth: usize) -> Result<(), Failure> {
        if depth > VALUE_DEPTH {
            return Err(Failure::TooLarge);
        }
        ty.children().try_for_each(|child| {
            self.spend(1)?;
            self.weigh_type(child, depth + 1)
        })
    }
}

/// One evaluation.
struct Run<'a> {
    evaluator: &'a mut Evaluator,
    scope: Option<&'a Scope>,
    /// The names of the enclosing loops, innermost last.
    bindings: Vec<(String, Constant)>,
    error: Option<Cause>,
    /// How many steps so far may yet fail, once the unknown values are known.
    doubts: usize,
    /// `None` where functions can't be called.
    calls: Option<Calls<'a>>,
}

type Evaluated = Result<Constant, Failure>;

impl Run<'_> {
    /// Notes an error, and gives the unknown value that stands in for the result.
    fn fail(&mut self, ty: Type, cause: impl Into<Cause>) -> Constant {
        self.error.get_or_insert(cause.into());
        Constant::unknown(ty)
    }

    /// Evaluates with the errors kept apart, for a caller that may not want them.
    fn apart(&mut self, expression: &Expression) -> Result<Outcome<Cause>, Failure> {
        let outer = self.error.take();
        let value = self.value(expression)?;
        Ok(Outcome {
            value,
            error: std::mem::replace(&mut self.error, outer),
        })
    }

    fn adopt(&mut self, outcome: Outcome<Cause>) -> Constant {
        self.error = self.error.or(outcome.error);
        outcome.value
    }

    fn value(&mut self, expression: &Expression) -> Evaluated {
        self.evaluator.spend(1)?;
        let value = self.compute(expression)?;
        let only_picks = matches!(
            expression.kind,
            Kind::Variable(_) | Kind::Access(..) | Kind::Wrapped(_)
        );
        self.doubts += usize::from(!only_picks && self.error.is_none() && value.is_doubtful());
        Ok(value)
    }

    fn compute(&mut self, expression: &Expression) -> Evaluated {
        match &expression.kind {
            Kind::Literal(constant) => self.evaluator.weighed(constant),
            Kind::Variable(_) => self.access(expression, &[]),
            Kind::Wrapped(inner) => self.value(inner),
            Kind::Access(base, steps) => self.access(base, steps),
            Kind::Call(call) => self.call(call),
            Kind::Tuple(elements) => self.tuple(elements),
            Kind::Object(members) => self.object(members),
            Kind::Negate(operand) => self.unary(operand, Type::Number),
            Kind::Not(operand) => self.unary(operand, Type::Bool),
            Kind::Operations(first, rest) => self.operations(first, rest),
            Kind::Conditional(parts) => self.conditional(parts),
            Kind::For(each) => self.comprehension(each),
            Kind::Template(parts) => self.template(parts),
            Kind::Repeat(each) => self.repeat(each),
            Kind::JsonString(text) => self.json_string(text),
            Kind::JsonObject(members) => self.json_object(members),
        }
    }

    fn tuple(&mut self, elements: &[Expression]) -> Evaluated {
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.push(self.value(element)?);
        }
        Ok(Constant::tuple(items))
    }

    /// A value as text; `None` if it is unknown or cannot be text.
    fn text(&mut self, value: &Constant) -> Option<Arc<str>> {
        match value.convert(&Type::String) {
            Some(Constant::String(text)) => return Some(text),
            Some(Constant::Unknown(_, _)) => {}
            _ => drop(self.fail(Type::String, "a string is required")),
        }
        None
    }

    /// A value as a condition; `None` if it is unknown or cannot be one.
    fn truth(&mut self, value: &Constant) -> Option<bool> {
        match value.convert(&Type::Bool) {
            Some(Constant::Bool(flag)) => return Some(flag),
            Some(Constant::Unknown(_, _)) => {}
            _ => drop(self.fail(Type::Bool, "a condition must be true or false")),
        }
        None
    }

    fn object(&mut self, members: &[(Expression, Expression)]) -> Evaluated {
        let mut object = BTreeMap::new();
        let mut is_known = true;
        for (key, value) in members {
            let name = self.key(key)?;
            let value = self.value(value)?;
            is_known &= name.is_some();
            object.extend(name.map(|name| (name, value)));
        }
        Ok(if is_known {
            Constant::object(object)
        } else {
            Constant::UNKNOWN
        })
    }

    fn key(&mut self, key: &Expression) -> Result<Option<Arc<str>>, Failure> {
        if let Kind::Access(base, steps) = &key.kind
            && matches!(base.kind, Kind::Variable(_))
            && steps.iter().all(|step| step.is_static())
        {
            self.fail(Type::Dynamic, "a reference used as a key needs parentheses");
            return Ok(None);
        }
        let outcome = self.apart(key)?;
        let is_sound = outcome.error.is_none();
        let value = self.adopt(outcome);
        Ok(self.text(&value).filter(|_| is_sound))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expression; 3]) -> Evaluated {
        let outer = self.doubts;
        let (then, after_then) = (
            self.apart(then)?,
            std::mem::replace(&mut self.doubts, outer),
        );
        let (otherwise, after_otherwise) = (
            self.apart(otherwise)?,
            std::mem::replace(&mut self.doubts, outer),
        );
        let results = [then, otherwise];
        self.evaluator.weigh(&results[0].value, 0)?;
        self.evaluator.weigh(&results[1].value, 0)?;
        let condition = self.value(condition)?;
        let is_partial = results
            .iter()
            .any(|it| it.error.is_none() && !it.value.is_wholly_known());
        let is_then = matches!(condition.convert(&Type::Bool), Some(Constant::Bool(true)));
        self.doubts += if is_then { after_then } else { after_otherwise } - outer;
        let (taken, other) = (
            &results[usize::from(!is_then)],
            &results[usize::from(is_then)],
        );
        let (taken, other, other_is_sound) = (
            taken.value.clone(),
            other.value.clone(),
            other.error.is_none(),
        );
        let had_error = self.error.is_some();
        let chosen = self.choose(&condition, results);
        self.doubts += usize::from(is_partial && !had_error && self.error.is_some());
        if self.calls.is_none() || !is_partial || matches!(other, Constant::Null(Type::Dynamic)) {
            return Ok(chosen);
        }
        // The types may yet turn out to differ.
        self.doubts +=
            usize::from(other_is_sound && (taken.has_untyped_part() || other.has_untyped_part()));
        if condition.is_unknown() {
            let is_text =
                chosen.ty() == Type::String && taken.is_never_null() && other.is_never_null();
            return Ok(if is_text {
                Constant::some_text()
            } else {
                chosen
            });
        }
        // If the other result fails during the apply, it has no say in the type.
        let other_may_fail = if is_then { after_otherwise } else { after_then } > outer;
        let is_retyped = chosen.ty() != taken.ty();
        let may_change = other_is_sound && taken.may_be_converted_by(&other)
            || is_retyped && taken.has_pliable_elements()
            || is_retyped
                && other_may_fail
                && (taken.has_number_or_flag() || matches!(chosen.ty(), Type::Set(_)));
        Ok(if may_change {
            Constant::UNKNOWN
        } else {
            chosen
        })
    }

    /// Both results decide the type, but only the errors of the chosen one count.
    fn choose(&mut self, condition: &Constant, [then, otherwise]: [Outcome<Cause>; 2]) -> Constant {
        let ty = match (&then.value, &otherwise.value) {
            (Constant::Null(Type::Dynamic), other) | (other, Constant::Null(Type::Dynamic)) => {
                Some(other.ty())
            }
            (Constant::Unknown(Type::Dynamic, _), _) | (_, Constant::Unknown(Type::Dynamic, _)) => {
                Some(Type::Dynamic)
            }
            (then, otherwise) => unify([then.ty(), otherwise.ty()]),
        };
        let Some(ty) = ty else {
            return self.fail(
                Type::Dynamic,
                "the results of the conditional differ in type",
            );
        };
        if let Some(flag) = self.truth(condition) {
            let chosen = self.adopt(if flag { then } else { otherwise });
            return chosen
                .convert(&ty)
                .unwrap_or_else(|| self.fail(ty, "the result does not convert"));
        }
        let merges = self.evaluator.semantics.merges_equal_results && condition.is_unknown();
        match (then.value, otherwise.value) {
            (Constant::Null(_), Constant::Null(_)) if merges => Constant::Null(ty),
            (Constant::Number(first), Constant::Number(second))
                if merges && first.equals(&second) =>
            {
                Constant::Number(second)
            }
            _ => Constant::unknown(ty),
        }
    }

    /// In spite of errors the text is known, unless some part is unknown.
    fn template(&mut self, parts: &[Expression]) -> Evaluated {
        let outer = self.error.take();
        let mut pieces = Vec::new();
        let cuts = self.evaluator.semantics.cuts_faulty_templates;
        for part in parts {
            let value = self.value(part)?;
            if value.is_unknown() {
                pieces.extend(
                    value
                        .pieces()
                        .unwrap_or(vec![Piece::Hole(Default::default())]),
                );
            } else if let Some(part) = self.text(&value).filter(|_| !cuts || self.error.is_none()) {
                self.evaluator.spend(part.len() / 16)?;
                pieces.push(Piece::Known(part));
            }
        }
        self.error = outer.or(self.error);
        Ok(Constant::from_pieces(pieces))
    }

    fn repeat(&mut self, each: &For) -> Evaluated {
        let texts = self.comprehension(each)?;
        let pieces: Option<Vec<_>> = texts.children().map(Constant::pieces).collect();
        Ok(match pieces {
            Some(pieces) if !texts.is_unknown() => {
                Constant::from_pieces(pieces.into_iter().flatten())
            }
            _ => Constant::unknown(Type::String),
        })
    }

    fn json_string(&mut self, text: &str) -> Evaluated {
        if self.scope.is_none() {
            return Ok(Constant::string(text));
        }
        match parse::template(text) {
            Ok(template) => self.value(&template),
            Err(fault) => Ok(self.fail(Type::Dynamic, fault.message)),
        }
    }

    fn json_object(&mut self, members: &[Attribute]) -> Evaluated {
        let mut object = BTreeMap::new();
        let mut is_known = true;
        for member in members {
            let name = self.json_string(&member.name)?;
            let value = self.value(&member.value)?;
            match self.text(&name) {
                Some(name) if object.contains_key(&name) => {
                    drop(self.fail(Type::Dynamic, REPEATED_KEY))
                }
                Some(name) => drop(object.insert(name, value)),
                None => is_known = false,
            }
        }
        Ok(if is_known {
            Constant::object(object)
        } else {
            Constant::UNKNOWN
        })
    }
}

const REPEATED_KEY: &str = "two members have the same key";
