//! What can be said of the unknown values that a configuration sets: what they refer to.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::{Dependencies, Source};
use crate::address::reference::without_keys;
use crate::model::{Argument, Change, Plan};
use crate::schema::Schemas;
use crate::schema::value_schema::ValueSchema;
use crate::value::{Shape, Value, hole};

/// Stands for what a plan's JSON doesn't tell, such as the references in a local.
pub const UNTRACED: &str = "(untraced)";

/// More sources than this are named by their blocks, so that a splat stays short.
const MOST_NAMED: usize = 16;

/// The references of a plan's unknown values. Threads may share it.
pub struct Unknowns<'p> {
    dependencies: Mutex<Dependencies<'p>>,
    schemas: &'p Schemas,
}

impl<'p> Unknowns<'p> {
    /// Without `reads_sources`, a saved plan gives the same answers as its JSON.
    pub fn new(plan: &'p Plan, reads_sources: bool) -> Self {
        let extension = plan.extension.as_ref().filter(|_| reads_sources);
        Self {
            dependencies: Dependencies::with_extension(plan, extension).into(),
            schemas: &plan.origin.schemas,
        }
    }

    /// What an attribute refers to, if the configuration gives its value a part that is unknown
    /// or a nameless hole. `None` if only the provider leaves anything open.
    pub fn of_attribute(
        &self,
        change: &Change,
        name: &str,
        value: &Value,
    ) -> Option<Vec<Source<'p>>> {
        let has_hole =
            change.delta.inferred.iter().any(|it| it == name) && has_nameless_hole(value);
        if !has_hole && value.is_wholly_known() {
            return None;
        }
        let schema = ValueSchema::of(self.schemas.block(change.type_of()));
        let mut dependencies = self.dependencies.lock().expect("no holder panics");
        let declaration = dependencies.declaration(&change.address)?;
        let argument = declaration.config.expressions.get(name);
        let is_open = has_hole
            || declaration.sets(name) && is_given(value, schema.member(name).0)
            || argument.is_some_and(|it| is_written(value, it));
        let sources = is_open.then(|| dependencies.sources(&change.address, name))?;
        let is_left_null = sources.is_empty() && is_left_to_provider(value, schema, name, argument);
        (!is_left_null).then_some(sources)
    }

    /// The same for an output of the root module.
    pub fn of_output(&self, name: &str, value: &Value) -> Option<Vec<Source<'p>>> {
        let mut dependencies = self.dependencies.lock().expect("no holder panics");
        (!value.is_wholly_known() || has_nameless_hole(value))
            .then(|| dependencies.sources_of_output(name))
    }
}

/// Sources as holes name them. `shown` may hide the secrets in an address.
pub fn names(sources: &[Source], shown: impl Fn(&str) -> String) -> BTreeSet<String> {
    let name = |source: &Source| {
        let Source::Instance { address, attribute } = *source else {
            return UNTRACED.into();
        };
        let address = match sources.len() > MOST_NAMED && address.contains('[') {
            true => format!("{}[*]", without_keys(address)),
            false => shown(address),
        };
        let address = hole::name(&address).unwrap_or(address);
        attribute.map_or(address.clone(), |attribute| {
            format!("{address}.{attribute}")
        })
    };
    sources.iter().map(name).collect()
}

/// Makes an inferred value unknown again wherever its `after_unknown` mask says so.
pub fn forget_inferred(value: &mut Value, mask: &Value) {
    if mask.is_true() {
        *value = Value::unknown(Shape::Scalar);
    }
    for (index, (name, child)) in value.children_mut().enumerate() {
        forget_inferred(child, mask.elements().get(index).unwrap_or(mask.at(name)));
    }
}

pub fn has_nameless_hole(value: &Value) -> bool {
    let is_in = |text| hole::find(text).any(|(_, name)| name.is_none());
    value.as_str().is_some_and(is_in)
        || value.elements().iter().any(has_nameless_hole)
        || value.members().iter().any(|(_, it)| has_nameless_hole(it))
}

fn is_computed(value_schema: ValueSchema, name: &str) -> bool {
    matches!(value_schema, ValueSchema::Blocks(_, block) if block.attribute(name).is_some_and(|it| it.computed))
}

/// For an attribute that refers to nothing unknown: whether its argument is null, as a variable
/// often is, so that the provider computes it. One with no reference may call `uuid`.
pub fn is_left_to_provider(
    value: &Value,
    schema: ValueSchema,
    name: &str,
    argument: Option<&Argument>,
) -> bool {
    let expression = argument.and_then(Argument::as_expression);
    value.is_unknown()
        && is_computed(schema, name)
        && expression.is_some_and(|it| it.constant_value.is_some() || !it.references.is_empty())
}

/// Whether it has an unknown part that the provider can't have left so.
pub fn is_given(value: &Value, value_schema: ValueSchema) -> bool {
    let mut elements = value.elements().iter().enumerate();
    value.is_unknown()
        || elements.any(|(index, element)| is_given(element, value_schema.element(index)))
        || value.members().iter().any(|(name, member)| {
            !is_computed(value_schema, name) && is_given(member, value_schema.member(name).0)
        })
}

/// Whether an argument with a reference, in a nested block or not, has an unknown value.
fn is_written(value: &Value, argument: &Argument) -> bool {
    let bodies = match argument {
        Argument::Expression(it) => return value.is_unknown() && !it.references.is_empty(),
        Argument::Block(body) => std::slice::from_ref(body),
        Argument::Blocks(bodies) => bodies,
        Argument::Other(_) => &[],
    };
    let members = value
        .elements()
        .iter()
        .chain([value])
        .flat_map(Value::members);
    (members.filter(|(_, member)| !member.is_wholly_known())).any(|(name, member)| {
        (bodies.iter().filter_map(|body| body.get(&**name))).any(|it| is_written(member, it))
    })
}
