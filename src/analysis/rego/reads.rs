//! What the rules that run read from `input` and `data`. In Rego, a rule that reads what isn't
//! there is undefined, and so it passes every plan.

use std::collections::BTreeSet;

use regorus::Value;
use regorus::unstable::Rule;

use super::definitions::Definitions;
use super::input::Input;
use super::program::Program;
use super::rewrite::{Read, path_text};
use super::sources::Place;
use crate::error::{Error, Result};
use crate::model::Extension;

/// The top-level keys that some release prints, or `--extended` does.
const PLAN_KEYS: [&str; 20] = [
    "action_invocations",
    "applyable",
    "checks",
    "complete",
    "condition_results",
    "configuration",
    "deferred_action_invocations",
    "deferred_changes",
    "errored",
    "format_version",
    "output_changes",
    "planned_values",
    "prior_state",
    "relevant_attributes",
    "resource_changes",
    "resource_drift",
    "terraform_version",
    "timestamp",
    "variables",
    Extension::KEY,
];

/// Where a reference to `input` leads.
#[derive(Clone, Copy, PartialEq)]
enum Target<'a> {
    /// To the whole plan, or to a member that is worked out while the rule runs.
    Plan,
    Member(&'a str),
    /// To another key than that of `--input-key`.
    Beside(&'a str),
    /// To `input[_].contents`, where `conftest --combine` puts each file.
    Combined,
}

impl<'a> Target<'a> {
    fn of(read: &'a Read, input_key: Option<&str>) -> Option<Self> {
        let steps = Vec::from_iter(read.path.iter().map(Option::as_deref));
        let steps = match (&steps[..], input_key) {
            ([Some("input"), Some(first), ..], Some(key)) if *first != key => {
                return Some(Self::Beside(first));
            }
            ([Some("input"), Some(_), rest @ ..], Some(_)) | ([Some("input"), rest @ ..], _) => {
                rest
            }
            _ => return None,
        };
        Some(match steps {
            [Some(name), ..] => Self::Member(name),
            [None, Some("contents"), ..] => Self::Combined,
            _ => Self::Plan,
        })
    }

    fn is_in_plans(self) -> bool {
        self == Self::Plan || matches!(self, Self::Member(name) if PLAN_KEYS.contains(&name))
    }
}

/// A reference to something that no engine prints.
struct Stray {
    /// A plan's JSON that has this member, because somebody added it, makes the reference good.
    member: Option<String>,
    place: Place,
    message: String,
}

pub struct Reads {
    /// The members of the plan that are read. `None` is all of them.
    members: Option<BTreeSet<String>>,
    strays: Vec<Stray>,
    /// References to a service's facts beside the plan, such as `input.tfrun`, in policies that find
    /// the plan too. Their other rules can deny a plan, but can't pass one.
    beside: Vec<Stray>,
    names_extension: bool,
}

impl Reads {
    pub fn of(definitions: &Definitions, program: &Program, input_key: Option<&str>) -> Self {
        let targets = |index: usize| {
            let reads = program.rules[&index].reads.iter();
            reads.filter_map(move |read| Some((read, Target::of(read, input_key)?)))
        };
        let run = running(program, |_| true);
        let members = (run.iter().flat_map(|&index| targets(index)))
            .filter_map(|(_, target)| match target {
                Target::Member(name) => Some(Some(name.to_owned())),
                Target::Beside(_) => None,
                Target::Plan | Target::Combined => Some(None),
            })
            .collect();

        // After `with input as`, a rule reads something else than the plan.
        let sees_plan = |index: usize| {
            let replaced = &program.rules[&index].replaced;
            !replaced.iter().any(|path| *path == ["input"])
        };
        let checked = running(program, sees_plan);
        let is_entry = |index: usize| program.entries.iter().any(|it| it.definition == index);
        // As in `plan := input.plan if input.plan else := input`, which serves both shapes.
        let optional: Vec<_> = (checked.iter().copied())
            .filter(|&index| !is_entry(index) && has_alternatives(definitions, index))
            .filter(|&index| targets(index).any(|(_, target)| target.is_in_plans()))
            .flat_map(|index| targets(index).map(|(_, target)| target))
            .collect();
        let finds_plan = (checked.iter().flat_map(|&index| targets(index)))
            .any(|(_, target)| target.is_in_plans());
        let (mut strays, mut beside) = (Vec::new(), Vec::new());
        for &index in &checked {
            for (read, target) in targets(index) {
                // `not input.kind` asks whether the key is there.
                let is_question = read.is_negated && read.path.len() == 2;
                let is_optional = !is_entry(index) && optional.contains(&target);
                if !(target.is_in_plans()
                    || is_question
                    || is_optional
                    || is_replaced(program, &run, &leading_names(read)))
                {
                    let list = match target {
                        Target::Beside(_) if finds_plan => &mut beside,
                        _ => &mut strays,
                    };
                    list.push(stray(read, target, input_key));
                }
            }
        }
        // First, those that an option would mend.
        strays.sort_by_key(|stray| !stray.message.contains("give --input-key"));
        let names_extension = (checked.iter().flat_map(|&index| targets(index)))
            .any(|(_, target)| target == Target::Member(Extension::KEY));
        Self {
            members,
            strays,
            beside,
            names_extension,
        }
    }

    pub fn includes(&self, member: &str) -> bool {
        self.members.as_ref().is_none_or(|all| all.contains(member))
    }

    /// Whether a rule names what `--extended` adds, and the input lacks it.
    pub fn misses_extension(&self, input: &Input) -> bool {
        self.names_extension && !input.has(Extension::KEY)
    }

    /// Why these policies can't pass a plan, if they can't.
    pub fn obstacle(&self) -> Option<Error> {
        (self.beside.first()).map(|stray| stray.place.error(&stray.message))
    }

    /// Fails if a rule reads a key that neither this plan nor any other has.
    pub fn check(&self, input: &Input) -> Result<()> {
        let is_missing = |stray: &&Stray| !stray.member.as_ref().is_some_and(|it| input.has(it));
        match self.strays.iter().find(is_missing) {
            Some(stray) => Err(stray.place.error(&stray.message)),
            None => Ok(()),
        }
    }
}

fn stray(read: &Read, target: Target, input_key: Option<&str>) -> Stray {
    let names = leading_names(read);
    let shown = |length: usize| path_text("input", &names[1..length]);
    let holds_plan = names.get(2).is_none_or(|it| PLAN_KEYS.contains(&&**it));
    let message = match (target, input_key) {
        (Target::Member(name), None) if holds_plan => format!(
            "no plan has {}; if the policy expects the plan there, give --input-key {name}",
            shown(2)
        ),
        (Target::Member(_), None) => format!("no plan has {}", shown(2)),
        (Target::Member(_), Some(_)) => format!("no plan has {}", shown(3)),
        (Target::Beside(_), Some(key)) => format!(
            "nothing sets {}: with --input-key, there is only {}",
            shown(2),
            path_text("input", &[key.into()])
        ),
        _ => "no plan has input[_].contents, which is for conftest's --combine; read input itself"
            .into(),
    };
    Stray {
        member: match target {
            Target::Member(name) => Some(name.into()),
            _ => None,
        },
        place: read.place.clone(),
        message,
    }
}

/// A warning for each path under `data` that a running rule reads, and that nothing sets.
pub fn unset_data(definitions: &Definitions, program: &Program, data: &Value) -> Vec<String> {
    let (run, mut seen) = (running(program, |_| true), BTreeSet::new());
    let mut warnings = Vec::new();
    for read in run.iter().flat_map(|index| &program.rules[index].reads) {
        let names = leading_names(read);
        let path = &names[1..];
        let is_rule = || {
            definitions.under(path).next().is_some()
                || (1..path.len()).any(|end| definitions.by_path.contains_key(&path[..end]))
        };
        let value = path.iter().fold(data, |value, name| &value[name.as_str()]);
        if names[0] == "data"
            && *value == Value::Undefined
            && !is_rule()
            && !is_replaced(program, &run, &names)
            && seen.insert(path.to_vec())
        {
            warnings.push(format!(
                "{}: no rule and no --data file sets {}",
                read.place,
                path_text("data", path)
            ));
        }
    }
    warnings
}

/// The rules that a running rule uses, each as its first definition.
pub fn helpers(program: &Program) -> BTreeSet<usize> {
    let run = running(program, |_| true).into_iter();
    run.flat_map(|index| program.rules[&index].uses.iter().copied())
        .collect()
}

/// The entries and all that they use, going only through rules that are `admitted`.
fn running(program: &Program, admitted: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let mut pending = Vec::from_iter(program.entries.iter().map(|entry| entry.definition));
    let mut found = BTreeSet::new();
    while let Some(index) = pending.pop() {
        if admitted(index) && found.insert(index) {
            pending.extend(&program.rules[&index].uses);
        }
    }
    found
}

fn has_alternatives(definitions: &Definitions, first: usize) -> bool {
    let first = &definitions.all[first];
    definitions.by_path[&first.path].len() > 1
        || matches!(first.rule, Rule::Spec { bodies, .. } if bodies.len() > 1)
}

/// Whether a `with` sets something at, above or below a path. All of `input` doesn't count.
fn is_replaced(program: &Program, run: &BTreeSet<usize>, names: &[String]) -> bool {
    (run.iter().flat_map(|index| &program.rules[index].replaced))
        .any(|path| *path != ["input"] && path.iter().zip(names).all(|(a, b)| a == b))
}

fn leading_names(read: &Read) -> Vec<String> {
    read.path.iter().map_while(Clone::clone).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_keys_are_those_of_the_plan_schema() {
        let schema = schemars::schema_for!(crate::model::Plan);
        let keys = schema.as_value()["properties"].as_object().unwrap().keys();
        let mut keys = Vec::from_iter(keys.map(String::as_str).filter(|key| *key != "tfjson"));
        keys.sort_unstable();
        assert_eq!(keys, super::PLAN_KEYS[..19]);
    }
}
