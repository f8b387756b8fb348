//! Encryption at rest, and the keys for it.

use super::row::{ON, Row, TRUE, Test::*, has, row};
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::rule::Rule::Encryption;
use crate::analysis::findings::values::{is_opaque, only};
use crate::value::Value;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(Encryption, High, Leaves(ON),
        "encrypted storage_encrypted at_rest_encryption_enabled encrypt_at_rest.enabled encryption_enabled \
         disk_encryption_enabled enable_disk_encryption aws_ebs_encryption_by_default.enabled encryption_state \
         root_volume_encryption_enabled user_volume_encryption_enabled EnableAtRestEncryption"),
    row(Encryption, Medium, Leaves(ON),
        "server_side_encryption.enabled encryption.enabled encryption_settings.enabled encryption_at_host_enabled \
         host_encryption_enabled enable_host_encryption infrastructure_encryption_enabled double_encryption_enabled \
         transparent_data_encryption_enabled cache_data_encrypted kms_encrypted cloud_watch_encryption_enabled \
         s3_bucket_encryption_enabled return_connection_password_encrypted enforce_workgroup_configuration \
         enable_minimum_encryption_configuration enable_confidential_compute enable_key_rotation \
         EnableEbsEncryption"),
    row(Encryption, Medium, Leaves(TRUE), "sqs_managed_sse_enabled").unless(|it| !it.at("kms_master_key_id").is_blank()),
    row(Encryption, Medium, Becomes(TRUE), "encryption_disabled"),
    row(Encryption, Medium, Leaves(&["encrypted", "all_objects_encryption_enabled"]), "database_encryption.state"),
    row(Encryption, Medium, Turns(&["none", "disabled"]),
        "encryption_type catalog_encryption_mode cloudwatch_encryption_mode job_bookmarks_encryption_mode \
         s3_encryption_mode"),
    row(Encryption, Medium, Dropped,
        "encryption_config encryption_configuration server_side_encryption_configuration encryption_spec \
         default_encryption_configuration customer_managed_key disk_encryption_key encryption_settings \
         AtRestEncryptionConfiguration LocalDiskEncryptionConfiguration S3EncryptionConfiguration \
         EncryptionConfiguration"),
    // These are encrypted with AWS's key anyway, so only the loss of the customer's key counts.
    row(Encryption, Medium, Other(loses_kms, "no longer uses a KMS key"),
        "aws_ecr_repository.encryption_configuration aws_ecr_repository_creation_template.encryption_configuration"),
    row(Encryption, Medium, LosesKey,
        "kms_key kms_key_id kms_key_arn kms_key_identifier kms_master_key_id kms_key_name kms_key_self_link \
         encryption.default_kms_key_name boot_disk_kms_key disk_encryption_set_id encryption_key_name \
         encryption_key_arn encryption_at_rest_kms_key_arn customer_managed_key_id customer_encryption_key_arn \
         volume_encryption_key volume_kms_key_id transparent_data_encryption_key_vault_key_id \
         managed_disk_cmk_key_vault_key_id managed_services_cmk_key_vault_key_id"),
    row(Encryption, Medium, Lengthens, "google_kms_crypto_key.rotation_period"),
];

fn loses_kms(old: &Value, new: &Value) -> bool {
    let [old, new] = [old, new].map(|side| only(side).at("encryption_type"));
    let is_kms = |kind| has(kind, &["kms", "kms_dsse"]);
    is_kms(old) && !is_kms(new) && !is_opaque(new)
}
