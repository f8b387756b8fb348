//! Spells a name and its steps in HCL as the references that the engines list for it.

use crate::address::Key;
use crate::dialect::Dialect;
use crate::hcl::{Constant, Step};
use crate::value::quote;

#[derive(Debug)]
pub(crate) struct Traversal<'a> {
    /// The object referred to: `var.region`, `aws_subnet.a[0]`, `module.network.id`.
    pub(crate) subject: String,
    /// What it is part of: the resource or call of a keyed instance, or the module of an output.
    pub(crate) owner: Option<String>,
    /// The steps into the subject's value.
    rest: &'a [Step],
}

impl<'a> Traversal<'a> {
    /// `None` if the root name and steps are not a reference.
    pub(crate) fn parse(root: &str, steps: &'a [Step], dialect: Dialect) -> Option<Traversal<'a>> {
        use Step::Attribute;
        let whole = |subject, rest| {
            Some(Traversal {
                subject,
                owner: None,
                rest,
            })
        };
        let has_mode = match root {
            "data" | "resource" => true,
            "ephemeral" => dialect.has_ephemeral_references(),
            "action" | "list" => dialect.has_actions(),
            _ => false,
        };
        let is_namespace = match root {
            "count" | "each" | "local" | "path" | "terraform" | "var" => true,
            "tofu" => dialect.has_tofu_references(),
            _ => false,
        };
        match (root, steps) {
            ("self", _) => whole(root.into(), steps),
            _ if is_namespace => match steps {
                [Attribute(name), rest @ ..] => whole(format!("{root}.{name}"), rest),
                // Invalid, yet printed.
                _ => whole(format!("{root}."), &[]),
            },
            ("template" | "lazy" | "arg", _) => None,
            ("module", [Attribute(name), rest @ ..]) => {
                let instance = Traversal::instance(format!("module.{name}"), rest, dialect)?;
                match instance.rest {
                    [] => Some(instance),
                    [Attribute(output), rest @ ..] => {
                        let subject = format!("{}.{output}", instance.subject);
                        Some(Traversal {
                            subject,
                            owner: Some(instance.subject),
                            rest,
                        })
                    }
                    _ => None,
                }
            }
            ("resource", [Attribute(type_name), Attribute(name), rest @ ..]) => {
                Traversal::instance(format!("{type_name}.{name}"), rest, dialect)
            }
            (_, [Attribute(type_name), Attribute(name), rest @ ..]) if has_mode => {
                Traversal::instance(format!("{root}.{type_name}.{name}"), rest, dialect)
            }
            (_, [Attribute(name), rest @ ..]) if !has_mode => {
                Traversal::instance(format!("{root}.{name}"), rest, dialect)
            }
            _ => None,
        }
    }

    /// Steps into something that is not an object of the module.
    pub(crate) fn within(subject: String, rest: &'a [Step]) -> Traversal<'a> {
        Traversal {
            subject,
            owner: None,
            rest,
        }
    }

    /// A `dynamic` block's `NAME.key` or `NAME.value`.
    pub(crate) fn of_iterator(name: &str, steps: &'a [Step]) -> Traversal<'a> {
        match steps {
            [Step::Attribute(part), rest @ ..] => Traversal::within(format!("{name}.{part}"), rest),
            _ => Traversal::within(name.into(), steps),
        }
    }

    /// The subject with every step.
    pub(crate) fn whole(&self, dialect: Dialect) -> String {
        self.prefixes(dialect).swap_remove(0)
    }

    /// Takes an instance key, if one follows the address.
    fn instance(address: String, steps: &'a [Step], dialect: Dialect) -> Option<Traversal<'a>> {
        let [Step::Key(key), rest @ ..] = steps else {
            return Some(Traversal {
                subject: address,
                owner: None,
                rest: steps,
            });
        };
        let key = match key {
            Constant::String(text) => Key::String((**text).into()),
            Constant::Number(number) => Key::Int(number.to_i64()?),
            _ => return None,
        };
        let subject = format!("{address}{}", key.suffix(dialect));
        Some(Traversal {
            subject,
            owner: Some(address),
            rest,
        })
    }

    /// The whole reference, then each shorter one down to the subject.
    pub(crate) fn prefixes(&self, dialect: Dialect) -> Vec<String> {
        let mut prefixes = Vec::with_capacity(self.rest.len() + 1);
        let mut text = self.subject.clone();
        for step in self.rest {
            let longer = match step {
                Step::Attribute(name) => format!("{text}.{name}"),
                Step::Key(Constant::String(key)) => {
                    format!("{text}[{}]", quote::to_string(quote::go, key))
                }
                Step::Key(Constant::Number(key)) => format!("{text}[{}]", key.ten_digits()),
                _ if dialect.references_elide_odd_keys() => format!("{text}[...]"),
                _ => format!("{text}[]"),
            };
            prefixes.push(std::mem::replace(&mut text, longer));
        }
        prefixes.push(text);
        prefixes.reverse();
        prefixes
    }
}
