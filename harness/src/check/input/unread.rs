//! Manifests that the search of a folder passes over, although the user has not excluded them.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::exclude::Excluded;
use super::files::{real, repository};
use super::walk::{Sort, Source};
use super::{Input, plain};
use crate::host::process::Exec;
use crate::model::Gap;
use crate::spec::{is_yaml, shortened};

fn has_objects(source: &Source) -> bool {
    source.sort != Sort::Found && source.sort != Sort::Beside
        || plain::read(source, None).manifests.iter().any(|it| it.json["metadata"]["name"].is_string())
}

/// Most are some tool's. One that holds manifests is named.
pub fn hidden(sources: &[Source]) -> Input {
    let by_folder = sources.iter().into_group_map_by(|it| it.hidden.as_deref());
    let folders =
        by_folder.into_iter().filter(|(_, all)| all.iter().copied().any(has_objects)).filter_map(|it| it.0);
    let why = "it is hidden: name it to check it, or exclude it";
    folders.sorted().map(shortened).map(|it| Input::from(Gap::Hidden.of(&it, &it, why))).collect()
}

/// Those that are committed although a `.gitignore` has them, and that nothing in `read` came from.
pub async fn ignored(paths: &[PathBuf], excluded: &Excluded, read: &Input) -> Input {
    let mut all: Vec<PathBuf> = Vec::new();
    for folder in paths.iter().filter(|it| it.is_dir() && repository(&real(it)).is_some()) {
        let listing = Exec::new("git").dir(folder).args([
            "ls-files",
            "-z",
            "--cached",
            "--ignored",
            "--exclude-per-directory=.gitignore",
        ]);
        let listed = listing.run().await.unwrap_or_default();
        all.extend(
            listed.split('\0').map(|it| folder.join(it)).filter(|it| is_yaml(it) && !excluded.has(it)),
        );
    }
    let files: HashSet<&str> = read.all().filter(|_| !all.is_empty()).map(|it| &*it.file).collect();
    let sources = all.into_iter().map(|path| Source { path, sort: Sort::Found, hidden: None });
    let names = sources
        .filter(|it| !files.contains(&*shortened(&it.path)) && has_objects(it))
        .map(|it| shortened(&it.path));
    let why = "it is committed, and .gitignore has it: name it to check it, or exclude it";
    names.map(|it| Input::from(Gap::Hidden.of(&it, &it, why))).collect()
}
