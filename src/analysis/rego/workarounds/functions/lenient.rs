//! regorus's own functions, made undefined on an error as OPA's are.
//!
//! regorus has a setting for that, but it also drops a conflict under one definition of a
//! policy's function when another definition gives a value.

use regorus::unstable::{BUILTINS, Expr, Ref, Source, Span};
use regorus::{Engine, LimitError, Value};

/// regorus loops over the first, and remembers the results of the others.
const SPECIAL: [&str; 3] = ["walk", "rand.intn", "time.now_ns"];

pub fn add(engine: &mut Engine) -> anyhow::Result<()> {
    engine.set_strict_builtin_errors(true);
    // The functions want a place for the errors that are dropped here.
    let span = Span {
        source: Source::from_contents(String::new(), "null".into())?,
        line: 1,
        col: 1,
        start: 0,
        end: 4,
    };
    let parameter = Ref::new(Expr::Null {
        span: span.clone(),
        value: Value::Null,
        eidx: 0,
    });
    for (&name, &(function, arity)) in BUILTINS.iter() {
        if SPECIAL.contains(&name) || super::arity(name).is_some() {
            continue;
        }
        let (span, parameters) = (span.clone(), vec![parameter.clone(); arity.into()]);
        let call =
            move |arguments: Vec<Value>| match function(&span, &parameters, &arguments, false) {
                Err(error) if !is_limit(&error) => Ok(Value::Undefined),
                result => result,
            };
        engine.add_extension(name.into(), arity, Box::new(call))?;
    }
    Ok(())
}

/// OPA has no such limits, so the policy must stop. The type for the one on depth is private.
fn is_limit(error: &anyhow::Error) -> bool {
    error.is::<LimitError>()
        || error
            .root_cause()
            .to_string()
            .starts_with("operation exceeds supported nesting")
}
