//! `before-all` and `after-all`. The tests share a CRD, so they take turns.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::support::{PATIENCE, finish, is_alive, kubelore, run, text, until};

struct Log(TempDir, #[expect(dead_code)] MutexGuard<'static, ()>);

impl Log {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        Self(tempfile::tempdir().unwrap(), TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }

    fn path(&self, suffix: &str) -> PathBuf {
        self.0.path().join(format!("log{suffix}"))
    }

    fn run(&self, arguments: &[&str]) -> Command {
        let mut command = kubelore();
        command.arg("run").args(arguments).arg(format!("--set=log={}", self.path("").display()));
        command
    }

    /// Returns once its case waits.
    fn start_slow(&self) -> Child {
        let child =
            self.run(&["prepared-slow.yaml"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        until(PATIENCE, || std::fs::read(self.path(".case")).is_ok_and(|id| id.ends_with(b"\n")));
        child
    }

    #[track_caller]
    fn assert_nothing_is_left(&self, lines: &str) {
        assert_eq!(text(&self.path("")), lines);
        until(PATIENCE, || {
            [".pid", ".case"].iter().all(|it| !self.path(it).exists() || !is_alive(&self.path(it)))
        });
        run(&["unprepared.yaml"]).exited(0);
    }
}

#[test]
fn a_library_is_prepared_once_for_all_who_import_it() {
    let log = Log::new();
    let ran = finish(&mut log.run(&["prepared"])).exited(0);
    assert_eq!(ran.cases().len(), 3);
    log.assert_nothing_is_left("before\nafter\n");
}

#[test]
fn a_failed_before_all_is_told_once_and_after_all_still_runs() {
    let log = Log::new();
    let ran = finish(&mut log.run(&["prepared", "--set=fail=before"])).exited(3);
    ran.assert_reasons(
        &["a", "b", "c"].map(|case| (case, "error", "before-all failed: the script exited with 1")),
    );
    assert_eq!(ran.printed.matches("--> prepared/lib/sprockets.yaml").count(), 1, "{}", ran.printed);
    log.assert_nothing_is_left("before\nafter\n");
}

#[test]
fn a_failed_after_all_fails_the_run() {
    let log = Log::new();
    let ran = finish(&mut log.run(&["prepared/one.yaml::b", "--set=fail=after"])).exited(3);
    assert_eq!(ran.case("b")["outcome"], "passed");
    ran.assert_printed(&["after-all failed: the script exited with 1"]);
}

#[test]
#[ignore = "slow"]
fn a_controller_that_dies_fails_its_cases_and_its_finalizers_hold_nothing_up() {
    let log = Log::new();
    let child = log.start_slow();
    kill_process(Pid::from_raw(text(&log.path(".pid")).trim().parse().unwrap()).unwrap(), Signal::KILL)
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("the script ended early (signal: 9"));
    log.assert_nothing_is_left("before\nafter\n");
}

#[test]
fn programs_die_with_a_killed_run_and_the_next_removes_what_it_made() {
    let log = Log::new();
    let mut child = log.start_slow();
    child.kill().and_then(|()| child.wait()).unwrap();
    log.assert_nothing_is_left("before\n");
}

#[test]
#[ignore = "slow"]
fn after_all_runs_after_a_signal() {
    let log = Log::new();
    let mut child = log.start_slow();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    log.assert_nothing_is_left("before\nafter\n");
}

#[test]
fn a_later_run_plays_its_own_before_all() {
    const SCENARIO: &str = "format: 2\ntitle: A\nvars: {gate: ''}
before-all: [{command: sh main.sh, as: began}]
cases:
- {name: greets, steps: [expect: began.stdout.trim() == 'hello']}
- name: holds
  steps: [{script: ': >$GATE; while [ -f $GATE ]; do sleep 0.1; done', env: {GATE: '${{ gate }}'}, within: 8m}]";
    let (log, dir) = (Log::new(), tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| std::fs::write(dir.path().join(name), text).unwrap();
    write("a.yaml", SCENARIO);
    // No step names it, and it is outside the scenario's project.
    let module = log.path(".module");
    write("main.sh", &format!("cat {}", module.display()));
    std::fs::write(&module, "hello").unwrap();
    let start = |case: &str| {
        let (mut command, output) = (kubelore(), std::fs::File::create(log.path(case)).unwrap());
        command
            .current_dir(dir.path())
            .env_remove("NEXTEST_RUN_ID")
            .env_remove("NEXTEST")
            .args(["run", &format!("a.yaml::{case}")]);
        command.arg(format!("--set=gate={}", log.path(".gate").display()));
        command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap()
    };
    let mut first = start("holds");
    until(PATIENCE, || log.path(".gate").exists());
    std::fs::write(&module, "broken").unwrap();
    let mut second = start("greets");
    until(PATIENCE, || {
        text(&log.path("greets")).contains("waiting until another run")
            || second.try_wait().unwrap().is_some()
    });
    std::fs::remove_file(log.path(".gate")).unwrap();
    assert_eq!([first.wait().unwrap().code(), second.wait().unwrap().code()], [Some(0), Some(1)]);
}
