//! A comparison as text or Markdown.

mod markdown;
mod rows;
mod text;

use std::collections::BTreeMap;

use crate::report::comparison::{ComparedItem, ComparedSide, Comparison, Excerpt, Status};
use crate::text::count;

/// What differs in one plan.
#[derive(Default)]
struct Chapter<'c> {
    excerpts: Vec<&'c Excerpt>,
    /// Those that no excerpt stands for.
    items: Vec<&'c ComparedItem>,
}

/// By the plan's path, which is empty between two files.
fn chapters(comparison: &Comparison) -> BTreeMap<&str, Chapter<'_>> {
    let mut chapters = BTreeMap::<&str, Chapter>::new();
    for excerpt in &comparison.0.excerpts {
        chapters
            .entry(&excerpt.plan)
            .or_default()
            .excerpts
            .push(excerpt);
    }
    for item in comparison.items().iter().filter(|it| it.only_in.is_none()) {
        chapters.entry(&item.plan).or_default().items.push(item);
    }
    chapters
}

fn title(excerpt: &Excerpt) -> String {
    let side = match excerpt.side {
        ComparedSide::A => "first",
        ComparedSide::B => "second",
    };
    let noun = if excerpt.is_whole_plan {
        "directory"
    } else {
        "plan"
    };
    format!(
        "Only in the {side} {noun}: {}",
        excerpt.review.totals.sentence()
    )
}

/// The answer, without a full stop. It holds no text of the user's.
fn verdict(comparison: &Comparison) -> String {
    let (items, plans) = (comparison.items(), comparison.plans());
    match (comparison.is_same(), comparison.0.states) {
        (true, true) => "The states hold the same objects and outputs".into(),
        (true, false) if plans.is_empty() => "The plans would do the same thing".into(),
        (true, false) => format!(
            "The directories would do the same thing ({})",
            count(plans.len(), "plan")
        ),
        (false, true) => {
            let statuses = [
                Status::Added,
                Status::Removed,
                Status::Moved,
                Status::Changed,
            ];
            let counts = statuses.into_iter().filter_map(|status| {
                let number = items.iter().filter(|it| it.status == Some(status)).count();
                (number > 0).then(|| format!("{number} {}", status.word()))
            });
            format!("The states differ ({})", Vec::from_iter(counts).join(", "))
        }
        (false, false) if plans.is_empty() => {
            let places = items
                .iter()
                .map(|it| it.only_in.map_or(it.differences.len(), |_| 1));
            format!("The plans differ in {}", count(places.sum(), "place"))
        }
        (false, false) => format!(
            "The directories differ in {} of {}",
            plans.iter().filter(|it| !it.same).count(),
            count(plans.len(), "plan")
        ),
    }
}

/// What the markers mean beside values that both sides have.
fn legend(comparison: &Comparison) -> String {
    let noun = if comparison.0.states { "state" } else { "plan" };
    format!("- is the first {noun}, + the second")
}

/// Sentences on what the verdict doesn't cover.
fn reservations(comparison: &Comparison) -> Vec<String> {
    let (ignored, assumed) = (comparison.0.ignored, comparison.0.assumed_equal);
    let sentences = [
        (ignored > 0).then(|| format!("Ignored: {}.", count(ignored, "difference"))),
        (assumed > 0).then(|| {
            format!(
                "Unknown until apply, and taken to be equal: {}.",
                count(assumed, "value")
            )
        }),
    ];
    sentences.into_iter().flatten().collect()
}
