//! Estimates how many bytes of memory an entry takes once it is decoded, without decoding it.
//!
//! A null is one byte in a file, a thousandth of that once compressed, and 32 bytes in memory.

use rmp::Marker;

use crate::protobuf;

/// A value, a name, a line or a piece of syntax.
const ELEMENT: u64 = 32;

/// A change, an output or the like, even if it is empty.
const RECORD: u64 = 512;

/// Text is searched in blocks this long, whose counts fit a byte and so compile to SIMD.
const BLOCK: usize = 128;

/// Stops counting soon after `most`.
pub fn of_entry(name: &str, bytes: &[u8], most: u64) -> u64 {
    let mut scale = Scale { weight: 0, most };
    _ = scale.entry(name, bytes);
    scale.weight
}

struct Scale {
    weight: u64,
    most: u64,
}

/// Each method returns `None` once the weight is past the most.
impl Scale {
    fn add(&mut self, weight: u64) -> Option<()> {
        self.weight = self.weight.saturating_add(weight);
        (self.weight <= self.most).then_some(())
    }

    fn entry(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        self.add(bytes.len() as u64)?;
        match name {
            "tfplan" | "tfschemas" => {
                protobuf::bodies(bytes).try_for_each(|_| self.add(RECORD))?;
                // The walk would slow every large plan, and most are too short for it to matter.
                if bytes.len() as u64 * ELEMENT > self.most / 2 {
                    self.message(bytes, 0)?;
                }
                self.text(bytes, starts_element)
            }
            "tfstate" | "tfstate-prev" => {
                self.text(bytes, starts_element)?;
                self.flatmap_counts(bytes)
            }
            // In HCL, any operator or dot makes a node.
            _ => self.text(bytes, |byte| byte == b'\n' || byte.is_ascii_punctuation()),
        }
    }

    /// Only a field's number tells what it holds, so each is tried as msgpack and as a message.
    fn message(&mut self, bytes: &[u8], depth: usize) -> Option<()> {
        for body in protobuf::bodies(bytes) {
            self.add(2 * ELEMENT)?;
            self.add(msgpack(body))?;
            if depth < protobuf::DEPTH {
                self.message(body, depth + 1)?;
            }
        }
        Some(())
    }

    /// Looks inside strings too, since they may be split into lines or decoded as documents.
    fn text(&mut self, bytes: &[u8], counts: impl Fn(u8) -> bool) -> Option<()> {
        for (number, block) in bytes.chunks(BLOCK).enumerate() {
            let elements = block
                .iter()
                .fold(0_u8, |sum, &byte| sum.wrapping_add(counts(byte).into()));
            self.add(u64::from(elements) * ELEMENT)?;
            let rest = &bytes[number * BLOCK..];
            if rest.first_chunk().is_none_or(may_have_exponent) {
                self.add((0..block.len()).map(|at| exponent(&rest[at..])).sum())?;
            }
        }
        Some(())
    }

    /// A flatmap's `"list.#": "100"` makes that many elements, though none is stored.
    fn flatmap_counts(&mut self, bytes: &[u8]) -> Option<()> {
        memchr::memmem::find_iter(bytes, "#\"").try_for_each(|at| {
            let value = bytes[at + 2..].trim_ascii_start().strip_prefix(b":");
            let digits = value.and_then(|value| value.trim_ascii_start().strip_prefix(b"\""));
            self.add(digits.map_or(0, |digits| leading_number(digits).0.min(100)) * ELEMENT)
        })
    }
}

/// In JSON or YAML, or as a line break, which JSON writes with a backslash.
#[inline]
fn starts_element(byte: u8) -> bool {
    (byte == b',') | (byte | 0x20 == b'{') | (byte == b'\n') | (byte == b'\\')
}

/// Whether a block has a digit, `e`, and an exponent that may be long. It has no branch, for SIMD.
#[inline]
fn may_have_exponent(block: &[u8; BLOCK + 4]) -> bool {
    let digit = |at: usize| block[at].is_ascii_digit();
    (0..BLOCK).fold(false, |found, at| {
        found | (digit(at) & (block[at + 1] | 0x20 == b'e') & digit(at + 3) & digit(at + 4))
    })
}

/// How many digits the end of a number such as `1e4900` is printed with; 0 for other text.
fn exponent(text: &[u8]) -> u64 {
    let [b'0'..=b'9', b'e' | b'E', rest @ ..] = text else {
        return 0;
    };
    let digits = match rest {
        [b'+' | b'-', digits @ ..] => digits,
        digits => digits,
    };
    match leading_number(digits) {
        // A piece of a hash or of an id.
        (_, [b'a'..=b'z' | b'A'..=b'Z' | b'-', ..]) | (5000.., _) => 0,
        (exponent, _) => exponent,
    }
}

/// The number at the start of a text, and what follows it.
fn leading_number(text: &[u8]) -> (u64, &[u8]) {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(length);
    let push = |sum: u64, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    (digits.iter().fold(0, push), rest)
}

/// The weight of the elements inside the msgpack value at the start, up to any damage.
fn msgpack(mut rest: &[u8]) -> u64 {
    let (mut weight, mut awaited) = (0, 1_usize);
    while awaited > 0 {
        // The decoder refuses a length that the bytes can't fill.
        let Some((inside, digits)) = token(&mut rest).filter(|&(inside, _)| inside <= rest.len())
        else {
            break;
        };
        awaited = (awaited - 1).saturating_add(inside);
        weight += inside as u64 * ELEMENT + digits;
        if awaited > rest.len() {
            break;
        }
    }
    weight
}

/// Passes over a scalar or a collection's header. Gives the elements inside, and a float's digits.
fn token(rest: &mut &[u8]) -> Option<(usize, u64)> {
    let marker = Marker::from_u8(*rest.split_off_first()?);
    let mut number = |width: usize| {
        let bytes = rest.split_off(..width)?.iter();
        Some(bytes.fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let mut digits = 0;
    let (inside, skipped) = match marker {
        Marker::FixArray(length) => (length.into(), 0),
        Marker::Array16 => (number(2)?, 0),
        Marker::Array32 => (number(4)?, 0),
        Marker::FixMap(length) => (2 * usize::from(length), 0),
        Marker::Map16 => (2 * number(2)?, 0),
        Marker::Map32 => (number(4)?.checked_mul(2)?, 0),
        Marker::FixStr(length) => (0, length.into()),
        Marker::Str8 | Marker::Bin8 => (0, number(1)?),
        Marker::Str16 | Marker::Bin16 => (0, number(2)?),
        Marker::Str32 | Marker::Bin32 => (0, number(4)?),
        Marker::Ext8 => (0, number(1)? + 1),
        Marker::Ext16 => (0, number(2)? + 1),
        Marker::Ext32 => (0, number(4)?.checked_add(1)?),
        Marker::U8 | Marker::I8 => (0, 1),
        Marker::U16 | Marker::I16 | Marker::FixExt1 => (0, 2),
        Marker::FixExt2 => (0, 3),
        Marker::U32 | Marker::I32 | Marker::F32 => (0, 4),
        Marker::FixExt4 => (0, 5),
        Marker::U64 | Marker::I64 => (0, 8),
        Marker::FixExt8 => (0, 9),
        Marker::FixExt16 => (0, 17),
        Marker::F64 => {
            // About three binary places make a decimal one.
            digits = (number(2)? >> 4 & 0x7ff).abs_diff(1023) as u64 / 3;
            (0, 6)
        }
        _ => (0, 0),
    };
    rest.split_off(..skipped)?;
    Some((inside, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_kind_of_scalar_hides_the_elements_after_it() {
        let scalars =
            b"\xa1\x9f\xd9\x01\x9f\xcd\x9f\x9f\xd4\0\x9f\xc7\x01\0\x9f\xcb\x3f\xf0\0\0\0\0\0\x9f";
        let value = [&b"\x97"[..], scalars, b"\x81\xa1a\xc0"].concat();
        assert_eq!(msgpack(&value), 9 * ELEMENT);
    }

    #[test]
    fn an_exponent_counts_wherever_it_falls_in_a_block() {
        for spaces in 0..2 * BLOCK {
            let text = format!("{:spaces$}1e-4900{:200}", "", "");
            let weight = of_entry("tfstate", text.as_bytes(), u64::MAX);
            assert_eq!(weight, text.len() as u64 + 4900, "{spaces}");
        }
    }

    #[test]
    fn a_hash_is_no_number() {
        for text in ["3e4900ab", "3e4900123", "4e891-"] {
            assert_eq!(exponent(text.as_bytes()), 0);
        }
    }
}
