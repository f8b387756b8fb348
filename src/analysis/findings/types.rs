//! The tables of resource types: which hold data, and which are themselves a protection.

use super::Severity::{self, High, Low, Medium};
use super::rule::Rule::{self, *};

/// Their attributes are the user's own values, and they stand for nothing outside the state.
pub const LOCAL: [&str; 2] = ["terraform_data", "null_resource"];

/// What a type holds, by its whole name. This outranks [`ENDINGS`].
#[rustfmt::skip]
pub const HOLDERS: &[(&str, Severity, &str)] = &[
    ("database", High,
     "aws_rds_cluster aws_docdb_cluster aws_docdbelastic_cluster aws_neptune_cluster aws_redshift_cluster \
      aws_dsql_cluster aws_memorydb_cluster aws_redshiftserverless_namespace aws_qldb_ledger \
      aws_opensearch_domain aws_elasticsearch_domain aws_opensearchserverless_collection \
      google_alloydb_cluster google_spanner_instance google_bigtable_instance azurerm_cosmosdb_account \
      azurerm_cosmosdb_sql_container azurerm_cosmosdb_mongo_collection azurerm_mssql_server \
      azurerm_mssql_managed_instance azurerm_kusto_cluster azurerm_synapse_sql_pool postgresql_schema \
      aws_neptunegraph_graph aws_timestreaminfluxdb_db_instance azurerm_cosmosdb_gremlin_graph azurerm_synapse_workspace \
      azurerm_sql_managed_instance google_healthcare_fhir_store \
      google_healthcare_dicom_store google_healthcare_hl7_v2_store google_vertex_ai_featurestore"),
    ("storage", High,
     "azurerm_storage_account azurerm_storage_container azurerm_storage_share google_filestore_instance \
      openstack_objectstorage_container_v1 azurerm_data_lake_store google_lustre_instance google_parallelstore_instance"),
    ("key", High,
     "aws_kms_external_key google_kms_crypto_key_version azurerm_key_vault_key vault_transit_secret_backend_key \
      aws_paymentcryptography_key azurerm_key_vault_managed_hardware_security_module_key"),
    ("HSM", High,
     "aws_cloudhsm_v2_cluster azurerm_dedicated_hardware_security_module azurerm_key_vault_managed_hardware_security_module"),
    ("HSM", Medium, "aws_cloudhsm_v2_hsm"),
    ("certificate authority", High, "aws_acmpca_certificate_authority google_privateca_certificate_authority google_privateca_ca_pool"),
    ("account", High, "aws_organizations_account aws_quicksight_account_subscription"),
    ("subscription", High, "azurerm_subscription"),
    ("organization", High, "aws_organizations_organization aws_workmail_organization google_apigee_organization"),
    ("landing zone", High, "aws_controltower_landing_zone"),
    ("folder", High, "google_folder"),
    ("group", High, "gitlab_group"),
    ("management group", Medium, "azurerm_management_group"),
    ("stack", High,
     "aws_cloudformation_stack aws_cloudformation_stack_set_instance aws_cloudformation_stack_instances \
      aws_serverlessapplicationrepository_cloudformation_stack aws_servicecatalog_provisioned_product \
      azurerm_resource_group_template_deployment google_deployment_manager_deployment"),
    ("workspace", Medium,
     "azurerm_databricks_workspace azurerm_machine_learning_workspace aws_sagemaker_domain aws_grafana_workspace"),
    ("search index", Medium, "azurerm_search_service aws_kendra_index aws_cloudsearch_domain google_discovery_engine_data_store"),
    ("configuration store", Medium, "azurerm_app_configuration aws_verifiedpermissions_policy_store aws_cloudfront_key_value_store"),
    ("secret", High,
     "aws_secretsmanager_secret google_secret_manager_secret google_secret_manager_regional_secret azurerm_key_vault_secret"),
    ("secrets engine", High, "vault_mount"),
    ("user directory", High,
     "aws_cognito_user_pool aws_directory_service_directory keycloak_realm azurerm_aadb2c_directory \
      azurerm_active_directory_domain_service google_active_directory_domain google_identity_platform_tenant"),
    ("namespace", High, "kubernetes_namespace kubernetes_namespace_v1"),
    ("project", High, "google_project gitlab_project"),
    ("resource group", High, "azurerm_resource_group"),
    ("repository", High, "github_repository aws_codecommit_repository google_sourcerepo_repository google_secure_source_manager_repository"),
    ("registry", Medium,
     "aws_ecr_repository aws_ecrpublic_repository aws_codeartifact_repository google_artifact_registry_repository \
      azurerm_container_registry"),
    ("log store", Medium,
     "aws_cloudwatch_log_group aws_cloudtrail_event_data_store aws_prometheus_workspace azurerm_log_analytics_workspace \
      azurerm_monitor_workspace"),
    ("queue", Medium,
     "aws_sqs_queue aws_mq_broker azurerm_servicebus_queue azurerm_servicebus_namespace azurerm_storage_queue \
      google_pubsub_subscription"),
    ("stream", Medium, "aws_kinesis_stream aws_msk_cluster aws_msk_serverless_cluster azurerm_eventhub azurerm_eventhub_namespace"),
    ("cache", Medium,
     "aws_elasticache_cluster aws_elasticache_replication_group aws_elasticache_serverless_cache google_memorystore_instance \
      azurerm_redis_enterprise_cluster"),
    ("cluster", Medium, "aws_eks_cluster google_container_cluster azurerm_kubernetes_cluster azurerm_redhat_openshift_cluster"),
    ("DNS zone", Medium, "aws_route53_zone google_dns_managed_zone azurerm_dns_zone azurerm_private_dns_zone"),
    ("secret", Medium, "kubernetes_secret kubernetes_secret_v1 vault_generic_secret vault_kv_secret vault_kv_secret_v2"),
    ("machine", Low,
     "aws_instance google_compute_instance azurerm_linux_virtual_machine azurerm_windows_virtual_machine"),
    ("catalog entry", Low, "aws_glue_catalog_table aws_glue_catalog_database"),
];

/// What a type of any provider holds, by the last words of its name.
#[rustfmt::skip]
pub const ENDINGS: &[(&str, Severity, &str)] = &[
    ("database", High,
     "database db db_instance db_cluster db_system database_instance database_cluster rds_instance rdb_instance \
      flexible_server mysql_server postgresql_server mariadb_server sql_server postgres postgresql mysql \
      postgresql_cluster mysql_cluster mongo_cluster mongodb_cluster mongodb_instance mongodbatlas_cluster \
      advanced_cluster keyspace"),
    ("table", High, "table"),
    ("dataset", High, "dataset"),
    ("bucket", High, "bucket"),
    ("volume", High, "volume volume_claim disk block_storage"),
    ("file system", High, "file_system filesystem"),
    ("key", High, "kms_key crypto_key encryption_key"),
    ("vault", High, "vault"),
    ("snapshot", Medium, "snapshot"),
    ("backup", Medium, "backup"),
    ("cache", Medium, "redis redis_instance redis_cluster redis_cache"),
    ("stream", Medium, "kafka_topic kafka_cluster"),
    ("cluster", Medium, "kubernetes_cluster"),
    ("secret", Low, "secret secret_version"),
];

/// With one of these words, a name that has such an ending only points at the data.
pub const POINTERS: &str = "route routing policy linked output endpoint datasync backend attach attached \
    attachment default export factory share protection protected configured grant role source connection \
    management external arc opsworks target workspace";

/// Destroying one of these takes a protection away from something else.
#[rustfmt::skip]
pub const PROTECTIONS: &[(&str, Rule, Severity, &str)] = &[
    ("public-access block", PublicAccessBlock, High,
     "aws_s3_bucket_public_access_block aws_s3_account_public_access_block aws_ebs_snapshot_block_public_access \
      aws_vpc_block_public_access_options"),
    ("versioning setting", Versioning, Medium, "aws_s3_bucket_versioning"),
    ("encryption setting", Encryption, Medium,
     "aws_s3_bucket_server_side_encryption_configuration aws_ebs_encryption_by_default \
      azurerm_storage_account_customer_managed_key azurerm_cognitive_account_customer_managed_key aws_ebs_default_kms_key \
      azurerm_kusto_cluster_customer_managed_key aws_glue_data_catalog_encryption_settings"),
    ("lock", DeletionProtection, High,
     "azurerm_management_lock google_resource_manager_lien aws_backup_vault_lock_configuration \
      aws_s3_bucket_object_lock_configuration azurerm_storage_container_immutability_policy"),
    ("backup schedule", Backups, Medium,
     "aws_backup_plan aws_backup_selection aws_efs_backup_policy aws_dlm_lifecycle_policy \
      azurerm_backup_protected_vm azurerm_backup_protected_file_share google_firestore_backup_schedule \
      google_spanner_backup_schedule google_gke_backup_backup_plan google_backup_dr_backup_plan_association \
      aws_db_instance_automated_backups_replication azurerm_data_protection_backup_instance_disk \
      azurerm_data_protection_backup_instance_blob_storage"),
    ("audit log", AuditLogging, Medium,
     "aws_cloudtrail aws_guardduty_detector aws_config_configuration_recorder google_project_iam_audit_config \
      google_folder_iam_audit_config google_organization_iam_audit_config google_logging_organization_sink \
      aws_securityhub_account aws_macie2_account azurerm_monitor_aad_diagnostic_setting \
      azurerm_mssql_server_extended_auditing_policy azurerm_mssql_database_extended_auditing_policy \
      azurerm_mssql_server_security_alert_policy"),
    ("access log", AuditLogging, Medium,
     "aws_flow_log aws_s3_bucket_logging aws_redshift_logging aws_wafv2_web_acl_logging_configuration \
      azurerm_network_watcher_flow_log"),
    ("network restriction", GuardrailRemoved, Medium,
     "kubernetes_network_policy kubernetes_network_policy_v1 azurerm_storage_account_network_rules \
      azurerm_subnet_network_security_group_association aws_wafv2_web_acl_association \
      google_access_context_manager_service_perimeter"),
    ("organization policy", GuardrailRemoved, Medium,
     "google_org_policy_policy google_iam_deny_policy google_organization_policy \
      google_folder_organization_policy google_project_organization_policy"),
    ("branch protection", GuardrailRemoved, Medium, "github_branch_protection github_branch_protection_v3 gitlab_branch_protection"),
    ("ruleset", GuardrailRemoved, Medium, "github_repository_ruleset github_organization_ruleset"),
    ("tag protection", GuardrailRemoved, Medium, "gitlab_tag_protection"),
    ("account's sign-in rule", GuardrailRemoved, Medium, "aws_iam_account_password_policy aws_ec2_instance_metadata_defaults"),
];

/// In place of a list of types: a lock may be on anything.
pub const ANY_OF_AZURE: &str = "";

/// The attributes by which a protection names what it protects, with the types that this may have.
/// The first that is set counts.
#[rustfmt::skip]
pub const TARGETS: &[(&str, &str)] = &[
    ("bucket", "aws_s3_bucket"),
    ("backup_vault_name", "aws_backup_vault"),
    ("file_system_id", "aws_efs_file_system"),
    ("cluster_identifier", "aws_redshift_cluster"),
    ("source_db_instance_arn", "aws_db_instance"),
    ("resource_arn", "aws_lb aws_alb aws_api_gateway_stage aws_appsync_graphql_api aws_cognito_user_pool aws_wafv2_web_acl"),
    ("vpc_id", "aws_vpc"),
    ("subnet_id", "aws_subnet azurerm_subnet"),
    ("target_id", "aws_organizations_account aws_organizations_organizational_unit"),
    ("scope", ANY_OF_AZURE),
    ("target_resource_id", "azurerm_virtual_network azurerm_subnet azurerm_network_security_group"),
    ("network_security_group_id", "azurerm_network_security_group"),
    ("storage_account_id", "azurerm_storage_account"),
    ("storage_container_resource_manager_id", "azurerm_storage_container"),
    ("cognitive_account_id", "azurerm_cognitive_account"),
    ("cluster_id", "azurerm_kusto_cluster"),
    ("source_vm_id", "azurerm_linux_virtual_machine azurerm_windows_virtual_machine azurerm_virtual_machine"),
    ("source_file_share_name", "azurerm_storage_share"),
    ("disk_id", "azurerm_managed_disk"),
    ("server_id", "azurerm_mssql_server"),
    ("server_name", "azurerm_mssql_server"),
    ("database_id", "azurerm_mssql_database"),
    ("database", "google_firestore_database google_spanner_database"),
    ("cluster", "google_container_cluster"),
    ("parent", "google_project google_folder"),
    ("folder", "google_folder"),
    ("project", "google_project gitlab_project"),
    ("repository_id", "github_repository"),
    ("repository", "github_repository"),
    ("namespace", "kubernetes_namespace kubernetes_namespace_v1"),
];

/// Whether a type's last words are these, apart from a version such as `_v1`.
pub fn ends_with_words(type_name: &str, words: &str) -> bool {
    let name = match type_name.as_bytes() {
        [rest @ .., b'_', b'v', b'0'..=b'9'] => &type_name[..rest.len()],
        _ => type_name,
    };
    name.strip_suffix(words)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}
