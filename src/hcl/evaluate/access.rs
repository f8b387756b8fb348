//! Variables, attributes, indexes and splats.

use std::sync::Arc;

use super::{Evaluated, Failure, Run};
use crate::hcl::constant::{Collection, Constant, normalized};
use crate::hcl::syntax::{Expression, Kind, Step};
use crate::value::{Step as PathStep, Type, Value};

impl Run<'_> {
    pub(super) fn access(&mut self, base: &Expression, steps: &[Step]) -> Evaluated {
        let outer = self.error.take();
        let value = match &base.kind {
            Kind::Variable(name) => self.variable(name),
            _ => self.value(base)?,
        };
        let value = self.follow(value, steps)?;
        self.error = outer.or(self.error);
        // Only the part that is picked out is paid for.
        self.evaluator.weighed(&value)
    }

    fn variable(&mut self, name: &str) -> Constant {
        let bound = self
            .bindings
            .iter()
            .rfind(|(bound, _)| bound == name)
            .map(|(_, value)| value);
        let value = bound.or_else(|| self.scope?.get(name)).cloned();
        value.unwrap_or_else(|| self.fail(Type::Dynamic, "this variable has no value here"))
    }

    /// `self.error` holds only the errors of `value` on entry.
    fn follow(&mut self, mut value: Constant, steps: &[Step]) -> Evaluated {
        for step in steps {
            self.evaluator.spend(1)?;
            // The step may yet fail, when the value is known. What an error left is past doubt.
            self.doubts += usize::from(value.is_unknown() && self.error.is_none());
            let next = match step {
                Step::Attribute(name) => attribute(&value, &normalized(name)),
                Step::Key(key) => index(&value, key),
                Step::Index(key) => {
                    let key = self.value(key)?;
                    self.doubts += usize::from(key.is_unknown() && self.error.is_none());
                    index(&value, &key)
                }
                Step::Splat(steps) => self.splat(&value, steps)?,
            };
            value = next.unwrap_or_else(|| {
                self.fail(Type::Dynamic, "there is no such attribute or element")
            });
        }
        Ok(value)
    }

    fn splat(&mut self, source: &Constant, steps: &[Step]) -> Result<Option<Constant>, Failure> {
        let (is_list, items) = match source {
            _ if self.error.is_some() => return Ok(Some(Constant::UNKNOWN)),
            Constant::Unknown(Type::Dynamic, _) => return Ok(Some(Constant::UNKNOWN)),
            Constant::Unknown(ty, _) => {
                let result = self.splat_type(ty, steps)?;
                // Anything else may be null, so the length of the result is unknown too.
                let result = if is_sequence(ty) {
                    result
                } else {
                    Type::Dynamic
                };
                return Ok(Some(Constant::unknown(result)));
            }
            _ if source.is_unsettled_set() => {
                self.doubts += 1;
                return Ok(Some(Constant::UNKNOWN));
            }
            Constant::Null(ty) if is_sequence(ty) => return Ok(None),
            Constant::Null(_) => (false, &[][..]),
            Constant::Sequence(collection, items) => (collection.is_some(), &**items),
            single => (false, std::slice::from_ref(single)),
        };
        let results = self.follow_each(items.iter().cloned(), steps)?;
        if self.error.is_some() {
            let ty = self.evaluator.weighed(source)?.ty();
            return Ok(Some(Constant::unknown(self.splat_type(&ty, steps)?)));
        }
        if !is_list {
            return Ok(Some(Constant::tuple(results)));
        }
        let sample = match results.first() {
            Some(first) => first.ty(),
            None => {
                let list = self.splat_type(&source.ty(), steps)?;
                list.children().next().cloned().unwrap_or(Type::Dynamic)
            }
        };
        if results.iter().any(|result| result.ty() != sample) {
            return Ok(None);
        }
        let uniform = Some((Collection::List, Arc::new(sample)));
        Ok(Some(Constant::Sequence(uniform, results.into())))
    }

    /// The type of a splat's result, from its steps applied to unknown elements.
    fn splat_type(&mut self, source: &Type, steps: &[Step]) -> Result<Type, Failure> {
        let elements = if is_sequence(source) {
            source.children().cloned().collect()
        } else {
            vec![source.clone()]
        };
        let results = self.follow_each(elements.into_iter().map(Constant::unknown), steps)?;
        Ok(match (source, &results[..]) {
            (Type::List(_) | Type::Set(_), [element]) => Collection::List.of(element.ty()),
            _ => Constant::tuple(results).ty(),
        })
    }

    fn follow_each(
        &mut self,
        items: impl Iterator<Item = Constant>,
        steps: &[Step],
    ) -> Result<Vec<Constant>, Failure> {
        let mut results = Vec::new();
        for item in items {
            self.evaluator.spend(1)?;
            let earlier = self.error.take();
            results.push(self.follow(item, steps)?);
            self.error = earlier.or(self.error);
        }
        Ok(results)
    }
}

fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(_) | Type::List(_) | Type::Set(_))
}

fn attribute(value: &Constant, name: &str) -> Option<Constant> {
    Some(member(value, name)?.inside_of(value, PathStep::Name(name.into())))
}

fn member(value: &Constant, name: &str) -> Option<Constant> {
    match value {
        Constant::Mapping(_, members) => members.get(name).cloned(),
        Constant::Unknown(Type::Dynamic, _) => Some(Constant::UNKNOWN),
        Constant::Unknown(ty, _) => ty.member(name).cloned().map(Constant::unknown),
        _ => None,
    }
}

fn index(value: &Constant, key: &Constant) -> Option<Constant> {
    let found = element(value, key)?;
    Some(match key.to_value().filter(|_| value.is_unknown()) {
        Some(Value::String(name)) => found.inside_of(value, PathStep::Name(name.into())),
        Some(Value::Int(index @ 0..)) => found.inside_of(value, PathStep::Index(index as usize)),
        _ => found,
    })
}

fn element(value: &Constant, key: &Constant) -> Option<Constant> {
    let (is_keyed, element) = match (value, key) {
        (Constant::Null(_), _) | (_, Constant::Null(_)) => return None,
        (Constant::Unknown(Type::Dynamic, _), _) | (_, Constant::Unknown(Type::Dynamic, _)) => {
            return Some(Constant::UNKNOWN);
        }
        (Constant::Sequence(None, _) | Constant::Unknown(Type::Tuple(_), _), _) => (false, None),
        (Constant::Mapping(None, _) | Constant::Unknown(Type::Object(_), _), _) => (true, None),
        (
            Constant::Sequence(Some((collection, element)), _)
            | Constant::Mapping(Some((collection, element)), _),
            _,
        ) if *collection != Collection::Set => (*collection == Collection::Map, Some(&**element)),
        (Constant::Unknown(Type::List(element), _), _) => (false, Some(&**element)),
        (Constant::Unknown(Type::Map(element), _), _) => (true, Some(&**element)),
        _ => return None,
    };
    let key = key.convert(if is_keyed {
        &Type::String
    } else {
        &Type::Number
    })?;
    let position = |number: &crate::value::Number| usize::try_from(number.to_i64()?).ok();
    match (value, &key) {
        (_, Constant::String(name)) => member(value, name),
        (Constant::Sequence(_, items), Constant::Number(number)) => {
            items.get(position(number)?).cloned()
        }
        (Constant::Unknown(Type::Tuple(types), _), Constant::Number(number)) => {
            types.get(position(number)?).cloned().map(Constant::unknown)
        }
        _ => Some(Constant::unknown(element.cloned().unwrap_or_default())),
    }
}
