//! Which of kind's node images stands for a version.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use super::versions::{self, Upstream};
use super::{ImageSource, Images, node_name};
use crate::cluster::engine::{Image, ImageOrigin};
use crate::model::{Version, VersionRequest};

impl Images<'_> {
    /// `kind` is the release of the program that is to start it, if one is.
    pub async fn node(&self, wanted: VersionRequest, kind: Option<Version>) -> Result<Image> {
        let source = self.options.source();
        let packaged = || versions::packaged().filter(move |_| source != ImageSource::Upstream);
        let upstream = || versions::upstream().filter(move |_| source != ImageSource::Packages);
        let buildable = packaged().find(|&version| wanted.accepts(version));
        if let Some(version) = buildable
            && let Some(image) = Image::local(self.engine, &node_name(version)).await
        {
            return Ok(image);
        }
        let Some(upstream) = upstream().find(|upstream| wanted.accepts(upstream.version)) else {
            if let Some(version) = buildable {
                return self.build_node(version).await;
            }
            let all = packaged().chain(upstream().map(|upstream| upstream.version)).sorted().dedup();
            return Err(versions::unavailable(wanted, &format!("with --images {source}"), all));
        };
        check_kind(upstream.version, kind)?;
        match (self.pull_node(&upstream, kind).await, buildable) {
            (Err(error), Some(version)) => {
                let cause = format!("{error:#}");
                let cause = cause.lines().last().unwrap_or_default().trim();
                self.events.notice(format!("no node image can be pulled, so one is built ({cause})"));
                self.build_node(version).await
            }
            (Err(error), None) if source == ImageSource::Auto => {
                Err(anyhow!("{}\n{error:#}", versions::unavailable(wanted, "without a registry", packaged())))
            }
            (outcome, _) => outcome,
        }
    }

    /// One that has the same origin as a cluster's own, or else why there is none.
    pub async fn node_like(&self, origin: ImageOrigin, wanted: VersionRequest) -> Result<Result<Image>> {
        let upstream = || versions::upstream().map(|upstream| upstream.version);
        Ok(match origin {
            ImageOrigin::Packages => match versions::to_build(wanted) {
                Ok(version) => Ok(self.build_node(version).await?),
                Err(why) => Err(why),
            },
            ImageOrigin::Upstream => match versions::upstream().find(|it| wanted.accepts(it.version)) {
                Some(found) => Ok(self.pull_node(&found, None).await?),
                None => Err(versions::unavailable(wanted, "from upstream", upstream())),
            },
        })
    }

    async fn pull_node(&self, upstream: &Upstream, kind: Option<Version>) -> Result<Image> {
        let image = self.named(&self.options.on_hub(&upstream.image)).await?;
        if let Some(installed) = kind.filter(|installed| *installed < upstream.kind) {
            self.events.notice(format!(
                "the image of Kubernetes {} was published for kind {}, and this is {installed}: it may not start",
                upstream.version, upstream.kind
            ));
        }
        Ok(image)
    }
}

/// kubeadm 1.37 reads only v1beta4 of its configuration, which kind writes from 0.32.
fn check_kind(version: Version, kind: Option<Version>) -> Result<()> {
    match kind.filter(|kind| version.minor >= 37 && (kind.major, kind.minor) < (0, 32)) {
        Some(kind) => bail!("Kubernetes {version} needs kind 0.32 or later, and this is {kind}"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_that_cannot_configure_a_version_is_refused() {
        let check = |version: &str, kind: &str| check_kind(version.parse().unwrap(), kind.parse().ok());
        assert!(check("1.37.0", "0.31.0").unwrap_err().to_string().contains("needs kind 0.32"));
        for (version, kind) in [("1.36.1", "0.31.0"), ("1.37.0", "0.32.0"), ("1.37.0", "")] {
            check(version, kind).unwrap();
        }
    }
}
