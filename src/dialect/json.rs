//! Rows for the plan file, and for plan and state JSON.

use super::{Dialect, Product, between, since};

behaviours! {
    // What the plan file's numbers mean.

    /// Plan field 15 holds relevant attributes, not provider hashes.
    stores_relevant_attributes: terraform since(2, 0), tofu ALWAYS;
    /// Plan field 19 holds checks, not condition results.
    stores_checks: terraform since(3, 0), tofu ALWAYS;
    /// Drift is stored, and need not be worked out from the two states.
    stores_drift: terraform since(1, 0), tofu ALWAYS;
    /// The plan says whether it is `applyable` and `complete`, and the JSON repeats it.
    stores_applyable: terraform since(8, 0), tofu NEVER;
    /// Field 2 of an import is the `unknown` flag, not the identity.
    import_may_be_unknown: terraform ALWAYS, tofu NEVER;
    action_nine_opens: terraform NEVER, tofu between((11, 0), (12, 0));
    action_nine_creates_then_forgets: terraform ALWAYS, tofu NEVER;
    action_ten_forgets_then_creates: terraform NEVER, tofu ALWAYS;
    /// Reasons 14 to 16 are about `enabled` and `destroy` in a `lifecycle` block.
    has_lifecycle_reasons: terraform NEVER, tofu ALWAYS;
    /// `terraform_data` has a `store` block.
    terraform_data_has_store: terraform since(16, 0), tofu NEVER;

    // Orders and spellings.

    /// String keys in addresses are quoted as in HCL, not as in Go.
    hcl_quoted_keys: terraform since(3, 0), tofu ALWAYS;
    /// Resources sort by the parts of their address, not by its text.
    sorts_by_address_parts: terraform since(4, 0), tofu ALWAYS;
    /// `relevant_attributes` goes through a sort that compares the wrong list.
    shuffles_relevant_attributes: terraform since(11, 0), tofu NEVER;
    /// `relevant_attributes` is sorted by resource alone, with a sort that is not stable.
    sorts_relevant_attributes: terraform NEVER, tofu ALWAYS;
    /// That sort scatters with the generator of Go 1.24.
    sort_scatters_as_go_1_24: terraform NEVER, tofu since(10, 0);
    /// `identity` comes before `identity_schema_version`.
    identity_before_version: terraform NEVER, tofu ALWAYS;

    // Which members are printed.

    prints_sensitive_values: terraform since(0, 1), tofu ALWAYS;
    prints_output_types: terraform since(2, 0), tofu ALWAYS;
    /// `variables` is completed with the defaults from the configuration.
    prints_variable_defaults: terraform since(2, 0), tofu ALWAYS;
    prints_condition_results: terraform between((2, 0), (4, 0)), tofu NEVER;
    prints_checks: terraform since(3, 0), tofu ALWAYS;
    /// Each check starts with a `"//"` member that calls it experimental.
    checks_are_experimental: terraform until(5, 0), tofu NEVER;
    prints_timestamp: terraform since(5, 0), tofu ALWAYS;
    prints_errored: terraform since(6, 0), tofu ALWAYS;
    prints_identities: terraform since(12, 0), tofu since(12, 0);
    /// A change's identity is printed even where it is null.
    prints_null_identities: terraform ALWAYS, tofu NEVER;
    /// A deposed object's identity comes with its version.
    prints_deposed_identity_version: terraform NEVER, tofu ALWAYS;
    prints_deprecated_outputs: terraform NEVER, tofu since(10, 0);
    prints_on_failure: terraform since(16, 0), tofu NEVER;
    /// A resource that will be forgotten is among the planned values.
    plans_forgotten_resources: terraform until(15, 6), tofu ALWAYS;

    // Values and masks.

    /// A partly unknown output has an `after` and a mask, not just `"after_unknown":true`.
    masks_partly_unknown_outputs: terraform since(3, 0), tofu ALWAYS;
    /// Unknown elements of sets and tuples become null, as those of lists do, and are not dropped.
    keeps_unknown_set_elements: terraform since(3, 0), tofu ALWAYS;
    /// A state's masks include what the schema calls sensitive.
    state_masks_use_schema: terraform since(4, 6), tofu ALWAYS;
    /// A secret inside a set marks only itself, not the whole set.
    marks_set_members: terraform NEVER, tofu since(8, 0);
}

impl Dialect {
    /// U+0008 and U+000C are `\b` and `\f` in JSON. That came with Go 1.22, which OpenTofu took
    /// into two release lines at once.
    pub(crate) fn short_control_escapes(self) -> bool {
        match self.product {
            Product::Terraform => since(8, 0).contains(self.version),
            Product::Tofu => {
                between((7, 6), (8, 0)).contains(self.version) || since(8, 6).contains(self.version)
            }
        }
    }

    pub(crate) fn plan_format_version(self) -> &'static str {
        self.latest_of(&[
            (since(0, 1), "0.2"),
            (since(1, 0), "1.0"),
            (since(2, 0), "1.1"),
            (since(5, 0), "1.2"),
        ])
    }

    pub(crate) fn state_format_version(self) -> &'static str {
        self.latest_of(&[(since(0, 1), "0.2"), (since(1, 0), "1.0")])
    }

    fn latest_of(self, formats: &[(super::Releases, &'static str)]) -> &'static str {
        formats
            .iter()
            .rfind(|(releases, _)| releases.contains(self.version))
            .map_or("0.1", |(_, format)| format)
    }
}
