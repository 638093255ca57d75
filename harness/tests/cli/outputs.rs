//! An output replaces only a file that is empty, or an earlier one of its sort.

use std::fs;

use crate::check::{DB, WEB};
use crate::{Folder, SCENARIO};

/// A command up to its file, and the name of one that release 0.1 wrote.
const OUTPUTS: [(&str, &str); 8] = [
    ("report in.json --json", "format-1.json"),
    ("report in.json --junit", "report.xml"),
    ("report in.json --markdown", "report.md"),
    ("report in.json --html", "report-start.html"),
    ("check web.yaml --json", "findings.json"),
    ("check web.yaml --sarif", "findings.sarif"),
    ("check web.yaml --junit", "findings.xml"),
    ("check web.yaml --markdown", "findings.md"),
];

fn folder() -> Folder {
    Folder::with(&[
        ("in.json", include_str!("../report/minimal.json")),
        ("web.yaml", WEB),
        ("a.yaml", SCENARIO),
    ])
}

fn released(name: &str) -> Vec<u8> {
    fs::read(format!("{}/harness/tests/released/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn an_empty_file_and_an_earlier_report_are_replaced() {
    let folder = folder();
    for (command, earlier) in OUTPUTS {
        // The last is what the command itself has just written.
        for before in [Some(Vec::new()), Some(released(earlier)), None] {
            before.iter().for_each(|it| folder.write("out", it));
            let ran = folder.kubelore(&format!("{command} out"));
            assert!(ran.code < 2 && !folder.read("out").is_empty(), "{command}: {ran:?}");
        }
    }
}

#[test]
fn any_other_file_is_refused_before_any_work() {
    let folder = folder();
    let users = [
        DB.as_bytes(),
        br#"{"format": 2, "title": "A scenario", "cases": []}"#,
        br#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "other"}}}]}"#,
        b"<?xml version=\"1.0\"?>\n<testsuites name=\"other\">",
        b"# kubelore on our clusters\n\nNotes.\n",
        b"# kubelore check\n\nHow we use it.\n",
        b"\xff\xfe\0",
    ];
    for (command, own) in OUTPUTS {
        let others = OUTPUTS.iter().filter(|(_, name)| *name != own).map(|(_, name)| released(name));
        let with_notes =
            own.ends_with(".md").then(|| [released(own), b"\nMend by Friday.\n".into()].concat());
        let inner_note = (own.ends_with(".json") || own.ends_with(".sarif")).then(|| {
            let text = String::from_utf8(released(own)).unwrap();
            let keys = ["\"ruleId\"", "\"provider\"", "\"severity\""];
            let at = keys.iter().find_map(|key| text.find(key)).unwrap();
            format!("{}\"note\": \"mine\", {}", &text[..at], &text[at..]).into_bytes()
        });
        for content in others.chain(users.map(Vec::from)).chain(with_notes).chain(inner_note) {
            folder.write("mine", &content);
            folder.assert_refused(&format!("{command} mine"), "cannot write mine: it exists, and is no ");
            assert_eq!(fs::read(folder.path("mine")).unwrap(), content);
        }
    }
}

#[test]
fn each_command_spares_the_file_that_a_glob_puts_after_its_flag() {
    let folder = folder();
    folder.write("db.yaml", DB);
    std::os::unix::fs::symlink("db.yaml", folder.path("link")).unwrap();
    for line in [
        "check --json db.yaml web.yaml",
        "check --json link web.yaml",
        "run --json db.yaml a.yaml",
        "matrix --k8s 1.34 --junit db.yaml a.yaml",
        "demo --html db.yaml a.yaml",
    ] {
        folder.assert_refused(line, "it exists, and is no ");
    }
    folder.assert_refused("run --artifacts db.yaml a.yaml", "--artifacts: cannot write in db.yaml");
    folder.assert_refused("check --prove --save db.yaml web.yaml", "--save: cannot write in db.yaml");
    assert_eq!(folder.shell("KUBELORE_MARKDOWN=db.yaml kubelore run a.yaml").code, 2);
    assert_eq!(folder.read("db.yaml"), DB);

    folder.kubelore("check web.yaml --json known.json");
    folder.assert_refused(
        "check web.yaml --baseline known.json --json known.json",
        "would overwrite the baseline",
    );
}

#[test]
fn the_next_command_does_not_write_over_a_report_on_standard_output() {
    let (folder, mut shell) = (folder(), std::process::Command::new("sh"));
    let script = r#"{ "$0" check web.yaml --json -; echo after; } > log"#;
    folder.finish(shell.args(["-c", script, env!("CARGO_BIN_EXE_kubelore")]));
    assert_eq!(folder.read("log"), folder.kubelore("check web.yaml --json -").stdout + "after\n");
}

#[test]
fn measure_removes_only_its_own_pages_and_refuses_what_it_cannot_follow() {
    let (own, other) = ("scenarios/a/scenario.yaml", "docs/scenarios/notes.md");
    let folder = Folder::with(&[(own, SCENARIO), (other, "mine"), ("lib.yaml", "vars: {a: 1}")]);
    folder.ok("measure --no-run");
    fs::rename(folder.path("docs/scenarios/a.md"), folder.path("docs/scenarios/gone.md")).unwrap();
    folder.ok("measure --no-run");
    assert!(folder.read(other) == "mine" && !folder.path("docs/scenarios/gone.md").exists());
    folder.write(own, format!("{SCENARIO}\nimport: ../../lib.yaml"));
    assert!(folder.kubelore("measure --no-run").stderr.contains("results do not follow an `import`"));
}
