//! The start of a [helper process](crate::host::helper).
//!
//! The program may be a user's test binary, whose `main` would run their tests. So a helper does its job before `main`.

use anyhow::Result;
use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};

use crate::host::helper::Job;
use crate::host::parallel::STACK;
use crate::model::Exit;
use crate::{cluster, run, testing};

ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn serve_if_helper() {
        if let Some(job) = Job::own() {
            let served = job.and_then(serve).inspect_err(|error| eprintln!("{error:#}"));
            std::process::exit(served.map_or(Exit::Environment, |()| Exit::Success).code().into());
        }
    }
}

fn serve(job: Job) -> Result<()> {
    let runtime =
        Builder::new_multi_thread().worker_threads(2).thread_stack_size(STACK).enable_all().build()?;
    let work = runtime.spawn(async {
        // Rust ignores this signal only from `main` on.
        let _ignored = signal(SignalKind::pipe())?;
        match job {
            #[cfg(feature = "k3s")]
            Job::Start(order) => cluster::carry_out(&order).await,
            #[cfg(not(feature = "k3s"))]
            Job::Start(_) => anyhow::bail!("this build lacks the feature `k3s`"),
            Job::Reap(dir) => cluster::reap(dir).await,
            Job::Prepare(order) => run::prepare_for_others(&order, testing::settings()?).await,
            Job::Mark(dir) => run::mark_for_a_script(&dir).await,
        }
    });
    runtime.block_on(work)?
}
