//! The command as users run it.

mod aws_access;
mod bad_input;
mod breakage;
#[cfg(all(unix, feature = "plugin"))]
mod cache;
mod check;
mod ci_formats;
mod clear_values;
mod configuration;
mod damage;
mod diff;
mod diff_unknowns;
mod documents_in_strings;
#[cfg(feature = "decrypt")]
mod encryption;
mod environment;
mod exposure;
mod extended;
#[cfg(all(unix, feature = "plugin"))]
mod fake_plugin;
mod fault_cases;
mod findings;
#[cfg(target_os = "linux")]
mod full_disk;
mod grants;
mod help;
mod inference;
mod json_input;
#[cfg(unix)]
mod limits;
mod lock_out;
mod model;
mod moves;
#[cfg(feature = "bundle")]
mod other_releases;
#[cfg(all(unix, feature = "plugin"))]
mod plugins;
mod protections;
mod questions;
mod redact;
#[cfg(feature = "rego")]
mod rego;
#[cfg(feature = "rego")]
mod rego_language;
mod releases;
mod review_brevity;
mod review_cases;
mod review_drift;
mod review_edits;
mod review_formats;
mod review_html;
#[cfg(feature = "bundle")]
mod review_inferred;
mod review_properties;
mod review_repetition;
mod review_settings;
mod review_values;
mod roots;
mod schema_sources;
mod schemas;
mod secret_chains;
mod secret_forms;
mod snapshot;
mod stable;
mod state;
mod state_diff;
mod support;
mod team_rules;
mod test_stream;
mod withholding;
