//! Audit trails, access logs and threat detectors.

use super::row::{ON, Row, TRUE, Test::*, row};
use crate::analysis::findings::Severity::Medium;
use crate::analysis::findings::rule::Rule::AuditLogging;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(AuditLogging, Medium, Leaves(ON),
        "aws_cloudtrail.enable_logging enable_log_file_validation is_multi_region_trail is_organization_trail \
         include_global_service_events aws_guardduty_detector.enable aws_guardduty_detector_feature.status \
         aws_macie2_account.status aws_config_configuration_recorder_status.is_enabled all_regions \
         access_logs.enabled access_logging_config.enabled connection_log_options.enabled logging.enable logs.audit \
         audit_logs.enable audit_log_enabled enable_access_logging enable_flow_logs flow_logs_enabled \
         azurerm_network_watcher_flow_log.enabled azurerm_mssql_server_extended_auditing_policy.enabled \
         azurerm_mssql_database_extended_auditing_policy.enabled azurerm_mssql_server_security_alert_policy.state \
         threat_detection_policy.enabled threat_detection_policy.state"),
    row(AuditLogging, Medium, Leaves(ON),
        "parameter.audit_logs parameter.enable_user_activity_logging parameter.cloudsql.enable_pgaudit \
         parameter.audit_log_enabled"),
    row(AuditLogging, Medium, Leaves(&["audit"]), "enabled_cluster_log_types enabled_cloudwatch_logs_exports enable_cloudwatch_logs_exports"),
    row(AuditLogging, Medium, Dropped,
        "access_log_settings aws_cloudfront_distribution.logging_config aws_s3_bucket.logging \
         google_storage_bucket.logging google_compute_subnetwork.log_config google_compute_firewall.log_config \
         extended_auditing_policy sql_server_audit_config microsoft_defender"),
    row(AuditLogging, Medium, Turns(&["none"]), "logging_service"),
    row(AuditLogging, Medium, Goes(&["standard"], &["free"]), "azurerm_security_center_subscription_pricing.tier"),
    row(AuditLogging, Medium, Becomes(TRUE),
        "google_logging_organization_sink.disabled google_logging_folder_sink.disabled google_logging_project_sink.disabled"),
];
