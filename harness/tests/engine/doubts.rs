//! A claim that holds by accident does not pass.

use crate::support::{finish, kubelore, text};

/// Each case of `doubts.yaml` that is true, its doubt, and its outcome.
const DOUBTED: [(&str, &str, &str); 15] = [
    ("empty", "empty", "error"),
    ("empty-through-let", "empty", "error"),
    ("empty-in-always", "empty", "error"),
    ("empty-in-eventually", "empty", "failed"),
    ("empty-in-until", "empty", "failed"),
    ("types", "types", "error"),
    ("types-in-while", "types", "error"),
    ("field", "schema", "error"),
    ("field-in-consistently", "schema", "error"),
    ("quantity", "quantity", "error"),
    ("usage-error", "command", "error"),
    ("failed-output", "command", "error"),
    ("since", "since", "error"),
    ("namespace", "namespace", "error"),
    ("network-policy", "network-policy", "error"),
];

#[test]
fn none_passes_and_every_report_says_why() {
    let (dir, mut command) = (tempfile::tempdir().unwrap(), kubelore());
    let formats = ["html", "junit", "markdown"];
    command.args(["run", "doubts.yaml"]);
    command.args(formats.map(|format| format!("--{format}={}", dir.path().join(format).display())));
    let ran = finish(&mut command).exited(1);
    assert_eq!(ran.cases().len(), DOUBTED.len() + 3);
    let case = ran.case("on-purpose");
    assert!(case["outcome"] == "passed" && case["doubts"].is_null(), "{}", ran.printed);
    assert!(
        ran.case("never-held")["reason"].as_str().unwrap().contains("`late`, which never held an object")
    );
    assert_eq!(ran.case("needs-network-policy")["reason"], "this cluster does not enforce NetworkPolicy");
    for (name, kind, outcome) in DOUBTED {
        let case = ran.case(name);
        assert_eq!(case["outcome"], outcome, "{name}: {}", ran.printed);
        // A step that waits takes such a state for "not yet".
        assert!(outcome == "failed" || case["doubts"][0]["kind"] == kind, "{name}: {}", ran.printed);
    }
    for told in formats.map(|format| text(&dir.path().join(format))).into_iter().chain([ran.printed]) {
        for part in ["compares text with a number", "convert one side", "doubts.yaml"] {
            assert!(told.contains(part), "`{part}` is not in:\n{told}");
        }
    }
}
