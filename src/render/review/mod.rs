//! A review as text, Markdown or HTML.

mod addresses;
mod findings;
mod html;
mod lines;
mod markdown;
#[cfg(test)]
mod tests;
mod text;
mod wrapping;

pub use html::html;
pub use markdown::markdown;
pub use text::{findings_text, text};
