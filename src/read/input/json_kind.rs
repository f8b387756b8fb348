//! Tells the JSON documents that the engines write apart, by their top-level members.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::dialect::{Evidence, Product, Version};
use crate::error::Error;

pub type Members<'a> = BTreeMap<String, &'a RawValue>;

pub enum JsonKind {
    State(Evidence),
    PlanJson(Evidence),
    StateJson(Evidence),
    Encrypted,
}

/// A document that can't be shown.
pub struct Other {
    pub error: Error,
    pub may_be_a_log: bool,
}

struct Top<'m, 'a>(&'m Members<'a>);

impl<'a> Top<'_, 'a> {
    fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains_key(*name))
    }

    fn get<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    fn count(&self, text: &str) -> usize {
        self.0
            .values()
            .map(|raw| memchr::memmem::find_iter(raw.get().as_bytes(), text).count())
            .sum()
    }

    fn mentions(&self, text: &str) -> bool {
        self.0
            .values()
            .any(|raw| memchr::memmem::find(raw.get().as_bytes(), text.as_bytes()).is_some())
    }

    fn evidence(&self, product: Option<Product>) -> Evidence {
        let hosts = [Product::Tofu, Product::Terraform]
            .into_iter()
            .filter(|_| product.is_none());
        Evidence {
            version: self
                .get::<String>("terraform_version")
                .and_then(|text| Version::parse(&text)),
            product,
            registry: hosts
                .into_iter()
                .find(|product| self.mentions(&format!("\"{}/", product.registry()))),
        }
    }
}

pub fn classify(members: &Members) -> Result<JsonKind, Other> {
    let top = Top(members);
    let refuse = |message: &str| {
        Err(Other {
            error: Error::unsupported(message),
            may_be_a_log: false,
        })
    };
    if top
        .get::<String>("encryption_version")
        .is_some_and(|version| !version.is_empty())
    {
        Ok(JsonKind::Encrypted)
    } else if top.has(&["remote_plan_format"]) {
        refuse(
            "this is a bookmark for a plan that stays in HCP Terraform, and holds none of it; run `terraform show -json` on it, logged in, and give that output",
        )
    } else if top.has(&["provider_schemas"]) {
        refuse(
            "this is the output of `providers schema -json`; give it as --schemas, beside a plan or a state",
        )
    } else if top.has(&["root_module"]) {
        refuse("this is a configuration's JSON, which has no other form; give a plan or a state")
    } else if top
        .get::<String>("format_version")
        .is_some_and(|version| !version.starts_with("0.") && !version.starts_with("1."))
    {
        refuse(
            "this JSON has a `format_version` past 1.x, which is not compatible with those that tfjson reads",
        )
    } else if top.has(&[
        "planned_values",
        "resource_changes",
        "resource_drift",
        "output_changes",
    ]) {
        let mut evidence = top.evidence(
            top.has(&["applyable", "complete"])
                .then_some(Product::Terraform),
        );
        if evidence.version.is_none() && evidence.product.is_none() {
            // `--stable` leaves the version out.
            let format = top.get::<String>("format_version").unwrap_or_default();
            evidence.date_by_format(&format, top.has(&["errored"]));
        }
        if evidence.product.is_none() && evidence.terraform_would_say_applyable() {
            evidence.product = Some(Product::Tofu);
        }
        Ok(JsonKind::PlanJson(evidence))
    } else if top.has(&["format_version"])
        && (top.has(&["values"])
            || members
                .keys()
                .all(|name| matches!(&**name, "format_version" | "terraform_version")))
    {
        Ok(JsonKind::StateJson(top.evidence(None)))
    } else if let Some(version) = top.get::<u64>("version").filter(|_| {
        top.has(&[
            "serial",
            "lineage",
            "terraform_version",
            "modules",
            "resources",
        ])
    }) {
        match version {
            3 if top.has(&["backend", "state_store"]) && !top.mentions("\"primary\"") => refuse(
                "this is the backend's settings from `.terraform`, not a state; run `terraform state pull | tfjson show -`",
            ),
            3 => Ok(JsonKind::State(top.evidence(Some(Product::Terraform)))),
            4 if top.has(&["resources", "outputs"]) => {
                // Only Terraform stores an identity's version without the identity.
                let by_terraform =
                    top.count("\"identity_schema_version\"") > top.count("\"identity\"");
                Ok(JsonKind::State(
                    top.evidence(by_terraform.then_some(Product::Terraform)),
                ))
            }
            4 => refuse("this state has neither resources nor outputs listed, so it is not whole"),
            ..3 => refuse(&format!(
                "this is a state in format version {version}, from Terraform 0.6 or older; have Terraform 0.11 upgrade it with `terraform refresh`"
            )),
            _ => refuse(&format!(
                "this is a state in format version {version}, and tfjson reads versions 3 and 4; upgrade tfjson"
            )),
        }
    } else {
        let message = if top.has(&["@level"]) && top.has(&["@message"]) {
            "this is the event stream of `plan -json`, which holds no values; save the plan with `plan -out=FILE`, and give that file"
        } else {
            "this JSON is not a state, nor the output of `show -json`"
        };
        Err(Other {
            error: Error::unsupported(message),
            may_be_a_log: !top.has(&["format_version", "terraform_version"]),
        })
    }
}
