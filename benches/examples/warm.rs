//! Times warm calls for the side-by-side comparison: `warm CALLS GAP_MS` prints each one's
//! milliseconds, and the memory that this host and its waiting processes then hold.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clearings_benches::{Rig, small_input};

#[expect(clippy::print_stdout, reason = "the figures are the program's output")]
fn main() -> Result<()> {
    let argument = |place| std::env::args().nth(place).context("usage: warm CALLS GAP_MS");
    let (calls, gap) = (argument(1)?.parse()?, Duration::from_millis(argument(2)?.parse()?));
    let (rig, mut times) = (Rig::new()?, Vec::with_capacity(calls));
    for _ in 0..calls {
        std::thread::sleep(gap);
        let began = Instant::now();
        rig.call(small_input())?;
        times.push(began.elapsed().as_secs_f64() * 1e3);
    }
    std::thread::sleep(Duration::from_millis(50));
    let idle_kb = family_kb(&std::process::id().to_string())?;
    println!("{}", serde_json::json!({"times": times, "idleKb": idle_kb}));
    Ok(())
}

/// The proportional set size of a process and its descendants, which counts a shared page once.
fn family_kb(id: &str) -> Result<u64> {
    let read = |name: &str| std::fs::read_to_string(format!("/proc/{id}/{name}"));
    let sizes = read("smaps_rollup")?;
    let own =
        sizes.split_whitespace().skip_while(|word| *word != "Pss:").nth(1).context("no Pss")?;
    let children = read(&format!("task/{id}/children"))?;
    Ok(own.parse::<u64>()? + children.split_whitespace().map(family_kb).sum::<Result<u64>>()?)
}
