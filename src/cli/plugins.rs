//! What the command does while plugins are at work: a progress line, and clean-up on a signal.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::provider::plugin;

/// The `progress` of [`plugin::fetch`]. Its first call comes before any plugin starts, and takes
/// over the signals; a run that needs no plugin pays nothing.
pub fn progress(line: &str) {
    static SIGNALS: Once = Once::new();
    // Should this fail, the signals still end us, though not the plugins.
    SIGNALS.call_once(|| _ = watch_signals());
    draw(line);
}

fn draw(line: &str) {
    let mut stderr = io::stderr();
    if stderr.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        // A line that wrapped could not be erased.
        let size = terminal_size::terminal_size_of(&stderr);
        let room = size.map_or(80, |(width, _)| usize::from(width.0));
        let line = crate::text::visible(line);
        _ = write!(stderr, "\r\x1b[K{line:.*}", room.saturating_sub(1));
    }
}

fn die_of(signal: i32) {
    plugin::abandon();
    draw("");
    _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGQUIT])?;
    // Under `nohup`, which redirects standard error, a hang-up must stay ignored.
    if io::stderr().is_terminal() {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::spawn(move || signals.forever().for_each(die_of));
    Ok(())
}

#[cfg(not(unix))]
fn watch_signals() -> io::Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    let raised = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&raised))?;
    }
    std::thread::spawn(move || {
        while !raised.load(Ordering::Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        die_of(SIGINT);
    });
    Ok(())
}
