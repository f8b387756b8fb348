//! `tfjson list`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::{Facet, ListOptions, Result, Secret, SecretKind, visible};

use super::Terminal;
use super::reading::{self, Reading};
use super::review::facet;
use super::settings::SettingsFile;

#[derive(Args)]
pub struct List {
    /// A saved plan, a state, or either one's `show -json`; `-` is standard input
    file: PathBuf,
    /// `json` adds the values
    #[arg(long, default_value = "text")]
    format: Format,
    /// List where the secrets are, as ADDRESS.PATH
    #[arg(long, conflicts_with = "show_sensitive")]
    secrets: bool,
    /// Keep only the addresses that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    address: Vec<String>,
    /// Keep only these actions of a plan, such as destroy,replace
    #[arg(long, value_name = "ACTIONS", value_delimiter = ',', value_parser = facet(), hide_possible_values = true)]
    only: Vec<Facet>,
    /// Keep only what depends on this resource or module, directly or not
    #[arg(long, value_name = "ADDRESS")]
    depends_on: Option<String>,
    /// Print secrets in clear
    #[arg(long)]
    show_sensitive: bool,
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

pub fn run(list: &List, terminal: &mut Terminal) -> Result<ExitCode> {
    let options = list.settings.load()?.added_to(list.reading.options());
    let document = reading::open(&list.file, &options)?;
    let mut selection = ListOptions::default();
    selection.addresses = list.address.clone();
    selection.only = list.only.clone();
    selection.depends_on = list.depends_on.clone();
    selection.show_sensitive = list.show_sensitive;
    match (list.format, list.secrets) {
        (Format::Text, false) => {
            for address in document.list(&selection)? {
                writeln!(terminal, "{}", visible(&address))?;
            }
        }
        (Format::Text, true) => {
            for secret in document.list_secrets(&selection)? {
                writeln!(terminal, "{}", visible(&line(&secret)))?;
            }
        }
        (Format::Json, false) => {
            let records = document.list_objects(&selection)?;
            write_array(records.iter().map(ToString::to_string), terminal)?;
        }
        (Format::Json, true) => {
            let json =
                |secret| serde_json::to_string(secret).expect("it holds only text and flags");
            write_array(
                document.list_secrets(&selection)?.iter().map(json),
                terminal,
            )?;
        }
    }
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of(&document);
    Ok(ExitCode::SUCCESS)
}

/// Notes follow a tab, which no path has.
fn line(secret: &Secret) -> String {
    let notes = [
        (secret.kind == SecretKind::Withheld).then(|| "withheld".to_owned()),
        secret.before.then(|| "before".to_owned()),
        (!secret.deposed.is_empty()).then(|| format!("deposed {}", secret.deposed)),
    ];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    match notes[..] {
        [] => secret.path.clone(),
        _ => format!("{}\t({})", secret.path, notes.join(", ")),
    }
}

/// One element on a line.
fn write_array(elements: impl Iterator<Item = String>, terminal: &mut Terminal) -> Result<()> {
    let mut separator = "";
    write!(terminal, "[")?;
    for element in elements {
        write!(
            terminal,
            "{separator}\n{}",
            super::get::harmless_json(&element)
        )?;
        separator = ",";
    }
    Ok(writeln!(
        terminal,
        "{}]",
        if separator.is_empty() { "" } else { "\n" }
    )?)
}
