//! `tfjson list`.

#[derive(clap::Args)]
pub struct List {}

pub fn run(_: &List, _: &mut super::Terminal) -> crate::Result<std::process::ExitCode> {
    Ok(std::process::ExitCode::SUCCESS)
}
