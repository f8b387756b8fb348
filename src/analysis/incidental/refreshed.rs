//! Edits that a refresh makes by itself: another spelling, or a value that only the provider sets.

use crate::analysis::edits::{Edit, PROVIDER_COPIES, Segment};
use crate::engine::diff::rules_out_legacy_sdk;
use crate::model::Change;
use crate::schema::{Block, Member};
use crate::value::Value;

/// How much of a drifted object the planned changes depend on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    None,
    Object,
    /// The attribute in question.
    Attribute,
}

/// Clocks and counters. They are known by name, since a plan's JSON has no schema.
const BOOKKEEPING: &str = "etag generation metageneration observed_generation resource_version \
    label_fingerprint metadata_fingerprint tags_fingerprint attachment_count load_balancer_arns \
    create_time created_at created_date creation_date creation_timestamp update_time updated updated_at \
    modified_at pushed_at last_modified last_modified_date last_modified_time last_updated last_updated_date \
    last_updated_time last_update_time last_transition_time latest_restorable_time earliest_restorable_time \
    terminal_condition";

/// Only the provider sets these, but they tell that somebody stopped or moved the object.
const TELLING: &str = "instance_state current_status power_state state status public_ip";

pub fn explains(edit: &Edit, drift: &Change, schema: Option<&Block>, reading: Reading) -> bool {
    if edit.path.encodings().next().is_some() {
        return false;
    }
    // The name of an attribute, and not a key that the user chose.
    let field = match &edit.path.0[..] {
        [Segment::Name(name)] | [.., Segment::Element(_), Segment::Name(name)] => name,
        _ => "",
    };
    let [before, after] = [&edit.before, &edit.after].map(|it| it.as_ref().unwrap_or(&Value::Null));
    if is_respelt(field, [before, after], drift, schema) || is_default_tag(edit, after, drift) {
        return true;
    }
    let is_listed = |list: &str, name: &str| list.split(' ').any(|it| it == name);
    let (attribute, type_name) = (edit.path.attribute().unwrap_or_default(), &drift.type_name);
    let is_bookkeeping = match attribute {
        // It stands for the contents.
        "etag" if type_name.ends_with("_object") => false,
        "conditions" | "status" if type_name.starts_with("google_cloud_run") => true,
        _ => is_listed(BOOKKEEPING, field) || is_listed(BOOKKEEPING, attribute),
    };
    let is_first_value = drift.before().at(attribute).is_blank();
    if is_bookkeeping {
        // Nearly every reference to a Kubernetes object goes through its `metadata`.
        return is_first_value || reading != Reading::Attribute || attribute == "metadata";
    }
    let is_telling =
        is_listed(TELLING, attribute) && drift.after().at(attribute).elements().is_empty();
    schema.is_some_and(|block| is_read_only(block, &edit.path.0))
        && (is_first_value || reading == Reading::None && !is_telling)
}

fn is_respelt(
    field: &str,
    [before, after]: [&Value; 2],
    drift: &Change,
    schema: Option<&Block>,
) -> bool {
    let is_legacy_sdk = match schema {
        Some(block) => !rules_out_legacy_sdk(block),
        None => ["aws_", "google_", "azurerm_"]
            .iter()
            .any(|it| drift.type_name.starts_with(it)),
    };
    // The old SDK reads a value that was never set as its type's zero.
    let is_zero = after.is_blank() || after.as_i64() == Some(0) || after.as_bool() == Some(false);
    if !field.is_empty() && is_legacy_sdk && before.is_null() && is_zero {
        return true;
    }
    match field {
        "protocol" | "ip_protocol" => {
            let names = before.as_str().zip(after.as_str());
            names.is_some_and(|(old, new)| protocol(old) == protocol(new))
        }
        // A rule for all protocols has no ports.
        "from_port" | "to_port" => {
            drift
                .after()
                .at("protocol")
                .as_str()
                .map(protocol)
                .as_deref()
                == Some("-1")
        }
        _ => false,
    }
}

/// An IP protocol's number, if it has a well-known name.
pub fn protocol(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let number = match &*name {
        "all" => "-1",
        "icmp" => "1",
        "tcp" => "6",
        "udp" => "17",
        "icmpv6" => "58",
        other => other,
    };
    number.into()
}

/// A tag that the object already had, in `tags_all`, and that is now read into `tags`.
fn is_default_tag(edit: &Edit, after: &Value, drift: &Change) -> bool {
    let [Segment::Name(name), Segment::Name(key)] = &edit.path.0[..] else {
        return false;
    };
    let mut copies = PROVIDER_COPIES
        .iter()
        .filter(|(_, original)| original == name);
    edit.before.is_none() && copies.any(|(copy, _)| drift.before().at(copy).get(key) == Some(after))
}

/// Whether no configuration can set what is at the path. A secret, or a copy of tags, is still news.
fn is_read_only(mut block: &Block, path: &[Segment]) -> bool {
    for segment in path {
        let Segment::Name(name) = segment else {
            continue;
        };
        let Some(member) = block.member(name) else {
            return false;
        };
        if let Member::Attribute(it) = member
            && it.computed
            && !it.optional
        {
            return !it.sensitive && PROVIDER_COPIES.iter().all(|(copy, _)| copy != name);
        }
        match member.body() {
            Some((_, body)) => block = body,
            None => return false,
        }
    }
    false
}
