//! The order of the members in the engines' documents, for writing one that was read as plain JSON.

/// How a value is laid out.
pub enum Layout {
    /// Every object in it is sorted by name.
    Sorted,
    /// An object with these members first, in this order, and any others after them.
    Record(
        &'static [&'static str],
        &'static [(&'static str, &'static Layout)],
    ),
    /// Each element of an array, or each member of a map.
    Each(&'static Layout),
    /// The resources of one section, which are many and are handled one at a time.
    Resource,
}

use Layout::{Each, Record, Resource, Sorted};

impl Layout {
    pub fn child(&self, name: &str) -> &Layout {
        match self {
            Record(_, nested) => nested
                .iter()
                .find(|(key, _)| *key == name)
                .map_or(&Sorted, |(_, layout)| layout),
            Each(layout) => layout,
            Sorted | Resource => &Sorted,
        }
    }
}

/// A plan, a state or a configuration: no name has two meanings among them.
#[rustfmt::skip]
pub static DOCUMENT: Layout = Record(
    &[
        "format_version", "terraform_version", "variables", "planned_values", "values", "resource_drift",
        "resource_changes", "deferred_changes", "deferred_action_invocations", "output_changes", "action_invocations",
        "prior_state", "configuration", "relevant_attributes", "condition_results", "checks", "timestamp", "applyable",
        "complete", "errored", "provider_config", "root_module",
    ],
    &[
        ("planned_values", &Record(&[], &[("root_module", &MODULE)])),
        ("values", &Record(&[], &[("outputs", &Each(&STATE_OUTPUT)), ("root_module", &MODULE)])),
        ("resource_drift", &Each(&Resource)),
        ("resource_changes", &Each(&Resource)),
        ("deferred_changes", &Each(&DEFERRED)),
        ("deferred_action_invocations", &Each(&DEFERRED)),
        ("output_changes", &Each(&CHANGE)),
        ("action_invocations", &Each(&INVOCATION)),
        ("prior_state", &DOCUMENT),
        ("configuration", &DOCUMENT),
        ("relevant_attributes", &Each(&Record(&["resource"], &[]))),
        ("condition_results", &Each(&Record(&["//", "address", "condition_type", "result", "unknown"], &[]))),
        ("checks", &Each(&CHECK)),
        ("provider_config", &Each(&PROVIDER)),
        ("root_module", &CONFIG_MODULE),
    ],
);

static MODULE: Layout = Record(
    &["resources", "address", "child_modules"],
    &[
        ("resources", &Each(&Resource)),
        ("child_modules", &Each(&MODULE)),
    ],
);
static STATE_OUTPUT: Layout = Record(&["sensitive", "deprecated", "value", "type"], &[]);
static CHECK: Layout = Record(
    &["//", "address", "status", "instances", "problems"],
    &[("instances", &Each(&CHECK))],
);
static DEFERRED: Layout = Record(
    &["reason"],
    &[
        ("resource_change", &TERRAFORM_RESOURCE),
        ("action_invocation", &INVOCATION),
    ],
);

/// A resource's change, or its object in a state. The products differ in the last two members.
macro_rules! resource {
    ($($identity:literal),*) => {
        Record(
            &[
                "address", "previous_address", "module_address", "mode", "type", "name", "index", "index_unknown",
                "provider_name", "deposed", "change", "action_reason", "schema_version", "values", "sensitive_values",
                "depends_on", "tainted", "deposed_key", $($identity),*
            ],
            &[("change", &CHANGE)],
        )
    };
}
pub static TERRAFORM_RESOURCE: Layout = resource!("identity_schema_version", "identity");
pub static TOFU_RESOURCE: Layout = resource!("identity", "identity_schema_version");

#[rustfmt::skip]
static CHANGE: Layout = Record(
    &[
        "actions", "before", "after", "after_unknown", "before_sensitive", "after_sensitive", "replace_paths",
        "importing", "generated_config", "before_identity", "after_identity",
    ],
    &[("importing", &Record(&["id", "unknown", "identity"], &[]))],
);

#[rustfmt::skip]
static INVOCATION: Layout = Record(
    &[
        "address", "type", "name", "config_values", "config_sensitive", "config_unknown", "provider_name",
        "lifecycle_action_trigger", "invoke_action_trigger",
    ],
    &[("lifecycle_action_trigger", &Record(
        &["triggering_resource_address", "action_trigger_event", "action_trigger_block_index", "actions_list_index", "on_failure"],
        &[],
    ))],
);

static PROVIDER: Layout = Record(
    &[
        "name",
        "full_name",
        "alias",
        "version_constraint",
        "module_address",
        "expressions",
    ],
    &[],
);

#[rustfmt::skip]
static CONFIG_MODULE: Layout = Record(
    &["outputs", "resources", "module_calls", "variables", "actions"],
    &[
        ("outputs", &Each(&Record(&["sensitive", "ephemeral", "deprecated", "expression", "depends_on", "description"], &[]))),
        ("resources", &Each(&CONFIG_RESOURCE)),
        ("module_calls", &Each(&Record(
            &["source", "expressions", "count_expression", "for_each_expression", "module", "version_constraint", "depends_on"],
            &[("module", &CONFIG_MODULE)],
        ))),
        ("variables", &Each(&Record(&["type", "default", "description", "required", "sensitive", "ephemeral", "deprecated"], &[]))),
        ("actions", &Each(&CONFIG_RESOURCE)),
    ],
);

#[rustfmt::skip]
static CONFIG_RESOURCE: Layout = Record(
    &[
        "address", "mode", "type", "name", "provider_config_key", "provisioners", "expressions", "schema_version",
        "count_expression", "for_each_expression", "depends_on",
    ],
    &[("provisioners", &Each(&Record(&["type"], &[])))],
);
