//! The editor, on random values in random layouts.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::edited;
use crate::check::mend::text::Parsed;
use crate::object::{entries, items};

const TEXTS: [&str; 12] =
    ["a", "yes", "1", "", "it's", "a: b", "x #y", "- z", "é😀", "one\ntwo\n", "$(A)/b", "[c]"];

fn value(rng: &mut Rng, depth: usize) -> Json {
    match rng.usize(..if depth == 0 { 4 } else { 9 }) {
        0 => [json!(null), json!(true), json!(1.5)][rng.usize(..3)].clone(),
        1 => rng.u8(..).into(),
        2 | 3 => TEXTS[rng.usize(..TEXTS.len())].into(),
        4 | 5 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => map(rng, depth),
    }
}

fn map(rng: &mut Rng, depth: usize) -> Json {
    Json::Object((0..rng.usize(..5)).map(|_| (format!("k{}", rng.u16(..)), value(rng, depth - 1))).collect())
}

/// One change somewhere in it. Returns whether anything is lost by that.
fn change(rng: &mut Rng, json: &mut Json) -> bool {
    let size = items(json).len() + entries(json).count();
    let at = rng.usize(..size.max(1));
    match (json, rng.usize(..if size == 0 { 1 } else { 7 })) {
        (Json::Array(all), 0) => all.insert(rng.usize(..=size), value(rng, 2)),
        (Json::Object(all), 0) => _ = all.insert(format!("new{}", rng.u16(..)), value(rng, 2)),
        (Json::Array(all), 1) => return (all.remove(at), true).1,
        (Json::Object(all), 1) => return all.shift_remove(&all.keys().nth(at).unwrap().clone()).is_some(),
        (Json::Array(all), 2 | 3) => rng.shuffle(all),
        (Json::Array(all), _) => return change(rng, &mut all[at]),
        (Json::Object(all), _) => return change(rng, all.values_mut().nth(at).unwrap()),
        (scalar, _) => *scalar = value(rng, 2),
    }
    false
}

struct Writer {
    rng: Rng,
    indent: usize,
    before_dash: usize,
    comments: usize,
}

impl Writer {
    fn comment(&mut self, before: &str, after: &str) -> String {
        self.comments += 1;
        if self.rng.usize(..4) == 0 {
            format!("{before}# note-{};{after}", self.comments)
        } else {
            String::new()
        }
    }

    fn flow(&mut self, json: &Json) -> String {
        match json {
            Json::Array(all) => format!("[{}]", all.iter().map(|it| self.flow(it)).join(", ")),
            Json::Object(all) => {
                format!("{{{}}}", all.iter().map(|(key, it)| format!("{key}: {}", self.flow(it))).join(", "))
            }
            Json::String(text) if text == "a" => text.clone(),
            Json::String(text) if !text.contains('\n') && self.rng.bool() => {
                format!("'{}'", text.replace('\'', "''"))
            }
            other => other.to_string(),
        }
    }

    /// What follows a colon or a dash in `column`, with the end of its line.
    fn after(&mut self, json: &Json, column: usize, is_an_item: bool) -> String {
        let (remark, margin) = (self.comment(" ", ""), " ".repeat(column + self.indent));
        let is_nested = !items(json).is_empty() || entries(json).next().is_some();
        match (json, self.rng.usize(..6)) {
            (Json::Null, 0..3) => format!("{remark}\n"),
            (Json::String(text), 0..3) if text.contains('\n') => {
                format!(" |\n{}", text.lines().map(|it| format!("{margin}{it}\n")).join(""))
            }
            (Json::Array(all), 0) if is_nested => {
                let line = |it| format!("{margin}{},{}\n", self.flow(it), self.comment(" ", ""));
                format!(" [\n{}{margin}]\n", all.iter().map(line).join(""))
            }
            (Json::Object(_), 1..5) if is_nested && is_an_item => {
                format!(" {}", self.block(json, column + 2).trim_start())
            }
            (_, 1..) if is_nested => {
                let step = if json.is_array() && !is_an_item { self.before_dash } else { self.indent };
                format!("{remark}\n{}", self.block(json, column + step))
            }
            _ => format!(" {}{remark}\n", self.flow(json)),
        }
    }

    fn block(&mut self, json: &Json, column: usize) -> String {
        let margin = " ".repeat(column);
        let all = items(json)
            .iter()
            .map(|it| ("-".to_owned(), it))
            .chain(entries(json).map(|(key, it)| (format!("{key}:"), it)));
        let line = |(lead, it): (String, &Json)| {
            format!("{}{margin}{lead}{}", self.comment(&margin, "\n"), self.after(it, column, lead == "-"))
        };
        all.map(line).collect()
    }
}

#[test]
fn any_change_can_be_made_in_any_layout_and_keeps_comments_and_line_ends() {
    let mut failures = Vec::new();
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let mut json = json!({"top": map(&mut rng, 4), "end": 1});
        let (indent, before_dash) = (rng.usize(2..5), 2 * rng.usize(..2));
        let mut old = match seed % 8 {
            0 => format!("{json}\n"),
            1 => format!("{json:#}\n"),
            _ => Writer { rng: rng.fork(), indent, before_dash, comments: 0 }.block(&json, 0),
        };
        let (is_windows, is_cut) = (rng.bool() && seed % 8 != 0, rng.bool());
        old.truncate(old.len() - usize::from(is_cut));
        old = if is_windows { old.replace('\n', "\r\n") } else { old };
        assert_eq!(Parsed::of(&old).map(|it| it.json[0].clone()).as_ref(), Some(&json), "{old}");

        let loses = change(&mut rng, &mut json["top"]);
        let comments = |text: &str| {
            regex::regex!(r"# note-\d+;")
                .find_iter(text)
                .map(|it| it.as_str().to_owned())
                .sorted()
                .collect_vec()
        };
        let new = edited(&old, &json);
        let is_right = new.as_ref().is_some_and(|new| {
            (loses || comments(new) == comments(&old))
                && new.ends_with('\n') != is_cut
                && new.matches("\r\n").count() == if is_windows { new.matches('\n').count() } else { 0 }
                && (seed % 8 > 1 || serde_json::from_str::<Json>(new).is_ok())
                && (seed % 8 != 1 || Some(new.lines().count()) == Some(format!("{json:#}").lines().count()))
        });
        failures.extend(
            (!is_right).then(|| format!("seed {seed}:\n{old}\nto {json}:\n{}", new.unwrap_or_default())),
        );
    }
    let shortest = failures.iter().sorted_by_key(|it| it.len()).take(8).join("\n\n");
    assert!(failures.is_empty(), "{} failed\n{shortest}", failures.len());
}
