//! Runs programs, and shows a failed one so that it can be pasted.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::model::shorten;

/// Makes this program a helper, so no child inherits it.
pub const JOB_VARIABLE: &str = "KUBELORE_HELPER";

/// Git tells a hook by these where its repository is. A program that runs Git for another, as kustomize does for a
/// remote base, would write into that one. `GIT_CONFIG_COUNT` stays: it is the user's own, and may hold a login.
const OF_A_REPOSITORY: [&str; 17] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NAMESPACE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// What becomes of a program when nobody waits for it any more: its future was dropped, or kubelore died.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orphan {
    /// It finishes. An engine that is stopped half-way leaves things that have no name yet.
    #[default]
    Finishes,
    /// It is killed, and the engine commands that it had started finish.
    Dies,
    /// It is asked to end, and so is all that it started.
    DiesWithChildren,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ended(ExitStatus),
    TimedOut,
    Overflowed,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub status: Status,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// From the bytes of stdout and of stderr.
    pub fn of(status: Status, printed: &[Vec<u8>; 2]) -> Self {
        let [stdout, stderr] = printed.each_ref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self { status, stdout, stderr }
    }

    /// `None` unless it exited by itself.
    pub fn code(&self) -> Option<i32> {
        if let Status::Ended(status) = self.status { status.code() } else { None }
    }

    pub fn failed(&self) -> bool {
        self.code().is_some_and(|code| code != 0)
    }
}

/// A command line. It runs in a process group of its own, out of reach of the terminal's Ctrl-C.
#[derive(Debug, Default)]
pub struct Exec {
    words: Vec<OsString>,
    env: Vec<(String, OsString)>,
    unset: Vec<OsString>,
    dir: Option<PathBuf>,
    stdout: Option<File>,
    limit: Duration,
    orphan: Orphan,
    groups: Option<PathBuf>,
}

impl Exec {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { limit: Duration::from_mins(2), ..Self::default() }.arg(program)
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.words.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn without_env(self, names: impl Iterator<Item = OsString>) -> Self {
        Self { unset: names.collect(), ..self }
    }

    pub fn dir(self, dir: &Path) -> Self {
        Self { dir: Some(dir.to_owned()), ..self }
    }

    pub fn stdout(self, file: File) -> Self {
        Self { stdout: Some(file), ..self }
    }

    pub fn limit(self, limit: Duration, orphan: Orphan) -> Self {
        Self { limit, orphan, ..self }
    }

    /// For what pulls, pushes or builds an image.
    pub fn lengthy(self) -> Self {
        self.limit(Duration::from_mins(30), Orphan::DiesWithChildren)
    }

    /// Keeps a file in `dir`, named by the process group, for as long as it runs.
    pub fn noted_in(self, dir: PathBuf) -> Self {
        Self { groups: Some(dir), ..self }
    }

    /// Runs it to a good end, and returns what it printed, trimmed.
    pub async fn run(mut self) -> Result<String> {
        tracing::debug!("running {self}");
        let output = self.output().await.with_context(|| format!("cannot run `{self}`"))?;
        let Status::Ended(status) = output.status else {
            bail!("`{self}` did not end in {}", humantime::format_duration(self.limit))
        };
        let printed = || excerpt(&format!("{}\n{}", output.stdout, output.stderr));
        ensure!(status.success(), "this command failed ({status}):\n  $ {self}{}", printed());
        Ok(output.stdout.trim().to_owned())
    }

    /// Runs it to any end of its own. An error does not show the command, whose words may be secret.
    pub async fn ended(mut self) -> Result<Output> {
        let output = self.output().await?;
        let limit = humantime::format_duration(self.limit);
        if output.status == Status::TimedOut { bail!("it did not end in {limit}") } else { Ok(output) }
    }

    /// Runs it until it ends or its time is up.
    async fn output(&mut self) -> io::Result<Output> {
        let mut command = self.command();
        command.stdout(self.stdout.take().map_or_else(Stdio::piped, Stdio::from)).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let note = self.groups.as_ref().zip(child.id()).map(|(dir, group)| dir.join(group.to_string()));
        if let Some(note) = &note {
            File::create(note)
                .map_err(|error| io::Error::other(format!("cannot write {}: {error}", note.display())))?;
        }
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let (stdin, pipes) = (child.stdin.take(), (child.stdout.take(), child.stderr.take()));
        let whole = async {
            tokio::try_join!(read(pipes.0, &mut stdout), read(pipes.1, &mut stderr))?;
            child.wait().await
        };
        let status = match tokio::time::timeout(self.limit, whole).await {
            Ok(ended) => Status::Ended(ended?),
            Err(_) => Status::TimedOut,
        };
        if let Status::Ended(status) = status {
            if let Some(mut pipe) = stdin {
                // This sends the watcher of `command` home, unless it has gone.
                pipe.write_all(b"\n").await.ok();
            }
            // A program that failed may have left children at work, so its note stays.
            note.filter(|_| status.success()).map_or(Ok(()), std::fs::remove_file)?;
        }
        Ok(Output::of(status, &[stdout, stderr]))
    }

    pub fn command(&self) -> Command {
        let kill = match self.orphan {
            Orphan::Finishes => None,
            Orphan::Dies => Some("kill -s KILL $$"),
            Orphan::DiesWithChildren => Some("kill -s TERM 0"),
        };
        let mut command = Command::new(if kill.is_some() { "/bin/sh".as_ref() } else { &*self.words[0] });
        if let Some(kill) = kill {
            // A watcher reads a pipe that only this process holds open, so even SIGKILL reaches it, as an end of file.
            let script = format!(
                r#"exec 3<&0; (read -r _ <&3 || {kill}) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-"#
            );
            command.args(["-c", &script, "sh"]).args(&self.words).stdin(Stdio::piped());
        } else {
            command.args(&self.words[1..]).stdin(Stdio::null());
        }
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        OF_A_REPOSITORY.iter().for_each(|name| _ = command.env_remove(name));
        self.unset.iter().for_each(|name| _ = command.env_remove(name));
        command.env_remove(JOB_VARIABLE).envs(self.env.iter().cloned()).process_group(0);
        command
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    pipe.read_to_end(into).await.map(drop)
}

impl fmt::Display for Exec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.env {
            write!(f, "{name}={} ", shell_words::quote(&value.to_string_lossy()))?;
        }
        f.write_str(&shell_words::join(self.words.iter().map(|word| word.to_string_lossy())))
    }
}

/// The start and the end of some output, each line on a new, indented one. kind names the cause first, others last.
pub fn excerpt(output: &str) -> String {
    let lines = output.lines().map(str::trim_end).filter(|line| !line.is_empty());
    shorten::lines(lines, 10, 20).iter().map(|line| format!("\n  {line}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_failure_shows_the_command_and_its_output() {
        let exec = Exec::new("sh").args(["-c", "echo out; echo $WHY >&2; exit 4"]).env("WHY", "no room");
        insta::assert_snapshot!(exec.run().await.unwrap_err(), @r"
        this command failed (exit status: 4):
          $ WHY='no room' sh -c 'echo out; echo $WHY >&2; exit 4'
          out
          no room
        ");
    }

    #[tokio::test]
    async fn no_program_inherits_a_variable_that_git_calls_local() {
        let local = Exec::new("git").args(["rev-parse", "--local-env-vars"]).run().await.unwrap();
        let command = Exec::new("true").env("GIT_DIR", "chosen").command();
        let value = |name: &str| command.as_std().get_envs().find(|(own, _)| *own == name).map(|it| it.1);
        assert!(local.contains("GIT_INDEX_FILE"));
        for left in local.lines().filter(|name| value(name).is_none()) {
            assert_eq!(left, "GIT_CONFIG_COUNT");
        }
        assert_eq!(value("GIT_DIR"), Some(Some("chosen".as_ref())));
    }

    /// What a script prints from the moment that it is abandoned, until the last of its processes ends.
    async fn printed_when_abandoned(script: &str, orphan: Orphan) -> String {
        let exec = Exec::new("sh").args(["-c", script]).limit(Duration::MAX, orphan);
        let mut child = exec.command().stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        stdout.read_u8().await.unwrap();
        drop(child);
        let mut rest = String::new();
        stdout.read_to_string(&mut rest).await.unwrap();
        rest
    }

    #[tokio::test]
    async fn an_abandoned_program_dies_as_told() {
        let script = "(echo; sleep 2; echo child) & wait; echo parent";
        assert_eq!(printed_when_abandoned(script, Orphan::Dies).await, "child\n");
        assert_eq!(printed_when_abandoned(script, Orphan::DiesWithChildren).await, "");
    }
}
