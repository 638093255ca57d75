//! Where cases push images: the user's registry, or CNCF distribution in a container beside kubelore's own nodes.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use tokio::sync::OnceCell;

use super::push::{Blob, RemoteImage};
use crate::cluster::engine::{Engine, Image, ImageOrigin, free_port};
use crate::cluster::image::{self, ImageOptions, Images};
use crate::cluster::lease::{self, Entry};
use crate::cluster::nodes::{Nodes, REGISTRY};
use crate::host::{home, retry};
use crate::model::EventSink;

/// How pods name it. Nobody can own a name under `.test`, and nodes are told where this one is.
const HOST: &str = "registry.kubelore.test";
const PORT: u16 = 5000;
const UPSTREAM: &str = "library/registry:2.8.3";
const CONFIG: &str = "{version: 0.1, http: {addr: ':5000'}, log: {level: warn, accesslog: {disabled: true}}, \
                      storage: {filesystem: {rootdirectory: /var/lib/registry}}}";

/// The image of the built-in scenarios and of proofs. It is served to every node, which so needs no Docker Hub.
pub const BUSYBOX: &str = "busybox:1.37";
/// The tags under which it stands in for Docker Hub's busybox, on nodes that were built from packages.
const BUSYBOX_TAGS: &str = "latest stable musl glibc uclibc 1 1.28 1.29 1.30 1.31 1.31.1 1.32 1.33 1.34 1.35 1.35.0 \
                            1.36 1.36.0 1.36.1 1.37 1.37.0";

pub struct Registry {
    /// How pods name it.
    pub prefix: String,
    owner: Owner,
    /// The layer under every pushed image.
    busybox: OnceCell<Blob>,
}

enum Owner {
    /// With its port on 127.0.0.1.
    Kubelore(Nodes, u16),
    User(ImageOptions),
}

impl Registry {
    pub fn own(nodes: Nodes, port: u16) -> Self {
        Self { prefix: HOST.to_owned(), owner: Owner::Kubelore(nodes, port), busybox: OnceCell::new() }
    }

    pub fn of_user(prefix: &str, options: &ImageOptions) -> Self {
        let prefix = prefix.trim_end_matches('/').to_owned();
        Self { prefix, owner: Owner::User(options.clone()), busybox: OnceCell::new() }
    }

    fn remote(&self, reference: &str) -> Result<RemoteImage> {
        match &self.owner {
            Owner::Kubelore(_, port) => on_loopback(*port, reference),
            Owner::User(_) => RemoteImage::of_user(reference),
        }
    }

    /// Each attempt pushes to repositories of its own.
    fn hint(&self) -> &'static str {
        match self.owner {
            Owner::Kubelore(..) => "",
            Owner::User(_) => {
                " (the registry must create a repository at its first push, for which ECR needs a creation template)"
            }
        }
    }

    /// Pushes busybox with these files on top, and returns the digest of its manifest.
    pub async fn push(&self, reference: &str, files: &IndexMap<String, String>) -> Result<String> {
        let base = self.busybox.get_or_try_init(|| async {
            match &self.owner {
                Owner::Kubelore(nodes, _) => busybox(&nodes.entry),
                Owner::User(options) => image::busybox_without_cluster(options).await.map(Blob::new),
            }
        });
        let push = async { self.remote(reference)?.push(base.await?, files).await };
        push.await.with_context(|| format!("cannot push {reference}{}", self.hint()))
    }

    /// Pushes an image of the local engine, and returns the digest of its manifest.
    pub async fn load(&self, local_image: &str, reference: &str) -> Result<String> {
        let engine = match &self.owner {
            Owner::Kubelore(nodes, _) => nodes.engine.clone(),
            Owner::User(options) => Engine::find(options.engine).await?,
        };
        let image = Image::local(&engine, local_image).await;
        let image = image.with_context(|| format!("{} has no image `{local_image}`", engine.kind))?;
        let load = async { self.remote(reference)?.load(&engine, &image).await };
        load.await.with_context(|| format!("cannot push {local_image} as {reference}{}", self.hint()))
    }

    /// A push to the user's registry that was cut short has left an entry of its own in the ledger.
    pub async fn clean_up(&self) -> Result<()> {
        let Owner::User(_) = self.owner else { return Ok(()) };
        lease::sweep(&EventSink::new(drop)).await.map(drop)
    }
}

/// Starts kubelore's own, and returns its port on 127.0.0.1.
pub async fn start(images: &Images<'_>, node: &Image) -> Result<u16> {
    let Images { entry, engine, options, .. } = images;
    let (image, program) = match node.origin {
        ImageOrigin::Packages => (node.name.clone(), "/usr/bin/docker-registry"),
        ImageOrigin::Upstream => (images.named(&options.on_hub(UPSTREAM)).await?.name, "/bin/registry"),
    };
    let (name, port) = (entry.container(REGISTRY), free_port()?);
    let serve = r#"echo "$1" > /registry.yaml && exec "$0" serve /registry.yaml"#;
    let run = engine
        .command(["run", "--detach", "--name", &name, "--hostname", &name, "--network", &entry.name])
        .args(["--publish", &format!("127.0.0.1:{port}:{PORT}"), "--entrypoint", "sh", &image])
        .args(["-c", serve, program, CONFIG]);
    run.run().await.context("cannot start the registry")?;
    home::write_private(&entry.dir.join("busybox.tar"), images.busybox(Some(node)).await?)?;

    let (base, nothing) = (busybox(entry)?, IndexMap::new());
    let served = on_loopback(port, &format!("{HOST}/library/{BUSYBOX}"))?;
    retry::until_ok(Duration::from_mins(1), || served.push(&base, &nothing))
        .await
        .context("the registry does not answer")?;
    if node.origin == ImageOrigin::Packages {
        served.tag(BUSYBOX_TAGS.split(' ')).await?;
    }
    Ok(port)
}

fn busybox(entry: &Entry) -> Result<Blob> {
    Ok(Blob::new(fs::read(entry.dir.join("busybox.tar"))?))
}

/// Where the host pushes what pods will name `reference`.
fn on_loopback(port: u16, reference: &str) -> Result<RemoteImage> {
    let path = reference.strip_prefix(HOST).with_context(|| format!("{reference} is not in {HOST}"))?;
    RemoteImage::own(port, path.trim_start_matches('/'))
}

/// Where nodes pull the images of one registry from.
pub struct Mirror {
    pub host: &'static str,
    /// In the order in which they are asked.
    pub urls: Vec<String>,
    /// The real registry is not asked when these fail.
    is_only: bool,
}

/// kubelore's own registry. For Docker Hub's images, upstream's nodes go on to the user's `mirror`, and then to Docker Hub.
pub fn mirrors(entry: &Entry, origin: ImageOrigin, mirror: Option<&str>) -> Vec<Mirror> {
    let own = format!("http://{}:{PORT}/v2", entry.container(REGISTRY));
    let is_only = origin == ImageOrigin::Packages;
    let users = mirror.filter(|_| !is_only).map(|mirror| {
        let (host, path) = mirror.split_once('/').unwrap_or((mirror, ""));
        format!("https://{host}/v2/{path}").trim_end_matches('/').to_owned()
    });
    vec![
        Mirror { host: HOST, urls: vec![own.clone()], is_only: true },
        Mirror { host: "docker.io", urls: [own].into_iter().chain(users).collect(), is_only },
    ]
}

impl Mirror {
    /// Without `server`, containerd falls back on the real host. Without a `host`, 1.6 ignores the file.
    fn hosts_toml(&self) -> String {
        let urls = || self.urls.iter().map(|url| toml::Value::from(url.as_str()));
        let server = urls().take(usize::from(self.is_only)).map(|url| format!("server = {url}\n"));
        server.chain(urls().map(|url| format!("[host.{url}]\noverride_path = true\n"))).collect()
    }
}

/// Writes what a node mounts as containerd's `certs.d`.
pub fn write_containerd_hosts(mirrors: &[Mirror], dir: &Path) -> Result<()> {
    for mirror in mirrors {
        fs::create_dir_all(dir.join(mirror.host))?;
        fs::write(dir.join(mirror.host).join("hosts.toml"), mirror.hosts_toml())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upstream_nodes_ask_our_registry_and_the_users_mirror_before_docker_hub() {
        let hub = |origin, mirror| mirrors(&Entry::at("/c".into()), origin, mirror)[1].hosts_toml();
        let host = |url: &str| format!("[host.\"{url}\"]\noverride_path = true\n");
        let own = host("http://c-registry:5000/v2");
        assert_eq!(hub(ImageOrigin::Upstream, None), own);
        for (mirror, url) in
            [("m.test:5000/hub/", "https://m.test:5000/v2/hub"), ("m.test", "https://m.test/v2")]
        {
            assert_eq!(hub(ImageOrigin::Upstream, Some(mirror)), format!("{own}{}", host(url)));
        }
        let only = format!("server = \"http://c-registry:5000/v2\"\n{own}");
        assert_eq!(hub(ImageOrigin::Packages, Some("m.test")), only);
    }
}
