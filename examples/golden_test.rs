//! Checks a plan against a golden file. With `UPDATE_GOLDEN` set, it writes that file first.
//!
//! `cargo run --example golden_test -- PLAN GOLDEN`. In your own crate, call `check` from a `#[test]`.

use std::error::Error;
use std::{env, fs};

use tfjson::{Document, JsonOptions, Options};

fn check(plan: &str, golden: &str) -> Result<(), Box<dyn Error>> {
    let mut json = JsonOptions::default();
    (json.stable, json.redact, json.pretty) = (true, true, true);
    let options = Options::default();
    let mut actual = Vec::new();
    Document::open(plan, &options)?.write_json(&mut actual, &json)?;
    if env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(golden, &actual)?;
    }
    if actual != fs::read(golden)? {
        let actual = Document::from_bytes(plan, actual, &options)?;
        eprint!("{}", Document::open(golden, &options)?.compare(&actual)?);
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
