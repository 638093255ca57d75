//! Asks each rule of each object.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::environment::Position;
use super::kinds::{self, WORKLOAD};
use super::material::{Changes, Material};
use super::names::{SCOPED, Subject};
use super::path::{self, Roots};
use super::silence;
use crate::expr::like::Part;
use crate::expr::{EvalError, LazyScope, TooLong, Value};
use crate::model::shell::shell_line;
use crate::model::{Finding, ObjectName, Severity, VersionRequest};
use crate::object::{Identity, items, word};
use crate::spec::{Cel, Data, Given, Rule, Text};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a [Arc<Rule>],
    /// Each finding comes with what a proof needs.
    pub gathers: bool,
}

pub struct Found {
    /// Boxed, since lists of these are sorted and split many times.
    pub finding: Box<Finding>,
    pub rule: Arc<Rule>,
    /// Its object's.
    pub position: Position,
    /// Those of the same finding in other environments, once it is sifted.
    pub also: Vec<Position>,
    /// The value that it is about.
    pub path: Vec<Part>,
    /// The rule's, for this object. Empty if it has none, or cannot make one.
    pub patch: Changes,
    /// It is as large as all the rest, and mostly absent.
    pub material: Option<Result<Box<Material>, String>>,
}

/// A rule had no answer for an object, as for one with text in place of a number.
pub struct Unjudged {
    pub rule: Arc<Rule>,
    pub position: Position,
    pub object: ObjectName,
    /// The object's file, and its line.
    pub place: String,
    pub why: String,
    /// The rule is not at fault: the input is past a limit.
    pub is_past_a_limit: bool,
}

#[derive(Default)]
pub struct Judged {
    pub found: Vec<Found>,
    pub unjudged: Vec<Unjudged>,
}

impl std::fmt::Display for Unjudged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} cannot judge {}: {}", self.place, self.rule.id(), self.object, self.why)
    }
}

impl Judged {
    /// For objects that are in no file, and that every rule must be able to judge.
    pub fn whole(self) -> Result<Vec<Found>, String> {
        let first = self.unjudged.first().map(|it| it.to_string().trim_start_matches([':', ' ']).to_owned());
        first.map_or(Ok(self.found), Err)
    }

    /// Each rule that has found something in an object, or could not judge it.
    pub fn answers(&self) -> impl Iterator<Item = (Position, &Arc<Rule>)> {
        let found = self.found.iter().map(|it| (it.position, &it.rule));
        found.chain(self.unjudged.iter().map(|it| (it.position, &it.rule)))
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.found.append(&mut other.found);
        self.unjudged.append(&mut other.unjudged);
    }

    /// Among the answers of one rule for one object, each reason is there once.
    fn add_unjudged(&mut self, unjudged: Unjudged) {
        if self.unjudged.iter().all(|it| it.why != unjudged.why) {
            self.unjudged.push(unjudged);
        }
    }

    /// Adds what the same rule says of the same object in a narrower scope: what is new for a path, or more severe.
    fn add_narrower(&mut self, Self { mut found, unjudged }: Self) {
        let is_alike = |a: &Found, b: &Found| a.path == b.path && a.finding.container == b.finding.container;
        let is_said = |it: &Found, all: &[Found]| {
            all.iter().any(|other| is_alike(it, other) && other.finding.severity >= it.finding.severity)
        };
        found.retain(|it| !is_said(it, &self.found));
        self.found.retain(|it| !is_said(it, &found));
        self.found.append(&mut found);
        unjudged.into_iter().for_each(|it| self.add_unjudged(it));
    }
}

/// The list that it is in, its index there, and itself.
type Container = (&'static str, usize, Value);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Rule(#[from] EvalError),
    #[error(transparent)]
    Limit(#[from] TooLong),
}

/// One question: a rule, an object and, for some rules, one of its containers.
#[derive(Clone, Copy)]
struct Question<'a> {
    rule: &'a Arc<Rule>,
    position: Position,
    subject: Subject<'a>,
    old: Option<Subject<'a>>,
    /// The list that it is in, and its index there.
    container: Option<(&'static str, usize)>,
}

impl Judge<'_> {
    /// Asks every rule that applies, and adds the answers to `judged`.
    pub(super) fn object(
        &self,
        position: Position,
        subject: Subject,
        old: Option<Subject>,
        judged: &mut Judged,
    ) {
        let entry = subject.entry();
        let applies = |rule: &&Arc<Rule>| {
            let is_own =
                |kind: &String| *kind == entry.identity.kind || (entry.is_workload && kind == WORKLOAD);
            (rule.kinds.is_empty() || rule.kinds.iter().any(is_own))
                && (old.is_some() || !rule.is_about_a_change())
                && (entry.is_workload || !rule.is_about_pods())
                && rule.versions.may_contain(subject.environment.version)
        };
        let (scope, mut bound): (LazyScope, Vec<Given>) = Default::default();
        let bind = |name: Given, subject: Subject| {
            subject.value(name, old).into_iter().for_each(|value| scope.bind(name.into(), value))
        };
        let (containers, narrower) = (containers(subject), subject.narrower());
        for rule in self.rules.iter().filter(applies) {
            scope.define(&rule.definitions);
            for &name in &rule.reads {
                if name == Given::Vars {
                    scope.bind(name.into(), rule.constants.clone());
                } else if !bound.contains(&name) {
                    bound.push(name);
                    bind(name, subject);
                }
            }
            let question = Question { rule, position, subject, old, container: None };
            let mut own = self.ask_of_each(question, &containers, &scope);
            for &subject in narrower.iter().filter(|_| rule.reads.contains(&Given::Selected)) {
                SCOPED.into_iter().for_each(|name| bind(name, subject));
                bound.retain(|name| !SCOPED.contains(name));
                own.add_narrower(self.ask_of_each(question, &containers, &scope));
            }
            judged.append(own);
        }
    }

    /// Of each container, if the rule is about those.
    fn ask_of_each(&self, question: Question, containers: &[Container], scope: &LazyScope) -> Judged {
        let mut judged = Judged::default();
        if !question.rule.is_about_containers() {
            self.ask(&question, scope, &mut judged);
            return judged;
        }
        for (list, index, container) in containers {
            scope.bind(Given::Container.into(), container.clone());
            if question.rule.reads.contains(&Given::OldContainer) {
                let Some(earlier) = question.old.and_then(|old| namesake(old, container)) else { continue };
                scope.bind(Given::OldContainer.into(), earlier);
            }
            self.ask(&Question { container: Some((*list, *index)), ..question }, scope, &mut judged);
        }
        judged
    }

    fn ask(&self, question: &Question, scope: &LazyScope, judged: &mut Judged) {
        let rule = question.rule;
        let mut answer = |scope: &LazyScope, index: Option<usize>| -> Result<(), Failure> {
            if within_limit(|| holds(&rule.when, scope))? {
                // By now it has fired, so even an absent field is a mistake.
                let found = within_limit(|| self.found(question, scope, index).map_err(EvalError::Invalid))?;
                judged.found.push(found);
            }
            Ok(())
        };
        let each = |each: &Cel| {
            let list = scope.evaluate(&each.value)?;
            list.is_list().then(|| list.items()).ok_or_else(|| EvalError::Invalid("`each` is no list".into()))
        };
        let failures: Vec<Failure> = match rule.each.as_ref().map(|it| within_limit(|| each(it))) {
            None => answer(scope, None).err().into_iter().collect(),
            Some(Ok(items)) => {
                let each = items.into_iter().enumerate().filter_map(|(index, item)| {
                    scope.bind(Given::Item.into(), item);
                    scope.bind(Given::Index.into(), (index as i64).into());
                    answer(scope, Some(index)).err()
                });
                each.collect()
            }
            Some(Err(failure)) => vec![failure],
        };
        for failure in failures {
            let unjudged = || Unjudged {
                rule: Arc::clone(rule),
                position: question.position,
                object: question.subject.entry().name(),
                place: question.subject.manifest().place(),
                why: failure.to_string(),
                is_past_a_limit: matches!(failure, Failure::Limit(_)),
            };
            match failure {
                Failure::Rule(EvalError::Absent(_)) => tracing::debug!("{}", unjudged()),
                Failure::Rule(_) | Failure::Limit(_) => judged.add_unjudged(unjudged()),
            }
        }
    }

    fn found(&self, question: &Question, scope: &LazyScope, index: Option<usize>) -> Result<Found, String> {
        let (rule, entry, manifest) = (question.rule, question.subject.entry(), question.subject.manifest());
        let words = |text: &Text| render(text, scope).map(|it| it.trim().to_owned());
        let roots = Roots::new(kinds::template_path(&entry.identity.kind), question.container);
        let of_item =
            rule.each.as_ref().zip(index).map(|(each, index)| format!("{}[{index}]", each.value.text()));
        let at = match &rule.at {
            Some(at) => roots.resolve(&render(at, scope)?)?,
            None => {
                of_item.and_then(|it| roots.resolve(&it).ok()).or(roots.container.clone()).unwrap_or_default()
            }
        };
        let is_note = match rule.note_when.as_ref().map(|condition| holds(condition, scope)) {
            None | Some(Err(EvalError::Absent(_))) => false,
            Some(answer) => answer.map_err(|error| error.to_string())?,
        };
        let mut silences = manifest.silences.iter().filter_map(|it| silence::read(&it.text));
        let object = question.subject.object();
        let container = question.container.map(|(list, at)| &object.json()["pod"]["spec"][list][at]);
        let finding = Finding {
            scenario: rule.scenario.clone(),
            rule: rule.name.clone(),
            severity: if is_note { Severity::Note } else { rule.severity },
            file: manifest.file.clone(),
            line: manifest.line(&at),
            object_file: None,
            environment: None,
            environments: Vec::new(),
            other_names: Vec::new(),
            is_of_its_file: false,
            object: entry.name(),
            container: container.map(|it| word(&it["name"]).to_owned()),
            message: words(&rule.message)?,
            fix: words(&rule.fix)?,
            title: rule.title().to_owned(),
            show: rule
                .pitfall
                .as_ref()
                .map(|it| self.command(rule, &it.value, question.subject.environment.version))
                .unwrap_or_default(),
            unproved: rule.pitfall.is_none(),
            reason: silences.find(|it| it.covers(rule)).map(|it| it.reason.to_owned()),
            proof: None,
            edit: None,
        };
        // The finding stands without these two.
        let material =
            || TooLong::guard(|| question.material(scope, &roots)).unwrap_or_else(|it| Err(it.to_string()));
        let material = self.gathers.then(|| material().map(Box::new));
        let patch =
            TooLong::guard(|| changes(&rule.patch, scope, &roots).unwrap_or_default()).unwrap_or_default();
        Ok(Found {
            finding: Box::new(finding),
            rule: Arc::clone(rule),
            position: question.position,
            also: Vec::new(),
            path: at,
            patch,
            material,
        })
    }

    fn command(&self, rule: &Rule, pitfall: &str, version: VersionRequest) -> String {
        let mut words = vec!["kubelore".into(), "run".into(), format!("{}::{pitfall}", rule.target)];
        if let Some(version) = &rule.upgrades_from {
            words.extend(["--k8s".to_owned(), version.value.clone()]);
        } else if !rule.versions.to_string().is_empty() || rule.reads.contains(&Given::Version) {
            words.extend(["--k8s".to_owned(), format!("{}.{}", version.major, version.minor)]);
        }
        shell_line(&words)
    }
}

impl Question<'_> {
    fn material(&self, scope: &LazyScope, roots: &Roots) -> Result<Material, String> {
        let value =
            |cel: &Cel| scope.evaluate(&cel.value).map(|it| it.to_json()).map_err(|error| error.to_string());
        let found = self.subject.manifest().clone();
        let old = self.old.map(|old| Json::clone(&old.manifest().json));
        let mut material = Material { mended: Json::clone(&found.json), found, old, ..Material::default() };
        for (path, value) in changes(&self.rule.patch, scope, roots)? {
            path::set(&mut material.mended, &path, value);
        }
        let Some(recipe) = &self.rule.proof else { return Ok(material) };
        material.changes = changes(&recipe.change, scope, roots)?;
        for (name, cel) in &recipe.vars {
            material.vars.insert(name.clone(), value(cel)?);
        }
        let with = recipe.with.as_ref().map(value).transpose()?.unwrap_or_default();
        for identity in items(&with).iter().map(|it| Identity::of(it, None)).unique() {
            let json = |subject: Subject| subject.find(&identity).map(|it| Json::clone(&it.manifest().json));
            let own = json(self.subject).ok_or("`with` holds something that is no object of the input")?;
            material.others.push(own);
            material.old_others.extend(self.old.and_then(json));
        }
        Ok(material)
    }
}

fn changes(patch: &[(Text, Data)], scope: &LazyScope, roots: &Roots) -> Result<Changes, String> {
    let change = |(path, value): &(Text, Data)| {
        let path = roots.resolve(&render(path, scope)?)?;
        Ok((path, value.fill(&mut |it| scope.evaluate(it)).map_err(|error| error.value.to_string())?))
    };
    let mut all: Changes = patch.iter().map(change).collect::<Result<_, String>>()?;
    // Every finding keeps its own.
    all.shrink_to_fit();
    Ok(all)
}

fn render(text: &Text, scope: &LazyScope) -> Result<String, String> {
    text.value.fill(&mut |it| scope.evaluate(it)).map_err(|error| error.to_string())
}

fn holds(condition: &Cel, scope: &LazyScope) -> Result<bool, EvalError> {
    let value = scope.evaluate(&condition.value)?;
    value.truth().ok_or_else(|| EvalError::Invalid("a condition must be true or false".into()))
}

fn within_limit<T>(evaluate: impl FnOnce() -> Result<T, EvalError>) -> Result<T, Failure> {
    Ok(TooLong::guard(evaluate)??)
}

fn containers(subject: Subject) -> Vec<Container> {
    let spec = subject.entry().is_workload.then(|| subject.value(Given::Pod, None)?.field("spec")).flatten();
    let of_list = |list: &'static str| {
        let all = spec.as_ref().and_then(|it| it.field(list)).map(|it| it.items()).unwrap_or_default();
        all.into_iter().enumerate().map(move |(index, container)| (list, index, container))
    };
    ["initContainers", "containers"].into_iter().flat_map(of_list).collect()
}

fn namesake(old: Subject, container: &Value) -> Option<Value> {
    let name = |container: &Value| container.field("name").map(|it| it.to_text());
    containers(old).into_iter().map(|(.., it)| it).find(|it| name(it) == name(container))
}
