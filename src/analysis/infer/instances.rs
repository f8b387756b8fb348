//! The resource instances that exist after the apply, as the plan has them.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::address::{Key, ResourceAddress};
use crate::model::{Action, Change, Items, Plan, Resource, unchanged};

pub struct Instances<'a> {
    changes: Items<'a, Change<'a>>,
    /// It has the data sources that were read while planning, and what `-target` left out.
    stored: Vec<Items<'a, Resource<'a>>>,
    /// Whether a block may have instances that the plan doesn't show.
    pub is_partial: bool,
    index: OnceLock<Index<'a>>,
}

#[derive(Default)]
struct Index<'a> {
    by_address: HashMap<String, Instance<'a>>,
    /// By the address without its last key: each instance's key and address.
    by_block: HashMap<String, Vec<(Key<'static>, String)>>,
}

struct Instance<'a> {
    /// Which of the stored lists has it. `None` is the changes.
    list: Option<usize>,
    position: usize,
    decoded: OnceLock<Option<Box<Change<'a>>>>,
}

impl<'a> Instances<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        let modules = plan.prior_state.iter().flat_map(|state| state.modules());
        Self {
            changes: plan.changes.clone(),
            stored: modules.map(|module| module.resources.clone()).collect(),
            // The JSON of an older release doesn't tell of `-target`.
            is_partial: plan.may_lack_instances()
                || plan.origin.plan_writer.is_none() && plan.printed_complete.is_none(),
            index: OnceLock::new(),
        }
    }

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let (mut index, mut gone) = (Index::default(), foldhash::HashSet::default());
            let stored = self
                .stored
                .iter()
                .enumerate()
                .map(|(at, it)| (Some(at), &it.headings));
            for (list, headings) in [(None, &self.changes.headings)].into_iter().chain(stored) {
                for (position, heading) in headings.iter().enumerate() {
                    let address = &*heading.address;
                    if !heading.deposed.is_empty()
                        || gone.contains(address)
                        || index.by_address.contains_key(address)
                    {
                        continue;
                    }
                    if list.is_none() && matches!(heading.action, Action::Delete | Action::Forget) {
                        gone.insert(address);
                    } else if let Ok(parsed) = ResourceAddress::parse(address) {
                        let key = match &parsed.key {
                            Key::String(key) => Key::String(key.to_string().into()),
                            Key::Int(index) => Key::Int(*index),
                            Key::None | Key::Unknown => Key::None,
                        };
                        let block = within(parsed.module.text(), &parsed.block());
                        index
                            .by_block
                            .entry(block)
                            .or_default()
                            .push((key, address.into()));
                        let decoded = OnceLock::new();
                        index.by_address.insert(
                            address.into(),
                            Instance {
                                list,
                                position,
                                decoded,
                            },
                        );
                    }
                }
            }
            index
                .by_block
                .values_mut()
                .for_each(|instances| instances.sort());
            index
        })
    }

    /// In the order of their keys.
    pub fn of_block(&self, module: &str, block: &str) -> &[(Key<'static>, String)] {
        self.index()
            .by_block
            .get(&within(module, block))
            .map_or(&[], Vec::as_slice)
    }

    /// `None` if it is damaged, which whoever prints it reports.
    pub fn get(&self, address: &str) -> Option<&Change<'a>> {
        let instance = self.index().by_address.get(address)?;
        let decode = || match instance.list {
            None => self.changes.get(instance.position),
            Some(list) => self.stored[list].get(instance.position).map(unchanged),
        };
        let without_old = |mut change: Change<'a>| {
            (change.delta.before, change.planned) = Default::default();
            Box::new(change)
        };
        instance
            .decoded
            .get_or_init(|| decode().ok().map(without_old))
            .as_deref()
    }
}

pub fn within(module: &str, name: &str) -> String {
    match module {
        "" => name.into(),
        _ => format!("{module}.{name}"),
    }
}
