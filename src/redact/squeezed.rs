//! Text without the characters that indenting, folding, wrapping, quoting and UTF-16 add or move.

use super::copies::Hit;

fn is_kept(byte: u8) -> bool {
    !matches!(
        byte,
        0 | b' ' | b'\t' | b'\n' | b'\r' | b'\\' | b'"' | b'\''
    )
}

pub fn squeeze(text: &str) -> String {
    text.replace(|c: char| c.is_ascii() && !is_kept(c as u8), "")
}

/// What `search` finds in the squeezed text, at its places in the text itself.
pub fn find(search: &impl Fn(&[u8]) -> Vec<Hit>, text: &[u8]) -> Vec<Hit> {
    let (mut kept, mut length) = (vec![0; text.len()], 0);
    for &byte in text {
        kept[length] = byte;
        length += usize::from(is_kept(byte));
    }
    let mut hits = search(&kept[..length]);
    if !hits.is_empty() {
        let origins: Vec<_> = (0..text.len()).filter(|&at| is_kept(text[at])).collect();
        for (range, _) in &mut hits {
            *range = origins[range.start]..origins[range.end - 1] + 1;
        }
    }
    hits
}
