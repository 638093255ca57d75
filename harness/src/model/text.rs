//! Finding places in a text, and hiding them.

use std::ops::Range;

use itertools::Itertools;
use regex::Regex;

use super::HIDDEN;

/// Of a value that is hidden. To hide every `1` or `yes` would spoil a text, and give the value away.
pub const SHORTEST: usize = 4;
/// A shorter run of small letters, or of digits, counts only as a whole word.
const SHORTEST_INSIDE_A_WORD: usize = 8;

/// For one that is written in the source.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// To hide the `test` in `latest` would spoil a report, and give the value away. That in `-ptest` is a password.
pub fn is_in_a_word(text: &str, place: &Range<usize>) -> bool {
    let (before, value, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let follows_a_flag = || {
        before.split(char::is_whitespace).next_back().is_some_and(|it| it.len() == 2 && it.starts_with('-'))
    };
    let runs_on = |is: &fn(char) -> bool| {
        value.chars().all(is) && (after.starts_with(is) || (before.ends_with(is) && !follows_a_flag()))
    };
    value.len() < SHORTEST_INSIDE_A_WORD
        && [char::is_lowercase as fn(char) -> bool, char::is_numeric].iter().any(runs_on)
}

/// The places may overlap.
pub fn hide_places(text: &str, places: Vec<Range<usize>>) -> String {
    replace_places(text, places, |_| HIDDEN.to_owned())
}

/// Places that overlap or touch are replaced as one, by what `with` makes of their text.
pub fn replace_places(text: &str, mut places: Vec<Range<usize>>, with: impl Fn(&str) -> String) -> String {
    places.retain(|it| !it.is_empty());
    places.sort_by_key(|it| it.start);
    let joined = places.into_iter().coalesce(|one, next| {
        if next.start <= one.end { Ok(one.start..one.end.max(next.end)) } else { Err((one, next)) }
    });
    let (mut shown, mut end): (String, usize) = Default::default();
    for place in joined {
        shown += &text[end..place.start];
        end = place.end;
        shown += &with(&text[place]);
    }
    shown + &text[end..]
}
