//! What each rule reports, for a reader who has only an alert.

/// A rule, its title and what it reports. `docs/findings.md` says more.
#[rustfmt::skip]
const BUILT_IN: &[(&str, &str, &str)] = &[
    ("data-loss", "Data is lost", "Something that holds data is destroyed or replaced, or its contents newly expire."),
    ("deletion-protection", "Deletion protection goes", "Deletion or purge protection is switched off, or a lock is destroyed."),
    ("force-destroy", "A forced destroy is allowed", "The resource may now be destroyed while it still holds data."),
    ("final-snapshot", "The final snapshot is skipped", "No snapshot will be taken when the resource is destroyed."),
    ("versioning", "Versioning stops", "Versioning is suspended, or its resource is destroyed."),
    ("backups", "Backups are weaker", "Backups or point-in-time recovery are switched off, or kept for less time."),
    ("retention", "Retention is shorter", "Logs, messages or deleted objects are kept for less time."),
    ("encryption", "Encryption is weaker", "Encryption at rest or in transit is switched off or weakened."),
    ("authentication", "Authentication is weaker", "A check of who is calling is switched off, or a weaker way in is switched on."),
    ("audit-logging", "Audit logging stops", "An audit trail, an access or flow log, or a threat detector is switched off or destroyed."),
    ("public-access-block", "A block on public access goes", "A block on public access is switched off or destroyed."),
    ("open-ingress", "A port opens to the internet", "The internet reaches a port that it did not."),
    ("public-access", "Anyone gains access", "A policy, an ACL, a public flag or a public address opens the resource to anyone."),
    ("wildcard-action", "Actions are granted by a wildcard", "A holder gains actions by a wildcard."),
    ("wildcard-resource", "Access is granted on every resource", "Data or secrets may newly be read, or permissions managed, on every resource."),
    ("pass-role", "A role may be passed", "iam:PassRole is newly allowed."),
    ("admin-role", "Administration is granted", "A holder gains administration, or a known way to escalate."),
    ("guardrail-removed", "A guardrail goes", "A condition, a Deny, a boundary, a firewall or an organization policy no longer holds something back."),
    ("new-access", "Access is gained", "An account, a holder or a network gains access that it did not have."),
    ("outage", "A service may become unreachable", "Traffic is no longer allowed, something that it passes through goes, or capacity goes to zero."),
    ("restart", "Something restarts", "An update stops or restarts a machine, a database, a cache, a broker or a workload."),
    ("lock-out", "Holders lose access", "The last administrator goes, or an authoritative resource takes access away."),
    ("unknown-value", "A value can't be judged", "A value that a rule watches is not known until apply, or is too complex to compare."),
];

/// A rule's title and what it reports.
pub fn of(rule: &str) -> (String, String) {
    if let Some(&(_, title, text)) = BUILT_IN.iter().find(|(name, ..)| *name == rule) {
        return (title.into(), text.into());
    }
    match rule.strip_prefix("deny-") {
        Some(action) => (
            format!("A denied action: {action}"),
            "The plan has an action that --deny, or deny in .tfjson.toml, forbids at this address."
                .into(),
        ),
        None => (
            format!("The policy {rule} objects"),
            format!("The rule {rule} in the team's Rego policies has a result for this plan."),
        ),
    }
}

#[test]
fn every_rule_in_the_manual_is_described() {
    let page = include_str!("../../../docs/findings.md");
    let table = page.split("\n## ").find(|it| it.starts_with("Rules"));
    let rows = table.unwrap().lines();
    let names = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    assert_eq!(
        Vec::from_iter(names),
        Vec::from_iter(BUILT_IN.iter().map(|it| it.0))
    );
}
