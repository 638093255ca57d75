//! How a text is laid out, and new values in that layout.

use itertools::Itertools;
use regex::regex;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::expr::like::Part;
use crate::object::{entries, items};
use crate::spec::typed;

pub struct Style {
    pub line_end: &'static str,
    /// Of a map below its key.
    pub indent: String,
    /// Likewise of a list.
    pub before_dash: String,
    pub comma: &'static str,
    colon: &'static str,
    is_json: bool,
    pub is_pretty_json: bool,
}

impl Style {
    pub fn of(text: &str) -> Self {
        let is_json = serde_json::from_str::<IgnoredAny>(text).is_ok();
        let is_tight = is_json && !text.contains("\": ");
        let lines = || text.lines().filter(|it| !it.trim().is_empty() && !it.trim_start().starts_with('#'));
        let step = |of_a_list: bool| {
            lines().tuple_windows().find_map(|(key, next)| {
                let own = regex!(r"^([ -]*)[^#]*:[ \t]*(?:#.*)?$").captures(key)?[1].len();
                let step = margin(next).get(own..)?;
                (next.trim_start().starts_with("- ") == of_a_list && (of_a_list || !step.is_empty()))
                    .then_some(step)
            })
        };
        let of_json = || margin(lines().nth(1)?).strip_prefix(margin(lines().next_back()?));
        let indent = if is_json { of_json() } else { step(false) }.unwrap_or("  ");
        Self {
            line_end: if text.split('\n').next().is_some_and(|it| it.ends_with('\r')) {
                "\r\n"
            } else {
                "\n"
            },
            indent: indent.to_owned(),
            before_dash: step(true).unwrap_or(indent).to_owned(),
            comma: if is_tight { "," } else { ", " },
            colon: if is_tight { ":" } else { ": " },
            is_json,
            is_pretty_json: is_json && lines().nth(2).is_some(),
        }
    }

    /// By indentation, without the last line's end.
    pub fn block(&self, json: &Json) -> String {
        let indented = |json: &Json, by: &str| self.block(json).replace('\n', &format!("\n{by}"));
        let entry = |(key, value): (&String, &Json)| {
            let step = if value.is_array() { &self.before_dash } else { &self.indent };
            let gap = if is_nested(value) { format!("\n{step}") } else { " ".into() };
            format!("{}:{gap}{}", self.text(key), indented(value, step))
        };
        match json {
            _ if !is_nested(json) => self.flow(json),
            Json::Array(items) => items.iter().map(|it| format!("- {}", indented(it, "  "))).join("\n"),
            _ => entries(json).map(entry).join("\n"),
        }
    }

    pub fn flow(&self, json: &Json) -> String {
        self.in_brackets(json, false)
    }

    /// What goes between brackets. In JSON it takes several lines if it `is_tall`.
    pub fn entry(&self, part: &Part, value: &Json, is_tall: bool) -> String {
        let value = self.in_brackets(value, is_tall && self.is_json);
        match part {
            Part::Key(key) => format!("{}{}{value}", self.text(key), self.colon),
            Part::Index(_) => value,
        }
    }

    pub fn in_brackets(&self, json: &Json, is_tall: bool) -> String {
        let (open, close) = match json {
            Json::Array(_) => ('[', ']'),
            Json::Object(_) => ('{', '}'),
            Json::String(text) => return self.text(text),
            scalar => return scalar.to_string(),
        };
        let of_map = entries(json).map(|(key, it)| self.entry(&Part::Key(key.clone()), it, is_tall));
        let mut all = items(json).iter().map(|it| self.in_brackets(it, is_tall)).chain(of_map);
        if !is_tall || !is_nested(json) {
            return format!("{open}{}{close}", all.join(self.comma));
        }
        let lines = format!("\n{}", all.join(",\n")).replace('\n', &format!("\n{}", self.indent));
        format!("{open}{lines}\n{close}")
    }

    /// In quotes, unless kubectl and every other reader take it for text without them.
    fn text(&self, text: &str) -> String {
        let is_a_word = regex!(r"^[A-Za-z0-9_/$][A-Za-z0-9_./@%+=$()-]*$").is_match(text);
        let is_numeric = regex!(r"^[0-9][0-9a-fA-FxXoO_.+-]*$").is_match(text);
        if is_a_word && !is_numeric && !self.is_json && typed(text).is_string() {
            text.into()
        } else {
            quoted(text)
        }
    }
}

/// A list or a map that is not empty.
pub fn is_nested(json: &Json) -> bool {
    !items(json).is_empty() || entries(json).next().is_some()
}

/// For JSON and YAML alike. YAML 1.1 refuses some characters, and ends a line at others.
pub fn quoted(text: &str) -> String {
    let escaped = |it: char| match it {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' => format!("\\u{:04x}", u32::from(it)),
        _ => it.into(),
    };
    Json::from(text).to_string().chars().map(escaped).collect()
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
