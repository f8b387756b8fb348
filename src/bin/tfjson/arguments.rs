//! The command line's definition.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};

use super::reading::Reading;

/// What the command does, then examples, then the reference.
const HELP: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}";

pub const EXAMPLES: &str = "\
Examples:
  tfjson show plan.bin                        The engine's human diff
  tfjson show -json plan.bin                  The engine's JSON, for conftest or Checkov
  tfjson show -json --redact plan.bin         The same, without secrets
  tfjson review --format markdown plan.bin    A pull-request comment that fits
  tfjson check plan.bin --policy policy/      Exit 2 on a risky change or a policy's denial
  tfjson diff approved.bin fresh.bin          Exit 2 if they would do different things";

const SHOW_EXAMPLES: &str = "\
Examples:
  tfjson show plan.bin                             The human diff
  tfjson show -json --redact plan.bin              JSON without secrets
  tfjson show -json --stable --pretty plan.bin     A golden file
  terraform state pull | tfjson show -             A remote state
  tfjson show -json -config                        The configuration, with no init";

const REVIEW_EXAMPLES: &str = "\
Examples:
  tfjson review plan.bin                           In the terminal
  tfjson review --format markdown plan.bin         For a pull request
  tfjson review --only destroy,replace plans/      What many plans would destroy";

const CHECK_EXAMPLES: &str = "\
Examples:
  tfjson check plan.bin                            The built-in findings
  tfjson check plan.bin --policy policy/           And the team's own Rego
  tfjson check live/ --deny 'destroy:module.db'    No Rego needed";

const DIFF_EXAMPLES: &str = "\
Examples:
  tfjson diff approved.bin fresh.bin
  tfjson diff --format json approved.json fresh.bin";

/// Reads Terraform and OpenTofu plans, state and configuration without the engine
#[derive(Parser)]
#[command(name = "tfjson", bin_name = "tfjson", version)]
#[command(help_template = HELP, before_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Work in this directory
    #[arg(long, global = true, help_heading = "Global", value_name = "DIR")]
    pub chdir: Option<PathBuf>,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(
        long,
        global = true,
        help_heading = "Global",
        value_name = "WHEN",
        default_value = "auto"
    )]
    pub color: clap::ColorChoice,
    /// The same as --color=never
    #[arg(long, global = true, help_heading = "Global")]
    pub no_color: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a plan or a state as the engine's `show` does
    #[command(help_template = HELP, before_help = SHOW_EXAMPLES)]
    Show(Show),
    /// Summarise plans for a reviewer, most dangerous change first
    #[command(help_template = HELP, before_help = REVIEW_EXAMPLES)]
    Review(super::review::Review),
    /// Gate plans on the built-in findings and on Rego policies; exit 2 if one fails
    #[command(help_template = HELP, before_help = CHECK_EXAMPLES)]
    Check(super::check::Check),
    /// Tell whether two plans would do the same thing; exit 2 if not
    #[command(help_template = HELP, before_help = DIFF_EXAMPLES)]
    Diff(super::diff::Diff),
    /// Print the `moved` blocks that would keep objects from being destroyed and made again
    Moves(super::moves::Moves),
    /// Check a plan or a state against a golden file; exit 2 if it differs
    Snapshot(super::snapshot::Snapshot),
    /// Print the addresses in a plan or a state, or where its secrets are
    List(super::list::List),
    /// Print one value of a plan or a state
    Get(super::get::Get),
    /// Print the JSON Schema of an output
    Schema { document: tfjson::JsonFormat },
    /// Look after the cache of provider schemas
    #[command(subcommand)]
    Cache(CacheCommand),
    /// Ask the working directory's provider plugins
    #[cfg(feature = "plugin")]
    #[command(subcommand)]
    Providers(super::providers::ProvidersCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print the version
    Version(super::version::Version),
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
    /// Fill in the values that the source gives for unknown ones, with ${ADDRESS.ATTRIBUTE} for what stays unknown
    #[arg(long, requires = "json")]
    pub infer: bool,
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

impl Arguments {
    /// Like the engines, takes one dash or two before a long flag, and adds `TF_CLI_ARGS`.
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
        Self::try_parse_from(super::environment::merge(&definition, words.collect())?)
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
