//! Joins the comparisons of the plans of two directories.

use super::values::path;
use super::{
    ComparedItem, ComparedKind, ComparedPlan, ComparedSide, Comparison, Difference, Excerpt,
};
use crate::report::review::PlanReport;
use crate::value::Value;

impl Comparison {
    /// Of a plan that only one directory has.
    pub(crate) fn of_lone_plan(name: &str, side: ComparedSide, mut review: PlanReport) -> Self {
        let name = Value::String(name.to_owned().into());
        let [a, b] = ComparedSide::BOTH.map(|it| (it == side).then_some(&name));
        let differences = vec![Difference::new(path("plan"), a, b)];
        let mut comparison = Self::new(vec![ComparedItem {
            only_in: Some(side),
            ..ComparedItem::new(ComparedKind::Plan, "", differences)
        }]);
        comparison.warn(std::mem::take(&mut review.warnings));
        comparison.0.excerpts.push(Excerpt {
            plan: String::new(),
            side,
            is_whole_plan: true,
            review,
        });
        comparison
    }

    /// Each plan comes with its path.
    pub(crate) fn of_directories(mut plans: Vec<(String, Self)>) -> Self {
        plans.sort_by(|a, b| a.0.cmp(&b.0));
        let mut all = Self::new(Vec::new());
        for (path, Self(mut one)) in plans {
            one.items
                .iter_mut()
                .for_each(|it| it.plan.clone_from(&path));
            one.excerpts
                .iter_mut()
                .for_each(|it| it.plan.clone_from(&path));
            all.0.plans.push(ComparedPlan {
                path,
                same: one.same,
                only_in: (one.excerpts.iter()).find_map(|it| it.is_whole_plan.then_some(it.side)),
            });
            all.0.same &= one.same;
            all.0.ignored += one.ignored;
            all.0.assumed_equal += one.assumed_equal;
            all.0.items.extend(one.items);
            all.0.excerpts.extend(one.excerpts);
            all.warn(one.warnings);
        }
        all
    }
}
