//! The configuration and the variables, which have no masks.

use super::names::Named;
use super::trace::{Scope, Symbol};
use super::walk::{Cover, Position, Walk};
use crate::address::Mode;
use crate::clearance::{Seen, is_plain};
use crate::engine::json::{TypeOf, provider_of};
use crate::schema::guide::{Flag, Guide};
use crate::schema::{Block, Kind};
use crate::value::{Type, Value};

const ROOT: Scope = Scope {
    module: "",
    owner: "",
};

/// Where the expressions of a block go.
#[derive(Clone, Copy)]
struct Body<'s> {
    scope: Scope<'s>,
    guide: Guide<'s>,
    is_provider: bool,
    /// What the plan's marks show of the block, for where no schema describes it.
    seen: &'s dyn Fn() -> Option<&'s Seen>,
    is_top: bool,
}

impl<'r> Walk<'r> {
    pub fn variables(&mut self, variables: &mut Value) {
        for (name, variable) in variables.children_mut() {
            self.record(variable, |walk, member, value| {
                (member == "value")
                    .then(|| walk.defined(&ROOT.symbol("var", name), value))
                    .is_some()
            });
        }
    }

    /// `extension` is the `modules` of the extended form, which are redacted along with it.
    pub fn configuration(&mut self, configuration: &mut Value, extension: &mut Value) {
        let providers = configuration.at("provider_config").clone();
        for (key, provider) in configuration
            .get_mut("provider_config")
            .into_iter()
            .flat_map(Value::children_mut)
        {
            let module = provider.text_at("module_address").to_owned();
            let guide = Guide::of(self.schema(&providers, key, Kind::Provider, ""));
            let body = Body {
                scope: Scope {
                    module: &module,
                    owner: "",
                },
                guide,
                is_provider: true,
                seen: &|| None,
                is_top: true,
            };
            self.record(provider, |walk, member, value| {
                (member == "expressions")
                    .then(|| walk.body(value, body))
                    .is_some()
            });
        }
        if let Some(module) = configuration.get_mut("root_module") {
            self.module(module, ROOT, &providers, extension);
        }
    }

    fn schema(
        &self,
        providers: &Value,
        key: &str,
        kind: Kind,
        type_name: &str,
    ) -> Option<&'r Block> {
        let schemas = &self.redactor.schemas;
        Some(
            &schemas
                .get(
                    &provider_of(providers, key, schemas.providers()),
                    kind,
                    type_name,
                )?
                .block,
        )
    }

    fn module(
        &mut self,
        module: &mut Value,
        scope: Scope,
        providers: &Value,
        extension: &mut Value,
    ) {
        if let Some(locals) = extension
            .get_mut(scope.module)
            .and_then(|module| module.get_mut("locals"))
        {
            locals.children_mut().for_each(|(name, local)| {
                self.definition(scope.symbol("local", name), scope, local)
            });
        }
        self.record(module, |walk, section, entries| {
            for (name, entry) in entries.children_mut() {
                match section {
                    "variables" => walk.declaration(scope.symbol("var", name), scope, entry),
                    "outputs" => walk.declaration(scope.symbol("output", name), scope, entry),
                    "module_calls" => walk.call(name, entry, scope, providers, extension),
                    "resources" => walk.resource_block(entry, scope, providers, extension),
                    _ => return false,
                }
            }
            true
        });
    }

    fn declaration(&mut self, symbol: Symbol, scope: Scope, declaration: &mut Value) {
        if let Some(found) = &mut self.found
            && (declaration.at("sensitive").is_true() || declaration.at("ephemeral").is_true())
        {
            // An output is often marked for the sake of one part of it, which is known by itself.
            let is_mixed = declaration
                .at("expression")
                .at("references")
                .elements()
                .len()
                > 1;
            if !is_mixed {
                found.trace.demand(symbol.clone(), Cover::Secret);
            }
        }
        self.record(declaration, |walk, member, value| {
            match member {
                "default" => walk.defined(&symbol, value),
                "expression" => walk.definition(symbol.clone(), scope, value),
                _ => return false,
            }
            true
        });
    }

    fn call(
        &mut self,
        name: &str,
        call: &mut Value,
        scope: Scope,
        providers: &Value,
        extension: &mut Value,
    ) {
        let address = scope.child(name);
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
        self.record(call, |walk, member, value| {
            match member {
                "expressions" => value.children_mut().for_each(|(name, argument)| {
                    walk.definition(inner.symbol("var", name), scope, argument)
                }),
                "for_each_expression" => {
                    walk.definition(scope.symbol("each", scope.owner), scope, value)
                }
                "module" => walk.module(value, inner, providers, extension),
                _ => return false,
            }
            true
        });
    }

    fn resource_block(
        &mut self,
        resource: &mut Value,
        scope: Scope,
        providers: &Value,
        extension: &mut Value,
    ) {
        let text = |name| resource.text_at(name);
        let kind = Mode::parse(text("mode")).map_or(Kind::Managed, Kind::from);
        let guide =
            Guide::of(self.schema(providers, text("provider_config_key"), kind, text("type")));
        let address = text("address").to_owned();
        let (redactor, name) = (self.redactor, text("type").to_owned());
        let provider = provider_of(
            providers,
            text("provider_config_key"),
            redactor.schemas.providers(),
        );
        let of = TypeOf {
            provider: &provider,
            kind,
            name: &name,
        };
        let body = Body {
            scope: Scope {
                owner: &address,
                ..scope
            },
            guide,
            is_provider: false,
            seen: &|| {
                redactor
                    .clearances
                    .iter()
                    .find_map(|clearance| clearance.seen(of))
            },
            is_top: true,
        };
        self.record(resource, |walk, member, value| {
            match member {
                "expressions" => walk.body(value, body),
                "for_each_expression" => {
                    walk.definition(scope.symbol("each", &address), scope, value)
                }
                "provisioners" => {
                    let guide = Guide::Free;
                    value
                        .children_mut()
                        .filter_map(|(_, provisioner)| provisioner.get_mut("expressions"))
                        .for_each(|expressions| walk.body(expressions, Body { guide, ..body }));
                }
                _ => return false,
            }
            true
        });
        let blocks = [scope.module, "resources", &address, "dynamic_blocks"]
            .into_iter()
            .try_fold(extension, |value, name| value.get_mut(name));
        for (_, block) in blocks.into_iter().flat_map(Value::children_mut) {
            self.dynamic_block(block, body);
        }
    }

    fn dynamic_block(&mut self, block: &mut Value, mut body: Body) {
        (body.seen, body.is_top) = (&|| None, false);
        for name in block.at("path").elements() {
            body.guide = body
                .guide
                .member(name.as_str().unwrap_or_default())
                .0
                .element(0);
        }
        // The iterator's uses are not references, so the collection goes by what the block can hold.
        let cover = match body.guide {
            Guide::Blocks(_, block)
                if block.has_sensitive
                    || block
                        .attributes
                        .iter()
                        .any(|attribute| attribute.write_only) =>
            {
                Cover::Hidden
            }
            Guide::Unknown if self.redactor.withholds_constants => Cover::Withheld,
            _ => Cover::Open,
        };
        let at = Position {
            cover,
            ..Position::FREE
        };
        self.record(block, |walk, member, value| {
            match member {
                "expressions" => walk.body(value, body),
                "for_each" => walk.expression(value, body.scope, at, cover),
                _ => return false,
            }
            true
        });
    }

    fn body(&mut self, expressions: &mut Value, body: Body) {
        let pair_name = ["name", "key"]
            .iter()
            .find_map(|name| expressions.at(name).at("constant_value").as_str());
        let pair = pair_name.map_or(Named::Plain, |name| self.redactor.names.classify(name));
        for (name, argument) in expressions.children_mut() {
            let (guide, flag) = if name.is_empty() {
                (body.guide.element(0), Flag::None)
            } else {
                body.guide.member(name)
            };
            let seen = || match name {
                "" => (body.seen)(),
                name => (body.seen)()?.member(name),
            };
            if !is_expression(argument) {
                let inner = Body {
                    guide,
                    seen: &seen,
                    is_top: false,
                    scope: body.scope,
                    is_provider: body.is_provider,
                };
                self.body(argument, inner);
                continue;
            }
            let named = if name == "value" {
                pair
            } else {
                self.redactor.names.classify(name)
            };
            let is_cleared = matches!(guide, Guide::Unknown)
                && match seen() {
                    Some(seen) => seen.clears_argument(),
                    None => body.is_top && is_plain(name, argument.at("constant_value")),
                };
            let withholds = self.redactor.withholds_constants && !is_cleared;
            // A value that the plan stores is found there. Only the others need their sources' copies hunted.
            let sources = match (flag, guide) {
                (Flag::WriteOnly, _) => Cover::Secret,
                (Flag::Sensitive, _) if body.is_provider => Cover::Secret,
                (_, Guide::Typed(Type::String) | Guide::Unknown)
                    if body.is_provider && matches!(named, Named::Secret | Named::Listed) =>
                {
                    Cover::Secret
                }
                (Flag::Sensitive, _) => Cover::Hidden,
                (_, Guide::Blocks(_, nested)) if nested.has_sensitive => Cover::Hidden,
                (_, Guide::Unknown) if withholds => Cover::Withheld,
                _ => Cover::Open,
            };
            let cover = if flag == Flag::None {
                Cover::Open
            } else {
                Cover::Secret
            };
            self.labels = Default::default();
            self.expression(
                argument,
                body.scope,
                Position {
                    guide,
                    cover,
                    named,
                    withholds,
                    ..Position::FREE
                },
                sources,
            );
        }
    }

    fn expression(&mut self, expression: &mut Value, scope: Scope, at: Position, sources: Cover) {
        if let Some(found) = self.found.as_mut().filter(|_| sources > Cover::Open) {
            found.trace.sink(scope, expression, sources);
        }
        self.record(expression, |walk, member, value| {
            (member == "constant_value")
                .then(|| walk.value(value, at))
                .is_some()
        });
    }

    /// An expression that gives a symbol its value.
    fn definition(&mut self, symbol: Symbol, scope: Scope, expression: &mut Value) {
        self.record(expression, |walk, member, value| {
            (member == "constant_value")
                .then(|| walk.defined(&symbol, value))
                .is_some()
        });
        if let Some(found) = &mut self.found {
            found.trace.define(symbol, scope, expression);
        }
    }

    fn defined(&mut self, symbol: &Symbol, value: &mut Value) {
        let cover = self
            .redactor
            .covers
            .get(symbol)
            .copied()
            .unwrap_or(Cover::Open);
        let named = symbol
            .1
            .split_once('.')
            .filter(|(kind, _)| *kind != "each")
            .map_or(Named::Plain, |(_, name)| self.redactor.names.classify(name));
        self.labels = Default::default();
        self.value(
            value,
            Position {
                cover,
                named,
                ..Position::FREE
            },
        );
    }
}

/// As opposed to a nested block, or a list or map of them.
fn is_expression(argument: &Value) -> bool {
    let is_part = |name: &str, part: &Value| {
        name == "constant_value"
            || name == "references"
                && part
                    .elements()
                    .iter()
                    .all(|reference| reference.as_str().is_some())
                && !part.elements().is_empty()
    };
    matches!(argument, Value::Object(members) if members.iter().all(|(name, part)| is_part(name, part)))
}
