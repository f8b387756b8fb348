//! The configuration and the variables, which have no masks.

use std::mem::take;

use super::labels::Labels;
use super::names::Named;
use super::trace::{Scope, Symbol};
use super::walk::{Position, Scrubber, Secrecy};
use crate::address::child_module;
use crate::model::{
    Argument, ByName, ConfigModule, ConfigResource, Configuration, DynamicBlock, Expression,
    Expressions, Extension, Lifecycle, ModuleCall, SourceModule, Variable,
};
use crate::redact::known_plain::{UnmarkedAttribute, is_plain};
use crate::schema::value_schema::{Flag, ValueSchema};
use crate::schema::{Kind, TypeOf};
use crate::value::{Text, Type, Value};

const ROOT: Scope = Scope {
    module: "",
    owner: "",
};

/// Where the expressions of a block go.
#[derive(Clone, Copy)]
struct Body<'s> {
    scope: Scope<'s>,
    value_schema: ValueSchema<'s>,
    is_provider: bool,
    /// What the plan's marks show of the block, for where no schema describes it.
    seen: &'s dyn Fn() -> Option<&'s UnmarkedAttribute>,
    is_top: bool,
}

/// What the walk over the modules carries along.
struct Modules<'m, 'a> {
    /// A configuration with nothing but the providers.
    providers: &'m Configuration<'a>,
    sources: &'m mut ByName<SourceModule<'a>>,
}

impl Scrubber<'_> {
    pub fn variables(&mut self, variables: &mut ByName<Variable>) {
        for (name, variable) in variables {
            self.defined(&ROOT.variable(name), &mut variable.value);
            self.extra(&mut variable.extra);
        }
    }

    /// The extension's modules are redacted along with it.
    pub fn configuration<'a>(
        &mut self,
        configuration: &mut Configuration<'a>,
        extension: Option<&mut Extension<'a>>,
    ) {
        let (schemas, providers) = (
            &self.redactor.schemas,
            &Configuration {
                providers: configuration.providers.clone(),
                ..Configuration::default()
            },
        );
        for (key, provider) in &mut configuration.providers {
            let source = providers.provider_of(key, schemas.providers());
            let body = Body {
                scope: Scope {
                    module: &provider.module_address,
                    owner: "",
                },
                value_schema: ValueSchema::of(schemas.block(TypeOf {
                    provider: &source,
                    kind: Kind::Provider,
                    name: "",
                })),
                is_provider: true,
                seen: &|| None,
                is_top: true,
            };
            self.body(&mut provider.expressions, body);
            self.extra(&mut provider.extra);
        }
        let mut no_sources = ByName::new();
        let sources = extension
            .and_then(|extension| extension.modules.as_mut())
            .unwrap_or(&mut no_sources);
        self.module(
            &mut configuration.root,
            ROOT,
            &mut Modules { providers, sources },
        );
        self.extra(&mut configuration.extra);
    }

    fn module<'a>(
        &mut self,
        module: &mut ConfigModule<'a>,
        scope: Scope,
        all: &mut Modules<'_, 'a>,
    ) {
        if let Some(source) = all.sources.get_mut(scope.module) {
            for (name, local) in &mut source.locals {
                self.definition(scope.local(name), scope, local);
            }
            source
                .calls
                .values_mut()
                .flat_map(|call| call.lifecycle.values_mut())
                .for_each(|each| self.other_expression(each));
            source
                .resources
                .values_mut()
                .for_each(|resource| self.lifecycle(&mut resource.lifecycle));
            self.extra(&mut source.extra);
        }
        for action in &mut module.actions {
            self.block(action, Kind::Action, scope, all);
        }
        for (name, call) in &mut module.calls {
            self.call(name, call, scope, all);
        }
        for (name, output) in &mut module.outputs {
            let symbol = scope.output(name);
            // An output is often marked for the sake of one part of it, which is known by itself.
            let is_mixed = output
                .expression
                .as_ref()
                .is_some_and(|expression| expression.references.len() > 1);
            self.declare(&symbol, (output.sensitive || output.ephemeral) && !is_mixed);
            output
                .expression
                .iter_mut()
                .for_each(|expression| self.definition(symbol.clone(), scope, expression));
            self.addresses(&mut output.depends_on);
            self.string("deprecated", &mut output.deprecated);
            self.string("description", &mut output.description);
            self.extra(&mut output.extra);
        }
        for resource in &mut module.resources {
            self.block(resource, resource.kind(), scope, all);
        }
        for (name, variable) in &mut module.variables {
            let symbol = scope.variable(name);
            self.declare(&symbol, variable.sensitive || variable.ephemeral);
            variable
                .default
                .iter_mut()
                .for_each(|default| self.defined(&symbol, default));
            self.string("deprecated", &mut variable.deprecated);
            self.string("description", &mut variable.description);
            self.extra(&mut variable.extra);
        }
        self.extra(&mut module.extra);
    }

    fn string(&mut self, name: &str, string: &mut String) {
        let mut text = Text::from(take(string));
        self.text(name, &mut text);
        *string = text.into();
    }

    fn declare(&mut self, symbol: &Symbol, is_secret: bool) {
        if let Some(found) = self.gathered.as_mut().filter(|_| is_secret) {
            found.trace.demand(symbol.clone(), Secrecy::Secret);
        }
    }

    fn call<'a>(
        &mut self,
        name: &str,
        call: &mut ModuleCall<'a>,
        scope: Scope,
        all: &mut Modules<'_, 'a>,
    ) {
        let address = child_module(scope.module, name);
        let (scope, inner) = (
            Scope {
                owner: &address,
                ..scope
            },
            Scope {
                module: &address,
                owner: "",
            },
        );
        for (name, argument) in &mut call.expressions {
            argument.edit_expressions(&mut |expression| {
                self.definition(inner.variable(name), scope, expression)
            });
            if let Argument::Other(value) = argument {
                self.plain_json(name, value);
            }
        }
        self.repetition(&mut call.count, &mut call.for_each, scope);
        call.module
            .iter_mut()
            .for_each(|module| self.module(module, inner, all));
        self.addresses(&mut call.depends_on);
        self.string("source", &mut call.source);
        self.extra(&mut call.extra);
    }

    fn repetition(
        &mut self,
        count: &mut Option<Expression>,
        for_each: &mut Option<Expression>,
        scope: Scope,
    ) {
        count
            .iter_mut()
            .for_each(|count| self.other_expression(count));
        for_each
            .iter_mut()
            .for_each(|each| self.definition(scope.each(), scope, each));
    }

    fn block<'a>(
        &mut self,
        block: &mut ConfigResource<'a>,
        kind: Kind,
        scope: Scope,
        all: &mut Modules<'_, 'a>,
    ) {
        let redactor = self.redactor;
        let provider = all
            .providers
            .provider_of(&block.provider_key, redactor.schemas.providers());
        let of = TypeOf {
            provider: &provider,
            kind,
            name: &block.type_name,
        };
        let body = Body {
            scope: Scope {
                owner: &block.address,
                ..scope
            },
            value_schema: ValueSchema::of(redactor.schemas.block(of)),
            is_provider: false,
            seen: &|| {
                redactor
                    .known_plain
                    .iter()
                    .find_map(|known_plain| known_plain.seen(of))
            },
            is_top: true,
        };
        self.body(&mut block.expressions, body);
        self.repetition(&mut block.count, &mut block.for_each, body.scope);
        for provisioner in &mut block.provisioners {
            self.body(
                &mut provisioner.expressions,
                Body {
                    value_schema: ValueSchema::Untyped,
                    ..body
                },
            );
            self.extra(&mut provisioner.extra);
        }
        let source = all
            .sources
            .get_mut(scope.module)
            .and_then(|source| source.resources.get_mut(&block.address));
        source
            .into_iter()
            .flat_map(|source| &mut source.dynamic_blocks)
            .for_each(|dynamic| self.dynamic_block(dynamic, body));
        self.addresses(&mut block.depends_on);
        self.extra(&mut block.extra);
    }

    fn lifecycle(&mut self, lifecycle: &mut Lifecycle) {
        let conditions = lifecycle
            .preconditions
            .iter_mut()
            .chain(&mut lifecycle.postconditions);
        (conditions.flat_map(|each| [&mut each.condition, &mut each.error_message]))
            .chain(
                lifecycle
                    .action_triggers
                    .iter_mut()
                    .map(|trigger| &mut trigger.condition),
            )
            .chain(lifecycle.expressions.values_mut())
            .for_each(|expression| self.other_expression(expression));
        self.addresses(&mut lifecycle.replace_triggered_by);
        self.addresses(&mut lifecycle.ignore_changes);
    }

    fn dynamic_block(&mut self, block: &mut DynamicBlock, mut body: Body) {
        (body.seen, body.is_top) = (&|| None, false);
        for name in &block.path {
            body.value_schema = body.value_schema.member(name).0.element(0);
        }
        // The iterator's uses are not references, so the collection goes by what the block can hold.
        let secrecy = match body.value_schema {
            ValueSchema::Blocks(_, block)
                if block.has_sensitive
                    || block
                        .attributes
                        .iter()
                        .any(|attribute| attribute.write_only) =>
            {
                Secrecy::Ingredient
            }
            ValueSchema::Undescribed if self.redactor.withholds_constants => Secrecy::Withheld,
            _ => Secrecy::Open,
        };
        self.body(&mut block.expressions, body);
        self.expression(
            &mut block.for_each,
            body.scope,
            Position {
                secrecy,
                ..Position::UNTYPED
            },
            secrecy,
        );
    }

    fn body(&mut self, expressions: &mut Expressions, body: Body) {
        let constant = |name| {
            expressions
                .get(name)?
                .as_expression()?
                .constant_value
                .as_ref()?
                .as_str()
        };
        let pair = constant("name")
            .or(constant("key"))
            .map_or(Named::Plain, |name| self.redactor.names.classify(name));
        for (name, argument) in expressions {
            let (value_schema, flag) = body.value_schema.member(name);
            let seen = || (body.seen)()?.member(name);
            let inner = |value_schema| Body {
                value_schema,
                seen: &seen,
                is_top: false,
                scope: body.scope,
                is_provider: body.is_provider,
            };
            match argument {
                Argument::Block(block) => self.body(block, inner(value_schema)),
                Argument::Blocks(blocks) => blocks
                    .iter_mut()
                    .for_each(|block| self.body(block, inner(value_schema.element(0)))),
                Argument::Other(value) => self.plain_json(name, value),
                Argument::Expression(expression) => {
                    let is_cleared = matches!(value_schema, ValueSchema::Undescribed)
                        && match seen() {
                            Some(seen) => seen.clears_argument(),
                            None => {
                                body.is_provider
                                    && body.is_top
                                    && is_plain(
                                        name,
                                        expression.constant_value.as_ref().unwrap_or(&Value::Null),
                                    )
                            }
                        };
                    let at = Position {
                        value_schema,
                        secrecy: if flag == Flag::None {
                            Secrecy::Open
                        } else {
                            Secrecy::Secret
                        },
                        named: if name == "value" {
                            pair
                        } else {
                            self.redactor.names.classify(name)
                        },
                        withholds: self.redactor.withholds_constants && !is_cleared,
                        ..Position::UNTYPED
                    };
                    self.labels = Labels::default();
                    self.expression(
                        expression,
                        body.scope,
                        at,
                        secrecy_of_sources(at, flag, body.is_provider),
                    );
                }
            }
        }
    }

    fn expression(
        &mut self,
        expression: &mut Expression,
        scope: Scope,
        at: Position,
        sources: Secrecy,
    ) {
        if let Some(found) = self.gathered.as_mut().filter(|_| sources > Secrecy::Open) {
            found.trace.sink(scope, expression, sources);
        }
        expression
            .constant_value
            .iter_mut()
            .for_each(|constant| self.value(constant, at));
        self.around_constant(expression);
    }

    /// One whose value goes into no attribute and no symbol.
    fn other_expression(&mut self, expression: &mut Expression) {
        expression
            .constant_value
            .iter_mut()
            .for_each(|constant| self.plain_json("constant_value", constant));
        self.around_constant(expression);
    }

    /// An expression that gives a symbol its value.
    fn definition(&mut self, symbol: Symbol, scope: Scope, expression: &mut Expression) {
        expression
            .constant_value
            .iter_mut()
            .for_each(|constant| self.defined(&symbol, constant));
        self.around_constant(expression);
        if let Some(found) = &mut self.gathered {
            found.trace.define(symbol, scope, expression);
        }
    }

    fn around_constant(&mut self, expression: &mut Expression) {
        self.addresses(&mut expression.references);
        self.extra(&mut expression.extra);
    }

    fn defined(&mut self, symbol: &Symbol, value: &mut Value) {
        let secrecy = self
            .redactor
            .symbols
            .get(symbol)
            .copied()
            .unwrap_or(Secrecy::Open);
        let named = if symbol.is_each() {
            Named::Plain
        } else {
            self.redactor.names.classify(&symbol.name)
        };
        self.labels = Labels::default();
        self.value(
            value,
            Position {
                secrecy,
                named,
                ..Position::UNTYPED
            },
        );
    }
}

/// How secret the variables and locals are that go into an argument. A value that the plan stores is
/// found there, so only the others need their sources' copies hunted.
fn secrecy_of_sources(at: Position, flag: Flag, is_provider: bool) -> Secrecy {
    match (flag, at.value_schema) {
        (Flag::WriteOnly, _) => Secrecy::Secret,
        (Flag::Sensitive, _) if is_provider => Secrecy::Secret,
        (_, ValueSchema::Typed(Type::String) | ValueSchema::Undescribed)
            if is_provider && matches!(at.named, Named::Secret | Named::Listed) =>
        {
            Secrecy::Secret
        }
        (Flag::Sensitive, _) => Secrecy::Ingredient,
        (_, ValueSchema::Blocks(_, nested)) if nested.has_sensitive => Secrecy::Ingredient,
        (_, ValueSchema::Undescribed) if at.withholds => Secrecy::Withheld,
        _ => Secrecy::Open,
    }
}
