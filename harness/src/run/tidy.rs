//! When a run has `restore` undo what, and by which note.
//!
//! An `alone` case and a `before-all` each have a note. The other cases of a run share one, which is undone when the
//! last has ended: each may have applied the same CRD, which only the first created.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::prepared::{File, Notes};
use super::restore::{Census, Left, Note};
use super::runner::Runner;
use super::{features, health};
use crate::host::home;

const PATIENCE: Duration = Duration::from_mins(4);
/// How long this may go on after Ctrl-C. The next run finishes it.
pub const GRACE: Duration = Duration::from_secs(3);

/// Each file in it has the name of its run.
fn shared_notes(runner: &Runner) -> Result<PathBuf> {
    runner.cluster.lasting_dir("changes")
}

pub async fn shared_note(runner: &Runner) -> Result<Arc<Note>> {
    let begin = || async {
        let is_blind = runner.cluster.audit.is_none() && runner.cluster_lasts;
        let census = if is_blind { Census::take(runner.access()).await? } else { Census::default() };
        Note::begin(runner.access(), shared_notes(runner)?.join(&runner.id), census).await.map(Arc::new)
    };
    runner.shared_note.get_or_try_init(begin).await.cloned()
}

/// For an `alone` case or a `before-all`.
pub async fn own_note(runner: &Runner, file: PathBuf) -> Result<Arc<Note>> {
    // For its census.
    shared_note(runner).await?;
    Note::begin(runner.access(), file, Census::default()).await.map(Arc::new)
}

pub fn alone_file(runner: &Runner) -> PathBuf {
    runner.cluster.state_dir().join("before-alone.json")
}

pub fn is_owed(runner: &Runner) -> bool {
    alone_file(runner).exists()
}

async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, work).await.ok().context("it took more than four minutes").flatten()
}

/// Undoes what the last `alone` case did. If that fails, no further case runs on the cluster.
pub async fn put_back(runner: &Runner) -> Result<()> {
    if !is_owed(runner) {
        return Ok(());
    }
    let restored = in_time(restore(runner)).await.context("cannot put it back after an `alone` case");
    if let Err(error) = &restored
        && runner.breakdown().await.is_none()
    {
        runner.retire(&format!("{error:#}")).await;
    }
    restored
}

async fn restore(runner: &Runner) -> Result<()> {
    let note = Note::read(&alone_file(runner))?;
    let freezer = runner.cluster.freezer.get()?;
    freezer.thaw_all().await?;
    freezer.thaw_abandoned(&runner.control.events).await?;
    // Until then the node controller writes taints of its own.
    health::await_back(&runner.api, &health::nodes()).await?;
    let left = note.undo(runner.access()).await?;
    Left::check(&left)?;
    health::await_back(&runner.api, &health::nodes()).await?;
    ensure!(runner.cluster.audit.is_some(), "without an audit log it is not known what the case did");
    note.close(runner.access(), left).await
}

/// Undoes what the note in `file` says, if there is one, and names what stays.
pub async fn undo_noted(runner: &Runner, file: &Path) -> Result<()> {
    if file.exists() {
        let note = Note::read(file)?;
        let undone =
            in_time(async { note.close(runner.access(), note.undo(runner.access()).await?).await }).await;
        undone.context("cannot undo what cases did outside their namespaces")?;
    }
    Ok(())
}

/// The shared notes of this run, and of those that are over.
fn spent_notes(runner: &Runner) -> Result<Vec<PathBuf>> {
    let (live, mut files) = (runner.other_runs()?, home::children(&shared_notes(runner)?));
    // A name with a dot is that of a file that is being written.
    files.retain(|file| !live.contains(&home::file_name(file)) && !home::file_name(file).starts_with('.'));
    // The latest first, since its changes lie on top.
    files.sort_by_key(|file| std::cmp::Reverse(file.metadata().and_then(|it| it.modified()).ok()));
    Ok(files)
}

/// Undoes what the cases of this run and of earlier ones did, and names what stays.
pub async fn sweep(runner: &Runner) -> Result<()> {
    // Those are the other cases of this very suite, and the last of them does it for all.
    if runner.settings.is_one_of_many && !runner.other_runs()?.is_empty() {
        return Ok(());
    }
    for file in spent_notes(runner)? {
        undo_noted(runner, &file).await?;
    }
    Ok(())
}

/// Undoes what each `before-all` of a killed or kept run made.
pub async fn sweep_preparations(runner: &Runner) -> Result<()> {
    for notes in home::children(&Notes::root(&runner.cluster)?).into_iter().map(Notes) {
        let is_left = || notes.path(File::Changes).exists() && !notes.has_keeper();
        if is_left() {
            let _gate = notes.lock(File::Gate, &runner.control.events).await?;
            if is_left() {
                runner.control.events.progress("removing what the `before-all` of an earlier run made");
                // Only the cases of that `before-all` need it gone.
                if let Err(error) = undo_noted(runner, &notes.path(File::Changes)).await {
                    runner.notice(format!("{error:#}"));
                }
            }
        }
    }
    Ok(())
}

/// Before a `before-all` ends, which the objects of its cases may need in order to go. `sweep` names what stays.
pub async fn undo_cases(runner: &Runner) -> Result<()> {
    let _turn = runner.lock_runs().await?;
    for file in spent_notes(runner)? {
        in_time(Note::read(&file)?.undo(runner.access())).await?;
    }
    Ok(())
}

/// Closes a run, after its last case and its last `before-all`.
pub async fn end_run(runner: &Runner) -> Result<()> {
    features::clear(runner).await;
    let mut turn = None;
    let end = async {
        if runner.settings.keep {
            // What is kept in the user's cluster is theirs to delete.
            let kept = runner.shared_note.get().filter(|_| runner.cluster.is_users());
            kept.map_or(Ok(()), |note| note.remove())
        } else if runner.cluster_lasts && !runner.cluster.lease.is_discarded() {
            turn = Some(runner.lock_runs().await?);
            sweep(runner).await
        } else {
            Ok(())
        }
    };
    if let Some(Err(error)) = runner.control.finish_within(GRACE, end).await {
        runner.notice(format!("{error:#}\nthe next run on this cluster tries again"));
    }
    // Within its turn, so that of two which end together one knows that it is the last.
    runner.close()
}

/// Ends a stay that sweeps nothing, and gives up the cluster.
pub async fn leave(runner: &Runner) -> Result<()> {
    features::clear(runner).await;
    let closed = runner.close();
    runner.cluster.release().await.and(closed)
}
