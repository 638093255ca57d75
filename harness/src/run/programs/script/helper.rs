//! Marks a text that is known only once the script runs: one for another shell, for `eval`, or in a sourced file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use regex::{Captures, regex};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::signal::unix::{SignalKind, signal};

use super::found::{Found, add_notes};
use super::handover::{Handover, Target, without_notes};
use super::intent::names;
use super::marks::{self, Origin};
use super::sites::{Kind, Site, is_client};
use crate::host::{helper, home};
use crate::spec::script::Source;

/// Its arguments are what to do, the number of the command that asks, and that command's own words.
pub async fn serve(dir: &Path) -> Result<()> {
    let arguments = helper::arguments()?;
    let texts: Vec<String> = arguments.iter().map(|it| it.to_string_lossy().into_owned()).collect();
    let [task, number, words @ ..] = &texts[..] else { bail!("a mark lacks its number") };
    let caller = Caller { dir, number: number.parse()? };
    let answer = match &**task {
        "eval" => caller.mark(&words.join(" "), Origin::Eval),
        "source" => caller.copy(words.first().context("there is no file to read")?),
        _ => return caller.run(&arguments[2..], words).await,
    };
    // Its exit code is lost in a substitution, and so the shell is to run nothing.
    let answer = answer
        .or_else(|error| caller.object(&format!("cannot be run: {error:#}")).map(|()| String::new()))?;
    let mut stdout = io::stdout();
    Ok(stdout.write_all(answer.as_bytes()).and_then(|()| stdout.flush())?)
}

struct Caller<'a> {
    dir: &'a Path,
    number: usize,
}

impl Caller<'_> {
    /// One that cannot be read stays as it is, for the shell to explain.
    fn mark(&self, text: &str, origin: Origin) -> Result<String> {
        self.marked(text, origin)?.or_else(|message| {
            self.object(&format!("has a text that cannot be read: {message}")).map(|()| text.to_owned())
        })
    }

    fn marked(&self, text: &str, origin: Origin) -> Result<Result<String, String>> {
        let (mut found, _lock) = Found::open(self.dir)?;
        if let Some((.., marked)) = found.marked.iter().find(|it| (it.0, &*it.1) == (self.number, text)) {
            return Ok(Ok(marked.clone()));
        }
        let marked = marks::mark(text, origin, Some(self.number), &mut found).map_err(|error| error.message);
        found.marked.extend(marked.clone().map(|marked| (self.number, text.to_owned(), marked)));
        found.save().map(|()| marked)
    }

    /// Notes that the command cannot be judged.
    fn object(&self, reason: &str) -> Result<()> {
        let (mut found, _lock) = Found::open(self.dir)?;
        let site = Site {
            kind: Kind::Unjudged(reason.to_owned()),
            parent: Some(self.number),
            ..found.sites[self.number].clone()
        };
        add_notes(self.dir, &format!("{} 1\n", found.sites.len()))?;
        found.sites.push(site);
        found.save()
    }

    /// The name of a marked copy of the file that `.` would read.
    fn copy(&self, name: &str) -> Result<String> {
        let folders = std::env::var_os("PATH").filter(|_| !name.contains('/')).unwrap_or_default();
        let on_path = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|it| it.is_file());
        let path: PathBuf = on_path.unwrap_or_else(|| name.into());
        let Ok(written) = std::fs::read_to_string(&path) else { return Ok(name.to_owned()) };
        let (text, origin) = (with_own_path(&written, &path), Origin::File(&home::file_name(&path)));
        // Such as the script that activates a tool, in a dialect that only its shell reads.
        let marked = match names(&written).any(is_client) {
            true => self.mark(&text, origin)?,
            false => self.marked(&text, origin)?.unwrap_or(text),
        };
        let mut copy = tempfile::Builder::new().suffix(".sh").tempfile_in(self.dir)?;
        copy.write_all(marked.as_bytes())?;
        Ok(copy.keep()?.1.to_string_lossy().into_owned())
    }

    /// Becomes the command of these words, which are also given as `texts`.
    async fn run(&self, words: &[OsString], texts: &[String]) -> Result<()> {
        let (mut words, handover) = (words.to_vec(), Handover::of(texts));
        let mut input: Option<File> = None;
        if let Some(handover) = &handover {
            let text = match handover.source {
                Some(Source::Argument(index)) => texts[index].clone(),
                Some(Source::Input) => {
                    io::read_to_string(io::stdin()).context("cannot read the shell's input")?
                }
                None => String::new(),
            };
            handover.objection(texts, &text).map_or(Ok(()), |reason| self.object(reason))?;
            let marked =
                Origin::of(handover.target, &text).map(|origin| self.mark(&text, origin)).transpose()?;
            match (handover.source, marked) {
                (Some(Source::Argument(index)), Some(marked)) => words[index] = marked.into(),
                (Some(Source::Input), marked) => {
                    let file = input.insert(tempfile::tempfile_in(self.dir)?);
                    file.write_all(marked.unwrap_or(text).as_bytes()).and_then(|()| file.rewind())?;
                }
                _ => {}
            }
        }
        let mut command = Command::new(words.first().context("there is no command")?);
        command
            .args(&words[1..])
            .env_remove(helper::VARIABLE)
            .stdin(input.map_or_else(Stdio::inherit, Stdio::from));
        let ended = match handover.map(|it| it.target) {
            Some(Target::Container) => self.relay(command).await,
            _ => Err(command.exec()),
        };
        // As a shell tells of a program that it cannot start.
        std::process::exit(ended.inspect_err(|error| eprintln!("{}: {error}", texts[0])).unwrap_or(127))
    }

    /// Runs kubectl, and takes the container's notes from its errors. Returns its code.
    async fn relay(&self, command: Command) -> io::Result<i32> {
        let mut ending = signal(SignalKind::terminate())?;
        let mut child =
            tokio::process::Command::from(command).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
        let mut errors = BufReader::new(child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let whole = async {
            let mut line: Vec<u8> = Vec::new();
            while errors.read_until(b'\n', &mut line).await? > 0 {
                let (own, notes) = without_notes(&std::mem::take(&mut line));
                add_notes(self.dir, &notes)?;
                // Its reader may have read enough.
                io::stderr().write_all(&own).ok();
            }
            child.wait().await
        };
        tokio::select! {
            status = whole => status.map(|it| it.code().unwrap_or_else(|| 128 + it.signal().unwrap_or_default())),
            _ = ending.recv() => Ok(128 + SignalKind::terminate().as_raw_value()),
        }
    }
}

/// The text with a variable in place of `BASH_SOURCE`, which would name the copy.
fn with_own_path(text: &str, path: &Path) -> String {
    let own = regex!(r"BASH_SOURCE\b(\[[^\]]*\])?");
    let path = path.to_string_lossy();
    let name = format!("_kubelore_source_{}", home::short_hash(&*path));
    let replace = |found: &Captures| match found.get(1).map(|it| it.as_str()) {
        None | Some("[0]") => name.clone(),
        Some(_) => found[0].to_owned(),
    };
    format!("{name}={}; {}", shell_words::quote(&path), own.replace_all(text, replace))
}
