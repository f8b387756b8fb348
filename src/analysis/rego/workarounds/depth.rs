//! regorus stops when evaluation nests 64 deep, which a chain of about twenty rules reaches. It
//! remembers a rule's value, so a second try works the rules out from the innermost.

use regorus::{Engine, Value};

use super::rewrite::{MARK, path_text};

/// The value of `query`. `inner` gives the paths of the rules that it may use, innermost first.
pub fn evaluate(
    engine: &mut Engine,
    query: &str,
    inner: impl FnOnce() -> Vec<Vec<String>>,
) -> anyhow::Result<Value> {
    match engine.eval_rule(query.into()) {
        Err(error) if error.to_string().contains("native evaluation nesting") => {}
        result => return result,
    }
    // Each of these holds whatever the rule gives, or if it gives nothing.
    let read = |path: &Vec<String>| format!("not {} == \"{MARK}\"\n", path_text("data", path));
    let reads: String = inner().iter().map(read).collect();
    let results = engine
        .eval_query(format!("{reads}[value | value := {query}]"), false)?
        .result;
    let last = results.first().and_then(|result| result.expressions.last());
    Ok(last.map_or(Value::Undefined, |last| last.value[0].clone()))
}
