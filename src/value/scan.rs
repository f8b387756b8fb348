//! Searches in JSON text, sixteen bytes at a time. Reading and writing spend most of their time here.

use wide::u8x16;

/// One bit for each byte that is among `wanted`.
#[inline(always)]
fn among<const N: usize>(bytes: u8x16, wanted: [u8; N]) -> u32 {
    let mut found = u8x16::splat(0);
    for byte in wanted {
        found |= bytes.simd_eq(u8x16::splat(byte));
    }
    found.to_bitmask()
}

#[inline(always)]
fn controls(bytes: u8x16) -> u32 {
    bytes.simd_le(u8x16::splat(0x1f)).to_bitmask()
}

/// The position of the first byte that `marks` gives a bit, or else the length.
#[inline(always)]
fn first(text: &[u8], marks: impl Fn(u8x16) -> u32) -> usize {
    let (blocks, tail) = text.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let found = marks(u8x16::from_array(*block));
        if found != 0 {
            return index * 16 + found.trailing_zeros() as usize;
        }
    }
    let found = marks(u8x16::from_array(padded(tail)));
    blocks.len() * 16 + tail.len().min(found.trailing_zeros() as usize)
}

/// Fewer than sixteen bytes, then zeros. Two overlapping words cost far less than a copy of any length.
#[inline(always)]
fn padded(tail: &[u8]) -> [u8; 16] {
    let length = tail.len();
    let joined = |first: u128, last: u128, width: usize| first | last << (8 * (length - width));
    let number = if let (Some(a), Some(b)) = (tail.first_chunk(), tail.last_chunk()) {
        let word = |bytes| u64::from_le_bytes(bytes).into();
        joined(word(*a), word(*b), 8)
    } else if let (Some(a), Some(b)) = (tail.first_chunk(), tail.last_chunk()) {
        let word = |bytes| u32::from_le_bytes(bytes).into();
        joined(word(*a), word(*b), 4)
    } else {
        let bytes = tail.iter().rev();
        bytes.fold(0, |number, &byte| number << 8 | u128::from(byte))
    };
    number.to_le_bytes()
}

/// The bytes before the first quote, backslash or control character.
#[inline]
pub fn unescaped_length(text: &[u8]) -> usize {
    first(text, |bytes| among(bytes, *b"\"\\") | controls(bytes))
}

/// The bytes before the first that Go may escape. 0xe2 leads U+2028 and U+2029, among others.
#[inline]
pub fn verbatim_length(text: &[u8]) -> usize {
    first(text, |bytes| {
        among(bytes, *b"\"\\<>&\xe2") | controls(bytes)
    })
}

#[inline]
pub fn whitespace_length(text: &[u8]) -> usize {
    first(text, |bytes| !among(bytes, *b" \n\r\t") & 0xffff)
}

/// The length of the array or object that `text` starts with, going by brackets and quotes alone.
pub fn container_length(text: &[u8]) -> Option<usize> {
    let (blocks, tail) = text.as_chunks::<64>();
    let mut nesting = Nesting::default();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(length) = nesting.end_in(block) {
            return Some(index * 64 + length);
        }
    }
    let mut last = [0; 64];
    last[..tail.len()].copy_from_slice(tail);
    Some(blocks.len() * 64 + nesting.end_in(&last)?)
}

/// What one block of text hands on to the next.
#[derive(Default)]
struct Nesting {
    depth: usize,
    /// All ones or all zeros.
    in_string: u64,
    /// One if the last block ended in a backslash that escapes.
    escaped: u64,
}

impl Nesting {
    #[inline]
    fn end_in(&mut self, block: &[u8; 64]) -> Option<usize> {
        let (mut quotes, mut backslashes, mut opening, mut closing) = (0, 0, 0, 0);
        for (index, part) in block.as_chunks::<16>().0.iter().enumerate() {
            let (bytes, placed) = (u8x16::from_array(*part), |bits| {
                u64::from(bits) << (16 * index)
            });
            quotes |= placed(among(bytes, *b"\""));
            backslashes |= placed(among(bytes, *b"\\"));
            opening |= placed(among(bytes, *b"[{"));
            closing |= placed(among(bytes, *b"]}"));
        }
        quotes &= !self.escaped_by(backslashes);

        // A byte is in a string if an odd number of quotes come before it.
        let mut in_string = quotes;
        for shift in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << shift;
        }
        in_string ^= self.in_string;
        self.in_string = (in_string >> 63).wrapping_neg();

        let mut brackets = (opening | closing) & !in_string;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            self.depth = self.depth + 2 * (opening >> at & 1) as usize - 1;
            if self.depth == 0 {
                return Some(at as usize + 1);
            }
            brackets &= brackets - 1;
        }
        None
    }

    #[inline]
    fn escaped_by(&mut self, mut backslashes: u64) -> u64 {
        let mut escaped = std::mem::take(&mut self.escaped);
        backslashes &= !escaped;
        while backslashes != 0 {
            let lowest = backslashes & backslashes.wrapping_neg();
            escaped |= lowest << 1;
            self.escaped = lowest >> 63;
            backslashes &= !(lowest | lowest << 1);
        }
        escaped
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn byte_by_byte(text: &[u8]) -> Option<usize> {
        let (mut depth, mut in_string, mut escaped) = (0, false, false);
        for (at, byte) in text.iter().enumerate() {
            match byte {
                b'"' if !escaped => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string && depth == 1 => return Some(at + 1),
                b']' | b'}' if !in_string => depth -= 1,
                _ => {}
            }
            escaped = *byte == b'\\' && !escaped;
        }
        None
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(500))]

        #[test]
        fn a_container_ends_where_a_plain_loop_says(text in r#"\[{3}["\\\\\[\]{}a]{0,300}\]{0,30}"#) {
            prop_assert_eq!(container_length(text.as_bytes()), byte_by_byte(text.as_bytes()));
        }

        #[test]
        fn runs_end_where_a_plain_loop_says(text in "([aé]{0,40}| {0,40})[\"\\\\<\n\u{2028}\u{1f}\u{7f}]?a{0,9}") {
            let text = text.as_bytes();
            let length = |ends: fn(&u8) -> bool| text.iter().position(ends).unwrap_or(text.len());
            prop_assert_eq!(unescaped_length(text), length(|byte| matches!(byte, b'"' | b'\\' | ..0x20)));
            prop_assert_eq!(verbatim_length(text), length(|byte| matches!(byte, b'"' | b'\\' | b'<' | 0xe2 | ..0x20)));
            prop_assert_eq!(whitespace_length(text), length(|byte| !matches!(byte, b' ' | b'\n')));
        }
    }
}
