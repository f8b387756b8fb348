//! Values and paths in the encodings of a saved plan: protobuf, msgpack and the state's JSON.

use prost::encoding::{WireType, encode_key, encode_varint};
use rmp::encode::{self as pack, ByteBuf};
use serde_json::{Value, json};

/// The string that stands for a value that is not known until apply.
pub const UNKNOWN: &str = "(unknown)";

/// A protobuf message. `src/read/plan/wire.rs` names the tags.
#[derive(Default)]
pub struct Message(Vec<u8>);

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Message {
    pub fn push(&mut self, tag: u32, bytes: impl AsRef<[u8]>) {
        encode_key(tag, WireType::LengthDelimited, &mut self.0);
        encode_varint(bytes.as_ref().len() as u64, &mut self.0);
        self.0.extend(bytes.as_ref());
    }

    pub fn bytes(mut self, tag: u32, bytes: impl AsRef<[u8]>) -> Self {
        self.push(tag, bytes);
        self
    }

    pub fn number(mut self, tag: u32, number: u64) -> Self {
        if number != 0 {
            encode_key(tag, WireType::Varint, &mut self.0);
            encode_varint(number, &mut self.0);
        }
        self
    }

    pub fn paths<'a>(mut self, tag: u32, paths: impl IntoIterator<Item = &'a Value>) -> Self {
        for path in paths {
            let mut message = Self::default();
            for step in steps(path) {
                let step = match step {
                    Step::Attribute(name) => Self::default().bytes(1, name),
                    Step::Key(key, ty) => {
                        let mut typed = ByteBuf::new();
                        pack::write_array_len(&mut typed, 2).unwrap();
                        pack::write_bin(&mut typed, json!(ty).to_string().as_bytes()).unwrap();
                        write(&mut typed, key);
                        Self::default().bytes(2, Self::default().bytes(1, typed))
                    }
                };
                message.push(1, step);
            }
            self.push(tag, message);
        }
        self
    }
}

enum Step<'a> {
    Attribute(&'a str),
    /// A key, and the name of its type.
    Key(&'a Value, &'static str),
}

/// A path is an attribute's name, and then keys.
fn steps(path: &Value) -> impl Iterator<Item = Step<'_>> {
    let steps = path.as_array().expect("a path is an array").iter();
    steps.enumerate().map(|(position, step)| match step {
        Value::String(name) if position == 0 => Step::Attribute(name),
        Value::String(_) => Step::Key(step, "string"),
        _ => Step::Key(step, "number"),
    })
}

pub fn state_path(path: &Value) -> Value {
    let steps = steps(path).map(|step| match step {
        Step::Attribute(name) => json!({"type": "get_attr", "value": name}),
        Step::Key(key, ty) => json!({"type": "index", "value": {"value": key, "type": ty}}),
    });
    steps.collect()
}

pub fn msgpack(value: &Value) -> ByteBuf {
    let mut out = ByteBuf::new();
    write(&mut out, value);
    out
}

fn write(out: &mut ByteBuf, value: &Value) {
    match value {
        Value::Null => pack::write_nil(out).unwrap(),
        Value::Bool(flag) => pack::write_bool(out, *flag).unwrap(),
        Value::Number(number) => {
            pack::write_sint(out, number.as_i64().expect("a whole number")).unwrap();
        }
        Value::String(text) if text == UNKNOWN => out.as_mut_vec().extend([0xd4, 0, 0]),
        Value::String(text) => pack::write_str(out, text).unwrap(),
        Value::Array(elements) => {
            pack::write_array_len(out, elements.len() as u32).unwrap();
            elements.iter().for_each(|element| write(out, element));
        }
        Value::Object(members) => {
            pack::write_map_len(out, members.len() as u32).unwrap();
            for (name, member) in members {
                pack::write_str(out, name).unwrap();
                write(out, member);
            }
        }
    }
}
