//! YAML or JSON text to JSON that knows its places, read as kubectl reads it.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::Value as Json;
use serde_saphyr::granit_parser::{Event, Options, ScalarStyle, Span, StructureStyle};

use super::limits;
use crate::expr::like::Part;
use crate::spec::tree::{Builder, Content, Flaw, Size, Tree};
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

/// Or any value in one, from which the paths of its duplicates then start.
#[derive(Clone)]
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
    let mut tree = Tree::new(piece.text, options, Values { piece, copied });
    std::iter::from_fn(|| tree.document().transpose()).collect::<Result<_, _>>().map_err(|error| {
        let (flaw, span) = *error;
        let message = match &flaw {
            // What follows a colon or a quotation mark may be the file's own text.
            Flaw::Syntax(info) => {
                format!("bad YAML: {}", info.split([':', '"', '`']).next().unwrap_or_default().trim())
            }
            Flaw::Circular => format!("bad YAML: {flaw}"),
            Flaw::TooDeep(_) => format!("it {flaw}"),
            Flaw::TooLarge(_) | Flaw::Key => flaw.to_string(),
        };
        let is_past_a_limit = matches!(flaw, Flaw::TooDeep(_) | Flaw::TooLarge(_));
        Broken { line: piece.line + span.start.line() - 1, message, is_past_a_limit }
    })
}

struct Values<'a> {
    piece: &'a Piece<'a>,
    copied: &'a mut usize,
}

#[derive(Default)]
struct Entries {
    all: IndexMap<String, (Json, Spot)>,
    duplicates: Vec<Duplicate>,
    end: usize,
}

impl Builder for Values<'_> {
    type Node = Document;
    type Map = Entries;
    const NESTING: usize = limits::NESTING;

    fn admit(&mut self, _: Size, copied: Size) -> Result<(), String> {
        *self.copied += copied.nodes * size_of::<(Json, Spot)>() + copied.bytes;
        if *self.copied <= limits::COPIED_BYTES {
            return Ok(());
        }
        Err(format!("its aliases expand past the limit of {} MiB", limits::COPIED_BYTES >> 20))
    }

    fn entry(map: &mut Entries, key: Document, value: Document, merges: bool) -> Result<(), Flaw> {
        let (at, Document { json, spot, duplicates }) = (key.spot, value);
        let key = match key.json {
            Json::String(text) => text,
            Json::Array(_) | Json::Object(_) => return Err(Flaw::Key),
            scalar => scalar.to_string(),
        };
        map.end = map.end.max(at.value.end).max(spot.value.end);
        for duplicate in duplicates {
            map.duplicates.push(duplicate.under(Part::Key(key.clone())));
        }
        if merges {
            let others = match json {
                Json::Array(others) => others.into_iter().zip(spot.children).collect(),
                other => vec![(other, spot)],
            };
            // A merged key is no duplicate: it has no start of its own.
            for (other, spot) in others {
                let Json::Object(other) = other else { continue };
                for ((key, value), own) in other.into_iter().zip(spot.children) {
                    map.all.entry(key).or_insert((value, Spot { start: MERGED, ..own }));
                }
            }
            return Ok(());
        }
        let entry = (json, Spot { line: at.line, start: at.start, ..spot });
        if let (index, Some((first, own))) = map.all.insert_full(key, entry)
            && let Some((key, _)) =
                map.all.get_index(index).filter(|(_, it)| own.start != MERGED && it.0 != first)
        {
            map.duplicates.push(Duplicate { key: key.clone(), path: vec![Part::Key(key.clone())] });
        }
        Ok(())
    }

    fn node(&mut self, content: Content<Self>, event: &Event, span: Span, end: usize) -> Document {
        let (&Piece { offset, line, .. }, own) = (self.piece, span.byte_range().unwrap_or_default());
        let value = offset + own.start..offset + own.end;
        let mut spot =
            Spot { line: line + span.start.line() - 1, start: value.start, value, ..Spot::default() };
        let (mut duplicates, mut last) = (Vec::new(), 0);
        let json = match content {
            Content::Scalar(text, ScalarStyle::Plain { .. })
                if event.tag().is_none_or(|it| it.suffix() != "str") =>
            {
                typed(text)
            }
            Content::Scalar(text, _) => text.into(),
            Content::Alias(original) => {
                spot.children = original.spot.children.clone();
                original.json.clone()
            }
            Content::List(items) => {
                // These are kept for the whole check, and `collect` would leave room to spare in most.
                let mut list: Vec<Json> = Vec::with_capacity(items.len());
                spot.children.reserve_exact(items.len());
                for (index, item) in items.into_iter().enumerate() {
                    duplicates.extend(item.duplicates.into_iter().map(|it| it.under(Part::Index(index))));
                    last = last.max(item.spot.value.end);
                    list.push(item.json);
                    spot.children.push(item.spot);
                }
                list.into()
            }
            Content::Map(entries) => {
                let mut map = serde_json::Map::with_capacity(entries.all.len());
                spot.children.reserve_exact(entries.all.len());
                for (key, (value, own)) in entries.all {
                    map.insert(key, value);
                    spot.children.push(own);
                }
                (duplicates, last) = (entries.duplicates, entries.end);
                map.into()
            }
        };
        if let Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } = event {
            spot.is_block = *style == StructureStyle::Block;
            spot.value.end = if spot.is_block { spot.value.end.max(last) } else { offset + end };
        }
        Document { json, spot, duplicates }
    }
}

impl Duplicate {
    fn under(mut self, part: Part) -> Self {
        self.path.insert(0, part);
        self
    }
}

/// The `start` of an entry that `<<` has brought in.
pub const MERGED: usize = usize::MAX;
