//! Rows for plan and state JSON.

use super::{Dialect, Product, between};

behaviours! {
    /// String keys in addresses are quoted as in HCL, not as in Go.
    hcl_quoted_keys: terraform since(3, 0), tofu ALWAYS;
    /// `terraform_data` has a `store` block.
    terraform_data_has_store: terraform since(16, 0), tofu NEVER;
}

impl Dialect {
    /// U+0008 and U+000C are `\b` and `\f` in JSON. That came with Go 1.22, which OpenTofu took
    /// into two release lines at once.
    pub(crate) fn short_control_escapes(self) -> bool {
        match self.product {
            Product::Terraform => super::since(8, 0).contains(self.version),
            Product::Tofu => {
                between((7, 6), (8, 0)).contains(self.version)
                    || super::since(8, 6).contains(self.version)
            }
        }
    }
}
