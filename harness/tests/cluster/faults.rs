//! What goes wrong while a case runs. A case says how far it has come with a ConfigMap, and waits for one named `go`.

use rustix::process::Signal;
use serde_json::json;

use crate::machine::{Machine, fixture};

/// A warm cluster of one worker.
struct Warm<'a> {
    machine: &'a Machine,
    name: String,
}

impl<'a> Warm<'a> {
    fn up(machine: &'a Machine) -> Self {
        Self { machine, name: machine.run(&["cluster", "up", "--workers=1"]).succeeded() }
    }

    /// The outcome of a case, and its reason.
    fn verdict(&self, case: &str) -> String {
        let report = self.machine.report();
        let mut cases = report["cases"].as_array().unwrap().iter();
        let case = cases.find(|each| each["id"].as_str().unwrap().ends_with(case)).unwrap();
        format!("{}: {}", case["outcome"].as_str().unwrap(), case["reason"].as_str().unwrap_or_default())
    }

    /// What a shell line prints on the control plane, if it succeeds.
    fn try_shell(&self, line: &str) -> Option<String> {
        let mut exec = self.machine.engine_caller(&self.machine.engine);
        let output =
            exec.args(["exec", &format!("{}-control-plane", self.name), "sh", "-ec", line]).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    fn shell(&self, line: &str) -> String {
        self.try_shell(line).expect(line)
    }

    /// The namespaces of the cases that have set this mark, and are not over.
    fn marked(&self, mark: &str) -> Vec<String> {
        let names = |line: &str| {
            self.shell(&format!("kubectl get {line}")).split_whitespace().map(Into::into).collect()
        };
        let active: Vec<_> = names("ns --field-selector=status.phase=Active -o jsonpath={..metadata.name}");
        let mut marked = names(&format!(
            "cm -A --field-selector=metadata.name={mark} -o jsonpath={{..metadata.namespace}}"
        ));
        marked.retain(|namespace| active.contains(namespace));
        marked
    }

    fn go(&self) {
        for namespace in self.marked("waiting") {
            // It fails if the case has just ended by itself.
            self.try_shell(&format!("kubectl -n {namespace} create configmap go"));
        }
    }

    /// Does what a person might, and returns a shell line that fails unless all of it is still there.
    fn work_by_hand(&self, name: &str) -> String {
        let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{name}s.kubelore.test")},
            "spec": {"group": "kubelore.test", "scope": "Cluster", "names": {"plural": format!("{name}s"), "kind": name.to_uppercase()}, "versions": [version]},
        });
        self.shell(&format!(
            "kubectl create namespace {name}; kubectl create clusterrole {name} --verb=get --resource=pods
            kubectl label node worker {name}=yes; echo '{crd}' | kubectl create -f -"
        ));
        format!(
            "kubectl get clusterrole/{name} crd/{name}s.kubelore.test; kubectl get namespace {name} | grep Active
            kubectl get nodes -l {name} | grep worker;"
        )
    }

    /// Restarts it under a run, which gets these signals before and after. Returns the verdict of the false claim.
    fn restart_api_server(&self, [before, after]: [Signal; 2]) -> String {
        let mut run = self.machine.start_scenario("restart");
        run.until("both cases to wait", || self.marked("waiting").len() == 2);
        run.send(before);
        let server =
            r#"ctr -n k8s.io containers list -q 'labels."io.kubernetes.container.name"==kube-apiserver'"#;
        let old = self.shell(server);
        // Without a write that they have not seen, the watches would be up to date and could resume.
        self.shell("kubectl -n default create configmap unwatched");
        self.shell(&format!("ctr -n k8s.io tasks kill --signal KILL {old}"));
        self.machine.until("a new API server", || {
            self.shell(server) != old && self.try_shell("kubectl get --raw /readyz").is_some()
        });
        for namespace in self.marked("waiting") {
            self.try_shell(&format!(
                "kubectl -n {namespace} create cm forbidden; kubectl -n {namespace} delete cm forbidden"
            ));
        }
        self.go();
        run.signal(after).assert(3, "");
        assert_eq!(self.verdict("needs-the-present"), "passed: ");
        let verdict = self.verdict("needs-every-change");
        assert!(verdict.starts_with("error: "), "{verdict}");
        verdict
    }
}

#[test]
fn a_broken_cluster_is_never_blamed_on_kubernetes() {
    let machine = Machine::new();
    let warm = Warm::up(&machine);

    // A new API server has no history, so the watches of a run that slept through its start have expired.
    let blind = warm.restart_api_server([Signal::STOP, Signal::CONT]);
    assert!(blind.contains("changes were lost"), "{blind}");

    let mut run = machine.start_scenario("breakdown");
    run.until("the cases to wait", || warm.marked("waiting").len() == 3);
    let [node, registry] = ["worker", "registry"].map(|part| format!("{}-{part}", warm.name));
    machine.ask(&["kill", &node, &registry]);
    warm.go();
    run.wait().assert(3, "");
    for (case, cause) in
        [("needs-the-node", &node), ("sees-nothing-happen", &node), ("needs-the-registry", &registry)]
    {
        let verdict = warm.verdict(case);
        assert!(verdict.starts_with("error: ") && verdict.contains(cause), "{verdict}");
    }
    machine.assert_nothing_left();
}

#[test]
fn a_stopped_case_is_undone_by_its_run_or_by_the_next() {
    let machine = Machine::new();
    let warm = Warm::up(&machine);
    let is_marked =
        || warm.shell("kubectl get node worker -o jsonpath={.metadata.labels}{.spec}").contains("marked");
    let stops = [(Signal::INT, false), (Signal::TERM, true), (Signal::KILL, false), (Signal::KILL, true)];
    for (round, (signal, in_cleanup)) in stops.into_iter().enumerate() {
        let mut run = machine.start_scenario("alone");
        run.until("the step", || !warm.marked("waiting").is_empty());
        let mut theirs = warm.work_by_hand(&format!("during{round}"));
        if in_cleanup {
            warm.go();
            run.until("the clean-up", || !warm.marked("cleaning").is_empty());
        }
        if signal == Signal::KILL {
            run.signal(signal);
            assert!(is_marked());
            theirs += &warm.work_by_hand(&format!("after{round}"));
            machine.start_scenario("one-step").wait().assert(0, "1 passed");
        } else {
            run.interrupt(signal);
            assert_eq!(machine.report()["interrupted"], true);
        }
        assert!(!is_marked(), "after {signal:?}");
        warm.shell(&format!("{theirs} ! kubectl get clusterrole made"));
        assert_eq!(warm.marked("waiting"), [""; 0], "after {signal:?}");
    }
    machine.run(&["cluster", "down"]).succeeded();
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts a cluster only to interrupt its run"]
fn an_interrupted_run_deletes_its_cluster_with_a_frozen_node() {
    let machine = Machine::new();
    let mut run = machine.start_scenario("frozen");
    run.until("the freeze", || !machine.containers("paused").is_empty());
    let disk = machine.disk();
    run.interrupt(Signal::INT);
    assert_eq!(machine.report()["cases"][0]["reason"], "interrupted");
    machine.assert_nothing_left();
    machine.until("the loop device to be freed", || !Machine::is_looped(&disk));
}

#[test]
#[ignore = "slow: restarts the API server once more"]
fn a_run_that_sees_the_api_server_restart_says_so() {
    let machine = Machine::new();
    let verdict = Warm::up(&machine).restart_api_server([Signal::CONT; 2]);
    assert!(verdict.contains("changes were lost") || verdict.contains("was out of reach"), "{verdict}");
}

#[test]
#[ignore = "slow: starts two clusters"]
fn a_warm_cluster_whose_worker_died_between_runs_is_discarded() {
    let machine = Machine::new();
    let warm = Warm::up(&machine);
    let node = format!("{}-worker", warm.name);
    machine.ask(&["kill", &node]);
    warm.shell("kubectl wait --for=condition=Ready=Unknown node/worker --timeout=5m");
    machine.start_scenario("one-step").wait().assert(3, "the cluster is discarded");
    assert!(warm.verdict("answers").contains(&node), "{}", warm.verdict("answers"));
    machine.start_scenario("one-step").wait().assert(0, "1 passed");
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts two clusters"]
fn a_cluster_that_cannot_be_put_back_is_replaced_for_the_next_case() {
    let machine = Machine::new();
    let warm = Warm::up(&machine);
    let spec =
        json!({"capacity": {"storage": "1"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/a"}});
    let volume =
        json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "mine"}, "spec": spec});
    warm.shell(&format!("echo '{volume}' | kubectl create -f -"));
    let run = machine.start_scenario("for-good").wait();
    run.assert(0, &format!("no further case runs on {}: cannot put it back", warm.name));
    run.assert(0, "2 passed");
    // It holds a person's work, so it stays until they say otherwise.
    warm.shell("kubectl get persistentvolume mine");
    machine.run(&["cluster", "list"]).assert(0, "retired");
    machine.run(&["cluster", "down"]).succeeded();
    machine.assert_nothing_left();
}

#[test]
#[ignore = "needs user namespaces, to mount a file system"]
fn a_full_disk_keeps_the_old_report_and_is_named() {
    let machine = Machine::new();
    Warm::up(&machine);
    // The old report leaves room for only the start of the new one.
    let script = r#"mount -t tmpfs -o size=8k small "$TMPDIR" && cd "$TMPDIR" && cp "$OLD" report.html
        "$@" --html report.html; code=$?; cmp "$OLD" report.html && echo "left: $(ls -A)."; exit $code"#;
    let mut run = machine.command("unshare");
    run.env("OLD", fixture("../released/report-start.html"));
    run.args(["--map-root-user", "--mount", "sh", "-c", script, "sh", env!("CARGO_BIN_EXE_kubelore")]);
    let ended = machine.spawn(run.args(["run", "--workers=1", &fixture("scenarios/one-step.yaml")])).wait();
    for text in ["1 passed", "cannot write report.html: No space left", "left: report.html."] {
        ended.assert(3, text);
    }
}
