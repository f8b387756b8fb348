//! A review as text, Markdown or HTML.

mod lines;
mod text;

pub use text::text;
