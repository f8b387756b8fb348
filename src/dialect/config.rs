//! Rows for reading a configuration, and for its JSON.

behaviours! {
    /// `.tofu` and `.tofu.json` files are read, and hide their `.tf` namesakes.
    reads_tofu_files: terraform NEVER, tofu since(8, 0);
    /// `false && x` and `true || x` have a value whatever is wrong with `x`.
    logic_short_circuits: terraform since(12, 0), tofu since(10, 0);
    /// `x ? 1 : 1` and `x ? null : null` have a value though `x` has none.
    conditionals_merge_equal_results: terraform since(6, 0), tofu ALWAYS;
    /// The constant of a template ends at its first faulty part, and does not just skip it.
    errors_cut_templates_short: terraform since(6, 0), tofu ALWAYS;
    /// An expression with an error anywhere has no `constant_value`.
    errors_drop_constants: terraform NEVER, tofu since(11, 0);
    /// An `import` block makes its module need a provider even if the resource has its own.
    every_import_requires_its_provider: terraform until(7, 0), tofu ALWAYS;
    /// A `moved` block may name what is inside a module from another package.
    moves_cross_packages: terraform since(3, 0), tofu ALWAYS;

    /// `references` has each reference in full and its prefixes, not only its subject.
    references_list_prefixes: terraform since(0, 1), tofu ALWAYS;
    /// Calls of provider functions are listed after the other references.
    references_list_provider_functions: terraform NEVER, tofu since(7, 0);
    /// They are not, if the whole expression is in parentheses.
    parentheses_hide_provider_functions: terraform NEVER, tofu until(10, 7);
    /// An index that is neither string nor number prints as `[...]`, not as `[]`.
    references_elide_odd_keys: terraform NEVER, tofu since(9, 0);
    /// `tofu.NAME` is a reference like `terraform.NAME`, and not to a resource.
    has_tofu_references: terraform NEVER, tofu since(9, 0);
    /// `ephemeral.TYPE.NAME` is a reference to an ephemeral resource.
    has_ephemeral_references: terraform since(10, 0), tofu since(11, 0);
    /// `action.TYPE.NAME` and `list.TYPE.NAME` are references, and `actions` are listed.
    has_actions: terraform since(14, 0), tofu NEVER;

    /// A list or set of objects that is written as blocks is printed, as one expression.
    prints_attributes_written_as_blocks: terraform since(1, 0), tofu ALWAYS;
    /// A computed block anywhere in a schema turns that off.
    computed_blocks_forbid_attributes_as_blocks: terraform since(16, 0), tofu NEVER;
    /// `provider_config` has `full_name`, implied providers, and keys resolved through inheritance.
    resolves_provider_inheritance: terraform since(2, 0), tofu ALWAYS;
    /// Variables and outputs print `deprecated`.
    configuration_prints_deprecation: terraform NEVER, tofu since(10, 0);
    /// Variables print `type` and `required`.
    configuration_prints_variable_types: terraform NEVER, tofu since(11, 0);
    /// Ephemeral resources are listed, and variables and outputs print `ephemeral`.
    configuration_prints_ephemerals: terraform NEVER, tofu since(11, 0);
}
