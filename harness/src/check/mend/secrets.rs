//! The lines of a file that hold a Secret's values. No patch may have one, not even as context.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use regex::regex;
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text::Parsed;
use crate::check::environment::{Environment, Position};
use crate::check::input::tree::Spot;
use crate::check::input::{Literals, Manifest, Origin, pieces};
use crate::object::{as_text, entries, items, listed, word};
use crate::spec::{is_named_credential, is_workload_setting};

#[derive(Default)]
pub struct Secrets {
    /// From 0.
    lines: BTreeSet<usize>,
    /// The offset of each line feed, if the file may have a Secret.
    ends: Vec<usize>,
}

impl Secrets {
    /// `made` has the values of the Secrets that charts have made.
    pub fn of(text: &str, made: &Literals) -> Self {
        let mut secrets = Self::default();
        let may_have_some = |text: &str| {
            regex!("Secret|secretGenerator|HelmRelease|Application").is_match(text)
                || !text.contains("apiVersion")
        };
        for piece in pieces(text).into_iter().filter(|it| may_have_some(it.text)) {
            let Some(Parsed { json, spot }) = Parsed::of(piece.text) else { continue };
            if secrets.ends.is_empty() {
                secrets.ends = text.match_indices('\n').map(|(at, _)| at).collect();
            }
            for value in values(&json, &spot, Within::Settings, made) {
                let length = piece.text.get(value.clone()).unwrap_or_default().trim_end().len();
                let start = piece.offset + value.start;
                let lines = secrets.line(start)..=secrets.line(start + length);
                secrets.lines.extend(lines.filter(|_| length > 0));
            }
        }
        secrets
    }

    pub fn are_none(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether one is on or beside a line that changes. `old` starts at this `offset` of the file.
    pub fn would_show(&self, offset: usize, old: &str, new: &str) -> bool {
        if self.are_none() {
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

/// The values of the Secrets that charts have made.
pub fn made_by_charts(all: &[Environment]) -> Literals {
    let mut made = Literals::default();
    let secrets = Position::all(all).map(|it| it.of(all));
    let secrets = secrets.filter(|it| it.from == Origin::Helm && it.unmasked.is_some());
    secrets.flat_map(Manifest::data).filter_map(|(_, it)| it).for_each(|it| made.learn(&it));
    made
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// What may go into a Secret: a chart's values, or a kustomization.
    Settings,
    Object,
    Secret,
    Data,
}

fn values(json: &Json, spot: &Spot, within: Within, made: &Literals) -> Vec<Range<usize>> {
    let within = match word(&json["kind"]) {
        _ if matches!(within, Within::Secret | Within::Data) => within,
        "Secret" | "SecretList" => Within::Secret,
        kind if listed("Kustomization Component HelmRelease Application", kind) => Within::Settings,
        _ if json["apiVersion"].is_string() && json["kind"].is_string() => Within::Object,
        _ => within,
    };
    // Several tools keep a copy of the whole object in an annotation.
    let is_a_copy = within == Within::Secret && word(json).trim_start().starts_with('{');
    let own = (is_a_copy || (within == Within::Data && !spot.is_block)).then(|| spot.value.clone());
    let children = items(json).iter().map(|it| ("", it)).chain(entries(json).map(|(key, it)| (&**key, it)));
    let below = children.zip(&spot.children).flat_map(|((key, json), spot)| {
        let is_given = || {
            let text = as_text(json);
            is_named_credential(key, &text) || (!is_workload_setting(key, &text) && made.have(&text))
        };
        let inside = match within {
            Within::Secret if listed("data stringData", key) => Within::Data,
            Within::Settings if key == "secretGenerator" => Within::Secret,
            Within::Secret if key == "literals" => Within::Data,
            Within::Settings if (json.is_string() || json.is_number()) && is_given() => Within::Data,
            _ => within,
        };
        values(json, spot, inside, made)
    });
    below.chain(own).collect()
}
