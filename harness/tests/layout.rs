//! The source keeps to the layout of docs/architecture.md.
//!
//! The members of a folder are its files and folders. Its `mod.rs` is none of them: it may define the type whose
//! fields and methods are theirs, or call the members that call it, as `run/verb` does for steps within steps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// In each of these folders, a member imports only those before it.
const ORDERS: [(&str, &str); 3] = [
    (
        "",
        "model object host  expr spec plan  cluster observe  check  run  prove  report lore  flags launch demo testing helper cli",
    ),
    ("cluster", "api doctor ready engine lease nodes image client options addon handle provider"),
    (
        "run",
        "fault input secrets settings health pod_security namespace programs restore prepared runner features tidy \
         permit entry fixture verb attempt preparation case schedule clusters versions visit practice",
    ),
];
/// What a module does not import although it is earlier.
const APART: [(&str, &str); 6] = [
    ("cluster", "expr spec plan"),
    ("observe", "spec plan"),
    ("report", "expr spec plan cluster observe check run prove"),
    ("lore", "cluster observe run prove"),
    ("demo", "cluster observe"),
    ("cli", "testing"),
];
const FRONT_ENDS: &str = "flags launch demo testing helper cli";

/// From the crate's root.
type Route = Vec<String>;
/// The code of each module.
type Sources = BTreeMap<Route, String>;
/// A folder, one of its members, and another that this one imports.
type Import = (String, String, String);

fn route(file: &str) -> Route {
    let parts = file.trim_end_matches(".rs").split('/');
    parts.filter(|part| !["mod", "lib"].contains(part)).map(String::from).collect()
}

/// Without comments, and without unit tests, which may import anything.
fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let comment = Regex::new("//.*").unwrap();
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let modules = files.filter_map(|file| {
        let name = file.strip_prefix(&root).unwrap().to_str()?;
        let text = (name.ends_with(".rs") && !name.contains("tests"))
            .then(|| std::fs::read_to_string(&file).unwrap())?;
        Some((route(name), comment.replace_all(text.split("mod tests {").next()?, "").into_owned()))
    });
    modules.collect()
}

/// Each path of a tree such as `a::{b, c::{d as e}}`, with the name that it binds.
fn leaves(tree: &str) -> Vec<(Route, String)> {
    let (mut found, mut path, mut starts) = (Vec::new(), Route::new(), vec![0]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_end_matches(['{', '}', ',']).trim();
        let (text, alias) = text.split_once(" as ").map_or((text, None), |(text, alias)| (text, Some(alias)));
        path.extend(text.split_terminator("::").filter(|part| *part != "self").map(String::from));
        if piece.ends_with('{') {
            starts.push(path.len());
        } else if let Some(last) = path.last().filter(|_| !text.is_empty()) {
            found.push((path.clone(), alias.unwrap_or(last).to_owned()));
        }
        if piece.ends_with('}') {
            starts.pop();
        }
        path.truncate(starts[starts.len() - 1]);
    }
    found
}

fn imports(sources: &Sources) -> BTreeSet<Import> {
    let named = Regex::new(r"(?m)^ *(?:pub\S* )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let paths_of = |(own, code): (&Route, &String)| {
        let all = named.captures_iter(code).flat_map(|it| leaves(it.get(1).or(it.get(2)).unwrap().as_str()));
        let whole = all.map(|(path, name)| {
            let up = path.iter().take_while(|part| *part == "super").count();
            let path = if path[0] == "crate" {
                path[1..].to_vec()
            } else {
                [&own[..own.len() - up], &path[up..]].concat()
            };
            (path, name)
        });
        (own.clone(), whole.collect())
    };
    let paths: BTreeMap<Route, Vec<(Route, String)>> = sources.iter().map(paths_of).collect();
    let import = |own: &Route, path: &Route| {
        let mut path = path.clone();
        loop {
            let shared = own.iter().zip(&path).take_while(|(own, other)| own == other).count();
            let (member, other) = (own.get(shared)?, path.get(shared)?);
            if sources.contains_key(&path[..=shared]) {
                return Some((own[..shared].join("/"), member.clone(), other.clone()));
            }
            // It is a name in the `mod.rs` of a folder around this file, which may have it from elsewhere.
            let (source, _) =
                paths[&path[..shared]].iter().find(|it| it.1 == *other && it.0 != path[..=shared])?;
            path = [source, &path[shared + 1..]].concat();
        }
    };
    paths.iter().flat_map(|(own, all)| all.iter().filter_map(|(path, _)| import(own, path))).collect()
}

/// Each import from which others lead back to its start.
fn circles(imports: &BTreeSet<Import>) -> Vec<String> {
    let leads_back = |(folder, start, next): &&Import| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![next]);
        while let Some(member) = open.pop() {
            let onward = imports.iter().filter(|it| it.0 == *folder && it.1 == *member).map(|it| &it.2);
            open.extend(onward.filter(|it| seen.insert(*it)));
        }
        seen.contains(start)
    };
    imports.iter().filter(leads_back).map(told).collect()
}

fn told((folder, member, other): &Import) -> String {
    format!("{folder}/{member} uses {other}")
}

fn rank(order: &str, name: &str) -> Option<usize> {
    order.split_whitespace().position(|it| it == name)
}

#[test]
fn imports_keep_to_the_stated_orders() {
    let is_wrong = |(folder, member, other): &&Import| {
        let Some((_, order)) = ORDERS.iter().find(|it| it.0 == folder) else { return false };
        let is_apart =
            folder.is_empty() && APART.iter().any(|it| it.0 == member && rank(it.1, other).is_some());
        is_apart || rank(order, other).is_none_or(|other| Some(other) > rank(order, member))
    };
    let all = imports(&sources());
    assert!(all.len() > 500, "only {} imports were found", all.len());
    assert_eq!(all.iter().filter(is_wrong).map(told).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_folder_has_a_circle() {
    assert_eq!(circles(&imports(&sources())), [""; 0]);
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let with = |last: &str| {
        let files = [
            ("lib.rs", ""),
            ("top/mod.rs", "pub use self::a::{First as Renamed, Other};\npub struct Own;"),
            ("top/a.rs", "use crate::top::{b::{deep::Item}, d};"),
            ("top/b/mod.rs", ""),
            ("top/b/deep.rs", "fn call() { super::super::c::call() }"),
            ("top/c.rs", last),
            ("top/d.rs", ""),
        ];
        circles(&imports(&files.map(|(file, code)| (route(file), code.to_owned())).into()))
    };
    assert_eq!(with("use super::{Own, Renamed};"), ["top/a uses b", "top/b uses c", "top/c uses a"]);
    assert_eq!(with("use super::{Own, d};"), [""; 0]);
}

#[test]
fn only_front_ends_name_clap() {
    let clap = Regex::new(r"\bclap(\b|_)").unwrap();
    let naming = sources().into_iter().filter(|(_, code)| clap.is_match(code)).map(|(own, _)| own.join("/"));
    let (front, others): (Vec<_>, Vec<_>) =
        naming.partition(|own| own.split('/').next().is_some_and(|top| rank(FRONT_ENDS, top).is_some()));
    assert!(!front.is_empty(), "clap was found nowhere");
    assert_eq!(others, [""; 0]);
}
