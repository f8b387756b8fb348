//! `.tfjson.toml`: the settings that a team keeps in its repository.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;

use super::waivers::WrittenWaiver;
use crate::host::{environment, file, repository};
use crate::{Error, Options, Result, text};

const NAME: &str = ".tfjson.toml";
const VERSION: i64 = 1;
const LARGEST: u64 = 4 << 20;

#[derive(Args, Default)]
#[command(next_help_heading = "Reading")]
pub struct SettingsFile {
    /// The team's settings [default: $TFJSON_CONFIG, or the nearest .tfjson.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Args)]
pub struct Ignoring {
    /// Leave out, and count, the edits whose ADDRESS.PATH matches, such as '*.tags.Release'; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub ignore: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(rename = "version")]
    _version: i64,
    ignore: Vec<String>,
    secret: Vec<String>,
    not_secret: Vec<String>,
    #[serde(rename = "waiver")]
    pub waivers: Vec<WrittenWaiver>,
}

impl SettingsFile {
    pub fn load(&self) -> Result<Settings> {
        let from_variable =
            || environment::variable("TFJSON_CONFIG").filter(|path| !path.is_empty());
        let path = self
            .config
            .clone()
            .or_else(|| from_variable().map(PathBuf::from))
            .or_else(|| repository::nearest(NAME));
        path.map_or(Ok(Settings::default()), |path| {
            Settings::read(&path).map_err(|error| error.in_file(path.display()))
        })
    }
}

impl Settings {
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

    /// Adds the settings to what the flags say.
    pub fn added_to(&self, mut options: Options) -> Options {
        options.ignore.extend_from_slice(&self.ignore);
        options.secret_names.extend_from_slice(&self.secret);
        options.plain_names.extend_from_slice(&self.not_secret);
        options
    }
}
