//! Which attributes say what an object is. A schema doesn't tell what forces a replacement.

use crate::schema::{AttributeKind, Schema};
use crate::value::{Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Identifies an object, as a bucket's `bucket` does. A pair must have the same value.
    Name,
    /// Can't change in place, as `region` can't. A pair must have the same value, but that proves little.
    Fixed,
    /// Changes in place, as `instance_type` does. It may differ in a pair that has a `Name` attribute.
    Setting,
    /// Describes an object, as `tags` do. It may differ in any pair.
    Remark,
}

/// These providers replace an object for nearly any change.
const IMMUTABLE: &[&str] = &["local", "null", "random", "time", "tls"];

const NAMES: &str = "bucket cidr_block domain_name family filename identifier name \
    repository triggers_replace";

const FIXED: &str = "account_id ami availability_zone availability_zone_id database engine \
    hash_key image_id key location namespace owner parent partition path port project protocol \
    range_key region role scope set_identifier storage_encrypted subnet_id type username vpc_id zone";

/// Endings of the required arguments that providers change in place.
const ADJUSTABLE: &str = "capacity class content count days description document enabled \
    machine_type instance_type policy runtime size sku sku_name status tier ttl value version";

const REMARKS: &str = "annotations comment description effective_labels labels tags tags_all \
    terraform_labels timeouts";

/// Values that somebody chooses for one object, though nothing keeps two from sharing them.
const LABELS: &str = "cidr_block comment content description display_name input keepers \
    name_prefix bucket_prefix public_key title triggers";

/// Endings of the types that only connect other objects, and so hold nothing of anybody's.
const CONNECTIONS: &str = "assignment association attachment binding member membership \
    permission route rule";

/// Settings that are known to force a replacement, by type.
const FORCING: &[(&str, &str)] = &[
    ("aws_cloudwatch_log_group", "log_group_class"),
    (
        "aws_db_instance",
        "character_set_name db_name kms_key_id snapshot_identifier timezone",
    ),
    ("aws_ecr_repository", "encryption_configuration"),
    (
        "aws_efs_file_system",
        "creation_token encrypted kms_key_id performance_mode",
    ),
    ("aws_dynamodb_table", "local_secondary_index"),
    ("aws_iam_policy", "description"),
    ("aws_lambda_function", "package_type"),
    ("aws_lb", "internal load_balancer_type"),
    (
        "aws_lb_target_group",
        "ip_address_type protocol_version target_type",
    ),
    (
        "aws_rds_cluster",
        "database_name engine_mode kms_key_id master_username",
    ),
    ("aws_s3_bucket", "object_lock_enabled"),
    ("aws_sns_topic", "fifo_topic"),
    ("aws_sqs_queue", "fifo_queue"),
    ("azurerm_storage_account", "account_tier is_hns_enabled"),
    (
        "google_compute_network",
        "auto_create_subnetworks description",
    ),
];

pub fn is_label(name: &str) -> bool {
    is_in(LABELS, name)
}

pub fn is_remark(name: &str) -> bool {
    is_in(REMARKS, name)
}

pub fn is_connection(type_name: &str) -> bool {
    CONNECTIONS.split(' ').any(|end| ends_in(type_name, end))
}

pub fn forces_replacement(type_name: &str, name: &str) -> bool {
    FORCING
        .iter()
        .any(|(it, names)| *it == type_name && is_in(names, name))
}

/// A rule for every protocol has no ports, and AWS stores other numbers than it was given.
pub fn is_idle_port(object: &Value, name: &str) -> bool {
    let is_any = |name| matches!(object.at(name).as_str(), Some("-1" | "all"));
    matches!(name, "from_port" | "to_port") && (is_any("protocol") || is_any("ip_protocol"))
}

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// Whether `name` is `words`, or ends in them after an underscore.
fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}

pub fn role(type_name: &str, schema: Option<&Schema>, name: &str) -> Role {
    let provider = type_name.split('_').next().unwrap_or_default();
    if IMMUTABLE.contains(&provider) || (type_name, name) == ("aws_security_group", "description") {
        return Role::Fixed;
    }
    // As `function_name` is for `aws_lambda_function`.
    let is_own_name = name.rsplit_once('_').is_some_and(|(noun, last)| {
        matches!(last, "name" | "id" | "identifier") && ends_in(type_name, noun)
    });
    if is_own_name || is_in(NAMES, name) {
        return Role::Name;
    }
    let is_fixed = match schema {
        Some(schema) => {
            let is_required = schema.block.attribute(name).is_some_and(|attribute| {
                use Type::{Number, String};
                attribute.required
                    && !attribute.sensitive
                    && matches!(attribute.kind, AttributeKind::Typed(String | Number))
            });
            let identity = schema.identity.as_ref();
            identity.is_some_and(|identity| identity.ty.member(name).is_some())
                || is_required && !ADJUSTABLE.split(' ').any(|end| ends_in(name, end))
        }
        None => (["id", "arn", "name"].iter()).any(|end| ends_in(name, end)),
    };
    if is_fixed || is_in(FIXED, name) || ends_in(name, "prefix") || ends_in(name, "cidr_block") {
        Role::Fixed
    } else if is_in(REMARKS, name) {
        Role::Remark
    } else {
        Role::Setting
    }
}

/// The members that hold a name inside an attribute that is otherwise free to change.
pub fn inner_names(attribute: &str) -> &'static [&'static str] {
    match attribute {
        "metadata" => &["name", "namespace"],
        "tags" => &["Name"],
        _ => &[],
    }
}
