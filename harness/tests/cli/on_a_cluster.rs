//! What a newcomer is told will pass, or fail, does.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::Folder;
use crate::manual::{COOKBOOK, FORMAT, TUTORIAL, blocks, scenario};

#[test]
fn the_starter_the_reference_and_the_cookbook_pass() {
    let recipes = blocks(COOKBOOK, "yaml");
    let folder = Folder::with(&[
        ("cookbook.yaml", &scenario(&recipes[0], &recipes[1..])),
        ("reference.yaml", &blocks(FORMAT, "yaml")[0]),
    ]);
    folder.ok("new starter");
    let output = folder.ok("run .");
    assert_eq!(output.lines().filter(|line| line.starts_with("PASS")).count(), recipes.len() + 1, "{output}");
}

#[test]
fn the_tutorial_fails_and_then_passes_as_it_says() {
    let [manifest, claim, own_image] = &blocks(TUTORIAL, "yaml")[..] else { panic!("three files") };
    let [linted, failed, passed] = &blocks(TUTORIAL, "console")[..] else { panic!("three commands") };
    let folder = Folder::with(&[("scenarios/deployment.yaml", manifest), ("scenarios/web.yaml", claim)]);
    assert_as_shown(&folder, linted, 0);
    assert_as_shown(&folder, failed, 1);

    let diff = blocks(TUTORIAL, "diff").remove(0);
    let [old, new] = ['-', '+'].map(|sign| diff.lines().find_map(|line| line.strip_prefix(sign)).unwrap());
    folder.write("scenarios/deployment.yaml", manifest.replace(old, new));
    assert_as_shown(&folder, passed, 0);

    let setup = claim.find("setup:").unwrap()..claim.find("cases:").unwrap();
    folder.write("scenarios/web.yaml", claim.replace(&claim[setup], own_image));
    assert_as_shown(&folder, linted, 0);
}

/// Runs a block's command. Its verdict and the marked line must be as shown; names and times differ.
fn assert_as_shown(folder: &Folder, block: &str, code: i32) {
    let (command, shown) = block.split_once('\n').unwrap();
    let ran = folder.kubelore(command.strip_prefix("$ kubelore ").unwrap());
    let steady = |text: &str| -> Vec<String> {
        let lines = text
            .lines()
            .filter(|line| ["ok:", "PASS", "FAIL", "-->"].iter().any(|start| line.trim().starts_with(start)));
        let words = |line: &str| {
            line.split_whitespace()
                .enumerate()
                .filter(|(at, word)| *at == 0 || word.contains("::") || word.contains(".yaml:"))
                .map(|(_, word)| word.to_owned())
                .collect::<Vec<_>>()
        };
        lines.flat_map(words).collect()
    };
    assert_eq!((ran.code, steady(&ran.stdout)), (code, steady(shown)), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn an_interrupted_measure_ends_its_run_and_keeps_what_had_passed() {
    let scenario = "format: 2\ntitle: A\ncases:
  - {name: quick, steps: [expect: ns != '']}
  - {name: slow, steps: [sleep: 4m, expect: ns != '']}";
    let folder = Folder::with(&[("scenarios/a/scenario.yaml", scenario), ("docs/scenarios/README.md", "")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubelore"));
    command.args(["measure", "--k8s", "1.34"]).current_dir(&folder.0).stdout(Stdio::piped());
    let mut measure = command.spawn().unwrap();
    let mut lines = BufReader::new(measure.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("PASS")));
    kill_process(Pid::from_child(&measure), Signal::TERM).unwrap();
    assert!(lines.all(|line| !line.starts_with("PASS")));
    assert_eq!(measure.wait().unwrap().code(), Some(130));
    assert!(folder.kubelore("measure --k8s 1.34 --no-run").stderr.contains("1.34: 1 case due"));
}
