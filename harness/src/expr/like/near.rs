//! Values that differ, but of which the one may have been written to mean the other.

use itertools::Itertools;
use regex::Regex;
use serde_json::Value as Json;

use super::{Path, decoded};
use crate::expr::quantity::Quantity;
use crate::object::as_text;

const ENCODING: &str = "one is the base64 of the other";
const CASE: &str = "they differ only in capitals";
const SPACE: &str = "they differ only in spaces or the ends of lines";
const NUMBER: &str = "they are the same number";
const NO_QUANTITY: &str = "the field is a quantity, and what is wanted is none";
const IMAGE: &str = "they may name the same image";
pub(super) const PATTERN: &str = "it would fit as a pattern, and there are no patterns here";

/// In these, Kubernetes itself gives `*` a meaning, so an example means the very text.
const WILDCARDS: &str = "verbs resources apiGroups apiVersions operations nonResourceURLs resourceNames scope host \
    hosts hostname hostnames dnsNames path schedule";
/// A longer text is a file's content.
const LONGEST_PATTERN: usize = 256;

impl Path {
    /// Why the text `wanted` may stand for `found`. Of a part of an object, the path tells less.
    pub(super) fn why_near(&self, found: &str, wanted: &str, is_whole: bool) -> Option<&'static str> {
        let plain = |text: &str| String::from_utf8(decoded(text)?).ok();
        let has_same_words = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
        let encodes = |one: &str, other: &str| plain(one).is_some_and(|it| has_same_words(&it, other));
        let (own, meant) = (Quantity::parse(found), Quantity::parse(wanted));
        if has_same_words(found, wanted) || plain(wanted).is_some_and(|it| encodes(found, &it)) {
            Some(SPACE)
        } else if encodes(found, wanted) || encodes(wanted, found) {
            Some(ENCODING)
        } else if found.eq_ignore_ascii_case(wanted) && (!self.is_text() || self.is_field("name")) {
            Some(CASE)
        } else if own.is_some() && own == meant && !is_whole && !self.is_text() {
            Some(NUMBER)
        } else if own.is_some() && meant.is_none() && self.is_quantity(false) {
            Some(NO_QUANTITY)
        } else if self.is_field("image") && may_be_one_image(found, wanted) {
            Some(IMAGE)
        } else {
            let is_pattern = |found: &str, wanted: &str| {
                self.may_be_pattern(wanted, is_whole) && fits_as_pattern(found, wanted)
            };
            let is_encoded_pattern =
                plain(found).is_some_and(|own| is_pattern(&own, plain(wanted).as_deref().unwrap_or(wanted)));
            (is_pattern(found, wanted) || is_encoded_pattern).then_some(PATTERN)
        }
    }

    fn may_be_pattern(&self, wanted: &str, is_whole: bool) -> bool {
        // A lone `*` is a common setting, wherever one can be stored.
        let is_never_stored = self.is_field("name namespace image")
            || self.has(1, "labels matchLabels selector nodeSelector")
            || self.keys().next_back().is_some_and(|key| key.ends_with("Name"));
        !self.has(0, WILDCARDS) && (wanted != "*" || is_never_stored || (!is_whole && !self.is_item()))
    }
}

/// As the shell's kind of pattern, or as a regular expression.
pub(super) fn fits_as_pattern(found: &str, wanted: &str) -> bool {
    if wanted.len() > LONGEST_PATTERN || !wanted.contains(['*', '?', '^', '$', '|', '[', '+', '\\']) {
        return false;
    }
    let glob = regex::escape(wanted).replace(r"\*", ".*").replace(r"\?", ".");
    let is_anchored = wanted.starts_with('^') || wanted.ends_with('$');
    let regex = if is_anchored { wanted.to_owned() } else { format!("^(?s:{wanted})$") };
    [format!("^(?s:{glob})$"), regex].iter().any(|it| Regex::new(it).is_ok_and(|it| it.is_match(found)))
}

/// Whether they differ only in what `wanted` or a runtime may leave out: the registry, the tag or the digest.
fn may_be_one_image(found: &str, wanted: &str) -> bool {
    let short =
        |image: &str| image.trim_start_matches("docker.io/").trim_start_matches("library/").to_owned();
    let (found, wanted) = (short(found), short(wanted));
    wanted.strip_suffix(":latest") == Some(found.as_str())
        || found.strip_prefix(&wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '@']))
}

/// Whether a command line has all the wanted words, however they are ordered and joined, and gives no wanted flag
/// only other values.
pub(super) fn may_have_words(found: &[Json], wanted: &[Json]) -> bool {
    let [found, wanted] = [found, wanted].map(|list| -> Vec<String> {
        let line = list.iter().map(as_text).join(" ").replace('=', " ");
        line.split_whitespace().map(str::to_owned).collect()
    });
    let is_setting = |pair: &&[String]| pair[0].starts_with('-') && !pair[1].starts_with('-');
    let has_other_value = |pair: &[String]| {
        let mut own = found.windows(2).filter(is_setting).filter(|it| it[0] == pair[0]).peekable();
        own.peek().is_some() && own.all(|it| !fits(&it[1], &pair[1]))
    };
    !wanted.is_empty()
        && wanted.iter().all(|word| found.iter().any(|own| fits(own, word)))
        && !wanted.windows(2).filter(is_setting).any(has_other_value)
}

fn fits(found: &str, wanted: &str) -> bool {
    found == wanted || (wanted != "*" && fits_as_pattern(found, wanted))
}
