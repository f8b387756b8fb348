//! The language's automatic conversions, and the search for a type that several values share.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::constant::{Collection, Constant, Shape};
use crate::value::Number;

impl Constant {
    /// The same value as another type, if the language can convert it.
    pub(crate) fn convert(&self, target: &Shape) -> Option<Constant> {
        self.shape()
            .converts_to(target)
            .then(|| self.coerce(target))?
    }

    /// The types are known to fit; a value still may not, as `"x"` does not fit a number.
    fn coerce(&self, target: &Shape) -> Option<Constant> {
        Some(match (self, target) {
            (_, Shape::Any) => self.clone(),
            (Constant::Null(shape), _) => Constant::Null(target.filled_from(shape)),
            (Constant::Unknown(shape), _) => Constant::Unknown(target.filled_from(shape)),
            (Constant::Bool(flag), Shape::String) => Constant::string(&flag.to_string()),
            (Constant::Number(number), Shape::String) => Constant::string(&number.to_string()),
            (Constant::String(text), Shape::Number) => Constant::Number(match &**text {
                "Inf" | "inf" | "+Inf" | "+inf" => Number::infinity(false),
                "-Inf" | "-inf" => Number::infinity(true),
                text => Number::parse(text)?,
            }),
            (Constant::String(text), Shape::Bool) => Constant::Bool(match &**text {
                "true" | "1" => true,
                "false" | "0" => false,
                _ => return None,
            }),
            (Constant::Sequence(_, items), Shape::Tuple(shapes)) => {
                let items = items
                    .iter()
                    .zip(shapes.iter())
                    .map(|(item, shape)| item.coerce(shape));
                Constant::tuple(items.collect::<Option<_>>()?)
            }
            (Constant::Mapping(_, members), Shape::Object(shapes)) => {
                let members = shapes.iter().map(|(name, shape)| {
                    Some((Arc::clone(name), members.get(name)?.coerce(shape)?))
                });
                Constant::object(members.collect::<Option<_>>()?)
            }
            (_, Shape::Collection(collection, element)) => self.collect(*collection, element)?,
            _ => self.clone(),
        })
    }

    /// Whether elements whose types differ are converted to one type, or simply refused.
    fn reconciles_elements(&self, collection: Collection, element: &Shape) -> bool {
        match collection {
            Collection::List => matches!(self, Constant::Sequence(None, _)),
            Collection::Set => false,
            Collection::Map => matches!(element, Shape::Collection(..) | Shape::Object(_)),
        }
    }

    fn collect(&self, collection: Collection, element: &Shape) -> Option<Constant> {
        let mut element = self.shape().element_for(element)?;
        let coerce = |item: &Constant| item.coerce(&element);
        let mut items: Vec<Constant> = self.children().map(coerce).collect::<Option<_>>()?;
        // Where `any` is left inside the element type, the elements must now agree on it.
        if element.has_any() && !items.is_empty() {
            if self.reconciles_elements(collection, &element) {
                let shared = unify(items.iter().map(Constant::shape))?;
                items = items
                    .iter()
                    .map(|item| item.coerce(&shared))
                    .collect::<Option<_>>()?;
            }
            let mut shapes = items
                .iter()
                .map(Constant::shape)
                .filter(|shape| *shape != Shape::Any);
            element = shapes.next().unwrap_or(Shape::Any);
            if shapes.any(|shape| shape != element) {
                return None;
            }
            // A bare null takes the type of the others.
            for item in &mut items {
                if let Constant::Null(shape) | Constant::Unknown(shape) = item {
                    *shape = element.clone();
                }
            }
        }
        let shape = Some((collection, Arc::new(element)));
        Some(match self {
            Constant::Mapping(_, members) => Constant::Mapping(
                shape,
                Arc::new(members.keys().cloned().zip(items).collect()),
            ),
            _ if collection == Collection::Set => {
                Constant::Sequence(shape, super::set::arrange(items).into())
            }
            _ => Constant::Sequence(shape, items.into()),
        })
    }
}

impl Shape {
    fn converts_to(&self, target: &Shape) -> bool {
        use Shape::{Any, Bool, Number, Object, String, Tuple};
        match (self, target) {
            (Any, _) | (_, Any) | (String, Bool | Number) | (Bool | Number, String) => true,
            (Tuple(from), Tuple(to)) => {
                from.len() == to.len() && from.iter().zip(to.iter()).all(|(a, b)| a.converts_to(b))
            }
            (Object(from), Object(to)) => to
                .iter()
                .all(|(name, to)| from.get(name).is_some_and(|from| from.converts_to(to))),
            (Shape::Collection(Collection::Map, from), Object(to)) => {
                to.values().all(|to| from.converts_to(to))
            }
            (Tuple(_) | Object(_) | Shape::Collection(..), Shape::Collection(_, element)) => {
                self.is_keyed() == target.is_keyed()
                    && self.element_for(element).is_some_and(|element| {
                        self.children().all(|child| child.converts_to(&element))
                    })
            }
            _ => self == target,
        }
    }

    /// The element type that this type takes on in a collection of `wanted`.
    fn element_for(&self, wanted: &Shape) -> Option<Shape> {
        if *wanted != Shape::Any || self.children().next().is_none() {
            return Some(wanted.clone());
        }
        let shared = unify(self.children().cloned())?;
        let is_settled = shared != Shape::Any || self.children().all(|child| *child == Shape::Any);
        (is_settled || self.is_keyed()).then_some(shared)
    }

    /// This type, with each `any` replaced by what `source` has in that position.
    fn filled_from(&self, source: &Shape) -> Shape {
        match (self, source) {
            (Shape::Any, _) => source.clone(),
            (Shape::Collection(collection, element), _) => {
                match unify(source.children().cloned()) {
                    Some(shared) => {
                        Shape::Collection(*collection, Arc::new(element.filled_from(&shared)))
                    }
                    None => self.clone(),
                }
            }
            (Shape::Tuple(own), Shape::Tuple(other)) => Shape::Tuple(
                own.iter()
                    .zip(other.iter())
                    .map(|(a, b)| a.filled_from(b))
                    .collect(),
            ),
            (Shape::Object(own), Shape::Object(other)) => {
                let fill = |(name, shape): (&Arc<str>, &Shape)| {
                    (
                        Arc::clone(name),
                        shape.filled_from(other.get(name).unwrap_or(&Shape::Any)),
                    )
                };
                Shape::Object(Arc::new(own.iter().map(fill).collect()))
            }
            _ => self.clone(),
        }
    }

    pub(super) fn children(&self) -> Box<dyn Iterator<Item = &Shape> + '_> {
        match self {
            Shape::Collection(_, element) => Box::new([&**element].into_iter()),
            Shape::Tuple(elements) => Box::new(elements.iter()),
            Shape::Object(members) => Box::new(members.values()),
            _ => Box::new([].into_iter()),
        }
    }

    fn has_any(&self) -> bool {
        *self == Shape::Any || self.children().any(Shape::has_any)
    }

    fn is_keyed(&self) -> bool {
        matches!(
            self,
            Shape::Object(_) | Shape::Collection(Collection::Map, _)
        )
    }

    /// The collection that it is, or most readily becomes.
    fn family(&self) -> Option<Collection> {
        match self {
            Shape::Collection(collection, _) => Some(*collection),
            Shape::Tuple(_) => Some(Collection::List),
            Shape::Object(_) => Some(Collection::Map),
            _ => None,
        }
    }

    /// Lower is preferred as the type for all: the more general, but `any` last.
    fn preference(&self) -> Vec<u8> {
        let own = match self {
            Shape::String => 0,
            Shape::Bool | Shape::Number => 1,
            Shape::Collection(Collection::List | Collection::Map, _) => 2,
            Shape::Tuple(_) | Shape::Object(_) => 3,
            Shape::Collection(Collection::Set, _) => 4,
            Shape::Any => 5,
        };
        [own]
            .into_iter()
            .chain(self.children().flat_map(Shape::preference))
            .collect()
    }
}

/// One type that all of these convert to, if there is one.
pub(super) fn unify(shapes: impl IntoIterator<Item = Shape>) -> Option<Shape> {
    let mut seen = HashSet::default();
    let mut shapes: Vec<Shape> = shapes
        .into_iter()
        .filter(|shape| seen.insert(shape.clone()))
        .collect();
    if shapes.len() <= 1 {
        return shapes.pop();
    }
    let known = || shapes.iter().filter(|shape| **shape != Shape::Any);
    let has_any = seen.contains(&Shape::Any);
    if let Some(family) = known().next().and_then(Shape::family)
        && known().all(|shape| shape.family() == Some(family))
    {
        let (uniform, loose): (Vec<_>, Vec<_>) = known()
            .cloned()
            .partition(|shape| matches!(shape, Shape::Collection(..)));
        if uniform.is_empty() || loose.is_empty() {
            return if has_any {
                Some(Shape::Any)
            } else {
                unify_family(&shapes, family)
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
    let has = |test: fn(&Shape) -> bool| shapes.iter().any(test);
    if has(|shape| matches!(shape, Shape::Object(_)))
        && has(|shape| matches!(shape, Shape::Tuple(_)))
    {
        return None;
    }
    shapes.sort_by_cached_key(Shape::preference);
    shapes
        .iter()
        .find(|target| shapes.iter().all(|shape| shape.converts_to(target)))
        .cloned()
}

/// Tuples or objects that line up are unified place by place; others become one collection.
fn unify_family(shapes: &[Shape], family: Collection) -> Option<Shape> {
    let first = shapes.first()?;
    let fits = |target: &Shape| shapes.iter().all(|shape| shape.converts_to(target));
    let lines_up = |shape: &Shape| match (first, shape) {
        (Shape::Tuple(first), Shape::Tuple(other)) => first.len() == other.len(),
        (Shape::Object(first), Shape::Object(other)) => first.keys().eq(other.keys()),
        _ => false,
    };
    if shapes.iter().all(lines_up) {
        let mut rows: Vec<_> = shapes.iter().map(Shape::children).collect();
        let columns = first
            .children()
            .map(|_| unify(rows.iter_mut().filter_map(|row| row.next().cloned())));
        let columns: Vec<Shape> = columns.collect::<Option<_>>()?;
        let aligned = match first {
            Shape::Object(members) => Shape::Object(Arc::new(
                members
                    .keys()
                    .cloned()
                    .zip(columns)
                    .collect::<BTreeMap<_, _>>(),
            )),
            _ => Shape::Tuple(columns.into()),
        };
        if fits(&aligned) {
            return Some(aligned);
        }
    }
    unify_elements(shapes, family)
}

/// One collection that can hold the elements of any of these.
fn unify_elements(shapes: &[Shape], family: Collection) -> Option<Shape> {
    let element = unify(shapes.iter().flat_map(Shape::children).cloned())?;
    Some(Shape::Collection(family, Arc::new(element)))
        .filter(|target| shapes.iter().all(|shape| shape.converts_to(target)))
}
