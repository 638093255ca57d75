//! The files that a script reads with `.` or `source`. The shell is given a marked copy in place of each.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub struct Sourced {
    /// By this the shell knows it, wherever it finds the file.
    pub written: String,
    pub marked: String,
}

/// The files that `word` may mean, seen from `folders`. Of one with a variable in it, only the end is known.
pub fn candidates(word: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let known: &str = match word.rfind(['$', ')', '}', '`']) {
        Some(at) => word[at..].split_once('/').map_or("", |(_, rest)| rest),
        None => word,
    };
    let paths = folders.iter().flat_map(|folder| folder.ancestors()).map(|folder| folder.join(known));
    paths.filter_map(|path| path.canonicalize().ok()).filter(|path| path.is_file()).collect()
}

/// The text with a variable in place of `BASH_SOURCE`, which would name the copy, and the command that sets that.
pub fn with_own_path(text: &str, path: &Path, index: usize) -> (String, String) {
    static OWN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"BASH_SOURCE\b(\[[^\]]*\])?").expect("the pattern is constant"));
    let name = format!("_kubelore_source_{index}");
    let replace = |found: &Captures| match found.get(1).map(|it| it.as_str()) {
        None | Some("[0]") => name.clone(),
        Some(_) => found[0].to_owned(),
    };
    let setting = format!("{name}={}; ", shell_words::quote(&path.to_string_lossy()));
    (OWN.replace_all(text, replace).into_owned(), setting)
}
