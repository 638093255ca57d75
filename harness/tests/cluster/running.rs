//! A kubelore process, from its start to what it printed.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::machine::Machine;

/// What the manual promises between a signal and the exit.
const WIND_DOWN: Duration = Duration::from_secs(15);

/// A kubelore that is still at work.
pub struct Running<'a> {
    machine: &'a Machine,
    child: Child,
    output: [tempfile::NamedTempFile; 2],
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Machine {
    pub fn spawn(&self, command: &mut Command) -> Running<'_> {
        let output = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        let [stdout, stderr] = output.each_ref().map(|file| file.reopen().unwrap());
        let child = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap();
        Running { machine: self, child, output }
    }
}

impl Running<'_> {
    #[track_caller]
    pub fn until_printed(&mut self, text: &str) {
        let stdout = self.output[0].path().to_owned();
        self.until(text, || fs::read_to_string(&stdout).unwrap().contains(text));
    }

    /// Waits for something that must happen while it runs.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn() -> bool) {
        self.machine.until(what, || {
            let ended = self.child.try_wait().unwrap();
            assert!(ended.is_none(), "it ended before {what}: {:?}", self.printed());
            holds()
        });
    }

    pub fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn signal(self, signal: Signal) -> Ended {
        self.send(signal);
        self.wait()
    }

    /// Sends a signal that it can catch, and sees it end as promised.
    #[track_caller]
    pub fn interrupt(self, signal: Signal) -> Ended {
        let sent = Instant::now();
        let ended = self.signal(signal);
        ended.assert(130, "");
        assert!(sent.elapsed() < WIND_DOWN, "it ended {:?} after {signal:?}", sent.elapsed());
        ended
    }

    pub fn wait(mut self) -> Ended {
        self.machine.until("kubelore to end", || self.child.try_wait().unwrap().is_some());
        let [stdout, stderr] = self.printed();
        Ended { code: self.child.wait().unwrap().code(), stdout, stderr }
    }

    fn printed(&self) -> [String; 2] {
        self.output.each_ref().map(|file| fs::read_to_string(file).unwrap().trim().to_owned())
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Ended {
    /// Its standard output.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn assert(&self, code: i32, text: &str) {
        let printed = format!("{}\n{}", self.stdout, self.stderr);
        assert_eq!(self.code, Some(code), "{printed}");
        assert!(printed.contains(text), "`{text}` is not in:\n{printed}");
    }
}
