//! What each change's unknown values refer to, and an order in which that is paired first.

use super::inferred::Inferred;
use crate::analysis::graph::Referent;
use crate::analysis::graph::links::{Links, UNTRACED};
use crate::analysis::graph::unknowns::{is_given, is_left_to_provider};
use crate::model::{Change, Plan};
use crate::schema::value_schema::ValueSchema;

/// An attribute with an unknown part that the configuration gives it, and one link of that.
pub type Reference<'a> = (&'a str, usize);

/// The holes of an inferred value say what it refers to. For any other, the configuration does.
pub fn references<'a>(
    links: &mut Links<'a>,
    plan: &Plan,
    inferred: &Inferred<'a>,
    (at, change): (usize, &'a Change<'a>),
) -> Vec<Reference<'a>> {
    let schema = plan.origin.schemas.block(change.type_of());
    let (value_schema, mut all) = (ValueSchema::of(schema), Vec::new());
    for (name, value) in change.after().members() {
        let is_set = || match links.graph.declaration(at) {
            Some(declaration) => declaration.sets(name),
            None => schema.is_some_and(|it| it.attribute(name).is_some_and(|it| !it.computed)),
        };
        if value.is_wholly_known() || !is_set() {
            continue;
        }
        let inner = value_schema.member(name).0;
        if let Some(value) = inferred.get(at, name).filter(|it| !is_given(it, inner)) {
            let mut ends = Vec::new();
            inferred.ends(value, &mut ends);
            for (source, attribute) in ends {
                let found = links.to(Referent::Instance(source, attribute));
                all.extend(found.iter().map(|&link| (&**name, link)));
            }
            continue;
        }
        let mut found = links.of_attribute(at, name);
        let argument =
            (links.graph.declaration(at)).and_then(|it| it.config.expressions.get(&**name));
        // The provider computes an argument that is null.
        let is_null = match plan
            .origin
            .plan_writer
            .filter(|_| change.before().is_null())
        {
            Some(_) => {
                value.is_unknown()
                    && (change.delta.unknown_arguments.iter()).all(|it| it.name != *name)
            }
            None => found.is_empty() && is_left_to_provider(value, value_schema, name, argument),
        };
        if is_null {
            continue;
        }
        found.retain(|&link| link != UNTRACED);
        if found.is_empty() && is_given(value, inner) {
            found.push(UNTRACED);
        }
        all.extend(found.into_iter().map(|link| (&**name, link)));
    }
    all
}

/// The changes in rounds. Each refers only to those of earlier rounds, but for the last, which
/// has the cycles and what depends on them.
pub fn rounds(links: &Links, references: &[Vec<Reference>]) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); links.all.len()];
    let mut feeds = vec![Vec::new(); references.len()];
    for (change, references) in references.iter().enumerate() {
        (references.iter()).for_each(|&(_, link)| users[link].push(change));
    }
    for (number, link) in links.all.iter().enumerate() {
        (link.sources.iter()).for_each(|&(change, _)| feeds[change].push(number));
    }
    let mut open_links: Vec<_> = references.iter().map(Vec::len).collect();
    let mut open_sources: Vec<_> = links.all.iter().map(|link| link.sources.len()).collect();
    let mut round: Vec<_> = (0..references.len()).collect();
    round.retain(|&change| open_links[change] == 0);
    let mut rounds = Vec::new();
    loop {
        let mut ready = Vec::new();
        for &link in round.iter().flat_map(|&change| &feeds[change]) {
            open_sources[link] -= 1;
            if open_sources[link] == 0 {
                ready.append(&mut users[link]);
            }
        }
        // A value of unknown origin may come from anything, so it waits for all else.
        if round.is_empty() {
            ready.append(&mut users[UNTRACED]);
            if ready.is_empty() {
                let stuck = (0..references.len()).filter(|&change| open_links[change] > 0);
                rounds.push(stuck.collect());
                return rounds;
            }
        }
        ready.retain(|&change| {
            open_links[change] -= 1;
            open_links[change] == 0
        });
        rounds.push(std::mem::replace(&mut round, ready));
    }
}
