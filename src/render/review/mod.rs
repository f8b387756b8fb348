//! A review as text, Markdown or HTML.

mod lines;
