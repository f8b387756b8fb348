//! The attributes that hold a whole list, so that an apply removes whatever else is in it.

#[derive(Clone, Copy, PartialEq)]
pub enum Authority {
    /// Only if the configuration sets it. Otherwise it reflects what other resources manage.
    Inline,
    /// From its creation. Destroying it changes nothing.
    Exclusive,
    /// From the apply after its creation. Destroying it empties the list.
    Adopting,
}

pub struct List {
    pub authority: Authority,
    pub types: &'static str,
    /// The attributes that name the object whose list it is.
    pub target: &'static str,
    /// The type of that object.
    pub target_type: &'static str,
    pub attribute: &'static str,
    /// The resources that each manage one entry.
    pub parts: &'static [Part],
}

pub struct Part {
    pub type_name: &'static str,
    pub target: &'static str,
    /// The attributes that tell its entry from the others.
    pub keys: &'static str,
    /// An attribute and the value that it must have, where one type serves two lists.
    pub only_if: Option<(&'static str, &'static str)>,
}

const fn part(type_name: &'static str, target: &'static str, keys: &'static str) -> Part {
    Part {
        type_name,
        target,
        keys,
        only_if: None,
    }
}

impl Part {
    const fn only_if(self, attribute: &'static str, value: &'static str) -> Self {
        Self {
            only_if: Some((attribute, value)),
            ..self
        }
    }
}

const fn list(
    authority: Authority,
    [types, attribute]: [&'static str; 2],
    [target_type, target]: [&'static str; 2],
    parts: &'static [Part],
) -> List {
    List {
        authority,
        types,
        target,
        target_type,
        attribute,
        parts,
    }
}

const fn inline(types: &'static str, attribute: &'static str, parts: &'static [Part]) -> List {
    list(
        Authority::Inline,
        [types, attribute],
        ["", "id name"],
        parts,
    )
}

const GROUPS: &str = "aws_security_group aws_default_security_group";
const ACLS: &str = "aws_network_acl aws_default_network_acl";
const TRAFFIC: &str = "from_port to_port cidr_blocks ipv6_cidr_blocks cidr_ipv4 cidr_ipv6 prefix_list_id \
    prefix_list_ids source_security_group_id referenced_security_group_id";
const ROUTE: &str = "destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id";
const GROUP_RULE: Part = part("aws_security_group_rule", "security_group_id", TRAFFIC);
const ACL_RULE: Part = part("aws_network_acl_rule", "network_acl_id", "rule_number");
const ROLE_POLICY: &[Part] = &[part("aws_iam_role_policy", "role", "name")];
const ROLE_ATTACHMENT: &[Part] = &[
    part("aws_iam_role_policy_attachment", "role", "policy_arn"),
    part(ATTACHMENT, "roles", "policy_arn"),
];
pub const ATTACHMENT: &str = "aws_iam_policy_attachment";
const MEMBERSHIP: &str = "aws_iam_group_membership";
const POLICY: [&str; 2] = ["aws_iam_policy", "policy_arn"];
const ROLE: [&str; 2] = ["aws_iam_role", "role_name"];
const USER: [&str; 2] = ["aws_iam_user", "user_name"];
const GROUP: [&str; 2] = ["aws_iam_group", "group_name"];
const SECURITY_GROUP: [&str; 2] = ["aws_security_group", "security_group_id"];

use Authority::{Adopting, Exclusive};

#[rustfmt::skip]
pub const LISTS: &[List] = &[
    inline(GROUPS, "ingress",
        &[GROUP_RULE.only_if("type", "ingress"), part("aws_vpc_security_group_ingress_rule", "security_group_id", TRAFFIC)]),
    inline(GROUPS, "egress",
        &[GROUP_RULE.only_if("type", "egress"), part("aws_vpc_security_group_egress_rule", "security_group_id", TRAFFIC)]),
    inline(ACLS, "ingress", &[ACL_RULE.only_if("egress", "false")]),
    inline(ACLS, "egress", &[ACL_RULE.only_if("egress", "true")]),
    inline("aws_route_table aws_default_route_table", "route", &[part("aws_route", "route_table_id", ROUTE)]),
    inline("aws_iam_role", "inline_policy", ROLE_POLICY),
    inline("aws_iam_role", "managed_policy_arns", ROLE_ATTACHMENT),
    inline("azurerm_network_security_group", "security_rule",
        &[part("azurerm_network_security_rule", "network_security_group_name", "name")]),
    inline("azurerm_route_table", "route", &[part("azurerm_route", "route_table_name", "name")]),
    inline("azurerm_virtual_network", "subnet", &[part("azurerm_subnet", "virtual_network_name", "name")]),
    inline("azurerm_key_vault", "access_policy", &[part("azurerm_key_vault_access_policy", "key_vault_id", "object_id")]),
    inline("azuread_group", "members", &[part("azuread_group_member", "group_object_id", "member_object_id")]),

    list(Adopting, [ATTACHMENT, "roles"], POLICY,
        &[part("aws_iam_role_policy_attachment", "policy_arn", "role"), part(ATTACHMENT, "policy_arn", "roles")]),
    list(Adopting, [ATTACHMENT, "users"], POLICY,
        &[part("aws_iam_user_policy_attachment", "policy_arn", "user"), part(ATTACHMENT, "policy_arn", "users")]),
    list(Adopting, [ATTACHMENT, "groups"], POLICY,
        &[part("aws_iam_group_policy_attachment", "policy_arn", "group"), part(ATTACHMENT, "policy_arn", "groups")]),
    list(Adopting, [MEMBERSHIP, "users"], ["aws_iam_group", "group"],
        &[part("aws_iam_user_group_membership", "groups", "user"), part(MEMBERSHIP, "group", "users")]),

    list(Exclusive, ["aws_iam_role_policies_exclusive", "policy_names"], ROLE, ROLE_POLICY),
    list(Exclusive, ["aws_iam_user_policies_exclusive", "policy_names"], USER, &[part("aws_iam_user_policy", "user", "name")]),
    list(Exclusive, ["aws_iam_group_policies_exclusive", "policy_names"], GROUP, &[part("aws_iam_group_policy", "group", "name")]),
    list(Exclusive, ["aws_iam_role_policy_attachments_exclusive", "policy_arns"], ROLE, ROLE_ATTACHMENT),
    list(Exclusive, ["aws_iam_user_policy_attachments_exclusive", "policy_arns"], USER,
        &[part("aws_iam_user_policy_attachment", "user", "policy_arn")]),
    list(Exclusive, ["aws_iam_group_policy_attachments_exclusive", "policy_arns"], GROUP,
        &[part("aws_iam_group_policy_attachment", "group", "policy_arn")]),
    list(Exclusive, ["aws_ssoadmin_managed_policy_attachments_exclusive", "managed_policy_arns"],
        ["aws_ssoadmin_permission_set", "permission_set_arn"],
        &[part("aws_ssoadmin_managed_policy_attachment", "permission_set_arn", "managed_policy_arn")]),
    list(Exclusive, ["aws_vpc_security_group_rules_exclusive", "ingress_rule_ids"], SECURITY_GROUP,
        &[part("aws_vpc_security_group_ingress_rule", "security_group_id", "id")]),
    list(Exclusive, ["aws_vpc_security_group_rules_exclusive", "egress_rule_ids"], SECURITY_GROUP,
        &[part("aws_vpc_security_group_egress_rule", "security_group_id", "id")]),
    list(Exclusive, ["aws_ram_resource_share_associations_exclusive", "principals"], ["aws_ram_resource_share", "resource_share_arn"],
        &[part("aws_ram_principal_association", "resource_share_arn", "principal")]),
    list(Exclusive, ["aws_route53_records_exclusive", "resource_record_set"], ["aws_route53_zone", "zone_id"], &[]),
];
