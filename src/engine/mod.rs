//! The model to what the engines print, quirks and all: their JSON, their diff tree and its text.

pub mod diff;
pub mod extended;
pub mod json;
pub mod stable;
pub mod text;
