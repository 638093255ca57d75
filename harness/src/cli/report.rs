//! `kubelore report`: merge and render saved reports.

use std::path::PathBuf;

use crate::model::{Exit, Problem};
use crate::report::{self, Outputs};

#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore report run.json --html run.html
  kubelore report reports/*.json --markdown matrix.md
  kubelore report new.json --baseline old.json")]
pub struct Args {
    /// Reports written by --json, on any machine
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let outputs = args.outputs.prepare()?;
    let merged = report::merge(&args.reports)?;
    let colour = console::colors_enabled();
    report::print(&match merged.runs.as_slice() {
        [] => return Err(Problem::new("the reports hold no run")),
        [run] => report::transcript(run, colour),
        _ => report::matrix(&merged, colour),
    });
    Ok(outputs.finish(&merged))
}
