//! `kubelore list`, `show`, `schema` and `completions`.

use serde_json::{Value, json};

use crate::{Folder, SCENARIO};

const STORY: &str = "format: 2
title: \"端口 \\e[31mstay\"
about: Why it is so.
sources: [https://example.com/1]
vars: {n: 2}
watch: {pods: pods -l app=a}
define: {up: size(pods) == n}
setup: [sleep: 1s]
cases:
  - name: größe
    title: It grows
    role: fix
    versions: '>=1.30'
    needs: {locks: [port]}
    always: [size(pods) < 3]
    steps:
      - {kubectl: get pods, until: up, as: got, say: Look.}
      - {steps: [{consistently: up, for: 90s}], repeat: 2}
  - {name: b, steps: [expect: up]}
";

#[test]
fn every_built_in_scenario_is_listed_from_any_folder() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    let listed = Folder::with(&[]).ok("list");
    assert_eq!(names, listed.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>());
}

#[test]
fn targets_add_up_to_cases_in_the_order_of_the_file() {
    let folder = Folder::with(&[("a b/mine.yaml", SCENARIO), ("rollout-status/x.yaml", SCENARIO)]);
    assert_eq!(folder.ok("list 'a b/mine.yaml::two'"), "mine::two  check\n");
    assert_eq!(
        folder.ok("list 'a b::two' './a b/mine.yaml::one' 'a b::two'"),
        "mine::one  check\nmine::two  check\n"
    );
    assert!(folder.ok("list rollout-status").starts_with("rollout-status::"));
    assert!(folder.ok("list ./rollout-status").starts_with("x::one"));
}

#[test]
fn tags_and_roles_select_cases() {
    let text = "format: 2\ntitle: A\ntags: [shop]\nx-: &claim {steps: [expect: ns != '']}\ncases:
  - {name: a, role: pitfall, <<: *claim}
  - {name: b, role: fix, tags: [slow], <<: *claim}
  - {name: c, role: fix, tags: [disk], <<: *claim}\n";
    let folder = Folder::with(&[("x.yaml", text), ("bad/x.yaml", &text.replace("shop", "'a b'"))]);
    let chosen = |flags: &str| {
        folder.ok(&format!("list x.yaml {flags}")).lines().map(|line| &line[3..4]).collect::<String>()
    };
    let flags = [
        "--tag shop",
        "--tag slow,disk",
        "--skip-tag slow",
        "--role fix",
        "--role fix --tag shop --skip-tag disk",
    ];
    assert_eq!(flags.map(chosen), ["abc", "bc", "ac", "bc", "b"]);
    for command in ["list", "run", "matrix --k8s 1.34"] {
        folder.assert_refused(&format!("{command} x.yaml --tag slwo"), "did you mean `slow`?");
        folder.assert_refused(&format!("{command} x.yaml --tag slow --role pitfall"), "no case has");
    }
    folder.assert_refused("lint bad", "expected a tag");
}

#[test]
fn changed_lists_what_was_measured_to_differ() {
    let folder = Folder::with(&[("a.yaml", SCENARIO)]);
    assert_eq!(
        folder.ok("list service-account-token --changed 1.23..1.25"),
        "service-account-token::no-secret  at 1.24  token Secret is generated: true → false\n"
    );
    assert_eq!(folder.ok("list service-account-token --changed 1.24..1.34"), "");
    let listed: Value =
        serde_json::from_str(&folder.ok("list service-account-token --changed 1.20..1.34 --json")).unwrap();
    assert_eq!(listed["changes"][0]["to"], json!({"version": "1.24", "value": false}));
    folder.assert_refused("list a.yaml --changed 1.29..1.34", "never measured");
    folder.assert_refused("list --changed 1.34..1.29", "the older first");
}

#[test]
fn the_list_as_json_has_what_a_script_needs_to_run_a_case() {
    let listed: Value =
        serde_json::from_str(&Folder::with(&[("a.yaml", STORY)]).ok("list a.yaml --json")).unwrap();
    let expected = json!({
        "id": "a::größe", "target": "a.yaml::größe", "role": "fix", "tags": [], "title": "It grows", "versions": ">=1.30",
        "needs": {"workers": 0, "locks": ["port"], "alone": false, "features": [], "pod_security": null}, "cluster": {}, "upgrades": false,
    });
    assert_eq!(listed["scenarios"][0]["cases"][0], expected);
}

#[test]
fn show_tells_the_story_or_one_case_or_the_file() {
    let folder = Folder::with(&[("a.yaml", STORY)]);
    insta::assert_snapshot!([folder.ok("show a.yaml"), folder.ok("show a.yaml::größe")].join("-----\n"));
    assert_eq!(folder.ok("show a.yaml --yaml"), STORY);
}

#[test]
fn editors_and_shells_get_their_files() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.ok("schema"), include_str!("../../../docs/scenario.schema.json"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.ok(&format!("completions {shell}")).contains("ignore-versions"), "{shell}");
    }
}

#[test]
fn output_that_cannot_be_written_is_no_success() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let ended = std::process::Command::new(env!("CARGO_BIN_EXE_kubelore"))
        .arg("schema")
        .stdout(full)
        .output()
        .unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("No space left"));
}

#[test]
fn show_prints_no_secret_value_of_a_users_file_and_a_built_in_one_whole() {
    let text = "format: 2\ntitle: Logs in\nvars: {pin: quince1, word: quince2, colour: violet}\nsecret-vars: [pin]\n\
                cases: [{name: a, steps: [kubectl: 'create secret generic s --from-literal=a=${{ word }}', expect: ns != colour]}]\n";
    let folder = Folder::with(&[("a.yaml", text)]);
    for shown in [folder.ok("show a.yaml"), folder.ok("show a.yaml --yaml")] {
        assert!(shown.contains("violet") && !shown.contains("quince"), "{shown}");
    }
    let whole = folder.ok("show secret-trailing-newline --yaml");
    assert!(whole.starts_with(include_str!("../../../scenarios/secret-trailing-newline/scenario.yaml")));
    assert!(whole.contains("\nexercise:\n  title: ") && whole.contains("\ndetect:\n"), "{whole}");
}
