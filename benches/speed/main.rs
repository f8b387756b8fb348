//! The stage and growth benchmarks. `docs/performance.md` says how to run and read them.

mod access;
mod axes;
mod encode;
mod measure;
mod plan;

use std::fs::{self, File};
use std::path::Path;

use axes::AXES;
use measure::{Cost, Inputs, STAGES, measure};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Resources in the plan of the stage benchmark.
const FLEET: usize = 10_000;

/// Ten times the input should cost at most this many times the time and memory.
const MOST_GROWTH: f64 = 12.0;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (flags, words): (Vec<&str>, Vec<&str>) =
        (words.iter().map(String::as_str)).partition(|word| word.starts_with('-'));
    match words[..] {
        ["write", axis, size, directory] => write(axis, size.parse()?, Path::new(directory)),
        ["write", ..] => Err("usage: write AXIS SIZE DIRECTORY".into()),
        ["open"] if flags.is_empty() => open(),
        // `cargo test --all-targets` runs this program too, without the flag.
        _ if !flags.contains(&"--bench") => Ok(()),
        _ => {
            stages(&words)?;
            growth(&words)
        }
    }
}

/// Writes the files that the stages read.
fn write(axis: &str, size: usize, directory: &Path) -> Result<()> {
    let found = AXES.iter().find(|known| known.name == axis);
    let build = found.ok_or(format!("there is no axis {axis}"))?.build;
    fs::create_dir_all(directory)?;
    build(size, 2).write(&directory.join("other.bin"))?;
    let plan = build(size, 1);
    plan.write(&directory.join("plan.bin"))?;
    plan.write_state(&directory.join("state.json"))?;
    plan.write_schemas(&directory.join("schemas.json"))?;
    let mut show = measure::tfjson(directory, "show --json plan.bin");
    let status = show
        .stdout(File::create(directory.join("plan.json"))?)
        .status()?;
    if !status.success() {
        return Err("tfjson could not read the plan".into());
    }
    Ok(())
}

fn open() -> Result<()> {
    tfjson::Document::open("plan.bin", &tfjson::Options::default())?;
    Ok(())
}

/// The name and command line of each row in a group whose name contains one of the filters.
fn rows(group: &str, filters: &[&str]) -> Vec<(String, &'static str)> {
    let rows = STAGES
        .iter()
        .map(|(stage, line)| (format!("{group}/{stage}"), *line));
    rows.filter(|(name, _)| filters.is_empty() || filters.iter().any(|part| name.contains(part)))
        .collect()
}

fn columns(cost: &Cost) -> String {
    let (time, memory) = (cost.cpu.as_secs_f64() * 1e3, cost.peak_bytes as f64 / 1e6);
    format!("{time:8.1} ms {memory:6.1} MB")
}

fn stages(filters: &[&str]) -> Result<()> {
    let rows = rows("stages", filters);
    if !rows.is_empty() {
        println!("CPU time and peak memory for {FLEET} resources");
        let inputs = Inputs::new("resources", FLEET)?;
        for (name, line) in rows {
            let [cost] = measure(line, [&inputs], &[0, 0, 0])?;
            println!("{name:38}{}", columns(&cost));
        }
    }
    Ok(())
}

fn growth(filters: &[&str]) -> Result<()> {
    for axis in AXES {
        let rows = rows(&format!("growth/{}", axis.name), filters);
        if rows.is_empty() {
            continue;
        }
        let sizes = [axis.size, 10 * axis.size];
        println!(
            "\n{:38}{:21}{:21}    time  memory  output",
            "size", sizes[0], sizes[1]
        );
        let [small, large] = sizes.map(|size| Inputs::new(axis.name, size));
        let (small, large) = (small?, large?);
        for (name, line) in rows {
            let [small, large] = measure(line, [&small, &large], &[0, 0, 1, 0, 0])?;
            let time = large.cpu.div_duration_f64(small.cpu);
            let memory = large.peak_bytes as f64 / small.peak_bytes as f64;
            let output = large.output_bytes as f64 / small.output_bytes.max(1) as f64;
            let flag = if time.max(memory) > MOST_GROWTH {
                " !"
            } else {
                ""
            };
            let costs = columns(&small) + &columns(&large);
            println!("{name:38}{costs}{time:7.1}x{memory:7.1}x{output:7.1}x{flag}");
        }
    }
    Ok(())
}
