//! Reads a scenario file, or finds those in a folder among the other YAML.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use walkdir::WalkDir;

use super::file::{is_passed_over, is_yaml};
use super::load::{FileInfo, Loaded, load};
use super::{Folder, kuttl, library, limits, parts};
use crate::host::home::file_name;
use crate::host::parallel;
use crate::model::text::pattern;
use crate::model::{Problem, did_you_mean};

pub fn file(path: &Path) -> Loaded {
    load(origin(path), &read(path)?)
}

/// In the order of their paths.
pub fn folder(root: &Path, problems: &mut Vec<Problem>) -> Vec<(PathBuf, Loaded)> {
    let (mut paths, known) = (Vec::new(), problems.len());
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_yaml(entry.path()) => {
                paths.push(entry.into_path())
            }
            Ok(_) => {}
            // A link that leads nowhere, or back up, hides no scenario unless it is named like one.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !is_yaml(path)) => {}
            Err(error) => problems.push(Problem::new(format!("cannot search {}: {error}", root.display()))),
        }
    }
    let found: Vec<_> = parallel::map(&paths, |path| scenario(path)).into_iter().flatten().collect();
    if found.is_empty() && problems.len() == known {
        let help = "a scenario is a .yaml or .yml file with `format`, `title` and `cases`".to_owned();
        problems.push(Problem::new(format!("no scenario in {}", root.display())).help(help));
    }
    found
}

fn scenario(path: &Path) -> Option<(PathBuf, Loaded)> {
    let is_named_so = path.ends_with(kuttl::SUITE);
    match read(path) {
        _ if owner(path).is_some() => None,
        Ok(bytes) if !is_named_so && !is_meant_as_scenario(&bytes, is_for_helm(path)) => None,
        read => Some((path.to_owned(), read.and_then(|bytes| load(origin(path), &bytes)))),
    }
}

/// The `scenario.yaml` of which this file is a part.
pub fn owner(path: &Path) -> Option<PathBuf> {
    let part = [parts::EXERCISE, parts::RULES].into_iter().find(|part| path.ends_with(part))?;
    parts::has(&origin(path).folder, part).then(|| path.with_file_name(parts::SCENARIO))
}

/// No more than it takes to tell that the file is too large.
fn read(path: &Path) -> Result<Vec<u8>, Vec<Problem>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        let nearest = did_you_mean(&file_name(path), origin(path).folder.list(""));
        let help = nearest.filter(|_| path.symlink_metadata().is_err());
        vec![Problem::new(format!("cannot read {}: {error}", path.display())).help(help)]
    })
}

fn origin(path: &Path) -> FileInfo {
    let folder = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    let real = path.ends_with(parts::SCENARIO).then(|| folder.canonicalize().ok()).flatten();
    let name = real.as_deref().and_then(Path::file_name).or(path.file_stem());
    FileInfo {
        name: name.unwrap_or_default().to_string_lossy().into_owned(),
        target: path.display().to_string(),
        file: path.strip_prefix(".").unwrap_or(path).display().to_string(),
        folder: Folder::Disk(std::path::absolute(folder).unwrap_or_else(|_| folder.into())),
    }
}

/// A chart's files, and values for one, which may have any keys or none.
fn is_for_helm(path: &Path) -> bool {
    file_name(path).split(['-', '_', '.']).any(|word| word == "values")
        || path.ancestors().skip(1).any(|folder| folder.join("Chart.yaml").is_file())
}

/// Judged by the text alone, so that a scenario is found however broken its YAML is.
fn is_meant_as_scenario(bytes: &[u8], for_helm: bool) -> bool {
    fn key(start: &str, keys: &str, value: &str) -> Regex {
        pattern(&format!(r#"(?mR){start}["']?(?:{keys})["']? *:{value}"#))
    }
    static RULE_KEY: LazyLock<Regex> =
        LazyLock::new(|| key(r"(?:^|[\s{,])", "(detect|severity|when|message|fix)", ""));
    static SIGNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        [
            key("^", "cases", ""),
            key("^", "apiVersion|kind", ""),
            key(r"(?:^|\A\s*\{\s*)", "format", r#" *["']?[0-9]"#),
            key(r"[-\[{,]\s*", "kubectl|expect|eventually|consistently|no-match", ""),
            key("^", "title|about|watch|setup", ""),
        ]
    });
    // Without these, UTF-16 reads as the same keys, and is then refused by name.
    let text = String::from_utf8_lossy(bytes).replace(['\0', '\u{feff}', '\u{fffd}'], "");
    let [cases, manifest, format, step, heading] = SIGNS.each_ref().map(|sign| sign.is_match(&text));
    // Every file of rules has all five keys, so one of them may be mistyped.
    let of_rules = RULE_KEY.captures_iter(&text).map(|it| it.extract::<1>().1).unique();
    let rules = !manifest && of_rules.count() >= 4;
    if library::has_its_keys(parts::top_keys(&text)) {
        return false;
    }
    if for_helm {
        return rules || (cases && (format || step)) || (format && step);
    }
    let is_blank = text.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
    // Of a file that is too large only the start has been read, which may be all comments.
    let unknown = text.trim().is_empty() || (is_blank && bytes.len() > limits::FILE_BYTES);
    let json = || text.contains(r#""cases""#) && text.contains(r#""format""#);
    let draft = || parts::top_keys(&text).any(|key| key == "detect") && text.contains("severity:");
    unknown
        || cases
        || rules
        || (!manifest && (format || step || draft() || json() || (heading && text.contains("steps:"))))
}
