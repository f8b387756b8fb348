//! A policy's statements, as sets of requests.

use super::condition::Test;
use super::pattern::{ARN_PARTS, Pattern, Patterns, Syntax};
use crate::analysis::findings::values::{each, texts};
use crate::value::{Value, hole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Allow,
    Deny,
}

/// What a request has a value for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dimension {
    /// `SERVICE:NAME`, in lower case.
    Action,
    Resource,
    /// `AWS:ACCOUNT:role/NAME`, `Service:NAME:`, `Federated:NAME:` or `CanonicalUser:ID:`.
    Principal,
    /// A condition key, in lower case.
    Key(String),
}

impl Dimension {
    pub(super) fn parts(&self) -> usize {
        match self {
            Self::Action => 2,
            Self::Resource => ARN_PARTS,
            Self::Principal => 3,
            Self::Key(_) => 1,
        }
    }
}

/// `Action` or `NotAction`, and their like.
#[derive(Debug)]
pub struct Element {
    pub dimension: Dimension,
    pub is_negated: bool,
    pub patterns: Patterns,
    /// Each pattern as the policy has it.
    pub written: Vec<String>,
    /// The key, if this is a condition on the principal's account or ARN.
    pub condition: Option<String>,
}

#[derive(Debug)]
pub struct Statement {
    pub effect: Effect,
    /// An element that the statement lacks covers everything.
    pub elements: Vec<Element>,
    /// Each with its key in lower case.
    pub tests: Vec<(String, Test)>,
    /// All of it but its `Sid`. Equal statements mean the same.
    pub source: Value<'static>,
}

impl Statement {
    /// Those of a policy. What has no effect that AWS knows is left out.
    pub fn all(policy: &Value) -> Vec<Self> {
        let has_variables = policy.text_at("Version") == "2012-10-17";
        each(policy.at("Statement"))
            .iter()
            .filter_map(|it| Self::new(it, has_variables))
            .collect()
    }

    fn new(source: &Value, has_variables: bool) -> Option<Self> {
        let effect = match source.text_at("Effect") {
            effect if effect.eq_ignore_ascii_case("allow") => Effect::Allow,
            effect if effect.eq_ignore_ascii_case("deny") => Effect::Deny,
            _ => return None,
        };
        let syntax = Syntax {
            has_wildcards: true,
            has_variables,
        };
        let mut elements = Vec::new();
        for (dimension, name) in [
            (Dimension::Action, "Action"),
            (Dimension::Resource, "Resource"),
            (Dimension::Principal, "Principal"),
        ] {
            for (is_negated, listed) in [
                (false, source.get(name)),
                (true, source.get(&format!("Not{name}"))),
            ] {
                let Some(listed) = listed.filter(|it| !it.is_null()) else {
                    continue;
                };
                let kinds = listed
                    .members()
                    .iter()
                    .map(|(kind, it)| (&**kind, it))
                    .chain([("AWS", listed)]);
                let written = Vec::from_iter(
                    kinds.flat_map(|(kind, it)| texts(it).map(move |text| (kind, text))),
                );
                let patterns = written.iter().map(|&(kind, text)| match dimension {
                    Dimension::Action => Pattern::action(text),
                    Dimension::Principal => principal(kind, text),
                    _ => Pattern::new(text, syntax).in_parts(ARN_PARTS),
                });
                elements.push(Element {
                    is_negated,
                    patterns: Patterns::new(patterns.collect()),
                    written: written.iter().map(|it| it.1.into()).collect(),
                    dimension: dimension.clone(),
                    condition: None,
                });
            }
        }
        let mut tests = Vec::new();
        for (operator, keys) in source.at("Condition").members() {
            for (key, values) in keys.members() {
                let values = each(values)
                    .iter()
                    .map(|it| it.as_str().map_or_else(|| it.to_string(), String::from));
                let test = Test::new(operator, key, values.collect(), has_variables);
                match about_principal(&test) {
                    Some(element) => elements.push(element),
                    None => tests.push((key.to_ascii_lowercase(), test)),
                }
            }
        }
        let mut source = source.clone().into_owned();
        source.remove("Sid");
        Some(Self {
            effect,
            elements,
            tests,
            source,
        })
    }

    /// The one that the statement writes for a dimension, and not as a condition.
    pub fn element(&self, dimension: &Dimension) -> Option<&Element> {
        self.elements
            .iter()
            .find(|it| it.dimension == *dimension && it.condition.is_none())
    }

    pub(super) fn constrains(&self, dimension: &Dimension) -> bool {
        match dimension {
            Dimension::Key(key) => self.tests.iter().any(|it| it.0 == *key),
            _ => self.elements.iter().any(|it| it.dimension == *dimension),
        }
    }

    /// Whether a request's values for one dimension are among the statement's.
    pub fn admits(&self, dimension: &Dimension, values: &[String]) -> bool {
        match dimension {
            Dimension::Key(key) => self
                .tests
                .iter()
                .all(|(own, test)| own != key || test.holds(values)),
            _ => self
                .elements
                .iter()
                .filter(|it| it.dimension == *dimension)
                .all(|it| it.admits(values)),
        }
    }
}

impl Element {
    pub fn admits(&self, values: &[String]) -> bool {
        values
            .iter()
            .all(|value| self.patterns.matches(value) != self.is_negated)
    }
}

const GLOB: Syntax = Syntax {
    has_wildcards: true,
    has_variables: false,
};

impl Pattern {
    pub fn action(text: &str) -> Self {
        Self::new(text, GLOB).lowercase().in_parts(2)
    }
}

/// An account, or its root, stands for all of its principals.
fn principal(kind: &str, text: &str) -> Pattern {
    let parts = Vec::from_iter(text.splitn(ARN_PARTS, ':'));
    let spelt = match (kind, &parts[..]) {
        ("AWS", ["*"]) => "*".into(),
        ("AWS", ["arn", _, _, _, account, "root"]) => format!("AWS:{account}:*"),
        ("AWS", ["arn", _, _, _, account, name]) => format!("AWS:{account}:{name}"),
        ("AWS", [account])
            if hole::find(account).all(|(_, name)| name.is_none_or(|it| !it.ends_with("arn"))) =>
        {
            format!("AWS:{account}:*")
        }
        // An ARN that is not known yet, in the plan's own account.
        ("AWS", _) => format!("AWS:own:{text}"),
        // Each of these has one name, which may have colons.
        _ => format!("{kind}:{}:", text.replace(':', "/")),
    };
    Pattern::new(&spelt, GLOB).in_parts(3)
}

/// A condition on the principal's account or ARN says what `Principal` could, and is compared with that.
fn about_principal(test: &Test) -> Option<Element> {
    let is_account = test.key.eq_ignore_ascii_case("aws:PrincipalAccount");
    let patterns = test.patterns().filter(|_| {
        test.is_plain() && (is_account || test.key.eq_ignore_ascii_case("aws:PrincipalArn"))
    })?;
    let spelt = test.values.iter().zip(patterns).map(|(text, pattern)| {
        let has_variable = text.contains("${") && hole::find(text).next().is_none();
        let is_escaped = pattern.is_literal() && text.contains(['*', '?']);
        match Vec::from_iter(text.splitn(ARN_PARTS, ':'))[..] {
            _ if has_variable || is_escaped => None,
            [account] if is_account || account == "*" => Some(format!("AWS:{account}:*")),
            ["arn", "aws" | "*", "iam" | "*", "" | "*", account, name] if !is_account => {
                Some(format!("AWS:{account}:{name}"))
            }
            [_] if hole::is_whole(text) => Some(format!("AWS:own:{text}")),
            _ => None,
        }
    });
    let patterns = spelt.map(|text| Some(Pattern::new(&text?, GLOB).in_parts(3)));
    Some(Element {
        dimension: Dimension::Principal,
        is_negated: test.is_negated,
        patterns: Patterns::new(patterns.collect::<Option<_>>()?),
        written: test.values.clone(),
        condition: Some(test.key.clone()),
    })
}
