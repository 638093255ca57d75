//! Files that look like claims, and that KUTTL would not judge.

use std::path::{Path, PathBuf};

use regex::{Regex, regex};
use walkdir::WalkDir;

use super::SUITE;
use crate::spec::read::Reader;
use crate::spec::{Folder, Located, Place, is_passed_over, is_yaml};

/// Whether a file's or a folder's name reads as that of an assert or errors file, however it is spelt.
pub fn is_named_like_a_claim(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words = lower.split(|it: char| !it.is_alphabetic());
    let words: Vec<&str> = words.filter(|it| !["", "yaml", "yml", "json"].contains(it)).collect();
    let is_claim = |word: &&str| {
        word.starts_with("assert")
            || (!["asset", "error"].contains(word)
                && ["assert", "errors"].iter().any(|it| strsim::osa_distance(word, it) <= 1))
    };
    // Elsewhere in a name, `error` is likely to be what the manifest is about.
    words.iter().any(is_claim) || (words.first() == Some(&"error") && (words.len() == 1 || is_numbered(name)))
}

pub fn refuse_applied(path: &str, place: &Place, reader: &mut Reader) {
    let help = "a claim is named like 00-assert.yaml, 00-assert-pod.yaml or 00-errors.yaml; \
        give a manifest another name";
    reader.problems.advise(place, format!("{path} is named like a claim, but KUTTL would apply it"), help);
}

fn is_numbered(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_digit())
}

pub fn is_manifest(path: &Path) -> bool {
    is_yaml(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

/// The real paths of the files and folders that a command in the folder `test` names.
pub fn named_by(command: &str, test: &Path) -> Vec<PathBuf> {
    let own = test.canonicalize().unwrap_or_default();
    let lines = command.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words = lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it)));
    // What follows a variable, as in `$PWD/a.yaml`, is taken to start at the test.
    let paths = words.flat_map(|word| [word, word.split_once('/').map_or(word, |it| it.1)]);
    paths.filter_map(|path| test.join(path).canonicalize().ok()).filter(|it| !own.starts_with(it)).collect()
}

/// Refuses each such file in a folder of tests, unless it is `used`, or has no number and lies in a folder that is.
pub fn refuse(tests: &Located<String>, used: &[PathBuf], ignored: &[Regex], reader: &mut Reader) {
    let Folder::Disk(own) = tests.place.folder() else { return };
    let root = own.join(&tests.value);
    let is_left_alone = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        is_passed_over(path) || ignored.iter().any(|it| it.is_match(&name)) || path.join(SUITE).exists()
    };
    for name in tests.place.folder().list(&tests.value) {
        let walk = WalkDir::new(root.join(name)).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| !is_left_alone(it.path())).flatten() {
            let Ok(real) = entry.path().canonicalize() else { continue };
            let inside = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            let is_step = is_numbered(&entry.file_name().to_string_lossy());
            let is_used = |it: &PathBuf| if is_step { real == *it } else { real.starts_with(it) };
            if real.is_file() && !used.iter().any(is_used) && is_meant(inside, &real) {
                let path = Path::new(&tests.value).join(inside);
                let message =
                    format!("{} looks like part of a test, but KUTTL would not read it", path.display());
                let help = "a step is named like 00-assert.yaml, in a folder right under one of `testDirs`; \
                    to leave it out, name it in `ignoreFiles`, or start the file's name with a dot";
                reader.problems.advise(&tests.place, message, help);
            }
        }
    }
}

/// `inside` starts at the folder of tests.
fn is_meant(inside: &Path, real: &Path) -> bool {
    let settings = regex!(r#"(?m)^[^#\n]*\bkind["']?\s*:\s*["']?Test(Step|Assert)\b"#);
    let names: Vec<&str> = inside.iter().filter_map(|it| it.to_str()).collect();
    let Some((name, folders)) = names.split_last() else { return false };
    let has_settings = || std::fs::read_to_string(real).is_ok_and(|text| settings.is_match(&text));
    if !is_manifest(inside) {
        // The template or the backup of a step that is there hides nothing.
        let is_copy = name
            .split_once(".yaml")
            .is_some_and(|(stem, _)| real.with_file_name(format!("{stem}.yaml")).exists());
        return is_numbered(name)
            && !is_copy
            && !name.ends_with(".md")
            && (is_named_like_a_claim(name) || has_settings());
    }
    is_named_like_a_claim(name)
        // The first is the test, which may have any name.
        || folders.iter().skip(1).any(|it| is_named_like_a_claim(it))
        || has_settings()
}
