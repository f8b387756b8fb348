//! Tells the drift that somebody caused from what any refresh brings: `tags = {}` for null, a new
//! etag, or a security group that now lists the rules which other resources gave it.

mod echoes;
mod refreshed;

use foldhash::{HashMap, HashSet};

use super::edits::{Differ, Edit, Segment};
use crate::engine::diff::rules_out_legacy_sdk;
use crate::error::Result;
use crate::model::mask::any_true;
use crate::model::{Action, Change, Plan};
use crate::parallel;
use crate::schema::value_schema::ValueSchema;
use refreshed::Reading;

/// The attributes that drifted in one object, by cause.
#[derive(Default)]
pub struct Causes {
    /// They differ only as a refresh makes them differ.
    refreshed: Vec<String>,
    /// They repeat what other resources of the configuration set.
    echoed: Vec<String>,
    /// Somebody changed them, for all that the plan tells.
    changed: Vec<String>,
    /// The plan writes over something that only a refresh changed.
    is_undone: bool,
    /// The object is gone or has another ID, or the plan doesn't tell what drifted.
    matters: bool,
}

impl Causes {
    /// Whether nobody changed the object, and the plan leaves its drift alone.
    pub fn is_incidental(&self) -> bool {
        self.is_intact() && !self.is_undone
    }

    fn is_intact(&self) -> bool {
        self.changed.is_empty() && !self.matters
    }

    /// Whether nobody changed this attribute.
    pub fn explains(&self, attribute: &str) -> bool {
        (self.refreshed.iter().chain(&self.echoed)).any(|it| it == attribute)
    }

    /// Whether a finding about the drift only repeats what another resource has long set.
    pub fn is_echo(&self, attribute: Option<&str>) -> bool {
        let is_in = |names: &[String]| names.iter().any(|it| Some(&**it) == attribute);
        is_in(&self.echoed)
            || self.is_incidental() && !self.echoed.is_empty() && !is_in(&self.refreshed)
    }
}

/// By address. Deposed objects have none.
pub fn causes<'p>(plan: &'p Plan) -> Result<HashMap<&'p str, Causes>> {
    if plan.drift.is_empty() {
        return Ok(HashMap::default());
    }
    let planned = (plan.changes.headings.iter().zip(0..))
        .filter(|(it, _)| it.deposed.is_empty())
        .filter(|(it, _)| it.action == Action::Update || it.action.replaces());
    let planned = HashMap::from_iter(planned.map(|(it, at)| (&*it.address, at)));
    // The engines list what outputs refer to even if nothing changes.
    let has_changes = (plan.changes.headings.iter()).any(|it| !it.action.is_idle())
        || plan.outputs().any(|(_, it)| !it.action.is_idle());
    let relevant = (plan.relevant_attributes.iter().filter(|_| has_changes)).map(|it| {
        (
            &*it.resource,
            it.attribute.first().and_then(|it| it.as_str()),
        )
    });
    let relevant = HashSet::from_iter(relevant);

    let sorted = parallel::map(plan.drift.len(), |at| {
        let drift = plan.drift.get(at)?;
        let planned = planned.get(drift.address()).map(|&at| plan.changes.get(at));
        let (causes, overwritten) = sort(plan, &drift, planned.transpose()?, &relevant);
        let claims = (causes.changed.iter().filter(|it| !overwritten.contains(it)))
            .filter_map(|name| echoes::Claim::new(&drift, name));
        let claims = Vec::from_iter(claims);
        Ok((causes, claims))
    })?;
    let (mut all, mut claims) = (HashMap::default(), Vec::new());
    for (heading, (causes, own)) in plan.drift.headings.iter().zip(sorted) {
        if heading.deposed.is_empty() {
            claims.extend(own.into_iter().map(|claim| (&*heading.address, claim)));
            all.insert(&*heading.address, causes);
        }
    }
    let is_intact = |address: &str| all.get(address).is_none_or(Causes::is_intact);
    let parts = echoes::Parts::new(plan, claims.iter().map(|it| &it.1), is_intact)?;
    for (address, claim) in claims.into_iter().filter(|it| parts.bear_out(&it.1)) {
        if let Some(causes) = all.get_mut(address) {
            causes.changed.retain(|it| *it != claim.attribute);
            causes.echoed.push(claim.attribute);
        }
    }
    Ok(all)
}

/// All but the echoes. Also returns the changed attributes that the plan sets.
fn sort(
    plan: &Plan,
    drift: &Change,
    planned: Option<Change>,
    relevant: &HashSet<(&str, Option<&str>)>,
) -> (Causes, Vec<String>) {
    let (mut causes, mut overwritten) = (Causes::default(), Vec::new());
    // In a redacted file, a secret may have changed and look the same.
    let may_hide = any_true(&drift.delta.after_sensitive) && drift.before() == drift.after();
    let is_another = drift.before().at("id") != drift.after().at("id");
    if drift.action() != Action::Update || may_hide || is_another {
        causes.matters = true;
        return (causes, overwritten);
    }
    let schema = plan.origin.schemas.block(drift.type_of());
    let differ = Differ {
        value_schema: ValueSchema::of(schema),
        is_legacy_sdk: schema.is_some_and(|block| !rules_out_legacy_sdk(block)),
        ..Differ::default()
    };
    let real = |change: &Change| {
        let mut edits = differ.edits(change.before(), change.after());
        edits.retain(|it| it.is_change() && !it.is_minor());
        edits
    };
    let edits = real(drift);
    let mut sets = planned
        .as_ref()
        .filter(|_| !edits.is_empty())
        .map_or(Vec::new(), real);
    sets.retain(|it| !it.after.as_ref().is_some_and(|value| value.is_unknown()));
    let set_at: HashSet<&[Segment]> = sets.iter().map(|it| &it.path.0[..]).collect();
    let set_below: HashSet<&[Segment]> = sets.iter().flat_map(prefixes).collect();
    let is_set = |edit: &Edit| {
        set_below.contains(&edit.path.0[..]) || prefixes(edit).any(|it| set_at.contains(it))
    };

    let block = drift
        .address()
        .rsplit_once('[')
        .filter(|_| drift.index.is_some());
    let names = [drift.address(), block.map_or(drift.address(), |it| it.0)];
    for edits in edits.chunk_by(|a, b| a.path.attribute() == b.path.attribute()) {
        let Some(name) = edits[0].path.attribute() else {
            causes.matters = true;
            continue;
        };
        let is_read = |part| names.iter().any(|it| relevant.contains(&(*it, part)));
        let reading = match (is_read(Some(name)), is_read(None)) {
            (true, _) => Reading::Attribute,
            (_, true) => Reading::Object,
            _ => Reading::None,
        };
        let is_refreshed = |edit| refreshed::explains(edit, drift, schema, reading);
        if edits.iter().all(is_refreshed) {
            match edits.iter().any(is_set) {
                true => causes.is_undone = true,
                false => causes.refreshed.push(name.into()),
            }
        } else {
            // Elements are labelled apart in each diff, so an echo must be left alone as a whole.
            overwritten.extend(
                set_below
                    .contains(&edits[0].path.0[..1])
                    .then(|| name.into()),
            );
            causes.changed.push(name.into());
        }
    }
    (causes, overwritten)
}

fn prefixes(edit: &Edit) -> impl Iterator<Item = &[Segment]> {
    (1..=edit.path.0.len()).map(|end| &edit.path.0[..end])
}
