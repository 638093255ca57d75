//! What a command reads.

use std::path::Path;

use crate::host::program::OUTPUT_LIMIT;
use crate::model::Input;
use crate::spec::Arguments;

/// The files that it names. A folder or a URL has no text to show, and kubectl reports a missing file itself.
pub fn files(arguments: &Arguments, folder: &Path) -> Vec<Input> {
    let files = arguments.inputs().into_iter().filter(|path| *path != "-").filter_map(|path| {
        Some(Input { path: Some(path.to_owned()), stdin: false, text: text(path, folder)? })
    });
    files.collect()
}

/// That of a plain file.
pub fn text(path: &str, folder: &Path) -> Option<String> {
    // `/dev/stdin` would be kubelore's own.
    let file = folder.join(path);
    let small = file.metadata().is_ok_and(|about| about.is_file() && about.len() <= OUTPUT_LIMIT as u64);
    let own = path.starts_with("/dev/") || path.starts_with("/proc/");
    std::fs::read_to_string((small && !own).then_some(file)?).ok()
}
