//! Turns a module's files into its model.

use std::collections::BTreeMap;

use super::declarations::Declarations;
use super::model::{
    Call, Meta, Module, Notes, Output, ProviderBlock, Provisioner, RequiredProvider, Resource,
    ResourceKind, Variable,
};
use super::sources::{self, File};
use super::version::Requirement;
use crate::address::ProviderAddress;
use crate::dialect::Dialect;
use crate::hcl::{
    Attribute, Block, Body, Constant, Constraint, Defaults, Diagnostic, Evaluator, Expression,
    FileSpan, Kind, Step,
};
use crate::value::Type;

type Decoded<T> = Result<T, Diagnostic>;

pub(super) fn module(
    files: &[File],
    dialect: Dialect,
    registry: &'static str,
    evaluator: &mut Evaluator,
) -> Decoded<Module> {
    let mut decoder = Decoder {
        dialect,
        evaluator,
        module: Module {
            registry,
            ..Module::default()
        },
    };
    let mut declared = Declarations::default();
    let (ordinary, overrides) = sources::select(files, dialect.reads_tofu_files());
    for (files, is_override) in [(ordinary, false), (overrides, true)] {
        for file in files {
            declared.add(file, is_override, &mut |alias| {
                decoder.text(&alias.value, &alias.place)
            })?;
        }
    }
    decoder.decode(declared)?;
    Ok(decoder.module)
}

struct Decoder<'a> {
    dialect: Dialect,
    evaluator: &'a mut Evaluator,
    module: Module,
}

impl Decoder<'_> {
    fn decode(&mut self, declared: Declarations) -> Decoded<()> {
        self.module.locals = declared.locals;
        self.module.encryption = declared.encryption;
        self.module.moved = declared.moved;
        self.module.required_providers =
            self.each(declared.required_providers, Self::required_provider)?;
        self.module.variables = self.each(declared.variables, Self::variable)?;
        self.module.outputs = self.each(declared.outputs, Self::output)?;
        self.module.calls = self.each(declared.calls, |_, block| call(block))?;
        for ((name, alias), block) in declared.providers {
            let key = alias
                .as_ref()
                .map_or(name.clone(), |alias| format!("{name}.{alias}"));
            let provider = self.provider(name, alias, block)?;
            self.module.providers.insert(key, provider);
        }
        for ((kind, _), block) in declared.resources {
            let resource = self.resource(kind, block)?;
            self.module.resources.push(resource);
        }
        self.gather_requirements(&declared.imports)
    }

    fn each<From, To>(
        &mut self,
        declared: BTreeMap<String, From>,
        decode: impl Fn(&mut Self, From) -> Decoded<To>,
    ) -> Decoded<BTreeMap<String, To>> {
        declared
            .into_iter()
            .map(|(name, item)| Ok((name, decode(self, item)?)))
            .collect()
    }

    fn constant(&mut self, value: &Expression, place: &FileSpan) -> Decoded<Constant> {
        self.evaluator
            .evaluate(value, None)
            .map_err(|failure| place.error(failure.message()))
    }

    /// Null reads as no text.
    fn text(&mut self, value: &Expression, place: &FileSpan) -> Decoded<String> {
        let text = self.constant(value, place)?.convert(&Type::String);
        Ok(text
            .ok_or_else(|| place.error("expected a string"))?
            .as_str()
            .unwrap_or("")
            .into())
    }

    fn flag(&mut self, Attribute { value, place, .. }: &Attribute) -> Decoded<bool> {
        let flag = self.constant(value, place)?.convert(&Type::Bool);
        Ok(matches!(
            flag.ok_or_else(|| place.error("expected true or false"))?,
            Constant::Bool(true)
        ))
    }

    fn version(&mut self, value: &Expression, place: &FileSpan) -> Decoded<Requirement> {
        Requirement::parse(&self.text(value, place)?)
            .ok_or_else(|| place.error("invalid version constraint"))
    }

    fn required_provider(&mut self, entry: Attribute) -> Decoded<RequiredProvider> {
        let place = &entry.place;
        let address = ProviderAddress::implied(&entry.name, self.module.registry);
        let mut required = RequiredProvider {
            address,
            version: Requirement::default(),
            aliases: Vec::new(),
        };
        // The old form is a version constraint alone.
        let members = entry
            .value
            .members()
            .unwrap_or_else(|| vec![("version".into(), &*entry.value)]);
        for (name, value) in members {
            match name.as_str() {
                "version" => required.version = self.version(value, place)?,
                "source" => {
                    required.address =
                        ProviderAddress::parse(&self.text(value, place)?, self.module.registry)
                            .ok_or_else(|| place.error("invalid provider source"))?;
                }
                "configuration_aliases" => {
                    required.aliases = value
                        .elements()
                        .and_then(|aliases| aliases.iter().map(Expression::dotted_name).collect())
                        .ok_or_else(|| place.error("expected a list of provider configurations"))?;
                }
                _ => {}
            }
        }
        Ok(required)
    }

    fn provider(
        &mut self,
        name: String,
        alias: Option<String>,
        mut block: Block,
    ) -> Decoded<ProviderBlock> {
        let version = match block.body.take_attribute("version") {
            Some(version) => self.version(&version.value, &version.place)?,
            None => Requirement::default(),
        };
        block.body.take_attribute("for_each");
        let address = self.module.provider_named(&name);
        Ok(ProviderBlock {
            name,
            alias,
            address,
            version,
            body: unescaped(block.body)?,
        })
    }

    fn read_notes(&mut self, body: &Body, notes: &mut Notes) -> Decoded<()> {
        for found in &body.attributes {
            match found.name.as_str() {
                "description" => notes.description = self.text(&found.value, &found.place)?,
                "deprecated" => notes.deprecated = self.text(&found.value, &found.place)?,
                "sensitive" => notes.sensitive = self.flag(found)?,
                "ephemeral" => notes.ephemeral = self.flag(found)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn variable(&mut self, blocks: Vec<Block>) -> Decoded<Variable> {
        let mut variable = Variable {
            constraint: Constraint::ANY,
            takes_expression: false,
            is_nullable: true,
            default: None,
            notes: Notes::default(),
        };
        for Block { body, place, .. } in &blocks {
            self.read_notes(body, &mut variable.notes)?;
            if let Some(written) = body.attribute("nullable") {
                let flag = self
                    .evaluator
                    .evaluate(&written.value, None)
                    .ok()
                    .and_then(|it| it.convert(&Type::Bool));
                variable.is_nullable = !matches!(flag, Some(Constant::Bool(false)));
            }
            let (written_type, written_default) =
                (body.attribute("type"), body.attribute("default"));
            if let Some(written) = written_type {
                variable.constraint = Constraint::read(&written.value, self.evaluator)
                    .ok_or_else(|| written.place.error("invalid type constraint"))?;
                variable.takes_expression = !matches!(
                    variable.constraint,
                    Constraint::Simple(Type::String | Type::Number | Type::Bool)
                );
            }
            if let Some(written) = written_default {
                variable.default = Some(self.constant(&written.value, &written.place)?);
            }
            // The defaults inside a type reach only a value that is written in the same block.
            let defaults = written_type
                .and(written_default)
                .map_or(Defaults::Ignore, |_| Defaults::Apply);
            if let Some(default) = &mut variable.default {
                *default = variable
                    .constraint
                    .conform(default, defaults, self.evaluator)
                    .map_err(|failure| place.error(failure.message()))?
                    .ok_or_else(|| place.error("the variable's default does not fit its type"))?;
                if default.to_value().is_none() {
                    return Err(place.error("the variable's default is infinite"));
                }
            }
        }
        Ok(variable)
    }

    fn output(&mut self, mut block: Block) -> Decoded<Output> {
        let mut notes = Notes::default();
        self.read_notes(&block.body, &mut notes)?;
        let value = required(&mut block, "value")?;
        Ok(Output {
            value,
            depends_on: block.body.take_attribute("depends_on"),
            notes,
        })
    }

    fn resource(&mut self, kind: ResourceKind, mut block: Block) -> Decoded<Resource> {
        let written = match kind {
            ResourceKind::Managed => {
                copy_of(&block.body, &["provider", "connection", "provisioner"])
            }
            _ => copy_of(&block.body, &["provider"]),
        };
        let provider_key = provider_key(
            block.body.take_attribute("provider").as_ref(),
            block.label(0),
        )?;
        let mut provisioners = Vec::new();
        if kind == ResourceKind::Managed {
            block.body.take_blocks("connection", 0)?;
            for mut provisioner in block.body.take_blocks("provisioner", 1)? {
                provisioner.body.take_blocks("connection", 0)?;
                provisioner.body.take_attribute("when");
                provisioner.body.take_attribute("on_failure");
                let type_name = provisioner.label(0).into();
                provisioners.push(Provisioner {
                    type_name,
                    body: unescaped(provisioner.body)?,
                });
            }
        }
        Ok(Resource {
            kind,
            type_name: block.label(0).into(),
            name: block.label(1).into(),
            provider: self.module.provider_named(&provider_key),
            provider_key,
            provisioners,
            meta: meta(&mut block, written)?,
            body: unescaped(block.body)?,
        })
    }

    fn gather_requirements(&mut self, imports: &[Block]) -> Decoded<()> {
        let module = &self.module;
        let mut requirements: BTreeMap<ProviderAddress, Requirement> = BTreeMap::new();
        let required = module
            .required_providers
            .values()
            .map(|entry| (&entry.address, &entry.version));
        let configured = module
            .providers
            .values()
            .map(|block| (&block.address, &block.version));
        for (address, version) in required.chain(configured) {
            requirements
                .entry(address.clone())
                .or_default()
                .include(version);
        }
        let managed = module
            .resources
            .iter()
            .filter(|found| found.kind == ResourceKind::Managed);
        let declared: foldhash::HashSet<_> = managed
            .map(|found| (&*found.type_name, &*found.name))
            .collect();
        for import in imports {
            let names = import
                .body
                .attribute("to")
                .and_then(|to| to.value.unquoted(attribute_names));
            let Some([modules @ .., type_name, name]) = names.as_deref() else {
                return Err(import.place.error("`to` must be the address of a resource"));
            };
            let has_own_provider = !modules.is_empty() || declared.contains(&(type_name, name));
            if !has_own_provider || self.dialect.every_import_requires_its_provider() {
                let key = provider_key(import.body.attribute("provider"), type_name)?;
                requirements
                    .entry(self.module.provider_named(&key))
                    .or_default();
            }
        }
        for resource in &module.resources {
            if !requirements.contains_key(&resource.provider) {
                requirements.insert(resource.provider.clone(), Requirement::default());
            }
        }
        drop(declared);
        self.module.requirements = requirements;
        Ok(())
    }
}

fn call(mut block: Block) -> Decoded<Call> {
    let written = copy_of(&block.body, &["source", "version", "providers"]);
    let providers = match block.body.take_attribute("providers") {
        Some(passed) => {
            let pair =
                |(child, parent): (String, &Expression)| Some((child, parent.dotted_name()?));
            let pairs = passed
                .value
                .members()
                .and_then(|all| all.into_iter().map(pair).collect());
            pairs.ok_or_else(|| {
                passed
                    .place
                    .error("expected a map of provider configurations")
            })?
        }
        None => Vec::new(),
    };
    Ok(Call {
        source: required(&mut block, "source")?,
        version: block.body.take_attribute("version"),
        providers,
        meta: meta(&mut block, written)?,
        arguments: unescaped(block.body)?,
    })
}

/// The shared meta-arguments and those in `names`, before decoding takes them apart.
fn copy_of(body: &Body, names: &[&str]) -> Body {
    let is_wanted = |name: &str| {
        names.contains(&name) || matches!(name, "count" | "for_each" | "depends_on" | "lifecycle")
    };
    let attributes = body
        .attributes
        .iter()
        .filter(|found| is_wanted(&found.name));
    let blocks = body.blocks.iter().filter(|found| is_wanted(&found.name));
    Body {
        attributes: attributes.cloned().collect(),
        blocks: blocks.cloned().collect(),
    }
}

fn meta(block: &mut Block, written: Body) -> Decoded<Meta> {
    let body = &mut block.body;
    let lifecycle = body
        .take_blocks("lifecycle", 0)?
        .pop()
        .map(|found| found.body);
    Ok(Meta {
        count: body.take_attribute("count"),
        for_each: body.take_attribute("for_each"),
        depends_on: body.take_attribute("depends_on"),
        lifecycle: lifecycle.unwrap_or_default(),
        written,
        place: block.place.clone(),
    })
}

fn required(block: &mut Block, name: &str) -> Decoded<Attribute> {
    block
        .body
        .take_attribute(name)
        .ok_or_else(|| block.place.error(format!("`{name}` is missing")))
}

/// Takes in the `_` block, which holds arguments whose names the language has claimed.
fn unescaped(mut body: Body) -> Decoded<Body> {
    for block in body.take_blocks("_", 0)? {
        body.append(block.body);
    }
    Ok(body)
}

/// The provider configuration that is named, or else the first word of the resource type.
fn provider_key(named: Option<&Attribute>, type_name: &str) -> Decoded<String> {
    match named {
        Some(named) => named
            .value
            .dotted_name()
            .ok_or_else(|| named.place.error("expected a provider configuration")),
        None => Ok(type_name.split('_').next().unwrap_or(type_name).into()),
    }
}

/// The names in an address, without its keys.
fn attribute_names(address: &Expression) -> Option<Vec<String>> {
    match &address.kind {
        Kind::Variable(name) => Some(vec![name.clone()]),
        Kind::Wrapped(inner) => attribute_names(inner),
        Kind::Access(base, steps) => {
            let mut names = attribute_names(base)?;
            for step in steps {
                if let Step::Attribute(name) = step {
                    names.push(name.clone());
                }
            }
            Some(names)
        }
        _ => None,
    }
}
