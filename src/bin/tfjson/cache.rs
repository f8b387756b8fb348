//! `tfjson cache`.

use std::io::Write;

use tfjson::{Result, SchemaCache, visible};

use super::Terminal;
use super::arguments::CacheCommand;

pub fn run(command: &CacheCommand, terminal: &mut Terminal) -> Result<()> {
    match command {
        CacheCommand::List => {
            for entry in SchemaCache::locate()?.list()? {
                let (provider, version) = (visible(&entry.provider), visible(&entry.version));
                writeln!(
                    terminal,
                    "{provider} {version} {} KiB",
                    entry.size.div_ceil(1024)
                )?;
            }
        }
        CacheCommand::Clear => {
            let number = SchemaCache::locate()?.clear()?;
            let plural = if number == 1 { "" } else { "s" };
            writeln!(
                terminal,
                "Removed {number} provider version{plural} from the cache."
            )?;
        }
        CacheCommand::Export { file, reading } => {
            let document = reading.open(file)?;
            let schemas = document.export_schemas();
            terminal.warn_of(&document);
            terminal.write_all(schemas?.as_bytes())?;
        }
    }
    Ok(())
}
