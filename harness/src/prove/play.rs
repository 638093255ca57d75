//! Plays the proofs of findings, and reads their verdicts.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::scenario::{self, Files};
use crate::check::Found;
use crate::check::input::Literals;
use crate::model::{CaseReport, Outcome, Phase, PodSecurity, Proof, Run, VersionRequest};
use crate::plan::Selection;
use crate::run::{self, Control, Settings};
use crate::spec::Scenario;

#[derive(Default)]
pub struct Request {
    pub settings: Settings,
    /// The folder in which each proof is kept, as a scenario.
    pub save: Option<PathBuf>,
    /// The values of `--set`, which no proof may show.
    pub set: Literals,
}

impl Request {
    /// Finds what would go wrong later, before anything is read.
    pub fn check(&self) -> Result<()> {
        ensure!(self.settings.cluster.makes_clusters(), "a proof never runs on a cluster of yours");
        self.settings.check_single()?;
        if let Some(folder) = &self.save {
            let usable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            usable.map_err(|error| anyhow!("--save: cannot write in {}: {error}", folder.display()))?;
        }
        Ok(())
    }
}

/// Gives each finding its `proof`, on the version that it was found for. An error is one of the environment.
pub async fn prove(
    all: &mut [Found],
    request: &Request,
    version: impl Fn(&Found) -> VersionRequest,
    control: &Control,
) -> Result<()> {
    let by_version = all.iter_mut().into_group_map_by(|it| version(it));
    for (version, mut all) in by_version.into_iter().sorted_by_key(|(version, _)| *version) {
        prove_on(&mut all, request, version, control).await?;
    }
    Ok(())
}

async fn prove_on(
    all: &mut [&mut Found],
    request: &Request,
    version: VersionRequest,
    control: &Control,
) -> Result<()> {
    request.check()?;
    let (save, set) = (request.save.as_deref(), &request.set);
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
                scenarios.push(files.load(scratch.path())?);
                return Ok(files);
            }
        }
    };
    let prepared: Vec<Result<Files, String>> = all.iter().map(|it| prepare(it)).collect();
    let mut run = Run::default();
    if let Some(selection) = Selection::of(scenarios, &[]).ok().filter(|it| !it.cases.is_empty()) {
        // The stand-ins ask for no privilege. From 1.23 the cluster would refuse it too.
        let pod_security = Some(PodSecurity::Baseline);
        let settings = Settings { pod_security, version: Some(version), ..request.settings.clone() };
        run = run::once(&selection, &settings, control).await;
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
