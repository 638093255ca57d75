use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;

use super::{assert_values, compiled, evaluate, scope};
use crate::expr::{EvalError, functions};
use crate::object;

#[test]
fn functions_tell_the_pods_apart() {
    for (condition, names) in [
        ("ready(p)", json!(["a"])),
        ("running(p)", json!(["a", "b", "c"])),
        ("terminating(p)", json!(["c"])),
        ("condition(p, 'Ready')", json!(["a", "c"])),
        ("condition(p, 'Ready').status == 'False'", json!(["b"])),
        ("condition(p, 'Other').reason == ''", json!(["a", "b", "c"])),
    ] {
        assert_values(&format!("pods.filter(p, {condition}).map(p, p.metadata.name) => {names}"));
    }
}

#[test]
fn null_is_none_of_them() {
    let all = "[ready(gone), running(gone), terminating(gone), rolledOut(gone), condition(gone, 'Ready')]";
    assert_eq!(evaluate(all), Ok(json!([false, false, false, false, false])));
}

#[test]
fn a_status_from_before_the_last_change_does_not_count() {
    let both = "[rolledOut(web), ready(web), rolledOut(stale), ready(stale)]";
    assert_eq!(evaluate(both), Ok(json!([true, true, false, false])));
}

#[test]
fn a_rollout_is_not_done_while_an_old_replica_is_counted() {
    let web = |total| {
        let status =
            json!({"observedGeneration": 1, "replicas": total, "updatedReplicas": 1, "availableReplicas": 1});
        json!({"kind": "Deployment", "metadata": {"generation": 1}, "status": status})
    };
    assert_eq!([1, 2].map(|total| object::rolled_out(&web(total))), [Some(true), Some(false)]);
}

#[test]
fn values_are_repeatable_json() {
    assert_values(
        r#"web.spec.replicas + 1 => 3
        pods[0].metadata.labels.map(k, k) => ["a", "app", "b"]
        pods[0].?spec.?hostname.orValue('none') => "none"
        gone.?metadata.?name.orValue('none') => "none"
        [pods[0].?nothing, pods[0].?kind] => [null, "Pod"]
        duration('1m30s') => 90.0
        [!!true, !!!true, --1, - -size(pods)] => [true, false, 1, 3]
        [size('é界'), 2 == 2.0, 1 < 1.5, 2 != '2', pods[0] == pods[0]] => [2, true, true, true, true]
        nodes_used => ["worker"]
        gone == null || of_gone == 'x' => true"#,
    );
    assert_eq!(evaluate("{'b': 1, 'a': 2}").unwrap().to_string(), r#"{"a":2,"b":1}"#);
}

#[test]
fn times_subtract_to_seconds() {
    let mut scope = scope();
    scope.bind("early", UNIX_EPOCH.into());
    scope.bind("late", (UNIX_EPOCH + Duration::from_millis(1500)).into());
    assert_eq!(scope.evaluate(&compiled("late - early")).unwrap().number(), Some(1.5));
}

#[test]
fn what_another_state_could_mend_is_absent() {
    for text in [
        "pods[3]",
        "pods[0].spec.hostname",
        "pods[0].metadata.labels['tier']",
        "gone.metadata",
        "gone['metadata']",
        "has(gone.metadata)",
        "of_gone == 'x'",
        "pods.all(p, p.status.podIP != '')",
        "pods[0].?nothing.value()",
    ] {
        let outcome = evaluate(text);
        assert!(matches!(outcome, Err(EvalError::Absent(_))), "{text}: {outcome:?}");
    }
}

#[test]
fn what_no_state_could_mend_is_invalid_and_shows_no_value() {
    for text in [
        "out.stdout + 1",
        "out.stdout > 1",
        "out.stdout && true",
        "!out.stdout",
        "-out.stdout",
        "size(1)",
        "ready(pods)",
        "ready(out.stdout)",
        "running(web)",
        "rolledOut(pods[0])",
        "pods['a']",
        "pods.metadata",
        "out.stdout.all(c, true)",
        "out.stdout.contains(1)",
        "'a'.matches('(')",
        "1 / 0",
        "9223372036854775807 + 1",
    ] {
        let outcome = evaluate(text);
        assert!(
            matches!(&outcome, Err(EvalError::Invalid(why)) if !why.contains("s3cret")),
            "{text}: {outcome:?}"
        );
    }
    assert!(matches!(scope().examine(&compiled("pods")).holds(), Err(EvalError::Invalid(_))));
}

#[test]
fn an_unbound_name_is_named_through_a_definition() {
    assert_eq!(evaluate("of_later"), Err(EvalError::Unbound("later".into())));
}

/// The lists are kept by hand, and a name that the interpreter lacks would pass lint and fail on a cluster.
#[test]
fn every_listed_function_exists() {
    let calls = functions::GLOBAL.split(' ').map(|name| format!("{name}(gone)"));
    for call in calls.chain(functions::METHODS.split(' ').map(|name| format!("gone.{name}()"))) {
        assert!(!matches!(evaluate(&call), Err(EvalError::Unbound(_))), "{call}");
    }
}

#[test]
fn a_value_keeps_its_doubts_in_another_scope() {
    let (mut first, mut later) = (scope(), scope());
    first.keep("fine", first.examine(&compiled("pods.filter(p, false).all(p, false)")));
    let output = json!({"stdout": "", "code": 1});
    first.bind_result("got", (&output).into(), true, Vec::new());
    for name in ["fine", "got"] {
        later.restore(name, &first.saved(name).unwrap());
    }
    let carried = first.carried("fine").into_iter().map(|it| it.under("fine")).collect();
    later.bind_result("called", (&json!({"fine": true, "n": 1})).into(), false, carried);
    for (claim, is_doubted) in [
        ("fine", true),
        ("fine || true", false),
        ("got.stdout == ''", true),
        ("got.code == 1 && got.stdout == ''", false),
        ("called.fine", true),
        ("called.n == 1", false),
    ] {
        let examined = later.examine(&compiled(claim));
        assert!(examined.holds().unwrap() && examined.accidents.is_empty() != is_doubted, "{claim}");
    }
}
