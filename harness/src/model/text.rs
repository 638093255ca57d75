//! Finding places in a text, and hiding them.

use std::ops::Range;

use regex::Regex;

use super::HIDDEN;

/// For one that is written in the source.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// The places may overlap.
pub fn hide_places(text: &str, mut places: Vec<Range<usize>>) -> String {
    places.sort_by_key(|it| it.start);
    let (mut shown, mut end): (String, Option<usize>) = Default::default();
    for place in places.into_iter().filter(|it| !it.is_empty()) {
        if end.is_none_or(|end| place.start > end) {
            shown += &text[end.unwrap_or(0)..place.start];
            shown += HIDDEN;
        }
        end = end.max(Some(place.end));
    }
    shown + &text[end.unwrap_or(0)..]
}
