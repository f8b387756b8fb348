//! A team's Rego policies, run in this process as conftest would run them.
//!
//! `sources` parses the files, `definitions` finds their rules, `rewrite` spells each rule so that
//! regorus gives OPA's result, and `program` checks and compiles them all.

mod data;
mod definitions;
pub mod naming;
mod program;
mod results;
mod sources;
mod workarounds;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use regorus::utils::limits::ExecutionTimerConfig;
use regorus::{Engine, Value};

use self::definitions::Definitions;
use self::program::Program;
use self::workarounds::rewrite;
use super::findings::Severity;
use crate::error::{Error, Result};

/// regorus limits how deep it goes, and this is room for that depth.
const STACK_SIZE: usize = 16 << 20;
/// How many steps regorus takes between two looks at the clock.
const CLOCK_INTERVAL: NonZeroU32 = NonZeroU32::new(4096).unwrap();

/// Which policies to run, in conftest's terms.
pub struct Selection {
    /// Files, or directories to search.
    pub policies: Vec<PathBuf>,
    /// JSON and YAML files, or directories to search, that policies find under `data`.
    pub data: Vec<PathBuf>,
    /// `None` is all of them.
    pub namespaces: Option<Vec<String>>,
    /// For all the rules on one plan.
    pub time_limit: Duration,
}

/// One result of a rule. It may quote a secret.
pub struct Verdict {
    /// The package and the rule, such as `main.deny_untagged`.
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// The strings in the result's other members, if it is an object. One may be an address.
    pub details: Vec<String>,
}

pub struct Policies {
    program: Arc<Program>,
    time_limit: Duration,
}

impl Policies {
    pub fn load(selection: &Selection) -> Result<Self> {
        let modules = sources::parse_all(&selection.policies)?;
        let definitions = Definitions::of(&modules)?;
        let data = data::load(&selection.data)?;
        Ok(Self {
            program: Arc::new(Program::compile(&definitions, data, selection)?),
            time_limit: selection.time_limit,
        })
    }

    /// `input` is one JSON document. An error may quote a secret too.
    pub fn run(&self, input: &str) -> Result<Vec<Verdict>> {
        let mut engine = self.program.engine.clone();
        engine.set_input(Value::from_json_str(input).map_err(|error| {
            Error::invalid(format!("the policies cannot read their input: {error}"))
        })?);
        let values = self.evaluate(engine)?;
        let mut verdicts = Vec::new();
        for (entry, value) in self.program.entries.iter().zip(&values) {
            let found = results::verdicts(entry, value)?;
            let exceptions = entry.exceptions.map(|index| &values[index]);
            if !exceptions.is_some_and(|exceptions| results::is_excepted(entry, exceptions)) {
                verdicts.extend(found);
            }
        }
        Ok(verdicts)
    }

    /// The value of each entry. The threads share one copy of the input. Nothing waits for them
    /// past the limit, since a built-in function doesn't look at the clock.
    fn evaluate(&self, engine: Engine) -> Result<Vec<Value>> {
        let (started, limit) = (Instant::now(), self.time_limit);
        let left = move || limit.saturating_sub(started.elapsed());
        let entries = &self.program.entries;
        let next = Arc::new(AtomicUsize::new(0));
        let (sender, receiver) = mpsc::channel();
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        for mut engine in std::iter::repeat_n(engine, cores.min(entries.len())) {
            let (program, next, sender) = (self.program.clone(), next.clone(), sender.clone());
            let work = move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(entry) = program.entries.get(index) else {
                        break;
                    };
                    engine.set_execution_timer_config(ExecutionTimerConfig {
                        limit: left(),
                        check_interval: CLOCK_INTERVAL,
                    });
                    let value = engine.eval_rule(entry.query.clone());
                    let failed = value.is_err();
                    if sender.send((index, value)).is_err() || failed {
                        break;
                    }
                }
            };
            thread::Builder::new().stack_size(STACK_SIZE).spawn(work)?;
        }
        drop(sender);

        // Taken in order, so that the same error is reported each time.
        let mut arrived: Vec<_> = entries.iter().map(|_| None).collect();
        let mut values = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            while arrived[index].is_none() {
                match receiver.recv_timeout(left()) {
                    Ok((index, value)) => arrived[index] = Some(value),
                    Err(_) => break,
                }
            }
            let error = match arrived[index].take() {
                Some(Ok(value)) => {
                    values.push(value);
                    continue;
                }
                _ if left().is_zero() => Error::limit(format!(
                    "{} was still running at the time limit of {limit:?}",
                    entry.name
                )),
                Some(Err(error)) => self.program.explain(&error.to_string()),
                None => Error::invalid(format!("{} could not be run", entry.name)),
            };
            return Err(error.in_file(&entry.place));
        }
        Ok(values)
    }
}
