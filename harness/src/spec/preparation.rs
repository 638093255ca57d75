//! `before-all` and `after-all`. Those of a file are checked, and played, as a case of their own.

use std::sync::Arc;

use super::library::{Files, Layer};
use super::merge::{declarations, drop_unread, merge};
use super::names::{Declaration, Names};
use super::problems::Problems;
use super::scalars::CaseName;
use super::{Case, Needs, Step, doubts, manifests, written};

/// That of `layer`, if it has one. `earlier` are those of the files before it.
pub fn of(files: &Files, layer: &Layer, earlier: &[Case], problems: &mut Problems) -> Option<Case> {
    let own = &layer.written;
    let key = ["before-all", "after-all"].iter().find_map(|key| own.keys.get(key))?;
    let written = written::Case {
        name: Some(key.key.holding(CaseName("before-all".into()))),
        steps: own.before_all.clone(),
        ..written::Case::default()
    };
    let layers = files.seen_by(layer);
    let is_seen = |it: &&Case| layers.iter().any(|layer| Arc::ptr_eq(&layer.file, &it.place.file));
    let mut case = Case {
        setup: Vec::new(),
        cleanup: own.after_all.clone().unwrap_or_default(),
        needs: Needs::default(),
        is_preparation: true,
        ..merge(&layers, &written, earlier.iter().filter(is_seen).cloned().collect())?
    };
    let mut names = declarations(&layers, &written, &case.preparations);
    drop_unread(&mut case, &mut names);
    case.all_steps().into_iter().for_each(|step| refuse_unfit(step, problems));
    refuse_overrides(&case, files, &layers, problems);
    Some(checked(case, names, problems))
}

/// Checks steps that run apart from their file's cases, and adds their doubts.
pub fn checked(mut case: Case, names: Vec<Declaration>, problems: &mut Problems) -> Case {
    manifests::check(&case, problems);
    Names::check(std::slice::from_ref(&case), &[names], 0, problems);
    if problems.is_empty() {
        case.doubts = doubts::find(&case);
    }
    case
}

fn refuse_unfit(step: &Step, problems: &mut Problems) {
    let key = step.action.key();
    if ["disk", "node", "upgrade", "record", "measure"].contains(&key) {
        let message = format!("`{key}` belongs to one case, and not in `before-all` or `after-all`");
        problems.add(&step.place, message);
    }
}

/// An importer's value would be dropped in silence.
fn refuse_overrides(case: &Case, files: &Files, seen: &[&Layer], problems: &mut Problems) {
    let importers = files.0.iter().filter(|it| !seen.iter().any(|own| std::ptr::eq(*own, *it)));
    for (name, _) in importers.flat_map(|layer| &layer.written.vars).flat_map(|vars| &vars.0) {
        if case.vars.contains_key(&name.value.0) {
            let (file, var) = (&case.place.file.name, &name.value.0);
            let message =
                format!("the `before-all` of {file} reads `{var}`, and runs once for all who import it");
            problems.advise(&name.place, message, "change it there, or with `--set`");
        }
    }
}
