//! The dependencies that a chart's `charts/` lacks. They are added to a copy of it, which is made of links.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::chart::CHART;
use crate::check::input::fetch::Remote;
use crate::check::input::files::{data, real};
use crate::host::home::{children, file_name};
use crate::object::{as_text, items, word};

/// Charts that depend on each other would go on for ever.
const DEEPEST: usize = 8;

/// Where they may come from, beside the folders that a chart names.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub fetches: bool,
    pub lenders: Arc<[PathBuf]>,
}

#[derive(Default)]
pub struct Completed {
    /// The chart itself if it lacks none, else the copy.
    pub chart: PathBuf,
    /// The names of those for which an empty chart stands in.
    pub missing: Vec<String>,
    /// Those that are lent in another version than the chart asks for.
    pub newer: Vec<String>,
    /// Why one could not be fetched.
    pub failures: Vec<String>,
    /// For each that is a folder of the user's: `charts/NAME`, and that folder.
    pub folders: Vec<(PathBuf, PathBuf)>,
}

impl Dependencies {
    /// `copy` does not exist yet.
    pub async fn complete(&self, chart: &Path, copy: &Path) -> io::Result<Completed> {
        self.at_depth(chart, copy, 0).await
    }

    async fn at_depth(&self, chart: &Path, copy: &Path, depth: usize) -> io::Result<Completed> {
        let mut lacking = listed(chart);
        lacking.retain(|it| downloaded(chart, word(&it["name"])).is_none());
        if lacking.is_empty() || depth == DEEPEST {
            return Ok(Completed { chart: chart.into(), ..Completed::default() });
        }
        let charts = copy.join("charts");
        std::fs::create_dir_all(&charts)?;
        let link = |path: &Path, folder: &Path| symlink(real(path), folder.join(file_name(path)));
        children(chart).iter().filter(|it| !it.ends_with("charts")).try_for_each(|it| link(it, copy))?;
        children(&chart.join("charts")).iter().try_for_each(|it| link(it, &charts))?;
        let mut completed = Completed { chart: copy.into(), ..Completed::default() };
        for dependency in &lacking {
            let (name, repository) = (word(&dependency["name"]), word(&dependency["repository"]));
            let place = charts.join(name);
            if let Some(folder) = folder_of(chart, dependency) {
                let own = Box::pin(self.at_depth(&folder, &place, depth + 1)).await?;
                if own.chart != place {
                    symlink(real(&folder), &place)?;
                }
                completed.missing.extend(own.missing);
                completed.newer.extend(own.newer);
                completed.failures.extend(own.failures);
                completed.folders.push((Path::new("charts").join(name), folder));
                continue;
            }
            if self.fetches && (repository.contains([':', '@']) && !repository.starts_with("file:")) {
                let version = locked(chart, dependency);
                match (Remote { repository: repository.into(), name: name.into(), version }).fetch().await {
                    Ok(fetched) => {
                        symlink(fetched, &place)?;
                        continue;
                    }
                    Err(why) => completed.failures.push(why),
                }
            }
            if let Some(lent) = self.lent(chart, name) {
                link(&lent, &charts)?;
                let wanted = locked(chart, dependency);
                let is_it = file_name(&lent).ends_with(&format!("{wanted}.tgz"))
                    || data(&lent.join(CHART))["version"] == wanted;
                completed.newer.extend(
                    (!is_it && semver::Version::parse(&wanted).is_ok()).then(|| format!("{name} {wanted}")),
                );
                continue;
            }
            std::fs::create_dir_all(&place)?;
            let empty = json!({"apiVersion": "v2", "name": name, "version": "0.0.0"});
            std::fs::write(place.join(CHART), empty.to_string())?;
            completed.missing.push(name.to_owned());
        }
        Ok(completed)
    }

    /// From today's chart of this name. Of several, that whose path ends most like this one's.
    fn lent(&self, chart: &Path, dependency: &str) -> Option<PathBuf> {
        let own = data(&chart.join(CHART));
        let shared =
            |other: &Path| other.iter().rev().zip(chart.iter().rev()).take_while(|(a, b)| a == b).count();
        let having = self.lenders.iter().filter_map(|it| Some((it, downloaded(it, dependency)?)));
        let namesakes = having.filter(|(it, _)| data(&it.join(CHART))["name"] == own["name"]);
        namesakes.max_by_key(|(it, _)| shared(it)).map(|(_, it)| it)
    }
}

/// These charts, and those that they take from folders.
pub fn with_their_folders(charts: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut all: IndexSet<PathBuf> = charts.collect();
    for at in 0.. {
        let Some(chart) = all.get_index(at).cloned() else { break };
        all.extend(listed(&chart).iter().filter_map(|it| folder_of(&chart, it)).map(|it| real(&it)));
    }
    all.into_iter().collect()
}

fn listed(chart: &Path) -> Vec<Json> {
    let files = [CHART, "requirements.yaml"].map(|it| data(&chart.join(it)));
    let all = files.iter().flat_map(|it| items(&it["dependencies"]));
    all.filter(|it| is_a_name(word(&it["name"]))).unique_by(|it| &it["name"]).cloned().collect()
}

/// Of one that is named by `file://`.
fn folder_of(chart: &Path, dependency: &Json) -> Option<PathBuf> {
    let folder = chart.join(word(&dependency["repository"]).strip_prefix("file://")?);
    folder.join(CHART).is_file().then_some(folder)
}

/// It will be a folder's.
fn is_a_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains('/')
}

fn downloaded(chart: &Path, name: &str) -> Option<PathBuf> {
    children(&chart.join("charts")).into_iter().find(|path| {
        let file = file_name(path);
        let rest = file.strip_suffix(".tgz").and_then(|it| it.strip_prefix(name));
        rest.is_some_and(|it| regex::regex!(r"^(-v?[0-9].*)?$").is_match(it))
            || (path.is_dir() && data(&path.join(CHART))["name"] == name)
    })
}

/// The version that `helm dependency build` would take.
fn locked(chart: &Path, dependency: &Json) -> String {
    let locks = ["Chart.lock", "requirements.lock"].map(|it| data(&chart.join(it)));
    let own =
        locks.iter().flat_map(|it| items(&it["dependencies"])).find(|it| it["name"] == dependency["name"]);
    own.unwrap_or(dependency).get("version").map(as_text).unwrap_or_default()
}
