//! Programs that run beside the steps, until their case is over.

use std::process::ExitStatus;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch::{self, Receiver, Sender};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::host::process::{Output, Status};
use crate::host::program::{OUTPUT_LIMIT, Program};
use crate::model::HIDDEN;
use crate::run::secrets::Secrets;
use crate::spec::Place;

/// Between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Backgrounds {
    all: Mutex<Vec<(Background, Receiver<Printed>)>>,
    tasks: Mutex<Vec<AbortOnDropHandle<()>>>,
    /// One has ended that should not have.
    ended: CancellationToken,
    stop: CancellationToken,
    /// How many secret values were known when `has_news` was last asked.
    known: AtomicUsize,
}

/// What its step knows of one.
#[derive(Clone)]
pub struct Background {
    pub name: String,
    pub line: String,
    pub place: Place,
    /// Its step's index in the report.
    pub step: usize,
    pub may_end: bool,
    /// Whether its stdout, and its stderr, are hidden whole.
    pub is_withheld: [bool; 2],
}

#[derive(Default)]
pub struct Printed {
    /// The last of stdout and of stderr.
    bytes: [Vec<u8>; 2],
    /// How it ended, if it did so by itself.
    status: Option<ExitStatus>,
}

/// What one has printed so far, without the secrets that were known by then.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub line: String,
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    pub fn output(&self) -> Output {
        Output::of(self.status.map_or(Status::TimedOut, Status::Ended), &self.bytes)
    }
}

impl Background {
    fn log(&self, printed: &Printed) -> Log {
        let (Output { stdout, stderr, .. }, secrets) = (printed.output(), Secrets::of_process());
        let shown = |text: &str, is_withheld: bool| {
            if is_withheld && !text.is_empty() { HIDDEN.to_owned() } else { secrets.hide(text) }
        };
        Log {
            line: secrets.hide(&self.line),
            stdout: shown(&stdout, self.is_withheld[0]),
            stderr: shown(&stderr, self.is_withheld[1]),
        }
    }
}

impl Backgrounds {
    pub fn add(&self, background: Background, program: Program) -> Receiver<Printed> {
        let (sender, printed) = watch::channel(Printed::default());
        let ended = (!background.may_end).then(|| self.ended.clone());
        let following = follow(program, sender, ended, self.stop.clone());
        self.tasks.lock().push(AbortOnDropHandle::new(tokio::spawn(following)));
        self.all.lock().push((background, printed.clone()));
        printed
    }

    /// Waits for one to end that should have run on.
    pub async fn ended_early(&self) -> (Background, ExitStatus) {
        self.ended.cancelled().await;
        let ended = |(it, printed): &(Background, Receiver<Printed>)| {
            Some((it.clone(), printed.borrow().status.filter(|_| !it.may_end)?))
        };
        self.all.lock().iter().find_map(ended).expect("its status is noted before it is announced")
    }

    /// Each with its step's index.
    pub fn logs(&self) -> Vec<(usize, Log)> {
        self.learn();
        self.all.lock().iter().map(|(it, printed)| (it.step, it.log(&printed.borrow()))).collect()
    }

    /// From the Secrets that they have printed.
    pub fn learn(&self) {
        for (_, printed) in self.all.lock().iter() {
            let output = printed.borrow().output();
            Secrets::of_process().learn_output(&output);
        }
    }

    /// Whether there is new output, or more to hide in it, since this was last asked.
    pub fn has_news(&self) -> bool {
        let known = Secrets::of_process().count();
        let mut has_news = self.known.swap(known, Ordering::Relaxed) != known;
        for (_, printed) in self.all.lock().iter_mut() {
            has_news |= printed.borrow_and_update().has_changed();
        }
        has_news
    }

    pub async fn stop(&self) {
        self.stop.cancel();
        let tasks: Vec<AbortOnDropHandle<()>> = std::mem::take(&mut self.tasks.lock());
        join_all(tasks).await;
    }
}

async fn follow(
    mut program: Program,
    sender: Sender<Printed>,
    ended: Option<CancellationToken>,
    stop: CancellationToken,
) {
    if let Some(status) = stop.run_until_cancelled(collect(&mut program, &sender)).await {
        sender.send_modify(|printed| printed.status = Some(status));
        ended.inspect(CancellationToken::cancel);
        stop.cancelled().await;
    }
    program.ask_to_end();
    tokio::time::timeout(GRACE, collect(&mut program, &sender)).await.ok();
    program.kill().await.ok();
}

/// Passes on what it prints, until it ends.
async fn collect(program: &mut Program, sender: &Sender<Printed>) -> ExitStatus {
    loop {
        let status = program.advance().await.unwrap_or(Some(ExitStatus::default()));
        sender.send_modify(|printed| {
            for (kept, new) in printed.bytes.iter_mut().zip(&mut program.printed) {
                kept.append(new);
                // In large cuts, and at a line's end: half a secret would not be recognised.
                if kept.len() > OUTPUT_LIMIT {
                    let cut = kept.len() - OUTPUT_LIMIT * 3 / 4;
                    Secrets::of_process().learn_manifest(&String::from_utf8_lossy(kept));
                    let rest = kept[cut..].iter().position(|byte| *byte == b'\n').map_or(0, |at| at + 1);
                    kept.drain(..cut + rest);
                }
            }
        });
        if let Some(status) = status {
            return status;
        }
    }
}
