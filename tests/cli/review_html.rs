//! `review --format html`, as markup. `.ci/browser` tests how it behaves.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, has_canary};

const CASCADE: &str = "terraform-1.15.5/aws-subnet-cascade";

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let (_, rest) = text.split_once(start).unwrap();
    rest.split_once(end).unwrap().0
}

fn page(case: &str, flags: &str) -> String {
    Sandbox::with_case(case)
        .run(&format!("review --format html {flags}plan.bin"))
        .clean()
}

#[test]
fn totals_come_first_and_the_content_is_in_the_markup() {
    let page = page(CASCADE, "");
    assert!(between(&page, "<header>", "</header>").contains(">6 to replace<"));
    let main = between(&page, "<main>", "</main>");
    let places = [
        "<h2>Destroyed or replaced<",
        "<h2>Destroy<",
        "<h2>Replace<",
        r#"<summary>module.zone["b"] "#,
        r#"id="/module.zone-b.aws_ebs_volume.queues""#,
        "<h2>Update<",
    ];
    assert!(places.map(|text| main.find(text).expect(text)).is_sorted());
}

#[test]
fn a_changed_block_s_other_values_are_folded_beside_it() {
    let unchanged = |flags| {
        let page = page(CASCADE, flags);
        between(&page, r#"id="/aws_security_group.admin""#, "</div>").to_owned()
    };
    assert!(unchanged("").contains("<p>ingress[ssh].from_port = 22</p>"));
    assert!(!unchanged("").contains("egress"));
    assert!(!unchanged("--summary ").contains("from_port"));
}

#[test]
fn a_group_s_member_has_its_own_values_beside_it() {
    let page = page("terraform-1.15.5/aws-risky-release", "");
    let member = between(
        &page,
        r#"id="/aws_cloudwatch_log_group.service-3""#,
        "</div>",
    );
    assert!(member.contains(r#"<ins>"42-3"</ins>"#), "{member}");
}

#[test]
fn a_destroyed_object_s_values_are_folded_beside_it() {
    let page = page(CASCADE, "");
    let destroyed = between(&page, "<h2>Destroy<", "</section>");
    assert!(destroyed.contains("last known values</summary>"));
    assert!(destroyed.contains(r#"<p>ip_protocol = "tcp"</p>"#));
}

#[test]
fn the_one_cause_comes_first() {
    let page = page(CASCADE, "");
    let first = between(&page, "<main>\n", "\n");
    assert!(first.contains("One edit causes"), "{first}");
}

#[test]
fn the_policy_allows_only_the_page_s_own_style_and_script() {
    let page = page(CASCADE, "");
    let policy = between(&page, r#"Content-Security-Policy" content=""#, "\"");
    assert!(policy.starts_with("default-src 'none';"));
    for tag in ["style", "script"] {
        let source = between(&page, &format!("<{tag}>"), &format!("</{tag}>"));
        let hash = BASE64_STANDARD.encode(Sha256::digest(source));
        assert!(policy.contains(&format!("{tag}-src 'sha256-{hash}';")));
    }
}

#[test]
fn says_what_the_flags_left_out() {
    let page = page(CASCADE, "--only destroy ");
    assert!(page.contains("Left out by the filters: 6 to replace, 7 to update"));
    assert!(!between(&page, r#"id="losses""#, "</main>").contains("aws_ebs_volume"));
}

#[test]
fn holds_no_secret() {
    let page = page("terraform-1.15.5/aws-rds-secrets", "");
    assert!(page.contains("aws_ecs_task_definition.api") && !has_canary(&page));
}

#[test]
fn hostile_text_stays_text() {
    let text = "</script></details><img src=x onerror=a()>&amp;";
    let module = format!("module.m[\"{text}\"]");
    let plan = json!({
        "format_version": "1.2",
        "terraform_version": "1.15.5",
        "applyable": true,
        "complete": true,
        "planned_values": {},
        "resource_changes": [{
            "address": format!("{module}.terraform_data.a"),
            "module_address": module,
            "mode": "managed",
            "type": "terraform_data",
            "name": "a",
            "provider_name": "terraform.io/builtin/terraform",
            "change": {
                "actions": ["update"],
                "before": {"input": "old"},
                "after": {"input": format!("{text}\u{1b}")},
                "before_sensitive": {},
                "after_sensitive": {},
            },
        }],
    });
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    let page = sandbox.run("review --format html plan.json").clean();
    let escaped = "&lt;/script&gt;&lt;/details&gt;&lt;img src=x onerror=a()&gt;&amp;amp;";
    assert_eq!(page.matches(escaped).count(), 3);
    assert_eq!(page.matches("</script>").count(), 1);
    assert!(!page.contains("<img") && !page.contains('\u{1b}'));
}
