//! What an attempt leaves, and how it goes away while other cases run.

use std::time::Duration;

use anyhow::Result;

use crate::observe::refusal;
use crate::run::permit::Permit;
use crate::run::runner::Runner;
use crate::run::{namespace, tidy};
use crate::spec::Needs;

/// How long this may go on after Ctrl-C. The next run finishes it.
const GRACE: Duration = Duration::from_secs(6);

/// What still has to run after an attempt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Followers {
    None,
    Some,
    /// One of them needs a lock of that attempt.
    Contending,
}

#[derive(Default)]
pub struct Teardown {
    pub permit: Option<Permit>,
    pub needs: Needs,
    namespace: Option<String>,
    /// The case set a finalizer, which may keep its namespace from going.
    pub may_be_held: bool,
}

impl Teardown {
    /// One by whose name a person can tell the case.
    pub async fn create_namespace(&mut self, runner: &Runner, case: &str) -> Result<String> {
        let name = self.namespace.insert(namespace::name_for(case)).clone();
        let created = runner.create_namespace(&name).await;
        // If it was refused, then whatever has that name is not this attempt's to delete.
        self.namespace.take_if(|_| created.as_ref().is_err_and(|error| refusal(error).is_some()));
        created.map(|()| name)
    }

    /// Ends the permit, once the attempt is out of the way of those that its `needs` exclude.
    pub async fn clear(self, runner: &Runner, followers: Followers) {
        if followers == Followers::None && !runner.cluster_lasts {
            return;
        }
        match runner.control.finish_within(GRACE, self.remove(runner, followers)).await {
            Some(Ok(())) => return,
            Some(Err(error)) => runner.notice(format!("{error:#}")),
            None => {}
        }
        runner.leave_untidy();
    }

    async fn remove(mut self, runner: &Runner, followers: Followers) -> Result<()> {
        let api = &runner.api;
        let kept = self.namespace.take_if(|_| runner.settings.keep && followers != Followers::Contending);
        kept.inspect(|_| runner.leave_untidy());
        let vacate = async {
            // Pods cannot leave a frozen node.
            if self.needs.alone {
                runner.cluster.freezer.get()?.thaw_all().await?;
            }
            let Some(namespace) = &self.namespace else { return Ok(()) };
            runner.delete_namespace(namespace).await?;
            if !self.needs.locks.is_empty() {
                namespace::await_no_pods(api, namespace, true).await?;
            }
            anyhow::Ok(())
        };
        let vacated = vacate.await;
        if self.needs.alone {
            // It reports its own failure.
            tidy::put_back(runner).await.ok();
        }
        drop(self.permit);
        vacated?;
        // Even an empty namespace takes five seconds to go, so it is awaited only where that tells something.
        let telling = runner.cluster.is_users() || (self.may_be_held && runner.cluster.outlives_run);
        match self.namespace {
            Some(namespace) if telling && !runner.control.cancel.is_cancelled() => {
                namespace::await_gone(api, &namespace).await
            }
            _ => Ok(()),
        }
    }
}
