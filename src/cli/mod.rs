//! The command: flags, exit codes and the terminal.

mod arguments;
mod cache;
mod check;
mod diff;
mod environment;
mod get;
mod inputs;
mod list;
mod manual;
mod moves;
mod policy;
#[cfg(feature = "plugin")]
mod providers;
mod reading;
mod review;
mod settings;
mod show;
#[cfg(feature = "plugin")]
mod signals;
mod snapshot;
mod terminal;
mod variables;
mod version;
mod waivers;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use arguments::{Arguments, Command, SchemaName};
use terminal::Terminal;

use crate::engine::json::schema;
use crate::model::{Configuration, Plan, State};
use crate::{Error, Result};

/// Runs the command with this process's arguments.
pub fn run() -> ExitCode {
    // When memory runs out, Rust says so and aborts. A core dump would hold the plan's secrets.
    let (signal, always) = (signal_hook::consts::SIGABRT, Arc::new(true.into()));
    _ = signal_hook::flag::register_conditional_shutdown(signal, 1, always);

    let arguments = match Arguments::from_words(std::env::args_os()) {
        Ok(arguments) => arguments,
        Err(error) => {
            if let Err(failure) = error.print()
                && failure.kind() != io::ErrorKind::BrokenPipe
            {
                Terminal::new(clap::ColorChoice::Auto).fail(&Error::in_output(failure).to_string());
                return ExitCode::FAILURE;
            }
            // clap would exit with 2, which here means "changes".
            return if error.use_stderr() {
                ExitCode::FAILURE
            } else {
                ExitCode::SUCCESS
            };
        }
    };
    let mut terminal = Terminal::new(if arguments.no_color {
        clap::ColorChoice::Never
    } else {
        arguments.color
    });
    let outcome =
        dispatch(&arguments, &mut terminal).and_then(|code| Ok(terminal.flush().map(|()| code)?));
    match (outcome, terminal.failure) {
        (Ok(code), _) => return code,
        // Whoever reads the pipe has seen enough.
        (Err(_), Some(io::ErrorKind::BrokenPipe)) => return terminal.verdict,
        (Err(error), Some(_)) => {
            terminal.fail(&error.in_file("the output could not be written").to_string())
        }
        (Err(error), None) => terminal.fail(&error.to_string()),
    }
    ExitCode::FAILURE
}

fn dispatch(arguments: &Arguments, terminal: &mut Terminal) -> Result<ExitCode> {
    if let Some(directory) = &arguments.chdir {
        #[cfg(feature = "plugin")]
        crate::host::plugin::remember_first_directory();
        std::env::set_current_dir(directory)
            .map_err(|error| Error::from(error).within(directory.display()))?;
    }
    match &arguments.command {
        Command::Cache(command) => cache::run(command, terminal)?,
        #[cfg(feature = "plugin")]
        Command::Providers(command) => providers::run(command, terminal)?,
        Command::Completions { shell } => manual::completions(*shell, terminal)?,
        Command::Man => manual::man(terminal)?,
        Command::Diff(diff) => return diff::run(diff, terminal),
        Command::Review(review) => return review::run(review, terminal),
        Command::Moves(moves) => return moves::run(moves, terminal),
        Command::Check(check) => return check::run(check, terminal),
        Command::Snapshot(snapshot) => return snapshot::run(snapshot, terminal),
        Command::List(list) => return list::run(list, terminal),
        Command::Get(get) => return get::run(get, terminal),
        Command::Version(version) => version::run(version, terminal)?,
        Command::Show(show) => return show::run(show, terminal),
        Command::Schema { document } => terminal.write_all(json_schema(*document).as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn json_schema(name: SchemaName) -> String {
    match name {
        SchemaName::Plan => schema::of::<Plan>(),
        SchemaName::State => schema::of::<State>(),
        SchemaName::Diff => schema::of::<crate::report::comparison::Report>(),
        SchemaName::Review => schema::of::<crate::report::review::Report>(),
        SchemaName::Check => schema::of::<crate::render::check::Verdict>(),
        SchemaName::Config => schema::of::<Configuration>(),
    }
}
