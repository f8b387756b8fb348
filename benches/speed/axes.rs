//! The plans to measure. Each grows along one axis.

use serde_json::{Value, json};

use crate::access;
use crate::encode::UNKNOWN;
use crate::plan::{Plan, Thing};

pub struct Axis {
    pub name: &'static str,
    /// The smaller of the two sizes.
    pub size: usize,
    /// Takes a size and a revision. Revisions 1 and 2 plan other values, for `diff` to find.
    pub build: fn(usize, usize) -> Plan,
}

const fn axis(name: &'static str, size: usize, build: fn(usize, usize) -> Plan) -> Axis {
    Axis { name, size, build }
}

#[rustfmt::skip]
pub const AXES: &[Axis] = &[
    axis("resources", 1000, resources),
    axis("declarations", 300, declarations),
    axis("module-instances", 500, module_instances),
    axis("module-calls", 300, module_calls),
    axis("state", 1000, state),
    axis("drift", 500, drift),
    axis("drift-in-value", 2000, drift_in_value),
    axis("list-edited", 5000, |n, r| one(list, n, edited(n, r))),
    axis("list-rewritten", 5000, |n, r| one(list, n, rewritten(n, r))),
    axis("list-shuffled", 5000, |n, r| one(list, n, shuffled(n, r))),
    axis("set-edited", 5000, |n, r| one(set, n, edited(n, r))),
    axis("set-rewritten", 5000, |n, r| one(set, n, rewritten(n, r))),
    axis("blocks-edited", 2000, |n, r| one(blocks, n, edited(n, r))),
    axis("blocks-rewritten", 1000, |n, r| one(blocks, n, rewritten(n, r))),
    axis("map-edited", 5000, |n, r| one(map, n, edited(n, r))),
    axis("map-rewritten", 5000, |n, r| one(map, n, rewritten(n, r))),
    axis("heredoc-edited", 5000, |n, r| one(heredoc, n, edited(n, r))),
    axis("heredoc-rewritten", 5000, |n, r| one(heredoc, n, rewritten(n, r))),
    axis("heredoc-shuffled", 5000, |n, r| one(heredoc, n, shuffled(n, r))),
    axis("line-edited", 5000, |n, r| one(line, n, edited(n, r))),
    axis("line-rewritten", 5000, |n, r| one(line, n, rewritten(n, r))),
    axis("policy-edited", 1000, |n, r| one(policy, n, edited(n, r))),
    axis("policy-rewritten", 1000, |n, r| one(policy, n, rewritten(n, r))),
    axis("forcing-paths", 2000, forcing_paths),
    axis("marks", 1000, marks),
    axis("secrets", 300, secrets),
    axis("secrets-in-string", 500, secrets_in_string),
    axis("cascade-chain", 300, cascade_chain),
    axis("cascade-fan", 500, cascade_fan),
    axis("infer-chain", 2000, chain_of_locals),
    axis("infer-fan", 500, fan_out),
    axis("infer-variables", 1000, many_variables),
    axis("infer-modules", 4, through_modules),
    axis("access-statements", 50, access::statements),
    axis("access-holders", 500, access::holders),
    axis("access-firewall", 500, access::firewall_rules),
    axis("depth-value", 4, value_depth),
    axis("depth-document", 4, document_depth),
    axis("depth-module", 4, module_depth),
];

/// Numbers that look random, and are the same on every run.
fn scatter(number: usize) -> u64 {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn token(number: usize) -> String {
    format!("{:016x}", scatter(number))
}

fn thing(name: &str, index: Option<usize>, before: Value, after: Value) -> Thing {
    Thing {
        name: name.into(),
        index,
        before,
        after,
        ..Thing::default()
    }
}

fn resource(name: &str, body: &str) -> String {
    format!("resource \"bench_thing\" \"{name}\" {{\n{body}\n}}\n")
}

fn counted(count: usize) -> String {
    resource(
        "a",
        &format!("count = {count}\nname = \"thing-${{count.index}}\""),
    )
}

fn rule(number: usize) -> Value {
    let cidr = format!("10.{}.{}.0/24", number / 256 % 256, number % 256);
    json!({"cidrs": [cidr], "description": format!("rule {number}"), "port": number % 65536})
}

fn statement(number: usize) -> Value {
    let bucket = format!("arn:aws:s3:::bucket-{number}/*");
    json!({"Action": ["s3:GetObject", "s3:PutObject"], "Effect": "Allow", "Resource": bucket})
}

fn server(number: usize, revision: usize) -> Value {
    let policy = json!({"Statement": [statement(number + revision)], "Version": "2012-10-17"});
    json!({
        "id": format!("thing-{}", token(number)),
        "items": ["zone-a", "zone-b", "zone-c"],
        "members": [format!("group-{}", number % 7), "group-all"],
        "name": format!("thing-{number}"),
        "password": number.is_multiple_of(10).then(|| token(number + (1 << 30))),
        "rule": [rule(22), rule(443 + revision), rule(8080)],
        "size": 20 + revision,
        "tags": {"Name": format!("thing-{number}"), "Release": format!("v{revision}"), "Team": "web"},
        "text": policy.to_string(),
    })
}

/// One of a mix: of ten, four are updated, three stay, and one each is created, replaced and destroyed.
fn mixed(number: usize, revision: usize) -> Thing {
    let (before, mut after) = (server(number, 0), server(number, revision));
    if matches!(number % 10, 7 | 8) {
        after["id"] = json!(UNKNOWN);
    }
    match number % 10 {
        0..4 => thing("a", None, before, after),
        4..7 => thing("a", None, before.clone(), before),
        7 => thing("a", None, Value::Null, after),
        8 => Thing {
            forcing: vec![json!(["size"])],
            ..thing("a", None, before, after)
        },
        _ => thing("a", None, before, Value::Null),
    }
}

fn resources(size: usize, revision: usize) -> Plan {
    let mut plan = Plan::new(counted(size));
    for at in 0..size {
        plan.add(Thing {
            index: Some(at),
            ..mixed(at, revision)
        });
    }
    plan
}

/// Each resource is a block of its own, with a variable, a local and an output.
fn declarations(size: usize, revision: usize) -> Plan {
    let declare = |at: usize| {
        let previous = at.saturating_sub(1);
        format!(
            "variable \"v{at}\" {{ default = {at} }}\nlocals {{ l{at} = var.v{at} + var.v{previous} }}\n\
             output \"o{at}\" {{ value = bench_thing.r{at}.id }}\n{}",
            resource(
                &format!("r{at}"),
                &format!("size = local.l{at}\npassword = var.v{at}")
            )
        )
    };
    let mut plan = Plan::new((0..size).map(declare).collect::<String>());
    for at in 0..size {
        plan.add(Thing {
            name: format!("r{at}"),
            ..mixed(at, revision)
        });
    }
    plan
}

fn call(name: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\nsource = \"./{name}\"\n{arguments}\n}}\n")
}

fn module(body: &str) -> String {
    format!("variable \"size\" {{}}\noutput \"size\" {{ value = var.size }}\n{body}")
}

fn module_instances(size: usize, revision: usize) -> Plan {
    let mut plan = Plan::new(call("m", &format!("count = {size}\nsize = count.index")));
    plan.add_module("m", module(&resource("a", "size = var.size")));
    for at in 0..size {
        plan.add(Thing {
            module: format!("module.m[{at}]"),
            ..mixed(at, revision)
        });
    }
    plan
}

/// Each call has sources of its own, and takes the first one's output.
fn module_calls(size: usize, revision: usize) -> Plan {
    let argument = |at| {
        if at == 0 {
            "size = 1"
        } else {
            "size = module.m0.size"
        }
    };
    let calls = (0..size).map(|at| call(&format!("m{at}"), argument(at)));
    let mut plan = Plan::new(calls.collect::<String>());
    for at in 0..size {
        let source = module(&resource("a", &format!("size = var.size + {at}")));
        plan.add_module(&format!("m{at}"), source);
        plan.add(Thing {
            module: format!("module.m{at}"),
            ..mixed(at, revision)
        });
    }
    plan
}

/// One change in a large state.
fn state(size: usize, revision: usize) -> Plan {
    let mut plan = Plan::new(counted(size));
    for at in 0..size {
        let after = server(at, if at == 0 { revision } else { 0 });
        plan.add(thing("a", Some(at), server(at, 0), after));
    }
    plan
}

fn drift(size: usize, revision: usize) -> Plan {
    let mut plan = Plan::new(counted(size));
    for at in 0..size {
        plan.add(Thing {
            recorded: Some(server(at, revision)),
            relevant: vec![json!(["size"]), json!(["tags", "Release"])],
            ..thing("a", Some(at), server(at, 0), server(at, revision))
        });
    }
    plan
}

/// Every entry of one map drifts, is relevant, and is put back.
fn drift_in_value(size: usize, revision: usize) -> Plan {
    let (drifted, wanted) = (map(&rewritten(size, 0)), map(&rewritten(size, revision)));
    single(Thing {
        recorded: Some(wanted.clone()),
        relevant: tag_paths(size),
        ..thing("a", None, drifted, wanted)
    })
}

fn single(thing: Thing) -> Plan {
    let mut plan = Plan::new(resource("a", "name = \"a\""));
    plan.add(thing);
    plan
}

/// One resource with one long value, whose elements stand for the numbers up to `size` and then for `after`.
fn one(value: fn(&[usize]) -> Value, size: usize, after: Vec<usize>) -> Plan {
    single(thing("a", None, value(&rewritten(size, 0)), value(&after)))
}

/// Three changes, a move and an addition, far apart.
fn edited(size: usize, revision: usize) -> Vec<usize> {
    let mut numbers = rewritten(size, 0);
    for at in [revision, size / 2 + revision, size - revision] {
        numbers[at] += size;
    }
    numbers.swap(size / 4, size * 3 / 4);
    numbers.push(2 * size);
    numbers
}

fn rewritten(size: usize, revision: usize) -> Vec<usize> {
    (revision * size..(revision + 1) * size).collect()
}

/// The worst case of a list diff: the edited elements in a random order.
fn shuffled(size: usize, revision: usize) -> Vec<usize> {
    let mut numbers = edited(size, revision);
    numbers.sort_by_key(|number| scatter(number + revision));
    numbers
}

fn each<T, C: FromIterator<T>>(numbers: &[usize], element: impl Fn(usize) -> T) -> C {
    numbers.iter().copied().map(element).collect()
}

fn list(numbers: &[usize]) -> Value {
    json!({"items": each::<_, Value>(numbers, token)})
}

fn set(numbers: &[usize]) -> Value {
    let mut members: Vec<String> = each(numbers, token);
    members.sort();
    json!({"members": members})
}

fn blocks(numbers: &[usize]) -> Value {
    json!({"rule": each::<_, Value>(numbers, rule)})
}

fn tag(at: usize) -> String {
    format!("tag-{at:07}")
}

fn tag_paths(size: usize) -> Vec<Value> {
    (0..size).map(|at| json!(["tags", tag(at)])).collect()
}

fn map(numbers: &[usize]) -> Value {
    let entries = numbers.iter().enumerate();
    json!({"tags": entries.map(|(at, &number)| (tag(at), token(number))).collect::<Value>()})
}

/// Like a script, it has lines that occur many times.
fn heredoc(numbers: &[usize]) -> Value {
    let line = |number| match number % 10 {
        5 => "done\n".into(),
        _ => format!("install --package {} --quiet\n", token(number)),
    };
    json!({"text": each::<_, String>(numbers, line)})
}

fn line(numbers: &[usize]) -> Value {
    json!({"text": each::<_, String>(numbers, |number| token(number) + " ")})
}

fn policy(numbers: &[usize]) -> Value {
    let statements: Value = each(numbers, statement);
    json!({"text": json!({"Statement": statements, "Version": "2012-10-17"}).to_string()})
}

fn forcing_paths(size: usize, revision: usize) -> Plan {
    let [before, after] = [0, revision].map(|revision| map(&rewritten(size, revision)));
    single(Thing {
        forcing: tag_paths(size),
        ..thing("a", None, before, after)
    })
}

/// Every entry of a map and every element of a list is a secret, marked by itself.
fn marks(size: usize, revision: usize) -> Plan {
    let [before, after] = [rewritten(size, 0), edited(size, revision)]
        .map(|numbers| json!({"items": list(&numbers)["items"], "tags": map(&numbers)["tags"]}));
    let mut sensitive = tag_paths(size);
    sensitive.extend((0..size).map(|at| json!(["items", at])));
    single(Thing {
        sensitive,
        ..thing("a", None, before, after)
    })
}

/// Each resource has a secret that changes, and an unmarked copy of it.
fn secrets(size: usize, revision: usize) -> Plan {
    let mut plan = Plan::new(counted(size));
    for at in 0..size {
        let [before, after] = [0, revision].map(|revision| {
            let secret = token(revision * size + at);
            json!({"password": secret, "text": format!("connect --with {secret} --quiet")})
        });
        plan.add(thing("a", Some(at), before, after));
    }
    plan
}

/// One string has copies of many secrets, and as many that only their names give away.
fn secrets_in_string(size: usize, revision: usize) -> Plan {
    let [before, after] = [rewritten(size, 0), edited(size, revision)].map(|numbers| {
        let lines = |at| {
            format!(
                "use {}\nexport DB_PASSWORD={}\n",
                token(at),
                token(at + 3 * size)
            )
        };
        json!({"items": list(&numbers)["items"], "text": each::<_, String>(&numbers, lines)})
    });
    single(Thing {
        sensitive: vec![json!(["items"])],
        ..thing("a", None, before, after)
    })
}

fn replaced(name: &str, index: Option<usize>, new_name: &str, revision: usize) -> Thing {
    let after = json!({"id": UNKNOWN, "name": new_name, "size": revision});
    Thing {
        forcing: vec![json!(["name"])],
        ..thing(name, index, json!({"name": "old"}), after)
    }
}

/// Each replacement forces the next.
fn cascade_chain(size: usize, revision: usize) -> Plan {
    let link = |at| {
        resource(
            &format!("r{at}"),
            &format!("name = bench_thing.r{}.id", at - 1),
        )
    };
    let links: String = (1..size).map(link).collect();
    let mut plan = Plan::new(resource("r0", "name = \"new\"") + &links);
    plan.add(replaced("r0", None, "new", revision));
    (1..size).for_each(|at| plan.add(replaced(&format!("r{at}"), None, UNKNOWN, revision)));
    plan
}

/// One replacement forces many, and each of as many again refers to all of those.
fn cascade_fan(size: usize, revision: usize) -> Plan {
    let layer = |name, value| resource(name, &format!("count = {size}\nname = {value}"));
    let layers = layer("b", "bench_thing.a.id") + &layer("c", "join(\",\", bench_thing.b[*].id)");
    let mut plan = Plan::new(resource("a", "name = \"new\"") + &layers);
    plan.add(replaced("a", None, "new", revision));
    for name in ["b", "c"] {
        (0..size).for_each(|at| plan.add(replaced(name, Some(at), UNKNOWN, revision)));
    }
    plan
}

/// A plan that creates `a`, whose ID is unknown.
fn with_new_id(source: &str, revision: usize) -> Plan {
    let mut plan = Plan::new(resource("a", "") + source);
    let after = json!({"id": UNKNOWN, "size": revision});
    plan.add(thing("a", None, Value::Null, after));
    plan
}

fn with_unknown_text(name: &str, index: Option<usize>) -> Thing {
    let after = json!({"id": UNKNOWN, "text": UNKNOWN});
    thing(name, index, Value::Null, after)
}

fn chain_of_locals(size: usize, revision: usize) -> Plan {
    let links = (1..=size).map(|at| format!("l{at} = local.l{}\n", at - 1));
    let locals = format!(
        "locals {{\nl0 = bench_thing.a.id\n{}}}\n",
        String::from_iter(links)
    );
    let user = resource("b", &format!("text = \"id=${{local.l{size}}}\""));
    let mut plan = with_new_id(&(locals + &user), revision);
    plan.add(with_unknown_text("b", None));
    plan
}

/// Many use one ID, and as many again each use one of those through a local that has them all.
fn fan_out(size: usize, revision: usize) -> Plan {
    let layer = |name, text| resource(name, &format!("count = {size}\ntext = {text}"));
    let source = layer("b", "bench_thing.a.id")
        + "locals { all = bench_thing.b[*].id }\n"
        + &layer(
            "c",
            "\"${local.all[count.index]}/${bench_thing.b[count.index].text}\"",
        )
        + &layer("d", "element(local.all, count.index)");
    let mut plan = with_new_id(&source, revision);
    for name in ["b", "c", "d"] {
        (0..size).for_each(|at| plan.add(with_unknown_text(name, Some(at))));
    }
    plan
}

/// Each resource block has a variable of its own.
fn many_variables(size: usize, revision: usize) -> Plan {
    let blocks = (0..size).map(|at| {
        let text = format!("text = \"${{var.v{at}}}/${{bench_thing.a.id}}\"");
        format!("variable \"v{at}\" {{ default = {at} }}\n") + &resource(&format!("r{at}"), &text)
    });
    let mut plan = with_new_id(&String::from_iter(blocks), revision);
    (0..size).for_each(|at| plan.add(with_unknown_text(&format!("r{at}"), None)));
    plan
}

/// An ID goes down through every module, and each level has as many resources that use it.
fn through_modules(depth: usize, revision: usize) -> Plan {
    const EACH: usize = 100;
    let mut plan = with_new_id(&call("m", "size = bench_thing.a.id"), revision);
    let users = resource("b", &format!("count = {EACH}\ntext = var.size"));
    let inner = call("m", "size = var.size");
    for level in 1..=depth {
        let calls = if level < depth { &inner } else { "" };
        plan.add_module(&vec!["m"; level].join("."), module(&users) + calls);
        for at in 0..EACH {
            plan.add(Thing {
                module: vec!["module.m"; level].join("."),
                ..with_unknown_text("b", Some(at))
            });
        }
    }
    plan
}

/// Depth has a low limit, so many resources share it.
const DEEP_RESOURCES: usize = 300;

/// A list of one object at each level, with the change at the bottom.
fn nest(depth: usize, revision: usize) -> Value {
    let level = |inner, at| {
        Value::Array(vec![Value::from_iter([
            ("label", json!(token(at))),
            ("next", inner),
        ])])
    };
    (0..depth).fold(json!(revision), level)
}

fn deep(value: impl Fn(usize) -> Value, revision: usize) -> Plan {
    let mut plan = Plan::new(counted(DEEP_RESOURCES));
    (0..DEEP_RESOURCES).for_each(|at| plan.add(thing("a", Some(at), value(0), value(revision))));
    plan
}

fn value_depth(depth: usize, revision: usize) -> Plan {
    let mut plan = deep(
        |revision| json!({"nested": nest(depth, revision)}),
        revision,
    );
    let level = |inner, _| json!(["list", ["object", {"label": "string", "next": inner}]]);
    plan.nested_type = (0..depth).fold(json!("number"), level);
    plan
}

fn document_depth(depth: usize, revision: usize) -> Plan {
    deep(
        |revision| json!({"text": nest(depth, revision).to_string()}),
        revision,
    )
}

/// Every level has the same number of resources.
fn module_depth(depth: usize, revision: usize) -> Plan {
    const EACH: usize = 100;
    let inner = call("m", "size = var.size");
    let mut plan = Plan::new(call("m", "size = 1"));
    for level in 1..=depth {
        let calls = if level < depth { &inner } else { "" };
        plan.add_module(&vec!["m"; level].join("."), module(&counted(EACH)) + calls);
        for at in 0..EACH {
            let module = vec!["module.m"; level].join(".");
            plan.add(Thing {
                module,
                index: Some(at),
                ..mixed(at, revision)
            });
        }
    }
    plan
}
