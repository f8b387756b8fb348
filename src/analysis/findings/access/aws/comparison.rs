//! One holder's policies before and after, and the requests that it gains.

use foldhash::HashSet;

use super::documents::{DocumentId, Documents, allow_all};
use super::holders::{AFTER, BEFORE, Holder, Kind};
use crate::analysis::findings::access::policy::{
    Budget, Dimension, Effect, Obstacle, Pattern, Permissions, Request, Search, Statement,
    TooComplex,
};

/// All that a verdict depends on, so that equal holders are compared once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pair {
    pub kind: Kind,
    /// Each policy, and whether it is a boundary.
    pub sides: [Vec<(DocumentId, bool)>; 2],
}

impl Pair {
    /// `None` if nothing can have been gained.
    pub fn of(holder: &Holder) -> Option<Self> {
        let sides = holder.sides.each_ref().map(|side| {
            let mut held = Vec::from_iter(side.iter().map(|it| (it.document, it.is_boundary)));
            held.sort_unstable();
            held.dedup();
            held
        });
        let kind = holder.kind;
        (!holder.is_gone && sides[BEFORE] != sides[AFTER]).then_some(Self { kind, sides })
    }

    /// The policies that are only on this side.
    pub fn only_on(&self, side: usize) -> impl Iterator<Item = (DocumentId, bool)> {
        let all = self.sides[side].iter().copied();
        all.filter(move |it| self.sides[1 - side].binary_search(it).is_err())
    }
}

/// An action of a statement, with a request for it that is newly allowed.
#[derive(Clone)]
pub struct Gain<'s> {
    pub document: DocumentId,
    pub statement: &'s Statement,
    /// As written. It is `*` for `NotAction`.
    pub action: &'s str,
    pub pattern: Pattern,
    pub request: Request,
}

/// Which requests count, by their values.
pub type Among<'f> = &'f dyn Fn(&Dimension, &str) -> bool;

pub struct Comparison<'s> {
    pub old: Permissions<'s>,
    pub new: Permissions<'s>,
    /// Each side's statements, each with its policy and whether that is a boundary.
    statements: [Vec<(DocumentId, bool, &'s Statement)>; 2],
    budget: Budget,
}

impl<'s> Comparison<'s> {
    pub fn new(pair: &Pair, documents: &'s Documents) -> Self {
        let statements = pair.sides.each_ref().map(|side| {
            Vec::from_iter(side.iter().flat_map(|&(id, is_boundary)| {
                let statements = documents.get(id).statements().unwrap_or_default();
                statements.iter().map(move |it| (id, is_boundary, it))
            }))
        });
        let [old, new] = statements.each_ref().map(|side| {
            let those =
                |wanted| Vec::from_iter(side.iter().filter(|it| it.1 == wanted).map(|it| it.2));
            Permissions {
                statements: those(false),
                limits: Vec::from_iter(Some(those(true)).filter(|it| !it.is_empty())),
            }
        });
        Self {
            old,
            new,
            statements,
            budget: Budget::default(),
        }
    }

    /// The statements of one side that the other lacks.
    fn only_on(&self, side: usize) -> impl Iterator<Item = (DocumentId, bool, &'s Statement)> {
        let others = HashSet::from_iter(
            self.statements[1 - side]
                .iter()
                .map(|it| (it.1, &it.2.source)),
        );
        let all = self.statements[side].iter().copied();
        all.filter(move |it| !others.contains(&(it.1, &it.2.source)))
    }

    pub fn gains(&self) -> Result<Vec<Gain<'s>>, TooComplex> {
        let is_loosened = self
            .only_on(BEFORE)
            .any(|it| it.1 || it.2.effect == Effect::Deny)
            || !self.old.limits.is_empty() && self.only_on(AFTER).any(|it| it.1);
        let candidates = match is_loosened {
            true => self.statements[AFTER].clone(),
            false => self.only_on(AFTER).collect(),
        };
        let mut search = Search::new(&self.old, &self.new, &self.budget);
        let mut gains = Vec::new();
        for (document, is_boundary, statement) in candidates {
            if !is_boundary && statement.effect == Effect::Allow {
                gains.extend(each_action(document, statement, |it| {
                    search.find(it, Some(statement))
                })?);
            }
        }
        Ok(gains)
    }

    /// What a `Deny` held back and none does now. Policies outside the plan may allow it.
    pub fn lifted(&self) -> Result<Vec<Gain<'s>>, TooComplex> {
        let mut lifted = Vec::new();
        for (document, _, denial) in self
            .only_on(BEFORE)
            .filter(|it| it.2.effect == Effect::Deny)
        {
            let denials = self.statements[AFTER]
                .iter()
                .map(|it| it.2)
                .filter(|it| it.effect == Effect::Deny);
            let [old, new] = [vec![denial], denials.collect()].map(|mut statements| {
                statements.push(allow_all());
                Permissions {
                    statements,
                    limits: Vec::new(),
                }
            });
            let mut search = Search::new(&old, &new, &self.budget);
            lifted.extend(each_action(document, denial, |it| search.find(it, None))?);
        }
        Ok(lifted)
    }

    /// A gained request among these, which `statement` allows if one is given.
    pub fn gained(
        &self,
        actions: &Pattern,
        statement: Option<&Statement>,
        among: Among,
    ) -> Result<Option<Request>, TooComplex> {
        Search::new(&self.old, &self.new, &self.budget)
            .among(among)
            .find(actions, statement)
    }

    /// Whether one of these requests is allowed afterwards, newly or not.
    pub fn allows(&self, actions: &Pattern, among: Among) -> Result<bool, TooComplex> {
        let mut search = Search::new(&Permissions::default(), &self.new, &self.budget).among(among);
        Ok(search.find(actions, None)?.is_some())
    }

    /// Whether one of these requests was allowed, and no longer is.
    pub fn loses(&self, actions: &Pattern) -> Result<bool, TooComplex> {
        Ok(Search::new(&self.new, &self.old, &self.budget)
            .find(actions, None)?
            .is_some())
    }

    /// What had prevented a request. A condition counts only if its statement is gone or changed.
    pub fn obstacle(&self, request: &Request) -> Obstacle<'s> {
        match self.old.obstacle(request) {
            Some(Obstacle::Conditions(old, _))
                if self.new.statements.iter().any(|it| it.source == old.source) =>
            {
                Obstacle::NotGranted
            }
            obstacle => obstacle.unwrap_or(Obstacle::NotGranted),
        }
    }
}

fn each_action<'s>(
    document: DocumentId,
    statement: &'s Statement,
    mut find: impl FnMut(&Pattern) -> Result<Option<Request>, TooComplex>,
) -> Result<Vec<Gain<'s>>, TooComplex> {
    let actions = match statement
        .element(&Dimension::Action)
        .filter(|it| !it.is_negated)
    {
        Some(element) => Vec::from_iter(element.written.iter().map(String::as_str)),
        None => vec!["*"],
    };
    let mut gains = Vec::new();
    for action in actions {
        let pattern = Pattern::action(action);
        if let Some(request) = find(&pattern)? {
            gains.push(Gain {
                document,
                statement,
                action,
                pattern,
                request,
            });
        }
    }
    Ok(gains)
}
