//! Users' text and numbers, made fit to show.

use std::borrow::Cow;

use indexmap::IndexMap;
use itertools::Itertools;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::paint::Paint;
use crate::model::{CaseReport, Outcome};

/// Makes text safe for a terminal.
///
/// Line feeds stay, tabs become spaces, and escape sequences are dropped. Any other control character or
/// override of the writing direction is spelled out.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hazard) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in console::strip_ansi_codes(text).replace("\r\n", "\n").chars() {
        match c {
            '\t' => safe.push_str("    "),
            c if is_hazard(c) => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    Cow::Owned(safe)
}

fn is_hazard(c: char) -> bool {
    let steers_layout = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let not_a_character = matches!(c, '\u{fffe}' | '\u{ffff}');
    (c.is_control() && c != '\n') || steers_layout || not_a_character
}

/// [`plain`], on one line.
pub fn line(text: &str) -> String {
    plain(text).lines().map(str::trim).filter(|line| !line.is_empty()).join(" ")
}

/// [`line`], in at most `width` columns.
pub fn crop(text: &str, width: usize) -> String {
    let text = line(text);
    if text.width() <= width {
        return text;
    }
    let mut left = width.saturating_sub(1);
    let fits = |c: &char| left.checked_sub(c.width().unwrap_or(0)).map(|rest| left = rest).is_some();
    text.chars().take_while(fits).chain(['…']).collect()
}

/// [`plain`], with every line indented and ended.
pub(super) fn block(text: &str, indent: usize) -> String {
    plain(text).lines().map(|line| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n").collect()
}

/// Lines of `width` columns, which end only at spaces unless a word is longer.
pub(super) fn at_spaces(width: usize) -> Options<'static> {
    Options::new(width).word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation)
}

/// Fills `text` up to `width` columns, which `format!` cannot do for wide characters.
pub fn pad(text: &str, width: usize) -> Cow<'_, str> {
    console::pad_str(text, width, console::Alignment::Left, None)
}

pub fn seconds(seconds: f64) -> String {
    if seconds < 99.95 {
        return format!("{seconds:.1}s");
    }
    let whole = seconds.round() as u64;
    format!("{}m{:02}s", whole / 60, whole % 60)
}

/// A measure, without digits that are only noise.
pub fn number(value: f64) -> String {
    let decimals = if value.abs() < 1.0 { 3 } else { 1 };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `1 case`, `2 cases`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// `28 passed, 1 failed`, without the outcomes that no case had.
pub(super) fn tally(count: impl Fn(Outcome) -> usize, paint: Paint) -> String {
    [Outcome::Passed, Outcome::Failed, Outcome::Error, Outcome::Skipped]
        .into_iter()
        .map(|outcome| (outcome, count(outcome)))
        .filter(|&(_, n)| n > 0)
        .map(|(outcome, n)| {
            let plural = if outcome == Outcome::Error && n > 1 { "s" } else { "" };
            paint.outcome(outcome, format!("{n} {outcome}{plural}"))
        })
        .join(", ")
}

/// The least and the greatest value of each measure.
pub(super) fn ranges(attempts: &[&CaseReport]) -> String {
    let mut ranges: IndexMap<&str, (f64, f64)> = IndexMap::new();
    for (label, &value) in attempts.iter().flat_map(|case| &case.measured) {
        let (least, greatest) = ranges.entry(label).or_insert((value, value));
        (*least, *greatest) = (least.min(value), greatest.max(value));
    }
    let describe = |(label, (least, greatest)): (&str, (f64, f64))| {
        let unit = line(attempts.iter().map(|case| case.unit(label)).max().unwrap_or_default());
        match (number(least), number(greatest)) {
            (least, greatest) if least == greatest => format!("{}: {least}{unit}", line(label)),
            (least, greatest) => format!("{}: {least}{unit} to {greatest}{unit}", line(label)),
        }
    };
    ranges.into_iter().map(describe).join(", ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn plain_drops_sequences_and_spells_out_controls() {
        assert_eq!(plain("\x1b[31mred\x1b[0m\x1b[2J\r\na\tb"), "red\na    b");
        assert_eq!(plain("ok\rFAIL\x07\u{202e}"), r"ok\rFAIL\u{7}\u{202e}");
        assert_eq!(plain("ポッド שלום\n"), "ポッド שלום\n");
    }

    #[test]
    fn numbers_keep_their_zeros_before_the_point() {
        assert_eq!([100.0, 5.14, 0.0123, 0.0].map(number), ["100", "5.1", "0.012", "0"]);
        assert_eq!([9.44, 119.7].map(seconds), ["9.4s", "2m00s"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn cropped_text_fits_and_is_harmless(text in "[\x1b\u{9b}\\[\\]0-9;mP\x07\r\n\t é界\u{202e}]{0,40}", width in 1..30usize) {
            let cropped = crop(&text, width);
            prop_assert!(cropped.width() <= width);
            prop_assert!(cropped.chars().all(|c| !c.is_control() && c != '\u{202e}'), "{:?}", cropped);
        }
    }
}
