//! The graph's answers by address.

use foldhash::HashMap;

use super::links::{Links, Relevance, UNTRACED};
use super::{Declaration, Graph, Instance, Referent};
use crate::model::{Extension, Plan};

/// Which resource instances of a plan refer to which, through variables, locals, and the inputs
/// and outputs of modules. It decodes no value, and follows a reference when it is first asked to.
///
/// A plan doesn't say which instance a computed index selects. An expression that uses `each` or
/// `count` is taken to mean the instance with its own key, if there is one. Any other means them all.
///
/// ```
/// use tfjson::{Dependencies, Document, Options};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-subnet-cascade/plan.bin", &Options::default())?;
/// let plan = document.plan_with_sources()?;
/// let mut dependencies = Dependencies::new(&plan);
/// for object in plan.objects().filter(|object| object.action().deletes()) {
///     println!("{} is used by {:?}", object.address(), dependencies.dependents(object.address()));
/// }
/// # Ok::<(), tfjson::Error>(())
/// ```
pub struct Dependencies<'p> {
    links: Links<'p>,
    addresses: Vec<&'p str>,
    numbers: HashMap<&'p str, Instance>,
    reversed: Option<Reversed>,
}

/// Where a part of an attribute's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source<'p> {
    /// A resource instance.
    Instance {
        /// Its address, in which a key may hold a secret.
        address: &'p str,
        /// Its top-level attribute, unless the reference stops short of one.
        attribute: Option<&'p str>,
    },
    /// Something that the plan doesn't tell, such as a local in a plan's JSON.
    Untraced,
}

struct Reversed {
    /// For each instance, the links that lead to it.
    links: Vec<Vec<usize>>,
    /// For each link, the instances that have it.
    users: HashMap<usize, Vec<Instance>>,
}

impl<'p> Dependencies<'p> {
    /// Locals and dynamic blocks are followed only in a plan from
    /// [`Document::plan_with_sources`](crate::Document::plan_with_sources).
    pub fn new(plan: &'p Plan<'_>) -> Self {
        Self::with_extension(plan, plan.extension.as_ref())
    }

    pub(super) fn with_extension(plan: &'p Plan<'_>, extension: Option<&'p Extension<'_>>) -> Self {
        let current = plan.objects().filter(|object| object.deposed().is_none());
        let addresses: Vec<_> = current.map(|object| object.address()).collect();
        let instances = addresses.iter().copied().enumerate();
        let graph = Graph::new(&plan.configuration, extension, instances);
        Self {
            links: Links::new(graph, |_| Relevance::Source),
            numbers: addresses.iter().copied().zip(0..).collect(),
            addresses,
            reversed: None,
        }
    }

    /// What an instance's top-level attribute or nested block refers to, sorted.
    pub fn sources(&mut self, address: &str, attribute: &str) -> Vec<Source<'p>> {
        let Some(&instance) = self.numbers.get(address) else {
            return Vec::new();
        };
        let links = self.links.of_attribute(instance, attribute);
        self.ends(&links)
    }

    /// The same for an output of the root module.
    pub(super) fn sources_of_output(&mut self, name: &str) -> Vec<Source<'p>> {
        let Some((name, _)) = self.links.graph.config(0).outputs.get_key_value(name) else {
            return Vec::new();
        };
        let links = self.links.to(Referent::output(0, Some(name)));
        self.ends(&links)
    }

    pub(super) fn declaration(&self, address: &str) -> Option<Declaration<'p>> {
        self.links.graph.declaration(*self.numbers.get(address)?)
    }

    fn ends(&self, links: &[usize]) -> Vec<Source<'p>> {
        let mut sources = Vec::new();
        for &link in links {
            sources.extend((link == UNTRACED).then_some(Source::Untraced));
            for &(source, attribute) in &self.links.all[link].sources {
                let address = self.addresses[source];
                sources.push(Source::Instance { address, attribute });
            }
        }
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The instances whose blocks refer to this one, in the plan's order: in an argument, a
    /// condition, `depends_on` or `replace_triggered_by`. Their own dependents are not included.
    pub fn dependents(&mut self, address: &str) -> Vec<&'p str> {
        let Some(&instance) = self.numbers.get(address) else {
            return Vec::new();
        };
        let (links, count) = (&mut self.links, self.addresses.len());
        let reversed = self.reversed.get_or_insert_with(|| reverse(links, count));
        let links = reversed.links[instance].iter();
        let users = links.filter_map(|link| reversed.users.get(link)).flatten();
        let mut users: Vec<_> = users.filter(|&&user| user != instance).collect();
        users.sort_unstable();
        users.dedup();
        users.iter().map(|&&user| self.addresses[user]).collect()
    }
}

impl std::fmt::Debug for Dependencies<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Dependencies").finish_non_exhaustive()
    }
}

fn reverse(links: &mut Links, count: usize) -> Reversed {
    let mut users: HashMap<_, Vec<_>> = HashMap::default();
    for user in 0..count {
        let Some(block) = links.graph.declaration(user) else {
            continue;
        };
        let awaited = block.config.depends_on.iter().chain(block.triggers());
        let expressions = block.expressions().map(|it| it.uses());
        for references in expressions.chain([awaited.collect()]) {
            for link in links.of_references(user, references) {
                users.entry(link).or_default().push(user);
            }
        }
    }
    let mut leading = vec![Vec::new(); count];
    for (number, link) in links.all.iter().enumerate() {
        (link.sources.iter()).for_each(|&(source, _)| leading[source].push(number));
    }
    Reversed {
        links: leading,
        users,
    }
}
