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
