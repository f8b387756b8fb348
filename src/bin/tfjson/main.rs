//! The command: flags, exit codes and the terminal.

mod arguments;
mod cache;
mod check;
mod diff;
mod environment;
mod get;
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

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use arguments::{Arguments, Command};
use terminal::Terminal;
use tfjson::{Error, ErrorKind, Result};

// Resources are decoded into many small values, which the system allocators are slow to hand out.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NOT_WRITTEN: &str = "the output could not be written";

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

fn main() -> ExitCode {
    // When memory runs out, Rust says so and aborts. A core dump would hold the plan's secrets.
    let (signal, always) = (signal_hook::consts::SIGABRT, Arc::new(true.into()));
    _ = signal_hook::flag::register_conditional_shutdown(signal, 1, always);

    let arguments = match Arguments::from_words(std::env::args_os()) {
        Ok(arguments) => arguments,
        Err(error) => {
            if let Err(failure) = error.print()
                && failure.kind() != io::ErrorKind::BrokenPipe
            {
                Terminal::new(clap::ColorChoice::Auto).fail(&format!("{NOT_WRITTEN}: {failure}"));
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
        (Err(error), Some(_)) => terminal.fail(&error.in_file(NOT_WRITTEN).to_string()),
        (Err(error), None) => terminal.fail(&error.to_string()),
    }
    ExitCode::FAILURE
}

fn dispatch(arguments: &Arguments, terminal: &mut Terminal) -> Result<ExitCode> {
    if let Some(directory) = &arguments.chdir {
        tfjson::process::change_directory(directory)?;
    }
    terminal.defuses_ci_commands = match &arguments.command {
        // These print the engine's own bytes.
        Command::Show(_) | Command::Cache(_) => false,
        #[cfg(feature = "plugin")]
        Command::Providers(_) => false,
        _ => true,
    };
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
        Command::Schema { document } => terminal.write_all(document.schema().as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}
