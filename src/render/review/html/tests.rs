//! The page, on reports made for the purpose.

use super::html;
use crate::analysis::findings::{Finding, Location, Severity};
use crate::report::review::{
    Edit, EditKind, Facet, Item, Order, PlanReport, Report, Subject, Totals,
};

fn item(facet: Facet, addresses: &[&str], path: &str) -> Item {
    let subject = |address: &&str| Subject {
        address: address.to_string(),
        facets: vec![facet],
        ..Subject::default()
    };
    let edit = Edit {
        before: Some("1".into()),
        after: Some("2".into()),
        forces_replacement: facet == Facet::Replace,
        ..Edit::new(EditKind::Change, path)
    };
    Item {
        facet,
        order: (facet == Facet::Replace).then_some(Order::DestroyThenCreate),
        subjects: addresses.iter().map(subject).collect(),
        notes: Vec::new(),
        edits: (!path.is_empty()).then_some(edit).into_iter().collect(),
        is_common: false,
    }
}

fn caused(address: &str, by: &str, root: &str) -> Item {
    let mut item = item(Facet::Replace, &[address], "id");
    item.subjects[0].caused_by = Some(by.into());
    item.subjects[0].root_cause = Some(root.into());
    item
}

fn plan(name: &str, items: Vec<Item>, findings: Vec<Finding>) -> PlanReport {
    let mut totals = Totals::default();
    (items.iter()).for_each(|item| totals.add(item.facet, item.subjects.len()));
    PlanReport {
        name: name.into(),
        totals,
        findings,
        items,
        ..PlanReport::default()
    }
}

fn finding(severity: Severity, address: &str, message: &str) -> Finding {
    Finding {
        rule: "some-rule".into(),
        severity,
        address: address.into(),
        message: message.into(),
        attribute: None,
        waived: None,
        example: Default::default(),
        location: None,
    }
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let (_, rest) = text.split_once(start).expect(start);
    rest.split_once(end).expect(end).0
}

fn body(plans: Vec<PlanReport>) -> String {
    between(&html(&Report::new(plans)), "<body>\n", "<script>").into()
}

/// A section's lines as a reader sees them, without its heading.
fn lines(body: &str, id: &str) -> Vec<String> {
    let section = between(body, &format!("<section id=\"{id}\""), "</section>");
    let words = |line: &str| {
        let texts = line.split('<').filter_map(|part| part.split_once('>'));
        let text: String = texts.map(|(_, text)| text).collect();
        text.replace("&gt;", ">")
    };
    let lines = section.lines().skip(1).map(words);
    lines.filter(|line| !line.is_empty()).collect()
}

fn many_plans() -> Vec<PlanReport> {
    let location = |line| Location {
        file: "live/db.tf".into(),
        line,
    };
    let mut gone = item(Facet::Destroy, &["queue.old"], "");
    gone.subjects[0].is_block_removed = true;
    gone.subjects[0].probably_moved_to = Some("queue.new".into());
    let mut own = item(Facet::Update, &["db.main"], "protection");
    own.subjects[0].location = Some(location(3));
    let common = Item {
        is_common: true,
        ..item(Facet::Update, &["db.main", "db.copy"], "tags.team")
    };
    let weakened = Finding {
        location: Some(location(7)),
        ..finding(Severity::Medium, "db.main", "Its guard is lifted.")
    };
    let findings = vec![weakened, finding(Severity::Low, "queue.old", "It goes.")];
    let copy = item(Facet::Update, &["db.copy"], "tags.team");
    let staging = PlanReport {
        brief: Some(vec![gone.clone(), common, own.clone()]),
        ..plan("staging", vec![gone, own, copy], findings)
    };
    let prod = PlanReport {
        name: "prod".into(),
        same_as: Some("staging".into()),
        ..staging.clone()
    };
    let findings = vec![
        finding(Severity::High, "disk.unlisted", "Its data is lost."),
        finding(Severity::Medium, "", "This is of no resource."),
    ];
    let edge = plan("edge", vec![item(Facet::Error, &["edge"], "")], findings);
    vec![staging, prod, edge]
}

/// `.ci/browser-tests` drives this snapshot too.
#[test]
fn markup_of_many_plans() {
    insta::assert_snapshot!("many_plans", body(many_plans()));
}

#[test]
fn findings_are_gathered_by_severity_under_a_failure() {
    let body = body(many_plans());
    assert_eq!(
        lines(&body, "findings"),
        [
            "high disk.unlisted Its data is lost. some-rule in edge",
            "medium db.main Its guard is lifted. some-rule live/db.tf:7 in staging and 1 plan like it",
            "medium This is of no resource. some-rule in edge",
            "low queue.old It goes. some-rule in staging and 1 plan like it",
        ]
    );
    let places = ["PLANNING FAILED", "<header>", "Findings", "Destroyed or"];
    assert!(places.map(|text| body.find(text).unwrap()).is_sorted());
}

#[test]
fn a_resource_in_two_items_is_counted_and_anchored_once() {
    let body = body(many_plans());
    assert_eq!(body.matches(r#"id="staging/db.main""#).count(), 1);
    let home = between(&body, r#"id="staging/db.main""#, "</article>");
    assert!(home.contains("protection") && home.contains("live/db.tf:3"));
    assert!(body.contains(">2 resources<") && !body.contains(">3 resources<"));
    for link in body.split("href=\"#").skip(1) {
        let anchor = link.split_once('"').unwrap().0;
        assert_eq!(body.matches(&format!(" id=\"{anchor}\"")).count(), 1);
    }
}

#[test]
fn a_repeated_plan_is_one_line_unless_its_original_is_missing() {
    let all = body(many_plans());
    let line = between(&all, r#"id="plan-1""#, "</div>");
    assert!(line.contains("same changes as") && !line.contains("db.main"));
    assert!(body(many_plans().split_off(1)).contains(r#"id="prod/db.main""#));
}

#[test]
fn a_cascade_is_a_tree_from_its_cause() {
    let items = vec![
        caused("c", "b", "a"),
        caused("b", "a", "a"),
        caused("d", "a", "a"),
        caused("y", "left.out", "a"),
        item(Facet::Update, &["a"], "size"),
    ];
    assert_eq!(
        lines(&body(vec![plan("p", items, Vec::new())]), "losses"),
        [
            "  ~ a update, which causes what is below",
            "├─ -/+ b replace; id: 1 -> 2",
            "│  └─ -/+ c replace; id: 1 -> 2",
            "├─ -/+ d replace; id: 1 -> 2",
            "└─     left.out a cause that this report leaves out",
            "   └─ -/+ y replace; id: 1 -> 2",
        ]
    );
}

#[test]
fn a_long_circle_of_causes_loses_no_row() {
    let name = |number: usize| format!("r.{}", number % 5000);
    let items = (0..5000).map(|number| caused(&name(number + 1), &name(number), "r.0"));
    let body = body(vec![plan("p", items.collect(), Vec::new())]);
    let rows = lines(&body, "losses");
    assert_eq!(rows.len(), 5000);
    assert!(rows.iter().all(|row| row.len() < 120));
    assert!(rows[4999].contains("follows r.4999"));
}

#[test]
fn alike_addresses_and_deposed_objects_have_their_own_anchors() {
    let mut deposed = item(Facet::Destroy, &["a.b[0]"], "");
    deposed.subjects[0].deposed = Some("00ff".into());
    let items = vec![
        deposed,
        item(Facet::Update, &["a.b[0]", "a.b[\"0\"]"], "size"),
    ];
    let findings = vec![finding(Severity::High, "a.b[0]", "Look.")];
    let body = body(vec![plan("p", items, findings)]);
    for anchor in ["/a.b-0/00ff", "/a.b-0", "/a.b-0~2"] {
        assert_eq!(body.matches(&format!(" id=\"{anchor}\"")).count(), 1);
    }
    assert!(between(&body, "Findings", "</section>").contains("href=\"#/a.b-0\""));
}

#[test]
fn drift_beside_a_planned_change_has_its_own_anchor() {
    let items = vec![
        item(Facet::Update, &["a.b"], "size"),
        item(Facet::Drift, &["a.b", "a.c"], "tags"),
    ];
    let findings = ["Outside.", "Planned."].map(|text| finding(Severity::High, "a.b", text));
    let body = body(vec![PlanReport {
        drift_findings: vec![0],
        ..plan("p", items, findings.into())
    }]);
    assert!(body.contains(r##""#/a.b/drift">a.b</a></code> Outside."##));
    assert!(body.contains(r##""#/a.b">a.b</a></code> Planned."##));
    assert!(body.contains(r#"id="/a.b" data-resource="0" data-facets="update""#));
    assert!(body.contains(r#"id="/a.b/drift" data-resource="0" data-facets="drift""#));
    assert!(body.contains(r#"id="/a.c" data-resource="2""#));
}

#[test]
fn new_access_keeps_its_section_without_other_findings() {
    let gain = Finding {
        rule: "new-access".into(),
        ..finding(Severity::Low, "a.b", "It may read.")
    };
    let body = body(vec![plan("p", Vec::new(), vec![gain])]);
    assert_eq!(
        lines(&body, "new-access"),
        ["low a.b It may read. new-access"]
    );
    assert!(!body.contains(r#"id="findings""#));
}

#[test]
fn hostile_text_stays_text() {
    let text = "\"'><img src=x>\u{1b}";
    let location = Some(Location {
        file: text.into(),
        line: 1,
    });
    let mut item = caused(text, &text.repeat(2), &text.repeat(3));
    item.subjects[0].location = location.clone();
    item.subjects[0].deposed = Some(text.into());
    item.subjects[0].probably_moved_to = Some(text.into());
    item.subjects[0].unchanged.0.push(text.into());
    let findings = [text, &text.repeat(2)].map(|address| Finding {
        rule: text.into(),
        location: location.clone(),
        ..finding(Severity::High, address, text)
    });
    let first = plan(text, vec![item], findings.into());
    let second = PlanReport {
        same_as: Some(text.into()),
        ..first.clone()
    };
    let body = body(vec![first, second]);
    assert!(body.contains("&lt;img"));
    assert!(!body.contains("<img") && !body.contains("'>") && !body.contains('\u{1b}'));
}
