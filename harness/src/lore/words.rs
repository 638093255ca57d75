//! Text to the terms that a search compares.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};

/// A paste with more lines than this is mostly about what is well.
const SHORT: usize = 12;
/// Parts of the words by which a line tells of trouble.
const TROUBLE: &str = "warn err fail reason: message: back-off backoff denied refused forbidden invalid cannot \
    can't unable exceed killed evict terminating pending released notready timed exception fatal panic";

pub struct Vocabulary {
    stemmer: Stemmer,
    /// Too common to tell anything.
    common: HashSet<&'static str>,
    /// A stem, to that of the first word of its group.
    synonyms: HashMap<String, String>,
}

impl Vocabulary {
    pub fn new() -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let groups = include_str!("synonyms.txt").lines().filter(|line| !line.starts_with('#'));
        let synonyms = groups.flat_map(|group| {
            let stems: Vec<String> = group.split(' ').map(|word| stemmer.stem(word).into_owned()).collect();
            stems.clone().into_iter().map(move |stem| (stem, stems[0].clone()))
        });
        Self {
            synonyms: synonyms.collect(),
            common: include_str!("common.txt").split_whitespace().collect(),
            stemmer,
        }
    }

    /// Each word that counts, with its term.
    pub fn terms(&self, text: &str) -> Vec<(String, String)> {
        let is_telling =
            |word: &String| word.len() > 1 && !is_made_up(word) && !self.common.contains(word.as_str());
        let term = |word: String| {
            let stem = self.stemmer.stem(&word);
            let term = self.synonyms.get(&*stem).cloned().unwrap_or_else(|| stem.into_owned());
            (word, term)
        };
        pieces(text).flat_map(with_parts).filter(is_telling).map(term).collect()
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// In small letters. `BackOff` gives `backoff`, `back` and `off`.
fn with_parts(word: &str) -> Vec<String> {
    let letters = word.char_indices().tuple_windows();
    let humps = letters.filter(|((_, before), (_, next))| before.is_lowercase() && next.is_uppercase());
    let cuts: Vec<usize> = [0].into_iter().chain(humps.map(|(_, (at, _))| at)).chain([word.len()]).collect();
    let parts = cuts.windows(2).map(|cut| &word[cut[0]..cut[1]]).filter(|_| cuts.len() > 2);
    [word].into_iter().chain(parts).map(str::to_lowercase).collect()
}

/// A hash, a count or an age. An HTTP status or the exit code of a signal is none.
fn is_made_up(word: &str) -> bool {
    const CODES: [&str; 8] = ["137", "143", "401", "403", "502", "503", "504", "base64"];
    word.contains(|c: char| c.is_ascii_digit()) && !CODES.contains(&word)
}

/// Only its words, so that one text is found in another whatever its case, punctuation and line breaks.
pub fn flattened(text: &str) -> String {
    format!(" {} ", pieces(text).join(" ").to_lowercase())
}

/// What a text says of its trouble: of a long one, only the lines that tell of any.
pub fn trouble(text: &str) -> String {
    let is_short = text.lines().count() <= SHORT;
    let tells = |line: &&str| {
        // `kubectl describe` writes a probe's threshold so.
        let line = line.to_lowercase().replace("#failure", "");
        is_short || TROUBLE.split_whitespace().any(|part| line.contains(part))
    };
    text.lines().filter(tells).unique().join("\n")
}

/// Without the names of the user's own things: those in quotes, and those with a generated part or an address.
pub fn without_names(text: &str) -> String {
    let is_name = |word: &&str| {
        let word = word.trim_matches([',', '.', ':', ';', '(', ')']);
        let is_quoted = word.len() > 2 && word.starts_with('"') && word.ends_with('"');
        let is_generated = word.contains(['-', '_']) && pieces(word).any(|it| it.len() > 3 && is_made_up(it));
        is_quoted || is_generated || word.starts_with("http")
    };
    text.split_whitespace().filter(|word| !is_name(word)).join(" ")
}
