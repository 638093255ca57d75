//! Manifests that the search of a folder passes over, although the user has not excluded them.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::exclude::Excluded;
use super::files::{data, real, repository, shown};
use super::helm::CHART;
use super::kustomize::Kustomization;
use super::walk::{Sort, Source};
use super::{Input, plain};
use crate::host::process::Exec;
use crate::model::Gap;
use crate::object::entries;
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

/// Takes out the patches of kustomizations above the `paths`. By themselves they are no objects.
pub fn patches(paths: &[PathBuf], sources: &mut Vec<Source>) -> Input {
    let folders = paths.iter().filter(|it| it.is_dir()).map(|it| real(it)).collect_vec();
    let above = folders.iter().flat_map(|it| it.ancestors().skip(1)).map(PathBuf::from).collect_vec();
    let above = Kustomization::reached(&above);
    let users: HashMap<PathBuf, &Kustomization> =
        above.iter().flat_map(|own| own.parts().into_iter().map(move |it| (it, own))).collect();
    let user = |it: &Source| {
        (it.sort == Sort::Found && !users.is_empty()).then(|| users.get(&real(&it.path))).flatten()
    };
    let told = sources.extract_if(.., |it| user(it).is_some()).filter(has_objects).filter_map(|it| {
        let (name, folder) = (shortened(&it.path), shown(&user(&it)?.folder));
        Some(Gap::Patch.of(
            &name,
            &name,
            format!("it is a part of the kustomization in {folder}: check that"),
        ))
    });
    told.map(Input::from).collect()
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
    let sources = all.into_iter().map(Source::found);
    let names = sources
        .filter(|it| !files.contains(&*shortened(&it.path)) && has_objects(it))
        .map(|it| shortened(&it.path));
    let why = "it is committed, and .gitignore has it: name it to check it, or exclude it";
    names.map(|it| Input::from(Gap::Hidden.of(&it, &it, why))).collect()
}

/// Files in a chart's folder that have mostly the keys of its values, and with which nothing in `read` was rendered.
pub fn values(sources: &[Source], read: &Input) -> Input {
    let used = read.files_of_values();
    let is_values = |it: &&Source| {
        let Some(chart) = it.path.ancestors().find(|it| it.join(CHART).is_file()) else { return false };
        let own = data(&it.path);
        let defaults = if own.is_object() && own.get("apiVersion").is_none() {
            data(&chart.join("values.yaml"))
        } else {
            return false;
        };
        2 * entries(&own).filter(|(key, _)| defaults.get(key).is_some()).count() > entries(&own).count()
    };
    let unused = sources
        .iter()
        .filter(|it| it.sort == Sort::Beside && is_yaml(&it.path) && !used.contains(&real(&it.path)));
    let why = "it looks like values of its chart: declare an environment with it, or exclude it";
    unused
        .filter(is_values)
        .map(|it| shortened(&it.path))
        .map(|it| Input::from(Gap::Unused.of(&it, &it, why)))
        .collect()
}
