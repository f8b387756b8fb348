//! `tfjson get`.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tfjson::{GetOptions, Result, Value, visible};

use super::Terminal;
use super::reading::{self, Reading};
use super::settings::SettingsFile;

#[derive(Args)]
pub struct Get {
    /// A saved plan, a state, or either one's `show -json`; `-` is standard input
    file: PathBuf,
    /// Such as `aws_instance.web[0].tags.Name`, `output.url` or `var.region`
    #[arg(value_name = "ADDRESS[.PATH]")]
    question: String,
    /// Print a plan's old value instead of its new one
    #[arg(long)]
    before: bool,
    /// Ask about the deposed object with this key
    #[arg(long, value_name = "KEY")]
    deposed: Option<String>,
    /// Print the value even if it is a secret, or contains one
    #[arg(long)]
    show_sensitive: bool,
    #[command(flatten)]
    settings: SettingsFile,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(get: &Get, terminal: &mut Terminal) -> Result<ExitCode> {
    let options = get.settings.load()?.added_to(get.reading.options());
    let document = reading::open(&get.file, &options)?;
    let mut which = GetOptions::default();
    which.before = get.before;
    which.deposed = get.deposed.clone();
    which.show_sensitive = get.show_sensitive;
    match document.get(&get.question, &which)? {
        Value::String(text) if io::stdout().is_terminal() => {
            for line in text.split('\n') {
                writeln!(terminal, "{}", visible(line))?;
            }
        }
        // A script gets the exact value, as from the engine's `output -raw`.
        Value::String(text) => {
            terminal.defuses_ci_commands = false;
            writeln!(terminal, "{text}")?;
        }
        value => writeln!(terminal, "{}", harmless_json(&value.to_string()))?,
    }
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of(&document);
    Ok(ExitCode::SUCCESS)
}

/// The same JSON, with escapes for the characters that JSON allows and that would steer a terminal.
pub fn harmless_json(compact: &str) -> Cow<'_, str> {
    if let Cow::Borrowed(_) = visible(compact) {
        return compact.into();
    }
    let spell = |character: char| match visible(character.encode_utf8(&mut [0; 4])) {
        Cow::Borrowed(plain) => plain.to_owned(),
        Cow::Owned(_) => format!("\\u{:04x}", u32::from(character)),
    };
    compact.chars().map(spell).collect::<String>().into()
}
