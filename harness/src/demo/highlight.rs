//! The lines of a manifest that its scenario is about.

/// For each line, whether its key or its value is one of `words`, or it lies under such a key.
pub(super) fn marked(text: &str, words: &[String]) -> Vec<bool> {
    let mut open: Option<usize> = None;
    let mark = |line: &str| {
        // A list may stand at the depth of its key.
        open = open.filter(|&depth| line.trim().is_empty() || self::depth(line) > depth);
        let mut tokens = line.split([' ', ':', ',', '[', ']', '{', '}', '"', '\'']);
        let is_named =
            !line.trim_start().starts_with('#') && tokens.any(|it| words.iter().any(|word| word == it));
        if is_named && open.is_none() {
            open = Some(depth(line));
        }
        open.is_some()
    };
    text.lines().map(mark).collect()
}

/// The marked lines, the comments just before them, the keys that they lie under, and what says which object it is.
pub(super) fn essential(text: &str, marked: &[bool]) -> Vec<bool> {
    let lines: Vec<&str> = text.lines().collect();
    let (mut kept, mut under) = (marked.to_vec(), 0);
    for (index, line) in lines.iter().enumerate().rev() {
        if line.trim_start().starts_with('#') {
            kept[index] |= kept.get(index + 1) == Some(&true);
        } else if marked[index] || (depth(line) < under && !line.trim().is_empty()) {
            (kept[index], under) = (true, depth(line));
        } else {
            let names_it = line.starts_with("  name:") && index > 0 && lines[index - 1] == "metadata:";
            kept[index] = names_it || ["kind:", "metadata:", "---"].iter().any(|it| line.starts_with(it));
        }
    }
    kept
}

/// An item's dash counts as half a level: deeper than the list's key, and less deep than the item's other keys.
fn depth(line: &str) -> usize {
    let rest = line.trim_start();
    2 * (line.len() - rest.len()) + usize::from(rest.starts_with("- "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_marked_with_all_under_it_and_shown_with_all_above_it() {
        let text = "kind: Pod\nspec:\n  containers:\n  - name: a\n    image: b\n    ports: [port]\n  # Why.\n  volumes:\n  - name: c\n  nodeName: d";
        let marks = marked(text, &["volumes".into(), "port".into()]);
        let picked = |flags: &[bool]| (0..flags.len()).filter(|&at| flags[at]).collect::<Vec<_>>();
        assert_eq!(picked(&marks), [5, 7, 8]);
        assert_eq!(picked(&essential(text, &marks)), [0, 1, 2, 3, 5, 6, 7, 8]);
    }
}
