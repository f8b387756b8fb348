//! The `policy_data` of a `google_iam_policy`.

use std::collections::BTreeMap;

use super::{elements, in_some_order, is_empty, member, sort_key};
use crate::hcl::Constant;

pub fn policy(bindings: &Constant, audits: &Constant) -> Option<Constant> {
    if bindings.is_unknown() && (audits.is_unknown() || is_empty(audits)) {
        return None;
    }
    let mut has_hashed_order = false;
    let mut in_hashed_order = |items: Vec<Constant>| {
        has_hashed_order |= items.len() > 1;
        Constant::tuple(items)
    };
    let audits = each_block(audits, |audit| {
        let logs = each_block(&member(audit, "audit_log_configs"), |log| {
            let exempted = in_hashed_order(elements(&member(log, "exempted_members")));
            object([
                ("exemptedMembers", exempted),
                ("logType", member(log, "log_type")),
            ])
        });
        object([
            ("auditLogConfigs", in_hashed_order(logs)),
            ("service", member(audit, "service")),
        ])
    });
    let policy = object([
        ("auditConfigs", in_hashed_order(audits)),
        ("bindings", merged(bindings)),
    ]);
    let text = policy.encoded_json()?;
    Some(match has_hashed_order {
        true => in_some_order(text),
        false => text,
    })
}

/// Bindings of one role and condition become one, and all is sorted.
fn merged(bindings: &Constant) -> Constant {
    let (mut by_key, mut unknown) = (BTreeMap::new(), Vec::new());
    for (index, binding) in elements(bindings).iter().enumerate() {
        if binding.is_unknown() {
            unknown.push(Constant::UNKNOWN);
            continue;
        }
        let role = member(binding, "role");
        let condition = each_block(&member(binding, "condition"), |condition| {
            object(["description", "expression", "title"].map(|it| (it, member(condition, it))))
        });
        let condition = condition.into_iter().next().unwrap_or(Constant::NULL);
        let order = ["expression", "title", "description"];
        let order = order.map(|it| sort_key(&member(&condition, it)));
        // Two holes without a name need not be equal.
        let is_known = role.is_wholly_known() && condition.is_wholly_known();
        let key = (sort_key(&role), order, (!is_known).then_some(index));
        let (.., members) = by_key.entry(key).or_insert((role, condition, Vec::new()));
        members.extend(elements(&member(binding, "members")));
    }
    let known = by_key.into_values().map(|(role, condition, mut members)| {
        members.sort_by_cached_key(sort_key);
        object([
            ("condition", condition),
            ("members", Constant::tuple(members)),
            ("role", role),
        ])
    });
    Constant::tuple(known.chain(unknown).collect())
}

fn each_block(blocks: &Constant, mut make: impl FnMut(&Constant) -> Constant) -> Vec<Constant> {
    let made = elements(blocks).into_iter().map(|block| match block {
        Constant::Unknown(..) => Constant::UNKNOWN,
        _ => make(&block),
    });
    made.collect()
}

fn object<const N: usize>(members: [(&str, Constant); N]) -> Constant {
    let members = members.into_iter().filter(|(_, value)| !is_empty(value));
    Constant::object(members.map(|(name, it)| (name.into(), it)).collect())
}
