//! What a case made goes, and nothing else does.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::bystander::Bystander;
use crate::machine::{Machine, fixture};
use crate::running::Running;

/// Returns once both cases have written all that they will.
fn start<'a>(machine: &'a Machine, them: &mut Bystander, round: &str, flags: &[&str]) -> Running<'a> {
    let dir = machine.path(round);
    fs::create_dir(&dir).unwrap();
    them.shell(&format!(
        "kubectl create configmap {round}-doomed; kubectl label configmap {round}-doomed value=old"
    ));
    let mut run = machine.kubelore(&["run", &fixture("scenarios/beside-others.yaml")]);
    run.args(flags).args([format!("--set=round={round}"), format!("--set=dir={}", dir.display())]);
    let mut run = machine.spawn(run.env("PATH", them.path()));
    them.work(round, false);
    run.until("both cases to wait", || ["merges", "scripts"].iter().all(|mark| dir.join(mark).exists()));
    run
}

/// Of all that a round's cases make.
fn remains(them: &Bystander, round: &str) -> Vec<String> {
    let all = them.shell("kubectl get namespaces,clusterroles,clusterrolebindings,crds -o name");
    let short = |line: &str| {
        line.split_once('/').map(|(kind, name)| format!("{}/{name}", kind.split('.').next().unwrap()))
    };
    all.lines().filter(|line| line.contains(round)).filter_map(short).collect()
}

/// It takes the CRD that the round `crowded` has left.
fn data_that_others_have_in_a_cases_objects_stays(machine: &Machine, them: &Bystander) {
    let create = |object: Value| them.shell(&format!("echo '{object}' | kubectl create -n shop -f -"));
    them.shell("kubectl create namespace shop");
    create(json!({"apiVersion": "crowded.test/v1", "kind": "Thing", "metadata": {"name": "theirs"}}));
    create(
        json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "kept"}, "provisioner": "kubelore/disk", "reclaimPolicy": "Retain"}),
    );
    for name in ["data-adopter-0", "doomed", "moved"] {
        let class = if name == "moved" { "standard" } else { "kept" };
        let spec = json!({"storageClassName": class, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Mi"}}});
        create(
            json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": spec}),
        );
    }
    let pods = json!({"metadata": {"labels": {"app": "scaled"}}, "spec": {"containers": [{"name": "a", "image": "busybox:1.37"}]}});
    let spec = json!({"replicas": 0, "selector": {"matchLabels": {"app": "scaled"}}, "template": pods, "persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete"}});
    create(
        json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "scaled"}, "spec": spec}),
    );
    let once = json!({"restartPolicy": "Never", "nodeSelector": {"no-such": "node"}, "containers": pods["spec"]["containers"]});
    create(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "once"}, "spec": once}));
    let await_bound =
        "kubectl wait --for=jsonpath={.status.phase}=Bound -n shop pvc/doomed pvc/moved --timeout=5m";
    them.shell(await_bound);
    let [volume, moved] = ["doomed", "moved"]
        .map(|it| them.shell(&format!("kubectl get -n shop pvc/{it} -o jsonpath={{.spec.volumeName}}")));

    let sets = [format!("--set=theirs={}", them.kubeconfig), format!("--set=volume={moved}")];
    let ended =
        machine.run(&["run", "--workers=1", &fixture("scenarios/serves-others.yaml"), &sets[0], &sets[1]]);
    let left = them.shell("kubectl get statefulsets,pvc -n shop -o jsonpath={.items[*].metadata.name}");
    assert_eq!(left, "adopter scaled data-adopter-0 data-keeper-0 doomed lent moved served", "{ended:?}");
    for name in ["adopter", "data-keeper-0", "lent", "served"] {
        ended.assert(0, &format!("/{name} -n shop, but it stays"));
    }
    ended.assert(0, &format!("persistentvolumes/{moved}, and that stays so"));
    ended.assert(0, "its claim has gone, and its policy is `Retain`");
    ended.assert(0, "scaled -n shop, and that stays so");
    ended.assert(0, "someone else's pod has used it");
    ended.assert(0, "pods/once -n shop, and that stays so: it would do its work again");
    ended.assert(0, "doomed -n shop; it is there again, but not what it held");
    them.shell(await_bound);
    assert_eq!(
        them.shell(&format!(
            "kubectl get pv {volume} {moved} -o jsonpath={{..spec.persistentVolumeReclaimPolicy}}"
        )),
        "Retain Retain"
    );
}

/// A free one, in a class of the same name.
fn offer_volume(them: &Bystander, name: &str) {
    let spec = json!({
        "storageClassName": name,
        "persistentVolumeReclaimPolicy": "Delete",
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "1Mi"},
        "hostPath": {"path": format!("/tmp/{name}")},
    });
    let volume =
        json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec});
    them.shell(&format!("echo '{volume}' | kubectl create -f -"));
}

/// With `--keep` it is the next run that clears up, as after SIGKILL.
fn nothing_of_others_goes_with_a_cases_objects(
    machine: &Machine,
    them: &Bystander,
    round: &str,
    flags: &[&str],
) {
    offer_volume(them, round);
    them.shell(&format!("kubectl create configmap {round} --from-literal=both=old --from-literal=ours=old"));
    let pods = json!({"metadata": {"labels": {"app": round}}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    let policy = json!({"whenScaled": "Delete"});
    let set = json!({"replicas": 0, "selector": {"matchLabels": {"app": round}}, "template": pods, "persistentVolumeClaimRetentionPolicy": policy});
    let scaler = json!({"maxReplicas": 1, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": round}});
    for (version, kind, spec) in
        [("apps/v1", "StatefulSet", set), ("autoscaling/v2", "HorizontalPodAutoscaler", scaler)]
    {
        let object = json!({"apiVersion": version, "kind": kind, "metadata": {"name": round}, "spec": spec});
        them.shell(&format!("echo '{object}' | kubectl create -f -"));
    }
    let mut run = machine.kubelore(&["run", &fixture("scenarios/entangled.yaml")]);
    run.args(flags).args([format!("--set=round={round}"), format!("--set=theirs={}", them.kubeconfig)]);
    let mut ended = machine.spawn(run.env("PATH", them.path())).wait();
    if flags.contains(&"--keep") {
        ended.assert(0, "1 passed");
        ended = machine.start_scenario("one-step").wait();
    }
    ended.assert(0, &format!("took persistentvolumes/{round}, which is not known to be the case's"));
    ended.assert(0, &format!("kubectl delete sites.{round}.test/needed"));
    ended.assert(0, &format!("configmaps/{round} -n default, and some of that stays so"));
    ended.assert(0, &format!("it is used by secrets/{round}-login"));
    ended.assert(0, "the StatefulSet would delete their claims");
    let fields = "{..persistentVolumeReclaimPolicy} {..data.both} {..data.ours}";
    let kept = format!("kubectl get pv/{round} configmap/{round} secret/{round} -o 'jsonpath={fields}'");
    assert_eq!(them.shell(&kept), "Retain new old", "{ended:?}");
    let left =
        format!("kubectl get sites.{round}.test,deployments -o 'jsonpath={{.items[*].metadata.name}}'");
    assert_eq!(them.shell(&left), "needed", "{ended:?}");
}

#[test]
fn a_bystander_loses_nothing_and_what_cases_made_goes() {
    let machine = Machine::new();
    let cluster = machine.run(&["cluster", "up", "--workers=1"]).succeeded();
    let mut them = Bystander::new(&machine, &cluster, 22);
    them.shell("kubectl create configmap shared; kubectl label configmap shared merged=theirs");
    them.expected.insert(("configmap/shared".into(), "merged".into()), "theirs".into());
    let go = |round: &str| fs::write(machine.path(round).join("go"), "").unwrap();

    for (round, intrudes, is_killed) in
        [("calm", false, false), ("crowded", true, false), ("killed", true, true)]
    {
        let run = start(&machine, &mut them, round, &["--workers=1"]);
        them.expected.insert((format!("configmap/{round}-doomed"), "value".into()), "old".into());
        them.expected.insert(("configmap/shared".into(), "script".into()), String::new());
        them.work(round, intrudes && !is_killed);
        let ended = if is_killed {
            run.signal(Signal::KILL);
            them.work(round, true);
            // They take over a name.
            them.shell(&format!("kubectl label clusterrole {round}-script value=adopted"));
            machine.start_scenario("one-step").wait()
        } else {
            go(round);
            run.wait()
        };
        ended.assert(0, "passed");
        them.assert_nothing_is_lost();
        let stay = [
            (intrudes, format!("namespace/{round}-helm")),
            (intrudes, format!("namespace/{round}-merged")),
            (is_killed, format!("clusterrole/{round}-script")),
            (intrudes, format!("customresourcedefinition/things.{round}.test")),
        ];
        let stay = Vec::from_iter(stay.into_iter().filter(|(stays, _)| *stays).map(|(_, it)| it));
        assert_eq!(remains(&them, round), stay, "{ended:?}");
        assert_eq!(ended.stderr.matches("to remove it: kubectl delete ").count(), stay.len(), "{ended:?}");
        assert!(!them.shell("kubectl get secrets,services,jobs -A -o name").contains("ours"));
    }
    assert_eq!(
        them.shell("kubectl get serviceaccounts -n kubelore-identities -o name"),
        "serviceaccount/default"
    );

    data_that_others_have_in_a_cases_objects_stays(&machine, &them);
    nothing_of_others_goes_with_a_cases_objects(&machine, &them, "logged", &["--workers=1", "--keep"]);
    offer_volume(&them, "spare");
    offer_volume(&them, "scripted");
    let deleted = machine.run(&["run", "--workers=1", &fixture("kuttl/kuttl-test.yaml")]);
    deleted.assert(0, "took persistentvolumes/spare");
    assert_eq!(
        them.shell("kubectl get pv spare -o jsonpath={.spec.persistentVolumeReclaimPolicy}"),
        "Retain"
    );

    let theirs = format!("--set=theirs={}", them.kubeconfig);
    let mut run = machine.kubelore(&["run", "--workers=1", &fixture("scenarios/takes-along.yaml"), &theirs]);
    let ended = machine.spawn(run.env("PATH", them.path())).wait();
    ended.assert(0, "took persistentvolumes/scripted");
    ended.assert(0, "configmaps/dependent -n default stays");
    let fields = "{..persistentVolumeReclaimPolicy}{..ownerReferences}";
    assert_eq!(
        them.shell(&format!(
            "kubectl get pv/scripted configmap/dependent endpoints/by-hand -o 'jsonpath={fields}'"
        )),
        "Retain"
    );

    // As an existing cluster, it does not say who wrote what.
    let existing = format!("--kubeconfig={}", them.kubeconfig);
    let mut refused = machine.kubelore(&["run", &existing, &fixture("scenarios/merge-outside.yaml")]);
    machine.spawn(refused.env("PATH", them.path())).wait().assert(3, "give --allow-cluster-wide");
    nothing_of_others_goes_with_a_cases_objects(
        &machine,
        &them,
        "unseen",
        &[&existing, "--allow-cluster-wide"],
    );
    let run = start(&machine, &mut them, "blind", &[&existing, "--allow-cluster-wide"]);
    them.expected.remove(&("configmap/shared".into(), "script".into()));
    them.work("blind", true);
    let uid = them.shell("kubectl get clusterrole blind-merged -o jsonpath={.metadata.uid}");
    let owner = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "name": "blind-merged", "uid": uid});
    let patch = json!({"metadata": {"ownerReferences": [owner]}});
    them.shell(&format!("kubectl patch configmap calm-doomed -p '{patch}'"));
    go("blind");
    let ended = run.wait();
    them.assert_nothing_is_lost();
    assert_eq!(them.shell("kubectl get things.blind.test -n blind-merged -o name"), "");
    assert!(!remains(&them, "blind").contains(&"clusterrole/blind-merged".to_owned()));
    for named in [
        "namespaces/blind-helm",
        "namespaces/blind-merged",
        "clusterroles.rbac.authorization.k8s.io/blind-script",
    ] {
        ended.assert(0, &format!("kubectl delete {named}"));
    }
}
