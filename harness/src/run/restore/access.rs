//! What undoing needs of a run.

use anyhow::Result;
use parking_lot::Mutex;

use super::objects::Address;
use crate::cluster::Cluster;
use crate::model::EventSink;
use crate::observe::{Api, Catalog, Resource};

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub cluster: &'a Cluster,
    pub api: &'a Api,
    pub catalog: &'a Catalog,
    pub events: &'a EventSink,
    /// What a notice has named as a case's, and so is no news.
    pub named: &'a Mutex<Vec<Address>>,
}

impl Access<'_> {
    /// Every type that is served, in every version.
    pub async fn types(self) -> Result<Vec<Resource>> {
        Ok(self.catalog.all(&self.catalog.fingerprint().await?).await?.to_vec())
    }
}
