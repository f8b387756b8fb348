//! `tfjson snapshot`.

#[derive(clap::Args)]
pub struct Snapshot {}

pub fn run(_: &Snapshot, _: &mut super::Terminal) -> crate::Result<std::process::ExitCode> {
    Ok(std::process::ExitCode::SUCCESS)
}
