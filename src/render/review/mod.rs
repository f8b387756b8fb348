//! A review as text, Markdown or HTML.

mod html;
mod lines;
mod markdown;
#[cfg(test)]
mod tests;
mod text;

pub use html::html;
pub use markdown::markdown;
pub use text::text;
