//! Ends the plugins when a signal ends us. They ignore Ctrl-C, and do not watch their parent.

use std::io;
use std::sync::Once;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Takes over the signals. Call it before a plugin starts; a run that needs none pays nothing.
pub fn watch() {
    static ONCE: Once = Once::new();
    // Should this fail, the signals still end us, though not the plugins.
    ONCE.call_once(|| _ = install());
}

fn die_of(signal: i32) {
    tfjson::process::abandon_plugins();
    super::terminal::progress("");
    _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

#[cfg(unix)]
fn install() -> io::Result<()> {
    use std::io::IsTerminal;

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
fn install() -> io::Result<()> {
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
