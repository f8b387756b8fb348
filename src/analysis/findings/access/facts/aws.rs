//! AWS's actions, its managed policies, and the known ways to escalate.

use std::sync::LazyLock;

use super::store::{self, Decoded, SOUND};
use crate::value::{Value, json};

#[derive(Clone, Copy, Debug)]
pub struct Action {
    /// With its service, as in `s3:GetObject`.
    pub name: &'static str,
    /// If not, only `"Resource": "*"` grants it.
    pub takes_resource: bool,
}

impl Action {
    /// From `NAME,LEVEL,TAKES_RESOURCE,POWERS`. Its level and powers decide whether it is among [`powerful`].
    fn parse(word: &'static str) -> Self {
        let mut fields = word.split(',');
        Self {
            name: fields.next().expect(SOUND),
            takes_resource: fields.nth(1) == Some("1"),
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

/// The actions of all services that manage permissions, or read secrets or data.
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
