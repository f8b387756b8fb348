//! Gives each resource one number and one anchor, however many items it is in.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::markup::Text;
use crate::report::review::{Facet, Item, PlanReport, Report, Subject};

/// A plan, and what the page needs to link into it.
pub struct Indexed<'r> {
    pub report: &'r PlanReport,
    pub number: usize,
    /// The earlier plan that is printed in its place.
    pub original: Option<usize>,
    /// How many later plans it is printed for.
    pub copies: usize,
    /// In the order of their first items. Outputs, checks and actions are among them.
    pub resources: Vec<Resource<'r>>,
    numbers: HashMap<Identity<'r>, usize>,
    by_address: HashMap<&'r str, usize>,
}

pub struct Resource<'r> {
    pub anchor: String,
    /// The item that its anchor is in: the one with its own edits, if it has any.
    pub item: &'r Item,
    pub subject: &'r Subject,
}

/// An address, a deposed key, and what triggers an action, which may be invoked more than once.
type Identity<'r> = (&'r str, Option<&'r str>, &'r [String]);

fn identity(subject: &Subject) -> Identity<'_> {
    let is_action = subject.facets.contains(&Facet::Invoke);
    let trigger = if is_action { &subject.facts[..] } else { &[] };
    (&subject.address, subject.deposed.as_deref(), trigger)
}

pub fn index(report: &Report) -> Vec<Indexed<'_>> {
    let mut plans: Vec<Indexed> = Vec::new();
    let (mut anchors, mut printed) = (Anchors::default(), HashMap::default());
    for (number, plan) in report.plans.iter().enumerate() {
        let original = (plan.same_as.as_deref()).and_then(|name| printed.get(name).copied());
        let mut indexed = Indexed {
            report: plan,
            number,
            original,
            copies: 0,
            resources: Vec::new(),
            numbers: HashMap::default(),
            by_address: HashMap::default(),
        };
        if let Some(original) = original {
            plans[original].copies += 1;
        } else {
            printed.entry(&*plan.name).or_insert(number);
            let is_one = report.plans.len() == 1;
            indexed.add_resources(if is_one { "" } else { &plan.name }, &mut anchors);
        }
        plans.push(indexed);
    }
    plans
}

impl<'r> Indexed<'r> {
    fn add_resources(&mut self, prefix: &str, anchors: &mut Anchors) {
        for item in self.report.shown() {
            for subject in &item.subjects {
                let next = self.resources.len();
                match self.numbers.entry(identity(subject)) {
                    Entry::Occupied(number) => {
                        let known = &mut self.resources[*number.get()];
                        if known.item.is_common && !item.is_common && known.item.facet == item.facet
                        {
                            (known.item, known.subject) = (item, subject);
                        }
                    }
                    Entry::Vacant(number) => {
                        number.insert(next);
                        let named = self.by_address.entry(&subject.address).or_insert(next);
                        let mut name = format!("{prefix}/{}", subject.address);
                        match &subject.deposed {
                            Some(key) => name.extend(["/", key]),
                            None if self.resources.get(*named).is_some_and(is_deposed) => {
                                *named = next;
                            }
                            None => {}
                        }
                        self.resources.push(Resource {
                            anchor: anchors.of(&name),
                            item,
                            subject,
                        });
                    }
                }
            }
        }
    }

    /// The place in `resources` of one of this plan's subjects.
    pub fn number_of(&self, subject: &'r Subject) -> usize {
        self.numbers[&identity(subject)]
    }

    /// The place in `resources` of an address: its current object rather than a deposed one.
    pub fn find(&self, address: &str) -> Option<usize> {
        self.by_address.get(address).copied()
    }

    pub fn link(&self) -> String {
        let title = self.report.title(&self.report.name);
        format!(r##"<a href="#plan-{}">{}</a>"##, self.number, Text(&title))
    }
}

fn is_deposed(resource: &Resource) -> bool {
    resource.subject.deposed.is_some()
}

impl Resource<'_> {
    pub fn link(&self) -> String {
        let address = Text(&self.subject.address);
        format!(r##"<a href="#{}">{address}</a>"##, self.anchor)
    }
}

/// Anchors are made from names, so that a link still holds when the plan is made again.
#[derive(Default)]
struct Anchors(HashMap<String, usize>);

impl Anchors {
    /// Only characters that need no escape in an attribute or a URL are kept.
    fn of(&mut self, name: &str) -> String {
        let mut anchor = String::new();
        for character in name.chars() {
            match character {
                'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/' => anchor.push(character),
                '"' | ']' => {}
                _ => anchor.push('-'),
            }
        }
        let uses = self.0.entry(anchor.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => anchor,
            uses => format!("{anchor}~{uses}"),
        }
    }
}
