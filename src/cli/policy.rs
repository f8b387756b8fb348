//! The flags that choose the rules: the built-in ones, denials, and a team's Rego policies.

use std::path::PathBuf;

use clap::Args;

use super::review::facet_named;
use super::settings::Settings;
use crate::report::review::{Denial, Rules};
use crate::{Facet, Result};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct PolicyFlags {
    /// Make these actions high findings, such as 'destroy:module.db' or 'create,update:*aws_iam_*'; may be repeated
    #[arg(long, value_name = "ACTIONS:GLOB", value_parser = denial)]
    deny: Vec<(Vec<(Facet, String)>, String)>,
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
    /// The most seconds that the policies may take on one plan
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    policy_timeout: u32,
}

fn denial(text: &str) -> Result<(Vec<(Facet, String)>, String), String> {
    let (actions, glob) = text.split_once(':').unwrap_or((text, "*"));
    if glob.is_empty() {
        return Err("the glob after the colon is empty".into());
    }
    let action = |word: &str| {
        let facet = facet_named(word).ok_or_else(|| {
            format!("{word:?} is no action; write one such as destroy, replace, update or create")
        })?;
        Ok((facet, word.replace("delete", "destroy")))
    };
    Ok((
        actions
            .split(',')
            .map(action)
            .collect::<Result<_, String>>()?,
        glob.into(),
    ))
}

impl PolicyFlags {
    pub fn rules(&self, settings: &Settings) -> Result<Rules> {
        #[cfg(not(feature = "rego"))]
        if !self.policy.is_empty() {
            return Err(crate::Error::unsupported(
                "this tfjson was built without the feature `rego`, so it can't run policies",
            ));
        }
        let denial = |(actions, glob): &(Vec<_>, String)| Denial {
            actions: actions.clone(),
            glob: glob.clone(),
        };
        Ok(Rules {
            omits_builtin: self.no_builtin,
            denials: self.deny.iter().map(denial).collect(),
            waivers: settings
                .waivers
                .iter()
                .filter(|waiver| !waiver.is_expired())
                .map(|waiver| waiver.compiled())
                .collect(),
            #[cfg(feature = "rego")]
            policies: self.policies()?,
            is_extended: self.extended,
        })
    }

    /// Whether any rule is left to apply.
    pub fn has_rules(&self) -> bool {
        !self.no_builtin || !self.deny.is_empty() || !self.policy.is_empty()
    }

    #[cfg(feature = "rego")]
    fn policies(&self) -> Result<Option<crate::analysis::rego::Policies>> {
        use crate::analysis::rego::{Policies, Selection};
        let namespaces = match &self.namespace[..] {
            [] => vec!["main".into()],
            named => named.to_vec(),
        };
        let selection = Selection {
            policies: self.policy.clone(),
            data: self.data.clone(),
            namespaces: (!self.all_namespaces).then_some(namespaces),
            time_limit: std::time::Duration::from_secs(self.policy_timeout.into()),
        };
        (!self.policy.is_empty())
            .then(|| Policies::load(&selection))
            .transpose()
    }
}
