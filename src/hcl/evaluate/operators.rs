//! Arithmetic, comparison and logic.

use super::{Cause, Evaluated, Failure, Run};
use crate::hcl::constant::Constant;
use crate::hcl::syntax::{Expression, Operator};
use crate::value::{ArithmeticError, Number, Type};

type Outcome = super::Outcome<Cause>;

const BAD_OPERAND: &str = "an operand has the wrong type";

impl Run<'_> {
    /// `-` if the ty is a number, `!` if it is a boolean.
    pub(super) fn unary(&mut self, operand: &Expression, ty: Type) -> Evaluated {
        let outcome = self.apart(operand)?;
        let converted = outcome
            .value
            .convert(&ty)
            .map(|value| self.evaluator.weighed(&value));
        Ok(match (outcome.error, converted.transpose()?) {
            (None, Some(Constant::Number(number))) => Constant::Number(number.negated()),
            (None, Some(Constant::Bool(flag))) => Constant::Bool(!flag),
            (None, Some(Constant::Unknown(_, _))) => Constant::unknown(ty),
            (error, _) => self.fail(ty, error.unwrap_or(BAD_OPERAND.into())),
        })
    }

    pub(super) fn operations(
        &mut self,
        first: &Expression,
        rest: &[(Operator, Expression)],
    ) -> Evaluated {
        let mut left = self.apart(first)?;
        for (operator, operand) in rest {
            let right = self.apart(operand)?;
            left = self.binary(*operator, left, right)?;
        }
        Ok(self.adopt(left))
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: Outcome,
        right: Outcome,
    ) -> Result<Outcome, Failure> {
        let (operand, result) = signature(operator);
        let unknown = |error| Outcome {
            value: Constant::unknown(result.clone()),
            error,
        };
        let convert = |side: Outcome| {
            Some(Outcome {
                value: side.value.convert(&operand)?,
                ..side
            })
        };
        let error = left.error.or(right.error);
        let (Some(left), Some(right)) = (convert(left), convert(right)) else {
            return Ok(unknown(error.or(Some(BAD_OPERAND.into()))));
        };
        // Short text can convert to a long number.
        if operand == Type::Number {
            self.evaluator.weigh(&left.value, 0)?;
            self.evaluator.weigh(&right.value, 0)?;
        }
        if self.evaluator.semantics.short_circuits
            && operand == Type::Bool
            && let Some(outcome) = short_circuit(operator == Operator::Or, &left, &right)
        {
            return Ok(outcome);
        }
        let value = match (&left.value, &right.value) {
            _ if error.is_some() => return Ok(unknown(error)),
            (left, right) if operand == Type::Dynamic => match left.equals(right) {
                Some(equal) => Constant::Bool(equal == (operator == Operator::Equal)),
                None => return Ok(unknown(None)),
            },
            (Constant::Null(_), _) | (_, Constant::Null(_)) => {
                return Ok(unknown(Some(BAD_OPERAND.into())));
            }
            (Constant::Bool(left), Constant::Bool(right)) => {
                Constant::Bool(if operator == Operator::Or {
                    left | right
                } else {
                    left & right
                })
            }
            (Constant::Number(left), Constant::Number(right)) => {
                match numeric(operator, left, right) {
                    Ok(value) => self.evaluator.weighed(&value)?,
                    Err(ArithmeticError::Undefined) => {
                        return Ok(unknown(Some("the result is not a number".into())));
                    }
                    Err(ArithmeticError::OutOfRange) => return Err(Failure::TooLarge),
                }
            }
            _ => return Ok(unknown(None)),
        };
        Ok(Outcome { value, error: None })
    }
}

/// The type of the operands and of the result.
fn signature(operator: Operator) -> (Type, Type) {
    use Operator::{And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or};
    match operator {
        Or | And => (Type::Bool, Type::Bool),
        Equal | NotEqual => (Type::Dynamic, Type::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
        _ => (Type::Number, Type::Number),
    }
}

/// Either side can settle the result, and then the other's errors are forgotten. Null passes for
/// false here.
fn short_circuit(settling: bool, left: &Outcome, right: &Outcome) -> Option<Outcome> {
    let truth = |side: &Outcome| {
        (!side.value.is_unknown()).then_some(matches!(side.value, Constant::Bool(true)))
    };
    let (value, side) = match (truth(left), truth(right)) {
        (Some(flag), _) if flag == settling => (Constant::Bool(flag), left),
        (_, Some(flag)) if flag == settling => (Constant::Bool(flag), right),
        (None, _) => (Constant::unknown(Type::Bool), left),
        (_, None) => (Constant::unknown(Type::Bool), right),
        _ => return None,
    };
    Some(Outcome {
        value,
        error: side.error,
    })
}

fn numeric(operator: Operator, left: &Number, right: &Number) -> Result<Constant, ArithmeticError> {
    let holds = |flag| Ok(Constant::Bool(flag));
    let number = match operator {
        Operator::Less => return holds(left.compare(right).is_lt()),
        Operator::Greater => return holds(left.compare(right).is_gt()),
        Operator::LessOrEqual => return holds(left.compare(right).is_lt() || left.equals(right)),
        Operator::GreaterOrEqual => {
            return holds(left.compare(right).is_gt() || left.equals(right));
        }
        Operator::Add => left.plus(right),
        Operator::Subtract => left.plus(&right.negated()),
        Operator::Multiply => left.times(right),
        Operator::Divide => left.divided_by(right),
        _ => left.modulo(right),
    };
    number.map(Constant::Number)
}
