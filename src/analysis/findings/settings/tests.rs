//! The tables against the bundle's schemas, and the rules against the documentation.

use super::places;
use super::tls::oldest_version;
use crate::analysis::findings::types::{HOLDERS, PROTECTIONS};

#[test]
fn every_rule_in_the_tables_is_documented() {
    let page = include_str!("../../../../docs/findings.md");
    let rules = places().map(|(.., row)| row.rule);
    for rule in rules.chain(PROTECTIONS.iter().map(|row| row.1)) {
        assert!(page.contains(&format!("| `{}` |", rule.name())), "{rule:?}");
    }
}

#[test]
fn no_type_is_listed_twice() {
    let mut seen = std::collections::HashSet::new();
    assert_eq!(types().find(|name| !seen.insert(*name)), None);
}

fn types() -> impl Iterator<Item = &'static str> {
    let holders = HOLDERS.iter().map(|row| row.2);
    let lists = holders.chain(PROTECTIONS.iter().map(|row| row.3));
    lists.flat_map(str::split_whitespace)
}

#[test]
fn a_named_policy_has_the_oldest_version_that_it_admits() {
    let names = [
        (0, "SSLv3 None TLSEnforcementDisabled"),
        (
            10,
            "1.0 TLS1_0 TLS_1_0 TLSv1 TLSv1_2016 Tls TLS10 Policy-Min-TLS-1-0-2019-07 AppGwSslPolicy20150501",
        ),
        (
            10,
            "ELBSecurityPolicy-2016-08 ELBSecurityPolicy-FS-2018-06 ELBSecurityPolicy-TLS13-1-0-2021-06",
        ),
        (
            11,
            "TLSv1.1_2016 TLSv1_1 Tls11 ELBSecurityPolicy-TLS-1-1-2017-01 AppGwSslPolicy20170401",
        ),
        (
            12,
            "1.2 TLSv1.2_2021 ELBSecurityPolicy-TLS13-1-2-Ext1-2021-06 ELBSecurityPolicy-FS-1-2-Res-2020-10",
        ),
        (
            12,
            "AppGwSslPolicy20170401S SecurityPolicy_TLS12_PFS_2025_EDGE SecurityPolicy_TLS13_1_2_2021_06",
        ),
        (13, "TLSv1.3_2025 ELBSecurityPolicy-TLS13-1-3-2021-06"),
    ];
    for (version, names) in names {
        for name in names.split(' ') {
            assert_eq!(oldest_version(name), Some(version), "{name}");
        }
    }
    assert_eq!(
        oldest_version("projects/p/global/sslPolicies/tls-1-0"),
        None
    );
}

#[cfg(feature = "bundle")]
mod bundle {
    use std::collections::HashSet;

    use super::super::walk::{METADATA, PARAMETER};
    use super::super::{GROUPS, places};
    use super::types;
    use crate::analysis::findings::loss::COPIES;
    use crate::analysis::findings::types::TARGETS;
    use crate::schema::bundle::History;
    use crate::schema::{Block, Kind};

    /// Beside the types that the tables name, enough types to have every attribute.
    const WITNESSES: &str = include_str!("../../../../tests/fixtures/findings/protected-types.txt");

    fn collect(owner: &str, block: &Block, known: &mut HashSet<String>) {
        for member in block.members() {
            known.extend([member.name().into(), format!("{owner}.{}", member.name())]);
            match member.body() {
                Some((_, body)) => collect(member.name(), body, known),
                None => drop(known.insert(format!("{}.*", member.name()))),
            }
        }
    }

    #[test]
    fn every_name_in_the_tables_is_in_some_release() {
        let targets = TARGETS.iter().flat_map(|row| row.1.split_whitespace());
        let all: HashSet<_> = types().chain(targets).chain(WITNESSES.lines()).collect();
        let provider = |name: &&'static str| name.split('_').next().unwrap();
        let mut known = HashSet::new();
        for name in all.iter().map(provider).collect::<HashSet<_>>() {
            let own = all.iter().filter(|it| provider(it) == name);
            let own: Vec<_> = own.map(|it| (Kind::Managed, *it)).collect();
            let mut seen = HashSet::new();
            for release in History::like(name).unwrap().releases(&own) {
                for ((_, name), schema) in own.iter().zip(&release.schemas) {
                    let Some(schema) = schema else { continue };
                    if seen.insert((*name, std::ptr::from_ref(&schema.block))) {
                        known.insert(name.to_string());
                        collect(name, &schema.block, &mut known);
                    }
                }
            }
        }
        // A schema has neither a map's keys nor those of EMR's JSON.
        let in_schemas = places().filter(|(owner, name, _)| {
            ![METADATA, PARAMETER].contains(owner)
                && !name.starts_with(char::is_uppercase)
                && !known.contains(&format!("{owner}.*"))
        });
        let places = in_schemas
            .map(|(owner, name, _)| format!("{owner}.{name}").trim_start_matches('.').to_owned());
        let others = GROUPS
            .split_whitespace()
            .chain(COPIES)
            .chain(TARGETS.iter().map(|row| row.0))
            .chain(all);
        let names = places.chain(others.map(String::from));
        let missing: Vec<_> = names.filter(|name| !known.contains(name)).collect();
        assert_eq!(missing, [""; 0]);
    }
}
