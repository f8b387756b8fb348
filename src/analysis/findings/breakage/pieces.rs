//! Subnets, gateways, routes, listeners, records and addresses that go, or lead somewhere else.

use foldhash::{HashMap, HashSet};

use super::departures::{Departures, handles};
use super::kinds::{self, Kind, Role};
use super::users::{self, User};
use super::{plain, values_at};
use crate::address::reference::without_keys;
use crate::analysis::findings::Severity::{self, High, Low, Medium};
use crate::analysis::findings::infrastructure::{Infrastructure, Span, resource_named_by};
use crate::analysis::findings::loss::is_abandoned;
use crate::analysis::findings::rule::Rule::Outage;
use crate::analysis::findings::sentence::{list, quote, quotes};
use crate::analysis::findings::values::is_opaque;
use crate::analysis::findings::{Judgement, Origin, Sentence, sentence};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::value::{Value, hole};

/// One subnet, route or the like, before or after.
struct Piece<'c> {
    kind: &'static Kind,
    change: &'c Change<'c>,
    parents: Vec<String>,
    key: Vec<String>,
    targets: Vec<String>,
}

/// The class, the parents and the key. Pieces with the same place stand in for each other.
type Place<'p> = (&'p str, &'p [String], Vec<String>);

/// Stands for a value that the plan doesn't show.
const OPAQUE: &str = "\0";

impl<'c> Piece<'c> {
    fn read(change: &'c Change<'c>, object: &'c Value<'c>) -> Vec<Self> {
        let mut pieces = Vec::new();
        for &kind in kinds::of(change.type_name())
            .iter()
            .filter(|_| !object.is_null())
        {
            let entries = match kind.block {
                "" => vec![object],
                // A table's list that stays the same may only repeat the routes that are resources.
                "route" if change.before().at("route") == change.after().at("route") => continue,
                block => values_at(object, block),
            };
            pieces.extend(entries.into_iter().map(|entry| Self {
                kind,
                change,
                parents: spell(object, kind.parents),
                key: spell(entry, kind.key),
                targets: spell(entry, kind.targets),
            }));
        }
        pieces
    }

    fn place(&self) -> Place<'_> {
        // Azure has a type for each type of record.
        let type_name = self.change.type_name();
        let class = if type_name.contains("azurerm_dns") {
            type_name
        } else {
            self.kind.noun
        };
        // A name is still served when an alias takes the place of a CNAME.
        let same = |it: &String| {
            if it == "CNAME" {
                "a".into()
            } else {
                it.to_lowercase()
            }
        };
        (class, &self.parents, self.key.iter().map(same).collect())
    }

    fn is_vague(&self) -> bool {
        self.parents.iter().chain(&self.key).any(|it| it == OPAQUE)
            || self.key.iter().any(|it| has_hole(it))
    }

    /// `route to 0.0.0.0/0`. Most kinds are named well enough by their address.
    fn title(&self) -> Sentence {
        let noun = self.kind.noun;
        match (noun, self.key.first().filter(|it| *it != OPAQUE).map(quote)) {
            ("route", Some(name)) => sentence!("route to {}", name),
            ("listener", Some(port)) => sentence!("listener on port {}", port),
            ("listener's rule", Some(name)) => sentence!("listener's rule for {}", name),
            ("DNS record" | "host" | "public address", Some(name)) => {
                sentence!("{} {}", noun, name)
            }
            _ => noun.into(),
        }
    }

    /// Proofs of ownership and the like, which no client follows.
    fn carries_no_traffic(&self) -> bool {
        let is_proof = |it: &String| {
            it.starts_with('_') && !self.key.iter().any(|it| it == "SRV")
                || ["TXT", "CAA", "SPF", "SOA"].contains(&&**it)
        };
        self.kind.noun == "DNS record" && self.key.iter().any(is_proof)
    }

    fn judged(&self, severity: Severity, said: Sentence) -> Judgement {
        let attribute = self.kind.block.split('.').next().unwrap_or_default();
        Judgement::new(
            self.change.address(),
            Outage.name(),
            severity,
            attribute,
            said,
        )
    }
}

fn spell(object: &Value, paths: &str) -> Vec<String> {
    let values = paths
        .split_whitespace()
        .flat_map(|path| values_at(object, path));
    let texts = values.filter_map(|value| match value {
        Value::String(text) => Some(plain(text).into()),
        Value::Int(number) => Some(number.to_string()),
        _ => is_opaque(value).then(|| OPAQUE.into()),
    });
    texts.filter(|it: &String| !it.is_empty()).collect()
}

fn has_hole(text: &str) -> bool {
    hole::find(text).next().is_some()
}

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let may_break = |action: Action| action.deletes() || action == Action::Update;
    let mut objects = infrastructure.plan.objects();
    if infrastructure.span != Span::Plan
        || !objects.any(|it| may_break(it.action()) && !kinds::of(it.type_name()).is_empty())
    {
        return Ok(Vec::new());
    }
    let changes = infrastructure.of_types(|name| !kinds::of(name).is_empty())?;
    let touched = changes
        .iter()
        .filter(|it| may_break(it.action()) && !is_abandoned(it.before()));
    let olds = Vec::from_iter(touched.flat_map(|it| Piece::read(it, it.before())));
    if olds.is_empty() {
        return Ok(Vec::new());
    }
    let departures = Departures::new(infrastructure.plan)?;
    if departures.is_total {
        return Ok(Vec::new());
    }
    let news = Vec::from_iter(changes.iter().flat_map(|it| Piece::read(it, it.after())));
    let new = infrastructure
        .plan
        .objects()
        .filter(|it| it.action() == Action::Create);
    let mut after = After {
        new: new.map(|it| it.address()).collect(),
        departures,
        places: HashMap::default(),
        vague: HashSet::default(),
        created: HashSet::default(),
        moved: HashSet::default(),
    };
    for piece in &news {
        after.places.entry(piece.place()).or_default().push(piece);
        if piece.is_vague() {
            after.vague.insert(piece.change.address());
        }
        if piece.change.action() == Action::Create {
            after.created.insert(piece.kind.noun);
        }
    }
    let (pointers, others): (Vec<_>, Vec<_>) =
        olds.iter().partition(|it| it.kind.role == Role::Pointer);
    let (moved, lost): (Vec<_>, Vec<_>) = (others.into_iter())
        .filter(|it| it.change.action().deletes())
        .partition(|it| after.replaces_in_kind(it));
    after.moved = moved
        .iter()
        .flat_map(|it| handles(it.change.before()))
        .map(plain)
        .collect();
    let users = users::find(
        infrastructure.plan,
        &Vec::from_iter(lost.iter().map(|it| it.change)),
    )?;
    let mut found = Vec::from_iter(
        lost.iter()
            .zip(&users)
            .filter_map(|(piece, users)| after.judge_loss(piece, users)),
    );
    found.extend(
        pointers
            .into_iter()
            .filter_map(|it| after.judge_pointer(it)),
    );
    Ok(found)
}

/// What the plan leaves.
struct After<'c> {
    /// The addresses of the new objects, of any type.
    new: HashSet<&'c str>,
    departures: Departures,
    places: HashMap<Place<'c>, Vec<&'c Piece<'c>>>,
    /// The addresses that will have a piece whose place is not known.
    vague: HashSet<&'c str>,
    /// The nouns of which there is a new one.
    created: HashSet<&'static str>,
    /// The IDs of the objects that are replaced in kind.
    moved: HashSet<&'c str>,
}

impl<'c> After<'c> {
    fn successors(&self, old: &'c Piece) -> &[&'c Piece<'c>] {
        self.places.get(&old.place()).map_or(&[], |it| it)
    }

    fn replaces_in_kind(&self, old: &'c Piece) -> bool {
        let is_new = |it: &&Piece| it.change.action() == Action::Create;
        match (old.kind.role, old.change.action()) {
            (Role::Address, action) => {
                action.replaces() && !old.is_vague() && !self.successors(old).is_empty()
            }
            (_, Action::CreateThenDelete) => true,
            (_, Action::Delete) => {
                !old.key.is_empty() && !old.is_vague() && self.successors(old).iter().any(is_new)
            }
            _ => false,
        }
    }

    /// Whether a user is left without the piece, for a while or for good.
    fn suffers(&self, piece: &Piece, user: &User) -> bool {
        let noun = piece.kind.noun;
        match user.action {
            Action::Delete => false,
            // Other configurations put their machines in a subnet, and allow an address.
            _ if user.type_name == "output" => noun == "subnet" || piece.kind.role == Role::Address,
            _ if user.still_holds || piece.change.action().replaces() => true,
            // The user lets go of it. One that is repointed has a finding of its own.
            _ if noun == "target group" => {
                !self.created.contains(noun) && !user.type_name.contains("listener")
            }
            _ => noun == "subnet" || piece.kind.role != Role::Used,
        }
    }

    fn judge_loss(&self, piece: &Piece, users: &[User]) -> Option<Judgement> {
        let (change, role) = (piece.change, piece.kind.role);
        let is_replaced = change.action().replaces();
        let left = Vec::from_iter(users.iter().filter(|it| self.suffers(piece, it)));
        let is_orphan = piece
            .parents
            .iter()
            .any(|it| self.departures.has_for_good(it));
        let is_retired = left.is_empty() && (is_orphan || self.departures.retires(change));
        let goes_with_users = !users.is_empty()
            && users
                .iter()
                .all(|it| it.action == Action::Delete || it.type_name == "output");
        let severity = match role {
            Role::Address if !is_public(change.before()) => return None,
            Role::Address if left.is_empty() && !is_replaced && (is_retired || goes_with_users) => {
                Low
            }
            Role::Address => High,
            Role::Workload if !is_replaced => return None,
            _ if is_retired && is_orphan => return None,
            Role::Used
                if left.is_empty()
                    && !["subnet", "NAT gateway", "gateway"].contains(&piece.kind.noun) =>
            {
                return None;
            }
            // What is in a subnet is often another configuration's.
            Role::Used if left.is_empty() && !(is_replaced && piece.kind.noun == "subnet") => Low,
            _ if is_retired => Low,
            // Its listeners always go with it, but the records and routes that lead to it are its clients.
            Role::Front
                if !is_replaced
                    && goes_with_users
                    && users.iter().any(|it| is_client(it.type_name)) =>
            {
                Low
            }
            _ => Medium,
        };
        let fate = match (role, is_replaced) {
            // Without the address itself, those of many zones make one line.
            (Role::Address, _) if severity == Low => {
                return Some(piece.judged(
                    Low,
                    "The public address is released, and what used it goes too.".into(),
                ));
            }
            (Role::Address, _) => "is released, and can't be had back",
            (_, true) => "is destroyed before its replacement exists",
            _ if severity == Low && goes_with_users => "is destroyed, with all that uses it here",
            _ => "is destroyed",
        };
        let holding = Vec::from_iter(
            left.iter()
                .copied()
                .filter(|it| it.still_holds && !is_replaced && role != Role::Address),
        );
        let (verb, mut named) = match holding.is_empty() {
            true => ("is used", left),
            false => ("will still be named", holding),
        };
        named
            .retain(|it| role != Role::Workload && (!kinds::is_link(it.type_name) || !is_replaced));
        // By block, since a key may be a secret, and so that a block's instances share one line.
        let names = named.iter().map(|it| match it.type_name {
            "output" => format!("output.{}", it.address),
            _ => without_keys(it.address),
        });
        let by = match named.is_empty() {
            true => Sentence::default(),
            false => sentence!(
                " It {} by {}.",
                verb,
                list(names.map(|it| Sentence::from_outside(Origin::Public, it)))
            ),
        };
        Some(piece.judged(severity, sentence!("The {} {}.{}", piece.title(), fate, by)))
    }

    fn judge_pointer(&self, old: &'c Piece) -> Option<Judgement> {
        let (change, departures) = (old.change, &self.departures);
        if old.is_vague()
            || self.vague.contains(change.address())
            || old.parents.iter().any(|it| departures.has(it))
            || !old.kind.block.is_empty() && change.action() != Action::Update
            || old.carries_no_traffic()
            || old.targets == ["local"]
        {
            return None;
        }
        let successors = self.successors(old);
        if successors.is_empty() {
            // A subnet still needs a way out when its gateway goes, but a record only names its target.
            let is_idle = old.kind.noun == "DNS record"
                && !old.targets.is_empty()
                && old.targets.iter().all(|it| departures.has_for_good(it));
            let fate = if change.action() == Action::Delete {
                "is destroyed"
            } else {
                "will no longer exist"
            };
            let severity = if is_idle || departures.retires(change) && old.kind.noun != "route" {
                Low
            } else {
                Medium
            };
            return Some(old.judged(severity, sentence!("The {} {}.", old.title(), fate)));
        }
        let own = successors.iter().take(MOST_SUCCESSORS);
        let targets = Vec::from_iter(own.flat_map(|it| &it.targets));
        let is_kept = |it: &String| {
            it == OPAQUE
                || self.moved.contains(&**it)
                || targets.iter().any(|new| new.eq_ignore_ascii_case(it))
        };
        // Azure's type of hop stays when its address changes.
        let olds = &old.targets[..if old.kind.targets.ends_with("next_hop_type") {
            old.targets.len().min(1)
        } else {
            old.targets.len()
        }];
        if olds.is_empty() || successors.len() > MOST_SUCCESSORS || olds.iter().any(is_kept) {
            return None;
        }
        if targets.iter().any(|it| self.may_be_the_old(it)) {
            return None;
        }
        // The old target goes and a new one is made: a replacement under another address.
        let is_swap =
            olds.iter().all(|it| departures.has(it)) && targets.iter().any(|it| has_hole(it));
        let said = match &*targets {
            [] => sentence!("The {} no longer leads to {}.", old.title(), quotes(olds)),
            _ if targets.iter().any(|it| has_hole(it)) => sentence!(
                "The {} is repointed from {} to a new object.",
                old.title(),
                quotes(olds)
            ),
            _ => sentence!(
                "The {} is repointed from {} to {}.",
                old.title(),
                quotes(olds),
                quotes(&targets)
            ),
        };
        let others = successors
            .iter()
            .map(|it| it.change.address())
            .filter(|it| *it != change.address());
        Some(Judgement {
            quoted: others.map(String::from).collect(),
            ..old.judged(if is_swap { Low } else { Medium }, said)
        })
    }

    /// A target that isn't known yet is another only if it is an object that the plan creates.
    fn may_be_the_old(&self, target: &str) -> bool {
        let Some((_, name)) = hole::find(target).next() else {
            return target == OPAQUE;
        };
        let Some((address, _)) = name.and_then(resource_named_by) else {
            return true;
        };
        !self.new.contains(&*address)
    }
}

/// More pieces than this in one place, as weighted records are, share the traffic in ways that we don't follow.
const MOST_SUCCESSORS: usize = 16;

fn is_client(type_name: &str) -> bool {
    kinds::of(type_name)
        .iter()
        .any(|it| ["DNS record", "route", "distribution"].contains(&it.noun))
}

fn is_public(address: &Value) -> bool {
    address.text_at("address_type") != "INTERNAL"
        && address.text_at("allocation_method") != "Dynamic"
}
