//! Entries of a baseline that stand for nothing.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use crate::check::Found;
use crate::check::environment::{Environment, Position};
use crate::check::input::home;
use crate::check::rules::Rules;
use crate::check::sift::Baseline;
use crate::model::Finding;

/// Of those whose file was checked, or is gone.
pub fn of_baseline(baseline: &Baseline, found: &[Found], all: &[Environment], rules: &Rules) -> Vec<String> {
    // One that has spread, or has become worse, is reported and so is not gone.
    let reported: HashSet<_> = found
        .iter()
        .map(|it| (it.finding.id(), &it.finding.file, it.finding.line, &it.finding.object))
        .collect();
    let is_reported = |it: &Finding| reported.contains(&(it.id(), &it.file, it.line, &it.object));
    let left = baseline.left().filter(|it| !is_reported(&it.finding)).collect_vec();
    let files = Position::all(all).filter(|_| !left.is_empty()).map(|it| &it.of(all).file).unique();
    let checked: HashSet<PathBuf> = files.map(|it| home(it.as_ref())).collect();
    let names: HashSet<&String> =
        all.iter().filter(|it| !it.manifests.is_empty()).map(|it| &it.name).collect();
    let stale = left.into_iter().filter(|entry| {
        let it = &entry.finding;
        let is_asked = rules.asked.iter().any(|rule| rule.id() == it.id() && !rule.is_about_a_change());
        // Another overlay of the same file may still have it.
        let is_rendered =
            |own: &PathBuf| it.object_file.is_none() && it.environments.len() < 2 && checked.contains(own);
        let is_checked = it.environments.iter().any(|it| names.contains(it))
            && it.environments.iter().all(|it| names.contains(it));
        is_asked
            && entry.files[0]
                .as_ref()
                .is_none_or(|own| is_rendered(own) || (is_checked && checked.contains(own)))
    });
    let told = stale.map(|it| &it.finding).map(|it| format!("{} for {} in {}", it.id(), it.object, it.file));
    told.map(|it| format!("the baseline's entry {it} is stale: it is not found any more")).collect()
}
