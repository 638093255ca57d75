//! Shows findings on a cluster of kubelore's: each as a scenario with two cases, on stand-ins of the user's objects.

pub(super) mod fields;
pub(super) mod scenario;
pub(super) mod stand_in;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value as Json;

use self::scenario::Files;
use super::Found;
use super::input::{Literals, Manifest};
use crate::expr::like::Part;
use crate::model::{CaseReport, Outcome, Phase, PodSecurity, Proof, Run};
use crate::plan::Selection;
use crate::run::{self, Control, Settings};
use crate::spec::{self, Scenario};

pub type Changes = Vec<(Vec<Part>, Json)>;

/// What a rule says of one finding, for its proof.
pub struct Material {
    pub found: Manifest,
    /// After the rule's `patch`.
    pub mended: Json,
    pub old: Option<Json>,
    pub others: Vec<Json>,
    pub old_others: Vec<Json>,
    /// To the stand-ins of the object.
    pub changes: Changes,
    pub vars: IndexMap<String, Json>,
}

impl Material {
    pub fn new(found: &Manifest, old: Option<&Manifest>) -> Self {
        let (others, old_others, changes, vars) = Default::default();
        let (mended, old) = (Json::clone(&found.json), old.map(|it| Json::clone(&it.json)));
        Self { found: found.clone(), mended, old, others, old_others, changes, vars }
    }
}

pub(super) fn yaml(json: &Json) -> String {
    serde_saphyr::to_string(json).unwrap_or_else(|_| format!("{json}\n"))
}

fn load(files: &Files, folder: &Path) -> Result<Scenario, String> {
    let path =
        files.write(folder).map_err(|error| format!("cannot write in {}: {error}", folder.display()))?;
    let refused = |problems: Vec<crate::model::Problem>| problems.iter().map(|it| &it.message).join("; ");
    spec::find_paths(&[path]).map_err(refused)?.pop().ok_or_else(|| "it has no cases".to_owned())
}

/// Whether the finding's proof, if its rule has one, is a scenario without mistakes.
pub(super) fn check(found: &Found) -> Result<(), String> {
    if found.rule.proof.is_none() {
        return Ok(());
    }
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let set = Literals::default();
    let loaded =
        Files::of(found, scenario::stem(found, &set), &set).and_then(|files| load(&files, folder.path()));
    loaded.map(drop).map_err(|error| format!("its proof makes no scenario: {error}"))
}

/// Gives each finding its `proof`. `set` are the values of `--set`. An error is one of the environment.
pub async fn prove(
    all: &mut [Found],
    save: Option<&Path>,
    set: &Literals,
    settings: Settings,
    control: &Control,
) -> Result<()> {
    ensure!(settings.cluster.makes_clusters(), "a proof runs only on a cluster of kubelore's");
    let scratch = tempfile::tempdir()?;
    let (mut taken, mut scenarios): (HashSet<String>, Vec<Scenario>) = Default::default();
    let mut prepare = |found: &Found| -> Result<Files, String> {
        let stem = scenario::stem(found, set);
        let mut number: usize = 0;
        loop {
            number += 1;
            let name = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            if taken.contains(&name) {
                continue;
            }
            let files = Files::of(found, name.clone(), set)?;
            if save.is_none_or(|folder| files.fit(folder)) {
                taken.insert(name);
                scenarios.push(load(&files, scratch.path())?);
                return Ok(files);
            }
        }
    };
    let prepared: Vec<Result<Files, String>> = all.iter().map(&mut prepare).collect();
    let mut run = Run::default();
    if let Some(selection) = Selection::of(scenarios, &[]).ok().filter(|it| !it.cases.is_empty()) {
        // The stand-ins ask for no privilege. From 1.23 the cluster would refuse it too.
        run = run::once(
            &selection,
            &Settings { pod_security: Some(PodSecurity::Baseline), ..settings },
            control,
        )
        .await;
    }
    let mut unsaved: Result<()> = Ok(());
    for (found, files) in all.iter_mut().zip(prepared) {
        let mut proof = match &files {
            Ok(files) => verdict(&run, &files.name),
            Err(reason) => Proof { reason: Some(reason.clone()), ..Proof::default() },
        };
        proof.diff = files.as_ref().ok().filter(|_| proof.mended).and_then(|it| it.diff.clone());
        for text in
            proof.pitfall.iter_mut().chain(&mut proof.fix).chain(&mut proof.reason).chain(&mut proof.diff)
        {
            *text = set.hide(text);
        }
        if let Some((files, folder)) = files.ok().zip(save).filter(|_| proof.tried) {
            let written = files.write(folder).map(|path| proof.saved = Some(path.display().to_string()));
            unsaved = unsaved.and(written.with_context(|| format!("cannot write in {}", folder.display())));
        }
        found.finding.proof = Some(proof);
    }
    if let Some(error) = run.error {
        bail!(error);
    }
    unsaved
}

fn verdict(run: &Run, name: &str) -> Proof {
    let case = |role: &str| run.cases.iter().find(|it| it.id == format!("{name}::{role}"));
    let (Some(pitfall), Some(fix)) = (case("pitfall"), case("fix")) else {
        let reason = if run.interrupted { "the run was interrupted" } else { "there was no cluster" };
        return Proof { reason: Some(reason.to_owned()), ..Proof::default() };
    };
    let told = |case: &CaseReport| {
        let steps = case.steps.iter().filter(|it| it.ok && it.phase == Phase::Steps);
        steps.filter_map(|it| it.say.clone()).collect()
    };
    // A step that is no claim says nothing of the pitfall when it fails.
    let is_refuted =
        pitfall.outcome == Outcome::Failed && pitfall.steps.iter().any(|it| !it.ok && it.assertion);
    let reproduced = pitfall.outcome == Outcome::Passed;
    Proof {
        tried: reproduced || is_refuted,
        reproduced,
        mended: reproduced && fix.outcome == Outcome::Passed,
        reason: why(if reproduced { fix } else { pitfall }),
        pitfall: told(pitfall),
        fix: if reproduced { told(fix) } else { Vec::new() },
        ..Proof::default()
    }
}

/// With what a failed command said, such as the API server's refusal of the object.
fn why(case: &CaseReport) -> Option<String> {
    let reason: &String = case.reason.as_ref()?;
    let failed = case.steps.iter().filter(|it| !it.ok).find_map(|it| it.command.as_ref());
    let said = failed
        .and_then(|it| it.stderr.lines().rfind(|line| !line.trim().is_empty() && !reason.contains(line)));
    Some(said.map_or_else(|| reason.clone(), |said| format!("{reason}: {said}")))
}
