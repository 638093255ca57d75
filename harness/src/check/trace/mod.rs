//! From a value of an object to the place where its author decided it.

use std::path::PathBuf;

use super::input::{Manifest, Origin};
use crate::expr::like::Part;

/// A path is one into the object without its nulls, as rules see it.
pub struct Question<'a> {
    pub manifest: &'a Manifest,
    pub path: &'a [Part],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// As shown.
    pub file: String,
    pub line: Option<usize>,
    /// If to write another value there gives the object just that value, or to remove it there removes it.
    pub written: Option<Written>,
    /// The text of each `# kubelore: ignore` that is meant for this place, if it is not in the object's own document.
    pub silences: Vec<String>,
}

/// A place in a file of YAML or JSON that the user can edit. The value need not be there yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    pub file: PathBuf,
    /// The first line of the document, or of the item of a list of objects, from which `path` starts.
    pub line: usize,
    /// Without its nulls, as in a `Question`.
    pub path: Vec<Part>,
}

/// One answer for each question, in their order.
pub async fn trace(questions: &[Question<'_>]) -> Vec<Trace> {
    questions.iter().map(in_own_file).collect()
}

fn in_own_file(Question { manifest, path }: &Question) -> Trace {
    let start = manifest.line(&[]).filter(|_| manifest.from == Origin::File && manifest.file != "-");
    let written = start.map(|line| Written { file: manifest.file.clone().into(), line, path: path.to_vec() });
    Trace { file: manifest.file.clone(), line: manifest.line(path), written, silences: Vec::new() }
}
