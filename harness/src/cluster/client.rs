//! A kubectl, with its version.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::image::{self, ImageOptions};
use crate::host::process::Exec;
use crate::model::{EventSink, Version, VersionRequest};
use crate::object::word;

/// In a node image of kind's.
pub const IN_KIND: &str = "/usr/bin/kubectl";

#[derive(Clone, Debug)]
pub struct Client {
    pub program: PathBuf,
    /// Absent if it does not say.
    pub version: Option<Version>,
}

/// What `--kubectl` names.
#[derive(Clone, Debug, PartialEq)]
pub enum ClientChoice {
    Version(VersionRequest),
    Program(PathBuf),
}

impl FromStr for ClientChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('/') {
            let version = text.parse().context("give a version such as 1.33, or a path such as ./kubectl")?;
            return Ok(Self::Version(version));
        }
        let program = std::path::absolute(text)?;
        ensure!(which::which(&program).is_ok(), "that is no program");
        Ok(Self::Program(program))
    }
}

impl std::fmt::Display for ClientChoice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Version(version) => version.fmt(f),
            Self::Program(path) => path.display().fmt(f),
        }
    }
}

impl ClientChoice {
    pub fn led_to(&self, client: &Client) -> bool {
        match self {
            Self::Version(wanted) => client.version.is_some_and(|own| wanted.accepts(own)),
            Self::Program(path) => *path == client.program,
        }
    }

    /// A version is taken from the node image of that version.
    pub async fn get(
        &self,
        options: &ImageOptions,
        events: &EventSink,
        cancel: &CancellationToken,
    ) -> Result<Client> {
        let program = match self {
            Self::Program(path) => path.clone(),
            Self::Version(wanted) => {
                ensure!(
                    cfg!(target_os = "linux"),
                    "a node image has a kubectl only for Linux; give --kubectl a path"
                );
                let take = image::with_images(options, events, cancel, async |images| {
                    image::file(images.entry, images.engine, &images.node(*wanted, None).await?, IN_KIND)
                        .await
                });
                take.await.with_context(|| format!("cannot get kubectl {wanted}"))?
            }
        };
        let client = Client::at(program).await;
        let path = client.program.display();
        ensure!(client.version.is_some(), "{path} does not say which version of kubectl it is");
        Ok(client)
    }
}

impl Client {
    pub async fn at(program: PathBuf) -> Self {
        let ask = Exec::new(&program).env("KUBERC", "off").args(["version", "--client", "--output=json"]);
        let answer: Json = serde_json::from_str(&ask.run().await.unwrap_or_default()).unwrap_or_default();
        Self { program, version: Version::of_build(word(&answer["clientVersion"]["gitVersion"])).ok() }
    }

    pub async fn on_path() -> Result<Self> {
        let remedy = "kubectl is not on the PATH; install it: https://kubernetes.io/docs/tasks/tools/";
        Ok(Self::at(which::which("kubectl").ok().context(remedy)?).await)
    }

    /// A warning, if Kubernetes does not support it with this server.
    pub fn skew(&self, server: VersionRequest) -> Option<String> {
        let own = self.version.filter(|own| own.minor.abs_diff(server.minor) > 1)?;
        Some(format!(
            "kubectl {own} is more than one minor version away from the server's {server}, which is outside the supported skew"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_minor_either_way_is_supported() {
        let client = |own: &str| Client { program: "k".into(), version: own.parse().ok() };
        let warns = |own| client(own).skew("1.32".parse().unwrap()).is_some();
        assert_eq!(["1.30.9", "1.34.0"].map(warns), [true; 2]);
        assert_eq!(["1.31.0", "1.33.9", ""].map(warns), [false; 3]);
    }
}
