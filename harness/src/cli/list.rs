//! `kubelore list`: scenarios and their cases, a line each.

use console::{Term, measure_text_width, style};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::lore::{Measured, Span};
use crate::model::Problem;
use crate::plan::Filter;
use crate::report::text::{crop, pad};
use crate::report::{aside, count, plain};
use crate::spec::{self, Case, Scenario};

/// List the built-in scenarios, or your own
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore list
  kubelore list rollout-status
  kubelore list --tag storage
  kubelore list --changed 1.29..1.34
  kubelore list tests/scenarios --json")]
pub struct Args {
    /// Built-in scenarios, files or folders, whose cases are then listed
    #[arg(value_name = "NAME|PATH")]
    targets: Vec<String>,
    /// List the cases of every built-in scenario
    #[arg(long)]
    cases: bool,
    /// List the built-in cases whose measured results change between two versions
    #[arg(long, value_name = "FROM..TO")]
    changed: Option<Span>,
    #[command(flatten)]
    filter: Filter,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<String, Vec<Problem>> {
    let scenarios = args.filter.narrow(spec::find(&args.targets)?)?;
    if let Some(span) = args.changed {
        return changed(&scenarios, span, args.json);
    }
    Ok(if args.json {
        format!("{:#}\n", json!({"scenarios": scenarios.iter().map(describe).collect::<Value>()}))
    } else if args.cases || !args.targets.is_empty() {
        cases(&scenarios)
    } else if let Some((_, width)) = Term::stdout().size_checked() {
        by_area(&scenarios, width.into())
    } else {
        let row = |it: &Scenario| [it.name.clone(), count(it.cases.len(), "case"), it.info.title.clone()];
        table(scenarios.iter().map(row))
    })
}

/// For a terminal of this width.
fn by_area(scenarios: &[Scenario], width: usize) -> String {
    let names = scenarios.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let line = |it: &Scenario| {
        format!("  {:names$}  {}\n", it.name, crop(&it.info.title, width.saturating_sub(names + 4).max(20)))
    };
    let areas = scenarios.iter().into_group_map_by(|it| it.area().unwrap_or_default());
    let section =
        |area: &&str| format!("{}\n{}", style(area).bold(), areas[area].iter().copied().map(line).join(""));
    areas.keys().sorted().map(section).join("\n")
}

fn changed(scenarios: &[Scenario], span: Span, as_json: bool) -> Result<String, Vec<Problem>> {
    if let Some(own) = scenarios.iter().find(|it| !it.folder().is_built_in()) {
        let help = format!("`kubelore matrix --k8s {},{}` runs your own on both", span.from, span.to);
        let problem = Problem::new(format!("{} is not built in, so it was never measured", own.target));
        return Err(problem.help(help).into());
    }
    let measured = Measured::of(scenarios).map_err(Problem::of)?;
    measured.gaps(scenarios, span).iter().for_each(|gap| aside(gap));
    let changes = measured.changes(scenarios, span);
    if as_json {
        return Ok(format!("{:#}\n", json!({"changes": changes})));
    } else if changes.is_empty() {
        aside(&format!("no measured result changes between {} and {}", span.from, span.to));
    }
    Ok(table(changes.iter().map(|it| [it.case.clone(), it.when(), it.what()])))
}

/// Each case's id, role and title, and the versions that it is limited to.
pub fn cases(scenarios: &[Scenario]) -> String {
    let row = |scenario: &Scenario, case: &Case| {
        let versions = range(case).map(|range| format!("({range})"));
        let words: Vec<_> = case.title.iter().cloned().chain(versions).collect();
        [format!("{}::{}", scenario.name, case.name), case.role.to_string(), words.join(" ")]
    };
    table(scenarios.iter().flat_map(|scenario| scenario.cases.iter().map(move |case| row(scenario, case))))
}

fn range(case: &Case) -> Option<String> {
    Some(case.versions.to_string()).filter(|range| !range.is_empty())
}

fn table(rows: impl Iterator<Item = [String; 3]>) -> String {
    let rows = rows.map(|row| row.map(|cell| plain(&cell).into_owned())).collect_vec();
    let widths = [0, 1].map(|at| rows.iter().map(|row| measure_text_width(&row[at])).max().unwrap_or(0));
    let line = |[first, second, rest]: &[String; 3]| {
        format!("{}  {}  {rest}", pad(first, widths[0]), pad(second, widths[1])).trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn describe(scenario: &Scenario) -> Value {
    let case = |case: &Case| {
        json!({
            "id": format!("{}::{}", scenario.name, case.name),
            "target": format!("{}::{}", scenario.target, case.name),
            "role": case.role,
            "tags": case.tags,
            "title": case.title,
            "versions": range(case),
            "needs": {"workers": case.needs.workers, "locks": case.needs.locks, "alone": case.needs.alone, "features": case.needs.features, "pod_security": case.needs.pod_security},
            "cluster": case.cluster,
            "upgrades": case.upgrades(),
        })
    };
    json!({
        "name": scenario.name,
        "title": scenario.info.title,
        "sources": scenario.info.sources,
        "tags": scenario.tags,
        "level": scenario.info.level,
        "exercise": scenario.exercise.as_ref().map(|it| &it.title),
        "symptoms": scenario.symptoms,
        "cases": scenario.cases.iter().map(case).collect::<Value>(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_terminal_each_scenario_has_one_line_under_its_area() {
        let scenarios = spec::find(&[]).unwrap();
        let listed = console::strip_ansi_codes(&by_area(&scenarios, 80)).into_owned();
        assert!(listed.lines().all(|line| measure_text_width(line) <= 80));
        assert_eq!(listed.lines().filter(|line| line.starts_with("  ")).count(), scenarios.len());
        let storage = listed.split("\n\n").find(|area| area.starts_with("storage\n")).unwrap();
        assert!(storage.contains("rwo-rolling-update") && !storage.contains("job-sidecar"));
    }
}
