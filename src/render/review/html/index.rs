//! Gives each resource one number and one anchor, however many items it is in.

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
    /// In the order of their first items. Outputs, checks and actions are among them, and a
    /// resource's drift is apart from its planned change.
    pub resources: Vec<Resource<'r>>,
    numbers: HashMap<Identity<'r>, usize>,
    by_address: HashMap<&'r str, usize>,
    /// Each resource's item in the complete report, where no placeholder stands for its key.
    complete: HashMap<Identity<'r>, &'r Item>,
}

pub struct Resource<'r> {
    pub anchor: String,
    /// The item that its anchor is in: the one with its own edits, if it has any.
    pub item: &'r Item,
    pub subject: &'r Subject,
    /// Its own place, or for drift that of the same object's planned change, so that they count once.
    pub counted_as: usize,
    /// All the items that it is in.
    pub items: Vec<&'r Item>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'r> {
    address: &'r str,
    deposed: Option<&'r str>,
    /// What triggers an action, which may be invoked more than once.
    trigger: &'r [String],
    is_drift: bool,
}

fn identity(subject: &Subject) -> Identity<'_> {
    let is_action = subject.facets.contains(&Facet::Invoke);
    Identity {
        address: &subject.address,
        deposed: subject.deposed.as_deref(),
        trigger: if is_action { &subject.facts } else { &[] },
        is_drift: subject.facets.contains(&Facet::Drift),
    }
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
            complete: HashMap::default(),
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
                self.add(item, subject, prefix, anchors);
            }
        }
        for item in self.report.brief.iter().flat_map(|_| &self.report.items) {
            let subjects = item.subjects.iter();
            (self.complete).extend(subjects.map(|subject| (identity(subject), item)));
        }
    }

    fn add(&mut self, item: &'r Item, subject: &'r Subject, prefix: &str, anchors: &mut Anchors) {
        let (identity, next) = (identity(subject), self.resources.len());
        if let Some(&number) = self.numbers.get(&identity) {
            let known = &mut self.resources[number];
            if known.item.is_common && !item.is_common && known.item.facet == item.facet {
                (known.item, known.subject) = (item, subject);
            }
            return known.items.push(item);
        }
        let planned = Identity {
            is_drift: false,
            ..identity
        };
        // Drift comes last, so any planned change is known by now.
        let planned = self.numbers.get(&planned).copied();
        self.numbers.insert(identity, next);
        let named = self.by_address.entry(&subject.address).or_insert(next);
        let mut name = format!("{prefix}/{}", subject.address);
        match &subject.deposed {
            Some(key) => name.extend(["/", key]),
            None if self.resources.get(*named).is_some_and(is_deposed) => *named = next,
            None => {}
        }
        name.extend(planned.map(|_| "/drift"));
        self.resources.push(Resource {
            anchor: anchors.of(&name),
            item,
            subject,
            counted_as: planned.unwrap_or(next),
            items: vec![item],
        });
    }

    /// `None` if the page shows the complete items anyway.
    pub fn complete_item(&self, subject: &'r Subject) -> Option<&'r Item> {
        self.complete.get(&identity(subject)).copied()
    }

    /// The place in `resources` of an address's drift.
    pub fn find_drift(&self, address: &'r str) -> Option<usize> {
        let identity = Identity {
            address,
            deposed: None,
            trigger: &[],
            is_drift: true,
        };
        self.numbers.get(&identity).copied()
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

/// Keeps only the characters that need no escape in an attribute or a URL.
pub fn slug(name: &str) -> String {
    let each = name.chars().filter_map(|character| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/' => Some(character),
        '"' | ']' => None,
        _ => Some('-'),
    });
    each.collect()
}

impl Anchors {
    fn of(&mut self, name: &str) -> String {
        let anchor = slug(name);
        let uses = self.0.entry(anchor.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => anchor,
            uses => format!("{anchor}~{uses}"),
        }
    }
}
