//! Programs, `merge`, and what a failure shows.

use std::time::Duration;

use crate::support::{finish, is_alive, kubelore, run, text, until};

#[test]
fn programs_see_the_cases_cluster_and_nothing_outlives_them() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = kubelore();
    command.args(["run", "programs.yaml", &format!("--set=dir={}", dir.path().display())]);
    command.envs([("KUBECONFIG", "/dev/null"), ("HELM_KUBECONTEXT", "mine"), ("KUBERNETES_MASTER", "mine")]);
    let ran = finish(&mut command).exited(0);
    assert_eq!(ran.case("background")["steps"][0]["command"]["stdout"], "listening on 81\nstopped\n");
    until(Duration::from_secs(60), || !is_alive(&dir.path().join("left")));
    let steps = &ran.case("hides-secrets")["steps"];
    assert_eq!([&steps[1]["command"]["stderr"], &steps[2]["command"]["stdout"]], ["[hidden]", "[hidden]\n"]);
    assert!(!ran.report.to_string().contains("4321-emases"));
}

#[test]
fn merge_patches_what_is_there_and_deletes_only_what_it_created() {
    let ran = run(&["merging.yaml"]).exited(0);
    assert!(["sesame-1234", "first-5678"].iter().all(|secret| !ran.report.to_string().contains(secret)));
    run(&["merged.yaml"]).exited(0);
}

#[test]
fn each_false_claim_goes_red_and_shows_why() {
    let dir = tempfile::tempdir().unwrap();
    let ran = run(&["red-own.yaml", "--artifacts", dir.path().to_str().unwrap()]).exited(1);
    ran.assert_reasons(&[
        ("exit-code", "failed", "the script exited with 1: why"),
        ("slow", "failed", "sleep did not end in 2s"),
        ("endless-output", "error", "yes printed more than the limit of 4 MiB"),
        ("no-program", "error", "no-such-program: it is not on the PATH"),
        ("no-program-in-a-script", "error", "the script lacks a program"),
        ("ends-early", "failed", "the script ended early (exit status: 0)"),
        ("never-ready", "failed", "still after 2s"),
        ("mismatch", "failed", "in deployment/web, spec.replicas: wanted 3, found 0"),
        ("other-name", "failed", r#"metadata.name: wanted "wbe", found "web""#),
        ("none", "failed", "no Job is like this"),
        ("count", "failed", "the count is 1, not 2"),
        ("still-there", "failed", "deployment/web is like this"),
        ("no-such-field", "error", "has no field `pasued`"),
        ("no-such-field-is-not-false", "error", "has no field `pasued`"),
        ("no-such-value", "error", "never `running`"),
        ("other-type", "error", "doubt"),
        ("no-such-kind", "error", "did you mean `Deployment`?"),
        ("exact-lists", "failed", r#"command: wanted ["sleep"], found ["sleep","3600"]"#),
        ("call", "failed", r#"name was "inner""#),
        ("pod-never-starts", "failed", r#"wanted "Running", found "Failed""#),
    ]);
    ran.assert_printed(&[
        r#"spec.template.spec.containers[0].image: wanted "other", found "busybox:1.37""#,
        "called from red-own.yaml:",
        "pod/crash is not ready",
        "Normal Scheduled: ",
        "the log of its container crash ends:\n    no config",
        "\n    last words",
    ]);
    assert_eq!(ran.case("call")["steps"].as_array().unwrap().last().unwrap()["ok"], true);

    let namespace = ran.case("pod-never-starts")["namespace"].as_str().unwrap();
    let saved =
        dir.path().read_dir().unwrap().next().unwrap().unwrap().path().join("red-own").join(namespace);
    assert!(text(&saved.join("objects/deployments.apps/web.json")).contains("busybox:1.37"));
    assert!(text(&saved.join("objects/secrets/s.json")).contains(r#""a": "[hidden]""#));
    assert!(text(&saved.join("background/1.log")).ends_with("\nbeside\n"));
}
