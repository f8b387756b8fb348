//! Prints a saved plan, inflating only the entries that each form needs.

use std::borrow::Cow;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use super::TextOptions;
use super::setting::Setting;
use crate::clearance::Clearance;
use crate::engine::json::{self, Extent, PlanDocument, PlanView};
use crate::engine::text as engine;
use crate::error::{Error, Result};
use crate::host::Resolver;
use crate::read::config::{Config, Sources};
use crate::read::plan::{Archive, Plan};
use crate::read::state::State;
use crate::schema::{Needs, Samples, Schemas};
use crate::warnings::Warnings;
use crate::{parallel, text};

pub struct SavedPlan {
    archive: Arc<Archive>,
    pub plan: Arc<Plan>,
    config: OnceLock<Config>,
    /// The prior state, if it was inflated ahead.
    state: Option<Vec<u8>>,
}

impl SavedPlan {
    pub fn read(archive: Archive, wants_state: bool, warnings: &Warnings) -> Result<Self> {
        let is_ahead = wants_state && archive.size("tfstate") > 1 << 18;
        let (plan, state) = parallel::join(
            is_ahead,
            || Plan::read(&archive, warnings),
            || is_ahead.then(|| archive.read("tfstate")),
        );
        Ok(Self {
            plan: plan?.into(),
            state: state.transpose()?.flatten(),
            archive: archive.into(),
            config: OnceLock::new(),
        })
    }

    pub fn clearance(&self) -> Clearance {
        Clearance::of_plan(self.plan.clone(), self.archive.clone())
    }

    pub fn write_json(
        &self,
        out: impl Write,
        setting: &Setting,
        extent: Extent,
    ) -> Result<Schemas> {
        self.with_everything(setting, |state, config, needs| {
            let schemas = self.schemas(setting, needs, Some((state, config)))?;
            let document =
                PlanDocument::new(&self.plan, state, config, extent, setting.context(&schemas))?;
            json::write::to_writer(out, &document, setting.dialect).map_err(Error::in_output)?;
            Ok(schemas)
        })
    }

    pub fn text(&self, setting: &Setting, text: &TextOptions) -> Result<Vec<Vec<u8>>> {
        let mut needs = Needs::default();
        self.plan.schema_needs(&mut needs)?;
        let schemas = self.schemas(setting, &needs, None)?;
        let view = PlanView::new(&self.plan, setting.context(&schemas))?;
        engine::plan(&view, &schemas, &setting.drawing(text))
    }

    pub fn export_schemas(&self, setting: &Setting) -> Result<String> {
        self.with_everything(setting, |state, config, needs| {
            setting.export(needs, &self.schemas(setting, needs, Some((state, config)))?)
        })
    }

    /// Parsed on first use, and only once.
    pub fn config(&self, setting: &Setting) -> Result<&Config> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        let sources = Sources::from_archive(self.archive.read_all("tfconfig/")?)?;
        let config = Config::load(&sources, setting.dialect, &self.plan.variables()?)?;
        Ok(self.config.get_or_init(|| config))
    }

    /// Reads the prior state and the configuration too, which only the JSON has.
    fn with_everything<T>(
        &self,
        setting: &Setting,
        work: impl FnOnce(&State, &Config, &Needs) -> Result<T>,
    ) -> Result<T> {
        let state = match &self.state {
            Some(state) => Some(Cow::from(state)),
            None => self.archive.read("tfstate")?.map(Cow::from),
        };
        let state = state.ok_or_else(|| Error::invalid("the plan lacks its state"))?;
        let (state, mut needs) = (text::decode(&state), Needs::default());
        let (state, config) = parallel::join(
            parallel::is_worth_it(self.plan.wire.resource_changes.len()),
            || State::parse(&state),
            || {
                self.plan
                    .schema_needs(&mut needs)
                    .and_then(|()| self.config(setting))
            },
        );
        let (state, config) = (state?, config?);
        state.schema_needs(&mut needs)?;
        config.schema_needs(&mut needs);
        work(&state, config, &needs)
    }

    fn schemas(
        &self,
        setting: &Setting,
        needs: &Needs,
        others: Option<(&State, &Config)>,
    ) -> Result<Schemas> {
        let sample = |samples: &mut Samples| {
            if let Some((state, config)) = others {
                state.sample(samples)?;
                config.sample(samples);
            }
            self.plan.sample(samples)
        };
        let lock_file = Some(self.plan.lock_file.as_bytes()).filter(|text| !text.is_empty());
        let resolver = Resolver {
            embedded: self.archive.read("tfschemas")?,
            lock_file,
            ..setting.resolver(&sample)
        };
        resolver.resolve(needs)
    }
}
