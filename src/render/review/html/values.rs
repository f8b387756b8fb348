//! The values that are folded beside an address, where a search finds them.

use std::fmt::{self, Write};

use foldhash::HashSet;

use super::changes::{WIDTH, line};
use super::index::{Indexed, Resource};
use super::markup::Text;
use crate::analysis::edits::PROVIDER_COPIES;
use crate::report::review::{Edit, EditKind, Item};
use crate::text::count;

pub fn folds<'r>(out: &mut String, plan: &Indexed<'r>, resource: &Resource<'r>) -> fmt::Result {
    if let Some(own) = own_edits(plan, resource) {
        let title = count(own.edits.len(), "value");
        write!(
            out,
            r#" <details class="own"><summary>{title} with its key</summary>"#
        )?;
        (own.lines(WIDTH).iter()).try_for_each(|each| line(out, each))?;
        *out += "</details>";
    }
    let values = &resource.subject.unchanged.0;
    if !values.is_empty() {
        // Only an object that goes away has values here, and no edits.
        let noun = match resource.items.iter().all(|item| item.edits.is_empty()) {
            true => "last known value",
            false => "unchanged value",
        };
        let title = count(values.len(), noun);
        write!(
            out,
            r#" <details class="unchanged"><summary>{title}</summary>"#
        )?;
        (values.iter()).try_for_each(|value| writeln!(out, "<p>{}</p>", Text(value)))?;
        *out += "</details>";
    }
    Ok(())
}

/// The edits that its group shows only with a placeholder, such as `"<key>-2"` for `"api-2"`.
fn own_edits<'r>(plan: &Indexed<'r>, resource: &Resource<'r>) -> Option<Item> {
    let complete = plan.complete_item(resource.subject)?;
    // Even an item of one subject may have given some of its edits to a group.
    let is_grouped = resource.items.iter().any(|item| item.subjects.len() > 1);
    if !is_grouped {
        return None;
    }
    let words = |edit: &'r Edit| {
        let paths = edit.paths.iter();
        paths.map(move |path| (path, &edit.before, &edit.after, &edit.text))
    };
    let shown = resource.items.iter().flat_map(|item| &item.edits);
    let shown: HashSet<_> = shown.flat_map(words).collect();
    let own = complete.edits.iter().filter(|&edit| {
        edit.kind != EditKind::Fold && !is_copy(edit) && !words(edit).any(|it| shown.contains(&it))
    });
    let edits = Vec::from_iter(own.cloned());
    (!edits.is_empty()).then(|| Item {
        subjects: Vec::new(),
        notes: Vec::new(),
        edits,
        ..*complete
    })
}

/// Whether it is only in `tags_all` or its like, which the page leaves out where they repeat.
fn is_copy(edit: &Edit) -> bool {
    edit.changes.runs().flatten().all(|draft| {
        let attribute = draft.edit.path.attribute();
        (PROVIDER_COPIES.iter()).any(|(copy, _)| attribute == Some(copy))
    })
}
