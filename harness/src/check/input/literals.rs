//! Values that the user wrote, any of which may be a password.

use std::collections::HashSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use crate::model::text::hide_places;

/// To hide every `1` or `yes` would spoil a message, and give the value away.
const SHORTEST: usize = 4;
/// A shorter run of letters is looked for only as a whole word.
const SHORTEST_INSIDE_A_WORD: usize = 8;

/// Each form in which a program may print them, in lower case.
#[derive(Debug, Default)]
pub struct Literals(HashSet<String>);

impl Literals {
    /// With each of its lines, and what follows a line's first `=` or `: `.
    pub fn learn(&mut self, value: &str) {
        let lines = value.lines().flat_map(|line| {
            let after = |sign: &str| line.split_once(sign).map(|(_, rest)| rest);
            [Some(line), after("="), after(": ")].into_iter().flatten()
        });
        for part in [value].into_iter().chain(lines).map(|it| it.trim().trim_matches(['"', '\''])) {
            if part.chars().nth(SHORTEST - 1).is_some() {
                let escaped: String = Json::from(part).to_string();
                let forms: [&str; 3] = [part, &escaped[1..escaped.len() - 1], &BASE64_STANDARD.encode(part)];
                self.0.extend(forms.map(str::to_ascii_lowercase));
                // As a file has it, with the end of its line.
                self.0.insert(BASE64_STANDARD.encode(value).to_ascii_lowercase());
            }
        }
    }

    /// Every text and number in it.
    pub fn learn_all(&mut self, json: &Json) {
        match json {
            Json::String(text) => self.learn(text),
            Json::Number(number) => self.learn(&number.to_string()),
            Json::Array(all) => all.iter().for_each(|it| self.learn_all(it)),
            Json::Object(map) => map.values().for_each(|it| self.learn_all(it)),
            Json::Null | Json::Bool(_) => {}
        }
    }

    pub fn forget(&mut self, word: &str) {
        self.0.remove(word);
    }

    pub fn are_in(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    /// Whether the word is a part of one.
    pub fn have(&self, word: &str) -> bool {
        let word: String = word.to_ascii_lowercase();
        word.len() >= SHORTEST && self.0.iter().any(|it| it.contains(&word))
    }

    pub fn places(&self, text: &str) -> Vec<Range<usize>> {
        let text: String = text.to_ascii_lowercase();
        let counts = |Range { start, end }: &Range<usize>| {
            end - start >= SHORTEST_INSIDE_A_WORD
                || !text[*start..*end].chars().all(char::is_alphabetic)
                || !(text[..*start].ends_with(char::is_alphabetic)
                    || text[*end..].starts_with(char::is_alphabetic))
        };
        let found = self.0.iter().flat_map(|it| text.match_indices(it));
        found.map(|(at, value)| at..at + value.len()).filter(counts).collect()
    }

    pub fn hide(&self, text: &str) -> String {
        hide_places(text, self.places(text))
    }
}
