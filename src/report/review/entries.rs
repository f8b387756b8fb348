//! All that a plan does or reports, in clear. Rules and filters decide on these.

use super::brief::copies::Copies;
use super::trimming::{Keep, trimmed};
use super::{Facet, Order};
use crate::analysis::findings::Judgement;
use crate::model::{Action, Change, Delta, Invocation, Plan, Problem};
use crate::value::Text;

pub struct Entry<'p> {
    /// The most dangerous first.
    pub facets: Vec<Facet>,
    pub order: Option<Order>,
    pub address: Text<'p>,
    pub moved_from: Option<Text<'p>>,
    pub is_deposed: bool,
    /// Drift that nobody caused, which no denial covers.
    pub is_incidental: bool,
    pub judgements: Vec<Judgement>,
}

/// An entry's values. They are kept apart, so that each can be freed as soon as it is redacted.
#[derive(Clone)]
pub enum Source<'p> {
    /// It has only the attributes that the report needs.
    Resource(Box<Change<'p>>, Copies),
    Output(&'p str, &'p Delta<'p>, Declared),
    Invocation(&'p Invocation<'p>),
    /// With the engine's reason.
    Deferred(&'p str),
    /// With its status.
    FailedCheck(&'p str, &'p [Problem<'p>]),
    Error,
}

/// Whether an output is sensitive in the prior state and in the configuration, where it is in them.
#[derive(Clone, Copy)]
pub struct Declared {
    pub before: Option<bool>,
    pub after: Option<bool>,
}

impl Declared {
    fn of(output: &str, plan: &Plan) -> Self {
        let stored = plan
            .prior_state
            .as_ref()
            .and_then(|it| it.values.as_ref()?.outputs.get(output));
        Self {
            before: stored.map(|it| it.is_sensitive),
            after: (plan.configuration.root.outputs.get(output)).map(|it| it.sensitive),
        }
    }
}

/// `None` for what changes nothing.
pub fn action(delta: &Delta) -> Option<(Facet, Option<Order>)> {
    Some(match delta.action {
        Action::NoOp | Action::Open => return None,
        Action::Create => (Facet::Create, None),
        Action::Read => (Facet::Read, None),
        Action::Update => (Facet::Update, None),
        Action::Delete => (Facet::Destroy, None),
        Action::Forget => (Facet::Forget, None),
        Action::DeleteThenCreate => (Facet::Replace, Some(Order::DestroyThenCreate)),
        Action::CreateThenDelete => (Facet::Replace, Some(Order::CreateThenDestroy)),
        Action::CreateThenForget => (Facet::Replace, Some(Order::CreateThenForget)),
        Action::ForgetThenCreate => (Facet::Replace, Some(Order::ForgetThenCreate)),
        Action::Unrecognized => (Facet::Unknown, None),
    })
}

impl<'p> Entry<'p> {
    fn new(facet: Facet, address: impl Into<Text<'p>>, source: Source<'p>) -> (Self, Source<'p>) {
        let entry = Self {
            facets: vec![facet],
            order: None,
            address: address.into(),
            moved_from: None,
            is_deposed: false,
            is_incidental: false,
            judgements: Vec::new(),
        };
        (entry, source)
    }

    /// `None` if nothing happens to the resource. The change is left as it was.
    pub fn of_change(
        change: &mut Change<'p>,
        keep: Keep,
        judge: impl Fn(&Change) -> Vec<Judgement>,
    ) -> Option<(Self, Source<'p>)> {
        let (main, order) = action(&change.delta).unzip();
        let order = order.flatten();
        let also_forgets = matches!(
            order,
            Some(Order::CreateThenForget | Order::ForgetThenCreate)
        );
        let facets = [
            main,
            also_forgets.then_some(Facet::Forget),
            change.is_imported().then_some(Facet::Import),
            change.moved_from().map(|_| Facet::Move),
        ];
        let facets = Vec::from_iter(facets.into_iter().flatten());
        facets.first()?;
        let judgements = judge(change);
        let entry = Self {
            facets,
            order,
            address: change.address.clone(),
            moved_from: change.moved_from().map(|_| change.previous_address.clone()),
            is_deposed: change.deposed().is_some(),
            is_incidental: false,
            judgements,
        };
        let copies = Copies::of(change.after());
        Some((
            entry,
            Source::Resource(trimmed(change, keep).into(), copies),
        ))
    }

    pub fn of_drift(drift: &mut Change<'p>, keep: Keep) -> Option<(Self, Source<'p>)> {
        let (mut entry, source) = Self::of_change(drift, keep, |_| Vec::new())?;
        // In a refresh-only plan, a move is listed among the drift and nowhere else.
        if entry.facet() != Facet::Move {
            (entry.facets, entry.moved_from) = (vec![Facet::Drift], None);
        }
        Some((entry, source))
    }

    /// The invocations that are put off, as if they were not.
    pub fn deferred_invocations(plan: &'p Plan) -> impl Iterator<Item = Self> {
        let invocations = plan.deferred_invocations.iter().map(|it| &it.invocation);
        invocations.map(|it| Self::new(Facet::Invoke, &*it.address, Source::Invocation(it)).0)
    }

    /// All but the resources. `file` stands for the plan if planning failed.
    pub fn others(plan: &'p Plan, file: &'p str) -> Vec<(Self, Source<'p>)> {
        let outputs = (plan.outputs.iter()).filter(|(_, delta)| action(delta).is_some());
        let mut entries = Vec::from_iter(outputs.map(|(name, delta)| {
            let address = format!("output.{name}");
            Self::new(
                Facet::Output,
                address,
                Source::Output(name, delta, Declared::of(name, plan)),
            )
        }));
        let invocations = plan.invocations.iter();
        entries.extend(
            invocations.map(|it| Self::new(Facet::Invoke, &*it.address, Source::Invocation(it))),
        );
        for it in &plan.deferred {
            let source = Source::Deferred(&it.reason);
            let (mut entry, source) = Self::new(Facet::Defer, &*it.change.address, source);
            let is_unknown = it.change.action() == Action::Unrecognized;
            entry.facets.extend(is_unknown.then_some(Facet::Unknown));
            entries.push((entry, source));
        }
        entries.extend(plan.deferred_invocations.iter().map(|it| {
            Self::new(
                Facet::Defer,
                &*it.invocation.address,
                Source::Deferred(&it.reason),
            )
        }));
        for check in &plan.checks {
            // A check that couldn't be expanded has no instances.
            let whole = (check.instances.is_empty()).then_some((
                &check.address.text,
                &check.status,
                &[][..],
            ));
            let instances = check.instances.iter();
            let instances = instances.map(|it| (&it.address.text, &it.status, &it.problems[..]));
            for (address, status, problems) in whole.into_iter().chain(instances) {
                if matches!(&**status, "fail" | "error") {
                    let source = Source::FailedCheck(status, problems);
                    entries.push(Self::new(Facet::FailedCheck, &**address, source));
                }
            }
        }
        entries.extend((plan.is_errored).then(|| Self::new(Facet::Error, file, Source::Error)));
        entries
    }

    pub fn facet(&self) -> Facet {
        self.facets[0]
    }

    /// A glob names an object that moves by either of these.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        [&*self.address]
            .into_iter()
            .chain(self.moved_from.as_deref())
    }
}

impl<'p> Source<'p> {
    pub fn change(&self) -> Option<&Change<'p>> {
        match self {
            Self::Resource(change, _) => Some(change),
            _ => None,
        }
    }
}
