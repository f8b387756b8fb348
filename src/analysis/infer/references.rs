//! What a plan's JSON tells without sources: which policies are deferred documents.
//!
//! It lists what an expression refers to, and not what it does with that: `a.b.arn` reads the same
//! as `"${a.b.arn}/*"`. So only a policy that refers to nothing but a document is taken to be it.

use foldhash::HashMap;

use super::documents::is_document;
use super::nodes::{Known, Needs, Node};
use crate::address::{Mode, Reference};
use crate::analysis::graph::{Graph, Referent, Site, Symbol};
use crate::hcl::Constant;
use crate::limits::MODULE_DEPTH;
use crate::model::{Action, Change, Plan};
use crate::value::Value;

/// By an instance's address and attribute: the documents that it refers to, in their order.
#[derive(Default)]
pub struct DocumentUses(HashMap<(String, String), Vec<Node>>);

impl DocumentUses {
    pub fn new(plan: &Plan) -> Self {
        let (headings, mut uses) = (&plan.changes.headings, Self::default());
        if !headings.iter().any(|it| it.action == Action::Read) {
            return uses;
        }
        let instances = headings.iter().map(|it| &*it.address).enumerate();
        let mut graph = Graph::new(&plan.configuration, None, instances);
        for (instance, heading) in headings.iter().enumerate() {
            let declaration = graph.declaration(instance).filter(|_| !heading.is_routine);
            let arguments = declaration.iter().flat_map(|it| &it.config.expressions);
            for (name, argument) in arguments.filter(|it| it.0.contains("polic")) {
                let references = argument.as_expression().into_iter();
                let documents = references.flat_map(|it| it.uses()).map(|reference| {
                    let (found, name) = follow(&mut graph, Site::Resource(instance), reference)?;
                    let found = &headings[found];
                    (found.mode == Mode::Data && is_document(&found.type_name, name))
                        .then(|| Node::Attribute(found.address.to_string(), name.into()))
                });
                if let Some(documents) = documents.collect() {
                    let key = (heading.address.to_string(), name.to_string());
                    uses.0.insert(key, documents);
                }
            }
        }
        uses
    }

    /// One document, or a list with as many unknown elements as it names documents.
    pub fn argument(&self, change: &Change, name: &str, needs: &mut Needs) -> Option<Known> {
        let documents = self.0.get(&(change.address.to_string(), name.into()))?;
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
        let mut uses = expression.uses();
        (site, reference) = (outer, uses.next().filter(|_| uses.next().is_none())?);
    }
    None
}
