//! A review as text, Markdown or HTML.

mod addresses;
mod findings;
mod html;
mod lines;
pub(super) mod markdown;
#[cfg(test)]
mod tests;
pub(super) mod text;
mod wrapping;

pub use html::html;
pub use markdown::markdown;
pub use text::{findings_text, text};
