//! Reads and writes times by Go's layouts, which spell out Mon Jan 2 15:04:05 MST 2006.

use chrono::{DateTime, Datelike, Local, NaiveDate, Offset, Timelike};
use chrono_tz::Tz;
use regorus::Value;

use super::{Function, Invalid, Outcome, integer, text};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("time.format", 1, |a| format(&a[0])),
    ("time.parse_ns", 2, |a| parse(text(&a[0])?, text(&a[1])?).map(Value::from).ok_or(Invalid)),
    ("time.parse_rfc3339_ns", 1, |a| parse("RFC3339", text(&a[0])?).map(Value::from).ok_or(Invalid)),
];

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
];
#[rustfmt::skip]
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// Each comes before those that it starts with.
#[rustfmt::skip]
const FIELDS: [&str; 33] = [
    "January", "Jan", "Monday", "Mon", "MST", "002", "01", "02", "03", "04", "05", "06", "15", "1", "2006", "2", "__2", "_2",
    "3", "4", "5", "PM", "pm", "-070000", "-07:00:00", "-0700", "-07:00", "-07", "Z070000", "Z07:00:00", "Z0700", "Z07:00", "Z07",
];

enum Piece<'a> {
    Literal(char),
    Field(&'a str),
    /// Such as `.000` or `,999`.
    Fraction(&'a str),
}

fn pieces(layout: &str) -> Vec<Piece<'_>> {
    let mut rest = match layout {
        "ANSIC" => "Mon Jan _2 15:04:05 2006",
        "UnixDate" => "Mon Jan _2 15:04:05 MST 2006",
        "RubyDate" => "Mon Jan 02 15:04:05 -0700 2006",
        "RFC822" => "02 Jan 06 15:04 MST",
        "RFC822Z" => "02 Jan 06 15:04 -0700",
        "RFC850" => "Monday, 02-Jan-06 15:04:05 MST",
        "RFC1123" => "Mon, 02 Jan 2006 15:04:05 MST",
        "RFC1123Z" => "Mon, 02 Jan 2006 15:04:05 -0700",
        "RFC3339" => "2006-01-02T15:04:05Z07:00",
        "RFC3339Nano" => "2006-01-02T15:04:05.999999999Z07:00",
        _ => layout,
    };
    let mut pieces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let fits = |field: &&str| match (*field, rest.strip_prefix(*field)) {
            ("Jan" | "Mon", Some(after)) => !after.starts_with(|c: char| c.is_ascii_lowercase()),
            ("_2", Some(after)) => !after.starts_with("006"),
            (_, after) => after.is_some(),
        };
        let run = fraction(rest).unwrap_or_default();
        let is_all = |digit| !run.is_empty() && run.bytes().all(|own| own == digit);
        let (piece, length) = match FIELDS.into_iter().find(fits) {
            Some(field) => (Piece::Field(field), field.len()),
            None if is_all(b'0') || is_all(b'9') => {
                (Piece::Fraction(&rest[..=run.len()]), run.len() + 1)
            }
            None => (Piece::Literal(first), first.len_utf8()),
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    pieces
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The digits after a leading point or comma.
fn fraction(text: &str) -> Option<&str> {
    Some(leading_digits(text.strip_prefix(['.', ','])?)).filter(|digits| !digits.is_empty())
}

/// What is left of a text that is being parsed.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn skip(&mut self, prefix: &str) -> bool {
        self.0
            .strip_prefix(prefix)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn number(&mut self, fewest: usize, most: usize) -> Option<u32> {
        let length = leading_digits(self.0).len().min(most);
        let digits;
        (digits, self.0) = self.0.split_at(length);
        digits.parse().ok().filter(|_| length >= fewest)
    }

    /// Which of the names is next, from 1. A field of three letters stands for abbreviations.
    fn name(&mut self, names: &[&str], field: &str) -> Option<u32> {
        names.iter().zip(1..).find_map(|(name, number)| {
            let name = if field.len() == 3 { &name[..3] } else { name };
            let (start, rest) = self.0.split_at_checked(name.len())?;
            start.eq_ignore_ascii_case(name).then(|| {
                self.0 = rest;
                number
            })
        })
    }

    fn nanoseconds(&mut self) -> Option<u32> {
        let digits = fraction(self.0)?;
        self.0 = &self.0[digits.len() + 1..];
        format!("{digits:0<9.9}").parse().ok()
    }

    /// In seconds.
    fn offset(&mut self, field: &str) -> Option<i64> {
        if field.starts_with('Z') && self.skip("Z") {
            return Some(0);
        }
        let sign = if self.skip("-") {
            -1
        } else {
            self.skip("+").then_some(1)?
        };
        let mut seconds = self.number(2, 2).filter(|hours| *hours <= 24)? * 3600;
        for unit in [60, 1].into_iter().take(field.matches("00").count()) {
            (!field.contains(':') || self.skip(":")).then_some(())?;
            seconds += self.number(2, 2).filter(|count| *count <= 60)? * unit;
        }
        Some(sign * i64::from(seconds))
    }

    /// Go takes any abbreviation, and gives one that isn't the machine's own no offset.
    fn zone(&mut self) -> Option<()> {
        let letters = self.0.bytes().take_while(u8::is_ascii_uppercase).count();
        if self.skip("UTC") || self.skip("ChST") || self.skip("MeST") || self.skip("WITA") {
            return Some(());
        }
        let is_gmt = self.skip("GMT");
        if self.skip("+") || self.skip("-") {
            return self.number(1, 9).filter(|hours| *hours <= 23).map(drop);
        }
        if !is_gmt {
            let name;
            (name, self.0) = self.0.split_at(letters);
            (letters == 3 || matches!(letters, 4 | 5) && name.ends_with('T')).then_some(())?;
        }
        Some(())
    }
}

/// Nanoseconds since 1970.
fn parse(layout: &str, text: &str) -> Option<i64> {
    let (pieces, mut rest) = (pieces(layout), Rest(text));
    let (mut year, mut month, mut day, mut ordinal) = (0, None, None, None);
    let (mut hour, mut minute, mut second, mut nanosecond, mut offset) = (0, 0, 0, 0, 0);
    let mut is_afternoon = None;
    for (index, piece) in pieces.iter().enumerate() {
        let field = match *piece {
            Piece::Field(field) => field,
            // A run of spaces matches any run.
            Piece::Literal(' ') => {
                let continues = index > 0 && matches!(pieces[index - 1], Piece::Literal(' '));
                (continues || rest.0.is_empty() || rest.skip(" ")).then_some(())?;
                while rest.skip(" ") {}
                continue;
            }
            Piece::Literal(c) => {
                rest.0 = rest.0.strip_prefix(c)?;
                continue;
            }
            Piece::Fraction(form) if form.ends_with('9') => {
                nanosecond = rest.nanoseconds().unwrap_or(nanosecond);
                continue;
            }
            Piece::Fraction(form) => {
                let digits;
                (digits, rest.0) = rest.0.split_at_checked(form.len())?;
                let mut digits = Rest(digits);
                nanosecond = digits.nanoseconds().filter(|_| digits.0.is_empty())?;
                continue;
            }
        };
        let fewest = if field.starts_with('0') {
            field.len()
        } else {
            1
        };
        for _ in field.matches('_') {
            rest.skip(" ");
        }
        match field {
            "2006" => year = rest.number(4, 4)?,
            "06" => {
                year = rest
                    .number(2, 2)
                    .map(|year| year + if year < 69 { 2000 } else { 1900 })?
            }
            "January" | "Jan" => month = Some(rest.name(&MONTHS, field)?),
            "01" | "1" => month = Some(rest.number(fewest, 2)?),
            "Monday" | "Mon" => _ = rest.name(&DAYS, field)?,
            "02" | "2" | "_2" => day = Some(rest.number(fewest, 2)?),
            "002" | "__2" => ordinal = Some(rest.number(fewest, 3)?),
            "15" => hour = rest.number(1, 2)?,
            "03" | "3" => hour = rest.number(fewest, 2).filter(|hour| *hour <= 12)?,
            "04" | "4" => minute = rest.number(fewest, 2)?,
            "05" | "5" => {
                second = rest.number(fewest, 2)?;
                // A fraction may follow, though the layout has none.
                let mut later = pieces[index + 1..].iter();
                let next = later.find(|piece| !matches!(piece, Piece::Literal(_)));
                if !matches!(next, Some(Piece::Fraction(_))) {
                    nanosecond = rest.nanoseconds().unwrap_or(0);
                }
            }
            "PM" | "pm" if rest.skip(field) => is_afternoon = Some(true),
            "PM" => is_afternoon = Some(rest.skip("AM").then_some(false)?),
            "pm" => is_afternoon = Some(rest.skip("am").then_some(false)?),
            "MST" => rest.zone()?,
            _ => offset = rest.offset(field)?,
        }
    }
    match is_afternoon {
        Some(true) if hour < 12 => hour += 12,
        Some(false) if hour == 12 => hour = 0,
        _ => {}
    }
    let date = match ordinal {
        Some(ordinal) => NaiveDate::from_yo_opt(year as i32, ordinal).filter(|date| {
            month.is_none_or(|month| month == date.month())
                && day.is_none_or(|day| day == date.day())
        }),
        None => NaiveDate::from_ymd_opt(year as i32, month.unwrap_or(1), day.unwrap_or(1)),
    };
    let seconds = date?
        .and_hms_opt(hour, minute, second)?
        .and_utc()
        .timestamp()
        - offset;
    let nanoseconds = i128::from(seconds) * 1_000_000_000 + i128::from(nanosecond);
    nanoseconds.try_into().ok().filter(|_| rest.0.is_empty())
}

/// The argument is nanoseconds, or an array of them, a zone and a layout.
fn format(argument: &Value) -> Outcome {
    let parts = match argument {
        Value::Array(parts) => parts.as_slice(),
        _ => std::slice::from_ref(argument),
    };
    let part = |index| parts.get(index).map_or(Ok(""), text);
    let time = DateTime::from_timestamp_nanos(integer(parts.first().ok_or(Invalid)?)?);
    let (offset, zone) = match part(1)? {
        "" => (time.offset().fix(), "UTC".into()),
        "Local" => match *time.with_timezone(&Local).offset() {
            offset if offset.local_minus_utc() == 0 => (offset, "UTC".into()),
            offset => (offset, offset.to_string().replace(':', "")),
        },
        name => {
            let zone: Tz = name.parse().map_err(|_| Invalid)?;
            let offset = *time.with_timezone(&zone).offset();
            (offset.fix(), offset.to_string())
        }
    };
    let time = time.with_timezone(&offset);
    let layout = Some(part(2)?).filter(|layout| !layout.is_empty());
    let mut out = String::new();
    for piece in pieces(layout.unwrap_or("RFC3339Nano")) {
        let field = match piece {
            Piece::Field(field) => field,
            Piece::Literal(c) => {
                out.push(c);
                continue;
            }
            Piece::Fraction(form) => {
                let all = format!("{}{:09}", &form[..1], time.nanosecond());
                let shown = &all[..form.len().min(all.len())];
                let trimmed = shown.trim_end_matches('0').trim_end_matches(['.', ',']);
                out += if form.ends_with('9') { trimmed } else { shown };
                continue;
            }
        };
        let width = field.len();
        let number = |number: u32| match field.starts_with('_') {
            true => format!("{number:width$}"),
            false => format!("{number:0width$}"),
        };
        let name = |name: &str| if width == 3 { &name[..3] } else { name }.to_owned();
        out += &match field {
            "2006" => number(time.year().unsigned_abs()),
            "06" => number(time.year().unsigned_abs() % 100),
            "January" | "Jan" => name(MONTHS[time.month0() as usize]),
            "01" | "1" => number(time.month()),
            "Monday" | "Mon" => name(DAYS[time.weekday() as usize]),
            "02" | "2" | "_2" => number(time.day()),
            "002" | "__2" => number(time.ordinal()),
            "15" => number(time.hour()),
            "03" | "3" => number(time.hour12().1),
            "04" | "4" => number(time.minute()),
            "05" | "5" => number(time.second()),
            "PM" | "pm" if time.hour12().0 => field.into(),
            "PM" => "AM".into(),
            "pm" => "am".into(),
            "MST" => zone.clone(),
            _ => offset_text(offset.local_minus_utc(), field),
        };
    }
    Ok(out.into())
}

fn offset_text(offset: i32, field: &str) -> String {
    if offset == 0 && field.starts_with('Z') {
        return "Z".into();
    }
    let (sign, all) = (if offset < 0 { '-' } else { '+' }, offset.abs());
    let colon = if field.contains(':') { ":" } else { "" };
    let (hours, minutes, seconds) = (all / 3600, all / 60 % 60, all % 60);
    let mut text = format!("{sign}{hours:02}{colon}{minutes:02}{colon}{seconds:02}");
    text.truncate(field.len());
    text
}
