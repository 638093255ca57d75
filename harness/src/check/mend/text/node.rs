//! Where the values of a text start and end, with their keys, dashes and comments.

use std::ops::Range;

use itertools::Itertools;
use regex::regex;
use serde_json::Value as Json;

use crate::check::input::tree::{self, MERGED, Piece, Spot};
use crate::expr::like::Part;

/// The documents of a text, as a list.
#[derive(Clone)]
pub struct Parsed {
    pub json: Json,
    pub spot: Spot,
}

impl Parsed {
    pub fn of(text: &str) -> Option<Self> {
        let documents = tree::parse(&Piece { text, offset: 0, line: 1 }, &mut 0).ok()?;
        let (all, children): (Vec<Json>, _) = documents.into_iter().map(|it| (it.json, it.spot)).unzip();
        Some(Self { json: all.into(), spot: Spot { children, ..Spot::default() } })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub text: &'a str,
    pub json: &'a Json,
    pub spot: &'a Spot,
    /// Of its key or its dash, if it has one.
    pub start: usize,
    pub lead: Lead,
    /// No comment before this is its own.
    floor: usize,
}

/// What comes before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Nothing,
    Dash,
    Key,
    FlowKey,
}

impl<'a> Node<'a> {
    pub fn root(text: &'a str, Parsed { json, spot }: &'a Parsed) -> Self {
        Self { text, json, spot, start: 0, lead: Lead::Nothing, floor: 0 }
    }

    pub fn at(self, path: &[Part]) -> Option<Self> {
        path.iter().try_fold(self, |node, part| match part {
            Part::Key(key) => node.child(node.json.as_object()?.keys().position(|it| it == key)?),
            Part::Index(index) => node.json.get(index).and(node.child(*index)),
        })
    }

    /// Those that are written in it, in the order of the text.
    pub fn children(self) -> Vec<Self> {
        let all = (0..self.spot.children.len()).filter_map(|at| self.child(at));
        all.filter(|it| !it.is_merged()).sorted_by_key(|it| it.start).collect()
    }

    fn child(self, index: usize) -> Option<Self> {
        // What an alias or a merge key brings in is written elsewhere.
        let spot = self
            .spot
            .children
            .get(index)
            .filter(|_| !self.is_merged() && !self.written().starts_with('*'))?;
        let (json, lead) = match (self.json, self.spot.is_block) {
            (Json::Object(map), true) => (map.values().nth(index)?, Lead::Key),
            (Json::Object(map), false) => (map.values().nth(index)?, Lead::FlowKey),
            (list, true) => (list.get(index)?, Lead::Dash),
            (list, false) => (list.get(index)?, Lead::Nothing),
        };
        let floor = match index.checked_sub(1) {
            Some(before) => self.text[..self.spot.children[before].value.end].trim_end().len(),
            None if self.lead == Lead::Nothing => line_start(self.text, self.spot.value.start),
            None => self.after_lead(),
        };
        let start = if lead == Lead::Dash { self.dash(floor)? } else { spot.start };
        Some(Self { json, spot, start, lead, floor, ..self })
    }

    fn dash(self, from: usize) -> Option<usize> {
        let mut words = regex!(r"#.*|\S+").find_iter(&self.text[from..]);
        words.find(|it| it.as_str() == "-").map(|it| from + it.start())
    }

    pub fn is_merged(self) -> bool {
        self.start == MERGED
    }

    pub fn is_in_a_block(self) -> bool {
        matches!(self.lead, Lead::Key | Lead::Dash)
    }

    /// A list or a map in brackets, and no alias of one.
    pub fn is_flow(self) -> bool {
        !self.spot.is_block && !self.json.is_string() && self.written().starts_with(['[', '{'])
    }

    pub fn written(self) -> &'a str {
        &self.text[self.spot.value.clone()]
    }

    /// Its key, without the colon.
    pub fn key(self) -> Option<Range<usize>> {
        let key = regex!(r#"^(?:("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')[ \t]*:|(.*?)[ \t]*:\s)"#);
        let found = key.captures(self.text.get(self.start..)?)?;
        Some(self.start..self.start + found.get(1).or(found.get(2))?.end())
    }

    /// After its dash or its colon, and after an anchor or a tag there.
    pub fn after_lead(self) -> usize {
        let colon = || self.key().and_then(|key| Some(key.end + self.text[key.end..].find(':')?));
        let sign = match self.lead {
            Lead::Dash => Some(self.start),
            Lead::Key | Lead::FlowKey => colon(),
            Lead::Nothing => None,
        };
        let Some(after) = sign.map(|it| it + 1) else { return self.spot.value.start };
        after + regex!(r"^(?:[ \t]+[&!]\S*)*").find(&self.text[after..]).map_or(0, |it| it.end())
    }

    /// It is a null for which nothing is written.
    pub fn is_left_out(self) -> bool {
        self.json.is_null() && !self.written().starts_with(['~', 'n', 'N', '*'])
    }

    pub fn end(self) -> usize {
        let end = self.text[..self.spot.value.end].trim_end().len();
        if self.is_left_out() { self.after_lead() } else { end.max(self.start) }
    }

    /// White space as wide as what is before it in its line.
    pub fn margin(self) -> String {
        let before = &self.text[line_start(self.text, self.start)..self.start];
        before.chars().map(|it| if it == '\t' { it } else { ' ' }).collect()
    }

    pub fn starts_a_line(self) -> bool {
        self.text[line_start(self.text, self.start)..self.start].trim().is_empty()
    }

    /// The start of the comments right above it, or else of its line.
    pub fn top(self) -> usize {
        let (own, width) = (line_start(self.text, self.start), self.margin().len());
        let above = self.text.get(line_end(self.text, self.floor)..own).unwrap_or_default();
        let is_own = |line: &&str| comment_column(line).is_some_and(|it| it <= width);
        own - above.split_inclusive('\n').rev().take_while(is_own).map(str::len).sum::<usize>()
    }

    /// After its last line, and after the comments below that are indented as a part of it.
    pub fn bottom(self) -> usize {
        let (own, width) = (line_end(self.text, self.end()), self.margin().len());
        let is_own = |line: &&str| comment_column(line).is_some_and(|it| it > width);
        own + self.text[own..].split_inclusive('\n').take_while(is_own).map(str::len).sum::<usize>()
    }

    /// The whole text with these changes, which are in its order.
    pub fn spliced<const N: usize>(self, changes: [(Range<usize>, &str); N]) -> Option<String> {
        let (mut new, mut done) = (String::new(), 0);
        for (range, text) in changes {
            new.extend([self.text.get(done..range.start)?, text]);
            done = range.end;
        }
        Some(new + self.text.get(done..)?)
    }
}

fn comment_column(line: &str) -> Option<usize> {
    line.trim_start().starts_with('#').then(|| line.len() - line.trim_start().len())
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |it| it + 1)
}

/// After the line feed.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |it| at + it + 1)
}
