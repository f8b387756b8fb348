//! The change of one resource instance or output.

use std::fmt::{self, Debug, Formatter};

use super::{Action, mask, record};
use crate::address::Mode;
use crate::schema::TypeOf;
use crate::value::{Path, Step, Text, Value};

record! {
    /// What will happen, or has happened outside the engine, to one resource instance.
    ///
    /// `Debug` prints no value.
    ///
    /// ```
    /// use tfjson::{Action, Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
    /// let plan = document.plan()?;
    /// let change = plan.change("aws_db_instance.reporting")?.unwrap();
    /// assert_eq!((change.type_name(), change.action()), ("aws_db_instance", Action::Create));
    /// assert_eq!(change.after().at("engine").as_str(), Some("mysql"));
    /// assert!(change.delta().is_sensitive(&"password".parse()?));
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct Change<'a> as "ResourceChange" {
        always "address" => address: Text<'a>,
        /// Where the object was before it moved.
        if_set "previous_address" => previous_address: Text<'a>,
        if_set "module_address" => module_address: Text<'a>,
        /// `managed`, `data` or `ephemeral`.
        always "mode" => mode: Mode,
        always "type" => type_name: Text<'a>,
        always "name" => name: Text<'a>,
        /// The `count` index or `for_each` key.
        if_set "index" => index: Option<Value<'a>>,
        if_set "index_unknown" => is_index_unknown: bool,
        always "provider_name" => provider: Text<'a>,
        /// The key of an object that an interrupted replacement left behind.
        if_set "deposed" => deposed: Text<'a>,
        always "change" => delta: Delta<'a>,
        /// Such as `replace_because_tainted`.
        if_set "action_reason" => reason: Text<'a>,
    }
    beside {
        /// For a saved plan's change that has an entry in `planned_values`.
        planned: Option<Planned<'a>>,
        /// Whether its schema is known to describe every value.
        fits_schema: bool,
        /// After redaction: by top-level attribute, a digest of what was taken out. It is never printed.
        hidden: Vec<(String, u64)>,
    }
}

/// What `planned_values` says of a new object, beside what its change says.
#[derive(Clone)]
pub struct Planned<'a> {
    /// `None` if they are the change's new values, as they are unless redaction labels them otherwise.
    pub values: Option<Value<'a>>,
    /// Unlike the change's own mask, this takes nothing from the schema.
    pub sensitive: Value<'a>,
    pub schema_version: u64,
    pub identity_version: u64,
}

record! {
    /// The change of a resource or an output.
    ///
    /// It has the action and the values before and after. `Debug` prints no value.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/outputs-only/plan.bin", &Options::default())?;
    /// let plan = document.plan()?;
    /// for (name, delta) in plan.outputs() {
    ///     if !delta.is_sensitive(&Default::default()) {
    ///         println!("{name}: {} -> {}", delta.before(), delta.after());
    ///     }
    /// }
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct Delta<'a> as "Change" {
        /// In the order that they happen, such as `["delete","create"]`.
        always "actions" => action: Action,
        always "before" => before: Value<'a>,
        /// Without its unknown parts, and absent if all of it is unknown.
        if_known "after" => after: Value<'a>,
        /// Mirrors `after`, with `true` where a value is not known until apply.
        if_set "after_unknown" => after_unknown: Value<'a>,
        /// Mirrors `before`, with `true` where a value is sensitive.
        if_set "before_sensitive" => before_sensitive: Value<'a>,
        /// Mirrors `after`, with `true` where a value is sensitive.
        if_set "after_sensitive" => after_sensitive: Value<'a>,
        /// The attributes that force a replacement, each as a list of names and keys.
        if_set "replace_paths" => replace_paths: Vec<Vec<Value<'a>>>,
        if_set "importing" => importing: Option<Importing<'a>>,
        if_set "generated_config" => generated_config: Text<'a>,
        if_set "before_identity" => before_identity: Option<Value<'a>>,
        if_set "after_identity" => after_identity: Option<Value<'a>>,
    }
    beside {
        /// The attributes of `after` that have inferred values where `after_unknown` is true, sorted.
        /// An output has one empty name.
        inferred: Vec<String>,
        /// After inference: the attributes whose source gives them a value with an unknown part. The
        /// provider computes any other unknown attribute.
        unknown_arguments: Vec<UnknownArgument>,
    }
}

#[derive(Clone)]
pub struct UnknownArgument {
    pub name: String,
    /// For a plan without sources: all that it refers to is attributes of managed resources.
    pub names_only_resources: bool,
}

record! {
    /// How an imported object is found.
    pub struct Importing<'a> as "Importing" {
        if_set "id" => id: Text<'a>,
        if_set "unknown" => is_unknown: bool,
        if_set "identity" => identity: Option<Value<'a>>,
    }
}

record! {
    /// A change that is put off to a later plan.
    pub struct Deferred<'a> as "DeferredChange" {
        always "reason" => reason: Text<'a>,
        always "resource_change" => change: Change<'a>,
    }
}

pub(super) fn if_any(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

impl<'a> Change<'a> {
    /// The instance's address, such as `module.db.aws_db_instance.main["eu"]`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The address that the object had before, if it moves.
    pub fn moved_from(&self) -> Option<&str> {
        if_any(&self.previous_address).filter(|previous| *previous != self.address)
    }

    /// The address of its module instance, which is empty for the root module.
    pub fn module(&self) -> &str {
        &self.module_address
    }

    /// Whether it is a resource or a data source.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Its type, such as `aws_db_instance`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The name of its block in the configuration.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `count` index or `for_each` key.
    pub fn index(&self) -> Option<&Value<'a>> {
        self.index.as_ref().filter(|index| !index.is_null())
    }

    /// Its provider's source address, such as `registry.terraform.io/hashicorp/aws`.
    pub fn provider(&self) -> &str {
        &self.provider
    }

    /// The key of an old object that an interrupted replacement left behind, if this is one.
    pub fn deposed(&self) -> Option<&str> {
        if_any(&self.deposed)
    }

    /// The engine's reason for the action, such as `replace_because_tainted`.
    pub fn reason(&self) -> Option<&str> {
        if_any(&self.reason)
    }

    /// Whether the object is imported.
    pub fn is_imported(&self) -> bool {
        self.delta.importing.is_some()
    }

    /// The action, the values and their masks.
    pub fn delta(&self) -> &Delta<'a> {
        &self.delta
    }

    /// Short for `delta().action()`.
    pub fn action(&self) -> Action {
        self.delta.action
    }

    /// Short for `delta().before()`.
    pub fn before(&self) -> &Value<'a> {
        &self.delta.before
    }

    /// Short for `delta().after()`.
    pub fn after(&self) -> &Value<'a> {
        &self.delta.after
    }

    /// Whether it neither does, moves nor imports anything.
    pub(crate) fn is_routine(&self) -> bool {
        self.action().is_idle() && self.moved_from().is_none() && !self.is_imported()
    }

    pub(crate) fn type_of(&self) -> TypeOf<'_> {
        TypeOf {
            provider: &self.provider,
            kind: self.mode.into(),
            name: &self.type_name,
        }
    }
}

impl<'a> Delta<'a> {
    /// What happens to the object or the output.
    pub fn action(&self) -> Action {
        self.action
    }

    /// The words of the JSON's `actions`, even for [`Action::Unrecognized`].
    pub fn steps(&self) -> Vec<&str> {
        match self.extra.get("actions") {
            Some(words) => words.elements().iter().filter_map(Value::as_str).collect(),
            None => self.action.steps().into(),
        }
    }

    /// The old value, which is null for a create. Secrets are in clear unless the plan is redacted.
    pub fn before(&self) -> &Value<'a> {
        &self.before
    }

    /// The new value, which is null for a delete and may have unknown parts. Secrets are in clear
    /// unless the plan is redacted.
    pub fn after(&self) -> &Value<'a> {
        &self.after
    }

    /// The attributes of [`Self::after`] that have inferred values, in a plan from
    /// [`Document::inferred_plan`](crate::Document::inferred_plan). An output has one empty name.
    pub fn inferred(&self) -> impl Iterator<Item = &str> {
        self.inferred.iter().map(String::as_str)
    }

    /// Whether the new value at a path is unknown until apply, or has an unknown part.
    pub fn is_unknown(&self, path: &Path) -> bool {
        self.after
            .lookup(path)
            .is_some_and(|value| !value.is_wholly_known())
    }

    /// Whether the engine hides the value at a path, or a part of it, before or after the change.
    pub fn is_sensitive(&self, path: &Path) -> bool {
        mask::covers(&self.before_sensitive, path) || mask::covers(&self.after_sensitive, path)
    }

    /// The paths that force a replacement. One that leads into a set ends at the set.
    pub fn replace_paths(&self) -> impl Iterator<Item = Path> {
        self.replace_paths.iter().map(|steps| {
            let steps = steps.iter().map_while(|step| match step {
                Value::String(name) => Some(Step::Name(name.to_string())),
                Value::Int(index) => Some(Step::Index(usize::try_from(*index).ok()?)),
                _ => None,
            });
            steps.collect()
        })
    }
}

impl Debug for Change<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Change")
            .field("address", &self.address)
            .field("action", &self.action())
            .finish_non_exhaustive()
    }
}

impl Debug for Delta<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Delta")
            .field("action", &self.action)
            .finish_non_exhaustive()
    }
}
