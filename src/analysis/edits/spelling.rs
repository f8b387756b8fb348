//! The paths of edits as reports print them and globs match them: `ingress[https, ssh].cidr_blocks[3]`.

use super::{EditPath, Element, Label, Segment};
use crate::embedded::Encoding;
use crate::value::{Step, is_identifier, quote};

/// With `names_encodings`, a path says where it enters a string: `policy(json).Version`.
pub fn spell(path: &EditPath, names_encodings: bool) -> String {
    spell_together(&[path], None, names_encodings)
}

/// Neighbours that differ in one element become one path that names each of those elements.
pub fn spell_all(mut paths: &[&EditPath], names_encodings: bool) -> Vec<String> {
    let mut spelt = Vec::new();
    while let [first, rest @ ..] = paths {
        let varying = rest
            .first()
            .and_then(|second| varying_element(first, second));
        let joins =
            |path: &&&EditPath| varying.is_some() && varying_element(first, path) == varying;
        let (together, later) = paths.split_at(1 + rest.iter().take_while(joins).count());
        spelt.push(spell_together(together, varying, names_encodings));
        paths = later;
    }
    spelt
}

/// The position of the only segment that differs, if it is an element with a name or an index.
fn varying_element(a: &EditPath, b: &EditPath) -> Option<usize> {
    let is_named = |segment: &Segment| matches!(segment, Segment::Element(element) if !matches!(element.label, Some(Label::Only | Label::Value)));
    let mut differing =
        a.0.iter()
            .zip(&b.0)
            .enumerate()
            .filter(|(_, (a, b))| a != b);
    let (at, (ours, theirs)) = differing.next()?;
    (a.0.len() == b.0.len() && differing.next().is_none() && is_named(ours) && is_named(theirs))
        .then_some(at)
}

fn spell_together(paths: &[&EditPath], varying: Option<usize>, names_encodings: bool) -> String {
    let mut out = String::new();
    for (at, segment) in paths[0].0.iter().enumerate() {
        match segment {
            Segment::Name(name) if is_identifier(name) => {
                out.extend([if out.is_empty() { "" } else { "." }, name]);
            }
            Segment::Name(name) => out += &Step::Name(name.clone()).to_string(),
            Segment::Element(Element {
                label: Some(Label::Only),
                ..
            }) => {}
            Segment::Element(_) => {
                let paths = if varying == Some(at) {
                    paths
                } else {
                    &paths[..1]
                };
                let names = paths.iter().filter_map(|path| match &path.0[at] {
                    Segment::Element(found) => Some(element(found)),
                    _ => None,
                });
                out.extend(["[", &names.collect::<Vec<_>>().join(", "), "]"]);
            }
            Segment::Decode(found) if names_encodings => out.extend(["(", encoding(*found), ")"]),
            Segment::Decode(_) => {}
        }
    }
    out
}

fn element(element: &Element) -> String {
    match &element.label {
        Some(found) if element.is_positional => format!("{}:{}", element.index, label(found)),
        Some(found) => label(found),
        None => element.index.to_string(),
    }
}

/// A name is quoted if it could be read as an index, as several names, or as the end of the brackets.
pub fn label(label: &Label) -> String {
    let is_special = |c: char| ",[]\"\\=".contains(c) || !quote::is_printable(c);
    match label {
        Label::Name(name)
            if name.contains(is_special)
                || name.trim() != name
                || name.parse::<usize>().is_ok() =>
        {
            quote::to_string(quote::go, name)
        }
        Label::Name(name) => name.clone(),
        Label::Number(member, number) => format!("{member}={number}"),
        Label::Value | Label::Only => String::new(),
    }
}

pub fn encoding(encoding: Encoding) -> &'static str {
    match encoding {
        Encoding::Json => "json",
        Encoding::Yaml => "yaml",
        Encoding::YamlStream => "yaml stream",
        Encoding::Base64 => "base64",
        Encoding::Base64Gzip => "base64gzip",
    }
}
