//! AWS's actions, its managed policies, and the known ways to escalate.

use std::sync::LazyLock;

use wildmatch::WildMatch;

use super::Powers;
use super::store::{self, Decoded, SOUND};
use crate::value::{Value, json};

/// An action's access level in AWS's Service Authorization Reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    List,
    Read,
    Write,
    Tagging,
    Permissions,
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    /// With its service, as in `s3:GetObject`.
    pub name: &'static str,
    pub level: Level,
    /// Never `ADMINISTERS` or `ESCALATES`, which may take several actions: see [`escalations`].
    pub powers: Powers,
    /// If not, only `"Resource": "*"` grants it.
    pub takes_resource: bool,
}

impl Action {
    fn parse(word: &'static str) -> Self {
        let mut fields = word.split(',');
        let mut field = || fields.next().expect(SOUND);
        Self {
            name: field(),
            level: match field() {
                "L" => Level::List,
                "R" => Level::Read,
                "T" => Level::Tagging,
                "P" => Level::Permissions,
                _ => Level::Write,
            },
            takes_resource: field() == "1",
            powers: Powers::parse(field()),
        }
    }
}

/// The document of one of AWS's own policies, such as `arn:aws:iam::aws:policy/job-function/Billing`.
pub fn managed_policy(arn: &str) -> Option<Value<'static>> {
    let (partition, path) = arn.strip_prefix("arn:")?.split_once(":iam::aws:policy/")?;
    let text = store::get(&format!("aws policy {}", path.rsplit('/').next()?))?;
    if !partition.starts_with("aws-") {
        return json::parse(text).ok();
    }
    // In China and GovCloud, a policy names the resources of that partition.
    let text = text.replace("\"arn:aws:", &format!("\"arn:{partition}:"));
    json::parse(&text).ok().map(Value::into_owned)
}

/// The services' prefixes, such as `s3`.
pub fn services() -> impl Iterator<Item = &'static str> {
    store::words("aws services")
}

pub fn actions(service: &str) -> &'static [Action] {
    static SERVICES: Decoded<Vec<Action>> = Decoded::new();
    let decode = |text: &'static str| text.split_ascii_whitespace().map(Action::parse).collect();
    SERVICES
        .get(&format!("aws service {service}"), decode)
        .map_or(&[], Vec::as_slice)
}

pub fn action(name: &str) -> Option<&'static Action> {
    let actions = actions(name.split_once(':')?.0);
    actions
        .iter()
        .find(|action| action.name.eq_ignore_ascii_case(name))
}

/// The actions that a pattern such as `s3:Get*` names. `*` loads every service, which [`powerful`] avoids.
pub fn matching(pattern: &str) -> impl Iterator<Item = &'static Action> + use<> {
    let pattern = pattern.to_ascii_lowercase();
    // A `*` can run past the colon, so only the text before the first wildcard rules a service out.
    let start = pattern
        .split(['*', '?', ':'])
        .next()
        .unwrap_or_default()
        .to_owned();
    let whole = pattern[start.len()..].starts_with(':');
    let pattern = WildMatch::new_case_insensitive(&pattern);
    services()
        .filter(move |service| {
            if whole {
                *service == start
            } else {
                service.starts_with(&start)
            }
        })
        .flat_map(actions)
        .filter(move |action| pattern.matches(action.name))
}

/// The actions of all services that have any power.
pub fn powerful() -> &'static [Action] {
    static ACTIONS: LazyLock<Vec<Action>> =
        LazyLock::new(|| store::words("aws powerful").map(Action::parse).collect());
    &ACTIONS
}

/// The sets of actions that together let their holder gain more rights, shortest first. None contains another.
pub fn escalations() -> &'static [Vec<&'static str>] {
    static WAYS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
        let ways = store::get("aws escalations").expect(SOUND).split(',');
        ways.map(|way| way.split(' ').collect()).collect()
    });
    &WAYS
}
