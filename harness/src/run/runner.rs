//! What the attempts of one run on one cluster share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use strum::EnumCount;
use tokio::sync::OnceCell;

use super::prepared::{self, Preparations};
use super::programs::Programs;
use super::restore::{self, Access, Address, Note};
use super::secrets::{Lookout, Origin, Secrets};
use super::{Control, Settings, namespace};
use crate::cluster::{Client, Cluster};
use crate::expr::Shape;
use crate::host::home;
use crate::host::lock::{Lock, Mode, Wait};
use crate::model::shell::shell_line;
use crate::observe::{Api, Catalog, Resource, Schemas};
use crate::spec::Feature;

pub struct Runner {
    pub cluster: Arc<Cluster>,
    /// Somebody will find what this run leaves in the cluster.
    pub cluster_lasts: bool,
    /// That of `--kubectl`.
    pub chosen_kubectl: Option<Client>,
    pub api: Api,
    pub catalog: Catalog,
    pub schemas: Schemas,
    /// Whether the cluster has each, once a case has asked. A person may install an enforcer between two runs.
    pub features: [OnceCell<Result<bool, String>>; Feature::COUNT],
    /// The namespaces in which those were tried.
    pub probes: Mutex<Vec<String>>,
    pub preparations: Preparations,
    /// That of the cases which do not run alone, from when the first needs it.
    pub shared_note: OnceCell<Arc<Note>>,
    named: Mutex<Vec<Address>>,
    /// For the Secrets outside the attempts' own namespaces.
    pub lookout: Lookout,
    pub settings: Settings,
    pub control: Control,
    /// Labels the run's namespaces.
    pub id: String,
    /// While it is locked, the run is alive. If it is there and free, its namespaces are for the next run to delete.
    note: PathBuf,
    /// On the note, which lists the namespaces by name.
    alive: Lock,
    is_untidy: AtomicBool,
    is_spoiled: AtomicBool,
}

impl Runner {
    /// Notes the run, and removes the namespaces of dead runs. No other run begins or ends while the lock is held.
    ///
    /// It `is_followed` if another kubectl gets the cluster next.
    pub async fn begin(
        cluster: Arc<Cluster>,
        chosen_kubectl: Option<Client>,
        is_followed: bool,
        settings: Settings,
        control: Control,
    ) -> Result<(Lock, Self)> {
        if settings.comes_back {
            cluster.lease.hold_until_exit().await?;
        }
        prepared::forget_ended();
        let notes = cluster.lasting_dir("runs")?;
        let (api, id) = (cluster.api.apart(), home::random_hex(12));
        let opening = lock_runs(&cluster, &control).await?;
        for other in home::children(&notes) {
            if let Some(_dead) = Lock::try_take(&other, Mode::Exclusive)? {
                let (run, names) = (home::file_name(&other), std::fs::read_to_string(&other)?);
                let swept = restore::sweep_namespaces(&cluster, &run, &names, &control.events).await;
                swept.context("cannot remove the namespaces of an earlier run")?;
                remove(&other)?;
            }
        }
        let note = notes.join(&id);
        let alive = Lock::take_new(&note)?;
        if cluster.outlives_run && !settings.is_practice {
            namespace::long_held(&api).await.into_iter().for_each(|text| control.events.notice(text));
        }
        let (catalog, schemas) = (Catalog::new(api.clone()), Schemas::new(api.clone()));
        let (features, probes, preparations, shared_note, named, is_untidy, is_spoiled) = Default::default();
        let cluster_lasts = cluster.outlives_run || is_followed;
        let runner = Self {
            cluster,
            cluster_lasts,
            chosen_kubectl,
            api,
            catalog,
            schemas,
            features,
            probes,
            preparations,
            shared_note,
            named,
            lookout: Lookout::new(Secrets::of_process().with(Origin::Elsewhere)),
            settings,
            control,
            id,
            note,
            alive,
            is_untidy,
            is_spoiled,
        };
        Ok((opening, runner))
    }

    pub async fn lock_runs(&self) -> Result<Lock> {
        lock_runs(&self.cluster, &self.control).await
    }

    /// The ids of the other live runs on this cluster. Ask within `lock_runs`.
    pub fn other_runs(&self) -> Result<Vec<String>> {
        let notes = home::children(&self.cluster.lasting_dir("runs")?).into_iter();
        let live =
            notes.filter(|it| *it != self.note && matches!(Lock::try_take(it, Mode::Shared), Ok(None)));
        Ok(live.map(|it| home::file_name(&it)).collect())
    }

    pub fn kubectl(&self) -> &Client {
        self.chosen_kubectl.as_ref().unwrap_or(&self.cluster.kubectl)
    }

    pub fn programs(&self, namespace: &str, token: Option<&str>) -> Result<Programs> {
        Programs::new(&self.cluster, self.kubectl(), namespace, token)
    }

    pub fn access(&self) -> Access<'_> {
        let Self { cluster, api, catalog, named, .. } = self;
        Access { cluster, api, catalog, events: &self.control.events, named }
    }

    /// That of a type's objects, if the cluster has a schema for them now.
    pub async fn shape(&self, resource: &Resource) -> Option<Shape> {
        let unchecked = |error: &anyhow::Error| {
            self.notice(format!("the fields of {} are not checked: {error:#}", resource.plural))
        };
        self.schemas.shape(resource).await.inspect_err(unchecked).ok()?
    }

    /// Notes a namespace, and then creates it.
    pub async fn create_namespace(&self, name: &str) -> Result<()> {
        self.alive.append(name).with_context(|| format!("cannot write {}", self.note.display()))?;
        namespace::create(&self.api, name, &self.id, self.settings.pod_security).await
    }

    pub async fn delete_namespace(&self, name: &str) -> Result<()> {
        restore::delete_namespace(&self.cluster, name, &self.control.events).await
    }

    pub fn close(&self) -> Result<()> {
        prepared::forget_ended();
        if self.settings.keep {
            let [kubectl, kubeconfig] =
                [&self.kubectl().program, &self.cluster.kubeconfig].map(|path| path.display().to_string());
            let select = format!("get namespaces -l {}={}", namespace::LABEL, self.id);
            self.notice(match self.cluster.is_users() {
                true => format!("the namespaces are kept for you to delete: kubectl {select}"),
                false => format!(
                    "the cluster is kept until `kubelore cluster down`, and the namespaces until the next run:\n{} {select}",
                    shell_line(&[kubectl, "--kubeconfig".to_owned(), kubeconfig]),
                ),
            });
        }
        let given_away = self.settings.keep && self.cluster.is_users();
        if self.is_untidy.load(Ordering::Relaxed) && !given_away { Ok(()) } else { remove(&self.note) }
    }

    /// Whether further attempts may start.
    pub fn is_open(&self) -> bool {
        !self.control.cancel.is_cancelled() && !self.is_spoiled.load(Ordering::Relaxed)
    }

    /// Whether a `before-all` may run, and kubelore's own verbs may write outside a case's namespace.
    pub fn may_prepare(&self) -> bool {
        !self.cluster.is_users() || self.settings.allow_cluster_wide
    }

    /// How many workers the cluster was made with, if kubelore made it.
    pub fn workers(&self) -> Option<usize> {
        self.cluster.nodes.as_ref().map(|nodes| nodes.workers.into())
    }

    /// A namespace stays, so the run's note must.
    pub fn leave_untidy(&self) {
        self.is_untidy.store(true, Ordering::Relaxed);
    }

    /// No further case runs on this cluster.
    pub fn spoil(&self, why: &str) {
        self.cluster.lease.discard();
        if !self.is_spoiled.swap(true, Ordering::Relaxed) {
            self.notice(format!("the cluster is discarded: {why}"));
        }
    }

    /// As `spoil`, for a cluster that works, and in which a person may have put something.
    pub async fn retire(&self, why: &str) {
        if !self.cluster.lease.retire().await.unwrap_or(false) {
            return self.spoil(why);
        }
        self.is_spoiled.store(true, Ordering::Relaxed);
        let name = self.cluster.name();
        self.notice(format!(
            "no further case runs on {name}: {why}\n`kubelore cluster down {name}` deletes it"
        ));
    }

    /// Why the cluster is broken for good, if it is. It is then spoiled, so that the next cases get a whole one.
    pub async fn breakdown(&self) -> Option<String> {
        self.cluster.breakdown().await.inspect(|why| self.spoil(why))
    }

    pub fn notice(&self, text: String) {
        self.control.events.notice(text);
    }
}

/// Runs open and end one at a time: none is seen between its note and its lock, and none starts among remains.
async fn lock_runs(cluster: &Cluster, control: &Control) -> Result<Lock> {
    let wait = Wait { who: "kubelore", what: "the clearing of earlier runs", events: &control.events };
    Lock::take(&cluster.state_dir().join("runs.lock"), &wait).await
}

fn remove(note: &Path) -> Result<()> {
    std::fs::remove_file(note).with_context(|| format!("cannot remove {}", note.display()))
}
