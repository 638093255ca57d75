//! A scenario that is a folder: `scenario.yaml`, with its exercise and its rules in files of their own.

use std::sync::Arc;

use itertools::Itertools;

use super::place::File;
use super::problems::Problems;
use super::{Folder, Place, file, limits};

pub const SCENARIO: &str = "scenario.yaml";
pub const EXERCISE: &str = "exercise.yaml";
pub const RULES: &str = "rules.yaml";

/// Whether the folder has this part. A manifest, a scenario, a library or Prometheus' rules may have its name by chance.
pub fn has(folder: &Folder, part: &str) -> bool {
    let is_other = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes);
        let has_any = |keys: &[&str]| top_keys(&text).any(|key| keys.contains(&key));
        has_any(&["apiVersion", "cases", "kuttl", "groups"])
            || (has_any(&["format", "import", "watch", "define", "vars", "procedures", "before-all"])
                && !has_any(&["detect", "task", "steps", "solved"]))
    };
    folder.has(SCENARIO)
        && folder.has(part)
        && !folder.read_start(part, limits::FILE_BYTES).is_ok_and(is_other)
}

/// Judged by the text alone, however broken its YAML is.
pub fn top_keys(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let at_the_top = lines.filter(|line| line.starts_with(|c: char| !" \t#-".contains(c)));
    at_the_top.map(|line| line.split(':').next().unwrap_or(line).trim())
}

/// That beside `own`, if `own` is a folder's `scenario.yaml`.
pub fn open(own: &Arc<File>, part: &str, problems: &mut Problems) -> Option<Arc<File>> {
    let is_there = own.is_named(SCENARIO) && has(&own.folder, part);
    let opened = is_there.then(|| file::open(part, &Place::start_of(Arc::clone(own)), problems))??;
    Some(Arc::new(File { named_at: None, ..Arc::unwrap_or_clone(opened) }))
}

/// The text of one file that says what a scenario's own file and its parts do.
pub fn joined(files: &[Arc<File>]) -> String {
    let text = |(index, file): (usize, &Arc<File>)| {
        let own = file.text.split_inclusive('\n').filter(|line| !line.starts_with("# yaml-language-server:"));
        match index {
            0 => file.text.clone(),
            _ if file.is_named(EXERCISE) => {
                format!("exercise:\n{}", textwrap::indent(&own.collect::<String>(), "  "))
            }
            _ => own.collect(),
        }
    };
    files.iter().enumerate().map(text).join("\n")
}
