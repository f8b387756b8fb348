//! All that a plan destroys, to tell what is left without something from what goes with it.

use foldhash::{HashMap, HashSet};

use super::{kinds, plain, values_at};
use crate::address::{Mode, ResourceAddress};
use crate::analysis::findings::loss::is_abandoned;
use crate::analysis::findings::types::ends_with_words;
use crate::error::Result;
use crate::model::{Action, Change, Plan};
use crate::parallel;
use crate::value::Value;

/// What other objects hold of one that they use.
const HANDLES: &str = "id arn self_link dns_name public_ip private_ip public_dns ip_address address \
                       network_interface.access_config.nat_ip";
/// Objects of these types are also known by their names.
const NAMED: &str = "zone network router namespace route_table resource_group server";
const WORKLOADS: &str = "aws_instance ecs_service autoscaling_group lambda_function compute_instance \
                         instance_group_manager cloud_run_service cloud_run_v2_service virtual_machine \
                         scale_set web_app kubernetes_deployment stateful_set daemon_set daemonset helm_release";

pub struct Departures {
    /// What names each object that is destroyed or replaced, and whether it is replaced.
    names: HashMap<String, bool>,
    /// The module instances in which nothing is left to serve. The root is `""`.
    retired: HashSet<String>,
    /// No managed object is left.
    pub is_total: bool,
}

#[derive(Default)]
struct Remains {
    any: bool,
    workload: bool,
    loses_workload: bool,
}

impl Departures {
    pub fn new(plan: &Plan) -> Result<Self> {
        let mut modules: HashMap<&str, Remains> = HashMap::default();
        let (mut going, mut workloads) = (Vec::new(), HashMap::default());
        let managed = plan.objects().filter(|it| it.mode() == Mode::Managed);
        for object in managed.filter(|it| it.deposed().is_none()) {
            let (name, stays) = (object.type_name(), object.action() != Action::Delete);
            let is_workload = *workloads
                .entry(name)
                .or_insert_with(|| is_among(name, WORKLOADS));
            let address = ResourceAddress::parse(object.address());
            let remains = modules
                .entry(address.map_or("", |it| it.module.text()))
                .or_default();
            remains.any |= stays;
            remains.workload |= is_workload && stays;
            remains.loses_workload |= is_workload && !stays;
            going.extend(object.action().deletes().then_some(object));
        }
        let mut names = HashMap::default();
        for change in parallel::map(going.len(), |at| going[at].change())? {
            let (old, type_name) = (change.before(), change.type_name());
            // Azure gives an association the ID of the object that it is set on.
            if is_abandoned(old) || kinds::is_link(type_name) {
                continue;
            }
            let name = is_among(type_name, NAMED).then(|| old.text_at("name"));
            let name = name.or(type_name
                .contains("subnet")
                .then(|| old.text_at("cidr_block")));
            for name in handles(old).chain(name).filter(|it| !it.is_empty()) {
                names.insert(plain(name).into(), change.action().replaces());
            }
        }
        let retired = modules
            .iter()
            .filter(|(_, it)| !it.any || it.loses_workload && !it.workload);
        Ok(Self {
            names,
            retired: retired.map(|(&module, _)| module.into()).collect(),
            is_total: modules.values().all(|it| !it.any),
        })
    }

    /// Whether the object with this ID, address or name is destroyed or replaced.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(plain(name.trim_end_matches("/32")))
    }

    /// The same, and nothing takes its place at its address.
    pub fn has_for_good(&self, name: &str) -> bool {
        self.names.get(plain(name)) == Some(&false)
    }

    /// Whether it is destroyed with its whole module, or with the last workload there.
    pub fn retires(&self, change: &Change) -> bool {
        change.action() == Action::Delete && self.retired.contains(change.module())
    }
}

pub fn handles<'v>(object: &'v Value) -> impl Iterator<Item = &'v str> {
    let values = HANDLES
        .split_whitespace()
        .flat_map(|it| values_at(object, it));
    values.filter_map(Value::as_str).filter(|it| !it.is_empty())
}

fn is_among(type_name: &str, endings: &str) -> bool {
    endings
        .split_whitespace()
        .any(|it| ends_with_words(type_name, it))
}
