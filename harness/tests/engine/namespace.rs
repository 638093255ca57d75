//! `kubelore::testing::Namespace`, under the standard harness.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use kubelore::testing::{Error, Namespace};

use crate::support::{PATIENCE, kubelore};

#[tokio::test]
async fn a_test_acts_and_waits_in_a_namespace_that_goes_with_it() -> Result<(), Error> {
    let (namespace, other) = tokio::try_join!(Namespace::new(), Namespace::new())?;
    let value = "${{ ns }} 'a' \"b\" | #c\n$HOME";
    namespace.kubectl(["create", "configmap", "a", &format!("--from-literal=key={value}")]).await?;
    assert_eq!(namespace.kubectl(["get", "configmap/a", "-o", "jsonpath={.data.key}"]).await?, value);
    namespace.eventually("configmap/a", "made != null && made.metadata.namespace == ns").await?;
    other.eventually("configmap/a", "configmap == null").await?;
    assert!(std::fs::read_to_string(namespace.kubeconfig()).unwrap().contains(namespace.name()));

    let query = format!("namespace/{}", namespace.name());
    drop(namespace);
    other.eventually(&query, "it == null || terminating(it)").await
}

#[tokio::test]
async fn a_failure_reads_like_a_scenarios() -> Result<(), Error> {
    let namespace = Namespace::new().await?;
    namespace.kubectl(["create", "configmap", "a"]).await?;
    let failed = namespace.kubectl(["get", "configmap", "b"]).await.unwrap_err().to_string();
    assert!(failed.contains(r#"configmaps "b" not found"#), "{failed}");

    let namespace = namespace.within(Duration::from_secs(1));
    let (line, failed) = (line!(), namespace.eventually("configmaps", "size(configmaps) == 9").await);
    let failed = format!("{:?}", failed.unwrap_err());
    let again = "cargo test -- --exact namespace::a_failure_reads_like_a_scenarios";
    for part in [&format!("--> {}:{line}:", file!()), "^^^^^^^^^^^^^^^^ was ", "configmaps\n    +", again] {
        assert!(failed.contains(part), "`{part}` is not in:\n{failed}");
    }
    for (condition, part) in [
        ("pods.all(p, ready(p))", "its list is empty"),
        ("size(pods", "error"),
        ("pods.exists(p, p.spce)", "`spce`"),
    ] {
        let failed = namespace.eventually("pods", condition).await.unwrap_err().to_string();
        assert!(failed.contains(part), "`{part}` is not in:\n{failed}");
    }
    Ok(())
}

#[tokio::test]
async fn a_second_one_does_not_queue_behind_a_case_that_waits_for_the_first() -> Result<(), Error> {
    let (first, folder) = (Namespace::new().await?, tempfile::tempdir().unwrap());
    let scenario =
        "{format: 2, title: A, cases: [{name: a, needs: {alone: true}, steps: [expect: ns != '']}]}";
    std::fs::write(folder.path().join("a.yaml"), scenario).unwrap();
    let mut run = kubelore();
    run.current_dir(&folder).args(["run", "a.yaml"]).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut alone = run.spawn().unwrap();
    let mut said = BufReader::new(alone.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("a::a waits for")));
    let second = tokio::time::timeout(PATIENCE, Namespace::new()).await;
    drop((first, second.expect("each waits for the other").unwrap()));
    assert!(alone.wait().unwrap().success(), "{:?}", said.collect::<Vec<_>>());
    Ok(())
}
