//! Real plans and states, cut short or with one byte changed: a right result or a clean error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tfjson::{Document, JsonOptions, Options, ReviewOptions, TextOptions};

use crate::support::{entries, golden, zip};

const FILES: [&str; 12] = [
    "terraform-1.15.5/every-action/plan.bin",
    "terraform-1.15.5/shapes-import-identity/plan.bin",
    "terraform-1.15.5/shapes-write-only/plan.bin",
    "terraform-1.15.5/action-triggers/plan.bin",
    "terraform-0.13.7/every-action/plan.bin",
    "tofu-1.11.5/shapes-blocks/plan.bin",
    "terraform-1.15.5/every-action/plan.json",
    "tofu-1.11.5/shapes-blocks/plan.json",
    "terraform-1.15.5/checks-conditions/terraform.tfstate",
    "terraform-1.15.5/state-flatmap/terraform.tfstate",
    "tofu-1.11.5/deposed-objects/terraform.tfstate",
    "tofu-1.11.5/state-outputs/state.json",
];
const OUTPUTS: usize = 6;

#[test]
fn a_sample_of_damage() {
    sweep(Some(6), 12);
}

#[test]
#[ignore = "takes minutes"]
fn every_truncation_and_many_changes() {
    sweep(None, 1000);
}

/// For each file, and for each entry of a plan: this many truncations, or all, and changed bytes.
fn sweep(truncations: Option<usize>, changes: usize) {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |end: usize| random.next_u32() as usize % end;
    let mut totals = Totals::default();
    for name in FILES {
        let mut subject = Subject::new(name, &mut totals);
        let file = std::fs::read(golden(name)).unwrap();
        let is_zip = name.ends_with(".bin");
        let parts = if is_zip { entries(&file) } else { Vec::new() };
        let wholes = parts.iter().map(|(_, bytes)| bytes).enumerate();
        let wholes = wholes.map(|(index, bytes)| (Some(index), bytes));
        for (entry, whole) in wholes.chain([(None, &file)]) {
            let part = entry.map_or("the file", |index| &parts[index].0);
            if whole.is_empty() {
                continue;
            }
            let cuts: Vec<_> = match truncations {
                Some(count) => (0..count).map(|_| (below(whole.len()), 0)).collect(),
                None => (0..whole.len()).map(|at| (at, 0)).collect(),
            };
            let flips = (0..changes).map(|_| (below(whole.len()), 1 + below(255) as u8));
            for (at, flip) in cuts.into_iter().chain(flips) {
                let mut bytes = whole.clone();
                match flip {
                    0 => bytes.truncate(at),
                    _ => bytes[at] ^= flip,
                }
                // Other damage may spell another valid file, which is then rightly shown.
                let is_evident = match part {
                    "the file" if is_zip => true,
                    "the file" | "tfstate" => !is_json(&bytes),
                    _ => false,
                };
                if let Some(index) = entry {
                    let mut parts = parts.clone();
                    parts[index].1 = bytes;
                    bytes = zip(&parts);
                }
                let outcome = catch_unwind(AssertUnwindSafe(|| subject.check(bytes, is_evident)));
                assert!(outcome.is_ok(), "{name}, {part}, byte {at}, xor {flip}");
                *match flip {
                    0 => &mut subject.totals.truncations,
                    _ => &mut subject.totals.changes,
                } += 1;
            }
        }
    }
    println!("{totals:?}");
    assert!(totals.refused > 0 && totals.same > 0 && totals.other > 0);
}

#[derive(Debug, Default)]
struct Totals {
    truncations: usize,
    changes: usize,
    refused: usize,
    same: usize,
    other: usize,
}

struct Subject<'a> {
    options: Options,
    original: Document,
    expected: Vec<Option<Vec<u8>>>,
    turn: usize,
    totals: &'a mut Totals,
}

impl<'a> Subject<'a> {
    fn new(name: &str, totals: &'a mut Totals) -> Self {
        let mut options = Options::default();
        options.schema_sources.clear();
        let schemas = golden(name).with_file_name("schemas.json");
        options
            .schema_files
            .extend(schemas.exists().then_some(schemas));
        options.trust_marks = true;
        let open = || {
            Document::from_bytes("input", std::fs::read(golden(name)).unwrap(), &options).unwrap()
        };
        let (original, copy) = (open(), open());
        let expected: Vec<_> = (0..OUTPUTS)
            .map(|output| print(&copy, &original, output).ok())
            .collect();
        assert!(expected[0].is_some(), "{name}");
        Self {
            options,
            original,
            expected,
            turn: 0,
            totals,
        }
    }

    /// The outputs take turns.
    fn check(&mut self, bytes: Vec<u8>, is_evident: bool) {
        self.turn = (self.turn + 1) % OUTPUTS;
        let printed = Document::from_bytes("input", bytes, &self.options)
            .and_then(|document| print(&document, &self.original, self.turn));
        match printed {
            Err(error) => {
                assert!(error.to_string().starts_with("input: "), "{error}");
                self.totals.refused += 1;
            }
            Ok(text) if Some(&text) == self.expected[self.turn].as_ref() => self.totals.same += 1,
            Ok(text) => {
                assert!(!is_evident, "a damaged file passed for a whole one");
                assert!(self.turn > 1 || is_json(&text));
                self.totals.other += 1;
            }
        }
    }
}

/// The first two outputs are JSON.
fn print(document: &Document, original: &Document, output: usize) -> tfjson::Result<Vec<u8>> {
    let (mut json, mut text) = (JsonOptions::default(), TextOptions::default());
    (json.redact, json.extended, json.stable) = (output == 1, output == 1, output == 1);
    text.redact = output == 3;
    let mut out = Vec::new();
    match output {
        0 | 1 => document.write_json(&mut out, &json),
        4 if original.is_plan() => document
            .compare(original)
            .map(|found| out.extend(found.to_string().bytes())),
        5 if original.is_plan() => document
            .review(&ReviewOptions::default())
            .map(|review| out.extend(review.to_string().bytes())),
        _ => document.write_text(&mut out, &text),
    }
    .inspect_err(|_| assert!(out.is_empty(), "an error left half a result"))?;
    Ok(out)
}

/// Bytes that aren't UTF-8 are let through in strings, as the engines do.
fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(&String::from_utf8_lossy(bytes)).is_ok()
}
