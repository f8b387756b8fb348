//! Reads Terraform and OpenTofu plans, state and configuration without the engine.
//!
//! Open a [`Document`]. Then read its [`Plan`] or [`State`], print it as the engine would, build a
//! [`Review`], put it through a [`Gate`], or compare it with another.
//!
//! ```
//! use tfjson::{Document, JsonOptions, Options, TextOptions};
//!
//! # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
//! let mut options = Options::default();
//! options.schema_files.push("schemas.json".into());
//! let plan = Document::open("plan.bin", &options)?;
//! assert!(plan.has_changes()?);
//!
//! for change in plan.redacted_plan()?.changes() {
//!     let change = change?;
//!     println!("{}: {:?}", change.address(), change.action());
//! }
//!
//! // What the engine's `show -json` and `show` print.
//! let (mut json, mut text) = (Vec::new(), Vec::new());
//! plan.write_json(&mut json, &JsonOptions::default())?;
//! plan.write_text(&mut text, &TextOptions::default())?;
//! assert_eq!(json, std::fs::read("plan.json")?);
//! assert_eq!(text, std::fs::read("plan.txt")?);
//!
//! // JSON with its secrets replaced.
//! let mut shareable = JsonOptions::default();
//! shareable.redact = true;
//! plan.write_json(std::io::stdout(), &shareable)?;
//!
//! // Is this still the plan that was approved?
//! let comparison = Document::open("plan.json", &options)?.compare(&plan)?;
//! assert!(comparison.is_same(), "{comparison}");
//!
//! for warning in plan.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library prints nothing by itself. It starts no program but an installed provider plugin,
//! to ask for a schema; [`Options::schema_sources`] turns that off. `examples/golden_test.rs`
//! checks a plan against a golden file.
//!
//! # Features
//!
//! All are on by default. Most programs want `default-features = false, features = ["bundle"]`.
//!
//! | Feature | Adds | Without it |
//! |---|---|---|
//! | `bundle` | The schemas of public providers, about 1.8 MB | They come from the plan, the cache or [`Options::schema_files`] |
//! | `plugin` | The client that asks installed providers for their schemas | No program is ever started |
//! | `decrypt` | OpenTofu's encrypted plans and states | They are refused |
//! | `rego` | Rego policies in a [`Gate`] | They are refused |
//! | `cli` | The `tfjson` command | |
//! | `mimalloc` | A faster allocator for the command; it needs a C compiler | The system's allocator |

#![warn(missing_docs)]
// The shared stages have helpers that only an optional part calls.
#![cfg_attr(not(feature = "plugin"), allow(dead_code, unused_imports))]

mod address;
mod analysis;
mod dialect;
mod document;
mod embedded;
mod engine;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gate;
mod hcl;
mod host;
mod limits;
mod model;
mod parallel;
pub mod process;
mod protobuf;
mod read;
mod redact;
mod render;
mod report;
mod schema;
mod text;
mod value;
mod warnings;

pub use address::Mode;
pub use analysis::findings::{Finding, Location, Severity};
pub use analysis::graph::{Dependencies, Source};
pub use dialect::Dialect;
pub use document::{Document, Edit, JsonOptions, Options, PlanStatus, ReviewedChange, TextOptions};
pub use error::{Error, ErrorKind, Result};
pub use gate::{Denial, Gate, GateOptions, Settings, Verdict, Waiver};
pub use host::SchemaSource;
pub use host::cache::{Cache as SchemaCache, CachedSchemas};
pub use model::{Action, Change, Delta, Object, Output, Plan, PlanMode, Resource, State};
pub use read::config::VariableSource;
pub use render::JsonFormat;
pub use report::answers::{GetOptions, ListOptions, ListedObject, Secret, SecretKind};
pub use report::comparison::{
    ComparedItem, ComparedKind, ComparedPlan, ComparedSide, Comparison, Difference,
};
pub use report::moves::{DoubtfulMove, IndexShift, Move, MoveAdvice};
pub use report::review::{Facet, Review, ReviewOptions};
pub use report::snapshot::{Snapshot, SnapshotDiff, SnapshotOptions};
pub use text::{visible, without_ci_commands};
pub use value::{Hidden, Path, Step, Unknown, Value};
