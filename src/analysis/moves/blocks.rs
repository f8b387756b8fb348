//! The fewest `moved` blocks that make exactly the moves that were found.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::Moves;
use crate::address::{Key, Mode, ResourceAddress};
use crate::model::{Action, Change, ConfigModule, Plan};
use crate::value::quote;

/// What redaction puts in an instance key.
const HIDDEN_KEY: &str = "(sensitive key ";

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Move {
    pub from: String,
    pub to: String,
}

/// What `tfjson moves` has to say.
#[derive(Default)]
pub struct Advice {
    /// One for each instance, as the plan spells them.
    pub moves: Vec<Move>,
    /// For the root module, in HCL.
    pub blocks: Vec<Move>,
    pub warnings: Vec<String>,
}

/// An address as names and keys in turn: `module.a`, `[0]`, `.type.name`, and an empty key.
struct Steps(Vec<String>);

/// The start of an address. One of odd length is a whole call or resource, and any other an instance.
type Prefix<'s> = &'s [String];

impl Steps {
    fn of(address: &str) -> Option<Self> {
        let address = ResourceAddress::parse(address).ok()?;
        let key = |key: &Key| match key {
            Key::None => String::new(),
            Key::Int(index) => format!("[{index}]"),
            Key::String(text) => format!("[{}]", quote::to_string(quote::hcl, text)),
            Key::Unknown => "[*]".into(),
        };
        let calls = address.module.calls.iter();
        let mut steps: Vec<_> = calls
            .flat_map(|call| [format!(".module.{}", call.name), key(&call.key)])
            .collect();
        let name = format!(".{}.{}", address.type_name, address.name);
        steps.extend([name, key(&address.key)]);
        Some(Self(steps))
    }

    fn prefixes(&self) -> impl Iterator<Item = Prefix<'_>> {
        (1..=self.0.len()).map(|length| &self.0[..length])
    }
}

fn block(from: Prefix, to: Prefix) -> Move {
    let [from, to] = [from, to].map(|steps| steps.concat()[1..].to_string());
    Move { from, to }
}

/// The pairs of prefixes whose move would take one instance to another, widest first.
fn options<'s>(from: &'s Steps, to: &'s Steps) -> impl Iterator<Item = (Prefix<'s>, Prefix<'s>)> {
    let (from, to) = (&from.0, &to.0);
    let ends = from.iter().rev().zip(to.iter().rev());
    let shared = ends.take_while(|(a, b)| a == b).count();
    let cuts = (0..=shared.min(from.len().min(to.len()) - 1)).rev();
    cuts.map(|cut| (&from[..from.len() - cut], &to[..to.len() - cut]))
}

/// Without a key on either side, the engines read a block as being about every instance.
fn lacks_keys(from: Prefix, to: Prefix) -> bool {
    [from, to].map(|steps| steps.last().is_some_and(String::is_empty)) == [true; 2]
}

/// What the configuration has along an address.
struct Lookup<'c> {
    modules: HashMap<String, &'c ConfigModule<'c>>,
    resources: HashSet<String>,
}

impl<'c> Lookup<'c> {
    fn new(plan: &'c Plan) -> Self {
        let (mut modules, mut resources) = (HashMap::default(), HashSet::default());
        for (address, module) in plan.configuration.modules() {
            let dot = if address.is_empty() { "" } else { "." };
            let each = module.resources.iter();
            resources.extend(each.map(|it| format!("{dot}{address}.{}", it.address)));
            modules.insert(format!("{dot}{address}"), module);
        }
        Self { modules, resources }
    }

    fn path(prefix: Prefix) -> String {
        prefix.iter().step_by(2).map(String::as_str).collect()
    }

    fn declares(&self, prefix: Prefix) -> bool {
        let path = Self::path(prefix);
        self.modules.contains_key(&path) || self.resources.contains(&path)
    }

    /// The `source` of the call at the end of a prefix, and how its keys start.
    fn call(&self, prefix: Prefix) -> Option<(&'c str, &'static str)> {
        let (name, outer) = prefix[..(prefix.len() - 1) | 1].split_last()?;
        let module = self.modules.get(&Self::path(outer))?;
        let call = module.calls.get(name.strip_prefix(".module.")?)?;
        let key = match (&call.count, &call.for_each) {
            (Some(_), _) => "[",
            (_, Some(_)) => "[\"",
            _ => "",
        };
        Some((&call.source, key))
    }

    /// The engines refuse to move from something that the configuration still has.
    fn is_vacated(&self, prefix: Prefix, destroy: &Change) -> bool {
        let has_other_keys = |instance: Prefix| {
            let key = &instance[instance.len() - 1];
            let start = ["[\"", "["].into_iter().find(|it| key.starts_with(it));
            (self.call(instance)).is_some_and(|(_, it)| it != start.unwrap_or_default())
        };
        let lost_module = destroy.reason == "delete_because_no_module";
        // The reason is about the innermost module, whose address is all but the last two steps.
        let depth = Steps::of(&destroy.address).map_or(0, |steps| steps.0.len() - 2);
        !self.declares(prefix)
            || (2..=prefix.len())
                .step_by(2)
                .any(|end| has_other_keys(&prefix[..end]))
            || lost_module && prefix.len() >= depth
    }

    /// Whether it reaches into a module that is not a local folder.
    fn crosses_package(&self, prefix: Prefix) -> bool {
        let outer = (1..prefix.len().saturating_sub(1)).step_by(2);
        let mut calls = outer.filter_map(|end| self.call(&prefix[..end]));
        calls.any(|(source, _)| !source.starts_with("./") && !source.starts_with("../"))
    }
}

/// Where the state has an object. The engines move it by themselves when `count` comes or goes.
fn implied_origin<'c>(change: &'c Change) -> Option<&'c str> {
    let previous = change.moved_from()?;
    let (long, short) = match previous.len() > change.address.len() {
        true => (previous, &*change.address),
        false => (&*change.address, previous),
    };
    (long.strip_suffix("[0]") == Some(short)).then_some(previous)
}

impl Moves<'_> {
    pub fn advice(&self, plan: &Plan) -> Advice {
        let mut advice = Advice::default();
        let mut pairs = Vec::new();
        for pair in &self.pairs {
            let (old, new) = (&self.changes[pair.from], &self.changes[pair.to]);
            let from = implied_origin(old).unwrap_or(&old.address);
            pairs.extend(
                Steps::of(from)
                    .zip(Steps::of(&new.address))
                    .map(|it| (it, old)),
            );
            advice.moves.push(Move {
                from: from.into(),
                to: new.address.to_string(),
            });
        }
        if !pairs.is_empty() {
            self.write_blocks(plan, &pairs, &mut advice);
        }
        if !self.ambiguous.is_empty() {
            let lines = self.ambiguous.iter().map(|&at| &self.changes[at]);
            let lines = lines.map(|change| match change.action() {
                Action::Delete => format!("\n  destroy {}", change.address),
                _ => format!("\n  create  {}", change.address),
            });
            advice.warnings.push(format!(
                "these may have moved, but the pairing is ambiguous, so they have no block:{}",
                lines.collect::<String>()
            ));
        }
        advice
    }

    fn write_blocks(&self, plan: &Plan, pairs: &[((Steps, Steps), &Change)], advice: &mut Advice) {
        let headings = plan.changes.headings.iter();
        let objects: Vec<_> = (headings.filter(|it| it.mode == Mode::Managed))
            .filter_map(|it| Some((Steps::of(&it.address)?, it.action)))
            .collect();
        // How many objects are under each prefix, and how many of them exist already.
        let mut census: HashMap<Prefix, [usize; 2]> = HashMap::default();
        for (steps, action) in &objects {
            for prefix in steps.prefixes() {
                let [all, existing] = census.entry(prefix).or_default();
                *all += 1;
                *existing += usize::from(*action != Action::Create);
            }
        }
        let mut support: HashMap<_, usize> = HashMap::default();
        let mut arrivals: HashMap<_, usize> = HashMap::default();
        for ((from, to), _) in pairs {
            options(from, to).for_each(|option| *support.entry(option).or_default() += 1);
            (to.prefixes()).for_each(|prefix| *arrivals.entry(prefix).or_default() += 1);
        }

        let (lookup, mut seen) = (Lookup::new(plan), HashSet::default());
        let mut named = HashSet::default();
        for ((old, new), destroy) in pairs {
            let is_exact = |&(from, to): &(Prefix, Prefix)| {
                let count = support[&(from, to)];
                !lacks_keys(from, to)
                    && census.get(from).is_some_and(|[all, _]| *all == count)
                    && census.get(to).is_some_and(|[_, existing]| *existing == 0)
                    && arrivals[to] == count
                    && lookup.is_vacated(from, destroy)
            };
            let widest = options(old, new).find(is_exact);
            let (from, to) = widest.unwrap_or((&old.0, &new.0));
            let whole = block(from, to);
            if !seen.insert(whole.clone()) {
                continue;
            }
            let obstacle = if whole.from.contains(HIDDEN_KEY) || whole.to.contains(HIDDEN_KEY) {
                Some("a key holds a secret")
            } else if !plan.dialect().moves_cross_packages()
                && (lookup.crosses_package(from) || lookup.crosses_package(to))
            {
                Some("this release refuses a move across module packages")
            } else {
                None
            };
            if let Some(obstacle) = obstacle {
                advice.warnings.push(format!(
                    "{} has probably moved to {}, but has no block because {obstacle}; use `state mv`",
                    whole.from, whole.to
                ));
                continue;
            }
            named.extend([from, to].map(|steps| &steps[..(steps.len() - 1) | 1]));
            if lacks_keys(from, to) {
                // Only one instance is meant, and it takes a key on one side of a block to say so.
                let stop = [&to[..to.len() - 1], &["[\"moving\"]".to_string()]].concat();
                advice.blocks.extend([block(from, &stop), block(&stop, to)]);
            } else {
                advice.blocks.push(whole);
            }
        }

        // A block that names a resource stops the engines from moving its first instance by themselves.
        let paired: HashSet<_> = self.pairs.iter().map(|pair| pair.from).collect();
        for (at, change) in self.changes.iter().enumerate() {
            let from = implied_origin(change).and_then(Steps::of);
            if let Some((from, to)) = from.zip(Steps::of(&change.address))
                && !paired.contains(&at)
                && named.contains(&to.0[..to.0.len() - 1])
            {
                advice.blocks.push(block(&from.0, &to.0));
            }
        }
    }
}
