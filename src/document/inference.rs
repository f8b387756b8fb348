//! A plan with its unknown values worked out.

use super::Document;
use super::content::{Content, Wanted};
use crate::analysis::infer::{self, Sources, Spelling};
use crate::error::Result;
use crate::host::confined::ConfinedFiles;
use crate::model::Model;
use crate::redact::known_plain::is_plain;

impl Document {
    /// Like [`Self::read_for_people`], with inferred values in the place of unknown ones.
    pub(super) fn read_inferred(&self, wanted: Wanted) -> Result<Model<'_>> {
        let mut model = self.read_for_people(wanted)?;
        self.infer(&mut model, Spelling::ForPeople)?;
        Ok(model)
    }

    /// The model must have been read with its context. Anything but a plan stays as it is.
    pub(super) fn infer<'d>(&'d self, model: &mut Model<'d>, spelling: Spelling) -> Result<()> {
        if let Model::Plan(plan) = model {
            infer::add_to(plan, self.sources()?, spelling, is_plain);
        }
        Ok(())
    }

    fn sources(&self) -> Result<Option<Sources<'_>>> {
        let Content::Plan(saved) = &self.content else {
            return Ok(None);
        };
        let files = self.source_directory()?.and_then(ConfinedFiles::new);
        Ok(Some(Sources {
            config: saved.config(&self.setting)?,
            files: files.map(|files| Box::new(files) as _),
            workspace: saved.file.workspace(),
        }))
    }
}
