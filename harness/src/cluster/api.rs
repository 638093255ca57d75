//! What the `cluster` module itself asks of the API server.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::future::try_join_all;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::{Value, json};

use crate::expr::status::{holds, items, passing_taint, terminating};
use crate::model::Version;

/// Several times what a loaded two-core machine needs.
const STARTUP: Duration = Duration::from_mins(5);

/// rustls refuses to work until a provider is chosen. One that the host program chose is as good.
#[expect(deprecated, reason = "ring needs no C++ or CMake to build, and is what kube uses")]
pub fn choose_crypto() {
    rustls::crypto::ring::default_provider().install_default().ok();
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

pub async fn client(kubeconfig: &Path) -> Result<Client> {
    choose_crypto();
    let file = Kubeconfig::read_from(kubeconfig)?;
    let mut config = Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()).await?;
    // kube obeys HTTPS_PROXY even here, where kubectl does not.
    if config.cluster_url.host().is_some_and(is_loopback) {
        config.proxy_url = None;
    }
    config.connect_timeout = Some(Duration::from_secs(10));
    Ok(Client::try_from(config)?)
}

pub async fn version(client: &Client) -> Result<Version> {
    let info = get(client, "/version").await?;
    let text = info["gitVersion"].as_str().context("the server names no version")?;
    text.split(['+', '-']).next().unwrap_or(text).parse()
}

async fn get(client: &Client, path: &str) -> Result<Value> {
    Ok(client.request(http::Request::get(path).body(Vec::new())?).await?)
}

pub async fn post(client: &Client, path: &str, object: &Value) -> Result<Value> {
    let request = http::Request::post(path).header("content-type", "application/json");
    Ok(client.request(request.body(serde_json::to_vec(object)?)?).await?)
}

/// Those of these verbs on core resources that the client may not use cluster-wide, such as `create namespaces`.
pub async fn denied(client: &Client, wanted: &[(&str, &str)]) -> Result<Vec<String>> {
    let reviews = wanted.iter().map(async |(verb, resource)| {
        let review = json!({"spec": {"resourceAttributes": {"verb": verb, "resource": resource}}});
        let answer = post(client, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review).await?;
        anyhow::Ok((answer["status"]["allowed"] != true).then(|| format!("{verb} {resource}")))
    });
    let answers = try_join_all(reviews).await.context("cannot ask the cluster for the user's permissions")?;
    Ok(answers.into_iter().flatten().collect())
}

/// Tries until it works. At the limit, the last failure says what is still missing.
pub async fn patiently<T, F: Future<Output = Result<T>>>(
    limit: Duration,
    attempt: impl Fn() -> F,
) -> Result<T> {
    let mut last = anyhow!("there was no answer");
    let attempts = async {
        loop {
            match attempt().await {
                Ok(value) => return value,
                Err(error) => last = error,
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    let outcome = tokio::time::timeout(limit, attempts).await;
    outcome.map_err(|_| last.context(format!("after {}", humantime::format_duration(limit))))
}

/// Waits until this many nodes take pods, and the cluster's own pods are ready.
pub async fn await_cluster(client: &Client, count: usize) -> Result<()> {
    let check = || async {
        check_nodes(items(&get(client, "/api/v1/nodes").await?["items"]), count)?;
        check_system_pods(items(&get(client, "/api/v1/namespaces/kube-system/pods").await?["items"]))
    };
    patiently(STARTUP, check).await.context("the cluster is not ready")
}

fn check_nodes(nodes: &[Value], count: usize) -> Result<()> {
    ensure!(nodes.len() >= count, "{} of {count} nodes have joined", nodes.len());
    for node in nodes {
        check_ready("node", node)?;
        if let Some(key) = passing_taint(node) {
            bail!("node {} has the taint {key}", node["metadata"]["name"]);
        }
    }
    Ok(())
}

fn check_system_pods(pods: &[Value]) -> Result<()> {
    let mut dns = false;
    for pod in pods.iter().filter(|pod| !terminating(pod)) {
        // The control plane's own pods report late, and that it answers is proof enough.
        if let Some(app) = pod["metadata"]["labels"]["k8s-app"].as_str() {
            check_ready("pod", pod)?;
            dns |= app == "kube-dns";
        }
    }
    ensure!(dns, "there is no DNS pod");
    Ok(())
}

fn check_ready(kind: &str, object: &Value) -> Result<()> {
    if holds(object, "Ready") {
        return Ok(());
    }
    let conditions = items(&object["status"]["conditions"]);
    let waiting =
        items(&object["status"]["containerStatuses"]).iter().map(|status| &status["state"]["waiting"]);
    let unmet = conditions.iter().filter(|c| c["type"] == "Ready" || c["type"] == "PodScheduled");
    let why =
        waiting.chain(unmet).find_map(|state| state["message"].as_str()).unwrap_or("it has no status yet");
    bail!("{kind} {} is not ready: {why}", object["metadata"]["name"])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(ready: &str, taint: &str) -> Value {
        json!({
            "metadata": {"name": "worker"},
            "spec": {"taints": [{"key": taint}]},
            "status": {"conditions": [{"type": "Ready", "status": ready, "message": "no network"}]},
        })
    }

    #[test]
    fn a_node_counts_once_it_takes_pods() {
        let problem = |node, count| check_nodes(&[node], count).err().map(|error| error.to_string());
        let role = "node-role.kubernetes.io/control-plane";
        assert_eq!(problem(node("True", role), 1), None);
        assert_eq!(problem(node("True", role), 2).unwrap(), "1 of 2 nodes have joined");
        assert_eq!(problem(node("False", role), 1).unwrap(), r#"node "worker" is not ready: no network"#);
        assert!(problem(node("True", "node.kubernetes.io/not-ready"), 1).unwrap().contains("has the taint"));
    }

    #[test]
    fn no_pods_at_all_is_not_ready() {
        assert_eq!(check_system_pods(&[]).unwrap_err().to_string(), "there is no DNS pod");
    }
}
