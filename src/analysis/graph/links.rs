//! Follows references through variables, locals and outputs to the instances that they end at.
//!
//! Each symbol is followed once for each key, and all who name it share its links. So a thousand
//! instances that name a thousand others make one link, and not a million edges.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Graph, Instance, KeyText, Referent, Site, Symbol};
use crate::address::Reference;

/// The most variables, locals and outputs that one value is followed through.
const DEPTH: usize = 100;

/// The link of a value whose origin the plan doesn't tell, as when JSON lacks the locals.
pub const UNTRACED: usize = 0;

/// An instance, and its attribute if the reference names one.
pub type End<'a> = (Instance, Option<&'a str>);

/// One reference, which leads to some of its sources.
#[derive(Default)]
pub struct Link<'a> {
    pub sources: Vec<End<'a>>,
    /// It takes all of them, as a splat does.
    pub takes_all: bool,
}

/// What to make of a reference that ends at an instance.
#[derive(PartialEq)]
pub enum Relevance {
    Source,
    Ignored,
    /// The link becomes [`UNTRACED`].
    Untraced,
}

pub struct Links<'a> {
    pub graph: Graph<'a>,
    /// By number.
    pub all: Vec<Link<'a>>,
    relevance: Box<dyn Fn(End) -> Relevance + Send + 'a>,
    known: HashMap<(Referent<'a>, KeyText<'a>, bool), Arc<[usize]>>,
}

impl<'a> Links<'a> {
    pub fn new(graph: Graph<'a>, relevance: impl Fn(End) -> Relevance + Send + 'a) -> Self {
        Self {
            graph,
            all: vec![Link::default()],
            relevance: Box::new(relevance),
            known: HashMap::default(),
        }
    }

    /// The numbers of the links of one attribute of an instance.
    pub fn of_attribute(&mut self, instance: Instance, attribute: &str) -> Vec<usize> {
        let declaration = self.graph.declaration(instance);
        let references = declaration.map_or(Vec::new(), |it| it.references(attribute));
        self.of_references(instance, references)
    }

    /// The same for any references of one expression in an instance's block.
    pub fn of_references(&mut self, instance: Instance, all: Vec<&'a Reference>) -> Vec<usize> {
        self.follow(Site::Resource(instance), all, None, 0)
    }

    /// The same for something that is already resolved.
    pub fn to(&mut self, referent: Referent<'a>) -> Arc<[usize]> {
        self.of_referent(referent, None, false, 0)
    }

    /// `key` probably selects from the value that the references make.
    fn follow(
        &mut self,
        site: Site,
        references: Vec<&'a Reference>,
        key: KeyText<'a>,
        depth: usize,
    ) -> Vec<usize> {
        let resolved = self.graph.resolve(site, references);
        let (key, mut links) = (resolved.own_key.or(key), Vec::new());
        for (referent, _) in resolved.referents {
            // A key selects once: from instances, or else from whatever a symbol stands for.
            let (referent, rest) = match referent {
                Referent::Calls(scope, name, output) => {
                    let inner = self.graph.calls.get(scope, name, key);
                    (
                        inner.map_or(referent, |it| Referent::output(it, output)),
                        None,
                    )
                }
                Referent::Instances(scope, name, attribute) => {
                    let one = self.graph.resources.get(scope, name, key);
                    (
                        one.map_or(referent, |it| Referent::Instance(it, attribute)),
                        None,
                    )
                }
                Referent::Instance(..) => (referent, None),
                Referent::Symbol(_) | Referent::Outputs(_) => (referent, key),
            };
            let takes_all = matches!(referent, Referent::Instances(..)) && key.is_none();
            links.extend(self.of_referent(referent, rest, takes_all, depth).iter());
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    fn of_referent(
        &mut self,
        referent: Referent<'a>,
        key: KeyText<'a>,
        takes_all: bool,
        depth: usize,
    ) -> Arc<[usize]> {
        let question = (referent, key, takes_all);
        if let Some(known) = self.known.get(&question) {
            return known.clone();
        }
        if depth == DEPTH {
            return [UNTRACED].into();
        }
        // A cycle that comes back here finds nothing.
        self.known.insert(question, Arc::default());
        let depth = depth + 1;
        let links = match referent {
            Referent::Symbol(symbol) => match self.graph.definition(symbol) {
                Some((site, expression)) => self.follow(site, expression.uses(), key, depth),
                None if matches!(symbol, Symbol::Local(..)) => vec![UNTRACED],
                None => Vec::new(),
            },
            Referent::Outputs(scope) => {
                let names = self.graph.config(scope).outputs.keys();
                let outputs = names.map(|name| Referent::output(scope, Some(name)));
                self.one_of(outputs.collect(), key, depth)
            }
            Referent::Calls(scope, name, output) => {
                let scopes = self.graph.calls.all(scope, name).iter();
                let outputs = scopes.map(|&inner| Referent::output(inner, output));
                self.one_of(outputs.collect(), key, depth)
            }
            Referent::Instances(scope, name, attribute) => {
                let all = self.graph.resources.all(scope, name).iter();
                self.add(all.map(|&it| (it, attribute)).collect(), takes_all)
            }
            Referent::Instance(instance, attribute) => self.add(vec![(instance, attribute)], true),
        };
        self.known.insert(question, links.into());
        self.known[&question].clone()
    }

    fn one_of(
        &mut self,
        referents: Vec<Referent<'a>>,
        key: KeyText<'a>,
        depth: usize,
    ) -> Vec<usize> {
        let mut links = Vec::new();
        for referent in referents {
            links.extend(
                self.of_referent(referent, key, false, depth)
                    .iter()
                    .copied(),
            );
        }
        links.sort_unstable();
        links.dedup();
        if links.len() <= 1 {
            return links;
        }
        let sources = links.iter().flat_map(|&link| &self.all[link].sources);
        let mut merged = self.add(sources.copied().collect(), false);
        merged.extend((links[0] == UNTRACED).then_some(UNTRACED));
        merged
    }

    fn add(&mut self, mut sources: Vec<End<'a>>, takes_all: bool) -> Vec<usize> {
        let mut is_untraced = false;
        sources.retain(|&end| {
            let relevance = (self.relevance)(end);
            is_untraced |= relevance == Relevance::Untraced;
            relevance == Relevance::Source
        });
        if is_untraced {
            return vec![UNTRACED];
        }
        if sources.is_empty() {
            return Vec::new();
        }
        self.all.push(Link { sources, takes_all });
        vec![self.all.len() - 1]
    }
}
