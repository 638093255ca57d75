//! Asks each rule of each object.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::environment::{Environment, Past, Position};
use super::group::{Entry, Group, Identity};
use super::input::Manifest;
use super::kinds::{self, WORKLOAD};
use super::material::{Changes, Material};
use super::names::{Lookups, Subject};
use super::path::{self, Roots};
use super::silence;
use crate::expr::like::Part;
use crate::expr::{EvalError, LazyScope, Value};
use crate::host::parallel;
use crate::model::shell::shell_line;
use crate::model::{Finding, ObjectName, Severity, VersionRequest};
use crate::object::{items, word};
use crate::spec::{Cel, Data, Given, Rule, Text};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a [Arc<Rule>],
    /// Each finding comes with what a proof needs.
    pub gathers: bool,
}

pub struct Found {
    pub finding: Finding,
    pub rule: Arc<Rule>,
    /// Its object's.
    pub position: Position,
    /// Those of the same finding in other environments, once it is sifted.
    pub also: Vec<Position>,
    /// The value that it is about.
    pub path: Vec<Part>,
    /// The rule's, for this object. Empty if it has none, or cannot make one.
    pub patch: Changes,
    pub material: Option<Result<Material, String>>,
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
}

/// One question: a rule, an object and, for some rules, one of its containers.
struct Question<'a> {
    rule: &'a Arc<Rule>,
    position: Position,
    version: VersionRequest,
    subject: Subject<'a>,
    old: Option<Subject<'a>>,
    /// The list that it is in, and its index there.
    container: Option<(&'static str, usize)>,
}

impl Judge<'_> {
    pub fn judge(&self, environments: &[Environment], past: &Past) -> Judged {
        let kinds: Vec<&str> =
            self.rules.iter().flat_map(|it| &it.looks_up).map(String::as_str).unique().collect();
        let groups = [environments, &past.environments].map(|all| all.iter().map(Group::new).collect_vec());
        let positions = environments.iter().enumerate().flat_map(|(environment, it)| {
            (0..it.manifests.len()).map(move |manifest| Position { environment, manifest })
        });
        let lookups =
            || groups.each_ref().map(|all| all.iter().map(|it| Lookups::new(it, &kinds)).collect_vec());
        let each = parallel::map_with(&positions.collect_vec(), lookups, |[new, old], &position| {
            let subject = Subject { lookups: &new[position.environment], at: position.manifest };
            let old =
                past.of.get(&position).map(|it| Subject { lookups: &old[it.environment], at: it.manifest });
            self.object(position, environments[position.environment].version, subject, old)
        });
        let mut all = Judged::default();
        for Judged { found, unjudged } in each {
            all.found.extend(found);
            all.unjudged.extend(unjudged);
        }
        all
    }

    /// One environment, in which each object was the one of its identity in `before`.
    pub fn one(&self, now: Vec<Manifest>, before: Vec<Manifest>, version: VersionRequest) -> Judged {
        let now = Environment::new("", now, version);
        let past = Past::of_one(&now, before);
        self.judge(&[now], &past)
    }

    fn object(
        &self,
        position: Position,
        version: VersionRequest,
        subject: Subject,
        old: Option<Subject>,
    ) -> Judged {
        let entry = subject.entry();
        let is_workload = entry.is_workload();
        let applies = |rule: &&Arc<Rule>| {
            let is_own = |kind: &String| *kind == entry.identity.kind || (is_workload && kind == WORKLOAD);
            (rule.kinds.is_empty() || rule.kinds.iter().any(is_own))
                && (old.is_some() || !rule.is_about_a_change())
                && (is_workload || !rule.is_about_pods())
                && rule.versions.may_contain(version)
        };
        let (scope, mut bound, mut judged): (LazyScope, Vec<Given>, Judged) = Default::default();
        let containers = containers(entry);
        for rule in self.rules.iter().filter(applies) {
            scope.define(&rule.definitions);
            for &name in &rule.reads {
                if name == Given::Vars {
                    scope.bind(name.into(), rule.constants.clone());
                } else if !bound.contains(&name) {
                    bound.push(name);
                    if let Some(value) = subject.value(name, old, version) {
                        scope.bind(name.into(), value);
                    }
                }
            }
            let question = |container| Question { rule, position, version, subject, old, container };
            if !rule.is_about_containers() {
                self.ask(&question(None), &scope, &mut judged);
                continue;
            }
            for (list, index, container) in &containers {
                scope.bind(Given::Container.into(), container.clone());
                if rule.reads.contains(&Given::OldContainer) {
                    let Some(earlier) = old.and_then(|old| namesake(old.entry(), container)) else {
                        continue;
                    };
                    scope.bind(Given::OldContainer.into(), earlier);
                }
                self.ask(&question(Some((*list, *index))), &scope, &mut judged);
            }
        }
        judged
    }

    fn ask(&self, question: &Question, scope: &LazyScope, judged: &mut Judged) {
        let rule = question.rule;
        let mut answer = |scope: &LazyScope, index: Option<usize>| -> Result<(), EvalError> {
            if holds(&rule.when, scope)? {
                // By now it has fired, so even an absent field is a mistake.
                let found = self.found(question, scope, index).map_err(EvalError::Invalid)?;
                judged.found.push(found);
            }
            Ok(())
        };
        let errors: Vec<EvalError> = match rule.each.as_ref().map(|each| scope.evaluate(&each.value)) {
            None => answer(scope, None).err().into_iter().collect(),
            Some(Ok(list)) if list.is_list() => {
                let each = list.items().into_iter().enumerate().filter_map(|(index, item)| {
                    scope.bind(Given::Item.into(), item);
                    scope.bind(Given::Index.into(), (index as i64).into());
                    answer(scope, Some(index)).err()
                });
                each.collect()
            }
            Some(Ok(_)) => vec![EvalError::Invalid("`each` is no list".into())],
            Some(Err(error)) => vec![error],
        };
        for error in errors {
            let entry = question.subject.entry();
            let unjudged = || Unjudged {
                rule: Arc::clone(rule),
                position: question.position,
                object: entry.name(),
                place: entry.manifest.place(),
                why: error.to_string(),
                is_past_a_limit: false,
            };
            match error {
                EvalError::Absent(_) => tracing::debug!("{}", unjudged()),
                EvalError::Unbound(_) | EvalError::Invalid(_) => judged.unjudged.push(unjudged()),
            }
        }
    }

    fn found(&self, question: &Question, scope: &LazyScope, index: Option<usize>) -> Result<Found, String> {
        let (rule, entry) = (question.rule, question.subject.entry());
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
        let mut silences = entry.manifest.silences.iter().filter_map(|it| silence::read(&it.text));
        let container = question.container.map(|(list, at)| &entry.object.json()["pod"]["spec"][list][at]);
        let finding = Finding {
            scenario: rule.scenario.clone(),
            rule: rule.name.clone(),
            severity: if is_note { Severity::Note } else { rule.severity },
            file: entry.manifest.file.clone(),
            line: entry.manifest.line(&at),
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
                .map(|it| self.command(rule, &it.value, question.version))
                .unwrap_or_default(),
            unproved: rule.pitfall.is_none(),
            reason: silences.find(|it| it.covers(rule)).map(|it| it.reason.to_owned()),
            proof: None,
            edit: None,
        };
        let material = self.gathers.then(|| question.material(scope, &roots));
        let patch = changes(&rule.patch, scope, &roots).unwrap_or_default();
        Ok(Found {
            finding,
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
        let found = self.subject.entry().manifest.clone();
        let old = self.old.map(|old| Json::clone(&old.entry().manifest.json));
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
            let json = |subject: Subject| {
                subject.lookups.group.find(&identity).map(|it| Json::clone(&it.manifest.json))
            };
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
    patch.iter().map(change).collect()
}

fn render(text: &Text, scope: &LazyScope) -> Result<String, String> {
    text.value.fill(&mut |it| scope.evaluate(it)).map_err(|error| error.to_string())
}

fn holds(condition: &Cel, scope: &LazyScope) -> Result<bool, EvalError> {
    let value = scope.evaluate(&condition.value)?;
    value.truth().ok_or_else(|| EvalError::Invalid("a condition must be true or false".into()))
}

fn containers(entry: &Entry) -> Vec<(&'static str, usize, Value)> {
    let spec = entry.is_workload().then(|| entry.value().field("pod")?.field("spec")).flatten();
    let of_list = |list: &'static str| {
        let all = spec.as_ref().and_then(|it| it.field(list)).map(|it| it.items()).unwrap_or_default();
        all.into_iter().enumerate().map(move |(index, container)| (list, index, container))
    };
    ["initContainers", "containers"].into_iter().flat_map(of_list).collect()
}

fn namesake(old: &Entry, container: &Value) -> Option<Value> {
    let name = |container: &Value| container.field("name").map(|it| it.to_text());
    containers(old).into_iter().map(|(.., it)| it).find(|it| name(it) == name(container))
}
