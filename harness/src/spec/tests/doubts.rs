//! What the file alone shows is refused. A file of format 1 opens, and its case keeps the doubt.

use super::{read, scenario, with_keys, with_steps};
use crate::model::DoubtKind::{Command, DroppedText, Function, Quantity, Types};

#[test]
fn each_is_refused_at_its_place() {
    let named = |keys: &str, claim: &str| {
        with_keys(&format!("{keys}\ncases: [{{name: a, steps: [expect: \"{claim}\"]}}]"))
    };
    let of_steps = [
        (Types, "!=", "- expect: size(pods) != '0'"),
        (Types, "!=", "- {kubectl: get pods, as: got}\n- expect: got.stdout != 0"),
        (Types, "!=", "- {kubectl: get pods, until: result.code != '1'}"),
        (Types, "!=", "- {kubectl: get pods, while: result.code != '1', for: 1s}"),
        (Types, "!=", "- let: {n: size(pods)}\n- expect: n != '1'"),
        (Types, "!=", "- {steps: [let: {n: size(pods)}], until: n != '1'}"),
        (Function, "size", "- expect: size(web) > 0"),
        (Quantity, "<", "- expect: ns < '1Gi'"),
        (Command, "true", "- {kubectl: get pods, fails: true}"),
        (Command, ".*", "- {kubectl: get pods, fails: .*}"),
        (DroppedText, "${{ ns }}", "- expect: ns != 'a-${{ ns }}'"),
        (DroppedText, "// why", "- expect: >-\n    ns != '' // why\n    && false"),
        (DroppedText, "false", "- script: >\n    echo a\n    false"),
        (DroppedText, "false", "- script:\n    echo a\n    false"),
        (DroppedText, "false", "- script: \"echo a\n    false\""),
        (DroppedText, "false", "- script: >-\n    #!/bin/sh\n    false"),
        (DroppedText, "false", "- script: >-\n    true; # why\n    false"),
        (DroppedText, "-n", "- script: >-\n    test \\\n    -n ''"),
        (DroppedText, "1/0", "- script: >-\n    #!/bin/python\n    1/0"),
        (DroppedText, "false", "- command: sh\n  stdin: >\n    echo a\n    false"),
        (DroppedText, "false", "- command: |\n    echo a\n    false"),
        (DroppedText, "false", "- command: >\n    echo a\n    false"),
        (DroppedText, "false", "- command: \"echo a\\nfalse\""),
        (DroppedText, "LC_ALL=C", "- command: |\n    echo a\n    LC_ALL=C false"),
        (Command, "done", "- script: if true; then false; done"),
    ];
    let always = "watch: {pods: pods}\ncases: [{name: a, always: [pods != 1], steps: [sleep: 1s]}]";
    let others = [
        (Types, "!=", named("vars: {n: 1}", "n != ns")),
        (Types, "!=", named("define: {d: ns}", "d != 1")),
        (Function, "ready", named("watch: {j: job/a}", "!ready(j)")),
        (Types, "!=", with_keys(always)),
    ];
    let of_steps = of_steps.map(|(kind, place, steps)| (kind, place, with_steps(steps)));
    for (kind, place, text) in of_steps.into_iter().chain(others) {
        let scenario = scenario(&text.replace("format: 2", "format: 1"));
        let [doubt] = &scenario.cases[0].doubts[..] else { panic!("{text}{:?}", scenario.doubts()) };
        let marked: String =
            doubt.source.text.chars().skip(doubt.source.column - 1).take(doubt.source.length).collect();
        assert_eq!((doubt.kind, marked.as_str()), (kind, place), "{text}");
        assert!(!doubt.help.is_empty(), "{text}");

        let problems = read(&text).err().unwrap_or_else(|| panic!("{text} is accepted"));
        assert!(problems.len() == 1 && problems[0].message.contains(&doubt.message), "{problems:?}");
    }
}

#[test]
fn the_same_said_on_purpose_is_accepted() {
    for steps in [
        "- expect: string(size(pods)) != '0'",
        "- {kubectl: get pods, fails: \"'true'\"}",
        "- expect: ns != '$' + '{{ ns }}'",
        "- expect: |-\n    ns != '' // why\n    && true",
        "- expect: >-\n    ns != 'http://a'\n    && true // why",
        "- script: >-\n    kubectl get pods\n    -o name |\n    grep a &&\n    echo 'a\n    b'",
        "- script: |\n    echo a \\\n      b\n    echo c",
        "- command: >-\n    helm install a b\n    --set\n    a=b",
        "- command: |\n    helm install a \\\n      b",
        "- command: >-\n    kubectl set env deployment/a\n    A=b C=d\n    --overwrite",
        "- command: >-\n    env\n    A=b ls",
        "- kubectl: create configmap a --from-literal=a=${{ '${{ a }}' }}",
    ] {
        scenario(&with_steps(steps));
    }
}

#[test]
fn the_built_in_scenarios_have_none() {
    for scenario in crate::spec::find(&[]).unwrap() {
        assert!(scenario.doubts().is_empty(), "{}", scenario.name);
    }
}
