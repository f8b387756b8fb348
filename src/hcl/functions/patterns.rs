//! Functions that search text.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::arguments::{Arguments, list_of};
use super::{Answer, Function, Refusal, string};
use crate::hcl::constant::Constant;
use crate::value::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    ("regex", 2..=2, |call| {
        let search = Search::new(call, &call.text(0)?)?;
        let text = call.text(1)?;
        search.pay(&text)?;
        let found = search.pattern.captures(&text);
        search.groups(&found.ok_or(Refusal::Invalid("found no match"))?)
    }),
    ("regexall", 2..=2, regexall),
    ("replace", 3..=3, replace),
];

/// Bytes of a compiled pattern, which counted repetitions multiply.
const PATTERN_SIZE: usize = 1 << 16;

struct Search<'a> {
    call: &'a Arguments<'a>,
    pattern: Regex,
}

impl<'a> Search<'a> {
    fn new(call: &'a Arguments, pattern: &str) -> Answer<Self> {
        call.reserve(1, PATTERN_SIZE)?;
        let pattern = RegexBuilder::new(pattern).size_limit(PATTERN_SIZE).build();
        // It may be sound in the engines' syntax, which has Unicode classes.
        let pattern = pattern.map_err(|_| Refusal::Lacking("with this pattern"))?;
        Ok(Self { call, pattern })
    }

    /// Each search may run all of the pattern over all of the text.
    fn pay(&self, text: &str) -> Answer<()> {
        let pattern = self.pattern.as_str();
        let size = match pattern.contains('{') {
            true => PATTERN_SIZE / 32,
            false => pattern.len() + 1,
        };
        let groups = self.pattern.captures_len();
        self.call.reserve(text.len() + 1, size * groups)
    }

    fn each(&self, text: &str, mut visit: impl FnMut(&Captures) -> Answer<()>) -> Answer<()> {
        self.pay(text)?;
        for found in self.pattern.captures_iter(text) {
            visit(&found)?;
            self.pay(&text[found.get(0).map_or(0, |whole| whole.end())..])?;
        }
        Ok(())
    }

    /// The match, or a tuple of its groups, or an object if they have names.
    fn groups(&self, found: &Captures) -> Answer {
        let mut groups = found.iter().map(|group| match group {
            Some(group) => Constant::string(group.as_str()),
            None => Constant::Null(Type::String),
        });
        let whole = groups.next().unwrap_or(Constant::NULL);
        let names: Vec<_> = self.pattern.capture_names().flatten().collect();
        match (found.len() - 1, names.len()) {
            (0, _) => Ok(whole),
            (_, 0) => Ok(Constant::tuple(groups.collect())),
            (all, named) if all == named => Ok(Constant::object(
                names.into_iter().map(Into::into).zip(groups).collect(),
            )),
            _ => Err(Refusal::Invalid("has groups with and without names")),
        }
    }
}

fn regexall(call: &Arguments) -> Answer {
    let (search, mut all) = (Search::new(call, &call.text(0)?)?, Vec::new());
    search.each(&call.text(1)?, |found| {
        search.groups(found).map(|groups| all.push(groups))
    })?;
    let element = all.first().map_or(Type::String, Constant::ty);
    Ok(list_of(element, all))
}

fn replace(call: &Arguments) -> Answer {
    let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
    let Some(pattern) = old.strip_prefix('/').and_then(|it| it.strip_suffix('/')) else {
        call.reserve(text.matches(&*old).count(), new.len())?;
        return string(text.replace(&*old, &new));
    };
    let (mut result, mut copied) = (String::new(), 0);
    Search::new(call, pattern)?.each(&text, |found| {
        let whole = found.get(0).map_or(copied..copied, |whole| whole.range());
        call.reserve(new.len(), whole.len() + 1)?;
        result.push_str(&text[copied..whole.start]);
        found.expand(&new, &mut result);
        copied = whole.end;
        Ok(())
    })?;
    string(result + &text[copied..])
}
