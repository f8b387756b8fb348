//! Whether anything speaks for a pair but the absence of differences. Two passwords of one length
//! agree in everything, and may still be two people's.

use foldhash::{HashMap, HashSet};

use super::identity;
use super::order::Reference;
use super::pairing::Pair;
use super::pool::{self, hash};
use crate::address::{Key, ResourceAddress};
use crate::analysis::graph::links::Link;
use crate::model::{Action, Change};

/// Words of an address that say nothing of whose object it is.
const PLAIN: [&str; 3] = ["this", "main", "default"];

/// A pair may vouch for another, and that for a third, this many times.
const PASSES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Keys,
    Names,
    /// It refers to an object whose own pair is in doubt.
    Source,
}

/// What the old and the new object share, beyond settings that many objects have.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    #[default]
    None,
    /// A value that somebody chose for it, such as a description or a `Name` tag.
    Label,
    /// Its name, or all that makes up a rule or an attachment.
    Identity,
}

/// How an address changes.
struct Rename {
    /// Digests of the edits to its module, its name and its key, where there is one.
    edits: Vec<u64>,
    has_other_keys: bool,
    /// One word gives way to another, as in `["alice"]` to `["bob"]`.
    changes_owner: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    pool::words(text).filter(|word| !PLAIN.contains(word))
}

/// The words that only the old text has, and those that only the new one has.
fn edit(old: &[&str], new: &[&str]) -> Option<u64> {
    let sides = [(old, new), (new, old)]
        .map(|(ours, theirs)| Vec::from_iter(ours.iter().filter(|it| !theirs.contains(it))));
    sides.iter().any(|it| !it.is_empty()).then(|| hash(sides))
}

impl Rename {
    fn of(old: &Change, new: &Change) -> Option<Self> {
        let [from, to] = [old, new].map(|it| ResourceAddress::parse(&it.address).ok());
        let sides = [from?, to?];
        let calls = (sides.each_ref())
            .map(|it| Vec::from_iter(it.module.calls.iter().flat_map(|call| words(call.name))));
        let names = sides.each_ref().map(|it| Vec::from_iter(words(it.name)));
        let keys = sides.each_ref().map(|it| {
            let all = it.module.calls.iter().map(|call| &call.key);
            Vec::from_iter(all.chain([&it.key]).filter(|key| **key != Key::None))
        });
        let mut edits = Vec::new();
        // `a.db` and `module.db.a.this` have the same words. So have `a.db` and `module.b.a.db`, nearly.
        let whole = [0, 1].map(|side| [&calls[side][..], &names[side]].concat());
        let is_wrapped = calls[0].is_empty() != calls[1].is_empty()
            && !names[0].is_empty()
            && names[0] == names[1];
        if edit(&whole[0], &whole[1]).is_some() && !is_wrapped {
            edits.extend(edit(&calls[0], &calls[1]).map(|it| hash(("module", it))));
            edits.extend(edit(&names[0], &names[1]));
        }
        let [lost, gained] = [(0, 1), (1, 0)].map(|(ours, theirs)| {
            Vec::from_iter(keys[ours].iter().filter(|it| !keys[theirs].contains(it)))
        });
        let is_first = |keys: &[&&Key]| keys.iter().all(|key| ***key == Key::Int(0));
        let is_reordered = lost.is_empty() && gained.is_empty() && keys[0] != keys[1];
        let has_other_keys = is_reordered || !is_first(&lost) || !is_first(&gained);
        edits.extend(has_other_keys.then(|| hash((&lost, &gained))));
        let has_text = |keys: &[&&Key]| keys.iter().any(|key| matches!(key, Key::String(_)));
        Some(Self {
            edits,
            has_other_keys,
            changes_owner: has_text(&lost) && has_text(&gained),
        })
    }
}

/// Gives each pair that nothing speaks for its doubt.
pub fn judge(
    changes: &[Change],
    links: &[Link],
    references: &[Vec<Reference>],
    pairs: &mut [Pair],
) {
    let numbers: HashMap<_, _> = (pairs.iter().zip(0..))
        .map(|(it, at)| (it.to, at))
        .collect();
    let mut is_wanted = vec![false; pairs.len()];
    // An object that stays, and holds the old one's value where it now refers to the new one.
    for (user, references) in changes.iter().zip(references) {
        for &(name, link) in references
            .iter()
            .filter(|_| user.action() != Action::Create)
        {
            if let [(source, Some(attribute))] = links[link].sources[..]
                && let Some(&at) = numbers.get(&source)
                && let Some(old) = changes[pairs[at].from].before().at(attribute).as_str()
            {
                let mut held = Vec::new();
                pool::scalars(user.before().at(name), &mut held);
                is_wanted[at] |= !old.is_empty() && held.iter().any(|it| it.contains(old));
            }
        }
    }

    let renames = (pairs.iter()).map(|it| Rename::of(&changes[it.from], &changes[it.to]));
    let renames: Vec<_> = renames.collect();
    let mut proven = HashSet::default();
    (pairs.iter_mut()).for_each(|pair| pair.doubt = Some(Doubt::Names));
    for _ in 0..PASSES {
        let mut has_news = false;
        // Many pairs may share a link to many others.
        let mut is_shaky = HashMap::default();
        for (at, rename) in renames.iter().enumerate() {
            let (pair, Some(rename)) = (&pairs[at], rename) else {
                continue;
            };
            if pair.doubt.is_none() {
                continue;
            }
            let rests_on_doubt = references[pair.to].iter().any(|&(name, link)| {
                let mut sources = links[link]
                    .sources
                    .iter()
                    .filter_map(|it| numbers.get(&it.0));
                let is_doubted = |&source: &usize| source != at && pairs[source].doubt.is_some();
                (pair.evidence < Evidence::Identity || !pair.is_named_outright)
                    && !pair.differing.iter().any(|it| it == name)
                    && *is_shaky
                        .entry(link)
                        .or_insert_with(|| match links[link].takes_all {
                            true => sources.any(is_doubted),
                            false => sources.clone().next().is_some() && sources.all(is_doubted),
                        })
            });
            let is_relabelled = pair.differing.iter().any(|it| identity::is_remark(it));
            let has_own = pair.evidence == Evidence::Identity
                || !rename.changes_owner && (pair.evidence == Evidence::Label || is_wanted[at]);
            let follows = rename.edits.iter().all(|it| proven.contains(it))
                && !(rename.changes_owner && is_relabelled);
            pairs[at].doubt = match (has_own || follows, rests_on_doubt) {
                (true, false) => None,
                (true, true) => Some(Doubt::Source),
                _ if rename.has_other_keys => Some(Doubt::Keys),
                _ => Some(Doubt::Names),
            };
            if pairs[at].doubt.is_none() {
                proven.extend(rename.edits.iter().copied());
                has_news = true;
            }
        }
        if !has_news {
            break;
        }
    }
}
