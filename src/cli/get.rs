//! `tfjson get`.

#[derive(clap::Args)]
pub struct Get {}

pub fn run(_: &Get, _: &mut super::Terminal) -> crate::Result<std::process::ExitCode> {
    Ok(std::process::ExitCode::SUCCESS)
}
