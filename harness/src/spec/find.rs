//! From what a command line names to scenarios.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;

use super::load::{FileInfo, Loaded, load};
use super::{Folder, Scenario, built_ins, disk, kuttl, parts};
use crate::host::output::aside;
use crate::model::{Problem, did_you_mean};

/// The scenarios that the targets name, with only the cases that they name; no target means every built-in one.
/// Their notices are printed.
pub fn find(targets: &[String]) -> Result<Vec<Scenario>, Vec<Problem>> {
    with_cases(find_with_rules(targets)?)
}

/// As `find`, and also the files that have only rules.
pub fn find_with_rules(targets: &[String]) -> Result<Vec<Scenario>, Vec<Problem>> {
    let mut search = Search::default();
    let all: Vec<_> = built_ins().map(str::to_owned).collect();
    for target in if targets.is_empty() { &all } else { targets } {
        search.target(target);
    }
    let scenarios = search.finish()?;
    scenarios.iter().flat_map(|it| &it.notices).for_each(|text| aside(&format!("notice: {text}")));
    Ok(scenarios)
}

/// The scenarios in these files and folders, whatever the built-in ones are called.
pub fn find_paths(paths: &[PathBuf]) -> Result<Vec<Scenario>, Vec<Problem>> {
    with_cases(find_rules(paths)?)
}

/// A file of rules alone is no test, and must not look like one that passed.
fn with_cases(all: Vec<Scenario>) -> Result<Vec<Scenario>, Vec<Problem>> {
    let (scenarios, rules): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| !it.cases.is_empty());
    let said = rules.iter().map(|it| format!("{} has only rules, and no cases", it.files[0].name));
    if scenarios.is_empty() && !rules.is_empty() {
        let help = "`kubelore lint` tests them, and `kubelore check --rules` asks them";
        return Err(said.map(|text| Problem::new(text).help(help.to_owned())).collect());
    }
    said.for_each(|text| aside(&format!("notice: {text}")));
    Ok(scenarios)
}

/// As `find_paths`, and also the files that have only rules.
pub fn find_rules(paths: &[PathBuf]) -> Result<Vec<Scenario>, Vec<Problem>> {
    let mut search = Search::default();
    for path in paths {
        let found = search.path(path);
        search.choose(&found, None);
    }
    search.finish()
}

/// A scenario that has no file. Its paths are relative to the working directory.
pub fn from_text(name: &str, text: &str) -> Loaded {
    let [name, target, file] = [name; 3].map(str::to_owned);
    load(FileInfo { name, target, file, folder: Folder::Disk(".".into()) }, text.as_bytes())
}

#[derive(Default)]
struct Search {
    /// By a file's real path or a built-in name. A file with mistakes has no scenario.
    files: IndexMap<PathBuf, Option<Scenario>>,
    /// A file's index, and one of its cases.
    chosen: HashSet<(usize, String)>,
    problems: Vec<Problem>,
}

impl Search {
    fn target(&mut self, target: &str) {
        let (source, case) = match target.rsplit_once("::") {
            Some((source, case)) if !Path::new(target).exists() => (source, Some(case)),
            _ => (target, None),
        };
        let found = if let Some(name) = built_ins().find(|name| *name == source) {
            let (file, folder) = (format!("scenarios/{name}/{}", parts::SCENARIO), Folder::BuiltIn(name));
            let bytes = folder.bytes(parts::SCENARIO).unwrap_or_default();
            let origin = FileInfo { name: name.into(), target: name.into(), file, folder };
            vec![self.keep(name.into(), || load(origin, &bytes))]
        } else if source.contains(['/', '.']) || Path::new(source).exists() {
            self.path(Path::new(source))
        } else {
            let files = ["yaml", "yml"].map(|extension| format!("{source}.{extension}"));
            let file = files.iter().find(|file| Path::new(file).exists());
            let help = file
                .map(|file| format!("did you mean `{file}`?"))
                .or_else(|| did_you_mean(source, built_ins()))
                .unwrap_or_else(|| "`kubelore list` names the built-in scenarios".to_owned());
            let message = format!("no built-in scenario, file or folder is named `{source}`");
            return self.problems.push(Problem::new(message).help(help));
        };
        self.choose(&found, case);
    }

    fn choose(&mut self, files: &[usize], wanted: Option<&str>) {
        let cases = files.iter().flat_map(|&index| {
            let cases = self.files[index].iter().flat_map(|scenario| &scenario.cases);
            cases.map(move |case| (index, case.name.clone()))
        });
        let (chosen, others): (Vec<_>, Vec<_>) =
            cases.partition(|(_, name)| wanted.is_none_or(|wanted| wanted == name));
        if let Some(wanted) = wanted.filter(|_| chosen.is_empty() && !others.is_empty()) {
            let names: Vec<_> = others.into_iter().map(|(_, name)| name).collect();
            let help =
                did_you_mean(wanted, &names).unwrap_or_else(|| format!("the cases are {}", names.join(", ")));
            self.problems.push(Problem::new(format!("no case is named `{wanted}`")).help(help));
        }
        self.chosen.extend(chosen);
    }

    fn path(&mut self, path: &Path) -> Vec<usize> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        if !path.is_dir() {
            let path = disk::owner(path).unwrap_or_else(|| path.into());
            return vec![self.keep(real(&path), || disk::file(&path))];
        }
        let found = disk::folder(path, &mut self.problems);
        found.into_iter().map(|(path, loaded)| self.keep(real(&path), || loaded)).collect()
    }

    /// A file counts once, however many targets lead to it.
    fn keep(&mut self, key: PathBuf, load: impl FnOnce() -> Loaded) -> usize {
        let entry = self.files.entry(key);
        let index = entry.index();
        entry.or_insert_with(|| load().map_err(|problems| self.problems.extend(problems)).ok());
        index
    }

    /// KUTTL's suites all have one file name, so each takes its folder's, and as much of the path as tells it apart.
    fn name_suites(&mut self) {
        let ending = |file: &Path, count: usize| {
            let folders = file.ancestors().skip(1).filter_map(Path::file_name).take(count).collect_vec();
            folders.iter().rev().map(|it| it.to_string_lossy()).join(".")
        };
        let (suites, others): (Vec<_>, Vec<_>) = (self.files.iter_mut())
            .filter_map(|(file, scenario)| Some((file, scenario.as_mut()?)))
            .partition(|(_, scenario)| Path::new(&scenario.target).ends_with(kuttl::SUITE));
        let files: Vec<&PathBuf> = suites.iter().map(|(file, _)| *file).collect();
        for (file, suite) in suites {
            let is_free = |(count, name): &(usize, String)| {
                !name.is_empty()
                    && others.iter().all(|(_, other)| other.name != *name)
                    && files.iter().all(|other| *other == file || ending(other, *count) != *name)
            };
            let mut names = (1..file.components().count()).map(|count| (count, ending(file, count)));
            if let Some((_, name)) = names.find(is_free) {
                suite.name = name;
            }
        }
    }

    fn finish(mut self) -> Result<Vec<Scenario>, Vec<Problem>> {
        self.name_suites();
        let (mut scenarios, mut targets) = (Vec::new(), HashMap::new());
        for (index, scenario) in self.files.into_values().enumerate() {
            let Some(mut scenario) = scenario else { continue };
            let has_cases = !scenario.cases.is_empty();
            scenario.cases.retain(|case| self.chosen.contains(&(index, case.name.clone())));
            if has_cases && scenario.cases.is_empty() {
                continue;
            }
            if let Some(first) = targets.insert(scenario.name.clone(), scenario.target.clone()) {
                let message =
                    format!("two scenarios are named `{}`: {first} and {}", scenario.name, scenario.target);
                let help =
                    "a case's id starts with its file's name: rename one, or run them apart".to_owned();
                self.problems.push(Problem::new(message).help(help));
            }
            scenarios.push(scenario);
        }
        if self.problems.is_empty() { Ok(scenarios) } else { Err(self.problems) }
    }
}
