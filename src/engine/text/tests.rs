//! Behaviour that no recorded plan shows: gaps in schemas, unknown actions, and releases that have
//! no recording.

use serde_json::{Value as Json, json};

use super::{Options, plan};
use crate::limits::VALUE_DEPTH;
use crate::read;
use crate::schema::Schemas;

const PLAIN: Options = Options {
    color: false,
    width: 78,
    show_sensitive: false,
    withholding: None,
};
fn withhold() -> Options<'static> {
    let (known_plain, warning) = Box::leak(Box::<(_, _)>::default());
    Options {
        withholding: Some((known_plain, warning)),
        ..PLAIN
    }
}

const TERRAFORM: &str = "terraform-1.15.5";
const PROVIDER: &str = "example.test/lab/thing";

fn resource(change: Json) -> Json {
    json!({"address": "thing.a", "mode": "managed", "type": "thing", "name": "a", "provider_name": PROVIDER, "change": change})
}

fn update(before: Json, after: Json) -> Json {
    json!({"actions": ["update"], "before": before, "after": after})
}

fn draw(release: &str, document: &Json, block: &Json, options: Options) -> String {
    let schemas = json!({"format_version": "1.0", "provider_schemas": {PROVIDER: {"resource_schemas": {"thing": {"version": 0, "block": block}}}}});
    let schemas = if block.is_null() {
        Schemas::default()
    } else {
        Schemas::from_json(&schemas.to_string()).unwrap()
    };
    let document = document.to_string();
    let mut view = read::json::plan(&document, release.parse().unwrap()).unwrap();
    view.origin.schemas = schemas.into();
    String::from_utf8(plan(view, &options).unwrap().concat()).unwrap()
}

/// The lines between a resource's braces, without their indentation.
fn body(release: &str, change: Json, block: &Json, options: Options) -> Vec<String> {
    let text = draw(
        release,
        &json!({"resource_changes": [resource(change)]}),
        block,
        options,
    );
    let lines = text
        .lines()
        .skip_while(|line| !line.contains("resource \"thing\""))
        .skip(1);
    lines
        .take_while(|line| *line != "    }")
        .map(|line| line.trim().to_owned())
        .collect()
}

#[test]
fn values_without_a_schema_are_drawn_from_their_shape_or_withheld() {
    let change = json!({
        "actions": ["delete", "create"],
        "before": {"gone": "", "id": "i", "marked": "m", "nested": {"key": 1}, "same": 1, "unset": null},
        "after": {"marked": "n", "nested": {"key": 2}, "new": [], "same": 1, "unset": null},
        "after_unknown": {"id": true, "later": true},
        "before_sensitive": {"marked": true},
        "after_sensitive": {"marked": true},
        "replace_paths": [["nested", "key"]],
    });
    assert_eq!(
        body(TERRAFORM, change.clone(), &Json::Null, PLAIN),
        [
            r#"- gone   = "" -> null"#,
            r#"~ id     = "i" -> (known after apply)"#,
            "+ later  = (known after apply)",
            "~ marked = (sensitive value)",
            "~ nested = {",
            "~ key = 1 -> 2 # forces replacement",
            "}",
            "+ new    = []",
            "# (1 unchanged attribute hidden)",
        ]
    );
    assert_eq!(
        body(TERRAFORM, change, &Json::Null, withhold()),
        [
            "- gone   = (value withheld) -> null",
            "~ id     = \"i\" -> (known after apply)",
            "+ later  = (known after apply)",
            "~ marked = (sensitive value)",
            "~ nested = (value withheld) # forces replacement",
            "+ new    = (value withheld)",
            "# (1 unchanged attribute hidden)",
        ]
    );
}

#[test]
fn whatever_a_schema_lacks_or_mistypes_is_kept_and_can_be_withheld() {
    let inner = json!({"attributes": {"known": {"type": "string"}}});
    let schema = json!({
        "attributes": {
            "elements": {"type": ["list", "number"]},
            "nested": {"nested_type": {"nesting_mode": "single", "attributes": inner["attributes"]}},
            "nested_list": {"nested_type": {"nesting_mode": "list", "attributes": inner["attributes"]}},
            "number": {"type": "number"},
            "object": {"type": ["object", {"known": "string"}]},
            "tuple": {"type": ["tuple", ["number"]]},
        },
        "block_types": {
            "block": {"nesting_mode": "list", "block": inner},
            "no_block": {"nesting_mode": "set", "block": inner},
        },
    });
    let partly = json!({"known": "VISIBLE", "stray": "SECRET"});
    let after = json!({
        "block": [partly], "elements": [1, "SECRET"], "nested": partly, "nested_list": ["SECRET"],
        "no_block": "SECRET", "number": "SECRET", "object": partly, "stray": "SECRET", "tuple": [1, "SECRET"],
    });
    for release in [TERRAFORM, "tofu-1.11.5"] {
        let change = json!({"actions": ["create"], "after": after});
        let counts = |options| {
            let text = body(release, change.clone(), &schema, options).concat();
            ["VISIBLE", "SECRET", "(value withheld)"].map(|word| text.matches(word).count())
        };
        assert_eq!(counts(PLAIN), [3, 9, 0]);
        assert_eq!(counts(withhold()), [3, 0, 9]);
        assert_eq!(
            counts(Options {
                show_sensitive: true,
                ..withhold()
            }),
            [3, 0, 9]
        );
    }
}

#[test]
fn an_unknown_action_or_reason_is_a_change_with_its_name() {
    let mut change = resource(json!({"actions": ["suspend"], "before": {}, "after": {}}));
    change["action_reason"] = json!("because_idle");
    let text = draw(
        TERRAFORM,
        &json!({"resource_changes": [change]}),
        &Json::Null,
        PLAIN,
    );
    let expected = r#"
  # thing.a has an action that tfjson doesn't know: ["suspend"]
  # (for a reason that tfjson doesn't know: "because_idle")
  ? resource "thing" "a" {}

Plan: 0 to add, 0 to change, 0 to destroy, 1 with an unknown action.
"#;
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn drift_in_json_is_shown_or_warned_about() {
    let outcome = |change: Json, applyable: Option<bool>| {
        let mut document = json!({"resource_drift": [resource(change)]});
        document["applyable"] = json!(applyable);
        let shown =
            draw(TERRAFORM, &document, &Json::Null, PLAIN).contains("This is a refresh-only plan");
        let document = document.to_string();
        let view = read::json::plan(&document, TERRAFORM.parse().unwrap()).unwrap();
        (shown, view.may_hide_drift())
    };
    let deleted = json!({"actions": ["delete"], "before": {"id": "i"}});
    assert_eq!(
        outcome(update(json!({"size": 1}), json!({"size": 2})), None),
        (true, false)
    );
    assert_eq!(outcome(deleted.clone(), Some(true)), (true, false));
    assert_eq!(outcome(deleted, None), (false, true));
}

#[test]
fn old_releases_round_numbers() {
    let change = update(
        json!({"size": 1}),
        json!({"size": 9_007_199_254_740_993_i64}),
    );
    let schema = json!({"attributes": {"size": {"type": "number"}}});
    assert_eq!(
        body("terraform-1.7.3", change.clone(), &schema, PLAIN),
        ["~ size = 1 -> 9007199254740992"]
    );
    assert_eq!(
        body("terraform-1.7.4", change, &schema, PLAIN),
        ["~ size = 1 -> 9007199254740993"]
    );
}

#[test]
fn sensitive_values_are_shown_on_request() {
    let mut change = update(json!({"key": "old"}), json!({"key": "new"}));
    (change["before_sensitive"], change["after_sensitive"]) =
        (json!({"key": true}), json!({"key": true}));
    let schema = json!({"attributes": {"key": {"type": "string"}}});
    let options = Options {
        show_sensitive: true,
        ..PLAIN
    };
    assert_eq!(
        body("tofu-1.11.5", change, &schema, options),
        [r#"~ key = "old" -> "new""#]
    );
}

#[test]
fn tofu_1_12_forgets_then_creates_and_spells_out_identities() {
    let change = json!({"actions": ["forget", "create"], "before": {}, "after": {}, "importing": {"identity": {"id": "i", "zones": [1]}}});
    let text = draw(
        "tofu-1.12.6",
        &json!({"resource_changes": [resource(change)]}),
        &Json::Null,
        PLAIN,
    );
    let expected = r#"
./+ forget and then create replacement

OpenTofu will perform the following actions:

  # thing.a must be replaced - older instance will not be destroyed (lifecycle.destroy = false)
  # imported using resource identity: {
  #   "id": "i",
  #   "zones": [
  #     1
  #   ]
  # }
  ./+ resource "thing" "a" {}

Plan: 1 to import, 1 to add, 0 to change, 0 to destroy, 1 to forget.
"#;
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn tofu_1_13_does_not_explain_an_empty_plan() {
    let text = draw("tofu-1.13.0", &json!({}), &Json::Null, PLAIN);
    assert_eq!(
        text,
        "\nNo changes. Your infrastructure matches the configuration.\n"
    );
}

#[test]
fn the_deepest_values_and_documents_fit_on_the_stack() {
    let depth = VALUE_DEPTH - 3;
    let nest = |leaf: Json| (0..depth).fold(leaf, |inner, _| json!([inner]));
    let value = |leaf: u8| json!({"deep": nest(json!(nest(json!(leaf)).to_string()))});
    let lines = body(TERRAFORM, update(value(1), value(2)), &Json::Null, PLAIN);
    assert!(lines.iter().any(|line| line == "~ 1 -> 2,"));
}

#[test]
fn one_edit_in_a_long_heredoc_changes_one_line() {
    let text = |skipped| {
        (0..50_000)
            .filter(|&line| line != skipped)
            .map(|line| format!("{}\n", line % 100))
            .collect::<String>()
    };
    let change = update(json!({"text": text(-1)}), json!({"text": text(20_007)}));
    let lines = body(TERRAFORM, change, &Json::Null, PLAIN);
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.starts_with(['+', '-']))
            .collect::<Vec<_>>(),
        ["- 7"]
    );
}
