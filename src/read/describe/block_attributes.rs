//! Attributes written as blocks. Providers built on the old SDK let a list or set of objects be
//! written either way, and the engines print the blocks as one expression.

use std::collections::BTreeMap;

use super::expressions::{Described, Describer};
use crate::dialect::Dialect;
use crate::hcl::{Attribute, Body, Constant, Outcome};
use crate::model::{Argument, Expressions};
use crate::schema::{self, AttributeKind};
use crate::value::Type;

type Members = [(String, Type)];

pub(super) fn takes_blocks(attribute: &schema::Attribute) -> bool {
    matches!(&attribute.kind, AttributeKind::Typed(declared) if block_members(declared).is_some())
}

/// Adds an expression for each such attribute of `body`.
pub(super) fn add(
    describer: &mut Describer,
    expressions: &mut Expressions<'static>,
    body: &Body,
    schema: &schema::Block,
) -> Described<()> {
    let dialect = describer.dialect;
    let mut written: BTreeMap<&str, (&Members, Vec<&Body>)> = BTreeMap::new();
    for block in body
        .blocks
        .iter()
        .filter(|block| !expressions.contains_key(&block.name))
    {
        if let Some(AttributeKind::Typed(declared)) =
            schema.attribute(&block.name).map(|found| &found.kind)
            && let Some(members) = block_members(declared)
        {
            written
                .entry(&block.name)
                .or_insert((members, Vec::new()))
                .1
                .push(&block.body);
        }
    }
    if written.is_empty()
        || !dialect.prints_attributes_written_as_blocks()
        || !is_legacy(schema, dialect)
    {
        return Ok(());
    }
    for (name, (members, bodies)) in written {
        let mut error = None;
        let value = fold(describer, &bodies, members, &mut error)?;
        // The engines visit a block's arguments in random order, and never its nested blocks.
        let arguments = bodies.iter().flat_map(|body| &body.attributes);
        let parts: Vec<&Attribute> = arguments
            .filter(|found| members.iter().any(|(name, _)| *name == found.name))
            .collect();
        let expression = describer.describe(&Outcome { value, error }, &parts);
        expressions.insert(name.into(), Argument::Expression(expression));
    }
    Ok(())
}

/// One object for each block, with every member converted to its type, or null if it is not set.
fn fold(
    describer: &mut Describer,
    bodies: &[&Body],
    members: &Members,
    error: &mut Option<&'static str>,
) -> Described<Constant> {
    const MISFIT: &str = "the block does not fit its type";
    let allows_blocks = members.iter().all(|(_, member)| is_legacy_type(member));
    let mut objects = Vec::new();
    for body in bodies {
        let mut object = BTreeMap::new();
        let mut used = 0;
        for (name, declared) in members {
            let blocks = body.blocks.iter().filter(|block| block.name == *name);
            let nested: Vec<&Body> = blocks.map(|block| &block.body).collect();
            let value = match (body.attribute(name), block_members(declared)) {
                (Some(attribute), _) => {
                    let outcome = describer.fold(attribute)?;
                    used += 1;
                    *error = error.or(outcome.error);
                    outcome.value
                }
                (None, Some(inner)) if allows_blocks && !nested.is_empty() => {
                    used += nested.len();
                    fold(describer, &nested, inner, error)?
                }
                _ => Constant::NULL,
            };
            let converted = value.convert(declared);
            *error = error.or(converted.is_none().then_some(MISFIT));
            object.insert(
                name.as_str().into(),
                converted.unwrap_or_else(|| Constant::unknown(declared.clone())),
            );
        }
        // A `dynamic` block is one thing that is left over.
        if used < body.attributes.len() + body.blocks.len() {
            error.get_or_insert(MISFIT);
        }
        objects.push(Constant::object(object));
    }
    Ok(Constant::tuple(objects))
}

/// The members of each object, if this is a list or set of objects.
fn block_members(declared: &Type) -> Option<&Members> {
    let (Type::List(element) | Type::Set(element)) = declared else {
        return None;
    };
    let Type::Object(members) = &**element else {
        return None;
    };
    Some(members)
}

/// Whether the old SDK could have made this schema.
fn is_legacy(schema: &schema::Block, dialect: Dialect) -> bool {
    let mut attributes = schema.attributes.iter();
    attributes.all(
        |found| matches!(&found.kind, AttributeKind::Typed(declared) if is_legacy_type(declared)),
    ) && schema.blocks.iter().all(|nested| {
        !(nested.computed && dialect.computed_blocks_forbid_attributes_as_blocks())
            && is_legacy(&nested.block, dialect)
    })
}

fn is_legacy_type(declared: &Type) -> bool {
    match declared {
        Type::Tuple(_) | Type::Object(_) => false,
        Type::List(element) | Type::Set(element) | Type::Map(element) => match &**element {
            Type::Object(_) => !matches!(declared, Type::Map(_)),
            Type::List(inner) | Type::Set(inner) | Type::Map(inner) => inner.is_primitive(),
            _ => true,
        },
        _ => true,
    }
}
