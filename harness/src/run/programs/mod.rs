//! kubectl and the user's own programs, cut off from the user's Kubernetes configuration.

mod background;
mod script;
pub mod usage;

use std::ffi::OsString;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use serde_json::Value as Json;
use tempfile::TempDir;

pub use self::background::{Background, Backgrounds, Log, Printed};
pub use self::script::{Expected, Facts, REMARK, mark_for_a_script};
use self::script::{Found, Marked};
use crate::cluster::{Client, Cluster};
use crate::host::group::Group;
use crate::host::process::{Exec, Output};
use crate::host::program::Program as Running;
use crate::host::{self, home};
use crate::spec::script::{Source, interpreter, is_for_a_shell};
use crate::spec::{Arguments, Place, Program};

/// A controller writes an object a few times after a change, not without end.
pub const WRITE_RACES: u32 = 10;
const KUBECONFIG: &str = "kubeconfig";
/// The starts of the variables that lead a client to another cluster or namespace, or make it take itself for a pod.
const UNWANTED: [&str; 8] = [
    "KUBECTL_",
    "KUBE_",
    "KUBERNETES_",
    "POD_NAMESPACE",
    "HELM_KUBE",
    "HELM_NAMESPACE",
    "KUBELORE_KUBECONFIG",
    "KUBELORE_CONTEXT",
];

/// Runs programs for one namespace. What they leave running is killed when this is dropped.
pub struct Programs {
    namespace: String,
    kubectl: Mutex<PathBuf>,
    /// Has the kubeconfig, and a `bin` with nothing but kubectl in it.
    dir: TempDir,
    _lock: File,
    cache: PathBuf,
    /// The API server's host and port.
    server: String,
    left_running: Mutex<Vec<Group>>,
    /// The scripts that have passed, and have started jobs; each with the time that its step may take.
    with_jobs: Mutex<Vec<(Marked, Place, Duration)>>,
    pub backgrounds: Backgrounds,
}

/// A command with its expressions filled in.
pub struct Invocation<'a> {
    pub program: &'a Program,
    pub arguments: Arguments,
    pub env: Vec<(&'a str, String)>,
    pub stdin: Option<String>,
    pub folder: PathBuf,
    /// Its kubeconfig names `default`, and not the case's namespace.
    pub is_in_default: bool,
    /// A failure that its shell passes over fails it.
    pub is_strict: bool,
    pub place: &'a Place,
    pub facts: Facts,
}

impl Invocation<'_> {
    pub fn is_kubectl(&self) -> bool {
        *self.program == Program::Kubectl
    }

    /// For messages.
    pub fn name(&self) -> &str {
        match self.program {
            Program::Kubectl => "kubectl",
            Program::Named => &self.arguments.0[0],
            Program::Script(_) | Program::Plain(_) => "the script",
        }
    }

    /// The text that it gives to a shell, with marks that keep their notes under `parent`.
    fn marked(&self, parent: &Path) -> Result<Option<Marked>> {
        let env = self.env.iter().map(|(name, _)| (*name).to_owned()).collect();
        let found = Found { folder: self.folder.clone(), env, facts: self.facts, ..Found::default() };
        match self.program {
            Program::Script(text) if self.is_strict && is_for_a_shell(text) => {
                Marked::of_script(text, found, parent).map(Some)
            }
            Program::Named | Program::Kubectl if self.is_strict => {
                Marked::of_command(&self.words(), self.stdin.as_deref(), found, parent)
            }
            _ => Ok(None),
        }
    }

    /// Those of a `kubectl` or a `command`, from the program on.
    fn words(&self) -> Vec<String> {
        self.is_kubectl().then(|| "kubectl".to_owned()).into_iter().chain(self.arguments.0.clone()).collect()
    }

    pub fn is_plugin(&self) -> bool {
        self.is_kubectl() && self.arguments.plugins().iter().any(|name| which::which(name).is_ok())
    }
}

impl Programs {
    /// The namespace goes in the kubeconfig: as a flag it would clash with a manifest that names another.
    pub fn new(cluster: &Cluster, kubectl: &Client, namespace: &str, token: Option<&str>) -> Result<Self> {
        let (shared, state) = (&cluster.kubeconfig, cluster.state_dir());
        let text =
            std::fs::read_to_string(shared).with_context(|| format!("cannot read {}", shared.display()))?;
        let mut config: Json =
            serde_saphyr::from_str(&text).ok().context("the cluster's kubeconfig is damaged")?;
        if let Some(token) = token {
            config["users"][0]["user"] = serde_json::json!({"token": token});
        }
        let url = config["clusters"][0]["cluster"]["server"].as_str().unwrap_or_default();
        let (dir, lock) = own_folder(&state.join("programs"), namespace)
            .with_context(|| format!("cannot write in {}", state.display()))?;
        let programs = Self {
            namespace: namespace.to_owned(),
            kubectl: Mutex::default(),
            dir,
            _lock: lock,
            cache: state.join("kubectl-cache"),
            server: url.split('/').nth(2).unwrap_or(url).to_owned(),
            left_running: Mutex::default(),
            with_jobs: Mutex::default(),
            backgrounds: Backgrounds::default(),
        };
        for (namespace, extension) in [(namespace, ""), ("default", "default")] {
            for entry in config["contexts"].as_array_mut().into_iter().flatten() {
                entry["context"]["namespace"] = namespace.into();
            }
            home::write_private(&programs.kubeconfig().with_extension(extension), config.to_string())?;
        }
        programs.switch_to(&kubectl.program).map(|()| programs)
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.path().join(KUBECONFIG)
    }

    pub fn switch_to(&self, kubectl: &Path) -> Result<()> {
        let (bin, new) = (self.dir.path().join("bin"), self.dir.path().join("kubectl"));
        let kubectl = std::path::absolute(kubectl)?;
        home::private_dir(&bin)?;
        let linked = std::os::unix::fs::symlink(&kubectl, &new)
            .and_then(|()| std::fs::rename(&new, bin.join("kubectl")));
        *self.kubectl.lock() = kubectl;
        linked.with_context(|| format!("cannot write in {}", bin.display()))
    }

    /// kubectl trusts what it has discovered for hours, so that is dropped whenever the cluster's types have changed.
    pub fn forget_old_types(&self, fingerprint: &str) -> Result<()> {
        let (note, now) = (self.cache.join("types"), home::short_hash(fingerprint));
        if std::fs::read_to_string(&note).is_ok_and(|then| then == now) {
            return Ok(());
        }
        home::private_dir(&self.cache)?;
        // In one move, since another kubectl may be writing there. It fails if there is nothing to move.
        let old = tempfile::tempdir_in(&self.cache)?;
        std::fs::rename(self.cache.join("discovery"), old.path().join("discovery")).ok();
        home::write_private(&note, now)
    }

    /// Runs it once; again only for a lost write race that is not `expected`. Returns how often, too.
    pub async fn run(
        &self,
        invocation: &Invocation<'_>,
        limit: Duration,
        expected: impl Fn(&Output) -> bool,
    ) -> Result<(Output, u32)> {
        let (started, mut runs) = (Instant::now(), 0);
        loop {
            runs += 1;
            let marked = invocation.marked(self.dir.path())?;
            let running: Running = self.start_marked(invocation, marked.as_ref())?;
            let (mut output, group) = running.finish(limit.saturating_sub(started.elapsed())).await?;
            if let Some(marked) = marked {
                output = marked.review(output, |line| self.is_about_server(line))?;
                if output.code() == Some(0) && marked.has_jobs() {
                    self.with_jobs.lock().push((marked, invocation.place.clone(), limit));
                }
            }
            self.left_running.lock().extend(group);
            let lost = output.failed()
                && invocation.is_kubectl()
                && invocation.arguments.overwrites()
                && output.stderr.contains("the object has been modified");
            if !lost || expected(&output) || runs == WRITE_RACES {
                return Ok((output, runs));
            }
        }
    }

    /// After the last step: what is wrong with a job that a script has left running, and that script's place.
    pub async fn late_failure(&self) -> Result<Option<(String, Place)>> {
        const ENDLESS: &str =
            "a job that it has left running does not end; `wait` for it, or write `|| true`";
        let scripts: Vec<(Marked, Place, Duration)> = std::mem::take(&mut self.with_jobs.lock());
        for (marked, place, limit) in scripts {
            let judged = tokio::time::timeout(limit, marked.late_failure()).await;
            if let Some(reason) = judged.unwrap_or_else(|_| Ok(Some(ENDLESS.into())))? {
                return Ok(Some((reason, place)));
            }
        }
        Ok(None)
    }

    pub fn start(&self, invocation: &Invocation) -> Result<Running> {
        self.start_marked(invocation, None)
    }

    fn start_marked(&self, invocation: &Invocation, marked: Option<&Marked>) -> Result<Running> {
        let Invocation { arguments, folder, .. } = invocation;
        let (mut words, mut stdin) = (invocation.words(), invocation.stdin.as_deref());
        match marked.and_then(|marked| Some((&marked.text, marked.source?))) {
            Some((text, Source::Argument(index))) => words[index].clone_from(text),
            Some((text, Source::Input)) => stdin = Some(text),
            None => {}
        }
        let command = match invocation.program {
            Program::Kubectl => {
                // kubectl takes a word that it does not know for a plugin's name, and no flag may come before that.
                let (verb, rest) = words[1..].split_at(usize::from(!arguments.plugins().is_empty()));
                // Old clients lack the variable.
                let cache = (!invocation.is_plugin()).then(|| flag("--cache-dir=", &self.cache));
                Exec::new(&*self.kubectl.lock()).args(verb).args(cache).args(rest)
            }
            Program::Named => of_words(&words.iter().map(String::as_str).collect::<Vec<_>>(), folder),
            Program::Script(text) if is_for_a_shell(text) => {
                let program = marked.map_or(text, |marked| &marked.text);
                of_words(&interpreter(text), folder).args(["-e", "-u", "-c", "--", program, "sh"])
            }
            Program::Script(text) => {
                let file = self.dir.path().join(format!("script-{}", home::short_hash(text)));
                home::write_private(&file, text.trim_start())?;
                // Its pipes are sockets, so marks could not tell a failure from a reader that has gone.
                let is_ksh = interpreter(text).iter().any(|word| word.ends_with("ksh"));
                of_words(&interpreter(text), folder).args(is_ksh.then_some("-eu")).arg(file)
            }
            Program::Plain(text) => Exec::new("/bin/sh").args(["-c", "--", text, "sh"]),
        };
        let names = std::env::vars_os().map(|(name, _)| name);
        let unwanted =
            names.filter(|name| UNWANTED.iter().any(|start| name.to_string_lossy().starts_with(start)));
        let path: OsString = host::variable("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        let path = std::env::join_paths(
            [self.dir.path().join("bin")].into_iter().chain(std::env::split_paths(&path)),
        )?;
        let extension = if invocation.is_in_default { "default" } else { "" };
        let command = (command.without_env(unwanted).dir(folder))
            .env("PATH", path)
            .env("KUBECONFIG", self.kubeconfig().with_extension(extension))
            .env("NAMESPACE", &self.namespace)
            .env("KUBERC", "off")
            .env("KUBECACHEDIR", &self.cache);
        let command = invocation.env.iter().fold(command, |command, (name, value)| command.env(name, value));
        let name = invocation.name();
        Running::start(&command, stdin).map_err(|error| match invocation.program {
            Program::Named if error.kind() == ErrorKind::NotFound && !name.contains('/') => {
                anyhow!("cannot run {name}: it is not on the PATH")
            }
            Program::Script(text) => anyhow!("cannot run {name} with {}: {error}", interpreter(text)[0]),
            _ => anyhow!("cannot run {name}: {error}"),
        })
    }

    /// Whether kubectl failed for want of a server, which says nothing about the command.
    pub fn was_cut_off(&self, output: &Output) -> bool {
        output.failed() && output.stderr.lines().any(|line| self.is_about_server(line))
    }

    fn is_about_server(&self, line: &str) -> bool {
        const WORDS: [&str; 7] = [
            "refused",
            "connection reset",
            "EOF",
            "i/o timeout",
            "handshake timeout",
            "connection lost",
            "GOAWAY",
        ];
        line.starts_with("Unable to connect to the server")
            || line.contains("apiserver is shutting down")
            || (line.contains(&self.server) && WORDS.iter().any(|word| line.contains(word)))
    }
}

/// A new one under `parent`, with its lock. Those of killed runs go, since the notes of a script may hold its secrets.
fn own_folder(parent: &Path, namespace: &str) -> Result<(TempDir, File)> {
    home::private_dir(parent)?;
    // The kubeconfig is written only under the lock.
    for other in home::children(parent).into_iter().filter(|it| it.join(KUBECONFIG).exists()) {
        if File::open(&other).is_ok_and(|folder| folder.try_lock().is_ok()) {
            std::fs::remove_dir_all(&other).ok();
        }
    }
    let dir = TempDir::with_prefix_in(format!("{namespace}-"), parent)?;
    let lock = File::open(dir.path())?;
    lock.lock()?;
    Ok((dir, lock))
}

/// The words that would run a script by hand.
pub fn script_line(text: &str) -> Vec<String> {
    let flags = is_for_a_shell(text).then_some("-euc");
    interpreter(text).into_iter().chain(flags).chain([text.trim_end()]).map(str::to_owned).collect()
}

/// A program with a slash in its name is found from `folder`.
fn of_words(words: &[&str], folder: &Path) -> Exec {
    let program: PathBuf = if words[0].contains('/') { folder.join(words[0]) } else { words[0].into() };
    Exec::new(program).args(&words[1..])
}

fn flag(name: &str, path: &Path) -> OsString {
    [name.as_ref(), path.as_os_str()].into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_of_a_killed_run_goes_and_that_of_a_live_one_stays() {
        let parent = tempfile::tempdir().unwrap();
        let (live, _lock) = own_folder(parent.path(), "a").unwrap();
        let killed = parent.path().join("b");
        std::fs::create_dir(&killed).unwrap();
        for folder in [live.path(), &killed] {
            std::fs::write(folder.join(KUBECONFIG), "").unwrap();
        }
        own_folder(parent.path(), "c").unwrap();
        assert!(live.path().exists() && !killed.exists());
    }
}
