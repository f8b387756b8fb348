//! Decides which destroy and which create are one object.

use std::rc::Rc;

use foldhash::HashMap;

use super::doubts::{Doubt, Evidence};
use super::identity::{self, Role};
use super::inferred::Inferred;
use super::order::Reference;
use super::pool::{self, Clause, Pool, hash};
use super::twins::Hint;
use crate::analysis::graph::links::{Link, UNTRACED};
use crate::model::{Action, Change};
use crate::value::Value;

/// How many old objects may be tried for each change. Past that, objects are too alike to tell apart.
const TRIES: usize = 500;

pub struct Pair {
    /// Numbers of changes.
    pub from: usize,
    pub to: usize,
    /// The attributes that differ, or may.
    pub differing: Vec<String>,
    /// The attributes with an unknown value that is taken to agree.
    pub assumed: Vec<String>,
    /// Those of `differing` that will replace the object even if it is moved.
    pub forcing: Vec<String>,
    /// The other settings that get a new value. Only the provider knows if they replace it.
    pub may_force: Vec<String>,
    pub evidence: Evidence,
    /// Its name is known, and doesn't come from another object.
    pub is_named_outright: bool,
    pub doubt: Option<Doubt>,
}

/// What one create asks of an old object.
#[derive(Default)]
struct Requirements<'a> {
    /// By attribute.
    everything: Vec<(&'a str, Clause)>,
    /// What identifies it.
    essentials: Vec<(&'a str, Clause)>,
    /// The known names and places, which even an object in a module that moved whole must keep.
    known: Vec<Clause>,
    /// What makes a pair more than a lack of differences, if it holds.
    evidence: Vec<(Evidence, Clause)>,
    is_named_outright: bool,
}

/// Creates that ask the same, and the old objects that have it.
struct Claim {
    creates: Vec<usize>,
    destroys: Vec<usize>,
    /// They ask for no value at all.
    is_blank: bool,
}

pub struct Matcher<'a> {
    changes: &'a [Change<'a>],
    inferred: &'a Inferred<'a>,
    links: &'a [Link<'a>],
    references: &'a [Vec<Reference<'a>>],
    pools: Vec<Pool<'a>>,
    /// For each destroy and create that could be paired.
    pub pool_of: Vec<Option<usize>>,
    /// Of the creates that are not paired yet.
    required: HashMap<usize, Requirements<'a>>,
    /// For a create, the destroy that its address points to.
    counterparts: HashMap<usize, usize>,
    /// For each change, the one whose old values it will have once the moves are made.
    past: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    linked: HashMap<(usize, &'a str, usize), Clause>,
    mentions: HashMap<u64, Clause>,
    tries: usize,
    pub pairs: Vec<Pair>,
    pub is_ambiguous: Vec<bool>,
}

/// The attributes whose clauses an old object fails.
fn unmet(clauses: &[(&str, Clause)], object: usize) -> Vec<String> {
    let failed = clauses.iter().filter(|(_, it)| !it.admits(object));
    let mut names: Vec<_> = failed.map(|(name, _)| name.to_string()).collect();
    names.dedup();
    names
}

impl<'a> Matcher<'a> {
    pub fn new(
        changes: &'a [Change<'a>],
        inferred: &'a Inferred<'a>,
        links: &'a [Link<'a>],
        references: &'a [Vec<Reference<'a>>],
        pools: Vec<Pool<'a>>,
        pool_of: Vec<Option<usize>>,
    ) -> Self {
        Self {
            changes,
            inferred,
            links,
            references,
            pools,
            pool_of,
            required: HashMap::default(),
            counterparts: HashMap::default(),
            past: vec![None; changes.len()],
            is_taken: vec![false; changes.len()],
            linked: HashMap::default(),
            mentions: HashMap::default(),
            tries: TRIES * changes.len(),
            pairs: Vec::new(),
            is_ambiguous: vec![false; changes.len()],
        }
    }

    /// Pairs what agrees in everything, then what agrees in its identity, and then counterparts.
    pub fn round(&mut self, round: &[usize]) {
        let mut required = HashMap::default();
        for &at in round {
            match (self.changes[at].action(), self.pool_of[at]) {
                (Action::Create, Some(pool)) if self.past[at].is_none() => {
                    _ = required.insert(at, self.requirements(at, pool))
                }
                (Action::Create | Action::Delete, _) => {}
                _ => self.past[at] = self.is_spared(at).then_some(at),
            }
        }
        for is_exact in [true, false] {
            let open = round.iter().filter_map(|&at| {
                let is_open = self.past[at].is_none() && !self.is_ambiguous[at];
                let required = required.get(&at).filter(|_| is_open)?;
                let clauses = match is_exact {
                    true => &required.everything,
                    false => &required.essentials,
                };
                Some((at, clauses.iter().map(|(_, it)| it).collect()))
            });
            let claims = self.claims(open.collect());
            for (from, to) in self.settle(&claims) {
                self.join(from, to, &required[&to]);
            }
        }
        for to in round {
            if let Some((&from, required)) = self.counterparts.get(to).zip(required.get(to))
                && self.past[*to].is_none()
                && !self.is_taken[from]
                && self.pool_of[from] == self.pool_of[*to]
                && required.known.iter().all(|it| it.admits(from))
            {
                self.join(from, *to, required);
            }
        }
        required.retain(|&at, _| self.past[at].is_none());
        self.required.extend(required);
    }

    /// Prepares for a second series of rounds, in which addresses may decide.
    pub fn follow(&mut self, counterparts: HashMap<usize, usize>) {
        self.counterparts = counterparts;
        self.linked.clear();
        self.is_ambiguous.fill(false);
    }

    /// The destroys and creates that could be paired, and are not.
    pub fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.changes.len()).filter(|&at| {
            self.pool_of[at].is_some() && !self.is_taken[at] && self.past[at].is_none()
        })
    }

    /// The attributes that keep two objects from being a pair.
    pub fn obstacles(&self, from: usize, to: usize) -> Vec<String> {
        (self.required.get(&to)).map_or(Vec::new(), |it| unmet(&it.essentials, from))
    }

    fn join(&mut self, from: usize, to: usize, required: &Requirements) {
        let differing = unmet(&required.everything, from);
        let mut assumed = Vec::from_iter(self.references[to].iter().map(|it| it.0.to_string()));
        assumed.dedup();
        assumed.retain(|name| !differing.contains(name));
        let type_name = &self.changes[to].type_name;
        let after = self.changes[to].after();
        // A setting that is left out gets its default, which the old object probably has.
        let set = differing.iter().filter(|name| {
            let value = after.at(name);
            !value.is_blank() || !value.is_wholly_known()
        });
        let (forcing, mut may_force): (Vec<_>, Vec<_>) = set.cloned().partition(|name| {
            identity::forces_replacement(type_name, name) && !after.at(name).is_unknown()
        });
        may_force.retain(|name| !identity::is_remark(name) && type_name != "terraform_data");
        let held = required.evidence.iter().filter(|it| it.1.admits(from));
        let mut evidence = held.map(|it| it.0).max().unwrap_or_default();
        if identity::is_connection(type_name) && unmet(&required.essentials, from).is_empty() {
            evidence = Evidence::Identity;
        }
        (self.past[to], self.is_taken[from]) = (Some(from), true);
        (self.is_ambiguous[from], self.is_ambiguous[to]) = (false, false);
        self.pairs.push(Pair {
            from,
            to,
            differing,
            assumed,
            forcing,
            may_force,
            evidence,
            is_named_outright: required.is_named_outright,
            doubt: None,
        });
    }

    /// Whether an object that stays at its address keeps its values once the moves are made.
    fn is_spared(&self, at: usize) -> bool {
        let (change, references) = (&self.changes[at], &self.references[at]);
        let is_restored = |name: &str| {
            let mut links = references.iter().filter(|it| it.0 == name).peekable();
            links.peek().is_some() && links.all(|&(_, link)| self.is_settled(link))
        };
        let paths = &change.delta.replace_paths;
        let mut forcing = paths.iter().map(|path| path.first()?.as_str());
        change.action() == Action::Update
            || !paths.is_empty() && forcing.all(|name| name.is_some_and(is_restored))
    }

    fn is_settled(&self, link: usize) -> bool {
        let Link { sources, takes_all } = &self.links[link];
        let mut known = sources.iter().map(|&(at, _)| self.past[at].is_some());
        match takes_all {
            true => known.all(|is_known| is_known),
            false => link == UNTRACED || known.any(|is_known| is_known),
        }
    }

    fn requirements(&mut self, at: usize, pool: usize) -> Requirements<'a> {
        let (mut required, mut settings, mut is_named) =
            (Requirements::default(), Vec::new(), false);
        let after = self.changes[at].after();
        for (name, planned) in after.members() {
            if identity::is_idle_port(after, name) {
                continue;
            }
            let filled = self.filled(at, pool, name);
            let attribute = (&**name, filled.as_ref().unwrap_or(planned));
            let mut clauses = self.pools[pool].clauses(at, attribute, None);
            let role = self.pools[pool].role(name);
            if matches!(role, Role::Name | Role::Fixed) {
                required.known.extend(clauses.iter().cloned());
            }
            if !attribute.1.is_wholly_known() {
                for &(_, link) in self.references[at].iter().filter(|it| it.0 == name) {
                    clauses.push(self.linked(pool, name, link));
                }
            }
            let value = |clauses: &[Clause]| clauses.iter().rfind(|it| !it.is_negated).cloned();
            let named = |clause: &Clause| (&**name, clause.clone());
            is_named |= role == Role::Name && value(&clauses).is_some();
            // Every tenant's network may have one range, but only one subnet of a network has.
            let is_label = identity::is_label(name)
                && !(name == "cidr_block" && after.get("vpc_id").is_some());
            if is_label || role == Role::Name {
                let weight = if is_label {
                    Evidence::Label
                } else {
                    Evidence::Identity
                };
                required
                    .evidence
                    .extend(value(&clauses).map(|it| (weight, it)));
                required.is_named_outright |=
                    !is_label && planned.is_wholly_known() && !planned.is_blank();
            }
            match role {
                Role::Name | Role::Fixed => required.essentials.extend(clauses.iter().map(named)),
                Role::Setting => settings.extend(clauses.iter().map(named)),
                Role::Remark => {}
            }
            for member in identity::inner_names(name) {
                let inner = self.pools[pool].clauses(at, attribute, Some(member));
                if role == Role::Remark {
                    required
                        .evidence
                        .extend(value(&inner).map(|it| (Evidence::Label, it)));
                    settings.extend(inner.iter().map(named));
                } else {
                    let own = value(&inner).filter(|_| *member == "name");
                    is_named |= own.is_some();
                    required
                        .evidence
                        .extend(own.map(|it| (Evidence::Identity, it)));
                    required.essentials.extend(inner.iter().map(named));
                    required.known.extend(inner);
                }
            }
            required.everything.extend(clauses.iter().map(named));
        }
        // An object without a name is known only by all of its settings.
        if !is_named {
            required.essentials.append(&mut settings);
        }
        required
    }

    /// An inferred attribute as it will be once the moves are made. A provider may store a setting
    /// in another form, so one that no old object has is compared only by what it refers to.
    fn filled(&mut self, at: usize, pool: usize, name: &'a str) -> Option<Value<'a>> {
        let mut value = self.inferred.get(at, name)?.clone();
        self.inferred.fill(&mut value, &self.past)?;
        let pool = &mut self.pools[pool];
        let is_met = |clause: &Clause| clause.is_negated || !clause.objects.is_empty();
        (pool.role(name) == Role::Name && value.as_str().is_some()
            || !self.references[at].iter().any(|it| it.0 == name)
            || pool.clauses(at, (name, &value), None).iter().all(is_met))
        .then_some(value)
    }

    /// The old objects whose attribute has what a link will lead to once the moves are made.
    fn linked(&mut self, pool: usize, attribute: &'a str, link: usize) -> Clause {
        if let Some(known) = self.linked.get(&(pool, attribute, link)) {
            return known.clone();
        }
        let sources = match link {
            UNTRACED => self.pairs.iter().map(|pair| (pair.to, None)).collect(),
            _ if self.is_settled(link) => self.links[link].sources.clone(),
            _ => Vec::new(),
        };
        let sources = sources.into_iter();
        let values: Vec<_> = sources
            .map(|(at, name)| self.old_values(at, name))
            .collect();
        // Many links may lead to one value, and then share its list of objects.
        let key = hash((pool, attribute, &values));
        let clause = self.mentions.entry(key).or_insert_with(|| Clause {
            key,
            objects: Rc::new(self.pools[pool].mentioning(attribute, &values)),
            is_negated: false,
        });
        self.linked.insert((pool, attribute, link), clause.clone());
        clause.clone()
    }

    /// The old values of an attribute of a change. With no attribute, those that are its own.
    fn old_values(&mut self, source: usize, attribute: Option<&'a str>) -> Vec<String> {
        let (Some(past), mut all) = (self.past[source], Vec::new()) else {
            return Vec::new();
        };
        let (old, new) = (&self.changes[past], self.changes[source].after());
        let mut pool = self.pool_of[past].map(|pool| &mut self.pools[pool]);
        let input = new.at("input");
        let has_new_output = old.type_name == "terraform_data"
            && input.is_wholly_known()
            && input != old.before().at("input");
        for (name, value) in old.before().members() {
            let is_wanted = match attribute {
                Some(attribute) => attribute == name,
                None => name == "name" || name != "owner_id" && new.at(name).is_unknown(),
            };
            if !is_wanted || has_new_output && name == "output" {
                continue;
            }
            let mut found = Vec::new();
            pool::scalars(value, &mut found);
            if attribute.is_none() {
                found.retain(|text| {
                    !matches!(&**text, "true" | "false")
                        && (pool.as_mut()).is_none_or(|it| it.holding(name, text).len() == 1)
                });
            }
            all.append(&mut found);
        }
        all
    }

    fn claims(&mut self, creates: Vec<(usize, Vec<&Clause>)>) -> Vec<Claim> {
        let (mut claims, mut numbers) = (Vec::<Claim>::new(), HashMap::default());
        for (at, clauses) in creates {
            let Some(pool) = self.pool_of[at] else {
                continue;
            };
            let keys: Vec<_> = clauses.iter().map(|clause| clause.key).collect();
            let number = *numbers.entry((pool, keys)).or_insert(claims.len());
            if number == claims.len() {
                let lists = clauses.iter().filter(|it| !it.is_negated);
                let rarest = lists.map(|it| &it.objects).min_by_key(|list| list.len());
                let objects = rarest.unwrap_or(&self.pools[pool].destroys);
                let Some(tries) = self.tries.checked_sub(objects.len()) else {
                    numbers.remove(&(pool, clauses.iter().map(|it| it.key).collect()));
                    self.is_ambiguous[at] = true;
                    continue;
                };
                self.tries = tries;
                let fits = |&object: &usize| {
                    !self.is_taken[object] && clauses.iter().all(|it| it.admits(object))
                };
                claims.push(Claim {
                    creates: Vec::new(),
                    destroys: objects.iter().copied().filter(fits).collect(),
                    is_blank: rarest.is_none(),
                });
            }
            claims[number].creates.push(at);
        }
        claims.retain(|claim| !claim.destroys.is_empty());
        claims
    }

    /// The pairs that nothing contests. All else that is claimed becomes ambiguous.
    fn settle(&mut self, claims: &[Claim]) -> Vec<(usize, usize)> {
        let mut counts: HashMap<usize, usize> = HashMap::default();
        for &object in claims.iter().flat_map(|claim| &claim.destroys) {
            *counts.entry(object).or_default() += 1;
        }
        let mut pairs = Vec::new();
        for claim in claims {
            let (mut destroys, mut creates) = (claim.destroys.clone(), claim.creates.clone());
            if (destroys.iter()).all(|object| counts[object] == 1 && !self.is_ambiguous[*object]) {
                if let ([from], [to], false) = (&destroys[..], &creates[..], claim.is_blank) {
                    pairs.push((*from, *to));
                    continue;
                }
                // Keys such as `[0]` say too little about objects that have no value either.
                let keys = (!claim.is_blank).then_some(Hint::Keys);
                for hint in [Hint::NameAndKeys, Hint::InModule].into_iter().chain(keys) {
                    hint.pair(self.changes, &mut destroys, &mut creates, &mut pairs);
                }
            }
            if !destroys.is_empty() && !creates.is_empty() {
                (destroys.iter().chain(&creates)).for_each(|&at| self.is_ambiguous[at] = true);
            }
        }
        pairs
    }
}
