//! Whether a Git address means the repository that is being checked, and where its paths lead.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::check::input::Manifest;
use crate::check::input::fetch::without_logins;
use crate::check::input::files::{home, real, repository, shown};
use crate::host::process::Exec;

/// For each repository's root, the names that it has on its remotes.
#[derive(Default)]
pub struct Repositories(HashMap<PathBuf, Vec<String>>);

/// A fork or a mirror has another host and owner, and seldom another name.
fn name(address: &str) -> String {
    let path = address.trim_end_matches('/').trim_end_matches(".git");
    path.rsplit(['/', ':']).next().unwrap_or(path).to_lowercase()
}

impl Repositories {
    pub async fn learn(&mut self, holder: &Manifest) {
        let file = home(Path::new(&holder.file));
        let Some(root) = repository(&file).filter(|it| !self.0.contains_key(*it)) else { return };
        let listed = Exec::new("git").dir(root).args(["remote", "--verbose"]).run().await.unwrap_or_default();
        let addresses = listed.lines().filter_map(|line| line.split_whitespace().nth(1));
        // A clone of a folder says nothing of the name.
        let hosted = addresses.filter(|it| it.contains(':') && !it.starts_with("file:"));
        self.0.insert(root.into(), hosted.map(name).collect());
    }

    /// The folder from which `path` starts, if the `address` is this repository's. Without one, it is taken to be.
    pub fn root(&self, address: Option<&str>, path: &str, holder: &Manifest) -> Result<PathBuf, String> {
        let (file, path) = (home(Path::new(&holder.file)), path.trim_start_matches('/'));
        let git = repository(&file);
        let names = git.and_then(|it| self.0.get(it)).map_or(&[][..], Vec::as_slice);
        // It may hold a variable.
        let address = address.filter(|it| !it.contains(['$', '{']));
        let elsewhere = |address: &str| format!("its source is {}", without_logins(address));
        let is_root = Path::new(path).iter().all(|it| it == ".");
        if let Some(address) =
            address.filter(|it| !names.contains(&name(it)) && (is_root || !names.is_empty()))
        {
            return Err(elsewhere(address));
        }
        let here = real(Path::new("."));
        let top = git.or(file.starts_with(&here).then_some(&here));
        let folders = file.ancestors().skip(1).take_while(|it| top.is_none_or(|top| it.starts_with(top)));
        let has_it =
            |root: &&Path| root.join(path).canonicalize().is_ok_and(|it| it.starts_with(top.unwrap_or(root)));
        let found = top.into_iter().chain(folders).find(has_it);
        found.map(|it| shown(it).into()).ok_or_else(|| match address.filter(|_| names.is_empty()) {
            Some(address) => elsewhere(address),
            None => format!("there is no {path} in this repository"),
        })
    }
}
