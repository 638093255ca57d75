//! What helm or kustomize says of input that it refuses, without the user's values.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};
use serde_json::Value as Json;

use super::literals::Literals;
use crate::host::process::excerpt;
use crate::model::text::{hide_places, pattern};

/// Where the programs, and their YAML and template libraries, quote their input: the group of each.
const QUOTING: [&str; 19] = [
    r"out of bounds for value (.*)",
    r"(?s)literal sources \[(.*)\]: ",
    r"(?s)invalid literal source (.*), expected key=value",
    r"(?s)line (\[[0-9 ]*\]) has invalid utf8",
    r"invalid utf8 bytes ?: (.*)",
    r#""(.*)" is not a valid key name"#,
    // A line of a value of several, which is taken for a key. A real one has no sign and is in one case.
    r"repeats the key `([^`]*(?:[^\w.`-]|[a-z][A-Z0-9]+[a-z]+[A-Z0-9])[^`]*)`",
    r"(?s)with config: `(.*)`: ",
    r#"(?s)\[patch: "(.*)"\]"#,
    r"anchor '(.*)' (?:referenced|value)",
    r"(?s)cannot (?:decode|unmarshal|construct) !!\w+ `(.*?)` (?:as|into) ",
    r"(?:invalid map key|unsupported map key of type): (.*)",
    r"\bmap\[((?:[^\]\s]+:).*)\]",
    r"(?:map\[\w+(?: \{\})?\]|\[\])(?:interface \{\}|string)\{(.+)\}",
    r#"key (?:map )?"(.*)" has no value"#,
    r"can't iterate over (.*)",
    r"at '[^']*': '(.*)' (?:does not match|is not valid)",
    r"://([^/\s]+)@",
    r"(?i)[?&][\w-]*(?:token|key|secret|password|sig)[\w-]*=([^&\s']+)",
];

/// A value in a file that is just one of these words of the programs' own tells nothing, and the cause needs it.
const THEIR_WORDS: &str = "array boolean build chart config configmap data default directory error expected failed \
    false field file invalid json kind line list local metadata missing name namespace none null number object patch \
    path required resource resources secret source string target template true type unknown value values version yaml";

/// What the program was given.
#[derive(Default)]
pub struct Given {
    values: Literals,
    /// The words of a chart's templates, of which the chart makes its own messages.
    templates: HashSet<String>,
}

impl Given {
    /// `values` picks them from a document. Of a file that is no YAML, each line may be one.
    pub fn learn_file(&mut self, text: &str, values: fn(&mut Literals, &Json)) {
        match serde_saphyr::from_multiple::<Json>(text.trim_start_matches('\u{feff}')) {
            Ok(all) if all.iter().all(|it| it.is_object() || it.is_array() || it.is_null()) => {
                all.iter().for_each(|it| values(&mut self.values, it));
            }
            _ => self.values.learn(text),
        }
        THEIR_WORDS.split(' ').for_each(|word| self.values.forget(word));
    }

    pub fn learn_template(&mut self, text: &str) {
        self.templates.extend(words(text).map(|place| text[place].to_owned()));
    }

    /// As an excerpt. `set` are the values of the command line, which no word is spared from.
    pub fn clear(&self, said: &str, set: &Literals) -> String {
        static QUOTES: LazyLock<Vec<Regex>> = LazyLock::new(|| QUOTING.into_iter().map(pattern).collect());
        // A file, a template's action and an object's id say where the cause is, whatever value is spelled alike.
        let place_pattern = regex!(
            r"[\w./-]+\.(?:ya?ml|json|tpl|txt|tgz)\b[:0-9]*| at <[^>]*>|\b[A-Z]\w+\.v[0-9]\w*\.[\w.\[\]-]+/[\w.\[\]-]+"
        );
        let quoted = QUOTES.iter().flat_map(|it| it.captures_iter(said)).filter_map(|it| it.get(1));
        // The program may have cut a value, or split it.
        let parts = words(said).filter(|place| {
            let word = &said[place.clone()];
            let is_plain = word.chars().skip(1).all(char::is_lowercase)
                || THEIR_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
            !is_plain && (self.values.have(word) || set.have(word))
        });
        let places: Vec<Range<usize>> = place_pattern.find_iter(said).map(|it| it.range()).collect();
        let known = self.values.places(said).into_iter().chain(parts);
        let known =
            known.filter(|it| !places.iter().any(|place| place.start <= it.start && it.end <= place.end));
        let all =
            known.chain(set.places(said)).chain(quoted.map(|it| it.range())).chain(self.filled_in(said));
        excerpt(&hide_places(said, all.collect()))
    }

    /// What a chart has put into a message of `fail` or `required`, or given to a function that then quotes it.
    /// The chart may have changed a value in any way, and one that came through a pipe is not known at all.
    fn filled_in(&self, said: &str) -> Vec<Range<usize>> {
        /// Each is the start of a message, and a piece of it.
        static MESSAGES: LazyLock<[[Regex; 2]; 2]> = LazyLock::new(|| {
            [
                [r"(?:execution error at \([^)]*\)|error calling (?:fail|required)): ", r"(\S+)"],
                [r"error calling \w+:", r#"executing "[^"]*"|"((?:[^"\\]|\\.)*)"|`([^`]*)`"#],
            ]
            .map(|both| both.map(pattern))
        });
        let is_foreign = |piece: &str| words(piece).any(|place| !self.templates.contains(&piece[place]));
        let mut places: Vec<Range<usize>> = Vec::new();
        for [start, piece] in &*MESSAGES {
            let Some(at) = start.find(said).map(|it| it.end()) else { continue };
            let pieces = piece.captures_iter(&said[at..]).filter_map(|it| it.get(1).or(it.get(2)));
            places
                .extend(pieces.filter(|it| is_foreign(it.as_str())).map(|it| at + it.start()..at + it.end()));
        }
        places
    }
}

/// An escape such as `\n` is no part of the next word.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let word = regex!(r"\\[nt]|[\p{L}\p{N}]+");
    word.find_iter(text).filter(|it| !it.as_str().starts_with('\\')).map(|it| it.range())
}
