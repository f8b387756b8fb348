//! The snapshots of documents.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::content::{Content, Wanted};
use super::redaction::Shown;
use super::{Document, Options};
use crate::analysis::findings::Judged;
use crate::analysis::infer::Spelling;
use crate::error::{Error, Result};
use crate::host::file;
use crate::model::Model;
use crate::redact::Redactor;
use crate::report::snapshot::filters::{self, Filters};
use crate::report::snapshot::format::Section;
use crate::report::snapshot::unknowns::Inferred;
use crate::report::snapshot::{Snapshot, SnapshotDiff, SnapshotOptions, blocks, generated};
use crate::text::visible;

impl Document {
    /// Checks a plan or a state against a golden file, as `tfjson snapshot` does.
    ///
    /// ```
    /// use tfjson::{Document, Options, SnapshotOptions};
    ///
    /// let plan = Document::open("examples/golden/plans/staging.json", &Options::default())?;
    /// let found = plan.check_snapshot("examples/golden/staging.snap", &SnapshotOptions::default())?;
    /// assert!(found.is_same(), "{found}");
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if this is a configuration or is damaged, and as [`Snapshot::check`] does.
    pub fn check_snapshot(
        &self,
        file: impl AsRef<Path>,
        keep: &SnapshotOptions,
    ) -> Result<SnapshotDiff> {
        self.snapshot(keep)?.check(file)
    }

    /// Takes the snapshot of a plan or a state.
    ///
    /// # Errors
    ///
    /// Fails if this is a configuration or is damaged.
    pub fn snapshot(&self, keep: &SnapshotOptions) -> Result<Snapshot> {
        Snapshot::of(std::slice::from_ref(self), &self.setting.options, keep)
    }

    /// `number` is its place among several documents. Also gives the redactors that it used.
    fn section(
        &self,
        filters: &mut Filters,
        hides_words: bool,
        number: Option<usize>,
    ) -> Result<(Section, Vec<Arc<Redactor>>)> {
        let clear = self.read_for_people(Wanted::SECRETS)?;
        let mut redactor = Self::untaught_redactor(&[self], Shown::Report);
        if hides_words {
            redactor.hide_words_too();
        }
        redactor.learn(&[&clear])?;
        filters.redactor = redactor.into();
        let mut shown = clear.clone();
        filters.redactor.redact(&mut shown);
        let mut redactors = vec![filters.redactor.clone()];
        // Only version 1 hides words, and it has no inferred values.
        let mut model = (self.is_plan() && !hides_words).then(|| clear.clone());
        if let Some(model) = &mut model {
            self.infer(model, Spelling::ForPeople)?;
        }
        let mut inferred = None;
        if let Some(model) = &model {
            let mut redactor = Self::untaught_redactor(&[self], Shown::Report);
            let changes = redactor.learn_and_examine(&[model], |change, _| {
                (!change.delta.inferred.is_empty()).then(|| change.clone())
            })?;
            let redactor = Arc::new(redactor);
            redactors.push(redactor.clone());
            inferred = (model.as_plan()).map(|plan| Inferred::new(plan, changes, redactor));
        }
        if let Some(plan) = model
            .as_ref()
            .unwrap_or(&clear)
            .as_plan()
            .filter(|_| !filters.ignored.is_empty())
        {
            filters.judged = Judged::of(plan)?;
        }
        let (kind, blocks) = match (shown, &clear) {
            (Model::Plan(plan), Model::Plan(clear)) => {
                if plan.is_errored {
                    let warning = "planning failed, so the snapshot is of an incomplete plan";
                    self.setting
                        .warnings
                        .add(format!("{}: {warning}", self.name));
                }
                (
                    "plan",
                    blocks::of_plan(
                        &self.with_settled_mode(*plan),
                        clear,
                        inferred.as_ref(),
                        filters,
                    )?,
                )
            }
            (Model::State(state), Model::State(clear)) => (
                "state",
                blocks::of_state(&state, clear, self.test_run.is_some(), filters)?,
            ),
            _ => {
                return Err(Error::invalid(
                    "this is a configuration, and only a plan or a state has a snapshot",
                ));
            }
        };
        if filters.has_met_withheld.swap(false, Ordering::Relaxed) && !hides_words {
            self.warn_of_withheld_values();
        }
        let name = self
            .test_run
            .clone()
            .or(number.map(|number| number.to_string()));
        let title = format!("{kind} {}", visible(&name.unwrap_or_default()));
        let title = title.trim_end().into();
        Ok((Section { title, blocks }, redactors))
    }
}

impl Snapshot {
    /// Takes the snapshot of a file: a plan, a state, or the output of `test -json -verbose`.
    ///
    /// # Errors
    ///
    /// Fails if the file can't be read, is damaged, or has no plan and no state.
    pub fn open(path: impl AsRef<Path>, options: &Options, keep: &SnapshotOptions) -> Result<Self> {
        let path = path.as_ref();
        let bytes = file::read(path, options.max_size)?;
        Self::from_bytes(&path.display().to_string(), bytes, options, keep)
    }

    /// The same for a file's contents. `name` stands for the file in messages.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::open`] does.
    pub fn from_bytes(
        name: &str,
        bytes: Vec<u8>,
        options: &Options,
        keep: &SnapshotOptions,
    ) -> Result<Self> {
        Self::of(&Document::open_all(name, bytes, options)?, options, keep)
    }

    fn of(documents: &[Document], options: &Options, keep: &SnapshotOptions) -> Result<Self> {
        let mut filters = Filters::new(&options.ignore, &keep.addresses, &options.directory);
        let applied = documents
            .iter()
            .filter(|document| document.test_run.is_some() && !document.is_plan());
        filters.generated = generated::texts(
            &applied
                .map(Document::redacted_state)
                .collect::<Result<Vec<_>>>()?,
        )?;
        let sections = |filters: &mut Filters, hides_words| {
            let mut sections = Vec::from_iter(filters::section(&options.ignore, &keep.addresses));
            let mut redactors = Vec::<Arc<Redactor>>::new();
            for (document, number) in documents.iter().zip(1..) {
                let number = (documents.len() > 1).then_some(number);
                let (section, used) =
                    document.named(document.section(filters, hides_words, number))?;
                sections.push(section);
                redactors.extend(used);
            }
            Ok::<_, Error>((sections, redactors))
        };
        let (own, redactors) = sections(&mut filters, false)?;
        let mut with_words_hidden = None;
        if *filters.has_hidden_from_globs.get_mut()
            || redactors.iter().any(|redactor| redactor.has_spared_words())
        {
            filters.ignores_by_clear_values = false;
            with_words_hidden = Some(sections(&mut filters, true)?.0).filter(|other| *other != own);
        }
        let mut warnings = Vec::from_iter(documents.iter().flat_map(Document::warnings));
        for (glob, has_kept) in keep.addresses.iter().zip(filters.has_kept) {
            if !has_kept.into_inner() {
                warnings.push(format!("no address in the snapshot matches {glob}"));
            }
        }
        let mut told = std::collections::HashSet::new();
        warnings.retain(|warning| told.insert(warning.clone()));
        let saved = documents.iter().rev().zip(own.iter().rev());
        let saved = saved.filter(|(document, _)| matches!(document.content, Content::Plan(_)));
        Ok(Self {
            saved: saved.map(|(_, section)| section.title.clone()).collect(),
            sections: own,
            with_words_hidden,
            unlisted: filters
                .unlisted
                .into_inner()
                .into_iter()
                .flatten()
                .collect(),
            redactors,
            warnings,
            max_size: options.max_size,
        })
    }
}
