//! Text to the terms that a search compares.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};
use serde_json::{Value as Json, json};

/// A paste with more lines than this is mostly about what is well.
const SHORT: usize = 12;
/// Parts of the words by which a line tells of trouble.
const TROUBLE: &str = "warn err fail reason: message: back-off backoff denied refused forbidden invalid cannot \
    can't unable exceed killed evict terminating pending released notready timed exception fatal panic";
/// Words with digits that mean something: HTTP statuses, and the exit codes of signals.
const CODES: [&str; 8] = ["137", "143", "401", "403", "502", "503", "504", "base64"];
/// What is tried after a stem, to find its forms.
const ENDINGS: &str = "s e es ed ing ly er ers ion ions ate ates ated ating ation ations ment ments \
    able al ally ity ities ent ently ive";
const SYNONYMS: &str = include_str!("synonyms.txt");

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
        let groups = SYNONYMS.lines().filter(|line| !line.starts_with('#'));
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
        let with_term = |word: String| {
            let term = self.term(&word);
            (word, term)
        };
        pieces(text).flat_map(with_parts).filter(is_telling).map(with_term).collect()
    }

    fn term(&self, word: &str) -> String {
        let stem = self.stemmer.stem(word);
        self.synonyms.get(&*stem).cloned().unwrap_or_else(|| stem.into_owned())
    }

    /// What a page needs to find the terms of a text with no stemmer, and those terms in the order of their numbers.
    ///
    /// `forms` has the words of `text`, the synonyms, and the other forms of both. It is keyed by a list of endings,
    /// and gives the starts that take those, each with its term's number.
    pub fn tables(&self, text: &str) -> (Json, Vec<String>) {
        let words: BTreeMap<String, String> = self.terms(&format!("{text} {SYNONYMS}")).into_iter().collect();
        let terms: Vec<String> = words.values().cloned().sorted().dedup().collect();
        let mut forms: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        let mut listed: HashSet<String> = HashSet::new();
        let stems = words.iter().map(|(word, term)| (self.stemmer.stem(word), term)).unique();
        let guesses = stems.flat_map(|(stem, term)| {
            // As in `stopping` and `policy`.
            let doubled: String = stem.chars().chain(stem.chars().last()).collect();
            let cut = stem.trim_end_matches('i').to_owned();
            [(stem.into_owned(), ENDINGS, term), (doubled, "ed ing", term), (cut, "y ying", term)]
        });
        for (start, tried, term) in guesses.chain(words.iter().map(|(word, term)| (word.clone(), "", term))) {
            let is_new_form = |ending: &&str| {
                let form = format!("{start}{ending}");
                self.term(&form) == *term && listed.insert(form)
            };
            let endings: Vec<&str> = tried.split_whitespace().chain([""]).filter(is_new_form).collect();
            if !endings.is_empty() {
                let number = terms.partition_point(|it| it < term);
                forms.entry(endings.join(" ")).or_default().insert(start, number);
            }
        }
        let common: Vec<_> = self.common.iter().sorted().collect();
        let trouble: Vec<_> = TROUBLE.split_whitespace().collect();
        (json!({"forms": forms, "common": common, "codes": CODES, "short": SHORT, "trouble": trouble}), terms)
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

/// A hash, a count or an age.
fn is_made_up(word: &str) -> bool {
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
