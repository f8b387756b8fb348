//! The output buffer, with the engines' colours and line wrapping.

use crate::value::quote;

/// A fixed piece of text, plain and in colour. The engines end each coloured piece with a reset of
/// their own, which is why most end in two.
#[derive(Clone, Copy)]
pub(super) struct Painted {
    pub(super) plain: &'static str,
    pub(super) colored: &'static str,
}

/// A [`Painted`] from plain text, a colour code, and the text in that colour.
macro_rules! painted {
    ($lead:literal, $code:literal, $text:literal) => {
        $crate::engine::text::buffer::Painted {
            plain: concat!($lead, $text),
            colored: concat!($lead, "\x1b[", $code, "m", $text, "\x1b[0m\x1b[0m"),
        }
    };
}
pub(super) use painted;

/// Text under construction.
pub(super) struct Text {
    bytes: Vec<u8>,
    color: bool,
}

impl Text {
    pub(super) fn new(color: bool) -> Self {
        Self {
            bytes: Vec::new(),
            color,
        }
    }

    /// What was written so far; the buffer starts again.
    pub(super) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn push(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    pub(super) fn push_all(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.push(part));
    }

    pub(super) fn spaces(&mut self, count: usize) {
        self.bytes.resize(self.bytes.len() + count, b' ');
    }

    pub(super) fn quoted(&mut self, text: &str) {
        quote::go(&mut self.bytes, text);
    }

    /// How many bytes `quoted` would add.
    pub(super) fn quoted_len(&mut self, text: &str) -> usize {
        let start = self.len();
        self.quoted(text);
        self.bytes.drain(start..).len()
    }

    /// Pads what was written since `start` to `width` characters.
    pub(super) fn pad(&mut self, start: usize, width: usize) {
        let is_first_of_character = |byte: &&u8| **byte & 0xc0 != 0x80;
        let characters = self.bytes[start..]
            .iter()
            .filter(is_first_of_character)
            .count();
        self.spaces(width.saturating_sub(characters));
    }

    /// Indents every line that was begun since `start`, empty ones too.
    pub(super) fn indent_since(&mut self, start: usize, spaces: usize) {
        for byte in self.bytes.split_off(start) {
            self.bytes.push(byte);
            if byte == b'\n' {
                self.spaces(spaces);
            }
        }
    }

    pub(super) fn choose(&self, text: Painted) -> &'static str {
        if self.color { text.colored } else { text.plain }
    }

    pub(super) fn paint(&mut self, text: Painted) {
        self.push(self.choose(text));
    }

    /// Switches to a style, if colour is on.
    pub(super) fn style(&mut self, code: &str) {
        if self.color {
            self.push_all(&["\x1b[", code, "m"]);
        }
    }

    /// Writes text that names its styles in brackets, such as `[bold]`.
    ///
    /// The engines put addresses and import IDs into such text unescaped, so a `[red]` in an
    /// instance key is taken for a style. That is reproduced.
    pub(super) fn markup(&mut self, text: &str) {
        let mut styled = false;
        let mut pieces = text.split('[');
        self.push(pieces.next().unwrap_or_default());
        for piece in pieces {
            let name_end = piece.bytes().position(|byte| byte == b']');
            match name_end.and_then(|end| Some((style_code(&piece[..end])?, &piece[end + 1..]))) {
                Some((code, rest)) => {
                    styled = true;
                    self.style(code);
                    self.push(rest);
                }
                None => self.push_all(&["[", piece]),
            }
        }
        if styled {
            self.style(RESET);
        }
    }

    /// Writes a comment about an address, which is not read as markup.
    pub(super) fn bold_address(&mut self, address: &str, comment: &str) {
        self.push("  ");
        self.style(BOLD);
        self.push_all(&["# ", address]);
        self.style(RESET);
        self.push(comment);
        self.style(RESET);
    }

    /// Writes prose and a newline, wrapped to stay under `width`. Indented lines are left whole.
    pub(super) fn paragraph(&mut self, prose: &str, width: usize) {
        for line in prose.split('\n') {
            if width <= 2 || line.starts_with(' ') {
                self.push(line);
            } else {
                let mut column = 0;
                for word in line.split(' ') {
                    if column > 0 && column + 1 + word.len() >= width {
                        self.push("\n");
                        column = 0;
                    } else if column > 0 {
                        self.push(" ");
                        column += 1;
                    }
                    self.push(word);
                    column += word.len();
                }
            }
            self.push("\n");
        }
    }

    /// Writes a horizontal rule after an empty line.
    pub(super) fn rule(&mut self, width: usize) {
        if width <= 1 {
            self.push("\n");
        } else {
            self.markup(&format!("[dark_gray]\n{}", "─".repeat(width - 1)));
        }
        self.push("\n");
    }
}

pub(super) const RESET: &str = "0";
const BOLD: &str = "1";
pub(super) const GREY: &str = "90";

fn style_code(name: &str) -> Option<&'static str> {
    const COLORS: [(&str, &str, &str); 17] = [
        ("default", "39", "49"),
        ("black", "30", "40"),
        ("red", "31", "41"),
        ("green", "32", "42"),
        ("yellow", "33", "43"),
        ("blue", "34", "44"),
        ("magenta", "35", "45"),
        ("cyan", "36", "46"),
        ("light_gray", "37", "47"),
        ("dark_gray", GREY, "100"),
        ("light_red", "91", "101"),
        ("light_green", "92", "102"),
        ("light_yellow", "93", "103"),
        ("light_blue", "94", "104"),
        ("light_magenta", "95", "105"),
        ("light_cyan", "96", "106"),
        ("white", "97", "107"),
    ];
    let color = |name| COLORS.iter().find(|color| color.0 == name);
    Some(match name {
        "reset" => RESET,
        "bold" => BOLD,
        "dim" => "2",
        "underline" => "4",
        "blink_slow" => "5",
        "blink_fast" => "6",
        "invert" => "7",
        "hidden" => "8",
        "reset_bold" => "21",
        _ => match name
            .strip_prefix('_')
            .and_then(|name| name.strip_suffix('_'))
        {
            Some(background) => color(background)?.2,
            None => color(name)?.1,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(color: bool, write: impl Fn(&mut Text)) -> String {
        let mut text = Text::new(color);
        write(&mut text);
        String::from_utf8(text.take()).unwrap()
    }

    #[test]
    fn markup_leaves_other_brackets_alone() {
        let write = |text: &mut Text| text.markup("[bold]a[0][[red]b[");
        assert_eq!(written(false, write), "a[0][b[");
        assert_eq!(written(true, write), "\x1b[1ma[0][\x1b[31mb[\x1b[0m");
    }

    #[test]
    fn prose_wraps_one_column_short_of_the_width() {
        let wrapped = |width| {
            written(false, |text| {
                text.paragraph("\naa bb cc\n  dd ee ff", width)
            })
        };
        assert_eq!(wrapped(6), "\naa bb\ncc\n  dd ee ff\n");
        assert_eq!(wrapped(5), "\naa\nbb\ncc\n  dd ee ff\n");
        assert_eq!(wrapped(0), "\naa bb cc\n  dd ee ff\n");
    }
}
