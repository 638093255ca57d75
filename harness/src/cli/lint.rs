//! `kubelore lint`: every mistake in every file, without a cluster.

use crate::model::Problem;
use crate::report::count;
use crate::spec;

/// Check scenario files without a cluster
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore lint
  kubelore lint tests/scenarios my-app.yaml")]
pub struct Args {
    /// Scenario files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    targets: Vec<String>,
}

pub fn run(args: &Args) -> Result<String, Vec<Problem>> {
    let scenarios = spec::find(&args.targets)?;
    let broken: Vec<Problem> = scenarios
        .iter()
        .flat_map(|it| it.doubts().into_iter().chain(crate::check::hold_to_cases(it)))
        .chain(scenarios.iter().flat_map(crate::prove::mistakes))
        .collect();
    if !broken.is_empty() {
        return Err(broken);
    }
    let rules: usize = scenarios.iter().map(|scenario| scenario.rules.len()).sum();
    let rules = if rules == 0 { String::new() } else { format!(", {}", count(rules, "rule")) };
    let cases = scenarios.iter().map(|scenario| scenario.cases.len()).sum();
    Ok(format!("ok: {}, {}{rules}\n", count(scenarios.len(), "scenario"), count(cases, "case")))
}
