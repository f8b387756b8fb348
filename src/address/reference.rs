//! References, as the JSON's expressions spell them.

/// What a reference leads to. `path` is the steps into that value, as [`steps`] gives them.
pub enum Target<'s, 'a> {
    Variable {
        name: &'a str,
        path: &'s [&'a str],
    },
    Local {
        name: &'a str,
        path: &'s [&'a str],
    },
    EachValue {
        path: &'s [&'a str],
    },
    /// `each.key` or `count.index`.
    InstanceKey,
    /// `path` starts with the output, if the reference names one.
    Module {
        call: &'a str,
        key: Option<&'a str>,
        path: &'s [&'a str],
    },
    Resource {
        name: ResourceName<'a>,
        key: Option<&'a str>,
        path: &'s [&'a str],
    },
    Other,
}

/// A resource's address in its module, without a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResourceName<'a> {
    pub is_data: bool,
    pub type_name: &'a str,
    pub name: &'a str,
}

impl<'s, 'a> Target<'s, 'a> {
    /// An instance's address reads as a reference too, one module at a time.
    pub fn of(steps: &'s [&'a str]) -> Self {
        let resource = |is_data, type_name, name, rest| {
            let (key, path) = split_key(rest);
            Self::Resource {
                name: ResourceName {
                    is_data,
                    type_name,
                    name,
                },
                key,
                path,
            }
        };
        match *steps {
            ["var", name, ref path @ ..] => Self::Variable { name, path },
            ["local", name, ref path @ ..] => Self::Local { name, path },
            ["each", "value", ref path @ ..] => Self::EachValue { path },
            ["each", "key", ..] | ["count", "index", ..] => Self::InstanceKey,
            ["module", call, ref rest @ ..] => {
                let (key, path) = split_key(rest);
                Self::Module { call, key, path }
            }
            ["data", type_name, name, ref rest @ ..] => resource(true, type_name, name, rest),
            [
                "data" | "path" | "terraform" | "tofu" | "self" | "each" | "count",
                ..,
            ]
            | []
            | [_] => Self::Other,
            [type_name, name, ref rest @ ..] => resource(false, type_name, name, rest),
        }
    }
}

/// Splits `a.b["c"].d` into `a`, `b`, `["c"]` and `d`.
pub fn steps(text: &str) -> Vec<&str> {
    let mut steps = Vec::with_capacity(8);
    let (mut start, mut is_quoted, mut is_escaped) = (0, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'.' | b'[' if !is_quoted => {
                steps.push(&text[start..at]);
                start = at + usize::from(byte == b'.');
            }
            _ => {}
        }
    }
    steps.push(&text[start..]);
    steps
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
