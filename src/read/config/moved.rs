//! The `moved` blocks that a configuration already has.

use super::Config;
use crate::address::Key;
use crate::dialect::Dialect;
use crate::hcl::{Constant, Expression, Kind, Step};

impl Config {
    /// Each block's module, and its `from` and `to` within that module, spelt as in a plan.
    pub(crate) fn moved_blocks(&self, dialect: Dialect) -> Vec<[String; 3]> {
        let of_nodes = self.nodes().flat_map(|node| {
            node.module.moved.iter().filter_map(move |block| {
                let side = |name| {
                    let value = &block.body.attribute(name)?.value;
                    value.unquoted(|it| address(it, dialect))
                };
                Some([node.address.clone(), side("from")?, side("to")?])
            })
        });
        of_nodes.collect()
    }
}

fn address(expression: &Expression, dialect: Dialect) -> Option<String> {
    match &expression.kind {
        Kind::Variable(name) => Some(name.clone()),
        Kind::Access(base, steps) => {
            let mut text = address(base, dialect)?;
            for step in steps {
                text += &match step {
                    Step::Attribute(name) => format!(".{name}"),
                    Step::Key(Constant::String(key)) => Key::String((**key).into()).suffix(dialect),
                    Step::Key(Constant::Number(key)) => Key::Int(key.to_i64()?).suffix(dialect),
                    _ => return None,
                };
            }
            Some(text)
        }
        _ => None,
    }
}
