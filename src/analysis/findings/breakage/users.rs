//! What uses the objects that a plan destroys: by the IDs that others hold, or else by the graph.

use foldhash::{HashMap, HashSet};

use super::departures::handles;
use super::kinds::{self, Role};
use super::plain;
use crate::address::Mode;
use crate::analysis::graph::Dependencies;
use crate::error::Result;
use crate::model::{Action, Change, Plan};
use crate::parallel;
use crate::value::Value;

/// Lists that the provider fills in from other resources, unless the plan changes them.
const MIRRORS: [&str; 7] = [
    "route",
    "subnet",
    "subnets",
    "users",
    "route_table_ids",
    "target_group_arns",
    "load_balancers",
];

#[derive(Clone)]
pub struct User<'p> {
    pub address: &'p str,
    pub type_name: &'p str,
    pub action: Action,
    /// It will still have the old ID after the apply.
    pub still_holds: bool,
}

/// For each of the objects, in their order. An output of the root module counts, with the type `output`.
pub fn find<'p>(plan: &'p Plan, used: &[&Change]) -> Result<Vec<Vec<User<'p>>>> {
    let mut users = vec![Vec::new(); used.len()];
    if used.is_empty() {
        return Ok(users);
    }
    let numbered = used.iter().zip(0..);
    let names = numbered.flat_map(|(it, at)| own_names(it).map(move |name| (plain(name), at)));
    let names: HashMap<&str, usize> = names.collect();
    let objects = Vec::from_iter(plan.objects().filter(|it| {
        it.mode() == Mode::Managed
            && it.deposed().is_none()
            && it.action() != Action::Create
            && needs_what_it_names(it.type_name())
    }));
    let held = parallel::map(objects.len(), |at| {
        let change = objects[at].change()?;
        let (mut before, mut after) = Default::default();
        for (name, old, new) in change.before().pairs(change.after()) {
            let is_mirror = MIRRORS.contains(&name)
                && (name != "subnets" || change.type_name().starts_with("azurerm_"));
            // A Kubernetes service and its deployment have the same ID.
            let is_own = name == "id" || name.starts_with("tags");
            if !(is_own || is_mirror && old == new) {
                old.inspect(|it| collect(it, &names, &mut before));
                new.inspect(|it| collect(it, &names, &mut after));
            }
        }
        Ok(Vec::from_iter(
            before.iter().map(|it| (*it, after.contains(it))),
        ))
    })?;
    let user = |at: usize, still_holds| User {
        address: objects[at].address(),
        type_name: objects[at].type_name(),
        action: objects[at].action(),
        still_holds,
    };
    for (holder, held) in held.into_iter().enumerate() {
        for (at, still_holds) in held {
            if objects[holder].address() != used[at].address() {
                users[at].push(user(holder, still_holds));
            }
        }
    }
    // A reference to `aws_subnet.a[*]` leads to every instance, so the graph comes second. Whatever
    // uses an object that is replaced must change with it.
    let mut graph = None;
    for (change, users) in used.iter().zip(&mut users) {
        if users.is_empty() && change.action().replaces() {
            let (dependencies, changing) = graph.get_or_insert_with(|| {
                let changing = objects
                    .iter()
                    .zip(0..)
                    .filter(|it| !it.0.action().is_idle());
                let changing = changing.map(|(it, at)| (it.address(), at));
                (Dependencies::new(plan), HashMap::from_iter(changing))
            });
            let dependents = dependencies.dependents(change.address()).into_iter();
            users.extend(dependents.filter_map(|it| Some(user(*changing.get(it)?, false))));
        }
    }
    for (address, delta) in plan.outputs().filter(|it| it.1.action() != Action::Delete) {
        let mut held = HashSet::default();
        collect(delta.before(), &names, &mut held);
        for at in held {
            users[at].push(User {
                address,
                type_name: "output",
                action: Action::Update,
                still_holds: false,
            });
        }
    }
    Ok(users)
}

/// A NAT gateway shows the public address that it uses, which is another object's.
fn own_names<'c>(change: &'c Change) -> impl Iterator<Item = &'c str> {
    let old = change.before();
    let is_address = kinds::of(change.type_name())
        .iter()
        .any(|it| it.role == Role::Address);
    let borrowed = ["public_ip", "private_ip", "ip_address"].map(|name| old.text_at(name));
    handles(old).filter(move |it| is_address || !borrowed.contains(it))
}

/// An ACL lists the subnets that it guards, and loses nothing with one of them.
fn needs_what_it_names(type_name: &str) -> bool {
    !["network_acl", "flow_log", "_validation", "_alarm", "_tag"]
        .iter()
        .any(|it| type_name.contains(it))
}

fn collect(value: &Value, names: &HashMap<&str, usize>, found: &mut HashSet<usize>) {
    match value {
        Value::String(text) => found.extend(names.get(plain(text))),
        Value::Array(elements) => elements.iter().for_each(|it| collect(it, names, found)),
        Value::Object(members) => members.iter().for_each(|it| collect(&it.1, names, found)),
        _ => {}
    }
}
