//! Functions on paths and files.

use std::path::{Component, Path, PathBuf};

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::Arguments;
use super::encodings::{base64, hex};
use super::{Answer, Function, Refusal, string};
use crate::ErrorKind;
use crate::hcl::constant::Constant;

/// This machine's files, as a directory's configuration sees them.
pub(crate) trait Files {
    /// Where relative paths start.
    fn directory(&self) -> &Path;
    fn home(&self) -> Option<PathBuf>;
    fn absolute(&self, path: &Path) -> Option<PathBuf>;
    fn is_regular(&self, path: &Path) -> std::io::Result<bool>;
    /// `None` if nothing is at the path.
    fn read(&self, path: &Path, limit: u64) -> crate::Result<Option<Vec<u8>>>;
    /// Whether the engine sees just these files, so that one that is missing here is an error.
    fn are_the_engines(&self) -> bool {
        true
    }
}

pub(super) const FUNCTIONS: &[Function] = &[
    ("abspath", 1..=1, |call| {
        let path = files(call)?.directory().join(&*call.text(0)?);
        let path = cleaned(&files(call)?.absolute(&path).ok_or(UNREADABLE)?);
        string(
            path.to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }),
    ("basename", 1..=1, |call| {
        let path = call.text(0)?;
        let mut parts = path.split(std::path::is_separator);
        let last = parts.rfind(|part| !part.is_empty());
        string(last.unwrap_or(if path.is_empty() { "." } else { "/" }))
    }),
    ("dirname", 1..=1, |call| {
        let path = call.text(0)?;
        let parent = path.trim_end_matches(|c| !std::path::is_separator(c));
        string(cleaned(Path::new(parent)).to_string_lossy())
    }),
    ("file", 1..=1, |call| string(read_text(call)?)),
    ("filebase64", 1..=1, |call| base64(read(call)?)),
    ("filebase64sha256", 1..=1, |call| {
        base64(Sha256::digest(read(call)?))
    }),
    ("filebase64sha512", 1..=1, |call| {
        base64(Sha512::digest(read(call)?))
    }),
    ("fileexists", 1..=1, |call| {
        match files(call)?.is_regular(&locate(call)?) {
            Ok(true) => Ok(Constant::Bool(true)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Constant::Bool(false)),
            _ => Err(UNREADABLE),
        }
    }),
    ("filemd5", 1..=1, |call| hex(&Md5::digest(read(call)?))),
    ("filesha1", 1..=1, |call| hex(&Sha1::digest(read(call)?))),
    ("filesha256", 1..=1, |call| {
        hex(&Sha256::digest(read(call)?))
    }),
    ("filesha512", 1..=1, |call| {
        hex(&Sha512::digest(read(call)?))
    }),
    ("pathexpand", 1..=1, |call| {
        string(expanded(call)?.to_string_lossy())
    }),
];

/// Takes out `.` and `..` without asking the file system, as the engines do.
pub(crate) fn cleaned(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => _ = clean.pop(),
            other => clean.push(other),
        }
    }
    if clean.as_os_str().is_empty() {
        ".".into()
    } else {
        clean
    }
}

const UNREADABLE: Refusal = Refusal::Invalid("was given a path that is not a readable file");

/// Every function that looks at this machine asks for this first.
fn files<'a>(call: &Arguments<'a>) -> Answer<&'a dyn Files> {
    call.files.ok_or(Refusal::Lacking("in a saved plan"))
}

/// The first argument, with the home directory for a leading `~`.
fn expanded(call: &Arguments) -> Answer<PathBuf> {
    let files = files(call)?;
    let path = call.text(0)?;
    let Some(below) = path.strip_prefix('~') else {
        return Ok((*path).into());
    };
    let is_own = below.is_empty() || below.starts_with(['/', '\\']);
    let home = files.home().filter(|_| is_own);
    let home = home.ok_or(Refusal::Invalid("can't find that home directory"))?;
    Ok(cleaned(&home.join(below.trim_start_matches(['/', '\\']))))
}

fn locate(call: &Arguments) -> Answer<PathBuf> {
    Ok(files(call)?.directory().join(cleaned(&expanded(call)?)))
}

fn read(call: &Arguments) -> Answer<Vec<u8>> {
    let path = locate(call)?;
    match files(call)?.read(&path, call.room.get() as u64) {
        Ok(Some(bytes)) => call.reserve(1, bytes.len()).map(|()| bytes),
        Err(error) if error.kind() == ErrorKind::Limit => Err(Refusal::TooLarge),
        Ok(None) => Err(Refusal::Invalid("found no file at that path")),
        Err(_) => Err(UNREADABLE),
    }
}

/// The file that the first argument names.
pub(in crate::hcl) fn read_text(call: &Arguments) -> Answer<String> {
    String::from_utf8(read(call)?).map_err(|_| Refusal::Invalid("needs a file in UTF-8"))
}
