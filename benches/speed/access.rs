//! Plans that add access, for the findings to compare.

use std::ops::Range;

use serde_json::{Value, json};

use crate::plan::{Plan, Thing};

fn plan_of(type_name: &'static str, sides: impl Iterator<Item = [Value; 2]>) -> Plan {
    let sides = Vec::from_iter(sides);
    let count = sides.len();
    let mut plan = Plan::new(format!(
        "resource \"{type_name}\" \"a\" {{\nprovider = bench\ncount = {count}\n}}\n"
    ));
    for (at, [before, after]) in sides.into_iter().enumerate() {
        plan.add(Thing {
            type_name: Some(type_name),
            name: "a".into(),
            index: Some(at),
            before,
            after,
            ..Thing::default()
        });
    }
    plan
}

fn role_policy(role: usize, buckets: Range<usize>) -> Value {
    let statements = buckets.map(|at| {
        let bucket = format!("arn:aws:s3:::bucket-{at}/*");
        json!({"Action": ["s3:GetObject", "s3:PutObject"], "Effect": "Allow", "Resource": bucket})
    });
    let policy = json!({"Statement": Value::from_iter(statements), "Version": "2012-10-17"});
    json!({"id": format!("role-{role}:a"), "name": "a", "policy": policy.to_string(), "role": format!("role-{role}")})
}

/// One role, of whose statements half are new.
pub fn statements(size: usize, revision: usize) -> Plan {
    let sides = [0, size / 2 + revision].map(|first| role_policy(0, first..first + size));
    plan_of("aws_iam_role_policy", [sides].into_iter())
}

/// Each role gains buckets of its own.
pub fn holders(size: usize, revision: usize) -> Plan {
    let sides = |at| [1, 1 + revision].map(|more| role_policy(at, at..at + more));
    plan_of("aws_iam_role_policy", (0..size).map(sides))
}

/// Each rule of one group gets more ports.
pub fn firewall_rules(size: usize, revision: usize) -> Plan {
    let rule = |at: usize, more: usize| {
        let (cidr, port) = (format!("10.{}.{}.0/24", at / 256, at % 256), 1024 + at);
        json!({
            "cidr_ipv4": cidr, "from_port": port, "id": format!("sgr-{at}"), "ip_protocol": "tcp",
            "security_group_id": "sg-1", "to_port": port + more,
        })
    };
    plan_of(
        "aws_vpc_security_group_ingress_rule",
        (0..size).map(|at| [rule(at, 0), rule(at, revision)]),
    )
}
