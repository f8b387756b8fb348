//! How the lines of a text end.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineEnding {
    Lf,
    Crlf,
}

impl LineEnding {
    /// `None` for a text with no line break, or with both sorts.
    pub fn of(text: &str) -> Option<Self> {
        let mut endings = text.match_indices('\n').map(|(at, _)| {
            if text[..at].ends_with('\r') {
                Self::Crlf
            } else {
                Self::Lf
            }
        });
        let first = endings.next()?;
        endings.all(|ending| ending == first).then_some(first)
    }

    /// The text with LF in place of this ending.
    pub fn to_lf(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Lf => text.into(),
            Self::Crlf => text.replace("\r\n", "\n").into(),
        }
    }
}
