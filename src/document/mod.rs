//! An opened file, and the ways to print it. This is where the stages are put together.

mod options;

use std::io::Write;
use std::path::Path;

pub use options::{Options, TextOptions};

use crate::config::{Config, Sources};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::input::{self, Input};
use crate::json::{self, Context, PlanDocument, PlanView};
use crate::plan::{Archive, Plan};
use crate::provider::{Needs, Schemas};
use crate::render::engine;
use crate::state::State;
use crate::text;
use crate::warnings::Warnings;

/// A saved plan.
pub struct Document {
    name: String,
    archive: Archive,
    plan: Plan,
    dialect: Dialect,
    options: Options,
    warnings: Warnings,
}

impl Document {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let bytes = input::read_file(path.as_ref(), options.max_size)
            .map_err(|error| error.within(&name))?;
        Self::from_bytes(&name, bytes, options)
    }

    /// Opens a file's contents. `name` stands for the file in messages.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self> {
        let named = |error: Error| error.within(name);
        let warnings = Warnings::default();
        let Input::Plan(archive) = input::identify(bytes, options.max_size).map_err(named)?;
        let plan = Plan::read(&archive, &warnings).map_err(named)?;
        let dialect = options.dialect.unwrap_or(plan.writer);
        Ok(Self {
            name: name.into(),
            archive,
            plan,
            dialect,
            options: options.clone(),
            warnings,
        })
    }

    /// Writes what `show -json` prints. Nothing is written unless all of the input could be read.
    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        let named = |error: Error| error.within(&self.name);
        let state = self.archive.read("tfstate").map_err(named)?;
        let state = state.ok_or_else(|| named(Error::invalid("the plan lacks its state")))?;
        let state = text::decode(&state);
        let state = State::parse(&state).map_err(named)?;
        let config = self.config().map_err(named)?;
        let mut needs = Needs::default();
        self.plan.schema_needs(&mut needs).map_err(named)?;
        state.schema_needs(&mut needs).map_err(named)?;
        config.schema_needs(&mut needs);
        let schemas = self.schemas(&needs)?;
        let document = PlanDocument::new(&self.plan, &state, &config, self.context(&schemas))
            .map_err(named)?;
        json::write::to_writer(&mut out, &document, self.dialect)?;
        Ok(out.write_all(b"\n")?)
    }

    /// Writes what `show` prints. Nothing is written unless all of the input could be read.
    pub fn write_text(&self, mut out: impl Write, text: &TextOptions) -> Result<()> {
        let named = |error: Error| error.within(&self.name);
        let mut needs = Needs::default();
        self.plan.schema_needs(&mut needs).map_err(named)?;
        let schemas = self.schemas(&needs)?;
        let view = PlanView::new(&self.plan, self.context(&schemas)).map_err(named)?;
        let options = engine::Options {
            color: text.color,
            width: text.width,
            show_sensitive: false,
            withhold: true,
        };
        let chunks = engine::plan(&view, &schemas, &options).map_err(named)?;
        Ok(chunks.iter().try_for_each(|chunk| out.write_all(chunk))?)
    }

    /// What the user should know about the results so far.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.to_vec()
    }

    fn config(&self) -> Result<Config> {
        let sources = Sources::from_archive(self.archive.read_all("tfconfig/")?)?;
        Config::load(&sources, self.dialect, &self.plan.variables()?)
    }

    fn schemas(&self, needs: &Needs) -> Result<Schemas> {
        let mut schemas = Schemas::default();
        for path in &self.options.schema_files {
            let bytes = input::read_file(path, self.options.max_size);
            let added =
                bytes.and_then(|bytes| schemas.add_json(&text::decode(&bytes), Some(needs)));
            added.map_err(|error| error.within(path.display()))?;
        }
        schemas.add_builtin(self.dialect);
        Ok(schemas)
    }

    fn context<'a>(&'a self, schemas: &'a Schemas) -> Context<'a> {
        Context {
            dialect: self.dialect,
            schemas,
            warnings: &self.warnings,
        }
    }
}
