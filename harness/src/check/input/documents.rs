//! A file's text to its objects. A broken document costs only itself.

use std::sync::Arc;

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::comments::{self, Comment};
use super::lines::Lines;
use super::manifest::{Manifest, Origin, Text, Unmasked, WrittenSilence, mask};
use super::openshift;
use super::tree::{self, Broken, Document, Duplicate, Piece, Spot};
use crate::expr::like::Part;
use crate::host::parallel;
use crate::model::Problem;
use crate::object::{items, kinds, word};

const ANNOTATION: &str = "kubelore/ignore";
/// Below it, a thread costs more than it saves.
const LARGE_BYTES: usize = 128 << 10;
/// So many documents are parsed at a time, so that their spots take little memory.
const AHEAD: usize = 1024;

type Parsed = Result<Vec<Document>, Broken>;

/// Each object is like `blank`. `template` names the file behind a `# Source:` line of helm's, if those count.
pub fn read(
    text: &str,
    blank: &Manifest,
    template: Option<&dyn Fn(&str) -> String>,
    problems: &mut Vec<Problem>,
) -> Vec<Manifest> {
    let (mut manifests, mut copied): (Vec<Manifest>, usize) = Default::default();
    // The comments of documents that hold nothing else, and their file.
    let (mut above, mut above_in): (Vec<Comment>, String) = Default::default();
    let pieces = pieces(text);
    for (piece, parsed) in pieces.iter().zip(parse_ahead(&pieces, text.len())) {
        let source =
            template.zip(piece.text.lines().take(2).find_map(|line| line.strip_prefix("# Source: ")));
        let mut blank = blank.clone();
        if let Some((name, source)) = source {
            (blank.file, blank.from) = (name(source.trim()), Origin::Helm);
        }
        let place = |line: usize| match blank.from {
            Origin::File => format!("{}:{line}", blank.file),
            Origin::Helm | Origin::Kustomize | Origin::Cluster => blank.file.clone(),
        };
        let mut first = std::mem::take(&mut above);
        first.retain(|_| above_in == blank.file);
        let mut objects: Vec<Document> = Vec::new();
        let read = parsed.unwrap_or_else(|| tree::parse(piece, &mut copied)).and_then(|documents| {
            let is_blank = documents.iter().all(|it| it.json.is_null());
            documents.into_iter().try_for_each(|it| unlist(it, &mut objects, &mut copied)).map(|()| is_blank)
        });
        match read {
            Ok(false) => {}
            Ok(true) => {
                first.extend(comments::all(piece));
                (above, above_in) = (first, blank.file);
                continue;
            }
            Err(Broken { line, message, is_past_a_limit }) => {
                let help =
                    piece.text.contains("{{").then(|| "for a template, name its chart's folder".to_owned());
                problems.push(Problem::new(format!("{}: {message}", place(line))).help(help));
                if is_past_a_limit { break } else { continue }
            }
        }
        let mut comments = comments::of_each(piece, &objects);
        if let Some(last) = comments.last_mut().filter(|_| piece.offset + piece.text.len() < text.len()) {
            (above, above_in) = (comments::take_parted(piece, last), blank.file.clone());
        }
        for (Document { mut json, spot, duplicates }, comments) in objects.into_iter().zip(comments) {
            let commented =
                std::mem::take(&mut first).into_iter().chain(comments).map(|it| (it.line, it.text));
            if !is_object(&json) {
                problems
                    .extend(lack(&json).map(|key| {
                        Problem::new(format!("{}: this object has no `{key}`", place(spot.line)))
                    }));
                continue;
            }
            let unmasked = (kinds::of(&json) == "Secret").then(|| Unmasked(Arc::new(json.clone())));
            if unmasked.is_some() {
                mask(&mut json);
            }
            let noted =
                word(&json["metadata"]["annotations"][ANNOTATION]).lines().filter(|it| !it.trim().is_empty());
            let silences = noted.map(|text| (spot.line, text)).chain(commented);
            let silences = silences
                .map(|(line, text)| WrittenSilence { text: text.to_owned(), place: place(line) })
                .collect();
            let json = Arc::new(json);
            let text = (blank.from == Origin::File)
                .then(|| Text { json: Arc::clone(&json), lines: Lines::of(&spot) });
            manifests.push(Manifest { json, text, duplicates, silences, unmasked, ..blank.clone() });
        }
    }
    manifests
}

/// Parses a large file side by side. It leaves out what may have anchors, since those share the file's limit.
fn parse_ahead(pieces: &[Piece], bytes: usize) -> impl Iterator<Item = Option<Parsed>> {
    let some = |pieces: &&[Piece]| -> Vec<Option<Parsed>> {
        pieces.iter().map(|it| (!it.text.contains('&')).then(|| tree::parse(it, &mut 0))).collect()
    };
    let runs = pieces.chunks(AHEAD).filter(move |_| bytes > LARGE_BYTES);
    let parsed = runs.flat_map(move |run| parallel::map(&run.chunks(16).collect_vec(), some));
    parsed.flatten().chain(std::iter::repeat_with(|| None))
}

/// Splits as kubectl does: JSON after each value, and YAML before each `---`.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut values = serde_json::Deserializer::from_str(&text[first..]).into_iter::<IgnoredAny>();
    let ends = std::iter::from_fn(|| Some(values.next()?.map(|_| first + values.byte_offset())));
    let of_json = text[first..].trim_start().starts_with('{').then(|| ends.try_collect().ok()).flatten();
    let cuts: Vec<usize> = of_json.unwrap_or_else(|| {
        let is_marker = |at: &usize| text[at + 3..].chars().next().is_none_or(char::is_whitespace);
        text.match_indices("\n---").map(|(at, _)| at + 1).filter(is_marker).collect()
    });
    let mut line: usize = 1;
    let piece = |(offset, end): (usize, usize)| {
        let piece = Piece { text: &text[offset..end], offset, line };
        line += piece.text.matches('\n').count();
        piece
    };
    [first].into_iter().chain(cuts).chain([text.len()]).tuple_windows().map(piece).collect()
}

/// The key of the objects in a list or an OpenShift template, and the index of that entry.
pub fn list_in(json: &Json) -> Option<(&'static str, usize)> {
    let is_list = word(&json["kind"]).ends_with("List");
    let list = if openshift::is_template(json) { "objects" } else { is_list.then_some("items")? };
    Some((list, json.as_object()?.keys().position(|key| key == list)?))
}

/// Adds the document or, of a list or an OpenShift template, its items.
fn unlist(document: Document, all: &mut Vec<Document>, copied: &mut usize) -> Result<(), Broken> {
    let Document { mut json, mut spot, duplicates } = document;
    let kind = word(&json["kind"]).to_owned();
    let (version, mut depth) = (json["apiVersion"].clone(), 0);
    let parameters = openshift::Parameters::of(&json);
    if let Some((list, at)) = list_in(&json) {
        (json, spot, depth) = (json[list].take(), spot.children.swap_remove(at), 1);
    }
    if let Some(parameters) = parameters {
        parameters.fill(&mut json, &mut spot, copied)?;
    }
    let Json::Array(listed) = json else {
        all.extend((!json.is_null()).then_some(Document { json, spot, duplicates }));
        return Ok(());
    };
    let of_item = duplicates.into_iter().filter_map(|it| match it.path.get(depth..)? {
        [Part::Index(index), rest @ ..] => Some((*index, Duplicate { path: rest.to_vec(), key: it.key })),
        _ => None,
    });
    let mut of_item = of_item.into_group_map();
    for (index, (mut json, mut spot)) in listed.into_iter().zip(spot.children).enumerate() {
        // The items of a `PodList` do not say what they are.
        if let Json::Object(map) = &mut json
            && let Some(kind) =
                kind.strip_suffix("List").filter(|it| !it.is_empty() && !map.contains_key("kind"))
        {
            map.extend([("kind".to_owned(), kind.into()), ("apiVersion".to_owned(), version.clone())]);
            spot.children.resize(map.len(), Spot { line: spot.line, start: tree::MERGED, ..Spot::default() });
        }
        unlist(Document { json, spot, duplicates: of_item.remove(&index).unwrap_or_default() }, all, copied)?;
    }
    Ok(())
}

fn is_object(json: &Json) -> bool {
    !word(&json["apiVersion"]).is_empty() && !word(&json["kind"]).is_empty()
}

/// What is missing from a document that was meant as an object. Other YAML is none of our business.
fn lack(json: &Json) -> Option<&'static str> {
    let (has, lacks): (Vec<&str>, Vec<&str>) =
        ["apiVersion", "kind"].into_iter().partition(|key| !word(&json[key]).is_empty());
    (!has.is_empty() && json["metadata"]["name"].is_string()).then(|| lacks[0])
}

/// What a workload has made from its template says nothing new, and nobody can mend it.
pub fn is_made_by_a_workload(manifest: &Manifest) -> bool {
    let owners = items(&manifest.json["metadata"]["ownerReferences"]);
    let has_template = |object: &Json| kinds::template_path(&kinds::of(object)).is_some();
    has_template(&manifest.json) && owners.iter().any(|it| it["kind"] == "Node" || has_template(it))
}
