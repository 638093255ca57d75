//! `exercise`. Each of its three lists of steps is checked, and played, as a case of its own.

use std::sync::Arc;

use super::cases::{self, declarations, merge, one_line};
use super::data::Constant;
use super::library::{Files, Layer};
use super::names::{Declared, Names};
use super::preparation::read_by;
use super::problems::Problems;
use super::query::Selection;
use super::read::written;
use super::scalars::{CaseName, Name, Span, Versions};
use super::written::{Named, Steps};
use super::{Action, Case, Cel, Located, Step, manifests, written as format};

written! {
    /// Something broken, for a student to mend with `kubelore practice`.
    #[schemars(rename = "Exercise")]
    WrittenExercise("an exercise", requires ["task", "steps", "solved", "solution"], extensible false) {
        /// The symptom, in one line. The default is the start of `task`.
        "title" title: String,
        /// Markdown: the symptom and the goal, without the cause.
        "task" task: String,
        /// Markdown, shown one at a time.
        "hints" hints: Vec<String>,
        /// Each key overrides the scenario's. An exercise holds no lock, and never runs alone.
        "needs" needs: format::Needs,
        /// Narrows the scenario's range.
        "versions" versions: Located<Versions>,
        /// Constants, merged over the scenario's.
        "vars" vars: Named<Constant>,
        /// Watches, merged over the scenario's.
        "watch" watch: Named<Located<Selection>>,
        /// Further watches that need never hold an object.
        "may-stay-empty" may_stay_empty: Vec<Located<Name>>,
        /// Names for CEL expressions, merged over the scenario's.
        "define" define: Named<Cel>,
        /// Steps that build the broken state. The other two lists read the names that they bind.
        "steps" steps: Steps,
        /// Steps that claim the behaviour that any true remedy gives. The student is told what they `say`.
        "solved" solved: Steps,
        /// The limit for each step of `solved` that has none of its own, and so how long a wrong answer takes.
        "within" within: Span,
        /// Steps that apply one remedy.
        "solution" solution: Steps,
    }
}

#[derive(Clone, Debug)]
pub struct Exercise {
    pub title: String,
    pub task: String,
    pub hints: Vec<String>,
    /// `steps`, `solved` and `solution`.
    pub parts: [Case; 3],
}

/// That of the scenario's own file, if it has one.
pub fn of(files: &Files, problems: &mut Problems) -> Option<Exercise> {
    let own: &WrittenExercise = files.own().written.exercise.as_ref()?;
    let layers = files.seen_by(files.own());
    let steps = part(own, "steps", &own.steps, &layers, None, problems)?;
    let mut solved = part(own, "solved", &own.solved, &layers, Some(&steps), problems)?;
    let solution = part(own, "solution", &own.solution, &layers, Some(&steps), problems)?;
    solved.within = own.within.as_ref().map(|span| span.0).or(solved.within);
    if !solved.all_steps().iter().any(|step| step.action.is_assertion()) {
        problems.help(
            &solved.place,
            "`solved` asserts nothing",
            Some("add `expect`, `eventually` or `match`"),
        );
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
    let written = format::Case {
        name: Some(own.keys.get(key)?.key.holding(CaseName(key.into()))),
        steps: Some(steps.clone()?),
        needs: own.needs.clone(),
        versions: own.versions.clone(),
        vars: own.vars.clone(),
        watch: own.watch.clone(),
        may_stay_empty: own.may_stay_empty.clone(),
        define: own.define.clone(),
        ..format::Case::default()
    };
    let merged: Case = merge(layers, &written, earlier.into_iter().cloned().collect())?;
    let mut case = Case { setup: Vec::new(), cleanup: Vec::new(), ..merged };
    (case.needs.alone, case.needs.locks) = Default::default();
    if !case.files.iter().any(|file| Arc::ptr_eq(file, &case.place.file)) {
        case.files.push(Arc::clone(&case.place.file));
    }
    let mut names = declarations(layers, &written, &case.preparations);
    cases::check_lists([&written.may_stay_empty, &None], names.iter(), problems);

    // The scenario's other names may lean on what only its cases bind.
    let by_steps = read_by(&case, case.all_steps().into_iter().flat_map(Step::sites));
    case.watches.retain(|name, _| by_steps.contains(name));
    let used = read_by(&case, case.sites().into_iter());
    case.vars.retain(|name, _| used.contains(name));
    case.vars_from_env.retain(|name, _| used.contains(name));
    case.defined.retain(|name, _| used.contains(name));
    names.retain(|(name, kind)| used.contains(&name.value) || matches!(kind, Declared::Prepared(_)));

    for step in case.all_steps() {
        if step.action.runs_alone() || matches!(step.action, Action::Upgrade(_)) {
            let message = format!("an exercise shares its cluster, so it has no `{}`", step.action.key());
            problems.add(&step.place, message);
        }
    }
    manifests::check(&case, problems);
    Names::check(std::slice::from_ref(&case), std::slice::from_ref(&names), 0, problems);
    if problems.is_empty() {
        case.doubts = super::doubts::find(&case);
    }
    Some(case)
}
