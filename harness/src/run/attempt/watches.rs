//! The watches of one attempt.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use futures::future::{join_all, try_join_all};
use indexmap::IndexMap;

use super::fault::Fault;
use super::journal::Journal;
use crate::expr::{Expression, Scope, Template};
use crate::model::{Change, WatchInfo};
use crate::observe::{Feed, State, Target, Timeline, Witness};
use crate::run::stage::Stage;
use crate::spec::{Case, Namespace, Place, Query, shell_line};

pub struct Watches {
    all: IndexMap<String, Watched>,
    journal: Arc<Journal>,
}

struct Watched {
    query: Query<String>,
    /// Where it looks; none means everywhere.
    namespace: Option<String>,
    place: Place,
    /// It has held an object, or need not.
    held: Arc<AtomicBool>,
    asserted: AtomicBool,
    witness: Witness,
    timeline: Mutex<Option<Timeline>>,
}

impl Watches {
    pub fn new(case: &Case, scope: &Scope, own: &str, journal: &Arc<Journal>) -> Result<Self, Fault> {
        let mut all = IndexMap::new();
        for (name, watch) in &case.watches {
            let query = render(&watch.query, scope)
                .map_err(|error| Fault::error(error.to_string()).at(&watch.place))?;
            let namespace = match &query.namespace {
                Namespace::Own => Some(own.to_owned()),
                Namespace::Named(name) => Some(form_urlencoded::byte_serialize(name.as_bytes()).collect()),
                Namespace::All => None,
            };
            let held = Arc::new(AtomicBool::new(watch.may_stay_empty));
            let (seen, journal) = (Arc::clone(&held), Arc::clone(journal));
            let witness: Witness = Arc::new(move |object| {
                seen.store(true, Ordering::Relaxed);
                journal.secrets.learn_object(object);
            });
            let (place, asserted, timeline) = (watch.place.clone(), false.into(), Mutex::default());
            all.insert(name.clone(), Watched { query, namespace, place, held, asserted, witness, timeline });
        }
        Ok(Self { all, journal: Arc::clone(journal) })
    }

    pub fn infos(&self) -> Vec<WatchInfo> {
        self.all
            .iter()
            .map(|(name, watch)| WatchInfo { name: name.clone(), query: words(&watch.query) })
            .collect()
    }

    /// The names of the watches that these expressions read.
    pub fn read_by<'a>(
        &self,
        scope: &Scope,
        expressions: impl IntoIterator<Item = &'a Expression>,
    ) -> Vec<&str> {
        let expressions: Vec<&Expression> = expressions.into_iter().collect();
        let read: Vec<&str> = expressions.iter().flat_map(|each| scope.definitions().reach(each)).collect();
        self.all.keys().map(String::as_str).filter(|name| read.contains(name)).collect()
    }

    pub fn mark_asserted(&self, names: &[&str]) {
        names.iter().for_each(|name| self.all[*name].asserted.store(true, Ordering::Relaxed));
    }

    /// `all()` over a mistyped selector is true, so such a pass must not count.
    pub fn check_held(&self) -> Result<(), Fault> {
        let hollow =
            |watch: &Watched| watch.asserted.load(Ordering::Relaxed) && !watch.held.load(Ordering::Relaxed);
        let Some((name, watch)) = self.all.iter().find(|(_, watch)| hollow(watch)) else { return Ok(()) };
        let help = format!("mend the query; or, if that is the point, write `may-stay-empty: [{name}]`");
        let mut fault = Fault::failed(format!("an assertion read `{name}`, which never held an object"));
        fault.failure.watches = vec![name.clone()];
        Err(fault.at(&watch.place).details([help]))
    }

    /// Binds the watches to what a LIST gives now.
    pub async fn refresh(&self, stage: &Stage, names: &[&str], scope: &mut Scope) -> Result<(), Fault> {
        let states = try_join_all(names.iter().map(|name| self.all[*name].list(stage))).await?;
        names.iter().zip(states).for_each(|(name, state)| scope.bind(name, state.value()));
        Ok(())
    }

    pub async fn feed(&self, stage: &Stage, name: &str) -> Result<Feed, Fault> {
        let watch = &self.all[name];
        let open =
            async { Feed::witnessed(&stage.api, &watch.target(stage).await?, watch.witness.clone()).await };
        open.await.map_err(|error| watch.fault(error))
    }

    /// Starts those that are not running yet. One whose type is not served must wait for its CRD.
    pub async fn start_timelines(&self, stage: &Stage) {
        let missing = self.all.iter().filter(|(_, watch)| watch.timeline().is_none());
        let starts = missing.map(|(name, watch)| {
            let (name, journal) = (name.clone(), Arc::clone(&self.journal));
            let out = move |change: Change| journal.change(Change { watch: name.clone(), ..change });
            async move {
                // A step that reads the watch will meet the same error, and report it.
                let Ok(target) = watch.target(stage).await else { return };
                let started = Timeline::start(&stage.api, &target, watch.witness.clone(), out).await;
                *watch.timeline() = started.ok();
            }
        });
        join_all(starts.collect::<Vec<_>>()).await;
    }

    pub async fn finish_timelines(&self) {
        let timelines: Vec<Timeline> =
            self.all.values().filter_map(|watch| watch.timeline().take()).collect();
        join_all(timelines.into_iter().map(Timeline::finish)).await;
    }
}

impl Watched {
    fn timeline(&self) -> std::sync::MutexGuard<'_, Option<Timeline>> {
        self.timeline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn target(&self, stage: &Stage) -> anyhow::Result<Target> {
        let Query { kind, name, labels, fields, .. } = self.query.clone();
        let resource = stage.catalog.resolve(&kind).await?;
        Ok(Target { resource, namespace: self.namespace.clone(), name, labels, fields })
    }

    async fn list(&self, stage: &Stage) -> Result<State, Fault> {
        let list = async { self.target(stage).await?.list(&stage.api).await };
        let listing = list.await.map_err(|error| self.fault(error))?;
        listing.objects.iter().for_each(self.witness.as_ref());
        Ok(State::new(listing.objects, self.query.name.is_some()))
    }

    fn fault(&self, error: anyhow::Error) -> Fault {
        Fault::from(error.context(format!("cannot list {}", self.query.kind))).at(&self.place)
    }
}

fn render(query: &Query<Template>, scope: &Scope) -> anyhow::Result<Query<String>> {
    let text = |template: &Template| {
        // An empty name or selector would select everything.
        Some(template.render(scope)?).filter(|text| !text.is_empty()).context("a part of the query is empty")
    };
    let optional = |part: &Option<Template>| part.as_ref().map(text).transpose();
    Ok(Query {
        kind: text(&query.kind)?,
        name: optional(&query.name)?,
        labels: optional(&query.labels)?,
        fields: optional(&query.fields)?,
        namespace: match &query.namespace {
            Namespace::Own => Namespace::Own,
            Namespace::Named(name) => Namespace::Named(text(name)?),
            Namespace::All => Namespace::All,
        },
    })
}

/// As `kubectl get` would take it.
fn words(Query { kind, name, labels, fields, namespace }: &Query<String>) -> String {
    let mut words = vec![name.as_ref().map_or_else(|| kind.clone(), |name| format!("{kind}/{name}"))];
    words.extend(labels.iter().flat_map(|labels| ["-l".to_owned(), labels.clone()]));
    words.extend(fields.iter().flat_map(|fields| ["--field-selector".to_owned(), fields.clone()]));
    match namespace {
        Namespace::Own => {}
        Namespace::Named(name) => words.extend(["-n".to_owned(), name.clone()]),
        Namespace::All => words.push("-A".to_owned()),
    }
    shell_line(&words)
}
