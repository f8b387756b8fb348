//! A call's arguments, converted to the types that its function takes.

use std::cell::Cell;
use std::sync::Arc;

use super::{Answer, Files, Refusal};
use crate::hcl::constant::{Collection, Constant};
use crate::value::{Number, Type};

pub(in crate::hcl) struct Arguments<'a> {
    /// As many as the function takes. They are wholly known, unless `partial.rs` says otherwise.
    pub values: &'a [Constant],
    /// `None` keeps the call away from this machine.
    pub files: Option<&'a dyn Files>,
    /// The bytes that the call may still make or look at.
    pub room: Cell<usize>,
}

impl Arguments<'_> {
    /// Comes before any work that can be much larger than the arguments.
    pub fn reserve(&self, count: usize, each: usize) -> Answer<()> {
        let left = self.room.get().checked_sub(count.saturating_mul(each));
        self.room.set(left.ok_or(Refusal::TooLarge)?);
        Ok(())
    }

    pub(super) fn text(&self, index: usize) -> Answer<Arc<str>> {
        text(&self.values[index])
    }

    pub(super) fn whole(&self, index: usize) -> Answer<i64> {
        whole(&self.values[index])
    }

    /// The elements of a list, a set or a tuple.
    pub(super) fn items(&self, index: usize) -> Answer<&[Constant]> {
        match &self.values[index] {
            Constant::Sequence(_, items) => Ok(items),
            _ => Err(Refusal::Invalid("needs a list")),
        }
    }

    /// The elements of a list or a tuple.
    pub(super) fn ordered(&self, index: usize) -> Answer<&[Constant]> {
        match &self.values[index] {
            Constant::Sequence(Some((Collection::Set, _)), _) => {
                Err(Refusal::Invalid("needs a list, and not a set"))
            }
            _ => self.items(index),
        }
    }

    pub(super) fn texts(&self, index: usize) -> Answer<Vec<Arc<str>>> {
        self.items(index)?.iter().map(text).collect()
    }
}

pub(super) fn converted(value: &Constant, ty: &Type) -> Answer {
    let value = value.convert(ty);
    value.ok_or(Refusal::Invalid("has an argument of the wrong type"))
}

pub(super) fn text(value: &Constant) -> Answer<Arc<str>> {
    match value.convert(&Type::String) {
        Some(Constant::String(text)) => Ok(text),
        _ => Err(Refusal::Invalid("needs a string")),
    }
}

pub(super) fn numeric(value: &Constant) -> Answer<Number> {
    match value.convert(&Type::Number) {
        Some(Constant::Number(number)) => Ok(number),
        _ => Err(Refusal::Invalid("needs a number")),
    }
}

pub(super) fn whole(value: &Constant) -> Answer<i64> {
    let whole = numeric(value)?.to_i64();
    whole.ok_or(Refusal::Lacking("with a fraction or a very large number"))
}

pub(super) fn list_of(element: Type, items: impl IntoIterator<Item = Constant>) -> Constant {
    let uniform = (Collection::List, Arc::new(element));
    Constant::Sequence(Some(uniform), items.into_iter().collect())
}

pub(super) fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Constant {
    let items = texts.into_iter();
    list_of(Type::String, items.map(|it| Constant::string(it.as_ref())))
}
