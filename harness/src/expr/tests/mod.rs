mod compile;
mod doubts;
mod evaluate;
mod explain;
mod library;
mod like;
mod mutants;
mod shop;
mod template;

use std::mem::discriminant;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Definitions, EvalError, Expression, LazyScope, Scope};

fn compiled(text: &str) -> Expression {
    Expression::compile(text).unwrap_or_else(|mistakes| panic!("{text}: {mistakes:?}"))
}

fn defined<const N: usize>(texts: [(&str, &str); N]) -> Arc<Definitions> {
    Arc::new(Definitions(texts.map(|(name, text)| (name.to_owned(), Arc::new(compiled(text)))).into()))
}

fn pod(name: &str, node: &str, ready: &str) -> Json {
    json!({
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"app": "web", "b": "2", "a": "1"}},
        "spec": {"nodeName": node},
        "status": {
            "conditions": [{"type": "Ready", "status": ready, "reason": "Probed"}],
            "containerStatuses": [{"state": {"running": {}}, "restartCount": 0}],
        },
    })
}

/// Three pods, of which `b` is not ready and `c` is being deleted, and a Deployment that has rolled out.
fn scope() -> Scope {
    let mut scope = Scope::new(defined([
        ("nodes_used", "pods.map(p, p.spec.nodeName).distinct()"),
        ("spread", "size(nodes_used) == 2"),
        ("of_gone", "gone.metadata.name"),
        ("of_later", "later + 1"),
    ]));
    let mut leaving = pod("c", "worker", "True");
    leaving["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:30Z".into();
    let web = json!({
        "kind": "Deployment",
        "metadata": {"name": "web", "generation": 2},
        "spec": {"replicas": 2},
        "status": {"observedGeneration": 2, "replicas": 2, "readyReplicas": 2, "updatedReplicas": 2, "availableReplicas": 2},
    });
    let mut stale = web.clone();
    stale["metadata"]["generation"] = 3.into();
    let pods = json!([pod("a", "worker", "True"), pod("b", "worker", "False"), leaving]);
    let out = json!({"stdout": "token s3cret\n"});
    for (name, value) in [("pods", pods), ("web", web), ("stale", stale), ("gone", Json::Null), ("out", out)]
    {
        scope.bind(name, (&value).into());
    }
    scope
}

/// Both ways of evaluating must give the same value, or the same sort of error.
fn evaluate(text: &str) -> Result<Json, EvalError> {
    let (scope, lazy, expression) = (scope(), LazyScope::default(), compiled(text));
    lazy.define(&scope.definitions);
    for name in ["pods", "web", "stale", "gone", "out"] {
        lazy.bind(name, scope.value(name).unwrap().clone());
    }
    let [eager, lazy] =
        [scope.evaluate(&expression), lazy.evaluate(&expression)].map(|it| it.map(|it| it.to_json()));
    assert_eq!(eager.as_ref().map_err(discriminant), lazy.as_ref().map_err(discriminant), "{text}");
    eager
}

/// Each line is an expression, `=>`, and its value as JSON.
#[track_caller]
fn assert_values(lines: &str) {
    let wrong = lines.lines().filter_map(|line| {
        let (text, wanted) = line.trim().split_once(" => ").unwrap();
        let found = evaluate(text);
        (found != Ok(serde_json::from_str(wanted).unwrap())).then(|| format!("{line}\n    {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
