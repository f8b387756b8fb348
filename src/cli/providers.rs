//! `tfjson providers schema -json`.

use clap::Subcommand;

use super::terminal::{self, Terminal};
use super::variables::Variables;
use crate::document::provider_listing;
use crate::warnings::Warnings;
use crate::{Dialect, Options, Result};

#[derive(Subcommand)]
pub enum ProvidersCommand {
    /// Print their schemas as the engine does
    Schema {
        /// Print JSON, which is the only format
        #[arg(long, required = true)]
        json: bool,
        /// Follow this release's rules [default: the newest of the product that wrote the lock file]
        #[arg(long = "as", value_name = "PRODUCT-VERSION")]
        dialect: Option<Dialect>,
        /// Start a provider even if the repository tracks its package, which a pull request could supply
        #[arg(long)]
        allow_tracked_plugins: bool,
        #[command(flatten)]
        variables: Variables,
    },
}

pub fn run(command: &ProvidersCommand, terminal: &mut Terminal) -> Result<()> {
    let ProvidersCommand::Schema {
        dialect,
        variables,
        allow_tracked_plugins,
        ..
    } = command;
    let options = Options {
        dialect: *dialect,
        allow_tracked_plugins: *allow_tracked_plugins,
        variables: variables.0.clone(),
        progress: terminal::progress,
        ..Options::default()
    };
    let warnings = Warnings::default();
    let outcome = provider_listing::write(&mut *terminal, &options, &warnings);
    for warning in warnings.to_vec() {
        terminal.warn(&warning);
    }
    outcome
}
