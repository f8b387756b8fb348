//! Prints a state file.

use std::io::Write;

use super::TextOptions;
use super::setting::Setting;
use crate::dialect::{Dialect, Product};
use crate::engine::json::{self, StateDocument, StateView};
use crate::engine::text as engine;
use crate::error::{Error, Result};
use crate::read::state::State;
use crate::schema::{Needs, Schemas};

/// Holds nothing for a workspace that has no state yet.
pub struct StateFile(pub Option<String>);

impl StateFile {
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

    pub fn write_json(&self, out: impl Write, setting: &Setting) -> Result<Schemas> {
        let (state, _, schemas) = self.read(setting)?;
        let document = StateDocument::new(&state, setting.context(&schemas))?;
        json::write::to_writer(out, &document, setting.dialect).map_err(Error::in_output)?;
        Ok(schemas)
    }

    pub fn text(&self, setting: &Setting, text: &TextOptions) -> Result<Vec<Vec<u8>>> {
        if self.0.is_none() {
            return Ok(vec![b"No state.\n".to_vec()]);
        }
        let (state, _, schemas) = self.read(setting)?;
        let mut view = StateView::new(&state, setting.context(&schemas))?;
        view.complete_masks(&schemas);
        engine::state(&view, &schemas, &setting.drawing(text))
    }

    pub fn export_schemas(&self, setting: &Setting) -> Result<String> {
        let (_, needs, schemas) = self.read(setting)?;
        setting.export(&needs, &schemas)
    }

    fn read(&self, setting: &Setting) -> Result<(State<'_>, Needs, Schemas)> {
        let state = self
            .0
            .as_deref()
            .map(State::parse)
            .transpose()?
            .unwrap_or_default();
        let mut needs = Needs::default();
        state.schema_needs(&mut needs)?;
        let schemas = setting
            .resolver(&|samples| state.sample(samples))
            .resolve(&needs)?;
        Ok((state, needs, schemas))
    }
}
