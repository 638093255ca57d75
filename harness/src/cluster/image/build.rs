//! Builds node images from Debian's and conda-forge's packages.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, File, include_dir};
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::{ImageOptions, Images, versions};
use crate::cluster::engine::{Engine, Image, LABEL};
use crate::cluster::lease::{self, Lease, Ledger, Record};
use crate::host::home;
use crate::host::lock::{Lock, Wait};
use crate::model::{EventSink, Version, VersionRequest};

const BUILD_BASE: &str = include_str!("build-base");
static NODE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/harness/src/cluster/image/node");
const ADDONS: [&str; 2] = ["cni-plugins=1.3.0", "coredns=1.8.4"];
const NODE_SETTINGS: [&str; 5] = [
    "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "ENV container=docker",
    r#"ENTRYPOINT ["/usr/local/bin/boot"]"#,
    // Docker takes an empty list for "unchanged". The boot script ignores its arguments.
    r#"CMD ["node"]"#,
    // An orderly shutdown would wait for every pod that ignores SIGTERM.
    "STOPSIGNAL SIGKILL",
];

/// The programs that a build calls, and how to get each.
pub const TOOLS: [(&str, &str); 2] = [
    ("mmdebstrap", "install the package mmdebstrap, and debian-archive-keyring with it"),
    ("micromamba", "install micromamba: https://mamba.readthedocs.io/"),
];

fn base_name() -> String {
    format!("localhost/kubelore-base:{}", home::short_hash(BUILD_BASE))
}

/// The name holds a hash of the recipe, so that a changed recipe is built anew.
pub fn node_name(version: Version) -> String {
    let listed = |file: &File| format!("{} {}", file.path().display(), home::sha256(file.contents()));
    let files = home::embedded_files(&NODE).into_iter().map(listed).sorted().join("\n");
    let recipe = [base_name(), files, ADDONS.join("\n"), NODE_SETTINGS.join("\n")].join("\n");
    format!("localhost/kubelore-node:v{version}-{}", home::short_hash(recipe))
}

/// Builds the node images of these versions, unless they are there, and returns their names.
pub async fn build_node_images(
    wanted: &[VersionRequest],
    options: &ImageOptions,
    events: &EventSink,
    cancel: &CancellationToken,
) -> Result<Vec<String>> {
    let versions: Vec<Version> = wanted.iter().copied().map(versions::to_build).try_collect()?;
    lease::sweep(events).await?;
    with_images(options, events, cancel, async |images| {
        let mut names = Vec::new();
        for version in versions {
            names.push(images.build_node(version).await?.name);
        }
        Ok(names)
    })
    .await
}

/// Does work on images under an entry of its own, so that it is undone like a cluster.
pub async fn with_images<T>(
    options: &ImageOptions,
    events: &EventSink,
    cancel: &CancellationToken,
    work: impl AsyncFnOnce(Images<'_>) -> Result<T>,
) -> Result<T> {
    let engine = Engine::find(options.engine).await?;
    let (entry, lock) =
        Ledger::open().await?.add(Record { engine: Some(engine.clone()), ..Record::default() })?;
    let (engine, lease) = (entry.noting(&engine), Lease::new(entry, lock));
    let value =
        lease.or_end(cancel, work(Images { entry: &lease.entry, engine: &engine, options, events })).await?;
    lease.end().await.map(|()| value)
}

fn require((tool, remedy): (&str, &str)) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "images can be built from packages only on Linux");
    which::which(tool).map(drop).ok().with_context(|| format!("building an image takes {tool}; {remedy}"))
}

impl Images<'_> {
    /// Runs `build` in a scratch folder, unless the image is there or another process is about to finish it.
    async fn once<F>(&self, name: &str, build: impl FnOnce(PathBuf) -> F) -> Result<Image>
    where
        F: Future<Output = Result<()>>,
    {
        let locks = home::state()?.join("builds");
        home::private_dir(&locks)?;
        let wait = Wait { who: "kubelore", what: &format!("the build of {name}"), events: self.events };
        let _building = Lock::take(&locks.join(home::short_hash(name)), &wait).await?;
        if let Some(image) = Image::local(self.engine, name).await {
            return Ok(image);
        }
        let work = self.entry.dir.join(format!("build-{}", home::short_hash(name)));
        fs::create_dir(&work)?;
        build(work.clone()).await.with_context(|| format!("cannot build {name}"))?;
        fs::remove_dir_all(&work)?;
        self.made(name).await
    }

    pub(super) async fn build_base(&self) -> Result<Image> {
        let name = &base_name();
        self.once(name, |work| async move {
            require(TOOLS[0])?;
            self.events.progress("building the base of all node images from Debian's packages");
            let script = work.join("build-base");
            fs::write(&script, BUILD_BASE)?;
            self.engine.caller("bash").arg(script).dir(&work).lengthy().run().await?;
            let import = self.engine.command(["import", "--change", &format!("LABEL {LABEL}=base")]);
            import.arg(work.join("base.tar")).arg(name).lengthy().run().await.map(drop)
        })
        .await
    }

    pub async fn build_node(&self, version: Version) -> Result<Image> {
        let name = &node_name(version);
        self.once(name, |work| async move {
            require(TOOLS[1])?;
            self.events.progress(format!("fetching the packages of Kubernetes {version}"));
            let (base, ()) = tokio::try_join!(self.build_base(), self.fetch_packages(version, &work))?;
            self.events.progress(format!("building the node image of Kubernetes {version}"));
            fs::create_dir(work.join("recipe"))?;
            NODE.extract(work.join("recipe"))?;
            // Unpacking the cluster's own images takes a containerd, which no engine's `build` may run.
            let container = self.entry.container("build");
            let install = self
                .engine
                .command(["run", "--name", &container, "--privileged", "--network=none"])
                .args(["--volume", &format!("{}:/work:ro", work.display())])
                .args(["--env", NODE_SETTINGS[0].trim_start_matches("ENV ")])
                .args([&base.name, "bash", "/work/recipe/install", &version.to_string()]);
            install.lengthy().run().await?;
            let label = format!("LABEL {LABEL}=node");
            let changes = NODE_SETTINGS.into_iter().chain([&*label]).flat_map(|change| ["--change", change]);
            self.engine.command(["commit"]).args(changes).args([&container, name]).lengthy().run().await?;
            self.engine.remove(&[container]).await
        })
        .await
    }

    async fn fetch_packages(&self, version: Version, work: &Path) -> Result<()> {
        let create =
            self.engine.caller(TOOLS[1].0).args(["create", "--yes", "--quiet", "--override-channels"]);
        let create = create
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(work.join("packages"))
            .args(["server", "node", "client"].map(|part| format!("kubernetes-{part}={version}")))
            .args(ADDONS);
        create.lengthy().run().await.map(drop)
    }
}
