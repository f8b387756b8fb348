//! Azure's built-in roles, and which actions are dangerous.

use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::Powers;
use super::store::{self, Decoded, SOUND};

static ACTIONS: LazyLock<Vec<(&str, Powers)>> = LazyLock::new(|| {
    let mut actions = Powers::listed("azure powers");
    // Only a pattern that writes to every provider, such as `*`, matches this made-up action.
    actions.push(("any.provider/anything/write", Powers::ADMINISTERS));
    actions
});
static DATA_ACTIONS: LazyLock<Vec<(&str, Powers)>> =
    LazyLock::new(|| Powers::listed("azure powers data"));

/// A built-in or a custom role.
#[derive(Clone, Debug, Deserialize)]
pub struct Role {
    pub name: String,
    pub permissions: Vec<Permissions>,
}

/// One block of a role. Its `not_` patterns take away only from this block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub actions: Vec<String>,
    pub not_actions: Vec<String>,
    pub data_actions: Vec<String>,
    pub not_data_actions: Vec<String>,
    /// Whether a condition limits it. In built-in roles, that limits which roles it may assign.
    pub conditional: bool,
}

impl Permissions {
    pub fn powers(&self) -> Powers {
        let limited = |powers: Powers| match self.conditional
            && powers.contains(Powers::MANAGES_PERMISSIONS)
        {
            true => Powers::MANAGES_PERMISSIONS,
            false => powers,
        };
        granted(&ACTIONS, &self.actions, &self.not_actions)
            .map(limited)
            .chain(granted(
                &DATA_ACTIONS,
                &self.data_actions,
                &self.not_data_actions,
            ))
            .collect()
    }
}

/// The powers of each of the `known` actions that `allowed` matches and `excepted` doesn't.
fn granted<P: AsRef<str>>(
    known: &[(&str, Powers)],
    allowed: &[P],
    excepted: &[P],
) -> impl Iterator<Item = Powers> {
    let compile = |patterns: &[P]| -> Vec<_> {
        patterns
            .iter()
            .map(|pattern| WildMatch::new(&pattern.as_ref().to_ascii_lowercase()))
            .collect()
    };
    let (allowed, excepted) = (compile(allowed), compile(excepted));
    let any =
        |patterns: &[WildMatch], action| patterns.iter().any(|pattern| pattern.matches(action));
    known
        .iter()
        .filter(move |(action, _)| any(&allowed, action) && !any(&excepted, action))
        .map(|(_, powers)| *powers)
}

/// A built-in role, by its name, its GUID, or an ID that ends in `/roleDefinitions/GUID`.
pub fn role(name: &str) -> Option<&'static Role> {
    static ROLES: Decoded<Role> = Decoded::new();
    let last = name.rsplit('/').next()?;
    let name = store::get(&format!("azure id {last}")).unwrap_or(name);
    ROLES.get(&format!("azure role {name}"), |text| {
        serde_json::from_str(text).expect(SOUND)
    })
}
