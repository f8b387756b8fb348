//! The tables' names, against the bundle's schemas.

use super::kinds::KINDS;
use super::updates::ROWS;
use crate::schema::bundle::History;
use crate::schema::{Block, Kind};

/// What is wrong with a row: each type must exist, and each path be in one of them.
fn missing(types: &str, paths: &[String]) -> Vec<String> {
    let (mut missing, mut paths) = (Vec::new(), paths.to_vec());
    for name in types.split_whitespace() {
        let history = History::like(name.split('_').next().unwrap()).unwrap();
        let releases = history.releases(&[(Kind::Managed, name)]);
        let schemas = Vec::from_iter(releases.iter().filter_map(|it| it.schemas[0].as_ref()));
        missing.extend(schemas.is_empty().then(|| name.to_string()));
        paths.retain(|path| !schemas.iter().any(|it| has(&it.block, path)));
    }
    [missing, paths].concat()
}

fn has(block: &Block, path: &str) -> bool {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let mut members = block.members().filter(|it| it.name() == name);
    members.any(|it| rest.is_empty() || it.body().is_none_or(|(_, body)| has(body, rest)))
}

#[test]
fn every_type_and_path_is_in_some_release() {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
    let mut found = Vec::from_iter(ROWS.iter().flat_map(|row| missing(row.1, &words(row.2))));
    for kind in KINDS {
        let inner = [words(kind.key), words(kind.targets)].concat().into_iter();
        let inner = inner.map(|it| {
            format!("{}.{it}", kind.block)
                .trim_start_matches('.')
                .into()
        });
        found.extend(missing(
            kind.types,
            &[words(kind.parents), inner.collect()].concat(),
        ));
    }
    assert_eq!(found, [""; 0]);
}
