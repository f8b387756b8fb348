//! The command line's definition.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use super::reading::Reading;

/// Reads Terraform and OpenTofu plans without the engine.
#[derive(Parser)]
#[command(name = "tfjson", bin_name = "tfjson", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Work in this directory
    #[arg(long, global = true, value_name = "DIR")]
    pub chdir: Option<PathBuf>,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
    /// The same as --color=never
    #[arg(long, global = true)]
    pub no_color: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a plan or a state as the engine's `show` does
    Show(Show),
    /// Summarise plans for a reviewer, most dangerous change first
    Review(super::review::Review),
    /// Tell whether two plans would do the same thing; exit 2 if not
    Diff(super::diff::Diff),
    /// Print the JSON Schema of an output
    Schema { document: SchemaName },
    /// Look after the cache of provider schemas
    #[command(subcommand)]
    Cache(CacheCommand),
    /// Ask the working directory's provider plugins
    #[cfg(feature = "plugin")]
    #[command(subcommand)]
    Providers(super::providers::ProvidersCommand),
}

#[derive(Args)]
pub struct Show {
    /// A saved plan, a state, or either one's `show -json`; `-` is standard input [default: the workspace's local state]
    #[arg(group = "target")]
    pub file: Option<PathBuf>,
    /// Show this file, which must be a plan
    #[arg(long, value_name = "FILE", group = "target")]
    pub plan: Option<PathBuf>,
    /// Show the current workspace's local state
    #[arg(long, group = "target")]
    pub state: bool,
    /// Show the working directory's configuration
    #[arg(long, group = "target", requires = "json")]
    pub config: bool,
    /// Show one module's declarations, without the modules that it calls
    #[arg(long, value_name = "DIR", group = "target", requires = "json")]
    pub module: Option<PathBuf>,
    /// Replace every secret, and every copy of one
    #[arg(long, conflicts_with = "show_sensitive")]
    pub redact: bool,
    /// Print the same JSON on every run: no time, engine version or shuffled order
    #[arg(long, requires = "json")]
    pub stable: bool,
    /// Add source lines, locals, dynamic blocks and more to the JSON, under the key `tfjson`
    #[arg(long, requires = "json")]
    pub extended: bool,
    /// Indent the JSON
    #[arg(long, requires = "json")]
    pub pretty: bool,
    /// Print sensitive values in the human diff
    #[arg(long)]
    pub show_sensitive: bool,
    /// Exit 2 if the plan has changes, and 1 if it is errored
    #[arg(long)]
    pub detailed_exitcode: bool,
    /// Print JSON, not the human diff
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// List the provider versions in the cache
    List,
    /// Empty the cache
    Clear,
    /// Print a small --schemas file for one plan, to travel with it
    Export {
        file: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaName {
    Plan,
    State,
    Config,
    Diff,
    Review,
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
