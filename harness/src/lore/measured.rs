//! What the results of the built-in cases say about versions.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value as Json;

use super::results::{self, Results};
use crate::host::parallel;
use crate::model::VersionRequest;
use crate::report::count;
use crate::spec::{Case, Scenario};

/// By the id of a case.
#[derive(Default)]
pub struct Measured(pub BTreeMap<String, Results>);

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
    /// Only what was measured of their present steps.
    pub fn of(scenarios: &[Scenario]) -> Result<Self> {
        let mut all = BTreeMap::new();
        let each = parallel::map(scenarios, results::read);
        for (Scenario { name, .. }, own) in scenarios.iter().zip(each) {
            all.extend(own?.into_iter().map(|(case, results)| (format!("{name}::{case}"), results)));
        }
        Ok(Self(all))
    }

    /// Every one on which a case has run.
    pub fn minors(&self) -> BTreeSet<u32> {
        self.0.values().flat_map(|results| &results.passed).copied().collect()
    }

    /// How many of the cases that apply to the version have passed on it, and how many apply.
    pub fn passes(&self, scenarios: &[Scenario], minor: u32) -> (usize, usize) {
        let all =
            cases(scenarios).filter(|(_, case)| case.versions.may_contain(version(minor))).collect_vec();
        let results = all.iter().filter_map(|(id, _)| self.0.get(id));
        (results.filter(|it| it.passed.contains(&minor)).count(), all.len())
    }

    /// Those that came, or may have come, after the span's first version and by its last. The earliest is first.
    pub fn changes(&self, scenarios: &[Scenario], span: Span) -> Vec<Change> {
        let measured = cases(scenarios).filter_map(|(id, _)| self.0.get_key_value(&id));
        let all = measured.flat_map(|(id, results)| changes(id, results));
        let within = all.filter(|it| it.to.minor > span.from.minor && it.from.minor < span.to.minor);
        within.sorted_by_key(|it| (it.to.minor, it.from.minor)).collect()
    }

    /// Where the span goes beyond what is known.
    pub fn gaps(&self, scenarios: &[Scenario], span: Span) -> Vec<String> {
        let minors = self.minors();
        let gap = |end: VersionRequest| {
            let (passed, all) = self.passes(scenarios, end.minor);
            match all - passed {
                _ if !minors.contains(&end.minor) => Some(format!("nothing was measured on {end}")),
                0 => None,
                n => Some(format!("not measured on {end}: {}", count(n, "case"))),
            }
        };
        [span.from, span.to].into_iter().filter_map(gap).collect()
    }
}

/// Each with its id.
fn cases(scenarios: &[Scenario]) -> impl Iterator<Item = (String, &Case)> {
    scenarios.iter().flat_map(|it| it.cases.iter().map(|case| (format!("{}::{}", it.name, case.name), case)))
}

fn changes(id: &str, results: &Results) -> Vec<Change> {
    type Entry<'a> = (&'a u32, &'a IndexMap<String, Json>);
    let between = |((_, before), (&minor, after)): (Entry, Entry)| {
        let last = results.passed.range(..minor).next_back().copied().unwrap_or(minor);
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
    results.recorded.iter().tuple_windows().flat_map(between).collect()
}
