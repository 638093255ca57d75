//! Findings as Markdown, for a job's summary or a pull request.

use std::io::{self, Write};

use super::{environments, summary, unproved};
use crate::model::{Finding, Findings, Severity};
use crate::report::markdown::{code, escape, fence, left_out, prose};

/// A summary has a limit of size.
const MOST: usize = 200;

pub fn write(report: &Findings, _: Severity, out: &mut dyn Write) -> io::Result<()> {
    let mut blocks = vec!["# kubelore check".to_owned(), escape(&summary(report))];
    if !report.problems.is_empty() {
        blocks.extend(["## Not checked".to_owned(), fence(&report.problems.join("\n"))]);
    }
    blocks.extend(report.findings.iter().take(MOST).flat_map(|it| finding(it, report)));
    blocks.extend(left_out(report.findings.len(), MOST));
    if !report.not_judged.is_empty() {
        let listed: Vec<String> = report.not_judged.iter().take(MOST).map(ToString::to_string).collect();
        blocks.extend(["## Not judged".to_owned(), fence(&listed.join("\n"))]);
        blocks.extend(left_out(report.not_judged.len(), MOST));
    }
    writeln!(out, "{}", blocks.join("\n\n"))
}

fn finding(it: &Finding, report: &Findings) -> Vec<String> {
    let show = unproved(it).unwrap_or_else(|| format!("Show: {}", code(&it.show)));
    let mut facts = format!("- Fix: {}\n- {show}", prose(&it.fix, code));
    if let Some(proof) = &it.proof {
        let reason = proof.reason.as_ref().map(|it| format!(": {}", escape(it))).unwrap_or_default();
        facts += &format!("\n- Proof: {}{reason}", proof.verdict());
    }
    facts.extend(environments(it, report).map(|names| format!("\n- In: {}", code(&names))));
    let blocks = [
        format!("### {}: {}", it.severity, escape(&it.object.to_string())),
        format!("{}, {}: {}", code(&it.place()), code(&it.id()), prose(&it.message, code)),
        facts,
    ];
    blocks.into_iter().chain(it.proof.iter().filter_map(|proof| proof.diff.as_deref()).map(fence)).collect()
}
