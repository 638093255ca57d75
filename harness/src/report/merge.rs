//! Several saved reports as one.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use itertools::Itertools;

use super::load;
use crate::model::{Problem, Report, Run, Shard, VersionRequest};

/// A run, and the file that it is from.
type Part<'a> = (&'a PathBuf, Run);

/// Loads reports and joins them. Runs of one provider, version, kubectl and gates, such as shards, become one run.
///
/// # Errors
///
/// If a file cannot be loaded, an attempt of a case on one provider and version occurs twice, or a shard is missing.
pub fn merge(paths: &[PathBuf]) -> Result<Report, Problem> {
    let mut parts: Vec<Part> = Vec::new();
    for path in paths {
        parts.extend(load(path)?.runs.into_iter().map(|run| (path, run)));
    }
    for index in 0..parts.len() {
        if let Some((_, sibling)) = parts.iter().find(|(_, other)| belongs_with(&parts[index].1, other)) {
            parts[index].1.cluster = sibling.cluster.clone();
        }
    }
    let mut runs: IndexMap<_, Vec<Part>> = IndexMap::new();
    for part in parts {
        let cluster = &part.1.cluster;
        runs.entry((cluster.provider, cluster.version.clone(), cluster.choices())).or_default().push(part);
    }
    Ok(Report::new(runs.into_values().map(join).try_collect()?))
}

/// A part that started no cluster knows at most the minor version.
fn belongs_with(part: &Run, other: &Run) -> bool {
    let minor = part.cluster.version.parse::<VersionRequest>().ok().filter(|asked| asked.patch.is_none());
    let is_shard = part.shard.is_some() && other.shard.is_some();
    let is_open_to =
        |exact| minor.map_or(is_shard && part.cluster.version.is_empty(), |it| it.accepts(exact));
    other.cluster.version.parse().is_ok_and(is_open_to)
        && part.cluster.provider == other.cluster.provider
        && part.cluster.choices() == other.cluster.choices()
        && (part.error.is_none() || is_shard)
        && !part.cases.iter().any(|case| other.cases.iter().any(|known| known.id == case.id))
}

fn join(parts: Vec<Part>) -> Result<Run, Problem> {
    let shard = check_shards(&parts)?;
    check_duplicates(&parts)?;
    let mut whole = parts.into_iter().map(|(_, run)| run).reduce(absorb).unwrap_or_default();
    if let Some(Shard { split, .. }) = shard {
        whole.shard = None;
        whole.cases.sort_by_key(|case| (split.get_index_of(&case.id).unwrap_or(usize::MAX), case.attempt));
        let first =
            |name: &String| split.keys().position(|id| id.rsplit_once("::").is_some_and(|it| it.0 == name));
        whole.scenarios.sort_by_cached_key(|name, _| first(name).unwrap_or(usize::MAX));
    }
    Ok(whole)
}

/// Returns one of the shards, if there are any and they make a whole.
fn check_shards(parts: &[Part]) -> Result<Option<Shard>, Problem> {
    let shards: Vec<(&PathBuf, &Shard)> =
        parts.iter().filter_map(|(path, run)| Some((*path, run.shard.as_ref()?))).collect();
    let Some(&(first_path, first)) = shards.first() else { return Ok(None) };
    if let Some((path, other)) = shards.iter().find(|(_, other)| !other.is_split_like(first)) {
        let [one, another] = [first_path, path].map(|path| path.display());
        return Err(Problem::new(format!(
            "{first} in {one} and {other} in {another} divide the cases differently"
        ))
        .help("give every shard the same scenarios, the same N and the same --durations".to_owned()));
    }
    let missing = (1..=first.count).filter(|number| shards.iter().all(|(_, it)| it.number != *number));
    let missing: Vec<String> = missing.take(10).map(|number| format!("{number}/{}", first.count)).collect();
    if missing.is_empty() {
        return Ok(Some(first.clone()));
    }
    let (which, cluster) = (missing.join(", "), &parts[0].1.cluster);
    Err(Problem::new(format!("missing: shard {which} on {cluster}"))
        .help("give the report of every shard; each must have run on the same version".to_owned()))
}

fn check_duplicates(parts: &[Part]) -> Result<(), Problem> {
    let mut origins: HashMap<(&str, u32), &PathBuf> = HashMap::new();
    for (path, run) in parts {
        for case in &run.cases {
            if let Some(first) = origins.insert((&case.id, case.attempt), path) {
                let (id, attempt, cluster) = (&case.id, case.attempt, &run.cluster);
                let files = format!("in {} and in {}", first.display(), path.display());
                return Err(Problem::new(format!(
                    "duplicate: attempt {attempt} of {id} on {cluster} is {files}"
                ))
                .help("leave one out; to compare the two, give one as --baseline".to_owned()));
            }
        }
    }
    Ok(())
}

fn absorb(mut whole: Run, part: Run) -> Run {
    whole.error = match (whole.error.take(), part.error) {
        (Some(first), Some(second)) if first != second => Some(format!("{first}\n{second}")),
        (first, second) => first.or(second),
    };
    whole.interrupted |= part.interrupted;
    whole.refused |= part.refused;
    whole.seconds += part.seconds;
    whole.started = whole.started.take().into_iter().chain(part.started).min();
    whole.cluster.kubectl = whole.cluster.kubectl.take().or(part.cluster.kubectl);
    whole.cluster.node_image = whole.cluster.node_image.take().or(part.cluster.node_image);
    whole.scenarios.extend(part.scenarios);
    whole.cases.extend(part.cases);
    whole
}
