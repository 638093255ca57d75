//! The container engine, through its command line.

mod facts;
mod image;
mod network;
mod podman;

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, VariantArray};

pub use self::facts::Facts;
pub use self::image::{Image, ImageOrigin, LABEL};
pub use self::network::free_port;
use crate::host::process::Exec;
use crate::object::word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray, EnumMessage, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum EngineKind {
    Docker,
    Podman,
}

/// An engine that was seen to work. A cluster's record keeps it, so that later runs need not look again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Engine {
    pub kind: EngineKind,
    pub version: String,
    #[serde(default)]
    pub facts: Facts,
    /// Podman's settings, where the user's would not start a node.
    pub containers_conf: Option<PathBuf>,
    /// Where the commands that are at work get noted.
    #[serde(skip)]
    pub groups: Option<PathBuf>,
}

impl Engine {
    /// The wanted engine, or else the first that works.
    pub async fn find(wanted: Option<EngineKind>) -> Result<Self> {
        Self::find_noting(wanted, None).await
    }

    /// As `find`, with its questions noted in `groups`, so that a teardown can wait for one that was abandoned.
    pub async fn find_noting(wanted: Option<EngineKind>, groups: Option<PathBuf>) -> Result<Self> {
        let mut problems = String::new();
        for kind in wanted.map_or(vec![EngineKind::Docker, EngineKind::Podman], |kind| vec![kind]) {
            match Self::probe(kind, groups.clone()).await {
                Ok(engine) => return Ok(engine),
                Err(error) => problems.push_str(&format!("\n{kind}: {error:#}")),
            }
        }
        bail!("no container engine works; install Podman or start Docker{problems}")
    }

    async fn probe(kind: EngineKind, groups: Option<PathBuf>) -> Result<Self> {
        ensure!(which::which(kind.to_string()).is_ok(), "it is not on the PATH");
        let unknown =
            Self { kind, version: String::new(), facts: Facts::default(), containers_conf: None, groups };
        let ask = |args: &[&str]| unknown.command(args.iter().copied()).run();
        let info = |format: &str| {
            let answer = ask(&["info", "--format", format]);
            async { serde_json::from_str(&answer.await?).context("`info` did not print JSON") }
        };
        let (facts, version, containers_conf) = match kind {
            EngineKind::Docker => {
                ensure!(!ask(&["--version"]).await?.starts_with("podman"), "it is Podman by another name");
                let version = ask(&["version", "--format", "{{.Server.Version}}"]).await?;
                (Facts::of_docker(&info("{{json .}}").await?), version, None)
            }
            EngineKind::Podman => {
                let info = info("json").await?;
                (Facts::of_podman(&info), word(&info["version"]["Version"]).to_owned(), podman::adapt(&info)?)
            }
        };
        Ok(Self { kind, version, facts, containers_conf, groups: None })
    }

    /// A program that calls the engine itself.
    pub fn caller(&self, program: impl AsRef<OsStr>) -> Exec {
        let mut exec = Exec::new(program);
        if let Some(path) = &self.containers_conf {
            exec = exec.env("CONTAINERS_CONF", path);
        }
        if let Some(dir) = &self.groups {
            exec = exec.noted_in(dir.clone());
        }
        exec
    }

    pub fn command<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Exec {
        self.caller(self.kind.to_string()).args(args)
    }

    /// A script for the `sh` of a container; further arguments become `$1` and so on.
    pub fn shell(&self, container: &str, script: &str) -> Exec {
        self.command(["exec", container, "sh", "-c", script, "sh"])
    }

    /// Prints the end of a container's stdout and stderr, as one stream.
    pub fn log(&self, container: &str) -> Exec {
        // Podman's own `--tail` can drop the first line, which may be the only one.
        self.caller("sh").args(["-c", &format!("{} logs {container} 2>&1 | tail -n 5000", self.kind)])
    }

    /// The containers that run, or are only paused.
    pub async fn alive(&self) -> Result<Vec<String>> {
        self.list(&["--filter=status=running", "--filter=status=paused"]).await
    }

    /// The containers, running or not, that pass these filters.
    pub async fn list(&self, filters: &[&str]) -> Result<Vec<String>> {
        let names = self.command(["ps", "--all", "--format={{.Names}}"]).args(filters).run().await?;
        Ok(names.lines().map(str::to_owned).collect())
    }

    /// Kills and removes containers with their anonymous volumes.
    pub async fn remove(&self, containers: &[String]) -> Result<()> {
        let at_once = (self.kind == EngineKind::Podman).then_some(["--time=0", "--ignore"]);
        // Podman would remove the containers of one command in turn.
        let removals = containers.iter().map(|name| {
            self.command(["rm", "--force", "--volumes"]).args(at_once.into_iter().flatten()).arg(name).run()
        });
        futures::future::join_all(removals).await.into_iter().try_for_each(|removed| removed.map(drop))
    }
}
