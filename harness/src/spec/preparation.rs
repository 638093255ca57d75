//! `before-all` and `after-all`. Those of a file are checked, and played, as a case of their own.

use std::collections::HashSet;
use std::sync::Arc;

use super::cases::{declarations, merge};
use super::library::{Files, Layer};
use super::names::{Declaration, Declared};
use super::problems::Problems;
use super::scalars::CaseName;
use super::{Action, Case, Located, Needs, Site, Step, written};

/// That of `layer`, if it has one, with its names. `earlier` are those of the files before it.
pub fn of(
    files: &Files,
    layer: &Layer,
    earlier: &[Case],
    problems: &mut Problems,
) -> Option<(Case, Vec<Declaration>)> {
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
    // The file's other names may lean on what only its cases declare.
    let by_steps = read_by(&case, case.all_steps().into_iter().flat_map(Step::sites));
    case.watches.retain(|name, _| by_steps.contains(name));
    let used = read_by(&case, case.sites().into_iter());
    case.vars.retain(|name, _| used.contains(name));
    let mut names = declarations(&layers, &written, &case.preparations);
    names.retain(|(name, kind)| used.contains(&name.value) || matches!(kind, Declared::Prepared(_)));
    case.vars_from_env.retain(|name, _| used.contains(name));
    case.defined.retain(|name, _| used.contains(name));
    case.all_steps().into_iter().for_each(|step| refuse_unfit(step, problems));
    refuse_overrides(&case, files, &layers, problems);
    Some((case, names))
}

/// The names that these read, also through definitions.
pub fn read_by<'a>(case: &'a Case, sites: impl Iterator<Item = Site<'a>>) -> HashSet<String> {
    sites.flat_map(|site| case.definitions.reach(site.expression)).map(str::to_owned).collect()
}

fn refuse_unfit(step: &Step, problems: &mut Problems) {
    if matches!(
        step.action,
        Action::Disk(_) | Action::Node(_) | Action::Upgrade(_) | Action::Record(_) | Action::Measure(_)
    ) {
        problems.add(
            &step.place,
            format!("`{}` belongs to one case, and not in `before-all` or `after-all`", step.action.key()),
        );
    }
}

/// An importer's value would be dropped in silence.
fn refuse_overrides(case: &Case, files: &Files, seen: &[&Layer], problems: &mut Problems) {
    let importers = files.0.iter().filter(|it| !seen.iter().any(|own| std::ptr::eq(*own, *it)));
    for (name, _) in importers.flat_map(|layer| &layer.written.vars).flat_map(|vars| &vars.0) {
        if case.vars.contains_key(&name.value.0) {
            let message = format!(
                "the `before-all` of {} reads `{}`, and runs once for all who import it",
                case.place.file.name, name.value.0
            );
            problems.help(&name.place, message, Some("change it there, or with `--set`"));
        }
    }
}

impl Case {
    /// The names that a `before-all` gives to its cases, each with its step if it is that step's result.
    pub fn exports(&self) -> Vec<(&Located<String>, Option<&Step>)> {
        let steps = self.steps.iter().flat_map(|step| step.written());
        let of_step = |step| {
            let kept = Step::names(step).take(step.action.binds().len()).map(|name| (name, None));
            kept.chain(step.name.iter().map(move |name| (name, Some(step))))
        };
        steps.flat_map(of_step).collect()
    }

    /// The same for a `before-all` by whichever way its file is imported.
    pub fn path(&self) -> std::path::PathBuf {
        self.place.file.path()
    }
}
