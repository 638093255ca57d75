//! A run's hold on each `before-all` that it uses.

use std::path::PathBuf;

use indexmap::IndexMap;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::notes::{File, Notes};
use crate::host::lock::Lock;
use crate::model::EventSink;

/// By their folders, each after those that it imports.
#[derive(Default)]
pub struct Preparations(pub Mutex<IndexMap<PathBuf, Use>>);

pub struct Use {
    pub lock: Lock,
    /// If it is a task of this run: with its name.
    pub keeper: Option<(String, JoinHandle<()>)>,
}

impl Preparations {
    /// Gives them up, and waits for the end of those that this run keeps. Returns what went wrong in that.
    pub async fn end(&self, events: &EventSink) -> Option<String> {
        let mut troubles: Vec<String> = Vec::new();
        while let Some((dir, Use { lock, keeper })) = self.pop().await {
            drop(lock);
            let (notes, Some((id, keeper))) = (Notes(dir), keeper) else { continue };
            events.progress(format!("ending the {id}, once no other run uses it"));
            troubles.extend(keeper.await.err().map(|panic| format!("kubelore itself failed: {panic}")));
            troubles.extend(notes.take::<String>(File::Trouble));
        }
        (!troubles.is_empty()).then(|| troubles.join("\n"))
    }

    async fn pop(&self) -> Option<(PathBuf, Use)> {
        self.0.lock().await.pop()
    }
}
