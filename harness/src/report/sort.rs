//! The sorts of file that kubelore writes, and how an earlier one is known.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use regex::Regex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

/// More than the Markdown and the styles that come before a report's last mark.
const HEAD_BYTES: u64 = 16 << 20;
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

/// Only what tells kubelore's JSON from any other. The rest is passed over as it is read.
#[derive(Deserialize)]
struct Outline {
    format: Option<u32>,
    objects: Option<u64>,
    findings: Option<Vec<IgnoredAny>>,
    runs: Option<Vec<RunOutline>>,
}

#[derive(Deserialize)]
struct RunOutline {
    provider: Option<String>,
    #[serde(default)]
    tool: serde_json::Value,
}

impl Sort {
    /// Whether the file is one of this sort, from this release or an earlier one.
    pub fn is_of(self, path: &Path) -> io::Result<bool> {
        const JUNIT: &str = r#"^<\?xml[^>]*>\s*<testsuites name="kubelore"[^>]*>\s*"#;
        const PAGE: &str = r"^\s*<!doctype html>\s*<html[^>]*>\s*<head>\s*(?:<meta [^>]*>\s*)*";
        let mut file: File = File::open(path)?;
        let mut head: Vec<u8> = Vec::new();
        (&file).take(HEAD_BYTES).read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head);
        let text: &str = head.trim_start_matches(BYTE_ORDER_MARK);
        file.seek(SeekFrom::Start((head.len() - text.len()) as u64))?;
        let starts = |parts: &[&str]| Regex::new(&parts.concat()).expect("it is a pattern").is_match(text);
        let json =
            |holds: fn(Outline) -> bool| text.trim_start().starts_with('{') && read(&file).is_some_and(holds);
        let is_of_check = || starts(&[JUNIT, r#"<testsuite name="kubelore check""#]);
        // Markdown invites notes at its end.
        let last: &str = text.trim_end().lines().next_back().unwrap_or_default();
        let ends = |line: &str| Regex::new(line).expect("it is a pattern").is_match(last);
        Ok(match self {
            Self::RunJson => json(|it| it.format.is_some() && each(it.runs, |run| run.provider.is_some())),
            Self::RunJunit => starts(&[JUNIT]) && !is_of_check(),
            Self::RunMarkdown => {
                starts(&["^# kubelore on "]) && text.contains("\n| Cluster | Result | Time |") && ends(r"^\|")
            }
            Self::RunHtml => {
                starts(&[PAGE, "<title>kubelore on "]) && text.contains("<h1><span>kubelore on</span>")
            }
            Self::FindingsJson => {
                json(|it| it.format.is_some() && it.objects.is_some() && it.findings.is_some())
            }
            Self::FindingsSarif => json(|it| each(it.runs, |run| run.tool["driver"]["name"] == "kubelore")),
            Self::FindingsJunit => is_of_check(),
            Self::FindingsMarkdown => {
                starts(&[r"^# kubelore check\s+[0-9]+ objects?: "])
                    && ends("^(?:[0-9]+ objects?: |- Show: |- Proof: |```|And [0-9]+ more, )")
            }
            Self::SitePage => starts(&[PAGE, SITE_SIGNATURE]),
        })
    }
}

/// In every page of the site.
pub(super) const SITE_SIGNATURE: &str = r#"<meta name="generator" content="kubelore site">"#;

fn read<T: DeserializeOwned>(file: &File) -> Option<T> {
    serde_json::from_reader(BufReader::new(file)).ok()
}

fn each(runs: Option<Vec<RunOutline>>, holds: fn(&RunOutline) -> bool) -> bool {
    runs.is_some_and(|runs| !runs.is_empty() && runs.iter().all(holds))
}
