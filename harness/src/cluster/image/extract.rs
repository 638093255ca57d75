//! Files taken out of images, kept in the cache by the image's id.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tokio_util::sync::CancellationToken;

use super::build::with_images;
use super::{ImageOptions, ImageSource, Images};
use crate::cluster::engine::{Engine, Image, ImageOrigin};
use crate::cluster::lease::Entry;
use crate::host::home;
use crate::host::process::Exec;
use crate::model::EventSink;

const BUSYBOX: &str = "library/busybox:1.37.0";

/// A file of an image, made executable.
pub async fn file(entry: &Entry, engine: &Engine, image: &Image, path: &str) -> Result<PathBuf> {
    let name = home::file_name(Path::new(path));
    let cat = entry.reader(engine).args(["--network=none", "--log-driver=none", "--entrypoint=cat"]);
    let cat = cat.args([&image.name, path]);
    cached(entry, image, &name, cat).await.with_context(|| format!("cannot read {path} from {}", image.name))
}

/// What `print` prints, which is run only if the cache lacks it.
async fn cached(entry: &Entry, image: &Image, name: &str, print: Exec) -> Result<PathBuf> {
    let dir = home::cache()?.join(format!("{:.12}", image.id));
    let path = dir.join(name);
    if !path.exists() {
        // It is written in the entry first, so that a killed run leaves no part of it in the cache.
        let whole = tempfile::NamedTempFile::new_in(&entry.dir)?;
        print.stdout(whole.reopen()?).run().await?;
        home::private_dir(&dir)?;
        let copy = tempfile::NamedTempFile::new_in(&dir)?.into_temp_path();
        fs::copy(&whole, &copy)?;
        fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
        copy.persist(&path)?;
    }
    Ok(path)
}

impl Images<'_> {
    /// busybox as an image layer: that in `beside`, if it was built here, or else upstream's.
    pub async fn busybox(&self, beside: Option<&Image>) -> Result<Vec<u8>> {
        if let Some(image) = beside.filter(|image| image.origin == ImageOrigin::Packages) {
            return Ok(fs::read(file(self.entry, self.engine, image, "/kind/busybox.tar").await?)?);
        }
        let image = self.named(&self.options.on_hub(BUSYBOX)).await?;
        let container = self.entry.container("busybox");
        self.engine.command(["create", "--name", &container, &image.name]).run().await?;
        let path =
            cached(self.entry, &image, "busybox.tar", self.engine.command(["export", &container])).await?;
        self.engine.remove(&[container]).await?;
        Ok(fs::read(path)?)
    }
}

/// busybox as an image layer, where there is no node image to take it from.
pub async fn busybox_without_cluster(options: &ImageOptions) -> Result<Vec<u8>> {
    with_images(options, &EventSink::new(drop), &CancellationToken::new(), async |images| {
        match images.busybox(None).await {
            Err(_) if options.source() != ImageSource::Upstream => {
                images.busybox(Some(&images.build_base().await?)).await
            }
            outcome => outcome,
        }
    })
    .await
}
