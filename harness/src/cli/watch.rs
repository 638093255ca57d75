//! `kubelore run --watch`: cases run again when their files change.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::once::{play, prepare};
use crate::host::home;
use crate::model::{Exit, Problem};
use crate::plan::Filter;
use crate::report::{self, Outputs, count};
use crate::run::Settings;
use crate::spec::{Inputs, Stamps};

/// Between two looks at the files. Looking needs no watches of the system's, of which the nodes take many.
const PAUSE: Duration = Duration::from_millis(300);

pub async fn run(
    targets: &[String],
    filter: &Filter,
    settings: Settings,
    outputs: &Outputs,
    cancel: &CancellationToken,
) -> Result<Exit, Vec<Problem>> {
    let settings = Settings { shared: true, comes_back: true, ..settings };
    let files = targets.iter().map(|target| target.rsplit_once("::").map_or(&**target, |(file, _)| file));
    let named: BTreeSet<PathBuf> = files.filter_map(|file| Path::new(file).canonicalize().ok()).collect();
    if named.is_empty() {
        let message = "--watch needs a scenario file or a folder: built-in scenarios never change";
        return Err(Problem::new(message).into());
    }
    let written = [&outputs.json, &outputs.junit, &outputs.markdown, &outputs.html, &settings.artifacts];
    let homes = [home::state().ok(), home::cache().ok()];
    let own: BTreeSet<PathBuf> =
        written.into_iter().chain(&homes).flatten().filter_map(|path| resolved(path)).collect();
    let targeted = Inputs { named, ..Inputs::default() };
    let (mut watched, mut told) = (targeted.clone(), None);
    let mut last: HashMap<String, Stamps> = HashMap::new();
    let mut writes = Writes::default();
    loop {
        let mut seen = watched.stamps(&own);
        match prepare(targets, filter, &settings, outputs).await {
            Ok((mut selection, prepared)) => {
                let inputs: HashMap<String, Inputs> =
                    selection.cases.iter().map(|it| (it.id.clone(), it.case.inputs())).collect();
                watched = targeted.clone();
                inputs.values().for_each(|it| watched.add(it));
                // What was saved while the files were read is still a change.
                seen = (watched.stamps(&own).into_iter())
                    .map(|(path, now)| (path.clone(), seen.get(&path).copied().unwrap_or(now)))
                    .collect();
                if told.replace(watched.clone()).as_ref() != Some(&watched) {
                    report::aside(&describe(&watched));
                }
                // One scenario is no part of another's program.
                let scenarios = selection.cases.iter().map(|it| it.case.path());
                let apart: BTreeSet<PathBuf> = scenarios.chain(own.iter().cloned()).collect();
                let before = std::mem::replace(&mut last, stamps(&inputs, &apart));
                selection.cases.retain(|planned| before.get(&planned.id) != last.get(&planned.id));
                if !selection.cases.is_empty() {
                    play(&selection, &settings, prepared, cancel).await;
                    if !cancel.is_cancelled() {
                        let ran = count(selection.cases.len(), "case");
                        report::aside(&format!("\nran {ran}; waiting for a change; Ctrl-C ends"));
                    }
                }
                // A case that writes to its own files would otherwise run for ever.
                if let Some(written) = writes.of_the_cases(&seen, &watched.stamps(&own)) {
                    let written = shown(written.iter());
                    report::aside(&format!("not running again for {written}, which every round changes"));
                    (last, seen) = (stamps(&inputs, &apart), watched.stamps(&own));
                }
            }
            Err(problems) => {
                let files =
                    problems.iter().filter_map(|problem| Some(Path::new(&problem.source.as_ref()?.file)));
                watched.named.extend(files.filter_map(|file| Some(resolved(file)?.parent()?.to_owned())));
                report::refuse(&problems);
                seen = watched.stamps(&own);
                report::aside("\nwaiting for a change; Ctrl-C ends");
            }
        }
        if cancel.run_until_cancelled(await_change(seen, || watched.stamps(&own))).await.is_none() {
            return Ok(Exit::Interrupted);
        }
    }
}

/// Ends once the files are other than they were, and have come to rest: an editor or a build writes in several moves.
async fn await_change(seen: Stamps, look: impl Fn() -> Stamps) {
    let mut latest = seen.clone();
    let mut pause = PAUSE;
    loop {
        tokio::time::sleep(pause).await;
        let started = Instant::now();
        if std::mem::replace(&mut latest, look()) == latest && latest != seen {
            return;
        }
        // A large project must not keep a core busy.
        pause = PAUSE.max(started.elapsed() * 5);
    }
}

/// By case. Most cases of a scenario have the same files, which are then looked at once.
fn stamps(inputs: &HashMap<String, Inputs>, apart: &BTreeSet<PathBuf>) -> HashMap<String, Stamps> {
    let distinct: HashMap<&Inputs, Stamps> =
        inputs.values().unique().map(|it| (it, it.stamps(apart))).collect();
    inputs.iter().map(|(id, inputs)| (id.clone(), distinct[inputs].clone())).collect()
}

/// Tells what the cases write from what their user saves while they run.
#[derive(Default)]
struct Writes {
    /// Those that the first round left as they were, although every case ran.
    sources: Option<BTreeSet<PathBuf>>,
    /// During how many rounds in a row each has changed.
    streaks: HashMap<PathBuf, u32>,
}

impl Writes {
    /// Takes note of a round. Returns its changes, if there are some and the cases have made them all.
    fn of_the_cases(&mut self, then: &Stamps, now: &Stamps) -> Option<BTreeSet<PathBuf>> {
        let is_changed = |path: &&PathBuf| then.get(*path) != now.get(*path);
        let changed: BTreeSet<PathBuf> = then.keys().chain(now.keys()).filter(is_changed).cloned().collect();
        let sources =
            self.sources.get_or_insert_with(|| then.keys().filter(|it| !is_changed(it)).cloned().collect());
        // Output may have a new name each time.
        let of_new = self.streaks.values().copied().max().unwrap_or(0);
        let streak = |path| {
            self.streaks.get(path).copied().unwrap_or(if then.contains_key(path) { 0 } else { of_new })
        };
        self.streaks = changed.iter().map(|path| (path.clone(), streak(path) + 1)).collect();
        let is_output =
            |(path, streak): (&PathBuf, &u32)| *streak >= if sources.contains(path) { 10 } else { 2 };
        (!changed.is_empty() && self.streaks.iter().all(is_output)).then_some(changed)
    }
}

/// As `Inputs` would name it, also if it is still to be written.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    Some(real().unwrap_or(path))
}

fn describe(watched: &Inputs) -> String {
    let all = || watched.projects.union(&watched.named);
    let outermost = all().filter(|path| !all().any(|other| other != *path && path.starts_with(other)));
    format!("watching {}", shown(outermost))
}

fn shown<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let one = |path: &PathBuf| {
        let near = path.strip_prefix(&here).map_or(path.clone(), |it| Path::new(".").join(it));
        let name = near.display().to_string();
        if path.is_dir() { format!("{}/", name.trim_end_matches('/')) } else { name }
    };
    paths.map(one).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each round, during which these files change, is taken for the cases' doing.
    fn are_output(rounds: &[&[&str]]) -> Vec<bool> {
        let (mut writes, mut now) = (Writes::default(), Stamps::from([("source".into(), (0, 0, 0))]));
        let play = |changed: &&[&str]| {
            let then = now.clone();
            changed.iter().for_each(|name| now.entry(name.into()).or_default().0 += 1);
            writes.of_the_cases(&then, &now).is_some()
        };
        rounds.iter().map(play).collect()
    }

    #[test]
    fn output_ends_the_rounds_and_a_source_that_is_saved_during_them_does_not() {
        assert_eq!(
            are_output(&[&["out"], &["out"], &["out", "source"], &["out"]]),
            [false, true, false, true]
        );
        assert_eq!(are_output(&[&["out-1"], &["out-2"]]), [false, true]);
        assert_eq!(are_output(&[&[], &["source"], &["source"], &["source"]]), [false; 4]);
    }
}
