//! Calls whose arguments have unknown parts. A function that is not named here has an unknown
//! result, since a hole could change any of it.

use std::cell::Cell;

use super::arguments::Arguments;
use super::stand_ins::StandIns;
use super::{Answer, Refusal, find};
use crate::hcl::constant::Constant;
use crate::hcl::convert::unify;
use crate::hcl::holes::{Clue, Hole, Piece, spell};
use crate::value::Type;

/// `None` if nothing is known of the result. A failure is that too, since it may be the holes' fault.
pub(in crate::hcl) fn call(name: &str, call: &Arguments) -> Answer<Option<Constant>> {
    let values = call.values;
    let settled = |value: &Constant| !value.is_unknown() && !value.is_unsettled_set();
    let known = Constant::is_wholly_known;
    let plain = |values: &[Constant]| -> Answer<Option<Constant>> {
        let inner = Arguments {
            values,
            files: call.files,
            room: Cell::new(call.room.get()),
        };
        let answer = find(name).map(|(_, _, function)| function(&inner));
        call.room.set(inner.room.get());
        match answer {
            Some(Err(Refusal::TooLarge)) => Err(Refusal::TooLarge),
            answer => Ok(answer.and_then(Result::ok)),
        }
    };
    let mut stand_ins = StandIns::default();
    let replaced = match (name, values) {
        // These move values about without looking into them.
        ("concat", _)
            if values.iter().all(is_list)
                && Constant::tuple(values.to_vec()).has_pliable_elements() =>
        {
            None
        }
        ("concat" | "merge", _) if values.iter().all(settled) => return plain(values),
        ("coalescelist", _) => {
            let count = values.iter().take_while(|it| settled(it)).count();
            return plain(&values[..count]);
        }
        ("setproduct" | "setunion", _) if values.iter().all(is_typed_list) => return plain(values),
        ("matchkeys", [all, keys @ ..]) if settled(all) && keys.iter().all(known) => {
            return plain(values);
        }
        ("contains", [Constant::Sequence(_, items), wanted]) => {
            let answers = Vec::from_iter(items.iter().map(|it| it.equals(wanted)));
            let is_found = answers.contains(&Some(true));
            return Ok((is_found || !answers.contains(&None)).then_some(Constant::Bool(is_found)));
        }
        ("yamlencode" | "base64gzip", _) => return plain(values),
        (
            "keys" | "values" | "length" | "one" | "reverse" | "tolist" | "tomap" | "toset",
            [all],
        ) if settled(all) => {
            return plain(values);
        }
        ("element" | "slice" | "chunklist", [all, rest @ ..])
            if settled(all) && rest.iter().all(known) =>
        {
            return plain(values);
        }
        ("lookup", [map, key, ..]) if settled(map) && known(key) => return plain(values),
        ("zipmap", [keys, all]) if known(keys) && settled(all) => return plain(values),
        ("flatten", [all]) if has_known_nesting(all) => return plain(values),
        ("sensitive" | "nonsensitive" | "tostring", _) => return plain(values),
        ("distinct" | "sort", [Constant::Sequence(_, items)]) if items.len() == 1 => {
            let element = if name == "sort" {
                Type::String
            } else {
                Type::Dynamic
            };
            return Ok(values[0].convert(&Type::List(element.into())));
        }
        ("coalesce", _) => return Ok(coalesce(values)),
        ("compact", [all]) if settled(all) => return Ok(compact(all)),
        ("base64encode", [text]) => {
            return Ok(text
                .pieces()
                .map(|it| Constant::from_pieces([Piece::Base64(it.into())])));
        }
        // These copy their text, and it doesn't matter what is in a hole.
        ("jsonencode", [value]) => stand_ins.in_document(value).map(|it| vec![it]),
        ("join", _) => stand_ins.in_texts(values),
        ("format" | "formatlist", [template, ..])
            if has_only_plain_holes(template, &values[1..], name == "formatlist") =>
        {
            stand_ins.in_texts(values)
        }
        // For these it does, and an identifier has no space or line break.
        ("trimspace" | "chomp", [text]) if has_firm_ends(text) => stand_ins.in_texts(values),
        ("indent", [width, text]) if known(width) => {
            stand_ins.in_texts(&[width.clone(), with_holes_as(text, sketch_unless_one_line)])
        }
        ("replace", [text, Constant::String(old), new]) if !old.starts_with('/') => {
            return replace(text, old, new, call);
        }
        ("trimprefix" | "trimsuffix", [text, Constant::String(end)]) => {
            return Ok(trim_known_end(text, end, name == "trimprefix"));
        }
        ("jsondecode", [text]) => return Ok(text.decoded_json()),
        _ => None,
    };
    let Some(replaced) = replaced else {
        return Ok(None);
    };
    Ok(plain(&replaced)?.and_then(|result| stand_ins.restored(&result)))
}

/// What is known of a function's result whatever its arguments are.
pub(in crate::hcl) fn any_result(name: &str) -> Constant {
    Constant::unknown(match name {
        "abspath" | "base64decode" | "base64encode" | "base64sha256" | "base64sha512"
        | "basename" | "chomp" | "cidrhost" | "cidrnetmask" | "cidrsubnet" | "dirname" | "file"
        | "filebase64" | "format" | "formatdate" | "indent" | "join" | "jsonencode" | "lower"
        | "md5" | "replace" | "sha1" | "sha256" | "sha512" | "strrev" | "substr"
        | "textdecodebase64" | "textencodebase64" | "timeadd" | "title" | "trim" | "trimprefix"
        | "trimspace" | "trimsuffix" | "upper" | "urlencode" | "uuidv5" | "yamlencode" => {
            return Constant::some_text();
        }
        "abs" | "ceil" | "floor" | "index" | "length" | "max" | "min" | "parseint" | "pow"
        | "signum" | "sum" | "timecmp" | "tonumber" => Type::Number,
        "alltrue" | "anytrue" | "contains" | "endswith" | "fileexists" | "startswith"
        | "strcontains" | "tobool" => Type::Bool,
        "cidrsubnets" | "compact" | "formatlist" | "sort" | "split" => {
            Type::List(Type::String.into())
        }
        _ => Type::Dynamic,
    })
}

/// Whether the apply may refuse the arguments, although [`call`] has a result for them.
pub(in crate::hcl) fn may_fail(name: &str, values: &[Constant]) -> bool {
    fn may_have_null(value: &Constant) -> bool {
        value.is_unknown() && !value.is_never_null() || value.children().any(may_have_null)
    }
    match name {
        "coalescelist" | "concat" | "element" | "flatten" | "jsonencode" | "keys" | "length"
        | "merge" | "one" | "reverse" | "sensitive" | "slice" | "values" | "zipmap" => false,
        "lookup" => {
            matches!(&values[0], Constant::Mapping(Some(_), _))
                && values.iter().any(Constant::has_untyped_part)
        }
        "chunklist" | "coalesce" | "compact" | "distinct" | "tolist" | "tomap" | "toset"
        | "tostring" => values.iter().any(Constant::has_untyped_part),
        _ => values.iter().any(may_have_null),
    }
}

fn is_list(value: &Constant) -> bool {
    matches!(value, Constant::Sequence(Some(_), _))
}

fn is_typed_list(value: &Constant) -> bool {
    matches!(value, Constant::Sequence(..))
        && !value.is_unsettled_set()
        && !value.has_untyped_part()
}

fn with_holes_as(text: &Constant, change: impl Fn(Piece) -> Piece) -> Constant {
    let pieces = text.pieces().into_iter().flatten();
    Constant::from_pieces(pieces.map(change))
}

/// A line break in a hole would be indented too.
fn sketch_unless_one_line(piece: Piece) -> Piece {
    match piece {
        Piece::Hole(ref hole) if !hole.is_identifier => Piece::Sketch(spell(&[piece]).into()),
        other => other,
    }
}

/// Such as `_S3_BUCKET_ARN_`, which a module replaces in a policy. No ID or ARN has one.
fn is_placeholder(text: &str) -> bool {
    let word = text.strip_prefix('_').and_then(|it| it.strip_suffix('_'));
    let is_capital = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    word.is_some_and(|word| word.len() > 2 && word.chars().all(is_capital))
}

/// Whether a match could lie partly in known text and partly in a hole.
fn may_straddle(pieces: &[Piece], needle: &str) -> bool {
    let mut cuts = needle
        .char_indices()
        .skip(1)
        .map(|(at, _)| needle.split_at(at));
    cuts.any(|(head, tail)| {
        pieces.windows(2).any(|pair| match pair {
            [Piece::Known(known), _] => known.ends_with(head) || head.ends_with(&**known),
            [_, Piece::Known(known)] => known.starts_with(tail) || tail.starts_with(&**known),
            _ => false,
        })
    })
}

/// A hole that may have a match inside it loses its name.
fn replace(
    text: &Constant,
    old: &str,
    new: &Constant,
    call: &Arguments,
) -> Answer<Option<Constant>> {
    let (Some(pieces), Some(new)) = (text.pieces(), new.pieces()) else {
        return Ok(None);
    };
    call.reserve(
        pieces.len().saturating_sub(1),
        old.len().saturating_mul(old.len()),
    )?;
    if old.is_empty() || may_straddle(&pieces, old) {
        return Ok(None);
    }
    let is_word = is_placeholder(old);
    let mut result = Vec::new();
    for piece in pieces {
        let Piece::Known(known) = piece else {
            result.push(match piece {
                Piece::Hole(ref hole) if is_word && hole.is_identifier => piece,
                Piece::Escaped(_) if is_word => Piece::Escaped(Hole::default()),
                Piece::Encoded(_) if is_word => Piece::Encoded(Hole::default()),
                _ => Piece::Hole(Hole::default()),
            });
            continue;
        };
        call.reserve(
            known.matches(old).count(),
            size_of::<Piece>() * new.iter().map(Piece::weight).sum::<usize>(),
        )?;
        for (index, part) in known.split(old).enumerate() {
            result.extend_from_slice(if index > 0 { &new } else { &[] });
            result.push(Piece::Known(part.into()));
        }
    }
    Ok(Some(Constant::from_pieces(result)))
}

/// `None` unless the known text at that end is long enough to decide.
fn trim_known_end(text: &Constant, end: &str, is_start: bool) -> Option<Constant> {
    let mut pieces = text.pieces()?;
    let piece = if is_start {
        pieces.first_mut()
    } else {
        pieces.last_mut()
    };
    let Piece::Known(known) = piece? else {
        return None;
    };
    (known.len() >= end.len()).then_some(())?;
    let rest = if is_start {
        known.strip_prefix(end)
    } else {
        known.strip_suffix(end)
    };
    *known = rest.unwrap_or(known).into();
    Some(Constant::from_pieces(pieces))
}

/// Whether `flatten` can tell each list from what is none.
fn has_known_nesting(value: &Constant) -> bool {
    match value {
        Constant::Unknown(ty, _) => {
            ty.is_primitive() || matches!(ty, Type::Object(_) | Type::Map(_))
        }
        Constant::Sequence(_, items) => {
            !value.is_unsettled_set() && items.iter().all(has_known_nesting)
        }
        _ => true,
    }
}

fn is_void(value: &Constant) -> bool {
    matches!(value, Constant::Null(_)) || value.as_str() == Some("")
}

/// Text is chosen whatever follows. Any other value may be converted by a later argument's type.
fn coalesce(values: &[Constant]) -> Option<Constant> {
    let first = values.iter().find(|value| !is_void(value))?;
    if first.is_never_empty() {
        return Some(first.clone());
    }
    let is_typed = !values.iter().any(Constant::has_untyped_part);
    let ty = unify(values.iter().map(Constant::ty)).filter(|_| is_typed)?;
    match first {
        Constant::Unknown(..) if ty == Type::String => Some(Constant::some_text()),
        Constant::Unknown(..) => Some(Constant::unknown(ty)),
        _ => first.convert(&ty),
    }
}

fn compact(all: &Constant) -> Option<Constant> {
    matches!(all, Constant::Sequence(..)).then_some(())?;
    let kept = all.children().filter(|item| !is_void(item));
    let kept = kept.map(|item| (!item.is_unknown() || item.is_never_empty()).then(|| item.clone()));
    Constant::tuple(kept.collect::<Option<_>>()?).convert(&Type::List(Type::String.into()))
}

/// Whether each argument with a hole goes to a bare `%s`, or to a bare `%v` and is text.
fn has_only_plain_holes(template: &Constant, arguments: &[Constant], repeats: bool) -> bool {
    let Some(verbs) = template.as_str().and_then(super::format::bare_verbs) else {
        return false;
    };
    let is_text = |value: &Constant| value.ty() == Type::String && value.is_never_null();
    verbs.into_iter().all(|(position, letter)| {
        arguments.get(position).is_none_or(|value| {
            // `formatlist` repeats its template for an unknown that turns out to be a list.
            value.is_wholly_known()
                || letter == Some('s')
                    && !matches!(value, Constant::Unknown(ty, _) if repeats && !ty.is_primitive())
                || letter == Some('v') && is_text(value)
        })
    })
}

fn is_firm(piece: &Piece) -> bool {
    match piece {
        Piece::Known(_) => true,
        Piece::Hole(hole) => hole.is_identifier,
        _ => false,
    }
}

/// Whether trimming stops before any hole that may have white space.
fn has_firm_ends(text: &Constant) -> bool {
    let Constant::Unknown(_, Clue::Text(pieces)) = text else {
        return text.is_never_empty();
    };
    let is_solid = |piece: &&Piece| !matches!(piece, Piece::Known(it) if it.trim().is_empty());
    let ends = [pieces.iter().find(is_solid), pieces.iter().rfind(is_solid)];
    ends.into_iter().flatten().all(is_firm)
}
