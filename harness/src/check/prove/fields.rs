//! Holds an object to `fields.yaml`, and puts placeholders for the values that the user wrote.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use regex::Regex;
use serde_json::Value as Json;

use crate::check::input::{Literals, documents};
use crate::object::{items, word};

/// From here a variable's placeholder is as long as its value, since the object's size may be the point.
const LARGE: usize = 1024;

static FIELDS: LazyLock<Json> = LazyLock::new(|| {
    let text: String = format!("apiVersion: v1\nkind: Fields\n{}", include_str!("fields.yaml"));
    Json::clone(&documents(&text, &Default::default(), None, &mut Vec::new())[0].json)
});

/// What becomes of a listed field's value, unless it is kept.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Leaf {
    /// Kept, unless a value of `--set` is in it.
    Word,
    /// Likewise, and it stays absolute.
    Path,
    /// A word if some selector reads it, and else a placeholder.
    Label,
    /// Placeholders, around its references to other variables.
    Variable,
    /// A placeholder of the same size.
    Text,
    Base64,
}

/// For the objects of one proof, in which equal values get equal placeholders.
pub struct Fields<'a> {
    set: &'a Literals,
    /// The keys of the labels that their selectors read.
    selected: HashSet<String>,
    /// The names of their variables.
    variables: HashSet<String>,
    hidden: RefCell<IndexSet<String>>,
}

impl<'a> Fields<'a> {
    pub fn new<'b>(objects: impl IntoIterator<Item = &'b Json>, set: &'a Literals) -> Self {
        let (selected, variables, hidden) = Default::default();
        let mut fields: Self = Self { set, selected, variables, hidden };
        objects.into_iter().for_each(|it| fields.note_names(it));
        fields
    }

    fn note_names(&mut self, json: &Json) {
        items(json).iter().for_each(|it| self.note_names(it));
        for (key, inside) in json.as_object().into_iter().flatten() {
            let each = |list: &Json, key: &str| -> Vec<String> {
                items(list).iter().map(|it| word(&it[key]).to_owned()).collect()
            };
            match key.as_str() {
                "env" => self.variables.extend(each(inside, "name")),
                "selector" | "labelSelector" => {
                    let maps = [inside, &inside["matchLabels"]].into_iter().filter_map(Json::as_object);
                    self.selected.extend(maps.flat_map(|it| it.keys().cloned()));
                    self.selected.extend(each(&inside["matchExpressions"], "key"));
                }
                _ => self.note_names(inside),
            }
        }
    }

    /// None for a kind that is not listed.
    pub fn of(&self, kind: &str, object: &Json) -> Option<Json> {
        let mut listed: Json = FIELDS["x-object"].clone();
        let own = FIELDS.get(kind).filter(|_| kind.starts_with(char::is_uppercase))?;
        listed.as_object_mut()?.extend(own.as_object()?.clone());
        self.hold(object, &listed, "")
    }

    fn hold(&self, json: &Json, listed: &Json, key: &str) -> Option<Json> {
        match (json, listed) {
            (Json::Array(all), _) => Some(all.iter().filter_map(|it| self.hold(it, listed, key)).collect()),
            (Json::Object(map), Json::Object(listed)) => {
                let kept = map.iter().filter_map(|(key, it)| {
                    Some((key, self.hold(it, listed.get(key).or(listed.get("*"))?, key)?))
                });
                Some(kept.collect())
            }
            (Json::Object(_), _) | (_, Json::Object(_)) => None,
            (_, Json::Null) => Some(json.clone()),
            (_, leaf) => {
                let text: String = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
                Some(self.leaf(word(leaf).parse().ok()?, key, text).into())
            }
        }
    }

    fn leaf(&self, leaf: Leaf, key: &str, text: String) -> String {
        match leaf {
            Leaf::Label if !self.selected.contains(key) => self.placeholder(&text),
            Leaf::Word | Leaf::Label if self.set.are_in(&text) => self.placeholder(&text),
            Leaf::Path if self.set.are_in(&text) => format!("/{}", self.placeholder(&text)),
            Leaf::Word | Leaf::Label | Leaf::Path => text,
            Leaf::Variable => self.variable(&text),
            Leaf::Text => self.as_large(&text),
            Leaf::Base64 => {
                let size: usize = BASE64_STANDARD.decode(&text).map_or(text.len(), |it| it.len());
                BASE64_STANDARD.encode(padded(self.placeholder(&text), size))
            }
        }
    }

    /// Fit for a label's value and a host's name.
    fn placeholder(&self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        format!("hidden-{}", self.hidden.borrow_mut().insert_full(text.to_owned()).0 + 1)
    }

    /// Of as many bytes, also as JSON, in which a quotation mark or a line's end takes two.
    fn as_large(&self, text: &str) -> String {
        let escaped: usize = text.matches(['"', '\\', '\n', '\r', '\t']).count();
        padded(self.placeholder(text), text.len() - escaped) + &"\"".repeat(escaped)
    }

    fn variable(&self, text: &str) -> String {
        // `$$` is an escaped dollar. What only looks like a reference may be a part of a password.
        static REFERENCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$\$|\$\(([^)]+)\)|\$\{([^}$]+)\}").expect("the pattern is valid"));
        let hide = |part: &str| if part.len() < LARGE { self.placeholder(part) } else { self.as_large(part) };
        let (mut own, mut end): (String, usize) = Default::default();
        for found in REFERENCE.captures_iter(text) {
            if found.get(1).or(found.get(2)).is_some_and(|name| self.variables.contains(name.as_str())) {
                own += &hide(&text[end..found.get_match().start()]);
                own += &found[0];
                end = found.get_match().end();
            }
        }
        own + &hide(&text[end..])
    }
}

fn padded(text: String, size: usize) -> String {
    let padding: String = "x".repeat(size.saturating_sub(text.len()));
    text + &padding
}
