//! Ranks the built-in scenarios against a complaint or a pasted message.

use std::collections::{BTreeMap, HashSet};

use bm25::{SearchEngine, SearchEngineBuilder, Tokenizer};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::words::{Vocabulary, flattened, trouble, without_names};
use crate::spec::{Outline, outlines};

const MOST_HITS: usize = 3;
/// What each word of a symptom adds to the score, if the text has that symptom letter for letter.
const SYMPTOM_WORD: f32 = 2.0;
// The best scenario fits if it reaches one of these three.
/// A symptom of this many words is no coincidence.
const TELLING_SYMPTOM: usize = 4;
/// Of the text's terms, weighed by their rarity.
const TELLING_SHARE: f32 = 0.38;
/// Several rare terms, however much else the text has.
const TELLING_SCORE: f32 = 20.0;
/// A hit with less than this part of the best one's score is left out.
const LEAST_OF_BEST: f32 = 0.5;

pub struct Index {
    vocabulary: Vocabulary,
    entries: Vec<Entry>,
    engine: SearchEngine<u32, u32, Spaces>,
}

struct Entry {
    outline: Outline,
    terms: HashSet<String>,
}

pub struct Hit<'a> {
    pub scenario: &'a Outline,
    pub why: String,
    score: f32,
    fits: bool,
}

/// A word of the text that is searched for.
struct Word {
    written: String,
    term: String,
    rarity: f32,
}

/// The engine is given terms, so that no text is stemmed twice.
struct Spaces;

impl Tokenizer for Spaces {
    fn tokenize(&self, terms: &str) -> Vec<String> {
        terms.split_whitespace().map(str::to_owned).collect()
    }
}

impl Index {
    pub fn built_in() -> Self {
        let vocabulary = Vocabulary::new();
        let terms = |text: &str| vocabulary.terms(text).into_iter().map(|(_, term)| term).join(" ");
        let index = |outline: Outline| {
            // What names the trouble counts for more than what explains it.
            let head = terms(&head(&outline));
            let all = format!("{head} {head} {}", terms(&outline.about));
            (Entry { outline, terms: all.split_whitespace().map(str::to_owned).collect() }, all)
        };
        let (entries, corpus): (Vec<Entry>, Vec<String>) = outlines().into_iter().map(index).unzip();
        Self {
            vocabulary,
            entries,
            engine: SearchEngineBuilder::<u32, u32, Spaces>::with_tokenizer_and_corpus(Spaces, corpus)
                .build(),
        }
    }

    /// The best first, and none if nothing fits.
    pub fn search(&self, text: &str) -> Vec<Hit<'_>> {
        let text = trouble(text);
        let terms =
            self.vocabulary.terms(&without_names(&text)).into_iter().unique_by(|(_, term)| term.clone());
        let words = terms.map(|(written, term)| Word { written, rarity: self.rarity(&term), term });
        let words: Vec<Word> = words.sorted_by(|a, b| b.rarity.total_cmp(&a.rarity)).collect();
        let flat = flattened(&text);
        let ranked = self.engine.search(&words.iter().map(|word| &word.term).join(" "), None).into_iter();
        let hits =
            ranked.map(|found| self.entries[found.document.id as usize].judge(&words, &flat, found.score));
        let hits: Vec<Hit> = hits
            .sorted_by(|a, b| b.score.total_cmp(&a.score).then(a.scenario.name.cmp(b.scenario.name)))
            .collect();
        let least = hits.first().filter(|best| best.fits).map(|best| best.score * LEAST_OF_BEST);
        hits.into_iter().take(MOST_HITS).filter(|hit| least.is_some_and(|least| hit.score >= least)).collect()
    }

    /// The index as tables, in which the site's `search.js` looks a text up and adds the weights.
    pub fn tables(&self) -> Json {
        let outlines = || self.entries.iter().map(|entry| &entry.outline);
        let (words, terms) =
            self.vocabulary.tables(&outlines().map(|it| format!("{} {}", head(it), it.about)).join(" "));
        let short = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
        // A scenario's score for a text is the sum of its scores for each term.
        let weighed = |term: &str| {
            let found = self.engine.search(term, None).into_iter();
            let weights: BTreeMap<u32, f64> = found.map(|it| (it.document.id, short(it.score))).collect();
            json!([short(self.rarity(term)), weights])
        };
        let scenario = |outline: &Outline| {
            let symptoms = outline.symptoms.iter().sorted_by_key(|it| it.len()).rev();
            let symptoms: Json = symptoms.map(|it| json!({"text": it, "flat": flattened(it)})).collect();
            json!({"name": outline.name, "symptoms": symptoms})
        };
        json!({
            "scenarios": outlines().map(scenario).collect::<Json>(),
            "words": words,
            "terms": terms.iter().map(|term| weighed(term)).collect::<Json>(),
            "unknown": weighed(""),
            "limits": {
                "hits": MOST_HITS, "symptomWord": SYMPTOM_WORD, "leastOfBest": LEAST_OF_BEST,
                "symptom": TELLING_SYMPTOM, "share": TELLING_SHARE, "score": TELLING_SCORE,
            },
        })
    }

    /// Greatest for a term that no scenario has.
    fn rarity(&self, term: &str) -> f32 {
        let having = self.entries.iter().filter(|entry| entry.terms.contains(term)).count();
        ((self.entries.len() + 1) as f32 / (having + 1) as f32).ln()
    }
}

/// All that names a scenario's trouble.
fn head(Outline { name, title, keywords, tags, symptoms, .. }: &Outline) -> String {
    format!("{name} {title} {keywords} {} {}", tags.join(" "), symptoms.join(" "))
}

impl Entry {
    /// `words` has the rarest first, and `flat` is the whole text, flattened.
    fn judge(&self, words: &[Word], flat: &str, ranked: f32) -> Hit<'_> {
        let shared = || words.iter().filter(|word| self.terms.contains(&word.term));
        let share = shared().map(|it| it.rarity).sum::<f32>() / words.iter().map(|it| it.rarity).sum::<f32>();
        let seen: Vec<&String> =
            self.outline.symptoms.iter().filter(|it| flat.contains(&flattened(it))).collect();
        let length: usize = seen.iter().map(|it| flattened(it).split_whitespace().count()).sum();
        let why = match seen.iter().max_by_key(|it| it.len()) {
            Some(symptom) => format!("shows this symptom: {symptom}"),
            None => format!(
                "has these words, or their like: {}",
                shared().take(6).map(|it| &it.written).join(", ")
            ),
        };
        let fits = length >= TELLING_SYMPTOM || share >= TELLING_SHARE || ranked >= TELLING_SCORE;
        Hit { scenario: &self.outline, why, score: ranked + SYMPTOM_WORD * length as f32, fits }
    }
}
