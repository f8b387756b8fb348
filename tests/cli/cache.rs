//! `show` with a plugin to ask, and the cache that it fills.

use crate::fake_plugin::{FakePlugin, attribute, reply};
use crate::support::{Run, Sandbox, golden, repack};

const SHAPES: &str = "example.test/lab/shapes";
const CACHED: &str = "cache/example.test_lab_shapes@1.0.0.schemas";
const SHOW: &str = "show plan.bin";

fn plugin() -> FakePlugin {
    FakePlugin::serve(
        6,
        reply("shapes_write_only", [attribute("text", "\"string\"")]),
        None,
    )
}

/// An initialised directory, and a plan that was made in it.
fn directory(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.install(SHAPES, "1.0.0", script);
    let lock = sandbox.read(".terraform.lock.hcl");
    let relock = |name: &str, bytes| {
        if name == ".terraform.lock.hcl" {
            lock.clone().into()
        } else {
            bytes
        }
    };
    sandbox.write(
        "plan.bin",
        repack(
            &golden("terraform-1.15.5/shapes-write-only/plan.bin"),
            relock,
        ),
    );
    sandbox
}

#[track_caller]
fn assert_described(run: Run) -> String {
    assert!(
        run.code == 0 && run.stdout.contains(r#""old" -> "new""#),
        "{run:?}"
    );
    run.stderr
}

#[test]
fn a_plugin_is_started_once() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    assert_described(sandbox.run(SHOW));
    assert_described(sandbox.run(SHOW));
    assert_eq!(sandbox.starts(), 1);
    assert_eq!(
        sandbox.run("cache list").clean(),
        format!("{SHAPES} 1.0.0 1 KiB\n")
    );

    sandbox.write("cache/notes.txt", "mine");
    assert_eq!(
        sandbox.run("cache clear").clean(),
        "Removed 1 provider version from the cache.\n"
    );
    assert_eq!(
        (
            sandbox.run("cache list").clean(),
            sandbox.read("cache/notes.txt")
        ),
        ("".into(), "mine".into())
    );
}

#[test]
fn damage_is_a_miss() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    assert_described(sandbox.run(SHOW));
    let mut bytes = std::fs::read(sandbox.path(CACHED)).unwrap();
    let at = bytes.len() - 12;
    bytes[at] ^= 1;
    assert_described(sandbox.write(CACHED, bytes).run(SHOW));
    assert_eq!(sandbox.starts(), 2);
}

#[test]
fn twenty_runs_share_an_empty_cache() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_described(sandbox.run(SHOW)));
        }
    });
    assert_eq!(sandbox.path("cache").read_dir().unwrap().count(), 1);
    assert_described(sandbox.run("show --schema-sources=cache --exact plan.bin"));
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    let warnings = assert_described(sandbox.write("cache", "a file").run(SHOW));
    assert!(warnings.contains("could not be cached"), "{warnings}");
}

#[test]
fn a_write_that_fails_leaves_nothing_in_the_cache() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    let mut command = sandbox.command_after("trap '' XFSZ && ulimit -f 0", SHOW);
    let warnings = assert_described(command.output().unwrap().into());
    assert!(warnings.contains("could not be cached"), "{warnings}");
    assert_eq!(sandbox.path("cache").read_dir().unwrap().count(), 0);
}

#[test]
fn a_missing_cache_directory_is_made_with_its_parents() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    let run = |words| {
        let mut command = sandbox.command(words);
        Run::from(command.env("TFJSON_CACHE_DIR", "a/b/c").output().unwrap())
    };
    assert_eq!(run("cache list").clean(), "");
    assert_described(run(SHOW));
    assert!(run("cache list").clean().contains(SHAPES));
}

#[test]
fn a_failing_plugin_is_reported_and_values_are_withheld() {
    let sandbox = directory("echo out of luck >&2; exit 3");
    let run = sandbox.run(SHOW);
    assert!(
        run.code == 0
            && run.stderr.contains("out of luck")
            && run.stdout.contains("(value withheld)"),
        "{run:?}"
    );
    assert!(
        sandbox
            .run("show --exact plan.bin")
            .refused()
            .contains("out of luck")
    );
}

#[test]
fn a_plan_cannot_vouch_for_a_package_that_the_directory_rejects() {
    let plugin = plugin();
    let sandbox = directory(&plugin.script());
    std::fs::remove_file(sandbox.path(".terraform.lock.hcl")).unwrap();
    let run = sandbox.lock(SHAPES, "1.0.0", &["h1:other"]).run(SHOW);
    assert!(run.stderr.contains("hash"), "{run:?}");
    assert_eq!(sandbox.starts(), 0);
}

#[test]
fn a_provider_in_development_is_never_cached() {
    let plugin = plugin();
    let sandbox = directory("exit 1");
    sandbox.package("build", "shapes", &plugin.script());
    sandbox.write(
        ".terraformrc",
        format!(
            "provider_installation {{\n dev_overrides {{\n \"{SHAPES}\" = \"build\"\n }}\n}}\n"
        ),
    );
    assert_described(sandbox.run(SHOW));
    assert_eq!(sandbox.run("cache list").clean(), "");
}
