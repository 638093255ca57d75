//! A proof holds none of the values that the user wrote.

use serde_json::{Value as Json, json};

use crate::check::input::{Literals, Values};
use crate::check::tests::{judge, read, rule};
use crate::prove::fields::Fields;
use crate::prove::scenario::Files;

/// Each `USERS` is a value that must stay at home, and `GIVEN` came from `--set`.
const JOB: &str = "
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly-GIVEN, labels: {token: USERS}, annotations: {USERS: USERS}}
spec:
  schedule: '@daily'
  concurrencyPolicy: Forbid
  unknown: USERS
  jobTemplate:
    metadata: {annotations: {a: USERS}, labels: {token: USERS}}
    spec:
      podFailurePolicy: USERS
      template:
        metadata: {labels: {app: nightly, tenant: a-GIVEN, token: USERS}, annotations: {a: USERS}}
        spec:
          hostname: GIVEN
          topologySpreadConstraints:
            - {labelSelector: {matchLabels: {app: nightly, tenant: a-GIVEN}}, unknown: USERS, maxSkew: {a: USERS}}
          volumes: [{name: own-GIVEN, emptyDir: {unknown: USERS}}]
          containers:
            - name: GIVEN # USERS
              image: USERS
              args: [USERS]
              volumeMounts: [{name: own-GIVEN, mountPath: /GIVEN, subPath: GIVEN}]
              env:
                - {name: URL, value: 'USERS$(HOST)USERS$(USERS)$$(HOST)${USERS}'}
                - {name: HOST, value: USERS}
                - {name: OWN, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['GIVEN']\"}}}
                - {name: PIN, value: 86421357}
                - {name: GIVEN_LIST, value: [USERS]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, annotations: {a: USERS}}
data: {GIVEN: USERS, b: {c: USERS}}
binaryData: {d: VVNFUlM=}
";

#[test]
fn no_value_is_in_a_proofs_diff_or_its_files() {
    let rules = rule(
        "when: has(container.name), message: 'It has ${{ pod.spec.hostname }}', \
         patch: {'container.env[1]': null, 'container.env[0].name': DSN}, \
         proof: {with: '[objects.ConfigMap.settings]', vars: {a: container.name}, \
         pitfall: [expect: \"podSpec.hostname != ''\"], fix: [expect: ns != '']}",
    );
    let set = Values { set: vec!["a=1,b={GIVEN,other},c=Forbid".into()], ..Values::default() }.given();
    let files = Files::of(&judge(&rules, read(JOB))[0], "proof".into(), &set).unwrap();
    let folder = tempfile::tempdir().unwrap();
    files.write(folder.path()).unwrap();
    let saved = ["proof.yaml", "proof/found.yaml", "proof/mended.yaml", "proof/others.yaml"]
        .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    let diff = files.diff.unwrap();
    for text in saved.iter().chain([&diff]) {
        assert!(!["USERS", "GIVEN", "VVNFUlM", "86421357"].iter().any(|it| text.contains(it)), "{text}");
    }
    assert!(diff.lines().any(|line| line.starts_with('+') && line.ends_with("name: DSN")), "{diff}");

    let found = read(&saved[1]).remove(0).json;
    let pod = &found["spec"]["jobTemplate"]["spec"]["template"];
    let selector = &pod["spec"]["topologySpreadConstraints"][0]["labelSelector"]["matchLabels"];
    assert_eq!(*selector, json!({"app": "nightly", "tenant": pod["metadata"]["labels"]["tenant"]}));
    let container = &pod["spec"]["containers"][0];
    assert_eq!(container["volumeMounts"][0]["name"], pod["spec"]["volumes"][0]["name"]);
    assert!(saved[0].contains(&format!("a: {}", container["name"].as_str().unwrap())), "{}", saved[0]);
    assert_eq!(found["spec"]["concurrencyPolicy"], "Forbid");
    let url = pod["spec"]["containers"][0]["env"][0]["value"].as_str().unwrap();
    assert!(regex::Regex::new(r"^hidden-\d+\$\(HOST\)hidden-\d+$").unwrap().is_match(url), "{url}");
}

#[test]
fn placeholders_keep_what_is_equal_and_how_large_data_is() {
    let large = "a \"line\"\n".repeat(100);
    let data = json!({"a": "one", "b": "two", "c": "one", "large": large});
    let set = Literals::default();
    let own = Fields::new([], &set).of("ConfigMap", &json!({"data": data})).unwrap()["data"].take();
    assert!(own["a"] == own["c"] && own["a"] != own["b"], "{own}");
    let sizes = |json: &Json| (json.as_str().unwrap().len(), json.to_string().len());
    assert_eq!(sizes(&own["large"]), sizes(&data["large"]));
}
