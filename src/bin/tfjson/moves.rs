//! `tfjson moves`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::{MoveAdvice, Result};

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

/// Valid HCL, in which all but the certain blocks is a comment.
fn paragraphs(advice: &MoveAdvice) -> Vec<String> {
    let block = |from, to| format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n");
    let comment = |text: String| String::from_iter(text.lines().flat_map(|it| ["# ", it, "\n"]));
    let blocks = advice.blocks.iter().map(|it| block(&it.from, &it.to));
    let doubtful = (advice.doubtful.iter()).map(|it| {
        comment(format!(
            "In doubt: {}.\n{}",
            it.doubt,
            block(&it.from, &it.to)
        ))
    });
    let shifts = advice.shifts.iter().map(|it| {
        comment(format!(
            "In a counted list, {}.\nBlocks can't express that. Run these in order, and plan again:\n  {}",
            it.summary,
            it.commands.join("\n  ")
        ))
    });
    blocks.chain(doubtful).chain(shifts).collect()
}

pub fn run(moves: &Moves, terminal: &mut Terminal) -> Result<ExitCode> {
    let options = moves.settings.load()?.added_to(moves.reading.options());
    let document = reading::open(&moves.file, &options)?;
    let advice = document.moves()?;
    let paragraphs = paragraphs(&advice);
    match moves.format {
        Format::Text => write!(terminal, "{}", paragraphs.join("\n"))?,
        Format::Json => {
            let json = serde_json::json!({
                "moves": advice.moves, "doubtful": advice.doubtful, "shifts": advice.shifts,
            });
            writeln!(terminal, "{json}")?;
        }
    }
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of(&document);
    advice.warnings.iter().for_each(|text| terminal.warn(text));
    if advice.moves.is_empty() && paragraphs.is_empty() && matches!(moves.format, Format::Text) {
        _ = writeln!(io::stderr(), "No moves were found.");
    }
    Ok(ExitCode::SUCCESS)
}
