//! The msgpack in plans to [`Value`]. A type refines the result, and is not needed to get one.

use rmp::Marker;

use super::fit::member_type;
use super::{Misfits, Number, Shape, Text, Type, Value, scalar};
use crate::error::{Error, Result};
use crate::limits::{Count, VALUES, check_depth};

pub fn decode<'a>(bytes: &'a [u8], ty: Option<&Type>, misfits: &mut Misfits) -> Result<Value<'a>> {
    Decoder::new(bytes, misfits).whole(ty)
}

/// The unknown elements of sets and tuples will be left out of the JSON. Those of lists will not.
pub fn decode_dropping_unknown_elements<'a>(
    bytes: &'a [u8],
    ty: Option<&Type>,
    misfits: &mut Misfits,
) -> Result<Value<'a>> {
    let mut decoder = Decoder::new(bytes, misfits);
    decoder.drops_unknown_elements = true;
    decoder.whole(ty)
}

/// Decodes a value that is stored with its type: a variable, an output or a key of a path.
pub fn decode_with_type(bytes: &[u8]) -> Result<(Value<'_>, Type)> {
    let mut misfits = Misfits::default();
    let mut decoder = Decoder::new(bytes, &mut misfits);
    let ty = if decoder.has_stored_type() {
        decoder.stored_type()?
    } else {
        Type::Dynamic
    };
    Ok((decode(decoder.rest, Some(&ty), &mut misfits)?, ty))
}

struct Decoder<'a, 'm> {
    rest: &'a [u8],
    misfits: &'m mut Misfits,
    drops_unknown_elements: bool,
    count: Count,
}

#[cold]
fn damaged() -> Error {
    Error::invalid("a stored value is damaged")
}

impl<'a, 'm> Decoder<'a, 'm> {
    fn new(rest: &'a [u8], misfits: &'m mut Misfits) -> Self {
        Self {
            rest,
            misfits,
            drops_unknown_elements: false,
            count: VALUES.count(),
        }
    }

    fn whole(mut self, ty: Option<&Type>) -> Result<Value<'a>> {
        let value = self.value(ty, 0)?;
        if self.rest.is_empty() {
            Ok(value)
        } else {
            Err(damaged())
        }
    }

    fn value(&mut self, ty: Option<&Type>, depth: usize) -> Result<Value<'a>> {
        if self.has_stored_type() {
            check_depth(depth)?;
            let stored = self.stored_type()?;
            let value = self.value(Some(&stored), depth + 1)?;
            self.expect(ty, |_| false);
            return Ok(value);
        }
        let marker = Marker::from_u8(self.array::<1>()?[0]);
        match marker {
            Marker::Null => Ok(Value::Null),
            Marker::True | Marker::False => {
                self.expect(ty, |ty| matches!(ty, Type::Bool));
                Ok(Value::Bool(marker == Marker::True))
            }
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                self.string(marker, ty)
            }
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
                self.elements(marker, ty, depth)
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => self.members(marker, ty, depth),
            // The body holds refinements, which are never printed.
            Marker::FixExt1
            | Marker::FixExt2
            | Marker::FixExt4
            | Marker::FixExt8
            | Marker::FixExt16
            | Marker::Ext8
            | Marker::Ext16
            | Marker::Ext32 => {
                let length = self.length(marker)?;
                self.take(length.saturating_add(1))?;
                Ok(Value::unknown(ty.map_or(Shape::Scalar, Type::shape)))
            }
            _ => {
                self.expect(ty, |ty| matches!(ty, Type::Number));
                let number = self.number(marker)?;
                self.weighed(number)
            }
        }
    }

    /// A value in a dynamic position is a pair whose first half, its type, is the only use of `bin`.
    #[inline]
    fn has_stored_type(&self) -> bool {
        matches!(self.rest, [0x92, 0xc4..=0xc6, ..])
    }

    fn stored_type(&mut self) -> Result<Type> {
        let [_, marker] = self.array()?;
        let length = self.length(Marker::from_u8(marker))?;
        Type::parse(&String::from_utf8_lossy(self.take(length)?))
    }

    #[inline]
    fn expect(&mut self, ty: Option<&Type>, fits: impl Fn(&Type) -> bool) {
        if ty.is_some_and(|ty| !fits(ty) && !matches!(ty, Type::Dynamic)) {
            self.misfits.wrong_kind();
        }
    }

    fn string(&mut self, marker: Marker, ty: Option<&Type>) -> Result<Value<'a>> {
        let text = self.text(marker)?;
        // A number that is neither a 64-bit integer nor a float is stored as its digits.
        if matches!(ty, Some(Type::Number))
            && let Ok(number) = scalar::number(text.clone())
        {
            return self.weighed(number);
        }
        self.expect(ty, |ty| matches!(ty, Type::String));
        Ok(Value::String(text))
    }

    #[inline(always)]
    fn text(&mut self, marker: Marker) -> Result<Text<'a>> {
        let length = self.length(marker)?;
        let bytes = self.take(length)?;
        let mut text =
            str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Text::Borrowed);
        scalar::normalize(&mut text);
        Ok(text)
    }

    /// A collection's length. Each of its entries is `parts` values.
    #[inline]
    fn open(&mut self, marker: Marker, parts: usize, depth: usize) -> Result<usize> {
        check_depth(depth)?;
        let length = self.length(marker)?;
        if length > self.rest.len() / parts {
            return Err(damaged());
        }
        self.count.add(length * parts)?;
        Ok(length)
    }

    #[inline]
    fn weighed(&mut self, number: Value<'a>) -> Result<Value<'a>> {
        if let Value::Decimal(digits) = &number {
            self.count.add_digits(digits)?;
        }
        Ok(number)
    }

    fn elements(&mut self, marker: Marker, ty: Option<&Type>, depth: usize) -> Result<Value<'a>> {
        let length = self.open(marker, 1, depth)?;
        let mut elements = Vec::with_capacity(length.min(RESERVED));
        for index in 0..length {
            elements.push(self.value(ty.and_then(|ty| ty.element(index)), depth + 1)?);
        }
        if self.drops_unknown_elements && matches!(ty, Some(Type::Set(_) | Type::Tuple(_))) {
            for element in &mut elements {
                if let Value::Unknown(unknown) = element {
                    unknown.is_printed_otherwise = true;
                }
            }
        }
        self.expect(ty, |ty| ty.shape() == Shape::Array);
        Ok(Value::Array(elements))
    }

    fn members(&mut self, marker: Marker, ty: Option<&Type>, depth: usize) -> Result<Value<'a>> {
        let length = self.open(marker, 2, depth)?;
        let mut members = Vec::with_capacity(length.min(RESERVED));
        for position in 0..length {
            let marker = Marker::from_u8(self.array::<1>()?[0]);
            if !matches!(
                marker,
                Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32
            ) {
                return Err(damaged());
            }
            let name = self.text(marker)?;
            let member_type = member_type(ty, position, &name);
            let value = self.value(member_type, depth + 1)?;
            self.misfits.after_member(ty, &name, member_type.is_some());
            members.push((name, value));
        }
        self.expect(ty, |ty| ty.shape() == Shape::Object);
        Ok(Value::object(members))
    }

    fn number(&mut self, marker: Marker) -> Result<Value<'a>> {
        let float = |float: f64| match Number::from_f64(float) {
            Some(number) => Ok(Value::from_number(&number)),
            None => Err(Error::unsupported(
                "a number is infinite, which JSON cannot hold",
            )),
        };
        Ok(Value::Int(match marker {
            Marker::FixPos(int) => int.into(),
            Marker::FixNeg(int) => int.into(),
            Marker::U8 => u8::from_be_bytes(self.array()?).into(),
            Marker::U16 => u16::from_be_bytes(self.array()?).into(),
            Marker::U32 => u32::from_be_bytes(self.array()?).into(),
            Marker::I8 => i8::from_be_bytes(self.array()?).into(),
            Marker::I16 => i16::from_be_bytes(self.array()?).into(),
            Marker::I32 => i32::from_be_bytes(self.array()?).into(),
            Marker::I64 => i64::from_be_bytes(self.array()?),
            Marker::U64 => {
                return Ok(Value::from_number(&Number::from_u64(u64::from_be_bytes(
                    self.array()?,
                ))));
            }
            Marker::F32 => return float(f32::from_be_bytes(self.array()?).into()),
            Marker::F64 => return float(f64::from_be_bytes(self.array()?)),
            _ => return Err(damaged()),
        }))
    }

    #[inline(always)]
    fn length(&mut self, marker: Marker) -> Result<usize> {
        Ok(match marker {
            Marker::FixStr(length) | Marker::FixArray(length) | Marker::FixMap(length) => {
                length.into()
            }
            Marker::Str8 | Marker::Bin8 | Marker::Ext8 => u8::from_be_bytes(self.array()?).into(),
            Marker::Str16 | Marker::Bin16 | Marker::Ext16 | Marker::Array16 | Marker::Map16 => {
                u16::from_be_bytes(self.array()?).into()
            }
            Marker::FixExt1 => 1,
            Marker::FixExt2 => 2,
            Marker::FixExt4 => 4,
            Marker::FixExt8 => 8,
            Marker::FixExt16 => 16,
            _ => u32::from_be_bytes(self.array()?) as usize,
        })
    }

    #[inline]
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(damaged)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(damaged)?;
        self.rest = rest;
        Ok(*bytes)
    }
}

/// A stated length is not trusted with more memory than this many entries.
const RESERVED: usize = 256;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::parse;

    #[test]
    fn only_a_type_tells_digits_from_a_string() {
        let decoded = |ty| decode(b"\xa30.1", ty, &mut Misfits::default()).unwrap();
        assert_eq!(decoded(Some(&Type::Number)), Value::Decimal("0.1".into()));
        assert_eq!(decoded(None), Value::String("0.1".into()));
    }

    #[test]
    fn an_attribute_that_the_type_lacks_is_kept_and_named() {
        let ty = Type::parse(r#"["object",{"a":"number","b":"string"}]"#).unwrap();
        let mut misfits = Misfits::default();
        let value = decode(b"\x83\xa1a\x01\xa1b\x90\xa1c\xc3", Some(&ty), &mut misfits).unwrap();
        assert_eq!(value, parse(r#"{"a":1,"b":[],"c":true}"#).unwrap());
        assert_eq!(misfits.names, ["b", "c"]);
    }

    #[test]
    fn an_unknown_takes_its_shape_from_the_stored_type() {
        let (value, ty) = decode_with_type(b"\x92\xc4\x10[\"set\",\"string\"]\xd4\0\0").unwrap();
        assert_eq!(
            (value, ty),
            (
                Value::unknown(Shape::Array),
                Type::Set(Box::new(Type::String))
            )
        );
    }

    #[test]
    fn lengths_and_nesting_are_not_trusted() {
        for bytes in [
            &b"\xdd\xff\xff\xff\xff"[..],
            b"\xdb\xff\xff\xff\xffa",
            &[0x91; 100_000],
        ] {
            assert!(decode(bytes, None, &mut Misfits::default()).is_err());
        }
    }
}
