//! `kubelore check`, with a cluster.

use serde_json::Value;

use crate::Folder;
use crate::check::{DB, WEB};

fn proofs(folder: &Folder, line: &str) -> Vec<Value> {
    let ran = folder.kubelore(&format!("check {line} --prove --json out.json"));
    assert_eq!(ran.code, 1, "{ran:#?}");
    let report: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    report["findings"].as_array().unwrap().iter().map(|it| it["proof"].clone()).collect()
}

#[test]
fn on_a_cluster_a_proof_shows_the_fix_and_can_be_kept_without_the_users_values() {
    let web = WEB
        .replace("postgres://", "postgres://app:{{ .Values.password }}@")
        .replace("value: db", "value: hunter3");
    let folder = Folder::with(&[
        ("k8s/db.yaml", DB),
        ("k8s/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("k8s/web/templates/web.yaml", &web),
        ("kept/env-order-web.yaml", "mine"),
        ("kept/env-order-web-2", "mine"),
    ]);
    let proofs = proofs(&folder, "k8s --set password=hunter2 --save kept");
    assert_eq!(proofs.len(), 2);
    for (proof, added) in proofs.iter().zip(["type: Recreate", "name: DATABASE_"]) {
        assert!(proof["reproduced"] == true && proof["mended"] == true, "{proof:#}");
        let mut lines = proof["diff"].as_str().unwrap().lines();
        assert!(lines.any(|line| line.starts_with('+') && line.contains(added)), "{proof:#}");
    }
    let leaks = folder.shell("grep -r hunter kept out.json");
    assert_eq!((leaks.code, leaks.stdout.as_str()), (1, ""));
    assert_eq!([folder.read("kept/env-order-web.yaml"), folder.read("kept/env-order-web-2")], ["mine"; 2]);
    assert!(folder.ok(&format!("run {}", proofs[1]["saved"])).contains("2 passed"));
}

#[test]
fn on_a_cluster_a_proof_says_when_it_is_not_reproduced_and_when_it_could_not_be_tried() {
    let page = crate::manual::blocks(include_str!("../../../docs/rules.md"), "yaml");
    let rule = format!("{}{}", page[1], textwrap::indent(&page[2], "    "));
    let pod = |name: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{nodeSelector: {{pool: old}}, containers: [name: c]}}}}\n"
        )
    };
    let folder = Folder::with(&[
        ("true/old-pool.yaml", &rule),
        (
            "false/old-pool.yaml",
            &rule.replace("      pitfall:\n", "      pitfall:\n        - expect: size(pods) == 2\n"),
        ),
        (
            "unpulled/old-pool.yaml",
            &rule.replace(
                "      pitfall:\n",
                "      pitfall:\n        - kubectl: run other --image=registry.kubelore.test/absent\n        \
                 - eventually: pods.exists(p, p.status.containerStatuses[0].state.waiting.reason.contains('Pull'))\n        \
                 - expect: pods.exists(p, running(p))\n",
            ),
        ),
        ("pods.yaml", &(pod("app") + &pod("Not_a_name"))),
    ]);
    let verdicts = |rules: &str| {
        let proofs = proofs(&folder, &format!("pods.yaml --rules {rules}"));
        assert!(proofs[1]["reason"].as_str().unwrap().contains("Not_a_name"), "{proofs:#?}");
        proofs
            .iter()
            .map(|it| ["tried", "reproduced", "mended"].map(|key| it[key] == true))
            .collect::<Vec<_>>()
    };
    assert_eq!(verdicts("true"), [[true; 3], [false; 3]]);
    assert_eq!(verdicts("false"), [[true, false, false], [false; 3]]);
    assert_eq!(verdicts("unpulled"), [[false; 3]; 2]);
}

#[test]
fn on_a_cluster_a_live_cluster_is_read_and_what_its_workloads_made_is_passed_over() {
    let scenario = format!(
        "format: 2\ntitle: Live\nwatch: {{pods: pods}}\ncases:\n- name: one\n  steps:\n  - kubectl: apply -f web.yaml\n  \
         - eventually: size(pods) == 2\n  - script: '{} check --kubeconfig \"$KUBECONFIG\" -n \"$NAMESPACE\" --json out.json || test $? = 1'\n",
        env!("CARGO_BIN_EXE_kubelore")
    );
    let folder = Folder::with(&[
        ("live.yaml", &scenario),
        ("web.yaml", &WEB.replace("example.com/shop/web:2.4.1", "busybox:1.37")),
    ]);
    folder.ok("run live.yaml");
    let report: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!([&finding["scenario"], &finding["object"]["kind"]], ["env-order", "Deployment"]);
}
