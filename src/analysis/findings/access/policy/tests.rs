use serde_json::{Value as Json, json};

use super::*;

fn read(statements: &Json) -> Vec<Statement> {
    let text = json!({"Version": "2012-10-17", "Statement": statements}).to_string();
    Statement::all(&crate::value::json::parse(&text).unwrap())
}

fn permissions(statements: &[Statement]) -> Permissions<'_> {
    Permissions {
        statements: statements.iter().collect(),
        limits: Vec::new(),
    }
}

/// Whether each side allows something that the other doesn't. Each example is checked too.
fn gains(old: Json, new: Json) -> [bool; 2] {
    let (old, new) = (read(&old), read(&new));
    let (old, new, budget) = (permissions(&old), permissions(&new), Budget::default());
    [(&old, &new), (&new, &old)].map(|(old, new)| {
        let found = Search::new(old, new, &budget)
            .find(&Pattern::action("*"), None)
            .unwrap();
        assert!(
            found
                .iter()
                .all(|it| new.obstacle(it).is_none() && old.obstacle(it).is_some())
        );
        found.is_some()
    })
}

const SAME: [bool; 2] = [false, false];
const WIDER: [bool; 2] = [true, false];

fn allow(action: impl Into<Json>, resource: impl Into<Json>) -> Json {
    json!({"Effect": "Allow", "Action": action.into(), "Resource": resource.into()})
}

fn when(condition: Json) -> Json {
    json!({"Effect": "Allow", "Action": "s3:*", "Resource": "*", "Condition": condition})
}

#[test]
fn patterns_are_compared_as_sets() {
    assert_eq!(
        gains(
            allow("S3:get*", "*"),
            allow(["s3:Get*", "s3:GetObject"], "*")
        ),
        SAME
    );
    assert_eq!(gains(allow("*", "*"), allow("*:*", "*")), SAME);
    assert_eq!(gains(allow("s3:Get?*", "*"), allow("s3:Get*", "*")), WIDER);
    assert_eq!(
        gains(allow(["s3:Get?*", "s3:Get"], "*"), allow("s3:Get*", "*")),
        SAME
    );
    let home = |name: &str| allow("s3:*", format!("arn:aws:s3:::home/{name}/*"));
    assert_eq!(gains(home("${aws:username}"), home("*")), WIDER);
    assert_eq!(
        gains(
            allow("s3:*", "${aws_s3_bucket.a.arn}/*"),
            allow("s3:*", "arn:aws:s3:::*")
        ),
        WIDER
    );
}

#[test]
fn a_deny_that_goes_is_a_gain_only_where_something_allows() {
    let deny = |action| json!({"Effect": "Deny", "Action": action, "Resource": "*"});
    assert_eq!(
        gains(
            json!([allow("s3:*", "*"), deny("iam:*")]),
            allow("s3:*", "*")
        ),
        SAME
    );
    assert_eq!(
        gains(
            json!([allow("s3:Get*", "*"), deny("*:*Acl")]),
            allow("s3:Get*", "*")
        ),
        WIDER
    );
    let all_but = json!({"Effect": "Allow", "NotAction": "iam:*", "Resource": "*"});
    assert_eq!(
        gains(json!([allow("*", "*"), deny("iam:*")]), all_but),
        SAME
    );
}

#[test]
fn conditions_follow_their_operators() {
    for (old, new, expected) in [
        (
            json!({"StringEquals": {"k": "a"}}),
            json!({"StringEqualsIfExists": {"k": "a"}}),
            WIDER,
        ),
        (
            json!({"StringEquals": {"k": "a"}}),
            json!({"StringEqualsIgnoreCase": {"K": "A"}}),
            WIDER,
        ),
        (
            json!({"StringLike": {"k": "*"}}),
            json!({"Null": {"k": false}}),
            SAME,
        ),
        (
            json!({"ForAllValues:StringEquals": {"k": "a"}}),
            json!({"ForAllValues:StringEquals": {"k": ["a", "b"]}}),
            WIDER,
        ),
        (
            json!({"ForAnyValue:StringEquals": {"k": "a"}}),
            json!({"ForAllValues:StringEquals": {"k": "a"}}),
            [true, true],
        ),
        (
            json!({"NumericLessThan": {"k": 5}}),
            json!({"NumericLessThanEquals": {"k": "5"}}),
            WIDER,
        ),
        (
            json!({"DateLessThan": {"k": "2027-01-01"}}),
            json!({"DateLessThan": {"k": "2027-01-01T01:00:00+01:00"}}),
            SAME,
        ),
        (
            json!({"IpAddress": {"k": ["0.0.0.0/1", "128.0.0.0/1"]}}),
            json!({"IpAddress": {"k": "0.0.0.0/0"}}),
            SAME,
        ),
        (
            json!({"NotIpAddress": {"k": "10.0.0.0/8"}}),
            json!({"NotIpAddress": {"k": "10.0.0.0/9"}}),
            WIDER,
        ),
    ] {
        assert_eq!(
            gains(when(old.clone()), when(new.clone())),
            expected,
            "{old} {new}"
        );
    }
}

#[test]
fn an_account_covers_its_principals_however_it_is_named() {
    let to = |principal: &str, condition| json!({"Effect": "Allow", "Action": "s3:*", "Principal": {"AWS": principal}, "Condition": condition});
    let account = to("111122223333", json!({}));
    assert_eq!(
        gains(
            to("arn:aws:iam::111122223333:role/a", json!({})),
            account.clone()
        ),
        WIDER
    );
    assert_eq!(
        gains(
            to(
                "*",
                json!({"StringEquals": {"aws:PrincipalAccount": "111122223333"}})
            ),
            account
        ),
        SAME
    );
}
