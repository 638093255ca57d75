//! `helmCharts`. kustomize would download each into the user's folder, so it builds a copy that is made of links.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::file::Kustomization;
use crate::check::input::Input;
use crate::check::input::fetch::Remote;
use crate::check::input::files::shown;
use crate::host::home::{children, file_name};
use crate::model::{Gap, Problem};
use crate::object::{as_text, items, word};

pub fn has_charts(kustomization: &Kustomization) -> bool {
    !items(&kustomization.json["helmCharts"]).is_empty()
}

/// Each path is in `copy` as it is in `/`. A chart that is not at hand is left out there, and named in the result.
pub async fn copy(all: &[Kustomization], copy: &Path, fetches: bool) -> io::Result<Input> {
    link(Path::new("/"), copy, all)?;
    let mut input = Input::default();
    for own in all.iter().filter(|it| has_charts(it)) {
        let inside = |path: &Path| copy.join(path.strip_prefix("/").unwrap_or(path));
        let home = inside(&own.folder).join(".kubelore-charts");
        std::fs::create_dir(&home)?;
        let mut kept: Vec<Json> = Vec::new();
        for chart in items(&own.json["helmCharts"]) {
            let (name, repository) = (word(&chart["name"]), word(&chart["repo"]));
            let version = chart.get("version").map(as_text).unwrap_or_default();
            let remote = Remote { repository: repository.into(), name: name.into(), version };
            let found = match at_hand(own, &remote) {
                Some(folder) => folder,
                None if fetches => match remote.fetch().await {
                    Ok(folder) => folder,
                    Err(why) => {
                        input.failures.push(Problem::new(why));
                        continue;
                    }
                },
                None => {
                    let file = shown(&own.file);
                    let why = format!("it needs {remote}: give --fetch");
                    input.not_judged.push(Gap::Dependencies.of(format!("{name} of {file}"), &file, why));
                    continue;
                }
            };
            let (mut chart, number) = (chart.clone(), kept.len().to_string());
            symlink(found, home.join(&number))?;
            chart["name"] = number.into();
            if let Some(entry) = chart.as_object_mut() {
                entry.retain(|key, _| key != "repo" && key != "version");
            }
            kept.push(chart);
        }
        let mut json = own.json.clone();
        json["helmCharts"] = kept.into();
        json["helmGlobals"] = serde_json::json!({"chartHome": home});
        // kustomize refuses one that has nothing left.
        json["buildMetadata"] = serde_json::json!(["originAnnotations"]);
        std::fs::remove_file(inside(&own.file))?;
        std::fs::write(inside(&own.file), json.to_string())?;
    }
    Ok(input)
}

/// Where kustomize would look. Without a repository, it is to say itself if there is none.
fn at_hand(own: &Kustomization, Remote { repository, name, version }: &Remote) -> Option<PathBuf> {
    let home = own.folder.join(own.json["helmGlobals"]["chartHome"].as_str().unwrap_or("charts"));
    let is_versioned = !repository.is_empty() && !version.is_empty();
    let folder = if is_versioned { home.join(format!("{name}-{version}")) } else { home }.join(name);
    (repository.is_empty() || folder.is_dir()).then_some(folder)
}

/// Only the folders on the way to a kustomization are real.
fn link(folder: &Path, copy: &Path, all: &[Kustomization]) -> io::Result<()> {
    std::fs::create_dir(copy)?;
    let on_the_way =
        all.iter().filter_map(|it| Some(folder.join(it.folder.strip_prefix(folder).ok()?.iter().next()?)));
    let on_the_way: std::collections::BTreeSet<PathBuf> = on_the_way.collect();
    on_the_way.iter().try_for_each(|it| link(it, &copy.join(file_name(it)), all))?;
    let others = children(folder).into_iter().filter(|it| !on_the_way.contains(it));
    others.into_iter().try_for_each(|it| symlink(&it, copy.join(it.file_name().unwrap_or_default())))
}
