//! The library's error. Its text names places and causes, and never holds a value from the input.

use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// The result of anything that reads or prints.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for people (`Display`) and for programs ([`Error::kind`]).
///
/// The message is complete by itself. [`source`](std::error::Error::source) gives the underlying
/// error, such as an [`std::io::Error`], unless that would quote a value from the input.
///
/// ```
/// use std::error::Error as _;
/// use std::io;
/// use tfjson::{Document, Options};
///
/// let Err(error) = Document::open("missing.plan", &Options::default()) else {
///     panic!("there is no such file");
/// };
/// assert!(error.to_string().starts_with("missing.plan: "));
/// let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
/// assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::NotFound));
/// ```
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    names_file: bool,
    /// Nothing changes a source once it is stored, so a panic can't leave it half changed.
    source: Option<Arc<AssertUnwindSafe<Source>>>,
}

type Source = Box<dyn std::error::Error + Send + Sync>;

/// The broad cause of an [`Error`].
///
/// ```
/// use tfjson::{Document, ErrorKind, Options};
///
/// let opened = Document::from_bytes("upload", b"Dear reviewer,".to_vec(), &Options::default());
/// let status = match opened.map_err(|error| error.kind()) {
///     Ok(_) => 200,
///     Err(ErrorKind::Limit) => 413,
///     Err(ErrorKind::Invalid | ErrorKind::Unsupported) => 422,
///     Err(_) => 500,
/// };
/// assert_eq!(status, 422);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    /// An error of your own, for code that reports it beside ours.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            names_file: false,
            source: None,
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

    /// Keeps the underlying error, which must not quote a value from the input.
    pub(crate) fn caused_by(mut self, source: impl Into<Source>) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(source.into())));
        self
    }

    /// Puts the address or attribute in front of the message.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Puts the file in front of the message, unless the fault was found to be in another.
    pub fn in_file(mut self, name: impl Display) -> Self {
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

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0.source.as_ref()?.0)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string()).caused_by(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        use serde_json::error::Category;
        let text = error.to_string();
        let place = format!("at line {} column {}", error.line(), error.column());
        let message = match error.classify() {
            Category::Eof => format!("the JSON is cut short {place}"),
            Category::Syntax | Category::Io => format!("invalid JSON: {text}"),
            // These quote the offending value, which may be a secret.
            Category::Data if text.starts_with("invalid ") || text.starts_with("unknown ") => {
                return Self::invalid(format!("a JSON value has the wrong type {place}"));
            }
            Category::Data => text,
        };
        Self::invalid(message).caused_by(error)
    }
}
