//! Changed files as one unified diff.
//!
//! It has no `diff --git` lines: with them, `git apply` takes paths from the top of the repository, and in a subfolder
//! passes over them without a word.

use std::path::Path;

use itertools::Itertools;
use regex::regex;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::files::Changed;

/// With the folder in which to apply it: `here`, or the nearest above that holds every file.
pub fn patch<'a>(files: &[Changed], here: &'a Path) -> (String, &'a Path) {
    let base =
        here.ancestors().find(|folder| files.iter().all(|it| it.path.starts_with(folder))).unwrap_or(here);
    let of_file = |file: &Changed| {
        let name = file.path.strip_prefix(base).unwrap_or(&file.path);
        format!("--- {}\n+++ {}\n{}", label("a", name), label("b", name), hunks(file))
    };
    (files.iter().sorted_by_key(|it| &it.path).map(of_file).collect(), base)
}

/// As Git writes it.
fn label(side: &str, name: &Path) -> String {
    let is_plain = |it: char| !it.is_control() && !['"', '\\'].contains(&it);
    if let Some(name) = name.to_str().filter(|it| it.chars().all(is_plain)) {
        return format!("{side}/{name}{}", if name.contains(' ') { "\t" } else { "" });
    }
    let escaped = |&byte: &u8| match byte.is_ascii() && is_plain(byte.into()) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    format!("\"{side}/{}\"", name.as_os_str().as_encoded_bytes().iter().map(escaped).join(""))
}

/// For Git only a line feed ends a line, while `similar` would end one at a lone carriage return.
fn hunks(Changed { old, new, has_secrets, .. }: &Changed) -> String {
    // A Secret's values may be just above or below. Without any context, Git refuses a hunk.
    // The values of one that cannot be parsed are not known.
    let context = if *has_secrets || regex!(r#"kind["']?\s*:\s*["']?Secret"#).is_match(old) { 1 } else { 3 };
    let [old, new] = [old, new].map(|it| it.split_inclusive('\n').collect_vec());
    let mut text = String::new();
    for group in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), context) {
        let changes = group.iter().flat_map(|it| it.iter_changes(&old, &new)).collect_vec();
        let side = |start: usize, other: ChangeTag| {
            let count = changes.iter().filter(|it| it.tag() != other).count();
            format!("{},{count}", start + usize::from(count > 0))
        };
        let (old, new) = (group[0].old_range().start, group[0].new_range().start);
        text += &format!("@@ -{} +{} @@\n", side(old, ChangeTag::Insert), side(new, ChangeTag::Delete));
        for change in &changes {
            let end = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{end}", change.tag(), change.value());
        }
    }
    text
}
