//! What a chart's folder holds.

use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use regex::regex;

use crate::check::input::files::data;
use crate::host::home::children;

pub const CHART: &str = "Chart.yaml";

/// Such a chart has no objects, and helm refuses to render it.
pub fn is_library(chart: &Path) -> bool {
    data(&chart.join(CHART))["type"] == "library"
}

/// Whether a `.tgz` is a chart's.
pub fn is_archive(path: &Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else { return false };
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    // helm writes it first, and tar anywhere.
    let entries = archive.entries().into_iter().flatten().map_while(Result::ok).take(10_000);
    entries
        .filter_map(|it| it.path().map(PathBuf::from).ok())
        .any(|it| it.ends_with(CHART) && it.iter().count() == 2)
}

/// Whether helm reads it, or may be given it as values. `inside` starts from the chart's folder.
pub fn is_own(inside: &Path) -> bool {
    ["templates", "charts", "crds", CHART, "values.yaml", "values.schema.json"].iter().any(|it| inside == *it)
        || is_other_values(inside)
}

fn is_other_values(inside: &Path) -> bool {
    regex!(r"^(values[-._][^/]+|[^/]+[-._]values|values/[^/]+|ci/[^/]*values)\.ya?ml$")
        .is_match(&inside.to_string_lossy())
}

/// The files of values that are each an environment.
pub fn other_values(chart: &Path) -> Vec<PathBuf> {
    let all =
        [chart.into(), chart.join("values"), chart.join("ci")].map(|it: PathBuf| children(&it)).concat();
    all.into_iter().filter(|it| it.is_file() && it.strip_prefix(chart).is_ok_and(is_other_values)).collect()
}
