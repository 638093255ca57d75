//! Long text, cut for a message or a report.

/// The first `most` characters.
pub fn start(text: String, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// The first and the last lines.
pub fn lines<'a>(lines: impl Iterator<Item = &'a str>, first: usize, last: usize) -> Vec<&'a str> {
    let mut lines: Vec<&str> = lines.collect();
    if lines.len() > first + last {
        lines.splice(first..lines.len() - last, ["..."]);
    }
    lines
}

/// A program's output for a failure: its `first` lines and its last ten, in 2,000 bytes.
pub fn output(text: String, first: usize) -> String {
    let mut text = lines(text.lines(), first, 10).join("\n");
    middle(&mut text, 2000);
    text
}

/// Leaves out the middle, to stay within about `most` bytes.
pub fn middle(text: &mut String, most: usize) {
    if text.len() > most {
        let part = most / 2 - 32;
        let cut = text.floor_char_boundary(part)..text.ceil_char_boundary(text.len() - part);
        *text = format!("{}\n[{} bytes left out]\n{}", &text[..cut.start], cut.len(), &text[cut.end..]);
    }
}

/// Whether it starts with what stands here for text that was left out.
pub fn is_cut(rest: &str) -> bool {
    let after_number = rest.strip_prefix("\n[").map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    rest.starts_with("...") || after_number.is_some_and(|it| it.starts_with(" bytes left out]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_keeps_its_ends_and_is_cropped_once() {
        let mut text = format!("start{}end", "é".repeat(1000));
        middle(&mut text, 100);
        let once = text.clone();
        middle(&mut text, 100);
        assert_eq!(text, once);
        assert_eq!(text, format!("start{}\n[1974 bytes left out]\n{}end", "é".repeat(6), "é".repeat(7)));
    }
}
