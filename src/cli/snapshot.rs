//! `tfjson snapshot`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::Terminal;
use super::reading::{self, Reading};
use super::settings::{Ignoring, SettingsFile};
use crate::host::file::real_path;
use crate::text::visible;
use crate::{Error, Result, SnapshotOptions};

#[derive(Args)]
#[command(mut_arg("ignore", |flag| flag.help(
    "Leave out the values whose ADDRESS.PATH matches, such as '*.tags.Release'; may be repeated"
)))]
pub struct Snapshot {
    /// A plan, a state, or the output of `test -json -verbose`; `-` is standard input
    plan: PathBuf,
    /// The golden file
    file: PathBuf,
    /// Write the golden file, unless it matches already
    #[arg(long)]
    update: bool,
    /// Keep only the addresses that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    address: Vec<String>,
    #[command(flatten)]
    ignoring: Ignoring,
    #[command(flatten)]
    settings: SettingsFile,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(command: &Snapshot, terminal: &mut Terminal) -> Result<ExitCode> {
    let Snapshot { plan, file, .. } = command;
    if file == Path::new("-") {
        return Err(Error::invalid(
            "the golden file must be a file, and not `-`",
        ));
    }
    if real_path(plan).is_ok_and(|plan| real_path(file).is_ok_and(|file| file == plan)) {
        return Err(
            Error::invalid("this is the input itself; name another file for the snapshot")
                .in_file(file.display()),
        );
    }
    let mut options = command.settings.load()?.added_to(command.reading.options());
    options.ignore.extend_from_slice(&command.ignoring.ignore);
    let keep = SnapshotOptions {
        addresses: command.address.clone(),
    };
    let snapshot = if plan == Path::new("-") {
        crate::Snapshot::from_bytes(reading::STDIN, reading::stdin(&options)?, &options, &keep)?
    } else {
        crate::Snapshot::open(plan, &options, &keep)?
    };
    let name = visible(&file.display().to_string()).into_owned();
    if command.update {
        if snapshot.update(file)? {
            writeln!(terminal, "Wrote {name}.")?;
        }
    } else {
        let found = snapshot.check(file)?;
        if !found.is_same() {
            terminal.verdict = ExitCode::from(2);
            writeln!(
                terminal,
                "{name} does not match. From the file to the input:\n"
            )?;
            if terminal.has_color() {
                writeln!(terminal, "{found:#}")?;
            } else {
                writeln!(terminal, "{found}")?;
            }
            writeln!(
                terminal,
                "To accept this, run the same command with --update."
            )?;
        }
    }
    terminal.flush()?;
    for warning in snapshot.warnings() {
        terminal.warn(warning);
    }
    Ok(terminal.verdict)
}
