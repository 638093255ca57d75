//! The sorts of file that kubelore writes, and how an earlier one is known.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::host::home;
use crate::model::text::pattern;
use crate::model::{Findings, Report};

/// More than comes before a report's last mark. Of a file that lacks the marks, no more is read.
const HEAD_BYTES: u64 = 16 << 20;
const SEAL: &str = "<!-- kubelore replaces this file only while it is unedited: ";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Shown as what such a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(super) enum Sort {
    #[strum(to_string = "JSON report of a run")]
    RunJson,
    #[strum(to_string = "JUnit report of a run")]
    RunJunit,
    #[strum(to_string = "Markdown report of a run")]
    RunMarkdown,
    #[strum(to_string = "HTML report of a run")]
    RunHtml,
    #[strum(to_string = "JSON report of `check`")]
    FindingsJson,
    #[strum(to_string = "SARIF report of `check`")]
    FindingsSarif,
    #[strum(to_string = "JUnit report of `check`")]
    FindingsJunit,
    #[strum(to_string = "Markdown report of `check`")]
    FindingsMarkdown,
    #[strum(to_string = "page of this site")]
    SitePage,
}

impl Sort {
    /// Whether the file is one of this sort, from this release or an earlier one.
    pub fn is_of(self, path: &Path) -> io::Result<bool> {
        const JUNIT: &str = r#"^<\?xml[^>]*>\s*<testsuites name="kubelore"[^>]*>\s*"#;
        const PAGE: &str = r"^\s*<!doctype html>\s*<html[^>]*>\s*<head>\s*(?:<meta [^>]*>\s*)*";
        let mut head: Vec<u8> = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head);
        let text = head.trim_start_matches(BYTE_ORDER_MARK);
        let starts = |parts: &[&str]| pattern(&parts.concat()).is_match(text);
        let json = |mark: &str, holds: fn(&Json) -> bool| -> io::Result<bool> {
            Ok(text.trim_start().starts_with('{')
                && text.contains(mark)
                && whole(path)?.is_some_and(|it| holds(&it)))
        };
        let is_of_check = || starts(&[JUNIT, r#"<testsuite name="kubelore check""#]);
        let has_the_form = match self {
            Self::RunJson => json(r#""provider""#, |it| {
                each_run(it, |run| run["provider"].is_string()) && is_just::<Report>(it)
            })?,
            Self::RunJunit => starts(&[JUNIT]) && !is_of_check(),
            Self::RunMarkdown => {
                starts(&["^# kubelore on "]) && text.contains("\n| Cluster | Result | Time |")
            }
            Self::RunHtml => {
                starts(&[PAGE, "<title>kubelore on "]) && text.contains("<h1><span>kubelore on</span>")
            }
            Self::FindingsJson => json(r#""findings""#, is_just::<Findings>)?,
            Self::FindingsSarif => json("kubelore", |it| {
                each_run(it, |run| run["tool"]["driver"]["name"] == "kubelore") && !has_triage(it)
            })?,
            Self::FindingsJunit => is_of_check(),
            Self::FindingsMarkdown => {
                starts(&[r"^# kubelore check\s+(?:[0-9]+ environments?, )?[0-9]+ objects?: "])
            }
            Self::SitePage => starts(&[PAGE, SITE_SIGNATURE]),
        };
        Ok(has_the_form && (!self.is_sealed() || self.is_unedited(&fs::read(path)?)))
    }

    /// Whether such a file ends in a `seal`. People add their notes to these, and JSON has no comments.
    pub fn is_sealed(self) -> bool {
        !matches!(self, Self::RunJson | Self::FindingsJson | Self::FindingsSarif | Self::SitePage)
    }

    fn is_unedited(self, content: &[u8]) -> bool {
        const CLUSTERS: &str =
            r"\n## Clusters\n\n\| Cluster \|.*\n\|:--.*(?:\n\| .* \| [0-9][0-9.hms ]* \|.*\|.*\|.*\|)*$";
        const FINDINGS: &str = concat!(
            r"^# kubelore check\n\n.*(?:\n\n(?:## Not checked|## Not judged|And [0-9]+ more, .*|`{3,}text\n(?s:.*?)\n`{3,}",
            r"|### (?:error|warning|note): .*\n\n.*\n\n- Fix: .*\n- (?:Show|Unproved): .*(?:\n- Proof: .*)?(?:\n- In: .*)?))*$"
        );
        let text = String::from_utf8_lossy(content).replace("\r\n", "\n");
        let text = text.trim_start_matches(BYTE_ORDER_MARK).trim_end();
        if let Some(at) = text.rfind(SEAL) {
            return text[at..] == *seal(&text[..at]).trim();
        }
        // An earlier release wrote no seal, nor does a stream get one. Only the form can tell.
        let has = |form: &str| pattern(form).is_match(text);
        let nothing_follows = |end: &str| text.split_once(end).is_none_or(|(_, rest)| rest.is_empty());
        match self {
            Self::RunMarkdown => has(CLUSTERS),
            Self::FindingsMarkdown => has(FINDINGS),
            Self::RunHtml => nothing_follows("</html>"),
            _ => nothing_follows("</testsuites>"),
        }
    }
}

/// A last line for this text, which is a comment in Markdown, HTML and XML. White space does not count.
pub(super) fn seal(text: &str) -> String {
    let words: String = text.split_whitespace().collect();
    format!("\n{SEAL}{:.16} -->\n", home::sha256(words.as_bytes()))
}

/// In every page of the site.
pub(super) const SITE_SIGNATURE: &str = r#"<meta name="generator" content="kubelore site">"#;

/// Whether a part of a SARIF file has a key that kubelore does not write, such as `suppressions`.
///
/// The keys are listed, and not taken from the writer, since those of every earlier release count too.
fn has_triage(json: &Json) -> bool {
    const KEYS: &str = "$schema version runs tool driver name rules id shortDescription help text invocations \
        executionSuccessful toolExecutionNotifications results ruleId level message locations physicalLocation \
        artifactLocation uri region startLine logicalLocations fullyQualifiedName partialFingerprints \
        primaryLocationLineHash kubelore/v1 columnKind fixes description artifactChanges replacements deletedRegion \
        startColumn endLine endColumn insertedContent";
    match json {
        Json::Object(map) => {
            map.iter().any(|(key, it)| !KEYS.split(' ').any(|own| own == key) || has_triage(it))
        }
        Json::Array(items) => items.iter().any(has_triage),
        _ => false,
    }
}

/// `None` if the file is no JSON.
fn whole(path: &Path) -> io::Result<Option<Json>> {
    let bytes = fs::read(path)?;
    Ok(serde_json::from_slice(bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&bytes)).ok())
}

/// Whether this is a `T` to which nobody has added a key, at any depth.
fn is_just<T: DeserializeOwned + Serialize>(written: &Json) -> bool {
    fn has_more(written: &Json, known: &Json) -> bool {
        match written {
            Json::Object(map) => map.iter().any(|(key, it)| has_more(it, &known[key])),
            Json::Array(items) => items.iter().enumerate().any(|(index, it)| has_more(it, &known[index])),
            // What is empty is left out.
            _ => known.is_null() && ![Json::Null, false.into(), 0.into(), "".into()].contains(written),
        }
    }
    T::deserialize(written).and_then(serde_json::to_value).is_ok_and(|known| !has_more(written, &known))
}

fn each_run(json: &Json, holds: fn(&Json) -> bool) -> bool {
    json["runs"].as_array().is_some_and(|runs| !runs.is_empty() && runs.iter().all(holds))
}
