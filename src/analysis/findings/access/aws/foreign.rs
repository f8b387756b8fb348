//! Policies in AWS's language that other providers keep, such as `awscc` or an S3-like store's.
//! We don't know how their resources refer to each other, so each attribute is judged alone.

use super::holders::{AFTER, BEFORE, Holders, Kind, Place};
use crate::value::Value;

/// These have rules of their own.
const KNOWN: [&str; 4] = ["aws_", "google_", "azurerm_", "kubernetes_"];

pub fn is_wanted(type_name: &str) -> bool {
    type_name.starts_with("awscc_") && !type_name.contains("vpc_endpoint")
        || !KNOWN.iter().any(|it| type_name.starts_with(it))
            && ["policy", "role", "bucket"]
                .iter()
                .any(|it| type_name.contains(it))
}

pub fn gather(holders: &mut Holders) {
    for change in 0..holders.changes.len() {
        let members = holders.side(change, AFTER).members().iter();
        for (attribute, _) in members.filter(|it| it.0.contains("polic")) {
            let place = Place { change, attribute };
            let sides = [BEFORE, AFTER].map(|side| texts_in(holders.value(place, side)));
            let kind = match sides.iter().flatten().any(|it| it.contains("Principal\"")) {
                true if attribute.contains("assume") => Kind::Trust,
                true => Kind::Resource,
                false => Kind::Identity,
            };
            let holder = holders.add(kind, None, change);
            for (side, texts) in sides.into_iter().enumerate() {
                for text in texts {
                    let held = holders.held(text, place);
                    holders.give(holder, side, held);
                }
            }
        }
    }
}

fn texts_in<'v>(value: &'v Value) -> Vec<&'v str> {
    let children = value
        .members()
        .iter()
        .map(|it| &it.1)
        .chain(value.elements());
    children.flat_map(texts_in).chain(value.as_str()).collect()
}
