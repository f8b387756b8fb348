//! Indents compact JSON without touching its numbers, escapes or order.

use std::io::{self, Write};

/// Two spaces a level, as `jq` does.
pub struct Indenter<W> {
    out: W,
    buffer: Vec<u8>,
    depth: usize,
    /// A bracket has just opened, and gets its line break unless it closes at once.
    has_opened: bool,
    is_in_string: bool,
    is_escaped: bool,
}

impl<W: Write> Indenter<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            buffer: Vec::new(),
            depth: 0,
            has_opened: false,
            is_in_string: false,
            is_escaped: false,
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer)
    }

    fn new_line(&mut self) {
        self.buffer.push(b'\n');
        self.buffer.resize(self.buffer.len() + 2 * self.depth, b' ');
    }

    fn push(&mut self, byte: u8) {
        let closes = !self.is_in_string && matches!(byte, b'}' | b']');
        self.depth -= usize::from(closes);
        if closes != std::mem::take(&mut self.has_opened) {
            self.new_line();
        }
        self.buffer.push(byte);
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = true,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => {}
            b':' => self.buffer.push(b' '),
            b',' => self.new_line(),
            b'{' | b'[' => (self.depth, self.has_opened) = (self.depth + 1, true),
            _ => {}
        }
    }
}

impl<W: Write> Write for Indenter<W> {
    fn write(&mut self, compact: &[u8]) -> io::Result<usize> {
        for &byte in compact {
            self.push(byte);
            if self.buffer.len() >= 1 << 16 {
                self.out.write_all(&self.buffer)?;
                self.buffer.clear();
            }
        }
        Ok(compact.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_serde_json() {
        let value = serde_json::json!({"a": [], "b": [{}, {"c": "{[\\\",:"}, [1]], "d": "["});
        let mut out = Vec::new();
        let mut indenter = Indenter::new(&mut out);
        value
            .to_string()
            .bytes()
            .for_each(|byte| indenter.write_all(&[byte]).unwrap());
        indenter.finish().unwrap();
        assert_eq!(out, serde_json::to_vec_pretty(&value).unwrap());
    }
}
