//! A file's bytes to its text, the files that one names, and those that a search reads.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};

use super::place::File;
use super::problems::Problems;
use super::{Folder, Place, limits};
use crate::model::did_you_mean;

/// `file` with the text of `bytes`.
pub fn decode(file: File, bytes: &[u8], problems: &mut Problems) -> Option<Arc<File>> {
    let not_utf8 = || "the file is not UTF-8 text: save it in that encoding".to_owned();
    let (valid, mistake) = match str::from_utf8(bytes) {
        _ if bytes.len() > limits::FILE_BYTES => {
            (0, Some(format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)))
        }
        Ok(text) => (text.find('\0').unwrap_or(text.len()), text.contains('\0').then(not_utf8)),
        Err(error) => (error.valid_up_to(), Some(not_utf8())),
    };
    let tidy = |bytes| as_typed(&String::from_utf8_lossy(bytes)).replace('\r', "\n");
    let file = Arc::new(File { text: tidy(bytes), ..file });
    let Some(message) = mistake else { return Some(file) };
    let at = tidy(&bytes[..valid]).len();
    problems.add(&Place { file, range: at..at, quote: None }, message);
    None
}

/// The file at `path`, which is written at `place`.
pub fn open(path: &str, place: &Place, problems: &mut Problems) -> Option<Arc<File>> {
    let unread = |error: std::io::Error| match place.folder().has(path) {
        true => problems.add(place, format!("cannot read {path}: {error}")),
        false => missing(path, place, problems),
    };
    let bytes = place.folder().read_start(path, limits::FILE_BYTES + 1).map_err(unread).ok()?;
    let folder = match place.folder() {
        Folder::Disk(own) => Folder::Disk(own.join(path).parent()?.to_owned()),
        built_in => built_in.clone(),
    };
    let name = shortened(&Path::new(&place.file.name).with_file_name("").join(path));
    decode(File { name, text: String::new(), folder, named_at: Some(place.clone()) }, &bytes, problems)
}

pub fn missing(path: &str, place: &Place, problems: &mut Problems) {
    let (parent, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let help = did_you_mean(name, place.folder().list(parent))
        .unwrap_or_else(|| "paths are relative to the file that names them".into());
    problems.advise(place, format!("no such file: {path}"), help);
}

/// Without what an editor on some system adds when it saves.
pub fn as_typed(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Without `.` and `name/..`.
pub fn shortened(path: &Path) -> String {
    let mut short = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(part);
        }
    }
    if short == Path::new("") { ".".to_owned() } else { short.display().to_string() }
}

pub fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Hidden files and folders, and caches such as cargo's `target`.
pub fn is_passed_over(path: &Path) -> bool {
    path.file_name().and_then(OsStr::to_str).is_some_and(|name| name.starts_with('.'))
        || path.join("CACHEDIR.TAG").exists()
}

/// In one pass, so that a replacement is never searched. Of two texts that start together, the longer wins.
pub fn replace_all(text: &str, pairs: Vec<(&str, String)>) -> String {
    let (old, new): (Vec<&str>, Vec<String>) = pairs.into_iter().filter(|(old, _)| !old.is_empty()).unzip();
    let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(old);
    search.expect("the texts are within a file's limit").replace_all(text, &new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_is_not_searched_again() {
        let pairs = vec![("a", "b".to_owned()), ("b", "a".to_owned()), ("ab", "$0".to_owned())];
        assert_eq!(replace_all("a b ab a.", pairs), "b a $0 b.");
        assert_eq!(replace_all("é a", vec![("", "b".to_owned())]), "é a");
    }
}
