//! A scenario that is a folder.

use serde_json::Value;

use crate::{Folder, SCENARIO};

const EXERCISE: &str =
    "task: Mend it.\nsteps: [expect: ns != '']\nsolved: [expect: ns != '']\nsolution: [expect: ns != '']\n";

fn listed(folder: &Folder, target: &str) -> Vec<(String, bool)> {
    let list: Value = serde_json::from_str(&folder.ok(&format!("list --json {target}"))).unwrap();
    let describe = |it: &Value| (it["name"].as_str().unwrap().to_owned(), !it["exercise"].is_null());
    list["scenarios"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn it_has_its_folders_name_and_its_parts_by_whichever_path() {
    let folder =
        Folder::with(&[("tests/shop/scenario.yaml", SCENARIO), ("tests/shop/exercise.yaml", EXERCISE)]);
    for target in ["tests", "tests/shop/", "tests/shop/scenario.yaml", "tests/shop/exercise.yaml tests"] {
        assert_eq!(listed(&folder, target), [("shop".to_owned(), true)], "{target}");
    }
    folder.write("one.yaml", folder.ok("show tests/shop --yaml"));
    assert_eq!(listed(&folder, "one.yaml"), [("one".to_owned(), true)]);
}

#[test]
fn a_mistake_in_a_part_is_shown_there() {
    let folder = Folder::with(&[("shop/scenario.yaml", SCENARIO)]);
    for (file, text, words) in [
        (
            "shop/exercise.yaml",
            EXERCISE.replace("solved: [expect: ns", "solved: [expect: sn"),
            "shop/exercise.yaml:3",
        ),
        (
            "shop/exercise.yaml",
            format!("exercise:\n{}", textwrap::indent(EXERCISE, "  ")),
            "unknown key `exercise`",
        ),
        ("shop/rules.yaml", "detcet: []".to_owned(), "did you mean `detect`?"),
    ] {
        folder.write(file, text);
        folder.assert_refused("list shop", words);
        std::fs::remove_file(folder.path(file)).unwrap();
    }
    folder.write("shop/exercise.yaml", EXERCISE);
    folder.write("shop/scenario.yaml", folder.ok("show shop --yaml"));
    folder.assert_refused("list shop", "`exercise` is also in shop/exercise.yaml");
}

#[test]
fn a_file_that_has_the_name_of_a_part_by_chance_is_what_it_was() {
    let folder = Folder::with(&[("shop/scenario.yaml", SCENARIO), ("shop/exercise.yaml", SCENARIO)]);
    for rules in ["apiVersion: v1\nkind: ConfigMap\n", "define: {named: ns != ''}\n", "groups: []\n"] {
        folder.write("shop/rules.yaml", rules);
        assert_eq!(listed(&folder, "shop"), [("exercise".to_owned(), false), ("shop".to_owned(), false)]);
    }
}
