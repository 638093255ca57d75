//! `kubelore report` as a user runs it. No test here needs a cluster.

mod browser;
mod page;
mod shards;
mod site;
mod story;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder of reports, in which the command runs.
struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// A report of one case that passed on `version` and recorded `value`.
    fn save(&self, name: &str, version: &str, id: &str, value: u32) {
        let case = json!({"id": id, "outcome": "passed", "recorded": {"value": value}});
        let run = json!({"provider": "kind", "version": version, "cases": [case]});
        self.write(name, &json!({"format": 1, "runs": [run]}).to_string());
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kubelore"));
        command.env_clear().current_dir(&self.0).arg("report").args(arguments.split(' '));
        command
    }

    fn report(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }
}

#[test]
fn the_minimal_report_renders_in_every_format() {
    let folder = Folder::new();
    folder.write("in.json", include_str!("minimal.json"));
    let ran = folder.report("in.json --json out.json --junit out.xml --markdown out.md --html out.html");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_eq!(folder.json("out.json")["runs"][0]["cases"], folder.json("in.json")["runs"][0]["cases"]);
    for text in [ran.stdout, folder.read("out.xml"), folder.read("out.md"), folder.read("out.html")] {
        assert!(text.contains("returns-early") && text.contains("5.1"), "{text}");
    }
}

#[test]
fn a_report_of_the_last_release_opens_whole() {
    let folder = Folder::new();
    folder.write("in.json", include_str!("../released/format-1.json"));
    let ran = folder.report("in.json --json out.json --junit out.xml --markdown out.md --html out.html");
    assert_eq!(ran.code, 1, "{}", ran.stderr);
    assert_eq!(folder.json("out.json"), folder.json("in.json"));
}

#[test]
fn a_case_without_an_outcome_has_not_passed() {
    let folder = Folder::new();
    let run = json!({"provider": "kind", "version": "1.34.3", "cases": [{"id": "a::b"}]});
    folder.write("in.json", &json!({"format": 1, "runs": [run]}).to_string());
    assert_ne!(folder.report("in.json").code, 0);
}

#[test]
fn shards_become_one_run_and_versions_a_matrix() {
    let folder = Folder::new();
    folder.save("1.json", "1.34.3", "a::one", 2);
    folder.save("2.json", "1.34.3", "a::two", 0);
    folder.save("3.json", "1.30.3", "a::one", 1);
    let ran = folder.report("1.json 2.json 3.json --json all.json");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert!(ran.stdout.contains("at 1.34  value: 1 → 2"), "{}", ran.stdout);
    let all = folder.json("all.json");
    let sizes = all["runs"].as_array().unwrap().iter().map(|run| run["cases"].as_array().unwrap().len());
    assert_eq!(sizes.collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn a_shard_that_needed_no_cluster_joins_its_minor() {
    let folder = Folder::new();
    let case = json!({"id": "a::old", "outcome": "skipped", "skip": "version"});
    let run = json!({"provider": "kind", "version": "1.30", "cases": [case]});
    folder.write("1.json", &json!({"format": 1, "runs": [run]}).to_string());
    folder.save("2.json", "1.30.3", "a::new", 1);
    let ran = folder.report("1.json 2.json");
    assert!(ran.stdout.contains("kind 1.30.3: 1 passed, 1 skipped"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn the_baseline_sets_the_exit_code() {
    let folder = Folder::new();
    folder.save("old.json", "1.30.3", "a::b", 1);
    folder.save("same.json", "1.34.3", "a::b", 1);
    folder.save("other.json", "1.34.3", "a::b", 0);
    assert_eq!(folder.report("same.json --baseline old.json").code, 0);
    let ran = folder.report("other.json --baseline old.json");
    assert_eq!(ran.code, 1);
    assert!(ran.stdout.contains("a::b  value: 1 → 0"), "{}", ran.stdout);
    let by_variable = folder.command("other.json").env("KUBELORE_BASELINE", "old.json").output().unwrap();
    assert_eq!(by_variable.status.code(), Some(1));
}

#[test]
fn bad_input_exits_2_and_touches_no_file() {
    let folder = Folder::new();
    folder.save("a.json", "1.34.3", "a::b", 1);
    folder.save("b.json", "1.34.3", "a::b", 1);
    folder.write("none.json", r#"{"format": 1, "runs": []}"#);
    let before = (folder.read("a.json"), folder.read("b.json"));
    for (arguments, message) in [
        ("a.json b.json --json out", "attempt 1 of a::b on kind 1.34.3 is in a.json and in b.json"),
        ("a.json --json out --html ./out", "--json and --html both name ./out"),
        ("a.json --json nowhere/out", "its folder does not exist"),
        ("a.json --json .", "it names a folder"),
        ("a.json --html a.json", "cannot write a.json: it exists, and is no HTML report"),
        ("a.json --baseline b.json --json b.json", "--json would overwrite the baseline"),
        ("a.json --baseline none.json", "holds no case"),
        ("none.json --json out", "hold no run"),
        ("absent.json --json out", "cannot read absent.json"),
    ] {
        let ran = folder.report(arguments);
        assert_eq!(ran.code, 2, "{arguments}: {}", ran.stderr);
        assert!(ran.stderr.contains(message), "{arguments}: {}", ran.stderr);
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3, "{arguments}");
        assert_eq!((folder.read("a.json"), folder.read("b.json")), before, "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_and_the_other_files_are_written() {
    let folder = Folder::new();
    folder.save("in.json", "1.34.3", "a::b", 1);
    let ran = folder.report("in.json --json /dev/full --junit out.xml");
    assert_eq!(ran.code, 3);
    assert!(ran.stderr.contains("cannot write /dev/full: No space left"), "{}", ran.stderr);
    assert!(folder.read("out.xml").contains("a::b"));
}

#[test]
fn a_closed_pipe_loses_no_file() {
    let folder = Folder::new();
    folder.save("in.json", "1.34.3", "a::b", 1);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = folder.command("in.json --junit out.xml").stdout(writer).stderr(Stdio::null()).status();
    assert_eq!(status.unwrap().code(), Some(0));
    assert!(folder.read("out.xml").contains("a::b"));
}
