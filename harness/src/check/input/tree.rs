//! YAML or JSON text to JSON that knows its places, read as kubectl reads it.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use serde_json::Value as Json;
use serde_saphyr::granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, Span, StrInput, StructureStyle,
};

use super::limits;
use crate::expr::like::Part;
use crate::spec::typed;

/// Where a value is written. Offsets are bytes of the file.
#[derive(Clone, Debug, Default)]
pub struct Spot {
    /// That of its key, if it has one.
    pub line: usize,
    /// Likewise.
    pub start: usize,
    pub value: Range<usize>,
    /// It is a list or a map that is written by indentation.
    pub is_block: bool,
    /// In the order of the value's items or entries.
    pub children: Vec<Spot>,
}

/// A key that a map has twice, with different values. The last one counts.
#[derive(Clone, Debug)]
pub struct Duplicate {
    pub key: String,
    pub path: Vec<Part>,
}

pub struct Document {
    pub json: Json,
    pub spot: Spot,
    pub duplicates: Vec<Duplicate>,
}

/// It never quotes the text, which may be a Secret's.
#[derive(Debug)]
pub struct Broken {
    pub line: usize,
    pub message: String,
    /// The rest of the file is not to be read either.
    pub is_past_a_limit: bool,
}

/// A stretch of a file.
pub struct Piece<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// The first.
    pub line: usize,
}

/// `copied` counts what the file's aliases have expanded to so far.
pub fn parse(piece: &Piece, copied: &mut usize) -> Result<Vec<Document>, Broken> {
    let mut options = Options::default();
    options.emit_comments = false;
    options.block_scalar_indent_at_least_one = true;
    let events = Parser::new_from_str_with_options(piece.text, options);
    let (anchors, path, duplicates) = Default::default();
    let mut reader = Reader { piece, events, anchors, path, duplicates, copied, size: 0, deepest: 0 };
    let mut documents: Vec<Document> = Vec::new();
    while let Some((event, span)) = reader.next()? {
        let (json, spot) = reader.node(&event, span)?;
        documents.push(Document { json, spot, duplicates: std::mem::take(&mut reader.duplicates) });
    }
    Ok(documents)
}

struct Anchor {
    node: (Json, Spot),
    size: usize,
    height: usize,
}

struct Reader<'a> {
    piece: &'a Piece<'a>,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchor>,
    path: Vec<Part>,
    duplicates: Vec<Duplicate>,
    copied: &'a mut usize,
    /// Of all that has been read, roughly in bytes of memory.
    size: usize,
    /// The greatest depth in the node that is being read.
    deepest: usize,
}

impl<'a> Reader<'a> {
    fn broken(&self, line: usize, message: String, is_past_a_limit: bool) -> Broken {
        Broken { line: self.piece.line + line - 1, message, is_past_a_limit }
    }

    fn too_deep(&self, line: usize) -> Broken {
        self.broken(line, format!("it nests deeper than the limit of {} levels", limits::NESTING), true)
    }

    /// The start of the next node, or the end of a list or map. None at the end of the text.
    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>, Broken> {
        while let Some(next) = self.events.next() {
            let (event, span) = next.map_err(|error| match error.kind() {
                ErrorKind::RecursionLimitExceeded => self.too_deep(error.marker().line()),
                _ => {
                    // What follows a colon or a quotation mark may be the file's own text.
                    let info = error.info().to_string();
                    let general = info.split([':', '"', '`']).next().unwrap_or_default().trim();
                    self.broken(error.marker().line(), format!("bad YAML: {general}"), false)
                }
            })?;
            if event.is_node() || is_end(&event) {
                return Ok(Some((event, span)));
            }
        }
        Ok(None)
    }

    fn copy(&mut self, size: usize, line: usize) -> Result<(), Broken> {
        *self.copied += size;
        if *self.copied <= limits::COPIED_BYTES {
            return Ok(());
        }
        let message = format!("its aliases expand past the limit of {} MiB", limits::COPIED_BYTES >> 20);
        Err(self.broken(line, message, true))
    }

    fn node(&mut self, event: &Event, span: Span) -> Result<(Json, Spot), Broken> {
        let (line, depth, size) = (span.start.line(), self.path.len(), self.size);
        let Range { start, end } = span.byte_range().unwrap_or_default();
        let value = self.piece.offset + start..self.piece.offset + end;
        let mut spot =
            Spot { line: self.piece.line + line - 1, start: value.start, value, ..Spot::default() };
        let alias = event.alias_id().and_then(|id| self.anchors.get(&id));
        let (own_size, height) = alias.map_or((0, 0), |it| (it.size, it.height));
        if depth + height >= limits::NESTING {
            return Err(self.too_deep(line));
        }
        let outer = std::mem::replace(&mut self.deepest, depth + height);
        self.size += own_size + size_of::<(Json, Spot)>() + event.scalar().map_or(0, |(text, _)| text.len());
        let json = match event {
            Event::Scalar { value, style, tag, .. } => match style {
                ScalarStyle::Plain { .. } if tag.as_ref().is_none_or(|it| it.suffix() != "str") => {
                    typed(value)
                }
                _ => value.as_ref().into(),
            },
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                spot.is_block = *style == StructureStyle::Block;
                let is_map = matches!(event, Event::MappingStart { .. });
                if is_map { self.map(&mut spot)? } else { self.list(&mut spot)? }
            }
            _ => {
                self.copy(own_size, line)?;
                let anchor = event.alias_id().and_then(|id| self.anchors.get(&id));
                let unknown =
                    || self.broken(line, "bad YAML: an alias inside the value that it names".into(), false);
                let (json, original) = &anchor.ok_or_else(unknown)?.node;
                spot.children = original.children.clone();
                json.clone()
            }
        };
        if let Some(id) = event.anchor_id() {
            let (size, height) = (self.size - size, self.deepest - depth);
            self.copy(size, line)?;
            self.anchors.insert(id, Anchor { node: (json.clone(), spot.clone()), size, height });
        }
        self.deepest = self.deepest.max(outer);
        Ok((json, spot))
    }

    /// The next node of a list or map, over which its `spot` is stretched.
    fn child(&mut self, part: Part, spot: &mut Spot) -> Result<Option<(Json, Spot)>, Broken> {
        let Some((event, span)) = self.next()? else { return Ok(None) };
        if is_end(&event) {
            if !spot.is_block {
                spot.value.end = self.piece.offset + span.byte_range().unwrap_or_default().end;
            }
            return Ok(None);
        }
        self.path.push(part);
        let child = self.node(&event, span)?;
        self.path.pop();
        spot.value.end = spot.value.end.max(child.1.value.end);
        Ok(Some(child))
    }

    fn list(&mut self, spot: &mut Spot) -> Result<Json, Broken> {
        let mut items: Vec<Json> = Vec::new();
        while let Some((item, own)) = self.child(Part::Index(items.len()), spot)? {
            items.push(item);
            spot.children.push(own);
        }
        Ok(items.into())
    }

    fn map(&mut self, spot: &mut Spot) -> Result<Json, Broken> {
        let mut entries: IndexMap<String, (Json, Spot)> = IndexMap::new();
        while let Some((key, at)) = self.child(Part::Index(0), spot)? {
            let key = match key {
                Json::String(text) => text,
                Json::Array(_) | Json::Object(_) => {
                    return Err(Broken {
                        line: at.line,
                        message: "a key must be text".into(),
                        is_past_a_limit: false,
                    });
                }
                scalar => scalar.to_string(),
            };
            let (value, own) = self.child(Part::Key(key.clone()), spot)?.unwrap_or_default();
            if key == "<<" {
                let maps: Vec<(Json, Spot)> = match value {
                    Json::Array(maps) => maps.into_iter().zip(own.children).collect(),
                    map => vec![(map, own)],
                };
                // A merged key is no duplicate: it has no start of its own.
                for (map, own) in maps {
                    let Json::Object(map) = map else { continue };
                    for ((key, value), own) in map.into_iter().zip(own.children) {
                        entries.entry(key).or_insert((value, Spot { start: MERGED, ..own }));
                    }
                }
                continue;
            }
            if entries.get(&key).is_some_and(|(first, own)| own.start != MERGED && *first != value) {
                let path: Vec<Part> = self.path.iter().cloned().chain([Part::Key(key.clone())]).collect();
                self.duplicates.push(Duplicate { key: key.clone(), path });
            }
            entries.insert(key, (value, Spot { line: at.line, start: at.start, ..own }));
        }
        let (map, children): (serde_json::Map<String, Json>, Vec<Spot>) =
            entries.into_iter().map(|(key, (value, own))| ((key, value), own)).unzip();
        spot.children = children;
        Ok(map.into())
    }
}

/// The `start` of an entry that `<<` has brought in.
pub const MERGED: usize = usize::MAX;

fn is_end(event: &Event) -> bool {
    matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
}
