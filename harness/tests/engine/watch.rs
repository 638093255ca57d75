//! `kubelore run --watch`.

use std::fs::{self, File};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{PATIENCE, kubelore, text, until};

const SCENARIO: &str = "format: 2\ntitle: A\ncases:
- {name: reads, steps: [command: grep good input.txt]}
- {name: apart, steps: [expect: ns != '']}\n";

/// What it prints at first, and after each change.
fn rounds(files: &[(&str, &str)], target: &str, changes: &[(&str, &str)]) -> Vec<String> {
    let (dir, log) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let write = |(name, text): &(&str, &str)| {
        fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
        fs::write(dir.path().join(name), text).unwrap();
    };
    files.iter().for_each(write);
    let output = File::options().append(true).open(log.path()).unwrap();
    let mut command = kubelore();
    command.current_dir(dir.path()).args(["run", target, "--watch", "--json", "report.json"]);
    let mut child = command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
    let round = |number: usize| {
        until(PATIENCE, || text(log.path()).matches("waiting for a change").count() > number);
        text(log.path()).split("waiting for a change").nth(number).unwrap().to_owned()
    };
    let mut rounds = vec![round(0)];
    for (number, change) in (1..).zip(changes) {
        write(change);
        rounds.push(round(number));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    rounds
}

#[test]
fn only_the_cases_whose_files_changed_run_again() {
    let changes = [("input.txt", "good"), ("a.yaml", "cases: ["), ("a.yaml", SCENARIO), ("b.yaml", SCENARIO)];
    let rounds = rounds(&[("a.yaml", SCENARIO), ("input.txt", "bad")], ".", &changes);
    for (round, part) in
        rounds.iter().zip(["1 passed, 1 failed", "1 passed in", "bad YAML", "2 passed in", "b::reads"])
    {
        assert!(round.contains(part), "`{part}` is not in:\n{round}");
    }
    assert!(!rounds[1].contains("a::apart") && !rounds[4].contains("a::"), "{rounds:#?}");
}

#[test]
fn a_file_that_only_the_program_names_is_watched() {
    let files = [
        ("tests/a.yaml", "format: 2\ntitle: A\ncases: [{name: a, steps: [command: sh ../main.sh]}]"),
        ("main.sh", ". ../lib/module.sh"),
        ("lib/module.sh", "true"),
    ];
    let rounds = rounds(&files, "tests", &[("lib/module.sh", "false")]);
    let watched = rounds[0].lines().find_map(|line| line.strip_prefix("watching ")).unwrap();
    assert!(watched.split([',', ';', ' ']).any(|path| path == "./"), "{watched}");
    assert!(rounds[0].contains("1 passed") && rounds[1].contains("1 failed"), "{rounds:#?}");
}
