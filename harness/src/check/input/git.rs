//! The repository as it was where the present work branched off.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use super::files::{home, real};
use crate::host::process::Exec;

/// A copy of the whole tree, since a kustomization or a chart may read any of it.
pub struct Earlier {
    root: PathBuf,
    copy: PathBuf,
    /// Each from the root. Git knows only of those that are staged or committed.
    renamed: HashMap<PathBuf, PathBuf>,
    deleted: Vec<PathBuf>,
    /// What the user should know of the commit that was taken.
    pub notice: Option<String>,
    /// The submodules whose earlier commit is not here.
    pub lacking: Vec<PathBuf>,
    _scratch: TempDir,
}

impl Earlier {
    /// None if the commit stands for the time before the repository's first. `paths` must be in that repository.
    pub async fn at(git: &Path, commit: &str, paths: &[PathBuf]) -> Result<Option<Self>> {
        ensure!(paths.iter().all(|path| path != "-"), "standard input has no history");
        let first = real(paths.first().context("there is no path")?);
        let near = first.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new("."));
        let root = root(git, near)
            .await
            .with_context(|| format!("{} is in no Git repository", paths[0].display()))?;
        if let Some(outside) = paths.iter().find(|path| path.exists() && !home(path).starts_with(&root)) {
            bail!("{} is not in the repository {}", outside.display(), root.display());
        }
        let run = |words: &[&str]| Exec::new(git).dir(&root).args(words).run();
        let verify = async |name: &str| {
            run(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]).await.ok()
        };
        let Some(named) = verify(&format!("{commit}^{{tree}}")).await else {
            let is_whole = run(&["rev-parse", "--is-shallow-repository"]).await? == "false";
            let is_first =
                is_whole && verify("HEAD^").await.is_none() && ["HEAD^", "HEAD~", "HEAD~1"].contains(&commit);
            // A forge gives zeros for what was there before a branch's first push.
            let is_zeros = commit.len() >= 40 && commit.bytes().all(|it| it == b'0');
            if is_first || is_zeros || verify("HEAD").await.is_none() {
                return Ok(None);
            }
            bail!("the repository has no commit `{commit}`; a shallow clone may have to fetch it");
        };
        let base = match verify(&format!("{commit}^{{commit}}")).await {
            // While a merge is under way, what it brings in is no change of this branch's.
            Some(own) => match verify("MERGE_HEAD").await {
                Some(merged) => run(&["merge-base", &own, "HEAD", &merged]).await.ok(),
                None => run(&["merge-base", &own, "HEAD"]).await.ok(),
            },
            None => Some(named.clone()),
        };
        let notice = base.is_none().then(|| {
            format!("compared with {commit} itself: no commit is known that it shares with HEAD, as in a shallow clone")
        });
        let tree = base.unwrap_or(named);

        let scratch = tempfile::tempdir()?;
        let copy = real(scratch.path()).join("tree");
        std::fs::create_dir(&copy)?;
        let lacking = export(git, &root, &tree, &copy).await?;
        // So the copy has the same root and the same remotes.
        std::fs::write(
            copy.join(".git"),
            format!("gitdir: {}\n", run(&["rev-parse", "--absolute-git-dir"]).await?),
        )?;

        let changes =
            run(&["diff-index", "-z", "--name-status", "--find-renames", "--diff-filter=DR", &tree, "--"])
                .await?;
        let (mut words, mut renamed, mut deleted) = (changes.split('\0'), HashMap::new(), Vec::new());
        while let Some((status, old)) = words.next_tuple() {
            match status {
                "D" => deleted.push(old.into()),
                _ => renamed.extend(words.next().map(|new| (old.into(), new.into()))),
            }
        }
        follow_folders(&mut renamed, &deleted, &root);
        Ok(Some(Self { root, copy, renamed, deleted, notice, lacking, _scratch: scratch }))
    }

    /// Where a path of today would be in the copy.
    pub fn same(&self, path: &Path) -> Option<PathBuf> {
        Some(self.copy.join(home(path).strip_prefix(&self.root).ok()?))
    }

    /// What it was, under that name or another, if it was there. A path in the copy is its own.
    pub fn then(&self, path: &Path) -> Option<PathBuf> {
        let own = home(path);
        if own.starts_with(&self.copy) {
            return Some(own);
        }
        let inside = own.strip_prefix(&self.root).ok()?;
        let moved = self.renamed.iter().sorted().filter_map(|(old, new)| {
            let rest = new.strip_prefix(inside).ok().filter(|it| old.ends_with(it))?;
            old.ancestors().nth(rest.iter().count()).map(PathBuf::from)
        });
        let all = [inside.to_owned()].into_iter().chain(moved);
        all.map(|it| self.copy.join(it).components().collect::<PathBuf>()).find(|it| it.exists())
    }

    /// The files and folders of the copy that are gone, which may have moved to where Git does not see them.
    pub fn gone(&self) -> Vec<PathBuf> {
        let files = self
            .deleted
            .iter()
            .chain(self.renamed.keys())
            .filter(|it| crate::spec::is_yaml(it) || it.extension().is_some_and(|it| it == "json"));
        let tops = files.filter_map(|it| it.ancestors().take_while(|it| !self.root.join(it).exists()).last());
        tops.sorted().dedup().map(|it| self.copy.join(it)).collect()
    }

    /// Where a file of the copy is today.
    pub fn now(&self, path: &Path) -> PathBuf {
        let Ok(inside) = path.strip_prefix(&self.copy) else { return path.into() };
        self.root.join(self.renamed.get(inside).map_or(inside, PathBuf::as_path))
    }

    /// With the paths of the copy as they are in the repository.
    pub fn shown(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.copy.display()), "")
    }
}

/// Of the repository that a folder is in. Seen from outside it, a submodule is a part of the one around it.
async fn root(git: &Path, folder: &Path) -> Option<PathBuf> {
    let ask = async |folder: &Path, flag: &str| {
        let told = Exec::new(git).dir(folder).args(["rev-parse", flag]).run().await.ok();
        told.filter(|it| !it.is_empty()).map(|it| real(it.as_ref()))
    };
    let mut root = ask(folder, "--show-toplevel").await?;
    while !real(Path::new(".")).starts_with(&root)
        && let Some(outer) = ask(&root, "--show-superproject-working-tree").await
    {
        root = outer;
    }
    Some(root)
}

/// Writes a tree's files into a folder, with those of the submodules that are checked out. Returns those that lack theirs.
async fn export(git: &Path, repository: &Path, tree: &str, into: &Path) -> Result<Vec<PathBuf>> {
    let scratch = tempfile::tempdir()?;
    // A new index has nothing that a sparse checkout would leave out.
    let apart = || {
        let whole = ["core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false"];
        let git = Exec::new(git).dir(repository).env("GIT_INDEX_FILE", scratch.path().join("index"));
        git.args(whole.into_iter().flat_map(|it| ["-c", it]))
    };
    apart().args(["read-tree", tree]).run().await?;
    apart().args(["checkout-index", "--all", &format!("--prefix={}/", into.display())]).run().await?;
    let mut lacking: Vec<PathBuf> = Vec::new();
    if into.join(".gitmodules").is_file() {
        let staged = apart().args(["ls-files", "--stage", "-z"]).run().await?;
        let links = staged.split('\0').filter_map(|it| it.strip_prefix("160000 ")?.split_once(" 0\t"));
        for (commit, path) in links.filter(|(_, path)| repository.join(path).join(".git").exists()) {
            let own = Box::pin(export(git, &repository.join(path), commit, &into.join(path))).await;
            lacking.extend(own.unwrap_or_else(|_| vec![repository.join(path)]));
        }
    }
    Ok(lacking)
}

/// Git goes by content, and so misses or mistakes a small file that has changed. One that has kept its name has moved
/// with its folder.
fn follow_folders(renamed: &mut HashMap<PathBuf, PathBuf>, deleted: &[PathBuf], root: &Path) {
    let namesakes = renamed.iter().filter(|(old, new)| old.file_name() == new.file_name()).sorted();
    let folders = namesakes.filter_map(|(old, new)| Some((old.parent()?, new.parent()?)));
    let folders = folders.filter(|(old, _)| !root.join(old).exists()).into_group_map();
    let moves = renamed.keys().chain(deleted).filter_map(|old| {
        let folder = folders.get(old.parent()?)?.iter().all_equal_value().ok()?;
        Some((old.clone(), folder.join(old.file_name()?))).filter(|(_, new)| root.join(new).is_file())
    });
    let moves: HashMap<PathBuf, PathBuf> = moves.collect();
    let targets: HashSet<&PathBuf> = moves.values().collect();
    renamed.retain(|_, new| !targets.contains(new));
    renamed.extend(moves);
}
