//! Finding, checking, starting and ending plugins, through `providers schema -json`.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::fake_plugin::{FakePlugin, attribute, message, platform, reply, schema, sha256};
use crate::support::{Run, Sandbox, golden};

const LIST: &str = "providers schema -json";
const FAKE: &str = "example.test/lab/fake";
/// A launcher whose child never answers, and ignores signals as plugins do.
const STUCK: &str =
    "trap '' INT TERM; echo waiting >&2; sleep 600 & echo $$ $! >ids; mv ids pids; wait";

fn working() -> FakePlugin {
    FakePlugin::serve(6, reply("fake_thing", [attribute("a", "\"bool\"")]), None)
}

#[track_caller]
fn has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}

fn run_with(sandbox: &Sandbox, name: &str, value: &str) -> Run {
    let output = sandbox.command(LIST).env(name, value).output();
    output.unwrap().into()
}

fn failure_of(script: &str) -> String {
    let message = Sandbox::new()
        .install(FAKE, "1.0.0", script)
        .run(LIST)
        .refused();
    has(&message, FAKE);
    message
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let held = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(held, "never {what}");
}

/// The command, with a temporary directory that [`assert_nothing_is_left`] looks at.
fn watched(sandbox: &Sandbox) -> Command {
    std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command(LIST);
    command.env("TMPDIR", sandbox.path("tmp"));
    command
}

fn assert_nothing_is_left(sandbox: &Sandbox) {
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    for id in sandbox.read("pids").split_whitespace() {
        let id = Pid::from_raw(id.parse().unwrap()).unwrap();
        eventually("ended", || {
            // In a container, nothing may reap an orphan.
            let status = std::fs::read_to_string(format!("/proc/{id}/stat"));
            rustix::process::test_kill_process(id).is_err()
                || status.is_ok_and(|status| status.contains(") Z "))
        });
    }
}

#[test]
fn each_protocol_numbers_the_last_fields_its_own_way() {
    for (protocol, tag) in [(5, 10), (6, 11)] {
        let secret = attribute("a", r#"["object", {"z": "bool", "b": "string"}]"#);
        let secret = secret.number(7, 1).number(tag, 1).with(tag + 1, "<old>");
        let plugin = FakePlugin::serve(protocol, reply("fake_thing", [secret]), None);
        let sandbox = Sandbox::new();
        sandbox.install(FAKE, "1.0.0", &plugin.script());
        let expected = concat!(
            r#"{"format_version":"1.0","provider_schemas":{"example.test/lab/fake":{"#,
            r#""provider":{"version":0,"block":{"description_kind":"plain"}},"#,
            r#""resource_schemas":{"fake_thing":{"version":0,"block":{"attributes":{"a":{"#,
            r#""type":["object",{"b":"string","z":"bool"}],"description_kind":"plain","#,
            r#""deprecation_message":"\u003cold\u003e","optional":true,"sensitive":true,"#,
            r#""write_only":true}},"description_kind":"plain"}}}}}}"#,
            "\n"
        );
        assert_eq!(sandbox.run(LIST).clean(), expected);
        assert_eq!(sandbox.starts(), 1);
    }
}

#[test]
fn sections_and_functions_follow_the_release() {
    let parameter = message().with(1, "p").with(2, "\"bool\"").number(3, 1);
    let function = message()
        .with(1, parameter)
        .with(3, message().with(1, "\"bool\""));
    let schemas = reply("fake_thing", [])
        .entry(7, "f", function)
        .entry(8, "fake_token", schema([]))
        .entry(9, "fake_thing", schema([]))
        .entry(11, "fake_act", message().with(1, schema([])));
    let identities = message().entry(1, "fake_thing", message().number(1, 2));
    let plugin = FakePlugin::serve(6, schemas, Some(identities));
    let sandbox = Sandbox::new();
    sandbox.write(".terraform.lock.hcl", "# Maintained by \"tofu init\".\n");
    sandbox.install(FAKE, "1.0.0", &plugin.script());
    let list = |flag: &str| sandbox.run(&format!("{LIST} {flag}")).clean();
    let sections = |flag| {
        let (text, names) = (
            list(flag),
            ["functions", "ephemeral", "identity", "list_", "action"],
        );
        names.map(|name| u8::from(text.contains(name)))
    };
    assert_eq!(sections("--as terraform-1.7.5"), [0, 0, 0, 0, 0]);
    assert_eq!(sections("--as terraform-1.13.5"), [1, 1, 1, 1, 0]);
    assert_eq!(sections("--as terraform-1.15.5"), [1, 1, 1, 1, 1]);
    assert_eq!(sections("--as tofu-1.11.5"), [1, 1, 0, 0, 0]);
    has(
        &list("--as terraform-1.15.5"),
        r#"{"name":"p","is_nullable":true,"type":"bool"}"#,
    );
    has(
        &list(""),
        r#"{"name":"p","description":"","type":"bool","is_nullable":true}"#,
    );
}

#[test]
fn old_releases_give_a_data_source_its_namesakes_version() {
    let schemas = message()
        .with(1, schema([]))
        .entry(2, "a", schema([]).number(1, 3))
        .entry(3, "a", schema([]));
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", &FakePlugin::serve(5, schemas, None).script());
    for (engine, version) in [("terraform-1.5.7", 3), ("terraform-1.6.0", 0)] {
        let listed = sandbox.run(&format!("{LIST} --as {engine}")).clean();
        has(
            &listed,
            &format!(r#""data_source_schemas":{{"a":{{"version":{version},"#),
        );
    }
}

#[test]
fn the_builtin_provider_is_listed_where_it_is_used() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(LIST).clean(), "{\"format_version\":\"1.0\"}\n");
    sandbox
        .write("main.tf", "module \"m\" { source = \"./m\" }")
        .write("m/main.tf", "resource \"terraform_data\" \"a\" {}")
        .write(
            ".terraform/modules/modules.json",
            r#"{"Modules":[{"Key":"m","Dir":"m"}]}"#,
        );
    for engine in ["terraform-1.15.5", "tofu-1.11.5"] {
        let recorded = golden("../tests/cli/builtin").join(format!("{engine}.json"));
        let listed = sandbox.run(&format!("{LIST} --as {engine}")).clean();
        assert_eq!(listed, std::fs::read_to_string(recorded).unwrap());
    }
}

#[test]
fn a_crash_shows_its_reason_and_the_end_of_a_long_log() {
    let script = "seq 100000 >&2; echo 'panic: oh no' >&2; seq 50 >&2; echo last >&2; exit 2";
    let message = failure_of(script);
    has(&message, "crashed before it answered (exit status: 2)");
    has(&message, "ends:\n    panic: oh no\n");
    assert!(message.ends_with("    50\n    last\n") && message.lines().count() < 30);
    let after_handshake = failure_of("echo \"1|5|unix|$TMPDIR/gone|grpc|\"; exit 3");
    has(
        &after_handshake,
        "crashed before it answered (exit status: 3)",
    );
}

#[test]
fn a_bad_handshake_is_quoted() {
    has(&failure_of("echo hello"), "bad handshake \"hello\"");
    has(
        &failure_of("echo '1|4|unix|s|grpc|'"),
        "only protocols 5 and 6",
    );
}

#[test]
fn error_diagnostics_are_shown_and_warnings_are_not() {
    let diagnostic = |severity, text| message().number(1, severity).with(2, text).with(3, "Why");
    let schemas = reply("fake_thing", []).with(4, diagnostic(2, "Mild"));
    let plugin = FakePlugin::serve(5, schemas.with(4, diagnostic(1, "Broken")), None);
    let message = failure_of(&plugin.script());
    assert!(
        message.ends_with("it reported an error: Broken: Why\n"),
        "{message}"
    );
}

#[test]
fn a_plugin_that_hangs_is_ended() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let handshake = format!("echo '1|5|tcp|{}|grpc|';", silent.local_addr().unwrap());
    for before in ["", &handshake] {
        let sandbox = Sandbox::new();
        sandbox.install(FAKE, "1.0.0", &format!("{before}{STUCK}"));
        let output = watched(&sandbox).env("TFJSON_PLUGIN_TIMEOUT", "2").output();
        let message = Run::from(output.unwrap()).refused();
        has(&message, "no answer within 2 s");
        has(&message, "    waiting");
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
fn nothing_outlives_a_signal() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::new();
        sandbox.install(FAKE, "1.0.0", STUCK);
        let mut command = watched(&sandbox).spawn().unwrap();
        eventually("started", || sandbox.path("pids").exists());
        kill_process(Pid::from_child(&command), signal).unwrap();
        assert_eq!(command.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
fn nothing_outlives_a_success() {
    let sandbox = Sandbox::new();
    let script = format!(
        "sleep 600 & echo $! >pids; touch $TMPDIR/litter; {}",
        working().script()
    );
    sandbox.install(FAKE, "1.0.0", &script);
    Run::from(watched(&sandbox).output().unwrap()).clean();
    assert_nothing_is_left(&sandbox);
}

#[test]
fn all_failures_are_reported_together() {
    let sandbox = Sandbox::new();
    sandbox
        .install("example.test/lab/one", "1.0.0", "echo first >&2; exit 1")
        .install(
            "example.test/lab/two",
            "1.0.0",
            "echo second >&2; echo what",
        )
        .install(FAKE, "1.0.0", &working().script())
        .lock("example.test/lab/absent", "2.0.0", &[]);
    let message = sandbox.run(LIST).refused();
    for part in ["one: it crashed", "first", "two: bad handshake", "second"] {
        has(&message, part);
    }
    has(&message, "absent: version 2.0.0 is not installed");
}

#[test]
fn only_a_package_that_matches_a_hash_is_started() {
    let sandbox = Sandbox::new();
    let (script, below) = (working().script(), format!("{FAKE}/1.0.0/{}", platform()));
    sandbox.install(FAKE, "1.0.0", &script);
    sandbox.write(&format!(".terraform/providers/{below}/sub/extra"), "");
    has(&sandbox.run(LIST).refused(), "matches no hash");
    assert_eq!(sandbox.starts(), 0);

    sandbox.package(&format!("shared/{below}"), "fake", &script);
    has(
        &run_with(&sandbox, "TF_PLUGIN_CACHE_DIR", "shared").clean(),
        "fake_thing",
    );

    sandbox
        .write(".terraform.lock.hcl", "")
        .lock(FAKE, "1.0.0", &[]);
    has(&sandbox.run(LIST).refused(), "has no hash");
    assert_eq!(sandbox.starts(), 1);
}

#[test]
fn a_version_or_an_address_cannot_leave_the_directory() {
    for (provider, version) in [
        (FAKE, "1.0.0/../../../../../../out"),
        ("../../fake", "1.0.0"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!(".terraform/providers/{FAKE}/1.0.0/file"), "");
        sandbox.install(provider, version, &working().script());
        has(&sandbox.run(LIST).refused(), "is not installed");
        assert_eq!(sandbox.starts(), 0);
    }
}

fn zip(name: &str, contents: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let (mut entry, settings) = archive.new_file(name).start().unwrap();
    let mut writer = settings.wrap(&mut entry);
    writer.write_all(contents.as_bytes()).unwrap();
    let (_, descriptor) = writer.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    bytes
}

#[test]
fn a_packed_mirror_serves_under_either_hash() {
    let sandbox = Sandbox::new();
    let h1 = sandbox.package("loose", "fake", &working().script());
    let program = "terraform-provider-fake_v1";
    let packed = zip(program, &sandbox.read(&format!("loose/{program}")));
    let name = format!(
        "mirror/{FAKE}/terraform-provider-fake_1.0.0_{}.zip",
        platform()
    );
    let settings = r#"{"provider_installation": [{"filesystem_mirror": {"path": "mirror"}}]}"#;
    sandbox
        .write(&name, &packed)
        .write(".terraform.d/a.tfrc.json", settings);
    let run = |hash: &str| {
        sandbox
            .write(".terraform.lock.hcl", "")
            .lock(FAKE, "1.0.0", &[hash])
            .run(LIST)
    };
    has(&run(&h1).clean(), "fake_thing");
    has(
        &run(&format!("zh:{}", sha256(&packed))).clean(),
        "fake_thing",
    );
    has(&run("zh:00").refused(), "matches no hash");
    assert_eq!(sandbox.starts(), 2);
}

#[test]
fn an_override_needs_no_lock_and_comes_before_the_installed_plugin() {
    let sandbox = Sandbox::new();
    sandbox.package("build", "fake", &working().script());
    let settings = r#"
        credentials "example.test" { token = "CANARY" } // A comment.
        provider_installation {
          dev_overrides { "lab/fake" = "build" }
          direct {}
        }"#;
    sandbox.write(".terraformrc", settings);
    has(&sandbox.run(LIST).clean(), "registry.terraform.io/lab/fake");

    sandbox.write("main.tf", "");
    sandbox.install("registry.opentofu.org/lab/fake", "1.0.0", "exit 1");
    let listed = sandbox.run(LIST).clean();
    assert!(listed.contains("fake_thing") && !listed.contains("terraform.io"));

    sandbox.write(".terraformrc", settings.replace("token =", "token !"));
    let message = sandbox.run(LIST).refused();
    assert!(message.ends_with(".terraformrc: the CLI configuration is malformed at line 2\n"));
}

#[test]
fn a_reattached_provider_comes_first() {
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", "exit 1");
    let listener = serde_json::json!({"Network": "tcp", "String": working().address});
    let running = serde_json::json!({FAKE: {"ProtocolVersion": 6, "Addr": listener}});
    let run = |value: &str| run_with(&sandbox, "TF_REATTACH_PROVIDERS", value);
    has(&run(&running.to_string()).clean(), "fake_thing");
    has(
        &run("{").refused(),
        "TF_REATTACH_PROVIDERS: the JSON is cut short",
    );
    assert_eq!(sandbox.starts(), 0);
}

#[test]
fn the_cli_configuration_is_found_before_chdir() {
    let sandbox = Sandbox::new();
    sandbox.package("inner/build", "fake", &working().script());
    let settings =
        |source| format!("provider_installation {{ dev_overrides {{ {source:?} = \"build\" }} }}");
    sandbox.write("rc", settings("lab/fake"));
    sandbox.write("inner/rc", settings("lab/other"));
    let mut command = sandbox.command(&format!("-chdir=inner {LIST}"));
    let output = command.env("TF_CLI_CONFIG_FILE", "rc").output().unwrap();
    has(&Run::from(output).clean(), "/lab/fake");
}

#[test]
fn a_plugin_gets_no_tokens() {
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", &format!("env >seen; {}", working().script()));
    run_with(&sandbox, "GITHUB_TOKEN", "CANARY").clean();
    let seen = sandbox.read("seen");
    assert!(seen.contains("HOME=") && !seen.contains("CANARY"), "{seen}");
}

/// Writes git's index in its version 2, so that the tests need no git.
fn track(sandbox: &Sandbox, git: &str, paths: &[&str]) {
    let mut index = [
        *b"DIRC",
        2_u32.to_be_bytes(),
        (paths.len() as u32).to_be_bytes(),
    ]
    .concat();
    for path in paths {
        let mut entry = [
            &[0; 60][..],
            &(path.len() as u16).to_be_bytes(),
            path.as_bytes(),
        ]
        .concat();
        entry.resize((entry.len() + 1).next_multiple_of(8), 0);
        index.extend(entry);
    }
    sandbox.write(&format!("{git}/index"), index);
}

#[track_caller]
fn assert_needs_the_flag(sandbox: &Sandbox, reason: &str) {
    let starts = sandbox.starts();
    let message = sandbox.run(LIST).refused();
    has(&message, reason);
    has(&message, "--allow-tracked-plugins");
    assert_eq!(sandbox.starts(), starts);
    has(
        &sandbox
            .run(&format!("{LIST} --allow-tracked-plugins"))
            .clean(),
        "fake_thing",
    );
}

fn package_in(store: &str) -> String {
    format!("{store}/{FAKE}/1.0.0/{}", platform())
}

#[test]
fn a_tracked_package_needs_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", &working().script());
    track(
        &sandbox,
        ".git",
        &[".terraform.lock.hcl", ".terraform/providers.txt"],
    );
    has(&sandbox.run(LIST).clean(), "fake_thing");

    let program = package_in(".terraform/providers") + "/terraform-provider-fake_v1";
    // The last is a submodule that has lost its `.git`.
    for tracked in [
        &program,
        &program.replace(".terraform", ".Terraform"),
        ".terraform",
    ] {
        track(&sandbox, ".git", &[".a", tracked, "main.tf"]);
        assert_needs_the_flag(&sandbox, "the repository tracks");
    }

    track(&sandbox, ".git", &[]);
    sandbox.write(".terraform/.git", "gitdir: ../.git/modules/vendored\n");
    assert_needs_the_flag(&sandbox, "index can't be read");
    track(
        &sandbox,
        ".git/modules/vendored",
        &[&program[".terraform/".len()..]],
    );
    assert_needs_the_flag(&sandbox, "the repository tracks");
    sandbox.write(
        ".git/modules/vendored/index",
        "DIRC\0\0\0\x02\0\0\0\x01short",
    );
    assert_needs_the_flag(&sandbox, "index can't be read");
}

#[test]
fn a_copy_of_a_tracked_package_needs_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", &working().script());
    let packed = format!(
        "terraform.d/plugins/{FAKE}/terraform-provider-fake_1.0.0_{}.zip",
        platform()
    );
    sandbox.write(&packed, "");
    track(&sandbox, ".git", &[&packed]);
    assert_needs_the_flag(&sandbox, &packed);
}

#[test]
fn a_tracked_link_on_the_way_needs_the_flag() {
    let sandbox = Sandbox::new();
    let hash = sandbox.package(
        &package_in(".terraform/modules/m"),
        "fake",
        &working().script(),
    );
    sandbox.lock(FAKE, "1.0.0", &[&hash]);
    std::os::unix::fs::symlink(".terraform/modules/m", sandbox.path("link")).unwrap();
    std::os::unix::fs::symlink("../link/", sandbox.path(".terraform/providers")).unwrap();
    track(&sandbox, ".git", &[]);
    has(&sandbox.run(LIST).clean(), "fake_thing");
    track(&sandbox, ".git", &["link"]);
    assert_needs_the_flag(&sandbox, "/link, so");
}

#[test]
fn what_a_tracked_cli_configuration_names_needs_the_flag() {
    let sandbox = Sandbox::new();
    let hash = sandbox.package(&package_in("mirror"), "fake", &working().script());
    sandbox.lock(FAKE, "1.0.0", &[&hash]);
    track(&sandbox, ".git", &[".terraformrc"]);
    let overrides = format!("dev_overrides {{ {FAKE:?} = {:?} }}", package_in("mirror"));
    for method in [&*overrides, "filesystem_mirror { path = \"mirror\" }"] {
        sandbox.write(
            ".terraformrc",
            format!("provider_installation {{ {method} }}"),
        );
        assert_needs_the_flag(&sandbox, "/.terraformrc, so");
    }
}

#[test]
fn in_ci_a_checkout_without_git_starts_nothing() {
    let sandbox = Sandbox::new();
    sandbox.install(FAKE, "1.0.0", &working().script());
    has(&run_with(&sandbox, "CI", "true").refused(), "has no .git");
    assert_eq!(sandbox.starts(), 0);
    track(&sandbox, ".git", &["main.tf"]);
    has(&run_with(&sandbox, "CI", "true").clean(), "fake_thing");
}
