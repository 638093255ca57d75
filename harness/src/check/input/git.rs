//! The same paths, as they were at a commit.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::files::real;
use super::{Input, Reading};
use crate::host::process::Exec;
use crate::model::Problem;

impl Reading {
    /// What cannot be read there is only a notice, since the change may be the one that mends it.
    pub async fn read_at(&self, commit: &str, paths: &[PathBuf]) -> Input {
        let mut input = Input::default();
        match which::which("git") {
            Err(_) => input.failures.push(Problem::new("--since needs git, which is not on the PATH")),
            Ok(git) => match self.read_copy(&git, commit, paths).await {
                Ok(read) => input = read,
                Err(error) => input.problems.push(Problem::new(format!("--since: {error:#}"))),
            },
        }
        input
    }

    async fn read_copy(&self, git: &Path, commit: &str, paths: &[PathBuf]) -> Result<Input> {
        ensure!(paths.iter().all(|path| path != "-"), "standard input has no history");
        let first = real(paths.first().context("there is no path")?);
        let near = first.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new("."));
        let in_folder = |folder: &Path| Exec::new(git).dir(folder);
        let root = in_folder(near).args(["rev-parse", "--show-toplevel"]).run().await.ok().map(PathBuf::from);
        let root = real(&root.with_context(|| format!("{} is in no Git repository", paths[0].display()))?);
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{commit}^{{tree}}")];
        let Ok(tree) = in_folder(&root).args(verify).run().await else {
            bail!("the repository has no commit `{commit}`; a shallow clone may have to fetch it");
        };
        // The whole tree, since a kustomization or a chart may read any of it.
        let scratch = tempfile::tempdir()?;
        let copy = real(scratch.path()).join("tree");
        let apart = || in_folder(&root).env("GIT_INDEX_FILE", scratch.path().join("index"));
        apart().args(["read-tree", &tree]).run().await?;
        apart()
            .args(["checkout-index", "--all", "--ignore-skip-worktree-bits"])
            .arg(format!("--prefix={}/", copy.display()))
            .run()
            .await?;

        let then = |path: &PathBuf| real(path).strip_prefix(&root).ok().map(|inside| copy.join(inside));
        if let Some(outside) = paths.iter().find(|path| path.exists() && then(path).is_none()) {
            bail!("{} is not in the repository {}", outside.display(), root.display());
        }
        let mut reading = self.clone();
        for file in &mut reading.values.files {
            *file = then(file).filter(|it| it.exists()).unwrap_or(file.clone());
        }
        for chart in paths.iter().filter(|path| path.join("charts").is_dir()) {
            lend_dependencies(chart, then(chart))?;
        }
        let mut input =
            reading.read(&paths.iter().filter_map(then).filter(|it| it.exists()).collect::<Vec<_>>()).await;
        let prefix = format!("{}/", copy.display());
        let unread = input.problems.drain(..).map(|it| it.message.replace(&prefix, ""));
        input.notices.extend(unread.map(|text| format!("not compared, since at {commit}: {text}")));
        Ok(input)
    }
}

/// A chart's downloaded dependencies are seldom committed, so the earlier chart gets today's.
fn lend_dependencies(chart: &Path, earlier: Option<PathBuf>) -> Result<()> {
    let Some(earlier) = earlier.filter(|it| it.is_dir() && !it.join("charts").exists()) else {
        return Ok(());
    };
    Ok(std::os::unix::fs::symlink(real(&chart.join("charts")), earlier.join("charts"))?)
}
