//! The names that the rules of access use, against the bundle's schemas.

use super::types::{HOLDERS, PROTECTIONS};

fn types() -> impl Iterator<Item = &'static str> {
    let lists = HOLDERS
        .iter()
        .map(|row| row.2)
        .chain(PROTECTIONS.iter().map(|row| row.3));
    lists.flat_map(str::split_whitespace)
}

#[cfg(feature = "bundle")]
mod bundle {
    use std::collections::HashSet;

    use super::super::{access::aws, exposure};
    use super::types;
    use crate::schema::bundle::History;
    use crate::schema::{Block, Kind};

    /// Beside the types that the tables name, enough types to have every attribute.
    const WITNESSES: &str = include_str!("../../../tests/fixtures/findings/types.txt");

    fn collect(owner: &str, block: &Block, places: &mut HashSet<String>) {
        for member in block.members() {
            places.extend([member.name().into(), format!("{owner}.{}", member.name())]);
            if let Some((_, body)) = member.body() {
                collect(member.name(), body, places);
            }
        }
    }

    #[test]
    fn every_name_in_the_tables_is_in_a_schema() {
        let mut places = HashSet::new();
        let all: Vec<_> = types()
            .chain(aws::types())
            .chain(WITNESSES.lines())
            .collect();
        let providers: HashSet<_> = all
            .iter()
            .map(|name| name.split('_').next().unwrap())
            .collect();
        for provider in providers {
            let own = all
                .iter()
                .filter(|name| name.starts_with(&format!("{provider}_")));
            let own: Vec<_> = own.map(|name| (Kind::Managed, *name)).collect();
            let releases = History::like(provider).unwrap().releases(&own);
            for (position, (_, name)) in own.iter().enumerate() {
                let newest = releases
                    .iter()
                    .rev()
                    .find_map(|release| release.schemas[position].as_ref());
                if let Some(schema) = newest {
                    places.insert(name.to_string());
                    collect(name, &schema.block, &mut places);
                }
            }
        }
        let names = (exposure::ATTRIBUTES.into_iter())
            .flatten()
            .copied()
            .chain(all);
        let missing: Vec<_> = names.filter(|name| !places.contains(*name)).collect();
        assert_eq!(missing, [""; 0]);
    }
}
