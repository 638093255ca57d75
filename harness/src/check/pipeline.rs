//! One check from start to end: read, group, judge, sift.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::environment::{Environment, Past};
use super::input::{Input, Live, Manifest, Reading, Values};
use super::sift::{self, Sieve};
use super::trace::{Question, trace};
use super::{Found, Judge, rules};
use crate::cluster::DEFAULT_VERSION;
use crate::model::{FINDINGS_FORMAT, Findings, Problem, VersionRequest};
use crate::spec::{Rule, Scenario, built_ins};

/// `docs/check.md` describes the flag of each field.
#[derive(Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub against: Vec<PathBuf>,
    pub since: Option<String>,
    pub live: Live,
    pub values: Values,
    pub namespace: Option<String>,
    pub version: Option<VersionRequest>,
    pub from: Option<VersionRequest>,
    pub notes: bool,
    pub baseline: Option<PathBuf>,
    pub skip: Vec<String>,
    /// The user's own, whose rules are asked too.
    pub scenarios: Vec<Scenario>,
    /// Each finding comes with what a proof needs.
    pub gathers: bool,
}

pub struct Checked {
    /// The one that was asked for, else the cluster's, else the default.
    pub version: VersionRequest,
    pub found: Vec<Found>,
    /// What was judged, and by which rules.
    pub environments: Vec<Environment>,
    pub past: Past,
    pub rules: Vec<Arc<Rule>>,
    /// Mistakes in the input. The rest of it has been checked.
    pub problems: Vec<Problem>,
    /// What the machine or the cluster lacks.
    pub failures: Vec<Problem>,
    /// All of the report but its findings and problems.
    rest: Findings,
}

/// Changes no file and no cluster. An error is a mistake in the request, and then nothing was read.
pub async fn check(request: &Request) -> Result<Checked, Vec<Problem>> {
    request.refusal().map_or(Ok(()), |message| Err(vec![Problem::new(message)]))?;
    let baseline = request.baseline.as_deref().map(sift::baseline).transpose()?;
    let (rules, all_rules) = rules::rules(&request.scenarios, &request.skip)?;
    let (mut input, old, version) = request.read(&rules).await;
    input.check_silences(&all_rules);

    let environments = vec![Environment::new(".", input.manifests, version)];
    let past = Past::of_one(&environments[0], old);
    let judge = Judge { rules: &rules, gathers: request.gathers };
    let mut judged = judge.judge(&environments, &past);
    let question = |it: &Found| (it.position, it.path.clone());
    let asked = judged.found.iter().map(question).collect_vec();
    let asked = asked
        .iter()
        .map(|(at, path)| Question { manifest: &environments[at.environment].manifests[at.manifest], path });
    for (it, trace) in judged.found.iter_mut().zip(trace(&asked.collect_vec()).await) {
        (it.finding.file, it.finding.line) = (trace.file, trace.line);
    }
    let before_upgrade = request.from.map(|version| {
        Judge { gathers: false, ..judge }
            .judge(&[Environment { version, ..environments[0].clone() }], &past)
            .found
    });
    let sieve = Sieve { notes: request.notes, baseline: baseline.unwrap_or_default(), before_upgrade };
    // A team's rule that breaks must not let through what it was written to stop.
    for it in judged.unjudged {
        let (text, is_built_in) = (it.to_string(), it.rule.place.folder().is_built_in());
        if is_built_in { input.notices.push(text) } else { input.problems.push(Problem::new(text)) }
    }
    let replacing = request.scenarios.iter().filter(|own| built_ins().any(|name| name == own.name));
    let replaced = replacing.map(|it| format!("{} replaces the built-in rules of {}", it.target, it.name));
    let notices = input.notices.into_iter().chain(replaced).unique().collect();
    let mut rest = Findings {
        format: FINDINGS_FORMAT,
        objects: environments[0].manifests.len(),
        notices,
        ..Findings::default()
    };
    let found = sieve.sift(judged.found, &mut rest);
    Ok(Checked {
        version,
        found,
        environments,
        past,
        rules,
        problems: input.problems,
        failures: input.failures,
        rest,
    })
}

impl Checked {
    /// With its problems and failures, each once.
    pub fn report(self) -> (Findings, Vec<Problem>) {
        let mistakes =
            self.problems.into_iter().chain(self.failures).unique_by(|it| it.message.clone()).collect_vec();
        let findings = self.found.into_iter().map(|it| it.finding).collect();
        let problems = mistakes.iter().map(ToString::to_string).collect();
        (Findings { findings, problems, ..self.rest }, mistakes)
    }
}

impl Request {
    fn refusal(&self) -> Option<String> {
        let to = self.version.unwrap_or(DEFAULT_VERSION);
        if self.from.is_some_and(|from| from >= to) {
            return Some(format!("--from must be older than --k8s, which is {to}"));
        }
        let pipes = self.paths.iter().chain(&self.against).filter(|path| *path == "-").count();
        (pipes > 1).then(|| "standard input can be read only once".into())
    }

    /// What is to be checked, what was there before, and the version to check it for.
    async fn read(&self, rules: &[Arc<Rule>]) -> (Input, Vec<Manifest>, VersionRequest) {
        let mut version = self.version.unwrap_or(DEFAULT_VERSION);
        let reading = Reading {
            values: self.values.clone(),
            namespace: self.namespace.as_deref().map(Arc::from),
            version,
        };
        let mut input = reading.read(&self.paths).await;
        if self.live.is_named() {
            match self.live.read(rules, self.namespace.as_deref()).await {
                Ok((read, server)) => {
                    (input, version) =
                        (read, if self.from.is_some() { version } else { self.version.unwrap_or(server) })
                }
                Err(error) => input.failures.push(Problem::new(format!("{error:#}"))),
            }
        }
        if input.is_empty() {
            let help: String =
                "an object has an `apiVersion` and a `kind`, in a .yaml, .yml or .json file".into();
            input.problems.push(Problem::new("no Kubernetes object was found").help(help));
        } else if self.values.are_given() && !input.has_a_chart {
            input.problems.push(Problem::new("--values and --set are for a Helm chart, and none was found"));
        }
        let old = match &self.since {
            Some(commit) => reading.read_at(commit, &self.paths).await,
            None => reading.read(&self.against).await,
        };
        if !self.against.is_empty() && old.is_empty() {
            input.problems.push(Problem::new("--against: no Kubernetes object was found"));
        }
        input.problems.extend(old.problems);
        input.failures.extend(old.failures);
        input.notices.extend(old.notices);
        (input, old.manifests, version)
    }
}
