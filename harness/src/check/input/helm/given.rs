//! The user's values that helm may quote when it refuses a chart.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use super::values::Layer;
use crate::check::input::complaint::Given;
use crate::check::input::files::open;
use crate::check::input::{Literals, limits};

pub fn given(chart: &Path, layers: &[Layer]) -> Given {
    let mut given = Given::default();
    let entries = WalkDir::new(chart).follow_links(true).into_iter().flatten();
    for entry in entries.filter(|it| it.file_type().is_file()) {
        if let Ok(mut file) = std::fs::File::open(entry.path()) {
            let inside = entry.path().strip_prefix(chart).unwrap_or(chart);
            learn(if entry.depth() == 0 { chart } else { inside }, &mut file, 0, &mut given);
        }
    }
    for layer in layers {
        let text = match layer {
            Layer::File(path) => open(path).unwrap_or_default(),
            Layer::Inline { values, .. } => values.to_string(),
            Layer::Set { .. } => continue,
        };
        given.learn_file(&text, Literals::learn_all);
    }
    given
}

/// One of a chart's files, inside so many `archives`.
fn learn(path: &Path, file: &mut dyn Read, archives: usize, given: &mut Given) {
    const MOST_ARCHIVES: usize = 8;
    let mut file = file.take(limits::FILE_BYTES as u64);
    if path.extension().is_some_and(|it| it == "tgz") && archives < MOST_ARCHIVES {
        let mut archive = tar::Archive::new(GzDecoder::new(file));
        for mut entry in archive.entries().into_iter().flatten().map_while(Result::ok) {
            let path = entry.path().map(PathBuf::from).unwrap_or_default();
            learn(&path, &mut entry, archives + 1, given);
        }
    } else if path.iter().any(|it| it == "templates") {
        given.learn_template(&std::io::read_to_string(&mut file).unwrap_or_default());
    } else if path.ends_with("values.yaml") {
        let text = std::io::read_to_string(&mut file).unwrap_or_default();
        given.learn_file(&text, Literals::learn_all);
    }
}
