//! A namespace for a test that is written in Rust.

use std::fmt;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::environment::{again, tell};
use crate::expr::{Expression, Scope};
use crate::host::output;
use crate::host::parallel::STACK;
use crate::model::shell::shell_line;
use crate::model::{EventSink, Outcome, Problem, Source};
use crate::plan::Selection;
use crate::run::{Control, Settings, Visit};
use crate::{report, spec};

/// A test's own runtime ends with it, may have one thread, and cannot be waited on while a value is dropped.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_multi_thread().worker_threads(2).thread_stack_size(STACK).enable_all().build();
    runtime.expect("two threads can be started")
});

/// A new namespace on a real cluster, which is deleted when this is dropped.
///
/// All tests share the cluster, also across processes. It is a warm one if there is one; else the first test starts it,
/// and it goes away soon after the last. The `KUBELORE_*` variables choose it, as they do for a [`Suite`](super::Suite).
///
/// ```no_run
/// # async fn test() -> Result<(), kubelore::testing::Error> {
/// let namespace = kubelore::testing::Namespace::new().await?;
/// namespace.kubectl(["create", "deployment", "web", "--image=busybox", "--", "sleep", "3600"]).await?;
/// namespace.eventually("pods -l app=web", "pods.exists(p, ready(p))").await?;
/// # Ok(())
/// # }
/// ```
pub struct Namespace {
    visit: Arc<Visit>,
    kubeconfig: PathBuf,
    test: String,
    within: Duration,
}

/// Why a test cannot go on. `?` and `unwrap` print it as a scenario's failure is printed.
#[derive(thiserror::Error)]
#[error("{}", .0.trim_end())]
pub struct Error(String);

impl Namespace {
    /// Joins the cluster, or starts it, and creates the namespace.
    pub async fn new() -> Result<Self, Error> {
        // The test harness names a test's thread after it.
        let test = std::thread::current().name().unwrap_or("test").to_owned();
        let settings = Settings { shared: true, comes_back: true, ..super::settings().map_err(Error::of)? };
        let cancel = CancellationToken::new();
        let (control, cancel_on_drop) =
            (Control::new(EventSink::new(|event| tell(&event)), &cancel), cancel.drop_guard());
        let opened = RUNTIME.spawn(async move {
            let visit = Visit::open(test.rsplit("::").next().unwrap_or_default(), settings, control).await?;
            let kubeconfig = visit.programs.kubeconfig();
            anyhow::Ok(Self { visit: Arc::new(visit), kubeconfig, test, within: Duration::from_mins(1) })
        });
        let opened = opened.await.map_err(Error::of)?;
        cancel_on_drop.disarm();
        opened.map_err(Error::of)
    }

    /// Sets the limit for each later `kubectl` and `eventually`. It starts at a minute.
    #[must_use]
    pub fn within(mut self, limit: Duration) -> Self {
        self.within = limit;
        self
    }

    /// Its name in the cluster.
    pub fn name(&self) -> &str {
        self.visit.namespace()
    }

    /// The path of a kubeconfig whose current context is this namespace, for a client of any version.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// Runs the cluster's kubectl here, and returns its standard output. Each item is one argument, whatever it holds.
    ///
    /// It is an error if kubectl does not exit 0. Paths start at the working directory, which under Cargo is the
    /// package's root.
    #[track_caller]
    pub fn kubectl(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Future<Output = Result<String, Error>> + Send {
        let words: Vec<String> = arguments.into_iter().map(|word| word.as_ref().to_owned()).collect();
        let line = shell_line(&words).replace("${{", "${{ '${{' }}");
        let played = self.play(Location::caller(), move || {
            format!("  - kubectl: {}\n    as: ran\n  - expect: ran.code == 0", json!(line))
        });
        async move {
            let ran = played.await?.value("ran").map(|it| it.to_json()).unwrap_or_default();
            Ok(ran["stdout"].as_str().unwrap_or_default().to_owned())
        }
    }

    /// Waits until a CEL condition holds. It is judged on every change of the objects that `query` selects.
    ///
    /// The query is that of a scenario's watch, such as `widgets -l app=web` or `deployment/web`. The condition calls
    /// its value by any one name. As in format 2, a claim that may hold by accident is an error.
    #[track_caller]
    pub fn eventually(&self, query: &str, condition: &str) -> impl Future<Output = Result<(), Error>> + Send {
        let (query, condition) = (query.to_owned(), condition.to_owned());
        let played = self.play(Location::caller(), move || {
            let compiled = Expression::compile(&condition).ok();
            let mut names = compiled.iter().flat_map(Expression::references).map(|it| it.name.as_str());
            let name = names.find(|name| !spec::is_given(name)).unwrap_or("objects");
            format!("  - eventually: {}\n  watch: {{{name}: {}}}", json!(condition), json!(query))
        });
        async move { played.await.map(drop) }
    }

    /// Plays the steps that `write` gives the YAML of.
    fn play<F: FnOnce() -> String + Send + 'static>(
        &self,
        caller: &'static Location<'static>,
        write: F,
    ) -> impl Future<Output = Result<Scope, Error>> + Send + use<F> {
        let (visit, test, within) = (Arc::clone(&self.visit), self.test.clone(), self.within);
        let here = move |source: &mut Source| {
            (source.file, source.line) = (caller.file().to_owned(), caller.line() as usize)
        };
        let work = async move {
            let [within, timeout] = [within, within + Duration::from_mins(1)].map(humantime::format_duration);
            let text = format!(
                "format: 2\ntitle: t\nwithin: {within}\ntimeout: {timeout}\ncases:\n- name: t\n  steps:\n{}\n",
                write()
            );
            let loaded =
                spec::from_text("rust", &text).and_then(|scenario| Selection::of(vec![scenario], &[]));
            let selection = loaded.map_err(|mut problems: Vec<Problem>| {
                problems.iter_mut().flat_map(|problem| problem.source.as_deref_mut()).for_each(here);
                Error(problems.iter().map(|problem| report::problem(problem, false)).join("\n\n"))
            })?;
            let (mut case, scope) = visit.play(&selection.cases[0]).await;
            if case.outcome == Outcome::Passed {
                return Ok(scope);
            }
            if let Some(failure) = &mut case.failure {
                failure.again = again(&test);
                failure.source.iter_mut().for_each(here);
            }
            case.id = test;
            Err(Error(report::failure(&case, visit.cluster(), false)))
        };
        async move { AbortOnDropHandle::new(RUNTIME.spawn(work)).await.map_err(Error::of)? }
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let closing = Arc::clone(&self.visit).close();
        // A thread that runs async code may not block on a runtime.
        if let Ok(Err(error)) = std::thread::scope(|scope| scope.spawn(|| RUNTIME.block_on(closing)).join()) {
            output::aside(&format!("kubelore: {error:#}"));
        }
        output::written().recv().ok();
    }
}

impl fmt::Debug for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Namespace").field(&self.name()).finish()
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error {
    fn of(error: impl Into<anyhow::Error>) -> Self {
        Self(format!("{:#}", error.into()))
    }
}
