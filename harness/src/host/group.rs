//! Process groups that do not outlive kubelore, however it ends.

use std::io;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use tokio::process::{Child, Command};

/// Its input is a pipe that only this process holds open, so even SIGKILL reaches it, as an end of file.
const WATCHER: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

/// It is killed when this is dropped.
pub struct Group {
    id: Pid,
    /// A member, so the id is given to nobody else before this has been waited for.
    watcher: Child,
}

impl Group {
    pub fn new() -> io::Result<Self> {
        let watcher = watcher(0)?;
        let id = watcher.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        Ok(Self { id: id.ok_or_else(|| io::Error::other("a new process has no id"))?, watcher })
    }

    pub fn add(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.id.as_raw_pid()).spawn()
    }

    pub fn signal(&self, signal: Signal) {
        if self.watcher.id().is_some() {
            // It fails only if nobody is left.
            kill_process_group(self.id, signal).ok();
        }
    }

    /// `None` if no program is left in it.
    pub async fn unless_empty(mut self) -> Option<Self> {
        self.watcher.kill().await.ok()?;
        test_kill_process_group(self.id).ok()?;
        self.watcher = watcher(self.id.as_raw_pid()).ok()?;
        Some(self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

fn watcher(group: i32) -> io::Result<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", WATCHER]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(group).spawn()
}
