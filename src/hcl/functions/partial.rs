//! Calls whose arguments have unknown parts. A function that is not named here has an unknown
//! result, since a hole could change any of it.

use std::cell::Cell;

use super::arguments::Arguments;
use super::stand_ins::StandIns;
use super::{Answer, Refusal, find};
use crate::hcl::constant::Constant;
use crate::hcl::holes::{Clue, Piece};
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
        ("concat" | "merge" | "coalescelist", _) if values.iter().all(settled) => {
            return plain(values);
        }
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
        ("jsonencode", [value]) => stand_ins.in_document(value, false).map(|it| vec![it]),
        ("yamlencode", [value]) => stand_ins.in_document(value, true).map(|it| vec![it]),
        ("join", _) => stand_ins.in_texts(values),
        ("format" | "formatlist", [template, ..])
            if has_only_plain_holes(template, &values[1..]) =>
        {
            stand_ins.in_texts(values)
        }
        // For these it does, and an identifier has no space or line break.
        ("trimspace" | "chomp", [text]) if has_firm_ends(text) => stand_ins.in_texts(values),
        ("indent", [width, text]) if known(width) && has_only_identifiers(text) => {
            stand_ins.in_texts(values)
        }
        ("jsondecode", [text]) => return Ok(text.decoded_json()),
        _ => None,
    };
    let Some(replaced) = replaced else {
        return Ok(None);
    };
    Ok(plain(&replaced)?.and_then(|result| stand_ins.restored(&result)))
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

/// Only text and collections are chosen, since a later argument may turn a number into text.
fn coalesce(values: &[Constant]) -> Option<Constant> {
    let first = values.iter().find(|value| !is_void(value))?;
    let is_alone = values.iter().all(|it| is_void(it) || it.ty() == first.ty());
    (first.is_never_empty() || !first.is_unknown() && is_alone).then(|| first.clone())
}

fn compact(all: &Constant) -> Option<Constant> {
    matches!(all, Constant::Sequence(..)).then_some(())?;
    let kept = all.children().filter(|item| !is_void(item));
    let kept = kept.map(|item| (!item.is_unknown() || item.is_never_empty()).then(|| item.clone()));
    Constant::tuple(kept.collect::<Option<_>>()?).convert(&Type::List(Type::String.into()))
}

/// Whether each argument with a hole goes to a bare `%s`, or to a bare `%v` and is text.
fn has_only_plain_holes(template: &Constant, arguments: &[Constant]) -> bool {
    let Some(verbs) = template.as_str().and_then(super::format::bare_verbs) else {
        return false;
    };
    let is_text = |value: &Constant| value.ty() == Type::String && value.is_never_null();
    verbs.into_iter().all(|(position, letter)| {
        arguments.get(position).is_none_or(|value| {
            // `formatlist` repeats its template for an unknown that turns out to be a list.
            value.is_wholly_known()
                || letter == Some('s')
                    && !matches!(value, Constant::Unknown(ty, _) if !ty.is_primitive())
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

fn has_only_identifiers(text: &Constant) -> bool {
    text.pieces()
        .is_some_and(|pieces| pieces.iter().all(is_firm))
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
