//! `kubelore show`: a scenario's story, or one case's steps.

use std::sync::Arc;

use console::style;
use itertools::Itertools;

use super::list;
use crate::model::{HIDDEN, Problem};
use crate::report::{self, plain};
use crate::run::Secrets;
use crate::spec::{self, Case, Scenario, Step};

/// Explain a scenario, or the steps of one case
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore show rollout-status
  kubelore show rollout-status::returns-early
  kubelore show rollout-status --yaml")]
pub struct Args {
    /// A built-in scenario, a case's id or a file
    #[arg(required = true, value_name = "NAME|ID|PATH")]
    targets: Vec<String>,
    /// Print it as one file, as it is written, but for the secret values in one of yours
    #[arg(long)]
    yaml: bool,
}

pub fn run(args: &Args) -> Result<String, Vec<Problem>> {
    let show = |scenario: &Scenario| {
        // The built-in files are public, and a copy of one must run.
        if scenario.folder().is_built_in() {
            return if args.yaml { scenario.text() } else { story(scenario) };
        }
        let secrets = Secrets::default();
        secrets.foresee(&scenario.cases);
        secrets.hide(&if args.yaml { scenario.masked_text() } else { story(scenario) })
    };
    Ok(spec::find(&args.targets)?.iter().map(show).join(if args.yaml { "---\n" } else { "\n" }))
}

fn story(scenario: &Scenario) -> String {
    let info = &scenario.info;
    let mut parts = vec![
        style(plain(&info.title)).bold().to_string(),
        plain(&info.about).into_owned(),
        info.level.iter().map(|level| format!("Level: {level}\n")).collect(),
        scenario.symptoms.iter().map(|symptom| format!("Symptom: {}\n", report::line(symptom))).collect(),
        info.sources.iter().map(|source| format!("Source: {}\n", plain(source))).collect(),
        list::cases(std::slice::from_ref(scenario)),
    ];
    if let [case] = &scenario.cases[..] {
        parts.extend(phases(case));
    }
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).join("\n\n") + "\n"
}

fn phases(case: &Case) -> impl Iterator<Item = String> {
    let watches = case.watches.iter().map(|(name, watch)| line(1, name, watch.query.kind.source()));
    let definitions = case.definitions.0.iter().map(|(name, body)| line(1, name, body.text()));
    let vars = case.vars.iter().map(|(name, value)| match case.vars_from_env.get(name) {
        Some(variable) => line(1, name, &format!("${variable}")),
        None if case.secret_vars.contains(name) => line(1, name, HIDDEN),
        None => line(1, name, &case.place.cleared(&value.to_string())),
    });
    let always = case.always.iter().map(|condition| line(1, "always", condition.value.text()));
    let cluster = (!case.cluster.is_empty()).then(|| line(1, "with", &case.cluster.to_string()));
    let sections = [
        ("Cluster", cluster.unwrap_or_default()),
        ("Variables", vars.collect()),
        ("Watches", watches.collect()),
        ("Definitions", definitions.collect()),
        ("Before all", case.preparations.iter().map(|it| steps(&it.steps, 1)).collect()),
        ("Setup", steps(&case.setup, 1)),
        ("Steps", always.chain([steps(&case.steps, 1)]).collect()),
        ("Cleanup", steps(&case.cleanup, 1)),
        ("After all", case.preparations.iter().rev().map(|it| steps(&it.cleanup, 1)).collect()),
    ];
    let written = sections.into_iter().filter(|(_, body): &(_, String)| !body.is_empty());
    written.map(|(heading, body)| format!("{}\n{body}", style(heading).bold()))
}

fn steps(steps: &[Arc<Step>], depth: usize) -> String {
    steps.iter().map(|each| step(each, depth)).collect()
}

fn step(step: &Step, depth: usize) -> String {
    let said =
        step.say.iter().map(|say| format!("{}# {}", "  ".repeat(depth), report::line(say.value.source())));
    let mut out: String = said.map(|said| format!("{}\n", style(said).dim())).collect();
    out += &line(depth, step.action.key(), &step.place.cleared(&step.text));
    let lasting = step.action.lasts().filter(|_| step.action.is_assertion());
    let lasting = lasting.map(|duration| ("for", humantime::format_duration(duration).to_string()));
    let name = step.name.as_ref().map(|name| ("as", name.value.clone()));
    for (key, value) in step.action.options().into_iter().chain(lasting).chain(name) {
        out += &line(depth + 1, key, &step.place.cleared(&value));
    }
    out + &steps(step.action.members(), depth + 1)
}

fn line(depth: usize, key: &str, value: &str) -> String {
    format!("{}{}: {}", "  ".repeat(depth), style(key).cyan(), report::line(value)).trim_end().to_owned()
        + "\n"
}
