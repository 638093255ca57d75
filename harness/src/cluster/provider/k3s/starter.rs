//! The helper that calls testcontainers.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::join_all;
use testcontainers::bollard::models::{HostConfigCgroupnsModeEnum, PortBinding};
use testcontainers::core::IntoContainerPort;
use testcontainers::runners::AsyncRunner;
use testcontainers::{GenericImage, ImageExt, ReuseDirective};

use super::containers::{Container, Order};
use crate::cluster::{api, engine};
use crate::host::process::Exec;

/// Prints the published port.
pub async fn carry_out(order: &Path) -> Result<()> {
    let Order { network, podman_socket, containers } = serde_json::from_slice(&std::fs::read(order)?)?;
    api::choose_crypto();
    let mut service = None;
    if let Some(socket) = &podman_socket {
        // If this process is killed, the service ends when it has been idle this long.
        let serve = Exec::new("podman").args(["--log-level=error", "system", "service", "--time=20"]);
        let serve = serve.arg(format!("unix://{socket}"));
        let child = service.insert(serve.command().kill_on_drop(true).spawn()?);
        while tokio::net::UnixStream::connect(socket).await.is_err() {
            ensure!(child.try_wait()?.is_none(), "`{serve}` has ended");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
    let ports = join_all(containers.into_iter().map(|container| container.start(&network))).await;
    if let Some(mut service) = service {
        service.kill().await?;
    }
    for port in ports {
        port?.inspect(|port| println!("{port}"));
    }
    Ok(())
}

impl Container {
    async fn start(self, network: &str) -> Result<Option<u16>> {
        let Self { name, image, args, env, files, port } = self;
        // testcontainers joins the two with a colon again, which also restores a digest.
        let (repository, tag) =
            image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((&image, "latest"));
        let mut generic = GenericImage::new(repository, tag).with_entrypoint("/bin/sh");
        if let Some(port) = port {
            generic = generic.with_exposed_port(port.tcp());
        }
        let host_port = engine::free_port()?.to_string();
        let mut request = generic
            .with_container_name(&name)
            .with_hostname(&name)
            .with_network(network)
            .with_cmd(args)
            .with_privileged(true)
            // Otherwise it would be removed when the helper ends.
            .with_reuse(ReuseDirective::Always)
            .with_host_config_modifier(move |host| {
                let loopback =
                    PortBinding { host_ip: Some("127.0.0.1".into()), host_port: Some(host_port.clone()) };
                host.publish_all_ports = Some(false);
                host.port_bindings =
                    port.map(|port| HashMap::from([(format!("{port}/tcp"), Some(vec![loopback]))]));
                host.cgroupns_mode = Some(HostConfigCgroupnsModeEnum::PRIVATE);
                host.tmpfs = Some(["/run", "/var/run"].map(|path| (path.into(), String::new())).into());
            });
        for (variable, value) in env {
            request = request.with_env_var(variable, value);
        }
        for (path, text) in files {
            request = request.with_copy_to(path, text.into_bytes());
        }
        let container = request.start().await.with_context(|| format!("cannot start {name}"))?;
        let Some(port) = port else { return Ok(None) };
        Ok(Some(container.get_host_port_ipv4(port).await?))
    }
}
