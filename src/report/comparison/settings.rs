//! Compares the rest of what an apply depends on: actions, provisioners, providers' settings, the
//! variables that those read, and members that we don't know.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::against_redacted;
use super::values::{self, Reporter, path};
use super::{ComparedItem, ComparedKind as Kind, Difference, Side, without_registry};
use crate::address::reference::{Target, steps, without_keys};
use crate::model::json::Json;
use crate::model::{Argument, ConfigResource, Expressions, Invocation, Model, Plan};
use crate::redact::Redactor;
use crate::value::{Path, Value};

/// A kind, an address, and what tells apart the invocations of one action.
type Key = (Kind, String, String);
type Settings<'a> = BTreeMap<Key, Value<'a>>;

/// One setting that differs, in clear; null for a side that lacks it.
pub struct Pair<'a>(Key, [Value<'a>; 2]);

pub fn unequal<'a>(sides: [Side<'_, 'a>; 2]) -> Vec<Pair<'a>> {
    let mut settings = sides.map(|side| gather(side.plan));
    let redacted =
        sides.map(|side| Some(gather_redacted(side.plan, &side.against_redacted?.redactor)));
    for (at, redacted) in redacted.iter().enumerate() {
        // An invocation is known by addresses, whose keys may be secrets.
        if let Some(redacted) = redacted
            && sides[at]
                .against_redacted
                .is_some_and(|against_redacted| against_redacted.hides_keys)
        {
            settings[at].retain(|key, _| redacted.contains_key(key));
            for (key, value) in redacted {
                settings[at]
                    .entry(key.clone())
                    .or_insert_with(|| value.clone());
            }
        }
    }
    let keys: BTreeSet<_> = settings.iter().flat_map(BTreeMap::keys).collect();
    let mut pairs = Vec::new();
    for key in keys {
        let [mut a, mut b] = settings
            .each_ref()
            .map(|all| all.get(key).cloned().unwrap_or_default());
        match (key.0, sides.map(Side::is_saved)) {
            (Kind::Action | Kind::DeferredAction, [true, false]) => {
                values::adopt_numbers(&mut a, &b)
            }
            (Kind::Action | Kind::DeferredAction, [false, true]) => {
                values::adopt_numbers(&mut b, &a)
            }
            _ => {}
        }
        if let Some(redacted) = redacted[0].as_ref().and_then(|all| all.get(key)) {
            against_redacted::cover(&mut a, redacted, &b);
        }
        if let Some(redacted) = redacted[1].as_ref().and_then(|all| all.get(key)) {
            against_redacted::cover(&mut b, redacted, &a);
        }
        // A block that is gone has no provider to compare.
        let is_gone = key.0 == Kind::ProviderChoice && (a.is_null() || b.is_null());
        if a != b && !is_gone {
            pairs.push(Pair(key.clone(), [a, b]));
        }
    }
    if !pairs.is_empty() {
        let used = sides.map(|side| Used::by(side.plan));
        pairs.retain(|Pair(key, _)| used.iter().any(|used| used.has(key)));
    }
    pairs
}

pub fn describe(pairs: &[Pair], sides: [Side; 2], redactor: &Arc<Redactor>) -> Vec<ComparedItem> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let redacted = sides.map(|side| gather_redacted(side.plan, redactor));
    let item = |Pair(key, clear): &Pair| {
        let shown = redacted
            .each_ref()
            .map(|all| all.get(key).cloned().unwrap_or_default());
        let mut item = ComparedItem::new(key.0, &redactor.address(&key.1), Vec::new());
        match key.0 {
            // No mask covers a member that we don't know.
            Kind::Plan => {
                item.address.clear();
                item.differences
                    .push(Difference::new(path(&key.1), None, None));
            }
            Kind::Variable => {
                let [clear, shown] = [clear, &shown].map(|pair| pair.each_ref().map(Some));
                Reporter::plain(path("value")).whole(clear, shown, &mut item);
            }
            _ => {
                let [clear, shown] = [clear, &shown].map(|pair| {
                    pair.each_ref()
                        .map(|value| Value::Object(value.members().to_vec()))
                });
                Reporter::plain(Path::default()).attributes(
                    clear.each_ref(),
                    shown.each_ref(),
                    &mut item,
                );
            }
        }
        item
    };
    pairs.iter().map(item).collect()
}

fn key(kind: Kind, address: &str) -> Key {
    (kind, address.into(), String::new())
}

fn object<'a>(name: &str, value: Value<'a>) -> Value<'a> {
    Value::Object(vec![(name.to_owned().into(), value)])
}

/// Every resource and action block, by its address without instance keys.
fn blocks<'p, 'a>(plan: &'p Plan<'a>) -> impl Iterator<Item = (String, &'p ConfigResource<'a>)> {
    plan.configuration
        .modules()
        .into_iter()
        .flat_map(|(address, module)| {
            let dot = if address.is_empty() { "" } else { "." };
            module
                .resources
                .iter()
                .chain(&module.actions)
                .map(move |block| (format!("{address}{dot}{}", block.address), block))
        })
}

fn gather_redacted<'a>(plan: &Plan<'a>, redactor: &Arc<Redactor>) -> Settings<'a> {
    let mut model = Model::Plan(Box::new(plan.clone()));
    redactor.redact(&mut model);
    model.as_plan().map(gather).unwrap_or_default()
}

fn gather<'a>(plan: &Plan<'a>) -> Settings<'a> {
    let mut settings = Settings::new();
    settings.extend(
        plan.extra
            .unknown()
            .iter()
            .map(|(name, value)| (key(Kind::Plan, name), value.clone())),
    );
    settings.extend(
        plan.variables()
            .map(|(name, value)| (key(Kind::Variable, name), value.clone())),
    );
    for invocation in &plan.invocations {
        add_invocation(Kind::Action, invocation.clone(), &mut settings);
    }
    for deferred in &plan.deferred_invocations {
        let mut invocation = deferred.invocation.clone();
        invocation
            .extra
            .append("reason", deferred.reason.to_value());
        add_invocation(Kind::DeferredAction, invocation, &mut settings);
    }
    for (name, provider) in plan
        .configuration
        .providers
        .iter()
        .filter(|(_, provider)| !provider.expressions.is_empty())
    {
        settings.insert(key(Kind::Provider, name), arguments(&provider.expressions));
    }
    for (address, block) in blocks(plan) {
        settings.insert(
            key(Kind::ProviderChoice, &address),
            object("provider", block.provider_key.to_value()),
        );
        if !block.provisioners.is_empty() {
            let provisioners = block
                .provisioners
                .iter()
                .map(|each| object(&each.type_name, arguments(&each.expressions)));
            settings.insert(
                key(Kind::Provisioners, &address),
                object("provisioners", Value::Array(provisioners.collect())),
            );
        }
    }
    settings
}

fn add_invocation<'a>(kind: Kind, mut invocation: Invocation<'a>, settings: &mut Settings<'a>) {
    // Releases that print no `on_failure` halt.
    if let Some(trigger) = invocation
        .lifecycle_trigger
        .as_mut()
        .filter(|trigger| trigger.on_failure == "ActionOnFailureHalt")
    {
        trigger.on_failure = "".into();
    }
    let trigger = invocation.lifecycle_trigger.to_value();
    let key = (kind, invocation.address.into(), trigger.to_string());
    let members = [
        (
            "config_values",
            invocation.config.unwrap_or(Value::Object(Vec::new())),
        ),
        (
            "invoke_action_trigger",
            invocation.invoke_trigger.to_value(),
        ),
        ("lifecycle_action_trigger", trigger),
        (
            "provider_name",
            Value::String(without_registry(&invocation.provider).to_owned().into()),
        ),
    ];
    let members = members
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.into(), value));
    let value = Value::object(
        members
            .chain(invocation.extra.unknown().iter().cloned())
            .collect(),
    );
    match settings.entry(key).or_default() {
        first @ Value::Null => *first = value,
        first => {
            let mut repeats = Vec::<Value>::read(first.remove("repeats").unwrap_or_default());
            repeats.push(value);
            first.insert("repeats", Value::Array(repeats));
        }
    }
}

/// Expressions as plain values, in a form that is the same with a schema or without.
fn arguments<'a>(expressions: &Expressions<'a>) -> Value<'a> {
    let members = expressions.iter().map(|(name, argument)| {
        let value = match argument {
            Argument::Expression(expression) => {
                let mut expression = expression.clone();
                expression.references.sort();
                match expression.constant_value {
                    Some(constant) if expression.references.is_empty() => constant,
                    _ => expression.to_value(),
                }
            }
            Argument::Block(block) => arguments(block),
            Argument::Blocks(blocks) => Value::Array(blocks.iter().map(arguments).collect()),
            Argument::Other(value) => value.clone(),
        };
        (name.clone().into(), value)
    });
    plain(Value::Object(members.collect()))
}

/// A lone block is an object, and unset arguments are absent.
fn plain(value: Value) -> Value {
    match value {
        Value::Array(mut blocks) if matches!(blocks[..], [Value::Object(_)]) => {
            plain(blocks.remove(0))
        }
        Value::Array(elements) => Value::Array(elements.into_iter().map(plain).collect()),
        Value::Object(members) => {
            let set = members.into_iter().filter(|(_, member)| !member.is_null());
            Value::Object(set.map(|(name, member)| (name, plain(member))).collect())
        }
        scalar => scalar,
    }
}

/// The settings that an apply would read.
#[derive(Default)]
struct Used {
    keys: BTreeSet<Key>,
    /// The JSON doesn't hold locals, so any variable may be behind one.
    every_variable: bool,
}

impl Used {
    fn by(plan: &Plan) -> Self {
        let (mut used, mut sources) = (Self::default(), BTreeSet::new());
        let changes = plan
            .changes
            .headings
            .iter()
            .filter(|change| !change.is_routine);
        let changes = changes.map(|change| {
            (
                &change.address,
                &change.provider,
                change.action.creates() || change.action.deletes(),
            )
        });
        let invoked = plan
            .invocations
            .iter()
            .map(|action| (&action.address, &action.provider, false));
        for (address, source, provisions) in changes.chain(invoked) {
            let block = without_keys(address);
            used.keys.insert(key(Kind::ProviderChoice, &block));
            used.keys
                .extend(provisions.then(|| key(Kind::Provisioners, &block)));
            sources.insert(&**source);
        }
        // A deleted resource has no block to say which of its provider's configurations it uses.
        for (name, provider) in &plan.configuration.providers {
            if sources.contains(&*provider.full_name)
                || provider.full_name.is_empty() && !sources.is_empty()
            {
                used.keys.insert(key(Kind::Provider, name));
                used.add_variables(&provider.expressions, name.starts_with("module."));
            }
        }
        for (address, block) in blocks(plan) {
            if used.keys.contains(&key(Kind::Provisioners, &address)) {
                block.provisioners.iter().for_each(|each| {
                    used.add_variables(&each.expressions, address.starts_with("module."))
                });
            }
        }
        used
    }

    fn add_variables(&mut self, body: &Expressions, is_in_module: bool) {
        for reference in body
            .values()
            .flat_map(Argument::expressions)
            .flat_map(|expression| &expression.references)
        {
            match Target::of(&steps(reference)) {
                Target::Variable { name, .. } if !is_in_module => {
                    _ = self.keys.insert(key(Kind::Variable, name))
                }
                Target::Resource { .. } | Target::Other => {}
                _ => self.every_variable = true,
            }
        }
    }

    fn has(&self, key: &Key) -> bool {
        match key.0 {
            Kind::Variable if self.every_variable => true,
            Kind::Variable | Kind::Provider | Kind::ProviderChoice | Kind::Provisioners => {
                self.keys.contains(key)
            }
            _ => true,
        }
    }
}
