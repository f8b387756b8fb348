//! `list` and `get`.

use serde_json::{Value, json};

use crate::support::{Sandbox, has_canary};

fn case(name: &str) -> Sandbox {
    Sandbox::with_case(&format!("terraform-1.15.5/{name}"))
}

/// A state with a secret in an instance's key and in a map's, awkward keys, and a chain of dependencies.
fn awkward() -> Sandbox {
    let resource = |name: &str, key: Value, triggers: Value, dependencies: Value| {
        json!({
            "mode": "managed", "type": "null_resource", "name": name,
            "provider": "provider[\"registry.terraform.io/hashicorp/null\"]",
            "instances": [{
                "index_key": key, "schema_version": 0, "dependencies": dependencies,
                "attributes": {"id": "1", "triggers": triggers},
            }],
        })
    };
    let state = json!({
        "version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "l",
        "outputs": {
            "hidden": {"value": "CANARY-k3y-9000", "type": "string", "sensitive": true},
            "big": {"value": 123, "type": "number"},
        },
        "resources": [
            resource("a", json!("x.\"y\"]"), json!({"p.q[0]": "one\ntwo"}), json!([])),
            resource("b", json!("CANARY-k3y-9000"), json!({"CANARY-k3y-9000": "v"}), json!(["null_resource.a"])),
            resource("c", json!(0), json!({}), json!(["null_resource.b"])),
        ],
    });
    let sandbox = Sandbox::new();
    sandbox.write(
        "s",
        state
            .to_string()
            .replace(":123", ":12345678901234567890123.5"),
    );
    sandbox
}

#[test]
fn list_prints_what_state_list_printed() {
    let recorded = Sandbox::with_fixture("state-list");
    let listed = recorded.run("list address-order.tfstate").stdout;
    assert_eq!(listed, recorded.read("address-order.txt"));
    for name in ["state-modules", "deposed-objects"] {
        for file in ["terraform.tfstate", "state.json"] {
            let listed = case(name).run(&format!("list {file}")).stdout;
            assert_eq!(
                listed,
                recorded.read(&format!("{name}.txt")),
                "{name}/{file}"
            );
        }
    }
}

#[test]
fn filters_keep_actions_addresses_and_dependents() {
    let plan = case("aws-subnet-cascade");
    let replaced = plan.run("list plan.bin --only replace --address *.aws_subnet.*");
    assert_eq!(replaced.stdout, "module.zone[\"b\"].aws_subnet.this\n");
    let dependents = plan
        .run("list plan.bin --depends-on module.zone.aws_subnet.this")
        .stdout;
    assert!(dependents.contains("aws_route53_record.brokers\n"));
    assert!(!dependents.contains("broker_console"));
    assert!(!dependents.contains("aws_subnet.this"));

    let state = awkward();
    assert_eq!(
        state.run("list s --depends-on null_resource.a").stdout,
        "null_resource.b[\"(sensitive key 1)\"]\nnull_resource.c[0]\n"
    );
    assert_eq!(state.run("list s --depends-on null_resource.c").clean(), "");
    assert!(
        state
            .run("list s --depends-on null_resourc.c")
            .refused()
            .contains("did you mean null_resource.c?")
    );
    assert!(
        state
            .run("list s --only create")
            .refused()
            .contains("this is a state")
    );
    assert!(
        state
            .run("list s --address nothing")
            .stderr
            .contains("matches nothing")
    );
}

#[test]
fn get_refuses_each_listed_secret_unless_asked() {
    let plan = case("aws-rds-secrets");
    let listed = plan.run("list plan.bin --secrets").stdout;
    assert!(!has_canary(&listed));
    for line in [
        "aws_db_instance.reporting.password",
        "aws_ecs_task_definition.api.container_definitions",
        "aws_ssm_parameter.retired.value\t(before)",
        "output.payments_key_for_debugging",
        "var.db_password",
    ] {
        assert!(listed.lines().any(|listed| listed == line), "{line}");
        let get = format!("get plan.bin {}", line.replace("\t(before)", " --before"));
        let refusal = plan.run(&get).refused();
        assert!(
            refusal.contains("-show-sensitive") && !has_canary(&refusal),
            "{refusal}"
        );
        assert!(
            has_canary(&plan.run(&format!("{get} -show-sensitive")).stdout),
            "{line}"
        );
    }
}

#[test]
fn a_secret_key_is_never_printed() {
    let state = awkward();
    let map = "null_resource.b[\"(sensitive key 1)\"].triggers";
    assert_eq!(
        state.run("list s --secrets").clean(),
        format!("{map}\noutput.hidden\n")
    );
    for words in [
        "list s",
        "list s --format json",
        "get s null_resource.b",
        "get s null_resource.b -show-sensitive",
        "get s null_resource.b[\"CANARY-k3y-9000\"].triggers.other",
    ] {
        let run = state.run(words);
        let all = run.stdout + &run.stderr;
        assert!(
            all.contains("(sensitive key 1)") && !has_canary(&all),
            "{words}: {all}"
        );
    }
    let shown = state
        .command("get s -show-sensitive")
        .arg(map)
        .output()
        .unwrap();
    assert_eq!(shown.stdout, b"{\"CANARY-k3y-9000\":\"v\"}\n");
}

#[test]
fn a_glob_matches_the_true_address_and_the_printed_one() {
    for glob in [
        "null_resource.b[\"CANARY-k3y-9000\"]",
        "null_resource.b[\"(sensitive*",
    ] {
        let run = awkward().run(&format!("list s --address {glob}"));
        assert_eq!(
            run.stdout, "null_resource.b[\"(sensitive key 1)\"]\n",
            "{glob}"
        );
    }
}

#[test]
fn get_takes_any_key_and_keeps_digits() {
    let state = awkward();
    let text = state.run(r#"get s null_resource.a["x.\"y\"]"].triggers["p.q[0]"]"#);
    assert_eq!(text.clean(), "one\ntwo\n");
    assert_eq!(
        state.run("get s output.big").clean(),
        "12345678901234567890123.5\n"
    );
    assert!(
        state
            .run("get s null_resource.c.id")
            .refused()
            .contains("needs a key:\n  null_resource.c[0]")
    );
    assert!(
        state
            .run("get s null_resource.c[0].trigers")
            .refused()
            .contains("did you mean triggers?")
    );
    assert!(
        state
            .run("get s output.bug")
            .refused()
            .contains("did you mean output.big?")
    );
}

#[test]
fn unknown_values_are_refused_and_marked() {
    let plan = case("aws-rds-secrets");
    plan.write("plan.json", plan.run("show -json plan.bin").stdout);
    for file in ["plan.bin", "plan.json"] {
        for path in ["", ".id"] {
            let run = plan.run(&format!(
                "get {file} aws_db_instance.reporting{path} -show-sensitive"
            ));
            assert!(run.refused().contains("not known until apply"));
        }
        let listed = plan.run(&format!(
            "list {file} --format json --address aws_db_instance.reporting"
        ));
        let records: Value = serde_json::from_str(&listed.stdout).unwrap();
        assert_eq!(records[0]["values"]["password"], "(sensitive value)");
        assert!(
            records[0]["unknown"]
                .as_array()
                .unwrap()
                .contains(&json!("id"))
        );
    }
}
