//! The state document.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::checks::Check;
use super::mask::{self, InSets};
use super::module::{Module, Tree};
use super::{Context, Rendered, StateModule, StateOutput, StateResource, StateView};
use crate::address::ModulePath;
use crate::error::Result;
use crate::parallel;
use crate::read::state::{Object, State};
use crate::value::stored::{self, Absent};
use crate::value::{Misfits, Type, Value};

/// What `show -json` prints for a state.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "State")]
pub struct StateDocument<'a> {
    format_version: &'static str,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    terraform_version: &'a str,
    /// Absent if the state has no resources and no outputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<StateValues<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checks: Vec<Check<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct StateValues<'a> {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    outputs: BTreeMap<String, StateOutput<'a>>,
    root_module: Module<'a>,
}

impl<'a> StateDocument<'a> {
    pub fn new(state: &'a State<'a>, context: Context) -> Result<Self> {
        Self::with_objects(state, |_| true, context)
    }

    pub(super) fn with_objects(
        state: &'a State<'a>,
        is_wanted: impl Fn(&Object) -> bool,
        context: Context,
    ) -> Result<Self> {
        let format_version = context.dialect.state_format_version();
        if state.is_empty() {
            return Ok(Self {
                format_version,
                terraform_version: "",
                values: None,
                checks: vec![],
            });
        }
        let tree = tree(state, is_wanted, context, |resource, scratch| {
            Rendered::new(&resource, context.dialect, scratch)
        })?;
        Ok(Self {
            format_version,
            terraform_version: &state.terraform_version,
            values: Some(StateValues {
                outputs: outputs(state, context)?,
                root_module: tree.build(usize::MAX, Module::new),
            }),
            checks: Check::list(&state.check_results, context.dialect)?,
        })
    }
}

impl<'a> StateView<'a> {
    pub fn new(state: &'a State<'a>, context: Context) -> Result<Self> {
        let tree = tree(state, |_| true, context, |resource, _| resource)?;
        let root = tree.build(usize::MAX, |_, resources, child_modules| StateModule {
            resources,
            child_modules,
        });
        Ok(Self {
            dialect: context.dialect,
            outputs: outputs(state, context)?,
            root,
        })
    }
}

fn tree<'a, R: Send>(
    state: &'a State<'a>,
    is_wanted: impl Fn(&Object) -> bool,
    context: Context,
    finish: impl Fn(StateResource<'a>, &mut Vec<u8>) -> R + Sync,
) -> Result<Tree<'a, R>> {
    let mut objects = state.objects(context.dialect)?;
    objects.retain(is_wanted);
    let resources = parallel::map_with(objects.len(), |index, scratch| {
        let object = &objects[index];
        let resource =
            resource(object, context).map_err(|error| error.within(&object.address_text))?;
        Ok(finish(resource, scratch))
    })?;
    let mut tree = Tree::new();
    for (object, resource) in objects.iter().zip(resources) {
        tree.resources(&object.address.module).push(resource);
    }
    // A resource with no instances still makes its module appear.
    for resource in state
        .resources
        .iter()
        .filter(|resource| resource.instances.is_empty())
    {
        tree.resources(&ModulePath::parse(&resource.module)?);
    }
    Ok(tree)
}

pub(super) fn resource<'a>(object: &Object<'a>, context: Context) -> Result<StateResource<'a>> {
    let (address, stored, dialect) = (&object.address, object.stored, context.dialect);
    let schema = context.schema(&object.provider, address);
    let is_current = stored.deposed.is_empty();
    if let Some(schema) =
        schema.filter(|schema| is_current && schema.version != stored.schema_version)
    {
        context.warnings.add(format!(
            "{} is stored at schema version {} and the provider's is {}; it is printed without an upgrade",
            address.type_name, stored.schema_version, schema.version
        ));
    }

    let mut misfits = Misfits::default();
    let values = object.attributes(schema, &mut misfits)?;
    let identity = object.identity(schema, &mut misfits)?;
    context.report(&object.provider, address.type_name, misfits);

    let block = schema
        .map(|schema| &schema.block)
        .filter(|_| dialect.state_masks_use_schema());
    let in_sets = if is_current {
        context.in_sets()
    } else {
        InSets::WholeSet
    };
    let mask = mask::sensitive(&values, &object.marks()?, block, in_sets);
    let has_identity_version = is_current || dialect.prints_deposed_identity_version();
    Ok(StateResource {
        address: object.address_text.clone().into(),
        mode: address.mode.name().into(),
        type_name: address.type_name.into(),
        name: address.name.into(),
        index: address.key.to_value(),
        provider_name: object.provider.clone(),
        schema_version: if is_current { stored.schema_version } else { 0 },
        values,
        sensitive_values: if dialect.prints_sensitive_values() {
            mask
        } else {
            Value::Null
        },
        depends_on: object.dependencies()?,
        tainted: stored.status == "tainted",
        deposed_key: stored.deposed.as_ref().into(),
        identity: context.identity(
            identity,
            has_identity_version.then(|| stored.identity_schema_version.unwrap_or(0)),
        ),
    })
}

fn outputs<'a>(
    state: &'a State<'a>,
    context: Context,
) -> Result<BTreeMap<String, StateOutput<'a>>> {
    let convert = |output: &'a crate::read::state::Output<'a>| -> Result<StateOutput<'a>> {
        let (mut value, ty) = (output.value.clone(), Type::from_value(&output.ty)?);
        stored::refine(&mut value, Some(&ty), Absent::Null, &mut Misfits::default())?;
        Ok(StateOutput {
            sensitive: output.sensitive,
            deprecated: if context.dialect.prints_deprecated_outputs() {
                output.deprecated.clone()
            } else {
                "".into()
            },
            value,
            ty: if context.dialect.prints_output_types() {
                ty.to_value()
            } else {
                Value::Null
            },
        })
    };
    let outputs = state.outputs.iter().map(|(name, output)| {
        Ok((
            name.clone(),
            convert(output).map_err(|error| error.within(format_args!("output {name:?}")))?,
        ))
    });
    outputs.collect()
}
