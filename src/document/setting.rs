//! What every kind of document is read and printed with.

use std::sync::Arc;

use super::{Options, TextOptions};
use crate::dialect::Dialect;
use crate::engine::text as engine;
use crate::error::{Error, ErrorKind, Result};
use crate::host::Resolver;
use crate::read::Context;
use crate::redact::known_plain::KnownPlain;
use crate::schema::{Needs, Samples, Schemas};
use crate::warnings::{Effect, Warnings};

pub struct Setting {
    pub dialect: Dialect,
    pub options: Options,
    pub warnings: Warnings,
    pub known_plain: Arc<KnownPlain>,
    /// Whether the file's masks cover all that the schemas call sensitive, as recent JSON's do.
    pub has_whole_masks: bool,
}

impl Setting {
    pub fn new(dialect: Dialect, options: Options) -> Self {
        Self {
            dialect,
            options,
            warnings: Warnings::default(),
            known_plain: Arc::default(),
            has_whole_masks: false,
        }
    }

    /// The schemas as `--schemas` takes them. That takes them as exact, so a guess is worth a warning.
    pub fn export(&self, needs: &Needs, schemas: &Schemas) -> Result<String> {
        if let Some(gap) = schemas.describe_gap(needs) {
            return Err(Error::new(ErrorKind::Schema, gap));
        }
        for provider in needs.providers() {
            let mut used = needs
                .types(provider)
                .filter_map(|(kind, name)| schemas.get(provider, kind, name));
            if used.any(|schema| schema.is_guess) {
                self.warnings.add(format!(
                    "the schemas of {provider} come from releases that fit this file, and may not fit another"
                ));
            }
        }
        Ok(schemas.to_json(needs))
    }

    pub fn resolver<'a>(&'a self, sample: &'a dyn Fn(&mut Samples) -> Result<()>) -> Resolver<'a> {
        let options = &self.options;
        Resolver {
            files: &options.schema_files,
            texts: &options.schema_texts,
            sources: &options.schema_sources,
            embedded: None,
            lock_file: None,
            directory: options
                .outer_directory
                .as_ref()
                .unwrap_or(&options.directory),
            root: (options.outer_directory.is_some()).then_some(options.directory.as_path()),
            shared: options.shared.as_ref().map(|it| &it.schemas),
            allows_tracked_plugins: options.allow_tracked_plugins,
            exact: options.exact,
            sample,
            max_size: options.max_size,
            progress: options.progress(),
            dialect: self.dialect,
            warnings: &self.warnings,
        }
    }

    pub fn context(&self, schemas: Schemas) -> Context<'_> {
        Context {
            dialect: self.dialect,
            schemas: schemas.into(),
            warnings: &self.warnings,
        }
    }

    /// Whether a value that no schema describes is withheld unless something clears it.
    pub fn withholds(&self) -> bool {
        if self.options.trust_marks && !self.has_whole_masks {
            self.warnings.schemas.has_effect(Effect::UnmarkedSecrets);
        }
        !self.options.trust_marks && !self.has_whole_masks
    }

    pub fn drawing(&self, text: &TextOptions) -> engine::Options<'_> {
        let show_sensitive = text.show_sensitive && !text.redact;
        self.warnings.schemas.has_effect(Effect::Layout);
        engine::Options {
            color: text.color,
            width: text.width,
            show_sensitive,
            withholding: (!show_sensitive && self.withholds())
                .then_some((&*self.known_plain, &*self.warnings.schemas)),
        }
    }
}
