//! The grants of one resource as they stand, for the rule that asks what is taken away.

use super::{Role, Side, UNKNOWN, azure, google};
use crate::analysis::findings::Sentence;
use crate::model::Change;
use crate::value::Value;

/// Keys are the same for every way to spell a name.
pub struct Held {
    pub member: String,
    pub role: String,
    pub condition: String,
    /// As the plan spells them.
    pub shown_member: Sentence,
    pub shown_role: Sentence,
    pub scope: Scope,
}

pub struct Scope {
    pub key: String,
    pub shown: Sentence,
    /// For Google: its project, location, region and zone. An empty one is not known.
    pub place: Vec<String>,
}

impl Held {
    pub fn is_known(&self) -> bool {
        !self.member.contains(UNKNOWN) && !self.role.contains(UNKNOWN)
    }
}

impl Scope {
    pub fn is_known(&self) -> bool {
        !self.key.contains(UNKNOWN)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let mut places = self.place.iter().zip(&other.place);
        self.key == other.key && places.all(|(a, b)| a == b || a.is_empty() || b.is_empty())
    }
}

/// `object` is one side of a Google member, binding or policy, or of an Azure role assignment.
pub fn held<'c>(change: &'c Change<'c>, object: &Value) -> Vec<Held> {
    match object {
        Value::Null => Vec::new(),
        _ if change.type_name().starts_with("google_") => read::<google::Role>(change, object),
        _ => read::<azure::Role>(change, object),
    }
}

/// What a Google binding or policy has authority over, even if it lists nobody: a grant to a
/// member without a name.
pub fn authority<'c>(change: &'c Change<'c>, object: &Value) -> Option<Held> {
    let mut object = object.clone();
    object.insert("members", Value::String("-".into()));
    object.insert(
        "policy_data",
        Value::String(r#"{"bindings":[{"members":["-"]}]}"#.into()),
    );
    held(change, &object).pop()
}

fn read<'c, R: Role>(change: &'c Change<'c>, object: &Value) -> Vec<Held> {
    let mut side = Side::<R>::new(&[], Change::before);
    R::read(change, object, &mut side);
    let grants = side.grants.into_iter().map(|grant| Held {
        member: grant.member.key,
        role: grant.role.key,
        condition: grant.condition,
        shown_member: grant.member.shown,
        shown_role: grant.role.shown,
        scope: Scope {
            key: grant.scope.name.key,
            shown: grant.scope.name.shown,
            place: grant.scope.place,
        },
    });
    grants.collect()
}
