//! `tfjson cache`.

use std::io::Write;

use super::Terminal;
use super::arguments::CacheCommand;
use crate::host::cache::Cache;
use crate::{Result, text};

pub fn run(command: &CacheCommand, terminal: &mut Terminal) -> Result<()> {
    match command {
        CacheCommand::List => {
            for entry in Cache::locate()?.list()? {
                let (provider, version) = (
                    text::visible(entry.pack.provider()),
                    text::visible(entry.pack.version()),
                );
                writeln!(
                    terminal,
                    "{provider} {version} {} KiB",
                    entry.size.div_ceil(1024)
                )?;
            }
        }
        CacheCommand::Clear => writeln!(
            terminal,
            "Removed {} from the cache.",
            text::count(Cache::locate()?.clear()?, "provider version")
        )?,
        CacheCommand::Export { file, reading } => {
            let document = reading.open(file)?;
            let schemas = document.export_schemas();
            terminal.warn_of(&document);
            terminal.write_all(schemas?.as_bytes())?;
        }
    }
    Ok(())
}
