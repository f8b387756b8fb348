//! `tfjson completions` and `tfjson man`, both drawn from the command line's definition.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::arguments::Arguments;

fn definition() -> Command {
    let mut definition = Arguments::command().disable_help_subcommand(true);
    definition.build();
    definition
}

pub fn completions(shell: Shell, out: &mut impl Write) -> io::Result<()> {
    shell.try_generate(&definition(), out)
}

/// One page, with a section for each command.
pub fn man(out: &mut impl Write) -> io::Result<()> {
    let definition = definition();
    let page = Man::new(definition.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    let mut examples = Roff::new();
    examples.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in super::arguments::EXAMPLES.lines().skip(1) {
        examples.text([roman(line.trim())]);
    }
    examples.control("fi", []).to_writer(out)?;
    sections(&definition, out)
}

fn sections(parent: &Command, out: &mut impl Write) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            sections(command, out)?;
            continue;
        }
        let (page, mut section) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut section)?;
        page.render_synopsis_section(&mut section)?;
        page.render_options_section(&mut section)?;
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        writeln!(out, ".SH \"{name}\"")?;
        // The generator makes a page for each command, so its headings move down a level.
        let section = String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS ");
        out.write_all(section.replacen(".SS DESCRIPTION\n", "", 1).as_bytes())?;
    }
    Ok(())
}
