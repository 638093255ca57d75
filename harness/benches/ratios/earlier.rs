//! This kubelore against an earlier one. Each has a home of its own, and only one has a cluster at a time.

use std::fs;

use anyhow::{Context, Result};

use crate::bench::{Bench, percentile};
use crate::suites::FIVE;

/// Names the earlier program.
const PROGRAM: &str = "KUBELORE_BASELINE_PROGRAM";

fn compare(what: &str, seconds: impl Fn(&Bench) -> Result<f64>) -> Result<()> {
    let Some(program) = std::env::var_os(PROGRAM) else {
        println!("{what}: skipped, since {PROGRAM} names no earlier kubelore");
        return Ok(());
    };
    let program = fs::canonicalize(program).with_context(|| format!("{PROGRAM} names no file"))?;
    let then = seconds(&Bench::of(program)?)?;
    let now = seconds(&Bench::new()?)?;
    println!("{what}, against the earlier program: {:.2} ({now:.1} s, {then:.1} s)", now / then);
    Ok(())
}

/// Each program runs its own built-in scenarios, since the earlier one may not read today's.
pub fn five() -> Result<()> {
    compare("the five scenarios on a warm cluster", |bench| {
        bench.kubeconfig()?;
        Ok(bench.cost(bench.kubelore(&["run"]).args(FIVE))?.seconds)
    })
}

pub fn up() -> Result<()> {
    compare("`cluster up`, with the image built", |bench| {
        bench.cost(&mut bench.kubelore(&["images", "build"]))?;
        let start = |_: u8| -> Result<f64> {
            let seconds = bench.cost(&mut bench.kubelore(&["cluster", "up"]))?.seconds;
            bench.cost(&mut bench.kubelore(&["cluster", "down"])).map(|_| seconds)
        };
        Ok(percentile((0..3).map(start).collect::<Result<_>>()?, 50))
    })
}
