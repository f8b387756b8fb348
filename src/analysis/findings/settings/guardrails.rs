//! Filters in front of a service, and checks on what a machine or a cluster runs.

use super::row::{Row, TRUE, Test::*, row};
use crate::analysis::findings::Severity::Medium;
use crate::analysis::findings::rule::Rule::GuardrailRemoved;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(GuardrailRemoved, Medium, Dropped,
        "aws_cloudfront_distribution.web_acl_id google_compute_backend_service.security_policy \
         network_profile.network_policy"),
    row(GuardrailRemoved, Medium, Leaves(TRUE),
        "drop_invalid_header_fields waf_configuration.enabled image_scanning_configuration.scan_on_push \
         pod_security_policy_config.enabled enable_shielded_nodes enable_secure_boot \
         enable_vtpm enable_integrity_monitoring secure_boot_enabled vtpm_enabled immutable_tags network_policy.enabled"),
    row(GuardrailRemoved, Medium, Goes(&["prevention"], &["detection"]), "firewall_mode policy_settings.mode"),
    row(GuardrailRemoved, Medium, Leaves(&["project_singleton_policy_enforce"]), "binary_authorization.evaluation_mode"),
    row(GuardrailRemoved, Medium, Leaves(&["immutable", "immutable_with_exclusion"]), "image_tag_mutability"),
    row(GuardrailRemoved, Medium, Leaves(&["on", "transfer"]), "dnssec_config.state"),
    row(GuardrailRemoved, Medium, Becomes(TRUE), "can_ip_forward privileged"),
];
