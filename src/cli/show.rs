//! `tfjson show`.

use std::process::ExitCode;

use super::Terminal;
use super::arguments::Show;
use super::settings::SettingsFile;
use crate::{Document, Error, JsonOptions, Options, Result, TextOptions};

pub fn run(show: &Show, terminal: &mut Terminal) -> Result<ExitCode> {
    let document = open(show)?;
    let outcome = show
        .detailed_exitcode
        .then(|| document.outcome())
        .transpose()?;
    terminal.verdict = match &outcome {
        Some(outcome) if outcome.errored => ExitCode::FAILURE,
        Some(outcome) if outcome.has_changes => ExitCode::from(2),
        _ => ExitCode::SUCCESS,
    };
    if show.json {
        let Show {
            redact,
            stable,
            extended,
            pretty,
            ..
        } = *show;
        document.write_json(
            &mut *terminal,
            &JsonOptions {
                redact,
                stable,
                extended,
                pretty,
            },
        )?;
    } else {
        let mut text = TextOptions {
            color: terminal.has_color(),
            show_sensitive: show.show_sensitive,
            redact: show.redact,
            ..TextOptions::default()
        };
        text.width = terminal.width().unwrap_or(text.width);
        document.write_text(&mut *terminal, &text)?;
    }
    terminal.warn_of(&document);
    if outcome.is_some_and(|outcome| outcome.errored) {
        terminal.fail("planning failed, so this plan is incomplete and can't be applied");
    }
    Ok(terminal.verdict)
}

fn open(show: &Show) -> Result<Document> {
    // Without `--redact` the output is the engine's own, whatever the team has set.
    let options = match show.redact {
        true => SettingsFile::default()
            .load()?
            .added_to(show.reading.options()),
        false => show.reading.options(),
    };
    if show.config {
        return Document::open_configuration(".", &options);
    }
    if let Some(directory) = &show.module {
        return Document::open_module(directory, &options);
    }
    let Some(file) = show.file.as_ref().or(show.plan.as_ref()) else {
        return Document::open_workspace(&options);
    };
    // The allocator asks for 2 MB pages. They speed up a large file, and only bloat a small one.
    #[cfg(target_os = "linux")]
    if file
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() < 1 << 16)
    {
        _ = rustix::thread::disable_transparent_huge_pages(true);
    }
    let options = Options {
        wants_state: show.json || show.redact,
        ..options
    };
    let document = super::reading::open(file, &options)?;
    if show.plan.is_some() && !document.is_plan() {
        return Err(
            Error::invalid("this is a state, and -plan takes a plan").in_file(file.display())
        );
    }
    Ok(document)
}
