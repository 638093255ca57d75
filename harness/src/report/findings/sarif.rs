//! SARIF 2.1.0, for code scanning.

use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::unproved;
use crate::host::home::short_hash;
use crate::model::{Edit, Finding, Findings, Replacement, Severity};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &Findings, _: Severity, out: &mut dyn Write) -> io::Result<()> {
    // GitHub would raise an alert for a suppressed result too, so the silenced and the known are left out.
    let rules = report.findings.iter().unique_by(|it| it.id()).map(|it| {
        let help = unproved(it).unwrap_or_else(|| format!("See it happen: {}", it.show));
        json!({"id": it.id(), "shortDescription": message(&it.title), "help": message(&help)})
    });
    let problems = report.problems.iter().map(|text| json!({"level": "error", "message": message(text)}));
    let mut seen: HashMap<String, usize> = HashMap::new();
    let results = report.findings.iter().map(|it| {
        let hash = short_hash(json!(it.identity()).to_string());
        let number = *seen.entry(hash.clone()).and_modify(|it| *it += 1).or_insert(1);
        result(it, &hash, number)
    });
    let run = json!({
        "tool": {"driver": {"name": "kubelore", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Json>()}},
        "invocations": [{"executionSuccessful": report.problems.is_empty(), "toolExecutionNotifications": problems.collect::<Json>()}],
        "columnKind": "utf16CodeUnits",
        "results": results.collect::<Json>(),
    });
    writeln!(
        out,
        "{:#}",
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
    )
}

/// Brackets would start a link, and a single brace a placeholder.
fn message(text: &str) -> Json {
    json!({"text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")})
}

/// `number` counts the findings whose identity has this `hash`.
fn result(it: &Finding, hash: &str, number: usize) -> Json {
    let proof = it.proof.as_ref().map(|proof| format!("Proof: {}", proof.verdict())).or(unproved(it));
    let proof = proof.map(|line| format!("\n{line}")).unwrap_or_default();
    let mut result = json!({
        "ruleId": it.id(),
        "level": it.severity,
        "message": message(&format!("{}: {}\nFix: {}{proof}", it.object, it.message, it.fix)),
        "locations": [{
            // Code scanning needs a line, even for a chart's template.
            "physicalLocation": {"artifactLocation": {"uri": uri(&it.file)}, "region": {"startLine": it.line.unwrap_or(1)}},
            "logicalLocations": [{"fullyQualifiedName": it.object.to_string()}],
        }],
        // GitHub reads only the first. Without it, an edit near the line would open a new alert.
        "partialFingerprints": {"primaryLocationLineHash": format!("{hash}:{number}"), "kubelore/v1": hash},
    });
    if let Some(edit) = it.edit.as_ref().filter(|it| !it.replacements.is_empty()) {
        result["fixes"] = json!([fix(edit, &it.fix)]);
    }
    result
}

fn uri(file: &str) -> String {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(file, IN_A_PATH))
}

fn fix(edit: &Edit, words: &str) -> Json {
    let replacement = |Replacement { start, end, text, .. }: &Replacement| {
        let region = json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
        json!({"deletedRegion": region, "insertedContent": {"text": text}})
    };
    let changes = edit.replacements.iter().map(|it| &it.file).unique().map(|file| {
        let own = edit.replacements.iter().filter(|it| it.file == *file);
        json!({"artifactLocation": {"uri": uri(file)}, "replacements": own.map(replacement).collect::<Json>()})
    });
    let description = message(&format!("{words} ({} edit)", edit.safety));
    json!({"description": description, "artifactChanges": changes.collect::<Json>()})
}
