//! What the engines' built-in provider would say if it were a plugin. The texts are those that the
//! engines print.

use bytes::Bytes;
use prost::Message;

use super::grpc::Protocol;
use super::{Reply, wire};
use crate::address::ProviderAddress;
use crate::dialect::{Dialect, Product};

const OPTIONAL: u8 = 1;
const REQUIRED: u8 = 2;
const COMPUTED: u8 = 4;
const SENSITIVE: u8 = 8;
const WRITE_ONLY: u8 = 16;

impl Reply {
    pub fn builtin(dialect: Dialect) -> Self {
        let mut schemas = wire::Schemas::default();
        let mut identities = wire::Identities::default();
        schemas.provider = dialect.builtin_has_own_schema().then(|| wire::Schema {
            version: 0,
            block: dialect.builtin_has_own_block().then(wire::Block::default),
        });
        let (data, state) = ("terraform_data", "terraform_remote_state");
        let schema = |block| wire::Schema {
            version: 0,
            block: Some(block),
        };
        let remote_state = schema(remote_state(dialect.product()));
        schemas.data_sources.insert(state.into(), remote_state);
        if dialect.builtin_has_terraform_data() {
            let resource = schema(terraform_data(dialect));
            schemas.resources.insert(data.into(), resource);
        }
        if dialect.builtin_has_identity() {
            let identity = identities.identities.entry(data.into()).or_default();
            identity.attributes.push(wire::IdentityAttribute {
                name: "id".into(),
                ty: quoted("string"),
                required_for_import: true,
                optional_for_import: false,
                description: "The unique identifier for the data store.".into(),
            });
        }
        if dialect.builtin_has_functions() {
            schemas.functions.extend(functions(dialect.product()));
        }
        Self {
            provider: ProviderAddress::BUILTIN.into(),
            protocol: Protocol::V6,
            schemas,
            identities,
        }
    }
}

fn quoted(ty: &str) -> String {
    format!("\"{ty}\"")
}

/// From each attribute's name, type, flags and description.
fn block(attributes: &[(&str, &str, u8, &str)]) -> wire::Block {
    let attributes = attributes.iter().map(|&(name, ty, flags, description)| {
        let common = wire::Attribute {
            name: name.into(),
            ty: quoted(ty),
            description: description.into(),
            description_kind: (!description.is_empty()).into(),
            required: flags & REQUIRED != 0,
            optional: flags & OPTIONAL != 0,
            computed: flags & COMPUTED != 0,
            sensitive: flags & SENSITIVE != 0,
            deprecated: false,
        };
        let rest = wire::AttributeRest6 {
            write_only: flags & WRITE_ONLY != 0,
            ..Default::default()
        };
        Bytes::from([common.encode_to_vec(), rest.encode_to_vec()].concat())
    });
    wire::Block {
        attributes: attributes.collect(),
        ..Default::default()
    }
}

fn terraform_data(dialect: Dialect) -> wire::Block {
    let mut data = block(&[
        ("id", "string", COMPUTED, ""),
        ("input", "dynamic", OPTIONAL, ""),
        ("output", "dynamic", COMPUTED, ""),
        ("triggers_replace", "dynamic", OPTIONAL, ""),
    ]);
    if dialect.terraform_data_has_store() {
        data.blocks.push(wire::NestedBlock {
            name: "store".into(),
            nesting: 1,
            block: Some(block(&[
                ("input", "dynamic", OPTIONAL | WRITE_ONLY, ""),
                ("output", "dynamic", COMPUTED, ""),
                ("replace", "bool", OPTIONAL, ""),
                ("sensitive", "bool", OPTIONAL, ""),
                ("sensitive_output", "dynamic", COMPUTED | SENSITIVE, ""),
                ("version", "dynamic", OPTIONAL, ""),
            ])),
            ..Default::default()
        });
    }
    data
}

fn remote_state(product: Product) -> wire::Block {
    let backend = "The remote backend to use, e.g. `remote` or `http`.";
    let config = "The configuration of the remote backend. Although this is optional, most \
        backends require some configuration.\n\nThe object can use any arguments that would be \
        valid in the equivalent `terraform { backend \"<TYPE>\" { ... } }` block.";
    let defaults =
        "Default values for outputs, in case the state file is empty or lacks a required output.";
    let outputs = "An object containing every root-level output in the remote state.";
    let name = product.name();
    let workspace = format!("The {name} workspace to use, if the backend supports workspaces.");
    block(&[
        ("backend", "string", REQUIRED, backend),
        ("config", "dynamic", OPTIONAL, config),
        ("defaults", "dynamic", OPTIONAL, defaults),
        ("outputs", "dynamic", COMPUTED, outputs),
        ("workspace", "string", OPTIONAL, &workspace),
    ])
}

/// The name, the parameter's type and the result's type.
const SIGNATURES: [[&str; 3]; 3] = [
    ["decode_tfvars", "string", "dynamic"],
    ["encode_expr", "dynamic", "string"],
    ["encode_tfvars", "dynamic", "string"],
];

/// For each signature: the summary, the description, and the parameter's name and description.
type Texts = [[&'static str; 4]; 3];

const TERRAFORM: Texts = [
    [
        "Parse a string containing syntax like that used in a `.tfvars` file",
        "A rarely-needed function which takes a string containing the content of a `.tfvars` \
         file and returns an object describing the raw variable values it defines.",
        "src",
        "",
    ],
    [
        "Produce a string representation of an arbitrary value using Terraform expression \
         syntax",
        "A rarely-needed function which takes any value and produces a string containing \
         Terraform language expression syntax approximating that value.",
        "value",
        "",
    ],
    [
        "Produce a string representation of an object using the same syntax as for `.tfvars` \
         files",
        "A rarely-needed function which takes an object value and produces a string containing \
         a description of that object using the same syntax as Terraform CLI would expect in a \
         `.tfvars`.",
        "value",
        "",
    ],
];

const TOFU: Texts = [
    [
        "Decode a TFVars file content into an object",
        "provider::terraform::decode_tfvars decodes a TFVars file content into an object",
        "content",
        "TFVars file content to decode",
    ],
    [
        "Takes an arbitrary expression and converts it into a string with valid OpenTofu syntax",
        "provider::terraform::encode_expr takes an arbitrary expression and converts it into a \
         string with valid OpenTofu syntax",
        "expr",
        "expression to encode",
    ],
    [
        "Encode an object into a string with the same format as a TFVars file",
        "provider::terraform::encode_tfvars encodes an object into a string with the same \
         format as a TFVars file",
        "input",
        "Input to encode for TFVars file. Must be an object with key that are valid identifiers",
    ],
];

fn functions(product: Product) -> impl Iterator<Item = (String, wire::Function)> {
    let texts = match product {
        Product::Terraform => TERRAFORM,
        Product::Tofu => TOFU,
    };
    SIGNATURES.into_iter().zip(texts).map(|(signature, texts)| {
        let [name, takes, returns] = signature;
        let [summary, description, parameter, about_parameter] = texts.map(String::from);
        let function = wire::Function {
            summary,
            description,
            parameters: vec![wire::Parameter {
                name: parameter,
                ty: quoted(takes),
                nullable: false,
                description: about_parameter,
            }],
            result: Some(wire::Return {
                ty: quoted(returns),
            }),
            ..Default::default()
        };
        (name.into(), function)
    })
}
