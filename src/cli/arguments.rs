//! The command line's definition.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::Dialect;

/// Reads Terraform and OpenTofu plans without the engine.
#[derive(Parser)]
#[command(name = "tfjson", bin_name = "tfjson", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
    /// The same as --color=never
    #[arg(long, global = true)]
    pub no_color: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a plan as the engine's `show` does
    Show(Show),
    /// Print the JSON Schema of an output
    Schema { document: SchemaName },
}

#[derive(Args)]
pub struct Show {
    /// A saved plan
    pub file: PathBuf,
    /// Print JSON, not the human diff
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Follow this release's rules, such as terraform-1.9.8 or tofu-1.11.5 [default: the file's writer]
    #[arg(long = "as", value_name = "PRODUCT-VERSION")]
    pub dialect: Option<Dialect>,
    /// The output of `providers schema -json`; may be repeated
    #[arg(long, value_name = "FILE")]
    pub schemas: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaName {
    Plan,
    State,
    Config,
}

impl Arguments {
    /// Like the engines, takes one dash or two before a long flag.
    pub fn from_words(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut definition = Self::command();
        definition.build();
        let mut flags_ended = false;
        let words = words.into_iter().map(|word| {
            flags_ended |= word == "--";
            let flag = word
                .to_str()
                .and_then(|word| word.strip_prefix('-'))
                .filter(|_| !flags_ended);
            match flag {
                Some(flag) if has_flag(&definition, flag.split('=').next().unwrap_or(flag)) => {
                    format!("--{flag}").into()
                }
                _ => word,
            }
        });
        Self::try_parse_from(words)
    }
}

fn has_flag(command: &clap::Command, name: &str) -> bool {
    command
        .get_arguments()
        .any(|argument| argument.get_long() == Some(name))
        || command
            .get_subcommands()
            .any(|command| has_flag(command, name))
}
