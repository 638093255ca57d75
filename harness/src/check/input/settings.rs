//! How paths are to be read.

use std::path::PathBuf;
use std::sync::Arc;

use super::exclude::Excluded;
use super::helm::{Dependencies, Render, Values};
use crate::model::VersionRequest;

#[derive(Clone)]
pub struct Reading {
    pub values: Values,
    pub namespace: Option<Arc<str>>,
    /// What a chart is told of the cluster.
    pub version: VersionRequest,
    pub excluded: Excluded,
    /// Charts from elsewhere may be downloaded.
    pub fetches: bool,
    /// Today's charts, whose downloaded dependencies an earlier revision lacks.
    pub lenders: Vec<PathBuf>,
    /// All that is found is one environment: a chart has only the values that are given, and a base is no part.
    pub is_declared: bool,
}

impl Reading {
    /// With the chart's own values.
    pub(super) fn render(&self, chart: PathBuf) -> Render {
        Render {
            chart,
            layers: Vec::new(),
            release: None,
            namespace: self.namespace.clone().unwrap_or("default".into()),
            version: self.version,
            api_versions: self.values.api_versions.clone(),
            skips_crds: false,
            skips_schema: false,
            holder: None,
            post_renderers: Vec::new(),
            dependencies: Dependencies { fetches: self.fetches, lenders: self.lenders.clone().into() },
        }
    }
}
