//! A place where a value is written, before it is turned into a file and a line.

use std::sync::Arc;

use super::sheet::{Document, Sheets};
use super::{Trace, Written};
use crate::check::input::{Manifest, Origin};
use crate::check::path::keys;
use crate::expr::like::Part;

pub enum Source {
    Document(Arc<Document>),
    /// An object where it was read.
    Own(Manifest),
    /// An object that may have the value from somewhere else in turn.
    Object(Manifest),
    /// A file whose whole text is the value.
    File(String),
    /// A file that has no paths, such as a template, and a line in it.
    Line(String, Option<usize>),
}

#[derive(Clone)]
pub struct Site {
    source: Arc<Source>,
    path: Vec<Part>,
    /// If the value there is a text of YAML: the way on in that, and in each text within it.
    texts: Vec<(Arc<Document>, Vec<Part>)>,
    /// The object gets just what is written there.
    is_exact: bool,
    /// Of the objects that the value has come through.
    silences: Vec<String>,
}

impl Site {
    pub fn of(source: Source) -> Self {
        Self {
            source: Arc::new(source),
            path: Vec::new(),
            texts: Vec::new(),
            is_exact: true,
            silences: Vec::new(),
        }
    }

    pub fn root(document: &Arc<Document>) -> Self {
        Self::of(Source::Document(Arc::clone(document)))
    }

    pub fn under(&self, path: &[Part]) -> Self {
        let mut site = self.clone();
        site.texts.last_mut().map_or(&mut site.path, |it| &mut it.1).extend_from_slice(path);
        site
    }

    pub fn key(&self, key: &str) -> Self {
        self.under(&keys(&[key]))
    }

    pub fn item(&self, index: usize) -> Self {
        self.under(&[Part::Index(index)])
    }

    /// The root of a document of the text that is here.
    pub fn in_text(&self, document: &Arc<Document>) -> Self {
        let mut site = self.clone();
        site.texts.push((Arc::clone(document), Vec::new()));
        site
    }

    pub fn exact_if(self, is_exact: bool) -> Self {
        Self { is_exact: self.is_exact && is_exact, ..self }
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    pub fn in_an_object(&self) -> Option<(&Manifest, &[Part])> {
        if let Source::Object(manifest) = &*self.source { Some((manifest, &self.path)) } else { None }
    }

    /// To the place where its object has the value from.
    pub fn move_to(&mut self, mut outer: Self, sheets: &mut Sheets) {
        // Only the file tells how a text is laid out.
        if let Source::Own(own) = &*outer.source
            && own.from == Origin::File
            && !self.texts.is_empty()
            && let Some(document) = sheets.starting(&own.file, own.line(&[]))
        {
            outer.source = Arc::new(Source::Document(document));
        }
        if let Some((manifest, _)) = self.in_an_object() {
            outer.is_exact &= self.is_exact && manifest.unmasked.is_none();
            outer.silences.extend(manifest.silences.iter().map(|it| it.text.clone()));
        }
        outer.texts.append(&mut self.texts);
        *self = outer;
    }

    pub fn trace(&self) -> Trace {
        let (file, line, mut start) = match &*self.source {
            Source::Document(it) => (&it.sheet.file, Some(it.line(&self.path)), Some(it.spot.line)),
            Source::Own(it) | Source::Object(it) => {
                let is_a_file = it.from == Origin::File && it.file != "-";
                (&it.file, it.line(&self.path), it.line(&[]).filter(|_| is_a_file))
            }
            Source::File(file) => (file, Some(1), None),
            Source::Line(file, line) => (file, *line, None),
        };
        let (mut line, mut path, mut silences) = (line, &self.path, self.silences.clone());
        let mut first: Option<usize> = None;
        match &*self.source {
            Source::Document(it) => {
                silences.extend(it.silences(path));
                first = line.filter(|_| !self.texts.is_empty()).and_then(|line| it.sheet.start_of_text(line));
            }
            Source::File(_) => first = Some(1),
            Source::Own(_) | Source::Object(_) | Source::Line(..) => {}
        }
        for (depth, (text, inside)) in self.texts.iter().enumerate() {
            let is_the_file = depth == 0 && matches!(*self.source, Source::File(_));
            (start, path) = (is_the_file.then_some(text.spot.line), inside);
            silences.extend(text.silences(inside));
            let own = text.line(inside);
            line = first.map(|first| first + own - 1).or(line);
            first = first.zip(text.sheet.start_of_text(own)).map(|(first, it)| first + it - 1);
        }
        let written = start.filter(|_| self.is_exact).map(|line| Written {
            file: file.into(),
            line,
            path: path.clone(),
        });
        Trace { file: file.clone(), line, written, silences }
    }
}
