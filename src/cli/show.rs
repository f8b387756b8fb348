//! `tfjson show`.

use std::process::ExitCode;

use super::Terminal;
use super::arguments::Show;
use crate::{Document, Result, TextOptions};

pub fn run(show: &Show, terminal: &mut Terminal) -> Result<ExitCode> {
    let document = Document::open(&show.file, &show.reading.options())?;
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
    document
        .warnings()
        .iter()
        .for_each(|warning| terminal.warn(warning));
    Ok(ExitCode::SUCCESS)
}
