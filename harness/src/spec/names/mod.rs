//! Follows each case in the order that it runs, and keeps track of its names.

mod expressions;

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;

use super::problems::Problems;
use super::scalars::REFUSED;
use super::verb::call::Call;
use super::{Action, Case, Cel, Located, Place, Site, Step};
use crate::model::did_you_mean;

const RESULT: &str = "result";
const RESULT_FIELDS: &[&str] = &["code", "stdout", "stderr"];
const VERSION: Option<&[&str]> = Some(&["major", "minor", "patch"]);
const GIVEN: [(&str, Option<&[&str]>); 4] =
    [("ns", None), ("workers", None), ("registry", None), ("version", VERSION)];
/// The name of kubectl's version, unless a case has a use of its own for it.
pub const KUBECTL: &str = "kubectl";
/// Likewise, that of the scenario's folder.
pub const FOLDER: &str = "folder";

/// Whether every case has this name.
pub fn is_given(name: &str) -> bool {
    [KUBECTL, FOLDER].contains(&name) || GIVEN.iter().any(|(given, _)| *given == name)
}

pub type Declaration = (Located<String>, Declared);

/// What a name stands for.
#[derive(Clone)]
pub enum Declared {
    /// By kubelore, with its fields if it has any.
    Given(Option<&'static [&'static str]>),
    Constant,
    Watch {
        list: bool,
    },
    Definition(Cel),
    Kept,
    /// By a `before-all`, with its fields if it is the result of a step.
    Prepared(Option<&'static [&'static str]>),
    /// Of a step, with its fields unless the step was refused.
    Result(Option<&'static [&'static str]>),
}

pub struct Names<'a> {
    case: &'a Case,
    /// Those that can be read at this point, each with where it was bound.
    bound: IndexMap<&'a str, (Declared, Option<&'a Place>)>,
    /// Those that any case of the file binds at any point.
    anywhere: &'a HashSet<&'a str>,
    problems: &'a mut Problems,
}

impl<'a> Names<'a> {
    /// The last `shared` steps of each case's cleanup are its scenario's.
    pub fn check(cases: &[Case], declared: &[Vec<Declaration>], shared: usize, problems: &mut Problems) {
        let by_steps =
            |case| Case::all_steps(case).into_iter().flat_map(Step::names).map(|name| name.value.as_str());
        let by_steps: HashSet<&str> = cases.iter().flat_map(by_steps).collect();
        let mut anywhere: HashSet<&str> =
            declared.iter().flatten().map(|(name, _)| name.value.as_str()).collect();
        let locals =
            cases.iter().flat_map(Case::all_steps).flat_map(Step::locals).map(|name| name.value.as_str());
        anywhere.extend(by_steps.iter().copied().chain(locals).chain([RESULT]));
        for (case, declared) in cases.iter().zip(declared) {
            let unless_taken =
                [(KUBECTL, VERSION), (FOLDER, None)].into_iter().filter(|(name, _)| !case.binds(name));
            let given = GIVEN.into_iter().chain(unless_taken);
            let bound = given.map(|(name, fields)| (name, (Declared::Given(fields), None))).collect();
            let mut names = Names { case, bound, anywhere: &anywhere, problems };
            names.declare(declared);
            names.steps(&case.setup);
            case.always.iter().for_each(|condition| names.watching(condition, "always", true));
            names.steps(&case.steps);
            let (own, shared) = case.cleanup.split_at(case.cleanup.len() - shared);
            names.steps(own);
            // The scenario's cleanup may undo what only some cases do. In the others the step is skipped.
            let in_shared: Vec<_> =
                shared.iter().flat_map(|step| step.flatten()).flat_map(Step::names).collect();
            for name in by_steps.iter().filter(|name| !in_shared.iter().any(|own| own.value == **name)) {
                names.bound.entry(name).or_insert((Declared::Kept, None));
            }
            names.steps(shared);
        }
    }

    fn declare(&mut self, declared: &'a [Declaration]) {
        for (name, kind) in declared {
            self.bind(&name.value, &name.place, kind.clone());
        }
        self.case.query_holes().into_iter().for_each(|site| self.query(site));
        for (name, kind) in declared {
            if let Declared::Definition(body) = kind {
                self.definition(name, body);
            }
        }
    }

    fn bind(&mut self, name: &'a str, place: &'a Place, kind: Declared) {
        let by_step = matches!(kind, Declared::Kept | Declared::Result(_) | Declared::Prepared(_));
        let help = match self.bound.get(name) {
            _ if name == RESULT => "it is kubectl's result in `until` and `while`".to_owned(),
            Some((_, None)) => "every case has a variable of this name".to_owned(),
            // One written step may run many times, as in a group that an alias repeats.
            Some((_, Some(first))) if by_step && first.is(place) => return,
            Some((first, Some(at))) if by_step || discriminant(first) != discriminant(&kind) => {
                format!("it is also bound {}", at.seen_from(place))
            }
            _ => return drop(self.bound.insert(name, (kind, Some(place)))),
        };
        self.problems.advise(place, format!("the name `{name}` is taken"), help);
    }

    fn steps(&mut self, steps: &'a [Arc<Step>]) {
        for step in steps {
            if self.problems.is_full() {
                return;
            }
            step.narration().into_iter().chain(step.holes()).for_each(|site| self.read(site));
            match &step.action {
                Action::Call(call) => self.call(call),
                action => self.steps(action.members()),
            }
            for (name, value) in step.action.binds() {
                self.read(Site::of(value));
                self.bind(&name.value, &name.place, Declared::Kept);
            }
            step.action.reports().iter().for_each(|(_, value)| self.read(Site::of(value)));
            let claim = step.action.claim().inspect(|claim| self.claim(claim, &step.action));
            if let Some(name) = &step.name {
                let is_refused =
                    step.action.key() == "expect" && claim.is_some_and(|it| Arc::ptr_eq(&it.value, &REFUSED));
                let fields = step.known_fields().filter(|_| !is_refused);
                self.bind(&name.value, &name.place, Declared::Result(fields));
            }
        }
    }

    /// A procedure's own names hide the caller's values, and end with the call.
    fn call(&mut self, call: &'a Call) {
        let (outer, procedure) = (self.bound.clone(), call.procedure());
        self.bound.retain(|name, (kind, _)| {
            matches!(kind, Declared::Given(_) | Declared::Watch { .. } | Declared::Definition(_))
                || !procedure.names().any(|own| own.value == *name)
        });
        self.problems.callers.push(call.name.place.clone());
        procedure.params.0.iter().for_each(|(name, _)| self.bind(&name.value, &name.place, Declared::Kept));
        self.steps(&procedure.steps);
        self.problems.callers.pop();
        self.bound = outer;
    }

    fn claim(&mut self, claim: &Cel, action: &Action) {
        match action {
            Action::Eventually(eventually) if let Some(since) = &eventually.since => {
                self.watching(claim, "since", true);
                self.earlier_step(since);
            }
            Action::Eventually(_) => self.watching(claim, "eventually", false),
            Action::Consistently(_) => self.watching(claim, "consistently", true),
            _ if action.command().is_some() => {
                self.bound.insert(RESULT, (Declared::Given(Some(RESULT_FIELDS)), None));
                self.read(Site::of(claim));
                self.bound.shift_remove(RESULT);
            }
            _ => self.read(Site::of(claim)),
        }
    }

    fn earlier_step(&mut self, Located { value: name, place }: &Located<String>) {
        let steps = self.bound.iter().filter(|(_, (kind, _))| matches!(kind, Declared::Result(_)));
        let steps: Vec<_> = steps.map(|(name, _)| *name).collect();
        if !steps.contains(&name.as_str()) {
            let help =
                did_you_mean(name, steps).unwrap_or_else(|| format!("give an earlier step `as: {name}`"));
            self.problems.advise(place, format!("no earlier step is named `{name}`"), help);
        }
    }
}
