//! Holds an object to `fields.yaml`, and puts placeholders for the values that the user wrote.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use regex::regex;
use serde_json::Value as Json;

use crate::check::input::{Literals, documents, folded};
use crate::model::text::replace_places;
use crate::object::{as_text, entries, items, word};

/// From here a variable's placeholder is as long as its value, since the object's size may be the point.
const LARGE: usize = 1024;
/// These mean something to Kubernetes wherever they are, and tell nothing.
const ITS_WORDS: [&str; 8] = ["Always", "IfNotPresent", "Never", "linux", "amd64", "arm64", "true", "false"];

static FIELDS: LazyLock<Json> = LazyLock::new(|| {
    let text = format!("apiVersion: v1\nkind: Fields\n{}", include_str!("fields.yaml"));
    Json::clone(&documents(&text, &Default::default(), None, &mut Vec::new())[0].json)
});

/// What becomes of a listed field's value, unless it is only `renamed`.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Leaf {
    /// Kept: one of Kubernetes' own words, an amount, or a part of the stand-in.
    Setting,
    /// Renamed if some selector reads it, and else a placeholder.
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
    /// The values of the settings so far.
    settings: RefCell<HashSet<String>>,
}

impl<'a> Fields<'a> {
    pub fn new<'b>(objects: impl IntoIterator<Item = &'b Json>, set: &'a Literals) -> Self {
        let (selected, variables, hidden, settings) = Default::default();
        let mut fields = Self { set, selected, variables, hidden, settings };
        objects.into_iter().for_each(|it| fields.note_names(it));
        fields
    }

    fn note_names(&mut self, json: &Json) {
        items(json).iter().for_each(|it| self.note_names(it));
        for (key, inside) in entries(json) {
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
        let mut listed = FIELDS["x-object"].clone();
        let own = FIELDS.get(kind).filter(|_| kind.starts_with(char::is_uppercase))?;
        listed.as_object_mut()?.extend(own.as_object()?.clone());
        self.hold(object, &listed, "")
    }

    fn hold(&self, json: &Json, listed: &Json, key: &str) -> Option<Json> {
        match (json, listed) {
            (Json::Array(all), _) => Some(all.iter().filter_map(|it| self.hold(it, listed, key)).collect()),
            (Json::Object(map), Json::Object(listed)) => {
                let kept = map.iter().filter_map(|(key, it)| {
                    let own = listed.get(key).or(listed.get("*"))?;
                    let is_users = !listed.contains_key(key) && own != "setting";
                    Some((if is_users { self.renamed(key) } else { key.clone() }, self.hold(it, own, key)?))
                });
                Some(kept.collect())
            }
            (Json::Object(_), _) | (_, Json::Object(_)) => None,
            (_, Json::Null) => Some(self.renamed_all(json, &|_| false)),
            (_, leaf) if leaf == "setting" && !json.is_string() => Some(json.clone()),
            (_, leaf) => Some(self.leaf(word(leaf).parse().ok()?, key, as_text(json)).into()),
        }
    }

    fn leaf(&self, leaf: Leaf, key: &str, text: String) -> String {
        match leaf {
            Leaf::Label if !self.selected.contains(key) => self.placeholder(&text),
            Leaf::Label => self.renamed(&text),
            Leaf::Setting => {
                self.settings.borrow_mut().insert(text.clone());
                // The key in `metadata.labels['KEY']` is the user's.
                let (own, key) = text.split_at(text.find('[').unwrap_or(text.len()));
                format!("{own}{}", self.renamed(key))
            }
            Leaf::Variable => self.variable(&text),
            Leaf::Text => self.as_large(&text),
            Leaf::Base64 => {
                let size = BASE64_STANDARD.decode(&text).map_or(text.len(), |it| it.len());
                BASE64_STANDARD.encode(padded(self.placeholder(&text), size))
            }
        }
    }

    /// With a word for each value of `--set` in it, so that names which are made of each other still are.
    pub fn renamed(&self, text: &str) -> String {
        let is_its_key = |(domain, _): (&str, &str)| domain.ends_with("kubernetes.io");
        if ITS_WORDS.contains(&text) || text.split_once('/').is_some_and(is_its_key) {
            return text.to_owned();
        }
        replace_places(text, self.set.places(text), |value| {
            let word = self.placeholder(&folded(value)).replace('-', "");
            let is_capital = value.contains(char::is_uppercase) && !value.contains(char::is_lowercase);
            let root = if value.starts_with('/') { "/" } else { "" };
            format!("{root}{}", if is_capital { word.to_uppercase() } else { word })
        })
    }

    /// What a rule has taken from the objects, once those have their stand-ins. The texts that are `its_own` stay.
    pub fn of_rule(&self, json: &Json, its_own: &[String]) -> Json {
        self.renamed_all(json, &|text| {
            self.settings.borrow().contains(text) || its_own.iter().any(|it| it == text)
        })
    }

    fn renamed_all(&self, json: &Json, stays: &dyn Fn(&str) -> bool) -> Json {
        match json {
            Json::String(text) if !stays(text) => self.renamed(text).into(),
            Json::Array(all) => all.iter().map(|it| self.renamed_all(it, stays)).collect(),
            Json::Object(map) => map.iter().map(|(key, it)| (key, self.renamed_all(it, stays))).collect(),
            _ => json.clone(),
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
        let escaped = text.matches(['"', '\\', '\n', '\r', '\t']).count();
        padded(self.placeholder(text), text.len() - escaped) + &"\"".repeat(escaped)
    }

    fn variable(&self, text: &str) -> String {
        // `$$` is an escaped dollar. What only looks like a reference may be a part of a password.
        let reference = regex!(r"\$\$|\$\(([^)]+)\)|\$\{([^}$]+)\}");
        let hide = |part: &str| if part.len() < LARGE { self.placeholder(part) } else { self.as_large(part) };
        let (mut own, mut end): (String, usize) = Default::default();
        for found in reference.captures_iter(text) {
            if found.get(1).or(found.get(2)).is_some_and(|name| self.variables.contains(name.as_str())) {
                own += &hide(&text[end..found.get_match().start()]);
                own += &self.renamed(&found[0]);
                end = found.get_match().end();
            }
        }
        own + &hide(&text[end..])
    }
}

fn padded(text: String, size: usize) -> String {
    let padding = "x".repeat(size.saturating_sub(text.len()));
    text + &padding
}
