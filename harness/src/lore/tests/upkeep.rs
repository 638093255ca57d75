use std::fs;

use itertools::Itertools;

use crate::lore::{Measured, Recorded, Upkeep};
use crate::model::{CaseReport, Outcome, Run};
use crate::spec::find_paths;

const SCENARIO: &str = "format: 2
title: Two pods
about: Prose.
define: {named: ns != ''}
x-steps: [&first {kubectl: apply -f ../../manifests/pods/one.yaml, say: The first.}]
cases:
  - {name: one, steps: [*first, expect: named]}
  - {name: two, versions: '>=1.30', steps: [kubectl: apply -k ../../manifests/pods/more, command: cat ../../far/a.txt, expect: named]}
";

/// Both cases pass on 1.34, and then a file changes. What is due there, how many still count as passed, and as recorded.
fn after(file: &str, old: &str, new: &str) -> (String, usize, usize) {
    let root = tempfile::tempdir().unwrap();
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}}";
    let files =
        ["one.yaml", "base.yaml", "exercise/broken.yaml"].map(|it| (format!("manifests/pods/{it}"), pod));
    let others = [
        ("scenarios/pods/scenario.yaml", SCENARIO),
        ("scenarios/pods/near.txt", "a"),
        ("manifests/pods/more/kustomization.yaml", "resources: [../../shared]"),
        ("manifests/shared/a.yaml", "a"),
        ("far/a.txt", "a"),
    ];
    for (path, text) in files.into_iter().chain(others.map(|(path, text)| (path.to_owned(), text))) {
        fs::create_dir_all(root.path().join(&path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), text).unwrap();
    }
    let folder = root.path().join("scenarios/pods");
    let read = || find_paths(std::slice::from_ref(&folder)).unwrap();
    let due = |upkeep: &Upkeep, minor| upkeep.due(minor, false).map(|it| &it.name).join(" ");

    let before = read();
    let mut upkeep = Upkeep::of(&before[0]).unwrap();
    assert_eq!(due(&upkeep, 34), "one two");
    let passed = |id: &str| CaseReport { id: id.into(), outcome: Outcome::Passed, ..CaseReport::default() };
    upkeep
        .note(34, &Run { cases: ["pods::one", "pods::two"].map(passed).into(), ..Run::default() }, &folder)
        .unwrap();
    assert_eq!([due(&upkeep, 34), due(&upkeep, 29)], ["", "one"]);

    let text = fs::read_to_string(root.path().join(file)).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(root.path().join(file), text.replace(old, new)).unwrap();
    let now = read();
    let recorded = Recorded::of(&now[0]).unwrap().report.runs.iter().map(|it| it.cases.len()).sum();
    (due(&Upkeep::of(&now[0]).unwrap(), 34), Measured::of(&now).unwrap().passes(&now, 34).0, recorded)
}

#[test]
fn a_change_outdates_what_rests_on_it_and_no_more() {
    let scenario = "scenarios/pods/scenario.yaml";
    for (file, old, new, due, passed, recorded) in [
        (scenario, "Prose.", "Other prose. # And a comment.", "", 2, 2),
        (scenario, "The first.", "Other words.", "one two", 2, 0),
        (scenario, "apply -f", "create -f", "one two", 1, 0),
        (scenario, "ns != ''", "ns != 'a'", "one two", 0, 0),
        ("manifests/pods/one.yaml", "name: a", "name: b", "one two", 0, 0),
        ("manifests/pods/base.yaml", "name: a", "name: b", "one two", 1, 0),
        ("scenarios/pods/near.txt", "a", "b", "one two", 0, 0),
        ("manifests/shared/a.yaml", "a", "b", "one two", 1, 0),
        ("far/a.txt", "a", "b", "one two", 1, 0),
        ("manifests/pods/exercise/broken.yaml", "name: a", "name: b", "", 2, 2),
        ("scenarios/pods/results.json", r#""two": {"steps":""#, r#""two": {"steps":"0"#, "two", 1, 2),
    ] {
        assert_eq!(after(file, old, new), (due.to_owned(), passed, recorded), "{file}: {new}");
    }
}
