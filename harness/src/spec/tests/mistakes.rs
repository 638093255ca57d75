//! Each sample has one mistake. It must be reported once, at the text between the `«»`.

use super::{CASE, read, with_keys, with_steps};

/// `words` are in the message or the help.
#[track_caller]
fn assert_refused(sample: &str, words: &str) {
    let text = sample.replace(['«', '»'], "");
    let problems = read(&text).err().unwrap_or_else(|| panic!("accepted:\n{sample}"));
    let [problem] = &problems[..] else { panic!("{sample}\n{problems:#?}") };
    assert!(problem.to_string().contains(words), "{sample}\n{problem}");
    let source = problem.source.as_ref().unwrap();
    let mut marked: Vec<char> = source.text.chars().collect();
    marked.insert(source.column - 1 + source.length, '»');
    marked.insert(source.column - 1, '«');
    assert_eq!(sample.lines().nth(source.line - 1), Some(&*String::from_iter(marked)), "{problem}");
}

#[track_caller]
fn assert_steps_refused(samples: &[(&str, &str)]) {
    for (steps, words) in samples {
        assert_refused(&with_steps(steps), words);
    }
}

#[test]
fn a_step_has_one_verb_and_its_own_options() {
    assert_steps_refused(&[
        ("- «kubctl»: get pods\n  as: got\n- expect: got.code == 0", "did you mean `kubectl`?"),
        ("- «assert»: true", "write `match`"),
        ("- «claim»: true", "unknown key `claim`"),
        ("- kubectl: get pods -n «$NAMESPACE»", "leave the flag out"),
        ("- merge: «{kind: Pod, metadata: {name: a}}»", "needs its `apiVersion`"),
        ("- «say: hello»", "no verb"),
        ("- «get pods»", "expected a step"),
        ("- «[{sleep: 1s}]»", "`- steps: *name`"),
        ("- kubectl: get pods\n  «expect»: true", "one verb"),
        ("- expect: true\n  «expect»: false", "duplicate key"),
        ("- expect: true\n  «within»: 5s", "takes no `within`"),
        ("- «consistently»: ready(web)", "needs `for`"),
        ("- kubectl: get pods\n  «while»: result.code == 0", "needs `for`"),
        ("- kubectl: get pods\n  «replace»: {a: b}", "needs `stdin-file`"),
        ("- kubectl: get pods\n  fails: x\n  «may-fail»: true", "exclude each other"),
        ("- node: {freeze: a, «thaw»: a}", "exclude each other"),
        ("- «image»: {}", "`push` or `load`"),
        ("- image: {load: a, «files»: {a: b}}", "needs `push`"),
        ("- «steps»: []", "is empty"),
        ("- «record»: {}", "is empty"),
        ("- record: {a: 1}\n- measure: {a: 1}\n- record: {a: «2»}", "another `record` labelled `a`"),
    ]);
}

#[test]
fn values_are_checked() {
    assert_steps_refused(&[
        ("- sleep: «5»", "a duration"),
        ("- sleep: «0s»", "above zero"),
        ("- sleep: «10m»", "outlasts the case's timeout"),
        ("- disk: {size: «1GB»}", "a size"),
        ("- steps: [sleep: 1s]\n  repeat: «0»", "from 1"),
        ("- kubectl: get pods\n  fails: «a(b»", "unclosed group"),
        ("- kubectl: get pods\n  may-fail: «maybe»", "true or false"),
        ("- expect: size(pods) «»= 1", "`==`"),
        ("- expect: «redy»(web)", "did you mean `ready`?"),
    ]);
}

#[test]
fn yaml_that_changes_the_meaning_is_explained() {
    assert_steps_refused(&[
        ("- expect: «!» ready(web)", "in quotes"),
        ("- expect: «!ready(web)»", "as a tag"),
        ("- expect: «!!str» true", "as a tag"),
        ("- let: {names: «pods.map(p», p.metadata.name)}\n- expect: names == []", "comma"),
        ("- let: {names: «pods.map(p», p.a).filter(n, n)}", "comma"),
        ("- expect: ns.contains(«»'a #b')", "starts a comment"),
        ("- sleep: 1s\n  say: «See» #12", "starts a comment"),
        ("- expect: ready(web) ? true «»: false", "`: ` starts a map"),
        ("- sleep:\u{a0}1s\n  say«»: a", "no-break space"),
        ("- expect: \"a\" «»== ns", "in quotes"),
        ("- let: {a: \"«Running»\"}", "\"'Running'\""),
    ]);
}

#[test]
fn a_name_is_bound_once_and_before_its_use() {
    assert_steps_refused(&[
        ("- expect: size(«pdos») == 1", "did you mean `pods`?"),
        ("- expect: «a» == 1\n- let: {a: 1}", "bound later, on line 8"),
        ("- let: {a: «b», b: 1}", "before it is bound"),
        ("- kubectl: get pods\n  as: got\n  say: ${{ «got».code }}", "before it is bound"),
        ("- kubectl: get pods\n  until: result.code == 0\n- expect: «result».code == 0", "name the step"),
        ("- kubectl: get pods\n  until: result.«stdot» == ''", "did you mean `stdout`?"),
        ("- sleep: 1s\n  as: nap\n- measure: {a: nap.«at»}", "it has started, ended"),
        ("- expect: pods.«items» == []", "is a list"),
        ("- expect: version.«mnor» > 1", "did you mean `minor`?"),
        ("- let: {a: 1}\n- let: {«a»: 2}", "also bound on line 7"),
        ("- let: {«pods»: 1}", "is taken"),
        ("- let: {«ns»: 1}", "is taken"),
        ("- let: {«old-pod»: 1}", "did you mean `old_pod`?"),
        ("- let: {«list»: 1}", "CEL keeps"),
        ("- let: {a: 1}\n- eventually: ready(web)\n  since: «a»", "no earlier step"),
        ("- kubectl: apply -f -\n  stdin: {data: [{\"${{ «nope» }}\": 1}]}", "unknown variable"),
        ("- image: {push: a, files: {a: \"${{ «nope» }}\"}}", "unknown variable"),
    ]);
}

#[test]
fn marks_find_their_way_through_quotes_and_folds() {
    assert_steps_refused(&[
        (r#"- expect: "'\u00e9\t\"\\\\界\U0001F600\uD83D\uDE00\x20' == «nope»""#, "unknown"),
        ("- expect: '''nope'' == «nope»'", "unknown"),
        ("- expect: >-\n    'nope' ==\n\n      «nope»", "unknown"),
        ("- expect: |\n    \"nope\" ==\n    «nope»", "unknown"),
        ("- expect: \"ns == \\\n    «nope»\"", "unknown"),
        ("- expect: ns ==\n    «nope»", "unknown"),
        ("- kubectl: get 'a b' x=${{ ns }}/${{ «nope» }}", "unknown"),
    ]);
}

#[test]
fn a_condition_on_changes_reads_the_right_number_of_watches() {
    assert_steps_refused(&[
        ("- eventually: «ns == 'a'»", "reads no watch"),
        ("- let: {kept: web}\n- consistently: «ready(kept)»\n  for: 1s", "reads no watch"),
        ("- consistently: «ready(web) && pods == []»\n  for: 1s", "takes one watch"),
        ("- {sleep: 1s, as: nap}\n- eventually: «ready(web) && pods == []»\n  since: nap", "takes one watch"),
    ]);
}

#[test]
fn kubectl_has_no_shell_and_needs_its_files() {
    assert_steps_refused(&[
        ("- kubectl: get pods «|» grep a", "needs a shell"),
        ("- kubectl: get pods «2>/dev/null»", "needs a shell"),
        ("- kubectl: get «pods;» get nodes", "needs a shell"),
        ("- kubectl: delete «$(cat» a)", "needs a shell"),
        ("- kubectl: \"exec a -- echo «#b» c\"", "rest of the line"),
        ("- kubectl: «kubectl» get pods", "twice"),
        ("- kubectl: «get 'pods»", "quote"),
        ("- kubectl: apply -f «-»", "add `stdin`"),
        ("- kubectl: apply -f «../../manifests/port-patching/odl.yaml»", "did you mean `old.yaml`?"),
        ("- kubectl: apply --filename=../../manifests/port-patching,«b.yaml»", "no such file"),
        ("- kubectl: apply -k «base»", "no such file"),
        ("- kubectl: patch pod a --patch-file «p.json»", "no such file"),
        ("- kubectl: apply -f -\n  stdin-file: «b.yaml»", "no such file"),
        (
            "- kubectl: apply -f -\n  stdin-file: ../../manifests/port-patching/old.yaml\n  replace: {«nope»: a}",
            "is not in",
        ),
    ]);
}

#[test]
fn settings_and_upgrades_that_no_cluster_takes_are_refused() {
    for (keys, words) in [
        ("cluster: {«feature-gate»: {A: true}}", "did you mean `feature-gates`?"),
        ("cluster: {feature-gates: {«A=true»: true}}", "letters and digits"),
        ("cluster: {api-server: {«feature-gates»: A=true}}", "key of its own"),
        ("cluster: {scheduler: {«a b»: 1}}", "name of a flag"),
        ("cluster: {kubelet: {«max-pods»: 1}}", "such as maxPods"),
        ("cluster: {zones: [a, «b c»]}", "zone's name"),
    ] {
        assert_refused(&with_keys(&format!("{keys}\n{CASE}")), words);
    }
    assert_steps_refused(&[
        ("- upgrade: {to: next, only: «worker»}", "expected control-plane or workers"),
        ("- upgrade: {to: «latest»}", "next"),
        ("- upgrade: «{to: next, only: workers}»", "may not be newer than the API server"),
        ("- upgrade: {to: 1.31}\n- upgrade: «{to: 1.33}»", "cannot skip a minor"),
        ("- repeat: 2\n  steps:\n  - upgrade: «{to: next}»", "group that repeats"),
    ]);
}

#[test]
fn a_scenario_and_its_cases_are_checked_together() {
    for (keys, words) in [
        ("«cases»: []", "is empty"),
        ("«abuot»: a\nCASE", "did you mean `about`?"),
        ("cases: [«{steps: [expect: true]}»]", "needs `name`"),
        ("cases: [{name: «a b», steps: [expect: true]}]", "cannot name a case"),
        ("cases: [{name: a, role: «fixx», steps: [expect: true]}]", "did you mean `fix`?"),
        ("cases: [{name: a, steps: [expect: true]}, {name: «a», steps: [expect: true]}]", "duplicate case"),
        (
            "setup: [expect: true]\ncases: [{name: «a», steps: [sleep: 1s], cleanup: [expect: true]}]",
            "asserts nothing",
        ),
        ("versions: «1.24-1.29»\nCASE", "not a comparison"),
        (
            "versions: <1.25\ncases: [{name: a, versions: «1.30», steps: [expect: true]}]",
            "no version is in both",
        ),
        ("versions: «»>=1.24\nCASE", "in quotes"),
        ("define: {«a»: a + 1}\nCASE", "cycle"),
        ("define: {a: 1 + «b»}\nCASE", "unknown variable"),
        ("define: {a: b}\ncases: [{name: a, steps: [expect: «a», let: {b: 1}]}]", "`a` reads `b` before"),
        ("vars: {a: 1}\ndefine: {«a»: 1}\nCASE", "is taken"),
        ("vars: {a: «'${{ ns }}'»}\nCASE", "constants"),
        ("watch: {pods: pods}\nmay-stay-empty: [«pod»]\nCASE", "did you mean `pods`?"),
        ("watch: {a: «pods web»}\nCASE", "`TYPE/NAME`"),
        ("watch: {a: «pod/web -l a=b»}\nCASE", "no selector"),
        ("watch: {a: «pods --selectr a=b»}\nCASE", "did you mean `--selector`?"),
        ("watch: {a: 'pod/${{ «b» }}'}\nsetup: [let: {b: 1}]\nCASE", "a watch cannot read"),
        (
            "watch: {a: pods}\ncases: [{name: a, always: [a == «b»], steps: [let: {b: 1}]}]",
            "before it is bound",
        ),
        ("cases: [{name: a, always: [«true»]}]", "reads no watch"),
        (
            "cases: [{name: a, steps: [let: {b: 1}, expect: b]}, {name: c, steps: [expect: «b»]}]",
            "`c` never binds",
        ),
        (
            "setup: [expect: «b»]\ncases: [{name: a, steps: &s [expect: true]}, {name: c, steps: *s}]",
            "unknown",
        ),
        ("CASE\n---\n«a: 1»", "second YAML document"),
        ("x-a: &a [«*a»]\nCASE", "alias inside"),
        ("CASE\n«<<»: 1", "merges a map"),
    ] {
        assert_refused(&with_keys(&keys.replace("CASE", CASE)), words);
    }
    assert_refused("format: «3»\nnovelty: a", "newer kubelore");
    assert_refused("«apiVersion»: v1\nkind: Pod", "Kubernetes manifest");
    assert_refused("«»# nothing yet", "is empty");
}

#[test]
fn every_mistake_is_reported_in_the_order_of_the_file() {
    let problems =
        read(with_steps("- expect: nope\n- slep: 1\n- expect: ! a\n- kubectl: apply -f b.yaml")).unwrap_err();
    let lines: Vec<_> = problems.iter().map(|problem| problem.source.as_ref().unwrap().line).collect();
    assert_eq!(lines, [7, 8, 8, 9, 10]);
}

#[test]
fn a_program_gets_no_shell_and_a_script_no_expression() {
    assert_steps_refused(&[
        ("- script: echo «${{» ns }}", "give the value in `env`"),
        ("- «command»: bash -eo pipefail -c 'echo ${{ ns }}'", "paste a value"),
        ("- {«command»: /bin/sh -e, stdin: 'echo ${{ ns }}'}", "paste a value"),
        ("- script: «' '»", "is empty"),
        ("- command: helm list «|» wc", "write `script`"),
        ("- command: helm list -n «$NAMESPACE»", "`${{ ns }}`"),
        ("- command: «A=b» helm list", "in `env`"),
        ("- {command: helm list, env: {«a-b»: c}}", "environment variable"),
        ("- {command: helm list, background: true, «fails»: x}", "exclude each other"),
    ]);
}

#[test]
fn a_partial_manifest_claims_something() {
    assert_steps_refused(&[
        ("- match: «{metadata: {name: a}}»", "needs its `kind`"),
        ("- «no-match»: []", "is empty"),
        ("- match: «nothing.yaml»", "no such file"),
        ("- match: «${{ ns }}.yaml»", "a constant"),
        ("- match: {kind: Pod, metadata: {name: '${{ «nss» }}'}}", "unknown variable"),
        ("- no-match: {kind: Pod, «(a > 1)»: true}", "no expression"),
        ("- no-match: {kind: Pod, metadata: {name: «($name)»}}", "Chainsaw"),
        ("- {no-match: {kind: Pod}, «count»: 1}", "takes no `count`"),
        ("- {match: {kind: Pod}, replace: {«a»: b}}", "in no file"),
    ]);
}

#[test]
fn a_call_fits_its_procedure() {
    let greet = "greet: {params: [who], steps: [{expect: who != '', as: checked}]}";
    for (procedures, steps, words) in [
        (greet, "call: «gret»", "did you mean `greet`?"),
        (greet, "call: «greet»", "needs `who`"),
        (greet, "{call: greet, with: {«woh»: a}}", "did you mean `who`?"),
        (greet, "{call: greet, with: {who: a}}, expect: «who» != ''", "a procedure's own"),
        ("a: [call: b], b: [call: «a»]", "call: a", "cycle: a -> b -> a"),
        ("a: [expect: «nss» != '']", "call: a", "called from a.yaml:5:"),
        ("a: {params: [«pods»], steps: [expect: ns != '']}", "{call: a, with: {pods: 1}}", "is taken"),
    ] {
        let keys = format!(
            "watch: {{pods: pods}}\nprocedures: {{{procedures}}}\ncases: [{{name: one, steps: [{steps}]}}]"
        );
        assert_refused(&with_keys(&keys), words);
    }
}

#[test]
fn a_before_all_is_checked_on_its_own() {
    for (keys, words) in [
        ("before-all: [expect: «mine» == 1]", "unknown variable"),
        ("before-all: [disk: «{size: 1Gi}»]", "belongs to one case"),
        ("before-all: [let: {«mine»: '1'}]", "is taken"),
    ] {
        let case = "cases: [{name: a, vars: {mine: 1}, steps: [expect: mine == 1]}]";
        assert_refused(&with_keys(&format!("{keys}\n{case}")), words);
    }
}
