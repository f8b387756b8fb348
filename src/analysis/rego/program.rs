//! Checks the policies as a whole, and compiles them once for all plans.

use std::collections::BTreeMap;

use regorus::{Engine, Value};

use super::definitions::{Definitions, Kind};
use super::results::{self, Entry};
use super::rewrite::{self, Line, Rewritten};
use super::sources::{Complaint, Place, new_engine};
use super::workarounds::depth;
use super::{Selection, workarounds};
use crate::error::{Error, Result};

pub struct Program {
    pub engine: Engine,
    pub entries: Vec<Entry>,
    /// What each rule reads and uses, under the index of its first definition.
    pub rules: BTreeMap<usize, Rewritten>,
    /// The paths of the rules that are no functions, under the index of the first definition.
    paths: BTreeMap<usize, Vec<String>>,
    /// For each rewritten module, where each of its lines came from.
    origins: Vec<Vec<Place>>,
}

impl Program {
    pub fn compile(definitions: &Definitions, data: Value, selection: &Selection) -> Result<Self> {
        // One for each path, under the index of its first definition.
        let mut rules = BTreeMap::new();
        for (path, indexes) in &definitions.by_path {
            if path.iter().fold(&data, |value, name| &value[name.as_str()]) != &Value::Undefined {
                let place = &definitions.all[indexes[0]].place;
                return Err(place.error(format!("{} is set by --data too", path.join("."))));
            }
            rules.insert(indexes[0], rewrite::rule(definitions, indexes)?);
        }
        let entries = results::entries(definitions, selection)?;
        let recursive = |index: usize| {
            let first = &definitions.all[index];
            let name = first.path.join(".");
            first
                .place
                .error(format!("{name} is recursive, which Rego does not allow"))
        };
        let run = reach(&rules, entries.iter().map(|entry| entry.definition)).map_err(recursive)?;
        if let Some(error) = run.iter().find_map(|index| rules[index].lacks.clone()) {
            return Err(error);
        }
        reach(&rules, rules.keys().copied()).map_err(recursive)?;

        // regorus mixes up the definitions of a function that is spread over several files.
        let mut packages: BTreeMap<_, Vec<Line>> = BTreeMap::new();
        let mut add = |package: &[String], lines: Vec<Line>| {
            let heading = || {
                let text = format!("package {}", rewrite::path_text(&package[0], &package[1..]));
                vec![(text, lines[0].1.clone())]
            };
            packages
                .entry(package.to_vec())
                .or_insert_with(heading)
                .extend(lines);
        };
        // Nothing that runs can reach a rule that lacks something.
        for (&index, rule) in rules.iter_mut().filter(|(_, rule)| rule.lacks.is_none()) {
            add(
                rewrite::home(&definitions.all[index]).0,
                std::mem::take(&mut rule.lines),
            );
        }
        for (package, line) in rewrite::empty_objects(definitions) {
            add(&package, vec![line]);
        }

        let firsts = rules.keys().map(|&index| (index, &definitions.all[index]));
        let paths = firsts.filter(|(_, first)| !matches!(first.kind, Kind::Function(_)));
        let mut program = Self {
            paths: paths
                .map(|(index, first)| (index, first.path.clone()))
                .collect(),
            engine: new_engine(),
            entries,
            rules,
            origins: Vec::new(),
        };
        program.engine.set_gather_prints(true);
        workarounds::prepare(&mut program.engine)?;
        for (number, lines) in packages.into_values().enumerate() {
            let (text, origins): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
            program.origins.push(origins);
            let added = program
                .engine
                .add_policy(number.to_string(), text.join("\n"));
            added.map_err(|error| program.explain(&error.to_string()))?;
        }
        let added = program.engine.add_data(data);
        added.map_err(|error| program.explain(&error.to_string()))?;
        // This prepares the engine for every rule, and its clones stay prepared.
        let first = &program.entries[0];
        let prepared = program
            .engine
            .compile_with_entrypoint(&first.query.as_str().into());
        prepared.map_err(|error| program.explain(&error.to_string()).in_file(&first.place))?;
        Ok(program)
    }

    pub fn evaluate(&self, engine: &mut Engine, entry: &Entry) -> anyhow::Result<Value> {
        depth::evaluate(engine, &entry.query, || {
            let used = reach(&self.rules, [entry.definition].into_iter()).unwrap_or_default();
            used.iter()
                .filter_map(|index| self.paths.get(index).cloned())
                .collect()
        })
    }

    /// Puts an error from regorus in terms of the files as they were written.
    pub fn explain(&self, error: &str) -> Error {
        let Complaint { file, line, cause } = Complaint::read(error);
        let cause = rewrite::original_names(cause);
        let origin = || {
            self.origins
                .get(file.parse::<usize>().ok()?)?
                .get(line.checked_sub(1)?)
        };
        match origin() {
            Some(place) => place.error(cause),
            None => Error::invalid(cause),
        }
    }
}

/// The rules that `starts` use, directly or not, each after those that it uses. The error is
/// one that uses itself.
fn reach(
    rules: &BTreeMap<usize, Rewritten>,
    starts: impl Iterator<Item = usize>,
) -> std::result::Result<Vec<usize>, usize> {
    let (mut is_finished, mut order) = (BTreeMap::new(), Vec::new());
    let mut pending: Vec<_> = starts.map(|index| (index, false)).collect();
    while let Some((index, is_leaving)) = pending.pop() {
        match is_finished.get(&index) {
            _ if is_leaving => {
                is_finished.insert(index, true);
                order.push(index);
            }
            Some(true) => {}
            Some(false) => return Err(index),
            None => {
                is_finished.insert(index, false);
                pending.push((index, true));
                pending.extend(rules[&index].uses.iter().map(|&used| (used, false)));
            }
        }
    }
    Ok(order)
}
