//! Clusters that outlive the process that made them.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::ledger::{Entry, Ledger, Lifetime, Record};
use super::teardown;
use crate::model::EventSink;

/// A cluster that kubelore created.
#[derive(Clone, Debug)]
pub struct Listed {
    pub name: String,
    pub record: Record,
    pub in_use: bool,
    pub kubeconfig: PathBuf,
}

pub async fn list() -> Result<Vec<Listed>> {
    let ledger = Ledger::open().await?;
    let mut clusters = Vec::new();
    for entry in ledger.entries() {
        // A sweep reports a record that cannot be read.
        let Ok(record) = entry.read() else { continue };
        // The others stand for an image build, or for the use of an existing cluster.
        if record.workers > 0 {
            let (in_use, kubeconfig) = (ledger.is_in_use(&entry)?, entry.kubeconfig());
            clusters.push(Listed { name: entry.name, record, in_use, kubeconfig });
        }
    }
    Ok(clusters)
}

/// Deletes these clusters, and what killed runs left. One that is in use goes when its last user leaves.
pub async fn delete(names: &[String], events: &EventSink) -> Result<()> {
    let ledger = Ledger::open().await?;
    let doomed: Vec<Entry> = ledger.entries().into_iter().filter(|it| names.contains(&it.name)).collect();
    for entry in &doomed {
        ledger.update(entry, |record| record.discarded = true)?;
    }
    drop(ledger);
    for entry in doomed {
        let name = &entry.name;
        if !teardown::collect(&entry, || events.progress(format!("deleting {name}"))).await? {
            events.notice(format!("{name} is in use; it will be deleted when that run ends"));
        }
    }
    ensure!(teardown::sweep(events).await?, "some of what earlier runs left is still there");
    Ok(())
}

/// Waits until a shared cluster is spent and unused, and deletes it.
pub async fn reap(dir: PathBuf) -> Result<()> {
    let entry = &Entry::at(dir);
    while entry.dir.exists() && entry.read()?.lifetime != Lifetime::Warm {
        tokio::time::sleep(Duration::from_secs(1)).await;
        teardown::collect(entry, || ()).await?;
    }
    Ok(())
}
