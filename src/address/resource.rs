//! Addresses of module and resource instances.

use std::cmp::Ordering;

use super::reference::split_step;
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::limits::MODULE_DEPTH;
use crate::value::{Text, Value, name, quote};

/// An instance key. The derived order is the engines'.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key<'a> {
    #[default]
    None,
    Int(i64),
    String(Text<'a>),
    /// `[*]`, in a deferred change.
    Unknown,
}

/// The kind of block that declares a resource.
///
/// ```
/// assert_eq!(tfjson::Mode::Data.name(), "data");
/// ```
// The derived order is the engines'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mode {
    /// An `ephemeral` block.
    Ephemeral,
    /// A `data` block.
    Data,
    /// A `resource` block.
    #[default]
    Managed,
}

/// One module call of a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call<'a> {
    pub name: &'a str,
    pub key: Key<'a>,
    /// The path's text up to and including this call.
    pub path: &'a str,
}

/// A module instance; the root has no calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModulePath<'a> {
    pub calls: Vec<Call<'a>>,
}

/// The derived order is the engines' address order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceAddress<'a> {
    pub module: ModulePath<'a>,
    pub mode: Mode,
    pub type_name: &'a str,
    pub name: &'a str,
    pub key: Key<'a>,
}

impl<'a> Key<'a> {
    /// Reads a step such as `[0]`, `["a"]` or `[*]`.
    pub fn parse(step: &'a str) -> Option<Self> {
        let inner = step.strip_prefix('[')?;
        if let Some(quoted) = inner.strip_prefix('"') {
            let (key, rest) = quote::unquote(quoted)?;
            return (rest == "]").then_some(Self::String(key));
        }
        match inner.strip_suffix(']')? {
            "*" => Some(Self::Unknown),
            index => index.parse().ok().map(Self::Int),
        }
    }

    /// The `index` member of the JSON.
    pub fn to_value(&self) -> Option<Value<'a>> {
        match self {
            Self::Int(index) => Some(Value::Int(*index)),
            Self::String(key) => Some(Value::String(key.clone())),
            Self::None | Self::Unknown => None,
        }
    }

    /// The key as it follows a name, brackets included.
    pub fn suffix(&self, dialect: Dialect) -> String {
        let style = if dialect.hcl_quoted_keys() {
            quote::hcl
        } else {
            quote::go
        };
        match self {
            Self::None => String::new(),
            Self::Int(index) => format!("[{index}]"),
            Self::String(key) => format!("[{}]", quote::to_string(style, key)),
            Self::Unknown => "[*]".into(),
        }
    }
}

impl Mode {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        [Self::Managed, Self::Data, Self::Ephemeral]
            .into_iter()
            .find(|mode| mode.name() == name)
    }

    /// The word of the JSON's `mode`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ephemeral => "ephemeral",
            Self::Data => "data",
            Self::Managed => "managed",
        }
    }

    /// What stands before the type in an address.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Ephemeral => "ephemeral.",
            Self::Data => "data.",
            Self::Managed => "",
        }
    }
}

impl<'a> ModulePath<'a> {
    /// Splits an address into its module path and the rest, which is empty for a module's own.
    pub fn split(text: &'a str) -> Result<(Self, &'a str)> {
        let mut calls = Vec::new();
        let mut rest = text;
        while let Some(call) = rest.strip_prefix("module.") {
            if calls.len() == MODULE_DEPTH {
                return Err(Error::limit(format!(
                    "modules nest deeper than the limit of {MODULE_DEPTH} levels"
                )));
            }
            let (name, key, after) = step(call).ok_or_else(malformed)?;
            calls.push(Call {
                name,
                key,
                path: &text[..text.len() - after.len()],
            });
            rest = if after.is_empty() {
                after
            } else {
                after.strip_prefix('.').ok_or_else(malformed)?
            };
        }
        Ok((Self { calls }, rest))
    }

    pub fn parse(text: &'a str) -> Result<Self> {
        match Self::split(text)? {
            (path, "") => Ok(path),
            _ => Err(malformed()),
        }
    }

    /// As written; empty for the root.
    pub fn text(&self) -> &'a str {
        self.calls.last().map_or("", |call| call.path)
    }
}

/// Shallower modules come first.
impl Ord for ModulePath<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.calls.len(), &self.calls).cmp(&(other.calls.len(), &other.calls))
    }
}

impl PartialOrd for ModulePath<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> ResourceAddress<'a> {
    /// Its block's address within the module.
    pub fn block(&self) -> String {
        [self.mode.prefix(), self.type_name, ".", self.name].concat()
    }

    pub fn parse(text: &'a str) -> Result<Self> {
        let (module, rest) = ModulePath::split(text)?;
        let (mode, rest) = [Mode::Data, Mode::Ephemeral]
            .into_iter()
            .find_map(|mode| Some((mode, rest.strip_prefix(mode.prefix())?)))
            .unwrap_or((Mode::Managed, rest));
        let (type_name, rest) = rest
            .split_once('.')
            .filter(|(name, _)| is_name(name))
            .ok_or_else(malformed)?;
        match step(rest) {
            Some((name, key, "")) => Ok(Self {
                module,
                mode,
                type_name,
                name,
                key,
            }),
            _ => Err(malformed()),
        }
    }
}

/// The text of a resource instance's address. `module` is empty for the root.
pub fn join(
    module: &str,
    mode: Mode,
    type_name: &str,
    name: &str,
    key: &Key,
    dialect: Dialect,
) -> String {
    let dot = if module.is_empty() { "" } else { "." };
    [
        module,
        dot,
        mode.prefix(),
        type_name,
        ".",
        name,
        &key.suffix(dialect),
    ]
    .concat()
}

fn malformed() -> Error {
    Error::invalid("an address is malformed")
}

/// The address of a module that `parent` calls, without instance keys.
pub fn child_module(parent: &str, call: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    format!("{parent}{dot}module.{call}")
}

/// An address within a module, as seen from the root.
pub fn in_module(module: &str, address: &str) -> String {
    let dot = if module.is_empty() { "" } else { "." };
    format!("{module}{dot}{address}")
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(name::can_continue)
}

/// Reads `NAME` or `NAME[KEY]`, and returns what follows.
fn step(text: &str) -> Option<(&str, Key<'_>, &str)> {
    let (name, rest) = split_step(text);
    if !is_name(name) {
        return None;
    }
    if !rest.starts_with('[') {
        return Some((name, Key::None, rest));
    }
    let (key, rest) = split_step(rest);
    Some((name, Key::parse(key)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_escapes() {
        let address =
            ResourceAddress::parse(r#"module.a["x.y]"].module.b[2].data.t.n["$${q}\"\u00a0"]"#)
                .unwrap();
        assert_eq!(address.module.text(), r#"module.a["x.y]"].module.b[2]"#);
        assert_eq!(
            (address.mode, address.type_name, address.name),
            (Mode::Data, "t", "n")
        );
        assert_eq!(address.key, Key::String("${q}\"\u{a0}".into()));
    }

    #[test]
    fn order_is_by_depth_then_mode_then_numeric_key() {
        let texts = [
            "data.z.z",
            "a.a",
            "a.a[2]",
            "a.a[10]",
            "a.a[\"1\"]",
            "module.z.a.a",
            "module.a.module.a.a.a",
        ];
        assert!(
            texts
                .map(|text| ResourceAddress::parse(text).unwrap())
                .is_sorted()
        );
    }

    #[test]
    fn malformed_addresses_are_refused() {
        for text in [
            "",
            "a",
            "a.b.c",
            "a.b[",
            "a.b[\"x]",
            "module.a",
            "a.b\u{1b}",
        ] {
            assert!(ResourceAddress::parse(text).is_err(), "{text}");
        }
    }
}
