//! Gathers the policies of buckets, keys, queues and other resources.

use foldhash::HashSet;
use serde_json::json;

use super::holders::{AFTER, BEFORE, Holders, Kind, Place};
use crate::analysis::findings::values::{each, only, texts};
use crate::value::Value;

/// Types that have their own policy as an attribute. A resource of its own may set it instead.
pub const OWNERS: [&str; 16] = [
    "aws_api_gateway_domain_name",
    "aws_api_gateway_rest_api",
    "aws_ecr_repository_creation_template",
    "aws_elasticsearch_domain",
    "aws_glacier_vault",
    "aws_glacier_vault_lock",
    "aws_kms_external_key",
    "aws_kms_key",
    "aws_kms_replica_external_key",
    "aws_kms_replica_key",
    "aws_opensearch_domain",
    "aws_s3_access_point",
    "aws_s3_bucket",
    "aws_secretsmanager_secret",
    "aws_sns_topic",
    "aws_sqs_queue",
];

/// Types that are one statement of a resource's policy, with their principal and their actions.
#[rustfmt::skip]
pub const PERMISSIONS: [(&str, &str, &str); 5] = [
    ("aws_lambda_permission", "principal", "action"),
    ("aws_lambda_layer_version_permission", "principal", "action"),
    ("aws_cloudwatch_event_permission", "principal", "action"),
    ("aws_signer_signing_profile_permission", "principal", "action"),
    ("aws_kms_grant", "grantee_principal", "operations"),
];

/// The attributes of those that are conditions.
#[rustfmt::skip]
const CONDITIONS: [(&str, &str, &str); 6] = [
    ("source_arn", "ArnLike", "aws:SourceArn"),
    ("source_account", "StringEquals", "aws:SourceAccount"),
    ("principal_org_id", "StringEquals", "aws:PrincipalOrgID"),
    ("organization_id", "StringEquals", "aws:PrincipalOrgID"),
    ("event_source_token", "StringEquals", "lambda:EventSourceToken"),
    ("function_url_auth_type", "StringEquals", "lambda:FunctionUrlAuthType"),
];

/// The attributes that name the resource that a policy is for. The first that is set counts.
const TARGETS: [&str; 21] = [
    "bucket",
    "queue_url",
    "key_id",
    "secret_arn",
    "resource_arn",
    "access_point_arn",
    "repository",
    "repository_name",
    "domain_name",
    "domain",
    "rest_api_id",
    "file_system_id",
    "function_name",
    "layer_name",
    "event_bus_name",
    "backup_vault_name",
    "profile_name",
    "container_name",
    "identity",
    "policy_name",
    "arn",
];

/// An endpoint's policy only limits what others grant, and the rest are not about access.
const OTHER_POLICIES: [&str; 6] = [
    "vpc_endpoint",
    "lifecycle",
    "scaling",
    "data_protection",
    "redrive",
    "aws_iam_",
];

pub fn is_wanted(type_name: &str) -> bool {
    let is_policy = type_name.starts_with("aws_")
        && type_name.ends_with("_policy")
        && !OTHER_POLICIES.iter().any(|it| type_name.contains(it))
        && !super::identities::is_wanted(type_name);
    is_policy || OWNERS.contains(&type_name) || PERMISSIONS.iter().any(|it| it.0 == type_name)
}

/// Its service, which a resource has in common with the types that set its policy.
fn family(type_name: &str) -> &str {
    match type_name.split('_').nth(1).unwrap_or_default() {
        "s3control" => "s3",
        service => service,
    }
}

pub fn gather<'c>(holders: &mut Holders<'c, '_>) {
    let (owners, others): (Vec<_>, Vec<_>) =
        (holders.in_order().into_iter()).partition(|it| OWNERS.contains(&it.1));
    let owners = Vec::from_iter(owners.into_iter().map(|(at, type_name)| {
        let after = holders.side(at, AFTER);
        let is_private = ["vpc_options", "vpc_configuration"]
            .iter()
            .any(|it| !each(after.at(it)).is_empty())
            || texts(only(after.at("endpoint_configuration")).at("types")).eq(["PRIVATE"]);
        let kind = if is_private {
            Kind::PrivateResource
        } else {
            Kind::Resource
        };
        (at, holders.declare(kind, family(type_name), at))
    }));
    let mut set_apart = HashSet::default();
    for (at, type_name) in others {
        let mut is_rival = false;
        for side in [BEFORE, AFTER] {
            let object = holders.side(at, side);
            if object.is_null() {
                continue;
            }
            let target = TARGETS
                .iter()
                .map(|it| object.at(it))
                .find(|it| !it.is_blank());
            let target = target.and_then(Value::as_str).unwrap_or_default();
            let holder = holders.named(Kind::Resource, family(type_name), target, at);
            if let Some(&(_, principal, actions)) = PERMISSIONS.iter().find(|it| it.0 == type_name)
            {
                let place = Place {
                    change: at,
                    attribute: principal,
                };
                let text = permission(object, family(type_name), principal, actions);
                let held = text.and_then(|it| holders.held(&it, place));
                holders.give(holder, side, held);
            } else {
                // A resource has one policy, so a second one is not added to the first.
                is_rival |= !set_apart.insert((holder, side));
                let holder = match is_rival {
                    true => holders.named(Kind::Resource, family(type_name), "", at),
                    false => holder,
                };
                give_policies(holders, holder, at, side, |_| true);
            }
        }
    }
    // Where a resource of its own sets the policy, the owner's attribute is a stale copy.
    for (at, holder) in owners {
        let [was_apart, is_apart] = [BEFORE, AFTER].map(|it| set_apart.contains(&(holder, it)));
        if !was_apart {
            give_policies(holders, holder, at, BEFORE, |_| true);
        }
        let change = &holders.changes[at];
        let is_set = |name: &str| {
            let after = change.after().at(name);
            !after.is_unknown() && after != change.before().at(name)
        };
        give_policies(holders, holder, at, AFTER, |it| {
            !was_apart && !is_apart || is_set(it)
        });
    }
}

fn give_policies(
    holders: &mut Holders,
    holder: usize,
    change: usize,
    side: usize,
    counts: impl Fn(&str) -> bool,
) {
    for (attribute, _) in holders.side(change, side).members() {
        let may_be_policy =
            attribute.contains("polic") || ["content", "details"].contains(&&**attribute);
        if may_be_policy && counts(attribute) {
            let held = holders.written(Place { change, attribute }, side);
            holders.give(holder, side, held);
        }
    }
}

/// The policy that AWS makes of it. `None` if the principal is not known.
fn permission(object: &Value, service: &str, principal: &str, actions: &str) -> Option<String> {
    let principal = object.at(principal).as_str()?;
    let kind = if principal.ends_with(".amazonaws.com") {
        "Service"
    } else {
        "AWS"
    };
    let mut actions = Vec::from_iter(texts(object.at(actions)).map(|it| match it.contains(':') {
        true => it.into(),
        false => format!("{service}:{it}"),
    }));
    if actions.is_empty() {
        actions.push("*".into());
    }
    let mut condition = json!({});
    let blocks = each(object.at("condition")).iter();
    let blocks = blocks.map(|it| (it.at("value"), it.text_at("type"), it.text_at("key")));
    let attributes = CONDITIONS.map(|(name, operator, key)| (object.at(name), operator, key));
    for (value, operator, key) in blocks.chain(attributes).filter(|it| !it.0.is_blank()) {
        condition[operator][key] = value.as_str().unwrap_or("${unknown}").into();
    }
    let version = ["qualifier", "version_number"]
        .iter()
        .map(|it| object.at(it))
        .find(|it| !it.is_blank());
    let mut statement = json!({"Effect": "Allow", "Principal": {kind: principal}, "Action": actions, "Condition": condition});
    if let Some(version) = version {
        statement["Resource"] = format!(
            "version {}",
            version
                .as_str()
                .map_or_else(|| version.to_string(), String::from)
        )
        .into();
    }
    Some(json!({ "Statement": statement }).to_string())
}
