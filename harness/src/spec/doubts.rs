//! The doubts that a file shows without a cluster, and the shapes of a case's names, by which a run finds more.

use std::sync::Arc;

use itertools::Itertools;

use super::problems::called_from;
use super::{Action, Case, Exercise, Place, Scenario, Site, Step, Watch, limits, typed};
use crate::expr::{self, Shape, Shapes};
use crate::model::{Doubt, DoubtKind, Problem};

pub fn find(case: &Case) -> Vec<Doubt> {
    let (mut shapes, mut inferred) = (case.shapes(), Vec::new());
    let mut visit = |steps: &[Arc<Step>], shapes: &mut Shapes| {
        steps.iter().for_each(|step| infer_deeply(step, shapes, &mut inferred))
    };
    visit(&case.setup, &mut shapes);
    let mut after_setup = shapes.clone();
    visit(&case.steps, &mut shapes);
    visit(&case.cleanup, &mut shapes);
    case.always.iter().for_each(|condition| drop(after_setup.infer(&condition.value, &mut inferred)));

    let sites = case.sites().into_iter().chain(case.defined.values().map(Site::of));
    let found = inferred.into_iter().map(|doubt| case.locate(doubt));
    let of_command = |step: &Step| step.action.command()?.doubt.clone().or_else(|| any_failure(step));
    let of_commands = case.all_steps().into_iter().filter_map(of_command);
    let prepared = case.preparations.iter().flat_map(|it| it.doubts.clone()).filter(|_| !case.is_preparation);
    let all = found.chain(sites.flat_map(dropped_text)).chain(of_commands).chain(prepared);
    all.unique_by(|it| it.source.clone()).collect()
}

/// In the order of their files. A step that several cases share is doubted once.
pub fn as_mistakes(cases: &[Case], exercise: Option<&Exercise>) -> Vec<Problem> {
    let cases = cases.iter().chain(exercise.iter().flat_map(|it| &it.parts));
    let refused = cases.flat_map(|case| case.doubts.iter().map(|doubt| case.refusal(doubt)));
    let key = |problem: &Problem| problem.source.as_ref().map(|it| (it.file.clone(), it.line, it.column));
    refused.unique_by(key).sorted_by_key(key).take(limits::PROBLEMS).collect()
}

impl Scenario {
    /// Those that the file alone shows. Only one of format 1 opens with any.
    pub fn doubts(&self) -> Vec<Problem> {
        as_mistakes(&self.cases, self.exercise.as_ref())
    }
}

fn infer_deeply(step: &Step, shapes: &mut Shapes, doubts: &mut Vec<expr::Doubt>) {
    let members = step.action.members();
    let outer = matches!(step.action, Action::Call(_)).then(|| shapes.clone());
    step.locals().iter().for_each(|name| shapes.bind(&name.value, Shape::Unknown));
    members.iter().for_each(|member| infer_deeply(member, shapes, doubts));
    outer.into_iter().for_each(|outer| *shapes = outer);
    if let Some(until) = step.action.claim().filter(|_| !members.is_empty()) {
        shapes.infer(&until.value, doubts);
    }
    doubts.extend(step.infer(shapes));
}

impl Step {
    /// The doubts of its expressions, except for a group's. It binds the shapes of the names that it will bind.
    pub fn infer(&self, shapes: &mut Shapes) -> Vec<expr::Doubt> {
        let mut doubts = Vec::new();
        for (name, entry) in self.action.binds() {
            let shape = shapes.infer(&entry.value, &mut doubts);
            shapes.bind(&name.value, shape);
        }
        let claim = self.action.claim().filter(|_| self.action.members().is_empty());
        let others = self.action.reports().iter().map(|(_, cel)| cel).chain(claim).map(Site::of);
        for site in self.holes().into_iter().chain(others) {
            shapes.infer(site.expression, &mut doubts);
        }
        if let Some(name) = &self.name {
            shapes.bind(&name.value, self.known_fields().map_or(Shape::Unknown, result));
        }
        doubts
    }
}

fn result(fields: &[&str]) -> Shape {
    Shape::result(fields.iter().map(|&field| match field {
        "code" => (field, Shape::NUMBER),
        "objects" => (field, Shape::list(Shape::Unknown)),
        "at" | "started" | "ended" => (field, Shape::TIMESTAMP),
        _ => (field, Shape::TEXT),
    }))
}

impl Watch {
    /// Its shape, given that of its objects.
    pub fn shape(&self, object: Shape) -> Shape {
        if self.query.name.is_some() { object } else { Shape::list(object) }
    }
}

impl Case {
    /// Before its first step, and without a cluster's schemas.
    pub fn shapes(&self) -> Shapes {
        let mut shapes = Shapes::new(Arc::clone(&self.definitions));
        let version = Shape::result(["major", "minor", "patch"].map(|part| (part, Shape::NUMBER)));
        let given = [
            ("ns", Shape::TEXT),
            ("registry", Shape::TEXT),
            (super::FOLDER, if self.binds(super::FOLDER) { Shape::Unknown } else { Shape::TEXT }),
            ("workers", Shape::list(Shape::TEXT)),
            (super::KUBECTL, version.clone()),
            ("version", version),
        ];
        given.into_iter().for_each(|(name, shape)| shapes.bind(name, shape));
        shapes.bind("result", result(&["code", "stdout", "stderr"]));
        for (name, value) in &self.vars {
            shapes.bind(name, if self.is_told(name) { Shape::of(value) } else { Shape::Unknown });
        }
        for (name, watch) in &self.watches {
            shapes.bind(name, watch.shape(Shape::object(&watch.query.kind.literal().unwrap_or_default())));
        }
        shapes
    }

    /// Where in the file a doubt about one of its expressions is.
    pub fn place_of(&self, doubt: &expr::Doubt) -> Place {
        let mut sites = self.defined.values().map(Site::of).chain(self.sites());
        let site = sites.find(|site| site.expression.id() == doubt.expression);
        site.map_or_else(|| self.place.clone(), |site| site.within(doubt.range.clone()))
    }

    /// A doubt as a mistake, with the calls or the imports that lead to it.
    fn refusal(&self, doubt: &Doubt) -> Problem {
        let file = self.files.iter().find(|file| file.name == doubt.source.file);
        let start = file.cloned().map(Place::start_of);
        let is_here = |step: &&Step| {
            let mut places = step.sites().into_iter().map(|site| site.place).chain([&step.place]);
            places.any(|place| place.has_line(&doubt.source))
        };
        let calls = self.all_steps().into_iter().filter(|step| matches!(step.action, Action::Call(_)));
        let mut leading = calls.filter(|call| call.flatten()[1..].iter().any(is_here));
        let problem =
            Problem { trace: start.map(|it| it.trace()).unwrap_or_default(), ..doubt.clone().into() };
        called_from(problem, leading.next().map(|call| call.place.clone()).as_slice())
    }

    pub fn locate(&self, doubt: expr::Doubt) -> Doubt {
        self.place_of(&doubt).doubt(doubt.kind, doubt.message, doubt.help)
    }
}

fn dropped_text(site: Site) -> Vec<Doubt> {
    let text = site.expression.text();
    let templates = site.expression.strings().filter_map(|string| {
        // `${{ '${{ a }}' }}` is the way to write those characters in a template.
        let is_escape = site.offset > 0 && text[string.clone()] == *text.trim();
        let start = string.start + text[string.clone()].find("${{").filter(|_| !is_escape)?;
        let end = start + text[start..string.end].find("}}")? + 2;
        let help = "this is CEL already: write the name outside the quotes. For these very characters, write `'$' + '{{'`";
        Some(site.within(start..end).doubt(DoubtKind::DroppedText, "`${{ }}` is not filled in inside CEL", help))
    });
    let comments = site.expression.comments().map(|comment| site.within(comment)).filter_map(|place| {
        let mut swallowed = place.file.text[place.range.clone()].lines().skip(1);
        let message = "YAML folds the next line into this comment, so it is never evaluated";
        let help = "start the value with `|-`, which keeps its lines apart";
        swallowed
            .any(|line| !line.trim_start().starts_with("//"))
            .then(|| place.doubt(DoubtKind::DroppedText, message, help))
    });
    templates.chain(comments).collect()
}

/// A `fails` that says nothing of the failure.
fn any_failure(step: &Step) -> Option<Doubt> {
    let (pattern, place) = step.action.command()?.fails.as_ref().map(|fails| (&fails.value, &fails.place))?;
    let message = if place.quote.is_none() && typed(pattern.as_str()).is_boolean() {
        format!("`fails` takes a pattern, so this looks for the text `{pattern}`")
    } else if pattern.is_match("") && pattern.is_match("error") {
        "this pattern matches any failure, even a mistyped command".to_owned()
    } else {
        return None;
    };
    let help = "write words of the error that you expect, as in `fails: Forbidden`";
    Some(place.doubt(DoubtKind::Command, message, help))
}
