//! Finds many short pieces of text at once.
//!
//! `aho-corasick` would do, but its automaton has a state for each byte of each piece, and outgrows
//! the processor's caches. For the 180,000 pieces of 20,000 secrets it takes about 2 s to build and
//! 200 ms to search 16 MB, where this table takes 20 ms and 30 ms.

use std::ops::Range;

use foldhash::HashMap;

use super::runs;

/// Bytes at the start of a piece that choose its slot. No piece is shorter.
const START: usize = 4;

/// Pieces of base64 or hex, of at least [`START`] and fewer than 128 bytes.
pub struct Pieces {
    numbers: HashMap<Box<[u8]>, usize>,
    /// For each slot, a bit for each length that a piece in it has.
    lengths: Vec<u128>,
    /// Sixteen bits for each slot, so that few places get as far as a slot.
    starts: Vec<u16>,
    shortest: usize,
}

impl Pieces {
    pub fn new(pieces: Vec<String>) -> Self {
        let shortest = pieces.iter().map(String::len).min().unwrap_or(START);
        let mut numbers = HashMap::default();
        numbers.reserve(pieces.len());
        let mut lengths = vec![0; 4 * pieces.len() + 1024];
        let mut starts = vec![0; lengths.len()];
        for (number, piece) in pieces.into_iter().map(String::into_bytes).enumerate() {
            assert!((START..128).contains(&piece.len()));
            let (slot, bit) = slot(&piece, lengths.len());
            starts[slot] |= bit;
            lengths[slot] |= 1 << piece.len();
            numbers.entry(piece.into()).or_insert(number);
        }
        Self {
            numbers,
            lengths,
            starts,
            shortest,
        }
    }

    /// Every place where a piece is, overlapping ones too, with the piece's number.
    pub fn find(&self, text: &[u8]) -> Vec<(Range<usize>, usize)> {
        let mut found = Vec::new();
        let next = |start| runs::next_run(text, start, self.shortest);
        let runs = std::iter::successors(next(0), |run| next(run.end));
        for start in runs.flat_map(|run| run.start..=run.end - self.shortest) {
            let (slot, bit) = slot(&text[start..], self.lengths.len());
            if self.starts[slot] & bit == 0 {
                continue;
            }
            let mut lengths = self.lengths[slot];
            while lengths != 0 {
                let range = start..start + lengths.trailing_zeros() as usize;
                let number = text
                    .get(range.clone())
                    .and_then(|part| self.numbers.get(part));
                found.extend(number.map(|&number| (range, number)));
                lengths &= lengths - 1;
            }
        }
        found
    }
}

/// A slot, and a bit in it.
fn slot(piece: &[u8], slots: usize) -> (usize, u16) {
    let start = u32::from_le_bytes([piece[0], piece[1], piece[2], piece[3]]);
    let place = (u64::from(start.wrapping_mul(0x9e37_79b1)) * slots as u64) >> 28;
    ((place / 16) as usize, 1 << (place % 16))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn agrees_with_trying_every_place(pieces in vec("[ab]{4,8}", 0..12), text in "[ab.]{0,15}[ab]{0,30}") {
            let mut expected = Vec::new();
            for start in 0..text.len() {
                for end in start..=text.len() {
                    let number = pieces.iter().position(|piece| *piece == text[start..end]);
                    expected.extend(number.map(|number| (start..end, number)));
                }
            }
            prop_assert_eq!(Pieces::new(pieces).find(text.as_bytes()), expected);
        }
    }
}
