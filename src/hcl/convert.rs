//! The language's automatic conversions, and the search for a type that several values share.

use std::sync::Arc;

use foldhash::HashSet;

use super::constant::{Collection, Constant};
use super::holes::Clue;
use crate::value::{Number, Type};

impl Constant {
    /// The same value as another type, if the language can convert it.
    pub(crate) fn convert(&self, target: &Type) -> Option<Constant> {
        self.ty().converts_to(target).then(|| self.coerce(target))?
    }

    /// The types are known to fit; a value still may not, as `"x"` does not fit a number.
    fn coerce(&self, target: &Type) -> Option<Constant> {
        Some(match (self, target) {
            (_, Type::Dynamic) => self.clone(),
            (Constant::Null(ty), _) => Constant::Null(target.filled_from(ty)),
            (Constant::Unknown(ty, clue), _) => {
                let converted = target.filled_from(ty);
                // Text that becomes a number, or a list that becomes a set, may no longer be what the clue says.
                let keeps_clue = converted == *ty
                    || match &converted {
                        Type::List(element) | Type::Map(element) if *ty == Type::Dynamic => {
                            matches!(**element, Type::String | Type::Dynamic)
                        }
                        other => *other == Type::String,
                    };
                Constant::Unknown(
                    converted,
                    if keeps_clue { clue.clone() } else { Clue::None },
                )
            }
            (_, Type::List(_)) if self.is_unsettled_set() => {
                Constant::unknown(target.filled_from(&self.ty()))
            }
            (Constant::Bool(flag), Type::String) => Constant::string(&flag.to_string()),
            (Constant::Number(number), Type::String) => Constant::string(&number.to_string()),
            (Constant::String(text), Type::Number) => Constant::Number(match &**text {
                "Inf" | "inf" | "+Inf" | "+inf" => Number::infinity(false),
                "-Inf" | "-inf" => Number::infinity(true),
                text => Number::parse(text)?,
            }),
            (Constant::String(text), Type::Bool) => Constant::Bool(match &**text {
                "true" | "1" => true,
                "false" | "0" => false,
                _ => return None,
            }),
            (Constant::Sequence(_, items), Type::Tuple(types)) => {
                let items = items
                    .iter()
                    .zip(types.iter())
                    .map(|(item, ty)| item.coerce(ty));
                Constant::tuple(items.collect::<Option<_>>()?)
            }
            (Constant::Mapping(_, members), Type::Object(types)) => {
                let members = types.iter().map(|(name, ty)| {
                    let (name, member) = members.get_key_value(name.as_str())?;
                    Some((name.clone(), member.coerce(ty)?))
                });
                Constant::object(members.collect::<Option<_>>()?)
            }
            _ => match target.as_collection() {
                Some((collection, element)) => self.collect(collection, element)?,
                None => self.clone(),
            },
        })
    }

    /// Whether elements whose types differ are converted to one type, or simply refused.
    fn reconciles_elements(&self, collection: Collection, element: &Type) -> bool {
        match collection {
            Collection::List => matches!(self, Constant::Sequence(None, _)),
            Collection::Set => false,
            Collection::Map => element.as_collection().is_some() || element.is_keyed(),
        }
    }

    fn collect(&self, collection: Collection, element: &Type) -> Option<Constant> {
        if element.contains_dynamic() && self.has_pliable_elements() {
            return Some(Constant::unknown(collection.of(element.clone())));
        }
        let mut element = self.ty().element_for(element)?;
        let coerce = |item: &Constant| item.coerce(&element);
        let mut items: Vec<Constant> = self.children().map(coerce).collect::<Option<_>>()?;
        // Where `any` is left inside the element type, the elements must now agree on it.
        if element.contains_dynamic() && !items.is_empty() {
            if self.reconciles_elements(collection, &element) {
                let shared = unify(items.iter().map(Constant::ty))?;
                items = items
                    .iter()
                    .map(|item| item.coerce(&shared))
                    .collect::<Option<_>>()?;
            }
            let mut types = items
                .iter()
                .map(Constant::ty)
                .filter(|ty| *ty != Type::Dynamic);
            element = types.next().unwrap_or(Type::Dynamic);
            if types.any(|ty| ty != element) {
                return None;
            }
            // A bare null takes the type of the others.
            for item in &mut items {
                if let Constant::Null(ty) | Constant::Unknown(ty, _) = item {
                    *ty = element.clone();
                }
            }
        }
        let ty = Some((collection, Arc::new(element)));
        Some(match self {
            Constant::Mapping(_, members) => {
                Constant::Mapping(ty, Arc::new(members.keys().cloned().zip(items).collect()))
            }
            _ if collection == Collection::Set => {
                let items = Type::arrange_set(items, |it| (it.to_partial_value(), it.ty()));
                Constant::Sequence(ty, items.into())
            }
            _ => Constant::Sequence(ty, items.into()),
        })
    }
}

impl Type {
    fn converts_to(&self, target: &Type) -> bool {
        use Type::{Bool, Dynamic, List, Map, Number, Object, Set, String, Tuple};
        match (self, target) {
            (Dynamic, _) | (_, Dynamic) | (String, Bool | Number) | (Bool | Number, String) => true,
            (Tuple(from), Tuple(to)) => {
                from.len() == to.len() && from.iter().zip(to.iter()).all(|(a, b)| a.converts_to(b))
            }
            (Object(_), Object(to)) => to
                .iter()
                .all(|(name, to)| self.member(name).is_some_and(|from| from.converts_to(to))),
            (Map(from), Object(to)) => to.iter().all(|(_, to)| from.converts_to(to)),
            (
                Tuple(_) | Object(_) | List(_) | Set(_) | Map(_),
                List(element) | Set(element) | Map(element),
            ) => {
                self.is_keyed() == target.is_keyed()
                    && self.element_for(element).is_some_and(|element| {
                        self.children().all(|child| child.converts_to(&element))
                    })
            }
            _ => self == target,
        }
    }

    /// The element type that this type takes on in a collection of `wanted`.
    fn element_for(&self, wanted: &Type) -> Option<Type> {
        if *wanted != Type::Dynamic || self.children().next().is_none() {
            return Some(wanted.clone());
        }
        let shared = unify(self.children().cloned())?;
        let is_settled =
            shared != Type::Dynamic || self.children().all(|child| *child == Type::Dynamic);
        (is_settled || self.is_keyed()).then_some(shared)
    }

    /// This type, with each `any` replaced by what `source` has in that position.
    fn filled_from(&self, source: &Type) -> Type {
        if let Some((collection, element)) = self.as_collection()
            && let Some(shared) = unify(source.children().cloned())
        {
            return collection.of(element.filled_from(&shared));
        }
        match (self, source) {
            (Type::Dynamic, _) => source.clone(),
            (Type::Tuple(own), Type::Tuple(other)) => Type::Tuple(
                own.iter()
                    .zip(other.iter())
                    .map(|(a, b)| a.filled_from(b))
                    .collect(),
            ),
            (Type::Object(own), Type::Object(_)) => {
                let fill = |(name, ty): &(String, Type)| {
                    (
                        name.clone(),
                        ty.filled_from(source.member(name).unwrap_or(&Type::Dynamic)),
                    )
                };
                Type::Object(own.iter().map(fill).collect())
            }
            _ => self.clone(),
        }
    }

    fn is_keyed(&self) -> bool {
        matches!(self, Type::Object(_) | Type::Map(_))
    }

    /// The collection that it is, or most readily becomes.
    fn family(&self) -> Option<Collection> {
        match self {
            Type::Tuple(_) => Some(Collection::List),
            Type::Object(_) => Some(Collection::Map),
            _ => Some(self.as_collection()?.0),
        }
    }

    /// Lower is preferred as the type for all: the more general, but `any` last.
    fn preference(&self) -> Vec<u8> {
        let own = match self {
            Type::String => 0,
            Type::Bool | Type::Number => 1,
            Type::List(_) | Type::Map(_) => 2,
            Type::Tuple(_) | Type::Object(_) => 3,
            Type::Set(_) => 4,
            Type::Dynamic => 5,
        };
        [own]
            .into_iter()
            .chain(self.children().flat_map(Type::preference))
            .collect()
    }
}

/// One type that all of these convert to, if there is one.
pub(super) fn unify(types: impl IntoIterator<Item = Type>) -> Option<Type> {
    let mut seen = HashSet::default();
    let mut types: Vec<Type> = types
        .into_iter()
        .filter(|ty| seen.insert(ty.clone()))
        .collect();
    if types.len() <= 1 {
        return types.pop();
    }
    let known = || types.iter().filter(|ty| **ty != Type::Dynamic);
    let has_any = seen.contains(&Type::Dynamic);
    if let Some(family) = known().next().and_then(Type::family)
        && known().all(|ty| ty.family() == Some(family))
    {
        let (uniform, loose): (Vec<_>, Vec<_>) = known()
            .cloned()
            .partition(|ty| ty.as_collection().is_some());
        if uniform.is_empty() || loose.is_empty() {
            return if has_any {
                Some(Type::Dynamic)
            } else {
                unify_family(&types, family)
            };
        }
        // Tuples among lists first become one list, and objects among maps one map.
        if !has_any
            && let Some(gathered) = unify_elements(&loose, family)
            && let Some(shared) = unify(uniform.into_iter().chain([gathered]))
        {
            return Some(shared);
        }
    }
    let has = |test: fn(&Type) -> bool| types.iter().any(test);
    if has(|ty| matches!(ty, Type::Object(_))) && has(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    types.sort_by_cached_key(Type::preference);
    types
        .iter()
        .find(|target| types.iter().all(|ty| ty.converts_to(target)))
        .cloned()
}

/// Tuples or objects that line up are unified place by place; others become one collection.
fn unify_family(types: &[Type], family: Collection) -> Option<Type> {
    let first = types.first()?;
    let fits = |target: &Type| types.iter().all(|ty| ty.converts_to(target));
    let lines_up = |ty: &Type| match (first, ty) {
        (Type::Tuple(first), Type::Tuple(other)) => first.len() == other.len(),
        (Type::Object(first), Type::Object(other)) => first
            .iter()
            .map(|it| &it.0)
            .eq(other.iter().map(|it| &it.0)),
        _ => false,
    };
    if types.iter().all(lines_up) {
        let mut rows: Vec<_> = types.iter().map(Type::children).collect();
        let columns = first
            .children()
            .map(|_| unify(rows.iter_mut().filter_map(|row| row.next().cloned())));
        let columns: Vec<Type> = columns.collect::<Option<_>>()?;
        let aligned = match first {
            Type::Object(members) => {
                Type::Object(members.iter().map(|it| it.0.clone()).zip(columns).collect())
            }
            _ => Type::Tuple(columns),
        };
        if fits(&aligned) {
            return Some(aligned);
        }
    }
    unify_elements(types, family)
}

/// One collection that can hold the elements of any of these.
fn unify_elements(types: &[Type], family: Collection) -> Option<Type> {
    let element = unify(types.iter().flat_map(Type::children).cloned())?;
    Some(family.of(element)).filter(|target| types.iter().all(|ty| ty.converts_to(target)))
}
