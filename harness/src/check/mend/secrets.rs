//! The lines of a file that hold a Secret's values. No patch may have one, not even as context.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text::Parsed;
use crate::check::input::pieces;
use crate::check::input::tree::Spot;
use crate::object::{entries, items, listed, word};

#[derive(Default)]
pub struct Secrets {
    /// From 0.
    lines: BTreeSet<usize>,
    /// The offset of each line feed, if the file may have a Secret.
    ends: Vec<usize>,
}

impl Secrets {
    pub fn of(text: &str) -> Self {
        let mut secrets = Self::default();
        for piece in pieces(text).into_iter().filter(|it| it.text.contains("Secret")) {
            let Some(Parsed { json, spot }) = Parsed::of(piece.text) else { continue };
            if secrets.ends.is_empty() {
                secrets.ends = text.match_indices('\n').map(|(at, _)| at).collect();
            }
            for value in values(&json, &spot, false, false) {
                let length = piece.text.get(value.clone()).unwrap_or_default().trim_end().len();
                let start = piece.offset + value.start;
                let lines = secrets.line(start)..=secrets.line(start + length);
                secrets.lines.extend(lines.filter(|_| length > 0));
            }
        }
        secrets
    }

    /// Whether one is on or beside a line that changes. `old` starts at this `offset` of the file.
    pub fn would_show(&self, offset: usize, old: &str, new: &str) -> bool {
        if self.lines.is_empty() {
            return false;
        }
        let [old, new] = [old, new].map(|it| it.split_inclusive('\n').collect_vec());
        let (first, all) = (self.line(offset), capture_diff_slices(Algorithm::Myers, &old, &new));
        all.iter().filter(|it| it.tag() != DiffTag::Equal).map(|it| it.old_range()).any(|it| {
            self.lines.range((first + it.start).saturating_sub(1)..=first + it.end).next().is_some()
        })
    }

    fn line(&self, offset: usize) -> usize {
        self.ends.partition_point(|it| *it < offset)
    }
}

fn values(json: &Json, spot: &Spot, is_in_a_secret: bool, is_data: bool) -> Vec<Range<usize>> {
    let is_in_a_secret = is_in_a_secret || listed("Secret SecretList", word(&json["kind"]));
    // Several tools keep a copy of the whole object in an annotation.
    let is_a_copy = is_in_a_secret && word(json).trim_start().starts_with('{');
    let own = (is_a_copy || (is_data && !spot.is_block)).then(|| spot.value.clone());
    let children = items(json).iter().map(|it| ("", it)).chain(entries(json).map(|(key, it)| (&**key, it)));
    let below = children.zip(&spot.children).flat_map(|((key, json), spot)| {
        values(
            json,
            spot,
            is_in_a_secret,
            is_data || (is_in_a_secret && ["data", "stringData"].contains(&key)),
        )
    });
    below.chain(own).collect()
}
