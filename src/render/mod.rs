//! Reports become text, Markdown and HTML.

#[cfg(feature = "cli")]
pub(crate) mod review;
