//! What `review` and `check` say of inferred values.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn a_plain_reference_is_a_marked_hole() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-subnet-cascade");
    let text = sandbox.run("review plan.bin").clean();
    let line = "subnet_id: \"subnet-504e288f813d26b0c\" -> ${module.zone['b'].aws_subnet.this.id} (inferred)";
    assert!(text.contains(line), "{text}");
    // What is known beside it is not called inferred.
    let known = text
        .lines()
        .find(|line| line.contains("cidr_block: \"10.60.1.0/24\""));
    assert!(!known.unwrap().contains("inferred"));
    let report = sandbox.run("review plan.bin --format json").clean();
    assert!(report.replace(' ', "").contains("\"inferred\":true"));
}

#[test]
fn only_infer_changes_the_engines_json_and_it_keeps_the_masks() {
    let sandbox = Sandbox::with_fixture("cases/unknown/new-policies");
    let [plain, inferred] = ["", "--infer"].map(|flag| {
        let text = sandbox.run(&format!("show -json {flag} plan.bin")).clean();
        serde_json::from_str::<Value>(&text).unwrap()
    });
    let named = |list: &Value| {
        let mut all = list.as_array().unwrap().iter();
        all.find(|it| it["address"] == "aws_s3_bucket_policy.exports")
            .unwrap()
            .clone()
    };
    let [old, new] = [&plain, &inferred].map(|it| named(&it["resource_changes"])["change"].clone());
    assert_eq!(
        (&old["after"]["policy"], &old["after_unknown"]),
        (&Value::Null, &new["after_unknown"])
    );
    let policy: Value = serde_json::from_str(new["after"]["policy"].as_str().unwrap()).unwrap();
    assert_eq!(
        policy["Statement"][0]["Resource"],
        "${aws_s3_bucket.exports.arn}/*"
    );
    let planned = named(&inferred["planned_values"]["root_module"]["resources"]);
    assert_eq!(planned["values"]["policy"], new["after"]["policy"]);
}

#[test]
#[cfg(feature = "rego")]
fn a_policy_sees_inferred_values_with_infer() {
    let sandbox = Sandbox::with_fixture("cases/unknown/new-policies");
    let rule = r#"package main
deny contains change.address if {
    some change in input.resource_changes
    json.unmarshal(change.change.after.policy).Statement[_].Principal == "*"
}"#;
    sandbox.write("policy/main.rego", rule);
    let [plain, inferred] = ["", "--infer"].map(|flag| {
        sandbox
            .run(&format!(
                "check plan.bin --no-builtin --policy policy {flag}"
            ))
            .stdout
    });
    assert!(
        !plain.contains("aws_s3_bucket_policy.exports")
            && inferred.contains("aws_s3_bucket_policy.exports")
    );
}

#[test]
fn access_that_cannot_be_read_fails_and_a_computed_policy_does_not() {
    let check = |type_name: &str, attribute: &str| {
        let change = json!({"actions": ["create"], "before": null, "after": {"name": "a"}, "after_unknown": {attribute: true}});
        let resource = json!({"address": format!("{type_name}.a"), "mode": "managed", "type": type_name, "name": "a",
            "provider_name": format!("registry.terraform.io/hashicorp/{}", type_name.split('_').next().unwrap()), "change": change});
        let plan = json!({"format_version": "1.2", "resource_changes": [resource]});
        Sandbox::new().write("in", plan.to_string()).run("check in")
    };
    for (type_name, attribute) in [
        ("aws_iam_policy", "policy"),
        ("google_project_iam_member", "member"),
        ("aws_vpc_security_group_ingress_rule", "cidr_ipv4"),
    ] {
        let run = check(type_name, attribute);
        let words = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            run.code == 2 && words.contains("saved plan in place of its JSON"),
            "{type_name}: {words}"
        );
    }
    assert_eq!(check("aws_sqs_queue", "policy").code, 0);
    assert_eq!(check("aws_ecr_lifecycle_policy", "policy").code, 0);
}
