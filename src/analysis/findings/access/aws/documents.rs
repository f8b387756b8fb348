//! The plan's policies. Each distinct one is kept once, and parsed only if it is compared.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use crate::analysis::findings::access::facts;
use crate::analysis::findings::access::policy::Statement;
use crate::embedded;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// JSON, which may have holes.
    Text(String),
    /// The ARN of one of AWS's policies, or of one that the plan doesn't show.
    Named(String),
    /// The policies of a group or a permission set that the plan doesn't show.
    HeldBy(String),
}

pub struct Document {
    pub source: Source,
    statements: OnceLock<Option<Vec<Statement>>>,
}

impl Document {
    /// `None` if we don't have its text.
    pub fn statements(&self) -> Option<&[Statement]> {
        let parse = || match &self.source {
            Source::Text(text) => embedded::json(text).map(|it| Statement::all(&it)),
            Source::Named(arn) if is_of_aws(arn) => {
                facts::aws::managed_policy(arn).map(|it| Statement::all(&it))
            }
            _ => None,
        };
        self.statements.get_or_init(parse).as_deref()
    }

    /// Without its path, if the plan has no text for it.
    pub fn name(&self) -> Option<&str> {
        match &self.source {
            Source::Text(_) => None,
            Source::Named(name) | Source::HeldBy(name) => Some(short(name)),
        }
    }
}

/// The last part of an ARN.
pub fn short(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((_, last)) if name.starts_with("arn:") && !name.ends_with('}') => last,
        _ => name,
    }
}

fn is_of_aws(arn: &str) -> bool {
    arn.contains(":iam::aws:policy/")
}

#[derive(Default)]
pub struct Documents {
    all: Vec<Document>,
    ids: HashMap<Source, DocumentId>,
}

impl Documents {
    pub fn add(&mut self, source: Source) -> DocumentId {
        *self.ids.entry(source).or_insert_with_key(|source| {
            self.all.push(Document {
                source: source.clone(),
                statements: OnceLock::new(),
            });
            DocumentId(self.all.len() - 1)
        })
    }

    pub fn get(&self, id: DocumentId) -> &Document {
        &self.all[id.0]
    }
}

/// Allows every request, so that only what is denied makes a difference.
pub fn allow_all() -> &'static Statement {
    static ALL: LazyLock<Vec<Statement>> = LazyLock::new(|| {
        let policy = embedded::json(r#"{"Statement": {"Effect": "Allow"}}"#);
        Statement::all(&policy.unwrap_or_default())
    });
    &ALL[0]
}
