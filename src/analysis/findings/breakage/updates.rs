//! Updates in place that restart something, or leave nothing running.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::values_at;
use crate::analysis::findings::Severity::{Low, Medium};
use crate::analysis::findings::infrastructure::{Infrastructure, Span};
use crate::analysis::findings::rule::Rule::{Outage, Restart};
use crate::analysis::findings::sentence::{list, shown};
use crate::analysis::findings::values::is_opaque;
use crate::analysis::findings::{Judgement, Sentence, sentence};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::parallel;
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum Effect {
    /// Any change does what the words say.
    Restarts(&'static str),
    /// Nothing runs once the value is this.
    StopsAt(&'static str),
}
use Effect::*;

const MACHINE: Effect = Restarts("stops and starts the machine");
const DATABASE: Effect = Restarts("restarts the database");
const CACHE: Effect = Restarts("restarts the cache's nodes");
const PODS: Effect = Restarts("stops every pod before a new one starts");
const WORKLOADS: &str = "kubernetes_deployment kubernetes_deployment_v1 kubernetes_stateful_set kubernetes_stateful_set_v1";

/// Types, and paths in any of them.
#[rustfmt::skip]
pub const ROWS: &[(Effect, &str, &str)] = &[
    (MACHINE, "aws_instance", "instance_type user_data user_data_base64"),
    (MACHINE, "google_compute_instance", "machine_type min_cpu_platform service_account.email service_account.scopes enable_display \
      shielded_instance_config.enable_secure_boot shielded_instance_config.enable_vtpm"),
    (MACHINE, "azurerm_linux_virtual_machine azurerm_windows_virtual_machine azurerm_virtual_machine",
     "size vm_size network_interface_ids os_disk.disk_size_gb encryption_at_host_enabled"),
    (DATABASE, "aws_db_instance", "instance_class engine_version port db_subnet_group_name"),
    (DATABASE, "aws_rds_cluster aws_docdb_cluster aws_neptune_cluster", "engine_version db_cluster_instance_class"),
    (DATABASE, "aws_rds_cluster_instance aws_docdb_cluster_instance aws_neptune_cluster_instance", "instance_class"),
    (DATABASE, "aws_redshift_cluster", "node_type number_of_nodes"),
    (DATABASE, "google_sql_database_instance", "database_version settings.tier settings.edition settings.availability_type"),
    (DATABASE, "google_alloydb_instance", "machine_config.cpu_count"),
    (DATABASE, "azurerm_postgresql_flexible_server azurerm_mysql_flexible_server", "sku_name version"),
    (DATABASE, "azurerm_mssql_managed_instance", "sku_name vcores"),
    (CACHE, "aws_elasticache_cluster aws_elasticache_replication_group", "node_type engine_version"),
    (CACHE, "google_redis_instance", "redis_version"),
    (Restarts("restarts the broker"), "aws_mq_broker", "host_instance_type engine_version"),
    (PODS, WORKLOADS, "spec.template"),
    (StopsAt("0"), WORKLOADS, "spec.replicas"),
    (StopsAt("0"), "kubernetes_manifest", "manifest.spec.replicas"),
    (StopsAt("0"), "aws_ecs_service", "desired_count"),
    (StopsAt("0"), "aws_autoscaling_group", "desired_capacity max_size"),
    (StopsAt("0"), "aws_eks_node_group", "scaling_config.desired_size"),
    (StopsAt("0"), "aws_appautoscaling_target", "max_capacity"),
    (StopsAt("0"), "aws_lambda_function", "reserved_concurrent_executions"),
    (StopsAt("0"), "google_container_node_pool azurerm_kubernetes_cluster_node_pool", "node_count"),
    (StopsAt("0"), "google_compute_instance_group_manager google_compute_region_instance_group_manager", "target_size"),
    (StopsAt("0"), "azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set", "instances"),
    (StopsAt("false"), "aws_cloudfront_distribution azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app \
      azurerm_windows_function_app azurerm_cdn_frontdoor_endpoint", "enabled"),
    (StopsAt("stopped"), "aws_ec2_instance_state aws_rds_instance_state", "state"),
    (StopsAt("TERMINATED"), "google_compute_instance", "desired_status"),
    (StopsAt("NEVER"), "google_sql_database_instance", "settings.activation_policy"),
];

static BY_TYPE: LazyLock<HashMap<&str, Vec<(Effect, &str)>>> = LazyLock::new(|| {
    let mut by_type = HashMap::<_, Vec<_>>::default();
    for &(effect, types, paths) in ROWS {
        let types = types.split_whitespace();
        types.for_each(|name| by_type.entry(name).or_default().push((effect, paths)));
    }
    by_type
});

/// Drift is left out: its restart is over.
pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    if infrastructure.span != Span::Plan {
        return Ok(Vec::new());
    }
    let objects = infrastructure.plan.objects();
    let updated = Vec::from_iter(
        objects.filter(|it| it.action() == Action::Update && BY_TYPE.contains_key(it.type_name())),
    );
    let found = parallel::map(updated.len(), |at| {
        let change = updated[at].change()?;
        let rows = BY_TYPE[change.type_name()].iter();
        Ok(Vec::from_iter(rows.filter_map(
            |&(effect, paths)| match effect {
                Restarts(words) => restart(&change, paths, words),
                StopsAt(value) => stop(&change, paths, value),
            },
        )))
    })?;
    Ok(found.concat())
}

fn is(object: &Value, path: &str, text: &str) -> bool {
    values_at(object, path).iter().any(|it| {
        it.as_str()
            .map_or_else(|| !is_opaque(it) && it.to_string() == text, |it| it == text)
    })
}

fn top(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

fn edit(change: &Change, path: &'static str) -> Sentence {
    let [old, new] = [change.before(), change.after()].map(|it| values_at(it, path));
    match (&*old, &*new) {
        ([old], [new]) if !path.starts_with("user_data") && old.members().is_empty() => {
            sentence!("{} changes from {} to {}", path, shown(old), shown(new))
        }
        _ => sentence!("{} changes", path),
    }
}

fn stop(change: &Change, paths: &'static str, value: &str) -> Option<Judgement> {
    let path = paths
        .split_whitespace()
        .find(|path| is(change.after(), path, value))?;
    if paths
        .split_whitespace()
        .any(|path| is(change.before(), path, value))
    {
        return None;
    }
    let said = sentence!("{}, which leaves nothing running.", edit(change, path));
    Some(Judgement::new(
        change.address(),
        Outage.name(),
        Medium,
        top(path),
        said,
    ))
}

fn restart(change: &Change, paths: &'static str, words: &'static str) -> Option<Judgement> {
    let (old, new) = (change.before(), change.after());
    let is_stopped =
        is(old, "instance_state", "stopped") || is(old, "current_status", "TERMINATED");
    if is_stopped || paths == "spec.template" && !stops_all_pods(change) {
        return None;
    }
    let edited = Vec::from_iter(
        paths
            .split_whitespace()
            .filter(|path| differs(change, path)),
    );
    let first = edited.first()?;
    let (severity, when) = match new.at("apply_immediately").as_bool() {
        _ if is(new, "blue_green_update.enabled", "true") => (Low, " by switching to a copy"),
        Some(false) if !["port", "db_subnet_group_name"].contains(first) => {
            (Medium, " in its next maintenance window")
        }
        _ => (Medium, ""),
    };
    let said = sentence!(
        "{}, which {}{}.",
        list(edited.iter().map(|path| edit(change, path))),
        words,
        when
    );
    Some(Judgement::new(
        change.address(),
        Restart.name(),
        severity,
        top(first),
        said,
    ))
}

/// A rolling update keeps some pods up, unless a stateful set has only one.
fn stops_all_pods(change: &Change) -> bool {
    let new = change.after();
    let is_lone = change.type_name().contains("stateful_set")
        && is(new, "spec.replicas", "1")
        && !is(new, "spec.update_strategy.type", "OnDelete");
    is_lone || is(new, "spec.strategy.type", "Recreate") && !is(new, "spec.replicas", "0")
}

fn differs(change: &Change, path: &str) -> bool {
    let [old, new] = [change.before(), change.after()].map(|it| values_at(it, path));
    match (&*old, &*new) {
        // The provider computes it anew, unless the configuration sets it.
        (_, [new]) if new.is_unknown() => change
            .delta
            .unknown_arguments
            .iter()
            .any(|it| it.name == path),
        // `15` asks for whichever `15.x` runs.
        ([Value::String(old)], [Value::String(new)]) if path.ends_with("version") => {
            let wanted = new.trim_end_matches(".x");
            !old.strip_prefix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        }
        ([old], [new]) => !is_same(old, new),
        _ => old != new && !old.iter().chain(&new).all(|it| is_unset(it)),
    }
}

fn is_unset(value: &Value) -> bool {
    value.is_blank() || matches!(value, Value::Bool(false) | Value::Int(0))
}

/// Providers write null for an empty value, and back.
fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(_), Value::Object(_)) => old
            .pairs(new)
            .all(|(name, ..)| is_same(old.at(name), new.at(name))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        _ => old == new || is_unset(old) && is_unset(new),
    }
}
