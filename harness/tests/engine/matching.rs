//! `match` and `no-match`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{run, text};

#[test]
fn true_partial_manifests_match() {
    run(&["matching.yaml"]).exited(0);
}

#[test]
fn false_partial_manifests_do_not() {
    let ran = run(&["red-matching.yaml"]).exited(1);
    ran.assert_reasons(&[
        ("one-for-two", "failed", "service/idle is like this, but another example needs it"),
        ("count-of-none", "failed", "service/idle is like this"),
        ("absent-block", "failed", "initialDelaySeconds: wanted 0, found nothing"),
        ("port-as-text", "error", "never a number"),
        ("no-base64", "error", "always base64"),
        ("plain-as-base64", "error", "one is the base64 of the other"),
        ("no-name", "error", "every object has a name"),
        ("pattern", "error", "no object can have this name"),
        ("maybe-filled-in", "error", "may have filled that in"),
        ("other-group", "error", "serves no type"),
        ("wildcard", "error", "stands for that too"),
        ("implied-operator", "error", "the field is absent"),
        ("blank-of-its-own", "failed", "spec.clusterIP: wanted nothing"),
    ]);
    assert!(!ran.report["runs"][0]["cases"][5]["reason"].to_string().contains("swordfish"));
}

/// One dry run shows what the server would store of each. It refuses some, which are wrong on purpose or need a CRD.
#[test]
fn every_built_in_manifest_is_like_what_the_server_makes_of_it() {
    let (root, mut objects) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("manifests"), Vec::new());
    for file in WalkDir::new(root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let options = serde_saphyr::options! { legacy_octal_numbers: true, duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
        let documents: Vec<Value> =
            serde_saphyr::from_multiple_with_options(&text(file.path()), options).unwrap();
        for mut object in documents.into_iter().filter(|it| it["kind"].is_string()) {
            object["metadata"]["annotations"]["index"] = objects.len().to_string().into();
            object["metadata"]["annotations"]["file"] = file.path().to_str().into();
            objects.push(object);
        }
    }
    let dir = tempfile::tempdir().unwrap();
    let stream: String = objects.iter().map(|object| format!("{object}\n")).collect();
    fs::write(dir.path().join("stream.json"), stream).unwrap();
    fs::write(dir.path().join("list.json"), json!(objects).to_string()).unwrap();
    let scenario = format!(
        r#"
format: 2
title: Manifests are like what they become
cases:
  - name: all
    steps:
      - script: kubectl create --dry-run=server --validate=false -f stream.json -o 'jsonpath={{@}},' 2> refused || true
        within: 5m
        as: server
      - {{command: cat list.json, as: files}}
      - let:
          stored: json.decode('[' + server.stdout + 'null]').filter(o, o != null)
          written: json.decode(files.stdout)
      - expect: size(stored) >= {}
      - let:
          unlike: stored.filter(o, !like(o, written[int(o.metadata.annotations.index)]))
      - expect: unlike.map(o, o.metadata.annotations.file) == []
"#,
        objects.len() * 9 / 10
    );
    let path = dir.path().join("all.yaml");
    fs::write(&path, scenario).unwrap();
    run(&[path.to_str().unwrap()]).exited(0);
}
