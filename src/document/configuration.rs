//! Prints a configuration that is read from its directory, with no plan.

use std::io::Write;
use std::path::Path;

use super::Options;
use super::setting::Setting;
use crate::dialect::{Dialect, Product};
use crate::engine::json::{self, Configuration};
use crate::error::{Error, Result};
use crate::read::config::{Config, Directory};
use crate::schema::{Needs, Samples, Schemas, lock};

pub struct Loaded {
    pub config: Config,
    /// The root module's declarations only, as `-module` prints them.
    pub is_alone: bool,
}

/// Only OpenTofu shows a configuration or encrypts a file, so its rules are the default.
pub fn directory<'a>(path: &'a Path, options: &'a Options) -> Directory<'a> {
    let dialect = options.dialect.unwrap_or(Dialect::newest_of(Product::Tofu));
    Directory {
        path,
        variables: &options.variables,
        dialect,
        registry: dialect.product().registry(),
        max_size: options.max_size,
    }
}

impl Loaded {
    pub fn read(path: &Path, is_alone: bool, options: &Options) -> Result<(Self, Dialect)> {
        let mut directory = directory(path, options);
        if options.dialect.is_none()
            && let Some(writer) = lock::writer(path, options.max_size)?
        {
            directory.registry = writer.registry();
        }
        let config = if is_alone {
            directory.load_alone()?
        } else {
            directory.load()?
        };
        Ok((Self { config, is_alone }, directory.dialect))
    }

    pub fn write_json(&self, out: impl Write, setting: &Setting) -> Result<Schemas> {
        let (document, schemas) = if self.is_alone {
            (
                Configuration::of_one_module(&self.config, setting.dialect)?,
                Schemas::default(),
            )
        } else {
            let (_, schemas) = self.schemas(setting)?;
            (
                Configuration::new(&self.config, &schemas, setting.dialect)?,
                schemas,
            )
        };
        json::write::to_writer(out, &document, setting.dialect).map_err(Error::in_output)?;
        Ok(schemas)
    }

    pub fn export_schemas(&self, setting: &Setting) -> Result<String> {
        let (needs, schemas) = self.schemas(setting)?;
        setting.export(&needs, &schemas)
    }

    fn schemas(&self, setting: &Setting) -> Result<(Needs, Schemas)> {
        let mut needs = Needs::default();
        self.config.schema_needs(&mut needs);
        let sample = |samples: &mut Samples| {
            self.config.sample(samples);
            Ok(())
        };
        let schemas = setting.resolver(&sample).resolve(&needs)?;
        Ok((needs, schemas))
    }
}
