//! `tfjson show`.

use std::process::ExitCode;

use super::Terminal;
use super::arguments::Show;
use crate::{Result, TextOptions};

pub fn run(show: &Show, terminal: &mut Terminal) -> Result<ExitCode> {
    let document = show.reading.open(&show.file)?;
    if show.json {
        document.write_json(&mut *terminal)?;
    } else {
        let mut text = TextOptions {
            color: terminal.has_color(),
            ..TextOptions::default()
        };
        text.width = terminal.width().unwrap_or(text.width);
        document.write_text(&mut *terminal, &text)?;
    }
    terminal.warn_of(&document);
    Ok(ExitCode::SUCCESS)
}
