//! One operator on one condition key, as AWS documents them.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate};
use foldhash::HashSet;
use ipnet::IpNet;

use super::pattern::{self, ARN_PARTS, Pattern, Patterns, Syntax, regions};
use super::{Budget, TooComplex};

/// A key's values in a request. There are none if it is absent.
pub type Values = Vec<String>;

#[derive(Debug)]
pub struct Test {
    /// As written.
    pub key: String,
    pub values: Vec<String>,
    quantifier: Option<Quantifier>,
    holds_if_absent: bool,
    pub is_negated: bool,
    matcher: Matcher,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Quantifier {
    ForAllValues,
    ForAnyValue,
}

#[derive(Debug)]
enum Matcher {
    Text(Patterns),
    TextInAnyCase(Patterns),
    Arn(Patterns),
    Flag(Vec<String>),
    /// Whether it may be less than, equal to or greater than one of these.
    Number([bool; 3], Vec<f64>),
    /// The same, in seconds.
    Date([bool; 3], Vec<f64>),
    Address(Vec<IpNet>),
    /// Whether the key may be absent, and whether it may be there.
    Null([bool; 2]),
    /// We don't know the operator, or a value is a hole. It is equal only to the same test.
    Opaque(String),
}

impl Test {
    pub fn new(operator: &str, key: &str, values: Vec<String>, has_variables: bool) -> Self {
        let lower = operator.to_ascii_lowercase();
        let (quantifier, name) = match lower.split_once(':') {
            Some(("forallvalues", name)) => (Some(Quantifier::ForAllValues), name),
            Some(("foranyvalue", name)) => (Some(Quantifier::ForAnyValue), name),
            _ => (None, &*lower),
        };
        let bare = name.strip_suffix("ifexists");
        let positive = bare.unwrap_or(name).replacen("not", "", 1);
        let is_negated = positive.len() < bare.unwrap_or(name).len();
        let matcher = Matcher::new(&positive, &values, has_variables);
        Self {
            key: key.into(),
            quantifier,
            holds_if_absent: bare.is_some()
                || quantifier.map_or(is_negated, |it| it == Quantifier::ForAllValues),
            is_negated,
            matcher: matcher.unwrap_or_else(|| Matcher::Opaque(format!("{positive} {values:?}"))),
            values,
        }
    }

    pub fn is_plain(&self) -> bool {
        self.quantifier.is_none() && self.holds_if_absent == self.is_negated
    }

    /// Its patterns, if it compares text with regard to case.
    pub(super) fn patterns(&self) -> Option<&[Pattern]> {
        match &self.matcher {
            Matcher::Text(patterns) | Matcher::Arn(patterns) => Some(&patterns.all),
            _ => None,
        }
    }

    pub fn holds(&self, values: &[String]) -> bool {
        let mut each = values
            .iter()
            .map(|value| self.matcher.matches(value) != self.is_negated);
        match (&self.matcher, self.quantifier) {
            (Matcher::Null(wanted), _) => wanted[usize::from(!values.is_empty())],
            _ if values.is_empty() => self.holds_if_absent,
            (_, Some(Quantifier::ForAllValues)) => each.all(|it| it),
            (_, None) if self.is_negated => each.all(|it| it),
            _ => each.any(|it| it),
        }
    }
}

impl Matcher {
    fn new(operator: &str, values: &[String], has_variables: bool) -> Option<Self> {
        let patterns = |has_wildcards, then: fn(Pattern) -> Pattern| {
            let syntax = Syntax {
                has_wildcards,
                has_variables,
            };
            Patterns::new(
                values
                    .iter()
                    .map(|it| then(Pattern::new(it, syntax)))
                    .collect(),
            )
        };
        let lower = Vec::from_iter(values.iter().map(|it| it.to_ascii_lowercase()));
        let orders = |name: &str| match name {
            "equals" => Some([false, true, false]),
            "lessthan" => Some([true, false, false]),
            "lessthanequals" => Some([true, true, false]),
            "greaterthan" => Some([false, false, true]),
            "greaterthanequals" => Some([false, true, true]),
            _ => None,
        };
        let each = values.iter().map(String::as_str);
        Some(match operator {
            "stringequals" | "binaryequals" => Self::Text(patterns(false, |it| it)),
            "stringlike" => Self::Text(patterns(true, |it| it)),
            "stringequalsignorecase" => Self::TextInAnyCase(patterns(false, Pattern::lowercase)),
            "arnequals" | "arnlike" => Self::Arn(patterns(true, |it| it.in_parts(ARN_PARTS))),
            "bool" if lower.iter().all(|it| it == "true" || it == "false") => Self::Flag(lower),
            "null" => Self::Null(["true", "false"].map(|word| lower.iter().any(|it| it == word))),
            "ipaddress" => Self::Address(each.map(range).collect::<Option<_>>()?),
            _ => match (
                operator.strip_prefix("numeric"),
                operator.strip_prefix("date"),
            ) {
                (Some(name), _) => {
                    Self::Number(orders(name)?, each.map(number).collect::<Option<_>>()?)
                }
                (_, name) => Self::Date(orders(name?)?, each.map(seconds).collect::<Option<_>>()?),
            },
        })
    }

    fn matches(&self, value: &str) -> bool {
        let is_ordered = |orders: &[bool; 3], bounds: &[f64], value: Option<f64>| {
            let mut found = bounds.iter().filter_map(|bound| value?.partial_cmp(bound));
            found.any(|order| orders[(order as i8 + 1) as usize])
        };
        match self {
            Self::Text(patterns) => patterns.matches(value),
            Self::TextInAnyCase(patterns) => patterns.matches(&value.to_lowercase()),
            Self::Arn(patterns) => patterns.matches(&pattern::in_parts(value, ARN_PARTS)),
            Self::Flag(flags) => flags.iter().any(|it| it.eq_ignore_ascii_case(value)),
            Self::Number(orders, bounds) => is_ordered(orders, bounds, number(value)),
            Self::Date(orders, bounds) => is_ordered(orders, bounds, seconds(value)),
            Self::Address(ranges) => value
                .parse::<IpAddr>()
                .is_ok_and(|it| ranges.iter().any(|range| range.contains(&it))),
            Self::Null(_) => false,
            Self::Opaque(name) => value == name,
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

fn seconds(text: &str) -> Option<f64> {
    let time = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_rfc3339(&text.replace('Z', ":00Z")));
    let day = || {
        Some(
            text.parse::<NaiveDate>()
                .ok()?
                .and_hms_opt(0, 0, 0)?
                .and_utc()
                .timestamp_millis(),
        )
    };
    number(text)
        .or_else(|| Some(time.ok().map(|it| it.timestamp_millis()).or_else(day)? as f64 / 1000.0))
}

fn range(text: &str) -> Option<IpNet> {
    text.parse()
        .ok()
        .or_else(|| Some(text.parse::<IpAddr>().ok()?.into()))
}

/// Every request has these keys.
const ALWAYS_THERE: [&str; 3] = ["aws:securetransport", "aws:currenttime", "aws:epochtime"];

/// One list of values for each combination of results that tests of one key can have. Those that
/// `admits` refuses are left out.
pub(super) fn samples(
    key: &str,
    tests: &[&Test],
    admits: &dyn Fn(&str) -> bool,
    budget: &Budget,
) -> Result<Vec<Values>, TooComplex> {
    let mut seen = HashSet::default();
    let cost = tests
        .iter()
        .map(|it| 1 + it.values.len().min(32))
        .sum::<usize>();
    let mut is_new = |values: &Values| {
        budget.spend(cost * values.len())?;
        Ok(seen.insert((
            values.is_empty(),
            Vec::from_iter(tests.iter().map(|it| it.holds(values))),
        )))
    };
    let mut found = Vec::from_iter((!ALWAYS_THERE.contains(&key)).then(Values::new));
    let absent = found.len();
    for value in single_values(tests, budget)?
        .into_iter()
        .filter(|it| admits(it))
    {
        let values = vec![value];
        if is_new(&values)? {
            found.push(values);
        }
    }
    // Only a key that some test treats as a set is taken to be one.
    let singles = absent..found.len();
    let mut next = if tests.iter().any(|it| it.quantifier.is_some()) {
        absent
    } else {
        found.len()
    };
    while next < found.len() {
        for single in singles.clone() {
            let values = [&found[next][..], &found[single][..]].concat();
            if is_new(&values)? {
                found.push(values);
            }
        }
        next += 1;
    }
    Ok(found)
}

fn single_values(tests: &[&Test], budget: &Budget) -> Result<Vec<String>, TooComplex> {
    let (mut values, mut numbers, mut times) = (Vec::new(), Vec::new(), Vec::new());
    let (mut groups, mut is_text) = (Vec::<Vec<Pattern>>::new(), false);
    let are_arns = tests
        .iter()
        .all(|it| !matches!(it.matcher, Matcher::Text(_)));
    for test in tests {
        match &test.matcher {
            Matcher::Arn(patterns) if !are_arns => {
                groups.push(patterns.all.iter().map(Pattern::whole).collect())
            }
            Matcher::Text(patterns) | Matcher::Arn(patterns) => groups.push(patterns.all.clone()),
            Matcher::TextInAnyCase(patterns) => {
                // One of these three is spelt in a way that no other test has.
                for word in patterns.all.iter().map(Pattern::most_general) {
                    let mixed = word.chars().enumerate().map(|(at, it)| {
                        if at % 2 == 1 {
                            it.to_ascii_uppercase()
                        } else {
                            it
                        }
                    });
                    values.extend([mixed.collect(), word.to_ascii_uppercase(), word]);
                }
                values.extend(test.values.iter().cloned());
                is_text = true;
            }
            Matcher::Flag(_) => values.extend(["true".into(), "false".into()]),
            Matcher::Number(_, bounds) => numbers.extend(bounds),
            Matcher::Date(_, bounds) => times.extend(bounds),
            Matcher::Address(ranges) => {
                values.extend(ranges.iter().flat_map(around).map(|it| it.to_string()))
            }
            Matcher::Null(_) => {}
            Matcher::Opaque(name) => {
                values.push(name.clone());
                is_text = true;
            }
        }
    }
    values.extend(between(numbers).map(|it| it.to_string()));
    let date =
        |it: f64| DateTime::from_timestamp_millis((it * 1000.0) as i64).map(|it| it.to_rfc3339());
    values.extend(between(times).filter_map(date));
    if is_text || !groups.is_empty() || values.is_empty() {
        groups.sort();
        groups.dedup();
        let start = Pattern::any(if are_arns && !groups.is_empty() {
            ARN_PARTS
        } else {
            1
        });
        let most_ones = groups
            .iter()
            .flatten()
            .map(Pattern::ones)
            .max()
            .unwrap_or(0);
        let mut texts = Vec::new();
        for region in regions(start, groups.iter().map(Vec::from_iter), budget)? {
            texts.extend(
                region
                    .samples(most_ones, budget)?
                    .iter()
                    .map(|it| pattern::joined(it)),
            );
        }
        // The most general first, so that an example is as plain as it can be.
        values.splice(0..0, texts);
    }
    Ok(values)
}

/// Each bound, and a number in each gap.
fn between(mut bounds: Vec<f64>) -> impl Iterator<Item = f64> {
    bounds.sort_by(f64::total_cmp);
    bounds.dedup();
    let ends = bounds
        .first()
        .map(|it| it - 1.0)
        .into_iter()
        .chain(bounds.last().map(|it| it + 1.0));
    let inside =
        |gap: RangeInclusive<f64>| (gap.start() + 1.0).min(f64::midpoint(*gap.start(), *gap.end()));
    let gaps = Vec::from_iter(
        bounds
            .windows(2)
            .map(|pair| inside(pair[0]..=pair[1]))
            .chain(ends),
    );
    bounds.into_iter().chain(gaps)
}

/// A range's first address, the one after its last, and the first of each family.
fn around(range: &IpNet) -> Vec<IpAddr> {
    let next = match range.broadcast() {
        IpAddr::V4(last) => IpAddr::V4(last.to_bits().wrapping_add(1).into()),
        IpAddr::V6(last) => IpAddr::V6(last.to_bits().wrapping_add(1).into()),
    };
    vec![
        range.network(),
        next,
        IpAddr::V4(0.into()),
        IpAddr::V6(0.into()),
    ]
}
