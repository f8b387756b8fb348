//! The block of a resource instance, and the references in it.

use super::{KeyText, Scope};
use crate::address::Reference;
use crate::model::{
    Argument, ConfigResource, DynamicBlock, Expression, Expressions, SourceResource,
};

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub scope: Scope,
    pub key: KeyText<'a>,
    pub config: &'a ConfigResource<'a>,
    /// A plan's JSON lacks it.
    pub source: Option<&'a SourceResource<'a>>,
}

/// Every expression in a body, at any depth.
pub fn expressions<'a>(body: &'a Expressions<'a>) -> impl Iterator<Item = &'a Expression<'a>> {
    body.values().flat_map(Argument::expressions)
}

fn of_dynamic<'a>(block: &'a DynamicBlock<'a>) -> impl Iterator<Item = &'a Expression<'a>> {
    expressions(&block.expressions).chain([&block.for_each])
}

impl<'a> Declaration<'a> {
    fn dynamic_blocks(self) -> impl Iterator<Item = &'a DynamicBlock<'a>> {
        self.source.into_iter().flat_map(|it| &it.dynamic_blocks)
    }

    fn dynamic_blocks_of(self, attribute: &str) -> impl Iterator<Item = &'a DynamicBlock<'a>> {
        (self.dynamic_blocks()).filter(move |it| it.path.first().is_some_and(|it| it == attribute))
    }

    /// Whether it has an argument or a nested block of this name.
    pub fn sets(self, attribute: &str) -> bool {
        self.config.expressions.contains_key(attribute)
            || self.dynamic_blocks_of(attribute).next().is_some()
    }

    /// The references that give an attribute its value.
    pub fn references(self, attribute: &str) -> Vec<&'a Reference> {
        let written = self.config.expressions.get(attribute).into_iter();
        (written.flat_map(Argument::expressions))
            .chain(self.dynamic_blocks_of(attribute).flat_map(of_dynamic))
            .flat_map(Expression::uses)
            .collect()
    }

    /// The expressions of its arguments, provisioners and conditions; all but `count` and `for_each`.
    pub fn expressions(self) -> impl Iterator<Item = &'a Expression<'a>> {
        let provisioners = self.config.provisioners.iter();
        let lifecycle = self.source.into_iter().flat_map(|source| {
            let lifecycle = &source.lifecycle;
            let checks = lifecycle
                .preconditions
                .iter()
                .chain(&lifecycle.postconditions);
            let checks = checks.flat_map(|check| [&check.condition, &check.error_message]);
            lifecycle.expressions.values().chain(checks)
        });
        expressions(&self.config.expressions)
            .chain(self.dynamic_blocks().flat_map(of_dynamic))
            .chain(provisioners.flat_map(|it| expressions(&it.expressions)))
            .chain(lifecycle)
    }

    /// Its `replace_triggered_by`.
    pub fn triggers(self) -> &'a [Reference] {
        (self.source).map_or(&[], |source| &source.lifecycle.replace_triggered_by)
    }
}
