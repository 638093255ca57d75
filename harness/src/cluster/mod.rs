//! Real clusters: where they come from, who may use one, and how it goes away.
//!
//! Everything that a cluster consists of is named after its entry in the ledger of `lease`, which is written first.
//! So one teardown serves a finished run, a failed start and a killed process alike.

mod addon;
mod api;
mod client;
mod doctor;
mod engine;
mod handle;
mod image;
mod lease;
mod nodes;
mod options;
mod provider;
mod ready;

pub use self::addon::audit::{Audit, IDENTITIES};
pub use self::addon::disk::pinned_claims;
pub use self::addon::registry::BUSYBOX;
pub use self::api::{Api, PATIENCE, USER_AGENT, refusal};
pub use self::client::{Client, ClientChoice};
pub use self::doctor::Severity;
pub use self::engine::EngineKind;
pub use self::handle::Cluster;
pub use self::image::versions::{DEFAULT_VERSION, newest_patch, packaged};
pub use self::image::{ImageOptions, ImageSource, build_node_images};
#[cfg(test)]
pub use self::lease::ready as ready_record;
pub use self::lease::warm::{Listed, delete, list, reap};
pub use self::lease::{LINGER, Lifetime, Record};
pub use self::options::{Options, Request, Unserved};
#[cfg(feature = "k3s")]
pub use self::provider::carry_out;
pub use self::provider::{acquire, examine, warm_version};
