//! `kubelore site`: the built-in scenarios as a folder of web pages.

use std::path::PathBuf;

use itertools::Itertools;

use crate::lore::{Change, Index, Measured, Recorded, Span, version};
use crate::model::Problem;
use crate::report::{Article, ArticleCase, Passes, Site, count};
use crate::spec::{self, Case, Scenario};

/// Write the built-in scenarios as a static web site
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore site public    then open public/index.html")]
pub struct Args {
    /// The folder, which is made if need be; other files in it are left alone
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<String, Vec<Problem>> {
    let scenarios = spec::find(&[])?;
    let recordings: Vec<Recorded> = scenarios.iter().map(Recorded::of).try_collect().map_err(Problem::of)?;
    let measured = Measured::of(&scenarios).map_err(Problem::of)?;
    let articles = scenarios.iter().zip(&recordings).map(|(scenario, recorded)| Article {
        name: &scenario.name,
        info: &scenario.info,
        area: scenario.area().unwrap_or_default(),
        symptoms: &scenario.symptoms,
        has_exercise: scenario.exercise.is_some(),
        cases: scenario.cases.iter().map(|it| case(it, recorded)).collect(),
        versions: measured.minors().into_iter().map(|minor| passes(&measured, scenario, minor)).collect(),
        changes: changes(&measured, scenario),
    });
    let site = Site { articles: articles.collect(), search: Index::built_in().tables() };
    site.write(&args.folder).map_err(Problem::of)?;
    let index = args.folder.join("index.html");
    Ok(format!("wrote {}; open {}\n", count(scenarios.len() + 1, "page"), index.display()))
}

fn case<'a>(case: &'a Case, recorded: &'a Recorded) -> ArticleCase<'a> {
    ArticleCase { name: &case.name, role: case.role, recording: recorded.case(&case.name) }
}

fn passes(measured: &Measured, scenario: &Scenario, minor: u32) -> Passes {
    let (passed, applicable) = measured.passes(std::slice::from_ref(scenario), minor);
    Passes { version: version(minor).to_string(), passed, applicable }
}

fn changes(measured: &Measured, scenario: &Scenario) -> Vec<(String, String)> {
    let ever = Span { from: version(0), to: version(u32::MAX) };
    let describe = |change: &Change| (change.when(), format!("{}  {}", change.case, change.what()));
    measured.changes(std::slice::from_ref(scenario), ever).iter().map(describe).collect()
}
