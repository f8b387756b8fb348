//! A team's Rego policies, run in this process as conftest would run them.
//!
//! `sources` parses the files, `definitions` finds their rules, `rewrite` spells each rule so that
//! regorus gives OPA's result, and `program` checks and compiles them all. `silent` and `reads`
//! find the rules that could never fire.

mod data;
mod definitions;
mod input;
pub mod naming;
mod program;
mod reads;
mod results;
mod silent;
mod sources;
mod workarounds;

use std::collections::{BTreeMap, BTreeSet};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use regorus::Value;
use regorus::utils::limits::ExecutionTimerConfig;

use self::definitions::Definitions;
pub use self::input::Input;
use self::program::Program;
use self::reads::Reads;
use self::workarounds::rewrite;
use super::findings::Severity;
use crate::error::{Error, Result};

/// regorus limits how deep it goes, and this is room for that depth.
const STACK_SIZE: usize = 16 << 20;
/// How many steps regorus takes between two looks at the clock.
const CLOCK_INTERVAL: NonZeroU32 = NonZeroU32::new(4096).unwrap();

/// Which policies to run, in conftest's terms.
#[derive(Default)]
pub struct Selection {
    /// Files, or directories to search.
    pub policies: Vec<PathBuf>,
    /// JSON and YAML files, or directories to search, that policies find under `data`.
    pub data: Vec<PathBuf>,
    /// `None` is all of them.
    pub namespaces: Option<Vec<String>>,
    /// For all the rules on one plan.
    pub time_limit: Duration,
    /// The member of `input` that holds the plan. With `None`, `input` is the plan.
    pub input_key: Option<String>,
    /// Whether `warn` is as severe as `deny`.
    pub fail_on_warn: bool,
}

impl Selection {
    fn includes(&self, package: &String) -> bool {
        (self.namespaces.as_ref()).is_none_or(|all| all.contains(package))
    }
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
    pub reads: Reads,
    /// The rules that other rules use, each as its first definition.
    helpers: BTreeSet<usize>,
    input_key: Option<String>,
    time_limit: Duration,
    /// About the policies themselves, whatever the plan.
    pub warnings: Vec<String>,
}

/// Policies at work on one plan.
pub struct Running<'a> {
    policies: &'a Policies,
    started: Instant,
    /// Each entry's index and value, as it is ready.
    receiver: mpsc::Receiver<(usize, anyhow::Result<Value>)>,
}

impl Policies {
    pub fn load(selection: &Selection) -> Result<Self> {
        let modules = sources::parse_all(&selection.policies)?;
        let definitions = Definitions::of(&modules)?;
        let mut warnings = Vec::new();
        let data = data::load(&selection.data, &mut warnings)?;
        let program = Program::compile(&definitions, data.clone(), selection)?;
        let helpers = reads::helpers(&program);
        warnings.extend(silent::check(&definitions, selection, &helpers)?);
        warnings.extend(reads::unset_data(&definitions, &program, &data));
        let reads = Reads::of(&definitions, &program, selection.input_key.as_deref());
        warnings.extend(reads.obstacle().map(|error| error.to_string()));
        Ok(Self {
            reads,
            program: Arc::new(program),
            helpers,
            input_key: selection.input_key.clone(),
            time_limit: selection.time_limit,
            warnings,
        })
    }

    /// Fails if a rule reads a key that no plan has.
    pub fn start(&self, input: Input) -> Result<Running<'_>> {
        self.reads.check(&input)?;
        let plan = Value::from(input.0);
        self.spawn(match &self.input_key {
            Some(key) => BTreeMap::from([(Value::from(key.as_str()), plan)]).into(),
            None => plan,
        })
    }

    /// On any JSON object.
    #[cfg(test)]
    fn run(&self, json: &str) -> Result<Vec<Verdict>> {
        self.spawn(Input::parse(json.as_bytes())?.0.into())?
            .verdicts()
    }

    /// The threads share one copy of the input, and the last of them frees it.
    fn spawn(&self, input: Value) -> Result<Running<'_>> {
        let mut engine = self.program.engine.clone();
        engine.set_input(input);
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
                    let value = program.evaluate(&mut engine, entry);
                    let failed = value.is_err();
                    if sender.send((index, value)).is_err() || failed {
                        break;
                    }
                }
            };
            thread::Builder::new().stack_size(STACK_SIZE).spawn(work)?;
        }
        Ok(Running {
            policies: self,
            started,
            receiver,
        })
    }
}

impl Running<'_> {
    /// An error may quote a secret too.
    pub fn verdicts(self) -> Result<Vec<Verdict>> {
        let values = self.values()?;
        let mut verdicts = Vec::new();
        for (entry, value) in self.policies.program.entries.iter().zip(&values) {
            let is_helper = self.policies.helpers.contains(&entry.definition);
            let found = results::verdicts(entry, value, is_helper)?;
            let exceptions = entry.exceptions.map(|index| &values[index]);
            if !exceptions.is_some_and(|exceptions| results::is_excepted(entry, exceptions)) {
                verdicts.extend(found);
            }
        }
        let denies = verdicts.iter().any(|it| it.severity == Severity::High);
        match self.policies.reads.obstacle() {
            Some(error) if !denies => Err(error),
            _ => Ok(verdicts),
        }
    }

    /// The value of each entry. Nothing waits for the threads past the limit, since a built-in
    /// function doesn't look at the clock.
    fn values(&self) -> Result<Vec<Value>> {
        let (program, limit) = (&self.policies.program, self.policies.time_limit);
        let left = || limit.saturating_sub(self.started.elapsed());
        let entries = &program.entries;
        // Taken in order, so that the same error is reported each time.
        let mut arrived: Vec<_> = entries.iter().map(|_| None).collect();
        let mut values = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            while arrived[index].is_none() {
                match self.receiver.recv_timeout(left()) {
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
                Some(Err(error)) => program.explain(&error.to_string()),
                None => Error::invalid(format!("{} could not be run", entry.name)),
            };
            return Err(error.in_file(&entry.place));
        }
        Ok(values)
    }
}
