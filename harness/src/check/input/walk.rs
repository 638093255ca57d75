//! From the paths of a command line to the files, charts and kustomizations in them.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use itertools::Itertools;
use parking_lot::Mutex;

use super::exclude::Excluded;
use super::files::{home, parent, real, repository};
use super::helm;
use super::kustomize::{self, Kustomization};
use crate::host::home::file_name;
use crate::model::Problem;
use crate::spec::is_yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    StandardInput,
    /// A file that the user named.
    Named,
    /// A file in a folder.
    Found,
    /// One in a chart's folder, which the chart may read as a template.
    Beside,
    Chart,
    Kustomization,
    /// A kustomization that another builds on.
    Base,
    /// One that is never built by itself, or whose own file is excluded.
    Component,
}

pub struct Source {
    pub path: PathBuf,
    pub sort: Sort,
    /// The hidden folder that it is in, or itself if it is hidden.
    pub hidden: Option<PathBuf>,
}

impl Source {
    pub fn found(path: PathBuf) -> Self {
        Self { path, sort: Sort::Found, hidden: None }
    }
}

/// A file that a kustomization uses is checked through that, since it may be only a patch. `has_bases` says
/// whether a base is judged by itself too.
pub fn sources(
    paths: &[PathBuf],
    excluded: &Excluded,
    has_bases: bool,
    problems: &mut Vec<Problem>,
) -> Vec<Source> {
    let mut all: Vec<Source> = Vec::new();
    for path in paths {
        let name = file_name(path);
        let own = |path: &Path, sort: Sort| Source { path: path.into(), sort, hidden: None };
        let is_kustomization =
            || kustomize::NAMES.contains(&&*name) && Kustomization::of(parent(path)).is_some();
        if path == "-" {
            all.push(own(path, Sort::StandardInput));
        } else if path.is_dir() {
            // What the user names is checked, even where a pattern would leave out all that is in it.
            let none = Excluded::default();
            let mut found = folder(path, if excluded.has(path) { &none } else { excluded }, true, problems);
            if found.is_empty() && real(path) != real(Path::new(".")) {
                found = folder(path, &none, false, problems);
            }
            all.extend(found);
        } else if path.is_file() && (name == helm::CHART || is_kustomization()) {
            all.extend(of_folder(parent(path), &Excluded::default()).map(|sort| own(parent(path), sort)));
        } else {
            all.push(own(
                path,
                if path.is_file() && name.ends_with(".tgz") { Sort::Chart } else { Sort::Named },
            ));
        }
    }
    // What is named wins over what is found.
    all.sort_by_key(|it| (it.sort != Sort::Named, it.hidden.is_some()));
    let mut all: Vec<Source> =
        all.into_iter().unique_by(|it| (home(&it.path), it.sort == Sort::Kustomization)).collect();
    let built = all.iter().filter(|it| it.sort == Sort::Kustomization && it.hidden.is_none());
    let built: Vec<PathBuf> = built.map(|it| it.path.clone()).collect();
    let reached = Kustomization::reached(&built);
    let mut used: HashSet<PathBuf> = reached.iter().flat_map(Kustomization::uses).collect();
    // A plain file that is built on from another folder is a base too.
    let own_files = |it: &Kustomization| -> (Vec<PathBuf>, Vec<PathBuf>) {
        it.own_files().into_iter().partition(|file| file.starts_with(&it.folder))
    };
    let (inside, outside): (Vec<Vec<PathBuf>>, Vec<Vec<PathBuf>>) =
        reached.iter().filter(|_| has_bases).map(own_files).unzip();
    let inside: HashSet<PathBuf> = inside.into_iter().flatten().collect();
    outside.iter().flatten().filter(|it| !inside.contains(*it)).for_each(|it| _ = used.remove(it));
    // Of a component that nothing here uses, only the whole objects can be judged.
    let components = all.iter().filter(|it| it.sort == Sort::Component);
    used.extend(components.filter_map(|it| Kustomization::of(&it.path)).flat_map(|it| it.parts()));
    if !used.is_empty() {
        all.retain(|it| !(matches!(it.sort, Sort::Found | Sort::Beside) && used.contains(&real(&it.path))));
        let bases =
            all.iter_mut().filter(|it| it.sort == Sort::Kustomization && used.contains(&real(&it.path)));
        bases.for_each(|it| it.sort = Sort::Base);
    }
    all
}

fn of_folder(path: &Path, excluded: &Excluded) -> impl Iterator<Item = Sort> + use<> {
    let chart = path.join(helm::CHART);
    let is_chart = chart.is_file() && !helm::is_library(path) && !excluded.has(&chart);
    let is_built = |it: Kustomization| !it.is_component() && !excluded.has(&it.file);
    let built =
        Kustomization::of(path).map(|it| if is_built(it) { Sort::Kustomization } else { Sort::Component });
    [is_chart.then_some(Sort::Chart), built].into_iter().flatten()
}

fn of_file(path: &Path, is_in_a_chart: bool) -> Option<Sort> {
    let has = |extension: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    if has("tgz") {
        return helm::is_archive(path).then_some(Sort::Chart);
    }
    let is_own = kustomize::NAMES.contains(&&*file_name(path)) && Kustomization::of(parent(path)).is_some();
    ((is_yaml(path) || has("json")) && !is_own).then_some(if is_in_a_chart {
        Sort::Beside
    } else {
        Sort::Found
    })
}

/// Each folder is entered once, however many links lead to it. Links come last, so that it has its own name.
fn folder(root: &Path, excluded: &Excluded, obeys_git: bool, problems: &mut Vec<Problem>) -> Vec<Source> {
    let (mut all, mut charts): (Vec<Source>, HashSet<PathBuf>) = Default::default();
    let entered: Arc<Mutex<HashSet<PathBuf>>> = Arc::default();
    let mut starts = VecDeque::from([root.to_owned()]);
    let mut is_in_hidden = false;
    while let Some(start) = starts.pop_front() {
        if !entered.lock().insert(real(&start)) {
            continue;
        }
        for entry in walk(&start, excluded.clone(), obeys_git, Arc::clone(&entered)) {
            let entry = match entry {
                Ok(entry) => entry,
                // It follows the folder that cannot be listed.
                Err(_) if is_in_hidden => continue,
                Err(error) => {
                    problems.push(Problem::new(format!("cannot search {}: {error}", root.display())));
                    continue;
                }
            };
            let path = entry.path();
            let above = || path.ancestors().take_while(|it| *it != root);
            let hidden = above().filter(|it| file_name(it).starts_with('.')).last().map(PathBuf::from);
            is_in_hidden = hidden.is_some();
            let source = |sort: Sort| Source { path: path.into(), sort, hidden: hidden.clone() };
            if !path.is_dir() {
                // A link that leads nowhere is an error when it is read. A pipe would block.
                let is_read = path.is_file() || (!path.exists() && is_yaml(path));
                let is_in_a_chart = path.ancestors().any(|it| charts.contains(it));
                all.extend(of_file(path, is_in_a_chart).filter(|_| is_read).map(source));
            } else if entry.depth() > 0 && entry.path_is_symlink() {
                starts.push_back(path.into());
            } else {
                charts.extend(path.join(helm::CHART).is_file().then(|| path.into()));
                all.extend(of_folder(path, excluded).map(source));
            }
        }
    }
    all
}

fn walk(
    start: &Path,
    excluded: Excluded,
    obeys_git: bool,
    entered: Arc<Mutex<HashSet<PathBuf>>>,
) -> ignore::Walk {
    let is_wanted = move |entry: &ignore::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_of_chart = |up: usize| {
            let chart = path.ancestors().nth(up).unwrap_or(path);
            path.strip_prefix(chart).is_ok_and(helm::is_own) && chart.join(helm::CHART).is_file()
        };
        let is_passed_over =
            name == ".git" || name == "node_modules" || (path.is_dir() && path.join("CACHEDIR.TAG").exists());
        let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
        !(is_passed_over || is_of_chart(1) || is_of_chart(2) || excluded.has(path))
            && (!is_folder || entered.lock().insert(real(path)))
    };
    // Only what every clone has counts. Outside a repository, nothing above the folder does.
    let is_in_git = repository(&real(start)).is_some();
    let mut builder = WalkBuilder::new(start);
    builder.standard_filters(false).git_ignore(obeys_git).require_git(is_in_git).parents(is_in_git);
    builder.sort_by_file_name(Ord::cmp).filter_entry(is_wanted).build()
}
