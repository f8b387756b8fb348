//! Source files, places in them, and errors that point at a place.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::Error;

/// A file's name and its decoded text.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    line_breaks: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(name: &str, bytes: &[u8]) -> Arc<Source> {
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        Arc::new(Source {
            name: name.into(),
            text: text.into(),
            line_breaks: OnceLock::new(),
        })
    }
}

/// A range of bytes in a source's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// A span together with its file.
#[derive(Clone, Debug)]
pub(crate) struct FileSpan {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl FileSpan {
    /// The line on which it starts, counted from one.
    pub(crate) fn line(&self) -> usize {
        let source = &self.source;
        let breaks = source
            .line_breaks
            .get_or_init(|| memchr::memchr_iter(b'\n', source.text.as_bytes()).collect());
        breaks.partition_point(|&offset| offset < self.span.start) + 1
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        let line = self.line();
        Diagnostic {
            file: self.source.name.clone(),
            line,
            message: message.into(),
            excerpt: outline(self.source.text.lines().nth(line - 1).unwrap_or("")),
        }
    }
}

/// What went wrong and where, before the file is known. It is small, as every parser frame has one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) message: &'static str,
}

impl Fault {
    pub(super) fn locate(self, source: &Arc<Source>) -> Diagnostic {
        let span = Span {
            start: self.offset,
            end: self.offset,
        };
        FileSpan {
            source: Arc::clone(source),
            span,
        }
        .error(self.message)
    }
}

/// An error in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) message: String,
    /// The line with its values blanked out, since any of them may be a secret.
    pub(crate) excerpt: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}:{}: {}",
            self.file.escape_debug(),
            self.line,
            self.message
        )?;
        if !self.excerpt.is_empty() {
            write!(formatter, ", in `{}`", self.excerpt)?;
        }
        Ok(())
    }
}

impl Diagnostic {
    /// The library's error, with the file named from `directory`.
    pub(crate) fn in_directory(mut self, directory: &str) -> Error {
        if !matches!(directory, "" | ".") {
            self.file = format!("{directory}/{}", self.file);
        }
        match self.message.as_str() {
            super::TOO_DEEP | super::TOO_MANY | super::TOO_LARGE => Error::limit(self.to_string()),
            _ => Error::invalid(self.to_string()),
        }
    }
}

/// Keeps the name that opens an argument or a block, and after it only the punctuation of HCL.
fn outline(line: &str) -> String {
    let line = line.trim();
    let rest = line.trim_start_matches(|next: char| next.is_ascii_lowercase() || next == '_');
    let opens = rest.starts_with(' ') && rest.trim_start().starts_with(['=', '{', '"']);
    let (name, rest) = line.split_at(if opens { line.len() - rest.len() } else { 0 });
    let mut outline = String::from(name);
    let mut quoted = false;
    let mut escaped = false;
    // A line may be megabytes long, and only its start is shown.
    for character in rest.chars().take(10_000) {
        let is_quote = character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        quoted ^= is_quote;
        if is_quote || (!quoted && "=[]{}(),?: ".contains(character)) {
            outline.push(character);
        } else if !outline.ends_with('…') {
            outline.push('…');
        }
    }
    outline.chars().take(72).collect()
}
