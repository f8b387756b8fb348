//! The command as users run it.

mod bad_input;
#[cfg(all(unix, feature = "plugin"))]
mod cache;
mod check;
mod configuration;
mod damage;
mod diff;
#[cfg(feature = "decrypt")]
mod encryption;
mod environment;
mod extended;
#[cfg(all(unix, feature = "plugin"))]
mod fake_plugin;
mod findings;
#[cfg(target_os = "linux")]
mod full_disk;
mod help;
mod json_input;
#[cfg(unix)]
mod limits;
mod model;
mod moves;
mod noise;
#[cfg(feature = "bundle")]
mod other_releases;
#[cfg(all(unix, feature = "plugin"))]
mod plugins;
mod questions;
mod redact;
#[cfg(feature = "rego")]
mod rego;
mod releases;
mod review_bugs;
mod review_cases;
mod review_faults;
mod review_formats;
mod review_html;
mod review_properties;
mod review_settings;
mod schema_sources;
mod schemas;
mod secret_chains;
mod secret_faults;
mod snapshot;
mod stable;
mod state;
mod state_diff;
mod support;
mod test_stream;
mod withholding;
