//! The library's error. Its text names places and causes, and never holds a value from the input.

use std::fmt::Display;

/// The result of anything that reads or prints.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for people (`Display`) and for programs ([`Error::kind`]).
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    names_file: bool,
}

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read, or the output could not be written.
    Io,
    /// The input is damaged, or is not what it should be.
    Invalid,
    /// The input is of a kind that tfjson knows and cannot show.
    Unsupported,
    /// The input is past one of the stated limits.
    Limit,
    /// A provider's schema was required and could not be had.
    Schema,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            names_file: false,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Puts the address or attribute in front of the message.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Puts the file in front of the message, unless the fault was found to be in another.
    pub(crate) fn in_file(mut self, name: impl Display) -> Self {
        if std::mem::replace(&mut self.0.names_file, true) {
            self
        } else {
            self.within(name)
        }
    }

    pub(crate) fn in_output(error: std::io::Error) -> Self {
        Self::from(error).in_file("the output could not be written")
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        use serde_json::error::Category;
        let text = error.to_string();
        let place = format!("at line {} column {}", error.line(), error.column());
        Self::invalid(match error.classify() {
            Category::Eof => format!("the JSON is cut short {place}"),
            Category::Syntax | Category::Io => format!("invalid JSON: {text}"),
            // These quote the offending value, which may be a secret.
            Category::Data if text.starts_with("invalid ") || text.starts_with("unknown ") => {
                format!("a JSON value has the wrong type {place}")
            }
            Category::Data => text,
        })
    }
}
