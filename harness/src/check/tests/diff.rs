//! The diff of a patch.

use super::{judge, read, rule};

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # ours
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1}
  template:
    spec:
      containers:
      - name: web
        ports: [{containerPort: 80}, {containerPort: 80}]
        env:
        - {name: A, value: '1'}
";

fn diff(text: &str, patch: &str) -> String {
    let found =
        judge(&rule(&format!("when: has(container.name), message: M, patch: {{{patch}}}")), read(text));
    found[0].material.as_ref().unwrap().as_ref().unwrap().diff().unwrap()
}

#[test]
fn only_the_lines_of_the_change_differ() {
    for (patch, wanted) in [
        ("object.spec.replicas: null", "-  replicas: 2"),
        ("object.metadata.name: 'no'", "-  name: web # ours|+  name: \"no\" # ours"),
        (
            "object.spec.strategy: {type: Recreate}",
            "-    type: RollingUpdate|-    rollingUpdate: {maxSurge: 1}|+    type: Recreate",
        ),
        (
            "container.lifecycle.preStop.sleep.seconds: 5",
            "+        lifecycle:|+          preStop:|+            sleep:|+              seconds: 5",
        ),
        (
            "'container.ports[1]': null",
            "-        ports: [{containerPort: 80}, {containerPort: 80}]|+        ports: [{containerPort: 80}]",
        ),
        (
            "'container.env[0].value': two",
            "-        - {name: A, value: '1'}|+        - {name: A, value: two}",
        ),
        ("'container.env[1]': {name: B}", "+        - name: B"),
    ] {
        for text in [WEB.to_owned(), WEB.replace('\n', "\r\n")] {
            let diff = diff(&text, patch);
            assert!(diff.starts_with("--- a/a.yaml\n+++ b/a.yaml\n"), "{diff}");
            let changed: Vec<_> = diff.lines().skip(2).filter(|line| line.starts_with(['+', '-'])).collect();
            assert_eq!(changed.join("|"), wanted);
        }
    }
}

#[test]
fn an_edit_that_an_alias_would_spread_is_not_offered_for_the_file() {
    let text = WEB.replace("replicas: 2", "replicas: &n 2\n  revisionHistoryLimit: *n");
    assert!(diff(&text, "object.spec.replicas: 3").starts_with("--- a.yaml (as read)"));
}

#[test]
fn a_secret_beside_the_change_is_not_shown() {
    let secret = "stringData: {a: hunter2}\napiVersion: v1\nkind: Secret\n";
    let one_line = format!(
        "{{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [{}, {{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"stringData\": {{\"a\": \"hunter2\"}}}}]}}",
        read(WEB)[0].json
    );
    for text in [format!("{WEB}---\n{secret}"), one_line] {
        let diff = diff(&text, "'container.env[0].value': two");
        assert!(diff.contains("two") && !diff.contains("hunter2"), "{diff}");
    }
}

#[test]
fn text_that_looks_like_another_type_is_written_as_text() {
    let texts = [
        "yes", "y", "N", "on", "Off", "0644", "0o17", "0x1F", "0b11", "1_000", "1e3", ".5", "+1", "~", "",
        "a: b", "a\n",
    ];
    for text in texts {
        let json = serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {text: text}});
        let written = crate::check::prove::yaml(&json);
        assert_eq!(*super::read(&written)[0].json, json, "{written}");
    }
}
