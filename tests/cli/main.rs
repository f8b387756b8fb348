//! The command as users run it.

mod bad_input;
mod help;
mod schema_sources;
mod schemas;
mod support;
