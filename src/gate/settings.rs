//! `.tfjson.toml`: the settings that a team keeps in its repository.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Waiver;
use crate::host::{environment, file, repository};
use crate::{Error, Options, Result, text};

const NAME: &str = ".tfjson.toml";
const VERSION: i64 = 1;
const LARGEST: u64 = 4 << 20;

/// What `.tfjson.toml` says. The library reads it only when asked; [`Gate`](crate::Gate) has an example.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(rename = "version")]
    _version: i64,
    /// For [`Options::ignore`].
    pub ignore: Vec<String>,
    /// For [`Options::secret_names`].
    pub secret: Vec<String>,
    /// For [`Options::plain_names`].
    pub not_secret: Vec<String>,
    /// For [`GateOptions::waivers`](crate::GateOptions::waivers).
    #[serde(rename = "waiver")]
    pub waivers: Vec<Waiver>,
}

impl Settings {
    /// Those that the command would use: `TFJSON_CONFIG`, or the nearest `.tfjson.toml` from the
    /// process's directory up to the root of its repository. They are empty if there is none.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::open`] does.
    pub fn find() -> Result<Self> {
        let named = environment::variable("TFJSON_CONFIG").filter(|path| !path.is_empty());
        let path = named
            .map(PathBuf::from)
            .or_else(|| repository::nearest(NAME));
        path.map_or(Ok(Self::default()), Self::open)
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// Fails if it can't be read, is not valid, or is of a later version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref()).map_err(|error| error.in_file(path.as_ref().display()))
    }

    fn read(path: &Path) -> Result<Self> {
        /// Read first, since a later version may have keys that this one refuses.
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<i64>,
        }
        let bytes = file::read(path, LARGEST)?;
        let text = text::decode(&bytes);
        // The error's own `Display` would quote the line.
        let located = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            Error::invalid(format!("line {line}: {}", error.message()))
        };
        match toml::from_str::<Versioned>(&text).map_err(located)?.version {
            None | Some(VERSION) => toml::from_str(&text).map_err(located),
            Some(other) => Err(Error::unsupported(format!(
                "these settings have version {other}, and this release of tfjson reads version {VERSION}"
            ))),
        }
    }

    /// Adds the globs and names to what `options` has.
    pub fn added_to(&self, mut options: Options) -> Options {
        options.ignore.extend_from_slice(&self.ignore);
        options.secret_names.extend_from_slice(&self.secret);
        options.plain_names.extend_from_slice(&self.not_secret);
        options
    }
}
