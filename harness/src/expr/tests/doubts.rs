//! Claims that hold by accident raise a doubt, and those that hold on purpose raise none.

use serde_json::json;

use super::compiled;
use super::shop::{judge, scope};
use crate::expr::Past;
use crate::model::DoubtKind;

/// Each line is a claim that holds, with `«»` around the place of its doubt, if the test cares.
#[track_caller]
fn assert_doubted(kind: Option<DoubtKind>, claims: &str) {
    let wrong = claims.lines().map(str::trim).filter_map(|marked| {
        let claim = marked.replace(['«', '»'], "");
        let (holds, doubts) = judge(&scope(), &claim);
        let place = marked.split_once('«').and_then(|(_, rest)| rest.split_once('»')).map(|(place, _)| place);
        let first = doubts.first();
        let is_placed =
            place.is_none_or(|place| first.is_some_and(|it| claim.get(it.range.clone()) == Some(place)));
        let is_right = holds && first.map(|doubt| doubt.kind) == kind && is_placed;
        (!is_right).then(|| format!("{claim}\n    holds: {holds}, {doubts:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_claim_about_every_item_of_nothing() {
    assert_doubted(
        Some(DoubtKind::Empty),
        "size(pods) == 2 && none.«all»(p, ready(p))
        pods.filter(p, p.metadata.name == 'c').all(p, false)
        none.map(p, p.spec.nodeName).all(n, n == 'worker')
        pods.all(p, p.spec.containers.filter(c, c.name == 'db').all(c, false))
        !none.exists(p, !ready(p))
        !none.exists(p, p.spec.nodeName != 'worker')
        size(none.filter(p, !ready(p))) == 0
        size(none.filter(p, ready(p))) == size(none)
        !none.exists(p, ready(p) == false)
        none.exists(p, !ready(p)) == false
        none.exists(p, !ready(p)) ? false : true
        none.filter(p, !ready(p)) == []
        none.filter(p, !ready(p)).size() < 1
        !(0 < size(none.filter(p, !ready(p))))
        !(false in none.map(p, ready(p)))
        none.all(p, ready(p)) == true
        none.all(p, ready(p)) ? true : false
        false || all_gone_ready
        !(!all_gone_ready)
        none.«all»(i, p, ready(p))
        !none.exists(i, p, !ready(p))
        cel.bind(l, none, l.«all»(p, ready(p)))
        cel.bind(fine, none.all(p, ready(p)), fine)
        sets.«contains»(['worker'], none.map(p, p.spec.nodeName))
        none.map(p, p.metadata.name).«isSorted»()",
    );
}

#[test]
fn types_that_are_never_equal() {
    assert_doubted(
        Some(DoubtKind::Types),
        "true && web.spec.replicas «!=» '2'
        !(replicas == '2')
        '2' != replicas
        !(replicas in ['1', '2'])
        web.spec.paused != 'true'
        web.spec.?replicas != 2
        web.spec.?replicas != null
        web.spec.?replicas.orValue('2') != '2'
        pods[0].metadata.labels[?'app'].orValue(0) != 3
        !('web' in pods[0].spec.containers)
        pods[0].metadata.name != pods[0]
        !('a' in pods)
        pods != 0
        base64.decode('YQ==') != 'a'
        pods.map(p, p.metadata.name) != [1, 2]
        !pods.exists(p, p.metadata.labels.app == 1)
        true || replicas == '2'
        gadget.spec.any.depth != 3
        timestamp('2025-01-01T00:00:00Z') != '2025-01-01T00:00:00Z'
        true || url('/a').getHost() «==» 3
        true || url('/a').getPort() == 80
        true || url('/a').getQuery()['a'] == 'b'
        true || ip('::1') == '::1'
        true || cidr('::/0').ip() == cidr('::/0')
        true || semver('1.0.0') > '0.9.0'
        true || pods.map(p, p.metadata.generation).sum() == '2'
        true || pods.first() == pods[0]
        true || cel.bind(n, replicas, n > 1 && n «!=» '2')
        true || pods.all(i, p, i != 'a')
        true || pods[0].metadata.labels.exists(k, v, v == 1)
        true || pods.transformList(i, p, p.metadata.name) == [1]
        true || sets.«intersects»([replicas], ['2'])
        [replicas].«indexOf»('2') == -1
        !replicas.includes('2')
        !sets.intersects([gadget.spec.any.depth], [3])
        dyn(ip('::1')) != dyn(url('/a'))",
    );
}

#[test]
fn a_field_or_a_value_that_the_schema_lacks() {
    assert_doubted(
        Some(DoubtKind::Schema),
        "!has(web.spec.«pasued»)
        !web.spec.?pasued.orValue(false)
        !web.spec[?'pasued'].hasValue()
        true || web.spec.replica == 2
        true ? true : web.sepc.replicas == 2
        !none.exists(p, p.spec.nodename == 'a')
        !pods.exists(p, has(p.metadata.lables))
        !pods.exists(p, p.spec.containers.exists(c, has(c.limit)))
        pods[0].status.phase != 'running'
        !(pods[0].status.phase in ['Failed', 'Completed'])
        pods.all(p, p.spec.restartPolicy != 'never')
        condition(web, 'Available').status != 'true'
        cel.bind(s, web.spec, !has(s.«pasued»))
        pods.all(i, p, !has(p.spec.«nodename»))
        !has(pods.last().value().spec.nodename)",
    );
}

#[test]
fn a_quantity_taken_for_text() {
    assert_doubted(
        Some(DoubtKind::Quantity),
        "pods[0].spec.containers[0].limits.memory < '512Mi'
        pods[0].spec.containers[0].limits.memory != '1024Mi'
        pods[0].spec.containers[0].limits.cpu != '0.1'
        !(pods[0].spec.containers[0].limits.cpu in ['0.1'])
        ['512Mi', '1Gi'].sort()[0] == '1Gi'
        '10' < '9'
        ['512Mi', '1Gi'].«max»() == '512Mi'
        true || pods.map(p, p.spec.containers[0].limits.memory).«isSorted»()
        !sets.contains([pods[0].spec.containers[0].limits.memory], ['1024Mi'])",
    );
}

#[test]
fn a_function_on_what_it_cannot_describe() {
    assert_doubted(
        Some(DoubtKind::Function),
        "!«ready»(job)
        !condition(web, 'Ready')
        !condition(web, 'available')
        !condition(gadget, 'available')
        !condition(job, 'Completed')
        size(web) > 0
        web.size() > 1
        web.exists(key, true)
        web.«transformList»(k, v, k) != []",
    );
}

#[test]
fn a_status_that_is_older_than_the_spec() {
    assert_doubted(
        Some(DoubtKind::Stale),
        "condition(changed, 'Available')
        condition(changed, 'Available').status == 'True'
        !condition(changed, 'Progressing')",
    );
}

#[test]
fn a_mistake_that_logic_passes_over() {
    assert_doubted(
        Some(DoubtKind::HiddenError),
        "gadget.spec.any.depth > 1 || true
        !(gadget.spec.any.depth + 1 == 2 && false)
        broken || true
        [gadget.spec.any.depth, 2].exists(n, n > 1)
        'a'.find('(') == '' || true
        cel.bind(n, gadget.spec.any.depth + 1, n > 1 || true)
        [gadget.spec.any.depth, 2].exists(i, n, n > 1)",
    );
}

#[test]
fn what_is_said_on_purpose_raises_no_doubt() {
    assert_doubted(
        None,
        "size(none) == 0 || none.all(p, ready(p))
        none.all(p, ready(p)) || size(none) == 0
        size(none) == 0 || all_gone_ready
        size(pods) == 2 && pods.all(p, ready(p))
        !none.exists(p, ready(p))
        !pods.exists(p, !ready(p))
        size(none.filter(p, ready(p))) == 0
        size(none.filter(p, !ready(p))) <= 1 && (none.exists(p, !ready(p)) || size(none) == 0)
        json.decode('[1, \"a\"]').exists(item, item == 'a')
        web != null && replicas == 2.0 && string(replicas) != '3'
        web.spec.?replicas.orValue(1) == 2 && web.spec.?replicas == optional.of(2)
        pods[0].spec.containers[0].port != 'http'
        !has(pods[0].spec.hostNetwork) && !has(pods[0].metadata.labels.anything)
        !('hostUsers' in pods[0].spec) || pods[0].spec.hostUsers
        gadget.spec.any.depth == '3' && !has(gadget.spec.other) && !has(gadget.status.phase)
        !ready(gadget) && condition(gadget, 'Available') && !condition(pods[0], 'example.com/gate')
        pods[0].status.phase != 'Failed' && pods[0].metadata.name < pods[1].metadata.name
        pods[0].spec.containers[0].limits.memory == '1Gi' && pods[0].spec.containers[0].limits.memory != '2Gi'
        quantity(pods[0].spec.containers[0].limits.memory) > quantity('512Mi')
        size(pods[0].metadata.labels) == 1 && pods[0].metadata.labels.exists(key, key == 'app')
        changed.status.conditions[0].status == 'True' && !rolledOut(changed)
        web.status.?readyReplicas.orValue(0) > 0 || pods[5].metadata.name == 'a'
        gadget.spec.missing == 1 || true
        type(gadget.spec.any.depth) == int && gadget.spec.any.depth > 1 || true
        cel.bind(fine, none.all(p, ready(p)), size(none) == 0 || fine)
        cel.bind(web, 'a', web == 'a') && web.spec.replicas == 2
        size(none) == 0 || sets.contains(pods, none)
        !sets.intersects(none, pods) && sets.equivalent(none, []) && none.map(p, 1).sum() == 0
        sets.intersects(json.decode('[1]'), json.decode('[\"a\", 1]'))
        !sets.intersects(pods.map(p, p.spec.containers[0].port), ['http'])
        pods.transformMapEntry(i, p, {p.metadata.name: i}).b == 1 && pods.transformMap(i, p, i).all(k, k != 2)
        ip('a').isLoopback() || semver('1.2.3') > semver('1.2.0')",
    );
}

#[test]
fn an_accident_is_kept_with_its_value_and_counts_only_where_it_decides() {
    let mut scope = scope();
    scope.keep("kept", scope.examine(&compiled("none.all(p, ready(p))")));
    assert_eq!(judge(&scope, "kept && true").1.len(), 1);
    assert_eq!(judge(&scope, "kept || size(none) == 0").1, []);
}

#[test]
fn a_watchs_past_says_what_its_empty_list_is_worth() {
    for (past, never_held) in [
        (Past::Held, Some(false)),
        (Past::NothingYet("none".into()), Some(true)),
        (Past::NothingOnPurpose, None),
    ] {
        let mut scope = scope();
        scope.bind_watch("none", (&json!([])).into(), past);
        scope.keep("kept", scope.examine(&compiled("none.map(p, p.spec)")));
        for claim in [
            "none.all(p, false)",
            "all_gone_ready",
            "kept.all(s, false)",
            "cel.bind(l, none, l.all(i, p, false))",
            "cel.bind(n, 1, none).all(p, false)",
        ] {
            assert_eq!(
                judge(&scope, claim).1.first().map(|doubt| doubt.message.contains("never held")),
                never_held,
                "{claim}"
            );
        }
    }
}

#[test]
fn a_failed_commands_output_is_doubted_where_it_decides() {
    let mut scope = scope();
    scope.bind_failed("got", (&json!({"stdout": "", "started": 1})).into());
    assert_eq!(judge(&scope, "!got.stdout.contains('a')").1[0].kind, DoubtKind::Command);
    assert_eq!(judge(&scope, "got.stdout == '' || true").1, []);
    assert_eq!(judge(&scope, "got.started == 1").1, []);
}

#[test]
fn quantities_are_amounts_and_json_is_read() {
    assert_doubted(
        None,
        r#"quantity('1Gi') == quantity('1024Mi') && quantity('100m') == quantity('0.1') && quantity('1e3') == quantity('1k')
        quantity('1G').isLessThan(quantity('1Gi')) && quantity('2').isGreaterThan(quantity('1999m'))
        quantity('1Ki').add(quantity('1k')).sub(24).asInteger() == 2000 && quantity('-1m').sign() == -1
        !quantity('1500m').isInteger() && quantity('1500m').asApproximateFloat() == 1.5
        isQuantity('1.5Gi') && !isQuantity('1GB') && !isQuantity('') && quantity('1').compareTo(quantity('2')) == -1
        json.decode('{"a": [1, 2.5, null]}').a == [1, 2.5, null] && type(json.decode('1')) == int"#,
    );
    for claim in ["quantity('1GB') != quantity('1')", "json.decode('{') != 1"] {
        assert!(scope().evaluate(&compiled(claim)).is_err(), "{claim}");
    }
}
