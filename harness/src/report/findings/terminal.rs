//! Findings for a person to read.

use itertools::Itertools;

use super::{environments, summary};
use crate::model::{Finding, Findings, Outcome, Proof, Severity};
use crate::report::paint::Paint;
use crate::report::text::{at_spaces, block, line};

const WIDTH: usize = 100;
/// Of what is not judged, for each cause, unless that fails the check.
const MOST_NAMED: usize = 3;

pub fn render(report: &Findings, paint: Paint) -> String {
    let width =
        console::Term::stdout().size_checked().map_or(WIDTH, |(_, columns)| WIDTH.min(columns.into()));
    let found = report.findings.iter().map(|it| format!("{}\n", finding(it, report, width, paint)));
    let ended = report.ended.iter().map(|it| {
        format!("{}\n\n", line(&format!("{}: the upgrade ends {} for {}", it.place(), it.id(), it.object)))
    });
    found.chain(ended).chain([not_judged(report, paint), format!("{}\n", summary(report))]).collect()
}

fn not_judged(report: &Findings, paint: Paint) -> String {
    let most = if report.is_strict { usize::MAX } else { MOST_NAMED };
    let each = report.not_judged.chunk_by(|a, b| a.gap == b.gap).flat_map(|all| {
        let more = (all.len() > most)
            .then(|| format!("{} more like that, which --strict or --json lists", all.len() - most));
        all.iter().take(most).map(ToString::to_string).chain(more)
    });
    let lines = each.map(|it| {
        format!("{} {}\n", paint.dim("not judged:"), it.lines().map(|it| line(it.trim())).join(" "))
    });
    lines.chain((!report.not_judged.is_empty()).then(|| "\n".to_owned())).collect()
}

/// A heading, and under it all that is known.
pub fn finding(it: &Finding, report: &Findings, width: usize, paint: Paint) -> String {
    let colour = match it.severity {
        Severity::Error => Outcome::Failed,
        Severity::Warning => Outcome::Error,
        Severity::Note => Outcome::Skipped,
    };
    let (place, severity) = (paint.bold(line(&it.place())), paint.outcome(colour, it.severity));
    let id = paint.dim(format!("[{}]", line(&it.id())));
    let heading = format!("{place}: {severity}: {} {id}\n", line(&it.object.to_string()));
    let labelled = |label: &str, text: &str| {
        let (first, rest) = (format!("  {label}"), " ".repeat(label.len() + 2));
        let options = at_spaces(width).break_words(false).initial_indent(&first).subsequent_indent(&rest);
        let filled = textwrap::fill(&line(text), options);
        let label = if label.is_empty() { String::new() } else { paint.accent(label) };
        format!("  {label}{}\n", &filled[first.len().min(filled.len())..])
    };
    // A command stays on one line, to be copied.
    let command = |label: &str, text: &str| format!("  {}{}\n", paint.accent(label), line(text));
    let mut lines = vec![heading, labelled("", &it.message), labelled("fix:  ", &it.fix)];
    lines.extend(environments(it, report).map(|names| labelled("in:   ", &names)));
    let Some(proof @ Proof { reason, pitfall, fix, diff, saved, .. }) = &it.proof else {
        let (label, text) =
            if it.unproved { ("unproved: ", Finding::UNPROVED) } else { ("show: ", &*it.show) };
        return lines.concat() + &command(label, text);
    };
    let reason = reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
    lines.push(labelled("proof: ", &format!("{}{reason}", proof.verdict())));
    for (label, told) in [("  as it is: ", pitfall), ("  mended:   ", fix)] {
        lines.extend((!told.is_empty()).then(|| labelled(label, &told.join(" "))));
    }
    lines.extend(saved.as_ref().map(|path| command("saved: ", path)));
    lines.extend(diff.as_ref().map(|diff| format!("\n{}", block(diff, 0))));
    lines.concat()
}
