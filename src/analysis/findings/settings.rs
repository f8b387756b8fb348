//! ChangedAttributess the attributes that changed, and holds each against the table.

use foldhash::HashSet;

use super::Judgements;
use super::attributes::{self, FREE_FORM, Row, Test};
use super::ports::families;
use super::rule::Rule;
use super::sentence::{Sentence, quote, sentence, shown};
use super::values::{each, is_opaque, only, texts};
use super::{Severity, policy};
use crate::analysis::edits::{identifier, pair_elements};
use crate::model::{Action, Change};
use crate::value::Value;

pub fn judge(change: &Change, out: &mut Judgements) {
    let mut walk = ChangedAttributes {
        change,
        path: Vec::new(),
    };
    let is_new = change.before().is_null();
    walk.members(change.before(), change.after(), is_new, out);
}

struct ChangedAttributes<'v, 'a> {
    change: &'v Change<'a>,
    path: Vec<&'v str>,
}

impl<'v, 'a> ChangedAttributes<'v, 'a> {
    /// `is_new` says that there was no such object, so that nothing in it can have been weakened.
    fn members(
        &mut self,
        old: &'v Value<'a>,
        new: &'v Value<'a>,
        is_new: bool,
        out: &mut Judgements,
    ) {
        let owner = self.path.last().copied().unwrap_or(self.change.type_name());
        for (name, before, after) in old.pairs(new) {
            let [before, after] = [before, after].map(|side| side.unwrap_or(&Value::Null));
            if before == after || is_new && after.is_blank() || FREE_FORM.contains(&name) {
                continue;
            }
            self.path.push(name);
            for row in attributes::rows(owner, name) {
                // EKS lists its ranges even while the endpoint is private.
                if *new.at("endpoint_public_access") != Value::Bool(false)
                    || !matches!(row.test, Test::Everywhere)
                {
                    self.apply(row, before, after, is_new, out);
                }
            }
            if name.contains("polic") {
                self.policy(before, after, out);
            }
            if !is_opaque(after) {
                self.blocks(before, after, is_new, out);
            }
            self.path.pop();
        }
    }

    fn blocks(
        &mut self,
        old: &'v Value<'a>,
        new: &'v Value<'a>,
        is_new: bool,
        out: &mut Judgements,
    ) {
        let (olds, news) = (each(old), each(new));
        if !olds
            .iter()
            .chain(news)
            .any(|it| matches!(it, Value::Object(_)))
            || news.iter().any(is_opaque)
        {
            return;
        }
        if olds.len() <= 1 && news.len() <= 1 {
            let (old, new) = (only(old), only(new));
            // A disk or a rule that goes takes its settings with it.
            if !new.is_null() || identifier(old).is_none() {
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
        out.0.extend(
            fresh
                .0
                .into_iter()
                .filter(|verdict| !standing.contains(verdict)),
        );
    }

    fn place(&self) -> Sentence {
        let names = self.path.iter().map(quote);
        let joined = names.reduce(|outer, inner| sentence!("{}.{}", outer, inner));
        joined.unwrap_or_default()
    }

    fn policy(&self, old: &Value, new: &Value, out: &mut Judgements) {
        let old_text = old.as_str().unwrap_or_default();
        if let Value::String(text) = new {
            policy::judge(self.change.type_name(), self.path[0], old_text, text, out);
        } else if matches!(new, Value::Hidden(_)) {
            self.unknown("a policy".into(), new, out);
        }
    }

    fn unknown(&self, old: Sentence, new: &Value, out: &mut Judgements) {
        // A replacement leaves unknown whatever the provider computes.
        if self.change.action() == Action::Update {
            let message = sentence!(
                "{} changes from {} to {}, which can't be judged.",
                self.place(),
                old,
                shown(new)
            );
            out.add(Rule::UnknownValue, Severity::Low, self.path[0], message);
        }
    }

    fn apply(&self, row: &Row, old: &Value, new: &Value, is_new: bool, out: &mut Judgements) {
        if is_opaque(new) {
            let was_weak =
                matches!(row.test, Test::Leaves(words) if !has(old, words) && !is_opaque(old));
            if !is_new && !was_weak && !matches!(row.test, Test::Dropped) {
                self.unknown(shown(old), new, out);
            }
            return;
        }
        let is_open = |value| texts(value).any(|range| !families(range).is_empty());
        let is_found = match row.test {
            Test::Is(words) => {
                words
                    .iter()
                    .any(|word| has(new, &[word]) && !has(old, &[word]))
                    && !is_narrower_acl(old, new)
            }
            Test::Everywhere => is_open(new) && !is_open(old),
            _ if is_new || is_opaque(old) => false,
            Test::Leaves(words) => has(old, words) && !has(new, words),
            Test::Becomes(words) => has(new, words) && !has(old, words),
            Test::Turns(words) => has(new, words) && !has(old, words) && !old.is_blank(),
            Test::Dropped => !old.is_blank() && new.is_blank(),
            Test::Shrinks => match (amount(old), amount(new)) {
                (Some(old), Some(new)) => (0..old).contains(&new),
                // Unset is the provider's default, unless the whole block goes.
                (Some(old), None) => old > 0 && new.is_null() && self.path.len() > 1,
                _ => false,
            },
            Test::ShrinksFromForever => match (amount(old), amount(new)) {
                (Some(old), Some(new)) => new > 0 && (old <= 0 || new < old),
                _ => false,
            },
        };
        if !is_found {
            return;
        }
        let place = self.place();
        let is_forever = matches!(row.test, Test::ShrinksFromForever) && amount(old) == Some(0);
        let message = match (is_new, is_forever) {
            (true, _) => sentence!("{} is set to {}.", place, shown(new)),
            (_, true) => sentence!("{} changes from 0 (forever) to {}.", place, shown(new)),
            _ => sentence!("{} changes from {} to {}.", place, shown(old), shown(new)),
        };
        out.add(row.rule, row.severity, self.path[0], message);
    }
}

fn has(value: &Value, words: &[&str]) -> bool {
    each(value).iter().any(|element| {
        let text = match element {
            Value::Bool(true) => "true",
            other => other.as_str().unwrap_or_default(),
        };
        words.iter().any(|word| word.eq_ignore_ascii_case(text))
    })
}

/// From the widest of the canned ACLs, any other is a step back.
fn is_narrower_acl(old: &Value, new: &Value) -> bool {
    new.as_str().is_some() && has(old, &["public-read-write", "publicReadWrite", "container"])
}

/// A number, or one written as `"30"` or `"604800s"`.
fn amount(value: &Value) -> Option<i64> {
    value
        .as_i64()
        .or_else(|| value.as_str()?.trim_end_matches('s').parse().ok())
}
