//! Everything that makes regorus give OPA's answer.

mod functions;
mod operators;
pub mod rewrite;

use regorus::Engine;

use crate::error::Result;

/// Gives an engine the functions that rewritten rules call.
pub fn prepare(engine: &mut Engine) -> Result<()> {
    engine.set_strict_builtin_errors(false);
    functions::add(engine)?;
    operators::add(engine)
}
