//! The documents of files and of texts within them, with their lines and their ignore comments.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use regex::regex;
use serde_json::Value as Json;

use crate::check::input::tree::{self, Piece, Spot};
use crate::check::input::{ignore_comment, list_in, open};
use crate::expr::like::Part;
use crate::object::{entries, items};

/// What a comment in a document is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The object, which has it already.
    Object,
    Document,
    /// The entry that it is on or directly above, with all inside that.
    Entry,
}

/// A file, or a text in one.
pub struct Sheet {
    /// As shown.
    pub file: String,
    text: String,
    /// The offset of each line.
    starts: Vec<usize>,
    /// The number of each line that is a `---`.
    markers: Vec<usize>,
}

/// Or an item of a list of objects.
pub struct Document {
    pub sheet: Arc<Sheet>,
    pub json: Json,
    pub spot: Spot,
    scope: Scope,
}

pub type Documents = Arc<[Arc<Document>]>;

#[derive(Default)]
pub struct Sheets(HashMap<(String, Scope), Documents>);

impl Sheets {
    /// A file that cannot be read has none.
    pub fn read(&mut self, file: &str, scope: Scope) -> Documents {
        let read = || parse(file, open(Path::new(file)).unwrap_or_default(), scope);
        Arc::clone(self.0.entry((file.to_owned(), scope)).or_insert_with(read))
    }

    /// The object on this line.
    pub fn starting(&mut self, file: &str, line: Option<usize>) -> Option<Arc<Document>> {
        let all = Path::new(file).is_file().then(|| self.read(file, Scope::Object))?;
        let at = all.binary_search_by_key(&line?, |it| it.spot.line).ok()?;
        Some(Arc::clone(&all[at]))
    }
}

pub fn parse(file: &str, text: String, scope: Scope) -> Documents {
    let piece = Piece { text: text.trim_start_matches('\u{feff}'), offset: 0, line: 1 };
    let parsed = tree::parse(&piece, &mut 0).unwrap_or_default();
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let markers = text.lines().positions(|it| it.starts_with("---")).map(|at| at + 1).collect();
    let sheet = Arc::new(Sheet { file: file.to_owned(), text, starts, markers });
    let all = parsed.into_iter().flat_map(|tree::Document { mut json, mut spot, .. }| {
        let listed = list_in(&json).filter(|(key, _)| scope != Scope::Entry && json[key].is_array());
        match listed.map(|(key, at)| (json[key].take(), spot.children.swap_remove(at))) {
            Some((Json::Array(all), spot)) => all.into_iter().zip(spot.children).collect(),
            _ => vec![(json, spot)],
        }
    });
    let all = all.filter(|(json, _)| !json.is_null());
    all.map(|(json, spot)| Arc::new(Document { sheet: Arc::clone(&sheet), json, spot, scope })).collect()
}

impl Sheet {
    /// From 1.
    fn line(&self, number: usize) -> &str {
        let start = number.checked_sub(1).and_then(|at| self.starts.get(at));
        start.and_then(|&at| self.text[at..].lines().next()).unwrap_or_default()
    }

    /// The first line of a text whose entry is on this one, if the file has the text line by line.
    pub fn start_of_text(&self, entry: usize) -> Option<usize> {
        let opens = |number: usize| regex!(r"\s\|[-+0-9]*\s*(#.*)?$").is_match(self.line(number));
        // The item of a list starts where its text does.
        [entry, entry - 1].into_iter().find(|it| opens(*it)).map(|it| it + 1)
    }
}

impl Document {
    /// The line of each part of the path that it has.
    fn lines(&self, path: &[Part]) -> Vec<usize> {
        let steps = path.iter().scan((&self.json, &self.spot), |(json, spot), part| {
            let (at, inside) = match part {
                Part::Key(key) => {
                    entries(json).enumerate().find(|it| it.1.0 == key).map(|(at, it)| (at, it.1))?
                }
                Part::Index(index) => {
                    items(json).iter().enumerate().filter(|it| !it.1.is_null()).nth(*index)?
                }
            };
            (*json, *spot) = (inside, spot.children.get(at)?);
            Some(spot.line)
        });
        steps.collect()
    }

    /// That of the last part of the path that it has.
    pub fn line(&self, path: &[Part]) -> usize {
        self.lines(path).pop().unwrap_or(self.spot.line)
    }

    pub fn silences(&self, path: &[Part]) -> Vec<String> {
        let sheet = &self.sheet;
        let numbers: Vec<usize> = match self.scope {
            Scope::Object => Vec::new(),
            Scope::Document => {
                let (before, after) =
                    sheet.markers.split_at(sheet.markers.partition_point(|it| *it <= self.spot.line));
                (*before.last().unwrap_or(&1)..*after.first().unwrap_or(&(sheet.starts.len() + 1))).collect()
            }
            Scope::Entry => {
                let is_comment = |number: &usize| sheet.line(*number).trim_start().starts_with('#');
                let with_above = |own: usize| (1..own).rev().take_while(is_comment).chain([own]);
                self.lines(path).into_iter().dedup().flat_map(with_above).collect()
            }
        };
        let comments = numbers.into_iter().filter_map(|it| ignore_comment().captures(sheet.line(it)));
        comments.map(|it| it[1].to_owned()).collect()
    }
}
