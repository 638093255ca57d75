//! What every front end needs around it: logging, a runtime, and signals in one place.

use std::io;
use std::process::ExitCode;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use clap::error::{ContextKind, ContextValue};
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::host::parallel::STACK;
use crate::host::{self, lock, output};
use crate::model::{Exit, Problem};
use crate::run::Secrets;

/// After a signal, how long what is left to write may take.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// After a signal, when a program with nothing left to clean up is taken to be stuck.
const STUCK: Duration = Duration::from_secs(8);
/// A supervisor may send one signal to the process and again to its group.
const ECHO: Duration = Duration::from_millis(50);

/// Runs a front end on a deep stack. If it cancels its token, the exit code says "interrupted".
pub fn launch(front_end: impl FnOnce(&Runtime, &CancellationToken) -> Exit + Send) -> ExitCode {
    // A test program may have a subscriber of its own.
    if let Some(targets) = host::text_variable("KUBELORE_LOG").and_then(|text| text.parse::<Targets>().ok()) {
        let lines = tracing_subscriber::fmt::layer().with_writer(|| Log);
        tracing_subscriber::registry().with(lines).with(targets).try_init().ok();
    }
    let cancel = CancellationToken::new();
    let run = || -> io::Result<Exit> {
        let runtime = Builder::new_multi_thread().thread_stack_size(STACK).enable_all().build()?;
        let exit = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, || front_end(&runtime, &cancel))?;
            io::Result::Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        // The runtime still hears signals meanwhile.
        await_output(&cancel);
        runtime.shutdown_background();
        exit
    };
    let exit = run().unwrap_or_else(|error| {
        output::Stream::Asides.write(&format!("error: {error}\n"));
        Exit::Environment
    });
    if cancel.is_cancelled() { Exit::Interrupted } else { exit }.code().into()
}

/// Standard error, without secrets. It is given whole lines.
struct Log;

impl io::Write for Log {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        let hidden = Secrets::of_process().hide(&String::from_utf8_lossy(lines));
        io::stderr().write_all(hidden.as_bytes()).map(|()| lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

fn await_output(cancel: &CancellationToken) {
    let written = output::written();
    while written.recv_timeout(LAST_WORDS) == Err(RecvTimeoutError::Timeout) && !cancel.is_cancelled() {}
}

/// From now on a signal cancels the work, which then cleans up. A further Ctrl-C ends the process.
pub fn catch_signals(runtime: &Runtime, cancel: &CancellationToken) -> io::Result<()> {
    let (_inside, cancel) = (runtime.enter(), cancel.clone());
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    runtime.spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => cancel.cancel(),
            _ = terminate.recv() => cancel.cancel(),
            _ = hangup.recv() => cancel.cancel(),
            // A demo takes Ctrl-C as a key.
            () = cancel.cancelled() => {}
        }
        let first = Instant::now();
        let again = async { while interrupt.recv().await.is_some() && first.elapsed() < ECHO {} };
        tokio::select! {
            () = again => {}
            () = stuck() => {}
        }
        // What is left is noted on disk, for the next run.
        std::process::exit(Exit::Interrupted.code().into());
    });
    Ok(())
}

/// Ends once all is cleaned up and the program is still there, as when a report goes to a pipe that nobody reads.
async fn stuck() {
    tokio::time::sleep(STUCK).await;
    while lock::is_any_held() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    tokio::time::sleep(LAST_WORDS).await;
}

/// Flags that nobody gives, from their variables alone.
pub fn from_variables<T: clap::Args>() -> Result<T, Problem> {
    let command = without_empty_variables(T::augment_args(clap::Command::new("kubelore")));
    let read =
        command.clone().try_get_matches_from(["kubelore"]).and_then(|matches| T::from_arg_matches(&matches));
    read.map_err(|error| in_variables(&error, command))
}

/// clap names the flag, which here nobody gave.
fn in_variables(error: &clap::Error, mut command: clap::Command) -> Problem {
    let text = error.to_string();
    let message = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg) else {
        return Problem::new(message);
    };
    command.build();
    let variable = command.get_arguments().find(|arg| arg.to_string() == *flag).and_then(clap::Arg::get_env);
    Problem::new(message.replace(flag, &variable.map_or_else(|| flag.into(), |name| name.to_string_lossy())))
}

/// The same flags, deaf to variables that are empty.
pub fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |name: &std::ffi::OsStr| std::env::var_os(name).is_some_and(|value| value.is_empty());
    command
        .mut_args(|flag| if flag.get_env().is_some_and(is_empty) { flag.env(None) } else { flag })
        .mut_subcommands(without_empty_variables)
}
