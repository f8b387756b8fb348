//! `tfjson providers schema -json`.

use clap::Subcommand;
use tfjson::{Dialect, Options, Result};

use super::terminal::{self, Terminal};
use super::variables::Variables;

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
    let mut options = Options::default();
    options.dialect = *dialect;
    options.allow_tracked_plugins = *allow_tracked_plugins;
    options.variables = variables.0.clone();
    options.progress = terminal::progress;
    for warning in options.write_provider_schemas(&mut *terminal)? {
        terminal.warn(&warning);
    }
    Ok(())
}
