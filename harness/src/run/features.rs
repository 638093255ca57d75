//! What a cluster does, found by trying it.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use tokio::time::timeout;

use super::namespace;
use super::runner::Runner;
use crate::host::retry;
use crate::object::{items, ready};
use crate::observe::{Api, Feed, State, refusal};
use crate::spec::Feature;

/// For pods to start, on nodes that may have to pull their image.
const START: Duration = Duration::from_secs(120);
/// Enforcers act within a second or two. That none has can only be waited out.
const ENFORCED: Duration = Duration::from_secs(10);
/// For a metrics server that has just been installed to have its first figures.
const SERVED: Duration = Duration::from_secs(60);

/// Why the cluster does not have it, if it does not. Each is tried once in a run.
pub async fn lacks(runner: &Runner, feature: Feature) -> Result<Option<String>> {
    let (does, does_not) = match feature {
        Feature::NetworkPolicy => ("enforces NetworkPolicy", "does not enforce NetworkPolicy"),
        Feature::CgroupV2 => ("has cgroup v2", "does not have cgroup v2"),
        Feature::Metrics => ("serves the metrics API", "does not serve the metrics API"),
        Feature::Kubeadm => ("was made by kubeadm", "was not made by kubeadm"),
    };
    let tried = runner.features[feature as usize].get_or_init(|| async {
        runner.control.events.progress(format!("trying whether the cluster {does}"));
        let has = match feature {
            Feature::NetworkPolicy => in_a_namespace(runner, enforces_policy).await,
            Feature::CgroupV2 => in_a_namespace(runner, has_cgroup_v2).await,
            Feature::Metrics => serves_metrics(&runner.api).await,
            Feature::Kubeadm => is_from_kubeadm(&runner.api).await,
        };
        has.map_err(|error| format!("cannot tell whether the cluster {does}: {error:#}"))
    });
    let has = tried.await.clone().map_err(|why| anyhow!(why))?;
    Ok((!has).then(|| format!("this cluster {does_not}")))
}

async fn in_a_namespace<F: Future<Output = Result<bool>>>(
    runner: &Runner,
    probe: fn(Api, String) -> F,
) -> Result<bool> {
    let namespace = namespace::name_for("probe");
    runner.probes.lock().push(namespace.clone());
    runner.create_namespace(&namespace).await?;
    namespace::await_usable(&runner.api, &namespace, runner.cluster.version).await?;
    let has = probe(runner.api.clone(), namespace.clone()).await;
    // `clear` tries again, and says what goes wrong.
    runner.delete_namespace(&namespace).await.ok();
    has
}

/// Also after a try that was cut short.
pub async fn clear(runner: &Runner) {
    let namespaces = std::mem::take(&mut *runner.probes.lock());
    for namespace in namespaces.iter().filter(|_| runner.cluster_lasts) {
        let deleting = runner.delete_namespace(namespace);
        if !matches!(runner.control.finish_within(Duration::from_secs(2), deleting).await, Some(Ok(()))) {
            runner.leave_untidy();
        }
    }
}

/// A registered API whose server is down, or has no figures, does not count.
async fn serves_metrics(api: &Api) -> Result<bool> {
    let ask = || async {
        match api.get("/apis/metrics.k8s.io/v1beta1/nodes").await {
            Ok(list) => Ok((!items(&list["items"]).is_empty()).then_some(true)),
            // A user who may not read the nodes' figures can still ask their server what it serves.
            Err(error) if refusal(&error) == Some(403) => {
                Ok(Some(api.get("/apis/metrics.k8s.io/v1beta1").await.is_ok()))
            }
            Err(error) if refusal(&error) == Some(404) => Ok(Some(false)),
            Err(error) if refusal(&error).is_some() => Ok(None),
            Err(error) => Err(error),
        }
    };
    timeout(SERVED, retry::poll(Duration::from_secs(1), ask)).await.unwrap_or(Ok(false))
}

async fn is_from_kubeadm(api: &Api) -> Result<bool> {
    match api.get("/api/v1/namespaces/kube-system/configmaps/kubeadm-config").await {
        Err(error) if matches!(refusal(&error), Some(403 | 404)) => Ok(false),
        answer => answer.map(|_| true),
    }
}

/// As a pod sees it.
async fn has_cgroup_v2(api: Api, namespace: String) -> Result<bool> {
    let program =
        "if [ -f /sys/fs/cgroup/cgroup.controllers ]; then echo 2; else echo 1; fi; httpd -f -p 8080 -h /etc";
    start(&api, &namespace, "cgroups", program, "127.0.0.1").await?;
    Ok(api.text(&format!("/api/v1/namespaces/{namespace}/pods/cgroups/log")).await?.trim() == "2")
}

/// A client is Ready while it reaches a server. It must lose that with a policy, and get it back without.
async fn enforces_policy(api: Api, namespace: String) -> Result<bool> {
    let (api, namespace) = (&api, namespace.as_str());
    let server = start(api, namespace, "server", "httpd -f -p 8080 -h /etc", "127.0.0.1").await?;
    let address =
        server.state().objects().find_map(|pod| pod["status"]["podIP"].as_str()).unwrap_or_default();
    let mut client = start(api, namespace, "client", "sleep 3600", address).await?;

    let policies = format!("/apis/networking.k8s.io/v1/namespaces/{namespace}/networkpolicies");
    let deny = json!({"metadata": {"name": "deny"}, "spec": {"podSelector": {}, "policyTypes": ["Ingress"]}});
    api.create(&policies, &deny).await?;
    let Ok(blocked) = timeout(ENFORCED, client.until(|state| !is_ready(state))).await else {
        return Ok(false);
    };
    blocked?;
    api.delete(&format!("{policies}/deny")).await?;
    timeout(START, client.until(is_ready))
        .await
        .context("its pods lost each other, and not for the policy")??;
    Ok(true)
}

fn is_ready(state: &State) -> bool {
    state.objects().any(ready)
}

/// A pod that the `restricted` level admits, and that is Ready while port 8080 of `peer` answers it.
async fn start(api: &Api, namespace: &str, name: &str, program: &str, peer: &str) -> Result<Feed> {
    let host = if peer.contains(':') { format!("[{peer}]") } else { peer.to_owned() };
    let ask = ["timeout", "1", "wget", "-q", "-O", "/dev/null", &format!("http://{host}:8080/passwd")];
    let amounts = json!({"cpu": "200m", "memory": "32Mi"});
    let pod = json!({"metadata": {"name": name}, "spec": {
        "terminationGracePeriodSeconds": 1,
        "securityContext": {"runAsNonRoot": true, "runAsUser": 65534, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [{
            "name": name,
            "image": "busybox:1.37",
            "command": ["sh", "-c", program],
            "resources": {"requests": {"cpu": "10m"}, "limits": amounts},
            "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
            // One slow answer on a busy machine is not a blocked one.
            "readinessProbe": {"exec": {"command": ask}, "periodSeconds": 1, "timeoutSeconds": 5, "failureThreshold": 3},
        }],
    }});
    api.create(&format!("/api/v1/namespaces/{namespace}/pods"), &pod).await?;
    let mut feed = Feed::open(api, &namespace::pods(namespace).named(name)).await?;
    timeout(START, feed.until(is_ready))
        .await
        .with_context(|| format!("its {name} pod was not Ready in 2m"))??;
    Ok(feed)
}
