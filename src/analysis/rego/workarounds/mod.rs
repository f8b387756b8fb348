//! Everything that makes regorus give OPA's answer. Cargo.toml pins its version, since this
//! depends on its syntax tree and on how it evaluates.
//!
//! A workaround can go once regorus gives the last column without it. The cases are in
//! tests/cli/rego_language.rs, tests/fixtures/rego and tests/fixtures/rego-functions.
//!
//! | Where | Case | regorus | OPA |
//! |---|---|---|---|
//! | `syntax` | `$"a {b}"` | No parse | A string |
//! | `syntax` | `not.allowed := 1` | No parse | A rule |
//! | `syntax` | `deny[m] { a } { b }` | No parse | Two definitions |
//! | `rewrite` | Two files of a package import under one name | Shared | Each file's own |
//! | `rewrite` | A variable is named like a rule or an outer variable | Mixed up | The innermost |
//! | `rewrite` | A term in a rule's head is undefined | Drops the other results and the `else` | Drops that result |
//! | `rewrite` | A variable that nothing sets | An error once reached | An error |
//! | `rewrite` | A function is defined in several files | Mixed up | One function |
//! | `rewrite` | `p[k] contains v if false`, `p.q := 1 if false` | `p` is undefined | `p` is `{}` |
//! | `rewrite` | A package with no rule | Undefined | `{}` |
//! | `rewrite` | `[[z, a] \| some z in l; some a in l]` | In the order of `a` | In the order of `z` |
//! | `rewrite::statements` | `{"a": x} = {"a": 1, "b": 2}` | Matches | No match |
//! | `rewrite::statements` | `not f(input.missing)` | True | Undefined |
//! | `rewrite::terms` | `p.b.r`, with the rules `p[q].r` and `p.b.r` | Reads one | Reads both |
//! | `rewrite::terms` | `z = l[_]; a = z; not s[a]` | Loops over `s` | Looks `a` up |
//! | `rewrite::terms` | `p[1]`, with `p := {"1": true}` | True | Undefined |
//! | `rewrite::terms` | `[path, x] := walk(y)` | One array | Each node |
//! | `rewrite::terms` | `crypto.md5("", x)` | `x` is unsafe | Sets `x` |
//! | `depth` | A chain of 100 rules | An error | A value |
//! | `operators` | `1 + "a"`, `some x in 1` | An error | Undefined |
//! | `operators` | `0.1 + 0.2 == 0.3` | False | True |
//! | `functions::lenient` | A conflict under one of a function's definitions | Dropped | An error |
//! | `functions` | Each function in its tables, such as `time.parse_ns("2006-01", "2024-02")` | Missing, or another result | As in `opa.tsv` |
//! | `yaml` | `a: !Ref b`, `a: yes`, `<<` | Undefined, `"yes"`, a key | `"b"`, true, a merge |

pub mod depth;
mod functions;
mod operators;
pub mod rewrite;
pub mod syntax;
pub mod yaml;

use regorus::Engine;

use crate::error::Result;

/// Gives an engine the functions that rewritten rules call.
pub fn prepare(engine: &mut Engine) -> Result<()> {
    functions::add(engine)?;
    operators::add(engine)
}
