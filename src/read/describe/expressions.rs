//! Expressions and bodies as the `configuration` document prints them.

use super::block_attributes;
use crate::address::Reference;
use crate::dialect::Dialect;
use crate::hcl::{self, Attribute, Body, Diagnostic, Evaluator, Mention, Outcome};
use crate::model::{Argument, Expression, Expressions};
use crate::read::config::{self, Meta, Traversal};
use crate::schema::{self, Member, Nesting};

pub(super) type Described<T> = Result<T, Diagnostic>;

/// Describes the expressions of one configuration, all on one budget of work.
pub(super) struct Describer {
    pub(super) dialect: Dialect,
    /// The iterators of the enclosing `dynamic` blocks, which hide anything of the same name.
    pub(super) iterators: Vec<String>,
    /// Whether strings in JSON syntax are templates. The engines print their source as a constant.
    pub(super) reads_json_templates: bool,
    evaluator: Evaluator,
}

impl Describer {
    pub(super) fn new(dialect: Dialect) -> Describer {
        Describer {
            dialect,
            iterators: Vec::new(),
            reads_json_templates: false,
            evaluator: config::evaluator(dialect),
        }
    }

    pub(super) fn expression(&mut self, attribute: &Attribute) -> Described<Expression<'static>> {
        let outcome = self.fold(attribute)?;
        Ok(self.describe(&outcome, &[attribute]))
    }

    /// An argument that is not set is an empty expression.
    pub(super) fn optional(
        &mut self,
        attribute: Option<&Attribute>,
    ) -> Described<Expression<'static>> {
        attribute.map_or(Ok(Expression::default()), |found| self.expression(found))
    }

    pub(super) fn fold(&mut self, attribute: &Attribute) -> Described<Outcome> {
        let scope = (self.reads_json_templates && attribute.is_json).then(hcl::Scope::new);
        let outcome = self.evaluator.attempt(&attribute.value, scope.as_ref());
        outcome.map_err(|failure| attribute.place.error(failure.message()))
    }

    /// One expression from a value and the arguments that went into it.
    pub(super) fn describe(&self, outcome: &Outcome, parts: &[&Attribute]) -> Expression<'static> {
        let dialect = self.dialect;
        let (mut references, mut functions) = (Vec::new(), Vec::new());
        for part in parts {
            let lists_functions = dialect.references_list_provider_functions()
                && !(dialect.parentheses_hide_provider_functions() && part.is_parenthesized());
            part.value.mentions(&mut |mention| match mention {
                Mention::Variable(root, steps)
                    if self.iterators.iter().any(|name| name == root) =>
                {
                    references.append(&mut Traversal::of_iterator(root, steps).prefixes(dialect));
                }
                Mention::Variable(root, steps) => match Traversal::parse(root, steps, dialect) {
                    Some(reference) if dialect.references_list_prefixes() => {
                        references.append(&mut reference.prefixes(dialect));
                        references.extend(reference.owner);
                    }
                    reference => references.extend(reference.map(|found| found.subject)),
                },
                Mention::Function(name) => {
                    if lists_functions && is_provider_function(name) {
                        functions.push(name.to_owned());
                    }
                }
            });
        }
        references.append(&mut functions);
        let is_dropped = outcome.error.is_some() && dialect.errors_drop_constants();
        Expression {
            constant_value: if is_dropped {
                None
            } else {
                outcome.value.to_value()
            },
            references: references.into_iter().map(Reference).collect(),
            ..Expression::default()
        }
    }

    /// `count` and `for_each`: at most one, and neither if there is nothing to say about it.
    pub(super) fn repetition(
        &mut self,
        meta: &Meta,
    ) -> Described<(Option<Expression<'static>>, Option<Expression<'static>>)> {
        let mut describe = |attribute: &Option<Attribute>| {
            let described = attribute
                .as_ref()
                .map(|found| self.expression(found))
                .transpose()?;
            Ok(described
                .filter(|found| found.constant_value.is_some() || !found.references.is_empty()))
        };
        let count_expression = describe(&meta.count)?;
        let for_each_expression = describe(&meta.for_each)?.filter(|_| count_expression.is_none());
        Ok((count_expression, for_each_expression))
    }

    /// The subject of each entry, in the order written.
    pub(super) fn depends_on(&self, attribute: Option<&Attribute>) -> Vec<Reference> {
        let subject = |entry: &hcl::Expression| {
            let mut subject = None;
            entry.mentions(&mut |mention| {
                if let (Mention::Variable(root, steps), None) = (mention, &subject) {
                    subject =
                        Traversal::parse(root, steps, self.dialect).map(|found| found.subject);
                }
            });
            subject
        };
        let entries = attribute
            .and_then(|found| found.value.elements())
            .unwrap_or_default();
        entries
            .iter()
            .map(|entry| Reference(entry.unquoted(subject).unwrap_or_default()))
            .collect()
    }

    /// The arguments and nested blocks of a body that a provider describes.
    pub(super) fn described_body(
        &mut self,
        body: &Body,
        schema: Option<&schema::Schema>,
    ) -> Described<Expressions<'static>> {
        let is_guess = schema.is_some_and(|schema| schema.is_guess);
        self.body(body, schema.map(|schema| &schema.block), is_guess)
    }

    /// The syntax alone decides where there is no schema, and for what a guessed one lacks.
    pub(super) fn body(
        &mut self,
        body: &Body,
        schema: Option<&schema::Block>,
        is_guess: bool,
    ) -> Described<Expressions<'static>> {
        let mut expressions = Expressions::new();
        let follows_syntax = is_guess || schema.is_none();
        for attribute in &body.attributes {
            if let Some(nested) = schema.and_then(|schema| schema.block(&attribute.name)) {
                if attribute.is_json {
                    let labels = usize::from(nested.nesting == Nesting::Map);
                    for block in attribute.as_blocks(labels).unwrap_or_default() {
                        self.block(&mut expressions, &block, Some(nested), is_guess)?;
                    }
                }
                if attribute.is_json || !is_guess {
                    continue;
                }
            }
            if schema.is_some_and(|schema| schema.attribute(&attribute.name).is_some())
                || follows_syntax && !(attribute.is_json && attribute.name == "dynamic")
            {
                expressions.insert(
                    attribute.name.clone(),
                    Argument::Expression(self.expression(attribute)?),
                );
            }
        }
        for block in &body.blocks {
            match schema.and_then(|schema| schema.member(&block.name)) {
                Some(Member::Block(nested)) => {
                    self.block(&mut expressions, block, Some(nested), is_guess)?;
                }
                Some(Member::Attribute(attribute)) if block_attributes::takes_blocks(attribute) => {
                }
                _ if follows_syntax && block.name != "dynamic" => {
                    self.block(&mut expressions, block, None, is_guess)?;
                }
                _ => {}
            }
        }
        if let Some(schema) = schema {
            block_attributes::add(self, &mut expressions, body, schema)?;
        }
        Ok(expressions)
    }

    fn block(
        &mut self,
        expressions: &mut Expressions<'static>,
        block: &hcl::Block,
        schema: Option<&schema::NestedBlock>,
        is_guess: bool,
    ) -> Described<()> {
        let inner = self.body(&block.body, schema.map(|nested| &*nested.block), is_guess)?;
        let nesting = schema.map_or(Nesting::List, |nested| nested.nesting);
        let label = || block.label(0).to_owned();
        let argument = match (nesting, expressions.remove(&block.name)) {
            (Nesting::Single | Nesting::Group, _) => Argument::Block(inner),
            (Nesting::Map, Some(Argument::Block(mut earlier))) => {
                earlier.insert(label(), Argument::Block(inner));
                Argument::Block(earlier)
            }
            (Nesting::Map, _) => Argument::Block([(label(), Argument::Block(inner))].into()),
            (_, Some(Argument::Blocks(mut earlier))) => {
                earlier.push(inner);
                Argument::Blocks(earlier)
            }
            _ => Argument::Blocks(vec![inner]),
        };
        expressions.insert(block.name.clone(), argument);
        Ok(())
    }
}

/// `provider::NAME::FUNCTION`, or with an alias after the name.
fn is_provider_function(name: &str) -> bool {
    name.starts_with("provider::") && matches!(name.matches("::").count(), 2 | 3)
}
