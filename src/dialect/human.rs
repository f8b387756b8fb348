//! Rows for the human diff.
//!
//! One difference has no row on purpose: Terraform before 1.4.6 ignores the marks inside dynamic
//! values, and so prints secrets.

behaviours! {
    /// Outputs keep a plan from saying "No changes." even if none of them changes.
    unchanged_outputs_count_as_changes: terraform between((4, 0), (4, 1)), tofu NEVER;
    /// Map entries that only `after_unknown` names are shown.
    shows_unknown_map_members: terraform since(4, 6), tofu ALWAYS;
    /// A null string is `null`, not `"null"`.
    prints_null_strings_bare: terraform since(4, 6), tofu ALWAYS;
    /// `(known after apply)` can be followed by `# forces replacement`.
    notes_replacement_after_unknown: terraform since(4, 6), tofu ALWAYS;
    /// The old side of a value that becomes unknown has no note of its own.
    notes_replacement_once_on_unknown: terraform since(9, 6), tofu NEVER;

    /// Numbers keep their digits and don't pass through a 64-bit float.
    prints_exact_numbers: terraform since(7, 4), tofu since(7, 0);
    /// A string counts as JSON if it starts with a document, whatever follows.
    ignores_text_after_json: terraform between((7, 4), (8, 1)), tofu since(7, 0);
    /// `""` counts as null at any depth, but only in schemas that may come from the legacy SDK.
    /// Otherwise it does so in every schema, but only in a block's own attributes.
    empty_strings_depend_on_schema: terraform since(8, 0), tofu NEVER;

    /// Lists of one length are compared position by position, unless they are only reordered.
    pairs_equal_length_lists_by_index: terraform since(8, 0), tofu NEVER;
    /// Strings in a list are one edited element if either has several lines and they share one.
    pairs_multiline_strings: terraform NEVER, tofu since(11, 0);
    /// An added list element is paired with the next old one, even if that one is kept.
    pairs_additions_with_kept_elements: terraform NEVER, tofu since(11, 0);

    /// Unknown blocks are one block that becomes unknown, whatever their nesting.
    draws_unknown_blocks_as_one: terraform between((9, 0), (9, 6)), tofu since(9, 0);
    /// That one block is left out, not counted as unchanged, if it was null.
    skips_null_blocks_turning_unknown: terraform NEVER, tofu since(9, 0);
    /// That one block is drawn with its own schema, not with its parent's.
    unknown_blocks_use_own_schema: terraform NEVER, tofu since(13, 0);
    /// Unknown blocks get a line, `NAME (known after apply)`, above the old blocks.
    announces_unknown_blocks: terraform since(9, 6), tofu NEVER;

    /// Write-only attributes have a placeholder.
    shows_write_only_attributes: terraform since(11, 0), tofu since(11, 0);
    /// A write-only attribute is updated when its parent is, and its note precedes `-> null`.
    write_only_follows_parent: terraform NEVER, tofu since(11, 0);

    /// A forgotten resource is in the legend, and is drawn as a removal without symbols.
    /// Otherwise it is drawn as unchanged.
    forgetting_is_an_action: terraform NEVER, tofu ALWAYS;
    /// The totals end in "N to forget".
    totals_count_forgets: terraform NEVER, tofu since(10, 0);
    /// A replacement that forgets the old object counts as an addition.
    counts_create_then_forget_as_add: terraform since(16, 0), tofu NEVER;
    /// "is tainted, so it must be replaced", with the "it".
    says_it_must_be_replaced: terraform NEVER, tofu ALWAYS;
    /// The legend says "update in-place (current -> planned)".
    legend_explains_arrows: terraform NEVER, tofu since(11, 0);
    /// An import with no other change names its ID too, and an identity is spelled out.
    names_source_of_every_import: terraform NEVER, tofu since(12, 0);
    /// The colour of the totals is reset after "Plan:", not after the line.
    resets_color_before_totals: terraform since(14, 0), tofu NEVER;
    /// Each invoked action has its address in a comment above it.
    comments_action_addresses: terraform since(16, 0), tofu NEVER;
    /// An ordinary plan's "No changes." is followed by a paragraph.
    explains_no_changes: terraform ALWAYS, tofu until(13, 0);
}
