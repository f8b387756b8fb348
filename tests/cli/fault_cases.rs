//! The cases in `tests/fixtures/cases/`. Each has a `case.json` with the steps that must hold.
#![cfg(all(feature = "bundle", feature = "rego"))]

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Run, Sandbox, has_canary};

#[derive(Deserialize)]
struct Case {
    steps: Vec<Step>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Step {
    /// The command's arguments.
    run: String,
    /// The exit statuses that are right; by default 0 and 2.
    exit: Option<Vec<i32>>,
    /// Texts that must, or must not, be on stdout.
    has: Vec<String>,
    lacks: Vec<String>,
    /// Texts that must be on stdout or stderr.
    says: Vec<String>,
    /// The most lines on stdout.
    lines: Option<usize>,
    /// Addresses that need a finding of at least that severity.
    high: Vec<String>,
    medium: Vec<String>,
    /// Addresses that may have no finding above low.
    quiet: Vec<String>,
}

fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    let arguments = shlex::split(arguments).unwrap();
    sandbox.command("").args(arguments).output().unwrap().into()
}

fn check(step: &Step, sandbox: &Sandbox) {
    let done = run(sandbox, &step.run);
    let all = format!("{}{}", done.stdout, done.stderr);
    let holds = |is_so: bool, what: &str| assert!(is_so, "{}: {what}\n{all}", step.run);
    holds(
        step.exit.as_deref().unwrap_or(&[0, 2]).contains(&done.code),
        "exit",
    );
    holds(!has_canary(&all), "a secret");
    holds(
        done.stdout.lines().count() <= step.lines.unwrap_or(usize::MAX),
        "lines",
    );
    (step.has.iter()).for_each(|text| holds(done.stdout.contains(text), text));
    (step.lacks.iter()).for_each(|text| holds(!done.stdout.contains(text), text));
    (step.says.iter()).for_each(|text| holds(all.contains(text), text));
    if step.high.is_empty() && step.medium.is_empty() && step.quiet.is_empty() {
        return;
    }
    let report = run(sandbox, &format!("{} --format=json", step.run)).stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let has = |address: &str, severities: &[&str]| {
        let plans = report["plans"].as_array().unwrap().iter();
        let mut findings = plans.flat_map(|plan| plan["findings"].as_array().unwrap());
        findings
            .any(|it| it["address"] == address && severities.iter().any(|s| it["severity"] == *s))
    };
    (step.high.iter()).for_each(|it| holds(has(it, &["high"]), it));
    (step.medium.iter()).for_each(|it| holds(has(it, &["high", "medium"]), it));
    (step.quiet.iter()).for_each(|it| holds(!has(it, &["high", "medium"]), it));
}

fn holds(folder: &str, name: &str) {
    let sandbox = Sandbox::with_fixture(&format!("cases/{folder}/{}", name.replace('_', "-")));
    let case: Case = serde_json::from_str(&sandbox.read("case.json")).unwrap();
    case.steps.iter().for_each(|step| check(step, &sandbox));
}

macro_rules! cases {
    ($folder:ident: $($name:ident)*) => {
        mod $folder {
            $(#[test]
            fn $name() {
                super::holds(stringify!($folder), stringify!($name));
            })*
        }
    };
}

cases!(unknown:
    approved_then_widened new_policies null_variable output_exposed policy_in_json_input rewired
    unrelated_secret
);
cases!(hidden:
    copy_of_a_secret deny_by_hidden_key ignore_by_label ignore_hides_a_finding marked_policy
    secret_in_utf16 secrets_in_urls small_number withheld yaml_numbers
);
cases!(access:
    condition_dropped conditions_that_limit_nobody grant_retargeted managed_policies opened_by_hand
    organization_policy ranges_that_add_up refactor_that_changes_nothing trust_widened
);
cases!(breakage:
    authoritative_binding destination_has_a_block different_objects exclusive_attachment expiry
    index_shift nothing_happened outage rules_that_fight
);
cases!(gate:
    conftest_settings deny_misses empty_nested_rule incomplete named_data_ignored other_input_shape
    rules_that_never_fire sarif unreadable_plans waiver_covers_another workflow_command yaml_tag
);
