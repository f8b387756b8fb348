//! The schemas that are part of the engines themselves.

use super::{Attribute, Block, Kind, NestedBlock, Nesting, Schema, Schemas};
use crate::address::ProviderAddress;
use crate::dialect::Dialect;
use crate::value::Type;

pub const DATA: &str = "terraform_data";
pub const REMOTE_STATE: &str = "terraform_remote_state";

impl Schemas {
    /// Adds `terraform_data` and `terraform_remote_state`.
    pub fn add_builtin(&mut self, dialect: Dialect) {
        let provider = self.provider_mut(ProviderAddress::BUILTIN);
        provider.insert(Kind::Provider, "", Schema::new(0, Block::default()));
        provider.insert(Kind::Managed, DATA, Schema::new(0, terraform_data(dialect)));
        provider.insert(Kind::Data, REMOTE_STATE, Schema::new(0, remote_state()));
    }
}

pub fn remote_state() -> Block {
    let backend = Attribute {
        required: true,
        optional: false,
        ..Attribute::plain("backend", Type::String)
    };
    let attributes = [
        vec![backend, computed("outputs", Type::Dynamic)],
        typed(Type::String, &["workspace"]),
        typed(Type::Dynamic, &["config", "defaults"]),
    ];
    Block::new(attributes.concat(), vec![])
}

pub fn terraform_data(dialect: Dialect) -> Block {
    let attributes = [
        vec![
            computed("id", Type::String),
            computed("output", Type::Dynamic),
        ],
        typed(Type::Dynamic, &["input", "triggers_replace"]),
    ];
    let store = dialect.terraform_data_has_store().then(|| {
        let secrets = vec![
            Attribute {
                write_only: true,
                ..Attribute::plain("input", Type::Dynamic)
            },
            Attribute {
                sensitive: true,
                ..computed("sensitive_output", Type::Dynamic)
            },
        ];
        let members = [
            secrets,
            vec![computed("output", Type::Dynamic)],
            typed(Type::Dynamic, &["version"]),
            typed(Type::Bool, &["sensitive", "replace"]),
        ];
        let block = Block::new(members.concat(), vec![]);
        NestedBlock {
            name: "store".into(),
            nesting: Nesting::Single,
            block: block.into(),
            computed: false,
        }
    });
    Block::new(attributes.concat(), store.into_iter().collect())
}

/// The arguments of `local-exec`, `remote-exec` or `file`.
pub fn provisioner(type_name: &str) -> Option<Block> {
    let strings = || Type::List(Box::new(Type::String));
    let attributes = match type_name {
        "local-exec" => vec![
            typed(Type::String, &["command", "working_dir"]),
            typed(strings(), &["interpreter"]),
            typed(Type::Map(Box::new(Type::String)), &["environment"]),
            typed(Type::Bool, &["quiet"]),
        ],
        "remote-exec" => vec![
            typed(strings(), &["inline", "scripts"]),
            typed(Type::String, &["script"]),
        ],
        "file" => vec![typed(Type::String, &["source", "content", "destination"])],
        _ => return None,
    };
    Some(Block::new(attributes.concat(), vec![]))
}

/// An attribute that only the engine sets.
fn computed(name: &str, ty: Type) -> Attribute {
    Attribute {
        optional: false,
        computed: true,
        ..Attribute::plain(name, ty)
    }
}

fn typed(ty: Type, names: &[&str]) -> Vec<Attribute> {
    names
        .iter()
        .map(|name| Attribute::plain(name, ty.clone()))
        .collect()
}
