//! Which attributes say what an object is. A schema doesn't tell what forces a replacement.

use crate::schema::{AttributeKind, Schema};
use crate::value::Type;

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
