//! The types that traffic passes through.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It matters to the objects that name it, as a subnet does.
    Used,
    /// Its clients are outside the plan, as a load balancer's are.
    Front,
    /// It sends traffic on, and is made again in moments, as a route is.
    Pointer,
    /// A public address, which can't be had again.
    Address,
    /// It runs a program. To destroy it is plain enough, but a replacement hides a gap.
    Workload,
}

/// The lists are of paths, with spaces between.
pub struct Kind {
    pub noun: &'static str,
    pub role: Role,
    pub types: &'static str,
    /// If the object holds many of the kind, the block that each one is.
    pub block: &'static str,
    /// What it belongs to, and goes with.
    pub parents: &'static str,
    /// With the parents, what another must have to stand in for it. The first one that is set names it.
    pub key: &'static str,
    /// Where it sends traffic.
    pub targets: &'static str,
}

const fn kind(
    noun: &'static str,
    role: Role,
    types: &'static str,
    [parents, key, targets]: [&'static str; 3],
) -> Kind {
    Kind {
        noun,
        role,
        types,
        block: "",
        parents,
        key,
        targets,
    }
}

const AWS_HOPS: &str = "gateway_id nat_gateway_id transit_gateway_id vpc_peering_connection_id network_interface_id \
                        vpc_endpoint_id egress_only_gateway_id carrier_gateway_id local_gateway_id core_network_arn";
const AZURE_HOPS: &str = "next_hop_in_ip_address next_hop_type";

use Role::*;
#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    kind("subnet", Used, "aws_subnet", ["vpc_id", "cidr_block availability_zone", ""]),
    kind("subnet", Used, "google_compute_subnetwork", ["network", "name region", ""]),
    kind("subnet", Used, "azurerm_subnet", ["virtual_network_name", "name resource_group_name", ""]),
    kind("NAT gateway", Used, "aws_nat_gateway", ["", "subnet_id allocation_id", ""]),
    kind("NAT gateway", Used, "azurerm_nat_gateway", ["", "name resource_group_name", ""]),
    kind("NAT gateway", Front, "google_compute_router_nat", ["", "name region", ""]),
    kind("gateway", Used, "aws_internet_gateway aws_egress_only_internet_gateway aws_vpn_gateway", ["vpc_id", "vpc_id", ""]),
    kind("gateway", Used, "aws_ec2_transit_gateway", ["", "description", ""]),
    kind("gateway", Used, "azurerm_virtual_network_gateway google_compute_ha_vpn_gateway google_compute_vpn_gateway", ["", "name", ""]),
    kind("connection", Front, "aws_vpc_peering_connection", ["vpc_id peer_vpc_id", "peer_vpc_id", ""]),
    kind("connection", Front, "aws_ec2_transit_gateway_vpc_attachment", ["vpc_id transit_gateway_id", "vpc_id", ""]),
    kind("connection", Front, "aws_vpn_connection", ["vpn_gateway_id transit_gateway_id", "customer_gateway_id", ""]),
    kind("connection", Front, "google_compute_network_peering", ["network peer_network", "peer_network", ""]),
    kind("connection", Front, "azurerm_virtual_network_peering", ["virtual_network_name remote_virtual_network_id", "remote_virtual_network_id", ""]),
    kind("connection", Front, "google_compute_vpn_tunnel azurerm_virtual_network_gateway_connection", ["", "name", ""]),
    kind("endpoint", Front, "aws_vpc_endpoint", ["vpc_id", "service_name vpc_endpoint_type", ""]),
    kind("endpoint", Front, "azurerm_private_endpoint", ["private_service_connection.private_connection_resource_id", "name", ""]),
    kind("route", Pointer, "aws_route", ["route_table_id", "destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id", AWS_HOPS]),
    Kind { block: "route", ..kind("route", Pointer, "aws_route_table", ["id", "cidr_block ipv6_cidr_block destination_prefix_list_id", AWS_HOPS]) },
    kind("route", Pointer, "aws_ec2_transit_gateway_route", ["transit_gateway_route_table_id", "destination_cidr_block", "transit_gateway_attachment_id"]),
    kind("route", Pointer, "google_compute_route", ["network", "dest_range tags", "next_hop_gateway next_hop_instance next_hop_ip next_hop_ilb next_hop_vpn_tunnel"]),
    kind("route", Pointer, "azurerm_route", ["route_table_name", "address_prefix", AZURE_HOPS]),
    Kind { block: "route", ..kind("route", Pointer, "azurerm_route_table", ["name", "address_prefix", AZURE_HOPS]) },
    kind("route table's association", Pointer, "aws_route_table_association azurerm_subnet_route_table_association", ["subnet_id gateway_id", "", "route_table_id"]),
    kind("NAT gateway's association", Pointer, "azurerm_subnet_nat_gateway_association", ["subnet_id", "", "nat_gateway_id"]),
    kind("load balancer", Front, "aws_lb aws_alb aws_elb azurerm_lb azurerm_application_gateway google_compute_forwarding_rule \
          google_compute_global_forwarding_rule", ["", "name", ""]),
    kind("distribution", Front, "aws_cloudfront_distribution", ["", "aliases comment", ""]),
    kind("API domain", Front, "aws_api_gateway_domain_name aws_apigatewayv2_domain_name", ["", "domain_name", ""]),
    kind("listener", Pointer, "aws_lb_listener aws_alb_listener", ["load_balancer_arn", "port", "default_action.target_group_arn default_action.forward.target_group.arn"]),
    kind("listener", Pointer, "azurerm_lb_rule", ["loadbalancer_id", "frontend_port protocol", "backend_address_pool_ids"]),
    Kind { block: "listener", ..kind("listener", Pointer, "aws_elb", ["id", "lb_port", ""]) },
    kind("listener's rule", Pointer, "aws_lb_listener_rule aws_alb_listener_rule", ["listener_arn", "condition.host_header.values condition.path_pattern.values", "action.target_group_arn action.forward.target_group.arn"]),
    kind("target group", Used, "aws_lb_target_group aws_alb_target_group google_compute_backend_service google_compute_region_backend_service \
          azurerm_lb_backend_address_pool", ["", "name", ""]),
    kind("certificate", Used, "aws_acm_certificate", ["", "domain_name", ""]),
    kind("certificate", Used, "aws_iam_server_certificate google_compute_ssl_certificate google_compute_managed_ssl_certificate \
          google_certificate_manager_certificate azurerm_key_vault_certificate azurerm_app_service_certificate", ["", "name", ""]),
    kind("DNS record", Pointer, "aws_route53_record", ["zone_id", "name type", "records alias.name"]),
    kind("DNS record", Pointer, "google_dns_record_set", ["managed_zone", "name type", "rrdatas"]),
    kind("DNS record", Pointer, "azurerm_dns_a_record azurerm_dns_aaaa_record azurerm_dns_cname_record azurerm_dns_ns_record azurerm_dns_mx_record \
          azurerm_private_dns_a_record azurerm_private_dns_aaaa_record azurerm_private_dns_cname_record",
         ["zone_name", "name", "records record record.exchange target_resource_id"]),
    kind("public address", Address, "aws_eip aws_lightsail_static_ip google_compute_address google_compute_global_address azurerm_public_ip \
          azurerm_public_ip_prefix", ["instance", "public_ip ip_address ip_prefix address", ""]),
    kind("service", Front, "kubernetes_service kubernetes_service_v1", ["metadata.namespace", "metadata.name", ""]),
    kind("ingress", Pointer, "kubernetes_ingress kubernetes_ingress_v1", ["metadata.namespace", "metadata.name", ""]),
    Kind { block: "spec.rule", ..kind("host", Pointer, "kubernetes_ingress kubernetes_ingress_v1", ["", "host", ""]) },
    kind("service", Workload, "aws_ecs_service google_cloud_run_service google_cloud_run_v2_service azurerm_container_app \
          azurerm_linux_web_app azurerm_windows_web_app", ["", "", ""]),
    kind("workload", Workload, "kubernetes_deployment kubernetes_deployment_v1 kubernetes_stateful_set kubernetes_stateful_set_v1", ["metadata.namespace", "", ""]),
    kind("group of machines", Workload, "aws_autoscaling_group aws_eks_node_group google_container_node_pool azurerm_kubernetes_cluster_node_pool \
          google_compute_instance_group_manager google_compute_region_instance_group_manager \
          azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set", ["", "", ""]),
];

pub fn of(type_name: &str) -> &'static [&'static Kind] {
    static BY_TYPE: LazyLock<HashMap<&str, Vec<&Kind>>> = LazyLock::new(|| {
        let mut by_type = HashMap::<_, Vec<_>>::default();
        for kind in KINDS {
            let types = kind.types.split_whitespace();
            types.for_each(|name| by_type.entry(name).or_default().push(kind));
        }
        by_type
    });
    BY_TYPE.get(type_name).map_or(&[], |it| it)
}

/// It only joins two other objects.
pub fn is_link(type_name: &str) -> bool {
    type_name.ends_with("_association") || type_name.ends_with("_validation")
}
