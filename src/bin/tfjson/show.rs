//! `tfjson show`.

use std::process::ExitCode;

use tfjson::{Document, JsonOptions, PlanStatus, Result, TextOptions};

use super::Terminal;
use super::arguments::Show;
use super::settings::SettingsFile;

pub fn run(show: &Show, terminal: &mut Terminal) -> Result<ExitCode> {
    let document = open(show)?;
    let status = show
        .detailed_exitcode
        .then(|| document.status())
        .transpose()?;
    terminal.verdict = match status {
        Some(PlanStatus::Errored) => ExitCode::FAILURE,
        Some(PlanStatus::Changes) => ExitCode::from(2),
        _ => ExitCode::SUCCESS,
    };
    if show.json {
        let mut json = JsonOptions::default();
        (json.redact, json.stable) = (show.redact, show.stable);
        (json.extended, json.pretty) = (show.extended, show.pretty);
        json.infer = show.infer;
        document.write_json(&mut *terminal, &json)?;
    } else {
        let mut text = TextOptions::default();
        text.color = terminal.has_color();
        (text.show_sensitive, text.redact) = (show.show_sensitive, show.redact);
        text.width = terminal.width().unwrap_or(text.width);
        document.write_text(&mut *terminal, &text)?;
    }
    terminal.warn_of(&document);
    if status == Some(PlanStatus::Errored) {
        terminal.fail("planning failed, so this plan is incomplete and can't be applied");
    }
    Ok(terminal.verdict)
}

fn open(show: &Show) -> Result<Document> {
    // Without `--redact` the output is the engine's own, whatever the team has set.
    let mut options = match show.redact {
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
    options.wants_state = show.json || show.redact;
    let document = super::reading::open(file, &options)?;
    if show.plan.is_some() && !document.is_plan() {
        return Err(
            super::invalid("this is a state, and -plan takes a plan").in_file(file.display())
        );
    }
    Ok(document)
}
