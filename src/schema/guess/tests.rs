use serde_json::{Value as Json, json};

use super::*;
use crate::schema::Schemas;
use crate::value::json::parse;

const PROVIDER: &str = "example.test/lab/thing";

fn release(version: &str, schema_version: u64, block: Json) -> Release {
    let document = json!({"format_version": "1.0", "provider_schemas": {PROVIDER: {
        "resource_schemas": {"thing": {"version": schema_version, "block": block}}
    }}});
    let mut schemas = Schemas::from_json(&document.to_string()).unwrap();
    let schema = schemas
        .provider_mut(PROVIDER)
        .remove(Kind::Managed, "thing");
    Release {
        version: Version::parse(version).unwrap(),
        schemas: vec![schema.map(Arc::new)],
    }
}

/// A name that ends in `!` is sensitive.
fn strings(names: &str) -> Json {
    let attribute = |name: &str| {
        let flags = json!({"type": "string", "sensitive": name.ends_with('!')});
        (name.trim_end_matches('!').to_owned(), flags)
    };
    json!({"attributes": names.split(' ').map(attribute).collect::<serde_json::Map<_, _>>()})
}

fn guessed(resource: Json, releases: Vec<Release>, locked: Option<&str>) -> Guess {
    let (mut samples, text) = (Samples::default(), resource.to_string());
    samples.want(PROVIDER, "thing");
    let sample = samples.of_object(PROVIDER, Kind::Managed, "thing").unwrap();
    let object = parse(&text).unwrap();
    sample.add_value(object.at("values"));
    object
        .at("schema_version")
        .as_i64()
        .inspect(|&version| sample.add_schema_version(version as u64));
    let types = [(Kind::Managed, "thing")];
    guess(
        PROVIDER,
        &types,
        &samples,
        releases,
        locked.and_then(Version::parse),
    )
    .remove(0)
    .unwrap()
}

fn names(guess: &Guess) -> String {
    let attributes = guess.schema.block.attributes.iter();
    let names =
        attributes.map(|each| format!("{}{}", each.name, if each.sensitive { "!" } else { "" }));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fit_outranks_the_locked_version() {
    let releases = vec![
        release("1.0.0", 0, strings("a")),
        release("2.0.0", 1, strings("a region")),
    ];
    let guess = guessed(json!({"values": {"a": "x"}}), releases, Some("2.1.0"));
    assert_eq!((names(&guess), guess.schema.version), ("a".into(), 0));
    assert!(guess.misfits.is_empty());
}

#[test]
fn among_equal_fits_the_nearest_to_the_locked_version_wins() {
    let version = |locked| {
        let versions = ["4.1.0", "5.2.0", "5.6.0", "5.100.0", "6.0.0"];
        let releases = (0..)
            .zip(versions)
            .map(|(number, version)| release(version, number, strings("a")));
        let guess = guessed(json!({"values": {"a": "x"}}), releases.collect(), locked);
        versions[guess.schema.version as usize]
    };
    assert_eq!(version(Some("5.0.0")), "5.2.0");
    assert_eq!(version(Some("5.4.0")), "5.6.0");
    assert_eq!(version(Some("4.67.0")), "4.1.0");
    assert_eq!(version(Some("7.1.0")), "6.0.0");
    assert_eq!(version(None), "6.0.0");
}

#[test]
fn the_schema_version_and_the_shapes_choose_too() {
    let listed = json!({"attributes": {"a": {"type": ["list", "string"]}}});
    let releases = || {
        vec![
            release("1.0.0", 0, listed.clone()),
            release("2.0.0", 1, strings("a")),
        ]
    };
    assert_eq!(
        guessed(json!({"values": {"a": ["x"]}}), releases(), None)
            .schema
            .version,
        0
    );
    let guess = guessed(
        json!({"values": {"a": null}, "schema_version": 0}),
        releases(),
        None,
    );
    assert_eq!(
        guess.schema.block,
        releases()[0].schemas[0].as_ref().unwrap().block
    );
}

#[test]
fn a_release_between_two_known_ones_gets_just_its_own_attributes() {
    let releases = vec![
        release("1.0.0", 0, strings("a gone")),
        release("3.0.0", 0, strings("a new newer")),
    ];
    let guess = guessed(
        json!({"values": {"a": "x", "gone": null, "new": null}}),
        releases,
        None,
    );
    assert_eq!(names(&guess), "a gone new");
    assert!(guess.misfits.is_empty());
}

#[test]
fn what_any_candidate_calls_sensitive_is_sensitive() {
    for order in [["a b!", "a! b"], ["a! b", "a b!"]] {
        let releases = vec![
            release("1.0.0", 0, strings(order[0])),
            release("1.1.0", 0, strings(order[1])),
        ];
        let guess = guessed(
            json!({"values": {"a": "x", "b": "y"}}),
            releases,
            Some("1.1.1"),
        );
        assert_eq!(names(&guess), "a! b!");
    }
}

#[test]
fn an_attribute_that_no_release_has_is_a_misfit() {
    let guess = guessed(
        json!({"values": {"a": "x", "token": "y"}}),
        vec![release("1.0.0", 0, strings("a"))],
        None,
    );
    assert_eq!(
        (names(&guess), guess.misfits),
        ("a".into(), vec!["token".into()])
    );
}
