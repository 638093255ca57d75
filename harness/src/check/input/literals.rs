//! Values that the user wrote, any of which may be a password.

use std::collections::HashSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use crate::model::text::{SHORTEST, hide_places, is_in_a_word};

/// Each form in which a program may print them, `folded`.
#[derive(Clone, Debug, Default)]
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
                let escaped = Json::from(part).to_string();
                let forms = [part, &escaped[1..escaped.len() - 1], &BASE64_STANDARD.encode(part)];
                self.0.extend(forms.map(folded));
                // As a file has it, with the end of its line.
                self.0.insert(folded(&BASE64_STANDARD.encode(value)));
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

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn forget(&mut self, word: &str) {
        self.0.remove(word);
    }

    /// Whether the word is a part of one.
    pub fn have(&self, word: &str) -> bool {
        let word = folded(word);
        word.len() >= SHORTEST && self.0.iter().any(|it| it.contains(&word))
    }

    pub fn places(&self, text: &str) -> Vec<Range<usize>> {
        let text = folded(text);
        let found = self.0.iter().flat_map(|it| text.match_indices(it));
        found.map(|(at, value)| at..at + value.len()).filter(|it| !is_in_a_word(&text, it)).collect()
    }

    /// Also each stretch that is only a part of one, as a template or a variable may have cut or changed it.
    /// What is among the `plain` words tells nothing, and to hide it would.
    pub fn hide_parts(&self, text: &str, plain: &str) -> String {
        const PART: usize = 8;
        if self.0.is_empty() {
            return text.to_owned();
        }
        let (own, plain) = (folded(text), folded(plain));
        let parts = (0..own.len()).map(|at| at..at + PART);
        let parts =
            parts.filter(|it| own.get(it.clone()).is_some_and(|part| !part.contains(' ') && self.have(part)));
        hide_places(
            text,
            self.places(text)
                .into_iter()
                .chain(parts)
                .filter(|it| !plain.contains(&own[it.clone()]))
                .collect(),
        )
    }

    pub fn hide(&self, text: &str) -> String {
        hide_places(text, self.places(text))
    }
}

/// The same for a name and for the variable that is named after it, and as long.
pub fn folded(text: &str) -> String {
    text.to_ascii_lowercase().replace('_', "-")
}
