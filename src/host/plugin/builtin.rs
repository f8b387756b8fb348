//! What the engines' built-in provider would say if it were a plugin. The texts are those that the
//! engines print.

use bytes::Bytes;
use prost::Message;

use super::grpc::Protocol;
use super::{Reply, wire};
use crate::address::ProviderAddress;
use crate::dialect::{Dialect, Product};
use crate::schema::builtin::{self, DATA, REMOTE_STATE};
use crate::schema::{AttributeKind, Block};
use crate::value::Type;

impl Reply {
    pub fn builtin(dialect: Dialect) -> Self {
        let mut schemas = wire::Schemas::default();
        let mut identities = wire::Identities::default();
        schemas.provider = dialect.builtin_has_own_schema().then(|| wire::Schema {
            version: 0,
            block: dialect.builtin_has_own_block().then(wire::Block::default),
        });
        let schema = |block| wire::Schema {
            version: 0,
            block: Some(block),
        };
        let remote_state = block(&builtin::remote_state(), &|name| {
            about_remote_state(name, dialect.product())
        });
        schemas
            .data_sources
            .insert(REMOTE_STATE.into(), schema(remote_state));
        if dialect.builtin_has_terraform_data() {
            let data = block(&builtin::terraform_data(dialect), &|_| String::new());
            schemas.resources.insert(DATA.into(), schema(data));
        }
        if dialect.builtin_has_identity() {
            let identity = identities.identities.entry(DATA.into()).or_default();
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

/// The built-in provider has only strings, flags, values of any type, and single blocks.
fn block(schema: &Block, describe: &dyn Fn(&str) -> String) -> wire::Block {
    let attributes = schema.attributes.iter().map(|attribute| {
        let description = describe(&attribute.name);
        let common = wire::Attribute {
            name: attribute.name.clone(),
            ty: quoted(match attribute.kind {
                AttributeKind::Typed(Type::String) => "string",
                AttributeKind::Typed(Type::Bool) => "bool",
                _ => "dynamic",
            }),
            description_kind: (!description.is_empty()).into(),
            description,
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            deprecated: false,
        };
        let rest = wire::AttributeRest6 {
            write_only: attribute.write_only,
            ..Default::default()
        };
        Bytes::from([common.encode_to_vec(), rest.encode_to_vec()].concat())
    });
    let blocks = schema.blocks.iter().map(|nested| wire::NestedBlock {
        name: nested.name.clone(),
        nesting: 1,
        block: Some(block(&nested.block, describe)),
        ..Default::default()
    });
    wire::Block {
        attributes: attributes.collect(),
        blocks: blocks.collect(),
        ..Default::default()
    }
}

fn about_remote_state(attribute: &str, product: Product) -> String {
    match attribute {
        "backend" => "The remote backend to use, e.g. `remote` or `http`.".into(),
        "config" => "The configuration of the remote backend. Although this is optional, most \
            backends require some configuration.\n\nThe object can use any arguments that would be \
            valid in the equivalent `terraform { backend \"<TYPE>\" { ... } }` block.".into(),
        "defaults" => "Default values for outputs, in case the state file is empty or lacks a required output.".into(),
        "outputs" => "An object containing every root-level output in the remote state.".into(),
        _ => format!("The {} workspace to use, if the backend supports workspaces.", product.name()),
    }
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
