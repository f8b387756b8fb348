//! Walks the attributes that changed, and holds each against the tables.

use foldhash::HashSet;

use super::row::{Row, Test, amount, is_switched_off};
use super::{is_group, rows};
use crate::analysis::edits::{pair_by_key, pair_elements};
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{Sentence, quote, sentence, shown};
use crate::analysis::findings::values::{each, is_opaque, only};
use crate::analysis::findings::{Judgements, Severity};
use crate::embedded;
use crate::model::{Action, Change};
use crate::value::Value;

/// Their keys are the user's own, or they repeat another attribute.
const FREE_FORM: [&str; 20] = [
    "tags",
    "tags_all",
    "labels",
    "effective_labels",
    "terraform_labels",
    "user_labels",
    "resource_labels",
    "annotations",
    "metadata",
    "data",
    "variables",
    "environment_variables",
    "app_settings",
    "parameters",
    "outputs",
    "output",
    "keepers",
    "triggers",
    "object",
    "status",
];

/// The owner, in the tables, of a database's setting that is given as a name and a value.
pub const PARAMETER: &str = "parameter";
/// The owner, in the tables, of a key of Google's instance or project metadata.
pub const METADATA: &str = "metadata";

pub fn judge(change: &Change, out: &mut Judgements) {
    compare(change.before(), change, out);
}

/// Judges what a change leaves against `old`, which may be another object that it stands in for.
pub fn compare(old: &Value, change: &Change, out: &mut Judgements) {
    let mut walk = Walk {
        type_name: change.type_name(),
        is_update: change.action() == Action::Update,
        path: Vec::new(),
    };
    let new = change.after();
    walk.members(old, new, old.is_null(), out);
    // These types are one named setting each.
    let (owner, name) = match walk.type_name {
        "google_compute_project_metadata_item" => (METADATA, new.text_at("key")),
        it if it.starts_with("azurerm_") && it.ends_with("_configuration") => {
            (PARAMETER, new.text_at("name"))
        }
        _ => return,
    };
    if !old.is_null() {
        walk.path.push("value");
        for row in rows(owner, name) {
            walk.apply(row, [old.at("value"), new.at("value")], new, false, out);
        }
    }
}

struct Walk<'v> {
    type_name: &'v str,
    is_update: bool,
    path: Vec<&'v str>,
}

impl<'v> Walk<'v> {
    /// `is_new` says that there was no such object, so that nothing in it can have been weakened.
    fn members(&mut self, old: &'v Value, new: &'v Value, is_new: bool, out: &mut Judgements) {
        let owner = self.path.last().copied().unwrap_or(self.type_name);
        for (name, before, after) in old.pairs(new) {
            let [before, after] = [before, after].map(|side| side.unwrap_or(&Value::Null));
            if before == after || is_new && after.is_blank() {
                continue;
            }
            self.path.push(name);
            let found = out.0.len();
            for row in rows(owner, name) {
                self.apply(row, [before, after], new, is_new, out);
            }
            if name.contains("polic") && matches!(after, Value::Hidden(_)) {
                self.unknown("a policy".into(), after, out);
            }
            // One finding is enough for a block that goes.
            if !is_opaque(after) && (out.0.len() == found || !after.is_blank()) {
                self.inside(name, before, after, is_new, out);
            }
            self.path.pop();
        }
    }

    fn inside(
        &mut self,
        name: &str,
        old: &'v Value,
        new: &'v Value,
        is_new: bool,
        out: &mut Judgements,
    ) {
        match name {
            "metadata" if !is_new && self.type_name.starts_with("google_") => {
                for (key, old, new) in old.pairs(new) {
                    self.named(METADATA, key, [old, new], out);
                }
            }
            "parameter" | "database_flags" if !is_new => {
                if each(new)
                    .iter()
                    .any(|it| is_opaque(it) || is_opaque(it.at("name")))
                {
                    return;
                }
                for (old, new) in pair_by_key(each(old), each(new), |it| it.text_at("name")) {
                    let key = old.or(new).map_or("", |it| it.text_at("name"));
                    let values = [old, new].map(|side| side.map(|it| it.at("value")));
                    self.named(PARAMETER, key, values, out);
                }
            }
            "configuration" if self.type_name == "aws_emr_security_configuration" => {
                let documents = [old, new].map(|side| side.as_str().and_then(embedded::json));
                if let [Some(old), Some(new)] = &documents {
                    let path = self.path.clone();
                    Walk { path, ..*self }.members(old, new, false, out);
                }
            }
            _ if FREE_FORM.contains(&name) => {}
            _ => self.blocks(name, old, new, is_new, out),
        }
    }

    /// A setting whose name is the user's to choose, so that only rows with this owner fit.
    fn named(
        &mut self,
        owner: &str,
        name: &'v str,
        sides: [Option<&Value>; 2],
        out: &mut Judgements,
    ) {
        let [old, new] = sides.map(|side| side.unwrap_or(&Value::Null));
        self.path.push(name);
        for row in rows(owner, name).filter(|row| old != new && row.places.starts_with(owner)) {
            self.apply(row, [old, new], &Value::Null, false, out);
        }
        self.path.pop();
    }

    fn blocks(
        &mut self,
        name: &str,
        old: &'v Value,
        new: &'v Value,
        is_new: bool,
        out: &mut Judgements,
    ) {
        let (olds, news) = (each(old), each(new));
        let is_block = |it: &Value| matches!(it, Value::Object(_));
        if !olds.iter().chain(news).any(is_block) || news.iter().any(is_opaque) {
            return;
        }
        if olds.len() <= 1 && news.len() <= 1 {
            let (old, new) = (only(old), only(new));
            if !new.is_null() || is_group(name) && !is_switched_off(old) {
                self.members(old, new, is_new, out);
            }
            return;
        }
        let (mut fresh, mut standing) = (Judgements::default(), Judgements::default());
        for pair in pair_elements(olds, news) {
            match pair {
                (Some(old), Some(new)) => self.members(old, new, is_new, out),
                (None, Some(new)) => self.members(&Value::Null, new, true, &mut fresh),
                // A block that is only renamed exposes nothing new.
                (Some(old), None) => self.members(&Value::Null, old, true, &mut standing),
                (None, None) => {}
            }
        }
        let standing: HashSet<_> = standing.0.into_iter().collect();
        let fresh = fresh.0.into_iter();
        out.0.extend(fresh.filter(|it| !standing.contains(it)));
    }

    fn place(&self) -> Sentence {
        let names = self.path.iter().map(quote);
        let joined = names.reduce(|outer, inner| sentence!("{}.{}", outer, inner));
        joined.unwrap_or_default()
    }

    fn unknown(&self, old: Sentence, new: &Value, out: &mut Judgements) {
        // A replacement leaves unknown whatever the provider computes.
        if self.is_update {
            let message = sentence!(
                "{} changes from {} to {}, which can't be judged.",
                self.place(),
                old,
                shown(new)
            );
            out.add(Rule::UnknownValue, Severity::Low, self.path[0], message);
        }
    }

    /// `block` is what has the attribute, as it will be.
    fn apply(
        &self,
        row: &Row,
        [old, new]: [&Value; 2],
        block: &Value,
        is_new: bool,
        out: &mut Judgements,
    ) {
        if is_new && !row.test.judges_new_objects() || (row.is_excused)(block) {
            return;
        }
        // The ID of an address that is yet to be made is an address all the same.
        let is_link = || {
            matches!(row.test, Test::Added)
                && self.path.last().is_some_and(|it| it.ends_with("_id"))
        };
        if is_opaque(new) && !is_link() {
            if !is_new && row.test.is_at_stake(old) {
                self.unknown(shown(old), new, out);
            }
            return;
        }
        if !row.test.holds(old, new, block.is_null()) {
            return;
        }
        let place = self.place();
        let is_block = |value| matches!(only(value), Value::Object(_));
        let message = match row.test {
            _ if is_new => sentence!("{} is set to {}.", place, shown(new)),
            Test::Other(_, words) => sentence!("{} {}.", place, words),
            Test::Dropped if is_block(old) => sentence!("{} is removed.", place),
            Test::Added if is_block(new) => {
                sentence!("{} is added, which gives a public address.", place)
            }
            Test::ShrinksFromForever if amount(old) == Some(0) => {
                sentence!("{} changes from 0 (forever) to {}.", place, shown(new))
            }
            _ => sentence!("{} changes from {} to {}.", place, shown(old), shown(new)),
        };
        out.add(row.rule, row.severity, self.path[0], message);
    }
}
