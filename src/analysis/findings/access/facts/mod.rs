//! What the clouds' actions, managed policies and roles allow. `bundle/update-access` gathers the facts.
//!
//! Names match in any case. A name that is newer than the bundle is not found, and is still a gain.

pub mod aws;
pub mod azure;
pub mod google;
mod store;
#[cfg(test)]
mod tests;

use std::ops::{BitOr, BitOrAssign};

/// A set of the dangerous things that an action or a role allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Powers(u8);

impl Powers {
    pub const NONE: Self = Self(0);
    /// Changes nearly anything in its scope.
    pub const ADMINISTERS: Self = Self(1);
    /// Lets its holder gain more rights.
    pub const ESCALATES: Self = Self(2);
    pub const MANAGES_PERMISSIONS: Self = Self(4);
    pub const READS_SECRETS: Self = Self(8);
    pub const READS_DATA: Self = Self(16);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn parse(bits: &str) -> Self {
        Self(bits.parse().expect(store::SOUND))
    }

    /// The names that have a power, from the list under `key`.
    fn listed(key: &str) -> Vec<(&'static str, Self)> {
        store::words(key)
            .map(|word| word.split_once(',').expect(store::SOUND))
            .map(|(name, bits)| (name, Self::parse(bits)))
            .collect()
    }
}

impl BitOr for Powers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Powers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<Powers> for Powers {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, Self::bitor)
    }
}
