//! `.tfjson.toml`: the settings that a team keeps in its repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Denial, GateOptions, Waiver, written};
use crate::host::{environment, file, repository};
use crate::{Error, Options, Result, Severity, text};

const NAME: &str = ".tfjson.toml";
const VERSION: i64 = 1;
const LARGEST: u64 = 4 << 20;

/// What `.tfjson.toml` says. The library reads it only when asked; [`Gate`](crate::Gate) has an example.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(description = "A team's settings for tfjson, in `.tfjson.toml`.")]
pub struct Settings {
    /// The version of this format, which is 1.
    #[serde(rename = "version")]
    _version: i64,
    /// Globs over `ADDRESS.PATH`, for the edits to leave out.
    pub ignore: Vec<String>,
    /// Globs over the names whose values are secrets.
    pub secret: Vec<String>,
    /// Globs over the names that only look like a secret's.
    pub not_secret: Vec<String>,
    /// The findings that are accepted.
    #[serde(rename = "waiver")]
    pub waivers: Vec<Waiver>,
    /// The actions that are high findings.
    #[serde(deserialize_with = "written::denials")]
    #[schemars(with = "written::OneOrMany<written::WrittenDenial>", skip_serializing)]
    pub deny: Vec<Denial>,
    /// The least severity that fails.
    #[serde(deserialize_with = "written::fail_on")]
    pub fail_on: Option<Severity>,
    /// Rego files, or directories of them. The file gives them from its own folder.
    #[serde(deserialize_with = "written::list")]
    #[schemars(with = "written::OneOrMany<PathBuf>")]
    pub policy: Vec<PathBuf>,
    /// JSON or YAML for the policies, given in the same way.
    #[serde(deserialize_with = "written::list")]
    #[schemars(with = "written::OneOrMany<PathBuf>")]
    pub data: Vec<PathBuf>,
    /// For a rule's name, the severity of all its findings, or `off`.
    #[serde(deserialize_with = "written::severities")]
    #[schemars(with = "BTreeMap<String, written::Level>")]
    pub severity: BTreeMap<String, Option<Severity>>,
    /// Globs over the roots that must each have a plan.
    pub plans: Vec<String>,
    /// The file's folder.
    #[serde(skip)]
    pub directory: PathBuf,
}

impl Settings {
    /// Those that the command would use: `TFJSON_CONFIG`, or the nearest `.tfjson.toml` from the
    /// process's directory up to the root of its repository. They are empty if there is none.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::open`] does.
    pub fn find() -> Result<Self> {
        let named = environment::variable("TFJSON_CONFIG").filter(|path| !path.is_empty());
        let path = named
            .map(PathBuf::from)
            .or_else(|| repository::nearest(NAME));
        path.map_or(Ok(Self::default()), Self::open)
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// Fails if it can't be read, is not valid, or is of a later version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut settings = Self::read(path).map_err(|error| error.in_file(path.display()))?;
        settings.directory = path.parent().unwrap_or(Path::new("")).into();
        for named in settings.policy.iter_mut().chain(&mut settings.data) {
            *named = settings.directory.join(&*named);
        }
        Ok(settings)
    }

    fn read(path: &Path) -> Result<Self> {
        /// Read first, since a later version may have keys that this one refuses.
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<i64>,
        }
        let bytes = file::read(path, LARGEST)?;
        let text = text::decode(&bytes);
        // The error's own `Display` would quote the line.
        let located = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            Error::invalid(format!("line {line}: {}", error.message()))
        };
        match toml::from_str::<Versioned>(&text).map_err(located)?.version {
            None | Some(VERSION) => toml::from_str(&text).map_err(located),
            Some(other) => Err(Error::unsupported(format!(
                "these settings have version {other}, and this release of tfjson reads version {VERSION}"
            ))),
        }
    }

    /// The team's rules, for a [`Gate`](crate::Gate).
    pub fn rules(&self) -> GateOptions {
        let default = GateOptions::default();
        GateOptions {
            deny: self.deny.clone(),
            policies: self.policy.clone(),
            data: self.data.clone(),
            waivers: self.waivers.clone(),
            severities: self.severity.clone(),
            fail_on: self.fail_on.unwrap_or(default.fail_on),
            plans: self.plans.clone(),
            directory: self.directory.clone(),
            ..default
        }
    }

    /// Adds the globs and names to what `options` has.
    pub fn added_to(&self, mut options: Options) -> Options {
        options.ignore.extend_from_slice(&self.ignore);
        options.secret_names.extend_from_slice(&self.secret);
        options.plain_names.extend_from_slice(&self.not_secret);
        options
    }
}
