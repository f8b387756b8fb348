//! Inferred values, against what a real apply made of them. `lab/record --applied` recorded the cases
//! from `lab/scenarios/inferred-*`.

use serde_json::{Value, json};

use crate::support::{Sandbox, repack};

const ID: &str = "${terraform_data.new.id}";

fn case(name: &str) -> Sandbox {
    Sandbox::with_fixture(&format!("inferred/{name}"))
}

fn inferred(sandbox: &Sandbox, file: &str) -> Value {
    let run = sandbox.run(&format!("show -json --infer {file}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn find<'v>(list: &'v Value, address: &str) -> &'v Value {
    let mut all = list.as_array().unwrap().iter();
    all.find(|it| it["address"] == address).unwrap()
}

fn after<'v>(plan: &'v Value, address: &str) -> &'v Value {
    &find(&plan["resource_changes"], address)["change"]["after"]
}

fn input<'v>(plan: &'v Value, name: &str) -> &'v Value {
    &after(plan, &format!("terraform_data.{name}"))["input"]
}

fn applied(sandbox: &Sandbox, address: &str, name: &str) -> String {
    let state: Value = serde_json::from_str(&sandbox.read("applied.json")).unwrap();
    let resource = find(&state["values"]["root_module"]["resources"], address);
    resource["values"][name].as_str().unwrap().into()
}

/// With its holes filled in, the inferred text is the applied one.
#[track_caller]
fn assert_applied(sandbox: &Sandbox, plan: &Value, address: &str, name: &str) {
    let id = applied(sandbox, "terraform_data.new", "id");
    let text = after(plan, address)[name].as_str().unwrap();
    assert_eq!(text.replace(ID, &id), applied(sandbox, address, name));
}

fn document(plan: &Value, name: &str) -> Value {
    let text = &after(plan, &format!("data.aws_iam_policy_document.{name}"))["json"];
    serde_json::from_str(text.as_str().unwrap()).unwrap()
}

/// Copies a scenario's sources into a directory of the sandbox.
fn add_sources(sandbox: &Sandbox, scenario: &str, directory: &str, files: &[&str]) {
    for file in files {
        let root = env!("CARGO_MANIFEST_DIR");
        let path = format!("{root}/lab/scenarios/inferred-{scenario}/after/{file}");
        sandbox.write(&format!("{directory}/{file}"), std::fs::read(path).unwrap());
    }
}

const LANGUAGE: [&str; 3] = ["main.tf", "inner/main.tf", "greeting.tftpl"];

/// The `language` case, in which `terraform_data.template` has another input.
fn with_input(expression: &str, declarations: &str) -> Sandbox {
    let sandbox = case("language");
    let plan = repack(&sandbox.path("plan.bin"), |name, bytes| {
        if name != "tfconfig/m-/main.tf" {
            return bytes;
        }
        let source = String::from_utf8(bytes).unwrap();
        let line = source.lines().find(|it| it.contains("templatefile"));
        (source.replace(line.unwrap(), &format!("input = {expression}")) + declarations).into()
    });
    sandbox.write("plan.bin", plan);
    sandbox
}

#[test]
fn documents_have_the_providers_bytes() {
    let sandbox = case("documents");
    let plan = inferred(&sandbox, "plan.bin");
    for name in ["base", "merged"] {
        let address = format!("data.aws_iam_policy_document.{name}");
        assert_applied(&sandbox, &plan, &address, "json");
        assert_applied(&sandbox, &plan, &address, "minified_json");
    }
    let sandbox = case("bindings");
    let (plan, address) = (
        inferred(&sandbox, "plan.bin"),
        "data.google_iam_policy.bindings",
    );
    assert_applied(&sandbox, &plan, address, "policy_data");
}

#[test]
fn a_statement_that_may_be_replaced_is_a_hole() {
    let plan = inferred(&case("documents"), "plan.bin");
    assert_eq!(
        document(&plan, "open_source")["Statement"],
        json!([{"Sid": "Kept", "Effect": "Allow", "Action": "s3:*"}, "${unknown}"])
    );
    assert_eq!(
        document(&plan, "open_override")["Statement"],
        json!([{"Effect": "Allow", "Action": "sqs:SendMessage"}, "${unknown}"])
    );
    assert_eq!(
        document(&plan, "open_sid")["Statement"],
        json!([
            {"Sid": "Cd", "Action": "c"},
            {"Sid": "A${unknown}", "Effect": "Allow", "Action": "b"},
            "${unknown}",
        ])
    );
}

#[test]
fn json_has_its_documents_and_only_matching_sources() {
    let sandbox = case("documents");
    let resource = || {
        let plan = inferred(&sandbox, "plan.json");
        let address = "data.aws_iam_policy_document.base";
        let planned = find(&plan["planned_values"]["root_module"]["resources"], address);
        assert_eq!(planned["values"]["json"], after(&plan, address)["json"]);
        let statement = document(&plan, "base")["Statement"][0].take();
        assert_eq!(statement["Principal"], "*");
        statement["Resource"].as_str().unwrap().to_owned()
    };
    assert_eq!(resource(), "${unknown}");
    add_sources(&sandbox, "documents", ".", &["main.tf"]);
    assert_eq!(
        resource(),
        format!("arn:aws:s3:::{ID}/${{aws:username}}/<a>")
    );
    sandbox.write(
        "main.tf",
        sandbox.read("main.tf").replace("\"Kept\"", "\"Other\""),
    );
    assert_eq!(resource(), "${unknown}");
    sandbox.write("main.tf", "resource {");
    assert_eq!(resource(), "${unknown}");
}

#[test]
fn json_references_lead_to_a_document_through_modules() {
    let sandbox = case("documents");
    let mut plan: Value = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    let base = "data.aws_iam_policy_document.base";
    let uses = |all: &[&str]| json!({"references": all});
    let root = &mut plan["configuration"]["root_module"];
    root["module_calls"] = json!({"m": {
        "expressions": {"text": uses(&[&format!("{base}.json"), base])},
        "module": {"outputs": {"text": {"expression": uses(&["var.text"])}}},
    }});
    let references = [
        ("sole", uses(&["module.m.text", "module.m"])),
        ("mixed", uses(&["module.m.text", "module.m", "local.id"])),
    ];
    for (name, references) in references {
        let mut resource = json!({
            "address": format!("aws_iam_policy.{name}"), "mode": "managed", "type": "aws_iam_policy", "name": name,
            "provider_name": "registry.terraform.io/hashicorp/aws", "provider_config_key": "aws",
            "expressions": {"policy": references},
        });
        let declared = &mut plan["configuration"]["root_module"]["resources"];
        declared.as_array_mut().unwrap().push(resource.clone());
        resource["change"] = json!({"actions": ["create"], "before": null, "after": {}, "after_unknown": {"policy": true}});
        plan["resource_changes"]
            .as_array_mut()
            .unwrap()
            .push(resource);
    }
    sandbox.write("plan.json", plan.to_string());
    let plan = inferred(&sandbox, "plan.json");
    let policy = after(&plan, "aws_iam_policy.sole")["policy"]
        .as_str()
        .unwrap();
    assert_eq!(policy, after(&plan, base)["json"]);
    assert!(after(&plan, "aws_iam_policy.mixed")["policy"].is_null());
}

#[test]
fn ignored_changes_and_defaults_are_respected() {
    let sandbox = case("language");
    let plan = inferred(&sandbox, "plan.bin");
    assert_applied(&sandbox, &plan, "terraform_data.after_ignored", "input");
    assert_eq!(*input(&plan, "after_ignored"), format!("old/{ID}"));
    assert_eq!(
        *input(&plan, "defaults"),
        format!("{ID}/default/${{unknown}}")
    );
}

#[test]
fn a_targeted_plan_has_the_instances_that_it_needs() {
    let plan = inferred(&case("targeted"), "plan.bin");
    assert_eq!(input(&plan, "user"), "second=${terraform_data.many[1].id}");
    assert!(plan["output_changes"]["left_out"]["after"].is_null());
}

#[test]
fn what_derives_from_a_secret_is_hidden() {
    let sandbox = case("language");
    let plan = inferred(&sandbox, "plan.bin");
    for name in ["from_variable", "from_attribute", "from_output"] {
        assert_applied(&sandbox, &plan, &format!("terraform_data.{name}"), "input");
        assert!(input(&plan, name).as_str().unwrap().contains("YRANAC"));
    }
    for command in [
        "review",
        "review --format json",
        "show -json --infer --redact",
    ] {
        let output = sandbox.run(&format!("{command} plan.bin")).stdout;
        assert!(!output.contains("YRANAC"), "{command}: {output}");
        assert!(
            output.contains("plain/${terraform_data.holder.id}"),
            "{command}: {output}"
        );
        assert!(
            output.contains("${random_password.db.id}"),
            "{command}: {output}"
        );
    }
}

#[test]
fn what_derives_from_an_ephemeral_value_is_hidden() {
    let variable = "variable \"token\" {\nephemeral = true\ndefault = \"x\"\n}\n";
    let expression = "\"${upper(\"around\")}${var.token}${terraform_data.new.id}\"";
    let sandbox = with_input(expression, variable);
    let plan = inferred(&sandbox, "plan.bin");
    assert_eq!(*input(&plan, "template"), format!("AROUND${{unknown}}{ID}"));
    for command in ["review", "show -json --infer --redact"] {
        let run = sandbox.run(&format!("{command} plan.bin"));
        assert!(run.code == 0 && !run.stdout.contains("AROUND"), "{run:?}");
    }
}

#[test]
fn files_come_only_from_the_plans_own_repository() {
    let sandbox = case("language");
    let bytes = std::fs::read(sandbox.path("plan.bin")).unwrap();
    sandbox
        .write("stack/plan.bin", bytes)
        .write("outside.txt", "outer");
    let plan = || inferred(&sandbox, "stack/plan.bin");
    add_sources(&sandbox, "language", "stack", &LANGUAGE[1..]);
    assert!(input(&plan(), "template").is_null());

    add_sources(&sandbox, "language", "stack", &LANGUAGE);
    sandbox.write("stack/.git/HEAD", "");
    assert_applied(&sandbox, &plan(), "terraform_data.template", "input");
    assert_eq!(*input(&plan(), "outside"), format!("{ID}:${{unknown}}"));

    std::fs::rename(sandbox.path("stack/.git"), sandbox.path(".git")).unwrap();
    assert_eq!(*input(&plan(), "outside"), format!("{ID}:outer"));
}

#[test]
fn a_chain_of_locals_may_be_long() {
    let links = String::from_iter((1..=5000).map(|at| format!("l{at} = local.l{}\n", at - 1)));
    let locals = format!("locals {{\nl0 = terraform_data.new.id\n{links}}}\n");
    let plan = inferred(&with_input("local.l5000", &locals), "plan.bin");
    assert_eq!(input(&plan, "template"), ID);
}

#[test]
fn a_value_past_the_bound_stays_unknown() {
    for link in ["\"${local.lN}${local.lN}\"", "[local.lN, local.lN]"] {
        let links =
            (1..=64).map(|at| format!("l{at} = {}\n", link.replace('N', &(at - 1).to_string())));
        let locals = format!(
            "locals {{\nl0 = terraform_data.new.id\n{}}}\n",
            String::from_iter(links)
        );
        let sandbox = with_input("sha1(jsonencode(local.l64))", &locals);
        let plan = inferred(&sandbox, "plan.bin");
        assert!(input(&plan, "template").is_null());
        assert_eq!(*input(&plan, "after_ignored"), format!("old/{ID}"));
    }
}
