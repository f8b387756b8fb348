//! The masks that mirror a value: which parts are unknown, and which are sensitive.

use crate::schema::{Block, Member, Nesting};
use crate::value::{Marks, Path, Shape, Step, Value};

/// `true` where the value is unknown. Objects leave out their `false` members.
pub fn unknown<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Unknown(_) => Value::Bool(true),
        Value::Array(elements) => Value::Array(elements.iter().map(unknown).collect()),
        Value::Object(_) => object(value, |_, member| unknown(member)),
        _ => Value::Bool(false),
    }
}

fn object<'a>(value: &Value<'a>, mut mask: impl FnMut(&str, &Value<'a>) -> Value<'a>) -> Value<'a> {
    let members = value
        .members()
        .iter()
        .filter_map(|(name, member)| match mask(name, member) {
            Value::Bool(false) => None,
            mask => Some((name.clone(), mask)),
        });
    Value::Object(members.collect())
}

/// The sensitivity mask of a value with no secret in it, which still has the value's shape.
#[inline]
fn unmarked<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Array(elements) => Value::Array(elements.iter().map(unmarked).collect()),
        Value::Object(_) => object(value, |_, member| unmarked(member)),
        Value::Unknown(unknown) if unknown.shape == Shape::Array => Value::Array(Vec::new()),
        Value::Unknown(unknown) if unknown.shape == Shape::Object => Value::Object(Vec::new()),
        _ => Value::Bool(false),
    }
}

/// Marks the part of a value at a path as sensitive.
pub fn mark(mask: &mut Value, value: &Value, steps: &[Step]) {
    match (steps.split_first(), value) {
        _ if mask.is_true() => {}
        (Some((Step::Name(name), rest)), Value::Object(_)) => {
            if !matches!(mask, Value::Object(_)) {
                *mask = Value::Object(Vec::new());
            }
            let mut inner = mask.remove(name).unwrap_or_default();
            mark(&mut inner, value.at(name), rest);
            mask.insert(name.clone(), inner);
        }
        (Some((&Step::Index(index), rest)), Value::Array(elements)) if index < elements.len() => {
            let mut masks = mask.elements().to_vec();
            masks.resize(elements.len(), Value::Bool(false));
            mark(&mut masks[index], &elements[index], rest);
            *mask = Value::Array(masks);
        }
        _ => *mask = Value::Bool(true),
    }
}

/// What a secret inside a set makes sensitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InSets {
    WholeSet,
    Member,
}

/// `true` where the stored marks, or the schema if one is given, call the value sensitive.
pub fn sensitive<'a>(
    value: &Value<'a>,
    marks: &Marks<'a>,
    schema: Option<&Block>,
    in_sets: InSets,
) -> Value<'a> {
    in_sets.mask(
        value,
        Some(marks),
        schema.map(|block| (Nesting::Single, block)),
    )
}

impl InSets {
    fn mask<'a>(
        self,
        value: &Value<'a>,
        marks: Option<&Marks<'a>>,
        schema: Option<(Nesting, &Block)>,
    ) -> Value<'a> {
        if marks.is_some_and(|marks| marks.marked) {
            return Value::Bool(true);
        }
        let schema = schema.filter(|(_, block)| block.has_sensitive);
        if marks.is_none() && schema.is_none() {
            return unmarked(value);
        }
        match value {
            Value::Array(elements) => self.elements(elements, marks, schema),
            Value::Object(_) => object(value, |name, member| {
                let marks = marks.and_then(|marks| marks.member(name));
                match schema {
                    Some((Nesting::Map, block)) => {
                        self.mask(member, marks, Some((Nesting::Single, block)))
                    }
                    Some((_, block)) => self.attribute(name, member, marks, block),
                    None => self.mask(member, marks, None),
                }
            }),
            _ => unmarked(value),
        }
    }

    #[inline]
    fn attribute<'a>(
        self,
        name: &str,
        value: &Value<'a>,
        marks: Option<&Marks<'a>>,
        block: &Block,
    ) -> Value<'a> {
        let nested = match block.attribute(name) {
            Some(attribute) if attribute.sensitive => return Value::Bool(true),
            Some(attribute) => Member::Attribute(attribute).body(),
            None => block.block(name).map(Member::Block).and_then(Member::body),
        };
        self.mask(value, marks, nested)
    }

    fn elements<'a>(
        self,
        elements: &[Value<'a>],
        marks: Option<&Marks<'a>>,
        schema: Option<(Nesting, &Block)>,
    ) -> Value<'a> {
        let mut is_set = matches!(schema, Some((Nesting::Set, _)));
        let masks = elements.iter().enumerate().map(|(index, element)| {
            let by_value = marks.and_then(|marks| marks.set_element(element));
            is_set |= by_value.is_some();
            let marks = by_value.or_else(|| marks?.list_element(index));
            self.mask(
                element,
                marks,
                schema.map(|(_, block)| (Nesting::Single, block)),
            )
        });
        let masks = Value::Array(masks.collect());
        if is_set && self == Self::WholeSet && any_true(&masks) {
            Value::Bool(true)
        } else {
            masks
        }
    }
}

/// Adds what the schema calls sensitive to a mask from a release that left that out.
pub fn complete<'a>(
    mask: &mut Value<'a>,
    value: &Value<'a>,
    schema: Option<&Block>,
    in_sets: InSets,
) {
    fn merge<'a>(mask: &mut Value<'a>, more: Value<'a>) {
        match (&mut *mask, more) {
            (Value::Bool(true), _) => {}
            (_, more) if !any_true(&more) => {}
            (Value::Array(masks), Value::Array(more)) => {
                masks.resize(masks.len().max(more.len()), Value::Bool(false));
                masks
                    .iter_mut()
                    .zip(more)
                    .for_each(|(mask, more)| merge(mask, more));
            }
            (Value::Object(_), Value::Object(more)) => {
                let mut added = Vec::new();
                for (name, more) in more {
                    match mask.get_mut(&name) {
                        Some(mask) => merge(mask, more),
                        None => added.push((name, more)),
                    }
                }
                *mask = Value::object([mask.members(), &added].concat());
            }
            (_, more) => *mask = more,
        }
    }
    if schema.is_some_and(|block| block.has_sensitive) {
        merge(mask, sensitive(value, &Marks::default(), schema, in_sets));
    }
}

/// Whether a mask marks the value at a path, a value around it, or a part of it.
pub fn covers(mask: &Value, path: &Path) -> bool {
    let inner = path.steps().iter().try_fold(mask, |mask, step| {
        if mask.is_true() {
            Some(mask)
        } else {
            mask.step(step)
        }
    });
    inner.is_some_and(any_true)
}

/// Whether a mask marks anything at all.
pub fn any_true(mask: &Value) -> bool {
    mask.is_true()
        || mask.elements().iter().any(any_true)
        || mask.members().iter().any(|(_, member)| any_true(member))
}

/// The mask of a `terraform_data`'s `output`, given the resource's. The engines copy `input` there without its marks.
pub fn of_output<'m, 'a>(mask: &'m Value<'a>) -> &'m Value<'a> {
    match (mask.at("input"), mask.at("output")) {
        (input, output) if output.is_true() || !any_true(input) => output,
        (input, _) => input,
    }
}
