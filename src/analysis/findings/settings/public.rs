//! Public switches, public addresses, and the blocks on them.

use super::row::{ON, Row, TRUE, Test::*, Words, row};
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::rule::Rule::{PublicAccess, PublicAccessBlock};

const PUBLIC_ACLS: Words = &[
    "public-read",
    "public-read-write",
    "authenticated-read",
    "publicRead",
    "publicReadWrite",
    "authenticatedRead",
    "allUsers",
    "allAuthenticatedUsers",
    "READER:allUsers",
    "WRITER:allUsers",
    "OWNER:allUsers",
    "READER:allAuthenticatedUsers",
    "WRITER:allAuthenticatedUsers",
    "OWNER:allAuthenticatedUsers",
    "http://acs.amazonaws.com/groups/global/AllUsers",
    "http://acs.amazonaws.com/groups/global/AuthenticatedUsers",
];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row(PublicAccessBlock, High, Leaves(ON),
        "block_public_acls block_public_policy ignore_public_acls restrict_public_buckets public_access_prevention \
         block_public_security_group_rules"),
    row(PublicAccessBlock, High, Turns(&["unblocked", "off"]),
        "aws_ebs_snapshot_block_public_access.state aws_ec2_image_block_public_access.state internet_gateway_block_mode"),
    row(PublicAccessBlock, Medium, Turns(TRUE), "allow_nested_items_to_be_public allow_blob_public_access"),

    // Anyone can read or reach it.
    row(PublicAccess, High, Is(TRUE), "publicly_accessible anonymous_pull_enabled"),
    row(PublicAccess, High, Is(PUBLIC_ACLS),
        "acl predefined_acl default_acl canned_acl role_entity entity grantee.uri grant.uri"),
    row(PublicAccess, High, Is(&["blob", "container"]), "container_access_type"),
    row(PublicAccess, High, Is(&["all"]),
        "aws_ami_launch_permission.group shared_accounts permissions.account_ids launch_permission.user_groups"),
    row(PublicAccess, High, Becomes(&["public"]), "github_repository.visibility visibility_level"),
    row(PublicAccess, High, Becomes(&["service_provided_eips"]), "public_access.type"),
    row(PublicAccess, Medium, Is(&["none"]), "aws_lambda_function_url.authorization_type"),

    // It gets a public address or endpoint.
    row(PublicAccess, Medium, Turns(&["true", "enabled"]),
        "public_network_access_enabled public_network_access public_network_enabled endpoint_public_access \
         ipv4_enabled associate_public_ip_address assign_public_ip map_public_ip_on_launch public_ip_enabled \
         enable_public_ip enable_public_ips enable_public_access allow_public_access public_endpoint_enabled \
         direct_internet_access ssh_public_access_enabled coordinator_public_ip_access_enabled \
         node_public_ip_access_enabled gcp_public_cidrs_access_enabled"),
    row(PublicAccess, Medium, Becomes(TRUE),
        "enable_node_public_ip node_public_ip_enabled public_data_endpoint_enabled aws_subnet.map_public_ip_on_launch \
         aws_launch_configuration.associate_public_ip_address network_interfaces.associate_public_ip_address"),
    row(PublicAccess, Medium, Added,
        "network_interface.access_config network_interface.ipv6_access_config ip_configuration.public_ip_address_id \
         ip_configuration.public_ip_address"),
    row(PublicAccess, Medium, Leaves(TRUE),
        "enable_private_endpoint enable_private_nodes private_cluster_enabled aws_lb.internal aws_alb.internal \
         aws_elb.internal no_public_ip no_external_ip disable_public_ip disable_public_ip_addresses internal_ip_only \
         private_instance enable_private_environment internal_load_balancer_enabled"),
    row(PublicAccess, Medium, Goes(&["private", "none", "vpc", "vpc_endpoint", "vpconly", "worker_ip_private"],
                                   &["public", "publicinternetonly", "worker_ip_public", "regional", "edge"]),
        "ip_address_type aws_transfer_server.endpoint_type app_network_access_type \
         google_dataflow_job.ip_configuration endpoint_configuration.types"),
    row(PublicAccess, Medium, Goes(&["internal", "internal_managed"], &["external", "external_managed"]), "load_balancing_scheme"),
    row(PublicAccess, Medium, Turns(&["allow_all", "allowall", "ingress_traffic_all"]),
        "ingress_settings network_access_policy google_cloud_run_v2_service.ingress"),
    row(PublicAccess, Medium, Dropped, "aws_opensearch_domain.vpc_options aws_elasticsearch_domain.vpc_options"),

    // A service's own list of who may reach it no longer applies.
    row(PublicAccess, Medium, Leaves(&["deny"]),
        "network_rules.default_action network_acls.default_action network_rule_set.default_action \
         azurerm_storage_account_network_rules.default_action ip_restriction_default_action"),
];
