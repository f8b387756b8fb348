//! What `providers schema -json` prints.

behaviours! {
    // Sections and members.

    lists_functions: terraform since(8, 0), tofu since(8, 0);
    lists_ephemeral_resources: terraform since(10, 0), tofu since(11, 0);
    lists_write_only: terraform since(11, 0), tofu since(11, 0);
    lists_identities: terraform since(12, 0), tofu since(12, 0);
    lists_list_resources: terraform since(13, 0), tofu NEVER;
    lists_actions: terraform since(14, 0), tofu NEVER;
    lists_state_stores: terraform since(15, 0), tofu NEVER;
    lists_deprecation_messages: terraform since(15, 0), tofu since(12, 0);
    /// A data source is given the version of the resource type of the same name, or 0.
    data_sources_borrow_versions: terraform until(6, 0), tofu NEVER;
    /// A function keeps its empty texts, never says that it is deprecated, gives `is_nullable`
    /// after `type`, and does not say which attributes of an outermost object are optional.
    lists_functions_in_full: terraform NEVER, tofu ALWAYS;

    // The built-in provider.

    builtin_has_terraform_data: terraform since(4, 0), tofu ALWAYS;
    builtin_has_own_schema: terraform since(6, 0), tofu ALWAYS;
    builtin_has_own_block: terraform since(15, 0), tofu NEVER;
    builtin_has_functions: terraform since(8, 0), tofu since(10, 0);
    builtin_has_identity: terraform since(12, 0), tofu NEVER;
}
