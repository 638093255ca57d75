//! Charts from a repository, through helm, kept in kubelore's cache.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use regex::regex;
use tokio::sync::OnceCell;

use crate::host::home;
use crate::host::process::{Exec, excerpt};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remote {
    /// `https://...` or `oci://...`, without the chart's name; or helm's own name for one, as `@NAME`.
    pub repository: String,
    pub name: String,
    /// One, a range or a digest. Empty for the newest.
    pub version: String,
}

type Pull = Arc<OnceCell<Result<PathBuf, String>>>;

impl Remote {
    /// The chart's folder. A range is asked for once in each process, and a single version once for all.
    pub async fn fetch(&self) -> Result<PathBuf, String> {
        static PULLS: LazyLock<Mutex<HashMap<Remote, Pull>>> = LazyLock::new(Mutex::default);
        let own = Arc::clone(PULLS.lock().entry(self.clone()).or_default());
        let refused = |error| without_logins(&format!("cannot fetch {self}: {error:#}"));
        own.get_or_init(|| async { self.pull().await.map_err(refused) }).await.clone()
    }

    async fn pull(&self) -> Result<PathBuf> {
        let cache = home::cache()?.join("charts");
        let kept = |version: &str| {
            cache.join(home::short_hash(format!("{} {} {version}", self.repository, self.name)))
        };
        let only_child =
            |folder: &Path| home::children(folder).into_iter().find(|it| it.join("Chart.yaml").is_file());
        let is_digest = self.version.starts_with("sha256:");
        let is_fixed = is_digest || semver::Version::parse(self.version.trim_start_matches('v')).is_ok();
        if let Some(chart) = only_child(&kept(&self.version)).filter(|_| is_fixed) {
            return Ok(chart);
        }
        home::private_dir(&cache)?;
        let scratch = tempfile::tempdir_in(&cache)?;
        let repository = self.repository.trim_end_matches('/');
        let alias = repository.strip_prefix('@').or(repository.strip_prefix("alias:"));
        let helm = Exec::new(which::which("helm").map_err(|_| anyhow!("helm is not on the PATH"))?);
        let mut pull = helm.args(["pull", "--untar", "--untardir"]).arg(scratch.path());
        let mut chart = format!("{}/{}", alias.unwrap_or(repository), self.name);
        if alias.is_none() && !repository.starts_with("oci://") {
            (pull, chart) = (pull.arg(format!("--repo={repository}")), self.name.clone());
        }
        if is_digest {
            chart += &format!("@{}", self.version);
        } else if !self.version.is_empty() {
            pull = pull.arg(format!("--version={}", self.version));
        }
        let output = pull.arg("--").arg(chart).ended().await?;
        ensure!(output.code() == Some(0), "helm says{}", excerpt(&output.stderr));
        let pulled = only_child(scratch.path()).context("helm has left no chart")?;
        let own = super::files::data(&pulled.join("Chart.yaml"))["version"].clone();
        let folder = kept(&if is_fixed { self.version.clone() } else { crate::object::as_text(&own) });
        // It fails if the chart is there already, which is as good.
        std::fs::rename(scratch.path(), &folder).ok();
        only_child(&folder).with_context(|| format!("cannot write {}", folder.display()))
    }
}

impl std::fmt::Display for Remote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the chart {} of {}", self.name, without_logins(&self.repository))
    }
}

/// An address may hold a password or a token, before its host or in its query.
pub fn without_logins(text: &str) -> String {
    regex!(r#"(://)(?:[^/\s]+|[^/\s]*:\S*)@|(/[^?\s]*)\?[^\s"']*"#).replace_all(text, "$1$2").into_owned()
}
