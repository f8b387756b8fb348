//! Type constraints, as a variable's `type` writes them, with `optional` attributes and defaults.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::constant::{Collection, Constant};
use super::evaluate::{Evaluator, Failure};
use super::syntax::{Expression, Kind};
use crate::value::{Type, Value};

#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    /// `any` or a primitive.
    Simple(Type),
    Collection(Collection, Box<Constraint>),
    Tuple(Vec<Constraint>),
    Object(BTreeMap<Arc<str>, Member>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    constraint: Constraint,
    optional: bool,
    default: Option<Constant>,
}

/// Whether `optional` attributes that are unset take their defaults or stay null.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    Apply,
    Ignore,
}

impl Constraint {
    pub(crate) const ANY: Constraint = Constraint::Simple(Type::Dynamic);

    /// `None` if the expression is not a type. A bare `list` or `map` is a collection of `any`.
    pub(crate) fn read(expression: &Expression, evaluator: &mut Evaluator) -> Option<Constraint> {
        expression.unquoted(|expression| match expression.keyword() {
            Some("list") => Some(Constraint::Collection(
                Collection::List,
                Box::new(Self::ANY),
            )),
            Some("map") => Some(Constraint::Collection(Collection::Map, Box::new(Self::ANY))),
            _ => Constraint::read_type(expression, evaluator),
        })
    }

    pub(super) fn read_type(
        expression: &Expression,
        evaluator: &mut Evaluator,
    ) -> Option<Constraint> {
        let Kind::Call(call) = &expression.kind else {
            return Some(Constraint::Simple(match expression.keyword()? {
                "any" => Type::Dynamic,
                "bool" => Type::Bool,
                "number" => Type::Number,
                "string" => Type::String,
                _ => return None,
            }));
        };
        let [argument] = call.arguments.as_slice() else {
            return None;
        };
        let collection = match call.name.as_str() {
            "list" => Collection::List,
            "set" => Collection::Set,
            "map" => Collection::Map,
            "tuple" => {
                let elements = argument
                    .elements()?
                    .iter()
                    .map(|each| Self::read_type(each, evaluator));
                return elements.collect::<Option<_>>().map(Constraint::Tuple);
            }
            "object" => {
                let mut members = BTreeMap::new();
                for (name, value) in argument.members()? {
                    members.insert(
                        super::constant::normalized(&name),
                        Member::read(value, evaluator)?,
                    );
                }
                return Some(Constraint::Object(members));
            }
            _ => return None,
        };
        Some(Constraint::Collection(
            collection,
            Box::new(Self::read_type(argument, evaluator)?),
        ))
    }

    pub(crate) fn is_any(&self) -> bool {
        matches!(self, Constraint::Simple(Type::Dynamic))
    }

    /// The JSON form of a type, where an object lists its optional attributes third.
    pub(crate) fn to_value(&self) -> Value<'static> {
        let text = |text: &str| Value::String(text.to_owned().into());
        Value::Array(match self {
            Constraint::Simple(ty) => return ty.to_value(),
            Constraint::Collection(Collection::List, element) => {
                vec![text("list"), element.to_value()]
            }
            Constraint::Collection(Collection::Set, element) => {
                vec![text("set"), element.to_value()]
            }
            Constraint::Collection(Collection::Map, element) => {
                vec![text("map"), element.to_value()]
            }
            Constraint::Tuple(elements) => {
                vec![
                    text("tuple"),
                    Value::Array(elements.iter().map(Self::to_value).collect()),
                ]
            }
            Constraint::Object(members) => {
                let types = members
                    .iter()
                    .map(|(name, member)| (name.to_string().into(), member.constraint.to_value()));
                let optional = members.iter().filter(|(_, member)| member.optional);
                let optional: Vec<_> = optional.map(|(name, _)| text(name)).collect();
                let mut parts = vec![text("object"), Value::Object(types.collect())];
                parts.extend((!optional.is_empty()).then_some(Value::Array(optional)));
                parts
            }
        })
    }

    /// Converts a value to this type. `None` if it does not fit.
    pub(crate) fn conform(
        &self,
        value: &Constant,
        defaults: Defaults,
        evaluator: &mut Evaluator,
    ) -> Result<Option<Constant>, Failure> {
        Ok(self
            .complete(value, defaults, evaluator)?
            .convert(&self.ty()))
    }

    fn ty(&self) -> Type {
        match self {
            Constraint::Simple(ty) => ty.clone(),
            Constraint::Collection(collection, element) => collection.of(element.ty()),
            Constraint::Tuple(elements) => Type::Tuple(elements.iter().map(Self::ty).collect()),
            Constraint::Object(members) => {
                let types = members
                    .iter()
                    .map(|(name, member)| (name.to_string(), member.constraint.ty()));
                Type::Object(types.collect())
            }
        }
    }

    /// Fills in the optional attributes, so that a plain conversion can do the rest.
    fn complete(
        &self,
        value: &Constant,
        defaults: Defaults,
        evaluator: &mut Evaluator,
    ) -> Result<Constant, Failure> {
        // Defaults within defaults can multiply.
        evaluator.spend(1)?;
        Ok(match (self, value) {
            _ if !self.has_optional() => evaluator.weighed(value)?,
            // With its defaults, it is no longer what its hole names.
            _ if value.is_unknown() || value.is_unsettled_set() => {
                Constant::unknown(self.complete_type(&value.ty()))
            }
            (
                Constraint::Collection(_, element),
                Constant::Sequence(Some((collection, ty)), _)
                | Constant::Mapping(Some((collection, ty)), _),
            ) if value.children().next().is_none() => {
                let uniform = Some((*collection, Arc::new(element.complete_type(ty))));
                evaluator.weighed(&match collection {
                    Collection::Map => Constant::Mapping(uniform, Arc::default()),
                    _ => Constant::Sequence(uniform, Arc::default()),
                })?
            }
            (
                Constraint::Collection(_, element),
                Constant::Sequence(..) | Constant::Mapping(..),
            ) => {
                let items = value
                    .children()
                    .map(|item| element.complete(item, defaults, evaluator));
                value.with_children(items.collect::<Result<_, _>>()?)
            }
            (Constraint::Tuple(elements), Constant::Sequence(None, items))
                if elements.len() == items.len() =>
            {
                let pairs = elements.iter().zip(items.iter());
                let items =
                    pairs.map(|(element, item)| element.complete(item, defaults, evaluator));
                Constant::tuple(items.collect::<Result<_, _>>()?)
            }
            (Constraint::Object(members), Constant::Mapping(_, given)) => {
                let mut completed = BTreeMap::new();
                for (name, member) in members {
                    let default = member
                        .default
                        .as_ref()
                        .filter(|_| defaults == Defaults::Apply);
                    let value = match (given.get(name), default) {
                        // It may turn out to be null, and then the default applies.
                        (Some(hole @ Constant::Unknown(..)), Some(_)) if !hole.is_never_null() => {
                            &Constant::UNKNOWN
                        }
                        (None | Some(Constant::Null(_)), Some(value)) | (Some(value), _) => value,
                        (None, None) if member.optional => &Constant::NULL,
                        (None, None) => continue,
                    };
                    completed.insert(
                        name.clone(),
                        member.constraint.complete(value, defaults, evaluator)?,
                    );
                }
                Constant::object(completed)
            }
            (_, Constant::Null(ty)) => {
                evaluator.weighed(&Constant::Null(self.complete_type(ty)))?
            }
            _ => value.clone(),
        })
    }

    /// The same for the type of a null or an empty collection, which must fit all the same.
    fn complete_type(&self, ty: &Type) -> Type {
        if let (Constraint::Collection(_, element), Some((collection, inner))) =
            (self, ty.as_collection())
        {
            return collection.of(element.complete_type(inner));
        }
        match (self, ty) {
            (Constraint::Collection(_, element), Type::Tuple(types)) => {
                Type::Tuple(types.iter().map(|it| element.complete_type(it)).collect())
            }
            (Constraint::Collection(_, element), Type::Object(types)) => {
                let types = types
                    .iter()
                    .map(|(name, it)| (name.clone(), element.complete_type(it)));
                Type::Object(types.collect())
            }
            (Constraint::Tuple(elements), Type::Tuple(types)) if elements.len() == types.len() => {
                let pairs = elements.iter().zip(types.iter());
                Type::Tuple(pairs.map(|(own, it)| own.complete_type(it)).collect())
            }
            (Constraint::Object(members), Type::Object(_) | Type::Map(_)) => {
                let types = members.iter().filter_map(|(name, member)| {
                    let given = match ty {
                        Type::Object(_) => ty.member(name),
                        _ => ty.children().next().filter(|_| !member.optional),
                    };
                    let given = given.or(member.optional.then_some(&Type::Dynamic))?;
                    Some((name.to_string(), member.constraint.complete_type(given)))
                });
                Type::Object(types.collect())
            }
            _ => ty.clone(),
        }
    }

    fn has_optional(&self) -> bool {
        match self {
            Constraint::Simple(_) => false,
            Constraint::Collection(_, element) => element.has_optional(),
            Constraint::Tuple(elements) => elements.iter().any(Self::has_optional),
            Constraint::Object(members) => members
                .values()
                .any(|member| member.optional || member.constraint.has_optional()),
        }
    }
}

impl Member {
    fn read(expression: &Expression, evaluator: &mut Evaluator) -> Option<Member> {
        let (written, optional, default) = match &expression.kind {
            Kind::Call(call) if call.name == "optional" => match call.arguments.as_slice() {
                [written] => (written, true, None),
                [written, default] => (written, true, Some(default)),
                _ => return None,
            },
            _ => (expression, false, None),
        };
        let constraint = Constraint::read_type(written, evaluator)?;
        let default = match default {
            Some(default) => {
                let value = evaluator.evaluate(default, None).ok()?;
                Some(
                    constraint
                        .conform(&value, Defaults::Ignore, evaluator)
                        .ok()??,
                )
            }
            None => None,
        };
        Some(Member {
            constraint,
            optional,
            default,
        })
    }
}
