//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;

use clap::ColorChoice;
use owo_colors::{OwoColorize, Style};
use tfjson::without_ci_commands;

/// Standard output, which remembers why a write failed.
pub struct Terminal {
    out: BufWriter<StdoutLock<'static>>,
    color: ColorChoice,
    /// Whether what is written passes through [`without_ci_commands`], as standard error always does.
    pub defuses_ci_commands: bool,
    /// Held back until its line ends, since a command may be written in pieces.
    unfinished: Vec<u8>,
    pub failure: Option<io::ErrorKind>,
    /// The exit status, settled before printing so that a closed pipe can't change it.
    pub verdict: ExitCode,
}

impl Terminal {
    pub fn new(color: ColorChoice) -> Self {
        // With `--color=always`, nothing else would switch it on.
        understands_escapes();
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            color,
            defuses_ci_commands: false,
            unfinished: Vec::new(),
            failure: None,
            verdict: ExitCode::SUCCESS,
        }
    }

    pub fn has_color(&self) -> bool {
        self.colors(&io::stdout())
    }

    pub fn width(&self) -> Option<usize> {
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
    }

    pub fn warn(&self, text: &str) {
        self.report("warning:", Style::new().yellow().bold(), text);
    }

    pub fn warn_of(&self, document: &tfjson::Document) {
        document
            .warnings()
            .iter()
            .for_each(|warning| self.warn(warning));
    }

    pub fn fail(&self, text: &str) {
        self.report("error:", Style::new().red().bold(), text);
    }

    fn report(&self, label: &str, style: Style, text: &str) {
        let label = label.style(if self.colors(&io::stderr()) {
            style
        } else {
            Style::new()
        });
        // Messages hold names from the input, which must not steer the terminal.
        let lines: Vec<_> = text.lines().map(tfjson::visible).collect();
        let text = without_ci_commands(lines.join("\n"));
        // With standard error closed, there is nowhere left to complain.
        _ = writeln!(io::stderr(), "{label} {text}");
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out
            .write_all(bytes)
            .inspect_err(|error| self.failure = Some(error.kind()))
    }

    fn put_defused(&mut self, end: &[u8]) -> io::Result<()> {
        let mut joined = std::mem::take(&mut self.unfinished);
        let lines = if joined.is_empty() {
            end
        } else {
            joined.extend_from_slice(end);
            &joined
        };
        // `from_utf8` is much the faster check.
        let text =
            str::from_utf8(lines).map_or_else(|_| String::from_utf8_lossy(lines), Into::into);
        self.put(without_ci_commands(text).as_bytes())
    }

    fn colors(&self, stream: &impl IsTerminal) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                stream.is_terminal()
                    && understands_escapes()
                    && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
            }
        }
    }
}

impl Write for Terminal {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.defuses_ci_commands {
            return self.put(bytes);
        }
        if bytes.ends_with(b"\n") {
            return self.put_defused(bytes);
        }
        self.unfinished.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.put_defused(&[])?;
        self.out
            .flush()
            .inspect_err(|error| self.failure = Some(error.kind()))
    }
}

/// A Windows console prints escapes as text until its ANSI mode is switched on, which this does.
fn understands_escapes() -> bool {
    // A terminal that is no console, such as Git Bash's, has no such mode and sets TERM.
    #[cfg(windows)]
    return anstyle_query::windows::enable_ansi_colors() == Some(true)
        || anstyle_query::term_supports_ansi_color();
    #[cfg(not(windows))]
    true
}

/// Rewrites one line on standard error, if that is a terminal.
pub fn progress(text: &str) {
    // Progress is first reported just before a plugin starts.
    #[cfg(feature = "plugin")]
    super::signals::watch();
    if io::stderr().is_terminal() && understands_escapes() {
        _ = write!(io::stderr(), "\r\x1b[K{}", tfjson::visible(text));
    }
}
