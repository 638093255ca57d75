//! The changes of a target that a person would notice.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::state::{key, version_of};
use super::summary::summarise;
use super::{Api, Feed, Target, Witness, was_lost};
use crate::expr::Key;
use crate::model::{Change, Health};

/// Is given each object whole, at every change.
pub type Save = Box<dyn Fn(&Change, &Json) + Send>;

/// It is there to be read, and no assertion depends on it: after lost changes it says so, and goes on from a LIST.
pub struct Timeline {
    stop: oneshot::Sender<()>,
    task: AbortOnDropHandle<()>,
}

impl Timeline {
    pub async fn start(
        api: &Api,
        target: &Target,
        witness: Witness,
        out: impl Fn(Change) + Send + 'static,
        save: Option<Save>,
    ) -> Result<Self> {
        let mut feed = Feed::witnessed(api, target, witness.clone()).await?;
        let mut shown = Shown { latest: BTreeMap::new(), out, save };
        let (api, target, (stop, mut stopped)) = (api.clone(), target.clone(), oneshot::channel());
        let task = tokio::spawn(async move {
            let follow = async {
                loop {
                    shown.replace(feed.state().objects());
                    let error = loop {
                        match feed.advance().await {
                            Ok(Some(update)) => shown.update(&update.object, update.gone),
                            Ok(None) => return,
                            Err(error) => break error,
                        }
                    };
                    shown.gap(&error);
                    if !was_lost(&error) {
                        return;
                    }
                    let Ok(fresh) = Feed::witnessed(&api, &target, witness.clone()).await else { return };
                    feed = fresh;
                }
            };
            tokio::select! {
                biased;
                () = follow => drop(stopped.await),
                _ = &mut stopped => {}
            }
            while let Ok(Some(update)) = feed.advance_if_delivered() {
                shown.update(&update.object, update.gone);
                tokio::task::coop::consume_budget().await;
            }
            if let Ok(listing) = target.list(&api).await {
                listing.objects.iter().for_each(witness.as_ref());
                shown.replace(listing.objects.iter());
            }
        });
        Ok(Self { stop, task: AbortOnDropHandle::new(task) })
    }

    /// Ends with the present state, which the watch may not have delivered yet.
    pub async fn finish(self) {
        drop(self.stop);
        self.task.await.ok();
    }
}

struct Shown<F> {
    latest: BTreeMap<Key, Change>,
    out: F,
    save: Option<Save>,
}

impl<F: Fn(Change)> Shown<F> {
    fn update(&mut self, object: &Json, gone: bool) {
        let change = Change { version: version_of(object), ..summarise(object, gone) };
        let before = if gone {
            self.latest.remove(&key(object))
        } else {
            self.latest.insert(key(object), change.clone())
        };
        let is_new = !gone && before.as_ref().is_none_or(|it| it.version != change.version);
        self.save.iter().filter(|_| is_new).for_each(|save| save(&change, object));
        if before.is_none_or(|it| Change { version: change.version, ..it } != change) {
            (self.out)(change);
        }
    }

    fn gap(&self, why: &anyhow::Error) {
        let (object, state) = ("(the watch)".into(), "changes are missing here".into());
        let detail = Some(format!("{why:#}"));
        (self.out)(Change { object, state, detail, health: Health::Bad, ..Change::default() });
    }

    fn replace<'a>(&mut self, objects: impl Iterator<Item = &'a Json>) {
        let mut missing = self.latest.clone();
        for object in objects {
            missing.remove(&key(object));
            self.update(object, false);
        }
        for (key, last) in missing {
            self.latest.remove(&key);
            let (health, state) = (Health::Gone, "gone".into());
            (self.out)(Change { health, state, detail: None, version: None, ..last });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use serde_json::json;

    use super::*;

    #[test]
    fn only_visible_changes_are_told() {
        let claim = |name, phase| json!({"metadata": {"name": name}, "status": {"phase": phase}});
        let told = RefCell::new(Vec::new());
        let out = |change: Change| told.borrow_mut().push(format!("{} {}", change.object, change.state));
        let mut shown = Shown { latest: BTreeMap::new(), out, save: None };
        shown.update(&claim("a", "Pending"), false);
        shown.update(&claim("a", "Pending"), false);
        shown.update(&claim("b", "Pending"), false);
        shown.replace([claim("b", "Bound")].iter());
        shown.update(&claim("b", "Bound"), true);
        assert_eq!(*told.borrow(), ["a Pending", "b Pending", "b Bound", "a gone", "b gone"]);
    }
}
