//! Whose change is whose, and what undoing it leaves.

use serde_json::{Value as Json, json};

use super::change::Change;
use super::history::History;
use super::objects::Address;
use super::plan::{Plan, plan};
use super::{wishes, write};

const OWN: &str = "system:serviceaccount:kubelore-identities:kubelore-a";
const OTHER_CASE: &str = "system:serviceaccount:kubelore-identities:kubelore-b";
const PERSON: &str = "kubernetes-admin";

fn object(kind: &str, name: &str, uid: &str) -> Json {
    let (namespace, name) =
        name.split_once('/').map_or((None, name), |(namespace, name)| (Some(namespace), name));
    json!({"kind": kind, "metadata": {"name": name, "namespace": namespace, "uid": uid}})
}

fn with(mut object: Json, key: &str, value: Json) -> Json {
    object[key] = value;
    object
}

/// As the API server writes it.
fn event(user: &str, verb: &str, object: &Json) -> Json {
    let (metadata, plural) =
        (&object["metadata"], format!("{}s", object["kind"].as_str().unwrap().to_lowercase()));
    json!({
        "verb": verb,
        "requestURI": "/",
        "user": {"username": user},
        "objectRef": {"apiVersion": "v1", "resource": plural, "namespace": metadata["namespace"], "name": metadata["name"]},
        "responseStatus": {"code": if verb == "create" { 201 } else { 200 }},
        "responseObject": object,
    })
}

fn history(events: &[Json]) -> History {
    let mut history = History::new(&["kubelore-a".to_owned()].into());
    events.iter().flat_map(|it| write::of_line(it.to_string().as_bytes())).for_each(|it| history.follow(it));
    history
}

fn made(events: &[Json]) -> Vec<String> {
    history(events).made().map(|it| it.uid.clone()).collect()
}

/// Without a log, of a case that has made this object.
fn partial_history(made: &Json) -> History {
    let mut history = History::default();
    history.is_partial = true;
    history.add(change(None, Some(made)));
    history
}

fn is_kept(events: &[Json], object: &Json) -> bool {
    history(events).reason_to_keep(object).is_some()
}

fn change(before: Option<&Json>, after: Option<&Json>) -> Change {
    Change { address: Address::default(), before: before.map(Into::into), after: after.map(Into::into) }
}

#[test]
fn only_what_the_identity_has_really_created_is_its_own() {
    let role = |uid| object("Role", uid, uid);
    let events = [
        event(OWN, "create", &role("created")),
        with(event(OWN, "patch", &role("applied")), "responseStatus", json!({"code": 201})),
        event(OWN, "patch", &role("patched")),
        with(event(OWN, "create", &role("refused")), "responseStatus", json!({"code": 409})),
        with(event(OWN, "create", &role("dry")), "requestURI", json!("/?a=b&dryRun=All")),
        event(OWN, "create", &object("Role", "kubelore-a/inside", "inside")),
        event(OTHER_CASE, "create", &role("other")),
        with(event(PERSON, "create", &role("impersonated")), "impersonatedUser", json!({"username": OWN})),
    ];
    assert_eq!(made(&events), ["created", "applied"]);
    assert!(write::of_line(&events[0].to_string().as_bytes()[9..]).is_empty());
}

#[test]
fn an_account_writes_for_the_case_only_if_the_case_brought_it() {
    let by = |account: &str| {
        event(&format!("system:serviceaccount:{account}"), "create", &object("Role", account, account))
    };
    let events = [
        event(OWN, "create", &object("Namespace", "ops", "namespace")),
        event(OWN, "create", &object("ServiceAccount", "ops/ours", "account")),
        event(PERSON, "create", &object("ServiceAccount", "ops/theirs", "theirs")),
    ];
    let accounts =
        ["kubelore-a:any", "ops:default", "ops:ours", "ops:theirs", "default:default", "kubelore-b:any"];
    let brought = [&events[..2], &accounts.map(by)].concat();
    assert_eq!(made(&brought)[2..], accounts[..3]);
    // Once someone else works in that namespace, its default account may be theirs.
    assert_eq!(made(&[&events[..], &accounts.map(by)].concat())[2..], ["kubelore-a:any", "ops:ours"]);
}

#[test]
fn a_change_is_taken_against_the_latest_write_of_anyone() {
    let web = |spec| with(object("Deployment", "shop/web", "1"), "spec", spec);
    let mut scaled = event(OWN, "patch", &web(json!({})));
    (scaled["responseObject"]["kind"], scaled["objectRef"]["subresource"]) = ("Scale".into(), "scale".into());
    let dry_deletion =
        with(event(OWN, "delete", &web(json!({}))), "requestObject", json!({"dryRun": ["All"]}));
    let history = history(&[
        event(PERSON, "create", &web(json!({"replicas": 1}))),
        event(PERSON, "update", &web(json!({"replicas": 2, "paused": true}))),
        scaled,
        dry_deletion,
    ]);
    let undone = plan(&history.changes[0], Some(&web(json!({"replicas": 0, "paused": true})))).replace;
    assert_eq!(undone, Some(web(json!({"replicas": 2, "paused": true}))));
    assert_eq!(plan(&history.changes[0], None), Plan::default());
}

#[test]
fn what_kubelore_puts_back_stays_its_makers_and_no_other_object_of_that_name_does() {
    let role = |uid| object("Role", "a", uid);
    let taken = [event(OWN, "create", &role("1")), event(OTHER_CASE, "delete", &role("1"))];
    let again = event(PERSON, "create", &role("2"));
    let put_back = with(again.clone(), "userAgent", "kubelore".into());
    assert_eq!(made(&[&taken[..], std::slice::from_ref(&put_back)].concat()), ["1", "2"]);
    assert_eq!(made(&[&taken[..], &[again]].concat()), [""; 0]);
    assert_eq!(made(&[taken[0].clone(), put_back]), [""; 0]);
}

#[test]
fn another_account_takes_an_object_over_unless_it_only_looks_after_it() {
    let made = object("Secret", "shop/login", "1");
    let is_kept = |user, now: &Json| is_kept(&[event(OWN, "create", &made), event(user, "patch", now)], now);
    let (mut finalized, filled) = (made.clone(), with(made.clone(), "data", json!({"key": "theirs"})));
    finalized["metadata"]["finalizers"] = json!(["theirs"]);
    let account = "system:serviceaccount:delivery:sync";
    assert!(is_kept(account, &filled) && is_kept(account, &made) && is_kept(PERSON, &made));
    assert!(!is_kept(account, &finalized) && !is_kept("system:kube-controller-manager", &filled));
    assert!(is_kept("system:serviceaccount:kube-system:dashboard", &filled));
}

#[test]
fn without_a_log_any_change_but_a_controllers_keeps_an_object() {
    let made = object("PersistentVolumeClaim", "shop/data", "1");
    let history = partial_history(&made);
    let (mut annotated, mut labelled) = (made.clone(), made.clone());
    annotated["metadata"]["annotations"] = json!({"pv.kubernetes.io/bind-completed": "yes"});
    labelled["metadata"]["labels"] = json!({"team": "theirs"});
    let are_kept = [made, annotated, labelled].map(|it| history.reason_to_keep(&it).is_some());
    assert_eq!(are_kept, [false, false, true]);
}

#[test]
fn what_holds_data_is_kept_once_an_operator_may_work_for_someone_else() {
    let typed = |mut event: Json, group: &str| {
        event["objectRef"]["apiGroup"] = group.into();
        event
    };
    let definition = object("CustomResourceDefinition", "tenants.shop.test", "1");
    let [early, late] = ["early", "late"].map(|name| object("Namespace", name, name));
    let kept = |user: &str| {
        let history = history(&[
            typed(event(OWN, "create", &definition), "apiextensions.k8s.io"),
            event(OWN, "create", &early),
            typed(event(user, "create", &object("Tenant", "a", "2")), "shop.test"),
            typed(event(OWN, "patch", &object("Tenant", "a", "2")), "shop.test"),
            event(OWN, "create", &late),
        ]);
        [&early, &late].map(|it| history.reason_to_keep(it).is_some())
    };
    assert_eq!([kept(PERSON), kept(OTHER_CASE)], [[true, true], [false, false]]);
}

#[test]
fn only_the_very_object_that_the_case_made_is_deleted() {
    let (made, other) = (object("Role", "a", "1"), object("Role", "a", "2"));
    let (created, deleted) = (change(None, Some(&made)), change(Some(&made), None));
    assert!(plan(std::slice::from_ref(&created), Some(&made)).delete);
    assert_eq!(plan(std::slice::from_ref(&created), Some(&other)), Plan::default());
    assert_eq!(plan(&[created, deleted.clone()], None), Plan::default());
    assert_eq!(plan(std::slice::from_ref(&deleted), None).create.unwrap().uid, "1");
    assert_eq!(plan(&[deleted], Some(&other)), Plan::default());
}

#[test]
fn what_others_changed_in_the_same_object_stays() {
    let node = |labels: Json, spec: Json| json!({"kind": "Node", "metadata": {"name": "worker", "uid": "1", "labels": labels}, "spec": spec});
    let taint = |key| json!({"key": key});
    let before = node(json!({"old": "1", "gone": "1", "both": "1"}), json!({"taints": [taint("old")]}));
    let after = node(
        json!({"old": "2", "new": "2", "both": "2"}),
        json!({"taints": [taint("new")], "unschedulable": true}),
    );
    let now = node(
        json!({"old": "2", "new": "2", "both": "3", "theirs": "3"}),
        json!({"taints": [taint("theirs"), taint("new")], "unschedulable": true, "podCIDR": "a"}),
    );
    let undone = node(
        json!({"old": "1", "gone": "1", "both": "3", "theirs": "3"}),
        json!({"taints": [taint("theirs"), taint("old")], "unschedulable": false, "podCIDR": "a"}),
    );
    let changed = [change(Some(&before), Some(&after))];
    assert_eq!(plan(&changed, Some(&now)).replace, Some(undone));
    assert_eq!(plan(&changed, Some(&before)), Plan::default());
}

#[test]
fn what_others_changed_in_the_same_item_stays() {
    let web = |image: &str, args: &str| {
        let containers = json!([{"name": "web", "image": image, "args": [args]}]);
        with(object("Deployment", "a", "1"), "containers", containers)
    };
    let changed = [change(Some(&web("old", "old")), Some(&web("ours", "ours")))];
    assert_eq!(plan(&changed, Some(&web("ours", "theirs"))).replace, Some(web("old", "theirs")));
}

#[test]
fn a_value_that_someone_else_has_asked_for_too_stays() {
    let web = |replicas: u32, image: &str| {
        let spec = json!({"replicas": replicas, "containers": [{"name": "web", "image": image}]});
        with(object("Deployment", "shop/web", "1"), "spec", spec)
    };
    let now = web(2, "new");
    let undone = |verb: &str, request: Json| {
        let theirs = with(event(PERSON, verb, &now), "requestObject", request);
        let history = history(&[event(PERSON, "create", &web(1, "old")), event(OWN, "patch", &now), theirs]);
        let undone = plan(&history.changes[0], Some(&now)).replace.unwrap_or_else(|| now.clone());
        assert_eq!(history.granted.contains("1"), undone != web(1, "old"));
        undone
    };
    let replicas = json!({"spec": {"replicas": 2}});
    let notes = json!({"kubectl.kubernetes.io/last-applied-configuration": replicas.to_string()});
    let pointer = |path: &str| json!([{"op": "replace", "path": path}]);
    for patch in [replicas, json!({"metadata": {"annotations": notes}}), pointer("/spec/replicas")] {
        assert_eq!(undone("patch", patch), web(2, "old"));
    }
    let container = |name: &str| json!({"spec": {"containers": [{"name": name, "image": "new"}]}});
    for patch in [container("web"), pointer("/spec/containers/0/image")] {
        assert_eq!(undone("patch", patch), web(1, "new"));
    }
    assert_eq!([undone("update", now.clone()), undone("patch", json!({}))], [now.clone(), now.clone()]);
    for patch in [container("other"), json!({"spec": {"paused": true}})] {
        assert_eq!(undone("patch", patch), web(1, "old"));
    }
}

#[test]
fn without_a_log_a_value_that_someone_has_applied_since_stays() {
    let map = |data: Json| with(object("ConfigMap", "shop/a", "1"), "data", data);
    let (before, after) = (map(json!({"a": "1", "b": "1"})), map(json!({"a": "2", "b": "2"})));
    let mut now = after.clone();
    now["metadata"]["managedFields"] = json!([
        {"operation": "Apply", "fieldsV1": {"f:data": {"f:a": {}}}},
        {"operation": "Update", "fieldsV1": {"f:data": {"f:b": {}}}},
    ]);
    let mut changes = [change(Some(&before), Some(&after))];
    assert!(wishes::grant(&mut changes, &(&now).into(), &wishes::of_object(&now, &after)));
    assert_eq!(plan(&changes, Some(&now)).replace.unwrap()["data"], json!({"a": "2", "b": "1"}));
}

#[test]
fn an_item_or_a_secrets_value_that_someone_else_has_asked_for_stays_whole() {
    let stays = |key: &str, [old, ours, theirs]: [Json; 3], patch: Json| {
        let [old, ours, theirs] = [old, ours, theirs].map(|it| with(object("Role", "shop/a", "1"), key, it));
        let patched = with(event(PERSON, "patch", &theirs), "requestObject", patch);
        let history = history(&[event(PERSON, "create", &old), event(OWN, "patch", &ours), patched]);
        assert_eq!(plan(&history.changes[0], Some(&theirs)), Plan::default(), "{key}");
    };
    let rules = json!(["a", "b", "c"]);
    stays("rules", [json!(["a"]), json!(["a", "b"]), rules.clone()], json!({"rules": rules}));
    stays("data", ["MQ==", "Mg==", "Mg=="].map(|it| json!({"a": it})), json!({"stringData": {"a": "2"}}));
    let (ours, theirs) =
        (json!([{"name": "a", "image": "b"}]), json!([{"name": "a", "image": "b", "tty": true}]));
    stays("containers", [json!([]), ours, theirs], json!({"containers": [{"name": "a", "tty": true}]}));
}

#[test]
fn no_name_and_no_kind_excuses_another_accounts_write() {
    let is_kept = |earlier: &[Json], user: &str, made: &Json, now: &Json| {
        is_kept(&[earlier, &[event(OWN, "create", made), event(user, "patch", now)]].concat(), now)
    };
    let (account, named) = ("system:serviceaccount:delivery:sync", "system:serviceaccount:kubelore-ci:sync");
    let mut child = object("Secret", "shop/login", "1");
    child["metadata"]["ownerReferences"] = json!([{"uid": "2", "controller": true}]);
    let filled = with(child.clone(), "data", json!({"key": "theirs"}));
    assert!(is_kept(&[], account, &child, &filled));

    let mut namespace = object("Namespace", "kubelore-ci", "3");
    assert!(is_kept(&[event(PERSON, "create", &namespace)], named, &child, &filled));
    namespace["metadata"]["labels"] = json!({"kubelore/run": "a"});
    let of_a_case = with(event(PERSON, "create", &namespace), "userAgent", "kubelore".into());
    assert!(!is_kept(&[of_a_case], named, &child, &filled));

    let bare = object("ValidatingWebhookConfiguration", "a", "1");
    let hook = |config: Json| with(bare.clone(), "webhooks", json!([{"clientConfig": config}]));
    assert!(!is_kept(&[], account, &hook(json!({})), &hook(json!({"caBundle": "a"}))));
    assert!(is_kept(&[], account, &hook(json!({})), &hook(json!({"url": "a"}))));
}

#[test]
fn an_operator_looks_after_only_what_it_has_made() {
    let (operator, other) = ("system:serviceaccount:ops:operator", "system:serviceaccount:delivery:sync");
    let is_kept = |version: &str, user: &str| {
        let mut child = object("Secret", "shop/login", "1");
        child["metadata"]["ownerReferences"] =
            json!([{"apiVersion": version, "uid": "2", "controller": true}]);
        let filled = with(child.clone(), "data", json!({"key": "a"}));
        is_kept(&[event(operator, "create", &child), event(user, "patch", &filled)], &filled)
    };
    assert!(!is_kept("shop.test/v1", operator));
    assert!(is_kept("shop.test/v1", other) && is_kept("v1", operator));
}

#[test]
fn without_a_log_what_people_add_to_routine_fields_and_objects_is_theirs() {
    let mut ingress = object("Ingress", "shop/web", "1");
    let history = partial_history(&ingress);
    ingress["metadata"]["annotations"] = json!({"nginx.ingress.kubernetes.io/ssl-redirect": "true"});
    assert!(history.reason_to_keep(&ingress).is_some());

    let is_derived = |kind: &str, name: &str, key: &str, value: Json| {
        history.is_derived(&with(with(object(kind, name, "2"), "apiVersion", "v1".into()), key, value))
    };
    let account = |key, name| is_derived("ServiceAccount", "shop/default", key, json!([{"name": name}]));
    assert!(account("secrets", "default-token-x7k2p"));
    assert!(!account("secrets", "mine") && !account("imagePullSecrets", "mine"));
    let authority = |data| is_derived("ConfigMap", "shop/kube-root-ca.crt", "data", data);
    assert!(authority(json!({"ca.crt": "a"})) && !authority(json!({"ca.crt": "a", "mine": "b"})));
}

#[test]
fn a_claim_stays_that_the_stateful_set_of_someone_else_would_use() {
    let claim = object("PersistentVolumeClaim", "shop/data-db-0", "claim");
    let claim = with(claim, "apiVersion", json!("v1"));
    let spec = json!({"volumeClaimTemplates": [{"metadata": {"name": "data"}}]});
    let set = with(object("StatefulSet", "shop/db", "set"), "spec", spec);
    let made = event(OWN, "create", &claim);
    assert_eq!(history(std::slice::from_ref(&made)).reason_to_keep(&claim), None);
    assert!(is_kept(&[event(PERSON, "create", &set), made], &claim));
}

#[test]
fn an_account_that_someone_elses_pod_uses_is_not_the_cases_once_that_has_replaced_it() {
    let pod = with(object("Pod", "shop/bot", "pod"), "spec", json!({"serviceAccountName": "bot"}));
    let events = [
        event(PERSON, "create", &pod),
        event(OWN, "create", &object("ServiceAccount", "shop/bot", "account")),
        event("system:serviceaccount:shop:bot", "create", &object("Secret", "shop/state", "state")),
    ];
    assert_eq!(made(&events), ["account"]);
    assert_eq!(made(&events[1..]), ["account", "state"]);
}
