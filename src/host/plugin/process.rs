//! A plugin's process and its temporary directory, neither of which may outlive us.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::{failure, lock};
use crate::error::Result;
use crate::text;

const ENVIRONMENT: [(&str, &str); 9] = [
    (
        "TF_PLUGIN_MAGIC_COOKIE",
        "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    ),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
    ("PLUGIN_MIN_PORT", "10000"),
    ("PLUGIN_MAX_PORT", "25000"),
    // Otherwise the SDKs write megabytes of trace, which costs time and buries the real message.
    ("TF_LOG_SDK", "off"),
    ("TF_LOG_SDK_PROTO", "off"),
    ("TF_LOG_SDK_FRAMEWORK", "off"),
    ("TF_LOG_SDK_MUX", "off"),
    ("TF_LOG_SDK_HELPER_SCHEMA", "off"),
];

/// All that a plugin gets of our environment, which in CI holds tokens. Listing schemas needs none.
#[rustfmt::skip]
const INHERITED: [&str; 16] = [
    "PATH", "HOME", "USER", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG",
    // Windows can't open a socket without the first.
    "SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP",
];

const TAIL_BYTES: usize = 16 << 10;
const TAIL_LINES: usize = 20;

/// Every [`Scratch`] directory, with the plugin that runs in it.
static LIVE: Mutex<BTreeMap<PathBuf, Option<Child>>> = Mutex::new(BTreeMap::new());

/// Ends every plugin that we started and removes its files. This is for a process that is about to
/// die of a signal: from here on, [`super::fetch`] starts nothing and never returns.
pub fn abandon() {
    let mut live = lock(&LIVE);
    for (directory, child) in std::mem::take(&mut *live) {
        clean(&directory, child);
    }
    std::mem::forget(live);
}

fn clean(directory: &Path, child: Option<Child>) {
    if let Some(mut child) = child {
        kill_family(&mut child);
        _ = child.kill();
        _ = child.wait();
    }
    _ = fs::remove_dir_all(directory);
}

/// The program may be a launcher, with the plugin as its child.
#[cfg(unix)]
fn kill_family(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(not(unix))]
fn kill_family(child: &mut Child) {
    if let Ok(None) = child.try_wait() {
        let id = child.id().to_string();
        _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &id])
            .output();
    }
}

/// A private directory. Dropping it ends the plugin that was started in it.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut base = std::path::absolute(std::env::temp_dir())?;
        // A socket's whole path must fit in about 100 bytes.
        if cfg!(unix) && base.as_os_str().len() > 60 {
            base = "/tmp".into();
        }
        let mut builder = tempfile::Builder::new();
        // With no TLS, this is what keeps other users from the socket.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut live = lock(&LIVE);
        let path = builder.prefix("tfjson").tempdir_in(base)?.keep();
        live.insert(path.clone(), None);
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn start(self, program: &Path, directory: &Path) -> Result<Process> {
        let mut command = Command::new(program);
        command
            .current_dir(directory)
            .env_clear()
            // Nearly all that a plugin allocates here stays in use, so collecting is wasted.
            .env("GOGC", "400")
            .envs(
                INHERITED
                    .iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            )
            .envs(ENVIRONMENT)
            .env("PLUGIN_UNIX_SOCKET_DIR", &self.0)
            // Older plugins put their socket here.
            .env("TMPDIR", &self.0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let mut live = lock(&LIVE);
        let mut child = command
            .spawn()
            .map_err(|error| failure(format!("{} could not start: {error}", program.display())))?;
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");
        live.insert(self.0.clone(), Some(child));
        drop(live);

        let (send_line, first_line) = mpsc::channel();
        thread::spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            if let Ok(1..) = stdout.by_ref().take(4096).read_until(b'\n', &mut line) {
                _ = send_line.send(text::decode(&line).trim().to_owned());
            }
            drop(send_line);
            _ = io::copy(&mut stdout, &mut io::sink());
        });
        Ok(Process {
            scratch: self,
            first_line,
            stderr: Tail::follow(stderr),
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = lock(&LIVE);
        clean(&self.0, live.remove(&self.0).flatten());
    }
}

pub struct Process {
    scratch: Scratch,
    first_line: Receiver<String>,
    stderr: Tail,
}

impl Process {
    pub fn first_line(&self, patience: Duration) -> Result<String, RecvTimeoutError> {
        self.first_line.recv_timeout(patience)
    }

    /// How it ended, if it does so in time.
    pub fn wait(&self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = lock(&LIVE).get_mut(&self.scratch.0)?.as_mut()?.try_wait();
            match status {
                Ok(None) if start.elapsed() < patience => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Ends it, and returns the last lines of its standard error.
    pub fn last_words(self) -> Vec<String> {
        drop(self.scratch);
        // Something that left the process group may hold the pipe open for ever.
        _ = self.stderr.closed.recv_timeout(Duration::from_secs(1));
        let bytes = lock(&self.stderr.bytes);
        let text = text::decode(&bytes);
        let lines: Vec<_> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let tail = lines.len().saturating_sub(TAIL_LINES);
        // Go gives the reason for a panic first, and then a long stack.
        let reason = lines[..tail]
            .iter()
            .rfind(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "));
        let shown = reason.into_iter().chain(&lines[tail..]);
        shown.map(|line| line.chars().take(400).collect()).collect()
    }
}

/// The end of a pipe's text. The pipe is always drained, since a full one would stall the plugin.
struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    closed: Receiver<()>,
}

impl Tail {
    fn follow(mut pipe: ChildStderr) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let (close, closed) = mpsc::channel();
        let kept = Arc::clone(&bytes);
        thread::spawn(move || {
            let mut chunk = [0; TAIL_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut kept = lock(&kept);
                kept.extend_from_slice(&chunk[..length]);
                let excess = kept.len().saturating_sub(TAIL_BYTES);
                kept.drain(..excess);
            }
            _ = close.send(());
        });
        Self { bytes, closed }
    }
}
