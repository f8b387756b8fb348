//! The flags that choose a team's Rego policies.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::Result;
use crate::findings::rego::{Policies, Selection};

#[derive(Args)]
#[command(next_help_heading = "Policies")]
pub struct PolicyFlags {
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
    pub extended: bool,
    /// The most seconds that the policies may take on one plan
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    policy_timeout: u32,
}

impl PolicyFlags {
    /// `None` if no policy is given.
    pub fn load(&self) -> Result<Option<Policies>> {
        let namespaces = match &self.namespace[..] {
            [] => vec!["main".into()],
            named => named.to_vec(),
        };
        let selection = Selection {
            policies: self.policy.clone(),
            data: self.data.clone(),
            namespaces: (!self.all_namespaces).then_some(namespaces),
            time_limit: Duration::from_secs(self.policy_timeout.into()),
        };
        (!self.policy.is_empty())
            .then(|| Policies::load(&selection))
            .transpose()
    }
}
