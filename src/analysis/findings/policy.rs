//! What an AWS policy allows that its old text did not.

use std::cell::Cell;
use std::collections::BTreeMap;

use foldhash::HashSet;
use wildmatch::WildMatch;

use super::Judgements;
use super::Severity::{self, High, Low, Medium};
use super::rule::Rule;
use super::sentence::{Sentence, quote, quotes, sentence};
use super::values::{each, texts};
use crate::embedded;
use crate::value::Value;

/// Comparisons for one policy, far more than AWS's largest needs. After them, a grant counts as new.
const BUDGET: usize = 2_000_000;
const LONGEST_PATTERN: usize = 512;

/// These policies only limit what others grant.
pub const FILTERS: [&str; 2] = ["aws_vpc_endpoint", "aws_vpc_endpoint_policy"];

/// The starts of actions that accept no other resource than `*`, or that AWS's own basic roles grant so.
const UNSCOPED: &str = "ecr:getauthorizationtoken ecr-public:getauthorizationtoken sts:getcalleridentity \
    sts:getservicebearertoken sts:decodeauthorizationmessage cloudwatch:putmetricdata cloudwatch:getmetric \
    xray:put xray:get logs:createlog logs:putlogevents logs:putresourcepolicy logs:getlogdelivery \
    logs:updatelogdelivery logs:deletelogdelivery ec2:createnetworkinterface ec2:deletenetworkinterface \
    ec2:assignprivateipaddresses ec2:unassignprivateipaddresses ssmmessages: ec2messages: tag:get ce:get \
    pricing: ecs:registertaskdefinition ecs:deregistertaskdefinition kms:createkey kms:generaterandom \
    secretsmanager:getrandompassword iam:getaccount s3:getbucketlocation route53:getchange ssm:updateinstanceinformation";

/// Conditions on these say how a request is made, and not by whom.
const NOT_ABOUT_THE_CALLER: [&str; 6] = [
    "aws:securetransport",
    "s3:tlsversion",
    "s3:x-amz-",
    "aws:useragent",
    "aws:currenttime",
    "s3:prefix",
];

struct Statement<'v, 'a> {
    source: &'v Value<'a>,
    /// In lower case, and as written.
    actions: Vec<(String, &'v str)>,
    resources: Vec<&'v str>,
    principals: Vec<&'v str>,
}

impl<'v, 'a> Statement<'v, 'a> {
    fn all(policy: &'v Value<'a>, effect: &str) -> Vec<Self> {
        let statements = each(policy.at("Statement")).iter();
        statements
            .filter(|statement| statement.text_at("Effect") == effect)
            .map(Self::new)
            .collect()
    }

    fn new(source: &'v Value<'a>) -> Self {
        // All but a few is as good as all.
        let listed = |name: &str, negated: &str| -> Vec<&'v str> {
            if source.get(negated).is_some() {
                return vec!["*"];
            }
            let kinds = source.at(name).members().iter().map(|(_, values)| values);
            kinds.chain([source.at(name)]).flat_map(texts).collect()
        };
        let actions = listed("Action", "NotAction").into_iter();
        let mut resources = listed("Resource", "NotResource");
        // A trust policy is about its own role.
        if resources.is_empty() {
            resources.push("");
        }
        Self {
            source,
            actions: actions
                .map(|action| (action.to_ascii_lowercase(), action))
                .collect(),
            resources,
            principals: listed("Principal", "NotPrincipal"),
        }
    }

    /// Whether a condition narrows who may use the statement, or on what.
    fn is_limited(&self) -> bool {
        self.source
            .at("Condition")
            .members()
            .iter()
            .any(|(operator, tests)| {
                let is_positive = !operator.contains("Not")
                    && operator != "Null"
                    && !operator.ends_with("IfExists");
                is_positive
                    && tests.members().iter().any(|(key, values)| {
                        let key = key.to_ascii_lowercase();
                        !NOT_ABOUT_THE_CALLER
                            .iter()
                            .any(|start| key.starts_with(start))
                            && !texts(values)
                                .any(|value| matches!(value, "*" | "0.0.0.0/0" | "::/0"))
                    })
            })
    }

    /// Whether this applies to whoever the other applies to, and whenever.
    fn reaches(&self, other: &Self, matcher: &Matcher) -> bool {
        let is_excluded = |name| {
            let theirs = texts(other.source.at(name));
            match other.source.get(name) {
                Some(_) => texts(self.source.at(name))
                    .all(|ours| theirs.clone().any(|it| matcher.covers(it, ours))),
                None => {
                    self.source.get(name).is_none()
                        || name == "NotAction"
                            && other
                                .actions
                                .iter()
                                .all(|(action, _)| !action.contains('*'))
                }
            }
        };
        let is_anyone = self.principals.contains(&"*");
        (!self.is_limited() || other.is_limited())
            && is_excluded("NotAction")
            && is_excluded("NotResource")
            && (is_anyone
                || other.principals.iter().all(|theirs| {
                    self.principals
                        .iter()
                        .any(|ours| matcher.covers(ours, theirs))
                }))
    }

    fn has_action(&self, action: &str, matcher: &Matcher) -> bool {
        self.actions
            .iter()
            .any(|(pattern, _)| matcher.covers(pattern, action))
    }
}

struct Matcher(Cell<usize>);

impl Matcher {
    fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn covers(&self, pattern: &str, text: &str) -> bool {
        self.0.set(self.0.get().saturating_sub(1));
        match pattern.split_once('*') {
            None => pattern == text,
            Some((start, "")) => text.starts_with(start),
            Some((start, _)) => {
                pattern == text
                    || text.starts_with(start)
                        && pattern.len() < LONGEST_PATTERN
                        && WildMatch::new(pattern).matches(text)
            }
        }
    }
}

pub fn judge(type_name: &str, attribute: &str, old: &str, new: &str, out: &mut Judgements) {
    if !new.contains("\"Statement\"") || FILTERS.contains(&type_name) {
        return;
    }
    let Some(new) = embedded::json(new) else {
        return;
    };
    let old = embedded::json(old).unwrap_or_default();
    let matcher = Matcher(Cell::new(BUDGET));
    let before = Statement::all(&old, "Allow");
    let unchanged: HashSet<_> = each(old.at("Statement")).iter().collect();
    for statement in Statement::all(&new, "Allow") {
        if !unchanged.contains(statement.source) {
            allowed(&statement, &before, &matcher, attribute, out);
        }
    }
    let denials = Statement::all(&new, "Deny");
    let denied = Statement::all(&old, "Deny");
    let lifted: Vec<_> = (denied.iter().flat_map(|statement| &statement.actions))
        .filter(|(action, _)| {
            matcher.is_spent()
                || !denials
                    .iter()
                    .any(|denial| denial.has_action(action, &matcher))
        })
        .map(|(_, written)| written)
        .collect();
    if !lifted.is_empty() {
        let message = sentence!("The policy no longer denies {}.", quotes(lifted));
        out.add(Rule::GuardrailRemoved, Medium, attribute, message);
    }
}

fn allowed(
    statement: &Statement,
    before: &[Statement],
    matcher: &Matcher,
    attribute: &str,
    out: &mut Judgements,
) {
    let affordable = || before.iter().take_while(|_| !matcher.is_spent());
    let peers: Vec<_> = affordable()
        .filter(|old| old.reaches(statement, matcher))
        .collect();
    let (is_limited, is_public) = (statement.is_limited(), statement.principals.contains(&"*"));
    let is_everything = statement
        .resources
        .iter()
        .any(|resource| is_every_resource(resource));
    let mut found: BTreeMap<_, (Rule, Vec<&(String, &str)>)> = BTreeMap::new();
    for action in &statement.actions {
        let holders: Vec<_> = (peers.iter().take_while(|_| !matcher.is_spent()))
            .filter(|old| old.has_action(&action.0, matcher))
            .collect();
        let mut gained = statement.resources.iter().filter(|resource| {
            let patterns = holders.iter().flat_map(|old| &old.resources);
            !patterns
                .take_while(|_| !matcher.is_spent())
                .any(|pattern| matcher.covers(pattern, resource))
        });
        let Some(first) = gained.next() else {
            continue;
        };
        let is_wide = is_everything
            && (holders.is_empty()
                || is_every_resource(first)
                || matcher.is_spent()
                || gained.any(|it| is_every_resource(it)));
        let verdict = match is_public {
            true => Some((Rule::PublicAccess, if is_limited { Low } else { High })),
            false => classify(&action.0, is_wide, is_limited, statement),
        };
        if let Some((rule, severity)) = verdict {
            found
                .entry((severity, rule.name()))
                .or_insert((rule, Vec::new()))
                .1
                .push(action);
        }
    }
    for ((severity, _), (rule, actions)) in found.into_iter().rev() {
        let what = match statement.source.get("NotAction") {
            Some(excepted) => sentence!("every action but {}", quotes(texts(excepted))),
            None => quotes(actions.iter().map(|(_, written)| written)),
        };
        let on = match (statement.source.get("NotResource"), &*statement.resources) {
            (Some(excepted), _) => sentence!(" on everything but {}", quotes(texts(excepted))),
            (_, [""]) => Sentence::default(),
            (_, resources) => sentence!(" on {}", quotes(resources)),
        };
        let to = if is_public { " to anyone" } else { "" };
        let when = if is_limited { " under a condition" } else { "" };
        let was = former(rule, &actions[0].0, affordable(), matcher);
        out.add(
            rule,
            severity,
            attribute,
            sentence!("The policy now allows {}{}{}{}{}.", what, on, to, when, was),
        );
    }
}

/// What the old policy had that is nearest to a new grant, in brackets.
fn former<'s>(
    rule: Rule,
    action: &str,
    mut before: impl Iterator<Item = &'s Statement<'s, 's>>,
    matcher: &Matcher,
) -> Sentence {
    let nearest = before.find_map(|old| {
        let related = old
            .actions
            .iter()
            .filter(|(other, _)| matcher.covers(action, other));
        let related: Vec<_> = related.map(|(_, written)| written).collect();
        (!related.is_empty()).then(|| match (rule, &*old.resources) {
            (Rule::PublicAccess, _) if old.is_limited() => "under a condition".into(),
            (Rule::PublicAccess, _) if !old.principals.contains(&"*") => {
                sentence!("to {}", quotes(&old.principals))
            }
            (_, [""]) => quotes(related),
            (_, [resource]) => sentence!("{} on {}", quotes(related), quote(resource)),
            (_, resources) => sentence!("{} on {} resources", quotes(related), resources.len()),
        })
    });
    nearest.map_or(Sentence::default(), |nearest| {
        sentence!(" (was {})", nearest)
    })
}

fn classify(
    action: &str,
    is_wide: bool,
    is_limited: bool,
    statement: &Statement,
) -> Option<(Rule, Severity)> {
    let (service, verb) = action.split_once(':').unwrap_or(("*", action));
    // In a key's or a bucket's own policy, `*` is that key or bucket.
    let is_wide = is_wide && statement.principals.is_empty();
    let is_harmless = verb.starts_with("describe")
        || verb.starts_with("list")
        || UNSCOPED
            .split_whitespace()
            .any(|start| action.starts_with(start));
    let is_root = !statement.principals.is_empty()
        && statement.principals.iter().all(|it| it.ends_with(":root"));
    let is_read = ["get", "batchget", "view"]
        .iter()
        .any(|start| verb.starts_with(start));
    Some(match verb {
        // Every key policy needs this statement, for IAM to apply at all.
        _ if service == "kms" && is_root => {
            (Rule::WildcardAction, verb.contains('*').then_some(Low)?)
        }
        "passrole" | "pass*" if service == "iam" => match (is_wide, is_limited) {
            (true, false) => (Rule::PassRole, High),
            (false, true) => (Rule::PassRole, Low),
            _ => (Rule::PassRole, Medium),
        },
        _ if is_harmless => return verb.contains('*').then_some((Rule::WildcardAction, Low)),
        "*" if !is_limited && (is_wide || matches!(service, "*" | "iam")) => {
            (Rule::WildcardAction, High)
        }
        _ if verb.contains('*') => {
            let is_scoped_family = verb != "*" && !is_wide && (is_read || service == "kms");
            (
                Rule::WildcardAction,
                if is_scoped_family { Low } else { Medium },
            )
        }
        _ if is_wide => (
            Rule::WildcardResource,
            if is_limited { Low } else { Medium },
        ),
        _ => return None,
    })
}

/// `*`, or an ARN that names no resource, such as `arn:aws:s3:::*` or `arn:aws:iam::1:role/*`.
fn is_every_resource(resource: &str) -> bool {
    let parts: Vec<_> = resource.splitn(6, ':').collect();
    match parts[..] {
        [_, _, "s3", _, _, name] => matches!(name, "*" | "*/*"),
        [_, _, _, _, _, name] => {
            name == "*" || name.split_once(['/', ':']).is_some_and(|(_, id)| id == "*")
        }
        _ => parts.last() == Some(&"*"),
    }
}
