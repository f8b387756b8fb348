//! The last owner of a Google project, folder or organization, or of an Azure subscription.

use foldhash::HashSet;

use super::bindings::{authority_over, is_destroyed, is_opaque_list, is_root};
use super::finding;
use crate::analysis::findings::Judgement;
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::access::roles::held::{Held, held};
use crate::analysis::findings::fates::Fates;
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::analysis::findings::sentence::{list, sentence};
use crate::error::Result;

const AZURE: [&str; 3] = [
    "azurerm_role_assignment",
    "azurerm_pim_active_role_assignment",
    "azurerm_pim_eligible_role_assignment",
];

/// With one of these roles, a member can give access back.
pub fn is_owner(grant: &Held) -> bool {
    let roles = [
        "roles/owner",
        "roles/resourcemanager.organizationAdmin",
        "roles/resourcemanager.folderAdmin",
        "roles/resourcemanager.folderIamAdmin",
        "roles/resourcemanager.projectIamAdmin",
        "roles/iam.securityAdmin",
        "owner",
        "user access administrator",
    ];
    roles.contains(&&*grant.role)
}

fn google_kind(type_name: &str) -> Option<&str> {
    let kind = authority_over(type_name).or(type_name.strip_suffix("_iam_member"));
    kind.filter(|it| is_root(it))
}

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let changes =
        infrastructure.of_types(|name| google_kind(name).is_some() || AZURE.contains(&name))?;
    let shrinking = changes
        .iter()
        .filter(|it| !it.action().is_idle() && !is_opaque_list(it.after()));
    let lost = shrinking.map(|change| {
        let mut owners = held(change, change.before());
        owners.retain(|it| is_owner(it) && !it.scope.key.contains("/resourcegroups/"));
        (change, owners)
    });
    let lost = Vec::from_iter(lost.filter(|it| !it.1.is_empty()));
    if lost.is_empty() {
        return Ok(Vec::new());
    }
    let after = Vec::from_iter(changes.iter().flat_map(|it| held(it, it.after())));
    let owned = after.iter().filter(|it| is_owner(it) || !it.is_known());
    let owned: HashSet<_> = owned.map(|it| &it.scope.key).collect();
    let staying: HashSet<_> = after.iter().map(|it| (&it.scope.key, &it.member)).collect();
    // The plan doesn't say what lies in which folder or management group.
    let is_owned_above = |key: &str| {
        let levels = ["google_organization", "google_folder", "google_project"];
        let levels = if key.starts_with('/') {
            &["/providers/", "/subscriptions/"][..]
        } else {
            &levels
        };
        let mut above = levels.iter().take_while(|it| !key.starts_with(**it));
        above.any(|level| owned.iter().any(|it| it.starts_with(level)))
    };
    let containers = ["azurerm_subscription", "azurerm_management_group"];
    let fates = Fates::of(infrastructure, |name| {
        is_root(name) || containers.contains(&name)
    })?;
    let judgements = lost.iter().filter_map(|(change, owners)| {
        let scope = &owners[0].scope;
        let is_gone = match google_kind(change.type_name()) {
            Some(kind) => is_destroyed(scope, kind, &fates),
            None => fates.is_destroyed(&scope.key, |_| true),
        };
        // Other owners may exist beside a single grant, so a holder's lesser role is no alarm.
        let is_authoritative = authority_over(change.type_name()).is_some();
        let is_narrowed = !is_authoritative && staying.contains(&(&scope.key, &owners[0].member));
        if is_gone || is_narrowed || owned.contains(&scope.key) || is_owned_above(&scope.key) {
            return None;
        }
        let members = list(owners.iter().map(|it| it.shown_member.clone()));
        let said = sentence!(
            "No owner of {} is left{}, once {} can no longer administer it.",
            scope.shown.clone(),
            if is_authoritative {
                ""
            } else {
                " in this configuration"
            },
            members
        );
        Some(finding(
            change,
            if is_authoritative { High } else { Medium },
            "",
            said,
        ))
    });
    Ok(judgements.collect())
}
