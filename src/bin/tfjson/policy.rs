//! The flags that choose the rules: the built-in ones, denials, and a team's Rego policies.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use tfjson::{Denial, Error, GateOptions, Result, Settings, Waiver};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct PolicyFlags {
    /// Make these actions high findings, such as 'destroy:module.db' or 'create,update:*aws_iam_*'; may be repeated
    #[arg(long, value_name = "ACTIONS:GLOB")]
    deny: Vec<Denial>,
    /// Accept these findings for this run, such as 'data-loss:module.scratch'; may be repeated
    #[arg(long, value_name = "RULE:GLOB")]
    waive: Vec<Waiver>,
    /// Leave out the built-in findings
    #[arg(long)]
    no_builtin: bool,
    /// Run the Rego policies in this file or directory, as conftest does; may be repeated
    #[arg(short, long, value_name = "DIR")]
    policy: Vec<PathBuf>,
    /// JSON or YAML that the policies find under `data`; may be repeated
    #[arg(short, long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Run the rules of this package; may be repeated [default: main]
    #[arg(short, long, value_name = "NAME", value_delimiter = ',')]
    namespace: Vec<String>,
    /// Run the rules of every package
    #[arg(long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Put the plan under this key of `input`: plan for HCP Terraform's policies, tfplan for Scalr's, terraform for Spacelift's
    #[arg(long, value_name = "NAME")]
    input_key: Option<String>,
    /// Take the policies' data and namespaces from this file [default: conftest.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    conftest: Option<PathBuf>,
    /// Give the policies the JSON of `show -json --extended`
    #[arg(long)]
    extended: bool,
    /// Give the policies the JSON of `show -json --infer`; the built-in rules always see inferred values
    #[arg(long)]
    infer: bool,
    /// The most seconds that the policies may take on one plan
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    policy_timeout: u32,
}

impl PolicyFlags {
    pub fn options(&self, settings: &Settings) -> Result<GateOptions> {
        let mut options = settings.rules();
        options.builtin = !self.no_builtin;
        options.deny.extend_from_slice(&self.deny);
        options.policies.extend_from_slice(&self.policy);
        options.data.extend_from_slice(&self.data);
        let tunes_policies = !self.data.is_empty()
            || !self.namespace.is_empty()
            || self.all_namespaces
            || self.input_key.is_some()
            || self.extended;
        if tunes_policies && options.policies.is_empty() {
            return Err(Error::new(
                tfjson::ErrorKind::Invalid,
                "--data, --namespace, --all-namespaces, --input-key and --extended need a policy; give --policy",
            ));
        }
        let usual = Some(Path::new("conftest.toml")).filter(|path| path.exists());
        if let Some(path) = self.conftest.as_deref().or(usual)
            && !options.policies.is_empty()
        {
            options.read_conftest(path)?;
        }
        options.input_key = self.input_key.clone();
        if self.all_namespaces || !self.namespace.is_empty() {
            options.namespaces = (!self.all_namespaces).then(|| self.namespace.clone());
        }
        (options.extended, options.infer) = (self.extended, self.infer);
        options.policy_timeout = Duration::from_secs(self.policy_timeout.into());
        options.waivers.extend_from_slice(&self.waive);
        Ok(options)
    }
}
