//! `--extended`.

use std::path::Path;

use serde_json::{Value, json};

use crate::schemas::assert_valid;
use crate::support::{Run, Sandbox, golden, recordings};

fn extension(text: &str) -> Value {
    // One case has a number too large for serde_json's floats.
    serde_json::from_str::<Value>(&text.replace(&"0".repeat(100), "")).unwrap()["tfjson"].take()
}

fn of_case(case: &str) -> Value {
    extension(&show(&golden(case).join("plan.bin"), "--extended").stdout)
}

/// Shows a recorded file as JSON, with its case's schemas if it has any.
fn show(path: &Path, flags: &str) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("show -json {flags}"));
    let schemas = path.with_file_name("schemas.json");
    if schemas.exists() {
        command.arg("--schemas").arg(schemas);
    }
    command.arg(path).output().unwrap().into()
}

fn of_files(flag: &str, files: &[(&str, &str)]) -> Value {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    let run = sandbox.run(&format!("show -json --extended {flag}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    extension(&run.stdout)["modules"].take()
}

fn of_changes(changes: Value) -> Run {
    let plan = json!({"format_version": "1.2", "terraform_version": "1.9.8", "planned_values": {}, "resource_changes": changes});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    sandbox.run("show -json --extended plan.json")
}

fn change(after: Value, mask: Value) -> Value {
    json!({"address": "a_b.c", "change": {"actions": ["create"], "after": after, "after_sensitive": mask}})
}

#[test]
fn only_one_last_key_is_added_and_it_fits_the_schema() {
    for (document, file) in [("plan", "plan.bin"), ("state", "terraform.tfstate")] {
        let mut instances = Vec::new();
        for path in recordings(file) {
            let (plain, extended) = (show(&path, ""), show(&path, "--extended"));
            assert_eq!(
                (extended.code, &extended.stderr),
                (0, &plain.stderr),
                "{path:?}"
            );
            let head = plain.stdout.strip_suffix("}\n").unwrap();
            let added = extended.stdout.strip_prefix(head).expect("the same bytes");
            let added = extension(&format!("{{{}", added.strip_prefix(',').unwrap()));
            assert!(added["documents"].is_object(), "{path:?}");
            let mut whole: Value =
                serde_json::from_str(&plain.stdout.replace(&"0".repeat(100), "")).unwrap();
            whole["tfjson"] = added;
            instances.push((path.display().to_string(), whole));
        }
        assert_valid(document, instances);
    }
}

#[test]
fn a_saved_plan_tells_how_it_was_made() {
    let destroy = of_case("terraform-1.15.5/aws-destroy-preview");
    assert_eq!(destroy["mode"], "destroy");
    assert!(destroy["provider_versions"]["registry.terraform.io/hashicorp/aws"].is_string());
    let refresh = of_case("tofu-1.11.5/refresh-only-drift");
    assert_eq!(refresh["mode"], "refresh-only");
    let replace = of_case("terraform-1.15.5/replace-reasons");
    assert_eq!(
        (&replace["mode"], &replace["targets"]),
        (&json!("normal"), &json!([]))
    );
    let requested = json!([
        "module.inner[\"k\"].null_resource.this",
        "null_resource.asked",
        "null_resource.asked_and_changed",
        "null_resource.asked_create_first[1]"
    ]);
    assert_eq!(replace["forced_replacements"], requested);
    let json = show(
        &golden("terraform-1.15.5/replace-reasons/plan.json"),
        "--extended",
    );
    assert_eq!(extension(&json.stdout)["forced_replacements"], requested);
    assert_eq!(
        of_case("terraform-1.3.9/target-flag")["targets"],
        json!([
            "module.zone[\"b\"]",
            "null_resource.orphan",
            "null_resource.picked[1]"
        ])
    );
}

#[test]
fn json_input_gives_what_it_can_and_keeps_an_earlier_extension() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/provider-keys");
    let saved = sandbox
        .run("show -json --extended --schemas schemas.json plan.bin")
        .clean();
    let run = sandbox.run("show -json --extended plan.json");
    assert_eq!(run.stderr.matches("need the saved plan").count(), 1);
    let (found, aliases) = (
        extension(&run.stdout),
        &extension(&saved)["provider_aliases"],
    );
    assert_ne!(aliases, &json!({}));
    assert_eq!(
        found,
        json!({"forced_replacements": [], "provider_aliases": aliases, "documents": extension(&saved)["documents"]})
    );

    let stale = saved.replace(r#""documents":{"#, r#""documents":{"a_b.c":{},"#);
    assert_ne!(stale, saved);
    sandbox.write("extended.json", stale);
    assert_eq!(
        sandbox.run("show -json --extended extended.json").clean(),
        saved
    );
}

#[test]
fn a_state_tells_its_aliases() {
    let resource = |name: &str, provider: &str| {
        json!({"mode": "managed", "type": "terraform_data", "name": name,
        "provider": format!("provider[\"terraform.io/builtin/terraform\"]{provider}"), "instances": [{"index_key": 0, "attributes": {"id": "[1]"}}]})
    };
    let state = json!({"version": 4, "terraform_version": "1.9.8", "serial": 1, "lineage": "l", "resources": [resource("a", ".west"), resource("b", "")]});
    let sandbox = Sandbox::new();
    sandbox.write("s.tfstate", state.to_string());
    let found = extension(&sandbox.run("show -json --extended s.tfstate").clean());
    assert_eq!(
        found["provider_aliases"],
        json!({"terraform_data.a[0]": "west"})
    );
    assert_eq!(
        found["documents"]["terraform_data.b[0]"],
        json!({"values": {"id": [1]}})
    );
}

const SOURCE: &str = r#"locals {
  ports = [80, 443]
  name  = "x-${var.name}"
}
resource "a_b" "c" {
  count = 1
  rule {
    port = 1
    dynamic "action" {
      for_each = local.ports
      content {
        port = action.value
        dynamic "tag" {
          for_each = action.value.tags
          iterator = template
          content { key = template.key }
        }
      }
    }
  }
  lifecycle {
    prevent_destroy      = true
    ignore_changes       = [tags["Name"], rule[0].port, "quoted"]
    replace_triggered_by = [a_b.d[count.index].id, a_b.e.id]
    precondition {
      condition     = local.name != ""
      error_message = "empty"
    }
  }
}
"#;

#[test]
fn source_facts_are_told_at_every_depth() {
    let at = |line: u32| json!({"file": "main.tf", "line": line});
    let modules = of_files("-config", &[("main.tf", SOURCE)]);
    assert_eq!(
        modules[""]["locals"],
        json!({
            "ports": {"constant_value": [80, 443], "location": at(2)},
            "name": {"references": ["var.name"], "location": at(3)},
        })
    );
    let resource = &modules[""]["resources"]["a_b.c"];
    assert_eq!(resource["location"], at(5));
    for (path, line) in [
        ("count", 6),
        ("rule", 7),
        ("rule[0].port", 8),
        ("rule[0].action[0].tag[0].key", 16),
        ("lifecycle[0].prevent_destroy", 22),
    ] {
        assert_eq!(resource["attributes"][path], at(line), "{path}");
    }
    assert_eq!(
        resource["dynamic_blocks"],
        json!([
            {"path": ["rule", "action"], "iterator": "action", "for_each": {"references": ["local.ports"]},
             "expressions": {"port": {"references": ["action.value"]}}, "location": at(9)},
            {"path": ["rule", "action", "tag"], "iterator": "template", "for_each": {"references": ["action.value.tags", "action.value"]},
             "expressions": {"key": {"references": ["template.key"]}}, "location": at(13)},
        ])
    );
    assert_eq!(
        resource["lifecycle"],
        json!({
            "create_before_destroy": false, "prevent_destroy": true,
            "ignore_changes": ["tags[\"Name\"]", "rule[0].port", "quoted"],
            "replace_triggered_by": ["a_b.d", "a_b.e.id"],
            "preconditions": [{"condition": {"references": ["local.name"]}, "error_message": {"constant_value": "empty"}, "location": at(25)}],
        })
    );
}

#[test]
fn one_module_alone_has_no_expressions() {
    let modules = of_files("-module=.", &[("main.tf", SOURCE)]);
    assert_eq!(modules[""]["locals"]["ports"]["location"]["line"], 2);
    let text = modules.to_string();
    assert!(
        !text.contains("constant_value") && !text.contains("references"),
        "{text}"
    );
}

#[test]
fn json_syntax_and_override_files_are_followed() {
    let source = r#"{"resource": {"a_b": {"c": {
        "x": 1,
        "dynamic": {"rule": {"for_each": "${var.rules}", "iterator": "r", "content": {"port": "${r.value}", "name": "n-${r.key}", "text": "$${x}"}}},
        "lifecycle": {"ignore_changes": "all", "replace_triggered_by": ["a_b.d.id"]}}}}}"#;
    let changes = "resource \"a_b\" \"c\" {\n\n x = 2\n}";
    let modules = of_files(
        "-config",
        &[("main.tf.json", source), ("override.tf", changes)],
    );
    let resource = &modules[""]["resources"]["a_b.c"];
    assert_eq!(
        resource["attributes"]["x"],
        json!({"file": "override.tf", "line": 3})
    );
    let block = &resource["dynamic_blocks"][0];
    assert_eq!(
        block["expressions"],
        json!({"port": {"references": ["r.value"]}, "name": {"references": ["r.key"]}, "text": {"constant_value": "${x}"}})
    );
    assert_eq!(resource["lifecycle"]["ignore_changes"], json!(["*"]));
    assert_eq!(
        resource["lifecycle"]["replace_triggered_by"],
        json!(["a_b.d.id"])
    );
}

#[test]
fn a_called_modules_files_are_named_from_the_root() {
    let found = of_case("terraform-1.15.5/module-calls");
    let modules = found["modules"].as_object().unwrap();
    for (name, call) in modules[""]["module_calls"].as_object().unwrap() {
        assert_eq!(call["attributes"]["source"]["file"], "main.tf");
        assert!(modules.contains_key(&format!("module.{name}")));
    }
    let called = modules.iter().filter(|(address, _)| !address.is_empty());
    let resources =
        called.flat_map(|(_, module)| module["resources"].as_object().unwrap().values());
    let files: Vec<_> = resources
        .map(|found| found["location"]["file"].as_str().unwrap())
        .collect();
    assert!(
        !files.is_empty() && files.iter().all(|file| file.contains('/')),
        "{files:?}"
    );
}

#[test]
fn documents_are_exact_and_never_come_from_under_a_mask() {
    let after = json!({"policy": " {\"n\": 12345678901234567890.5}", "data": {"app.json": "[1]", "secret": "[2]"},
        "rules": [{"a": "[3]"}, {"a": "[4]"}], "odd": {"a": "[5]"}, "scalar": "6", "broken": "[7] x", "deep": "[".repeat(199) + &"]".repeat(199)});
    let mask = json!({"data": {"secret": true}, "rules": [true, {}], "odd": [true]});
    let mut deposed = change(json!({"a": "{}"}), json!({}));
    deposed["deposed"] = json!("00000001");
    let run = of_changes(json!([change(after, mask), deposed]));
    assert_eq!(
        run.stdout.split_once(r#""tfjson":"#).unwrap().1.trim_end(),
        r#"{"documents":{"a_b.c":{"after":{"data[\"app.json\"]":[1],"policy":{"n":12345678901234567890.5},"rules[1].a":[4]}},"a_b.c (deposed 00000001)":{"after":{"a":{}}}},"forced_replacements":[]}}"#
    );
}

#[test]
fn an_endless_path_is_refused() {
    let after = json!({"k".repeat(5000): ["{}"]});
    let message = of_changes(json!([change(after, json!({}))])).refused();
    assert!(message.contains("limit of 4096 bytes"), "{message}");
}
