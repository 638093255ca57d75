//! What a run emits while it runs.

use std::path::PathBuf;
use std::sync::Arc;

use super::{CaseReport, Change, ClusterInfo, ClusterSettings, Run, Snapshot, StepReport};

/// Receives the events of a run. It must not block.
#[derive(Clone)]
pub struct EventSink(Arc<dyn Fn(Event) + Send + Sync>);

impl EventSink {
    pub fn new(receive: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(receive))
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    pub fn progress(&self, text: impl Into<String>) {
        self.send(Event::Progress(text.into()));
    }

    pub fn notice(&self, text: impl Into<String>) {
        self.send(Event::Notice(text.into()));
    }
}

/// One attempt of one case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub id: String,
    pub number: u32,
}

/// Versions follow each other. Each has one `RunStarted`, and at its end a `RunEnded` for each kubectl.
#[derive(Clone, Debug)]
pub enum Event {
    /// With its `scenarios` and the requested version, and no cases yet.
    RunStarted {
        run: Run,
        attempts: usize,
    },
    /// What is being done for the cluster now, such as `building the node image`.
    Progress(String),
    /// Something that the user should read, which changes no outcome.
    Notice(String),
    /// Once for each cluster that the cases need, and each kubectl.
    ClusterReady {
        cluster: ClusterInfo,
        /// Those that its cases declare.
        settings: Box<ClusterSettings>,
        attempts: usize,
        kubeconfig: PathBuf,
        kubectl: PathBuf,
    },
    /// With its `id`, `role`, `attempt`, `title`, `namespace`, `workers` and `watches`. A skipped case only ends.
    CaseStarted(Box<CaseReport>),
    StepStarted(Attempt, Box<StepReport>),
    StepEnded(Attempt, Box<StepReport>),
    Changed(Attempt, Change),
    Saved(Attempt, Box<Snapshot>),
    /// The case has its outcome, and waits with its namespace intact until it is let go.
    CaseHeld(Box<CaseReport>),
    CaseEnded(Box<CaseReport>),
    RunEnded(Box<Run>),
}
