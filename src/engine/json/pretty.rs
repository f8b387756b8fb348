//! Indents compact JSON without touching its numbers, escapes or order.

use std::io::{self, Write};

/// Two spaces a level, as `jq` does.
pub fn indent(compact: &str, mut out: impl Write) -> io::Result<()> {
    let bytes = compact.as_bytes();
    let mut buffer = Vec::with_capacity(1 << 17);
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let new_line = |buffer: &mut Vec<u8>, depth: usize| {
        buffer.push(b'\n');
        buffer.resize(buffer.len() + 2 * depth, b' ');
    };
    for (at, &byte) in bytes.iter().enumerate() {
        if !in_string && matches!(byte, b'}' | b']') && !matches!(bytes[at - 1], b'{' | b'[') {
            depth -= 1;
            new_line(&mut buffer, depth);
        }
        buffer.push(byte);
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b':' => buffer.push(b' '),
            b',' => new_line(&mut buffer, depth),
            b'{' | b'[' if !matches!(bytes.get(at + 1), Some(b'}' | b']')) => {
                depth += 1;
                new_line(&mut buffer, depth);
            }
            _ => {}
        }
        if buffer.len() >= 1 << 16 {
            out.write_all(&buffer)?;
            buffer.clear();
        }
    }
    out.write_all(&buffer)
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_serde_json() {
        let value = serde_json::json!({"a": [], "b": [{}, {"c": "{[\\\",:"}, [1]], "d": "["});
        let mut out = Vec::new();
        super::indent(&value.to_string(), &mut out).unwrap();
        assert_eq!(out, serde_json::to_vec_pretty(&value).unwrap());
    }
}
