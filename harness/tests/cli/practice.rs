//! `kubelore practice`, with the exercise of its manual.

use crate::Folder;
use crate::manual::blocks;

fn example() -> String {
    blocks(include_str!("../../../docs/practice.md"), "yaml").remove(0)
}

#[test]
fn the_list_gives_symptoms_and_mistakes_are_refused() {
    let folder = Folder::with(&[
        ("plain.yaml", crate::SCENARIO),
        ("mine.yaml", &example()),
        ("typo.yaml", &example().replace("expect: web != null", "expect: wbe != null")),
        (
            "empty.yaml",
            &format!(
                "{}exercise: {{task: T, steps: [], solved: [sleep: 1s], solution: []}}",
                crate::SCENARIO
            ),
        ),
        (
            "node.yaml",
            &example().replace("  solution:\n", "  solution:\n    - node: {freeze: '${{ workers[0] }}'}\n"),
        ),
    ]);
    let listed = folder.ok("practice");
    assert!(listed.starts_with("beginner\n") && listed.contains(" rwo-rolling-update "), "{listed}");
    assert!(!listed.contains("ReadWriteOnce"), "{listed}");
    folder.assert_refused("practice plain.yaml", "has no exercise");
    folder.assert_refused("practice mine.yaml --check", "is not under way");
    folder.assert_refused("practice mine.yaml --context staging", "a warm cluster of kubelore's");
    folder.assert_refused("practice rwo-roling-update --hint", "did you mean `rwo-rolling-update`?");
    folder.assert_refused("lint typo.yaml", "unknown variable `wbe`");
    folder.assert_refused("lint empty.yaml", "`solved` asserts nothing");
    folder.assert_refused("lint node.yaml", "shares its cluster");
}

#[test]
#[ignore = "leaves its cluster warm"]
fn on_a_cluster_a_student_mends_a_hidden_exercise_in_their_own_way_across_other_runs() {
    let with_disk = example()
        .replace("\n  steps:\n", "\n  steps:\n    - {disk: {size: 16Mi}, as: disk}\n")
        .replace("  solved:\n", "  solved:\n    - kubectl: get persistentvolume ${{ disk.storage_class }}\n");
    let folder = Folder::with(&[("class/secret-name.yaml", &with_disk), ("other.yaml", crate::SCENARIO)]);
    let task = folder.ok("practice class --random");
    let export = task.lines().find(|line| line.contains("export KUBECONFIG=")).unwrap();
    let kubectl = |line: &str| {
        let script = format!("{export}; ${{KUBECONFIG%/*}}/bin/kubectl {line}");
        let ran = folder.finish(std::process::Command::new("sh").args(["-c", &script]));
        assert_eq!(ran.code, 0, "{ran:#?}");
        ran.stdout
    };
    folder.ok("run other.yaml");

    let wrong = folder.kubelore("practice --check");
    assert!(wrong.code == 1 && wrong.stdout.contains("✗ Not so: The Service answers."), "{wrong:#?}");
    let hint = folder.ok("practice --hint");
    assert!(hint.contains("Hint 1 of 1") && folder.ok("practice --hint").contains("no further hint"));
    let seen =
        [task.clone(), wrong.stdout, wrong.stderr, hint, kubectl("get all,namespaces -o yaml")].concat();
    assert!(
        !seen.contains("secret-name")
            && !seen.contains("whose selector")
            && !seen.contains("nobody can reach"),
        "{seen}"
    );

    kubectl(r#"patch deployment web -p '{"spec":{"template":{"metadata":{"labels":{"door":"front"}}}}}'"#);
    kubectl("set selector service web door=front");
    kubectl("rollout status deployment/web");
    assert!(folder.ok("practice class/secret-name.yaml --check").contains("Solved."));
    assert!(folder.ok("practice class").contains("1 of 1 exercise done"));

    let namespace = kubectl("config view --minify -o jsonpath={..namespace}");
    folder.ok("practice --end");
    folder.assert_refused("practice class/secret-name.yaml --check", "is not under way");
    let gone = format!(
        "format: 2\ntitle: Gone\nwatch: {{space: namespace/{namespace}, disks: persistentvolumes}}\nmay-stay-empty: [space, disks]\n\
         cases: [{{name: gone, steps: [eventually: space == null, eventually: \"!disks.exists(d, d.metadata.name.startsWith('{namespace}'))\"]}}]"
    );
    folder.write("gone.yaml", gone);
    folder.ok("run gone.yaml");
}

#[test]
fn on_a_cluster_the_test_of_an_exercise_finds_one_that_is_never_broken_and_one_that_a_cheat_passes() {
    let (start, rest) =
        example().split_once("  solved:\n").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let solution = &rest[rest.find("  solution:").unwrap()..];
    let by_field = "  solved:\n    - {kubectl: 'get service web -o jsonpath={.spec.selector.app}', as: app}\n    - expect: app.stdout == 'web'\n";
    let folder = Folder::with(&[
        ("all/right.yaml", &example()),
        ("all/whole.yaml", &example().replace("app=wbe", "app=web")),
        ("all/fields.yaml", &format!("{start}{by_field}{solution}")),
    ]);
    let ran = folder.kubelore("practice all --test");
    assert_eq!(ran.code, 1, "{ran:#?}");
    for words in [
        "whole  `solved` must fail at first",
        "fields  `solved` must fail once the workloads are scaled",
        "1 passed, 2 failed",
    ] {
        assert!(ran.stdout.contains(words), "{words}: {ran:#?}");
    }
}
