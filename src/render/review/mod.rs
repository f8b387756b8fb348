//! A review as text, Markdown or HTML.

mod lines;
mod markdown;
#[cfg(test)]
mod tests;
mod text;

pub use markdown::markdown;
pub use text::text;
