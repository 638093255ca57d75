//! What every front end needs around it: logging, a runtime, and signals in one place.

use std::io;
use std::process::ExitCode;

use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use crate::cluster;
use crate::model::Exit;
use crate::report::fail;

/// Parsing and evaluating an expression recurse, within the limits on its size.
const STACK: usize = 16 << 20;

/// Runs a front end on a deep stack. If it cancels its token, the exit code says "interrupted".
pub fn launch(front_end: impl FnOnce(&Runtime, &CancellationToken) -> Exit + Send) -> ExitCode {
    if let Some(exit) = cluster::serve_if_helper() {
        return exit;
    }
    // A test program may have a subscriber of its own.
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(std::env::var("KUBELORE_LOG").unwrap_or_else(|_| "off".into())))
        .with_writer(io::stderr)
        .try_init()
        .ok();
    let cancel = CancellationToken::new();
    let run = || -> io::Result<Exit> {
        let runtime = Builder::new_multi_thread().thread_stack_size(STACK).enable_all().build()?;
        let exit = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, || front_end(&runtime, &cancel))?;
            io::Result::Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        runtime.shutdown_background();
        exit
    };
    let exit = run().unwrap_or_else(|error| fail(Exit::Environment, &error.into()));
    if cancel.is_cancelled() { Exit::Interrupted } else { exit }.into()
}

/// From now on a signal cancels the work, which then cleans up, instead of ending the process.
pub fn catch_signals(runtime: &Runtime, cancel: &CancellationToken) -> io::Result<()> {
    let _inside = runtime.enter();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let (mut signals, cancel) = (signal(kind)?, cancel.clone());
        runtime.spawn(async move {
            signals.recv().await;
            cancel.cancel();
        });
    }
    Ok(())
}
