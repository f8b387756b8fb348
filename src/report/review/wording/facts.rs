//! The few attributes that say what an object was, beside its address.

use crate::embedded::Layer;
use crate::report::review::notation::Notation;
use crate::value::Value;

const LONGEST_TEXT: usize = 48;
const MOST_LISTED: usize = 4;
const MOST_FACTS: usize = 5;

// Of each list of attributes, the first that is set is shown. `*` stands for any start of a name.
const NAME: &str = "name identifier bucket function_name filename display_name alarm_name cluster_identifier \
    domain_name family secret_id table_id";
/// How much is lost with it.
const EXTENT: [&str; 2] = [
    "*size *storage *capacity *_gb",
    "engine class type instance_type machine_type",
];
/// What a rule admits, what an address or a record is, and where a route leads.
const NETWORK: [&str; 4] = [
    "from_port destination_port_range destination_port_ranges",
    "to_port",
    "ip_protocol protocol",
    "cidr_blocks cidr_ipv4 cidr_ipv6 ipv6_cidr_blocks source_security_group_id referenced_security_group_id \
     prefix_list_id prefix_list_ids source_ranges source_address_prefix source_address_prefixes \
     destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id dest_range address_prefix \
     address_prefixes cidr_block ip_cidr_range public_ip ip_address records rrdatas record",
];
const ROUTE_TARGET: &str = "nat_gateway_id gateway_id transit_gateway_id vpc_peering_connection_id vpc_endpoint_id \
    egress_only_gateway_id next_hop_in_ip_address next_hop_type next_hop_ip next_hop_gateway next_hop_ilb";
/// Who has what through an attachment.
const HOLDERS: [&str; 4] = [
    "roles",
    "users",
    "groups members",
    "policy_arn role_definition_name",
];
/// For an object without a name, which mostly joins others.
const UNNAMED: [&str; 3] = [
    "role user group",
    "member principal principal_id principal_arn",
    "port",
];
/// The last resort: what it is for, and the objects that it refers to.
const LINKS: &str = "description pattern *_name *_id *_arn";
/// Those that [`facts`] reads by themselves.
const OTHERS: &str = "id tags metadata address address_type allow key";

fn is_match(pattern: &str, name: &str) -> bool {
    pattern
        .strip_prefix('*')
        .map_or(name == pattern, |ending| name.ends_with(ending))
}

pub fn may_be_fact(name: &str) -> bool {
    static PATTERNS: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let lists = [
            &[NAME, ROUTE_TARGET, LINKS, OTHERS][..],
            &EXTENT,
            &NETWORK,
            &HOLDERS,
            &UNNAMED,
        ]
        .concat();
        lists.into_iter().flat_map(str::split_whitespace).collect()
    });
    PATTERNS.iter().any(|pattern| is_match(pattern, name))
}

/// `object` has been redacted. What is hidden in it is left out.
pub fn facts(object: &Value) -> Vec<String> {
    let first = |patterns: &str| matching(object, patterns).next();
    let block = |name| object.at(name).elements().first().unwrap_or(&Value::Null);
    let name = first(NAME)
        .or_else(|| fact("tags.Name", object.at("tags").at("Name")))
        .or_else(|| fact("name", block("metadata").at("name")));
    let is_one_port = object.at("from_port") == object.at("to_port");
    let network = NETWORK
        .iter()
        .filter(|it| **it != "to_port" || !is_one_port);
    let mut details = Vec::from_iter(fact("ports", block("allow").at("ports")));
    details.extend(
        network
            .chain(&[ROUTE_TARGET])
            .chain(&HOLDERS)
            .filter_map(|it| first(it)),
    );
    details.extend(object.get("address_type").and_then(|_| first("address")));
    // Elsewhere, a `key` may be a credential.
    details.extend(object.get("bucket").and_then(|_| first("key")));
    if name.is_none() {
        details.extend(UNNAMED.iter().filter_map(|it| first(it)));
    }
    let extent = EXTENT.iter().filter_map(|it| first(it));
    let mut facts = Vec::from_iter(name.clone().into_iter().chain(extent).chain(details));
    if name.is_none() && facts.is_empty() {
        facts.extend(matching(object, LINKS).take(2));
    } else if name.is_none() && (facts.len() < 2 || first(EXTENT[0]).is_some()) {
        facts.splice(..0, first("id"));
    }
    if facts.is_empty() {
        facts.extend(first("id"));
    }
    facts.truncate(MOST_FACTS);
    facts
}

fn matching<'v>(object: &'v Value, patterns: &'v str) -> impl Iterator<Item = String> {
    patterns.split_whitespace().flat_map(move |pattern| {
        let is_wild = pattern.starts_with('*');
        let exact = object.get(pattern).and_then(|it| fact(pattern, it));
        let members = if is_wild { object.members() } else { &[] }.iter();
        let members =
            members.filter(move |(name, _)| is_match(pattern, name) && &**name != "owner_id");
        exact
            .into_iter()
            .chain(members.filter_map(|(name, value)| fact(name, value)))
    })
}

fn fact(name: &str, value: &Value) -> Option<String> {
    let Value::Array(elements) = value else {
        return Some(format!("{name} = {}", scalar(value)?));
    };
    let mut shown = Vec::from_iter(elements.iter().take(MOST_LISTED).map_while(scalar));
    shown.first()?;
    let rest = elements.len() - shown.len();
    shown.extend((rest > 0).then(|| format!("and {rest} more")));
    Some(format!("{name} = [{}]", shown.join(", ")))
}

fn scalar(value: &Value) -> Option<String> {
    let notation = Notation {
        is_whole: false,
        layer: Layer::default(),
    };
    let is_short = |text: &str| (1..=LONGEST_TEXT).contains(&text.len()) && !text.contains('\n');
    match value {
        Value::Int(1..) => Some(notation.show(value)),
        Value::String(text) if is_short(text) => Some(notation.show(value)),
        // The end of a long ARN or path is the name.
        Value::String(text)
            if ["arn:", "/subscriptions/", "projects/"]
                .iter()
                .any(|it| text.starts_with(it)) =>
        {
            let end = &text[text.rfind(['/', ':'])?..];
            is_short(end).then(|| notation.show(&Value::String(format!("…{end}").into())))
        }
        _ => None,
    }
}
