//! A state file to the model's [`State`].

use std::sync::{Arc, Once};

use super::{Instance, Object, Output as StoredOutput, StateFile};
use crate::address::ModulePath;
use crate::error::Result;
use crate::limits::Budget;
use crate::model::mask::{self, InSets};
use crate::model::{Detail, Heading, Items, Output, Resource, State, StateValues};
use crate::read::tree::Tree;
use crate::read::{Context, checks};
use crate::value::stored::{self, Absent};
use crate::value::{Misfits, Text, Type, Value};

/// What listing an object takes, apart from its names.
const BYTES_PER_OBJECT: usize = 512;

impl<'a> StateFile<'a> {
    /// `is_repeated` says whether a change has the same values as an object.
    pub fn into_model(
        self,
        context: &Context<'a>,
        is_repeated: impl Fn(&Object) -> bool,
    ) -> Result<State<'a>> {
        let dialect = context.dialect;
        let empty = State {
            format_version: dialect.state_format_version().into(),
            origin: context.origin(),
            ..State::default()
        };
        if self.is_empty() {
            return Ok(empty);
        }
        let instances = || {
            self.resources
                .iter()
                .flat_map(|resource| &resource.instances)
        };
        let budget = Budget::of_state(instances().map(|instance| instance.text.len()).sum());
        for resource in &self.resources {
            let names = [
                &resource.module,
                &resource.type_name,
                &resource.name,
                &resource.provider,
            ];
            let each = BYTES_PER_OBJECT + 4 * names.iter().map(|name| name.len()).sum::<usize>();
            budget.spend(each.saturating_mul(resource.instances.len()) as u64);
        }
        budget.check()?;
        let (mut tree, mut listed) = (Tree::new(), Vec::new());
        for (position, object) in self.objects(dialect)?.into_iter().enumerate() {
            let (resource, instance) = object.position;
            let heading = Heading {
                is_routine: is_repeated(&object) && !object.stored.has_marks(),
                address: object.address_text.into(),
                deposed: self.resources[resource].instances[instance].deposed.clone(),
                provider: object.provider.into_owned().into(),
                mode: object.address.mode,
                type_name: self.resources[resource].type_name.clone(),
                position,
                ..Heading::default()
            };
            listed.push((heading.clone(), object.position, Once::new()));
            tree.resources(&object.address.module).push(heading);
        }
        // A resource with no instances still makes its module appear.
        for resource in self
            .resources
            .iter()
            .filter(|resource| resource.instances.is_empty())
        {
            tree.resources(&ModulePath::parse(&resource.module)?);
        }
        let outputs = self.outputs.iter().map(|(name, stored)| {
            let output = output(stored, context)
                .map_err(|error| error.within(format_args!("output {name:?}")));
            Ok((name.clone(), output?))
        });
        let (outputs, checks) = (
            outputs.collect::<Result<_>>()?,
            checks::list(&self.check_results, dialect)?,
        );

        let (file, context) = (Arc::new((self.resources, listed)), context.clone());
        let same_file = file.clone();
        let items = Items::with_details(Vec::new(), move |position, detail| {
            let (heading, (resource, instance), weighed) = &file.1[position];
            budget.check()?;
            let resource = &file.0[*resource];
            let (resource, added) = self::resource(
                heading,
                &resource.name,
                &resource.instances[*instance],
                detail,
                &context,
            )
            .map_err(|error| error.within(&heading.address))?;
            weighed.call_once(|| budget.spend((added * size_of::<Value>()) as u64));
            Ok(resource)
        });
        let items = items.with_stored(move |position| {
            let (_, (resource, instance), _) = same_file.1[position];
            same_file.0[resource].instances[instance]
                .text
                .as_bytes()
                .into()
        });
        Ok(State {
            engine_version: self.terraform_version,
            values: Some(StateValues {
                outputs,
                root: tree.build(usize::MAX, &items),
                ..StateValues::default()
            }),
            checks,
            ..empty
        })
    }
}

/// Also returns how many values the file didn't spell out.
fn resource<'a>(
    heading: &Heading<'a>,
    name: &Text<'a>,
    stored: &Instance<'a>,
    detail: Detail,
    context: &Context,
) -> Result<(Resource<'a>, usize)> {
    let (dialect, schema) = (context.dialect, context.schema(heading.type_of()));
    let is_current = stored.deposed.is_empty();
    if let Some(schema) =
        schema.filter(|schema| is_current && schema.version != stored.schema_version)
    {
        context.warnings.add(format!(
            "{} is stored at schema version {} and the provider's is {}; it is printed without an upgrade",
            heading.type_name, stored.schema_version, schema.version
        ));
    }

    let mut misfits = Misfits::default();
    let values = stored.attributes(schema, &mut misfits)?;
    let identity = Some(stored.identity(schema, &mut misfits)?)
        .filter(|identity| !identity.is_null() && dialect.prints_identities());
    let block = schema
        .map(|schema| &schema.block)
        .filter(|_| dialect.state_masks_use_schema());
    let in_sets = if is_current {
        context.in_sets()
    } else {
        InSets::WholeSet
    };
    let is_whole = detail == Detail::Whole;
    let may_mark = stored.has_marks() || block.is_some_and(|block| block.has_sensitive);
    let sensitive = match is_whole || may_mark {
        true => mask::sensitive(&values, &stored.marks()?, block, in_sets),
        false => Value::Null,
    };
    let has_identity_version =
        identity.is_some() && (is_current || dialect.prints_deposed_identity_version());
    let added = misfits.added;
    let resource = Resource {
        address: heading.address.clone(),
        mode: heading.mode,
        type_name: heading.type_name.clone(),
        name: name.clone(),
        index: Some(stored.index_key.clone()).filter(|key| !key.is_null()),
        provider: heading.provider.clone(),
        schema_version: if is_current { stored.schema_version } else { 0 },
        values: if values.has_known_member() {
            values
        } else {
            Value::Null
        },
        sensitive,
        depends_on: if is_whole {
            stored.dependencies()?
        } else {
            Vec::new()
        },
        is_tainted: stored.status == "tainted",
        deposed: stored.deposed.clone(),
        identity_version: has_identity_version.then(|| stored.identity_schema_version.unwrap_or(0)),
        identity: identity.filter(Value::has_known_member).unwrap_or_default(),
        fits_schema: context.report(heading.type_of(), misfits),
        hides_mask: !dialect.prints_sensitive_values(),
        ..Resource::default()
    };
    Ok((resource, added))
}

fn output<'a>(stored: &StoredOutput<'a>, context: &Context) -> Result<Output<'a>> {
    let (mut value, ty, dialect) = (
        stored.value.clone(),
        Type::from_value(&stored.ty)?,
        context.dialect,
    );
    stored::refine(&mut value, Some(&ty), Absent::Null, &mut Misfits::default())?;
    Ok(Output {
        is_sensitive: stored.sensitive,
        deprecated: if dialect.prints_deprecated_outputs() {
            stored.deprecated.clone()
        } else {
            "".into()
        },
        value,
        ty: if dialect.prints_output_types() {
            ty.to_value()
        } else {
            Value::Null
        },
        ..Output::default()
    })
}
