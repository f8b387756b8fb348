//! Runs the command apart from this machine's settings, cache and providers.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A path below `golden/`.
pub fn golden(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("golden")
        .join(path)
}

/// Every file with this name in `golden/ENGINE/CASE/`.
pub fn recordings(name: &str) -> Vec<PathBuf> {
    let children = |path: PathBuf| {
        path.read_dir()
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
    };
    let mut found: Vec<_> = children(golden(""))
        .flat_map(children)
        .map(|case| case.join(name))
        .filter(|path| path.exists())
        .collect();
    assert!(!found.is_empty(), "no case has {name}");
    found.sort();
    found
}

/// An empty working directory, which is also the home directory.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Starts with a copy of a recorded case's files.
    pub fn with_case(case: &str) -> Self {
        let sandbox = Self::new();
        for file in golden(case)
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
            .filter(|file| file.path().is_file())
        {
            sandbox.write(
                file.file_name().to_str().unwrap(),
                std::fs::read(file.path()).unwrap(),
            );
        }
        sandbox
    }

    /// Starts with a copy of a directory in `tests/fixtures/`.
    pub fn with_fixture(name: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(name);
        let (sandbox, mut pending) = (Self::new(), vec![root.clone()]);
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
                    sandbox.write(name, std::fs::read(&path).unwrap());
                }
            }
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these words, which are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        self.confined(Command::new(env!("CARGO_BIN_EXE_tfjson")), words)
    }

    /// The same, started by a shell that first runs `setup`, such as a `ulimit`.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, words: &str) -> Command {
        let mut shell = Command::new("/bin/sh");
        let script = format!("{setup} && exec \"$0\" \"$@\"");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tfjson")]);
        self.confined(shell, words)
    }

    fn confined(&self, mut command: Command, words: &str) -> Command {
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path());
        command
            .env_clear()
            .env("HOME", self.0.path())
            .env("TFJSON_CACHE_DIR", self.path("cache"));
        command
    }

    pub fn run(&self, words: &str) -> Run {
        self.command(words).output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// The output of a run that succeeded with no warning.
    #[track_caller]
    pub fn clean(self) -> String {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self.stdout
    }

    /// The message of a run that failed and printed no result.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!((self.code, &*self.stdout), (1, ""), "{}", self.stderr);
        self.stderr
    }
}

/// A saved plan with each of its entries passed through `edit`.
pub fn repack(plan: &Path, edit: impl Fn(&str, Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut entries = entries(&std::fs::read(plan).unwrap());
    for (name, bytes) in &mut entries {
        *bytes = edit(name, std::mem::take(bytes));
    }
    zip(&entries)
}

/// The names and contents of a saved plan's entries.
pub fn entries(plan: &[u8]) -> Vec<(String, Vec<u8>)> {
    let archive = rawzip::ZipArchive::from_slice(plan).unwrap();
    let mut entries = Vec::new();
    for record in archive.entries().map(Result::unwrap) {
        let name = String::from_utf8(record.file_path().as_ref().to_vec()).unwrap();
        let mut bytes = Vec::new();
        let stored = archive.get_entry(record.wayfinder()).unwrap();
        flate2::read::DeflateDecoder::new(stored.data())
            .read_to_end(&mut bytes)
            .unwrap();
        entries.push((name, bytes));
    }
    entries
}

/// An archive whose entries are stored as they are.
pub fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in entries {
        let (mut entry, config) = writer.new_file(name.as_ref()).start().unwrap();
        let mut data = config.wrap(&mut entry);
        data.write_all(bytes.as_ref()).unwrap();
        let descriptor = data.finish().unwrap().1;
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap()
}

/// As PowerShell's `>` saves text.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The JSON with its keys sorted and its lines indented, as `jq -S .` leaves it.
pub fn reformatted(json: &str) -> String {
    serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(json).unwrap()).unwrap()
}

/// Whether a fake secret is in the text, plain or in base64, gzipped or not.
pub fn has_canary(text: &str) -> bool {
    use base64::Engine;
    let runs = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/')
        .filter(|run| run.len() >= 12);
    let decoded =
        runs.flat_map(|run| (0..4).map(move |skip| &run[skip..][..(run.len() - skip) / 4 * 4]));
    text.contains("CANARY")
        || decoded
            .map(|run| {
                base64::engine::general_purpose::STANDARD
                    .decode(run)
                    .unwrap()
            })
            .any(|mut bytes| {
                _ = flate2::read::GzDecoder::new(&*bytes.clone()).read_to_end(&mut bytes);
                String::from_utf8_lossy(&bytes).contains("CANARY")
            })
}
