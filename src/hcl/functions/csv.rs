//! `csvdecode`, which is as strict as Go's reader.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arguments::{Arguments, list_of};
use super::{Answer, Refusal};
use crate::hcl::constant::{Constant, normalized};

const MALFORMED: Refusal = Refusal::Invalid("needs valid CSV with a header");

pub(super) fn csvdecode(call: &Arguments) -> Answer {
    let text = call.text(0)?.replace("\r\n", "\n");
    call.reserve(text.len(), size_of::<Constant>())?;
    let (mut rest, mut rows) = (text.strip_suffix('\r').unwrap_or(&text), Vec::new());
    loop {
        rest = rest.trim_start_matches('\n');
        if rest.is_empty() {
            break;
        }
        let mut row = vec![field(&mut rest)?];
        while let Some(tail) = rest.strip_prefix(',') {
            rest = tail;
            row.push(field(&mut rest)?);
        }
        rows.push(row);
    }
    let header = rows.first().ok_or(MALFORMED)?;
    let objects = rows.iter().map(|row| {
        let members = header
            .iter()
            .cloned()
            .zip(row.iter().cloned().map(Constant::String));
        let members = BTreeMap::from_iter(members);
        let is_whole = members.len() == header.len() && row.len() == header.len();
        is_whole.then(|| Constant::object(members)).ok_or(MALFORMED)
    });
    let mut objects = objects.collect::<Answer<Vec<_>>>()?;
    Ok(list_of(objects.remove(0).ty(), objects))
}

/// Takes one from the start, up to the comma or line break after it.
fn field(rest: &mut &str) -> Answer<Arc<str>> {
    let mut parts = Vec::new();
    while let Some(inside) = rest.strip_prefix('"') {
        let (part, tail) = inside.split_once('"').ok_or(MALFORMED)?;
        parts.push(part);
        *rest = tail;
    }
    let (bare, tail) = rest.split_at(rest.find([',', '\n']).unwrap_or(rest.len()));
    *rest = tail;
    match (parts.is_empty(), bare) {
        (true, _) if !bare.contains('"') => Ok(normalized(bare)),
        (false, "") => Ok(normalized(&parts.join("\""))),
        _ => Err(MALFORMED),
    }
}
