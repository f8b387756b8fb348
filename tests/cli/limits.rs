//! Files just past each limit are refused by name, and those just within it don't crash.

use std::io::Write;

use base64::Engine;

use crate::support::{Run, Sandbox, entries, golden, zip};

const JSON: &str = "show -json input";
const REDACTED: &str = "show -json --redact input";
const TEXT: &str = "show --trust-marks input";
const REVIEW: &str = "review --trust-marks input";
const DIFF: &str = "diff input input";
const ALL: &[&str] = &[JSON, REDACTED, TEXT, REVIEW, DIFF];
/// The human diff reads neither a plan's configuration nor its state.
const NOT_TEXT: &[&str] = &[JSON, REDACTED, REVIEW, DIFF];
const OF_STATE: &[&str] = &[JSON, REDACTED, TEXT];

const PAST_THE_BUDGET: &str = "for a file of this size; --max-size raises it";

const PROVIDER: &str = r#"provider["example.test/a/b"]"#;

fn field(tag: u8, body: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = vec![tag << 3 | 2];
    prost::encode_length_delimiter(body.as_ref().len(), &mut bytes).unwrap();
    [&bytes, body.as_ref()].concat()
}

/// An update of an object whose one attribute has these values, in msgpack.
fn update(address: &str, before: &[u8], after: &[u8]) -> Vec<u8> {
    let side = |value: &[u8]| field(2, field(1, [b"\x81\xa1v", value].concat()));
    let change = [b"\x08\x03".into(), side(before), side(after)].concat();
    let parts = [field(8, PROVIDER), field(9, change), field(13, address)];
    field(3, parts.concat())
}

/// Entries in `more` take the place of the usual ones.
fn plan(records: &[u8], more: &[(&str, &[u8])]) -> Vec<u8> {
    let tfplan = [b"\x08\x03", records, &field(14, "1.15.5")].concat();
    let usual: [(&str, &[u8]); 4] = [
        ("tfplan", &tfplan),
        ("tfstate", br#"{"version":4,"resources":[]}"#),
        ("tfconfig/modules.json", br#"[{"Key":"","Dir":"."}]"#),
        ("tfconfig/m-/main.tf", b""),
    ];
    let is_kept = |(name, _): &&(&str, _)| more.iter().all(|(other, _)| other != name);
    let entries: Vec<_> = usual.iter().filter(is_kept).chain(more).copied().collect();
    zip(&entries)
}

/// A plan that says that its first entry inflates to this size.
fn claiming(size: u32) -> Vec<u8> {
    let mut input = plan(b"", &[]);
    let directory = memchr::memmem::find(&input, b"PK\x01\x02").unwrap();
    input[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
    input
}

fn plan_of_value(msgpack: &[u8]) -> Vec<u8> {
    plan(&update("b_c.d", b"\xc0", msgpack), &[])
}

fn plan_of_source(name: &str, text: &str) -> Vec<u8> {
    plan(b"", &[(&format!("tfconfig/m-/{name}"), text.as_bytes())])
}

fn plan_of_default(expression: &str) -> Vec<u8> {
    let source = format!("variable \"v\" {{\n default = {expression}\n}}\n");
    plan_of_source("main.tf", &source)
}

fn plan_json(before: &str, after: &str) -> String {
    let change =
        format!(r#"{{"actions":["update"],"before":{{"v":{before}}},"after":{{"v":{after}}}}}"#);
    format!(
        r#"{{"format_version":"1.2","resource_changes":[{{"address":"b_c.d","mode":"managed","type":"b_c","name":"d","provider_name":"example.test/a/b","change":{change}}}]}}"#
    )
}

fn state(name: &str, instances: &str) -> String {
    format!(
        r#"{{"version":4,"serial":1,"resources":[{{"mode":"managed","type":"b_c","name":"{name}","provider":{PROVIDER:?},"instances":[{instances}]}}]}}"#
    )
}

fn state_of_value(json: &str) -> String {
    state("d", &format!(r#"{{"attributes":{{"v":{json}}}}}"#))
}

/// A msgpack header with a 32-bit length, and what follows it.
fn sized(marker: u8, length: usize, body: &[u8]) -> Vec<u8> {
    [&[marker][..], &(length as u32).to_be_bytes(), body].concat()
}

fn array(length: usize, element: &[u8]) -> Vec<u8> {
    sized(0xdd, length, &element.repeat(length))
}

fn string(text: &str) -> Vec<u8> {
    sized(0xdb, text.len(), text.as_bytes())
}

fn base64gzip(text: &str) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(text.as_bytes()).unwrap();
    base64::prelude::BASE64_STANDARD.encode(gzip.finish().unwrap())
}

fn nested(depth: usize, open: &str, leaf: &str, close: &str) -> String {
    [&open.repeat(depth), leaf, &close.repeat(depth)].concat()
}

fn listed(count: usize, element: &str) -> String {
    format!("{element},").repeat(count - 1) + element
}

fn run(sandbox: &Sandbox, words: &str) -> Run {
    let cap = if cfg!(target_os = "linux") {
        "ulimit -v 1000000"
    } else {
        ":"
    };
    sandbox.command_after(cap, words).output().unwrap().into()
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, commands: &[&str], cause: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("input", input);
    for words in commands {
        let message = run(&sandbox, words).refused();
        assert!(
            message.starts_with("error: input: ") && message.contains(cause),
            "{words}: {message}"
        );
    }
}

/// The same archive, compressed as the engines do it.
fn deflated(archive: Vec<u8>) -> Vec<u8> {
    let mut writer = rawzip::ZipArchiveWriter::new(Vec::new());
    let stored = rawzip::ZipArchive::from_slice(archive).unwrap();
    let mut records = stored.entries();
    while let Some(record) = records.next_entry().unwrap() {
        let name = String::from_utf8(record.file_path().as_ref().into()).unwrap();
        let contents = stored.get_entry(record.wayfinder()).unwrap();
        let file = writer.new_file(&*name);
        let file = file.compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let encoder = flate2::write::DeflateEncoder::new(&mut entry, Default::default());
        let mut data = config.wrap(encoder);
        data.write_all(contents.data()).unwrap();
        let (encoder, descriptor) = data.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap()
}

/// A compressed plan with many changes that each have this value.
fn plan_of_values(count: usize, msgpack: &[u8]) -> Vec<u8> {
    let records = (0..count).map(|index| update(&format!("b_c.d[{index}]"), b"\xc0", msgpack));
    deflated(plan(&records.collect::<Vec<_>>().concat(), &[]))
}

/// The output of each command.
#[track_caller]
fn assert_shown(input: impl AsRef<[u8]>, commands: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("input", input);
    let output = |words: &&str| {
        let run = run(&sandbox, words);
        assert_eq!(run.code, 0, "{words}: {}", run.stderr);
        run.stdout
    };
    commands.iter().map(output).collect()
}

#[test]
fn the_size_of_a_file() {
    let sandbox = Sandbox::new();
    let sparse = std::fs::File::create(sandbox.path("input")).unwrap();
    sparse.set_len((1 << 30) + 1).unwrap();
    for words in ALL {
        let message = run(&sandbox, words).refused();
        assert!(
            message.contains("limit of 1.0 GiB; --max-size"),
            "{message}"
        );
    }
}

#[test]
fn max_size_counts_what_is_inflated_and_what_is_piped() {
    let input = std::fs::read(golden("terraform-1.15.5/every-action/plan.bin")).unwrap();
    let size: usize = entries(&input).iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(input.len() < size / 2);
    let [short, enough] = [size - 1, size].map(|most| format!("show --max-size {most} input"));
    assert_refused(&input, &[&short], "larger than the limit");
    assert_shown(&input, &[&enough]);
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("show --max-size 1M -");
    command.stdin(std::fs::File::open("/dev/zero").unwrap());
    let message = Run::from(command.output().unwrap()).refused();
    assert!(message.contains("standard input: the contents are larger"));
}

#[test]
fn a_zip_bomb_is_not_inflated() {
    assert_refused(claiming(1 << 30), ALL, "limit of 1.0 GiB");
    assert_refused(claiming(64 << 20), ALL, "250 times its size");
    let raised = "show --max-size 2GiB input";
    assert_refused(claiming(64 << 20), &[raised], "\"tfplan\" is damaged");
}

#[cfg(target_os = "linux")]
#[test]
fn sixty_million_nulls_are_refused_in_little_memory() {
    let input = plan_of_values(60, &array(1_000_000, b"\xc0"));
    assert!(input.len() < 100_000);
    let sandbox = Sandbox::new();
    sandbox.write("input", input);
    for words in ALL {
        // The cap counts all writable memory. Decoded, the nulls would take 1.9 GB.
        let mut command = sandbox.command_after("ulimit -d 300000", words);
        let message = Run::from(command.output().unwrap()).refused();
        assert!(message.contains(PAST_THE_BUDGET), "{words}: {message}");
    }
}

#[test]
fn the_budget_counts_what_strings_and_numbers_turn_into() {
    let document = format!("[{}]", listed(500_000, "0"));
    for value in [
        string(&"\n".repeat(500_000)),
        string(&document),
        array(10_000, &string("1e4900")),
    ] {
        assert_refused(plan_of_values(6, &value), &[REVIEW], PAST_THE_BUDGET);
    }
}

#[test]
fn the_budget_covers_the_state_and_the_configuration_together() {
    let object = format!(r#"{{"attributes":{{"v":[{}]}}}}"#, listed(600_000, "0"));
    let state = state("d", &listed(2, &object));
    let source = "#,\n".repeat(450_000);
    let entries = [
        ("tfstate", state.as_bytes()),
        ("tfconfig/m-/main.tf", source.as_bytes()),
    ];
    for entry in entries {
        assert_shown(deflated(plan(b"", &[entry])), &[JSON]);
    }
    let both = deflated(plan(b"", &entries));
    assert_refused(&both, NOT_TEXT, PAST_THE_BUDGET);
    assert_shown(&both, &["show -json --max-size 2GiB input"]);
}

#[test]
fn the_budget_counts_the_elements_that_a_flatmap_only_claims() {
    let object = r#"{"attributes_flat":{"v.#":"100"}}"#;
    let state = state("d", &listed(30_000, object));
    let input = deflated(plan(b"", &[("tfstate", state.as_bytes())]));
    assert_refused(input, &[JSON], PAST_THE_BUDGET);
}

#[test]
fn the_entries_of_an_archive() {
    let mut zip = rawzip::ZipArchiveWriter::new(Vec::new());
    (0..=200_000).for_each(|_| _ = zip.new_dir("d/").create().unwrap());
    assert_refused(zip.finish().unwrap(), ALL, "limit of 200000 entries");
}

#[test]
fn the_records_and_fields_of_a_plan() {
    let records = field(3, "").repeat(500_001);
    assert_refused(plan(&records, &[]), ALL, "records in a plan");
    let steps = field(1, "").repeat(10_000_001);
    let input = plan(&field(3, field(11, steps)), &[]);
    assert_refused(input, &[JSON], "fields in a plan");
}

#[test]
fn the_elements_of_a_value() {
    let cause = "elements in one value";
    assert_refused(plan_of_value(&array(2_000_000, b"\xc0")), ALL, cause);
    let absent = format!(
        r#"{{"type":["list",["object",{{{}}}]],"value":[{}]}}"#,
        (0..1000)
            .map(|name| format!(r#""{name}":"bool""#))
            .collect::<Vec<_>>()
            .join(","),
        listed(1001, "{}")
    );
    assert_refused(state_of_value(&absent), &[JSON], cause);
    let counts: Vec<_> = (0..20_000)
        .map(|name| format!(r#""{name}.#":"100""#))
        .collect();
    let flat = format!(r#"{{"attributes_flat":{{{}}}}}"#, counts.join(","));
    assert_refused(state("d", &flat), &[JSON], cause);
}

#[test]
fn the_elements_of_json() {
    let many = format!("[{}]", listed(8_000_000, "0"));
    assert_refused(plan_json("0", &many), &[JSON], "elements in one JSON value");
}

#[test]
fn the_resources_of_json() {
    let many = listed(2_000_001, "0");
    let input = format!(r#"{{"format_version":"1.2","resource_changes":[{many}]}}"#);
    assert_refused(input, &[JSON], "resources in one document");
}

#[test]
fn the_objects_of_a_state() {
    let cause = "objects in a state";
    let many = state("d", &listed(500_001, "{}"));
    assert_refused(&many, &[JSON], cause);
    assert_refused(plan(b"", &[("tfstate", many.as_bytes())]), &[REVIEW], cause);
    let long_name = state(&"d".repeat(1 << 20), &listed(500, "{}"));
    assert_refused(long_name, OF_STATE, cause);
    let resources = format!(r#"{{"b_c.d":{{"deposed":[{}]}}}}"#, listed(500_000, "{}"));
    let old = format!(r#"{{"version":3,"modules":[{{"path":["root"],"resources":{resources}}}]}}"#);
    assert_refused(old, &[JSON], cause);
}

#[test]
fn the_depth_of_values_and_types() {
    let cause = "limit of 200 levels";
    assert_refused(
        plan_of_value(&[vec![0x91; 201], vec![1]].concat()),
        ALL,
        cause,
    );
    let ty = nested(202, r#"["list","#, r#""bool""#, "]");
    let typed = [&[0x92][..], &sized(0xc6, ty.len(), ty.as_bytes()), &[0xc0]].concat();
    assert_refused(plan_of_value(&typed), ALL, cause);
    let deep = nested(201, "[", "1", "]");
    assert_refused(
        plan_json("1", &deep),
        &[JSON, REDACTED, TEXT, REVIEW],
        cause,
    );
    assert_refused(state_of_value(&deep), OF_STATE, cause);
    let flat = format!(r#"{{"attributes_flat":{{"{}v":"1"}}}}"#, "v.".repeat(201));
    assert_refused(state("d", &flat), OF_STATE, cause);
}

#[test]
fn the_depth_of_modules() {
    let address = "module.m.".repeat(51) + "b_c.d";
    let input = plan(&update(&address, b"\x01", b"\x02"), &[]);
    assert_refused(input, ALL, "limit of 50 levels");
}

#[test]
fn the_depth_and_length_of_hcl() {
    let deep = nested(201, "[", "1", "]");
    assert_refused(plan_of_default(&deep), NOT_TEXT, "deeper than the limit");
    assert_refused(
        plan_of_source("a.tf.json", &deep),
        NOT_TEXT,
        "deeper than the limit",
    );
    let long = format!("[{}]", listed(2_000_000, "[]"));
    assert_refused(
        plan_of_default(&long),
        &[JSON],
        "more expressions and blocks",
    );
    assert_refused(
        plan_of_source("a.tf.json", &long),
        &[JSON],
        "more expressions and blocks",
    );
}

#[test]
fn constant_folding() {
    let ten = format!("[for a in [{}] : ", listed(10, "0"));
    let input = plan_of_default(&nested(9, &ten, "0", "]"));
    assert_refused(input, &[JSON], "limit on work");
}

#[test]
fn the_exponents_of_numbers() {
    assert_shown(state_of_value("1e4900"), OF_STATE);
    assert_refused(state_of_value("1e5000"), OF_STATE, "limit on exponents");
    assert_refused(plan_of_default("1e5000"), NOT_TEXT, "past the limit");
}

#[test]
fn the_digits_of_numbers() {
    let many = format!("[{}]", listed(100, "1e4900"));
    assert_refused(state_of_value(&many), &[JSON], "elements in one value");
}

#[test]
fn gzip_past_the_limit_is_hidden_whole() {
    let text = base64gzip(&"a".repeat(1 << 20));
    let redacted = "show -json --redact --trust-marks input";
    let outputs = assert_shown(
        plan_of_value(&string(&text)),
        &[JSON, redacted, REVIEW, DIFF],
    );
    assert!(outputs[0].contains(&text));
    assert!(outputs[1].contains(r#""after":{"v":"(sensitive value)"}"#));
}

/// Each layer is within the ratio, and all together hold 20 to the fifth power of leaves.
#[test]
fn gzip_inside_gzip_does_not_multiply() {
    let layer = |text: String, _| base64gzip(&format!("[{}]", listed(20, &format!("{text:?}"))));
    let text = (0..5).fold("leaf".into(), layer);
    let redacted = "show -json --redact --trust-marks input";
    let outputs = assert_shown(plan_of_value(&string(&text)), &[redacted, REVIEW]);
    assert!(
        !outputs[0].contains(&text),
        "what was not searched is hidden"
    );
    assert!(outputs[1].len() < 100_000 && !outputs[1].contains("leaf"));
}

#[test]
fn yaml_with_aliases_or_too_deep_stays_text() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", listed(9, &format!("*a{}", n - 1)));
    let laughs = "a0: &a0 ha\n".to_owned() + &(1..30).map(level).collect::<String>();
    for text in [laughs, format!("a: 1\nb:\n{}1\n", "- ".repeat(100_000))] {
        let [before, after] = ["1", "2"].map(|last| string(&format!("{text}token: {last}\n")));
        let outputs = assert_shown(plan(&update("b_c.d", &before, &after), &[]), ALL);
        assert!(
            outputs
                .iter()
                .all(|output| output.len() < 10 * text.len() + 1000)
        );
    }
}

/// With this many resources the work is on other threads, whose stacks are smaller.
#[test]
fn the_deepest_values_fit_on_every_stack() {
    let side = |leaf: &str, wrapper: &[u8], depths: &[usize]| {
        let mut text = leaf.to_owned();
        for &depth in depths {
            text = nested(depth, "[", &format!("{text:?}"), "]");
        }
        [wrapper.to_vec(), string(&text)].concat()
    };
    let shallow = (0..300).flat_map(|index| update(&format!("b_c.d[{index}]"), b"\x01", b"\x02"));
    let kinds = [
        ("e", b"\x91".repeat(190), [195; 7]),
        ("f", b"\x81\xa1v".repeat(190), [195; 7]),
        ("g", b"\x91".repeat(10), [30; 7]),
        ("h", Vec::new(), [195; 7]),
    ];
    let deep = kinds.map(|(name, wrapper, depths)| {
        let [before, after] = ["token: a", "b"].map(|leaf| side(leaf, &wrapper, &depths));
        update(&format!("b_c.{name}"), &before, &after)
    });
    let redacted = "show --redact --trust-marks input";
    let input = plan(&[shallow.collect(), deep.concat()].concat(), &[]);
    assert_shown(
        input,
        &[ALL, &[redacted, "show -json --extended --stable input"]].concat(),
    );
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_fit_under_a_cap_on_address_space() {
    let records = (0..5000).flat_map(|index| update(&format!("b_c.d[{index}]"), b"\x01", b"\x02"));
    let sandbox = Sandbox::new();
    sandbox.write("input", plan(&records.collect::<Vec<_>>(), &[]));
    let mut command = sandbox.command_after("ulimit -v 1000000", REVIEW);
    let run = Run::from(command.env("RAYON_NUM_THREADS", "64").output().unwrap());
    assert_eq!(run.code, 0, "{}", run.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error() {
    let sandbox = Sandbox::new();
    let sparse = std::fs::File::create(sandbox.path("input")).unwrap();
    sparse.set_len(1 << 30).unwrap();
    assert_eq!(
        run(&sandbox, JSON).refused(),
        "error: input: out of memory\n"
    );

    let input = claiming(2 << 30);
    let message = run(sandbox.write("input", input), "show --max-size 100G input").refused();
    assert!(message.starts_with("memory allocation of"), "{message}");
}
