//! Replays without a terminal, and with nothing on the PATH.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::RECORDING;

fn command(report: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubelore"));
    command.env_clear().args(["demo", "--replay", report]).args(arguments);
    command
}

/// The exit code, and all that was printed.
fn replay(report: &str, arguments: &[&str]) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, report).unwrap();
    let output = command(file.path().to_str().unwrap(), arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn recording() -> String {
    fs::read_to_string(RECORDING).unwrap()
}

#[test]
fn a_pipe_gets_the_story_as_plain_text() {
    let (code, text) = replay(&recording(), &["rollout-status"]);
    assert_eq!(code, 0);
    insta::assert_snapshot!(text);
}

#[test]
fn one_version_of_a_matrix_is_played() {
    let mut report: Value = serde_json::from_str(&recording()).unwrap();
    let mut older = report["runs"][0].clone();
    older["version"] = "1.30.3".into();
    report["runs"].as_array_mut().unwrap().insert(0, older);
    for (arguments, version) in [(&[][..], "1.34.3"), (&["--k8s", "1.30"], "1.30.3")] {
        let (_, text) = replay(&report.to_string(), arguments);
        assert!(text.contains(&format!("A recording of a real run on kind {version}")), "{text}");
    }
}

#[test]
fn bad_input_exits_2_with_its_cause() {
    let whole = recording();
    for (report, arguments, message) in [
        (&whole[..whole.floor_char_boundary(5000)], &[][..], "is damaged"),
        (r#"{"format": 2}"#, &[], "upgrade kubelore"),
        (include_str!("../report/minimal.json"), &[], "holds no steps to play"),
        (&whole, &["rollout-statu"], "did you mean `rollout-status`?"),
        (&whole, &["--k8s", "1.20"], "it has kind 1.34.3"),
        (&whole, &["--speed", "NaN"], "give a number"),
        (&whole, &["--html", "page.html"], "cannot be used with"),
    ] {
        let (code, text) = replay(report, arguments);
        assert!(code == 2 && text.contains(message), "{message}: exit {code}: {text}");
    }
}

#[test]
fn a_reader_may_leave_early() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(RECORDING, &[]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
