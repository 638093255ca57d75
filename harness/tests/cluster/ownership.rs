//! What a case made goes, and nothing else does.

use std::fs;

use rustix::process::Signal;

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

    // As an existing cluster, it does not say who wrote what.
    let existing = format!("--kubeconfig={}", them.kubeconfig);
    let mut refused = machine.kubelore(&["run", &existing, &fixture("scenarios/merge-outside.yaml")]);
    machine.spawn(refused.env("PATH", them.path())).wait().assert(3, "give --allow-cluster-wide");
    let run = start(&machine, &mut them, "blind", &[&existing, "--allow-cluster-wide"]);
    them.expected.remove(&("configmap/shared".into(), "script".into()));
    them.work("blind", true);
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
