//! `tfjson moves`.

#[derive(clap::Args)]
pub struct Moves {}

pub fn run(_: &Moves, _: &mut super::Terminal) -> crate::Result<std::process::ExitCode> {
    Ok(std::process::ExitCode::SUCCESS)
}
