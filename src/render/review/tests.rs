//! The text and Markdown formats, on reports made for the purpose.

use proptest::prelude::*;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::{markdown, text};
use crate::report::review::{
    Edit, EditKind, Facet, Item, Order, PlanReport, Report, Subject, TextLine, Totals, Words,
};

/// Each has `EVIL` wherever it could be taken for markup.
const HOSTILE: [&str; 10] = [
    "```\n</details>\n# EVIL\n```",
    "````````````````````\nEVIL\n~~~",
    "</details><script>EVIL</script>",
    "a | EVIL \\| EVIL \\\\| EVIL",
    "@EVIL #123 :EVIL:",
    "[EVIL](https://example.com) ![EVIL](x) <https://example.com/EVIL>",
    "\x1b[2J\x1b]0;EVIL\x07\r- EVIL\u{202e}",
    "` EVIL `` *EVIL* `",
    "<!-- EVIL",
    "\n\n/merge EVIL\n$$EVIL$$\\",
];

fn item(
    facet: Facet,
    addresses: impl IntoIterator<Item = impl Into<String>>,
    edits: Vec<Edit>,
) -> Item {
    let subject = |address| Subject {
        address,
        ..Subject::default()
    };
    Item {
        is_common: false,
        facet,
        order: (facet == Facet::Replace).then_some(Order::DestroyThenCreate),
        subjects: addresses.into_iter().map(Into::into).map(subject).collect(),
        notes: Vec::new(),
        edits,
    }
}

fn change(path: &str, before: &str, after: &str) -> Edit {
    Edit {
        before: Some(before.into()),
        after: Some(after.into()),
        ..Edit::new(EditKind::Change, path)
    }
}

fn lines(path: &str, lines: &[(EditKind, &str)]) -> Edit {
    let line = |&(kind, text): &(EditKind, &str)| TextLine {
        kind,
        words: vec![Words {
            kind,
            text: text.into(),
        }],
    };
    Edit {
        text: lines.iter().map(line).collect(),
        ..Edit::new(EditKind::Change, path)
    }
}

fn plan(name: &str, mut items: Vec<Item>) -> PlanReport {
    items.sort_by_key(|item| item.facet);
    let mut totals = Totals::default();
    items
        .iter()
        .for_each(|item| totals.add(item.facet, item.subjects.len()));
    PlanReport {
        partial: Vec::new(),
        brief: None,
        name: name.into(),
        mode: None,
        totals,
        left_out: Totals::default(),
        incidental_drift: Vec::new(),
        common_cause: None,
        drift_findings: Vec::new(),
        is_summary: false,
        has_withheld: false,
        ignored: 0,
        findings_left_out: 0,
        used_waivers: Vec::new(),
        idle_globs: Vec::new(),
        unmatched: Vec::new(),
        switched_off: Default::default(),
        digest: None,
        same_as: None,
        findings: Vec::new(),
        warnings: Vec::new(),
        items,
    }
}

fn single(items: Vec<Item>) -> Report {
    Report::new(vec![plan("plan", items)])
}

fn hostile(words: &str, facet: Facet) -> PlanReport {
    let edits = vec![
        Edit {
            note: Some(words.into()),
            ..change(words, words, words)
        },
        lines(words, &[(EditKind::Context, words), (EditKind::Add, words)]),
    ];
    let mut one = item(facet, [words], edits);
    one.notes.push(words.into());
    one.subjects[0].facts.push(words.into());
    one.subjects[0].moved_from = Some(words.into());
    let group = item(
        Facet::Update,
        [words, "b", "c"],
        vec![change("x", "1", "2")],
    );
    PlanReport {
        warnings: vec![words.into()],
        ..plan(words, vec![one, group])
    }
}

/// What a real parser makes of the Markdown.
#[derive(Default)]
struct Parsed {
    prose: String,
    /// The lines of the `diff` fences, and whether each is folded away.
    diff: Vec<(String, bool)>,
    rows: usize,
}

/// Fails unless every fence and `<details>` is closed, and there is no markup but ours.
fn parse(markdown: &str) -> Parsed {
    assert!(
        !markdown.contains(|c: char| c.is_control() && c != '\n' && c != '\t' || c == '\u{202e}')
    );
    let (mut parsed, mut is_folded, mut language) = (Parsed::default(), false, None);
    let followed = format!("{markdown}\nTHE END\n");
    for event in Parser::new_ext(
        &followed,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH,
    ) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => language = Some(name),
            Event::End(TagEnd::CodeBlock) => language = None,
            Event::Text(text) => match language.as_deref() {
                Some("diff") => parsed
                    .diff
                    .extend(text.lines().map(|line| (line.into(), is_folded))),
                Some(other) => assert_eq!(other, "text"),
                None => parsed.prose += &text,
            },
            Event::Html(html) => {
                assert_eq!(is_folded, &*html == "</details>\n", "{html}");
                assert!(
                    is_folded || html.starts_with("<details><summary>") && !html.contains("EVIL")
                );
                is_folded = !is_folded;
            }
            Event::Start(Tag::TableRow) => parsed.rows += 1,
            Event::Start(
                Tag::Paragraph
                | Tag::Heading { .. }
                | Tag::BlockQuote(_)
                | Tag::HtmlBlock
                | Tag::Strong
                | Tag::Emphasis
                | Tag::Table(_)
                | Tag::TableHead
                | Tag::TableCell,
            )
            | Event::End(_)
            | Event::Code(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    assert!(
        !is_folded && parsed.prose.ends_with("THE END"),
        "{markdown}"
    );
    assert!(
        !parsed.prose.contains("EVIL") && !parsed.prose.contains(['@', '#', '|', '`']),
        "{markdown}"
    );
    assert!(
        parsed
            .diff
            .iter()
            .all(|(line, _)| line.starts_with(['-', '+', '!', '#', ' ']))
    );
    parsed
}

fn fitted(report: &Report, max_bytes: usize) -> String {
    let fitted = markdown(report, max_bytes).unwrap();
    assert!(fitted.len() <= max_bytes, "{} bytes", fitted.len());
    assert!(parse(&fitted).prose.contains(&report.totals.sentence()));
    fitted
}

#[test]
fn values_stay_text() {
    for words in HOSTILE {
        let report = Report::new(vec![
            hostile(words, Facet::Replace),
            hostile(words, Facet::Create),
        ]);
        let parsed = parse(&fitted(&report, 65_000));
        assert_eq!(parsed.rows, 2);
        assert!(parsed.diff.iter().any(|(line, _)| line.contains("EVIL")));
        assert!(
            !text(&report, 80, false)
                .contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}')
        );
    }
}

#[test]
fn a_yaml_item_is_not_a_removal() {
    let yaml = lines(
        "values",
        &[
            (EditKind::Context, "- kept"),
            (EditKind::Add, "- new"),
            (EditKind::Remove, "+ old"),
        ],
    );
    let parsed = parse(&fitted(
        &single(vec![item(Facet::Update, ["a.b"], vec![yaml])]),
        65_000,
    ));
    let lines: Vec<_> = parsed.diff.iter().map(|(line, _)| &**line).collect();
    assert_eq!(
        lines,
        [
            "# a.b",
            "!     values",
            "        - kept",
            "+       - new",
            "-       + old"
        ]
    );
}

#[test]
fn only_dangerous_items_are_open() {
    let facets = [
        Facet::Destroy,
        Facet::Replace,
        Facet::Update,
        Facet::Create,
        Facet::FailedCheck,
    ];
    let report = single(facets.map(|facet| item(facet, ["a.b"], vec![])).into());
    let folded: Vec<_> = parse(&fitted(&report, 65_000))
        .diff
        .iter()
        .map(|line| line.1)
        .collect();
    assert_eq!(folded, [false, false, true, true, false]);
}

#[test]
fn a_huge_item_costs_the_others_nothing() {
    for huge in ["x".repeat(5 << 20), "line\n".repeat(50_000)] {
        let forcing = Edit {
            forces_replacement: true,
            ..change("zone", "1", "2")
        };
        let fitted = fitted(
            &single(vec![
                item(
                    Facet::Replace,
                    ["a.huge"],
                    vec![
                        change("data", "1", &huge),
                        change("size", "3", "4"),
                        forcing,
                    ],
                ),
                item(
                    Facet::Update,
                    (0..5000).map(|n| format!("a.many[{n}]")),
                    vec![change("tag", "7", "8")],
                ),
                item(Facet::Create, ["a.small"], vec![change("port", "5", "6")]),
            ]),
            20_000,
        );
        for kept in [
            "zone: 1 -> 2  # forces",
            "size: 3 -> 4",
            "tag: 7 -> 8",
            "port: 5 -> 6",
            "Shortened",
        ] {
            assert!(fitted.contains(kept), "{kept}");
        }
    }
}

#[test]
fn the_least_dangerous_goes_first_and_is_counted() {
    let many = |facet, name| {
        (0..200).map(move |n| {
            item(
                facet,
                [format!("{name}[{n}]")],
                vec![change("size", "1", "2")],
            )
        })
    };
    let report = single(
        many(Facet::Destroy, "a.gone")
            .chain(many(Facet::Create, "a.new"))
            .collect(),
    );
    let roomy = fitted(&report, 9_000);
    let unnamed = 200 - roomy.matches("a.new").count();
    assert_eq!(
        (
            roomy.matches("a.gone").count(),
            roomy.matches("size:").count()
        ),
        (200, 200)
    );
    assert!(
        roomy.contains(&format!("addresses of {unnamed} to create; 200 lines of")),
        "{roomy}"
    );

    let tight = fitted(&report, 2_000);
    let unnamed = 200 - tight.matches("a.gone").count();
    assert!(tight.len() > 1_900 && !tight.contains("size:") && !tight.contains("a.new"));
    assert!(tight.contains(&format!("addresses of {unnamed} to destroy, 200 to create")));
}

#[test]
fn facts_give_way_to_more_destroys() {
    let mut gone = item(
        Facet::Destroy,
        (0..100).map(|n| format!("a.gone[{n}]")),
        vec![],
    );
    gone.subjects
        .iter_mut()
        .for_each(|subject| subject.facts.push("id = \"vol-0123456789\"".into()));
    let fitted = fitted(&single(vec![gone]), 2_000);
    assert_eq!(fitted.matches("a.gone").count(), 100);
    assert!(fitted.contains("Not shown: the attributes beside addresses."));
}

#[test]
fn of_500_plans_the_dangerous_one_is_shown() {
    let facet = |n| {
        if n == 499 {
            Facet::Destroy
        } else {
            Facet::Update
        }
    };
    let plans = (0..500).map(|n| {
        plan(
            &format!("live/eu-west-1/unit-{n}/tfplan"),
            vec![item(facet(n), ["a.b"], vec![change("x", "1", "2")])],
        )
    });
    let fitted = fitted(&Report::new(plans.collect()), 10_000);
    assert!(
        fitted.contains("| `live/eu-west-1/unit-499/tfplan` | **1** | |")
            && fitted.contains("\n- a.b\n")
    );
    let rest = 501 - parse(&fitted).rows;
    assert!(fitted.contains(&format!("| {rest} more plans | | {rest} |")));
}

#[test]
fn a_failure_and_a_filter_are_always_told() {
    let mut failed = plan("plan", vec![item(Facet::Error, ["plan"], vec![])]);
    failed.items.clear();
    failed.left_out.add(Facet::Destroy, 2);
    let report = Report::new(vec![failed]);
    for printed in [text(&report, 120, false), fitted(&report, 200)] {
        assert!(printed.contains("PLANNING FAILED") && printed.contains("filters: 2 to destroy."));
    }
    assert!(
        markdown(&report, 50)
            .unwrap_err()
            .to_string()
            .contains("can't hold")
    );
}

#[test]
fn text_is_compact_and_hangs_its_wrapped_lines() {
    let report = single(vec![
        item(
            Facet::Replace,
            ["a.b"],
            vec![change(
                "name",
                "\"one two three four\"",
                "\"five six seven eight\"",
            )],
        ),
        item(
            Facet::Update,
            (0..5).map(|n| format!("a.many[{n}]")),
            vec![change("x", "1", "2")],
        ),
    ]);
    insta::assert_snapshot!(text(&report, 44, false), @r#"
    Plan: 1 to replace, 5 to update

    Replace
    -/+ a.b (destroy, then create)
          ~ name: "one two three four"
                -> "five six seven eight"

    Update
      ~ one change, on these 5 resources:
        a.many[0], a.many[1], a.many[2],
        a.many[3], a.many[4]
          ~ x: 1 -> 2
    "#);
    assert!(text(&report, 44, true).contains("\x1b[31m\"one two three four\"\x1b[0m"));
}

fn reports() -> impl Strategy<Value = Report> {
    let words = (
        prop::sample::select(&HOSTILE[..]),
        "[a-c é漢`]{0,30}",
        prop_oneof![9 => Just(1), 1 => 1..60_usize],
    );
    let facet = prop::sample::select(<Facet as clap::ValueEnum>::value_variants());
    let plan = (words, facet)
        .prop_map(|((words, more, times), facet)| hostile(&(more.repeat(times) + words), facet));
    prop::collection::vec(plan, 1..5).prop_map(Report::new)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn markdown_fits_any_limit(report in reports(), limits in prop::collection::vec(0.0..1.0_f64, 6)) {
        let whole = fitted(&report, usize::MAX);
        prop_assert_eq!(&fitted(&report, whole.len()), &whole);
        let limits = limits.iter().map(|part| (part * part * whole.len() as f64) as usize);
        for limit in limits.chain([whole.len() - 1]) {
            if markdown(&report, limit).is_err() {
                prop_assert!(limit < 250);
            } else {
                let shortened = fitted(&report, limit);
                prop_assert!(shortened.contains("Shortened to fit") || shortened.contains("Only the totals"));
            }
        }
    }

    #[test]
    fn text_fits_any_width_and_loses_nothing(report in reports(), width in 30..130_usize) {
        let wrapped = text(&report, width, false);
        // Only a line whose last token is too long for any line may be wider.
        let fits = |line: &str| line.width() <= width || line.trim_end().rsplit_once(' ').is_none_or(|(start, _)| start.trim().width() <= 3 || start.trim_start().contains("  ") || !start.trim().contains(' '));
        prop_assert!(wrapped.lines().all(fits), "{}", wrapped);
        // Addresses that share a line have commas between them.
        let ink = |text: &str| text.replace([' ', '\n', ','], "");
        prop_assert_eq!(ink(&wrapped), ink(&text(&report, 1 << 20, false)));
    }
}
