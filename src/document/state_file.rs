//! Reads a state file.

use super::content::Wanted;
use super::setting::Setting;
use crate::dialect::{Dialect, Product};
use crate::error::Result;
use crate::model::Model;
use crate::read::extension;
use crate::read::state::StateFile;
use crate::schema::Needs;

/// Holds nothing for a workspace that has no state yet.
pub struct StoredState(pub Option<String>);

impl StoredState {
    pub fn new(mut text: String, writer: Dialect, dialect: Dialect) -> Self {
        let is_allowed =
            crate::host::environment::variable("OPENTOFU_STATEFILE_PROVIDER_ADDRESS_TRANSLATION")
                .is_none_or(|set| set != "0");
        if writer.product() == Product::Terraform
            && dialect.moves_providers_to_its_registry()
            && is_allowed
        {
            let [from, to] = [Product::Terraform, Product::Tofu]
                .map(|product| format!("provider[\\\"{}/", product.registry()));
            text = text.replace(&from, &to);
        }
        Self(Some(text))
    }

    pub fn read<'a>(&'a self, setting: &'a Setting, wanted: Wanted) -> Result<(Model<'a>, Needs)> {
        let file = self
            .0
            .as_deref()
            .map(StateFile::parse)
            .transpose()?
            .unwrap_or_default();
        let mut needs = Needs::default();
        file.schema_needs(&mut needs)?;
        let schemas = wanted.schemas.then(|| {
            setting
                .resolver(&|samples| file.sample(samples))
                .resolve(&needs)
        });
        let extension = wanted
            .extension
            .then(|| extension::of_state(&file, setting.dialect))
            .transpose()?;
        let mut state = file.into_model(
            &setting.context(schemas.transpose()?.unwrap_or_default()),
            |_| false,
        )?;
        state.extension = extension;
        Ok((Model::State(Box::new(state)), needs))
    }
}
