//! Attribute paths as object keys: `rule[0].port`, `data["app.json"]`.

use crate::address::is_name;
use crate::error::{Error, Result};
use crate::limits::PATH_LENGTH;
use crate::value::quote;

/// The path of a walk's current place.
#[derive(Default)]
pub(super) struct Path {
    text: String,
    /// The length of `text` before each step.
    starts: Vec<usize>,
}

impl Path {
    pub fn push_name(&mut self, name: &str) {
        self.starts.push(self.text.len());
        if is_name(name) {
            let dot = if self.text.is_empty() { "" } else { "." };
            self.text.extend([dot, name]);
        } else {
            self.text
                .extend(["[", &quote::to_string(quote::go, name), "]"]);
        }
    }

    pub fn push_index(&mut self, index: usize) {
        self.starts.push(self.text.len());
        self.text
            .extend(["[", itoa::Buffer::new().format(index), "]"]);
    }

    pub fn pop(&mut self) {
        self.text.truncate(self.starts.pop().unwrap_or(0));
    }

    pub fn to_key(&self) -> Result<String> {
        if self.text.len() > PATH_LENGTH {
            return Err(Error::limit(format!(
                "an attribute's path is longer than the limit of {PATH_LENGTH} bytes"
            )));
        }
        Ok(self.text.clone())
    }
}
