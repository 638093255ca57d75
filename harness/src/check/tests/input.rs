//! Files as people save them.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{judge, read, read_all, rule};
use crate::check::input::{Manifest, documents};
use crate::object::name;

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: c\n    image: i\n";

fn lines(text: &str, keys: &str) -> Vec<usize> {
    judge(&rule(&format!("message: M, {keys}")), read(text))
        .iter()
        .map(|it| it.finding.line.unwrap())
        .collect()
}

#[test]
fn a_finding_has_its_true_line_however_the_file_is_laid_out() {
    let keys = "when: container.image == 'i', at: container.image";
    let json = serde_json::to_string_pretty(&*read(POD)[0].json).unwrap();
    let item = textwrap::indent(POD, "  ").replacen("  ", "- ", 1);
    for (text, wanted) in [
        (POD.to_owned(), vec![8]),
        (format!("\u{feff}{}", POD.replace('\n', "\r\n")), vec![8]),
        (format!("---\n# ポッド\n---\n\n--- # first\n{POD}...\n---\n{POD}---"), vec![13, 23]),
        (format!("apiVersion: v1\nkind: List\nitems:\n{item}{item}"), vec![11, 19]),
        (format!("{}\n{json}", json.replace("  ", "\t")), vec![11, 26]),
        (POD.replace("  - name: c\n", "  -\n  - name: c\n"), vec![9]),
        (POD.replace("    image: i\n", "    <<: {image: j}\n    image: i\n"), vec![9]),
    ] {
        assert_eq!(lines(&text, keys), wanted, "{text}");
    }
    assert_eq!(lines(POD, "when: has(pod.spec), at: pod.spec.affinity.nodeAffinity"), [5]);
}

#[test]
fn the_items_of_a_typed_list_get_its_kind() {
    let [pod] =
        &read(r#"{"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {"name": "a"}}]}"#)[..]
    else {
        panic!()
    };
    assert_eq!((pod.identity().kind.as_str(), pod.line(&[])), ("Pod", Some(1)));
}

#[test]
fn scalars_are_typed_as_by_kubectl() {
    let text =
        "apiVersion: v1\nkind: A\nall: [yes, Off, 'no', 0644, 0x10, 1e3, -7, 1.30, ~, !!str 5, nope, 1_000m]";
    assert_eq!(
        read(text)[0].json["all"],
        json!([true, false, "no", 420, 16, 1000.0, -7, 1.3, null, "5", "nope", "1_000m"])
    );
}

/// The values are what `kubectl label --local` prints.
#[test]
fn a_merge_key_in_quotes_is_a_key_like_any_other() {
    let (merged, kept) = (json!({"a": "b"}), json!({"<<": {"a": "b"}}));
    for (key, wanted) in
        [("<<", &merged), ("!!merge '<<'", &merged), ("\"<<\"", &kept), ("'<<'", &kept), ("!!str <<", &kept)]
    {
        assert_eq!(
            read(&format!("apiVersion: v1\nkind: A\nspec:\n  {key}: {{a: b}}"))[0].json["spec"],
            *wanted,
            "{key}"
        );
    }
    let text =
        "format: 2\ntitle: A\nvars: {v: {'<<': {a: b}}}\ncases: [{name: one, steps: [expect: ns != '']}]";
    assert_eq!(crate::spec::tests::scenario(text).cases[0].vars["v"], kept);
}

#[test]
fn a_broken_document_is_named_and_costs_only_itself() {
    let text = format!(
        "{POD}---\nkind: Secret\ndata: {{a: \"hunter2\n---\nkind: Pod\nmetadata: {{name: b}}\n---\nother: yaml\n---\n{POD}"
    );
    let (manifests, problems) = read_all(&text);
    assert_eq!(manifests.iter().map(|it| it.line(&[]).unwrap()).collect_vec(), [1, 18]);
    assert!(
        problems[0].starts_with("a.yaml:11: bad YAML") && !problems[0].contains("hunter2"),
        "{problems:?}"
    );
    assert_eq!(problems[1..], ["a.yaml:13: this object has no `apiVersion`"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubled = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).join("");
    let stacked = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).join("");
    for (text, words) in [
        (format!("a: {}", "[".repeat(100_000)), "limit of 100 levels"),
        ((0..120).map(|depth| format!("{}a:\n", " ".repeat(depth))).join(""), "limit of 100 levels"),
        (format!("a0: &a0 x\n{stacked}"), "limit of 100 levels"),
        (format!("a0: &a0 x\n{doubled}"), "aliases expand past the limit of 64 MiB"),
    ] {
        let (_, problems) = read_all(&text);
        assert!(problems.len() == 1 && problems[0].contains(words), "{problems:?}");
    }
}

#[test]
fn only_a_key_that_loses_a_value_is_a_duplicate() {
    let text = "apiVersion: v1\nkind: A\nsame: 1\nsame: 1\nspec:\n  <<: {merged: 1}\n  merged: 2\n  list:\n  - a.b: 1\n    a.b: 2\n";
    let found = judge(
        &rule("each: source.duplicates, when: true, at: '${{ item.path }}', message: '${{ item.path }}'"),
        read(text),
    );
    let found = found.iter().map(|it| (it.finding.message.as_str(), it.finding.line)).collect_vec();
    assert_eq!(found, [(r#"object.spec.list[0]["a.b"]"#, Some(10))]);
}

#[test]
fn no_rule_can_print_a_secret() {
    let secret = |value: &str| {
        let note = r#"'{"stringData": {"b": "hunter2"}}'"#;
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: s, annotations: {{copy: {note}}}}}\ndata: {{a: aHVudGVyMgo=, bad: hunter2}}\nstringData: {{b: {value}}}\n"
        )
    };
    let shown = |text: &str| {
        judge(&rule("when: true, message: '${{ [object, written, objects] }}'"), read(text))
            .remove(0)
            .finding
            .message
    };
    let message = shown(&secret("hunter2"));
    assert!(!message.contains("hunter") && !message.contains("aHVudGVy"), "{message}");
    assert!(message.contains(r#""a":"eHh4eHh4eAo=""#), "{message}");
    assert_ne!(message, shown(&secret("hunter3")));
    assert_eq!(message, shown(&secret("hunter2")));
}

#[test]
fn a_comment_silences_only_its_own_object() {
    let item = |name: &str| format!("- {{apiVersion: v1, kind: A, metadata: {{name: {name}}}}}");
    let text = format!(
        "apiVersion: v1\nkind: List\nitems:\n{}\n# kubelore: ignore a: above\n{}\n{} # kubelore: ignore a/r: beside\n{}\n---\n\
         apiVersion: v1\nkind: A\nmetadata: {{name: five}}\ntext: |\n  # kubelore: ignore a: only text\n",
        item("one"),
        item("two"),
        item("three"),
        item("four")
    );
    let found = judge(&rule("when: true, message: M"), read(&text));
    let reasons = found.iter().map(|it| it.finding.reason.as_deref()).collect_vec();
    assert_eq!(reasons, [None, Some("above"), Some("beside"), None, None]);
}

#[test]
fn a_comment_in_a_document_of_its_own_is_for_the_next_object() {
    let comment = "# kubelore: ignore a: above\n---\n";
    let (manifests, _) = read_all(&format!("{comment}---\n{POD}---\n{POD}---\n{comment}a: [\n---\n{POD}"));
    let places = manifests.iter().map(|it| it.silences.iter().map(|it| &it.place).join(" ")).collect_vec();
    assert_eq!(places, ["a.yaml:1", "", ""]);

    let rendered = format!("---\n# Source: empty.yaml\n{comment}# Source: pod.yaml\n{POD}");
    let manifests = documents(&rendered, &Manifest::default(), Some(&str::to_owned), &mut Vec::new());
    assert!(manifests[0].silences.is_empty());
}

#[test]
fn the_objects_of_a_template_are_read_with_its_defaults() {
    let text = r#"apiVersion: template.openshift.io/v1
kind: Template
parameters:
- {name: NAME, value: web}
- {name: SECONDS, value: "5"}
- {name: LIMITS, value: '{"cpu": 1}'}
- {name: PASSWORD, value: hunter2}
- {name: MADE, generate: expression, value: ""}
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: "${NAME}-${SECONDS}", labels: {"${NAME}": "${{NAME}}", made: "${MADE}"}}
  spec:
    activeDeadlineSeconds: ${{SECONDS}}
    containers:
    - name: ${NAME}
      resources:
        limits: ${{LIMITS}}
- {apiVersion: v1, kind: Secret, stringData: {a: "${PASSWORD}"}}
"#;
    for text in [text, &text.replace("template.openshift.io/", "")] {
        let [pod, secret] = &read(text)[..] else { panic!() };
        assert_eq!(
            pod.json["metadata"],
            json!({"name": "web-5", "labels": {"web": "web", "made": "${MADE}"}})
        );
        assert_eq!(pod.json["spec"]["activeDeadlineSeconds"], 5);
        assert_eq!((&secret.json["stringData"]["a"], secret.line(&[])), (&json!("xxxxxxx"), Some(19)));
        assert_eq!(
            lines(text, "when: container.resources.limits.cpu == '1', at: container.resources.limits.cpu"),
            [18]
        );
    }
    assert_eq!(read(&text.replace("template.openshift.io", "example.com")).len(), 1);

    let swollen =
        text.replace("hunter2", &"x".repeat(1 << 20)).replace("${PASSWORD}", &"${PASSWORD}".repeat(100));
    assert_eq!(read_all(&swollen).1, ["a.yaml:19: its parameters expand past the limit of 64 MiB"]);
}

#[test]
fn a_large_file_keeps_its_order_its_lines_and_its_limit() {
    let padded = format!("{POD}# {}\n---\n", "-".repeat(4000));
    let anchored = padded.replace("name: a", "name: &name a");
    let (manifests, problems) =
        read_all(&format!("{}{anchored}]\n---\n{}", padded.repeat(40), padded.repeat(40)));
    let wanted = (0..81).map(|number| 1 + 10 * number + if number > 40 { 2 } else { 0 });
    assert_eq!(manifests.iter().map(|it| it.line(&[]).unwrap()).collect_vec(), wanted.collect_vec());
    assert!(problems.len() == 1 && problems[0].starts_with("a.yaml:411: bad YAML"), "{problems:?}");

    let copying = format!("a: &a {}\nb: [{}]\n---\n", "x".repeat(100_000), "*a, ".repeat(400));
    let (_, problems) = read_all(&copying.repeat(2));
    assert_eq!(problems, ["a.yaml:5: its aliases expand past the limit of 64 MiB"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_document_leaves_its_neighbour_whole(at in 0..POD.len(), junk in "[-:#&*!<>|{}\\[\\]'\"\t\r\n é]{1,6}") {
        let text = format!("{}{junk}{}---\n{}", &POD[..at], &POD[at..], POD.replace("name: a", "name: z"));
        let (manifests, _) = read_all(&text);
        prop_assert_eq!(name(&manifests.last().unwrap().json), "z");
        judge(&rule("when: has(container.name), message: M"), manifests);
    }
}
