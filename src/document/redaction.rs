//! Documents with their secrets taken out.

use std::sync::Arc;

use super::Document;
use crate::error::Result;
use crate::model::Model;
use crate::redact::{Names, Redactor};
use crate::warnings::Effect;

/// How much of a redacted model the user gets. A report warns of withheld values only if it shows one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    All,
    Report,
}

impl Document {
    /// Knows the secrets of all of the documents.
    pub(super) fn redactor(documents: &[(&Self, &Model)], shown: Shown) -> Result<Arc<Redactor>> {
        let (documents, models): (Vec<_>, Vec<_>) = documents.iter().copied().unzip();
        let mut redactor = Self::untaught_redactor(&documents, shown);
        redactor.learn(&models)?;
        Ok(redactor.into())
    }

    pub(super) fn untaught_redactor(documents: &[&Self], shown: Shown) -> Redactor {
        let mut redactor = Redactor::default();
        for Self { setting, .. } in documents {
            redactor.names =
                Names::new(&setting.options.secret_names, &setting.options.plain_names);
            redactor.withholds_constants |= !setting.options.trust_marks;
            redactor.withholds_values |= setting.withholds();
            redactor.known_plain.push(setting.known_plain.clone());
            redactor.warning = (shown == Shown::All).then(|| setting.warnings.schemas.clone());
        }
        redactor
    }

    pub(super) fn redact(&self, model: &mut Model, shown: Shown) -> Result<()> {
        Self::redactor(&[(self, model)], shown)?.redact(model);
        Ok(())
    }

    pub(super) fn warn_of_withheld_values(&self) {
        self.setting.warnings.schemas.has_effect(Effect::Withheld);
    }
}
