//! Reads a saved plan, inflating only the entries that are wanted.

use std::sync::{Arc, OnceLock};

use super::content::Wanted;
use super::setting::Setting;
use crate::error::{Error, Result};
use crate::host::Resolver;
use crate::model::Model;
use crate::parallel;
use crate::read::config::{Config, Sources};
use crate::read::extension;
use crate::read::plan::{Archive, Parts, PlanFile};
use crate::read::state::StateFile;
use crate::redact::known_plain::KnownPlain;
use crate::schema::{Needs, Samples, Schemas};
use crate::warnings::Warnings;

pub struct SavedPlan {
    archive: Arc<Archive>,
    pub file: Arc<PlanFile>,
    config: OnceLock<Config>,
    /// The prior state, which the model borrows from.
    state: OnceLock<String>,
}

impl SavedPlan {
    /// With `wants_state`, a large prior state is inflated beside the changes.
    pub fn open(archive: Archive, wants_state: bool, warnings: &Warnings) -> Result<Self> {
        let is_ahead = wants_state && archive.size("tfstate") > 1 << 18;
        let (file, state) = parallel::join(
            is_ahead,
            || PlanFile::read(&archive, warnings),
            || is_ahead.then(|| state_text(&archive)),
        );
        Ok(Self {
            file: file?.into(),
            state: state.transpose()?.map(OnceLock::from).unwrap_or_default(),
            archive: archive.into(),
            config: OnceLock::new(),
        })
    }

    pub fn known_plain(&self) -> KnownPlain {
        KnownPlain::of_plan(self.file.clone(), self.archive.clone())
    }

    pub fn read<'a>(&'a self, setting: &'a Setting, wanted: Wanted) -> Result<(Model<'a>, Needs)> {
        let mut needs = Needs::default();
        let (state, config) = parallel::join(
            wanted.context && parallel::is_worth_it(self.file.wire.resource_changes.len()),
            || {
                wanted
                    .context
                    .then(|| StateFile::parse(cached(&self.state, || state_text(&self.archive))?))
                    .transpose()
            },
            || {
                self.file.schema_needs(&mut needs)?;
                wanted.context.then(|| self.config(setting)).transpose()
            },
        );
        let parts = state?.zip(config?).map(|(state, config)| Parts {
            state,
            config,
            lists_planned_values: wanted.planned_values,
        });
        if let Some(parts) = &parts {
            parts.state.schema_needs(&mut needs)?;
            parts.config.schema_needs(&mut needs);
        }
        let schemas = if wanted.schemas {
            self.schemas(setting, &needs, parts.as_ref())?
        } else {
            Schemas::default()
        };
        let context = setting.context(schemas);
        let mut plan = self.file.to_model(parts, &context)?;
        if wanted.extension {
            plan.extension = Some(extension::of_plan(
                &self.file,
                self.config(setting)?,
                &context.schemas,
                setting.dialect,
            )?);
        }
        Ok((Model::Plan(Box::new(plan)), needs))
    }

    /// The root module's files, by name.
    pub fn root_files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        const PREFIX: &str = "tfconfig/m-/";
        let files = self.archive.read_all(PREFIX)?.into_iter();
        Ok(files
            .map(|(name, bytes)| (name[PREFIX.len()..].into(), bytes))
            .collect())
    }

    pub fn config(&self, setting: &Setting) -> Result<&Config> {
        cached(&self.config, || {
            let sources = Sources::from_archive(self.archive.read_all("tfconfig/")?)?;
            Config::load(&sources, setting.dialect, &self.file.variables()?)
        })
    }

    fn schemas(&self, setting: &Setting, needs: &Needs, parts: Option<&Parts>) -> Result<Schemas> {
        let sample = |samples: &mut Samples| {
            if let Some(parts) = parts {
                parts.state.sample(samples)?;
                parts.config.sample(samples);
            }
            self.file.sample(samples)
        };
        let lock_file = Some(self.file.lock_file.as_bytes()).filter(|text| !text.is_empty());
        Resolver {
            embedded: self.archive.read("tfschemas")?,
            lock_file,
            ..setting.resolver(&sample)
        }
        .resolve(needs)
    }
}

fn state_text(archive: &Archive) -> Result<String> {
    let bytes = archive
        .read("tfstate")?
        .ok_or_else(|| Error::invalid("the plan lacks its state"))?;
    String::from_utf8(bytes).map_err(|_| Error::invalid("the plan's state is not UTF-8"))
}

fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
