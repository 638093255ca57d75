//! `exercise`. Each of its three lists of steps is checked, and played, as a case of its own.

use std::sync::Arc;

use super::library::{Files, Layer};
use super::merge::{check_lists, declarations, drop_unread, merge};
use super::problems::Problems;
use super::scalars::{CaseName, one_line};
use super::verb::Steps;
use super::written::{self, WrittenExercise};
use super::{Action, Case, Exercise, preparation};

/// That of the scenario's own file, if it has one.
pub fn of(files: &Files, problems: &mut Problems) -> Option<Exercise> {
    let own: &WrittenExercise = files.own().written.exercise.as_ref()?;
    let layers = files.seen_by(files.own());
    let steps = part(own, "steps", &own.steps, &layers, None, problems)?;
    let mut solved = part(own, "solved", &own.solved, &layers, Some(&steps), problems)?;
    let solution = part(own, "solution", &own.solution, &layers, Some(&steps), problems)?;
    solved.within = own.within.as_ref().map(|span| span.0).or(solved.within);
    if !solved.all_steps().iter().any(|step| step.action.is_assertion()) {
        problems.advise(&solved.place, "`solved` asserts nothing", "add `expect`, `eventually` or `match`");
    }
    for case in [&steps, &solution] {
        let lasting =
            case.all_steps().into_iter().filter(|it| it.action.command().is_some_and(|it| it.background));
        lasting.for_each(|it| problems.add(&it.place, "this program would end before the student begins"));
    }
    let task = own.task.clone()?;
    let title = own.title.as_deref().or_else(|| task.split_inclusive(". ").next()).unwrap_or_default();
    let (title, hints) = (one_line(title), own.hints.clone().unwrap_or_default());
    Some(Exercise { title, task, hints, parts: [steps, solved, solution] })
}

fn part(
    own: &WrittenExercise,
    key: &str,
    steps: &Option<Steps>,
    layers: &[&Layer],
    earlier: Option<&Case>,
    problems: &mut Problems,
) -> Option<Case> {
    let written = written::Case {
        name: Some(own.keys.get(key)?.key.holding(CaseName(key.into()))),
        steps: Some(steps.clone()?),
        needs: own.needs.clone(),
        versions: own.versions.clone(),
        vars: own.vars.clone(),
        watch: own.watch.clone(),
        may_stay_empty: own.may_stay_empty.clone(),
        define: own.define.clone(),
        ..written::Case::default()
    };
    let merged: Case = merge(layers, &written, earlier.into_iter().cloned().collect())?;
    let mut case = Case { setup: Vec::new(), cleanup: Vec::new(), ..merged };
    (case.needs.alone, case.needs.locks) = Default::default();
    if !case.files.iter().any(|file| Arc::ptr_eq(file, &case.place.file)) {
        case.files.push(Arc::clone(&case.place.file));
    }
    let mut names = declarations(layers, &written, &case.preparations);
    check_lists([&written.may_stay_empty, &None], names.iter(), problems);
    drop_unread(&mut case, &mut names);
    for step in case.all_steps() {
        if step.action.runs_alone() || matches!(step.action, Action::Upgrade(_)) {
            let message = format!("an exercise shares its cluster, so it has no `{}`", step.action.key());
            problems.add(&step.place, message);
        }
    }
    Some(preparation::checked(case, names, problems))
}
