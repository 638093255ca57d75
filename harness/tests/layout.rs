//! The source keeps to the layout of docs/architecture.md.

use std::path::Path;

use regex::Regex;

/// A module imports only those before it.
const MODULES: &str = "model object host  expr spec plan  cluster  observe  check  run  prove  report lore  flags launch demo testing helper cli";
/// Likewise within `cluster`.
const CLUSTER: &str = "api doctor ready engine lease nodes image client options addon handle provider";
/// What a module does not import although it is earlier.
const APART: [(&str, &str); 6] = [
    ("cluster", "expr spec plan"),
    ("observe", "spec plan"),
    ("report", "expr spec plan cluster observe check run prove"),
    ("lore", "cluster observe run"),
    ("demo", "cluster observe"),
    ("cli", "testing"),
];

/// Each path into the crate that a file names, with the file's own. Unit tests may import anything.
fn imports() -> Vec<(Vec<String>, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let path = Regex::new(r"\b(crate::|(?:super::)+)(\w+(?:::\w+)?(?:::\{[^;]*\})?|\{[^;]*\})").unwrap();
    let member = Regex::new(r"[{,]\s*(\w+)").unwrap();
    let mut found = Vec::new();
    for file in walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(name) = name.strip_suffix(".rs").filter(|name| !name.contains("tests")) else { continue };
        let own: Vec<_> = name.trim_end_matches("/mod").split('/').map(String::from).collect();
        let text = std::fs::read_to_string(&file).unwrap();
        for (_, [start, rest]) in
            path.captures_iter(text.split("mod tests {").next().unwrap()).map(|it| it.extract())
        {
            let kept = if start == "crate::" { 0 } else { own.len() - start.matches("::").count() };
            let (stem, group) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
            let stem = own[..kept].iter().cloned().chain(stem.split_terminator("::").map(String::from));
            let members = member.captures_iter(group).map(|it| Some(it[1].to_owned()));
            found.extend(members.chain([None]).map(|last| (own.clone(), stem.clone().chain(last).collect())));
        }
    }
    found
}

#[test]
fn imports_go_one_way() {
    let rank = |order: &str, name: &str| order.split_whitespace().position(|it| it == name);
    let is_wrong = |(own, other): &(Vec<String>, Vec<String>)| match (&own[..], &other[..]) {
        ([top, own, ..], [same, other, ..]) if top == "cluster" && same == top => {
            rank(CLUSTER, other).is_none_or(|other| Some(other) > rank(CLUSTER, own))
        }
        ([own, ..], [other, ..]) => {
            let is_apart = APART.iter().any(|(module, apart)| module == own && rank(apart, other).is_some());
            is_apart || rank(MODULES, other).is_none_or(|other| Some(other) > rank(MODULES, own))
        }
        _ => false,
    };
    let all = imports();
    assert!(all.len() > 500, "only {} imports were found", all.len());
    let wrong = all
        .iter()
        .filter(|it| is_wrong(it))
        .map(|(own, other)| format!("{} uses {}", own.join("/"), other.join("::")));
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}
