//! Compares the rest of what an apply depends on: actions, provisioners, providers' settings, the
//! variables that those read, and members that we don't know.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{actions, is_quiet};
use super::{Difference, Item, Kind, Side, paths, without_registry};
use crate::engine::json::Section;
use crate::error::Result;
use crate::parallel;
use crate::redact::Redactor;
use crate::value::{Value, json};

/// The top-level members that are compared on their own terms, or don't count.
#[rustfmt::skip]
const KNOWN: [&str; 20] = [
    "format_version", "terraform_version", "variables", "planned_values", "resource_drift", "resource_changes",
    "deferred_changes", "deferred_action_invocations", "output_changes", "action_invocations", "prior_state",
    "configuration", "relevant_attributes", "condition_results", "checks", "timestamp", "applyable", "complete",
    "errored", "tfjson",
];

/// A kind, an address, and what tells apart the invocations of one action.
type Key = (Kind, String, String);
type Settings<'a> = BTreeMap<Key, Value<'a>>;

/// One setting that differs, in clear; null for a side that lacks it.
pub struct Pair<'a>(Key, [Value<'a>; 2]);

pub fn unequal<'a>(sides: [&Side<'a>; 2]) -> Result<Vec<Pair<'a>>> {
    let settings = sides.map(|side| gather(&side.outline.root));
    let keys: BTreeSet<_> = settings.iter().flat_map(BTreeMap::keys).collect();
    let mut pairs = Vec::new();
    for key in keys {
        let [mut a, mut b] = settings
            .each_ref()
            .map(|all| all.get(key).cloned().unwrap_or_default());
        if matches!(key.0, Kind::Action | Kind::DeferredAction) {
            if sides[0].saved.is_some() && sides[1].saved.is_none() {
                paths::adopt_numbers(&mut a, &b);
            } else if sides[1].saved.is_some() && sides[0].saved.is_none() {
                paths::adopt_numbers(&mut b, &a);
            }
        }
        // A block that is gone has no provider to compare.
        let is_gone = key.0 == Kind::ProviderChoice && (a.is_null() || b.is_null());
        if a != b && !is_gone {
            pairs.push(Pair(key.clone(), [a, b]));
        }
    }
    if !pairs.is_empty() {
        let used = [
            Used::by(sides[0], &settings[0])?,
            Used::by(sides[1], &settings[1])?,
        ];
        pairs.retain(|Pair(key, _)| used.iter().any(|used| used.has(key)));
    }
    Ok(pairs)
}

pub fn describe(pairs: &[Pair], sides: [&Side; 2], redactor: &Redactor) -> Vec<Item> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let redacted = sides.map(|side| {
        let mut root = side.outline.root.clone();
        redactor.root(&mut root);
        gather(&root)
    });
    let item = |Pair(key, clear): &Pair| {
        let mut shown = redacted
            .each_ref()
            .map(|all| all.get(key).cloned().unwrap_or_default());
        shown.iter_mut().for_each(paths::spell_unknowns);
        let mut found = Vec::new();
        match key.0 {
            // No mask covers a member that we don't know.
            Kind::Plan => {
                return Item::new(
                    key.0,
                    "",
                    vec![Difference::new(&paths::member("", &key.1), None, None)],
                );
            }
            Kind::Variable => paths::report("value", shown.each_ref().map(Some), &mut found),
            _ => {
                let [clear, shown] = [clear, &shown].map(|pair| {
                    pair.clone()
                        .map(|value| Value::Object(value.members().to_vec()))
                });
                paths::report_attributes("", clear.each_ref(), shown.each_ref(), &mut found);
            }
        }
        Item::new(key.0, &redactor.address(&key.1), found)
    };
    pairs.iter().map(item).collect()
}

fn key(kind: Kind, address: &str) -> Key {
    (kind, address.into(), String::new())
}

fn gather<'a>(root: &Value<'a>) -> Settings<'a> {
    let mut settings = Settings::new();
    for (name, value) in root
        .members()
        .iter()
        .filter(|(name, _)| !KNOWN.contains(&&**name))
    {
        settings.insert(key(Kind::Plan, name), value.clone());
    }
    for (name, variable) in root.at("variables").members() {
        settings.insert(key(Kind::Variable, name), variable.at("value").clone());
    }
    for invocation in root.at("action_invocations").elements() {
        add_invocation(Kind::Action, invocation.clone(), &mut settings);
    }
    for deferred in root.at("deferred_action_invocations").elements() {
        let mut invocation = deferred.at("action_invocation").clone();
        invocation.insert("reason", deferred.at("reason").clone());
        add_invocation(Kind::DeferredAction, invocation, &mut settings);
    }
    let configuration = root.at("configuration");
    for (name, provider) in configuration.at("provider_config").members() {
        if !provider.at("expressions").members().is_empty() {
            settings.insert(
                key(Kind::Provider, name),
                arguments(provider.at("expressions")),
            );
        }
    }
    add_module(configuration.at("root_module"), "", &mut settings);
    settings
}

fn add_invocation<'a>(kind: Kind, mut invocation: Value<'a>, settings: &mut Settings<'a>) {
    let address = invocation.text_at("address").to_string();
    let source = without_registry(invocation.text_at("provider_name")).to_string();
    invocation.insert("provider_name", Value::String(source.into()));
    let unknown = invocation.remove("config_unknown").unwrap_or_default();
    let mut values = invocation
        .remove("config_values")
        .unwrap_or(Value::Object(Vec::new()));
    paths::apply_unknowns(&mut values, &unknown);
    invocation.insert("config_values", values);
    for name in ["address", "type", "name", "config_sensitive"] {
        invocation.remove(name);
    }
    // Releases that print no `on_failure` halt.
    if let Some(trigger) = invocation.get_mut("lifecycle_action_trigger")
        && trigger.text_at("on_failure") == "ActionOnFailureHalt"
    {
        trigger.remove("on_failure");
    }
    let trigger = format!("{:?}", invocation.at("lifecycle_action_trigger"));
    match settings.entry((kind, address, trigger)).or_default() {
        first @ Value::Null => *first = invocation,
        first => {
            let mut repeats = match first.remove("repeats") {
                Some(Value::Array(repeats)) => repeats,
                _ => Vec::new(),
            };
            repeats.push(invocation);
            first.insert("repeats", Value::Array(repeats));
        }
    }
}

fn add_module<'a>(module: &Value<'a>, prefix: &str, settings: &mut Settings<'a>) {
    for block in module
        .at("resources")
        .elements()
        .iter()
        .chain(module.at("actions").elements())
    {
        let address = format!("{prefix}{}", block.text_at("address"));
        let provider = block.at("provider_config_key").clone();
        settings.insert(
            key(Kind::ProviderChoice, &address),
            Value::object(vec![("provider".into(), provider)]),
        );
        let provisioners = block
            .at("provisioners")
            .elements()
            .iter()
            .map(|provisioner| {
                Value::object(vec![(
                    provisioner.text_at("type").to_string().into(),
                    arguments(provisioner.at("expressions")),
                )])
            });
        let provisioners: Vec<_> = provisioners.collect();
        if !provisioners.is_empty() {
            let list = vec![("provisioners".into(), Value::Array(provisioners))];
            settings.insert(key(Kind::Provisioners, &address), Value::object(list));
        }
    }
    for (name, call) in module.at("module_calls").members() {
        add_module(
            call.at("module"),
            &format!("{prefix}module.{name}."),
            settings,
        );
    }
}

/// Expressions as plain values, in a form that is the same with a schema or without: a lone block
/// is an object, unset arguments are absent, and references are sorted.
fn arguments<'a>(expressions: &Value<'a>) -> Value<'a> {
    match expressions {
        Value::Array(blocks) => match &blocks[..] {
            [only @ Value::Object(_)] => arguments(only),
            _ => Value::Array(blocks.iter().map(arguments).collect()),
        },
        Value::Object(members) => {
            if let [(name, constant)] = &members[..]
                && name == "constant_value"
            {
                return arguments(constant);
            }
            let members = members
                .iter()
                .map(|(name, value)| (name.clone(), arguments(value)));
            let mut object = Value::Object(members.filter(|(_, value)| !value.is_null()).collect());
            crate::engine::json::stable::sort(&mut object, "references");
            object
        }
        _ => expressions.clone(),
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
    fn by(side: &Side, settings: &Settings) -> Result<Self> {
        let (root, resources) = (&side.outline.root, &side.outline.resources);
        let active = parallel::map(resources.len(), |index| {
            let (Section::Changes, entry) = resources[index] else {
                return Ok(None);
            };
            let entry = json::parse(entry).map_err(|error| error.in_file(side.name))?;
            let provisions = actions(&entry)
                .iter()
                .any(|action| matches!(*action, "create" | "delete"));
            let source = entry.text_at("provider_name").to_string();
            Ok((!is_quiet(&entry))
                .then(|| (block_of(entry.text_at("address")), source, provisions)))
        })?;
        let invoked = root.at("action_invocations").elements().iter();
        let invoked = invoked.map(|action| {
            (
                block_of(action.text_at("address")),
                action.text_at("provider_name").into(),
                false,
            )
        });
        let (mut used, mut sources) = (Self::default(), BTreeSet::new());
        for (block, source, provisions) in active.into_iter().flatten().chain(invoked) {
            used.keys.insert(key(Kind::ProviderChoice, &block));
            used.keys
                .extend(provisions.then(|| key(Kind::Provisioners, &block)));
            sources.insert(source);
        }
        // A deleted resource has no block to say which of its provider's configurations it uses.
        for (name, provider) in root.at("configuration").at("provider_config").members() {
            let source = provider.at("full_name").as_str();
            if source.map_or(!sources.is_empty(), |source| sources.contains(source)) {
                used.keys.insert(key(Kind::Provider, name));
            }
        }
        for key in used.keys.clone() {
            if let Some(value) = settings.get(&key) {
                used.add_variables(value, key.1.starts_with("module."));
            }
        }
        Ok(used)
    }

    fn add_variables(&mut self, value: &Value, is_in_module: bool) {
        for reference in value
            .at("references")
            .elements()
            .iter()
            .filter_map(Value::as_str)
        {
            let mut steps = reference.split(['.', '[']);
            match (steps.next(), steps.next()) {
                (Some("var"), Some(name)) if !is_in_module => {
                    _ = self.keys.insert(key(Kind::Variable, name))
                }
                (Some("var" | "local" | "module" | "each"), _) => self.every_variable = true,
                _ => {}
            }
        }
        let members = value.members().iter().map(|(_, member)| member);
        members
            .chain(value.elements())
            .for_each(|child| self.add_variables(child, is_in_module));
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

/// An instance's address without its keys.
fn block_of(address: &str) -> String {
    let (mut block, mut in_key, mut in_quotes) = (String::new(), false, false);
    let mut characters = address.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' if in_quotes => _ = characters.next(),
            '"' => in_quotes = !in_quotes,
            '[' | ']' if !in_quotes => in_key = character == '[',
            _ if !in_key => block.push(character),
            _ => {}
        }
    }
    block
}
