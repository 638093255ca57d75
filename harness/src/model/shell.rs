//! Shell lines, as they are written.

use std::ops::Range;

use itertools::Itertools;

/// Words for a person to read and paste. `shell_words::join` would quote every `app=web`.
pub fn shell_line(words: &[String]) -> String {
    let plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=.,/:@%+".contains(c))
    };
    words.iter().map(|word| if plain(word) { word.into() } else { shell_words::quote(word) }).join(" ")
}

/// Where each word is, with its quotes: the pieces that cannot be broken, and whether single quotes are open before each.
pub fn words(line: &str) -> Vec<Vec<(Range<usize>, bool)>> {
    let (mut words, mut word, mut quote) = (Vec::new(), Vec::new(), None);
    let mut chars = line.char_indices();
    while let Some((at, c)) = chars.next() {
        let single_quoted = quote == Some('\'');
        match c {
            ' ' | '\t' | '\n' if quote.is_none() => {
                words.push(std::mem::take(&mut word));
                continue;
            }
            '\\' if !single_quoted => _ = chars.next(),
            '\'' | '"' if quote.is_none() => quote = Some(c),
            c if quote == Some(c) => quote = None,
            _ => {}
        }
        word.push((at..chars.offset(), single_quoted));
    }
    words.push(word);
    words
}

/// The same, with each word whole.
pub fn word_ranges(line: &str) -> Vec<Range<usize>> {
    words(line).iter().filter_map(|word| Some(word.first()?.0.start..word.last()?.0.end)).collect()
}
