//! From the paths of a command line to the files, charts and kustomizations in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::files::real;
use super::{helm, kustomize};
use crate::model::Problem;
use crate::spec::{is_passed_over, is_yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    StandardInput,
    /// A file that the user named.
    Named,
    /// A file in a folder.
    Found,
    Chart,
    Kustomization,
}

pub struct Source {
    pub path: PathBuf,
    pub sort: Sort,
    /// The folder of a file; else the path itself.
    pub unit: PathBuf,
    /// The same, from the path that the user named.
    pub part: PathBuf,
}

pub fn sources(paths: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Source> {
    let mut all: Vec<Source> = Vec::new();
    for path in paths {
        let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        let whole =
            |sort: Sort| Source { path: path.clone(), sort, unit: path.clone(), part: PathBuf::new() };
        if path == "-" {
            all.push(whole(Sort::StandardInput));
        } else if path.is_dir() {
            all.extend(folder(path, problems));
        } else if path.is_file() && (name == helm::CHART || kustomize::NAMES.contains(&name)) {
            all.extend(folder(parent(path), problems).into_iter().filter(|it| it.path == parent(path)));
        } else if path.is_file() && name.ends_with(".tgz") {
            all.push(whole(Sort::Chart));
        } else {
            all.push(Source { unit: parent(path).into(), ..whole(Sort::Named) });
        }
    }
    all.into_iter().unique_by(|it| real(&it.path)).collect()
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|it| *it != "").unwrap_or(Path::new("."))
}

/// What a kustomization builds on is checked through it, since its patches may mend that.
fn folder(root: &Path, problems: &mut Vec<Problem>) -> Vec<Source> {
    let (mut all, mut used): (Vec<Source>, HashSet<PathBuf>) = Default::default();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut walk = walk.filter_entry(|entry| {
        entry.depth() == 0 || !(is_passed_over(entry.path()) || entry.file_name() == "node_modules")
    });
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !is_yaml(path)) => continue,
            Err(error) => {
                problems.push(Problem::new(format!("cannot search {}: {error}", root.display())));
                continue;
            }
        };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let sort = if !is_folder {
            let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
            (entry.file_type().is_file() && (is_yaml(path) || is_json)).then_some(Sort::Found)
        } else if path.join(helm::CHART).is_file() {
            walk.skip_current_dir();
            (!helm::is_library(path)).then_some(Sort::Chart)
        } else if let Some(kustomization) = kustomize::Kustomization::of(path) {
            used.extend(kustomization.uses);
            (!kustomization.is_component).then_some(Sort::Kustomization)
        } else {
            None
        };
        let unit = if is_folder { path } else { parent(path) };
        let part: PathBuf = unit.strip_prefix(root).unwrap_or(unit).into();
        all.extend(sort.map(|sort| Source { path: path.into(), sort, unit: unit.into(), part }));
    }
    if !used.is_empty() {
        all.retain(|it| it.path == root || !used.contains(&real(&it.path)));
    }
    all
}
