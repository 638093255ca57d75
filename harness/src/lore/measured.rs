//! What the built-in cases recorded on each version on which they passed. `ci/matrix` keeps the file.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::model::VersionRequest;
use crate::report::count;
use crate::spec::{Case, Scenario};

/// By the id of a case.
#[derive(Default, Deserialize)]
pub struct Measured(pub BTreeMap<String, Results>);

#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    /// The minor versions of Kubernetes 1.
    pub passed: BTreeSet<u32>,
    /// What it recorded on one of those, and so on the later ones until the next entry.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub recorded: BTreeMap<u32, IndexMap<String, Json>>,
    /// Those of its scenario that appeared in a run.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub symptoms: BTreeSet<String>,
}

/// `1.29..1.34`.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub from: VersionRequest,
    pub to: VersionRequest,
}

impl FromStr for Span {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (from, to) = text.split_once("..").context("write two versions, such as 1.29..1.34")?;
        let span = Self { from: from.parse()?, to: to.parse()? };
        ensure!(span.from.major == 1 && span.to.major == 1, "Kubernetes' versions start with 1");
        ensure!(span.from.minor < span.to.minor, "write two minor versions, the older first");
        Ok(span)
    }
}

/// A recorded value that differs between two neighbours among the versions on which its case has run.
#[derive(Debug, Serialize)]
pub struct Change {
    pub case: String,
    pub label: String,
    pub from: Side,
    pub to: Side,
}

#[derive(Debug, Serialize)]
pub struct Side {
    #[serde(rename = "version", serialize_with = "as_version")]
    pub minor: u32,
    pub value: Json,
}

fn as_version<S: serde::Serializer>(minor: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&version(*minor))
}

pub fn version(minor: u32) -> VersionRequest {
    VersionRequest { major: 1, minor, patch: None }
}

impl Change {
    pub fn when(&self) -> String {
        match (version(self.from.minor + 1), version(self.to.minor)) {
            (first, last) if first == last => format!("at {last}"),
            (first, last) => format!("in {first} to {last}"),
        }
    }

    pub fn what(&self) -> String {
        format!("{}: {} → {}", self.label, self.from.value, self.to.value)
    }
}

impl Measured {
    pub fn built_in() -> Self {
        serde_json::from_str(include_str!("../../../docs/matrix.json")).expect("a test writes this file")
    }

    /// Every one on which a case has run.
    pub fn minors(&self) -> BTreeSet<u32> {
        self.0.values().flat_map(|results| &results.passed).copied().collect()
    }

    pub fn passed(&self, scenario: &Scenario, case: &Case, minor: u32) -> bool {
        self.0.get(&format!("{}::{}", scenario.name, case.name)).is_some_and(|it| it.passed.contains(&minor))
    }

    /// Those that came, or may have come, after the span's first version and by its last. The earliest is first.
    pub fn changes(&self, scenarios: &[Scenario], span: Span) -> Vec<Change> {
        let ids =
            scenarios.iter().flat_map(|it| it.cases.iter().map(|case| format!("{}::{}", it.name, case.name)));
        let all =
            ids.filter_map(|id| self.0.get_key_value(&id)).flat_map(|(id, results)| results.changes(id));
        let within = all.filter(|it| it.to.minor > span.from.minor && it.from.minor < span.to.minor);
        within.sorted_by_key(|it| (it.to.minor, it.from.minor)).collect()
    }

    /// Where the span goes beyond what is known.
    pub fn gaps(&self, scenarios: &[Scenario], span: Span) -> Vec<String> {
        let minors = self.minors();
        let gap = |end: VersionRequest| {
            let cases = scenarios.iter().flat_map(|it| it.cases.iter().map(move |case| (it, case)));
            let lacking = cases
                .filter(|(it, case)| case.versions.may_contain(end) && !self.passed(it, case, end.minor));
            match lacking.count() {
                _ if !minors.contains(&end.minor) => Some(format!("nothing was measured on {end}")),
                0 => None,
                n => Some(format!("not measured on {end}: {}", count(n, "case"))),
            }
        };
        [span.from, span.to].into_iter().filter_map(gap).collect()
    }
}

impl Results {
    fn changes(&self, id: &str) -> Vec<Change> {
        type Entry<'a> = (&'a u32, &'a IndexMap<String, Json>);
        let between = |((_, before), (&minor, after)): (Entry, Entry)| {
            let last = self.passed.range(..minor).next_back().copied().unwrap_or(minor);
            let side = |minor: u32, values: &IndexMap<String, Json>, label: &str| Side {
                minor,
                value: values.get(label).cloned().unwrap_or_default(),
            };
            let labels =
                before.keys().chain(after.keys()).unique().filter(|it| before.get(*it) != after.get(*it));
            let change = |label: &String| Change {
                case: id.to_owned(),
                label: label.clone(),
                from: side(last, before, label),
                to: side(minor, after, label),
            };
            labels.map(change).collect::<Vec<Change>>()
        };
        self.recorded.iter().tuple_windows().flat_map(between).collect()
    }
}
