//! Looks for a request that new policies allow and old ones don't.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::condition::{self, Values};
use super::pattern::{Pattern, readable, regions};
use super::statement::{Dimension, Effect, Statement};
use super::{Budget, TooComplex};

/// All that decides what one holder may do.
#[derive(Clone, Default)]
pub struct Permissions<'s> {
    /// Those that allow and those that deny.
    pub statements: Vec<&'s Statement>,
    /// Boundaries and their like: each must allow a request too.
    pub limits: Vec<Vec<&'s Statement>>,
}

/// An example. Where a value could be anything, [`is_open`](super::is_open) says so.
#[derive(Clone, Debug, Default)]
pub struct Request(pub Vec<(Dimension, Values)>);

/// Why a request was not allowed.
#[derive(Debug)]
pub enum Obstacle<'s> {
    Denied,
    /// A limit didn't allow it.
    Limited,
    /// This statement would have allowed it, but for its conditions on these keys, as it writes them.
    Conditions(&'s Statement, Vec<&'s str>),
    NotGranted,
}

impl Request {
    /// As a finding gives it. A key that is absent is left out.
    pub fn example(&self) -> Vec<(String, Vec<String>)> {
        let parts = self
            .0
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|(dimension, values)| {
                let name = match dimension {
                    Dimension::Action => "action",
                    Dimension::Resource => "resource",
                    Dimension::Principal => "principal",
                    Dimension::Key(key) => key,
                };
                (name.into(), values.iter().map(|it| readable(it)).collect())
            });
        parts.collect()
    }

    /// None for a key that is absent, or for what no statement asks about.
    pub fn get(&self, dimension: &Dimension) -> &[String] {
        self.0
            .iter()
            .find(|it| it.0 == *dimension)
            .map_or(&[], |it| &it.1)
    }
}

impl Statement {
    pub fn matches(&self, request: &Request) -> bool {
        self.elements
            .iter()
            .all(|it| it.admits(request.get(&it.dimension)))
            && self.failed_conditions(request).is_empty()
    }

    fn failed_conditions(&self, request: &Request) -> Vec<&str> {
        let tests = self
            .tests
            .iter()
            .filter(|(key, test)| !test.holds(request.get(&Dimension::Key(key.clone()))));
        let elements = self
            .elements
            .iter()
            .filter(|it| !it.admits(request.get(&it.dimension)));
        (tests
            .map(|it| &*it.1.key)
            .chain(elements.filter_map(|it| it.condition.as_deref())))
        .collect()
    }
}

impl<'s> Permissions<'s> {
    /// `None` if the request is allowed.
    pub fn obstacle(&self, request: &Request) -> Option<Obstacle<'s>> {
        let has = |statement: &Statement, effect| {
            statement.effect == effect && statement.matches(request)
        };
        let mut all = self.statements.iter().chain(self.limits.iter().flatten());
        let denial = all.find(|it| has(it, Effect::Deny));
        if !self.statements.iter().any(|it| has(it, Effect::Allow)) {
            let near = self.statements.iter().filter(|statement| {
                let mut written = statement
                    .elements
                    .iter()
                    .filter(|it| it.condition.is_none());
                statement.effect == Effect::Allow
                    && written.all(|it| it.admits(request.get(&it.dimension)))
            });
            let nearest = near
                .map(|it| (*it, it.failed_conditions(request)))
                .min_by_key(|it| it.1.len());
            return Some(nearest.map_or(Obstacle::NotGranted, |(it, keys)| {
                Obstacle::Conditions(it, keys)
            }));
        }
        let is_limited = self
            .limits
            .iter()
            .any(|limit| !limit.iter().any(|it| has(it, Effect::Allow)));
        denial
            .map(|_| Obstacle::Denied)
            .or(is_limited.then_some(Obstacle::Limited))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// It allows, in the policies themselves (0) or in a limit.
    NewAllow(usize),
    NewDeny,
    OldAllow(usize),
    OldDeny,
}

/// Indexes of the statements that match a request so far.
type Alive = Vec<usize>;

/// Which requests count. It is asked about each value that is tried.
type Admits<'s> = &'s dyn Fn(&Dimension, &str) -> bool;

/// It remembers what it has found, so that many questions about two sets of policies cost little.
pub struct Search<'s> {
    statements: Vec<(&'s Statement, Role)>,
    /// For each statement, one more than the last dimension that it constrains.
    depths: Vec<usize>,
    /// How many lists must allow a request: the new ones, and the old ones.
    layers: [usize; 2],
    dimensions: Vec<Dimension>,
    admits: Admits<'s>,
    budget: &'s Budget,
    found: HashMap<(usize, Alive), Option<Request>>,
}

impl<'s> Search<'s> {
    /// Against empty `old` permissions, it finds what `new` allows.
    pub fn new(old: &Permissions<'s>, new: &Permissions<'s>, budget: &'s Budget) -> Self {
        let mut statements = Vec::new();
        let sides = [
            (new, Role::NewAllow as fn(usize) -> Role, Role::NewDeny),
            (old, Role::OldAllow, Role::OldDeny),
        ];
        for (side, allows, denies) in sides {
            for (layer, list) in [&side.statements]
                .into_iter()
                .chain(&side.limits)
                .enumerate()
            {
                let role = |it: &Statement| {
                    if it.effect == Effect::Allow {
                        allows(layer)
                    } else {
                        denies
                    }
                };
                statements.extend(list.iter().map(|it| (*it, role(it))));
            }
        }
        let keys =
            BTreeSet::from_iter(statements.iter().flat_map(|it| &it.0.tests).map(|it| &it.0));
        let mut dimensions = vec![Dimension::Action, Dimension::Resource, Dimension::Principal];
        dimensions.extend(keys.into_iter().cloned().map(Dimension::Key));
        let depth = |statement: &Statement| {
            let keys = statement
                .tests
                .iter()
                .map(|it| Dimension::Key(it.0.clone()));
            let last = statement
                .elements
                .iter()
                .map(|it| it.dimension.clone())
                .chain(keys)
                .max();
            last.and_then(|it| dimensions.binary_search(&it).ok())
                .map_or(0, |at| at + 1)
        };
        Self {
            depths: statements.iter().map(|it| depth(it.0)).collect(),
            statements,
            layers: [new, old].map(|side| side.limits.len() + 1),
            dimensions,
            admits: &|_, _| true,
            budget,
            found: HashMap::default(),
        }
    }

    /// Looks only at the requests whose values `admits` accepts. A key may always be absent.
    pub fn among(self, admits: Admits<'s>) -> Self {
        Self {
            admits,
            found: HashMap::default(),
            ..self
        }
    }

    /// A gained request for one of these actions, which `statement` allows if one is given.
    pub fn find(
        &mut self,
        actions: &Pattern,
        statement: Option<&Statement>,
    ) -> Result<Option<Request>, TooComplex> {
        self.budget.spend(self.statements.len())?;
        let alive = (0..self.statements.len()).filter(|&at| {
            let (own, role) = self.statements[at];
            role != Role::NewAllow(0) || statement.is_none_or(|it| std::ptr::eq(it, own))
        });
        self.split(0, alive.collect(), actions.clone())
    }

    fn step(&mut self, mut depth: usize, alive: Alive) -> Result<Option<Request>, TooComplex> {
        if self.is_hopeless(depth, &alive) {
            return Ok(None);
        }
        let is_idle = |dimension: &Dimension| {
            matches!(dimension, Dimension::Key(_))
                && !alive
                    .iter()
                    .any(|&at| self.statements[at].0.constrains(dimension))
        };
        depth += self.dimensions[depth..]
            .iter()
            .take_while(|it| is_idle(it))
            .count();
        let Some(dimension) = self.dimensions.get(depth) else {
            return Ok(Some(Request::default()));
        };
        let key = (depth, alive);
        if !self.found.contains_key(&key) {
            let request = self.split(depth, key.1.clone(), Pattern::any(dimension.parts()))?;
            self.found.insert(key.clone(), request);
        }
        Ok(self.found[&key].clone())
    }

    fn split(
        &mut self,
        depth: usize,
        alive: Alive,
        within: Pattern,
    ) -> Result<Option<Request>, TooComplex> {
        // Each condition key takes a frame of the stack.
        if depth > crate::limits::POLICY_KEYS
            && alive
                .iter()
                .map(|&at| self.statements[at].0.tests.len())
                .sum::<usize>()
                > crate::limits::POLICY_KEYS
        {
            return Err(TooComplex);
        }
        let dimension = self.dimensions[depth].clone();
        let elements = alive.iter().flat_map(|&at| &self.statements[at].0.elements);
        let cost = alive.len()
            + elements
                .filter(|it| it.dimension == dimension)
                .map(|it| it.patterns.cost())
                .sum::<usize>();
        let mut tried = HashSet::default();
        for values in self.samples(&dimension, &alive, within)? {
            self.budget.spend(cost)?;
            let left = Vec::from_iter(
                alive
                    .iter()
                    .copied()
                    .filter(|&at| self.statements[at].0.admits(&dimension, &values)),
            );
            if tried.insert(left.clone())
                && let Some(mut request) = self.step(depth + 1, left)?
            {
                request.0.insert(0, (dimension, values));
                return Ok(Some(request));
            }
        }
        Ok(None)
    }

    /// Whether no values for the dimensions from `depth` on can make it a gain.
    fn is_hopeless(&self, depth: usize, alive: &[usize]) -> bool {
        let may_match = |role| alive.iter().any(|&at| self.statements[at].1 == role);
        let matches = |role| {
            alive
                .iter()
                .any(|&at| self.statements[at].1 == role && self.depths[at] <= depth)
        };
        !(0..self.layers[0]).all(|layer| may_match(Role::NewAllow(layer)))
            || matches(Role::NewDeny)
            || !may_match(Role::OldDeny)
                && (0..self.layers[1]).all(|layer| matches(Role::OldAllow(layer)))
    }

    fn samples(
        &self,
        dimension: &Dimension,
        alive: &[usize],
        within: Pattern,
    ) -> Result<Vec<Values>, TooComplex> {
        let statements = alive.iter().map(|&at| self.statements[at]);
        if let Dimension::Key(key) = dimension {
            let tests = statements
                .flat_map(|it| &it.0.tests)
                .filter(|it| it.0 == *key);
            let tests = Vec::from_iter(tests.map(|it| &it.1));
            return condition::samples(
                key,
                &tests,
                &|it| (self.admits)(dimension, it),
                self.budget,
            );
        }
        // A match helps where it puts a request into a new Allow or an old Deny, of which one is
        // enough, or where a `Not` element takes it out of an old Allow or a new Deny.
        let (mut groups, mut places, mut most_ones) =
            (Vec::<Vec<&Pattern>>::new(), HashMap::default(), 0);
        for (statement, role) in statements.filter(|_| !within.is_literal()) {
            let is_wanted = matches!(role, Role::NewAllow(_) | Role::OldDeny);
            for (nth, element) in statement
                .elements
                .iter()
                .filter(|it| it.dimension == *dimension)
                .enumerate()
            {
                most_ones = most_ones.max(element.patterns.most_ones);
                if is_wanted != element.is_negated {
                    let place = if is_wanted {
                        *places.entry((role, nth)).or_insert(groups.len())
                    } else {
                        groups.len()
                    };
                    groups.resize(groups.len().max(place + 1), Vec::new());
                    groups[place].extend(&element.patterns.all);
                }
            }
        }
        let mut samples = Vec::new();
        for region in regions(within, groups, self.budget)? {
            let values = region.samples(most_ones, self.budget)?.into_iter();
            samples.extend(
                values
                    .filter(|it| (self.admits)(dimension, it))
                    .map(|it| vec![it]),
            );
        }
        Ok(samples)
    }
}
