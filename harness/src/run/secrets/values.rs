//! A growing set of texts, all of which are looked for in one pass.

use std::ops::Range;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use indexmap::IndexSet;

use super::Origin;
use crate::model::shorten;
use crate::model::text::is_in_a_word;

/// Only so many bytes of a value go in an automaton, since one value may have a megabyte.
const START: usize = 24;

#[derive(Default)]
pub struct Values {
    all: IndexSet<Arc<str>>,
    of_cases: IndexSet<Arc<str>>,
    /// Each for the stretch of `all` that follows that of the one before, and less than half as long.
    finders: Vec<(Range<usize>, AhoCorasick)>,
}

impl Values {
    pub fn insert(&mut self, value: &str, origin: Origin) {
        let value: Arc<str> = self.all.get(value).map_or_else(|| value.into(), Arc::clone);
        if origin == Origin::Cases {
            self.of_cases.insert(Arc::clone(&value));
        }
        self.all.insert(value);
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// In the order in which they came. `Origin::Elsewhere` takes in those of the cases.
    pub fn up_to(&self, origin: Origin) -> &IndexSet<Arc<str>> {
        if origin == Origin::Cases { &self.of_cases } else { &self.all }
    }

    fn indexed(&self) -> usize {
        self.finders.last().map_or(0, |(stretch, _)| stretch.end)
    }

    pub fn is_indexed(&self) -> bool {
        self.indexed() == self.all.len()
    }

    /// An automaton cannot grow. Joining only those of a like size builds each value in a few times at most.
    pub fn index(&mut self) {
        let mut new = self.indexed()..self.all.len();
        if new.is_empty() {
            return;
        }
        while let Some((old, _)) = self.finders.pop_if(|(old, _)| old.len() <= 2 * new.len()) {
            new.start = old.start;
        }
        let starts = self.all[new.clone()].iter().map(|value| &value.as_bytes()[..value.len().min(START)]);
        let finder = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(starts);
        self.finders.push((new, finder.expect("the starts of the values have fewer than 2^31 bytes")));
    }

    /// Where the indexed values are in a text. They may overlap.
    ///
    /// So is the start of one that was shortened before it was known.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let found = self.finders.iter().flat_map(|(stretch, finder)| {
            finder.find_overlapping_iter(text).filter_map(|found| {
                let (at, value) = (found.start(), &self.all[stretch.start + found.pattern().as_usize()]);
                if text[at..].starts_with(&**value) {
                    return Some(at..at + value.len()).filter(|it| !is_in_a_word(text, it));
                }
                let same = text[at..].chars().zip(value.chars()).take_while(|(one, other)| one == other);
                let start = &value[..same.map(|(c, _)| c.len_utf8()).sum()];
                let end = at + start.trim_end_matches(['.', '\n', '[']).len();
                shorten::is_cut(&text[end..]).then_some(at..end)
            })
        });
        found.collect()
    }
}
