//! Writes a saved plan as Terraform 1.15 does, with its state and its provider's schema.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use flate2::{Compression, write::DeflateEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::{Value, json};

use crate::Result;
use crate::encode::{Message, msgpack, state_path};

const ENGINE: &str = "1.15.5";
const SOURCE: &str = "registry.terraform.io/hashicorp/bench";
const PROVIDER: &str = r#"provider["registry.terraform.io/hashicorp/bench"]"#;
const LOCK: &str = r#"# This file is maintained automatically by "terraform init".
provider "registry.terraform.io/hashicorp/bench" {
  version = "1.0.0"
}
"#;

/// Types that the findings know, with their attributes of text.
const JUDGED: [(&str, &str); 2] = [
    ("aws_iam_role_policy", "id name policy role"),
    (
        "aws_vpc_security_group_ingress_rule",
        "cidr_ipv4 id ip_protocol security_group_id",
    ),
];

/// An instance of a resource. A side that is null doesn't exist.
#[derive(Default)]
pub struct Thing {
    /// Such as `module.a[0]`; empty for the root.
    pub module: String,
    /// One of [`JUDGED`], or else it is a `bench_thing`.
    pub type_name: Option<&'static str>,
    pub name: String,
    pub index: Option<usize>,
    pub before: Value,
    pub after: Value,
    /// Paths, each an array of steps, that are marked on both sides.
    pub sensitive: Vec<Value>,
    /// Paths that force replacement.
    pub forcing: Vec<Value>,
    /// What it was before it drifted to `before`.
    pub recorded: Option<Value>,
    /// Paths that the plan's changes depend on.
    pub relevant: Vec<Value>,
}

/// Things are encoded as they are added, so a large plan takes little more memory than its text.
pub struct Plan {
    changes: Message,
    refreshed: State,
    previous: State,
    /// Each module's source, by the names of the calls that lead to it.
    sources: BTreeMap<String, String>,
    /// The type of the attribute `nested`.
    pub nested_type: Value,
}

impl Plan {
    pub fn new(root_source: impl Into<String>) -> Self {
        let header = Message::default().number(1, 3).bytes(14, ENGINE);
        Self {
            changes: (header.bytes(21, "2026-01-01T00:00:00Z"))
                .number(25, 1)
                .number(26, 1),
            refreshed: State::default(),
            previous: State::default(),
            sources: BTreeMap::from([(String::new(), root_source.into())]),
            nested_type: json!("string"),
        }
    }

    pub fn add_module(&mut self, key: &str, source: impl Into<String>) {
        self.sources.insert(key.into(), source.into());
    }

    pub fn add(&mut self, mut thing: Thing) {
        let sides = [&mut thing.before, &mut thing.after];
        if thing.type_name.is_none() {
            sides.into_iter().chain(&mut thing.recorded).for_each(fill);
        }
        let change = thing.change(&thing.before, &thing.after, &thing.forcing);
        self.changes.push(3, change);
        if let Some(recorded) = &thing.recorded {
            let drift = thing.change(recorded, &thing.before, &[]);
            self.changes.push(18, drift);
        }
        for path in &thing.relevant {
            let attribute = Message::default().bytes(1, thing.address());
            self.changes.push(15, attribute.paths(2, [path]));
        }
        self.refreshed.add(&thing, &thing.before);
        let recorded = thing.recorded.as_ref().unwrap_or(&thing.before);
        self.previous.add(&thing, recorded);
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        let mut archive = ZipArchiveWriter::new(BufWriter::new(File::create(file)?));
        let mut add = |name: &str, bytes: &[u8]| -> Result<()> {
            let entry = archive.new_file(name);
            let (mut entry, config) = entry
                .compression_method(CompressionMethod::DEFLATE)
                .start()?;
            let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::new(2)));
            writer.write_all(bytes)?;
            let (encoder, descriptor) = writer.finish()?;
            encoder.finish()?;
            entry.finish(descriptor)?;
            Ok(())
        };
        add("tfplan", self.changes.as_ref())?;
        add("tfstate", self.refreshed.text().as_bytes())?;
        add("tfstate-prev", self.previous.text().as_bytes())?;
        let mut manifest = Vec::new();
        for (key, source) in &self.sources {
            add(&format!("tfconfig/m-{key}/main.tf"), source.as_bytes())?;
            // A call named `a` has the source `./a`.
            manifest.push(match key.rsplit('.').next() {
                None | Some("") => json!({"Key": "", "Dir": "."}),
                Some(name) => {
                    json!({"Key": key, "Source": format!("./{name}"), "Dir": key.replace('.', "/")})
                }
            });
        }
        add("tfconfig/modules.json", &serde_json::to_vec(&manifest)?)?;
        add(".terraform.lock.hcl", LOCK.as_bytes())?;
        Ok(archive.finish()?.flush()?)
    }

    pub fn write_state(&self, file: &Path) -> Result<()> {
        Ok(fs::write(file, self.refreshed.text())?)
    }

    pub fn write_schemas(&self, file: &Path) -> Result<()> {
        let optional = |ty: Value| json!({"type": ty, "optional": true});
        let block = json!({
            "attributes": {
                "id": {"type": "string", "computed": true},
                "items": optional(json!(["list", "string"])),
                "members": optional(json!(["set", "string"])),
                "name": optional(json!("string")),
                "nested": optional(self.nested_type.clone()),
                "password": {"type": "string", "optional": true, "sensitive": true},
                "size": optional(json!("number")),
                "tags": optional(json!(["map", "string"])),
                "text": optional(json!("string")),
            },
            "block_types": {"rule": {"nesting_mode": "set", "block": {"attributes": {
                "cidrs": optional(json!(["list", "string"])),
                "description": optional(json!("string")),
                "port": optional(json!("number")),
            }}}},
        });
        let mut types = json!({"bench_thing": {"version": 0, "block": block}});
        for (name, texts) in JUDGED {
            let texts = texts.split(' ').map(|it| (it, optional(json!("string"))));
            let mut attributes = Value::from_iter(texts);
            if name.ends_with("_rule") {
                attributes["from_port"] = optional(json!("number"));
                attributes["to_port"] = optional(json!("number"));
            }
            types[name] = json!({"version": 0, "block": {"attributes": attributes}});
        }
        let provider = json!({"provider": {"version": 0, "block": {}}, "resource_schemas": types});
        let schemas = json!({"format_version": "1.0", "provider_schemas": {SOURCE: provider}});
        Ok(fs::write(file, schemas.to_string())?)
    }
}

/// Adds the attributes that are not set, as the engines store every one.
fn fill(side: &mut Value) {
    let Some(members) = side.as_object_mut() else {
        return;
    };
    for name in "items members name nested password size tags text".split(' ') {
        members.entry(name).or_insert(Value::Null);
    }
    members.entry("id").or_insert(json!("thing-0"));
    members.entry("rule").or_insert(json!([]));
    members.sort_keys();
}

impl Thing {
    fn type_name(&self) -> &'static str {
        self.type_name.unwrap_or("bench_thing")
    }

    fn address(&self) -> String {
        let dot = if self.module.is_empty() { "" } else { "." };
        let key = self.index.map_or(String::new(), |at| format!("[{at}]"));
        format!(
            "{}{dot}{}.{}{key}",
            self.module,
            self.type_name(),
            self.name
        )
    }

    fn change(&self, before: &Value, after: &Value, forcing: &[Value]) -> Message {
        let (action, reason, values) = match (before, after) {
            (Value::Null, _) => (1, 0, vec![after]),
            (_, Value::Null) => (5, 6, vec![before]),
            _ if before == after => (0, 0, vec![before]),
            _ if forcing.is_empty() => (3, 0, vec![before, after]),
            _ => (6, 3, vec![before, after]),
        };
        let mut change = Message::default().number(1, action);
        for value in values {
            change.push(2, Message::default().bytes(1, msgpack(value)));
        }
        for (tag, side) in [(3, before), (4, after)] {
            change = change.paths(tag, self.sensitive.iter().filter(|_| !side.is_null()));
        }
        (Message::default().bytes(8, PROVIDER).bytes(9, change))
            .paths(11, forcing)
            .number(12, reason)
            .bytes(13, self.address())
            .bytes(14, self.address())
    }
}

/// The JSON of each instance, by module, type and name.
#[derive(Default)]
struct State(BTreeMap<(String, &'static str, String), Vec<String>>);

impl State {
    fn add(&mut self, thing: &Thing, attributes: &Value) {
        if attributes.is_null() {
            return;
        }
        let key = (thing.index).map_or(String::new(), |at| format!(r#""index_key":{at},"#));
        let marks: Value = thing.sensitive.iter().map(state_path).collect();
        let resource = (thing.module.clone(), thing.type_name(), thing.name.clone());
        self.0.entry(resource).or_default().push(format!(
            r#"{{{key}"schema_version":0,"attributes":{attributes},"sensitive_attributes":{marks}}}"#
        ));
    }

    fn text(&self) -> String {
        let resources = self.0.iter().map(|((module, type_name, name), instances)| {
            let (provider, instances) = (json!(PROVIDER), instances.join(",\n"));
            format!(
                r#"{{"module":"{module}","mode":"managed","type":"{type_name}","name":"{name}","provider":{provider},"instances":[{instances}]}}"#
            )
        });
        let resources = resources.collect::<Vec<_>>().join(",\n");
        format!(
            r#"{{"version":4,"terraform_version":"{ENGINE}","serial":1,"lineage":"bench","outputs":{{}},"resources":[{resources}]}}"#
        )
    }
}
