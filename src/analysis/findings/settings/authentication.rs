//! Authentication and authorization that are switched off, and weaker ways in that are switched on.

use super::row::{FALSE, ON, Row, TRUE, Test::*, row};
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::rule::Rule::Authentication;
use crate::analysis::findings::values::texts;
use crate::value::Value;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // The metadata service, which hands out the machine's credentials.
    row(Authentication, Medium, Leaves(ON), "metadata_options.http_tokens aws_ec2_instance_metadata_defaults.http_tokens")
        .unless(|it| it.text_at("http_endpoint") == "disabled"),
    row(Authentication, Medium, Goes(&["2"], &["1"]), "minimum_instance_metadata_service_version"),
    row(Authentication, Medium, Goes(&["gke_metadata", "gke_metadata_server", "secure"], &["gce_metadata", "expose", "unspecified", "mode_unspecified"]),
        "workload_metadata_config.mode workload_metadata_config.node_metadata"),
    row(Authentication, Medium, Leaves(ON),
        "metadata.enable-oslogin metadata.enable-oslogin-2fa metadata.block-project-ssh-keys metadata.disable-legacy-endpoints"),
    row(Authentication, Medium, Becomes(ON), "metadata.serial-port-enable"),
    row(Authentication, Medium, Other(takes_default_account, "becomes the default service account, which all of a project's machines share"),
        "service_account.email node_config.service_account"),

    // Clusters.
    row(Authentication, Medium, Leaves(TRUE),
        "role_based_access_control.enabled role_based_access_control_enabled azure_rbac_enabled local_account_disabled"),
    row(Authentication, Medium, Dropped, "azure_active_directory_role_based_access_control workload_identity_config"),
    row(Authentication, Medium, Becomes(TRUE),
        "enable_legacy_abac issue_client_certificate"),
    row(Authentication, Medium, Added, "master_auth.username"),

    // Azure renamed the first to the second.
    row(Authentication, Medium, Leaves(TRUE), "enable_rbac_authorization rbac_authorization_enabled")
        .unless(|it| it.at("enable_rbac_authorization").is_true() || it.at("rbac_authorization_enabled").is_true()),
    row(Authentication, Medium, Leaves(TRUE),
        "auth_enabled authentication_enabled enable_authentication require_authentication auth_settings.enabled \
         auth_settings_v2.auth_enabled advanced_security_options.enabled iam_database_authentication_enabled \
         disable_password_authentication local_authentication_disabled azuread_authentication_only \
         azuread_authentication_only_enabled client_certificate_enabled client_cert_enabled api_key_required")
        .unless(|it| it.text_at("http_method") == "OPTIONS"),
    row(Authentication, Medium, Goes(FALSE, TRUE),
        "local_auth_enabled local_authentication_enabled local_user_enabled shared_access_key_enabled \
         access_keys_authentication_enabled password_auth_enabled ftp_publish_basic_authentication_enabled \
         webdeploy_publish_basic_authentication_enabled scm_publish_basic_authentication_enabled \
         enable_insecure_binding_system_authenticated enable_insecure_binding_system_unauthenticated"),
    row(Authentication, Medium, Becomes(TRUE),
        "azurerm_container_registry.admin_enabled allow_unauthenticated_identities anonymous_auth_enabled \
         client_authentication.unauthenticated disable_auth invoker_iam_disabled remote_debugging_enabled"),
    row(Authentication, Medium, Turns(&["allowanonymous"]), "unauthenticated_action unauthenticated_client_action"),
    row(Authentication, Medium, Turns(&["auth_mode_disabled"]), "authorization_mode"),
    row(Authentication, Medium, Turns(&["no-password", "no-password-required"]), "authentication_mode.type"),
    row(Authentication, Medium, Leaves(&["verify"]), "mutual_authentication.mode"),
    row(Authentication, Medium, Dropped, "mutual_tls_authentication iap"),
    row(Authentication, Medium, Leaves(TRUE), "iap.enabled iap_enabled"),
    row(Authentication, Medium, Leaves(ON), "mfa_configuration mfa_delete"),

    // A browser's preflight request never carries credentials.
    row(Authentication, Medium, Turns(&["none"]), "aws_api_gateway_method.authorization aws_apigatewayv2_route.authorization_type")
        .unless(|it| it.text_at("http_method") == "OPTIONS" || it.text_at("route_key").starts_with("OPTIONS ")),
    // Without it, anyone who can get a token from the issuer, such as any GitHub repository, is in the pool.
    row(Authentication, High, Dropped, "attribute_condition"),
];

fn takes_default_account(old: &Value, new: &Value) -> bool {
    let is_default =
        |it: &str| it == "default" || it.ends_with("-compute@developer.gserviceaccount.com");
    texts(old).any(|it| !is_default(it)) && texts(new).any(is_default)
}
