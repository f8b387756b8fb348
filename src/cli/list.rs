//! `tfjson list`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::Terminal;
use super::reading::{self, Reading};
use super::review::facet;
use super::settings::SettingsFile;
use crate::report::answers::Selection;
use crate::report::answers::secrets::{Kind, Secret};
use crate::text::visible;
use crate::{Error, Facet, Result};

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
    let others = [
        Facet::Error,
        Facet::Invoke,
        Facet::Output,
        Facet::FailedCheck,
    ];
    if list.only.iter().any(|facet| others.contains(facet)) {
        return Err(Error::invalid(
            "list prints resource instances, so --only can't take error, invoke, output or failed-check",
        ));
    }
    let options = list.settings.load()?.added_to(list.reading.options());
    let document = reading::open(&list.file, &options)?;
    let selection = Selection {
        addresses: list.address.clone(),
        only: list.only.clone(),
        depends_on: list.depends_on.clone(),
    };
    match (list.format, list.secrets) {
        (Format::Text, false) => {
            for address in document.addresses(&selection, list.show_sensitive)? {
                writeln!(terminal, "{}", visible(&address))?;
            }
        }
        (Format::Text, true) => {
            for secret in document.secrets(&selection)? {
                writeln!(terminal, "{}", visible(&line(&secret)))?;
            }
        }
        (Format::Json, false) => {
            let records = document.records(&selection, list.show_sensitive)?;
            write_array(records.iter().map(ToString::to_string), terminal)?;
        }
        (Format::Json, true) => {
            let json =
                |secret| serde_json::to_string(secret).expect("it holds only text and flags");
            write_array(document.secrets(&selection)?.iter().map(json), terminal)?;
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
        (secret.kind == Kind::Withheld).then(|| "withheld".to_owned()),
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
