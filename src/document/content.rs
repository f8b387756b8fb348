//! What a document holds, and how each kind of it is read into the model.

use super::configuration::Loaded;
use super::json_file::JsonFile;
use super::saved_plan::SavedPlan;
use super::setting::Setting;
use super::state_file::StoredState;
use crate::error::Result;
use crate::model::Model;
use crate::schema::Needs;

pub enum Content {
    Plan(Box<SavedPlan>),
    State(StoredState),
    Json(JsonFile),
    Config(Loaded),
}

/// How much of a file an output needs. Each part takes time to inflate, and schemas to be found.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Without them, values are as the file stores them.
    pub schemas: bool,
    /// A plan's prior state, configuration, variables and checks, and the schemas of those.
    pub context: bool,
    pub planned_values: bool,
    /// What `--extended` adds, but for decoded documents.
    pub extension: bool,
}

impl Wanted {
    pub const ACTIONS: Self = Self {
        schemas: false,
        context: false,
        planned_values: false,
        extension: false,
    };
    pub const VALUES: Self = Self {
        schemas: true,
        ..Self::ACTIONS
    };
    pub const CONTEXT: Self = Self {
        context: true,
        ..Self::VALUES
    };
    /// Locals and dynamic blocks lead from a secret to its source.
    pub const SECRETS: Self = Self {
        extension: true,
        ..Self::CONTEXT
    };
}

impl Content {
    /// The model, and the schemas that it needed.
    pub fn read<'a>(&'a self, setting: &'a Setting, wanted: Wanted) -> Result<(Model<'a>, Needs)> {
        match self {
            Self::Plan(saved) => saved.read(setting, wanted),
            Self::State(state) => state.read(setting, wanted),
            Self::Json(json) => json.read(setting, wanted),
            Self::Config(config) => config.read(setting, wanted),
        }
    }
}
