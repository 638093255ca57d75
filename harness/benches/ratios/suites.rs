//! What whole commands cost.

use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::bench::{Bench, Cost, percentile, print_growth};

pub const FIVE: [&str; 5] =
    ["port-patching", "rwo-rolling-update", "anti-affinity", "rollout-status", "image-drift"];

pub fn lint(bench: &Bench) -> Result<()> {
    bench.cost(&mut bench.kubelore(&["new", "sample"]))?;
    let sample = walkdir::WalkDir::new(bench.path(""))
        .into_iter()
        .flatten()
        .find(|entry| entry.file_name() == "sample.yaml");
    let sample = sample.ok_or_else(|| anyhow::anyhow!("`kubelore new` wrote no sample.yaml"))?.into_path();
    let lint = |files: usize| -> Result<Cost> {
        for copy in 1..files {
            fs::copy(&sample, sample.with_file_name(format!("sample-{copy}.yaml")))?;
        }
        bench.cost(bench.kubelore(&["lint"]).args(sample.parent()))
    };
    print_growth("files to lint (100 to 1,000)", &lint(100)?, &lint(1000)?);
    Ok(())
}

fn one_step_cases(count: usize) -> Json {
    let case =
        |number: usize| json!({"name": format!("case-{number}"), "steps": [{"expect": "account != null"}]});
    json!({"watch": {"account": "serviceaccount/default"}, "cases": (0..count).map(case).collect::<Json>()})
}

pub fn one_step(bench: &Bench) -> Result<()> {
    let mut case = bench.scenario(one_step_cases(1))?;
    let mut get = Command::new(bench.find("cache", "kubectl")?);
    get.env("KUBECONFIG", bench.kubeconfig()?)
        .args(["get", "serviceaccount/default", "--cache-dir"])
        .arg(bench.path("kubectl"));
    let (mut cases, mut gets) = (Vec::new(), Vec::new());
    for _ in 0..15 {
        cases.push(bench.cost(&mut case)?.seconds);
        gets.push(bench.cost(&mut get)?.seconds);
    }
    let (case, get) = (percentile(cases, 50), percentile(gets, 50));
    println!(
        "a one-step case against one `kubectl get`: {:.1} times ({:.0} ms, {:.0} ms)",
        case / get,
        case * 1e3,
        get * 1e3
    );
    Ok(())
}

pub fn growth(bench: &Bench) -> Result<()> {
    let run = |count: usize| bench.cost(&mut bench.scenario(one_step_cases(count))?);
    print_growth("cases (10 to 100)", &run(10)?, &run(100)?);
    Ok(())
}

pub fn jobs(bench: &Bench) -> Result<()> {
    bench.kubeconfig()?;
    let run = |flags: &[&str]| bench.cost(bench.kubelore(&["run"]).args(FIVE).args(flags));
    let (Cost { seconds: together, megabytes, .. }, in_turn) = (run(&[])?, run(&["--jobs", "1"])?.seconds);
    println!(
        "the five scenarios against `--jobs 1`: {:.1} times as fast ({together:.0} s, {in_turn:.0} s), in {megabytes:.0} MB",
        in_turn / together
    );
    Ok(())
}
