//! An exercise on a warm cluster, which outlasts the command that starts it.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::note::{FOLDER, Note};
use super::{Parts, State};
use crate::cluster::{Lifetime, Options, Request};
use crate::host::home;
use crate::host::lock::{Lock, Wait};
use crate::model::{CaseReport, ClusterInfo, INTERRUPTED, Outcome, VersionRequest};
use crate::plan::Planned;
use crate::run::runner::Runner;
use crate::run::{Control, Settings, attempt, entry, namespace, tidy};

/// In place of a run's id on its namespace. No run has it, so none sweeps that away.
const OWNER: &str = "exercise";

/// End its use with [`Practice::leave`].
pub struct Practice {
    runner: Runner,
}

impl Practice {
    /// Keeps two terminals from working on one exercise at once.
    pub async fn lock(target: &str, control: &Control) -> Result<Lock> {
        let path = home::state()?.join(format!("exercise-{}.lock", home::short_hash(target)));
        let wait = Wait { who: "kubelore practice", what: "the exercise", events: &control.events };
        control.cancel.run_until_cancelled(Lock::take(&path, &wait)).await.context(INTERRUPTED)?
    }

    /// On a warm cluster that fits, which is started if there is none.
    pub async fn for_new(
        parts: &Parts,
        options: Options,
        version: Option<VersionRequest>,
        control: Control,
    ) -> Result<Self> {
        let declared = parts.steps.case.cluster.clone();
        Self::open(Request { options, version, declared, ..Request::default() }, control).await
    }

    pub async fn of(note: &Note, control: Control) -> Result<Self> {
        let options = Options { provider: Some(note.provider), ..Options::default() };
        Self::open(Request { options, name: Some(note.cluster.clone()), ..Request::default() }, control).await
    }

    async fn open(request: Request, control: Control) -> Result<Self> {
        let settings =
            Settings { cluster: request.options.clone(), is_practice: true, ..Settings::default() };
        let request = Request { lifetime: Lifetime::Warm, ..request };
        Ok(Self { runner: entry::enter(&request, None, settings, control).await? })
    }

    pub fn cluster(&self) -> &ClusterInfo {
        &self.runner.cluster.info
    }

    /// Builds the broken state. If `steps` does not pass, nothing stays, and its report is the inner error.
    pub async fn start(&self, parts: &Parts, note: Note) -> Result<Result<Note, Box<CaseReport>>> {
        let runner = &self.runner;
        let workers = attempt::workers(runner, true).await?;
        if let Some(lack) = parts.lack(runner, workers.len()).await? {
            bail!("this exercise cannot be built on {}: {lack}", self.cluster());
        }
        let namespace = namespace::name_for("practice");
        let mut note = Note {
            dir: runner.cluster.state_dir().join(FOLDER).join(&namespace),
            cluster: runner.cluster.name().to_owned(),
            provider: self.cluster().provider,
            started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            state: State { namespace: namespace.clone(), workers, ..State::default() },
            ..note
        };
        note.save()?;
        namespace::create(&runner.api, &namespace, OWNER, None).await?;
        let config = std::fs::read(runner.programs(&namespace, None)?.kubeconfig())?;
        home::write_private(&note.kubeconfig(), config)?;
        home::private_dir(&note.bin())?;
        let kubectl = std::path::absolute(&runner.kubectl().program)?;
        std::os::unix::fs::symlink(kubectl, note.bin().join("kubectl"))?;

        let report = self.play(&parts.steps, &mut note).await?;
        if report.outcome != Outcome::Passed {
            return self.end(&note).await.map(|()| Err(Box::new(report)));
        }
        note.is_built = true;
        note.save().map(|()| Ok(note))
    }

    /// Plays `solved`, or else `solution`; neither if the student has deleted the namespace.
    pub async fn go_on(&self, parts: &Parts, note: &mut Note, is_check: bool) -> Result<Option<CaseReport>> {
        let path = format!("/api/v1/namespaces/{}", note.state.namespace);
        if self.runner.api.get_if_there(&path).await?.is_none_or(|it| crate::object::terminating(&it)) {
            return Ok(None);
        }
        self.play(if is_check { &parts.solved } else { &parts.solution }, note).await.map(Some)
    }

    pub async fn end(&self, note: &Note) -> Result<()> {
        let (api, namespace) = (&self.runner.api, &note.state.namespace);
        self.runner.delete_namespace(namespace).await?;
        // Its pods may hold host ports.
        namespace::await_no_pods(api, namespace, false).await?;
        std::fs::remove_dir_all(&note.dir).with_context(|| format!("cannot remove {}", note.dir.display()))
    }

    pub async fn leave(self) -> Result<()> {
        tidy::leave(&self.runner).await
    }

    async fn play(&self, planned: &Planned, note: &mut Note) -> Result<CaseReport> {
        let report = note.state.play(&self.runner, planned).await;
        note.save().map(|()| report)
    }
}
