//! A program that a scenario names: bounded in time and output, and killed with all that it starts.

use std::io;
use std::os::fd::AsFd;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::Signal;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdout};

use super::group::Group;
use super::process::{Exec, Output, Status};

/// For each of stdout and stderr.
pub const OUTPUT_LIMIT: usize = 4 << 20;
/// The most that a pipe can hold.
const PIPE: usize = 1 << 20;
const CHUNK: usize = 64 << 10;

pub struct Program {
    child: Child,
    group: Group,
    /// Each until its end.
    pipes: (Option<ChildStdout>, Option<ChildStderr>),
    /// What has been read of stdout and of stderr.
    pub printed: [Vec<u8>; 2],
}

impl Program {
    pub fn start(exec: &Exec, input: Option<&str>) -> io::Result<Self> {
        let (group, mut command) = (Group::new()?, exec.command());
        command.stdin(input.map_or_else(Stdio::null, |_| Stdio::piped()));
        let mut child = group.add(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        if let Some((mut pipe, input)) = child.stdin.take().zip(input.map(str::to_owned)) {
            // A program need not read its input.
            tokio::spawn(async move { pipe.write_all(input.as_bytes()).await.ok() });
        }
        let pipes = (child.stdout.take(), child.stderr.take());
        Ok(Self { child, group, pipes, printed: Default::default() })
    }

    /// Waits for more output, or for the program's own end: a child that it leaves may keep the pipes open.
    pub async fn advance(&mut self) -> io::Result<Option<ExitStatus>> {
        let ([stdout, stderr], pipes) = (&mut self.printed, &mut self.pipes);
        tokio::select! {
            read = read(&mut pipes.0, stdout) => read.map(|()| None),
            read = read(&mut pipes.1, stderr) => read.map(|()| None),
            status = self.child.wait() => {
                read_waiting(&pipes.0, stdout);
                read_waiting(&pipes.1, stderr);
                status.map(Some)
            }
        }
    }

    /// Runs it until it ends, its time is up, or it has printed too much. Returns too what it has left running.
    pub async fn finish(mut self, limit: Duration) -> io::Result<(Output, Option<Group>)> {
        let whole = async {
            loop {
                let ended = self.advance().await?;
                if self.printed.iter().any(|bytes| bytes.len() > OUTPUT_LIMIT) {
                    return io::Result::Ok(Status::Overflowed);
                } else if let Some(status) = ended {
                    return Ok(Status::Ended(status));
                }
            }
        };
        let status = tokio::time::timeout(limit, whole).await.unwrap_or(Ok(Status::TimedOut))?;
        let output = Output::of(status, &self.printed);
        if !matches!(status, Status::Ended(_)) {
            return self.kill().await.map(|()| (output, None));
        }
        discard(self.pipes.0);
        discard(self.pipes.1);
        Ok((output, self.group.unless_empty().await))
    }

    pub fn ask_to_end(&self) {
        self.group.signal(Signal::TERM);
    }

    pub async fn kill(mut self) -> io::Result<()> {
        drop(self.group);
        // It may have left the group.
        self.child.kill().await
    }
}

async fn read(pipe: &mut Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> io::Result<()> {
    let Some(open) = pipe else { return std::future::pending().await };
    into.reserve(CHUNK);
    if open.read_buf(into).await? == 0 {
        *pipe = None;
    }
    Ok(())
}

/// What is in the pipe now. tokio's pipes never block.
fn read_waiting(pipe: &Option<impl AsFd>, into: &mut Vec<u8>) {
    let (Some(pipe), most) = (pipe, into.len() + PIPE) else { return };
    let mut chunk = vec![0; CHUNK];
    while into.len() < most
        && let Ok(length @ 1..) = rustix::io::read(pipe, &mut chunk[..])
    {
        into.extend(&chunk[..length]);
    }
}

/// A child that is still at work would die of a pipe that nobody reads.
fn discard(pipe: Option<impl AsyncRead + Unpin + Send + 'static>) {
    if let Some(mut pipe) = pipe {
        tokio::spawn(async move { tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await.ok() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn sh(script: &str, stdin: Option<&str>, limit: Duration) -> (Output, Option<Group>) {
        Program::start(&Exec::new("sh").args(["-c", script]), stdin).unwrap().finish(limit).await.unwrap()
    }

    #[tokio::test]
    async fn input_larger_than_a_pipe_comes_back_whole() {
        let text = "x".repeat(1 << 20);
        let (output, left) = sh("cat; echo no >&2; exit 3", Some(&text), Duration::MAX).await;
        assert_eq!((output.code(), output.stdout == text, &*output.stderr), (Some(3), true, "no\n"));
        assert!(left.is_none());
    }

    #[tokio::test]
    async fn endless_output_and_endless_waiting_are_cut_short() {
        assert_eq!(sh("yes", None, Duration::MAX).await.0.status, Status::Overflowed);
        let (waiting, _) = sh("sleep 600 & wait", None, Duration::from_millis(50)).await;
        assert!(waiting.status == Status::TimedOut && !waiting.failed());
    }

    #[tokio::test]
    async fn a_child_that_is_left_running_lives_as_long_as_its_group() {
        let dir = tempfile::tempdir().unwrap();
        let fifo = dir.path().join("fifo").display().to_string();
        let script = format!("mkfifo {fifo}; (echo alive; exec sleep 600) > {fifo} & echo done");
        let (output, left) = sh(&script, None, Duration::MAX).await;
        assert_eq!((output.code(), &*output.stdout), (Some(0), "done\n"));
        let mut fifo = tokio::fs::File::open(fifo).await.unwrap();
        assert_eq!(fifo.read_u8().await.unwrap(), b'a');
        drop(left.unwrap());
        let mut rest = String::new();
        fifo.read_to_string(&mut rest).await.unwrap();
        assert_eq!(rest, "live\n");
    }
}
