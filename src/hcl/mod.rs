//! HCL: its native and JSON syntax, constant folding, functions, type constraints and references.
//! Nothing here knows what the blocks mean.

mod body;
mod constant;
mod constraint;
mod convert;
mod evaluate;
mod functions;
mod holes;
mod json;
mod parse;
mod references;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

pub(crate) use body::{Attribute, Block, Body};
pub(crate) use constant::Constant;
pub(crate) use constraint::{Constraint, Defaults};
pub(crate) use evaluate::{Evaluator, Gap, Outcome, Scope, Semantics};
pub(crate) use functions::{Files, cleaned};
pub(crate) use holes::{Clue, Hole, Piece, Spelling};
pub(crate) use references::Mention;
pub(crate) use source::{Diagnostic, FileSpan};
pub(crate) use syntax::{Expression, Kind, Step};

const TOO_DEEP: &str = "the nesting is deeper than the limit";
const TOO_MANY: &str = "the file has more expressions and blocks than the limit";
const TOO_LARGE: &str = "evaluating this is past the limit on work or size";
const BAD_NUMBER: &str = "this number is malformed or past the limit on size";
