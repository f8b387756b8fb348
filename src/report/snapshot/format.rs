//! The stored text and its typed form. Users keep these files, so any change needs a new version.

use std::fmt::{self, Display, Formatter};

use super::unknowns::{INFERRED, REFERS_TO};
use crate::error::{Error, Result};

const SIGNATURE: &str = "tfjson snapshot, version ";
pub const VERSION: u64 = 2;

/// The fact that an output is sensitive.
pub const SENSITIVE: &str = "(sensitive)";

/// One document, or the filters that were applied to all of them.
#[derive(Clone, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    pub address: String,
    /// One word.
    pub action: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub side: Side,
    /// In parentheses, it names a fact about the change.
    pub path: String,
    pub value: String,
}

/// When a value holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Before,
    After,
    /// Unchanged, or a value of a state or of a new object.
    Both,
}

impl Side {
    fn margin(self) -> &'static str {
        match self {
            Self::Before => "  - ",
            Self::After => "  + ",
            Self::Both => "    ",
        }
    }
}

impl Display for Line {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{} = {}", self.side.margin(), self.path, self.value)
    }
}

pub fn write(sections: &[Section], out: &mut Formatter) -> fmt::Result {
    writeln!(out, "{SIGNATURE}{VERSION}")?;
    for section in sections {
        writeln!(out, "\n== {}", section.title)?;
        for block in &section.blocks {
            writeln!(out, "\n{} {}", block.action, block.address)?;
            for line in &block.lines {
                writeln!(out, "{line}")?;
            }
        }
    }
    Ok(())
}

/// Takes out what version 2 added.
pub fn reduce_to_version_1(sections: &mut [Section]) {
    for section in sections {
        (section.blocks).retain(|block| {
            block.action != "keep" || block.lines.iter().any(|it| it.path != SENSITIVE)
        });
        for block in &mut section.blocks {
            block.lines.retain(|line| {
                ![SENSITIVE, INFERRED, REFERS_TO]
                    .iter()
                    .any(|it| line.path.starts_with(it))
            });
        }
    }
}

/// Fails unless the text starts as a snapshot that this release may read or replace.
pub fn version(text: &str) -> Result<u64> {
    let first = text.lines().next().unwrap_or_default().trim_end();
    match first.strip_prefix(SIGNATURE).map(str::parse::<u64>) {
        Some(Ok(version @ 1..=VERSION)) => Ok(version),
        Some(Ok(newer)) if newer > VERSION => Err(Error::unsupported(format!(
            "this snapshot has version {newer}, and this release of tfjson reads version {VERSION}; upgrade tfjson"
        ))),
        _ => Err(Error::invalid(format!(
            "this is not a snapshot, whose first line is `{SIGNATURE}{VERSION}`; it is left as it is"
        ))),
    }
}

pub fn read(text: &str) -> Result<Vec<Section>> {
    version(text)?;
    let mut sections = Vec::new();
    for (line, number) in text.lines().zip(1_usize..).skip(1) {
        read_line(line.trim_end_matches([' ', '\t', '\r']), &mut sections).ok_or_else(|| {
            Error::invalid(format!(
                "line {number} is not a line of a snapshot; `tfjson snapshot --update` writes the file anew"
            ))
        })?;
    }
    Ok(sections)
}

fn read_line(text: &str, sections: &mut Vec<Section>) -> Option<()> {
    let mut sides = [Side::Before, Side::After, Side::Both].into_iter();
    if let Some((side, rest)) =
        sides.find_map(|side| Some((side, text.strip_prefix(side.margin())?)))
    {
        let (path, value) = split_assignment(rest)?;
        let (path, value) = (path.into(), value.into());
        let block = sections.last_mut()?.blocks.last_mut()?;
        block.lines.push(Line { side, path, value });
    } else if let Some(title) = text.strip_prefix("== ") {
        sections.push(Section {
            title: title.into(),
            blocks: Vec::new(),
        });
    } else if !text.is_empty() {
        let (action, address) = text.split_once(' ')?;
        action.starts_with(char::is_lowercase).then_some(())?;
        sections.last_mut()?.blocks.push(Block {
            address: address.into(),
            action: action.into(),
            lines: Vec::new(),
        });
    }
    Some(())
}

/// Splits at the first ` = ` that is not inside a quoted key.
fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let (mut bytes, mut is_quoted) = (text.bytes().enumerate(), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if is_quoted => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            b' ' if !is_quoted && text[at..].starts_with(" = ") => {
                return Some((&text[..at], &text[at + 3..]));
            }
            _ => {}
        }
    }
    None
}
