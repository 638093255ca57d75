//! Watches, turned into an ordered record of changes.

mod backlog;
mod catalog;
mod feed;
mod limits;
mod progress;
mod schemas;
mod state;
mod stream;
mod summary;
mod target;
mod timeline;

pub use catalog::{Catalog, NotServed, Resource};
pub use feed::{Feed, Witness};
pub use limits::{was_lost, was_too_large};
pub use schemas::Schemas;
pub use state::{State, Update, version_of};
pub use summary::{statuses, summarise};
pub use target::{Target, number};
pub use timeline::{Save, Timeline};

pub use crate::cluster::{Api, PATIENCE, refusal};

#[cfg(test)]
mod tests;
