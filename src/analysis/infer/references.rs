//! What a plan's JSON tells without sources: which arguments are unknown, and which policies are
//! deferred documents.
//!
//! It lists what an expression refers to, and not what it does with that: `a.b.arn` reads the same
//! as `"${a.b.arn}/*"`. So only a policy that refers to nothing but a document is taken to be it.

use foldhash::HashMap;

use super::documents::is_document;
use super::instances::Instances;
use super::nodes::{Known, Needs, Node};
use crate::address::reference::Target;
use crate::address::{Mode, Reference};
use crate::analysis::graph::{Graph, Referent, Site, Symbol};
use crate::hcl::Constant;
use crate::limits::MODULE_DEPTH;
use crate::model::{Change, Heading, Plan, UnknownArgument};
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

/// What the arguments that have references lead to, by their instance's address and their name.
#[derive(Default)]
pub struct References(HashMap<(String, String), Referred>);

struct Referred {
    reach: Reach,
    /// If it is a policy that refers to nothing else.
    documents: Option<Vec<Node>>,
}

/// What some references lead to in the end.
#[derive(Clone, Copy)]
struct Reach {
    may_be_unknown: bool,
    has_only_resources: bool,
}

impl Reach {
    const ANYTHING: Self = Self {
        may_be_unknown: true,
        has_only_resources: false,
    };
    const KNOWN: Self = Self {
        may_be_unknown: false,
        has_only_resources: false,
    };
}

struct Follower<'f, 'a> {
    graph: Graph<'f>,
    headings: &'f [Heading<'a>],
    instances: &'f Instances<'a>,
    reached: HashMap<Symbol<'f>, Reach>,
}

impl<'f> Follower<'f, '_> {
    fn reach(&mut self, site: Site, references: Vec<&'f Reference>, depth: usize) -> Reach {
        let mut all = Reach {
            may_be_unknown: false,
            has_only_resources: !references.is_empty(),
        };
        for reference in references {
            // The graph lacks a data source that was read while planning.
            let found = self.graph.resolve(site, [reference]).referents.pop();
            let reach = match found {
                None if matches!(reference.target(), Target::InstanceKey) => continue,
                None => Reach::KNOWN,
                Some((referent, _)) => self.of_referent(referent, depth),
            };
            all.may_be_unknown |= reach.may_be_unknown;
            all.has_only_resources &= reach.has_only_resources;
        }
        all
    }

    fn of_referent(&mut self, referent: Referent<'f>, depth: usize) -> Reach {
        match referent {
            Referent::Instance(instance, attribute) => {
                let heading = &self.headings[instance];
                let is_unknown = |change: &Change| {
                    let after = change.after();
                    !attribute.map_or(after, |it| after.at(it)).is_wholly_known()
                };
                Reach {
                    may_be_unknown: !heading.is_routine
                        && self.instances.get(&heading.address).is_some_and(is_unknown),
                    has_only_resources: heading.mode == Mode::Managed,
                }
            }
            Referent::Instances(scope, name, _) => Reach {
                may_be_unknown: !self.graph.resources.all(scope, name).is_empty(),
                has_only_resources: name.mode == Mode::Managed,
            },
            Referent::Symbol(Symbol::Local(..)) | Referent::Outputs(_) | Referent::Calls(..) => {
                Reach::ANYTHING
            }
            Referent::Symbol(_) if depth > 2 * MODULE_DEPTH => Reach::ANYTHING,
            Referent::Symbol(symbol) => {
                if let Some(reach) = self.reached.get(&symbol) {
                    return *reach;
                }
                // This ends a cycle.
                self.reached.insert(symbol, Reach::ANYTHING);
                let reach = (self.graph.definition(symbol)).map_or(Reach::KNOWN, |(site, it)| {
                    self.reach(site, it.uses(), depth + 1)
                });
                self.reached.insert(symbol, reach);
                reach
            }
        }
    }

    fn document(&mut self, instance: usize, reference: &'f Reference) -> Option<Node> {
        let (found, name) = follow(&mut self.graph, Site::Resource(instance), reference)?;
        let found = &self.headings[found];
        (found.mode == Mode::Data && is_document(&found.type_name, name))
            .then(|| Node::Attribute(found.address.to_string(), name.into()))
    }
}

impl References {
    pub fn new<'a>(plan: &Plan<'a>, instances: &Instances<'a>) -> Self {
        let (headings, mut all) = (&plan.changes.headings, Self::default());
        let addresses = headings.iter().map(|it| &*it.address).enumerate();
        let mut follower = Follower {
            graph: Graph::new(&plan.configuration, None, addresses),
            headings,
            instances,
            reached: HashMap::default(),
        };
        for (instance, heading) in headings.iter().enumerate() {
            let declaration = follower.graph.declaration(instance);
            let Some(declaration) = declaration.filter(|_| !heading.is_routine) else {
                continue;
            };
            for name in declaration.config.expressions.keys() {
                let references = declaration.references(name);
                if references.is_empty() {
                    continue;
                }
                let documents = references.iter().map(|it| follower.document(instance, it));
                let referred = Referred {
                    documents: name
                        .contains("polic")
                        .then(|| documents.collect())
                        .flatten(),
                    reach: follower.reach(Site::Resource(instance), references, 0),
                };
                let key = (heading.address.to_string(), name.to_string());
                all.0.insert(key, referred);
            }
        }
        all
    }

    fn get(&self, change: &Change, name: &str) -> Option<&Referred> {
        self.0.get(&(change.address.to_string(), name.into()))
    }

    /// For an attribute with an unknown part. `None` if the provider computes that part.
    pub fn unknown_argument(
        &self,
        change: &Change,
        name: &str,
        schema: ValueSchema,
    ) -> Option<UnknownArgument> {
        let reach = self.get(change, name).map(|it| it.reach);
        let is_given = reach.is_some_and(|it| it.may_be_unknown)
            || is_never_computed(change.after().at(name), schema, name);
        is_given.then(|| UnknownArgument {
            name: name.into(),
            names_only_resources: reach.is_some_and(|it| it.has_only_resources),
        })
    }

    /// One document, or a list with as many unknown elements as it names documents.
    pub fn argument(&self, change: &Change, name: &str, needs: &mut Needs) -> Option<Known> {
        let documents = self.get(change, name)?.documents.as_ref()?;
        // `--stable` sorts references, and only the order of sources doesn't matter.
        (documents.len() == 1 || name == "source_policy_documents").then_some(())?;
        let mut documents = documents.iter().map(|it| needs.get(it.clone()));
        let mut filled = |planned: &Value| match planned {
            Value::Unknown(_) => documents.next(),
            known => Some(Constant::from(known)),
        };
        let value = match change.after().at(name) {
            Value::Array(all) => Constant::tuple(all.iter().map(filled).collect::<Option<_>>()?),
            // A list of unknown length, such as `compact` makes.
            _ if name.ends_with("_documents") => return None,
            planned => filled(planned)?,
        };
        documents.next().is_none().then(|| needs.derived(value))
    }
}

/// The attribute that a reference leads to, through variables and outputs that name nothing else.
fn follow<'a>(
    graph: &mut Graph<'a>,
    mut site: Site,
    mut reference: &'a Reference,
) -> Option<(usize, &'a str)> {
    for _ in 0..2 * MODULE_DEPTH {
        let (referent, path) = graph.resolve(site, [reference]).referents.pop()?;
        let symbol = match referent {
            _ if !path.is_empty() => return None,
            Referent::Instance(instance, attribute) => return Some((instance, attribute?)),
            Referent::Symbol(symbol @ (Symbol::Variable(..) | Symbol::Output(..))) => symbol,
            _ => return None,
        };
        let (outer, expression) = graph.definition(symbol)?;
        let mut uses = expression.uses().into_iter();
        (site, reference) = (outer, uses.next().filter(|_| uses.next().is_none())?);
    }
    None
}

/// Whether a block's member is unknown where only its source can have made it so. The old SDK
/// computes whole blocks, and no schema says which.
fn is_never_computed(value: &Value, block: ValueSchema, name: &str) -> bool {
    match block.member(name).0 {
        _ if value.is_wholly_known() || block.may_compute(name) => false,
        ValueSchema::Undescribed => false,
        inner @ ValueSchema::Blocks(..) => {
            let elements = value.elements().iter().map(|it| (it, inner.element(0)));
            elements.chain([(value, inner)]).any(|(object, schema)| {
                (object.members().iter()).any(|(name, it)| is_never_computed(it, schema, name))
            })
        }
        _ => true,
    }
}
