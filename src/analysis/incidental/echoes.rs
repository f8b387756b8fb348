//! Attributes of a parent that repeat what its parts set: a bucket's `policy` is that of its
//! `aws_s3_bucket_policy`, but only from the refresh after the apply.
//!
//! A part reads the same setting from the cloud. So if the part has not drifted, it is enough to
//! know which setting is its own, and the values need no comparing.

use foldhash::{HashMap, HashSet};

use super::refreshed::protocol;
use crate::address::Mode;
use crate::error::Result;
use crate::model::{Change, Plan};
use crate::parallel;
use crate::value::Value;
use Owns::{All, Element, Rule};

/// How much of the parent's attribute one part sets.
#[derive(Clone, Copy)]
enum Owns {
    All,
    /// The element whose members, named first, equal the part's attributes, named second. With no
    /// member named, the element itself does.
    Element(&'static str, &'static str),
    /// The sources that it allows on its ports.
    Rule,
}

/// The parent's types and attributes, the part's type, the attribute by which the part names the
/// parent, and what it owns. Rows for one attribute name the same members of its elements.
type Row = (&'static str, &'static str, &'static str, &'static str, Owns);

const GROUPS: &str = "aws_security_group aws_default_security_group";
const TABLES: &str = "aws_route_table aws_default_route_table";
const ACLS: &str = "aws_network_acl aws_default_network_acl";
const ASSOCIATION: &str = "association_id instance network_interface private_dns private_ip";
const PUBLIC: &str = "associate_public_ip_address public_dns public_ip";

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("aws_s3_bucket", "policy", "aws_s3_bucket_policy", "bucket", All),
    ("aws_s3_bucket", "versioning", "aws_s3_bucket_versioning", "bucket", All),
    ("aws_s3_bucket", "server_side_encryption_configuration", "aws_s3_bucket_server_side_encryption_configuration", "bucket", All),
    ("aws_s3_bucket", "lifecycle_rule", "aws_s3_bucket_lifecycle_configuration", "bucket", All),
    ("aws_s3_bucket", "logging", "aws_s3_bucket_logging", "bucket", All),
    ("aws_s3_bucket", "cors_rule", "aws_s3_bucket_cors_configuration", "bucket", All),
    ("aws_s3_bucket", "website website_domain website_endpoint", "aws_s3_bucket_website_configuration", "bucket", All),
    ("aws_s3_bucket", "grant", "aws_s3_bucket_acl", "bucket", All),
    ("aws_s3_bucket", "replication_configuration", "aws_s3_bucket_replication_configuration", "bucket", All),
    ("aws_s3_bucket", "object_lock_configuration", "aws_s3_bucket_object_lock_configuration", "bucket", All),
    ("aws_s3_bucket", "acceleration_status", "aws_s3_bucket_accelerate_configuration", "bucket", All),
    ("aws_s3_bucket", "request_payer", "aws_s3_bucket_request_payment_configuration", "bucket", All),
    ("aws_sqs_queue", "policy", "aws_sqs_queue_policy", "queue_url", All),
    ("aws_sqs_queue", "redrive_policy", "aws_sqs_queue_redrive_policy", "queue_url", All),
    ("aws_sqs_queue", "redrive_allow_policy", "aws_sqs_queue_redrive_allow_policy", "queue_url", All),
    ("aws_sns_topic", "policy", "aws_sns_topic_policy", "arn", All),
    ("aws_kms_key", "policy", "aws_kms_key_policy", "key_id", All),
    ("aws_secretsmanager_secret", "policy", "aws_secretsmanager_secret_policy", "secret_arn", All),
    ("aws_opensearch_domain", "access_policies", "aws_opensearch_domain_policy", "domain_name", All),
    ("aws_api_gateway_rest_api", "policy", "aws_api_gateway_rest_api_policy", "rest_api_id", All),
    ("aws_iam_role", "managed_policy_arns", "aws_iam_role_policy_attachment", "role", Element("", "policy_arn")),
    ("aws_iam_role", "managed_policy_arns", "aws_iam_policy_attachment", "roles", Element("", "policy_arn")),
    ("aws_iam_role", "inline_policy", "aws_iam_role_policy", "role", Element("name", "name")),
    (GROUPS, "ingress egress", "aws_security_group_rule", "security_group_id", Rule),
    (GROUPS, "ingress", "aws_vpc_security_group_ingress_rule", "security_group_id", Rule),
    (GROUPS, "egress", "aws_vpc_security_group_egress_rule", "security_group_id", Rule),
    (TABLES, "route", "aws_route", "route_table_id",
     Element("cidr_block ipv6_cidr_block destination_prefix_list_id",
             "destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id")),
    (TABLES, "propagating_vgws", "aws_vpn_gateway_route_propagation", "route_table_id", Element("", "vpn_gateway_id")),
    (ACLS, "ingress egress", "aws_network_acl_rule", "network_acl_id", Element("rule_no", "rule_number")),
    (ACLS, "subnet_ids", "aws_network_acl_association", "network_acl_id", Element("", "subnet_id")),
    ("aws_default_network_acl", "subnet_ids", "aws_subnet", "vpc_id", Element("", "id")),
    ("aws_eip", ASSOCIATION, "aws_nat_gateway", "allocation_id", All),
    ("aws_eip", ASSOCIATION, "aws_eip_association", "allocation_id", All),
    ("aws_instance", PUBLIC, "aws_eip", "instance", All),
    ("aws_instance", PUBLIC, "aws_eip_association", "instance_id", All),
    ("aws_instance", "ebs_block_device", "aws_volume_attachment", "instance_id", Element("volume_id", "volume_id")),
    ("aws_network_interface", "attachment", "aws_network_interface_attachment", "network_interface_id", All),
    ("aws_internet_gateway", "vpc_id", "aws_internet_gateway_attachment", "internet_gateway_id", All),
    ("aws_vpc", "dhcp_options_id", "aws_vpc_dhcp_options_association", "vpc_id", All),
    ("aws_vpc_endpoint", "policy", "aws_vpc_endpoint_policy", "vpc_endpoint_id", All),
    ("aws_vpc_endpoint", "route_table_ids", "aws_vpc_endpoint_route_table_association", "vpc_endpoint_id", Element("", "route_table_id")),
    ("aws_vpc_endpoint", "subnet_ids", "aws_vpc_endpoint_subnet_association", "vpc_endpoint_id", Element("", "subnet_id")),
    ("aws_vpc_endpoint", "security_group_ids", "aws_vpc_endpoint_security_group_association", "vpc_endpoint_id", Element("", "security_group_id")),
    ("aws_autoscaling_group", "target_group_arns", "aws_autoscaling_attachment", "autoscaling_group_name", Element("", "lb_target_group_arn")),
    ("aws_autoscaling_group", "load_balancers", "aws_autoscaling_attachment", "autoscaling_group_name", Element("", "elb")),
    ("aws_rds_cluster", "cluster_members", "aws_rds_cluster_instance", "cluster_identifier", Element("", "identifier")),
    ("aws_rds_cluster", "iam_roles", "aws_rds_cluster_role_association", "db_cluster_identifier", Element("", "role_arn")),
    ("aws_route53_zone", "vpc", "aws_route53_zone_association", "zone_id", Element("vpc_id", "vpc_id")),
    ("aws_acm_certificate", "status not_after not_before", "aws_acm_certificate_validation", "certificate_arn", All),
    ("google_container_cluster", "node_pool", "google_container_node_pool", "cluster", Element("name", "name")),
    ("google_compute_instance", "attached_disk", "google_compute_attached_disk", "instance", Element("device_name", "device_name")),
    ("azurerm_virtual_network", "subnet", "azurerm_subnet", "virtual_network_name", Element("id", "id")),
    ("azurerm_network_security_group", "security_rule", "azurerm_network_security_rule", "network_security_group_name", Element("name", "name")),
    ("azurerm_route_table", "route", "azurerm_route", "route_table_name", Element("name", "name")),
    ("azurerm_route_table", "subnets", "azurerm_subnet_route_table_association", "route_table_id", Element("", "subnet_id")),
    ("azurerm_key_vault", "access_policy", "azurerm_key_vault_access_policy", "key_vault_id", Element("object_id", "object_id")),
    ("azurerm_storage_account", "network_rules", "azurerm_storage_account_network_rules", "storage_account_id", All),
];

/// What parts would have to own for a drifted attribute to be their echo.
pub struct Claim {
    pub attribute: String,
    /// Indexes into [`ROWS`].
    rows: Vec<usize>,
    /// What parts may call the parent.
    names: Vec<String>,
    keys: Vec<String>,
}

impl Claim {
    /// `None` if no part sets the attribute, or if it lost an element, which no part can vouch for.
    pub fn new(drift: &Change, attribute: &str) -> Option<Self> {
        let has = |list: &str, word: &str| list.split(' ').any(|it| it == word);
        let rows = (0..ROWS.len())
            .filter(|&at| has(ROWS[at].0, &drift.type_name) && has(ROWS[at].1, attribute));
        let rows = Vec::from_iter(rows);
        let (parent, owns) = (drift.after(), ROWS[*rows.first()?].4);
        let keys_of = |element: &Value| match owns {
            All => Vec::new(),
            Element("", _) => vec![text(element)],
            Element(members, _) => vec![key(element, members)],
            Rule => rule_keys(element, parent.at("id")),
        };
        let [old, new] = [drift.before(), parent].map(|side| side.at(attribute).elements());
        let keys = match owns {
            All => vec![String::new()],
            _ => {
                let kept = HashSet::from_iter(new.iter().flat_map(keys_of));
                // The provider stores one empty block for none.
                let is_empty = |it: &&Value| {
                    it.as_str().is_none() && it.members().iter().all(|it| it.1.is_blank())
                };
                let mut had = old.iter().filter(|it| !is_empty(it)).flat_map(keys_of);
                had.all(|it| kept.contains(&it)).then_some(())?;
                let old = HashSet::from_iter(old);
                (new.iter().filter(|it| !old.contains(it)).flat_map(keys_of)).collect()
            }
        };
        let names = ["id", "arn", "name", "self_link", "domain_name", "vpc_id"];
        let names = names.iter().filter_map(|it| parent.at(it).as_str());
        (!keys.is_empty()).then(|| Self {
            attribute: attribute.into(),
            rows,
            names: names
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect(),
            keys,
        })
    }
}

/// A row, a parent's name and one of its attributes.
type Place = (usize, String, &'static str);

/// The keys that the existing parts own.
pub struct Parts(HashMap<Place, HashSet<String>>);

impl Parts {
    /// Decodes only the types that the claims need.
    pub fn new<'c>(
        plan: &Plan,
        claims: impl Iterator<Item = &'c Claim>,
        is_intact: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut wanted = HashMap::<_, HashSet<usize>>::default();
        for &row in claims.flat_map(|claim| &claim.rows) {
            wanted.entry(ROWS[row].2).or_default().insert(row);
        }
        let mut seen = HashSet::default();
        let objects = plan.mentions().filter(|it| {
            wanted.contains_key(it.type_name())
                && it.mode() == Mode::Managed
                && it.deposed().is_none()
                && seen.insert(it.address())
                && is_intact(it.address())
        });
        let objects = Vec::from_iter(objects);
        let owned = parallel::map(objects.len(), |at| {
            let change = objects[at].change()?;
            // What is only now imported was made outside.
            let rows = wanted[objects[at].type_name()]
                .iter()
                .filter(|_| !change.is_imported());
            Ok(Vec::from_iter(
                rows.flat_map(|&row| owned(row, change.before())),
            ))
        })?;
        let mut parts = HashMap::<_, HashSet<_>>::default();
        for (place, keys) in owned.into_iter().flatten() {
            parts.entry(place).or_default().extend(keys);
        }
        Ok(Self(parts))
    }

    pub fn bear_out(&self, claim: &Claim) -> bool {
        let places = claim.rows.iter().flat_map(|&row| {
            let attribute = ROWS[row].1.split(' ').find(|it| *it == claim.attribute);
            (claim.names.iter())
                .filter_map(move |name| self.0.get(&(row, name.clone(), attribute?)))
        });
        let places = Vec::from_iter(places);
        (claim.keys.iter()).all(|key| places.iter().any(|owned| owned.contains(key)))
    }
}

fn owned(row: usize, part: &Value) -> Vec<(Place, Vec<String>)> {
    let (_, attributes, _, link, owns) = ROWS[row];
    let keys = match owns {
        All => vec![String::new()],
        Element(_, names) => vec![key(part, names)],
        Rule => rule_keys(part, part.at(link)),
    };
    let is_egress =
        part.at("egress").as_bool() == Some(true) || part.at("type").as_str() == Some("egress");
    let attributes = match attributes {
        "ingress egress" if is_egress => "egress",
        "ingress egress" => "ingress",
        others => others,
    };
    let places = texts(part.at(link)).flat_map(|parent| {
        attributes
            .split(' ')
            .map(move |it| (row, parent.into(), it))
    });
    places.map(|place| (place, keys.clone())).collect()
}

/// One for each source of a security group's rule, whether it is inline or a resource.
fn rule_keys(rule: &Value, group: &Value) -> Vec<String> {
    const SOURCES: &str = "cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups \
        source_security_group_id cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id";
    let protocol = protocol(&(text(rule.at("protocol")) + &text(rule.at("ip_protocol"))));
    let ports = match &*protocol {
        "-1" => String::new(),
        _ => key(rule, "from_port to_port"),
    };
    let own = group
        .as_str()
        .filter(|_| rule.at("self").as_bool() == Some(true));
    let sources = SOURCES.split(' ').flat_map(|name| texts(rule.at(name)));
    (sources
        .chain(own)
        .map(|source| format!("{protocol} {ports} {source}")))
    .collect()
}

/// A string, or those in a list, unless they are empty.
fn texts<'v>(value: &'v Value) -> impl Iterator<Item = &'v str> {
    let all = value.elements().iter().chain([value]);
    all.filter_map(Value::as_str).filter(|it| !it.is_empty())
}

fn key(object: &Value, names: &str) -> String {
    Vec::from_iter(names.split(' ').map(|name| text(object.at(name)))).join("\n")
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.to_string(),
        other => other.to_string(),
    }
}
