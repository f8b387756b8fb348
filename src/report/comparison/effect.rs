//! The parts of a change that two plans must agree on.

use std::collections::BTreeMap;
use std::mem::take;

use super::values::adopt_numbers;
use super::{ComparedKind, Side, against_redacted, without_registry};
use crate::engine::stable;
use crate::model::Change;
use crate::model::json::Json;
use crate::value::Value;

/// What counts in a change. Its address says which object it is, and its reason only explains it.
#[derive(Default, PartialEq)]
pub struct Effect<'a> {
    /// What happens, which is told even if only one plan has the change.
    pub steps: BTreeMap<&'static str, Value<'a>>,
    pub settings: BTreeMap<&'static str, Value<'a>>,
    /// No mask covers these, so their values are never printed. Members that we don't know are here.
    pub unmasked: BTreeMap<String, Value<'a>>,
    pub before: Value<'a>,
    pub after: Value<'a>,
}

impl<'a> Effect<'a> {
    /// Takes the values out of the change.
    pub fn of(kind: ComparedKind, change: &mut Change<'a>) -> Self {
        let (text, delta) = (
            |text: &str| Value::String(text.to_owned().into()),
            &mut change.delta,
        );
        stable::sort(&mut delta.replace_paths);
        let steps = [
            (
                "actions",
                Value::Array(delta.steps().into_iter().map(text).collect()),
            ),
            ("importing", delta.importing.to_value()),
            ("previous_address", text(&change.previous_address)),
            (
                "reason",
                text(if kind == ComparedKind::Deferred {
                    &change.reason
                } else {
                    ""
                }),
            ),
            ("replace_paths", delta.replace_paths.to_value()),
        ];
        let setting = match kind {
            // The apply prints an output that isn't sensitive.
            ComparedKind::Output => ("sensitive", Value::Bool(delta.after_sensitive.is_true())),
            _ => ("provider_name", text(without_registry(&change.provider))),
        };
        let known = [
            (
                "index_unknown",
                if change.is_index_unknown {
                    Value::Bool(true)
                } else {
                    Value::Null
                },
            ),
            ("before_identity", delta.before_identity.to_value()),
            ("after_identity", delta.after_identity.to_value()),
        ];
        let unknown = change
            .extra
            .unknown()
            .iter()
            .chain(delta.extra.unknown())
            .map(|(name, value)| (&**name, value.clone()));
        let unmasked = known
            .into_iter()
            .chain(unknown)
            .filter(|(_, value)| !value.is_null());
        Self {
            steps: steps
                .into_iter()
                .filter(|(name, value)| {
                    !value.is_blank() || *name == "importing" && !value.is_null()
                })
                .collect(),
            settings: [setting].into(),
            unmasked: unmasked.map(|(name, value)| (name.into(), value)).collect(),
            before: take(&mut delta.before),
            after: take(&mut delta.after),
        }
    }

    /// Takes `other`'s placeholders where that side is redacted. `redacted` is this effect, redacted.
    pub fn cover(&mut self, redacted: &Self, other: &Self) {
        fn each<'a, K: Ord>(
            clear: &mut BTreeMap<K, Value<'a>>,
            [redacted, other]: [&BTreeMap<K, Value<'a>>; 2],
        ) {
            for (name, value) in clear {
                if let (Some(redacted), Some(other)) = (redacted.get(name), other.get(name)) {
                    against_redacted::cover(value, redacted, other);
                }
            }
        }
        each(&mut self.steps, [&redacted.steps, &other.steps]);
        each(&mut self.unmasked, [&redacted.unmasked, &other.unmasked]);
        against_redacted::cover(&mut self.before, &redacted.before, &other.before);
        against_redacted::cover(&mut self.after, &redacted.after, &other.after);
    }

    /// Reads the numbers of a saved plan's undescribed attributes as the other side does.
    pub fn adopt_undescribed(&mut self, other: &Self, change: &Change, side: Side) {
        let schema = side.plan.origin.schemas.block(change.type_of());
        for (values, others) in [
            (&mut self.before, &other.before),
            (&mut self.after, &other.after),
        ] {
            for (name, value) in values.children_mut() {
                if schema.is_none_or(|block| block.member(name).is_none()) {
                    adopt_numbers(value, others.at(name));
                }
            }
        }
    }
}
