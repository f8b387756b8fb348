//! What keeps data from being lost: deletion protection, versions, backups and retention.

use super::row::{ON, Row, TRUE, Test::*, row};
use crate::analysis::findings::Severity::{High, Low, Medium};
use crate::analysis::findings::rule::Rule::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(DeletionProtection, High, Leaves(ON),
        "deletion_protection deletion_protection_enabled enable_deletion_protection deletion_protected \
         delete_protection delete_protection_state disable_api_termination termination_protection \
         termination_protection_enabled enable_drop_protection purge_protection_enabled soft_delete_enabled"),
    row(DeletionProtection, High, Leaves(&["prevent"]), "deletion_policy"),
    row(DeletionProtection, Medium, Leaves(TRUE), "skip_destroy retain_on_delete"),
    row(DeletionProtection, Medium, Leaves(&["retain"]), "persistent_volume_reclaim_policy reclaim_policy"),
    row(DeletionProtection, Medium, Leaves(&["compliance"]), "default_retention.mode"),
    row(DeletionProtection, Medium, Leaves(&["locked", "unlocked"]), "azurerm_recovery_services_vault.immutability"),
    row(ForceDestroy, Medium, Becomes(TRUE), "force_destroy force_delete delete_contents_on_destroy"),
    row(ForceDestroy, Low, Becomes(TRUE), "aws_iam_user.force_destroy aws_autoscaling_group.force_delete aws_ecs_service.force_delete"),
    row(FinalSnapshot, Medium, Becomes(TRUE), "skip_final_snapshot skip_final_backup"),
    row(FinalSnapshot, Medium, Leaves(TRUE), "final_backup_config.enabled"),

    row(Versioning, Medium, Leaves(ON), "versioning.enabled versioning_configuration.status versioning_enabled"),
    row(Backups, Medium, Leaves(ON),
        "point_in_time_recovery.enabled point_in_time_recovery.status point_in_time_recovery_enabled \
         point_in_time_recovery_enablement backup_configuration.enabled backup_policy.status \
         automated_backup_policy.enabled continuous_backup_config.enabled geo_redundant_backup_enabled \
         geo_backup_enabled geo_backup_policy_enabled rdb_backup_enabled aof_backup_enabled retain_backups_on_delete \
         backup_configuration.binary_log_enabled enable_continuous_backup auto_backup_enabled backup_retention_enabled \
         backup.enabled scheduled_backup_enabled aws_dlm_lifecycle_policy.state"),
    row(Backups, Medium, Goes(&["continuous"], &["periodic"]), "backup.type"),
    row(Backups, Medium, Turns(TRUE), "delete_automated_backups"),
    row(Backups, Medium, Shrinks,
        "backup_retention_period backup_retention_days backup_retention_period_in_days retained_backups \
         automatic_backup_retention_days automated_snapshot_retention_period snapshot_retention_limit \
         transaction_log_retention_days short_term_retention_days recovery_period_in_days retention_daily.count \
         backup_retention_period_days backup_retain_days snapshot_retention_in_days retention_window_days"),
    row(Retention, Medium, ShrinksFromForever,
        "retention_in_days retention_policy.days lifecycle.delete_after expiration.days \
         noncurrent_version_expiration.noncurrent_days default_table_expiration_ms default_partition_expiration_ms"),
    row(Retention, Medium, Shrinks,
        "retention_days retention_period retention_period_in_days message_retention message_retention_seconds \
         message_retention_duration retention_duration_seconds soft_delete_retention_days default_retention.days \
         default_retention.years delete_retention_policy.days container_delete_retention_policy.days \
         deletion_window_in_days recovery_window_in_days max_retention_days version_retention_period \
         magnetic_store_retention_period_in_days retention_period_days log_retention_days"),
];
