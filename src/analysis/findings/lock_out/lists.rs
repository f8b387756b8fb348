//! Resources that own a whole list, such as a policy's holders or a security group's rules.

use foldhash::{HashMap, HashSet};

use super::table::{ATTACHMENT, Authority, LISTS, List, Part};
use super::{LastApplied, fight, finding};
use crate::analysis::findings::fates::{Fates, last_part};
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::analysis::findings::sentence::{quote, quotes, sentence};
use crate::analysis::findings::values::{each, is_opaque, texts};
use crate::analysis::findings::{Judgement, Severity};
use crate::analysis::graph::Graph;
use crate::error::Result;
use crate::model::{Action, Change, Plan};
use crate::value::Value;

/// The resources that manage single entries of a list, by the name of the list's object.
type Parts<'c> = HashMap<&'c str, Vec<(&'c Change<'c>, &'static Part)>>;

pub fn judge(infrastructure: &Infrastructure, applied: &LastApplied) -> Result<Vec<Judgement>> {
    let present: HashSet<_> = infrastructure
        .plan
        .objects()
        .map(|it| it.type_name())
        .collect();
    let lists = LISTS.iter().filter(|list| {
        let has_parts = list.parts.iter().any(|it| present.contains(it.type_name));
        list.types.split(' ').any(|it| present.contains(it))
            && (has_parts || list.authority != Authority::Inline)
    });
    let lists = Vec::from_iter(lists);
    if lists.is_empty() {
        return Ok(Vec::new());
    }
    let changes = infrastructure.of_types(|name| {
        lists.iter().any(|list| {
            list.is_in(name)
                || list.target_type == name
                || list.parts.iter().any(|it| it.type_name == name)
        })
    })?;
    let fates = Fates::of(infrastructure, |name| {
        let is_holder = ["aws_iam_role", "aws_iam_user", "aws_iam_group"].contains(&name);
        lists
            .iter()
            .any(|it| it.target_type == name || is_holder && it.authority == Authority::Adopting)
    })?;
    let mut judge = Judge {
        applied,
        fates,
        inline: Vec::new(),
        found: Vec::new(),
    };
    for list in lists {
        judge.list(list, &changes)?;
    }
    judge.keep_declared(infrastructure.plan);
    // An attachment has three lists, and says the same of each when it is created.
    let mut seen = HashSet::default();
    judge
        .found
        .retain(|it| seen.insert((it.address.clone(), it.sentence.clone())));
    Ok(judge.found)
}

struct Judge<'j, 'p, 'a> {
    applied: &'j LastApplied<'p, 'a>,
    fates: Fates,
    /// Fights that are real only if the configuration sets the list.
    inline: Vec<Judgement>,
    found: Vec<Judgement>,
}

impl List {
    fn is_in(&self, type_name: &str) -> bool {
        self.types.split(' ').any(|it| it == type_name)
    }

    fn targets<'v>(&self, object: &'v Value) -> impl Iterator<Item = &'v str> {
        self.target.split(' ').flat_map(|it| texts(object.at(it)))
    }

    fn target<'v>(&self, object: &'v Value) -> &'v str {
        self.targets(object).next().unwrap_or_default()
    }
}

impl Part {
    fn is(&self, change: &Change) -> bool {
        change.type_name() == self.type_name
            && self
                .only_if
                .is_none_or(|(name, wanted)| match change.after().at(name) {
                    Value::String(text) => &**text == wanted,
                    flag => flag.is_true().to_string() == wanted,
                })
    }

    /// `None` if they are not known.
    fn keys(&self, object: &Value) -> Option<Vec<String>> {
        let mut keys = Vec::new();
        for value in self.keys.split_whitespace().map(|it| object.at(it)) {
            (!each(value).iter().any(is_opaque)).then_some(())?;
            scalars(value, &mut keys);
        }
        Some(keys)
    }
}

fn scalars(value: &Value, out: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.is_empty() => out.push(text.to_string()),
        // For all ports, one resource has -1 where another has 0.
        Value::Int(number @ 1..) => out.push(number.to_string()),
        Value::Array(elements) => elements.iter().for_each(|it| scalars(it, out)),
        Value::Object(members) => members.iter().for_each(|(_, it)| scalars(it, out)),
        _ => {}
    }
}

/// The scalars of each entry. A list of names is one entry, since a part may manage several.
fn entries(list: &Value) -> Vec<HashSet<String>> {
    let is_of_names = each(list).iter().all(|it| it.as_str().is_some());
    let entries = if is_of_names && !list.is_blank() {
        std::slice::from_ref(list)
    } else {
        each(list)
    };
    let entry = |entry| {
        let mut all = Vec::new();
        scalars(entry, &mut all);
        HashSet::from_iter(all)
    };
    entries.iter().map(entry).collect()
}

fn has(entry: &HashSet<String>, keys: &[String]) -> bool {
    keys.iter().all(|key| entry.contains(key))
}

/// The name of each entry.
fn names<'v>(list: &'v Value) -> impl Iterator<Item = &'v str> {
    let all = each(list)
        .iter()
        .filter_map(|it| it.as_str().or(it.at("name").as_str()));
    all.filter(|it| !it.is_empty())
}

impl Judge<'_, '_, '_> {
    fn list<'c>(&mut self, list: &'static List, changes: &'c [Change<'c>]) -> Result<()> {
        let (mut parts, mut targets, mut had_owner) =
            (Parts::default(), HashMap::default(), HashSet::default());
        for change in changes {
            for part in list.parts.iter().filter(|it| it.is(change)) {
                for target in texts(change.after().at(part.target)) {
                    parts.entry(target).or_default().push((change, part));
                }
            }
            if change.type_name() == list.target_type {
                targets.extend(["name", "arn"].map(|it| (change.before().text_at(it), change)));
            } else if list.is_in(change.type_name()) {
                had_owner.insert(list.target(change.before()));
            }
        }
        for owner in changes.iter().filter(|it| list.is_in(it.type_name())) {
            let own = list.targets(owner.after()).collect::<HashSet<_>>();
            let mut own =
                Vec::from_iter(own.iter().filter_map(|it| parts.get(it)).flatten().copied());
            own.sort_by_key(|it| it.0.address());
            if self.fights(list, owner, &own) || list.authority == Authority::Inline {
                continue;
            }
            let target = list.target(owner.after());
            if owner.action().creates() && !had_owner.contains(target) {
                self.takes_over(list, owner, targets.get(target).copied());
            }
            if !owner.before().is_null() && !owner.action().is_idle() {
                self.evicts(list, owner, &parts)?;
            }
        }
        Ok(())
    }

    /// Whether another resource manages an entry that the owner's list lacks.
    fn fights(&mut self, list: &List, owner: &Change, parts: &[(&Change, &Part)]) -> bool {
        let (old, new) = (
            owner.before().at(list.attribute),
            owner.after().at(list.attribute),
        );
        let is_inline = list.authority == Authority::Inline;
        if parts.is_empty() || each(new).iter().any(is_opaque) || is_inline && new.is_null() {
            return false;
        }
        let is_written = owner.action().creates() || entries(old) != entries(new);
        let listed = entries(new);
        // A new object's `id` may turn out to be the name by which the other resource calls it.
        let is_id = |key: &String| !is_inline && key.ends_with(".id}");
        let has_ids = listed.iter().flatten().any(is_id);
        let own_group = owner.after().text_at("resource_group_name");
        let parts = parts.iter().filter(|(it, _)| {
            let group = it.after().text_at("resource_group_name");
            it.address() != owner.address() && (group.is_empty() || group == own_group)
        });
        let parts = Vec::from_iter(parts.map(|(it, part)| (*it, part.keys(it.after()))));
        let rivals = parts.iter().filter(|(change, keys)| {
            (is_written || change.action().creates())
                && match keys {
                    Some(keys) if keys.is_empty() && !is_inline => false,
                    Some(keys) => {
                        !has_ids
                            && !keys.iter().any(is_id)
                            && !listed.iter().any(|it| has(it, keys))
                    }
                    None => is_inline,
                }
        });
        let rivals = Vec::from_iter(rivals.map(|it| it.0));
        if rivals.is_empty() {
            return false;
        }
        let is_at_once = is_written
            && rivals.iter().any(|it| !it.action().creates())
            && (owner.action() == Action::Update || list.authority == Authority::Exclusive);
        let judgement = fight(owner, list.attribute, &rivals, is_at_once);
        if !is_inline || is_written && !owner.action().creates() {
            self.found.push(judgement);
            return true;
        }
        // A `dynamic` block may make no entry, and then the list is only a reflection.
        let is_own = |entry| {
            !parts
                .iter()
                .any(|(_, keys)| keys.as_ref().is_some_and(|it| has(entry, it)))
        };
        if is_written || listed.iter().any(is_own) {
            self.inline.push(judgement);
        }
        true
    }

    fn keep_declared(&mut self, plan: &Plan) {
        if self.inline.is_empty() {
            return;
        }
        let inline = std::mem::take(&mut self.inline);
        let mut numbers = HashMap::default();
        for judgement in &inline {
            let next = numbers.len();
            numbers.entry(&*judgement.address).or_insert(next);
        }
        let mut instances = Vec::from_iter(numbers.iter().map(|(address, at)| (*at, *address)));
        instances.sort_unstable();
        let graph = Graph::new(&plan.configuration, plan.extension.as_ref(), instances);
        let declared = inline.iter().filter(|it| {
            let attribute = it.attribute.as_deref().unwrap_or_default();
            graph
                .declaration(numbers[&*it.address])
                .is_some_and(|block| {
                    let mut ignored = block
                        .source
                        .iter()
                        .flat_map(|it| &it.lifecycle.ignore_changes);
                    block.sets(attribute) && !ignored.any(|it| it == attribute || it == "*")
                })
        });
        self.found.extend(declared.cloned());
    }

    /// A new owner of an existing object's list. `object` is that object, if the plan has it.
    fn takes_over(&mut self, list: &List, owner: &Change, object: Option<&Change>) {
        let target = owner.after().text_at(list.target);
        if target.is_empty() || self.fates.is_created(target, |it| it == list.target_type) {
            return;
        }
        // A role tells its policies, and a policy whether anybody has it.
        let current = object
            .map(Change::before)
            .and_then(|it| match list.attribute {
                "policy_arns" => it.get("managed_policy_arns"),
                "policy_names" => it.get("inline_policy"),
                _ => (it.at("attachment_count").as_i64() == Some(0)).then_some(&Value::Null),
            });
        let (new, target) = (owner.after().at(list.attribute), quote(last_part(target)));
        let said = match current.filter(|_| new.is_wholly_known()) {
            Some(current) => {
                let kept: HashSet<_> = names(new).collect();
                let lost = Vec::from_iter(
                    names(current)
                        .filter(|it| !kept.contains(it))
                        .map(last_part),
                );
                if lost.is_empty() {
                    return;
                }
                sentence!(
                    "{} loses {}, since this list is exclusive.",
                    target,
                    quotes(lost)
                )
            }
            None if list.types == ATTACHMENT => sentence!(
                "It is exclusive: a later apply detaches {} from every role, user and group that it doesn't list.",
                target
            ),
            None if list.authority == Authority::Adopting => {
                sentence!(
                    "It is exclusive: a later apply removes every member of {} that it doesn't list.",
                    target
                )
            }
            None => sentence!(
                "It is exclusive: {} loses whatever it has that is not listed here.",
                target
            ),
        };
        let mut judgement = finding(owner, Severity::Medium, list.target, said);
        judgement
            .quoted
            .extend(object.map(|it| it.address().into()));
        self.found.push(judgement);
    }

    /// Entries go that a refresh found, or that another resource still manages.
    fn evicts(&mut self, list: &List, owner: &Change, parts: &Parts) -> Result<()> {
        let (target, new) = (
            list.target(owner.before()),
            owner.after().at(list.attribute),
        );
        let is_left = owner.after().is_null() || list.target(owner.after()) != target;
        if is_left && list.authority == Authority::Exclusive
            || !is_left && each(new).iter().any(is_opaque)
            || self.fates.is_destroyed(target, |it| it == list.target_type)
        {
            return Ok(());
        }
        let applied = self.applied.of(owner)?;
        let mut expected: HashSet<_> = names(applied.at(list.attribute)).collect();
        let mut kept: HashSet<_> = names(new).filter(|_| !is_left).collect();
        for (change, part) in parts.get(target).into_iter().flatten() {
            for name in texts(change.after().at(part.keys)) {
                // A new resource attaches it again. One that stays doesn't know that it must.
                match change.action().creates() {
                    true => kept.insert(name),
                    false => expected.remove(name),
                };
            }
        }
        let lost = names(owner.before().at(list.attribute)).filter(|name| {
            !kept.contains(name)
                && !expected.contains(name)
                && !self.fates.is_destroyed(name, |_| true)
        });
        let lost = Vec::from_iter(lost.map(last_part));
        if !lost.is_empty() {
            let (verb, target) = (
                if lost.len() == 1 { "loses" } else { "lose" },
                quote(last_part(target)),
            );
            let said = match list.authority {
                Authority::Adopting => sentence!(
                    "{} {} {} {}, which came from elsewhere: this resource is exclusive.",
                    quotes(lost),
                    verb,
                    if list.types == ATTACHMENT {
                        "the policy"
                    } else {
                        "the group"
                    },
                    target
                ),
                _ => sentence!(
                    "{} loses {}, which came from elsewhere: this list is exclusive.",
                    target,
                    quotes(lost)
                ),
            };
            self.found
                .push(finding(owner, Severity::Medium, list.attribute, said));
        }
        Ok(())
    }
}
