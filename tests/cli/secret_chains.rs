//! Secrets that go through chains of the engines' string functions.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::secret_forms::{
    assert_hidden, assert_hidden_in_diff, change, decoded, gzip, plan, wrapped,
};
use crate::support::Sandbox;

/// As the engines write `{content = text}`: lines in a block, and anything else quoted and folded.
fn yamlencode(text: &str) -> String {
    if text.contains('\n') {
        let lines: String = text.lines().map(|line| format!("  {line}\n")).collect();
        return format!("\"content\": |\n{lines}\"mode\": \"plain\"\n");
    }
    let (mut folded, mut column) = (String::new(), 11);
    for character in json!(text).to_string().chars() {
        column += 1;
        if character == ' ' && column > 80 {
            folded += "\n  ";
            column = 2;
        } else {
            folded.push(character);
        }
    }
    format!("\"content\": {folded}\n\"mode\": \"plain\"\n")
}

const FUNCTIONS: [fn(&str) -> String; 8] = [
    |text| format!("files:\n    {}", text.replace('\n', "\n    ")),
    yamlencode,
    |text| {
        json!({"held": text, "size": 3})
            .to_string()
            .replace('&', "\\u0026")
    },
    |text| format!("#!/bin/sh\nagent join {text}\necho ready\n"),
    |text| format!("run --with {} --quietly", json!(text)),
    gzip,
    |text| STANDARD.encode(text),
    |text| wrapped(&gzip(text), 64, "\n"),
];

/// Each word of it has `CANARY`, so that any part that is left shows.
fn secret(kind: u32, random: &mut TestRng) -> String {
    let mut words = |count: usize, gap: &str| {
        let words: Vec<_> = (0..count)
            .map(|_| format!("CANARY{:04x}", random.next_u32() >> 16))
            .collect();
        words.join(gap)
    };
    match kind {
        0 => words(1, ""),
        1 => words(14, " "),
        2 => format!("{}\n{}\n", words(2, " "), words(3, " ")),
        3 => format!("{}\n\n  {}", words(1, ""), words(2, ": ")),
        _ => words(3, "'&\"%41\\ é"),
    }
}

#[test]
fn no_planted_secret_is_in_any_output() {
    for seed in 0..6 {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let (mut known, mut edits, mut created) =
            (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for index in 0..25 {
            let name = format!("r{index}");
            let kind = random.next_u32() % 5;
            let secrets = [secret(kind, random), secret(kind, random)];
            let chain: Vec<_> = (0..=random.next_u32() % 4)
                .map(|_| FUNCTIONS[random.next_u32() as usize % FUNCTIONS.len()])
                .collect();
            let sides = secrets
                .clone()
                .map(|secret| chain.iter().fold(secret, |text, function| function(&text)));
            assert!(
                sides.iter().all(|side| decoded(side).contains("CANARY")),
                "{sides:?}"
            );
            known.extend_from_slice(
                [&secrets[..1], &secrets[1..], &secrets[..]][random.next_u32() as usize % 3],
            );
            edits.push(change(&name, json!(sides[0]), json!(sides[1])));
            for (changes, side) in created.iter_mut().zip(sides) {
                changes.push(change(&name, Value::Null, json!(side)));
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write("edit", plan(&known, &edits).to_string());
        sandbox.write("a", plan(&[""; 0], &created[0]).to_string());
        sandbox.write("b", plan(&known, &created[1]).to_string());
        for report in [
            assert_hidden(&sandbox, "edit", &[]),
            assert_hidden_in_diff(&sandbox, "a b", &[]),
        ] {
            assert!(report.contains("r24"), "{report}");
        }
    }
}

#[test]
fn no_secret_in_a_recorded_chain_is_in_any_output() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/secret-chains");
    for file in ["plan.bin", "plan.json"] {
        let report = assert_hidden(&sandbox, file, &[]);
        assert!(report.matches("ready").count() >= 5, "{report}");
    }
}
