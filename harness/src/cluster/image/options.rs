//! Where images come from.

use crate::cluster::engine::EngineKind;

/// Where images come from, and which engine holds them.
#[derive(Clone, Debug, Default)]
pub struct ImageOptions {
    pub source: Option<ImageSource>,
    pub mirror: Option<String>,
    pub engine: Option<EngineKind>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::EnumMessage, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum ImageSource {
    /// One that was built here, else upstream's, else build one
    #[default]
    Auto,
    /// Built here from packages; no registry is contacted
    Packages,
    /// Upstream's, from a registry
    Upstream,
}

impl ImageOptions {
    pub fn source(&self) -> ImageSource {
        self.source.unwrap_or_default()
    }

    /// The full name of an image on Docker Hub, such as `library/busybox:1.37`.
    pub fn on_hub(&self, image: &str) -> String {
        format!("{}/{image}", self.mirror.as_deref().unwrap_or("docker.io").trim_end_matches('/'))
    }
}
