//! What `kubelore check` costs.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::bench::{Bench, Cost, percentile, print_growth};

/// Five objects that refer to each other. A tenth of the applications have a pitfall.
const APPLICATION: &str = include_str!("application.yaml");

/// All in one namespace, and with one label in common, which is the worst case for rules over pairs.
fn write(bench: &Bench, objects: usize) -> Result<String> {
    let folder = format!("objects-{objects}");
    fs::create_dir_all(bench.path(&folder))?;
    for number in 0..objects / 5 {
        let strategy = if number % 10 == 0 { "RollingUpdate" } else { "Recreate" };
        let text = APPLICATION.replace("NAME", &format!("app{number}")).replace("STRATEGY", strategy);
        fs::write(bench.path(&format!("{folder}/app{number}.yaml")), text)?;
    }
    Ok(folder)
}

fn median(bench: &Bench, folder: &str) -> Result<Cost> {
    let once = |_| bench.cost(&mut bench.kubelore(&["check", folder, "--fail-on", "error"]));
    let mut costs: Vec<Cost> = (0..5).map(once).collect::<Result<_>>()?;
    let seconds: f64 = percentile(costs.iter().map(|it| it.seconds).collect(), 50);
    Ok(Cost { seconds, ..costs.swap_remove(0) })
}

pub fn check(bench: &Bench) -> Result<()> {
    let checkov =
        which::which("checkov").context("this part needs checkov on the PATH: pip install checkov")?;
    let (thousand, more) = (write(bench, 1000)?, write(bench, 10_000)?);
    let own = median(bench, &thousand)?;
    print_growth("objects to check (1,000 to 10,000)", &own, &median(bench, &more)?);

    let mut other = Command::new(checkov);
    other.args([
        "--framework",
        "kubernetes",
        "--quiet",
        "--compact",
        "--soft-fail",
        "--skip-download",
        "--directory",
    ]);
    let other = bench.cost(other.arg(bench.path(&thousand)).env("CKV_SKIP_PACKAGE_UPDATE_CHECK", "true"))?;
    println!(
        "1,000 objects, against checkov: {:.0} times as fast ({:.2} s, {:.1} s)",
        other.seconds / own.seconds,
        own.seconds,
        other.seconds
    );
    Ok(())
}
