//! A kubelore with a home of its own, and the real engine beside it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::running::{Ended, Running};

/// Only a hang reaches it.
const PATIENCE: Duration = Duration::from_mins(10);
const USERS_KUBECONFIG: &str = "apiVersion: v1\nkind: Config\n# The user's own.\n";

pub struct Machine {
    home: TempDir,
    /// `docker` or `podman`.
    pub engine: String,
    containers_conf: Option<String>,
    pub kind: PathBuf,
    /// The node image of the default version.
    pub image: String,
    /// Every name that the ledger was seen to hold.
    pub names: RefCell<BTreeSet<String>>,
    pub(super) unused_volumes: Vec<String>,
    /// One test at a time, also where each has its own process.
    _turn: File,
}

pub fn fixture(path: &str) -> String {
    format!("{}/harness/tests/cluster/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// What a command prints. It must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

pub fn children(dir: impl AsRef<Path>) -> Vec<PathBuf> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Machine {
    pub fn new() -> Self {
        let turn = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/cluster-tests.lock")).unwrap();
        turn.lock().unwrap();
        let mut machine = Self {
            home: tempfile::tempdir().unwrap(),
            engine: String::new(),
            containers_conf: None,
            kind: PathBuf::new(),
            image: String::new(),
            names: RefCell::default(),
            unused_volumes: Vec::new(),
            _turn: turn,
        };
        fs::create_dir(machine.path("tmp")).unwrap();
        fs::write(machine.path("users-kubeconfig"), USERS_KUBECONFIG).unwrap();
        let findings = machine.run(&["doctor"]).succeeded();
        let finding = |subject| findings.lines().find_map(|line| line.split_once(subject)).unwrap().1;
        let engine = finding(" engine ");
        machine.kind = finding(" kind ").split_once('(').unwrap().1.trim_end_matches(')').into();
        machine.engine = engine.split_whitespace().next().unwrap().to_owned();
        machine.containers_conf = engine.split_once("settings in ").map(|(_, path)| path.to_owned());
        machine.image = machine.run(&["images", "build"]).succeeded();
        machine.unused_volumes = machine.unused_volumes();
        machine.names.take();
        machine
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn entries(&self) -> Vec<PathBuf> {
        children(self.path("state/clusters"))
    }

    /// A program with this home, and with none of the caller's choices but the engine.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("KUBELORE_")) {
            if name != "KUBELORE_ENGINE" {
                command.env_remove(name);
            }
        }
        command
            .env("KUBELORE_HOME", self.home.path())
            .env("KUBELORE_IMAGES", "packages")
            .env("KUBECONFIG", self.path("users-kubeconfig"))
            .env("TMPDIR", self.path("tmp"));
        command
    }

    pub fn kubelore(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_kubelore"));
        command.args(args);
        command
    }

    pub fn start(&self, args: &[&str]) -> Running<'_> {
        self.spawn(&mut self.kubelore(args))
    }

    /// Runs a scenario of these tests on one worker, for a [`Self::report`].
    pub fn start_scenario(&self, name: &str) -> Running<'_> {
        let (scenario, report) = (fixture(&format!("scenarios/{name}.yaml")), self.path("report.json"));
        fs::remove_file(&report).ok();
        self.start(&["run", "--workers=1", &scenario, "--json", report.to_str().unwrap()])
    }

    pub fn report(&self) -> Value {
        let text = fs::read(self.path("report.json")).unwrap();
        serde_json::from_slice::<Value>(&text).unwrap()["runs"][0].take()
    }

    pub fn run(&self, args: &[&str]) -> Ended {
        self.start(args).wait()
    }

    /// The engine, or a program that calls it.
    pub fn engine_caller(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.envs(self.containers_conf.iter().map(|path| ("CONTAINERS_CONF", path)));
        command
    }

    #[track_caller]
    pub fn ask(&self, args: &[&str]) -> Vec<String> {
        output(self.engine_caller(&self.engine).args(args)).lines().map(str::to_owned).collect()
    }

    /// The lines of an engine's listing that name something of this home.
    pub fn own(&self, args: &[&str]) -> Vec<String> {
        let mut lines = self.ask(args);
        lines.retain(|line| self.names.borrow().iter().any(|name| line.contains(name)));
        lines
    }

    pub fn containers(&self, status: &str) -> Vec<String> {
        self.own(&["ps", "--all", &format!("--filter=status={status}"), "--format={{.Names}}"])
    }

    #[track_caller]
    pub fn assert_users_kubeconfig_unchanged(&self) {
        assert_eq!(fs::read_to_string(self.path("users-kubeconfig")).unwrap(), USERS_KUBECONFIG);
    }

    #[track_caller]
    pub fn until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let names = self.entries().into_iter().filter_map(|dir| Some(dir.file_name()?.to_str()?.into()));
            self.names.borrow_mut().extend(names);
            if holds() {
                return;
            }
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // After a failed test. There is nobody to tell if this fails too.
        self.kubelore(&["cluster", "down"]).output().ok();
    }
}
