//! Where clusters come from. Each provider is a folder, and `local` is what those in containers share.

mod existing;
mod k3s;
mod kind;
mod local;

use anyhow::Result;
use async_trait::async_trait;
use tokio_util::sync::CancellationToken as Cancel;

#[cfg(feature = "k3s")]
pub use self::k3s::starter::carry_out;
pub use self::local::warm_version;
use super::doctor::Check;
use super::handle::Cluster;
use super::options::{Options, Request, Unserved};
use crate::host::home;
use crate::model::{EventSink, ProviderName};

#[async_trait]
trait Provider: Sync {
    /// Why it cannot upgrade a cluster, if it cannot.
    fn cannot_upgrade(&self, options: &Options) -> Option<&'static str>;

    /// Refuses flags that contradict each other or would be ignored.
    fn check(&self, options: &Options) -> Result<()>;

    /// Looks for what it needs on this machine. It contacts no registry.
    async fn examine(&self, options: &Options) -> Vec<Check>;

    /// When it fails or is cancelled, it has rolled back by the time it returns.
    async fn acquire(&self, request: &Request, events: &EventSink, cancel: &Cancel) -> Result<Cluster>;
}

fn chosen(options: &Options) -> &'static dyn Provider {
    match options.provider() {
        ProviderName::Kind => &kind::Kind,
        ProviderName::K3s => &k3s::K3s,
        ProviderName::Existing => &existing::Existing,
    }
}

impl Options {
    /// Whether its provider makes clusters, and so can be asked for a version.
    pub fn makes_clusters(&self) -> bool {
        self.provider() != ProviderName::Existing
    }

    pub fn can_upgrade(&self) -> bool {
        chosen(self).cannot_upgrade(self).is_none()
    }

    pub fn check(&self) -> Result<()> {
        chosen(self).check(self)
    }
}

pub async fn examine(options: &Options) -> Vec<Check> {
    [vec![Check::of_path("state", home::state())], chosen(options).examine(options).await].concat()
}

pub async fn acquire(request: &Request, events: &EventSink, cancel: &Cancel) -> Result<Cluster> {
    request.options.check()?;
    let provider = chosen(&request.options);
    if let Some(why) = provider.cannot_upgrade(&request.options).filter(|_| request.upgrades.is_some()) {
        return Err(Unserved::Lacking(format!("it upgrades the cluster, and {why}")).into());
    }
    provider.acquire(request, events, cancel).await
}
