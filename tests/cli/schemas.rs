//! The JSON Schemas in `schema/`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Sandbox, recordings};

const DOCUMENTS: [&str; 6] = ["plan", "state", "config", "diff", "review", "settings"];

fn path(document: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schema/{document}.json"))
}

fn read(path: &Path) -> Value {
    // One case has a number too large for serde_json's floats.
    let text = std::fs::read_to_string(path)
        .unwrap()
        .replace(&"0".repeat(100), "");
    serde_json::from_str(&text).unwrap()
}

/// Validates against a schema that allows no member beyond those it lists, so that a gap in it shows.
pub fn assert_valid(document: &str, instances: impl IntoIterator<Item = (String, Value)>) {
    fn close(schema: &mut Value) {
        let Value::Object(members) = schema else {
            return;
        };
        if members.contains_key("properties") && members.contains_key("type") {
            members
                .entry("additionalProperties")
                .or_insert(false.into());
        }
        members.values_mut().for_each(close);
    }
    let mut schema = read(&path(document));
    close(&mut schema);
    let validator = jsonschema::validator_for(&schema).unwrap();
    for (name, instance) in instances {
        if let Err(error) = validator.validate(&instance) {
            panic!("{name} at {}: {}", error.instance_path(), error.masked());
        }
    }
}

#[test]
fn the_files_are_current() {
    for document in DOCUMENTS {
        let current = Sandbox::new().run(&format!("schema {document}")).clean();
        let stored = std::fs::read_to_string(path(document)).unwrap();
        assert!(
            current == stored,
            "run: cargo run -- schema {document} > schema/{document}.json"
        );
    }
}

#[test]
fn the_engines_output_is_valid() {
    let plans: Vec<_> = recordings("plan.json")
        .iter()
        .map(|path| (path.display().to_string(), read(path)))
        .collect();
    let part = |key| {
        plans
            .iter()
            .filter_map(move |(name, plan)| Some((name.clone(), plan.get(key)?.clone())))
    };
    assert_valid("state", part("prior_state"));
    assert_valid("config", part("configuration"));
    assert_valid("plan", plans);
}

#[test]
fn a_wrong_document_is_invalid() {
    let mut plan = read(&recordings("plan.json")[0]);
    plan["resource_changes"] = serde_json::json!([{"address": 1}]);
    assert!(!jsonschema::is_valid(&read(&path("plan")), &plan));
}
