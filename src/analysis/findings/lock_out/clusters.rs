//! Who can sign in to an EKS cluster: the entries of `aws-auth`, and access entries.

use foldhash::HashMap;

use super::finding;
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::fates::{Fates, last_part};
use crate::analysis::findings::infrastructure::{Infrastructure, resource_named_by};
use crate::analysis::findings::sentence::{quotes, sentence};
use crate::analysis::findings::values::{is_opaque, only, texts};
use crate::analysis::findings::{Judgement, manifests};
use crate::embedded;
use crate::error::Result;
use crate::model::Change;
use crate::value::{Value, hole};

const ENTRY: &str = "aws_eks_access_entry";
const ASSOCIATION: &str = "aws_eks_access_policy_association";
const CLUSTER: &str = "aws_eks_cluster";

struct Entry<'c> {
    change: &'c Change<'c>,
    /// Empty for `aws-auth`, which doesn't name its cluster.
    cluster: &'c str,
    /// An ARN. Empty for entries that are not known, which may be anybody's.
    principal: String,
    is_administrator: bool,
    is_node: bool,
}

impl Entry<'_> {
    /// The account and the name, since `aws-auth` wants a role's ARN without its path.
    fn key(&self) -> (&str, &str) {
        (
            self.principal.split('/').next().unwrap_or_default(),
            last_part(&self.principal),
        )
    }

    /// Whether `new` may be for the same cluster. Two config maps are for two, unless one is new.
    fn shares_cluster(&self, new: &Self) -> bool {
        match (self.cluster, new.cluster) {
            ("", "") => {
                self.change.address() == new.change.address() || new.change.action().creates()
            }
            (a, b) => a == b || a.is_empty() || b.is_empty(),
        }
    }
}

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let changes = infrastructure.of_types(|name| {
        name.starts_with("kubernetes_config_map")
            || manifests::is_manifest(name)
            || [ENTRY, ASSOCIATION].contains(&name)
    })?;
    let busy = changes.iter().filter(|it| !it.action().is_idle());
    let old = Vec::from_iter(
        busy.map(|it| entries(it, it.before()))
            .filter(|it| !it.is_empty()),
    );
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let new = Vec::from_iter(changes.iter().flat_map(|it| entries(it, it.after())));
    let mut by_key: HashMap<_, Vec<_>> = HashMap::default();
    for entry in &new {
        by_key.entry(entry.key()).or_default().push(entry);
    }
    let fates = Fates::of(infrastructure, |name| {
        [CLUSTER, "aws_iam_role", "aws_iam_user"].contains(&name)
    })?;
    let mut objects = infrastructure.plan.objects();
    let is_any_cluster_gone = objects.any(|it| it.type_name() == CLUSTER && it.action().deletes());
    let mut found = Vec::new();
    for entries in &old {
        let first = &entries[0];
        let is_cluster_gone = match first.cluster {
            "" => is_any_cluster_gone && first.change.action().deletes(),
            name => fates.is_destroyed(name, |it| it == CLUSTER),
        };
        let has = |key, entry: &Entry| {
            by_key
                .get(&key)
                .into_iter()
                .flatten()
                .any(|new| entry.shares_cluster(new) && new.change.type_name() != ASSOCIATION)
        };
        if is_cluster_gone || has(("", ""), first) {
            continue;
        }
        let is_last = |test: fn(&Entry) -> bool| {
            entries.iter().any(test) && !new.iter().any(|it| test(it) && first.shares_cluster(it))
        };
        if is_last(|it| it.is_administrator) {
            let administrators = entries.iter().filter(|it| it.is_administrator);
            let said = sentence!(
                "No administrator of the cluster is left in this configuration, once {} can no longer administer it.",
                quotes(administrators.map(|it| last_part(&it.principal)))
            );
            found.push(finding(first.change, High, "", said));
        }
        let lost = entries.iter().filter(|it| {
            let is_told = it.is_administrator
                && found
                    .last()
                    .is_some_and(|last| last.address == it.change.address());
            it.change.type_name() != ASSOCIATION
                && !(is_told || it.principal.is_empty() || has(it.key(), it))
                && !fates.is_destroyed(&it.principal, |it| it != CLUSTER)
        });
        let lost = Vec::from_iter(lost);
        if !lost.is_empty() {
            let has_nodes = lost.iter().any(|it| it.is_node);
            let said = sentence!(
                "{} can no longer sign in to the cluster{}.",
                quotes(lost.iter().map(|it| last_part(&it.principal))),
                if has_nodes {
                    ", which cuts off nodes"
                } else {
                    ""
                }
            );
            let severity = if has_nodes && is_last(|it| it.is_node) {
                High
            } else {
                Medium
            };
            found.push(finding(first.change, severity, "", said));
        }
    }
    Ok(found)
}

fn entries<'c>(change: &'c Change<'c>, object: &'c Value<'c>) -> Vec<Entry<'c>> {
    let entry = |principal: &str, groups: &Value| {
        // A hole that names no role or user may be any of the old ones.
        let is_vague =
            hole::find(principal).any(|(_, name)| name.and_then(resource_named_by).is_none());
        Entry {
            change,
            cluster: object.text_at("cluster_name"),
            principal: if is_vague { "" } else { principal }.into(),
            is_administrator: texts(groups).any(|it| it == "system:masters"),
            is_node: texts(groups).any(|it| it == "system:nodes"),
        }
    };
    if object.is_null() {
        return Vec::new();
    }
    if change.type_name().starts_with("aws_") {
        let mut entry = entry(
            object.text_at("principal_arn"),
            object.at("kubernetes_groups"),
        );
        entry.is_node |= !["", "STANDARD"].contains(&object.text_at("type"));
        entry.is_administrator |= object
            .text_at("policy_arn")
            .ends_with("/AmazonEKSClusterAdminPolicy")
            && only(object.at("access_scope")).text_at("type") != "namespace";
        return vec![entry];
    }
    let unknown = || entry("", &Value::Null);
    match object.at("yaml_body") {
        Value::String(text) if !text.contains("aws-auth") => return Vec::new(),
        body if is_opaque(body) => {
            return Vec::from_iter((!change.before().is_null()).then(unknown));
        }
        _ => {}
    }
    let manifest = manifests::manifest(object);
    let map = manifest.as_ref().map_or(object, |it| &it.1);
    if only(map.at("metadata")).text_at("name") != "aws-auth" {
        return Vec::new();
    }
    let (data, mut found) = (map.at("data"), Vec::new());
    for text in ["mapRoles", "mapUsers", "mapAccounts"].map(|it| data.at(it)) {
        let list = text.as_str().and_then(embedded::yaml).unwrap_or_default();
        if is_opaque(data) || is_opaque(text) || text.as_str().is_some_and(hole::is_whole) {
            found.push(unknown());
        }
        found.extend(list.elements().iter().map(|it| {
            let arn = ["rolearn", "userarn"]
                .iter()
                .find_map(|name| it.at(name).as_str())
                .or(it.as_str());
            let account = it.as_i64().map(|it| it.to_string()).unwrap_or_default();
            entry(arn.unwrap_or(&account), it.at("groups"))
        }));
    }
    found
}
