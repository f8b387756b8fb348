//! The command as users run it.

mod bad_input;
mod help;
mod schemas;
mod support;
