//! Counts the fields of a protobuf message before it is decoded, since two bytes of it can become
//! hundreds in memory.

use crate::error::Result;
use crate::limits::{Count, PLAN_FIELDS, PLAN_RECORDS};

/// prost goes no deeper.
pub const DEPTH: usize = 100;

pub fn check_counts(message: &[u8]) -> Result<()> {
    let mut records = PLAN_RECORDS.count();
    bodies(message).try_for_each(|_| records.add(1))?;
    // A field takes two bytes or more, so most plans need no closer look.
    if message.len() / 2 > PLAN_FIELDS.most {
        count_nested(message, 0, &mut PLAN_FIELDS.count())?;
    }
    Ok(())
}

/// Strings are taken for messages too. Few read as one for long, so they add little.
fn count_nested(message: &[u8], depth: usize, count: &mut Count) -> Result<()> {
    for body in bodies(message) {
        count.add(1)?;
        if depth < DEPTH {
            count_nested(body, depth + 1, count)?;
        }
    }
    Ok(())
}

/// The length-delimited fields, up to the first damage, which the decoder will report.
pub fn bodies(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let varint = |rest: &mut &[u8]| prost::decode_length_delimiter(rest).ok();
    std::iter::from_fn(move || {
        loop {
            let skipped = match varint(&mut rest)? & 7 {
                0 => rest.iter().position(|&byte| byte < 0x80)? + 1,
                1 => 8,
                2 => return varint(&mut rest).and_then(|length| rest.split_off(..length)),
                3 | 4 => 0,
                5 => 4,
                _ => return None,
            };
            rest = rest.get(skipped..)?;
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_kind_of_field_hides_those_after_it() {
        let message = b"\x08\xff\x01\x0912345678\x0b\x0c\x0d1234\x0a\x01a\x12\x00\x0a\x09cut";
        assert_eq!(bodies(message).collect::<Vec<_>>(), [&b"a"[..], b""]);
    }
}
