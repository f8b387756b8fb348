//! Writes schemas in the form of `providers schema -json`, with only what we read back.

use serde_json::{Map, Value, json};

use super::{Attribute, AttributeKind, Block, Kind, Needs, Nesting, Schemas};

impl Schemas {
    pub fn to_json(&self, needs: &Needs) -> String {
        let mut providers = json!({});
        for address in needs.providers() {
            for (kind, name) in needs.types(address) {
                let Some(schema) = self.get(address, kind, name) else {
                    continue;
                };
                let provider = &mut providers[address];
                let place = match kind {
                    Kind::Provider => &mut provider["provider"],
                    Kind::Managed => &mut provider["resource_schemas"][name],
                    Kind::Data => &mut provider["data_source_schemas"][name],
                    Kind::Ephemeral => &mut provider["ephemeral_resource_schemas"][name],
                    Kind::Action => &mut provider["action_schemas"][name],
                };
                *place = json!({"version": schema.version, "block": block(&schema.block)});
                if let Some(identity) = &schema.identity {
                    let place = &mut provider["resource_identity_schemas"][name];
                    *place = block(&identity.block());
                    place["version"] = identity.version.into();
                }
            }
        }
        json!({"format_version": "1.0", "provider_schemas": providers}).to_string() + "\n"
    }
}

fn block(block: &Block) -> Value {
    let mut json = json!({});
    for member in &block.attributes {
        json["attributes"][&member.name] = attribute(member);
    }
    for nested in &block.blocks {
        let place = &mut json["block_types"][&nested.name];
        *place = flags([("computed", nested.computed)]);
        place["nesting_mode"] = mode(nested.nesting);
        place["block"] = self::block(&nested.block);
    }
    json
}

fn attribute(attribute: &Attribute) -> Value {
    let mut json = flags([
        ("required", attribute.required),
        ("optional", attribute.optional),
        ("computed", attribute.computed),
        ("sensitive", attribute.sensitive),
        ("write_only", attribute.write_only),
    ]);
    match &attribute.kind {
        AttributeKind::Typed(ty) => {
            json["type"] = serde_json::from_slice(&ty.to_json()).unwrap_or_default()
        }
        AttributeKind::Nested(nesting, body) => {
            json["nested_type"] = block(body);
            json["nested_type"]["nesting_mode"] = mode(*nesting);
        }
    }
    json
}

fn flags<const N: usize>(flags: [(&str, bool); N]) -> Value {
    let set = flags.into_iter().filter(|(_, is_set)| *is_set);
    set.map(|(name, _)| (name.into(), true.into()))
        .collect::<Map<_, _>>()
        .into()
}

fn mode(nesting: Nesting) -> Value {
    json!(match nesting {
        Nesting::Single => "single",
        Nesting::Group => "group",
        Nesting::List => "list",
        Nesting::Set => "set",
        Nesting::Map => "map",
    })
}
