//! Frozen nodes. Each has a note, and a note that nobody locks is that of a killed run.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::sync::Mutex;

use crate::cluster::nodes::Nodes;
use crate::host::home;
use crate::host::lock::{Lock, Mode, Wait, signature};
use crate::model::EventSink;

pub struct Freezer {
    nodes: Nodes,
    /// Of the nodes that this process has frozen.
    notes: Arc<Mutex<HashMap<String, Lock>>>,
}

impl Freezer {
    pub fn new(nodes: Nodes) -> Self {
        Self { nodes, notes: Arc::default() }
    }

    /// Stops every process of a worker.
    pub async fn freeze(&self, node: &str) -> Result<()> {
        let nodes = &self.nodes;
        nodes.check_worker(node)?;
        let mut notes = Arc::clone(&self.notes).lock_owned().await;
        if notes.contains_key(node) {
            return Ok(());
        }
        home::private_dir(&folder(nodes))?;
        let path = folder(nodes).join(node);
        let wait = Wait { who: "kubelore", what: "", events: &EventSink::new(drop) };
        let taken = tokio::time::timeout(Duration::from_secs(30), Lock::take(&path, &wait)).await;
        let holder = || signature(&path).unwrap_or_else(|| "another run".into());
        let note = taken.with_context(|| format!("{} keeps the node {node} frozen", holder()))??;
        notes.insert(node.to_owned(), note);
        // The engine finishes a `pause` whose caller has gone. No thaw may overtake that.
        let (nodes, node) = (nodes.clone(), node.to_owned());
        let pausing = async move {
            let _notes = notes;
            pause(&nodes, &node).await
        };
        tokio::spawn(pausing).await?
    }

    /// Lets a worker go on. It does not wait for Kubernetes to notice.
    pub async fn thaw(&self, node: &str) -> Result<()> {
        self.nodes.check_worker(node)?;
        let mut notes = self.notes.lock().await;
        if notes.contains_key(node) {
            unpause(&self.nodes, node).await?;
            notes.remove(node);
        }
        Ok(())
    }

    /// Thaws every node that this process has frozen.
    pub async fn thaw_all(&self) -> Result<()> {
        let frozen: Vec<String> = self.notes.lock().await.keys().cloned().collect();
        for node in frozen {
            self.thaw(&node).await?;
        }
        Ok(())
    }

    /// Thaws what killed runs left frozen, and says whether there was any.
    pub async fn thaw_abandoned(&self, events: &EventSink) -> Result<bool> {
        let mut any = false;
        for note in home::children(&folder(&self.nodes)) {
            if let Some(_abandoned) = Lock::try_take(&note, Mode::Exclusive)? {
                let node = home::file_name(&note);
                events.progress(format!("thawing {node}, which an earlier run left frozen"));
                unpause(&self.nodes, &node).await?;
                any = true;
            }
        }
        Ok(any)
    }
}

async fn is_frozen(nodes: &Nodes, node: &str) -> Result<bool> {
    let inspect = nodes.engine.command(["container", "inspect", "--format", "{{.State.Paused}}"]);
    Ok(inspect.arg(nodes.entry.container(node)).run().await? == "true")
}

fn folder(nodes: &Nodes) -> PathBuf {
    nodes.entry.dir.join("frozen")
}

async fn pause(nodes: &Nodes, node: &str) -> Result<()> {
    // The freezer of cgroup v1 gives up while processes fork, and leaves it to the caller to ask again.
    let mut tries_left = 5;
    while !is_frozen(nodes, node).await? {
        match nodes.engine.command(["pause", &nodes.entry.container(node)]).run().await {
            Err(error) if tries_left > 0 && error.to_string().contains("unable to freeze") => tries_left -= 1,
            paused => return paused.map(drop),
        }
    }
    Ok(())
}

/// The caller has locked the node's note.
async fn unpause(nodes: &Nodes, node: &str) -> Result<()> {
    if is_frozen(nodes, node).await? {
        nodes.engine.command(["unpause", &nodes.entry.container(node)]).run().await?;
    }
    Ok(fs::remove_file(folder(nodes).join(node))?)
}
