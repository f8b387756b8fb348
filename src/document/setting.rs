//! What every kind of document is read and printed with.

use super::{Options, TextOptions};
use crate::dialect::Dialect;
use crate::error::{Error, ErrorKind, Result};
use crate::json::Context;
use crate::provider::{Needs, Resolver, Schemas};
use crate::render::engine;
use crate::warnings::Warnings;

pub struct Setting {
    pub dialect: Dialect,
    pub options: Options,
    pub warnings: Warnings,
}

/// What becomes of the output where a schema is missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    WeakensMasks,
    Withholds,
    ChangesLayout,
    ChangesExpressions,
    Fails,
}

impl Setting {
    pub fn resolver(&self) -> Resolver<'_> {
        let options = &self.options;
        Resolver {
            files: &options.schema_files,
            sources: &options.schema_sources,
            embedded: None,
            lock_file: None,
            directory: &options.directory,
            exact: options.exact,
            max_size: options.max_size,
            progress: options.progress,
            dialect: self.dialect,
            warnings: &self.warnings,
        }
    }

    pub fn schemas(&self, resolver: Resolver, needs: &Needs, gap: Gap) -> Result<Schemas> {
        let (schemas, missing) = resolver.resolve(needs)?;
        let Some(missing) = missing else {
            return Ok(schemas);
        };
        let consequence = match gap {
            Gap::Fails => return Err(Error::new(ErrorKind::Schema, missing)),
            Gap::ChangesLayout => {
                "Without it, blocks, maps and sets are drawn by their values' own shape"
            }
            Gap::ChangesExpressions => {
                "Without it, expressions follow the syntax alone and schema_version is 0"
            }
            Gap::WeakensMasks => "Without it, the sensitivity masks may be incomplete",
            Gap::Withholds if self.options.trust_marks => {
                "Without it, a secret that the file doesn't mark is printed"
            }
            Gap::Withholds => {
                "Without it, values are withheld, since any may be a secret; --trust-marks prints them"
            }
        };
        self.warnings.add(format!("{missing}. {consequence}"));
        Ok(schemas)
    }

    pub fn context<'a>(&'a self, schemas: &'a Schemas) -> Context<'a> {
        Context {
            dialect: self.dialect,
            schemas,
            warnings: &self.warnings,
        }
    }

    pub fn drawing(&self, text: &TextOptions) -> engine::Options {
        engine::Options {
            color: text.color,
            width: text.width,
            show_sensitive: text.show_sensitive,
            withhold: !self.options.trust_marks && !text.show_sensitive,
        }
    }
}
