//! A plan with its unknown values worked out.

use std::path::{Path, PathBuf};

use super::content::{Content, Wanted};
use super::{Document, configuration};
use crate::analysis::infer::{self, Sources, Spelling};
use crate::error::Result;
use crate::hcl::Files;
use crate::host::confined::ConfinedFiles;
use crate::model::json::Json;
use crate::model::{Configuration, Model, Plan};
use crate::read::config::Directory;
use crate::read::describe;
use crate::redact::known_plain::is_plain;
use crate::value::Value;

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
            let sources = self.sources(plan)?;
            infer::add_to(plan, sources, spelling, is_plain);
        }
        Ok(())
    }

    /// Whether inference has the plan's sources. For JSON it loads them, so ask once.
    pub(super) fn has_sources(&self) -> bool {
        match &self.content {
            Content::Json(_) if self.directories().next().is_some() => {
                let model = self.read(Wanted::CONTEXT);
                model.is_ok_and(|it| it.as_plan().and_then(|it| self.on_disk(it)).is_some())
            }
            content => matches!(content, Content::Plan(_)),
        }
    }

    pub(super) fn sources(&self, plan: &Plan) -> Result<Option<Sources<'_>>> {
        let Content::Plan(saved) = &self.content else {
            return Ok(self.on_disk(plan));
        };
        Ok(Some(Sources {
            config: Box::new(saved.config(&self.setting)?),
            files: self.source_directory()?.and_then(files_in),
            workspace: saved.file.workspace(),
        }))
    }

    /// For a plan's JSON: the sources in a directory that gives the same `configuration`.
    fn on_disk(&self, plan: &Plan) -> Option<Sources<'_>> {
        let mut directories = self.directories().peekable();
        directories.peek().filter(|_| has_unknown(plan))?;
        let printed = comparable(plan.configuration.clone());
        directories.find_map(|path| {
            let config = self.directory(&path).load().ok()?;
            let found = describe::configuration(&config, &plan.origin.schemas, self.dialect());
            (comparable(found.ok()?) == printed).then(|| Sources {
                config: Box::new(config),
                files: files_in(&path),
                workspace: None,
            })
        })
    }

    /// The file's directory and the working directory, where they have a configuration.
    fn directories(&self) -> impl Iterator<Item = PathBuf> {
        let beside = Path::new(&self.name).parent();
        let all = beside.into_iter().chain([&*self.setting.options.directory]);
        let mut all = Vec::from_iter(all.map(|it| Path::new(".").join(it)));
        all.dedup();
        all.into_iter()
            .filter(|it| self.directory(it).has_configuration().unwrap_or(false))
    }

    fn directory<'d>(&'d self, path: &'d Path) -> Directory<'d> {
        Directory {
            dialect: self.dialect(),
            registry: self.dialect().product().registry(),
            ..configuration::directory(path, &self.setting.options)
        }
    }
}

fn files_in<'a>(directory: &Path) -> Option<Box<dyn Files + Send + Sync + 'a>> {
    Some(Box::new(ConfinedFiles::new(directory)?))
}

fn has_unknown(plan: &Plan) -> bool {
    let headings = plan.changes.headings.iter().enumerate();
    let changes = headings.filter(|(_, it)| !it.is_routine);
    let mut changes = changes.filter_map(|(at, _)| plan.changes.get(at).ok());
    plan.outputs().any(|(_, it)| !it.after.is_wholly_known())
        || changes.any(|it| !it.after().is_wholly_known())
}

/// Without the versions of schemas, since ours may be of another release of the provider.
fn comparable(mut configuration: Configuration) -> Value {
    let mut modules = vec![&mut configuration.root];
    while let Some(module) = modules.pop() {
        for resource in &mut module.resources {
            resource.schema_version = None;
        }
        modules.extend(module.calls.values_mut().flat_map(|it| &mut it.module));
    }
    configuration.to_value()
}
