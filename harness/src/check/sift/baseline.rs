//! The findings of an earlier `--json`, each of which stands for one of today's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::check::Found;
use crate::check::input::{Literals, home, real};
use crate::model::{FINDINGS_FORMAT, Finding, Findings, ObjectName, Problem};

/// A rule, an object and a container.
type Key = (String, ObjectName, Option<String>);

#[derive(Default)]
pub struct Baseline {
    entries: Vec<Entry>,
    by_key: HashMap<Key, Vec<usize>>,
    /// Those that its check judged, both by name and `anchored`.
    environments: HashSet<String>,
    /// What a report hides, and so its names lack.
    pub hidden: Literals,
}

pub struct Entry {
    pub finding: Finding,
    /// The object's file, and that of the finding. None for one that is not there any more.
    pub files: [Option<PathBuf>; 2],
    /// Where the object's file was.
    was_at: PathBuf,
    /// Those of the finding, likewise.
    environments: Vec<String>,
    is_taken: bool,
}

/// How well an entry fits, from the best to the worst.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// So that, of two findings in one container, the new one is shown.
    Words,
    Place,
    /// The object's own. The value may be decided elsewhere by now.
    File,
    /// Its file is gone, and one of that name has the finding.
    Moved,
    Renamed,
}

fn keys(finding: &Finding) -> impl Iterator<Item = Key> {
    let names = [&finding.object].into_iter().chain(&finding.other_names);
    names.map(|name| (finding.id(), name.clone(), finding.container.clone()))
}

/// What a Secret has given may be in any of them.
pub fn hide_names(finding: &mut Finding, hidden: &Literals) {
    let names = [&mut finding.object].into_iter().chain(&mut finding.other_names);
    let names = names.flat_map(|it| it.namespace.iter_mut().chain([&mut it.name]));
    names.chain(&mut finding.container).for_each(|it| *it = hidden.hide_parts(it, ""));
}

impl Baseline {
    /// With the findings that its own baseline had.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let refuse = |why: String| {
            let help: String = "`kubelore check --json FILE` writes one".into();
            Problem::new(format!("cannot read the baseline {}: {why}", path.display())).help(help)
        };
        let text = std::fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?;
        let report: Findings = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| refuse(error.to_string()))?;
        if report.format > FINDINGS_FORMAT {
            return Err(refuse(format!("its format is {}, which needs a newer kubelore", report.format)));
        }
        let all = [report.findings, report.known].concat();
        let folder = written_in(path, &all);
        let names: HashMap<&String, String> =
            report.environments.iter().map(|it| (it, anchored(it, &folder))).collect();
        let mut baseline = Self {
            environments: names.values().cloned().chain(report.environments.clone()).collect(),
            ..Self::default()
        };
        for (at, finding) in all.into_iter().enumerate() {
            keys(&finding).for_each(|key| baseline.by_key.entry(key).or_default().push(at));
            let files = [finding.own_file(), &finding.file]
                .map(|it| Some(folder.join(it)).filter(|it| it.exists()).map(|it| home(&it)));
            let own = finding.environments.iter();
            let environments = own.clone().filter_map(|it| names.get(it)).chain(own).cloned().collect();
            let was_at = folder.join(finding.own_file());
            baseline.entries.push(Entry { finding, files, was_at, environments, is_taken: false });
        }
        Ok(baseline)
    }

    /// Those that are new, and those that it has, with no lower severity.
    pub fn split(&mut self, found: Vec<Found>) -> (Vec<Found>, Vec<Found>) {
        let mut is_known = vec![false; found.len()];
        let candidates = found.iter().enumerate().filter_map(|(at, Found { finding, .. })| {
            let keys = Some(self.keys(finding)).filter(|it| !it.is_empty())?;
            Some((at, finding, keys, [finding.own_file(), &finding.file].map(|it| home(Path::new(it)))))
        });
        let candidates = candidates.collect_vec();
        for fit in [Fit::Words, Fit::Place, Fit::File, Fit::Moved, Fit::Renamed] {
            for (index, finding, keys, files) in &candidates {
                if is_known[*index] {
                    continue;
                }
                // An earlier release said it once for each name of the object.
                for key in keys {
                    let own = self.by_key[key]
                        .iter()
                        .find(|&&at| self.entries[at].fits(finding, files, fit, &self.environments));
                    if let Some(&at) = own {
                        (self.entries[at].is_taken, is_known[*index]) = (true, true);
                    }
                }
            }
        }
        let mut is_known = is_known.into_iter();
        found.into_iter().partition(|_| is_known.next() == Some(false))
    }

    /// Those under which it has entries. None if the finding has spread to an environment that was without it.
    fn keys(&self, finding: &Finding) -> Vec<Key> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let mut reported = finding.clone();
        hide_names(&mut reported, &self.hidden);
        let all: Vec<Key> =
            keys(finding).chain(keys(&reported)).unique().filter(|it| self.by_key.contains_key(it)).collect();
        if all.is_empty() || finding.is_of_its_file {
            return all;
        }
        let had = all.iter().flat_map(|key| &self.by_key[key]).flat_map(|&at| &self.entries[at].environments);
        let had: HashSet<&String> = had.collect();
        let seen = |name: &String| {
            self.environments.get(&anchored(name, Path::new("."))).or(self.environments.get(name))
        };
        let has_spread = finding.environments.iter().filter_map(seen).any(|it| !had.contains(it));
        if has_spread { Vec::new() } else { all }
    }

    /// Those whose rule has found nothing for their object and container.
    pub fn left(&self) -> impl Iterator<Item = &Entry> {
        let is_met = |key: Key, own: &Entry| {
            self.by_key[&key]
                .iter()
                .map(|&at| &self.entries[at])
                .any(|it| it.is_taken && it.files == own.files && it.finding.line == own.finding.line)
        };
        self.entries
            .iter()
            .filter(move |own| !own.is_taken && !keys(&own.finding).any(|key| is_met(key, own)))
    }
}

impl Entry {
    fn fits(&self, other: &Finding, files: &[PathBuf; 2], fit: Fit, seen: &HashSet<String>) -> bool {
        let own = &self.finding;
        // A cluster and a pipe are no files.
        let is_in = |at: usize, own: &str, other: &str| {
            self.files[at].as_ref().map_or(own == other, |it| *it == files[at])
        };
        let (is_of_file, is_at_place) =
            (is_in(0, own.own_file(), other.own_file()), is_in(1, &own.file, &other.file));
        // Not into an environment that was there without it.
        let may_have_moved = || {
            let entered = files[0].ancestors().take_while(|it| !self.was_at.starts_with(it));
            let mut entered = entered.filter_map(|it| seen.get(it.to_str()?));
            self.files[0].is_none() && entered.all(|it| self.environments.contains(it))
        };
        let fits = match fit {
            Fit::Words => is_of_file && is_at_place && own.message == other.message,
            Fit::Place => is_of_file && is_at_place,
            Fit::File => is_of_file && (own.object_file.is_none() || self.files[1].is_none()),
            Fit::Moved => may_have_moved() && files[0].file_name() == self.was_at.file_name(),
            Fit::Renamed => may_have_moved(),
        };
        !self.is_taken && own.severity >= other.severity && fits
    }
}

/// An environment's name with its path, if it has one, the same from any working folder.
fn anchored(name: &str, folder: &Path) -> String {
    let (holder, path) = name.split_at(name.find(" of ").map_or(0, |at| at + " of ".len()));
    folder.join(path).canonicalize().map_or(name.to_owned(), |it| format!("{holder}{}", it.display()))
}

/// The working folder of the check that wrote it: that from which most of its paths lead to files.
fn written_in(baseline: &Path, all: &[Finding]) -> PathBuf {
    let (here, beside) = (real(Path::new(".")), real(baseline));
    let files = all.iter().map(Finding::own_file).unique().take(100).collect_vec();
    let folders = here.ancestors().chain(beside.ancestors().skip(1));
    let best = folders.min_by_key(|folder| files.iter().filter(|it| !folder.join(it).exists()).count());
    best.unwrap_or(&here).into()
}
