//! Which requests somebody can make who has nothing to do with the account.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::analysis::findings::access::policy::{Dimension, Statement, is_open, readable};

/// A caller can't choose these keys' values, which say who calls or from where.
const IDENTIFYING: [&str; 20] = [
    "aws:principalaccount",
    "aws:principalarn",
    "aws:principalorg",
    "aws:principalservicename",
    "aws:sourceaccount",
    "aws:sourcearn",
    "aws:sourceorg",
    "aws:sourceowner",
    "aws:sourcevpc",
    "aws:vpce",
    "aws:vpcsourceip",
    "aws:userid",
    "aws:ec2instancesourcevpc",
    "elasticfilesystem:accesspointarn",
    "kms:calleraccount",
    "lambda:eventsourcetoken",
    "s3:dataaccesspointaccount",
    "s3:dataaccesspointarn",
    "sns:endpoint",
    "saml:",
];

/// With these values, only AWS's services or callers in a private network meet a condition.
const INSIDERS: [(&str, &str); 3] = [
    ("aws:principalisawsservice", "true"),
    ("elasticfilesystem:accessedviamounttarget", "true"),
    ("s3:accesspointnetworkorigin", "VPC"),
];

/// Anybody can get a token from these identity providers. At those with `true`, its audience names
/// one customer's application.
const SHARED_PROVIDERS: [(&str, bool); 9] = [
    ("token.actions.githubusercontent.com", false),
    ("gitlab.com", false),
    ("app.terraform.io", false),
    ("agent.buildkite.com", false),
    ("api.pulumi.com/oidc", true),
    ("accounts.google.com", true),
    ("cognito-identity.amazonaws.com", true),
    ("graph.facebook.com", true),
    ("www.amazon.com", true),
];

/// Claims that anybody can have in a project of their own.
const CHOSEN_CLAIMS: [&str; 6] = [
    "amr",
    "ref",
    "ref_type",
    "ref_protected",
    "environment",
    "workflow",
];

/// As in S3's own test of a policy, a wider range of addresses is public.
const WIDEST_PREFIX: [u8; 2] = [8, 32];

pub struct Strangers {
    /// The ranges that the policies name, and that are narrow enough to be somebody's own.
    networks: Vec<IpNet>,
}

impl Strangers {
    pub fn new(statements: &[&Statement]) -> Self {
        let tests = statements
            .iter()
            .flat_map(|it| &it.tests)
            .filter(|it| it.0 == "aws:sourceip");
        let ranges = tests.flat_map(|it| &it.1.values).filter_map(|it| {
            it.parse::<IpNet>()
                .ok()
                .or_else(|| Some(it.parse::<IpAddr>().ok()?.into()))
        });
        let is_narrow =
            |it: &IpNet| it.prefix_len() >= WIDEST_PREFIX[usize::from(it.addr().is_ipv6())];
        Self {
            networks: ranges.filter(is_narrow).collect(),
        }
    }

    /// Whether a stranger's request to `statement` can have this value.
    pub fn can_have(&self, statement: &Statement, dimension: &Dimension, value: &str) -> bool {
        match dimension {
            Dimension::Principal => match Vec::from_iter(readable(value).splitn(3, ':'))[..] {
                ["*", ..] => true,
                ["AWS", account, _] => account == "*",
                ["Federated", provider, _] => is_shared(provider, statement),
                _ => false,
            },
            Dimension::Key(key) => self.can_send(key, value),
            _ => true,
        }
    }

    fn can_send(&self, key: &str, value: &str) -> bool {
        if key == "aws:sourceip" {
            let is_own = |address: IpAddr| self.networks.iter().any(|it| it.contains(&address));
            return value.parse().map_or(is_open(value), |it| !is_own(it));
        }
        if IDENTIFYING.iter().any(|it| key.starts_with(it)) {
            return is_open(value) && names_nobody(&readable(value));
        }
        let (issuer, claim) = key.rsplit_once(':').unwrap_or_default();
        match SHARED_PROVIDERS.iter().find(|it| it.0 == issuer) {
            Some((_, false)) if claim == "aud" => true,
            Some(_) => {
                CHOSEN_CLAIMS.contains(&claim) || is_open(value) && has_open_owner(&readable(value))
            }
            // A claim of a provider that is somebody's own.
            None if issuer.contains(['.', '/']) && !issuer.contains(':') => readable(value) == "*",
            None => !INSIDERS.contains(&(key, value)),
        }
    }
}

/// If the provider's ARN is not known yet, the keys of the conditions still name it.
fn is_shared(provider: &str, statement: &Statement) -> bool {
    let is_hole = provider.contains("${") && !provider.contains("oidc-provider/");
    provider == "*"
        || SHARED_PROVIDERS.iter().any(|(host, _)| {
            provider
                .strip_suffix(host)
                .is_some_and(|it| it.is_empty() || it.ends_with('/'))
                || is_hole
                    && statement
                        .tests
                        .iter()
                        .any(|it| it.0.split(':').next() == Some(host))
        })
}

/// `vpc-*` and `arn:aws:iam::*:role/app` name nobody. `arn:aws:s3:::logs-*` is taken to be the owner's.
fn names_nobody(value: &str) -> bool {
    match Vec::from_iter(value.splitn(6, ':'))[..] {
        [_, _, "s3", _, "" | "*", name] if !name.starts_with("accesspoint") => {
            name.starts_with('*')
        }
        [_, _, _, _, account, _] => account.starts_with('*'),
        ["arn", _, _, _, account] => account.starts_with('*'),
        ["arn", ..] => true,
        _ => ["", "o-", "vpc-", "vpce-", "AROA", "AIDA"]
            .iter()
            .any(|start| {
                value
                    .strip_prefix(start)
                    .is_some_and(|it| it.starts_with('*'))
            }),
    }
}

/// In `repo:acme/app:ref:main` the owner is `acme`. Anybody can register one that `acme*` matches.
fn has_open_owner(subject: &str) -> bool {
    let (kind, rest) = subject.split_once(':').unwrap_or(("", subject));
    let owner = rest.split(['/', ':']).next().unwrap_or_default();
    kind.contains('*') && !rest.contains('/')
        || kind == "*" && rest.starts_with("ref:")
        || owner.contains('*')
}
