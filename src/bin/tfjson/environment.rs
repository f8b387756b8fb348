//! The arguments in `TF_CLI_ARGS` and `TF_CLI_ARGS_COMMAND`.
//!
//! They are set for the engine, and often for all of its commands. So one that doesn't fit ours, or
//! that the command line contradicts, is left out and fails nothing.

use std::ffi::OsString;

use clap::Command;
use clap::error::ErrorKind;

const VARIABLE: &str = "TF_CLI_ARGS";

/// The commands that the engines have too, each with a variable of its own.
const SHARED_COMMANDS: [&str; 2] = ["show", "providers_schema"];

/// The flags of those commands.
const SWITCHES: [&str; 5] = ["config", "json", "no-color", "show-sensitive", "state"];
const VALUED: [&str; 4] = ["module", "plan", "var", "var-file"];

/// The engines' flags that mean nothing here and are never followed by a value.
const IDLE: [&str; 4] = [
    "compact-warnings",
    "concise",
    "consolidate-errors",
    "consolidate-warnings",
];

enum Extra {
    Switch(&'static str, bool),
    /// A flag with its value, or a file.
    Word(String),
}

/// Puts them right after the command's name. `words` has two dashes before each long flag.
pub fn merge(definition: &Command, mut words: Vec<OsString>) -> Result<Vec<OsString>, clap::Error> {
    let (command, at) = command(definition, &words);
    let is_shared = SHARED_COMMANDS.contains(&&*command);
    // The engines put the command's own variable first, so the general one wins over it.
    let own = is_shared.then(|| format!("{VARIABLE}_{command}"));
    let mut extras = Vec::new();
    for name in own.as_deref().into_iter().chain([VARIABLE]) {
        let text = std::env::var_os(name).unwrap_or_default();
        match shlex::split(&text.to_string_lossy()) {
            Some(split) => extras.extend(read(split, name != VARIABLE)),
            None if is_shared => {
                let message = format!("{name} has a quote that is not closed\n");
                return Err(clap::Error::raw(ErrorKind::InvalidValue, message));
            }
            None => {}
        }
    }

    let mut settled = take_valued_switches(&mut words);
    if flags(&words).any(|flag| flag == "color" || flag.starts_with("color=")) {
        settled.push("no-color");
    }
    for extra in extras.into_iter().rev() {
        let word = match extra {
            Extra::Switch(name, _) if settled.contains(&name) => continue,
            Extra::Switch(name, is_on) => {
                settled.push(name);
                if !is_on {
                    continue;
                }
                format!("--{name}")
            }
            Extra::Word(word) => word,
        };
        words.insert(at, word.into());
        // What is missing may yet come from an earlier word.
        let outcome = definition.clone().try_get_matches_from(&words);
        if outcome.is_err_and(|error| error.kind() != ErrorKind::MissingRequiredArgument) {
            words.remove(at);
        }
    }
    Ok(words)
}

/// The command's names joined by `_`, and the position after the last.
fn command(mut definition: &Command, words: &[OsString]) -> (String, usize) {
    let (mut names, mut end) = (Vec::new(), words.len());
    for (index, pair) in words.windows(2).enumerate() {
        let is_value = pair[0] == "--chdir" || pair[0] == "--color";
        if let Some(inner) = definition.find_subcommand(&pair[1]).filter(|_| !is_value) {
            names.push(inner.get_name());
            (definition, end) = (inner, index + 2);
        }
    }
    (names.join("_"), end)
}

fn flags(words: &[OsString]) -> impl Iterator<Item = &str> {
    let before_files = words.iter().take_while(|word| *word != "--");
    before_files.filter_map(|word| word.to_str()?.strip_prefix("--"))
}

/// Rewrites `--json=true` and takes out `--json=false`, which is how a command line undoes the
/// variables. Gives the names of both.
fn take_valued_switches(words: &mut Vec<OsString>) -> Vec<&'static str> {
    let (mut names, mut flags_ended) = (Vec::new(), false);
    words.retain_mut(|word| {
        flags_ended |= word == "--";
        let flag = word.to_str().and_then(|word| word.strip_prefix("--"));
        let pair = flag
            .filter(|_| !flags_ended)
            .and_then(|it| it.split_once('='));
        let Some((name, is_on)) = pair.and_then(|(name, value)| switch(name, value)) else {
            return true;
        };
        names.push(name);
        *word = format!("--{name}").into();
        is_on
    });
    names
}

fn switch(name: &str, value: &str) -> Option<(&'static str, bool)> {
    let name = SWITCHES.into_iter().find(|known| *known == name)?;
    match value {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some((name, true)),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some((name, false)),
        _ => None,
    }
}

fn read(words: Vec<String>, takes_file: bool) -> Vec<Extra> {
    let (mut words, mut extras) = (words.into_iter().peekable(), Vec::new());
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-');
        if flag == word {
            extras.extend(takes_file.then_some(Extra::Word(word)));
            continue;
        }
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (flag, None),
        };
        if VALUED.contains(&name) {
            let value = value.map(String::from).or_else(|| words.next());
            extras.extend(value.map(|value| Extra::Word(format!("--{name}={value}"))));
        } else if let Some((name, is_on)) = switch(name, value.unwrap_or("true")) {
            extras.push(Extra::Switch(name, is_on));
        } else if value.is_none() && !IDLE.contains(&name) {
            // As in `-lock-timeout 5m`, the next word is its value and not a file.
            words.next_if(|next| !next.starts_with('-'));
        }
    }
    extras
}
