//! The public API, as another crate sees it.

use tfjson::{Document, Options};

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
            .contains("resource null_resource.deleted\n")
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
