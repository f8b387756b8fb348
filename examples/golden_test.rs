//! Checks a plan against a golden file. With `UPDATE_GOLDEN` set, it writes that file first.
//!
//! `cargo run --example golden_test -- PLAN GOLDEN`. In your own crate, call `check` from a `#[test]`.

use std::env;
use std::error::Error;

use tfjson::{Options, Snapshot, SnapshotOptions};

fn check(plan: &str, golden: &str) -> Result<(), Box<dyn Error>> {
    let snapshot = Snapshot::open(plan, &Options::default(), &SnapshotOptions::default())?;
    if env::var_os("UPDATE_GOLDEN").is_some() {
        snapshot.update(golden)?;
    }
    let found = snapshot.check(golden)?;
    if !found.is_same() {
        eprint!("{found}");
        return Err(format!("{golden} is out of date; set UPDATE_GOLDEN to rewrite it").into());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match &env::args().collect::<Vec<_>>()[..] {
        [_, plan, golden] => check(plan, golden),
        _ => Err("usage: golden_test PLAN GOLDEN".into()),
    }
}
