//! Reads firewall rules, lists of authorized networks and load balancers, however a provider spells them.

use super::services::{self, SERVER};
use super::sources::{self, Source};
use super::traffic::Span;
use crate::analysis::findings::manifests;
use crate::analysis::findings::types::ends_with_words;
use crate::analysis::findings::values::{each, is_opaque, only, texts};
use crate::model::Change;
use crate::value::Value;

/// A type whose name ends so is one rule.
const RULE_TYPES: [&str; 10] = [
    "security_group_rule",
    "ingress_rule",
    "network_acl_rule",
    "security_rule",
    "secgroup_rule",
    "firewall",
    "firewall_rule",
    "firewall_policy_rule",
    "security_group_ingress",
    "organization_security_policy_rule",
];
const EGRESS_RULE: &str = "aws_vpc_security_group_egress_rule";
/// A type whose name ends so has rules in blocks.
const GROUP_TYPES: [&str; 6] = [
    "security_group",
    "network_acl",
    "public_ports",
    "firewall_policy_with_rules",
    "secgroup",
    "kubernetes_service",
];
/// Blocks that are one rule each.
pub const RULE_BLOCKS: [&str; 3] = ["ingress", "security_rule", "port_info"];
/// The same, but only in types that are known to be firewalls.
const FIREWALL_BLOCKS: [&str; 2] = ["rule", "inbound_rule"];
pub const SOURCES: [&str; 16] = [
    "cidr_blocks",
    "ipv6_cidr_blocks",
    "cidr_block",
    "ipv6_cidr_block",
    "cidr_ipv4",
    "cidr_ipv6",
    "cidrs",
    "ipv6_cidrs",
    "cidr",
    "source_ranges",
    "source_range",
    "src_ip_ranges",
    "source_address_prefix",
    "source_address_prefixes",
    "source_addresses",
    "remote_ip_prefix",
];
/// Sources that are mostly groups, tags and lists.
const OTHER_SOURCES: [&str; 15] = [
    "security_groups",
    "source_security_group_id",
    "referenced_security_group_id",
    "prefix_list_ids",
    "prefix_list_id",
    "source_tags",
    "source_service_accounts",
    "src_address_groups",
    "src_fqdns",
    "src_region_codes",
    "src_secure_tags",
    "src_threat_intelligences",
    "source_application_security_group_ids",
    "remote_group_id",
    "source_ips",
];
const TARGETS: [&str; 8] = [
    "target_tags",
    "target_service_accounts",
    "target_secure_tags",
    "target_resources",
    "destination_ranges",
    "destination_address_prefix",
    "destination_address_prefixes",
    "destination_application_security_group_ids",
];
pub const DIRECTIONS: [&str; 2] = ["direction", "type"];
pub const EFFECTS: [&str; 3] = ["access", "action", "rule_action"];

/// Servers with a list of who may connect: the type, and the paths to the list in any release.
#[rustfmt::skip]
const SERVERS: [(&str, &str); 16] = [
    ("aws_eks_cluster", "vpc_config.public_access_cidrs"),
    ("google_container_cluster", "master_authorized_networks_config.cidr_blocks.cidr_block"),
    ("azurerm_kubernetes_cluster", "api_server_access_profile.authorized_ip_ranges api_server_authorized_ip_ranges"),
    ("google_sql_database_instance", "settings.ip_configuration.authorized_networks.value"),
    ("google_alloydb_instance", "network_config.authorized_external_networks.cidr_range"),
    ("azurerm_storage_account", "network_rules.ip_rules"),
    ("azurerm_storage_account_network_rules", "ip_rules"),
    ("azurerm_key_vault", "network_acls.ip_rules"),
    ("azurerm_cognitive_account", "network_acls.ip_rules"),
    ("azurerm_ai_services", "network_acls.ip_rules"),
    ("azurerm_cosmosdb_account", "ip_range_filter"),
    ("azurerm_container_registry", "network_rule_set.ip_rule.ip_range"),
    ("azurerm_servicebus_namespace", "network_rule_set.ip_rules"),
    ("azurerm_servicebus_namespace_network_rule_set", "ip_rules"),
    ("azurerm_eventhub_namespace", "network_rulesets.ip_rule.ip_mask"),
    ("azurerm_search_service", "allowed_ips"),
];

/// Outbound rules are read only for AWS, which lets nothing out without one. Their "source" is the destination.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
}

impl Direction {
    /// Whether a rule that is a resource of its own goes this way.
    pub fn is_of(self, change: &Change, rule: &Value) -> bool {
        (change.type_name() != EGRESS_RULE && is_inbound(rule)) == (self == Self::In)
    }
}

/// One source and one span of services of a rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Effect {
    pub source: Source,
    pub services: Span,
    pub priority: i64,
    pub allows: bool,
    /// The machines that it is for, such as a tag. Empty for all.
    pub target: String,
}

#[derive(Clone)]
pub struct Rule<'c> {
    pub change: &'c Change<'c>,
    pub attribute: &'static str,
    /// The source as the plan has it. Empty if it is everywhere because nothing is said.
    pub written: String,
    pub effect: Effect,
}

pub fn is_rule(type_name: &str) -> bool {
    RULE_TYPES.iter().any(|it| ends_with_words(type_name, it))
}

/// Whether it is one rule, in either direction.
pub fn is_separate(type_name: &str) -> bool {
    is_rule(type_name) || type_name == EGRESS_RULE
}

pub fn has_rules(type_name: &str) -> bool {
    is_separate(type_name)
        || GROUP_TYPES.iter().any(|it| ends_with_words(type_name, it))
        || SERVERS.iter().any(|it| it.0 == type_name)
        || manifests::is_manifest(type_name)
}

pub fn is_cluster(type_name: &str) -> bool {
    type_name.ends_with("_cluster")
}

fn says(rule: &Value, names: &[&str], words: &[&str]) -> bool {
    let is_said = |name: &&str| {
        words
            .iter()
            .any(|it| rule.text_at(name).eq_ignore_ascii_case(it))
    };
    names.iter().any(is_said)
}

fn is_inbound(rule: &Value) -> bool {
    !(says(rule, &DIRECTIONS, &["egress", "outbound", "out"])
        || rule.at("egress").is_true()
        || rule.at("disabled").is_true())
}

pub fn lets_in(rule: &Value) -> bool {
    is_inbound(rule) && allows(rule)
}

fn allows(rule: &Value) -> bool {
    !says(rule, &EFFECTS, &["deny", "drop", "reject", "goto_next"]) && rule.at("deny").is_blank()
}

/// The rules in one side of a change. `own_name` is what a group that admits itself is called.
pub fn read<'c>(
    change: &'c Change<'c>,
    object: &Value,
    own_name: &str,
    direction: Direction,
) -> Vec<Rule<'c>> {
    let mut reader = Reader {
        change,
        own_name,
        direction,
        found: Vec::new(),
    };
    let type_name = change.type_name();
    if object.is_null() || direction == Direction::Out && !type_name.starts_with("aws_") {
    } else if direction == Direction::Out {
        if is_separate(type_name) {
            reader.rule(object, None);
        }
        let blocks = each(object.at("egress")).iter();
        blocks.for_each(|it| reader.rule(it, Some("egress")));
    } else if let Some((_, paths)) = SERVERS.iter().find(|it| it.0 == type_name) {
        reader.server(object, paths);
    } else if ends_with_words(type_name, "kubernetes_service") {
        reader.load_balancer(object, "spec");
    } else if let Some((attribute, manifest)) = manifests::manifest(object) {
        reader.load_balancer(&manifest, attribute);
    } else {
        if is_rule(type_name) {
            reader.rule(object, None);
            reader.first_and_last(object);
        }
        for name in RULE_BLOCKS.into_iter().chain(FIREWALL_BLOCKS) {
            each(object.at(name))
                .iter()
                .for_each(|it| reader.rule(it, Some(name)));
        }
    }
    reader.found
}

struct Reader<'c, 'n> {
    change: &'c Change<'c>,
    own_name: &'n str,
    direction: Direction,
    found: Vec<Rule<'c>>,
}

impl Reader<'_, '_> {
    fn allow(&mut self, attribute: &'static str, written: &str, services: Span) {
        self.add(attribute, written, services, (0, true), "");
    }

    fn add(
        &mut self,
        attribute: &'static str,
        written: &str,
        services: Span,
        (priority, allows): (i64, bool),
        target: &str,
    ) {
        let sources = sources::parse(if written.is_empty() {
            "0.0.0.0/0"
        } else {
            written
        });
        self.found.extend(sources.into_iter().map(|source| Rule {
            change: self.change,
            attribute,
            written: written.into(),
            effect: Effect {
                source,
                services,
                priority,
                allows,
                target: target.into(),
            },
        }));
    }

    fn rule(&mut self, rule: &Value, block: Option<&'static str>) {
        let allows = allows(rule);
        // A sender chooses its own port, so denying some of them keeps nobody out.
        let is_by_source_port = !matches!(rule.text_at("source_port_range"), "" | "*" | "0-65535")
            || !rule.at("source_port_ranges").is_blank();
        let is_wanted = block == Some("egress") || self.direction.is_of(self.change, rule);
        if !is_wanted || !allows && is_by_source_port {
            return;
        }
        let (scope, block) = match only(rule.at("match")) {
            Value::Null => (rule, block),
            scope => (
                each(scope.at("config")).first().unwrap_or(scope),
                block.or(Some("match")),
            ),
        };
        let names = SOURCES.into_iter().chain(OTHER_SOURCES);
        let mut sources = Vec::from_iter(
            names
                .clone()
                .flat_map(|name| names_in(scope.at(name)).map(move |it| (name, it))),
        );
        if rule.at("self").is_true() {
            sources.push(("self", self.own_name));
        }
        let is_google = self.change.type_name() == "google_compute_firewall";
        if is_google && names.into_iter().all(|name| self.is_unset(rule, name)) {
            sources.push(("source_ranges", ""));
        }
        let listed =
            ["allow", "deny", "layer4_configs", "layer4_config"].map(|name| each(scope.at(name)));
        let listed = listed.into_iter().find(|it| !it.is_empty());
        let mut services = Vec::from_iter(
            listed
                .unwrap_or(each(scope))
                .iter()
                .flat_map(services::read),
        );
        Span::merge(&mut services);
        let priority = ["priority", "rule_no", "rule_number"]
            .iter()
            .find_map(|name| rule.at(name).as_i64());
        let priority = priority.unwrap_or(if is_google { 1000 } else { 0 });
        let mut targets = Vec::from_iter(TARGETS.iter().flat_map(|name| names_in(rule.at(name))));
        if targets.is_empty()
            || targets
                .iter()
                .any(|it| ["*", "0.0.0.0/0", "VirtualNetwork"].contains(it))
        {
            targets = vec![""];
        }
        for (name, source) in sources {
            for &span in &services {
                for target in &targets {
                    self.add(
                        block.unwrap_or(name),
                        source,
                        span,
                        (priority, allows),
                        target,
                    );
                }
            }
        }
    }

    /// Unknown counts as unset where only the provider computes it.
    fn is_unset(&self, object: &Value, name: &str) -> bool {
        let arguments = &self.change.delta.unknown_arguments;
        object.at(name).is_blank()
            || object.at(name).is_unknown() && arguments.iter().all(|it| it.name != name)
    }

    /// The firewall of an Azure database has a first and a last address, and no ports.
    fn first_and_last(&mut self, rule: &Value) {
        for [start, end] in [
            ["start_ip_address", "end_ip_address"],
            ["start_ip", "end_ip"],
        ] {
            if let (Some(first), Some(last)) = (rule.at(start).as_str(), rule.at(end).as_str()) {
                self.allow(start, &format!("{first}-{last}"), SERVER);
            }
        }
    }

    fn server(&mut self, server: &Value, paths: &'static str) {
        let is_private = only(server.at("vpc_config"))
            .at("endpoint_public_access")
            .as_bool()
            == Some(false)
            || only(server.at("private_cluster_config"))
                .at("enable_private_endpoint")
                .is_true()
            || server.at("private_cluster_enabled").is_true();
        if is_private {
            return;
        }
        // Google's block admits nobody when it is empty.
        let mut is_limited = !self.is_unset(server, "master_authorized_networks_config");
        let top = |path: &'static str| path.split('.').next().unwrap_or(path);
        for path in paths.split(' ') {
            let mut values = vec![server];
            for name in path.split('.') {
                values = values
                    .iter()
                    .flat_map(|it| {
                        if is_opaque(it) {
                            each(it)
                        } else {
                            each(it.at(name))
                        }
                    })
                    .collect();
            }
            let is_argument = self
                .change
                .delta
                .unknown_arguments
                .iter()
                .any(|it| it.name == top(path));
            is_limited |= is_argument && values.iter().any(|it| is_opaque(it));
            // Older releases of Cosmos DB have one string with commas.
            for range in values
                .into_iter()
                .flat_map(texts)
                .flat_map(|it| it.split(','))
                .filter(|it| !it.is_empty())
            {
                is_limited = true;
                self.allow(top(path), range, SERVER);
            }
        }
        if !is_limited && is_cluster(self.change.type_name()) {
            self.allow(top(paths), "", SERVER);
        }
    }

    /// A Kubernetes service, in the provider's spelling or a manifest's.
    fn load_balancer(&mut self, service: &Value, attribute: &'static str) {
        let spec = only(service.at("spec"));
        let annotations = only(service.at("metadata")).at("annotations").members();
        let is_internal = annotations.iter().any(|(key, value)| {
            let value = value.as_str().unwrap_or_default();
            key.contains("balancer")
                && (value.eq_ignore_ascii_case("internal")
                    || key.ends_with("internal") && value != "false")
        });
        if spec.text_at("type") != "LoadBalancer" || is_internal {
            return;
        }
        let either = |names: [&str; 2]| names.map(|name| each(spec.at(name))).into_iter().flatten();
        let ranges = Vec::from_iter(either([
            "load_balancer_source_ranges",
            "loadBalancerSourceRanges",
        ]));
        let ranges = match &*ranges {
            [] => vec!["0.0.0.0/0"],
            ranges => ranges.iter().filter_map(|it| it.as_str()).collect(),
        };
        for listener in either(["port", "ports"]) {
            for range in &ranges {
                self.allow(attribute, range, services::read_listener(listener));
            }
        }
    }
}

/// Strings, or blocks with a name.
fn names_in<'v>(value: &'v Value) -> impl Iterator<Item = &'v str> {
    each(value)
        .iter()
        .flat_map(|it| texts(it.get("name").unwrap_or(it)))
}

#[cfg(all(test, feature = "bundle"))]
mod tests {
    use super::SERVERS;
    use crate::schema::bundle::History;
    use crate::schema::{Block, Kind};

    fn has(block: &Block, path: &str) -> bool {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let mut members = block.members().filter(|it| it.name() == name);
        // An attribute of an object type has no body.
        members.any(|it| rest.is_empty() || it.body().is_none_or(|(_, body)| has(body, rest)))
    }

    #[test]
    fn every_path_of_a_server_is_in_some_release() {
        for (type_name, paths) in SERVERS {
            let history = History::like(type_name.split('_').next().unwrap()).unwrap();
            let releases = history.releases(&[(Kind::Managed, type_name)]);
            for path in paths.split(' ') {
                let mut schemas = releases.iter().filter_map(|it| it.schemas[0].as_ref());
                assert!(schemas.any(|it| has(&it.block, path)), "{type_name}.{path}");
            }
        }
    }
}
