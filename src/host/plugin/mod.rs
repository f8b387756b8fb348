//! Asks provider plugins for their schemas.

mod builtin;
mod checkout;
mod discover;
mod function;
mod grpc;
mod hcl1;
mod listing;
mod package;
mod process;
mod reply;
mod session;
mod settings;
mod wire;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub use discover::Plugins;
pub use listing::Listing;
pub use process::abandon;
pub use reply::Reply;
pub use settings::remember_first_directory;

use crate::error::{Error, ErrorKind, Result};

/// Plugins at work at once. A large one takes 600 MB.
const AT_ONCE: usize = 8;

/// A provider that could be asked. Nothing has been checked or started yet.
#[derive(Clone, Debug)]
pub struct Plugin {
    provider: String,
    /// Where it is to run.
    directory: PathBuf,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    /// Somebody else's process.
    Running(grpc::Endpoint),
    /// A directory that the user vouches for.
    Override(PathBuf),
    /// Directories and zip files, of which one must match a hash.
    Installed {
        packages: Vec<PathBuf>,
        hashes: Vec<String>,
    },
    /// A package that may have come with the checkout, and why we think so.
    Suspect(String),
}

impl Plugin {
    /// `hashicorp/aws`.
    fn short_name(&self) -> &str {
        let parts = self.provider.split_once('/');
        parts.map_or(&self.provider, |(_, rest)| rest)
    }

    /// `aws`.
    fn type_name(&self) -> &str {
        self.provider.rsplit('/').next().unwrap_or_default()
    }
}

/// Asks the plugins side by side, and answers in their order. `progress` is told who is awaited,
/// first before anything is started, and is given an empty line at the end.
pub fn fetch(plugins: &[Plugin], progress: &(dyn Fn(&str) + Sync)) -> Vec<Result<Reply>> {
    if plugins.is_empty() {
        return Vec::new();
    }
    let queue = Mutex::new(plugins.iter().enumerate());
    let replies = Mutex::new(plugins.iter().map(|_| None).collect::<Vec<_>>());
    let report = |replies: &[Option<Result<Reply>>]| {
        let awaited = plugins.iter().zip(replies);
        let mut awaited = awaited.filter(|(_, reply)| reply.is_none());
        progress(&match (awaited.next(), awaited.count()) {
            (None, _) => String::new(),
            (Some((first, _)), 0) => format!("Reading schemas from {}", first.short_name()),
            (Some((first, _)), more) => {
                let first = first.short_name();
                format!("Reading schemas from {first} and {more} more")
            }
        });
    };
    let next = || lock(&queue).next();
    report(&lock(&replies));
    std::thread::scope(|scope| {
        for _ in 0..plugins.len().min(AT_ONCE) {
            scope.spawn(|| {
                while let Some((index, plugin)) = next() {
                    let reply = session::ask(plugin).map_err(|error| {
                        let message = format!("provider {}: {error}", plugin.provider);
                        Error::new(ErrorKind::Schema, message)
                    });
                    let mut replies = lock(&replies);
                    replies[index] = Some(reply);
                    report(&replies);
                }
            });
        }
    });
    lock(&replies).drain(..).flatten().collect()
}

/// Clean-up must go on after another thread's panic.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failure(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Schema, message)
}
