//! Puts images into a registry.

use std::path::{Component, Path};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use http::HeaderValue;
use indexmap::IndexMap;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::manifest::{IMAGE_CONFIG_MEDIA_TYPE, IMAGE_LAYER_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};
use regex::Regex;
use serde_json::{Value, json};

use crate::cluster::api;
use crate::cluster::engine::{Engine, EngineKind, Image};
use crate::host::home;
use crate::model::text::pattern;

/// That of this machine's busybox, which every pushed image holds.
pub const ARCHITECTURE: &str = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };

const NOT_A_NAME: &str = "that is not an image's name";

/// Some bytes as a registry stores them.
#[derive(Debug, PartialEq, Eq)]
pub struct Blob {
    bytes: Bytes,
    digest: String,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { digest: format!("sha256:{}", home::sha256(&bytes)), bytes: bytes.into() }
    }

    fn descriptor(&self, media_type: &str) -> Value {
        json!({"mediaType": media_type, "digest": self.digest, "size": self.bytes.len()})
    }
}

/// An image's name as the host reaches it.
pub struct RemoteImage {
    client: Client,
    reference: Reference,
    auth: RegistryAuth,
    /// It is on this machine, and speaks plain HTTP.
    local: bool,
}

impl RemoteImage {
    /// `name` in kubelore's own registry, on this port of 127.0.0.1.
    pub fn own(port: u16, name: &str) -> Result<Self> {
        let (repository, tag) = repository_and_tag(name).context(NOT_A_NAME)?;
        let reference = Reference::with_tag(format!("127.0.0.1:{port}"), repository.into(), tag.into());
        // It speaks no TLS, and this way the client does not load the system's certificates.
        let config = ClientConfig { accept_invalid_certificates: true, ..ClientConfig::default() };
        Self::anonymous(reference, config)
    }

    fn anonymous(reference: Reference, config: ClientConfig) -> Result<Self> {
        let host = reference.registry().rsplit_once(':').map_or(reference.registry(), |(host, _)| host);
        let local = api::is_loopback(host);
        api::choose_crypto();
        let config = ClientConfig {
            protocol: if local { ClientProtocol::Http } else { ClientProtocol::Https },
            // Naming a proxy that no host uses is the only way to have HTTP_PROXY ignored.
            http_proxy: local.then(|| "http://127.0.0.1:1".into()),
            no_proxy: local.then(|| host.to_owned()),
            use_monolithic_push: true,
            connect_timeout: Some(Duration::from_secs(10)),
            read_timeout: Some(Duration::from_mins(1)),
            ..config
        };
        // The client insists on the system's certificates even where it speaks plain HTTP.
        let client =
            config.try_into().context("cannot make a registry client; is ca-certificates installed?")?;
        Ok(Self { client, reference, auth: RegistryAuth::Anonymous, local })
    }

    /// In the user's own registry, which may want a password.
    pub fn of_user(reference: &str) -> Result<Self> {
        let mut image = Self::anonymous(reference.parse().context(NOT_A_NAME)?, ClientConfig::default())?;
        if let Some(login) = crate::host::text_variable("KUBELORE_REGISTRY_AUTH") {
            let (user, password) =
                login.split_once(':').context("KUBELORE_REGISTRY_AUTH is not USER:PASSWORD")?;
            image.auth = RegistryAuth::Basic(user.into(), password.into());
        }
        Ok(image)
    }

    /// Pushes `base` with these files on top, and returns the manifest's digest. Equal files give an equal digest.
    pub async fn push(&self, base: &Blob, files: &IndexMap<String, String>) -> Result<String> {
        let top = (!files.is_empty()).then(|| layer(files)).transpose()?;
        let layers: Vec<&Blob> = std::iter::once(base).chain(&top).collect();
        let config = Blob::new(serde_json::to_vec(&json!({
            "architecture": ARCHITECTURE,
            "os": "linux",
            "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": ["sh"]},
            "rootfs": {"type": "layers", "diff_ids": layers.iter().map(|layer| &layer.digest).collect::<Vec<_>>()},
        }))?);
        let manifest = Blob::new(serde_json::to_vec(&json!({
            "schemaVersion": 2,
            "mediaType": OCI_IMAGE_MEDIA_TYPE,
            "config": config.descriptor(IMAGE_CONFIG_MEDIA_TYPE),
            "layers": layers.iter().map(|layer| layer.descriptor(IMAGE_LAYER_MEDIA_TYPE)).collect::<Vec<_>>(),
        }))?);
        self.client.auth(&self.reference, &self.auth, RegistryOperation::Push).await?;
        for blob in layers.into_iter().chain([&config]) {
            self.client.push_blob(&self.reference, blob.bytes.clone(), &blob.digest).await?;
        }
        self.put_manifest(&self.reference, manifest.bytes).await?;
        Ok(manifest.digest)
    }

    async fn put_manifest(&self, reference: &Reference, manifest: Bytes) -> Result<()> {
        let media_type = HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE);
        Ok(self.client.push_manifest_raw(reference, manifest, media_type).await.map(drop)?)
    }

    /// Gives what was pushed further tags.
    pub async fn tag(&self, tags: impl Iterator<Item = &str>) -> Result<()> {
        let Self { client, reference, auth, .. } = self;
        let (manifest, _) = client.pull_manifest_raw(reference, auth, &[OCI_IMAGE_MEDIA_TYPE]).await?;
        for tag in tags {
            let tagged =
                Reference::with_tag(reference.registry().into(), reference.repository().into(), tag.into());
            self.put_manifest(&tagged, manifest.clone()).await?;
        }
        Ok(())
    }

    /// Has the engine push one of its images, and returns the manifest's digest.
    pub async fn load(&self, engine: &Engine, image: &Image) -> Result<String> {
        let name = self.reference.whole();
        let push = engine.command(["push", "--quiet"]).lengthy();
        match engine.kind {
            EngineKind::Podman => {
                push.args(self.local.then_some("--tls-verify=false")).args([&image.id, &name]).run().await?;
            }
            // Docker pushes an image only by a name that it has.
            EngineKind::Docker => {
                let is_named = engine.inspect_image(&image.id).await["RepoTags"][0].is_string();
                engine.command(["tag", &image.id, &name]).run().await?;
                let pushed = push.arg(&name).run().await;
                // To take its only name from an image is to delete it.
                if is_named {
                    engine.command(["rmi", "--no-prune", &name]).run().await?;
                }
                pushed?;
            }
        }
        Ok(self.client.fetch_manifest_digest(&self.reference, &self.auth).await?)
    }
}

/// The client's own parser compiles a pattern that takes ten megabytes.
fn repository_and_tag(name: &str) -> Option<(&str, &str)> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let part = "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*";
        pattern(&format!(r"(?-u)^{part}(/{part})*(:\w[\w.-]{{0,127}})?$"))
    });
    FORM.is_match(name).then(|| name.split_once(':').unwrap_or((name, "latest")))
}

fn layer(files: &IndexMap<String, String>) -> Result<Blob> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, text) in files {
        let relative = Path::new(path.trim_start_matches('/'));
        let plain =
            relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let is_file = relative.file_name().is_some() && !path.ends_with('/');
        ensure!(plain && is_file, "`{path}` is not the path of a file");
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o755);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, relative, text.as_bytes())?;
    }
    Ok(Blob::new(archive.into_inner()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layer_of(path: &str, text: &str) -> Result<Blob> {
        layer(&IndexMap::from([(path.to_owned(), text.to_owned())]))
    }

    #[test]
    fn a_layer_depends_on_its_files_alone() {
        assert_eq!(layer_of("/app/version", "1").unwrap(), layer_of("app/version", "1").unwrap());
        assert_ne!(layer_of("/app/version", "1").unwrap(), layer_of("/app/version", "2").unwrap());
    }

    #[test]
    fn a_name_is_read_as_the_clients_own_parser_reads_it() {
        for name in
            ["a", "ns/a.b__c--d:V_1.0-x", "ns/App", "a:", "a:-b", "a:b:c", "a/../b", "a?b", "a_", "a\n", ""]
        {
            let theirs = format!("r.test/{name}").parse::<Reference>().ok();
            let theirs = theirs.as_ref().map(|it| (it.repository(), it.tag().unwrap()));
            assert_eq!(repository_and_tag(name), theirs, "{name}");
        }
    }

    #[test]
    fn a_path_must_name_a_file_in_the_image() {
        for path in ["", "/", "../up", "/a/../b", "/folder/"] {
            let refusal = layer_of(path, "").unwrap_err().to_string();
            assert_eq!(refusal, format!("`{path}` is not the path of a file"));
        }
    }
}
