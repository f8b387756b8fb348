//! `tfjson version`.

use std::io::Write;

use clap::Args;
use tfjson::Result;

use super::Terminal;

#[derive(Args)]
pub struct Version {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(version: &Version, terminal: &mut Terminal) -> Result<()> {
    // The engines name a platform as Go does.
    let system = std::env::consts::OS.replace("macos", "darwin");
    let processor = std::env::consts::ARCH
        .replace("x86_64", "amd64")
        .replace("aarch64", "arm64");
    let (number, platform) = (env!("CARGO_PKG_VERSION"), format!("{system}_{processor}"));
    if version.json {
        writeln!(
            terminal,
            "{:#}",
            serde_json::json!({"tfjson_version": number, "platform": platform})
        )?;
    } else {
        writeln!(terminal, "tfjson {number}\non {platform}")?;
    }
    Ok(())
}
