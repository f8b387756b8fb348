//! Lifecycle rules that newly delete what an existing bucket holds.

use foldhash::{HashMap, HashSet};

use super::fates::{Fates, last_part};
use super::infrastructure::Infrastructure;
use super::rule::Rule;
use super::sentence::{Sentence, quote, quotes};
use super::settings::is_switched_off;
use super::values::{each, only, texts};
use super::{Judgement, Severity, sentence};
use crate::error::Result;
use crate::model::Change;
use crate::value::Value;

const S3_BUCKET: &str = "aws_s3_bucket";
const S3_RULES: &str = "aws_s3_bucket_lifecycle_configuration";
const BUCKETS: [&str; 3] = [
    S3_BUCKET,
    "google_storage_bucket",
    "azurerm_storage_account",
];

type Reader = for<'v> fn(&'v Value<'v>) -> Vec<Expiry<'v>>;
/// A type, the attribute that names its bucket, the one that has its rules, and how to read a rule.
const SOURCES: [(&str, &str, &str, Reader); 4] = [
    (S3_RULES, "bucket", "rule", aws),
    (S3_BUCKET, "bucket", "lifecycle_rule", aws),
    ("google_storage_bucket", "name", "lifecycle_rule", google),
    (
        "azurerm_storage_management_policy",
        "storage_account_id",
        "rule",
        azure,
    ),
];

#[derive(Clone)]
struct Expiry<'v> {
    /// None stands for every key.
    prefixes: Vec<&'v str>,
    /// What else narrows it, such as a tag or a size.
    filters: Vec<(&'v str, &'v Value<'v>)>,
    /// `None` if something else sets the time, such as a date, which is then among the filters.
    days: Option<i64>,
    is_of_old_versions: bool,
}

impl Expiry<'_> {
    /// Whether it already deletes all that the other does, and no later.
    fn covers(&self, other: &Self) -> bool {
        let has_key = |key: &&str| self.prefixes.iter().any(|it| key.starts_with(it));
        self.is_of_old_versions == other.is_of_old_versions
            && self.days.unwrap_or(0) <= other.days.unwrap_or(0)
            && self.filters.iter().all(|it| other.filters.contains(it))
            && (self.prefixes.is_empty()
                || !other.prefixes.is_empty() && other.prefixes.iter().all(has_key))
    }

    fn is_filtered(&self) -> bool {
        self.filters
            .iter()
            .any(|(name, _)| !["date", "created_before"].contains(name))
    }

    fn severity(&self) -> Severity {
        match self {
            _ if self.is_of_old_versions => Severity::Low,
            _ if self.prefixes.is_empty() && !self.is_filtered() => Severity::High,
            _ => Severity::Medium,
        }
    }

    fn describe(&self, bucket: &str) -> Sentence {
        let what = if self.is_of_old_versions {
            "Old versions"
        } else {
            "Objects"
        };
        let place = match self.prefixes.is_empty() {
            true => quote(bucket),
            false => sentence!("{} under {}", quote(bucket), quotes(&self.prefixes)),
        };
        let filter = if self.is_filtered() {
            " that match a filter"
        } else {
            ""
        };
        let when = match self.days {
            Some(days) => sentence!(
                " after {} {}",
                quote(days),
                if days == 1 { "day" } else { "days" }
            ),
            None => Sentence::default(),
        };
        sentence!(
            "{} in {}{} now expire{}, also those that it already holds.",
            what,
            place,
            filter,
            when
        )
    }
}

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let changes = infrastructure.of_types(|name| SOURCES.iter().any(|it| it.0 == name))?;
    let mut old: HashMap<_, Vec<_>> = HashMap::default();
    let mut ruled_apart = HashSet::default();
    for change in &changes {
        let (bucket, _, expiries) = read(change, change.before());
        old.entry(bucket).or_default().extend(expiries);
        ruled_apart.extend((change.type_name() == S3_RULES).then_some(bucket));
    }
    let mut new = Vec::new();
    for change in changes.iter().filter(|it| !it.action().is_idle()) {
        let (bucket, attribute, mut expiries) = read(change, change.after());
        // Such a bucket's `lifecycle_rule` only reflects the other resource.
        let is_reflection = change.type_name() == S3_BUCKET && ruled_apart.contains(bucket);
        let is_new_bucket = BUCKETS.contains(&change.type_name()) && change.action().creates();
        let old = old.get(bucket).map_or(&[][..], Vec::as_slice);
        expiries.retain(|it| !old.iter().any(|old| old.covers(it)));
        if !(is_reflection || is_new_bucket || bucket.is_empty() || expiries.is_empty()) {
            new.push((change, bucket, attribute, expiries));
        }
    }
    if new.is_empty() {
        return Ok(Vec::new());
    }
    let fates = Fates::of(infrastructure, |name| BUCKETS.contains(&name))?;
    new.retain(|(_, bucket, ..)| !fates.is_created(bucket, |_| true));
    let found = new
        .iter()
        .flat_map(|(change, bucket, attribute, expiries)| {
            expiries.iter().map(|it| {
                Judgement::new(
                    change.address(),
                    Rule::DataLoss.name(),
                    it.severity(),
                    attribute,
                    it.describe(bucket),
                )
            })
        });
    let mut found = Vec::from_iter(found);
    found.dedup();
    Ok(found)
}

/// The bucket's name, the attribute with the rules, and their expiries.
fn read<'v>(change: &Change, side: &'v Value<'v>) -> (&'v str, &'static str, Vec<Expiry<'v>>) {
    let Some(&(_, bucket, rules, read)) = SOURCES.iter().find(|it| it.0 == change.type_name())
    else {
        return Default::default();
    };
    let enabled = each(side.at(rules))
        .iter()
        .filter(|it| !is_switched_off(it));
    (
        last_part(side.text_at(bucket)),
        rules,
        enabled.flat_map(read).collect(),
    )
}

/// The members that have these names and are set. Providers store 0 and false for unset.
fn set<'v>(
    block: &'v Value<'v>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(&'v str, &'v Value<'v>)> {
    let is_set = |value: &Value| {
        !value.is_blank()
            && !value.is_unknown()
            && !matches!(value, Value::Int(0) | Value::Bool(false))
    };
    let members = block.members().iter().map(|(name, value)| (&**name, value));
    members
        .filter(|(name, value)| is_wanted(name) && is_set(value))
        .collect()
}

fn aws<'v>(rule: &'v Value<'v>) -> Vec<Expiry<'v>> {
    let filter = only(rule.at("filter"));
    let blocks = [rule, filter, only(filter.at("and"))];
    let is_filter = |name: &str| name.starts_with("tag") || name.starts_with("object_size");
    let kinds = [
        ("expiration", false),
        ("noncurrent_version_expiration", true),
    ];
    let expiries = kinds.into_iter().filter_map(|(name, is_of_old_versions)| {
        let block = only(rule.at(name));
        let days = ["days", "noncurrent_days"]
            .iter()
            .find_map(|it| block.at(it).as_i64().filter(|it| *it > 0));
        let mut filters = set(block, |name| {
            name == "date" || name == "newer_noncurrent_versions"
        });
        (days.is_some() || !filters.is_empty()).then_some(())?;
        filters.extend(blocks.iter().flat_map(|it| set(it, is_filter)));
        Some(Expiry {
            prefixes: blocks
                .iter()
                .flat_map(|it| texts(it.at("prefix")))
                .collect(),
            filters,
            days,
            is_of_old_versions,
        })
    });
    expiries.collect()
}

fn google<'v>(rule: &'v Value<'v>) -> Vec<Expiry<'v>> {
    if only(rule.at("action")).text_at("type") != "Delete" {
        return Vec::new();
    }
    let condition = only(rule.at("condition"));
    let of_old_versions =
        |name: &str| name == "num_newer_versions" || name.contains("noncurrent_time");
    let is_filter = |name: &str| {
        ![
            "age",
            "no_age",
            "matches_prefix",
            "with_state",
            "days_since_noncurrent_time",
        ]
        .contains(&name)
            && !name.starts_with("send_")
    };
    let ages = ["age", "days_since_noncurrent_time"].map(|it| condition.at(it).as_i64());
    vec![Expiry {
        prefixes: texts(condition.at("matches_prefix")).collect(),
        filters: set(condition, is_filter),
        days: ages.into_iter().flatten().max().filter(|it| *it > 0),
        is_of_old_versions: condition.text_at("with_state") == "ARCHIVED"
            || set(condition, of_old_versions)
                .iter()
                .any(|it| !it.0.starts_with("send_")),
    }]
}

fn azure<'v>(rule: &'v Value<'v>) -> Vec<Expiry<'v>> {
    let (filters, actions) = (only(rule.at("filters")), only(rule.at("actions")));
    let expiries = ["base_blob", "snapshot", "version"]
        .into_iter()
        .flat_map(|kind| {
            let members = only(actions.at(kind)).members().iter();
            let deletions = members.filter(|(name, _)| name.starts_with("delete_after"));
            // The provider stores -1 for unset.
            let days = deletions.filter_map(|(_, days)| days.as_i64().filter(|it| *it >= 0));
            days.map(move |days| Expiry {
                prefixes: texts(filters.at("prefix_match")).collect(),
                filters: set(filters, |name| name == "match_blob_index_tag"),
                days: Some(days),
                is_of_old_versions: kind != "base_blob",
            })
        });
    expiries.collect()
}
