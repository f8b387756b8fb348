//! The flags that choose the rules: the built-in ones, denials, and a team's Rego policies.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use tfjson::{Denial, GateOptions, Settings};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct PolicyFlags {
    /// Make these actions high findings, such as 'destroy:module.db' or 'create,update:*aws_iam_*'; may be repeated
    #[arg(long, value_name = "ACTIONS:GLOB")]
    deny: Vec<Denial>,
    /// Leave out the built-in findings
    #[arg(long)]
    no_builtin: bool,
    /// Run the Rego policies in this file or directory, as conftest does; may be repeated
    #[arg(short, long, value_name = "DIR")]
    policy: Vec<PathBuf>,
    /// JSON or YAML that the policies find under `data`; may be repeated
    #[arg(short, long, value_name = "DIR", requires = "policy")]
    data: Vec<PathBuf>,
    /// Run the rules of this package; may be repeated [default: main]
    #[arg(
        short,
        long,
        value_name = "NAME",
        value_delimiter = ',',
        requires = "policy"
    )]
    namespace: Vec<String>,
    /// Run the rules of every package
    #[arg(long, requires = "policy", conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Give the policies the JSON of `show -json --extended`
    #[arg(long, requires = "policy")]
    extended: bool,
    /// Give the policies the JSON of `show -json --infer`; the built-in rules always see inferred values
    #[arg(long)]
    infer: bool,
    /// The most seconds that the policies may take on one plan
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    policy_timeout: u32,
}

impl PolicyFlags {
    pub fn options(&self, settings: &Settings) -> GateOptions {
        let mut options = GateOptions::default();
        options.builtin = !self.no_builtin;
        options.deny = self.deny.clone();
        options.policies = self.policy.clone();
        options.data = self.data.clone();
        if self.all_namespaces || !self.namespace.is_empty() {
            options.namespaces = (!self.all_namespaces).then(|| self.namespace.clone());
        }
        (options.extended, options.infer) = (self.extended, self.infer);
        options.policy_timeout = Duration::from_secs(self.policy_timeout.into());
        options.waivers = settings.waivers.clone();
        options
    }
}
