use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use super::{assert_values, evaluate};
use crate::expr::EvalError;
use crate::expr::like::{Likeness, Lists, differences, differences_given, unlike_only_by_letter};

const SUBSET: Likeness = Likeness::Meaning(Lists::Subset);

/// Of the differences. One that is not sure has a `?`.
fn paths(object: &Json, example: &Json, likeness: Likeness) -> String {
    let differences = differences(object, example, likeness).into_iter();
    differences.map(|it| format!("{}{}", it.path, if it.doubt.is_some() { "?" } else { "" })).join(" ")
}

/// Each row has the fields of an object, an example, and the paths at which they differ.
#[track_caller]
fn assert_rows(head: &str, likeness: Likeness, rows: &[(&str, &str, &str)]) {
    let read = |text: String| -> Json { serde_saphyr::from_str(&format!("{{{text}}}")).unwrap() };
    for (fields, example, wrong) in rows {
        let found = paths(&read(format!("{head}, {fields}")), &read(example.to_string()), likeness);
        assert_eq!(found, *wrong, "{example} in {fields}");
    }
}

const POD: &str = "apiVersion: v1, kind: Pod";
const CUSTOM: &str = "apiVersion: example.com/v1, kind: Widget";

#[test]
fn zero_is_like_absence_only_where_that_is_its_meaning() {
    assert_rows(
        POD,
        SUBSET,
        &[
            ("spec: {}", "spec: {hostNetwork: false, minReadySeconds: 0, hostname: '', volumes: []}", ""),
            (
                "spec: {}",
                "spec: {hostNetwork: true, minReadySeconds: 1}",
                "spec.hostNetwork spec.minReadySeconds",
            ),
            ("spec: {}", "spec: {backoffLimit: 0, replicas: 0}", "spec.backoffLimit spec.replicas"),
            ("spec: {}", "spec: {runAsUser: 0, runAsNonRoot: false}", "spec.runAsUser spec.runAsNonRoot?"),
            ("spec: {}", "spec: {enableServiceLinks: false}", "spec.enableServiceLinks"),
            ("spec: {}", "spec: {allowPrivilegeEscalation: true}", "spec.allowPrivilegeEscalation?"),
            ("spec: {}", "spec: {storageClassName: ''}", "spec.storageClassName"),
            ("spec: {}", "spec: {rollingUpdate: {maxSurge: 0}}", "spec.rollingUpdate.maxSurge"),
            ("spec: {}", "spec: {probe: {initialDelaySeconds: 0}}", "spec.probe.initialDelaySeconds?"),
            ("spec: {}", "spec: {capabilities: {add: []}}", "spec.capabilities.add?"),
            ("spec: {}", "spec: {capabilities: {add: null}}", ""),
            ("labels: {a: b}", "labels: {name: ''}", "labels.name"),
            ("env: [{name: A}]", "env: [{name: A, value: ''}]", ""),
            ("env: [{name: A, valueFrom: {}}]", "env: [{name: A, value: ''}]", "env[0].value"),
            ("status: {active: 1}", "status: {failed: 0}", ""),
            ("status: {active: 1}", "status: {ready: 0}", "status.ready"),
            ("status: {}", "status: {failed: 0}", "status.failed?"),
            ("status: {replicas: 0}", "status: {readyReplicas: 0}", "status.readyReplicas?"),
            ("spec: {}", "status: {failed: 0}", "status?"),
            ("spec: {}", "status: {failed: 1}", "status"),
        ],
    );
    assert_rows(
        CUSTOM,
        SUBSET,
        &[
            ("status: {failures: 3}", "status: {failed: 0}", "status.failed?"),
            ("spec: {}", "spec: {paused: false, note: ''}", "spec.paused? spec.note?"),
            ("spec: {}", "spec: {runAsUser: 0}", "spec.runAsUser"),
            ("spec: {}", "spec: {paused: null, tags: []}", ""),
        ],
    );
    assert_rows("failures: [a]", SUBSET, &[("up: 1", "errors: []", "errors?")]);
}

#[test]
fn an_empty_map_is_like_what_the_server_makes_of_it() {
    assert_rows(
        POD,
        SUBSET,
        &[
            ("spec: {}", "spec: {nodeSelector: {}, annotations: {}, limits: {}}", ""),
            ("spec: {}", "spec: {emptyDir: {}, selector: {}}", "spec.emptyDir spec.selector"),
            ("resources: {}, emptyDir: {}", "resources: null, emptyDir: null", "emptyDir"),
            ("emptyDir: {medium: Memory}", "emptyDir: {}", ""),
            ("podSelector: {matchLabels: {a: b}}", "podSelector: {}", "podSelector"),
            ("selector: {matchLabels: {a: b}}", "selector: {matchLabels: {}}", "selector"),
            ("selector: {matchLabels: {a: b}}", "selector: {matchExpressions: []}", "selector"),
            ("selector: {matchExpressions: [{key: a}]}", "selector: {matchLabels: {}}", "selector"),
            ("spec: {}", "spec: {selector: {matchLabels: {}}}", "spec.selector"),
            ("selector: {}", "selector: {matchLabels: {}, matchExpressions: []}", ""),
            ("spec: {ingress: [{ports: [{port: 80}]}]}", "spec: {ingress: [{}]}", "spec.ingress[0]"),
        ],
    );
}

#[test]
fn a_list_has_an_order_where_that_has_a_meaning() {
    let (args, inits) =
        ("args: [--min, '9', --max, '1', -v]", "initContainers: [{name: a}, {name: b}, {name: c}]");
    let twice = "env: [{name: A, value: old}, {name: A, value: new}]";
    assert_rows(
        POD,
        SUBSET,
        &[
            (args, "args: [--max, '1']", ""),
            (args, "args: [--min, '1', --max, '9']", "args"),
            (args, "args: [--min, '1']", "args"),
            (args, "args: [-v, --min]", "args?"),
            (args, "args: [--min, 9]", "args[1]?"),
            ("command: [cp, a, b]", "command: [cp, b, a]", "command?"),
            (inits, "initContainers: [{name: a}, {name: c}]", ""),
            (inits, "initContainers: [{name: c}, {name: a}]", "initContainers?"),
            (args, "args: [-v, --min, '9']", "args?"),
            (args, "args: [--min=9]", "args?"),
            (args, "args: [--min=1]", "args"),
            (args, "args: [-q]", "args"),
            ("command: [sh, -c, 'serve --port=80']", "command: [--port, '80']", "command?"),
            (twice, "env: [{name: A, value: old}]", "env?"),
            (twice, "env: [{name: A, value: new}]", ""),
            (twice, twice, ""),
            ("tags: [a, b]", "tags: [b, a]", ""),
            ("tags: [a, b]", "tags: [a, a]", "tags"),
            ("tags: [a, b]", "tags: []", "tags"),
            ("items: [{name: a, up: true}, {name: b, up: true}]", "items: [{up: true}, {name: a}]", ""),
            (
                "items: [{name: a, up: false}, {name: b, up: true}]",
                "items: [{name: b, up: false}]",
                "items[0].up",
            ),
        ],
    );
    let tags = "tags: [a, b]";
    assert_rows(
        POD,
        Likeness::Meaning(Lists::Exact),
        &[(tags, tags, ""), (tags, "tags: [b, a]", "tags[0] tags[1]"), (tags, "tags: [a]", "tags")],
    );
}

#[test]
fn only_quantities_and_secrets_have_other_spellings() {
    assert_rows(
        POD,
        SUBSET,
        &[
            ("requests: {cpu: '1', memory: 1Gi}", "requests: {cpu: 1, memory: 1024Mi}", ""),
            ("requests: {cpu: '1'}", "requests: {cpu: 1001m}", "requests.cpu"),
            ("env: [{value: 1k}]", "env: [{value: '1000'}]", "env[0].value"),
            ("labels: {a.b/size: 1k}", "labels: {a.b/size: '1000'}", "labels['a.b/size']"),
            ("nodeSelector: {max: 1k}", "nodeSelector: {max: '1000'}", "nodeSelector.max"),
            ("targetPort: 80", "targetPort: '80'", "targetPort?"),
        ],
    );
    assert_rows(
        CUSTOM,
        SUBSET,
        &[
            ("size: 500m, weight: 1.0", "size: 0.5, weight: 1", ""),
            ("default: '1.10'", "default: '1.1'", "default"),
            ("up: 'True'", "up: true", "up?"),
        ],
    );
    let data = "data: {a: cGFzc3dvcmQ=}";
    assert_rows(
        "apiVersion: v1, kind: Secret",
        SUBSET,
        &[
            (data, "stringData: {a: password}", ""),
            (data, "stringData: {a: other}", "data.a"),
            (data, "data: {a: password}", "data.a?"),
            (data, "stringData: {a: 'pass*'}", "data.a?"),
            (data, "stringData: {a: cGFzc3dvcmQ=}", "data.a?"),
        ],
    );
}

#[test]
fn what_may_be_meant_as_the_value_is_not_unlike_it() {
    let image = "image: 'busybox:1.37'";
    let rows = [
        (image, "image: 'busybox:*'", "image?"),
        (image, "image: '^busy'", "image?"),
        (image, "image: '*'", "image?"),
        (image, "image: busybox", "image?"),
        (image, "image: 'docker.io/library/busybox:1.37'", "image?"),
        (image, "image: 'nginx:*'", "image"),
        (image, "image: 'busybox:1.3'", "image"),
        (image, "image: 'busybox:latest'", "image"),
        ("metadata: {name: settings}", "metadata: {name: 'set*'}", "metadata.name?"),
        ("metadata: {name: settings}", "metadata: {name: Settings}", "metadata.name?"),
        ("secretKeyRef: {key: token}", "secretKeyRef: {key: TOKEN}", "secretKeyRef.key"),
        ("labels: {a/b: c}", "labels: {'a/*': c}", "labels['a/*']?"),
        ("verbs: [get]", "verbs: ['*']", "verbs"),
        ("resources: [pods/log]", "resources: ['pods/*']", "resources"),
        ("password: Y2hhbmdlbWU=", "password: changeme", "password?"),
        ("password: Y2hhbmdlbWUK", "password: changeme", "password?"),
        ("password: Y2hhbmdlbWUK", "password: Y2hhbmdlbWU=", "password?"),
        (r#"conf: "a b\r\n""#, "conf: a b", "conf?"),
        ("password: Y2hhbmdlbWU=", "password: other", "password"),
        ("limits: {memory: 64M}", "limits: {memory: 64MB}", "limits.memory?"),
    ];
    for head in [POD, CUSTOM, "part: true"] {
        assert_rows(head, SUBSET, &rows);
    }
    assert_rows(POD, SUBSET, &[("data: {origin: a.test}", "data: {origin: '*'}", "data.origin")]);
    assert_rows("part: true", SUBSET, &[("cpu: '1'", "cpu: '1.0'", "cpu?")]);
}

#[test]
fn a_blank_in_a_whole_manifest_is_like_what_the_cluster_fills_in() {
    let head = "apiVersion: v1, metadata: {name: a}";
    let own = "ports: [{port: 80, targetPort: 80, nodePort: 30000, protocol: TCP}], type: NodePort";
    for (kind, fields, example, as_whole, as_partial) in [
        ("Service", "clusterIP: 10.0.0.1", "clusterIP: ''", "", "spec.clusterIP?"),
        ("Service", "clusterIP: None", "clusterIP: ''", "spec.clusterIP?", "spec.clusterIP"),
        ("Pod", "nodeName: worker", "nodeName: ''", "", "spec.nodeName?"),
        (
            "Service",
            own,
            "type: NodePort, ports: [{port: 80, nodePort: null}]",
            "",
            "spec.ports[0].nodePort?",
        ),
        (
            "Service",
            own,
            "type: NodePort, ports: [{nodePort: null}]",
            "spec.ports[0].nodePort?",
            "spec.ports[0].nodePort?",
        ),
        ("Service", own, "ports: [{nodePort: 0}]", "spec.ports[0].nodePort", "spec.ports[0].nodePort"),
        ("Service", own, "ports: [{port: 80, targetPort: 0}]", "", "spec.ports[0].targetPort?"),
        ("Service", own, "type: null", "spec.type?", "spec.type"),
        ("Deployment", "replicas: 1", "replicas: null", "", "spec.replicas?"),
        ("Deployment", "replicas: 1", "replicas: 0", "spec.replicas", "spec.replicas"),
        ("Job", "completions: 1", "completions: null", "spec.completions?", "spec.completions?"),
        ("Pod", "periodSeconds: 10", "periodSeconds: 0", "", "spec.periodSeconds?"),
        ("Job", "labels: {job-name: a}", "labels: null", "", "spec.labels?"),
        ("Job", "labels: {job-name-prefix: a}", "labels: null", "spec.labels?", "spec.labels"),
        ("Job", "labels: {job-name: a, b: c}", "labels: null", "spec.labels?", "spec.labels"),
    ] {
        let [fields, example] = [fields, example].map(|it| format!("spec: {{{it}}}"));
        let whole = format!("{head}, {example}");
        let rows = [(&*fields, &*whole, as_whole), (&*fields, &*example, as_partial)];
        assert_rows(&format!("{head}, kind: {kind}"), SUBSET, &rows);
    }
}

#[test]
fn a_blank_is_a_claim_about_an_object_that_was_made_of_something_else() {
    let spec = "spec: {volumes: [{name: kube-api-access-a}], containers: [{name: a, image: b}]}";
    let whole = "apiVersion: v1, metadata: {name: a}, spec: {volumes: [], containers: [{name: a, image: b}]}";
    let applied = |spec: &str| {
        format!(r#"annotations: {{kubectl.kubernetes.io/last-applied-configuration: '{{"spec": {spec}}}'}}"#)
    };
    for (metadata, example, wrong) in [
        ("uid: a", whole, ""),
        (&*applied(r#"{"volumes": []}"#), whole, ""),
        (&*applied("{}"), whole, "spec.volumes?"),
        ("uid: a", &*whole.replace(", image: b", ""), "spec.volumes?"),
        ("managedFields: [{manager: kubectl-run}]", whole, "spec.volumes?"),
        ("ownerReferences: [{controller: true}]", whole, "spec.volumes?"),
    ] {
        assert_rows(POD, SUBSET, &[(&format!("metadata: {{name: a, {metadata}}}, {spec}"), example, wrong)]);
    }
}

#[test]
fn an_errors_file_that_differs_only_in_form_is_not_unlike() {
    let object = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"creationTimestamp": "now"},
        "spec": {"ports": [{"port": 80}, {"port": 81}], "limits": {"cpu": "1"}}});
    for (example, is_near) in [
        (json!({"spec": {"ports": [{"port": 81}]}}), true),
        (json!({"spec": {"limits": {"cpu": 1}}}), true),
        (json!({"spec": {"limits": {"cpu": "1000m"}}}), true),
        (json!({"metadata": {"creationTimestamp": null}}), true),
        (json!({"spec": {"ports": [{"port": 82}]}}), false),
        (json!({"spec": {"ports": []}}), false),
        (json!({"spec": {"hostNetwork": false}}), false),
    ] {
        assert_eq!(unlike_only_by_letter(&object, &example).is_some(), is_near, "{example}");
    }
}

#[test]
fn a_default_holds_only_where_the_server_would_write_it() {
    let head = "apiVersion: apps/v1, metadata: {name: a}";
    let (quarter, one) =
        ("{rollingUpdate: {maxSurge: 25%}}", "{rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}");
    for (beside, key, value, is_default) in [
        ("a: b", "strategy", quarter, true),
        ("a: b", "strategy", one, false),
        ("a: b", "updateStrategy", one, true),
        ("a: b", "updateStrategy", quarter, false),
        ("image: 'a:1'", "imagePullPolicy", "IfNotPresent", true),
        ("image: 'a:1'", "imagePullPolicy", "Always", false),
        ("image: 'a@sha256:0'", "imagePullPolicy", "Always", false),
        ("image: 'a:latest'", "imagePullPolicy", "IfNotPresent", false),
        ("image: 'host:5000/a'", "imagePullPolicy", "Always", true),
    ] {
        let (fields, example) = (format!("{beside}, {key}: {value}"), format!("{head}, {key}: null"));
        let unsure = format!("{key}?");
        let row = (&*fields, &*example, if is_default { "" } else { &*unsure });
        assert_rows(&format!("{head}, kind: Deployment"), SUBSET, &[row]);
    }
}

#[test]
fn the_server_says_what_a_blank_becomes_but_not_that_an_addition_is_none() {
    let job = "apiVersion: batch/v1, kind: Job";
    for (head, found, stored, example, is_like) in [
        (job, "spec: {a: [x], b: 1}", "spec: {a: [x]}", "spec: {a: []}", true),
        (job, "spec: {a: 2}", "spec: {a: 1}", "spec: {a: null}", false),
        (job, "spec: {a: true}", "spec: {a: true}", "spec: {a: false}", false),
        (job, "status: {a: 1}", "status: {a: 1}", "status: {a: null}", false),
        (job, "t: {metadata: {a: b}}", "t: {metadata: {a: b}}", "t: {metadata: {a: null}}", false),
        (POD, "spec: {a: [x]}", "spec: {a: [x]}", "spec: {a: []}", false),
        (POD, "requests: {cpu: 1m}", "requests: {cpu: 1m}", "requests: null", true),
        (CUSTOM, "spec: {a: 1}", "spec: {a: 1}", "spec: {a: null}", true),
        (CUSTOM, "spec: {a: 1, b: 2}", "spec: {a: 1}", "spec: {a: null}", false),
    ] {
        let [found, stored, example]: [Json; 3] = [found, stored, example]
            .map(|it| serde_saphyr::from_str(&format!("{{{head}, metadata: {{name: a}}, {it}}}")).unwrap());
        assert_eq!(
            differences_given(&found, &example, &stored, true, SUBSET).is_empty(),
            is_like,
            "{example}"
        );
    }
}

#[test]
fn only_the_status_that_a_generator_prints_is_no_claim() {
    let head = "apiVersion: policy/v1, metadata: {name: a}";
    let zeros = "currentHealthy: 0, disruptionsAllowed: 0, expectedPods: 0";
    let fields = format!("spec: {{}}, status: {{{zeros}, desiredHealthy: 1}}");
    let generated = format!("status: {{{zeros}, desiredHealthy: 0}}");
    assert_rows(
        &format!("{head}, kind: PodDisruptionBudget"),
        SUBSET,
        &[
            (&fields, &format!("{head}, spec: {{}}, {generated}"), ""),
            (&fields, &format!("{head}, {generated}"), "status.desiredHealthy"),
            ("status: {replicas: 1}", &format!("{head}, status: {{replicas: null}}"), "status.replicas"),
            (&fields, &format!("{head}, spec: {{}}, status: {{desiredHealthy: 0}}"), "status.desiredHealthy"),
        ],
    );
}

#[test]
fn kuttl_wants_the_key_the_type_and_the_text() {
    assert_rows(
        "apiVersion: v1, kind: Secret",
        Likeness::Letter,
        &[
            ("spec: {a: 0, b: [{c: d, e: f}], g: null}", "spec: {a: 0, b: [{c: d}], g: null}", ""),
            (
                "requests: {cpu: '1', memory: '2'}",
                "requests: {cpu: 1000m, memory: 2}",
                "requests.cpu requests.memory",
            ),
            (
                "spec: {}",
                "spec: {paused: false, a: [], labels: {}, b: null}",
                "spec.paused spec.a spec.labels spec.b",
            ),
            ("status: {active: 1}", "status: {failed: 0}", "status.failed"),
            ("data: {a: Yg==}", "stringData: {a: b}", "stringData"),
        ],
    );
}

#[test]
fn cel_has_the_same_comparison() {
    assert_values(
        "like({'apiVersion': 'apps/v1', 'kind': 'Deployment', 'spec': {}}, {'spec': {'paused': false}}) => true
        like(web, {'spec': {'replicas': 2}}) => true
        like(web, {'spec': {'replicas': 3}}) => false
        like(gone, {'paused': false}) => false",
    );
    let like = |arguments: &str| evaluate(&format!("like({arguments})")).map_err(|error| error.to_string());
    assert!(like("pods, {'kind': 'Pod'}").unwrap_err().contains("takes one object"));
    assert!(like("web, {}").unwrap_err().contains("at least one field"));
    for not in ["", "!"] {
        let unsure = evaluate(&format!("{not}like({{'failures': 3}}, {{'failed': 0}})"));
        assert!(
            matches!(&unsure, Err(EvalError::Absent(why)) if why.contains("cannot tell of failed")),
            "{unsure:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_list_matches_if_any_order_of_it_does(
        found in prop::collection::vec(0..8_u8, 0..5),
        wanted in prop::collection::vec(0..8_u8, 1..4),
    ) {
        let item = |bits: &u8| Json::from_iter((0..3).filter(|bit| bits >> bit & 1 == 1).map(|bit| (bit.to_string(), 1)));
        let fits = |order: Vec<&u8>| order.iter().zip(&wanted).all(|(found, wanted)| *found & wanted == *wanted);
        let [one, other] = [&found, &wanted].map(|list| json!({"list": list.iter().map(item).collect::<Json>()}));
        prop_assert_eq!(paths(&one, &other, SUBSET).is_empty(), found.iter().permutations(wanted.len()).any(fits));
    }
}
