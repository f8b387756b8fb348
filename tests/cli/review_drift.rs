//! Which drift a review shows, and which it only counts.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn resource(type_name: &str, action: &str, before: &Value, after: &Value) -> Value {
    json!({"address": format!("{type_name}.it"), "mode": "managed", "type": type_name, "name": "it",
        "provider_name": "registry.terraform.io/hashicorp/aws",
        "change": {"actions": [action], "before": before, "after": after}})
}

fn idle(type_name: &str, values: Value) -> Value {
    resource(type_name, "no-op", &values, &values)
}

fn update(type_name: &str, before: Value, after: Value) -> Value {
    resource(type_name, "update", &before, &after)
}

fn review(drift: &[Value], changes: &[Value], flags: &str) -> String {
    let plan =
        json!({"format_version": "1.2", "resource_drift": drift, "resource_changes": changes});
    let command = format!("review in {flags}");
    Sandbox::new()
        .write("in", plan.to_string())
        .run(&command)
        .clean()
}

/// Whether the first drift is listed, denied and counted, which all agree.
fn is_shown(drift: &[Value], changes: &[Value]) -> bool {
    let report = review(drift, changes, "--format json --deny drift");
    let report: Value = serde_json::from_str(&report).unwrap();
    let (plan, address) = (&report["plans"][0], &drift[0]["address"]);
    let list = |name: &str| plan[name].as_array().unwrap().iter();
    let is_listed =
        list("items").any(|it| it["facet"] == "drift" && it["subjects"][0]["address"] == *address);
    let is_denied =
        list("findings").any(|it| it["rule"] == "deny-drift" && it["address"] == *address);
    let is_incidental = list("incidental_drift").any(|it| it == address);
    assert_eq!(
        (is_denied, is_incidental),
        (is_listed, !is_listed),
        "{plan}"
    );
    is_listed
}

#[test]
fn incidental_drift_is_one_line_until_it_is_asked_for() {
    let drift = [update(
        "aws_vpc",
        json!({"etag": "a", "tags": null}),
        json!({"etag": "b", "tags": {}}),
    )];
    let text = review(&drift, &[], "");
    assert!(
        text.starts_with("Plan: no changes\n") && text.contains("in 1 resource."),
        "{text}"
    );
    assert_eq!(text.lines().count(), 3);
    for flag in ["--all-drift", "--context all"] {
        let text = review(&drift, &[], &format!("{flag} --deny drift"));
        assert!(
            text.contains("1 changed outside") && text.contains(r#""a" -> "b""#),
            "{text}"
        );
        assert!(!text.contains("deny-drift"), "{text}");
    }
}

#[test]
fn a_users_key_and_what_the_plan_undoes_are_shown() {
    let tagged = |value| json!({"tags": {"etag": value}});
    assert!(is_shown(
        &[update("aws_vpc", tagged("a"), tagged("b"))],
        &[]
    ));
    let drift = [update(
        "aws_vpc",
        json!({"etag": "a"}),
        json!({"etag": "b"}),
    )];
    assert!(!is_shown(&drift, &[]));
    assert!(is_shown(
        &drift,
        &[update(
            "aws_vpc",
            json!({"etag": "b"}),
            json!({"etag": "a"})
        )]
    ));
}

#[test]
fn a_rule_is_an_echo_only_of_the_same_rule_in_the_same_group() {
    let inline =
        json!({"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["10.0.0.0/8"]});
    let [without, with] =
        [json!([]), json!([inline])].map(|it| json!({"id": "sg-1", "ingress": it}));
    let drift = [update("aws_security_group", without.clone(), with.clone())];
    let rule = |name: &str, value: Value| {
        let mut rule = inline.clone();
        (rule["type"], rule["security_group_id"]) = (json!("ingress"), json!("sg-1"));
        rule[name] = value;
        [idle("aws_security_group_rule", rule)]
    };
    let same = rule("protocol", json!("6"));
    assert!(!is_shown(&drift, &same));
    for (name, value) in [
        ("type", json!("egress")),
        ("security_group_id", json!("sg-2")),
        ("to_port", json!(23)),
        ("cidr_blocks", json!(["10.0.0.0/16"])),
    ] {
        assert!(is_shown(&drift, &rule(name, value)), "{name}");
    }
    let undoing = update("aws_security_group", with.clone(), without.clone());
    assert!(is_shown(&drift, &[same[0].clone(), undoing.clone()]));
    assert!(is_shown(&[undoing], &same), "a rule that went");
}

#[test]
fn a_parent_is_shown_if_its_part_has_drifted() {
    let sides = |name: &str| ["a", "b"].map(|policy| json!({name: "logs", "policy": policy}));
    let ([old, new], [old_part, new_part]) = (sides("id"), sides("bucket"));
    let parent = update("aws_s3_bucket", old, new);
    let part = [idle("aws_s3_bucket_policy", new_part.clone())];
    assert!(!is_shown(std::slice::from_ref(&parent), &part));
    assert!(is_shown(
        &[parent, update("aws_s3_bucket_policy", old_part, new_part)],
        &part
    ));
}

#[test]
fn only_an_attachment_from_outside_is_a_finding() {
    let admin = "arn:aws:iam::aws:policy/AdministratorAccess";
    let role = |policies| json!({"name": "ops", "managed_policy_arns": policies});
    let drift = [update(
        "aws_iam_role",
        role(json!([])),
        role(json!([admin])),
    )];
    let attachment = idle(
        "aws_iam_role_policy_attachment",
        json!({"role": "ops", "policy_arn": admin}),
    );
    assert!(review(&drift, &[], "").contains("Findings"));
    assert!(!review(&drift, &[attachment], "").contains("Findings"));
}
