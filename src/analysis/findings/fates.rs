//! Which objects the plan makes anew or destroys, by the names that others call them.

use foldhash::HashMap;

use super::infrastructure::Infrastructure;
use crate::error::Result;
use crate::model::Change;
use crate::value::hole;

const NAMES: [&str; 5] = ["id", "arn", "name", "bucket", "email"];

#[derive(Default)]
pub struct Fates {
    /// The types that have each name.
    created: HashMap<String, Vec<String>>,
    destroyed: HashMap<String, Vec<String>>,
}

impl Fates {
    pub fn of(
        infrastructure: &Infrastructure,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Self> {
        let mut fates = Self::default();
        for change in infrastructure.of_types(is_wanted)? {
            fates.add(&change);
        }
        Ok(fates)
    }

    fn add(&mut self, change: &Change) {
        let action = change.action();
        let sides = [
            (action.creates(), change.after(), &mut self.created),
            (
                action.deletes() && !action.replaces(),
                change.before(),
                &mut self.destroyed,
            ),
        ];
        for (_, object, names) in sides.into_iter().filter(|it| it.0) {
            let own = object.members().iter();
            let own = own.filter(|(name, _)| NAMES.contains(&&**name) || name.ends_with("_id"));
            for name in own.filter_map(|(_, value)| value.as_str()) {
                let types = names.entry(last_part(name).into()).or_default();
                if !types.iter().any(|it| it == change.type_name()) {
                    types.push(change.type_name().into());
                }
            }
        }
    }

    /// Nothing that exists has a name that is not known yet.
    pub fn is_created(&self, name: &str, is_kind: impl Fn(&str) -> bool) -> bool {
        hole::find(name).next().is_some() || has(&self.created, name, is_kind)
    }

    pub fn is_destroyed(&self, name: &str, is_kind: impl Fn(&str) -> bool) -> bool {
        has(&self.destroyed, name, is_kind)
    }
}

fn has(names: &HashMap<String, Vec<String>>, name: &str, is_kind: impl Fn(&str) -> bool) -> bool {
    let types = names.get(last_part(name));
    types.is_some_and(|types| types.iter().any(|it| is_kind(it)))
}

/// `logs` of `projects/p/topics/logs`, or of `arn:aws:iam::1:role/path/logs`.
pub fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
