//! From source files to the document, for rules that recorded plans seldom reach.

use std::collections::BTreeMap;

use serde_json::json;

use crate::error::Result;
use crate::read::config::{Config, Sources};
use crate::schema::Schemas;

/// Files are named `KEY/NAME`. No provider has a schema.
fn document(dialect: &str, files: &[(&str, &str)]) -> Result<serde_json::Value> {
    let dialect = dialect.parse()?;
    let keys = files.iter().filter_map(|(path, _)| path.split('/').next());
    let manifest: Vec<_> = keys
        .map(|key| json!({"Key": key, "Source": "installed", "Dir": key}))
        .collect();
    let entries = files
        .iter()
        .map(|(path, text)| (format!("tfconfig/m-{path}"), text.as_bytes().to_vec()));
    let manifest = (
        "tfconfig/modules.json".to_owned(),
        serde_json::to_vec(&manifest)?,
    );
    let config = Config::load(
        &Sources::from_archive(entries.chain([manifest]))?,
        dialect,
        &BTreeMap::new(),
    )?;
    let document = super::configuration(&config, &Schemas::default(), dialect)?;
    Ok(serde_json::from_slice(&crate::model::json::Written::of(
        &document,
        &mut Vec::new(),
    ))?)
}

#[test]
fn without_a_schema_the_syntax_decides_and_overrides_apply() {
    let base = "resource \"a_b\" \"c\" {\n x = 1\n count = 2\n rule { y = 1 }\n rule { y = 2 }\n dynamic \"d\" {}\n}";
    let changes = r#"resource "a_b" "c" {
        rule { y = module.m["k"].o[0] }
    }"#;
    let found = document(
        "terraform-1.15.5",
        &[("/main.tf", base), ("/a_override.tf", changes)],
    )
    .unwrap();
    let references = [
        r#"module.m["k"].o[0]"#,
        r#"module.m["k"].o"#,
        r#"module.m["k"]"#,
    ];
    assert_eq!(
        found["root_module"]["resources"][0]["expressions"],
        json!({"x": {"constant_value": 1}, "rule": [{"y": {"references": references}}]})
    );
}

#[test]
fn module_sources_are_evaluated_or_taken_from_the_manifest() {
    let root = r#"
        variable "base" { default = "./modules" }
        locals { path = "${var.base}/a" }
        module "a" {
            source = local.path
            next   = "${local.path}/b"
        }
        module "c" { source = lower(file("Cargo.toml")) }"#;
    let child = "variable \"next\" {}\nmodule \"b\" { source = var.next }";
    let files = [
        ("/main.tf", root),
        ("a/main.tf", child),
        ("a.b/main.tf", ""),
        ("c/main.tf", ""),
    ];
    let calls = &document("tofu-1.11.5", &files).unwrap()["root_module"]["module_calls"];
    assert_eq!(
        calls["a"]["module"]["module_calls"]["b"]["source"],
        "./modules/a/b"
    );
    assert_eq!(calls["c"]["source"], "installed");
}

#[test]
fn provider_keys_follow_inheritance_from_terraform_1_2() {
    let root = "provider \"null\" { alias = \"x\" }\nmodule \"a\" {\n source = \"./a\"\n providers = { null = null.x }\n}";
    let files = [
        ("/main.tf", root),
        ("a/main.tf", "resource \"null_resource\" \"r\" {}"),
    ];
    for (dialect, key) in [("terraform-1.1.9", "a:null"), ("terraform-1.2.0", "null.x")] {
        let call = &document(dialect, &files).unwrap()["root_module"]["module_calls"]["a"];
        assert_eq!(call["module"]["resources"][0]["provider_config_key"], key);
    }
}

#[test]
fn provider_functions_follow_the_variables_in_opentofu() {
    let files = [(
        "/main.tf",
        r#"output "o" { value = (provider::p::f(var.v)) }"#,
    )];
    for (dialect, references) in [
        ("terraform-1.15.5", json!(["var.v"])),
        ("tofu-1.9.1", json!(["var.v"])),
        ("tofu-1.11.5", json!(["var.v", "provider::p::f"])),
    ] {
        let output = &document(dialect, &files).unwrap()["root_module"]["outputs"]["o"];
        assert_eq!(output["expression"]["references"], references, "{dialect}");
    }
}

#[test]
fn a_broken_module_is_named_by_its_path() {
    let root = ("/main.tf", "module \"a\" { source = \"./a\" }");
    let error = |files: &[(&str, &str)]| document("tofu-1.11.5", files).unwrap_err().to_string();
    assert_eq!(error(&[root]), "the sources of module \"a\" are missing");
    assert_eq!(
        error(&[root, ("a/outputs.tf", "\noutput \"o\" {}")]),
        "a/outputs.tf:2: `value` is missing, in `output \"…\" {}`"
    );
}
