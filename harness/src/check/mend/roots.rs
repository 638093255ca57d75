//! The values from which paths start: documents, and the items of lists of objects.
//!
//! Each has a stage, the text that is parsed again after each of its edits. An item is its own stage, so that a thousand
//! edits of one long list do not parse it a thousand times.

use std::ops::Range;

use regex::regex;
use serde_json::Value as Json;

use super::step::joined;
use super::text::{Parsed, line_end, line_start};
use crate::check::input::list_in;
use crate::check::input::tree::Spot;
use crate::expr::like::Part;
use crate::model::Cursor;
use crate::object::{Identity, items, word};

/// Up to this size, a list that has anchors is one stage. In a longer one, items with anchors or aliases are not edited.
const ENTANGLED_BYTES: usize = 64 << 10;

/// Offsets are bytes of the file as it was read.
#[derive(Clone)]
pub struct Root {
    pub line: usize,
    pub identity: Identity,
    pub is_a_list: bool,
    /// The text that the reader parses at once, and the root's path there.
    pub piece: Range<usize>,
    pub in_piece: Vec<Part>,
    pub stage: Range<usize>,
    pub in_stage: Vec<Part>,
    /// Of the stage.
    pub cursor: Cursor,
}

/// `cursor` is the start of the `piece` of the file's `text`.
pub fn of(text: &str, piece: Range<usize>, cursor: Cursor) -> Vec<Root> {
    let own = &text[piece.clone()];
    let Some(Parsed { json, spot }) = Parsed::of(own) else { return Vec::new() };
    let is_one_stage = own.len() <= ENTANGLED_BYTES && has_anchors(own);
    let mut finder =
        Finder { text: own, piece, first: cursor, last: (0, cursor), is_one_stage, roots: Vec::new() };
    for (index, (json, spot)) in items(&json).iter().zip(&spot.children).enumerate() {
        finder.document(json, spot, &[Part::Index(index)]);
    }
    finder.roots
}

fn has_anchors(text: &str) -> bool {
    regex!(r"(?:^|[\s\[{,])&[^\s&]").is_match(text)
}

struct Finder<'a> {
    /// The piece's.
    text: &'a str,
    piece: Range<usize>,
    first: Cursor,
    /// The start of the latest stage.
    last: (usize, Cursor),
    is_one_stage: bool,
    roots: Vec<Root>,
}

impl Finder<'_> {
    fn document(&mut self, json: &Json, spot: &Spot, path: &[Part]) {
        if let Some((key, at)) = list_in(json).filter(|(key, _)| json[key].is_array()) {
            return self.list(&json[key], &spot.children[at], &joined(path, Part::Key(key.into())));
        }
        self.roots.push(self.root(json, spot, path));
        self.list(json, spot, path);
    }

    fn list(&mut self, json: &Json, list: &Spot, path: &[Part]) {
        for (index, (json, spot)) in items(json).iter().zip(&list.children).enumerate() {
            let path = joined(path, Part::Index(index));
            if json["items"].is_array() && word(&json["kind"]).ends_with("List") {
                self.document(json, spot, &path);
            } else if self.is_one_stage {
                self.roots.push(self.root(json, spot, &path));
            } else {
                let root = self.alone(self.root(json, spot, &path), spot);
                self.roots.extend(root);
            }
        }
    }

    fn root(&self, json: &Json, spot: &Spot, path: &[Part]) -> Root {
        Root {
            line: self.first.line + spot.line - 1,
            identity: Identity::of(json, None),
            is_a_list: json.is_array(),
            piece: self.piece.clone(),
            in_piece: path.to_vec(),
            stage: self.piece.clone(),
            in_stage: path.to_vec(),
            cursor: self.first,
        }
    }

    /// The same item, as its own stage.
    fn alone(&mut self, root: Root, spot: &Spot) -> Option<Root> {
        let (mut own, mut in_stage) = (spot.value.clone(), vec![Part::Index(0)]);
        if spot.is_block {
            own =
                line_start(self.text, own.start)..line_end(self.text, self.text[..own.end].trim_end().len());
            in_stage.extend(self.text[own.clone()].trim_start().starts_with("- ").then_some(Part::Index(0)));
        }
        self.last = (own.start, self.last.1.after(self.text.get(self.last.0..own.start)?));
        let stage = self.piece.start + own.start..self.piece.start + own.end;
        (!has_anchors(&self.text[own])).then_some(Root { stage, in_stage, cursor: self.last.1, ..root })
    }
}
