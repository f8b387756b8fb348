//! Whether two plans would do the same thing, and how two states differ.
//!
//! The clear values decide. What is printed comes from redacted copies of them, so a difference
//! that redaction hides is still reported, by name alone.

mod against_redacted;
mod changes;
mod directories;
mod effect;
mod excerpts;
mod objects;
mod report;
mod settings;
pub mod states;
mod unknowns;
mod values;

use std::sync::Arc;

pub use against_redacted::AgainstRedacted;
pub use report::{
    ComparedItem, ComparedKind, ComparedPlan, ComparedSide, Comparison, Difference, Report,
};
pub(crate) use report::{Excerpt, Status, spell_unknowns, to_json};
pub use states::StateSide;

use crate::analysis::edits::Globs;
use crate::analysis::findings::Judged;
use crate::dialect::Product;
use crate::error::Result;
use crate::model::{Plan, PlanMode};
use crate::redact::Redactor;
use crate::value::Value;

/// One of the two plans, in clear.
#[derive(Clone, Copy)]
pub struct Side<'s, 'a> {
    /// Stands for the file in messages.
    pub name: &'s str,
    pub plan: &'s Plan<'a>,
    pub against_redacted: Option<&'s AgainstRedacted>,
    /// Empty if nothing is ignored.
    pub judged: &'s Judged,
}

impl Side<'_, '_> {
    fn is_saved(self) -> bool {
        self.plan.origin.plan_writer.is_some()
    }

    /// A refresh-only plan lists no changes, and can be applied if it has drift.
    fn looks_refresh_only(self) -> bool {
        self.plan.has_only_drift()
            && (self.plan.printed_applyable != Some(false)
                || self.plan.printed_errored == Some(true))
    }

    /// JSON has no mode. If it and a saved plan both list only drift, it takes the saved plan's mode.
    fn is_refresh_only(self, other: Self) -> bool {
        match (self.plan.mode, other.plan.mode) {
            (Some(mode), _) => mode == PlanMode::RefreshOnly,
            (None, Some(mode)) if other.looks_refresh_only() && self.looks_refresh_only() => {
                mode == PlanMode::RefreshOnly
            }
            (None, _) => self.looks_refresh_only(),
        }
    }

    fn mode(self) -> Option<Value<'static>> {
        Some(Value::String(self.plan.mode?.name().into()))
    }

    fn errored(self) -> Option<Value<'static>> {
        self.is_saved()
            .then_some(self.plan.is_errored)
            .or(self.plan.printed_errored)
            .map(Value::Bool)
    }
}

/// `redactor` is called only if there is something to print.
pub fn compare(
    sides: [Side; 2],
    ignored: &Globs,
    redactor: impl FnOnce() -> Result<Arc<Redactor>>,
) -> Result<Comparison> {
    let mut items = Vec::new();
    for (name, values) in [
        ("mode", sides.map(Side::mode)),
        ("errored", sides.map(Side::errored)),
    ] {
        if let [Some(a), Some(b)] = values
            && a != b
        {
            items.push(ComparedItem::new(
                ComparedKind::Plan,
                "",
                vec![Difference::new(values::path(name), Some(&a), Some(&b))],
            ));
        }
    }
    let unknowns = unknowns::Comparer::new(sides);
    let (changes, assumed) = changes::unequal(sides, &unknowns)?;
    let settings = settings::unequal(sides);
    let mut excerpts = Vec::new();
    if !changes.is_empty() || !settings.is_empty() {
        let redactor = redactor()?;
        let described = crate::parallel::map(changes.len(), |index| {
            let mut item = changes[index].describe(sides, &unknowns, ignored, &redactor)?;
            let lone = changes[index].lone_change(sides, ignored)?;
            item.only_in = lone.as_ref().map(|it| it.side);
            Ok((item, lone))
        })?;
        let (described, lone): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        items.extend(described);
        items.extend(settings::describe(&settings, sides, &redactor));
        let lone = lone.into_iter().flatten().collect();
        excerpts = excerpts::of(sides, lone, &mut items, &redactor)?;
    }
    let mut comparison = Comparison::new(items);
    comparison.0.assumed_equal = assumed;
    comparison.0.excerpts = excerpts;
    Ok(comparison)
}

/// A provider's address without either product's own registry. Any other host is another provider.
fn without_registry(source: &str) -> &str {
    let mut products = [Product::Terraform, Product::Tofu].into_iter();
    products
        .find_map(|product| source.strip_prefix(product.registry())?.strip_prefix('/'))
        .unwrap_or(source)
}
