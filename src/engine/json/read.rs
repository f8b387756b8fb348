//! A plan's JSON back to the view that the printers draw.

use serde::de::DeserializeOwned;

use super::{
    ActionInvocation, Change, Changes, Importing, Outline, PlanView, RelevantAttribute,
    ResourceChange, Section, write,
};
use crate::dialect::{Dialect, Product};
use crate::error::{Error, Result};
use crate::parallel;
use crate::value::json::{self, Reader};
use crate::value::{Text, Value};

impl<'a> PlanView<'a> {
    pub fn from_outline(outline: &Outline<'a>, dialect: Dialect) -> Result<Self> {
        Self::edited(outline, dialect, |_, _| {})
    }

    /// Each change passes through `edit` when it is decoded.
    pub fn edited(
        outline: &Outline<'a>,
        dialect: Dialect,
        edit: impl Fn(Section, &mut Value<'a>) + Copy + Send + Sync + 'a,
    ) -> Result<Self> {
        let lazy = |section: Section| -> Result<Changes<'a>> {
            let listed = outline.resources.iter().filter(|(of, _)| *of == section);
            let texts: Vec<_> = listed.map(|(_, text)| *text).collect();
            let quiet = parallel::map(texts.len(), |index| {
                Ok(section == Section::Changes && is_quiet(texts[index])?)
            })?;
            Ok(Changes::new(quiet, move |index| {
                let mut resource = json::parse(texts[index])?;
                edit(section, &mut resource);
                resource_change(resource)
            }))
        };
        let (changes, drift) = (lazy(Section::Changes)?, lazy(Section::Drift)?);

        let drawn = outline
            .root
            .members()
            .iter()
            .filter(|(name, _)| DRAWN.contains(&&**name));
        let mut root = Record(Value::Object(drawn.cloned().collect()));
        // The outline has these two only if they are lists.
        root.list("resource_changes", Ok)?;
        root.list("resource_drift", Ok)?;
        let outputs = match root.value("output_changes") {
            Value::Null => Vec::new(),
            Value::Object(outputs) => outputs,
            _ => return Err(wrong_type("output_changes")),
        };
        let outputs = outputs
            .into_iter()
            .map(|(name, output)| Ok((name.into(), change(output)?)));
        // Before 1.6 the JSON has no `errored`, but a broken condition stops any plan that isn't refresh-only.
        let may_be_refresh_only = changes.len() == 0 && drift.len() > 0;
        let checks = outline.root.at("checks").elements();
        let errored = root.flag("errored")?;
        Ok(Self {
            dialect,
            mode: None,
            errored: errored.unwrap_or(!may_be_refresh_only && checks.iter().any(is_broken)),
            applyable: root.flag("applyable")?,
            changes,
            drift,
            outputs: outputs.collect::<Result<_>>()?,
            relevant_attributes: root.list("relevant_attributes", relevant_attribute)?,
            action_invocations: root.list("action_invocations", action_invocation)?,
        })
    }
}

const DRAWN: [&str; 7] = [
    "action_invocations",
    "applyable",
    "errored",
    "output_changes",
    "relevant_attributes",
    "resource_changes",
    "resource_drift",
];

fn is_broken(check: &Value) -> bool {
    check.at("address").at("kind").as_str() != Some("check")
        && matches!(check.at("status").as_str(), Some("fail" | "error"))
}

/// Whether a change is a no-op that is neither moved nor imported. Its values are passed over.
fn is_quiet(text: &str) -> Result<bool> {
    let (mut is_idle, mut says_more) = (false, false);
    Reader::new(text).members(|reader, name| {
        says_more |= name == "previous_address";
        if name != "change" {
            return reader.skip().map(drop);
        }
        reader.members(|reader, name| {
            says_more |= name == "importing";
            if name != "actions" {
                return reader.skip().map(drop);
            }
            is_idle = reader.value(0)?.elements() == [Value::String("no-op".into())];
            Ok(())
        })
    })?;
    Ok(is_idle && !says_more)
}

fn resource_change(value: Value) -> Result<ResourceChange> {
    let required = ["address", "mode", "type", "name", "change"];
    let mut record = Record::with(value, "a resource's change", &required)?;
    Ok(ResourceChange {
        address: record.text("address")?,
        previous_address: record.text("previous_address")?,
        module_address: record.text("module_address")?,
        mode: record.text("mode")?,
        type_name: record.text("type")?,
        name: record.text("name")?,
        index: record.optional("index"),
        index_unknown: record.flag("index_unknown")?.unwrap_or(false),
        provider_name: record.text("provider_name")?,
        deposed: record.text("deposed")?,
        change: change(record.value("change"))?,
        action_reason: record.text("action_reason")?,
    })
}

fn change(value: Value) -> Result<Change> {
    let mut record = Record::with(value, "a change", &["actions"])?;
    Ok(Change {
        actions: record.list("actions", |action| text(action, "actions"))?,
        before: record.value("before"),
        after: record.value("after"),
        after_unknown: record.value("after_unknown"),
        before_sensitive: record.value("before_sensitive"),
        after_sensitive: record.value("after_sensitive"),
        replace_paths: record.list("replace_paths", |path| list(path, "replace_paths", Ok))?,
        importing: record.optional("importing").map(importing).transpose()?,
        generated_config: record.text("generated_config")?,
        before_identity: record.optional("before_identity"),
        after_identity: record.optional("after_identity"),
    })
}

fn importing(value: Value) -> Result<Importing> {
    let mut record = Record::with(value, "an import", &[])?;
    Ok(Importing {
        id: record.text("id")?,
        unknown: record.flag("unknown")?.unwrap_or(false),
        identity: record.optional("identity"),
    })
}

fn relevant_attribute(value: Value) -> Result<RelevantAttribute> {
    let mut record = Record::with(value, "a relevant attribute", &["resource"])?;
    Ok(RelevantAttribute {
        resource: record.text("resource")?,
        attribute: record.list("attribute", Ok)?,
    })
}

fn action_invocation(value: Value) -> Result<ActionInvocation> {
    let mut record = Record::with(value, "an action", &["address", "type", "name"])?;
    Ok(ActionInvocation {
        address: record.text("address")?,
        type_name: record.text("type")?,
        name: record.text("name")?,
        config_values: record.optional("config_values"),
        config_sensitive: record.optional("config_sensitive"),
        config_unknown: record.optional("config_unknown"),
        provider_name: record.text("provider_name")?,
        lifecycle_action_trigger: record.typed("lifecycle_action_trigger")?,
        invoke_action_trigger: record.typed("invoke_action_trigger")?,
    })
}

/// An object whose members are moved out one by one. serde would scan each value a second time.
struct Record<'a>(Value<'a>);

impl<'a> Record<'a> {
    fn with(value: Value<'a>, what: &str, required: &[&str]) -> Result<Self> {
        if !matches!(value, Value::Object(_)) {
            return Err(Error::invalid(format!("{what} is not a JSON object")));
        }
        match required.iter().find(|name| value.at(name).is_null()) {
            Some(name) => Err(Error::invalid(format!("{what} lacks `{name}`"))),
            None => Ok(Self(value)),
        }
    }

    fn value(&mut self, name: &str) -> Value<'a> {
        self.0.get_mut(name).map(std::mem::take).unwrap_or_default()
    }

    fn optional(&mut self, name: &str) -> Option<Value<'a>> {
        Some(self.value(name)).filter(|value| !value.is_null())
    }

    fn text(&mut self, name: &str) -> Result<Text<'a>> {
        self.optional(name)
            .map_or(Ok(Text::default()), |value| text(value, name))
    }

    fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        match self.value(name) {
            Value::Null => Ok(None),
            Value::Bool(flag) => Ok(Some(flag)),
            _ => Err(wrong_type(name)),
        }
    }

    fn list<T>(&mut self, name: &str, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Vec<T>> {
        list(self.value(name), name, read)
    }

    fn typed<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let text = write::to_vec(&self.value(name), Dialect::newest_of(Product::Terraform));
        serde_json::from_slice(&text).map_err(|_| wrong_type(name))
    }
}

fn text<'a>(value: Value<'a>, name: &str) -> Result<Text<'a>> {
    match value {
        Value::String(text) => Ok(text),
        _ => Err(wrong_type(name)),
    }
}

fn list<'a, T>(
    value: Value<'a>,
    name: &str,
    read: impl Fn(Value<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(elements) => elements.into_iter().map(read).collect(),
        _ => Err(wrong_type(name)),
    }
}

fn wrong_type(name: &str) -> Error {
    Error::invalid(format!("the JSON's `{name}` has the wrong type"))
}
