//! Whether two plans would do the same thing.
//!
//! The clear values decide. What is printed comes from redacted copies of them, so a difference
//! that redaction hides is still reported, by name alone.

mod changes;
mod paths;
mod report;
mod settings;
mod text;

pub use report::Comparison;
pub use report::Report;
use report::{Difference, Item, Kind};

use crate::dialect::Product;
use crate::engine::json::{Outline, PlanMode, Section};
use crate::error::Result;
use crate::redact::Redactor;
use crate::schema::Schemas;
use crate::value::Value;

/// One of the two plans.
pub struct Side<'a> {
    /// Stands for the file in messages.
    pub name: &'a str,
    pub outline: Outline<'a>,
    pub saved: Option<Saved<'a>>,
}

/// What a saved plan has beyond its JSON.
pub struct Saved<'a> {
    pub mode: PlanMode,
    pub errored: bool,
    pub schemas: &'a Schemas,
}

impl Side<'_> {
    fn lists(&self, section: Section) -> bool {
        self.outline
            .resources
            .iter()
            .any(|(each, _)| *each == section)
    }

    /// A refresh-only plan lists no changes, and can be applied if it has drift.
    fn looks_refresh_only(&self) -> bool {
        let root = &self.outline.root;
        !self.lists(Section::Changes)
            && self.lists(Section::Drift)
            && (*root.at("applyable") != Value::Bool(false) || root.at("errored").is_true())
    }

    /// JSON has no mode. Where it looks just like the other side, a saved plan, it takes that one's.
    fn is_refresh_only(&self, other: &Self) -> bool {
        match (&self.saved, &other.saved) {
            (Some(saved), _) => saved.mode == PlanMode::RefreshOnly,
            (None, Some(saved)) if other.looks_refresh_only() && self.looks_refresh_only() => {
                saved.mode == PlanMode::RefreshOnly
            }
            (None, _) => self.looks_refresh_only(),
        }
    }

    fn mode(&self) -> Option<Value<'static>> {
        let name = match self.saved.as_ref()?.mode {
            PlanMode::Normal => "normal",
            PlanMode::Destroy => "destroy",
            PlanMode::RefreshOnly => "refresh-only",
        };
        Some(Value::String(name.into()))
    }

    fn errored(&self) -> Option<Value<'static>> {
        let printed = self.outline.root.get("errored").map(Value::is_true);
        self.saved
            .as_ref()
            .map(|saved| saved.errored)
            .or(printed)
            .map(Value::Bool)
    }
}

/// `redactor` is called only if there is something to print.
pub fn compare<'r>(
    sides: [&Side; 2],
    redactor: impl FnOnce() -> Result<&'r Redactor>,
) -> Result<Comparison> {
    let mut items = Vec::new();
    for (name, values) in [
        ("mode", sides.map(Side::mode)),
        ("errored", sides.map(Side::errored)),
    ] {
        if let [Some(a), Some(b)] = values
            && a != b
        {
            items.push(Item::new(
                Kind::Plan,
                "",
                vec![Difference::new(name, Some(&a), Some(&b))],
            ));
        }
    }
    let (changes, settings) = (changes::unequal(sides)?, settings::unequal(sides)?);
    if !changes.is_empty() || !settings.is_empty() {
        let redactor = redactor()?;
        items.extend(crate::parallel::map(changes.len(), |index| {
            Ok(changes[index].describe(redactor))
        })?);
        items.extend(settings::describe(&settings, sides, redactor));
    }
    Ok(Comparison::new(items))
}

/// A provider's address without either product's own registry. Any other host is another provider.
fn without_registry(source: &str) -> &str {
    [Product::Terraform, Product::Tofu]
        .iter()
        .find_map(|product| source.strip_prefix(product.registry())?.strip_prefix('/'))
        .unwrap_or(source)
}

/// Whether a list of actions leaves everything as it is. OpenTofu 1.11 lists ephemeral resources.
pub fn is_idle(actions: &[impl AsRef<str>]) -> bool {
    matches!(actions, [only] if matches!(only.as_ref(), "no-op" | "open"))
}
