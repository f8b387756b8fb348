//! The flags for a team's settings.

use std::path::PathBuf;

use clap::Args;
use tfjson::{Result, Settings};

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

impl SettingsFile {
    pub fn load(&self) -> Result<Settings> {
        self.config
            .as_ref()
            .map_or_else(Settings::find, Settings::open)
    }
}
