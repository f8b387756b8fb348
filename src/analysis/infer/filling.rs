//! Lines a planned value up with what its source gives, to fill in its unknown parts.

use crate::hcl::{Clue, Constant, Hole};
use crate::schema::value_schema::ValueSchema;
use crate::value::{Path, Step, Type, Value, hole};

/// Matching the elements of a set takes quadratic time, so a larger one is left as it is.
const LARGEST_SET: usize = 500;

/// What an unknown part will be.
pub struct Fill {
    pub path: Path,
    pub value: Constant,
}

/// In the order of the value's parts.
pub fn fills(planned: &Value, source: &Constant, schema: ValueSchema) -> Vec<Fill> {
    let mut found = Vec::new();
    collect(planned, source, schema, &mut Path::default(), &mut found);
    found
}

fn collect(
    planned: &Value,
    source: &Constant,
    schema: ValueSchema,
    path: &mut Path,
    out: &mut Vec<Fill>,
) {
    let mut below = |step: Step, planned: &Value, source: &Constant, schema| {
        path.0.push(step);
        collect(planned, source, schema, path, out);
        path.0.pop();
    };
    match (planned, source) {
        // The provider computes what is null in the source.
        (_, Constant::Null(_)) => {}
        (Value::Unknown(_), _) if !source.is_opaque() => out.push(Fill {
            path: path.clone(),
            value: source.clone(),
        }),
        (Value::Object(members), Constant::Mapping(_, sources)) => {
            for (name, member) in members.iter().filter(|it| !it.1.is_wholly_known()) {
                if let Some(source) = sources.get(&**name) {
                    below(
                        Step::Name(name.to_string()),
                        member,
                        source,
                        schema.member(name).0,
                    );
                }
            }
        }
        // With no schema, a single block is read as a list of one.
        (Value::Object(_), Constant::Sequence(_, items)) if items.len() == 1 => {
            collect(planned, &items[0], schema, path, out)
        }
        (Value::Array(elements), Constant::Sequence(_, items)) => {
            let is_ordered = !schema.is_set()
                && !matches!(schema, ValueSchema::Undescribed | ValueSchema::Untyped)
                || !schema.is_set()
                    && !source.is_unsettled_set()
                    && elements.iter().zip(&**items).all(|(a, b)| fits(a, b, true));
            let partners = match is_ordered || elements.len() == 1 {
                true if elements.len() == items.len() => (0..items.len()).map(Some).collect(),
                true => Vec::new(),
                false => partners(elements, items),
            };
            for (index, partner) in partners.into_iter().enumerate() {
                if let Some(partner) = partner {
                    below(
                        Step::Index(index),
                        &elements[index],
                        &items[partner],
                        schema.element(index),
                    );
                }
            }
        }
        _ => {}
    }
}

/// For each element of a set, the source's element that it was planned from, if only one can be.
fn partners(planned: &[Value], sources: &[Constant]) -> Vec<Option<usize>> {
    let mut partners = vec![None; planned.len()];
    if planned.len().max(sources.len()) > LARGEST_SET {
        return partners;
    }
    let mut candidates = Vec::from_iter(planned.iter().map(|element| {
        Vec::from_iter((0..sources.len()).filter(|&at| fits(element, &sources[at], false)))
    }));
    let mut is_taken = vec![false; sources.len()];
    loop {
        // Elements that are equal as planned can take their candidates in any order.
        let open = Vec::from_iter((0..planned.len()).filter(|&at| partners[at].is_none()));
        let mut has_settled = false;
        for &at in &open {
            candidates[at].retain(|&source| !is_taken[source]);
            let alike = open.iter().filter(|&&other| {
                partners[other].is_none() && are_alike(&planned[other], &planned[at])
            });
            let alike = Vec::from_iter(alike.copied());
            if partners[at].is_none() && alike.len() == candidates[at].len() {
                for (element, &source) in alike.into_iter().zip(&candidates[at]) {
                    (partners[element], is_taken[source], has_settled) = (Some(source), true, true);
                }
            }
        }
        if !has_settled {
            return partners;
        }
    }
}

fn are_alike(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Unknown(_), Value::Unknown(_))) || a == b
}

/// Whether the provider may have planned one from the other. It fills in defaults, and the old SDK
/// changes the case of some words. Inside an element, the source may have what we can't evaluate.
fn fits(planned: &Value, source: &Constant, is_inside: bool) -> bool {
    match (planned, source) {
        (Value::Unknown(_), _) => true,
        (_, Constant::Null(_)) => is_inside || planned.is_null(),
        (_, Constant::Unknown(..)) => is_inside && source.is_opaque(),
        (Value::Object(_), Constant::Mapping(_, members)) => {
            (members.iter()).all(|(name, it)| fits(planned.at(name), it, true))
        }
        (Value::Array(elements), Constant::Sequence(_, items)) => {
            elements.len() <= items.len()
                && (items.len() > LARGEST_SET
                    || items
                        .iter()
                        .all(|item| elements.iter().any(|it| fits(it, item, true))))
        }
        (Value::Null, Constant::Sequence(..) | Constant::Mapping(..)) => {
            source.children().next().is_none()
        }
        _ => {
            let [a, b] = [&Constant::from(planned), source].map(|it| it.convert(&Type::String));
            let [a, b] = [&a, &b].map(|it| it.as_ref().map(|it| it.as_str().unwrap_or_default()));
            a.zip(b).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        }
    }
}

/// An attribute as a reference gets it. Each unknown part that has no fill is a hole that names it.
pub fn named(
    planned: &Value,
    schema: ValueSchema,
    address: &str,
    attribute: &str,
    fills: Vec<Fill>,
) -> Constant {
    let mut namer = Namer {
        address,
        path: Path(vec![Step::Name(attribute.into())]),
        fills: fills.into_iter().peekable(),
    };
    let ty = schema.ty();
    let value = namer.constant(planned, &ty, true);
    value.convert(&ty).unwrap_or(value)
}

struct Namer<'n> {
    address: &'n str,
    path: Path,
    fills: std::iter::Peekable<std::vec::IntoIter<Fill>>,
}

impl Namer<'_> {
    /// An element of a set has no name.
    fn constant(&mut self, planned: &Value, ty: &Type, has_name: bool) -> Constant {
        let mut below = |step: Step, value: &Value, inner: Option<&Type>| {
            self.path.0.push(step);
            let has_name = has_name && !matches!(ty, Type::Set(_));
            let constant = self.constant(value, inner.unwrap_or(&Type::Dynamic), has_name);
            self.path.0.pop();
            constant
        };
        match planned {
            Value::Array(elements) => {
                let inner = |index| {
                    ty.children().nth(if matches!(ty, Type::Tuple(_)) {
                        index
                    } else {
                        0
                    })
                };
                let items = elements.iter().enumerate();
                Constant::tuple(
                    items
                        .map(|(index, it)| below(Step::Index(index), it, inner(index)))
                        .collect(),
                )
            }
            Value::Object(members) => {
                let inner = |name: &str| {
                    if let Type::Map(element) = ty {
                        Some(&**element)
                    } else {
                        ty.member(name)
                    }
                };
                let members = members.iter();
                Constant::object(
                    members
                        .map(|(name, it)| {
                            (
                                (&**name).into(),
                                below(Step::Name(name.to_string()), it, inner(name)),
                            )
                        })
                        .collect(),
                )
            }
            Value::Unknown(_) => {
                if let Some(fill) = self.fills.next_if(|it| it.path.0 == self.path.0[1..]) {
                    return fill.value;
                }
                let is_identifier =
                    matches!(&self.path.0[..], [Step::Name(name)] if name == "id" || name == "arn");
                let name =
                    hole::name(&format!("{}.{}", self.address, self.path)).filter(|_| has_name);
                let ty = if is_identifier && *ty == Type::Dynamic {
                    &Type::String
                } else {
                    ty
                };
                Constant::Unknown(
                    ty.clone(),
                    Clue::Named(Hole {
                        name: name.map(Into::into),
                        is_identifier: is_identifier && *ty == Type::String,
                    }),
                )
            }
            known => Constant::from(known),
        }
    }
}
