//! Encryption in transit: whether TLS is required, and which versions of it are admitted.

use super::row::{FALSE, ON, Row, TRUE, Test::*, Words, has, row};
use crate::analysis::findings::Severity::Medium;
use crate::analysis::findings::rule::Rule::Encryption;
use crate::analysis::findings::values::{each, texts};
use crate::value::Value;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(Encryption, Medium, Leaves(ON),
        "transit_encryption_enabled transit_encryption in_transit_encryption encryption_in_transit_enabled \
         node_to_node_encryption.enabled encryption_in_transit.in_cluster enable_inter_container_traffic_encryption \
         https_only https_only_enabled https_traffic_only_enabled enable_https_traffic_only enforce_https \
         require_https require_tls require_encryption ssl_enforcement_enabled ssl_enabled enable_ssl \
         tls_enabled tls_policy https_redirect_enabled ldap_over_tls_enabled smb3_protocol_encryption_enabled \
         mtls_connection_required validate_ssl EnableInTransitEncryption"),
    // Google replaced `require_ssl` with `ssl_mode`.
    row(Encryption, Medium, Leaves(TRUE), "require_ssl").unless(|it| has(it.at("ssl_mode"), ENCRYPTED_ONLY)),
    row(Encryption, Medium, Leaves(ENCRYPTED_ONLY), "ip_configuration.ssl_mode").unless(|it| it.at("require_ssl").is_true()),
    row(Encryption, Medium, Turns(&["allow_unencrypted_and_encrypted", "none"]), "ssl_mode"),
    row(Encryption, Medium, Leaves(ON),
        "parameter.rds.force_ssl parameter.require_secure_transport parameter.require_ssl parameter.tls"),
    row(Encryption, Medium, Becomes(TRUE),
        "enable_non_ssl_port non_ssl_port_enabled allow_insecure_connections disable_ssl disable_vpn_encryption \
         insecure_ssl insecure_skip_tls_verify insecure_skip_verification tls10_enabled tls11_enabled tls_v1_enabled \
         backend_ssl30_enabled backend_tls10_enabled backend_tls11_enabled frontend_ssl30_enabled \
         frontend_tls10_enabled frontend_tls11_enabled enable_backend_ssl30 enable_backend_tls10 enable_backend_tls11 \
         enable_frontend_ssl30 enable_frontend_tls10 enable_frontend_tls11"),
    row(Encryption, Medium, Goes(FALSE, TRUE), "is_http_allowed"),
    row(Encryption, Medium, Leaves(&["tls"]), "cluster_endpoint_encryption_type"),
    row(Encryption, Medium, Goes(&["tls"], &["tls_plaintext", "plaintext"]), "client_broker"),
    row(Encryption, Medium, Goes(&["tls_plaintext"], &["plaintext"]), "client_broker"),
    row(Encryption, Medium, Turns(&["disabled", "transit_encryption_mode_disabled", "preferred"]), "transit_encryption_mode"),
    row(Encryption, Medium, Turns(&["allow-all"]), "viewer_protocol_policy"),
    row(Encryption, Medium, Goes(&["https-only"], &["http-only", "match-viewer"]), "origin_protocol_policy"),
    row(Encryption, Medium, Goes(&["match-viewer"], &["http-only"]), "origin_protocol_policy"),
    row(Encryption, Medium, Goes(&["https", "ssl"], &["http"]),
        "aws_lb_listener.protocol aws_alb_listener.protocol listener.lb_protocol http_listener.protocol")
        .unless(|it| redirects_to_https(it.at("default_action"))),
    row(Encryption, Medium, Other(starts_serving, "serves plain HTTP, which it had redirected to HTTPS"),
        "aws_lb_listener.default_action aws_alb_listener.default_action")
        .unless(|it| it.text_at("protocol") != "HTTP"),
    row(Encryption, Medium, Turns(&["allallowed"]), "ftps_state"),
    row(Encryption, Medium, Turns(&["plaintext"]), "client_protocol"),
    row(Encryption, Medium, Turns(&["secure_optional"]), "https_trigger_security_level"),
    row(Encryption, Medium, Goes(&["modern", "restricted"], &["compatible"]), "google_compute_ssl_policy.profile"),
    // Without a policy, Google's proxies admit TLS 1.0.
    row(Encryption, Medium, Dropped, "google_compute_target_https_proxy.ssl_policy google_compute_target_ssl_proxy.ssl_policy"),
    row(Encryption, Medium, OlderTls,
        "min_tls_version minimum_tls_version minimal_tls_version scm_min_tls_version scm_minimum_tls_version \
         tls_min_version tls_version ssl_minimal_tls_version_enforced min_protocol_version minimum_protocol_version \
         origin_ssl_protocols ssl_policy ssl_policy.policy_name tls_security_policy security_policy"),
];

const ENCRYPTED_ONLY: Words = &["ENCRYPTED_ONLY", "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"];

fn starts_serving(old: &Value, new: &Value) -> bool {
    redirects_to_https(old) && each(new).iter().any(|it| it.text_at("type") == "forward")
}

fn redirects_to_https(actions: &Value) -> bool {
    let actions = each(actions).iter();
    let mut redirects = actions.flat_map(|action| each(action.at("redirect")));
    redirects.any(|it| it.text_at("protocol") == "HTTPS")
}

pub fn admits_older(old: &Value, new: &Value) -> bool {
    let oldest = |value| texts(value).filter_map(oldest_version).min();
    match (oldest(old), oldest(new)) {
        (Some(old), Some(new)) => new < old.min(12),
        // Unset is 1.2 for a plain version. AWS's names, such as `TLSv1`, come with TLS itself.
        (None, Some(version)) => {
            let is_plain = |text: &str| text.len() <= "TLS_1_0".len() && !text.contains('v');
            (10..12).contains(&version) && old.is_blank() && texts(new).all(is_plain)
        }
        _ => false,
    }
}

/// The oldest version that a value admits: 12 for TLS 1.2, and 0 for SSL or for no limit.
pub fn oldest_version(text: &str) -> Option<u8> {
    let text = text.to_ascii_lowercase();
    let prefixes = [
        "1.",
        "tls",
        "elbsecuritypolicy-",
        "policy-min-tls",
        "securitypolicy_",
    ];
    match &*text {
        "none" | "disabled" | "tlsenforcementdisabled" | "sslv3" => return Some(0),
        "tls" | "appgwsslpolicy20150501" => return Some(10),
        "appgwsslpolicy20170401" => return Some(11),
        _ if text.starts_with("appgwsslpolicy") => return Some(12),
        _ if !prefixes.iter().any(|it| text.starts_with(it)) => return None,
        _ => {}
    }
    let numbers = text
        .split(|it: char| !it.is_ascii_digit())
        .filter(|it| !it.is_empty());
    // A date ends the name.
    let numbers: Vec<u8> = numbers.map_while(|it| it.parse().ok()).collect();
    match numbers[..] {
        // `TLS13-1-2` offers 1.3, and admits 1.2.
        [1, minor @ 0..=3, ..] | [13, 1, minor @ 0..=3, ..] => Some(10 + minor),
        [version @ 10..=13] => Some(version),
        [1] => Some(10),
        [] if text.starts_with("elb") => Some(10),
        _ => None,
    }
}
