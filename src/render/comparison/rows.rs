//! The lines for something that both sides have, which the text and the Markdown share.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::report::comparison::{
    ComparedItem, ComparedKind as Kind, Difference, spell_unknowns, to_json,
};
use crate::text::visible;
use crate::value::{Value, quote};

/// After this long, a line diff settles for one that is correct but not the shortest.
const PATIENCE: Duration = Duration::from_millis(200);

/// Control characters are spelt out in its text.
pub type Row = (Role, String);

#[derive(Clone, Copy)]
pub enum Role {
    Heading,
    Path,
    Value(ChangeTag),
}

/// Its heading, then each path with its values.
pub fn of(item: &ComparedItem) -> Vec<Row> {
    let mut heading = format!(
        "{} {}",
        noun(item.kind),
        object(&item.address, &item.deposed)
    );
    if let Some(status) = item.status {
        heading += &format!(": {}", status.word());
    }
    if let Some(address) = item.previous_address() {
        heading += &format!(" from {}", object(address, &item.previous_deposed));
    }
    let mut rows = vec![(Role::Heading, visible(heading.trim_end()).into())];
    item.differences
        .iter()
        .for_each(|it| difference(&mut rows, it));
    rows
}

fn object(address: &str, deposed: &str) -> String {
    match deposed {
        "" => address.into(),
        key => format!("{address} (deposed object {key})"),
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Plan => "plan",
        Kind::Resource | Kind::Object => "resource",
        Kind::Drift => "drift of",
        Kind::Deferred => "deferred change of",
        Kind::Output => "output",
        Kind::Action => "invocation of",
        Kind::DeferredAction => "deferred invocation of",
        Kind::Provider => "provider",
        Kind::ProviderChoice | Kind::Provisioners => "configuration of",
        Kind::Variable => "variable",
    }
}

fn side(out: &mut Vec<Row>, tag: ChangeTag, text: &str) {
    out.push((Role::Value(tag), visible(text).into()));
}

fn difference(
    out: &mut Vec<Row>,
    Difference {
        path,
        a,
        b,
        moved_from,
        inferred,
        references,
    }: &Difference,
) {
    let remark = match (inferred, references) {
        (true, _) => " (inferred from the source)",
        (_, true) => " (known after apply) refers to",
        _ => "",
    };
    out.push((Role::Path, visible(&format!("{path}{remark}")).into()));
    match (a, b) {
        _ if let Some(index) = moved_from => side(
            out,
            ChangeTag::Equal,
            &format!("(moved from index {index}) {}", spelled(b.as_ref())),
        ),
        (None, None) => side(out, ChangeTag::Equal, "(differs; not shown)"),
        (Some(Value::String(a)), Some(Value::String(b)))
            if a.contains('\n') && b.contains('\n') =>
        {
            lines(out, a, b)
        }
        _ => {
            side(out, ChangeTag::Delete, &spelled(a.as_ref()));
            side(out, ChangeTag::Insert, &spelled(b.as_ref()))
        }
    }
}

fn spelled(value: Option<&Value>) -> String {
    match value {
        None => "(absent)".into(),
        Some(Value::String(text)) => quote::to_string(quote::go, text),
        Some(other) => to_json(&spell_unknowns(other)),
    }
}

fn lines(out: &mut Vec<Row>, a: &str, b: &str) {
    let [a, b] = [a, b].map(|text| text.split('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&a, &b);
    for (index, group) in diff.grouped_ops(2).iter().enumerate() {
        if index > 0 {
            side(out, ChangeTag::Equal, "...");
        }
        for change in group
            .iter()
            .flat_map(|operation| diff.iter_changes(operation))
        {
            side(out, change.tag(), change.value());
        }
    }
}
