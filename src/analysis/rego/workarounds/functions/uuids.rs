//! Takes a UUID apart.

use std::collections::BTreeMap;

use regorus::Value;

use super::{Function, Invalid, Outcome, text};

pub const FUNCTIONS: &[Function] = &[("uuid.parse", 1, |a| parse(text(&a[0])?))];

/// From the start of the Gregorian calendar to 1970, in units of 100 nanoseconds.
const EPOCH: i64 = 122_192_928_000_000_000;

fn number(text: &str) -> Option<u128> {
    let text = match text.len() {
        45 if text.get(..9)?.eq_ignore_ascii_case("urn:uuid:") => &text[9..],
        38 => text.get(1..37)?,
        _ => text,
    };
    let lengths: Vec<_> = text.split('-').map(str::len).collect();
    let is_valid = matches!(lengths[..], [32] | [8, 4, 4, 4, 12]) && !text.starts_with('+');
    u128::from_str_radix(&text.replace('-', ""), 16)
        .ok()
        .filter(|_| is_valid)
}

fn parse(text: &str) -> Outcome {
    let uuid = number(text).ok_or(Invalid)?;
    let bytes = uuid.to_be_bytes();
    let bits = |shift: u32, count: u32| (uuid >> shift) as i64 & ((1 << count) - 1);
    let version = bits(76, 4);
    let variant = match bytes[8] {
        0x80..0xc0 => "RFC4122",
        0xc0..0xe0 => "Microsoft",
        0xe0.. => "Future",
        _ => "Reserved",
    };
    let mut members: Vec<(&str, Value)> =
        vec![("version", version.into()), ("variant", variant.into())];
    if matches!(version, 1 | 2) {
        let ticks = bits(64, 12) << 48 | bits(80, 16) << 32 | bits(96, 32);
        let node: Vec<_> = bytes[10..]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let kinds = [
            "global:unicast",
            "global:multicast",
            "local:unicast",
            "local:multicast",
        ];
        members.extend([
            ("time", (ticks - EPOCH).wrapping_mul(100).into()),
            ("nodeid", node.join("-").into()),
            ("macvariables", kinds[usize::from(bytes[10] & 3)].into()),
            ("clocksequence", bits(48, 14).into()),
        ]);
    }
    if version == 2 {
        let domain = ["Person", "Group", "Org"].get(usize::from(bytes[9]));
        let domain = domain.map_or_else(|| format!("Domain{}", bytes[9]), |name| (*name).into());
        members.extend([("id", bits(96, 32).into()), ("domain", domain.into())]);
    }
    let members = members
        .into_iter()
        .map(|(name, value)| (name.into(), value));
    Ok(members.collect::<BTreeMap<Value, _>>().into())
}
