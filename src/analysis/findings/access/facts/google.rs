//! Google's predefined roles, and which permissions are dangerous.

use std::ops::Range;
use std::sync::LazyLock;

use super::Powers;
use super::store::{self, Decoded, SOUND};

/// Sorted. It is the largest piece of the bundle, and comparing two roles doesn't need it.
static PERMISSIONS: LazyLock<Vec<&str>> =
    LazyLock::new(|| store::words("google permissions").collect());

#[derive(Debug)]
pub struct Role {
    pub name: &'static str,
    pub powers: Powers,
    /// Places in `PERMISSIONS`, in order, with a gap between any two.
    runs: Vec<Range<usize>>,
}

impl Role {
    fn parse(text: &'static str) -> Self {
        let mut words = text.split(' ');
        let name = words.next().expect(SOUND);
        let powers = Powers::parse(words.next().expect(SOUND));
        let mut lengths = words.map(|word| word.parse::<usize>().expect(SOUND));
        let (mut runs, mut end) = (Vec::new(), 0);
        while let (Some(lacked), Some(held)) = (lengths.next(), lengths.next()) {
            let start = end + lacked;
            end = start + held;
            runs.push(start..end);
        }
        Self { name, powers, runs }
    }

    /// In sorted order.
    pub fn permissions(&self) -> impl Iterator<Item = &'static str> {
        self.runs
            .iter()
            .flat_map(|run| &PERMISSIONS[run.clone()])
            .copied()
    }

    pub fn grants(&self, permission: &str) -> bool {
        PERMISSIONS
            .binary_search(&permission)
            .is_ok_and(|place| self.holds(&(place..place + 1)))
    }

    /// Whether this role has every permission of `other`.
    pub fn covers(&self, other: &Self) -> bool {
        other.runs.iter().all(|run| self.holds(run))
    }

    fn holds(&self, wanted: &Range<usize>) -> bool {
        let place = self.runs.partition_point(|run| run.end < wanted.end);
        self.runs
            .get(place)
            .is_some_and(|run| run.start <= wanted.start)
    }
}

/// A predefined role, such as `roles/editor`.
pub fn role(name: &str) -> Option<&'static Role> {
    static ROLES: Decoded<Role> = Decoded::new();
    ROLES.get(&format!("google role {name}"), Role::parse)
}

/// What one permission allows, such as `iam.serviceAccounts.actAs`. Permissions are case-sensitive.
pub fn powers(permission: &str) -> Powers {
    static POWERS: LazyLock<Vec<(&str, Powers)>> =
        LazyLock::new(|| Powers::listed("google powers"));
    match POWERS.binary_search_by_key(&permission, |entry| entry.0) {
        Ok(place) => POWERS[place].1,
        Err(_) if permission.ends_with(".setIamPolicy") => Powers::MANAGES_PERMISSIONS,
        Err(_) => Powers::NONE,
    }
}
