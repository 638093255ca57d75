//! `kubelore search`: the built-in scenarios that fit a symptom.

use std::io::{self, Read};

use console::style;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::lore::{Hit, Index};
use crate::model::Problem;
use crate::report::{aside, plain};

const MOST_BYTES: usize = 1 << 20;

/// Find the pitfall behind an error message or a complaint
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore search my config change did nothing
  kubelore search 'Multi-Attach error for volume \"pvc-81a9746b\"'
  kubectl describe pod web-0 | kubelore search -

Words that start with a dash go in quotes with the others, or after --.")]
pub struct Args {
    /// Words or a pasted message; - reads standard input
    #[arg(required = true)]
    words: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<String, Problem> {
    let text = if args.words == ["-"] { standard_input()? } else { args.words.join(" ") };
    if text.trim().is_empty() {
        return Err(Problem::new("there is nothing to search for"));
    }
    let index = Index::built_in();
    let hits = index.search(&plain(&text));
    if args.json {
        let describe = |hit: &Hit| json!({"name": hit.scenario.name, "title": hit.scenario.title, "why": hit.why, "next": next(hit)});
        return Ok(format!("{:#}\n", json!({"hits": hits.iter().map(describe).collect::<Value>()})));
    } else if hits.is_empty() {
        aside("no scenario fits; try the words of an error or an event, or browse `kubelore list`");
    }
    let lines = |hit: &Hit| {
        let name = style(hit.scenario.name).bold();
        format!("{name}  {}\n  {}\n  next: {}\n", hit.scenario.title, hit.why, next(hit))
    };
    Ok(hits.iter().map(lines).join("\n"))
}

fn next(hit: &Hit) -> String {
    format!("kubelore show {}", hit.scenario.name)
}

fn standard_input() -> Result<String, Problem> {
    let mut bytes: Vec<u8> = Vec::new();
    let read = io::stdin().take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Problem::new(format!("cannot read standard input: {error}")))? > MOST_BYTES {
        let help = "give it the lines that tell of the trouble".to_owned();
        return Err(Problem::new("the input is larger than the limit of 1 MiB").help(help));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
