//! What a plan does to an object.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::json::{Json, Written};
use crate::value::Value;

/// What a plan does to a resource instance or an output. JSON spells it as a list of steps.
///
/// ```
/// use tfjson::Action;
///
/// assert_eq!(Action::DeleteThenCreate.steps(), ["delete", "create"]);
/// assert!(Action::DeleteThenCreate.deletes() && !Action::Forget.deletes());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Nothing, though the object may still be moved or imported.
    NoOp,
    /// A new object is made.
    Create,
    /// A data source is read during the apply.
    Read,
    /// The object is changed in place.
    Update,
    /// The object is destroyed.
    Delete,
    /// The usual replacement.
    DeleteThenCreate,
    /// A replacement with `create_before_destroy`.
    CreateThenDelete,
    /// The object is removed from the state and left in place.
    Forget,
    /// A replacement that leaves the old object in place, as Terraform orders it.
    CreateThenForget,
    /// The same as OpenTofu orders it.
    ForgetThenCreate,
    /// An ephemeral resource is opened, which changes nothing.
    Open,
    /// From an engine that is newer than this release of tfjson. It may do anything.
    #[default]
    Unrecognized,
}

const STEPS: [(Action, &[&str]); 11] = [
    (Action::NoOp, &["no-op"]),
    (Action::Create, &["create"]),
    (Action::Read, &["read"]),
    (Action::Update, &["update"]),
    (Action::Delete, &["delete"]),
    (Action::DeleteThenCreate, &["delete", "create"]),
    (Action::CreateThenDelete, &["create", "delete"]),
    (Action::Forget, &["forget"]),
    (Action::CreateThenForget, &["create", "forget"]),
    (Action::ForgetThenCreate, &["forget", "create"]),
    (Action::Open, &["open"]),
];

impl Action {
    /// The words of the JSON's `actions`. [`Delta::steps`](crate::Delta::steps) also has those of
    /// an unrecognized action.
    pub fn steps(self) -> &'static [&'static str] {
        STEPS.get(self as usize).map_or(&[], |(_, steps)| steps)
    }

    /// Whether an object is destroyed, by itself or in a replacement.
    pub fn deletes(self) -> bool {
        matches!(
            self,
            Self::Delete | Self::DeleteThenCreate | Self::CreateThenDelete
        )
    }

    /// Whether an object is made, by itself or in a replacement.
    pub fn creates(self) -> bool {
        self == Self::Create || self.replaces()
    }

    /// Whether a new object takes the place of an old one.
    pub fn replaces(self) -> bool {
        matches!(
            self,
            Self::DeleteThenCreate
                | Self::CreateThenDelete
                | Self::CreateThenForget
                | Self::ForgetThenCreate
        )
    }

    /// Whether it leaves everything as it is.
    pub(crate) fn is_idle(self) -> bool {
        matches!(self, Self::NoOp | Self::Open)
    }

    pub(crate) fn from_json(actions: &Value) -> Self {
        let words = || actions.elements().iter().map(Value::as_str);
        let known = STEPS
            .iter()
            .find(|(_, steps)| words().eq(steps.iter().copied().map(Some)));
        known.map_or(Self::Unrecognized, |(action, _)| *action)
    }
}

impl<'a> Json<'a> for Action {
    fn fits(value: &Value) -> bool {
        Self::from_json(value) != Self::Unrecognized
    }

    fn read(value: Value) -> Self {
        Self::from_json(&value)
    }

    fn write(&self, out: &mut Written) {
        out.list(self.steps(), |out, step| {
            crate::value::write::string(&mut out.text, step)
        });
    }

    fn to_value(&self) -> Value<'a> {
        Value::Array(
            self.steps()
                .iter()
                .map(|&step| Value::String(step.into()))
                .collect(),
        )
    }
}

impl JsonSchema for Action {
    fn schema_name() -> Cow<'static, str> {
        "Action".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<String>::json_schema(generator)
    }
}
