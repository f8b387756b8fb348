//! Calls of functions.
//!
//! What the engines can compute and we can't is unknown, and not an error. So `try` and `can` never
//! take it for a failure, and it does no harm where it is not used.

use std::cell::Cell;

use super::{Cause, Evaluated, Evaluator, Failure, Run, Scope};
use crate::hcl::Files;
use crate::hcl::constant::Constant;
use crate::hcl::functions::{self, Answer, Arguments, Refusal, WRONG_COUNT};
use crate::hcl::holes::{Clue, Piece};
use crate::hcl::parse;
use crate::hcl::syntax::{Call, Expression, Kind};
use crate::value::Type;

/// The bytes that one unit of the budget pays for.
const BYTES_PER_WORK: usize = 16;

/// What an evaluation with functions has besides.
pub(super) struct Calls<'a> {
    files: Option<&'a dyn Files>,
    is_in_template: bool,
    /// About the first call that we lack.
    lack: Option<String>,
}

/// Why an evaluation with functions has no value.
pub(crate) enum Gap {
    /// It uses an unknown value of its scope.
    Unknown,
    Fault(String),
}

impl Evaluator {
    /// Evaluates with functions. Without `files`, they learn nothing of this machine.
    pub(crate) fn compute(
        &mut self,
        expression: &Expression,
        scope: &Scope,
        files: Option<&dyn Files>,
    ) -> Result<Constant, Gap> {
        let mut run = self.start(expression, Some(scope));
        run.calls = Some(Calls {
            files,
            is_in_template: false,
            lack: None,
        });
        let value = run.value(expression);
        let value = value.map_err(|failure| Gap::Fault(failure.message().into()))?;
        match (run.error, run.calls.and_then(|calls| calls.lack)) {
            (None, _) if value.is_wholly_known() => Ok(value),
            (Some(cause), _) => Err(Gap::Fault(match cause.function {
                Some(name) => format!("`{name}` {}", cause.message),
                None => cause.message.into(),
            })),
            (None, Some(lack)) => Err(Gap::Fault(lack)),
            (None, None) => Err(Gap::Unknown),
        }
    }

    /// The same for a scope with holes. What fails, or is past the budget, is unknown.
    pub(crate) fn infer(
        &mut self,
        expression: &Expression,
        scope: &Scope,
        files: Option<&dyn Files>,
    ) -> Constant {
        let mut run = self.start(expression, Some(scope));
        run.calls = Some(Calls {
            files,
            is_in_template: false,
            lack: None,
        });
        let value = run.value(expression).ok().filter(|_| run.error.is_none());
        value.unwrap_or(Constant::UNKNOWN)
    }
}

enum Attempt {
    Gives(Constant),
    Fails,
}

impl Run<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Evaluated {
        if self.calls.is_none() {
            return Ok(self.fail(Type::Dynamic, "functions cannot be called here"));
        }
        let name = call.name.strip_prefix("core::").unwrap_or(&call.name);
        match (name, &call.arguments[..]) {
            ("try" | "can", _) if call.expands => Ok(self.lack(name, "with `...`")),
            ("try", _) => self.first_sound(&call.arguments),
            ("can", [only]) => Ok(match self.attempt(only)? {
                Some(Attempt::Fails) => Constant::Bool(false),
                Some(Attempt::Gives(_)) => Constant::Bool(true),
                None => Constant::unknown(Type::Bool),
            }),
            ("can", _) => self.refuse("can", Refusal::Invalid(WRONG_COUNT)),
            _ => match self.arguments(call)? {
                Some(values) => self.apply(name, &values),
                None => Ok(Constant::UNKNOWN),
            },
        }
    }

    /// `None` if unknown values decide whether it fails.
    fn attempt(&mut self, expression: &Expression) -> Result<Option<Attempt>, Failure> {
        let outer = self.doubts;
        let outcome = self.apart(expression)?;
        let is_certain = std::mem::replace(&mut self.doubts, outer) == outer;
        Ok(match outcome.error {
            None if is_certain => Some(Attempt::Gives(outcome.value)),
            Some(_) if is_certain => Some(Attempt::Fails),
            _ => None,
        })
    }

    fn first_sound(&mut self, choices: &[Expression]) -> Evaluated {
        for (index, choice) in choices.iter().enumerate() {
            match self.attempt(choice)? {
                Some(Attempt::Fails) => {}
                Some(Attempt::Gives(value)) => return Ok(value),
                None => return self.part_or_null(choice, choices.get(index + 1)),
            }
        }
        self.refuse("try", Refusal::Invalid("has no argument that succeeds"))
    }

    /// `try(a.b.c[0].d, null)` is the hole `a.b.c[0].d`, since a part that is missing is null too.
    fn part_or_null(&mut self, choice: &Expression, next: Option<&Expression>) -> Evaluated {
        if let (Kind::Access(base, steps), Some(Kind::Literal(Constant::Null(_)))) =
            (&choice.kind, next.map(|it| &it.kind))
            && matches!(base.kind, Kind::Variable(_))
            && steps.iter().all(|step| step.is_static())
        {
            let doubts = self.doubts;
            let outcome = self.apart(choice)?;
            self.doubts = doubts;
            if let (None, Constant::Unknown(_, clue @ Clue::Named(_))) =
                (outcome.error, outcome.value)
            {
                return Ok(Constant::Unknown(Type::Dynamic, clue));
            }
        }
        Ok(Constant::UNKNOWN)
    }

    /// `None` after an error, or if their number is unknown.
    fn arguments(&mut self, call: &Call) -> Result<Option<Vec<Constant>>, Failure> {
        let (outer, mut values) = (self.error.take(), Vec::new());
        for argument in &call.arguments {
            values.push(self.value(argument)?);
        }
        let mut is_counted = true;
        if call.expands {
            match values.pop() {
                Some(last) if last.is_unknown() || last.is_unsettled_set() => is_counted = false,
                Some(Constant::Sequence(_, items)) => values.extend_from_slice(&items),
                _ => drop(self.fail(Type::Dynamic, "`...` needs a list")),
            }
        }
        let is_sound = self.error.is_none() && is_counted;
        self.error = outer.or(self.error);
        Ok(is_sound.then_some(values))
    }

    fn apply(&mut self, name: &str, values: &[Constant]) -> Evaluated {
        match name {
            "templatefile" => return self.render("templatefile", values),
            "templatestring" => return self.render("templatestring", values),
            // Each run has its own result.
            "bcrypt" | "plantimestamp" | "timestamp" | "uuid" => {
                self.lack(name, "");
                return Ok(Constant::some_text());
            }
            "base64gzip" => drop(self.lack(name, "")),
            _ => {}
        }
        let Some((name, count, function)) = functions::find(name) else {
            return Ok(self.lack(name, ""));
        };
        if !count.contains(&values.len()) {
            return self.refuse(name, Refusal::Invalid(WRONG_COUNT));
        }
        if !values.iter().all(Constant::is_wholly_known) {
            self.doubts += usize::from(functions::partial::may_fail(name, values));
            return match self.metered(values, |call| functions::partial::call(name, call))? {
                Ok(Some(Constant::String(text)))
                    if !functions::partial::any_result(name).has_untyped_part()
                        && values.iter().any(Constant::has_unsure_text) =>
                {
                    let unsure = Clue::Text([Piece::Known(text)].into());
                    self.evaluator
                        .weighed(&Constant::Unknown(Type::String, unsure))
                }
                Ok(Some(result)) => self.evaluator.weighed(&result),
                Ok(None) => Ok(functions::partial::any_result(name)),
                Err(refusal) => self.refuse(name, refusal),
            };
        }
        match self.metered(values, function)? {
            Ok(result) => self.evaluator.weighed(&result),
            Err(refusal) => self.refuse(name, refusal),
        }
    }

    /// Lets a function use what is left of the budget, and pays for what it used.
    fn metered<T>(
        &mut self,
        values: &[Constant],
        function: impl Fn(&Arguments) -> Answer<T>,
    ) -> Result<Answer<T>, Failure> {
        let room = self.evaluator.budget.saturating_mul(BYTES_PER_WORK);
        let arguments = Arguments {
            values,
            files: self.calls.as_ref().and_then(|calls| calls.files),
            room: Cell::new(room),
        };
        let answer = function(&arguments);
        let used = room - arguments.room.get();
        self.evaluator.spend(used / BYTES_PER_WORK)?;
        Ok(answer)
    }

    /// `templatefile` or `templatestring`.
    fn render(&mut self, name: &'static str, values: &[Constant]) -> Evaluated {
        if values.iter().any(Constant::is_unknown) {
            return Ok(Constant::UNKNOWN);
        }
        let [_, Constant::Mapping(_, variables)] = values else {
            return self.refuse(name, Refusal::Invalid("needs a string and a map"));
        };
        let outer = self.calls.as_ref().filter(|calls| !calls.is_in_template);
        let Some(files) = outer.map(|calls| calls.files) else {
            return Ok(self.lack(name, "inside a template"));
        };
        let read = |call: &Arguments| match (name, values[0].as_str()) {
            ("templatefile", _) => functions::read_text(call),
            (_, Some(text)) => call.reserve(1, text.len()).map(|()| text.into()),
            _ => Err(Refusal::Invalid("needs a string")),
        };
        let text = match self.metered(values, read)? {
            Ok(text) => text,
            Err(refusal) => return self.refuse(name, refusal),
        };
        let Ok(template) = parse::template(&text) else {
            return self.refuse(name, Refusal::Invalid("found no valid template"));
        };
        let variables = variables.iter();
        let scope = variables.map(|(name, value)| (name.to_string(), value.clone()));
        let scope: Scope = scope.collect();
        let mut inner = Run {
            evaluator: self.evaluator,
            scope: Some(&scope),
            bindings: Vec::new(),
            error: None,
            doubts: 0,
            calls: Some(Calls {
                files,
                is_in_template: true,
                lack: None,
            }),
        };
        let value = inner.value(&template)?;
        self.error = self.error.or(inner.error);
        self.doubts += inner.doubts;
        if let (Some(outer), Some(inner)) = (&mut self.calls, inner.calls) {
            outer.lack = outer.lack.take().or(inner.lack);
        }
        Ok(value)
    }

    fn refuse(&mut self, name: &'static str, refusal: Refusal) -> Evaluated {
        let files = self.calls.as_ref().and_then(|calls| calls.files);
        let reads_files = name.contains("file") || matches!(name, "abspath" | "pathexpand");
        match refusal {
            // The engine may have found what we don't.
            Refusal::Invalid(_) if reads_files && files.is_some_and(|it| !it.are_the_engines()) => {
                Ok(self.lack(name, "with this file"))
            }
            Refusal::Invalid(message) => {
                let function = Some(name);
                self.error.get_or_insert(Cause { function, message });
                Ok(Constant::UNKNOWN)
            }
            Refusal::Lacking(how) => Ok(self.lack(name, how)),
            Refusal::TooLarge => Err(Failure::TooLarge),
        }
    }

    fn lack(&mut self, name: &str, how: &str) -> Constant {
        if let Some(calls) = &mut self.calls {
            let text = || format!("tfjson lacks the function `{name}` {how}");
            calls.lack.get_or_insert_with(|| text().trim_end().into());
        }
        Constant::UNKNOWN
    }
}
