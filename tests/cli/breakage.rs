//! The rules `outage` and `restart`.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::exposure::judged;

type Edit = (&'static str, Value, Value);

const NONE: [&str; 0] = [];

fn gone(address: &'static str, old: Value) -> Edit {
    (address, old, Value::Null)
}

fn made(address: &'static str, new: Value) -> Edit {
    (address, Value::Null, new)
}

fn kept(address: &'static str, object: Value) -> Edit {
    (address, object.clone(), object)
}

fn edited(address: &'static str, old: Value, edits: Value) -> Edit {
    let mut new = old.clone();
    new.as_object_mut()
        .unwrap()
        .extend(edits.as_object().unwrap().clone());
    (address, old, new)
}

/// Beside a network that stays, so that the plan is no teardown.
fn broken(edits: &[Edit]) -> Vec<String> {
    let mut found = judged(&[edits, &[kept("aws_vpc.main", json!({"id": "vpc-1"}))]].concat());
    found.retain(|it| matches!(it.split(' ').nth(1), Some("outage" | "restart")));
    found
}

fn subnet() -> Value {
    json!({"id": "subnet-1", "vpc_id": "vpc-1", "cidr_block": "10.0.1.0/24"})
}

#[test]
fn a_subnet_matters_to_what_stays() {
    let old = gone("aws_subnet.a", subnet());
    let machine = json!({"id": "i-1", "subnet_id": "subnet-1"});
    assert_eq!(
        broken(&[old.clone(), kept("aws_instance.api", machine.clone())]),
        ["medium outage a: The subnet is destroyed. It will still be named by aws_instance.api."]
    );
    assert_eq!(
        broken(&[old.clone(), gone("aws_instance.api", machine)]),
        ["low outage a: The subnet is destroyed, with all that uses it here."]
    );
    assert_eq!(broken(&[old.clone(), made("aws_subnet.b", subnet())]), NONE);
    assert_eq!(judged(&[old]), NONE);
}

#[test]
fn a_public_address_is_high_unless_its_users_go() {
    let address = gone(
        "aws_eip.a",
        json!({"id": "eipalloc-1", "public_ip": "192.0.2.1"}),
    );
    let user = json!({"id": "eipassoc-1", "allocation_id": "eipalloc-1"});
    assert_eq!(
        broken(std::slice::from_ref(&address)),
        ["high outage a: The public address 192.0.2.1 is released, and can't be had back."]
    );
    assert_eq!(
        broken(&[address, gone("aws_eip_association.a", user)]),
        ["low outage a: The public address is released, and what used it goes too."]
    );
    let internal = json!({"address": "10.0.0.1", "address_type": "INTERNAL"});
    assert_eq!(broken(&[gone("google_compute_address.a", internal)]), NONE);
}

#[test]
fn a_route_goes_or_is_repointed() {
    let route = json!({"route_table_id": "rtb-1", "destination_cidr_block": "0.0.0.0/0", "nat_gateway_id": "nat-1"});
    let old = gone("aws_route.a", route.clone());
    let table =
        json!({"id": "rtb-1", "route": [{"cidr_block": "0.0.0.0/0", "nat_gateway_id": "nat-1"}]});
    assert_eq!(
        broken(&[old.clone(), kept("aws_route_table.t", table.clone())]),
        ["medium outage a: The route to 0.0.0.0/0 is destroyed."]
    );
    assert_eq!(
        broken(&[old.clone(), gone("aws_route_table.t", table.clone())]),
        NONE
    );
    assert_eq!(broken(&[old, made("aws_route.b", route.clone())]), NONE);
    assert_eq!(
        broken(&[edited(
            "aws_route.a",
            route,
            json!({"nat_gateway_id": "nat-2"})
        )]),
        ["medium outage a: The route to 0.0.0.0/0 is repointed from nat-1 to nat-2."]
    );
    assert_eq!(
        broken(&[edited("aws_route_table.t", table, json!({"route": []}))]),
        ["medium outage t: The route to 0.0.0.0/0 will no longer exist."]
    );
}

#[test]
fn a_record_matters_if_clients_follow_it() {
    let record = |kind| json!({"managed_zone": "z", "name": "a.example.", "type": kind, "rrdatas": ["192.0.2.1"]});
    let address = "google_dns_record_set.a";
    assert_eq!(
        broken(&[gone(address, record("A"))]),
        ["medium outage a: The DNS record a.example is destroyed."]
    );
    assert_eq!(broken(&[gone(address, record("TXT"))]), NONE);
    assert_eq!(
        broken(&[edited(
            address,
            record("A"),
            json!({"rrdatas": ["192.0.2.1", "192.0.2.2"]})
        )]),
        NONE
    );
}

#[test]
fn lost_traffic_is_an_outage_and_tightening_is_none() {
    let rule = |port: u16, range: &str| json!({"security_group_id": "sg-1", "ip_protocol": "tcp", "from_port": port, "to_port": port, "cidr_ipv4": range});
    let address = "aws_vpc_security_group_ingress_rule.a";
    let old = gone(address, rule(5432, "10.0.0.0/8"));
    assert_eq!(
        broken(std::slice::from_ref(&old)),
        ["medium outage a: Ingress is no longer allowed from 10.0.0.0/8 to port 5432."]
    );
    assert_eq!(
        broken(&[old, gone("aws_security_group.g", json!({"id": "sg-1"}))]),
        NONE
    );
    assert_eq!(broken(&[gone(address, rule(22, "0.0.0.0/0"))]), NONE);
    assert_eq!(
        broken(&[(address, rule(8080, "10.0.0.0/8"), rule(8080, "10.1.0.0/16"))]),
        NONE
    );
    assert_eq!(
        broken(&[(address, rule(443, "0.0.0.0/0"), rule(443, "10.0.0.0/8"))]),
        ["medium outage a: Ingress is no longer allowed from 0.0.0.0/0 to port 443."]
    );
    assert_eq!(
        broken(&[gone(
            "aws_vpc_security_group_egress_rule.a",
            rule(443, "0.0.0.0/0")
        )]),
        ["medium outage a: Egress is no longer allowed to 0.0.0.0/0 on port 443."]
    );
}

#[test]
fn updates_restart_or_stop() {
    let database = json!({"engine_version": "15.4", "apply_immediately": false});
    let version = |to| {
        broken(&[edited(
            "aws_db_instance.a",
            database.clone(),
            json!({"engine_version": to}),
        )])
    };
    assert_eq!(
        version("16.1"),
        [
            "medium restart a: engine_version changes from 15.4 to 16.1, which restarts the database in its next maintenance window."
        ]
    );
    assert_eq!(version("15"), NONE);
    assert_eq!(
        broken(&[edited(
            "azurerm_linux_virtual_machine.a",
            json!({"size": "B1"}),
            json!({"size": "B2"})
        )]),
        ["medium restart a: size changes from B1 to B2, which stops and starts the machine."]
    );
    let replicas = |count| json!({"spec": [{"replicas": count}]});
    assert_eq!(
        broken(&[("kubernetes_deployment_v1.a", replicas("3"), replicas("0"))]),
        ["medium outage a: spec.replicas changes from 3 to 0, which leaves nothing running."]
    );
    assert_eq!(
        broken(&[("kubernetes_deployment_v1.a", replicas("3"), replicas("1"))]),
        NONE
    );
}

#[test]
fn an_address_that_stays_is_no_user_of_its_gateway() {
    let found = broken(&[
        gone(
            "aws_nat_gateway.a",
            json!({"id": "nat-1", "public_ip": "192.0.2.1"}),
        ),
        kept(
            "aws_eip.a",
            json!({"id": "eipalloc-1", "public_ip": "192.0.2.1"}),
        ),
    ]);
    assert_eq!(found, ["low outage a: The NAT gateway is destroyed."]);
}

#[test]
fn a_load_balancer_matters_unless_its_records_go() {
    let balancer = gone(
        "aws_lb.a",
        json!({"arn": "arn:lb", "name": "web", "dns_name": "web.elb.example"}),
    );
    let listener = gone(
        "aws_lb_listener.l",
        json!({"load_balancer_arn": "arn:lb", "port": 443}),
    );
    let record = json!({"zone_id": "Z1", "name": "a.example", "type": "A", "alias": [{"name": "web.elb.example"}]});
    assert_eq!(
        broken(&[balancer.clone(), listener.clone()]),
        ["medium outage a: The load balancer is destroyed."]
    );
    let found = broken(&[balancer, listener, gone("aws_route53_record.r", record)]);
    assert!(
        found.len() == 2 && found.iter().all(|it| it.starts_with("low")),
        "{found:?}"
    );
}
