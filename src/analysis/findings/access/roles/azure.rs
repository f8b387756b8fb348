//! Azure's role assignments and custom roles.

use wildmatch::WildMatch;

use super::{Custom, Gain, Grant, Name, Scope, Side, UNKNOWN, gravest, rate, text};
use crate::analysis::findings::Severity::{Low, Medium};
use crate::analysis::findings::access::facts::azure::{self as facts, Permissions};
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::quote;
use crate::analysis::findings::values::{each, only, texts};
use crate::model::Change;
use crate::value::Value;

const DEFINITION: &str = "azurerm_role_definition";
const ASSIGNMENTS: [&str; 3] = [
    "azurerm_role_assignment",
    "azurerm_pim_active_role_assignment",
    "azurerm_pim_eligible_role_assignment",
];

pub struct Role {
    /// In lower case. Empty for a custom role.
    name: String,
    blocks: Vec<Permissions>,
}

impl super::Role for Role {
    fn is_read_from(type_name: &str) -> bool {
        type_name == DEFINITION || ASSIGNMENTS.contains(&type_name)
    }

    fn read<'c>(change: &'c Change<'c>, object: &Value, side: &mut Side<'c, Self>) {
        if change.type_name() == DEFINITION {
            return side.customs.push(custom_role(change, object));
        }
        // The provider computes whichever of the two is not set.
        let names = ["role_definition_name", "role_definition_id"];
        let attribute = names
            .into_iter()
            .find(|it| !object.text_at(it).is_empty())
            .unwrap_or(names[1]);
        let role = text(change, object, attribute);
        let built_in = facts::role(role);
        let condition = only(object.at("condition")).as_str().unwrap_or_default();
        let member = text(change, object, "principal_id");
        side.grants.push(Grant {
            change,
            attribute,
            member: Name::plain(member),
            role: Name::plain(built_in.map_or(role, |it| &it.name))
                .with_key(role_key(built_in.map_or(role, |it| &it.name))),
            scope: scope(text(change, object, "scope")),
            condition: Vec::from_iter(condition.split_whitespace()).join(" "),
        });
    }

    fn predefined(name: &str) -> Self {
        let blocks = facts::role(name).map(|it| it.permissions.clone());
        Self {
            name: name.into(),
            blocks: blocks.unwrap_or_default(),
        }
    }

    fn gain(&self, held: &[&Self], is_broad: bool) -> Option<Gain> {
        let is_custom = self.name.is_empty();
        if held
            .iter()
            .any(|it| it.name == self.name && it.blocks == self.blocks)
        {
            return None;
        }
        let mut rated = Vec::new();
        for block in &self.blocks {
            for is_data in [false, true] {
                let (allowed, excepted) = patterns(block, is_data);
                let olds = || {
                    held.iter()
                        .flat_map(|it| &it.blocks)
                        .filter(|it| block.conditional || !it.conditional)
                };
                for pattern in allowed
                    .iter()
                    .filter(|it| !olds().any(|old| covers(patterns(old, is_data), it, excepted)))
                {
                    let mut alone = Permissions {
                        actions: Vec::new(),
                        data_actions: Vec::new(),
                        ..block.clone()
                    };
                    if is_data {
                        &mut alone.data_actions
                    } else {
                        &mut alone.actions
                    }
                    .push(pattern.clone());
                    let rating = match rate(alone.powers(), is_broad) {
                        (_, severity) if is_custom && pattern.ends_with('*') => {
                            (Rule::WildcardAction, severity.max(Medium))
                        }
                        rating => rating,
                    };
                    rated.push((rating, quote(pattern)));
                }
            }
        }
        if is_custom {
            return gravest(rated);
        }
        let rating = match self.blocks.is_empty() {
            true => (Rule::NewAccess, Low),
            false => gravest(rated).map(|it| (it.rule, it.severity))?,
        };
        let (rule, severity) = match rating {
            (_, Low) if self.name.ends_with(" administrator") || self.name.ends_with(" owner") => {
                (Rule::AdminRole, Medium)
            }
            rating => rating,
        };
        Some(Gain {
            rule,
            severity,
            permissions: None,
        })
    }
}

/// Those that a block allows, and those that it excepts.
fn patterns(block: &Permissions, is_data: bool) -> (&[String], &[String]) {
    match is_data {
        true => (&block.data_actions, &block.not_data_actions),
        false => (&block.actions, &block.not_actions),
    }
}

/// Whether an old block allows all of `pattern` that is not in `excepted`.
fn covers(
    (allowed, old_excepted): (&[String], &[String]),
    pattern: &str,
    excepted: &[String],
) -> bool {
    let includes = |wide: &str, narrow: &str| {
        WildMatch::new(&wide.to_ascii_lowercase()).matches(&narrow.to_ascii_lowercase())
    };
    let is_freed =
        |old: &String| overlap(old, pattern) && !excepted.iter().any(|it| includes(it, old));
    allowed.iter().any(|it| includes(it, pattern)) && !old_excepted.iter().any(is_freed)
}

/// Whether some action matches both patterns.
fn overlap(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_ascii_lowercase(), b.to_ascii_lowercase());
    match [&a, &b].map(|it| Some((it.split_once('*')?.0, it.rsplit_once('*')?.1))) {
        [Some(a), Some(b)] => {
            (a.0.starts_with(b.0) || b.0.starts_with(a.0))
                && (a.1.ends_with(b.1) || b.1.ends_with(a.1))
        }
        _ => WildMatch::new(&a).matches(&b) || WildMatch::new(&b).matches(&a),
    }
}

/// A name, or the GUID of an ID. A definition's own ID has its scope after a `|`.
fn role_key(role: &str) -> String {
    let id = role.split('|').next().unwrap_or(role);
    id.rsplit('/')
        .next()
        .filter(|_| id.starts_with('/'))
        .unwrap_or(id)
        .to_lowercase()
}

fn custom_role<'c>(change: &'c Change<'c>, object: &Value) -> Custom<'c, Role> {
    let block = |block: &Value| {
        let list = |name| texts(block.at(name)).map(String::from).collect();
        Permissions {
            actions: list("actions"),
            not_actions: list("not_actions"),
            data_actions: list("data_actions"),
            not_data_actions: list("not_data_actions"),
            conditional: false,
        }
    };
    let key = |name: &str| match text(change, object, name) {
        "" => None,
        // The hole by which an assignment names it.
        UNKNOWN => Some(
            crate::value::hole::spell(
                crate::value::hole::name(&format!("{}.{name}", change.address())).as_deref(),
            )
            .to_lowercase(),
        ),
        known => Some(role_key(known)),
    };
    Custom {
        change,
        attribute: "permissions",
        keys: [
            "name",
            "id",
            "role_definition_id",
            "role_definition_resource_id",
        ]
        .into_iter()
        .filter_map(key)
        .collect(),
        is_broad: true,
        role: Role {
            name: String::new(),
            blocks: each(object.at("permissions")).iter().map(block).collect(),
        },
    }
}

fn scope(id: &str) -> Scope {
    let key = id.trim_end_matches('/').to_lowercase();
    let is_broad = match key.starts_with("${") {
        true => [
            "azurerm_resource_group.",
            "azurerm_subscription.",
            "azurerm_management_group.",
        ]
        .iter()
        .any(|it| key.contains(it)),
        false => {
            !key.contains("/providers/") || key.starts_with("/providers/microsoft.management/")
        }
    };
    let wider = key
        .match_indices('/')
        .map(|(at, _)| key[..at].to_string())
        .collect();
    // A long ID would be cut before its most telling part.
    let last = id
        .rsplit('/')
        .next()
        .filter(|_| key.contains("/resourcegroups/"));
    let name = if id.is_empty() {
        Name {
            key,
            shown: "its scope".into(),
        }
    } else {
        Name::plain(last.unwrap_or(id)).with_key(key)
    };
    Scope {
        name,
        wider,
        place: Vec::new(),
        is_broad,
    }
}
