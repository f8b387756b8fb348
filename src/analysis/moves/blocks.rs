//! The fewest `moved` blocks that make exactly the moves that were found.

use foldhash::{HashMap, HashSet};

use super::Moves;
use super::pairing::Pair;
use crate::address::{self, Key, Mode, ModulePath, ResourceAddress};
use crate::model::{Action, Change, ConfigModule, Plan};
use crate::value::quote;

/// A move of a module, a resource or an instance. Addresses are spelt as in the plan.
pub struct Block {
    pub from: String,
    pub to: String,
    /// Why it can't be written as a `moved` block.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy)]
pub enum Obstacle {
    Unprintable,
    CrossesPackages,
}

/// An address as names and keys in turn: `module.a`, `[0]`, `type.name`, and an empty key.
struct Steps<'s>(Vec<&'s str>);

/// The start of an address. One of odd length is a whole call or resource, and any other an instance.
type Prefix<'s> = &'s [&'s str];

impl<'s> Steps<'s> {
    fn of(text: &'s str) -> Option<Self> {
        let calls = ResourceAddress::parse(text).ok()?.module.calls;
        let (mut steps, mut start) = (Vec::new(), 0);
        for end in calls.iter().map(|it| it.path.len()).chain([text.len()]) {
            let part = &text[start..end];
            let (name, key) = part.split_at(part.find('[').unwrap_or(part.len()));
            steps.extend([name, key]);
            start = end + 1;
        }
        Some(Self(steps))
    }

    fn prefixes(&self) -> impl Iterator<Item = Prefix<'_>> {
        (1..=self.0.len()).map(|length| &self.0[..length])
    }
}

fn block(from: Prefix, to: Prefix) -> Block {
    let [from, to] = [from, to].map(|steps| {
        let parts: Vec<_> = steps.chunks(2).map(<[&str]>::concat).collect();
        parts.join(".")
    });
    Block {
        from,
        to,
        obstacle: None,
    }
}

/// An address with its keys quoted for HCL. Older releases quote them as Go does.
pub fn in_hcl(address: &str) -> String {
    let steps = address::reference::steps(address);
    let spelt = steps.iter().map(|&step| match Key::parse(step) {
        Some(Key::String(key)) => format!("[{}]", quote::to_string(quote::hcl, &key)),
        Some(_) => step.into(),
        None => format!(".{step}"),
    });
    spelt.collect::<String>().split_off(1)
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
    [from, to].map(|steps| steps.last().is_some_and(|key| key.is_empty())) == [true; 2]
}

/// What the configuration has along an address.
struct Declarations<'c> {
    modules: HashMap<String, &'c ConfigModule<'c>>,
    resources: HashSet<String>,
}

impl<'c> Declarations<'c> {
    fn new(plan: &'c Plan) -> Self {
        let (mut modules, mut resources) = (HashMap::default(), HashSet::default());
        for (address, module) in plan.configuration.modules() {
            let each = module.resources.iter();
            resources.extend(each.map(|it| address::in_module(&address, &it.address)));
            modules.insert(address, module);
        }
        Self { modules, resources }
    }

    fn path(prefix: Prefix) -> String {
        let names: Vec<_> = prefix.iter().step_by(2).copied().collect();
        names.join(".")
    }

    fn declares(&self, prefix: Prefix) -> bool {
        let path = Self::path(prefix);
        self.modules.contains_key(&path) || self.resources.contains(&path)
    }

    /// The `source` of the call at the end of a prefix, and how its keys start.
    fn call(&self, prefix: Prefix) -> Option<(&'c str, &'static str)> {
        let (name, outer) = prefix[..(prefix.len() - 1) | 1].split_last()?;
        let module = self.modules.get(&Self::path(outer))?;
        let call = module.calls.get(name.strip_prefix("module.")?)?;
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

/// The `moved` blocks that the configuration has: by module and `to`, the `from`.
pub struct Written(HashMap<(String, String), String>);

impl Written {
    /// Takes each block's module, `from` and `to`.
    pub fn new(blocks: Vec<[String; 3]>) -> Self {
        let entries = blocks
            .into_iter()
            .map(|[module, from, to]| ((module, to), from));
        Self(entries.collect())
    }

    /// The engines refuse two blocks with one `to`. So ours must lead to where the other starts.
    pub fn entrance(&self, to: &str) -> String {
        let mut to = to.to_string();
        // A cycle of blocks ends here too.
        for _ in 0..self.0.len() {
            let calls = ModulePath::split(&to).map_or(Vec::new(), |it| it.0.calls);
            let modules = Vec::from_iter(calls.iter().map(|it| it.path).chain([""]));
            let earlier = modules.iter().find_map(|module| {
                let rest = to[module.len()..].trim_start_matches('.');
                let key = (address::reference::without_keys(module), rest.into());
                Some(address::in_module(module, self.0.get(&key)?))
            });
            match earlier {
                Some(earlier) => to = earlier,
                None => break,
            }
        }
        to
    }
}

impl Moves<'_> {
    /// The address that the state has, and the new one.
    pub fn addresses(&self, pair: &Pair) -> (&str, &str) {
        let (old, new) = (&self.changes[pair.from], &self.changes[pair.to]);
        (implied_origin(old).unwrap_or(&old.address), new.address())
    }

    /// The blocks for the root module. Those that name an address that can't be printed are obstructed.
    pub fn blocks(&self, plan: &Plan, can_print: impl Fn(&str) -> bool) -> Vec<Block> {
        let pairs: Vec<_> = (self.pairs.iter())
            .filter_map(|pair| {
                let (from, to) = self.addresses(pair);
                Some(((Steps::of(from)?, Steps::of(to)?), &self.changes[pair.from]))
            })
            .collect();
        let mut blocks = Vec::new();
        if pairs.is_empty() {
            return blocks;
        }
        let is_printable = |block: &Block| can_print(&block.from) && can_print(&block.to);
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
        for ((from, to), _) in &pairs {
            options(from, to).for_each(|option| *support.entry(option).or_default() += 1);
            (to.prefixes()).for_each(|prefix| *arrivals.entry(prefix).or_default() += 1);
        }

        let (declarations, mut seen) = (Declarations::new(plan), HashSet::default());
        let mut named = HashSet::default();
        for ((old, new), destroy) in &pairs {
            let is_exact = |&(from, to): &(Prefix, Prefix)| {
                let count = support[&(from, to)];
                !lacks_keys(from, to)
                    && census.get(from).is_some_and(|[all, _]| *all == count)
                    && census.get(to).is_some_and(|[_, existing]| *existing == 0)
                    && arrivals[to] == count
                    && declarations.is_vacated(from, destroy)
            };
            let widest = options(old, new).find(is_exact);
            let (from, to) = widest.unwrap_or((&old.0, &new.0));
            if !seen.insert((from, to)) {
                continue;
            }
            let mut whole = block(from, to);
            if !is_printable(&whole) {
                whole.obstacle = Some(Obstacle::Unprintable);
            } else if !plan.dialect().moves_cross_packages()
                && (declarations.crosses_package(from) || declarations.crosses_package(to))
            {
                whole.obstacle = Some(Obstacle::CrossesPackages);
            }
            if whole.obstacle.is_some() {
                blocks.push(whole);
                continue;
            }
            named.extend([from, to].map(|steps| &steps[..(steps.len() - 1) | 1]));
            if lacks_keys(from, to) {
                // Only one instance is meant, and it takes a key on one side of a block to say so.
                let stop = [&to[..to.len() - 1], &["[\"moving\"]"]].concat();
                blocks.extend([block(from, &stop), block(&stop, to)]);
            } else {
                blocks.push(whole);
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
                let mut implied = block(&from.0, &to.0);
                implied.obstacle = (!is_printable(&implied)).then_some(Obstacle::Unprintable);
                blocks.push(implied);
            }
        }
        blocks
    }
}
