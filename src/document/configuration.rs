//! Reads a configuration from its directory, with no plan.

use std::path::Path;

use super::Options;
use super::content::Wanted;
use super::setting::Setting;
use crate::dialect::{Dialect, Product};
use crate::error::Result;
use crate::host::lock;
use crate::model::{self, Model};
use crate::read::config::{Config, Directory};
use crate::read::describe;
use crate::read::extension;
use crate::schema::lock::LockFile;
use crate::schema::{Needs, Samples, Schemas};

pub struct Loaded {
    pub config: Config,
    /// The root module's declarations only, as `-module` prints them.
    pub is_one_module: bool,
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
    pub fn open(path: &Path, is_one_module: bool, options: &Options) -> Result<(Self, Dialect)> {
        let mut directory = directory(path, options);
        if options.dialect.is_none()
            && let Some(writer) = lock::writer(path, options.max_size)?
        {
            directory.registry = writer.registry();
        }
        let config = if is_one_module {
            directory.load_alone()?
        } else {
            directory.load()?
        };
        Ok((
            Self {
                config,
                is_one_module,
            },
            directory.dialect,
        ))
    }

    pub fn read<'a>(&self, setting: &Setting, wanted: Wanted) -> Result<(Model<'a>, Needs)> {
        let (config, dialect, options, mut needs) = (
            &self.config,
            setting.dialect,
            &setting.options,
            Needs::default(),
        );
        let (configuration, extension, schemas) = if self.is_one_module {
            let extension = wanted
                .extension
                .then(|| extension::of_declarations(config, dialect));
            (
                describe::declarations(config, dialect)?,
                extension,
                Schemas::default(),
            )
        } else {
            config.schema_needs(&mut needs);
            let sample = |samples: &mut Samples| {
                config.sample(samples);
                Ok(())
            };
            let schemas = setting.resolver(&sample).resolve(&needs)?;
            let extension = wanted.extension.then(|| {
                extension::of_config(
                    config,
                    LockFile::in_directory(&options.directory, options.max_size)?,
                    &schemas,
                    dialect,
                )
            });
            (
                describe::configuration(config, &schemas, dialect)?,
                extension,
                schemas,
            )
        };
        let directory = model::Directory {
            configuration,
            origin: setting.context(schemas).origin(),
            extension: extension.transpose()?,
        };
        Ok((Model::Configuration(Box::new(directory)), needs))
    }
}
