//! Images: pulling or building one, and taking files out of it.

mod build;
mod choose;
mod extract;
mod options;
pub mod versions;

use anyhow::{Context, Result};

pub use self::build::{TOOLS, build_node_images, node_name, with_images};
pub use self::extract::{busybox_without_cluster, file};
pub use self::options::{ImageOptions, ImageSource};
use super::engine::{Engine, Image};
use super::lease::Entry;
use crate::model::EventSink;

/// Gets images on behalf of one entry of the ledger.
pub struct Images<'a> {
    pub entry: &'a Entry,
    pub engine: &'a Engine,
    pub options: &'a ImageOptions,
    pub events: &'a EventSink,
}

impl Images<'_> {
    /// The image of this name, pulled if need be.
    pub async fn named(&self, name: &str) -> Result<Image> {
        if let Some(image) = Image::local(self.engine, name).await {
            return Ok(image);
        }
        anyhow::ensure!(
            self.options.source() != ImageSource::Packages,
            "{} has no image {name}, and --images packages forbids pulling it",
            self.engine.kind
        );
        self.events.progress(format!("pulling {name}"));
        let pull = self.engine.command(["pull", "--quiet", "--", name]).lengthy();
        pull.run().await.with_context(|| format!("cannot pull {name}"))?;
        self.made(name).await
    }

    async fn made(&self, name: &str) -> Result<Image> {
        Image::local(self.engine, name).await.with_context(|| format!("the engine has lost the image {name}"))
    }
}
