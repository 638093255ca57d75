//! What a file that is accepted comes to.

use std::time::Duration;

use serde_json::json;

use super::{CASE, first_case, read, with_keys, with_steps};
use crate::expr::Template;
use crate::spec::{Action, Case, Data, Folder, Namespace, Stdin, built_ins, find};

fn case_under(keys: &str) -> Case {
    first_case(&with_keys(&format!("{keys}\n{CASE}")))
}

#[test]
fn a_case_is_merged_over_its_scenario() {
    let case = first_case(&with_keys(
        "
needs: {workers: 2, locks: [a], alone: true}
versions: '>=1.24'
timeout: 2m
vars: {a: 1, b: 1}
watch: {pods: pods, events: events}
may-stay-empty: [events]
define: {c: a}
cleanup: [sleep: 2s]
cases:
  - name: one
    needs: {locks: [b], alone: false}
    versions: <1.30
    vars: {b: 2}
    watch: {pods: pod/web, nodes: nodes}
    may-stay-empty: [nodes]
    define: {c: b}
    cleanup: [sleep: 1s]
    steps: [expect: c == 2]",
    ));
    assert_eq!((case.needs.workers, case.needs.locks, case.needs.alone), (2, ["b".to_owned()].into(), false));
    assert_eq!(case.versions.to_string(), ">=1.24, <1.30");
    assert_eq!(case.timeout, Duration::from_mins(2));
    assert_eq!(json!(case.vars), json!({"a": 1, "b": 2}));
    assert_eq!(case.definitions.0["c"].text(), "b");
    let watches =
        case.watches.iter().map(|(name, it)| (name.as_str(), it.query.name.is_some(), it.may_stay_empty));
    let expected = [("pods", true, false), ("events", false, true), ("nodes", false, true)];
    assert_eq!(watches.collect::<Vec<_>>(), expected);
    assert_eq!(case.cleanup.iter().map(|step| &step.text).collect::<Vec<_>>(), ["1s", "2s"]);
}

#[test]
fn may_stay_empty_does_not_pass_to_another_watch_of_that_name() {
    let dir = tempfile::tempdir().unwrap();
    let (watch, listing) = ("watch: {pods: pods}", "may-stay-empty: [pods]");
    let both: &str = &format!("{watch}\n{listing}");
    for (library, own, case, wanted) in [
        (both, "", "", true),
        (both, watch, "", false),
        (both, "", watch, false),
        (listing, watch, "", false),
        (watch, listing, "", true),
        ("vars: {}", both, watch, false),
        ("vars: {}", listing, watch, true),
    ] {
        let keys = format!(
            "import: [lib.yaml]\n{own}\ncases:\n- name: a\n  {case}\n  steps: [expect: size(pods) == 0]"
        );
        std::fs::write(dir.path().join("lib.yaml"), library).unwrap();
        std::fs::write(dir.path().join("a.yaml"), with_keys(&keys)).unwrap();
        let scenario = crate::spec::disk::file(&dir.path().join("a.yaml")).unwrap();
        assert_eq!(scenario.cases[0].watches["pods"].may_stay_empty, wanted, "{library}\n{keys}");
    }
}

#[test]
fn a_node_step_implies_alone() {
    let alone = |steps| first_case(&with_steps(steps)).needs.alone;
    assert_eq!([alone("- sleep: 1s"), alone("- steps: [node: {thaw: a}]")], [false, true]);
}

#[test]
fn variables_are_typed_as_by_kubectl_but_a_version_keeps_its_zero() {
    let case = case_under(
        "vars: {a: 1.30, b: 0.5, c: 0644, d: yes, e: 'yes', f: ~, g: [3, 1e3, 1.2.3, .inf], h: {1: 2}, i: ''}",
    );
    let expected = json!({
        "a": "1.30", "b": 0.5, "c": 420, "d": true, "e": "yes", "f": null,
        "g": [3, "1e3", "1.2.3", ".inf"], "h": {"1": 2}, "i": "",
    });
    assert_eq!(json!(case.vars), expected);
}

#[test]
fn an_inline_object_is_typed_as_by_kubectl() {
    let case = first_case(&with_steps("- kubectl: apply -f -\n  stdin: [0644, on, '1', 1.50, null, 1Gi]"));
    let Action::Kubectl(kubectl) = &case.steps[0].action else { panic!() };
    let Some(Stdin::Object(Data::List(items))) = &kubectl.stdin else { panic!() };
    let values = items.iter().map(|item| match item {
        Data::Scalar(value) => value.clone(),
        Data::Text(text) => text.value.source().into(),
        other => panic!("{other:?}"),
    });
    assert_eq!(json!(values.collect::<Vec<_>>()), json!([420, true, "1", 1.5, null, "1Gi"]));
}

#[test]
fn a_watch_is_read_like_the_arguments_of_get() {
    let case = case_under(
        "
watch:
  a: pods --selector='app in (a, b)' --field-selector status.phase!=Failed -A
  b: -n kube-system deploy.apps/${{ ns + '/' }}-x",
    );
    let mut scope = crate::expr::Scope::default();
    scope.bind("ns", "n".into());
    let parts = |name: &str| -> Vec<_> {
        case.watches[name].query.parts().map(|part: &Template| part.render(&scope).unwrap()).collect()
    };
    assert_eq!(parts("a"), ["pods", "app in (a, b)", "status.phase!=Failed"]);
    assert!(matches!(case.watches["a"].query.namespace, Namespace::All));
    assert_eq!(parts("b"), ["deploy.apps", "n/-x", "kube-system"]);
}

#[test]
fn a_merged_key_yields_to_the_map_and_to_an_earlier_merge() {
    let case = case_under("x-a: &a {a: 1, b: 1}\nx-b: &b {b: 2, c: 2}\nvars: {a: 0, <<: [*a, *b]}");
    assert_eq!(json!(case.vars), json!({"a": 0, "b": 1, "c": 2}));
}

#[test]
fn what_only_looks_like_a_mistake_is_accepted() {
    for steps in [
        "- &a {steps: [{sleep: 1s, as: nap}, let: {a: 1}]}\n- *a",
        "- steps: [let: {a: 1, b: a}]\n  until: b == 1",
        "- kubectl: logs -f deployment/web",
        "- command: sh -c \"echo $NAMESPACE $1\" sh ${{ ns }}\n- command: bash run.sh -c ${{ ns }}",
        "- kubectl: exec a -- sh -c 'a | b' > c -f d",
        "- kubectl: get pods -o jsonpath={.items[?(@.a>1)]} -l '|' ${{ 1 > 0 || false }}",
        "- kubectl: apply -f https://example.com/a.yaml -f ${{ ns }}.yaml -f '*.yaml' -f ../../manifests/port-patching/",
        "- expect: ns != 'a#b' # why\n- expect: true #why",
        "- eventually: ready(web) && pods.all(web, ready(web))",
        "- kubectl: apply -f -\n  stdin: {a: b, c: , d: null}",
    ] {
        first_case(&with_steps(steps));
    }
    let shared_cleanup = "cleanup: [kubectl: 'uncordon ${{ b }}']
cases: [{name: a, steps: [let: {b: 1}, expect: true]}, {name: c, steps: [expect: true]}]";
    assert_eq!(read(with_keys(shared_cleanup)).unwrap().cases.len(), 2);
}

#[test]
fn every_built_in_scenario_is_valid() {
    assert_eq!(find(&[]).unwrap().len(), built_ins().count());
}

#[test]
fn the_built_in_files_are_written_out_once_for_all_who_ask() {
    let cache = tempfile::tempdir().unwrap();
    let built_in = Folder::BuiltIn("image-drift");
    let folders = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| built_in.on_disk(cache.path()).unwrap())).map(|it| it.join().unwrap())
    });
    let manifest = "../../manifests/port-patching/old.yaml";
    for folder in folders {
        assert_eq!(Folder::Disk(folder).read(manifest).unwrap(), built_in.read(manifest).unwrap());
    }
    assert_eq!(cache.path().read_dir().unwrap().count(), 1);
}
