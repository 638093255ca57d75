//! A failed case, for someone who did not write it.

use std::collections::HashSet;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::paint::Paint;
use super::snippet::snippet;
use super::text::{block, count, crop, line, pad, seconds};
use crate::model::{BEFORE_ALL_FAILED, CaseReport, Change, ClusterInfo, Failure, Outcome, Phase};

/// The most changes shown of one watch.
const CHANGES: usize = 8;

/// The line that did not hold, the values, a short timeline and how to run the case again. Ends with a line feed.
pub fn failure(case: &CaseReport, cluster: &ClusterInfo, colour: bool) -> String {
    let paint = Paint(colour);
    let attempt = if case.attempt > 1 { format!("attempt {}, ", case.attempt) } else { String::new() };
    let context = format!("({}, {attempt}{})", line(&cluster.with(&case.cluster)), seconds(case.seconds));
    let mut out =
        format!("{} {}  {}\n", paint.tag(case.outcome), paint.bold(line(&case.id)), paint.dim(context));

    let reason = || block(case.reason.as_deref().unwrap_or_default(), 2);
    let Some(failure) = &case.failure else { return out + &reason() };
    out += &failure.source.as_ref().map_or_else(reason, |source| snippet(source, &failure.label, paint));

    let details: String = failure.details.iter().map(|detail| block(detail, 2)).collect();
    let again = match failure.again.as_str() {
        "" => String::new(),
        again => format!("  {} {}\n", paint.bold("again:"), line(again)),
    };
    for part in [details, timeline(case, failure, paint), again] {
        if !part.is_empty() {
            out = out + "\n" + &part;
        }
    }
    out
}

pub(super) fn is_trouble(case: &CaseReport) -> bool {
    matches!(case.outcome, Outcome::Failed | Outcome::Error)
}

/// Whether two attempts of a case, or of one `before-all`, went wrong in the same place, so that one of them tells all.
pub(super) fn is_repeat(earlier: &CaseReport, case: &CaseReport) -> bool {
    let place = |case: &CaseReport| case.failure.as_ref().and_then(|failure| failure.source.clone());
    let same = place(case).map_or(earlier.reason == case.reason, |here| place(earlier) == Some(here));
    let is_shared = earlier.reason == case.reason
        && case.reason.as_ref().is_some_and(|it| it.starts_with(BEFORE_ALL_FAILED));
    (earlier.id == case.id || is_shared) && earlier.outcome == case.outcome && same
}

fn timeline(case: &CaseReport, failure: &Failure, paint: Paint) -> String {
    // What clean-up did to the objects explains nothing.
    let cleanup = case.steps.iter().find(|step| step.phase == Phase::Cleanup);
    let until = cleanup.map_or(f64::INFINITY, |step| step.started);
    let mut out = String::new();
    for watch in &case.watches {
        if !failure.watches.is_empty() && !failure.watches.contains(&watch.name) {
            continue;
        }
        let all: Vec<&Change> =
            case.timeline.iter().filter(|change| change.watch == watch.name && change.at <= until).collect();
        let shown = telling(&all);
        let note = match (all.len(), shown.len()) {
            (0, _) => paint.dim("  (no objects)"),
            (all, shown) if shown < all => paint.dim(format!("  ({shown} of {})", count(all, "change"))),
            _ => String::new(),
        };
        out += &format!("  {}{note}\n", paint.bold(line(&watch.query)));
        let times: Vec<String> = shown.iter().map(|change| format!("+{:.1}s", change.at)).collect();
        let names: Vec<String> = shown.iter().map(|change| crop(&change.object, 48)).collect();
        let widest = |texts: &[String]| texts.iter().map(|text| text.width()).max().unwrap_or(0);
        for ((change, time), name) in shown.iter().zip(&times).zip(&names) {
            let time = paint.dim(format!("{time:>0$}", widest(&times)));
            out += &format!("    {time}  {}  {}\n", pad(name, widest(&names)), crop(&state(change), 140));
        }
    }
    out
}

/// The changes worth the few lines: first each object's last, then the latest of the rest. Oldest first.
fn telling<'a>(changes: &[&'a Change]) -> Vec<&'a Change> {
    let mut seen = HashSet::new();
    let (last, earlier): (Vec<usize>, Vec<usize>) =
        (0..changes.len()).rev().partition(|&index| seen.insert(&changes[index].object));
    last.into_iter().chain(earlier).take(CHANGES).sorted().map(|index| changes[index]).collect()
}

fn state(change: &Change) -> String {
    let node = change.node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
    let detail = change.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
    format!("{}{node}{detail}", change.state)
}
