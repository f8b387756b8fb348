//! Follows an unknown value through variables, locals and outputs to the changes that it comes from.

use std::rc::Rc;

use foldhash::HashMap;

use crate::address::reference::{ResourceName, Target, steps};
use crate::analysis::causes::index::Index;
use crate::model::{Argument, Change, Expression};
use crate::value::Value;

/// The most variables, locals and outputs that one value is followed through.
const DEPTH: usize = 100;

/// The link of a value whose origin the plan doesn't tell, as when JSON lacks the locals.
pub const UNTRACED: usize = 0;

/// One reference, which leads to one of its sources.
#[derive(Default)]
pub struct Link<'a> {
    /// Each a change, and the attribute if the reference names one.
    pub sources: Vec<(usize, Option<&'a str>)>,
    /// It takes all of them, as a splat does.
    pub takes_all: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol<'a> {
    Variable(&'a str),
    Local(&'a str),
    Output(Option<&'a str>),
    /// Some instance of a call, and its output.
    Call(&'a str, Option<&'a str>),
    /// Some instance of a resource, its attribute, and whether all instances are taken.
    Resource(ResourceName<'a>, Option<&'a str>, bool),
    Instance(usize, Option<&'a str>),
    /// A `for_each`, by its place in memory.
    Each(usize),
}

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
struct Site<'a> {
    scope: usize,
    /// The key and the `for_each` of the block that it is in.
    own_key: Option<&'a str>,
    for_each: Option<&'a Expression<'a>>,
    /// The key that probably selects from its value.
    key: Option<&'a str>,
    depth: usize,
}

type Question<'a> = (usize, Symbol<'a>, Option<&'a str>);

pub struct Links<'a> {
    pub index: Index<'a>,
    pub all: Vec<Link<'a>>,
    changes: &'a [Change<'a>],
    known: HashMap<Question<'a>, Rc<[usize]>>,
}

impl<'a> Links<'a> {
    pub fn new(index: Index<'a>, changes: &'a [Change<'a>]) -> Self {
        Self {
            index,
            all: vec![Link::default()],
            changes,
            known: HashMap::default(),
        }
    }

    /// The numbers of the links of one attribute of a change.
    pub fn of(&mut self, change: usize, attribute: &str) -> Vec<usize> {
        let Some(declaration) = self.index.declarations[change] else {
            return Vec::new();
        };
        let site = Site {
            scope: declaration.scope,
            own_key: declaration.key,
            for_each: declaration.config.for_each.as_ref(),
            key: None,
            depth: 0,
        };
        self.follow(site, &declaration.references(attribute))
    }

    fn expression(&mut self, site: Site<'a>, expression: Option<&'a Expression>) -> Vec<usize> {
        let references: Vec<_> = expression.into_iter().flat_map(Expression::uses).collect();
        self.follow(site, &references)
    }

    fn follow(&mut self, mut site: Site<'a>, references: &[&'a str]) -> Vec<usize> {
        let steps: Vec<_> = references.iter().map(|text| steps(text)).collect();
        let targets = || steps.iter().map(|steps| Target::of(steps));
        if targets().any(|it| matches!(it, Target::EachValue { .. } | Target::InstanceKey)) {
            site.key = site.own_key.or(site.key);
        }
        let (scope, mut links) = (site.scope, Vec::new());
        for target in targets() {
            let (scope, symbol, key) = match target {
                Target::Variable { name, .. } => (scope, Symbol::Variable(name), site.key),
                Target::Local { name, .. } => (scope, Symbol::Local(name), site.key),
                Target::EachValue { .. } => match site.for_each {
                    Some(each) => (scope, Symbol::Each(&raw const *each as usize), site.key),
                    None => continue,
                },
                Target::Module { call, key, path } => {
                    let (calls, output) = (&self.index.calls, path.first().copied());
                    let likely = || calls.get(scope, call, site.key);
                    let config = self.index.config(scope).calls.get(call);
                    let is_one =
                        config.is_some_and(|it| it.count.is_none() && it.for_each.is_none());
                    let (inner, rest) = match key {
                        None if !is_one => (likely(), None),
                        _ => (self.index.enter(scope, call, key), site.key),
                    };
                    match inner {
                        Some(inner) => (inner, Symbol::Output(output), rest),
                        None => (scope, Symbol::Call(call, output), None),
                    }
                }
                Target::Resource { name, key, path } => {
                    let (resources, attribute) = (&self.index.resources, path.first().copied());
                    let found = (resources.get(scope, name, key))
                        .or_else(|| resources.get(scope, name, key.or(site.key)));
                    let symbol = match found {
                        Some(change) => Symbol::Instance(change, attribute),
                        None if key.is_some() => continue,
                        None => Symbol::Resource(name, attribute, site.key.is_none()),
                    };
                    (scope, symbol, None)
                }
                Target::InstanceKey | Target::Other => continue,
            };
            links.extend(self.symbol(Site { scope, key, ..site }, symbol).iter());
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    fn symbol(&mut self, from: Site<'a>, symbol: Symbol<'a>) -> Rc<[usize]> {
        let question = (from.scope, symbol, from.key);
        if let Some(known) = self.known.get(&question) {
            return known.clone();
        }
        if from.depth == DEPTH {
            return [UNTRACED].into();
        }
        // A cycle that comes back here finds nothing.
        self.known.insert(question, Rc::default());
        let site = Site {
            own_key: None,
            for_each: None,
            depth: from.depth + 1,
            ..from
        };
        let scope = site.scope;
        let links = match symbol {
            Symbol::Each(_) => self.expression(site, from.for_each),
            Symbol::Local(name) => match self.index.local(scope, name) {
                None => vec![UNTRACED],
                local => self.expression(site, local),
            },
            Symbol::Variable(name) => self.argument(site, name),
            Symbol::Output(Some(name)) => {
                let output = self.index.config(scope).outputs.get(name);
                self.expression(site, output.and_then(|output| output.expression.as_ref()))
            }
            Symbol::Output(None) => {
                let names = self.index.config(scope).outputs.keys();
                let outputs = names.map(|name| (scope, Symbol::Output(Some(name))));
                self.one_of(site, outputs.collect())
            }
            Symbol::Call(name, output) => {
                let scopes = self.index.calls.all(scope, name).iter();
                let outputs = scopes.map(|&inner| (inner, Symbol::Output(output)));
                self.one_of(site, outputs.collect())
            }
            Symbol::Resource(name, attribute, takes_all) => {
                let all = self.index.resources.all(scope, name).iter();
                self.add(all.map(|&change| (change, attribute)).collect(), takes_all)
            }
            Symbol::Instance(change, attribute) => self.add(vec![(change, attribute)], true),
        };
        self.known.insert(question, links.into());
        self.known[&question].clone()
    }

    fn argument(&mut self, site: Site<'a>, name: &str) -> Vec<usize> {
        let inner = self.index.scopes[site.scope];
        let Some((scope, call)) = inner.caller else {
            return Vec::new();
        };
        let site = Site {
            scope,
            own_key: inner.key,
            for_each: call.for_each.as_ref(),
            ..site
        };
        let argument = call.expressions.get(name);
        self.expression(site, argument.and_then(Argument::as_expression))
    }

    fn one_of(&mut self, site: Site<'a>, symbols: Vec<(usize, Symbol<'a>)>) -> Vec<usize> {
        let mut links = Vec::new();
        for (scope, symbol) in symbols {
            links.extend(self.symbol(Site { scope, ..site }, symbol).iter().copied());
        }
        links.sort_unstable();
        links.dedup();
        if links.len() == 1 {
            return links;
        }
        let sources = links.iter().flat_map(|&link| &self.all[link].sources);
        self.add(sources.copied().collect(), false)
    }

    /// No link if all of the sources are known, since the unknown value can't come from them.
    fn add(&mut self, mut sources: Vec<(usize, Option<&'a str>)>, takes_all: bool) -> Vec<usize> {
        sources.retain(|&(change, attribute)| {
            let after: &Value = self.changes[change].after();
            !attribute.map_or(after, |it| after.at(it)).is_wholly_known()
        });
        // What a data source will read can't be compared with anything.
        if (sources.iter()).any(|&(change, _)| self.index.changes[change].is_read) {
            return vec![UNTRACED];
        }
        if sources.is_empty() {
            return Vec::new();
        }
        self.all.push(Link { sources, takes_all });
        vec![self.all.len() - 1]
    }
}
