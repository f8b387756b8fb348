//! Schemas for a release that we lack, or that the file doesn't name, from those that fit the file.
//!
//! The releases are ranked by how well they agree with the file's attribute names, shapes and schema
//! versions, and then by their distance from the locked one. Each type takes the best, tailored to
//! the file.

mod misfit;
mod sample;
mod tailor;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::Arc;

use misfit::Misfit;
pub use sample::Samples;
use sample::TypeSample;
use tailor::{Opinions, distinct};

use super::{Kind, Schema};
use crate::dialect::Version;

/// What one release says about the types in use.
pub struct Release {
    pub version: Version,
    /// In the order of the types.
    pub schemas: Vec<Option<Arc<Schema>>>,
}

pub struct Guess {
    pub schema: Schema,
    /// The top-level attributes that it doesn't wholly describe as the file shows them.
    pub misfits: Vec<String>,
    pub is_version_certain: bool,
}

/// A release, and how it fits the file.
struct Ranked<'a> {
    release: &'a Release,
    by_type: Vec<Misfit>,
    total: Misfit,
}

/// A guess for each type, or `None` where no release has it.
pub fn guess(
    provider: &str,
    types: &[(Kind, &str)],
    samples: &Samples,
    mut releases: Vec<Release>,
    locked: Option<Version>,
) -> Vec<Option<Guess>> {
    releases.sort_by_key(|release| release.version);
    let samples: Vec<_> = (types.iter())
        .map(|&(kind, name)| samples.get(provider, kind, name))
        .collect();
    let ranked = rank(&releases, &samples);
    (samples.iter().enumerate())
        .map(|(position, sample)| guess_type(&ranked, position, sample, locked))
        .collect()
}

fn rank<'a>(releases: &'a [Release], samples: &[&TypeSample]) -> Vec<Ranked<'a>> {
    let mut ranked: Vec<Ranked> = Vec::new();
    for release in releases {
        let misfit = |(position, schema): (usize, &Option<Arc<Schema>>)| {
            let Some(schema) = schema else {
                return Misfit::NO_TYPE;
            };
            let unchanged = ranked.last().filter(|last| {
                let earlier = last.release.schemas[position].as_ref();
                earlier.is_some_and(|earlier| Arc::ptr_eq(earlier, schema))
            });
            unchanged.map_or_else(
                || Misfit::of_schema(samples[position], schema),
                |last| last.by_type[position],
            )
        };
        let by_type: Vec<_> = release.schemas.iter().enumerate().map(misfit).collect();
        ranked.push(Ranked {
            release,
            total: by_type.iter().copied().sum(),
            by_type,
        });
    }
    ranked
}

/// `releases` are in the order of their versions.
fn guess_type(
    releases: &[Ranked],
    position: usize,
    sample: &TypeSample,
    locked: Option<Version>,
) -> Option<Guess> {
    let schema = |index: usize| releases[index].release.schemas[position].as_deref();
    let version = |index: usize| releases[index].release.version;
    let fit = |index: usize| (releases[index].by_type[position], releases[index].total);
    let mut order: Vec<_> = (0..releases.len())
        .filter(|&index| schema(index).is_some())
        .collect();
    order.sort_by_key(|&index| (fit(index), distance(version(index), locked)));
    let best = *order.first()?;
    let is_exact = fit(best).0 == Misfit::default();

    // The true release is one that fits, or lies in a gap beside one, or beside the locked version.
    let is_beside_truth = |index: usize, other: usize| {
        let (older, newer) = (version(index.min(other)), version(index.max(other)));
        locked.is_some_and(|locked| (older..=newer).contains(&locked))
            || fit(other) == fit(best) && !follows_directly(older, newer)
    };
    let is_near = |index: usize| {
        let neighbours = [index.checked_sub(1), Some(index + 1)];
        let mut neighbours = neighbours.into_iter().flatten();
        fit(index) == fit(best)
            || neighbours.any(|other| other < releases.len() && is_beside_truth(index, other))
    };
    let near: Vec<_> = order.iter().copied().filter(|&i| is_near(i)).collect();
    let blocks = |indexes: &[usize]| {
        distinct(
            indexes
                .iter()
                .filter_map(|&index| Some(&schema(index)?.block)),
        )
    };
    let opinions = Opinions {
        ranked: blocks(&order),
        candidates: blocks(if is_exact { &near } else { &order }),
        is_sensitive: false,
    };

    let best = schema(best)?;
    let version = sample.schema_version.unwrap_or(best.version);
    let mut tailored = Schema::new(version, opinions.tailor(&sample.body));
    tailored.is_guess = true;
    tailored.identity = best.identity.clone().or_else(|| {
        let mut others = order.iter().filter(|_| sample.has_identity);
        others.find_map(|&index| schema(index)?.identity.clone())
    });
    let has_version = |&index: &usize| schema(index).is_some_and(|known| known.version == version);
    let is_version_certain = match sample.schema_version {
        Some(_) => true,
        None => is_exact || near.iter().all(has_version),
    };
    Some(Guess {
        misfits: misfit::names(sample, &tailored),
        is_version_certain,
        schema: tailored,
    })
}

/// Whether no release with features of its own can lie between the two.
fn follows_directly(older: Version, newer: Version) -> bool {
    match newer.0 - older.0 {
        0 => newer.1 - older.1 <= 1,
        1 => newer.1 == 0,
        _ => false,
    }
}

/// Orders versions from the nearest to the wanted one. Of two as near the newer wins, since it
/// knows more of what is sensitive; so does the newest where none is wanted.
fn distance(found: Version, wanted: Option<Version>) -> impl Ord {
    let wanted = wanted.unwrap_or(Version(u32::MAX, 0, 0));
    let number = |Version(major, minor, patch)| {
        u128::from(major) << 64 | u128::from(minor) << 32 | u128::from(patch)
    };
    (
        found.0.abs_diff(wanted.0),
        found.1.abs_diff(wanted.1) * u32::from(found.0 == wanted.0),
        number(found).abs_diff(number(wanted)),
        Reverse(found),
    )
}
