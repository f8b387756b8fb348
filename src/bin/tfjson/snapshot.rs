//! `tfjson snapshot`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use tfjson::process::{STDIN, read_stdin};
use tfjson::{Result, SnapshotOptions, visible};

use super::Terminal;
use super::reading::Reading;
use super::settings::{Ignoring, SettingsFile};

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
        return Err(super::invalid(
            "the golden file must be a file, and not `-`",
        ));
    }
    if plan
        .canonicalize()
        .is_ok_and(|plan| file.canonicalize().is_ok_and(|file| file == plan))
    {
        return Err(
            super::invalid("this is the input itself; name another file for the snapshot")
                .in_file(file.display()),
        );
    }
    let mut options = command.settings.load()?.added_to(command.reading.options());
    options.ignore.extend_from_slice(&command.ignoring.ignore);
    let mut keep = SnapshotOptions::default();
    keep.addresses = command.address.clone();
    let snapshot = if plan == Path::new("-") {
        tfjson::Snapshot::from_bytes(STDIN, read_stdin(&options)?, &options, &keep)?
    } else {
        tfjson::Snapshot::open(plan, &options, &keep)?
    };
    let name = visible(&file.display().to_string()).into_owned();
    if command.update {
        if snapshot.update(file)? {
            writeln!(terminal, "Wrote {name}.")?;
        }
    } else {
        let found = snapshot.check(file)?;
        found.warnings().iter().for_each(|text| terminal.warn(text));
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
