//! The provider for a cluster that is the user's.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use futures::future::try_join_all;
use serde_json::{Value, json};

use super::{Cancel, Provider};
use crate::cluster::addon::{ARCHITECTURE, Disks, Registry};
use crate::cluster::api::Api;
use crate::cluster::client::Client;
use crate::cluster::doctor::Check;
use crate::cluster::handle::{Ability, Cluster};
use crate::cluster::lease::{self, Lease, Ledger};
use crate::cluster::options::{Options, Request, Unserved};
use crate::host::process::Exec;
use crate::host::{home, retry};
use crate::model::{ClusterInfo, EventSink, ProviderName, Version};
use crate::object::items;

pub struct Existing;

#[async_trait]
impl Provider for Existing {
    fn cannot_upgrade(&self, _: &Options) -> Option<&'static str> {
        Some("this is an existing cluster")
    }

    fn check(&self, options: &Options) -> Result<()> {
        ensure!(
            options.names_a_cluster(),
            "--provider existing needs --kubeconfig or --context: kubelore never picks a cluster of yours itself"
        );
        options.check_values(&["--workers", "--node-image", "--feature-gates"])
    }

    async fn examine(&self, _: &Options) -> Vec<Check> {
        vec![Check::of_path("kubectl", Client::on_path().await.map(|it| it.program))]
    }

    async fn acquire(&self, request: &Request, events: &EventSink, cancel: &Cancel) -> Result<Cluster> {
        let Request { options, declared, kubectl, .. } = request;
        let lack = "it has `cluster` settings, and this is an existing cluster";
        ensure!(declared.is_empty(), Unserved::Lacking(lack.into()));
        let kubectl = match kubectl {
            Some(program) => Client::at(program.clone()).await,
            None => Client::on_path().await?,
        };
        let target = target(&kubectl.program, options).await?;
        events
            .notice(format!("using the existing cluster of context {} ({})", target.context, target.server));
        // All who use one server share an entry, and so their locks.
        let name = format!("existing-{}", home::short_hash(&target.server));
        let enter = || async {
            let (entry, lock) = Ledger::open().await?.enter(&name)?;
            Ok(lock.map(|lock| Lease::new(entry, lock)))
        };
        let lease = retry::poll(Duration::from_millis(10), enter).await?;
        // Not before: what a killed run noted in this entry is for this one to undo.
        lease::sweep(events).await?;
        let kubeconfig = lease.entry.dir.join(format!("kubeconfig-{}", home::short_hash(&target.flattened)));
        let (api, version) = lease.or_end(cancel, reach(request, &target, &kubeconfig)).await?;
        let info = ClusterInfo {
            provider: ProviderName::Existing,
            version: version.to_string(),
            context: Some(target.context),
            ..ClusterInfo::default()
        };
        let disks = options.storage_class.clone().map(Disks::Provisioned);
        let registry = options.registry.as_ref().map(|prefix| Registry::of_user(prefix, &options.images));
        let nodes =
            if registry.is_some() { api.get("/api/v1/nodes").await.unwrap_or_default() } else { Value::Null };
        Ok(Cluster {
            lease,
            info,
            version,
            api,
            kubeconfig,
            kubectl,
            outlives_run: true,
            nodes: None,
            audit: None,
            alone: Ability(Err("it changes cluster-wide state, and this is an existing cluster".into())),
            freezer: Ability(Err("it freezes a node, and this is an existing cluster".into())),
            disks: Ability(disks.ok_or("it needs a disk: give --storage-class".into())),
            registry: Ability(registry.ok_or("it needs a registry: give --registry".into())),
            own_images: Ability(other_architecture(&nodes).map_or(Ok(()), Err)),
            upgrader: Ability(Err("this is an existing cluster".into())),
        })
    }
}

/// One context of the user's kubeconfig.
struct Target {
    context: String,
    server: String,
    /// A kubeconfig of that context alone, with the content of the files that it names.
    flattened: String,
}

async fn target(kubectl: &Path, options: &Options) -> Result<Target> {
    let view = Exec::new(kubectl)
        .env("KUBERC", "off")
        .args(["config", "view", "--minify", "--flatten", "--output=json"])
        .args(options.kubeconfig.iter().flat_map(|path| ["--kubeconfig".as_ref(), path.as_path()]))
        .args(options.context.iter().map(|context| format!("--context={context}")));
    let flattened = view.run().await.context("cannot read the kubeconfig")?;
    let config: Value = serde_json::from_str(&flattened)?;
    let text = |pointer| config.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
    let context =
        text("/current-context").context("the kubeconfig has no current context; give --context")?;
    let server =
        text("/clusters/0/cluster/server").with_context(|| format!("the context {context} has no server"))?;
    Ok(Target { context, server, flattened })
}

async fn reach(request: &Request, target: &Target, kubeconfig: &Path) -> Result<(Api, Version)> {
    let Target { context, server, flattened } = target;
    home::write_private(kubeconfig, flattened)?;
    let reach = async {
        let api = Api::connect(kubeconfig).await?;
        let version = tokio::time::timeout(Duration::from_secs(30), api.version()).await??;
        anyhow::Ok((api, version))
    };
    let (api, version) =
        reach.await.with_context(|| format!("cannot reach {server}, the cluster of context {context}"))?;
    if let Some(wanted) = request.version {
        ensure!(
            wanted.accepts(version),
            "the cluster of context {context} has Kubernetes {version}, not {wanted}"
        );
    }
    let missing = missing_permissions(&api).await?;
    ensure!(
        missing.is_empty(),
        "the user of context {context} lacks the permission to {}; each case runs in a namespace of its own",
        missing.join(", and to ")
    );
    Ok((api, version))
}

/// Of what every run does outside its namespaces. For whatever else a case is refused, the server names the permission.
async fn missing_permissions(api: &Api) -> Result<Vec<String>> {
    let reviews = ["create", "delete"].map(|verb| async move {
        let review = json!({"spec": {"resourceAttributes": {"verb": verb, "resource": "namespaces"}}});
        let answer = api.create("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review).await?;
        anyhow::Ok((answer["status"]["allowed"] != true).then(|| format!("{verb} namespaces")))
    });
    let answers = try_join_all(reviews).await.context("cannot ask the cluster for the user's permissions")?;
    Ok(answers.into_iter().flatten().collect())
}

/// A user who may not list the nodes is taken to have some like this machine.
fn other_architecture(nodes: &Value) -> Option<String> {
    let infos = items(&nodes["items"]).iter().map(|node| &node["status"]["nodeInfo"]);
    let linux = infos.filter(|it| it["operatingSystem"] == "linux");
    let other = linux.filter_map(|it| it["architecture"].as_str()).find(|it| *it != ARCHITECTURE)?;
    Some(format!("it pushes an image for {ARCHITECTURE}, and this cluster has {other} nodes"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_of_another_architecture_cannot_run_a_pushed_image() {
        let node = |architecture| json!({"status": {"nodeInfo": {"operatingSystem": "linux", "architecture": architecture}}});
        assert_eq!(other_architecture(&json!({"items": [node(ARCHITECTURE)]})), None);
        let mixed = json!({"items": [node(ARCHITECTURE), node("s390x")]});
        assert!(other_architecture(&mixed).unwrap().ends_with("has s390x nodes"));
    }
}
