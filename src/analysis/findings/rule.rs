//! The rules' names. Users write them in their own files, so they never change.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    DataLoss,
    DeletionProtection,
    ForceDestroy,
    FinalSnapshot,
    Versioning,
    Backups,
    Retention,
    Encryption,
    Authentication,
    AuditLogging,
    PublicAccessBlock,
    OpenIngress,
    PublicAccess,
    WildcardAction,
    WildcardResource,
    PassRole,
    AdminRole,
    GuardrailRemoved,
    NewAccess,
    UnknownValue,
    Outage,
    Restart,
    LockOut,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::DataLoss => "data-loss",
            Self::DeletionProtection => "deletion-protection",
            Self::ForceDestroy => "force-destroy",
            Self::FinalSnapshot => "final-snapshot",
            Self::Versioning => "versioning",
            Self::Backups => "backups",
            Self::Retention => "retention",
            Self::Encryption => "encryption",
            Self::Authentication => "authentication",
            Self::AuditLogging => "audit-logging",
            Self::PublicAccessBlock => "public-access-block",
            Self::OpenIngress => "open-ingress",
            Self::PublicAccess => "public-access",
            Self::WildcardAction => "wildcard-action",
            Self::WildcardResource => "wildcard-resource",
            Self::PassRole => "pass-role",
            Self::AdminRole => "admin-role",
            Self::GuardrailRemoved => "guardrail-removed",
            Self::NewAccess => "new-access",
            Self::UnknownValue => "unknown-value",
            Self::Outage => "outage",
            Self::Restart => "restart",
            Self::LockOut => "lock-out",
        }
    }
}
