//! Settings that protect or expose something. Each kind has a table, which is searched by the name
//! of an attribute that changed, whichever type has it.

mod authentication;
mod encryption;
mod guardrails;
mod logging;
mod public;
mod recovery;
mod row;
#[cfg(test)]
mod tests;
mod tls;
mod walk;

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use row::Row;
pub use row::is_switched_off;
pub use walk::{compare, judge};

const KINDS: [&[Row]; 7] = [
    authentication::ROWS,
    encryption::ROWS,
    guardrails::ROWS,
    logging::ROWS,
    public::ROWS,
    recovery::ROWS,
    tls::ROWS,
];

/// Blocks that only group an object's settings, beside those that a row names. Any other block is
/// a part, such as a disk or a replica, which takes its settings with it when it goes.
const GROUPS: &str = "settings ip_configuration configuration result_configuration node_config \
    private_cluster_config domain_endpoint_options endpoint_options encryption_info \
    encryption_in_transit blob_properties share_properties backup_retention_settings \
    api_server_access_profile shielded_instance_config delivery_options retention_policy \
    soft_delete_policy object_lock_configuration data_catalog_encryption_settings \
    root_block_device encryption_at_rest connection_password_encryption short_term_retention_policy";

/// Parts that a row names only to tell their attributes from others'.
const PARTS: &str = "listener http_listener network_interface \
    lifecycle expiration noncurrent_version_expiration";

/// Each row with each of its places: a block or a type, which may be empty, and a name.
fn places() -> impl Iterator<Item = (&'static str, &'static str, &'static Row)> {
    KINDS.into_iter().flatten().flat_map(|row| {
        row.places.split_whitespace().map(move |place| {
            let (owner, name) = place.split_once('.').unwrap_or(("", place));
            (owner, name, row)
        })
    })
}

/// The rows for an attribute, given the name of its block, or its type if it is at the top.
/// A place with a block or a type outranks the bare name.
fn rows(owner: &str, name: &str) -> impl Iterator<Item = &'static Row> + use<> {
    type Index = HashMap<&'static str, Vec<(&'static str, &'static Row)>>;
    static BY_NAME: LazyLock<Index> = LazyLock::new(|| {
        let mut index = Index::default();
        for (owner, name, row) in places() {
            index.entry(name).or_default().push((owner, row));
        }
        index
    });
    let named = BY_NAME.get(name).map_or(&[][..], Vec::as_slice);
    let exact = named.iter().find(|(wanted, _)| *wanted == owner);
    let owner = exact.map_or("", |(wanted, _)| *wanted);
    let fitting = named.iter().filter(move |(wanted, _)| *wanted == owner);
    fitting.map(|(_, row)| *row)
}

/// Whether the settings of a block go back to their defaults when it goes.
fn is_group(block: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let owners = places().map(|(owner, ..)| owner);
        let mut names: HashSet<_> = owners.chain(GROUPS.split_whitespace()).collect();
        for part in PARTS.split_whitespace() {
            names.remove(part);
        }
        names
    });
    NAMES.contains(block)
}
