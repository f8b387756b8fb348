//! Kubernetes objects, whether a typed resource, a manifest or YAML describes them.

use std::borrow::Cow;

use super::values::only;
use crate::embedded;
use crate::value::Value;

pub fn is_manifest(type_name: &str) -> bool {
    matches!(type_name, "kubernetes_manifest" | "kubectl_manifest")
}

/// The attribute that holds a resource's manifest, and the manifest.
pub fn manifest<'v>(resource: &'v Value<'v>) -> Option<(&'static str, Cow<'v, Value<'v>>)> {
    match resource.at("yaml_body").as_str() {
        Some(text) => Some(("yaml_body", Cow::Owned(embedded::yaml(text)?))),
        None => Some(("manifest", Cow::Borrowed(resource.get("manifest")?))),
    }
}

/// Of the object that `resource` describes.
pub fn namespace<'v>(resource: &'v Value, object: &'v Value) -> &'v str {
    let names = [
        resource.text_at("override_namespace"),
        only(object.at("metadata")).text_at("namespace"),
    ];
    names
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or("default")
}
