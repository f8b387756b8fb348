//! The table of attributes that protect or expose something, whichever type has them.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Severity::{self, High, Low, Medium};
use super::rule::Rule::{self, *};
use Test::*;

/// What makes a change of the attribute a finding. Words are compared in any case.
#[derive(Clone, Copy)]
pub enum Test {
    /// It had one of these values, and has none now.
    Leaves(&'static [&'static str]),
    /// It takes one of these values, on an object that exists.
    Becomes(&'static [&'static str]),
    /// The same, but only from another value: these are defaults, which null may stand for.
    Turns(&'static [&'static str]),
    /// It takes one of these values, on a new object too.
    Is(&'static [&'static str]),
    /// It takes or gains an address range that is the whole internet, on a new object too.
    Everywhere,
    /// It was set, and is not now.
    Dropped,
    /// A period or a count gets smaller. Zero keeps nothing.
    Shrinks,
    /// The same, where zero keeps everything forever.
    ShrinksFromForever,
}

pub struct Row {
    pub rule: Rule,
    pub severity: Severity,
    pub test: Test,
    /// Each is `NAME`, `BLOCK.NAME` or `TYPE.NAME`, and they are separated by spaces.
    pub places: &'static str,
}

const fn row(rule: Rule, severity: Severity, test: Test, places: &'static str) -> Row {
    Row {
        rule,
        severity,
        test,
        places,
    }
}

const TRUE: &[&str] = &["true"];
const ON: &[&str] = &[
    "true",
    "enabled",
    "active",
    "enforced",
    "prevent",
    "delete_protection_enabled",
    "point_in_time_recovery_enabled",
];
const PUBLIC_ACLS: &[&str] = &[
    "public-read",
    "public-read-write",
    "authenticated-read",
    "publicRead",
    "publicReadWrite",
    "authenticatedRead",
    "READER:allUsers",
    "WRITER:allUsers",
    "OWNER:allUsers",
    "READER:allAuthenticatedUsers",
    "WRITER:allAuthenticatedUsers",
    "OWNER:allAuthenticatedUsers",
    "http://acs.amazonaws.com/groups/global/AllUsers",
    "http://acs.amazonaws.com/groups/global/AuthenticatedUsers",
];

/// A place with a block or a type outranks the bare name.
#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(DeletionProtection, High, Leaves(ON),
        "deletion_protection deletion_protection_enabled enable_deletion_protection deletion_protected \
         delete_protection delete_protection_state disable_api_termination termination_protection \
         termination_protection_enabled purge_protection_enabled soft_delete_enabled"),
    row(DeletionProtection, High, Leaves(&["prevent"]), "deletion_policy"),
    row(DeletionProtection, Medium, Leaves(TRUE), "skip_destroy retain_on_delete"),
    row(DeletionProtection, Medium, Leaves(&["retain"]), "persistent_volume_reclaim_policy reclaim_policy"),
    row(DeletionProtection, Medium, Leaves(&["compliance"]), "default_retention.mode"),
    row(ForceDestroy, Medium, Becomes(TRUE), "force_destroy force_delete delete_contents_on_destroy"),
    row(ForceDestroy, Low, Becomes(TRUE), "aws_iam_user.force_destroy aws_autoscaling_group.force_delete aws_ecs_service.force_delete"),
    row(FinalSnapshot, Medium, Becomes(TRUE), "skip_final_snapshot skip_final_backup"),

    row(Versioning, Medium, Leaves(ON), "versioning.enabled versioning_configuration.status versioning_enabled"),
    row(Backups, Medium, Leaves(ON),
        "point_in_time_recovery.enabled point_in_time_recovery.status point_in_time_recovery_enabled \
         point_in_time_recovery_enablement backup_configuration.enabled backup_policy.status \
         automated_backup_policy.enabled continuous_backup_config.enabled geo_redundant_backup_enabled \
         geo_backup_enabled rdb_backup_enabled retain_backups_on_delete"),
    row(Backups, Medium, Turns(TRUE), "delete_automated_backups"),
    row(Backups, Medium, Shrinks,
        "backup_retention_period backup_retention_days backup_retention_period_in_days retained_backups \
         automatic_backup_retention_days automated_snapshot_retention_period snapshot_retention_limit \
         transaction_log_retention_days short_term_retention_days recovery_period_in_days retention_daily.count"),
    row(Retention, Medium, ShrinksFromForever,
        "retention_in_days retention_policy.days lifecycle.delete_after expiration.days \
         noncurrent_version_expiration.noncurrent_days default_table_expiration_ms default_partition_expiration_ms"),
    row(Retention, Medium, Shrinks,
        "retention_days retention_period retention_period_in_days message_retention message_retention_seconds \
         message_retention_duration retention_duration_seconds soft_delete_retention_days default_retention.days \
         default_retention.years delete_retention_policy.days container_delete_retention_policy.days \
         deletion_window_in_days recovery_window_in_days max_retention_days version_retention_period \
         magnetic_store_retention_period_in_days"),

    row(Encryption, High, Leaves(TRUE),
        "encrypted storage_encrypted at_rest_encryption_enabled encrypt_at_rest.enabled encryption_enabled \
         disk_encryption_enabled aws_ebs_encryption_by_default.enabled"),
    row(Encryption, Medium, Leaves(TRUE),
        "server_side_encryption.enabled transit_encryption_enabled node_to_node_encryption.enabled \
         encryption_at_host_enabled host_encryption_enabled infrastructure_encryption_enabled \
         transparent_data_encryption_enabled enable_key_rotation https_only https_traffic_only_enabled \
         enforce_https require_ssl ssl_enforcement_enabled"),
    row(Encryption, Medium, Turns(&["allow_unencrypted_and_encrypted"]), "ssl_mode"),
    row(Encryption, Medium, Turns(&["1.0", "1.1", "tls1_0", "tls1_1"]), "min_tls_version minimum_tls_version"),
    row(Encryption, Medium, Dropped, "kms_key_id kms_master_key_id kms_key_name default_kms_key_name disk_encryption_set_id"),
    row(AuditLogging, Medium, Leaves(TRUE),
        "aws_cloudtrail.enable_logging enable_log_file_validation aws_guardduty_detector.enable"),

    row(PublicAccessBlock, High, Leaves(ON),
        "block_public_acls block_public_policy ignore_public_acls restrict_public_buckets public_access_prevention"),
    row(PublicAccessBlock, Medium, Turns(TRUE), "allow_nested_items_to_be_public"),
    row(PublicAccess, High, Is(TRUE), "publicly_accessible anonymous_pull_enabled"),
    row(PublicAccess, High, Is(PUBLIC_ACLS), "acl predefined_acl default_acl role_entity grantee.uri grant.uri"),
    row(PublicAccess, High, Is(&["blob", "container"]), "container_access_type"),
    row(PublicAccess, High, Is(&["all"]), "aws_ami_launch_permission.group shared_accounts"),
    row(PublicAccess, High, Becomes(&["public"]), "github_repository.visibility visibility_level"),
    row(PublicAccess, Medium, Is(&["none"]), "aws_lambda_function_url.authorization_type"),
    row(PublicAccess, Medium, Turns(&["true", "enabled"]),
        "public_network_access_enabled public_network_access endpoint_public_access ipv4_enabled \
         associate_public_ip_address assign_public_ip map_public_ip_on_launch"),
    row(PublicAccess, Medium, Turns(&["allow"]),
        "network_rules.default_action network_acls.default_action network_rule_set.default_action \
         azurerm_storage_account_network_rules.default_action"),
    row(PublicAccess, Medium, Leaves(TRUE),
        "enable_private_endpoint enable_private_nodes private_cluster_enabled aws_lb.internal aws_alb.internal aws_elb.internal"),
    row(OpenIngress, High, Everywhere, "authorized_networks.value authorized_external_networks.cidr_range ip_rules ip_range_filter"),
    row(OpenIngress, Medium, Everywhere, "public_access_cidrs authorized_ip_ranges cidr_blocks.cidr_block"),
    row(OpenIngress, Medium, Dropped, "master_authorized_networks_config authorized_ip_ranges"),
    row(GuardrailRemoved, Medium, Dropped, "permissions_boundary"),
];

/// Their keys are the user's own, or they repeat another attribute.
pub const FREE_FORM: [&str; 11] = [
    "tags",
    "tags_all",
    "labels",
    "effective_labels",
    "terraform_labels",
    "metadata",
    "data",
    "variables",
    "app_settings",
    "triggers",
    "object",
];

/// The rows for an attribute, given the name of its block, or its type if it is at the top.
pub fn rows(owner: &str, name: &str) -> impl Iterator<Item = &'static Row> {
    type Index = HashMap<&'static str, Vec<(&'static str, &'static Row)>>;
    static BY_NAME: LazyLock<Index> = LazyLock::new(|| {
        let mut index = Index::default();
        for row in ROWS {
            for place in row.places.split_whitespace() {
                let (owner, name) = place.split_once('.').unwrap_or(("", place));
                index.entry(name).or_default().push((owner, row));
            }
        }
        index
    });
    let named = BY_NAME.get(name).map_or(&[][..], Vec::as_slice);
    let is_named = named.iter().any(|(wanted, _)| *wanted == owner);
    let owner = if is_named { owner } else { "" };
    let fitting = named.iter().filter(move |(wanted, _)| *wanted == owner);
    fitting.map(|(_, row)| *row)
}
