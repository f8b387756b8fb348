//! References, as the JSON's expressions spell them, and the one splitter of addresses into steps.

use std::borrow::{Borrow, BorrowMut};
use std::ops::Deref;

use schemars::JsonSchema;

use super::Mode;

// It keeps its text, since `show -json` only prints it, and is parsed when it is followed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(transparent, inline)]
pub struct Reference(pub String);

/// What a reference leads to, in the module where it is written. `path` is the steps into that
/// value. Steps and keys are spelt as [`steps`] gives them.
pub enum Target<'a> {
    Variable {
        name: &'a str,
        path: Vec<&'a str>,
    },
    Local {
        name: &'a str,
        path: Vec<&'a str>,
    },
    EachValue {
        path: Vec<&'a str>,
    },
    /// `each.key` or `count.index`.
    InstanceKey,
    /// `path` starts with the output, if the reference names one.
    Module {
        call: &'a str,
        key: Option<&'a str>,
        path: Vec<&'a str>,
    },
    Resource {
        name: ResourceName<'a>,
        key: Option<&'a str>,
        path: Vec<&'a str>,
    },
    Other,
}

/// A resource's address in its module, without a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResourceName<'a> {
    pub mode: Mode,
    pub type_name: &'a str,
    pub name: &'a str,
}

impl Reference {
    pub fn target(&self) -> Target<'_> {
        Target::of(&steps(self))
    }
}

impl Deref for Reference {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<String> for Reference {
    fn borrow(&self) -> &String {
        &self.0
    }
}

impl BorrowMut<String> for Reference {
    fn borrow_mut(&mut self) -> &mut String {
        &mut self.0
    }
}

impl<'a> Target<'a> {
    /// An instance's address reads as a reference too, one module at a time.
    pub fn of(steps: &[&'a str]) -> Self {
        let resource = |mode, type_name, name, rest| {
            let (key, path) = split_key(rest);
            let name = ResourceName {
                mode,
                type_name,
                name,
            };
            Self::Resource {
                name,
                key,
                path: path.into(),
            }
        };
        match *steps {
            ["var", name, ref path @ ..] => Self::Variable {
                name,
                path: path.into(),
            },
            ["local", name, ref path @ ..] => Self::Local {
                name,
                path: path.into(),
            },
            ["each", "value", ref path @ ..] => Self::EachValue { path: path.into() },
            ["each", "key", ..] | ["count", "index", ..] => Self::InstanceKey,
            ["module", call, ref rest @ ..] => {
                let (key, path) = split_key(rest);
                Self::Module {
                    call,
                    key,
                    path: path.into(),
                }
            }
            ["data", ty, name, ref rest @ ..] => resource(Mode::Data, ty, name, rest),
            ["ephemeral", ty, name, ref rest @ ..] => resource(Mode::Ephemeral, ty, name, rest),
            [
                "data" | "path" | "terraform" | "tofu" | "self" | "each" | "count",
                ..,
            ]
            | []
            | [_] => Self::Other,
            [ty, name, ref rest @ ..] => resource(Mode::Managed, ty, name, rest),
        }
    }
}

impl ResourceName<'_> {
    pub fn text(self) -> String {
        [self.mode.prefix(), self.type_name, ".", self.name].concat()
    }
}

/// Splits a text before its first `.` or `[` outside quotes. A leading `[` belongs to the first step.
pub(super) fn split_step(text: &str) -> (&str, &str) {
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'[' if at == 0 => {}
            b'.' | b'[' if !is_quoted => return text.split_at(at),
            _ => {}
        }
    }
    (text, "")
}

/// Splits `a.b["c"].d` into `a`, `b`, `["c"]` and `d`.
pub fn steps(mut text: &str) -> Vec<&str> {
    let mut steps = Vec::with_capacity(8);
    loop {
        let (step, rest) = split_step(text);
        steps.push(step);
        if rest.is_empty() {
            return steps;
        }
        text = rest.strip_prefix('.').unwrap_or(rest);
    }
}

/// Takes a leading instance key off some steps.
pub fn split_key<'s, 'a>(steps: &'s [&'a str]) -> (Option<&'a str>, &'s [&'a str]) {
    match steps {
        [key, rest @ ..] if key.starts_with('[') => (Some(key), rest),
        _ => (None, steps),
    }
}

/// An instance's address without its keys, which is that of its block.
pub fn without_keys(address: &str) -> String {
    if !address.contains('[') {
        return address.into();
    }
    let mut steps = steps(address);
    steps.retain(|step| !step.starts_with('['));
    steps.join(".")
}

/// `ADDRESS.PATH` without its path. The address may be an instance's, `var.NAME` or `output.NAME`.
pub fn without_path(text: &str) -> &str {
    let mut target = Target::of(&steps(text));
    // Any deeper address is cut short rather than followed.
    for _ in 0..crate::limits::MODULE_DEPTH {
        match &target {
            Target::Module { path, .. } => target = Target::of(path),
            _ => break,
        }
    }
    let (Target::Resource { path, .. }
    | Target::Variable { path, .. }
    | Target::Local { path, .. }) = target
    else {
        return text;
    };
    let spelt = |step: &&str| step.len() + usize::from(!step.starts_with('['));
    let end = text.len().saturating_sub(path.iter().map(spelt).sum());
    text.get(..end).unwrap_or(text)
}
