//! Plans in which a secret is easy to print, or an ordinary value easy to hide.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use serde_json::{Value, json};

use crate::support::Sandbox;

const FORMS: [&str; 7] = [
    "review --context all",
    "review --format markdown",
    "review --format html",
    "review --format json",
    "show --redact",
    "show --redact -json",
    "show --redact -json --extended",
];

pub fn gzip(text: &str) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    STANDARD.encode(encoder.finish().unwrap())
}

pub fn wrapped(text: &str, width: usize, gap: &str) -> String {
    let lines = text
        .as_bytes()
        .chunks(width)
        .map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join(gap)
}

/// The text, and all that its base64 holds at any depth, wrapped or not.
pub fn decoded(text: &str) -> String {
    let unescaped = text
        .replace("\\n", "\n")
        .replace("\\r", "")
        .replace('\\', "");
    let joined: String = unescaped.lines().map(str::trim).collect();
    let mut runs: Vec<_> = [&unescaped, &joined]
        .into_iter()
        .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/'))
        .flat_map(|run| {
            let starts = (0..4).chain(run.find("H4sI"));
            starts.filter_map(|start| run.get(start..))
        })
        .filter(|run| run.len() >= 12)
        .collect();
    runs.sort();
    runs.dedup();
    let mut all = text.to_owned();
    for run in runs {
        let padded = format!("{run}{}", &"AAA"[..(4 - run.len() % 4) % 4]);
        let mut bytes = STANDARD_PAD_INDIFFERENT.decode(padded).unwrap();
        if bytes.starts_with(b"\x1f\x8b") {
            let packed = std::mem::take(&mut bytes);
            _ = flate2::read::GzDecoder::new(&*packed).read_to_end(&mut bytes);
        }
        all += &decoded(&String::from_utf8_lossy(&bytes));
    }
    all
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    for part in present {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    let all = decoded(text);
    for part in absent.iter().chain(&["CANARY"]) {
        assert!(!all.contains(part), "{part:?} in {text}");
    }
}

/// No form has a secret. Returns the text report.
#[track_caller]
pub fn assert_hidden(sandbox: &Sandbox, file: &str, absent: &[&str]) -> String {
    let [report, ..] = FORMS.map(|form| {
        let run = sandbox.run(&format!("{form} --trust-marks {file}"));
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_has(&(run.stderr + &run.stdout), &[], absent);
        run.stdout
    });
    report
}

#[track_caller]
pub fn assert_hidden_in_diff(sandbox: &Sandbox, files: &str, absent: &[&str]) -> String {
    let [text, _] = ["", "--format json"].map(|flags| {
        let run = sandbox.run(&format!("diff --trust-marks {flags} {files}"));
        assert_eq!(run.code, 2, "{}", run.stderr);
        assert_has(&(run.stderr + &run.stdout), &[], absent);
        run.stdout
    });
    text
}

/// A change to the `input` of a `terraform_data`.
pub fn change(name: &str, before: Value, after: Value) -> Value {
    let change = if before.is_null() {
        json!({"actions": ["create"], "after": {"input": after}})
    } else {
        json!({"actions": ["update"], "before": {"input": before}, "after": {"input": after}})
    };
    json!({
        "address": format!("terraform_data.{name}"), "mode": "managed", "type": "terraform_data", "name": name,
        "provider_name": "terraform.io/builtin/terraform", "change": change,
    })
}

/// A plan in which each of `secrets` is a sensitive variable.
pub fn plan(secrets: &[impl AsRef<str>], changes: &[Value]) -> Value {
    let variables = |value: fn(&str) -> Value| -> Value {
        let secrets = secrets.iter().enumerate();
        secrets
            .map(|(index, secret)| (format!("v{index}"), value(secret.as_ref())))
            .collect()
    };
    json!({
        "format_version": "1.2",
        "variables": variables(|secret| json!({"value": secret})),
        "resource_changes": changes,
        "configuration": {"root_module": {"variables": variables(|_| json!({"sensitive": true}))}},
    })
}

#[track_caller]
fn review(plan: Value, absent: &[&str]) -> String {
    assert_hidden(Sandbox::new().write("in", plan.to_string()), "in", absent)
}

#[track_caller]
fn fault(file: &str, present: &[&str], absent: &[&str]) {
    assert_has(
        &assert_hidden(&Sandbox::with_fixture("faults"), file, absent),
        present,
        &[],
    );
}

#[test]
fn an_indented_secret_in_gzip_is_hidden() {
    fault(
        "secret-reindented.bin",
        &["MIMEBOUNDARY", "(sensitive value)"],
        &[],
    );
}

#[test]
fn both_sides_of_a_rotation_are_hidden_and_it_is_reported() {
    fault(
        "secret-rotated.bin",
        &["- (sensitive value)", "+ (sensitive value 2)"],
        &[],
    );
}

#[test]
fn a_kubernetes_secret_shows_its_keys_and_no_value() {
    fault("secret-manifest.json", &["licence", "tls.key", "shop"], &[]);
}

#[test]
fn names_count_by_their_words() {
    fault(
        "secret-names.json",
        &["PAYMENT_KEY", "JWT_SECRET_V2", "\"ref\""],
        &[],
    );
}

#[test]
fn a_short_marked_value_is_hidden_in_the_output_too() {
    fault(
        "short-secret.bin",
        &["terraform_data.b"],
        &["48213", "90517"],
    );
}

#[test]
fn a_plain_word_in_a_sensitive_object_hides_nothing_else() {
    fault(
        "over-redacted.json",
        &[r#"aws_db_instance.db["production"]"#],
        &["sensitive key"],
    );
    let sandbox = Sandbox::with_fixture("faults");
    let json = sandbox
        .run("show -json --redact --trust-marks over-redacted.json")
        .stdout;
    assert_has(&json, &["production-db", "eu-west-1a"], &[]);
}

#[test]
fn a_secret_is_known_in_any_manifest() {
    let stream = "kind: ConfigMap\ndata:\n  level: verbose\n---\ndata:\n  a: CANARY-1\n  b: |\n    CANARY\n    2\n  c: 'q7z'\n\
                  kind: Secret\nmetadata: &m\n  name: {{ .Release.Name }}\n";
    let list = "kind: List\nitems:\n- kind: Secret\n  stringData:\n    d: CANARY-3\n- kind: ConfigMap\n  data:\n    e: shown\n";
    let flow = "extraObjects:\n  - {kind: Secret, stringData: {f: CANARY-4}}\n";
    let object = json!({"kind": "List", "items": [{"kind": "Secret", "stringData": {"g": "zq", "h": 73519}}]});
    let encoded =
        json!({"kind": "Secret", "metadata": {"name": "shop"}, "stringData": {"user": "shop"}})
            .to_string();
    let input = json!({"stream": stream, "list": list, "flow": flow, "object": object, "packed": gzip(stream), "encoded": encoded});
    let report = review(
        plan(&[""; 0], &[change("a", Value::Null, input)]),
        &["q7z", "\"zq\"", "73519"],
    );
    assert_has(&report, &["verbose", "shown", "\"shop\""], &[]);
}

#[test]
fn values_count_by_their_shape_and_ordinary_names_do_not() {
    let fake = "CANARY0fake".repeat(4);
    let input = json!({
        "a": format!("git clone https://ghp_{fake}@example.test"),
        "b": format!("-----BEGIN RSA PRIVATE KEY-----\n{fake}\n-----END RSA PRIVATE KEY-----\n"),
        "mailgunKey": "CANARY7fakeKey", "smtp.pass": "CANARY", "c": "sendgrid_key = CANARY8fakeKey",
        "KEY_NAME": "shown-1", "kms_key_id": "shown-2", "partition_key": "shown-3", "public_key": "shown-4",
        "passenger": "shown-5", "token_ttl": "shown-6", "secret_arn": "shown-7", "require_password": true,
    });
    let report = review(plan(&[""; 0], &[change("a", Value::Null, input)]), &[]);
    assert_eq!(report.matches("shown-").count(), 7, "{report}");
    assert_has(&report, &["true"], &[]);
}

#[test]
fn an_edit_beside_a_rotation_is_still_shown() {
    let before = gzip("#!/bin/sh\njoin CANARY-old --port 80\nlogin CANARY-old\necho done\n");
    let after =
        gzip("#!/bin/sh\njoin CANARY-new --port 81\nlogin CANARY-new\nrm -rf /data\necho done\n");
    for known in ["CANARY-old", "CANARY-new"] {
        let report = review(
            plan(&[known], &[change("a", json!(before), json!(after))]),
            &[],
        );
        assert_has(&report, &["--port 80", "--port 81", "rm -rf /data"], &[]);
    }
}

#[test]
fn a_secrets_place_is_known_when_its_surroundings_change() {
    for (before, after, shown) in [
        (
            "held: CANARY-old\nsize: big\nzone: west\n",
            "size: big\nzone: west\nheld: CANARY-new\n",
            "held",
        ),
        (
            "k: |\n  CANARY p\n  CANARY q\nz: 1\n",
            "k: CANARY-new\nz: 2\n",
            "1 -> 2",
        ),
        (
            "https://h/?a=CANARY-old&b=1",
            "https://h/?a=CANARY-new&b=2",
            "&b=1",
        ),
        (
            "go\nagent join CANARY-old\n",
            "go\nagent join --fast CANARY-new\n",
            "--fast",
        ),
        (
            r#"["--t", "CANARY-old"]"#,
            r#"["--v", "--t", "CANARY-new"]"#,
            "--v",
        ),
    ] {
        let edit = change("a", json!(gzip(before)), json!(gzip(after)));
        assert_has(&review(plan(&["CANARY-new"], &[edit]), &[]), &[shown], &[]);
    }
}

#[test]
fn a_short_secret_is_hidden_where_only_decoding_would_show_it() {
    let [before, after] = ["48213", "90517"].map(|code| json!(gzip(&format!("door {code}\n"))));
    let report = review(
        plan(&["90517"], &[change("a", before, after)]),
        &["48213", "90517"],
    );
    assert_has(&report, &["door (sensitive value 2)"], &[]);
}

#[test]
fn a_rotation_is_followed_into_a_multipart_archive_and_back_through_drift() {
    let archive = |age: &str| {
        let script = format!(
            "#!/bin/sh\n{}agent join CANARY-{age}\n",
            "echo a line to fill\n".repeat(5)
        );
        let part = wrapped(&STANDARD.encode(script), 76, "\r\n");
        json!(gzip(&format!(
            "--B\r\nContent-Transfer-Encoding: base64\r\n\r\n{part}\r\n--B--\r\n"
        )))
    };
    let mut plan = plan(
        &["CANARY-new"],
        &[change("a", archive("old"), archive("new"))],
    );
    plan["resource_drift"] = json!([change("a", archive("oldest"), archive("old"))]);
    assert_has(&review(plan, &[]), &["terraform_data.a"], &[]);
}

#[test]
fn members_of_json_go_together_by_name() {
    let before = gzip(r#"{"held": "CANARY-old", "size": "medium"}"#);
    let after = gzip(r#"{"size":"larger","held":"CANARY-new"}"#);
    let report = review(
        plan(&["CANARY-new"], &[change("a", json!(before), json!(after))]),
        &[],
    );
    assert_has(&report, &["medium", "larger"], &[]);
}

#[test]
fn extended_decodes_nothing_that_is_marked_on_either_side() {
    let mut marked = change("a", json!("[\"CANARY-old\"]"), json!("[\"CANARY-new\"]"));
    marked["change"]["before"]["output"] = json!("[\"CANARY-old\"]");
    marked["change"]["after_sensitive"] = json!({"input": true});
    let plan = plan(
        &[""; 0],
        &[marked, change("b", Value::Null, json!("[\"shown\"]"))],
    );
    let text = Sandbox::new()
        .write("in", plan.to_string())
        .run("show -json --extended in")
        .stdout;
    let documents = &serde_json::from_str::<Value>(&text).unwrap()["tfjson"]["documents"];
    assert_has(&documents.to_string(), &["shown"], &[]);
}

#[test]
fn a_change_with_no_address_is_reviewed() {
    let mut change = change("a", json!("one"), json!("two"));
    change.as_object_mut().unwrap().remove("address");
    change["module_address"] = json!("module.m");
    change["index"] = json!("k");
    let report = review(plan(&[""; 0], &[change]), &[]);
    assert_has(
        &report,
        &[r#"terraform_data.a["k"]"#, "module.m", "\"two\""],
        &[],
    );
}

/// A change whose whole `input` is marked, as a set is for the sake of one element.
fn marked(name: &str, input: Value) -> Value {
    let mut change = change(name, Value::Null, input);
    change["change"]["after_sensitive"] = json!({"input": true});
    change
}

#[test]
fn names_beside_a_secret_are_hidden_there_and_nowhere_else() {
    let env = json!([
        {"name": "PROJECT_ID", "value": "acme-shop-x7k2q9"}, {"name": "UPSTREAM", "value": "billing-api"},
        {"name": "ALLOWED", "value": "10.20.0.0/16"}, {"name": "SEED", "value": "CANARY-1"},
        {"name": "PHRASE", "value": "correct-horse-battery"}, {"name": "ORIGIN", "value": "only-there-api"},
    ]);
    let shown = [
        "projects/acme-shop-x7k2q9/services/billing-api",
        "PROJECT_ID is set",
        "10.20.0.0/16",
    ];
    let input =
        json!({"shown": shown, "hidden": ["a CANARY-1", "b correct-horse-battery", "c hunter22"]});
    let changes = [
        marked("env", env),
        marked("logins", json!({"db": "hunter22"})),
        change("billing-api", Value::Null, input),
    ];
    let report = review(plan(&[""; 0], &changes), &["horse", "only-there", "hunter"]);
    assert_has(&report, &shown, &[]);
}

#[test]
fn a_marked_constant_is_hidden_only_where_it_is_marked() {
    let constants = ["0.0.0.0/0", "::/0", "true", "3", "5432"];
    let copies = constants.map(|constant| format!("is {constant} here"));
    let mut changes = Vec::from_iter(
        (0..)
            .zip(constants)
            .map(|(n, text)| marked(&format!("m{n}"), json!(text))),
    );
    changes.push(change("a", Value::Null, json!(copies)));
    let sandbox = Sandbox::new();
    sandbox.write("in", plan(&["90517"], &changes).to_string());
    let report = assert_hidden(&sandbox, "in", &[]);
    for (constant, copy) in constants.iter().zip(&copies) {
        assert_has(&report, &[copy], &[&format!("\"{constant}\"")]);
    }
    if cfg!(feature = "rego") {
        let message = copies.join(", ");
        sandbox.write(
            "p.rego",
            format!("package main\ndeny contains \"{message}, 90517\""),
        );
        let run = sandbox.run("check in --no-builtin --policy p.rego");
        assert_has(&run.stdout, &[&message], &["90517"]);
    }
}

#[test]
fn credentials_in_their_usual_places_are_hidden_in_any_wrapping() {
    let texts = [
        "Host=shown;Username=app;Pwd=CANARY 1",
        "https://shown.test/out?sp=rw&sig=CANARY2%2BcD5&code=200",
        "https://CANARY3aB3dE5fG7hJ9@shown.test/a.git",
        "curl -H \"Authorization: Token CANARY-4\" https://shown.test",
        "mysql -h shown -p\"CANARY 5\"",
        "<shown><password>CANARY-6</password></shown>",
        "CREATE USER shown IDENTIFIED BY \"CANARY-7\";",
        "app:CANARY-8@tcp(shown:3306)/app",
    ];
    let wrappings: [fn(&str) -> Value; 4] = [
        |text| json!(text),
        |text| json!(json!({"run": text}).to_string()),
        |text| json!(format!("size: 1\nrun: {}\n", json!(text))),
        |text| json!(gzip(text)),
    ];
    for wrap in wrappings {
        let changes = [change("a", Value::Null, texts.map(wrap).into())];
        let sandbox = Sandbox::new();
        sandbox.write("in", plan(&[""; 0], &changes).to_string());
        assert_hidden(&sandbox, "in", &[]);
        let json: Value =
            serde_json::from_str(&sandbox.run("show --redact -json in").stdout).unwrap();
        for text in json["resource_changes"][0]["change"]["after"]["input"]
            .as_array()
            .unwrap()
        {
            assert!(decoded(text.as_str().unwrap()).contains("shown"), "{text}");
        }
    }
}

#[test]
fn headers_and_arguments_count_as_members_and_elements_too() {
    let input = json!({
        "args": ["--port", "shown-1", "--password", "CANARY-1", "--no-password", "shown-2"],
        "json": r#"["run","--token","CANARY-2"]"#,
        "headers": {"Authorization": "Basic CANARY3aB3d"}, "auth": STANDARD.encode("app:CANARY-4"),
        "method": {"authorization": "shown-3"},
    });
    let report = review(plan(&[""; 0], &[change("a", Value::Null, input)]), &[]);
    assert_eq!(report.matches("shown-").count(), 3, "{report}");
}

#[test]
fn a_copy_with_xml_escapes_is_hidden() {
    let copies = [
        "<a>CANARY&lt;&amp;&gt;&quot;&apos;é</a>",
        "<a>CANARY&#60;&#38;&#x3E;&#34;&#39;&#xe9;</a>",
        "<a>CANARY&amp;lt;&amp;amp;&amp;gt;&amp;quot;&amp;#39;é</a>",
    ];
    let report = review(
        plan(
            &["CANARY<&>\"'é"],
            &[change("a", Value::Null, json!(copies))],
        ),
        &[],
    );
    assert_eq!(report.matches("<a>(sensitive value").count(), 3, "{report}");
}

#[test]
fn a_secret_in_utf16_is_hidden_and_the_rest_is_kept() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode =
            |text: &str| STANDARD.encode(Vec::from_iter(text.encode_utf16().flat_map(order)));
        for (text, expected) in [
            ("join CANARY-1 now", encode("join (sensitive value) now")),
            (
                "\u{feff}net user a CANARY-2 /add",
                encode("\u{feff}net user a (sensitive value) /add"),
            ),
            ("секретное", "(sensitive value)".into()),
        ] {
            let edit = change(
                "a",
                Value::Null,
                json!(format!("pwsh -enc {}", encode(text))),
            );
            let sandbox = Sandbox::new();
            sandbox.write("in", plan(&["CANARY-1", "секретное"], &[edit]).to_string());
            let json = sandbox.run("show --redact -json in").stdout;
            assert!(
                json.contains(&format!("pwsh -enc {expected}\"")),
                "{text}: {json}"
            );
        }
    }
}
