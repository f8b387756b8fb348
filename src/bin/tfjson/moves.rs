//! `tfjson moves`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::Result;

use super::Terminal;
use super::reading::{self, Reading};
use super::settings::SettingsFile;

#[derive(Args)]
pub struct Moves {
    /// A saved plan or its `show -json`; `-` is standard input
    #[arg(value_name = "PLAN")]
    file: PathBuf,
    /// Blocks for the root module, or JSON with a move for each instance
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    settings: SettingsFile,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(moves: &Moves, terminal: &mut Terminal) -> Result<ExitCode> {
    let options = moves.settings.load()?.added_to(moves.reading.options());
    let document = reading::open(&moves.file, &options)?;
    let advice = document.moves()?;
    match moves.format {
        Format::Text => {
            for (index, block) in advice.blocks.iter().enumerate() {
                let (gap, from, to) = (if index == 0 { "" } else { "\n" }, &block.from, &block.to);
                writeln!(
                    terminal,
                    "{gap}moved {{\n  from = {from}\n  to   = {to}\n}}"
                )?;
            }
        }
        Format::Json => writeln!(terminal, "{}", serde_json::json!({"moves": advice.moves}))?,
    }
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of(&document);
    advice.warnings.iter().for_each(|text| terminal.warn(text));
    if advice.moves.is_empty() && matches!(moves.format, Format::Text) {
        _ = writeln!(io::stderr(), "No moves were found.");
    }
    Ok(ExitCode::SUCCESS)
}
