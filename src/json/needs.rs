//! Which schemas describe the values in a `show -json` document.

use super::Outline;
use crate::address::Mode;
use crate::error::Result;
use crate::provider::{Kind, Needs};
use crate::value::Value;
use crate::value::json::Reader;

/// What names a resource's or an action's schema.
pub struct TypeOf<'v> {
    pub provider: &'v str,
    pub kind: Kind,
    pub name: &'v str,
}

impl<'v> TypeOf<'v> {
    pub fn of(resource: &'v Value) -> Option<Self> {
        let text = |name| resource.get(name).and_then(Value::as_str);
        let kind =
            text("mode").map_or(Some(Kind::Action), |mode| Mode::parse(mode).map(Kind::from))?;
        Some(Self {
            provider: text("provider_name")?,
            kind,
            name: text("type")?,
        })
    }
}

impl Outline<'_> {
    pub fn schema_needs(&self) -> Result<Needs> {
        let mut needs = Needs::default();
        let mut add = |resource: &Value| {
            if let Some(TypeOf {
                provider,
                kind,
                name,
            }) = TypeOf::of(resource)
            {
                needs.add(provider, kind, name);
            }
        };
        for (_, text) in &self.resources {
            add(&Reader::new(text).pick(&["mode", "type", "provider_name"])?);
        }
        self.root
            .at("action_invocations")
            .elements()
            .iter()
            .for_each(&mut add);
        for (list, member) in [
            ("deferred_changes", "resource_change"),
            ("deferred_action_invocations", "action_invocation"),
        ] {
            self.root
                .at(list)
                .elements()
                .iter()
                .for_each(|deferred| add(deferred.at(member)));
        }
        Ok(needs)
    }
}
