//! What a plan takes away from something that runs: the rules `outage` and `restart`.
//!
//! Traffic that a firewall no longer lets through is in `exposure`, which reads the rules.

mod departures;
mod kinds;
mod pieces;
#[cfg(all(test, feature = "bundle"))]
mod tests;
mod updates;
mod users;

pub use departures::Departures;
pub use pieces::judge;
pub use updates::judge as judge_updates;

use super::values::each;
use crate::value::Value;

/// The values at a path such as `spec.port.port`. An unknown block stands for what it would hold.
fn values_at<'v, 'a>(object: &'v Value<'a>, path: &str) -> Vec<&'v Value<'a>> {
    path.split('.').fold(vec![object], |values, name| {
        let inside = |it: &'v Value<'a>| each(if it.is_unknown() { it } else { it.at(name) });
        values.into_iter().flat_map(inside).collect()
    })
}

/// Google writes one object as a link here and as an ID there, and DNS names may end in a dot.
fn plain(name: &str) -> &str {
    let start = name
        .find("/projects/")
        .filter(|_| name.starts_with("https:"));
    let name = &name[start.map_or(0, |at| at + 1)..];
    name.trim_start_matches("dualstack.").trim_end_matches('.')
}
