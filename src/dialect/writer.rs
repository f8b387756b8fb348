//! Which release wrote a state or a JSON document. Unlike a saved plan, neither names its product.

use super::{Dialect, Product, Version, between, since, until};

behaviours! {
    /// A state from Terraform is shown with its providers moved to OpenTofu's registry.
    moves_providers_to_its_registry: terraform NEVER, tofu between((6, 1), (10, 0));
    /// A plan's JSON masks what the schema calls sensitive.
    plan_masks_use_schema: terraform since(0, 0), tofu ALWAYS;
    /// Planning a resource, or refreshing it, stores marks for all that its schema calls sensitive.
    /// An object that is not refreshed keeps the marks that some earlier release gave it.
    stores_schema_marks: terraform since(8, 0), tofu since(9, 0);
    /// The new side of a replacement keeps those marks, even where the old object is not tainted.
    marks_replacements: terraform between((8, 0), (9, 0)), tofu NEVER;
    /// So does a data source that is read during the apply.
    marks_deferred_reads: terraform since(8, 0), tofu NEVER;
}

/// What a file gives away about its writer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub version: Option<Version>,
    /// Shown by something that only one product writes.
    pub product: Option<Product>,
    /// Whose registry the providers are from, which is only a hint.
    pub registry: Option<Product>,
}

/// The last patch of each Terraform line that OpenTofu's outlasted.
const LAST_TERRAFORM_PATCHES: [(u32, u32); 5] = [(7, 5), (8, 5), (10, 5), (11, 4), (12, 2)];

impl Evidence {
    pub fn terraform_would_say_applyable(self) -> bool {
        self.version
            .is_none_or(|version| since(8, 0).contains(version))
    }

    /// Takes the last Terraform that printed such a plan, which has no version and no `applyable`.
    /// OpenTofu has only ever printed format 1.2, with `errored`.
    pub fn date_by_format(&mut self, format: &str, has_errored: bool) {
        let version = match format {
            "0.1" => Version(0, 15, 5),
            "0.2" => Version(1, 0, 11),
            "1.0" => Version(1, 1, 9),
            "1.1" => Version(1, 4, 7),
            "1.2" if !has_errored => Version(1, 5, 7),
            "1.2" if self.registry == Some(Product::Terraform) => Version(1, 7, 5),
            _ => return,
        };
        (self.version, self.product) = (Some(version), Some(Product::Terraform));
    }

    /// `nearby` is the product that the working directory was initialised with, if any.
    pub fn writer(self, nearby: impl FnOnce() -> Option<Product>) -> Dialect {
        let product = self
            .product
            .or(self.version.and_then(only_product_with))
            .or(self.registry)
            .or_else(nearby);
        let product = product.unwrap_or(Product::Terraform);
        self.version.map_or(Dialect::newest_of(product), |version| {
            Dialect::new(product, version)
        })
    }
}

fn only_product_with(version: Version) -> Option<Product> {
    let Version(_, minor, patch) = version;
    let only_terraform = [
        until(6, 0),
        between((6, 4), (7, 0)),
        between((9, 5), (10, 0)),
    ];
    if only_terraform
        .iter()
        .any(|releases| releases.contains(version))
    {
        return Some(Product::Terraform);
    }
    LAST_TERRAFORM_PATCHES
        .iter()
        .any(|&(line, last)| minor == line && patch > last)
        .then_some(Product::Tofu)
}

impl Product {
    /// The first line of a lock file names the command that maintains it.
    pub fn of_lock_file(text: &str) -> Self {
        if text
            .lines()
            .next()
            .is_some_and(|line| line.contains("tofu init"))
        {
            Self::Tofu
        } else {
            Self::Terraform
        }
    }
}
