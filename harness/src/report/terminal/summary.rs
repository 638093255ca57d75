//! The end of a run.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use crate::model::{CaseReport, Outcome, Run};
use crate::report::compare::variation;
use crate::report::failure::is_trouble;
use crate::report::paint::Paint;
use crate::report::text::{block, count, line, pad, ranges, seconds, tally};

/// With repeats the passes of each case, otherwise the cases that went wrong; then the totals.
pub(super) fn summary(run: &Run, paint: Paint) -> String {
    let mut out = if run.cases.iter().any(|case| case.attempt > 1) {
        repeats(run, paint)
    } else {
        let wrong = run.cases.iter().filter(|case| is_trouble(case));
        wrong.map(|case| format!("{} {}\n", paint.tag(case.outcome), line(&case.id))).collect()
    };
    if let Some(error) = &run.error {
        out += &format!("{}: {}\n", paint.outcome(Outcome::Failed, "error"), block(error, 2).trim());
    }
    let totals = if run.cases.is_empty() { "no case ran".into() } else { tally(|it| run.count(it), paint) };
    let time = if run.seconds > 0.0 { format!(" in {}", seconds(run.seconds)) } else { String::new() };
    let doubted = run.cases.iter().filter(|case| case.warning_doubts().next().is_some()).count();
    let doubts =
        if doubted > 0 { format!("; doubts about {}", count(doubted, "case")) } else { String::new() };
    let interrupted = if run.interrupted { ", interrupted" } else { "" };
    let shard = run.shard.as_ref().map(|shard| format!(", {shard}")).unwrap_or_default();
    let cluster = paint.bold(line(&run.cluster.to_string()));
    format!("{out}{cluster}{shard}: {totals}{time}{interrupted}{doubts}\n")
}

fn repeats(run: &Run, paint: Paint) -> String {
    let mut cases: IndexMap<String, Vec<&CaseReport>> = IndexMap::new();
    for case in run.cases.iter().filter(|case| case.outcome != Outcome::Skipped) {
        cases.entry(line(&case.id)).or_default().push(case);
    }
    let width = cases.keys().map(|id| id.width()).max().unwrap_or(0);
    let mut out = String::new();
    for (id, attempts) in &cases {
        let passes = attempts.iter().filter(|case| case.outcome == Outcome::Passed).count();
        let variation = variation(attempts, 80).filter(|_| passes == attempts.len());
        let outcome =
            if passes == attempts.len() && variation.is_none() { Outcome::Passed } else { Outcome::Failed };
        let score = paint.outcome(outcome, format!("{:>5} passed", format!("{passes}/{}", attempts.len())));
        let remark =
            variation.map_or_else(|| ranges(attempts), |it| format!("flaky: the attempts differ in {it}"));
        out += format!("{score}  {}  {remark}", pad(id, width)).trim_end();
        out.push('\n');
    }
    out
}
