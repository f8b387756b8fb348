//! Reads what an engine's `show -json` printed.

use std::sync::Arc;

use super::content::Wanted;
use super::setting::Setting;
use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::Model;
use crate::read::json;
use crate::schema::Needs;

pub struct JsonFile {
    pub text: String,
    pub is_plan: bool,
    /// Whether it says which release printed it.
    pub has_engine_version: bool,
}

impl JsonFile {
    /// Whether the masks cover what the schemas call sensitive.
    pub fn has_whole_masks(&self, dialect: Dialect) -> bool {
        if self.is_plan {
            dialect.plan_masks_use_schema()
        } else {
            // With no version, as after `--stable`, it may be from any release.
            self.has_engine_version && dialect.state_masks_use_schema()
        }
    }

    pub fn read<'a>(&'a self, setting: &Setting, wanted: Wanted) -> Result<(Model<'a>, Needs)> {
        let mut model = if self.is_plan {
            Model::Plan(Box::new(json::plan(&self.text, setting.dialect)?))
        } else {
            Model::State(Box::new(json::state(&self.text, setting.dialect)?))
        };
        if !wanted.schemas {
            return Ok((model, Needs::default()));
        }
        let needs = json::needs(&model, wanted.context);
        let schemas = Arc::new(
            setting
                .resolver(&|samples| json::sample(&model, samples))
                .resolve(&needs)?,
        );
        match &mut model {
            Model::Plan(plan) => {
                plan.prior_state
                    .iter_mut()
                    .for_each(|state| state.origin.schemas = schemas.clone());
                plan.origin.schemas = schemas;
            }
            Model::State(state) => state.origin.schemas = schemas,
            Model::Configuration(_) => {}
        }
        Ok((model, needs))
    }
}
