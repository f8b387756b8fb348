//! One attribute of one resource instance: what its source says, and what a reference to it gets.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Inferrer;
use super::filling;
use super::nodes::{Known, Needs, Owner};
use super::scope::Site;
use crate::address::ResourceAddress;
use crate::hcl::{Block, Body, Constant, Evaluator, Expression, Files, Scope};
use crate::model::mask::any_true;
use crate::model::{Action, Change};
use crate::read::describe::sources::{blocks_named, ignored, json_labels};
use crate::schema::value_schema::ValueSchema;
use crate::schema::{self, AttributeKind, Nesting};

impl Inferrer<'_> {
    pub(super) fn schema_of(&self, change: &Change) -> ValueSchema<'_> {
        ValueSchema::of(self.schemas.block(change.type_of()))
    }

    /// What a reference to the attribute gets. Its unknown parts are holes that name it.
    pub(super) fn attribute(&self, address: &str, name: &str, needs: &mut Needs) -> Known {
        let (Some(change), Ok(parsed)) =
            (self.instances.get(address), ResourceAddress::parse(address))
        else {
            return Known::UNKNOWN;
        };
        let (planned, schema) = (
            change.after().at(name),
            self.schema_of(change).member(name).0,
        );
        // A `terraform_data` gives back its input, and drops its marks.
        let written = if change.type_name() == "terraform_data" && name == "output" {
            "input"
        } else {
            name
        };
        let masks = &change.delta.after_sensitive;
        let is_undescribed =
            matches!(schema, ValueSchema::Undescribed) && planned.is_wholly_known();
        needs.is_secret |= !planned.is_blank()
            && (masks.is_true()
                || any_true(masks.at(name))
                || any_true(masks.at(written))
                || is_undescribed && !(self.is_plain)(name, planned));
        let mut fills = Vec::new();
        if !planned.is_wholly_known() {
            needs.uses_unknown = true;
            let known = self.argument(&parsed, change, written, needs);
            if let Some(known) = known.filter(|it| it.uses_unknown || written != name) {
                fills = filling::fills(planned, &known.value, schema);
            }
        }
        needs.derived(filling::named(planned, schema, address, name, fills))
    }

    /// What the source gives an attribute or a type of block. `None` if it doesn't decide it.
    pub(super) fn argument(
        &self,
        address: &ResourceAddress,
        change: &Change,
        name: &str,
        needs: &mut Needs,
    ) -> Option<Known> {
        if let Some(document) = self.document(change, name, needs) {
            return Some(document);
        }
        if self.sources.is_none() {
            return self.references.argument(change, name, needs);
        }
        let site = self.site(address.module.text())?;
        let block = address.block();
        let resource = site.called.module.resource(&block)?;
        let schema = self.schemas.block(change.type_of());
        let mut expressions = Vec::new();
        let written = Written::of(&resource.body, name, schema)?;
        written.expressions(&mut expressions);
        let is_ignored = |path: &String| path == "*" || path.split(['.', '[']).next() == Some(name);
        if !matches!(change.action(), Action::Create | Action::Read)
            && ignored(&resource.meta.lifecycle, self.dialect)
                .iter()
                .any(is_ignored)
        {
            return None;
        }
        let owner = Owner::Resource(block);
        let site = Site {
            instance: Some((&owner, &address.key)),
            ..site
        };
        // Only what this argument derives from counts here.
        let outer = std::mem::replace(&mut needs.uses_unknown, false);
        let scope = self.scope(
            site,
            &Vec::from_iter(expressions.iter().map(|it| &**it)),
            needs,
        );
        let mut run = BodyRun {
            evaluator: self.evaluator(),
            files: self.files(),
            scope,
            has_unknown: false,
        };
        let value = if needs.is_met() {
            run.member(&written, name, schema)
        } else {
            Constant::UNKNOWN
        };
        needs.has_unknown_argument = run.has_unknown || value.is_unknown();
        let known = needs.derived(value);
        needs.uses_unknown |= outer;
        Some(known)
    }
}

/// How a body sets one name.
enum Written<'b> {
    Argument(&'b Arc<Expression>),
    /// Plain and `dynamic` ones, in their order.
    Blocks(Vec<Cow<'b, Block>>),
}

impl<'b> Written<'b> {
    fn of(body: &'b Body, name: &str, schema: Option<&schema::Block>) -> Option<Self> {
        let mut blocks = Vec::new();
        for attribute in body
            .attributes
            .iter()
            .filter(|it| it.name == name || it.name == "dynamic")
        {
            match json_labels(attribute, schema) {
                Some(labels) => blocks.extend(
                    attribute
                        .as_blocks(labels)
                        .ok()?
                        .into_iter()
                        .map(Cow::Owned),
                ),
                None if attribute.name == name => return Some(Self::Argument(&attribute.value)),
                None => {}
            }
        }
        blocks.extend(body.blocks.iter().map(Cow::Borrowed));
        blocks.retain(|block| type_of(block) == name);
        (!blocks.is_empty()).then_some(Self::Blocks(blocks))
    }

    fn expressions(&self, out: &mut Vec<Arc<Expression>>) {
        fn of_body(body: &Body, out: &mut Vec<Arc<Expression>>) {
            out.extend(body.attributes.iter().map(|it| it.value.clone()));
            body.blocks
                .iter()
                .for_each(|block| of_body(&block.body, out));
        }
        match self {
            Self::Argument(expression) => out.push(Arc::clone(expression)),
            Self::Blocks(blocks) => blocks.iter().for_each(|block| of_body(&block.body, out)),
        }
    }
}

fn type_of(block: &Block) -> &str {
    if block.name == "dynamic" {
        block.label(0)
    } else {
        &block.name
    }
}

/// Evaluates the arguments and blocks below one attribute, on one budget.
struct BodyRun<'r> {
    evaluator: Evaluator,
    files: Option<&'r dyn Files>,
    scope: Scope,
    /// Whether an expression gave a value with an unknown part.
    has_unknown: bool,
}

impl BodyRun<'_> {
    fn member(
        &mut self,
        written: &Written,
        name: &str,
        schema: Option<&schema::Block>,
    ) -> Constant {
        let blocks = match written {
            Written::Blocks(blocks) => blocks,
            Written::Argument(expression) => {
                let value = self.evaluator.infer(expression, &self.scope, self.files);
                self.has_unknown |= !value.is_wholly_known();
                return match schema.and_then(|it| it.attribute(name)).map(|it| &it.kind) {
                    Some(AttributeKind::Typed(ty)) if !value.is_unknown() || ty.is_primitive() => {
                        value.convert(ty).unwrap_or(Constant::UNKNOWN)
                    }
                    _ => value,
                };
            }
        };
        let (nesting, inner) = schema.and_then(|it| it.member(name)?.body()).unzip();
        let mut objects = Vec::new();
        if nesting == Some(Nesting::Map)
            || blocks
                .iter()
                .any(|it| self.expand(it, inner, &mut objects).is_none())
        {
            self.has_unknown = true;
            return Constant::UNKNOWN;
        }
        match nesting {
            Some(Nesting::Single | Nesting::Group) => objects.pop().unwrap_or(Constant::NULL),
            _ => Constant::tuple(objects),
        }
    }

    /// Adds an object for each block that this one stands for. `None` if their number is unknown.
    fn expand(
        &mut self,
        block: &Block,
        schema: Option<&schema::Block>,
        out: &mut Vec<Constant>,
    ) -> Option<()> {
        if block.name != "dynamic" {
            out.push(self.object(&block.body, schema)?);
            return Some(());
        }
        let iterator = block
            .body
            .attribute("iterator")
            .and_then(|it| it.value.dotted_name());
        let iterator = iterator.unwrap_or_else(|| block.label(0).into());
        let all = self.evaluator.infer(
            &block.body.attribute("for_each")?.value,
            &self.scope,
            self.files,
        );
        let content = blocks_named(&block.body, "content").into_iter().next()?;
        let shadowed = self.scope.remove(&iterator);
        let objects = all.entries().and_then(|entries| {
            let objects = entries.into_iter().map(|(key, value)| {
                let element = BTreeMap::from([("key".into(), key), ("value".into(), value)]);
                self.scope
                    .insert(iterator.clone(), Constant::object(element));
                self.object(&content.body, schema)
            });
            objects.collect::<Option<Vec<_>>>()
        });
        self.scope.remove(&iterator);
        self.scope.extend(shadowed.map(|value| (iterator, value)));
        out.extend(objects?);
        Some(())
    }

    /// `None` past the budget.
    fn object(&mut self, body: &Body, schema: Option<&schema::Block>) -> Option<Constant> {
        let mut members = BTreeMap::new();
        for member in schema.iter().flat_map(|it| it.members()) {
            let unset = match member {
                schema::Member::Attribute(it) if it.computed => Constant::UNKNOWN,
                schema::Member::Block(it) if matches!(it.nesting, Nesting::List | Nesting::Set) => {
                    Constant::tuple(Vec::new())
                }
                _ => Constant::NULL,
            };
            members.insert(member.name().into(), unset);
        }
        let json = body
            .attributes
            .iter()
            .filter(|it| it.is_json && it.name == "dynamic");
        let json = Vec::from_iter(json.flat_map(|it| it.as_blocks(1).unwrap_or_default()));
        let names = body
            .attributes
            .iter()
            .map(|it| &*it.name)
            .filter(|it| *it != "dynamic");
        let names = std::collections::BTreeSet::from_iter(
            names.chain(body.blocks.iter().chain(&json).map(type_of)),
        );
        self.evaluator
            .spend(members.len() + names.len() * (1 + body.blocks.len()))
            .ok()?;
        for name in names {
            let value = self.member(&Written::of(body, name, schema)?, name, schema);
            // A provider computes what is set to null, as it does what is not set.
            if !matches!(value, Constant::Null(_)) || !members.contains_key(name) {
                members.insert(name.into(), value);
            }
        }
        Some(Constant::object(members))
    }
}
