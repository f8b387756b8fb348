//! The rules' names. Users write them in their own files, so they never change.

macro_rules! rules {
    ($($rule:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule {
            $($rule),*
        }

        impl Rule {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

rules! {
    DataLoss "data-loss"
    DeletionProtection "deletion-protection"
    ForceDestroy "force-destroy"
    FinalSnapshot "final-snapshot"
    Versioning "versioning"
    Backups "backups"
    Retention "retention"
    Encryption "encryption"
    Authentication "authentication"
    AuditLogging "audit-logging"
    PublicAccessBlock "public-access-block"
    OpenIngress "open-ingress"
    PublicAccess "public-access"
    WildcardAction "wildcard-action"
    WildcardResource "wildcard-resource"
    PassRole "pass-role"
    AdminRole "admin-role"
    GuardrailRemoved "guardrail-removed"
    NewAccess "new-access"
    UnknownValue "unknown-value"
    Outage "outage"
    Restart "restart"
    LockOut "lock-out"
}
