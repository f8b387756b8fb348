//! Help and usage errors.

use insta_cmd::assert_cmd_snapshot;

use crate::support::Sandbox;

#[test]
fn overview() {
    assert_cmd_snapshot!(Sandbox::new().command("--help"));
}

#[test]
fn show() {
    assert_cmd_snapshot!(Sandbox::new().command("show -help"));
}

#[test]
fn a_usage_error_exits_with_one() {
    assert_cmd_snapshot!(Sandbox::new().command("show --as=terraform plan.bin"));
}

#[test]
fn completions_and_the_man_page_have_every_flag() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&format!("completions {shell}")).clean();
        assert!(
            script.contains("max-bytes") && script.contains("schema-sources"),
            "{shell}"
        );
    }
    let page = sandbox.run("man").clean();
    for part in [
        ".SH EXAMPLES",
        ".SH \"TFJSON CACHE EXPORT\"",
        r"\-\-max\-bytes",
        r"\-\-chdir",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn version_works_as_the_engines_does() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run("version")
            .clean()
            .starts_with(&sandbox.run("--version").clean())
    );
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.run("version -json").clean()).unwrap();
    assert_eq!(json["tfjson_version"], env!("CARGO_PKG_VERSION"));
}
