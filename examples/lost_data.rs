//! Lists the data stores that a plan destroys, and exits with 2 if there are any.
//!
//! `cargo run --example lost_data -- PLAN`, where PLAN is a saved plan or its `show -json`.

use std::process::ExitCode;

use tfjson::{Document, Mode, Options};

const STORES: [&str; 5] = ["_db_instance", "_bucket", "_table", "_volume", "_disk"];

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: lost_data PLAN")?;
    let document = Document::open(path, &Options::default())?;
    let plan = document.redacted_plan()?;
    if plan.errored() {
        return Err("planning failed, so the plan is not whole".into());
    }
    let mut status = ExitCode::SUCCESS;
    for change in plan.changes() {
        let change = change?;
        let is_store = STORES
            .iter()
            .any(|ending| change.type_name().ends_with(ending))
            && !change.type_name().contains("route");
        if change.mode() == Mode::Managed && change.action().deletes() && is_store {
            println!("{} (id {})", change.address(), change.before().at("id"));
            status = ExitCode::from(2);
        }
    }
    Ok(status)
}
