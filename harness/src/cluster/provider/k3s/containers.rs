//! Starts the nodes through testcontainers.
//!
//! Without `DOCKER_HOST`, testcontainers tries a few of Docker's usual sockets, and knows neither contexts nor Podman.
//! A process with threads cannot safely set that variable. So it runs in a [helper](crate::host::helper), and the containers outlive that.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::cluster::engine::{Engine, EngineKind};
use crate::cluster::lease::Entry;
use crate::host::helper::Job;
use crate::host::home;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub image: String,
    /// Of its `sh`.
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Paths in the container, with their text.
    pub files: Vec<(String, String)>,
    /// A port to publish on 127.0.0.1.
    pub port: Option<u16>,
}

/// What the helper is told.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    pub network: String,
    /// Where to serve Podman's API for as long as the order takes.
    pub podman_socket: Option<String>,
    pub containers: Vec<Container>,
}

/// Starts containers in the entry's network, and returns the host's end of the one port that they publish.
pub async fn start(engine: &Engine, entry: &Entry, containers: Vec<Container>) -> Result<u16> {
    let id = home::random_hex(6);
    let ask = |about, format| engine.command([about, "inspect", "--format", format]).run();
    let (host, podman_socket) = match engine.kind {
        EngineKind::Docker => (ask("context", "{{.Endpoints.docker.Host}}").await?, None),
        EngineKind::Podman if cfg!(target_os = "linux") => {
            // The path of a socket has room for only a hundred bytes, and this one is short wherever it lies.
            let socket = format!("/proc/self/cwd/{id}.sock");
            (format!("unix://{socket}"), Some(socket))
        }
        EngineKind::Podman => {
            (format!("unix://{}", ask("machine", "{{.ConnectionInfo.PodmanSocket.Path}}").await?), None)
        }
    };
    let path = entry.dir.join(format!("{id}.json"));
    let order = Order { network: entry.name.clone(), podman_socket, containers };
    home::write_private(&path, serde_json::to_vec(&order)?)?;
    let helper = Job::Start(path).command(|program| engine.caller(program))?;
    let port = helper.env("DOCKER_HOST", host).dir(&entry.dir).run().await?;
    port.parse().with_context(|| format!("`{port}` is not a port"))
}
