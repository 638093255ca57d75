//! The parameters of an OpenShift `Template`, filled in with their defaults.

use std::collections::HashMap;

use regex::{Captures, regex};
use serde_json::Value as Json;

use super::limits;
use super::tree::{Broken, MERGED, Spot};
use crate::object::{as_text, children, items, listed, word};

/// Those that have a default. Any other stays as it is written, since its value is given or generated later.
pub struct Parameters(HashMap<String, String>);

pub fn is_template(object: &Json) -> bool {
    object["kind"] == "Template"
        && listed("template.openshift.io/v1 v1", word(&object["apiVersion"]))
        && object["objects"].is_array()
}

impl Parameters {
    /// None for anything but a template.
    pub fn of(object: &Json) -> Option<Self> {
        let given = items(&object["parameters"]).iter().filter(|it| {
            !it["value"].is_null()
                && (it["value"] != "" || (it["generate"].is_null() && it["required"] != true))
        });
        is_template(object)
            .then(|| Self(given.map(|it| (word(&it["name"]).to_owned(), as_text(&it["value"]))).collect()))
    }

    /// `copied` counts the memory that this takes, with that of the file's aliases.
    pub fn fill(&self, json: &mut Json, spot: &mut Spot, copied: &mut usize) -> Result<(), Broken> {
        match json {
            Json::String(text) => {
                *json = self.value(text, copied);
                spot.children = spots(json, spot.line);
            }
            Json::Array(list) => list
                .iter_mut()
                .zip(&mut spot.children)
                .try_for_each(|(it, own)| self.fill(it, own, copied))?,
            Json::Object(map) => {
                map.values_mut()
                    .zip(&mut spot.children)
                    .try_for_each(|(it, own)| self.fill(it, own, copied))?;
                let keys: indexmap::IndexSet<String> = map.keys().map(|key| self.text(key, copied)).collect();
                // Each entry must keep its spot.
                if keys.len() == map.len() {
                    *map = keys.into_iter().zip(std::mem::take(map).into_values()).collect();
                }
            }
            Json::Null | Json::Bool(_) | Json::Number(_) => {}
        }
        if *copied <= limits::COPIED_BYTES {
            return Ok(());
        }
        let message = format!("its parameters expand past the limit of {} MiB", limits::COPIED_BYTES >> 20);
        Err(Broken { line: spot.line, message, is_past_a_limit: true })
    }

    /// `${{NAME}}`, as a whole value, stands for JSON, or else for text.
    fn value(&self, text: &str, copied: &mut usize) -> Json {
        let name = text.strip_prefix("${{").and_then(|it| it.strip_suffix("}}"));
        let Some(value) = name.and_then(|it| self.0.get(it)) else { return self.text(text, copied).into() };
        let json = serde_json::from_str(value).unwrap_or_else(|_| Json::from(value.as_str()));
        *copied += value.len() + nodes(&json) * size_of::<(Json, Spot)>();
        json
    }

    fn text(&self, text: &str, copied: &mut usize) -> String {
        let filled = regex!(r"\$\{([a-zA-Z0-9_]+)\}").replace_all(text, |found: &Captures| {
            let value = self.0.get(&found[1]).filter(|_| *copied <= limits::COPIED_BYTES);
            *copied += value.map_or(0, String::len);
            value.map_or(&found[0], String::as_str).to_owned()
        });
        filled.into_owned()
    }
}

fn nodes(json: &Json) -> usize {
    children(json).map(|it| 1 + nodes(it)).sum()
}

/// What a parameter brings in has the line of its use, and no text of its own.
fn spots(json: &Json, line: usize) -> Vec<Spot> {
    children(json)
        .map(|it| Spot { line, start: MERGED, children: spots(it, line), ..Spot::default() })
        .collect()
}
