//! What is done about a fault before it is reported.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::timeout;

use super::fault::Fault;
use super::{Setting, reads};
use crate::model::Outcome;
use crate::plan::Planned;
use crate::run::stage::Stage;
use crate::run::{artifacts, health};
use crate::spec::shell_line;

const PATIENCE: Duration = Duration::from_secs(60);

/// Turns an outcome on a sick cluster into an error, and saves the evidence. `breaks` is the count at the start.
pub async fn review(
    played: Result<(), Fault>,
    setting: &Setting<'_>,
    frozen: &BTreeSet<String>,
    breaks: u64,
) -> Result<(), Fault> {
    let Setting { stage, namespace, workers, journal, .. } = setting;
    // That something did not happen means little if a node was dead. That something did happen stays true.
    if played.is_ok() && !reads::claims_constancy(&setting.planned.case) {
        return Ok(());
    }
    let expected: Vec<&String> = workers.iter().filter(|node| !frozen.contains(*node)).collect();
    let sickness = match stage.breakdown().await {
        Some(breakdown) => Some(breakdown),
        None => health::check(&stage.api, &expected).await.err().map(|error| format!("{error:#}")),
    };
    let mut fault = match (played, sickness.map(|why| format!("the cluster is no longer healthy ({why})"))) {
        (Ok(()), None) => return Ok(()),
        (Ok(()), Some(sickness)) => Fault::error(sickness),
        (Err(fault), Some(sickness)) => fault.unjudged(&sickness),
        (Err(fault), None) if fault.outcome == Outcome::Failed && stage.api.breaks() > breaks => {
            fault.unjudged("the API server was out of reach during the case")
        }
        (Err(fault), None) => fault,
    };
    if let Some(root) = &stage.settings.artifacts {
        setting.learn_secrets(None).await;
        let info = stage.cluster.info();
        let dir = root
            .join(format!("{}-{}", info.provider, info.version))
            .join(&setting.planned.scenario)
            .join(namespace);
        let saved = timeout(PATIENCE, artifacts::save(stage, namespace, &journal.secrets, &dir)).await;
        let trouble = saved
            .map_err(anyhow::Error::from)
            .flatten()
            .err()
            .map(|error| format!(" (incomplete: {error:#})"));
        fault = fault.details([format!("artifacts: {}{}", dir.display(), trouble.unwrap_or_default())]);
    }
    Err(fault)
}

pub fn with_again(mut fault: Fault, stage: &Stage, planned: &Planned) -> Fault {
    let mut words = [&["kubelore".to_owned(), "run".to_owned()], &planned.arguments[..]].concat();
    if !stage.is_existing() {
        let version = stage.cluster.version();
        let asked = stage.settings.version.map(|version| version.to_string());
        words.extend([
            "--k8s".to_owned(),
            asked.unwrap_or_else(|| format!("{}.{}", version.major, version.minor)),
        ]);
    }
    words.extend(stage.settings.cluster.flags());
    words.extend(planned.outside(stage.cluster.version().into()).map(|_| "--ignore-versions".to_owned()));
    words.push("--keep".to_owned());
    if !stage.control.cancel.is_cancelled() {
        fault.failure.again = shell_line(&words);
    }
    fault
}
