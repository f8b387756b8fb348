//! The public API, as another crate sees it.

use std::error::Error as _;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use tfjson::{
    Document, Error, ErrorKind, Gate, GateOptions, JsonOptions, Options, ReviewOptions, Settings,
};

fn open(case: &str, file: &str) -> Document {
    let directory = format!(
        "{}/golden/terraform-1.15.5/{case}",
        env!("CARGO_MANIFEST_DIR")
    );
    let mut options = Options::default();
    options
        .schema_files
        .push(format!("{directory}/schemas.json").into());
    options.schema_sources.clear();
    Document::open(format!("{directory}/{file}"), &options).unwrap()
}

#[test]
fn plans_tell_whether_they_have_changes() {
    assert!(open("every-action", "plan.bin").has_changes().unwrap());
    assert!(!open("no-changes", "plan.json").has_changes().unwrap());
}

#[test]
fn plans_are_compared() {
    let plan = open("every-action", "plan.bin");
    assert!(
        plan.compare(&open("every-action", "plan.json"))
            .unwrap()
            .is_same()
    );
    let comparison = plan.compare(&open("no-changes", "plan.bin")).unwrap();
    assert!(!comparison.is_same());
    assert!(
        comparison
            .to_string()
            .contains("null_resource.deleted (id = ")
    );
}

#[test]
fn a_state_has_no_changes_to_ask_about() {
    let state = Document::from_bytes(
        "state",
        br#"{"format_version":"1.0"}"#.into(),
        &Options::default(),
    )
    .unwrap();
    assert!(state.has_changes().is_err());
    assert!(open("no-changes", "plan.bin").compare(&state).is_err());
}

/// The error from opening a file and printing its JSON.
fn failure(bytes: &[u8], options: &Options) -> Error {
    Document::from_bytes("input", bytes.into(), options)
        .and_then(|document| document.write_json(std::io::sink(), &JsonOptions::default()))
        .unwrap_err()
}

#[test]
fn options_and_errors_cross_threads_and_panics() {
    fn debug(value: impl Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe) -> String {
        format!("{value:?}")
    }
    let mut options = Options::default();
    options.progress = |_| {};
    options.on_progress(|_| {}).add_schemas("ours", "{}");
    assert!(debug(failure(b"", &options)).contains("the file is empty"));
    assert!(debug(options).contains(r#"SchemaText("ours", ..)"#));
}

#[test]
fn an_error_keeps_its_source_when_cloned() {
    let error = failure(br#"{"version":4,]"#, &Options::default()).clone();
    assert!(error.source().unwrap().is::<serde_json::Error>());
    assert!(
        failure(b"PK\x03\x04", &Options::default())
            .source()
            .is_some()
    );
}

#[test]
fn a_source_that_would_quote_the_input_is_dropped() {
    let state = br#"{"version":4,"serial":1,"resources":"hunter2"}"#;
    let error = failure(state, &Options::default());
    assert!(error.source().is_none() && !format!("{error:?}").contains("hunter2"));
}

#[test]
fn a_fault_in_schemas_from_memory_names_them() {
    let mut options = Options::default();
    options.add_schemas("ours", "{");
    let plan = include_bytes!("../golden/terraform-1.15.5/every-action/plan.bin");
    let error = failure(plan, &options);
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(error.to_string().starts_with("ours: "), "{error}");
}

fn golden(case: &str) -> String {
    format!(
        "{}/golden/terraform-1.15.5/{case}",
        env!("CARGO_MANIFEST_DIR")
    )
}

#[test]
fn a_gate_takes_its_waivers_from_the_settings() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("team.toml");
    let waiver = |address, more| {
        format!("[[waiver]]\nrule = 'deny-*'\naddress = '{address}'\nreason = 'Agreed'\n{more}\n")
    };
    let waivers = [
        waiver("*", "until = 2020-01-01"),
        waiver("nothing.*", ""),
        waiver("null_resource.*", ""),
    ];
    std::fs::write(&file, waivers.concat()).unwrap();

    let plan = open("every-action", "plan.bin");
    let mut rules = GateOptions::default();
    rules.deny.push("delete:null_resource.*".parse().unwrap());
    let check = |rules: &GateOptions| Gate::new(rules).unwrap().check([Ok(&plan)]).unwrap();
    let failed = check(&rules);
    assert!(!failed.passed() && failed.to_string().contains("Failed: "));
    assert!(
        failed.to_sarif().contains("deny-destroy") && failed.to_github().starts_with("::error")
    );

    rules.waivers = Settings::open(file).unwrap().waivers;
    let waived = check(&rules);
    assert!(waived.passed());
    assert_eq!(waived.findings().count(), failed.findings().count());
    assert_eq!(
        waived.warnings(),
        [
            "the waiver of deny-* for * expired after 2020-01-01, and waives nothing",
            "the waiver of deny-* for nothing.* is unused: it matches no finding",
        ]
    );
}

#[test]
fn a_gate_passes_nothing_that_it_has_not_seen() {
    let (gate, options) = (
        Gate::new(&GateOptions::default()).unwrap(),
        Options::default(),
    );
    let empty = tempfile::tempdir().unwrap();
    assert!(
        gate.check(Document::search([empty.path()], &options))
            .is_err()
    );
    assert!(gate.check(Document::search([""; 0], &options)).is_err());
}

#[test]
fn a_search_gives_each_plan_once() {
    let (directory, options) = (golden("every-action"), Options::default());
    let file = format!("{directory}/plan.bin");
    let names = Document::search([&directory, &file], &options)
        .map(|plan| plan.unwrap().name().replace('\\', "/"));
    assert_eq!(Vec::from_iter(names), [file.replace('\\', "/")]);
}

#[test]
fn a_review_has_typed_edits_and_causes() {
    let document =
        Document::open(golden("aws-subnet-cascade/plan.bin"), &Options::default()).unwrap();
    let review = document.review(&ReviewOptions::default()).unwrap();
    let follower = review.changes().find(|it| it.caused_by.is_some()).unwrap();
    let root = review
        .changes()
        .find(|it| Some(it.address) == follower.root_cause)
        .unwrap();
    let edit = root.edits().find(|edit| edit.forces_replacement).unwrap();
    let plan = document.plan().unwrap();
    let change = plan
        .changes()
        .flatten()
        .find(|it| it.address() == root.address)
        .unwrap();
    assert_eq!(edit.path().unwrap().to_string(), edit.name());
    assert_eq!(edit.before.as_ref(), Some(change.before().at(&edit.name())));
    assert_eq!(edit.after.as_ref(), Some(change.after().at(&edit.name())));
}
