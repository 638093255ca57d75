//! The runs of a command: one for each version and each kubectl.

use super::clusters::{self, Early};
use super::secrets::Secrets;
use super::{Control, Settings, entry};
use crate::host::parallel::CORES;
use crate::model::{Event, Run, VersionRequest};
use crate::plan::Selection;

/// With fewer, a cluster that boots takes from the running cases as much time as it saves.
const CORES_TO_OVERLAP: usize = 4;

/// Runs the selection on one version, with one kubectl.
pub async fn once(selection: &Selection, settings: &Settings, control: &Control) -> Run {
    each(selection, &[settings.version], Some(false), settings, control).await.pop().unwrap_or_default()
}

/// Runs the selection on each version in turn. With `overlap`, the next one's first cluster boots meanwhile.
pub async fn each(
    selection: &Selection,
    versions: &[Option<VersionRequest>],
    overlap: Option<bool>,
    settings: &Settings,
    control: &Control,
) -> Vec<Run> {
    let overlap = overlap.unwrap_or(*CORES >= CORES_TO_OVERLAP);
    let on = |version: &Option<VersionRequest>| Settings { version: *version, ..settings.clone() };
    let clients = match entry::clients(settings, control).await {
        Ok(clients) => clients,
        Err(error) => {
            return versions.iter().map(|it| unstarted(selection, &on(it), &error, control)).collect();
        }
    };
    // One case may print the values of another that has yet to start.
    let secrets = Secrets::of_process();
    let planned = selection.cases.iter().flat_map(|it| it.preparations.iter().chain([it]));
    secrets.foresee(planned.map(|it| &it.case));
    let (mut runs, mut next) = (Vec::new(), None);
    for (index, version) in versions.iter().enumerate() {
        if control.cancel.is_cancelled() && next.is_none() && index > 0 {
            break;
        }
        let (early, following) = (next.take(), versions.get(index + 1).filter(|_| overlap).map(on));
        let ready = || next = following.and_then(|settings| Early::start(selection, &settings, control));
        runs.extend(clusters::run(selection, &on(version), &clients, control, early, ready).await);
    }
    // What was told before a value was known.
    runs.iter_mut().for_each(|run| secrets.scrub_run(run));
    secrets.revise_files().iter().for_each(|error| control.events.notice(format!("{error:#}")));
    runs
}

fn unstarted(selection: &Selection, settings: &Settings, error: &anyhow::Error, control: &Control) -> Run {
    let interrupted = control.cancel.is_cancelled();
    let error = (!interrupted).then(|| format!("{error:#}"));
    let run = Run { error, interrupted, ..clusters::blank(selection, settings, settings.version, None) };
    control.events.send(Event::RunEnded(Box::new(run.clone())));
    run
}
