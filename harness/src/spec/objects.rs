//! The manifests of a step, which are written in it or in the files that it names.

use std::sync::Arc;

use super::place::File;
use super::problems::Problems;
use super::read::{Read, Reader};
use super::yaml::{self, Kind, Node};
use super::{Data, Located, Text, file, replace_all};

/// What follows the verb, or an item of it.
pub enum Wanted {
    File(Located<String>),
    Objects(Vec<Located<Data>>),
}

impl Read for Wanted {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        Some(match node.kind {
            Kind::Map(_) => Self::Objects(objects(node, reader)),
            _ => Self::File(node.place.holding(reader.text(node, "a file, or a partial manifest")?.into())),
        })
    }
}

/// Each is a map with a `kind`.
pub fn read(
    all: Vec<Wanted>,
    replace: &[(Located<String>, Text)],
    problems: &mut Problems,
) -> Option<Vec<Located<Data>>> {
    let (mut objects, mut texts): (Vec<Located<Data>>, Vec<Arc<File>>) = Default::default();
    for wanted in all {
        match wanted {
            Wanted::Objects(written) => objects.extend(written),
            Wanted::File(path) if path.value.contains("${{") => {
                let help = "the file is read before the case runs; `${{ }}` works inside it";
                problems.advise(&path.place, "this path has to be a constant", help);
            }
            Wanted::File(path) => {
                texts.push(file::open(&path.value, &path.place, problems)?);
                objects.extend(in_file(&texts[texts.len() - 1], &path, replace, problems));
            }
        }
    }
    let is_found = |old: &str| !old.is_empty() && texts.iter().any(|file| file.text.contains(old));
    for (old, _) in replace.iter().filter(|(old, _)| !is_found(&old.value)) {
        problems.add(&old.place, format!("`{}` is in no file of this step", old.value));
    }
    Some(objects)
}

fn in_file(
    file: &File,
    path: &Located<String>,
    replace: &[(Located<String>, Text)],
    problems: &mut Problems,
) -> Vec<Located<Data>> {
    let pairs = replace.iter().map(|(old, new)| (old.value.as_str(), new.value.source().to_owned()));
    let file: Arc<File> = Arc::new(File { text: replace_all(&file.text, pairs.collect()), ..file.clone() });
    let Some(documents) = yaml::documents(&file, usize::MAX, problems) else { return Vec::new() };
    if documents.is_empty() {
        problems.add(&path.place, format!("{} has no object, so this step would do nothing", path.value));
    }
    Reader::with(problems, |reader| documents.iter().flat_map(|node| objects(node, reader)).collect())
}

fn objects(document: &Node, reader: &mut Reader) -> Vec<Located<Data>> {
    let nodes = unlisted(document, &mut reader.problems);
    let read = |node: &Node| {
        refuse_expression_keys(node, reader);
        Located::read(node, reader)
    };
    nodes.into_iter().filter_map(read).collect()
}

/// The object of one document, or those of a `List`.
pub fn unlisted<'a>(node: &'a Node, problems: &mut Problems) -> Vec<&'a Node> {
    let items = node.entry("items").map_or(&[][..], |(_, list)| list.items());
    let (message, help) = match node.field("kind") {
        "List" if items.is_empty() => ("this list has no `items`", "it would do nothing"),
        "List" => return items.iter().flat_map(|item| unlisted(item, problems)).collect(),
        "" => ("a partial manifest needs its `kind`", "it is found by that, and by its name or labels"),
        _ if node.field("apiVersion").starts_with("kuttl.dev/") => (
            "this is a setting of KUTTL's, and no object",
            "a scenario's `kuttl` runs a folder of such tests as they are",
        ),
        _ => return vec![node],
    };
    problems.advise(&node.place, message, help);
    Vec::new()
}

/// Chainsaw's, which no object has: `no-match` would always hold.
fn refuse_expression_keys(node: &Node, reader: &mut Reader) {
    let is_expression = |text: &str| (text.starts_with('(') && text.ends_with(')')) || text.starts_with("~.");
    if node.is_plain() && node.text().is_some_and(|text| is_expression(text) && text.contains('$')) {
        reader.problems.advise(&node.place, "this is a binding of Chainsaw's", "write `${{ NAME }}`");
    }
    node.items().iter().for_each(|item| refuse_expression_keys(item, reader));
    for (key, value) in node.entries() {
        if key.text().is_some_and(is_expression) {
            let help = "name the fields themselves, or claim it in CEL with `eventually`";
            reader.problems.advise(&key.place, "a key is no expression here", help);
        }
        refuse_expression_keys(value, reader);
    }
}
