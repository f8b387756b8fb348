//! `tfjson check`.

use std::io::Write;

#[derive(clap::Args)]
pub struct Check {
    file: std::path::PathBuf,
    #[arg(long)]
    no_builtin: bool,
    #[arg(long)]
    format: Option<String>,
    #[command(flatten)]
    policies: super::policy::PolicyFlags,
}

pub fn run(check: &Check, terminal: &mut super::Terminal) -> crate::Result<std::process::ExitCode> {
    let mut input = Vec::new();
    crate::Document::open(&check.file, &Default::default())?
        .write_json(&mut input, &Default::default())?;
    let verdicts = check.policies.load()?.map_or(Ok(Vec::new()), |policies| {
        policies.run(&String::from_utf8_lossy(&input))
    })?;
    let findings: Vec<_> = verdicts.iter().map(|each| serde_json::json!({"rule": each.rule, "severity": each.severity, "message": each.message})).collect();
    writeln!(
        terminal,
        "{}",
        serde_json::json!({"plans": [{"findings": findings}]})
    )?;
    Ok(if verdicts
        .iter()
        .any(|each| each.severity == crate::findings::Severity::High)
    {
        2
    } else {
        0
    }
    .into())
}
