//! `kubelore lint`: every mistake in every file, without a cluster.

use itertools::Itertools;

use crate::check::{foreign_kinds, hold_to_cases, hold_to_near_misses, hold_to_schema};
use crate::model::Problem;
use crate::report::{aside, count, plain};
use crate::spec::{self, Scenario};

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
    let scenarios = spec::find_with_rules(&args.targets)?;
    let broken: Vec<Problem> = scenarios.iter().flat_map(mistakes).collect();
    if !broken.is_empty() {
        return Err(broken);
    }
    let rules = scenarios.iter().flat_map(|it| &it.rules).collect_vec();
    for kind in rules.iter().flat_map(|it| foreign_kinds(it)).unique() {
        aside(&plain(&format!(
            "notice: {kind} is no kind of Kubernetes' own, so its fields are not checked"
        )));
    }
    let total = |of: fn(&Scenario) -> usize| scenarios.iter().map(of).sum::<usize>();
    let mut counts = vec![count(scenarios.len(), "scenario"), count(total(|it| it.cases.len()), "case")];
    counts.extend((!rules.is_empty()).then(|| count(rules.len(), "rule")));
    let unproved = rules.iter().filter(|it| it.pitfall.is_none()).count();
    counts.extend((unproved > 0).then(|| format!("{unproved} unproved")));
    Ok(format!("ok: {}\n", counts.join(", ")))
}

fn mistakes(scenario: &Scenario) -> Vec<Problem> {
    let fields = scenario.rules.iter().flat_map(|it| hold_to_schema(it)).collect();
    [
        scenario.doubts(),
        fields,
        hold_to_cases(scenario),
        hold_to_near_misses(scenario),
        crate::prove::mistakes(scenario),
    ]
    .concat()
}
