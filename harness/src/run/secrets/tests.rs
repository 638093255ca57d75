use std::path::Path;

use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::json;

use super::*;
use crate::model::shell::shell_line;
use crate::model::{Event, EventSink, HIDDEN, shorten};
use crate::spec::{Arguments, Program};

fn give(secrets: &Secrets, script: &str, folder: &Path) -> Given {
    secrets.learn_given(&Program::Script(script.to_owned()), &Arguments::of_line(script), &[], None, folder)
}

fn knowing(value: &str) -> Secrets {
    let secrets = Secrets::default();
    secrets.learn(value);
    secrets
}

/// In one text, each word of `hidden` goes and all of `shown` stays.
#[track_caller]
fn assert_hides(secrets: &Secrets, hidden: &str, shown: &str) {
    let expected = format!("{} {shown}", hidden.split(' ').map(|_| HIDDEN).join(" "));
    assert_eq!(secrets.hide(format!("{hidden} {shown}").trim_end()), expected.trim_end());
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_secrets_values_are_hidden_plain_and_encoded() {
    let secrets = Secrets::default();
    let text = "kind: Pod\n---\nkind: Secret\ndata: {a: aHVudGVyMg==}\nstringData: {b: 'sw\"ord'}";
    assert!(secrets.learn_manifest(text));
    assert_eq!(
        secrets.hide(r#"hunter2 aHVudGVyMg== sw"ord c3cib3Jk "sw\"ord" other"#),
        r#"[hidden] [hidden] [hidden] [hidden] "[hidden]" other"#
    );
}

#[test]
fn a_value_is_hidden_however_it_is_quoted_and_line_by_line() {
    let secrets = knowing(r#"c4n'a"r&y <Pw"#);
    secrets.learn("user=a\r\npassword = 'c4nary'\nurl: postgres://me:c4n0@db\n  c4n line\n");
    secrets.learn("hidden");
    let json = json!({"a": r#"c4n'a"r&y <Pw"#}).to_string();
    for text in [
        &shell_line(std::slice::from_ref(&json)),
        &json!(json).to_string(),
        r#"'c4n''a"r&y <Pw'"#,
        r#"c4n'a\"r\u0026y \u003cPw"#,
        "c4n%27a%22r%26y+%3CPw",
        "password = 'c4nary'",
        "login with c4nary failed",
        "c4n0",
        "c4n line",
    ] {
        let hidden = secrets.hide(text);
        assert!(hidden.contains(HIDDEN) && !hidden.contains("c4n"), "{text}: {hidden}");
        assert_eq!(secrets.hide(&hidden), hidden);
    }
}

#[test]
fn a_manifest_without_secret_data_may_be_shown() {
    let secrets = Secrets::default();
    assert!(!secrets.learn_manifest("kind: Secret\nmetadata: {name: empty}"));
    assert!(!secrets.learn_manifest("kind: ConfigMap\ndata: {a: visible}"));
    assert!(secrets.learn_manifest("kind: Secret\ndata: {unclosed"));
    assert_eq!(secrets.hide("visible"), "visible");
}

#[test]
fn credentials_are_known_by_their_shape() {
    let text = "eyJhbGciOiJSUzI1.eyJpc3MiOiJrdWJl.c2ln client-key-data: LS0tLS1CRUdJTiBSU0EgUFJJ token: none";
    assert_eq!(Secrets::default().hide(text), "[hidden] client-key-data: [hidden] token: none");
}

#[test]
fn an_expression_named_token_is_no_credential() {
    assert_eq!(Secrets::default().hide("token: issued.stdout.trim()"), "token: issued.stdout.trim()");
}

#[test]
fn a_recorded_secret_keeps_only_its_keys() {
    let mut recorded = json!([{"kind": "Secret", "data": {"pin": "MQ=="}}]);
    Secrets::default().scrub_json(&mut recorded);
    assert_eq!(recorded, json!([{"kind": "Secret", "data": {"pin": HIDDEN}}]));
}

#[test]
fn a_secret_is_found_in_any_text() {
    for text in [
        "NAME: x\nVALUES:\nMANIFEST:\n---\nkind: Secret\nstringData:\n  a: \"c4nary\"\n\nNOTES:\nLog in: so: [",
        "Error: line 3: [\ndata:\n  a: YzRuYXJ5\nkind: Secret\n",
        "kind: Secret\nstringData:\n  a: |\n    [login]\n    password=c4nary\n b: {{",
        "kind: Secret\r\nstringData:\r\n  a: 'c4nary' # why\r\n",
        "kind: Secret\nstringData: {a: \"c4nary",
        "12:00:01 kind: Secret\n12:00:01 stringData:\n12:00:02   a: c4nary\n",
        "+ kind: Secret\n  stringData:\n+   a: c4nary\n",
        "[\nitems:\n- data:\n    b: b3RoZXI=\n  kind: ConfigMap\n- data:\n    a: YzRuYXJ5\n  kind: Secret\n",
        "sending\n{\n  \"data\": {\n    \"a\": \"YzRuYXJ5\",\n    \"b\": \"\"\n  },\n  \"kind\": \"Secret\",\n",
        r#"I0102 got {"type":"ADDED","object":{"kind":"Secret","data":{"a":"YzRuYXJ5"}}} in 2ms"#,
        r#"body: {"kind":"SecretList","items":[{"data":{"a":"YzRuYXJ5"}}]}"#,
        r#"body: {"kind":"Secret","metadata":{},"data":{"a":"YzRuYXJ5","b":"Y [truncated"#,
        r#"{"level":"info","msg":"{\"kind\":\"Secret\",\"stringData\":{\"a\":\"c4nary\"}}"}"#,
        r#"level=debug msg="apiVersion: v1\nkind: Secret\nstringData:\n  a: c4nary\n""#,
        r#"Object: &{map["kind":"Secret" "stringData":map["a":"c4nary"]]}"#,
        "{'kind': 'Secret', 'data': {'a': 'YzRuYXJ5'}} was sent",
        "got map[data:map[a:YzRuYXJ5] kind:Secret]",
    ] {
        let secrets = Secrets::default();
        assert!(secrets.learn_manifest(text), "{text}");
        assert_eq!(secrets.hide("c4nary YzRuYXJ5 other"), "[hidden] [hidden] other", "{text}");
    }
}

#[test]
fn what_stands_beside_a_secret_is_shown() {
    let secrets = Secrets::default();
    secrets.learn_manifest(
        "oops: [\nkind: ConfigMap\ndata:\n  a: before\nref:\n  kind: Secret\n  name: named\n---\n\
         kind: Secret\nmetadata:\n  name: login\nstringData:\n  a: c4nary\n---\ndata:\n  a: after\nkind: ConfigMap\n",
    );
    assert_eq!(secrets.hide("before named login c4nary after"), "before named login [hidden] after");
}

#[test]
fn words_that_every_report_has_are_shown() {
    let secrets = Secrets::default().with(Origin::Elsewhere);
    let secret = |kind: &str, data: Json| json!({"kind": "Secret", "type": kind, "stringData": data});
    for secret in [
        secret("bootstrap.kubernetes.io/token", json!({"description": "joining", "token-secret": "c4n1"})),
        secret("kubernetes.io/service-account-token", json!({"namespace": "shop-1", "token": "c4n2"})),
        secret("Opaque", json!({"tls": "true", "username": "admin", "DB_PORT": "5432", "password": "cane"})),
        secret("Opaque", json!({"file": "apiVersion: v1\nmetadata:\n  enabled: false\n  pin: c4n3\n"})),
    ] {
        secrets.learn_object(&secret);
    }
    let plain = "joining shop-1 true admin 5432 apiVersion: v1 metadata: enabled: false";
    assert_eq!(secrets.hide(plain), plain);
    assert_eq!(secrets.hide("c4n1 c4n2 cane pin: c4n3"), [HIDDEN; 4].join(" "));
}

#[test]
fn a_value_is_hidden_in_the_encodings_of_common_tools() {
    let secrets = knowing("c4nary-c4nary");
    for user in ["a", "ab", "abc"] {
        let hidden = secrets.hide(&BASE64_STANDARD.encode(format!("{user}:c4nary-c4nary\n")));
        assert!(hidden.contains(HIDDEN) && hidden.len() <= HIDDEN.len() + 12, "{hidden}");
    }
    assert_eq!(secrets.hide("map[a:[99 52 110 97 114 121 45 99 52 110 97 114 121]]"), "map[a:[hidden]]");
    let dump = "<\n\t00000000  6b 38 73 00 0a 0c 0a 02  76 31 12 06 53 65 63 72  |k8s.....v1..Secr|\n\t00000010  61 |a|\n >";
    assert_eq!(secrets.hide(dump), "<\n\t[hidden]\n >");
}

#[test]
fn each_of_many_values_is_hidden_from_when_it_is_known() {
    let secrets = Secrets::default();
    // They differ only after the start that an automaton holds.
    let value = |number: usize| format!("{}{number:04}", "x".repeat(if number < 20 { 60 } else { 2 }));
    for number in 0..300 {
        assert_eq!(secrets.hide(&value(number)), value(number));
        secrets.learn(&value(number));
        assert_eq!(secrets.hide(&format!("{} {}", value(number), value(number / 2))), "[hidden] [hidden]");
    }
}

#[test]
fn the_start_of_a_value_that_was_shortened_before_it_was_known_is_hidden() {
    let (secrets, value) = (Secrets::default(), "c4nary".repeat(100));
    let (start, mut ends) =
        (shorten::start(format!("was {value}"), 160), format!("{value} {}", "-".repeat(99)));
    shorten::middle(&mut ends, 200);
    secrets.learn(&value);
    assert_eq!(secrets.hide(&start), "was [hidden]...");
    assert!(secrets.hide(&ends).starts_with("[hidden]\n[564 bytes left out]"), "{}", secrets.hide(&ends));
}

#[test]
fn a_charts_value_is_secret_by_its_key_or_by_where_it_went() {
    let secrets = knowing("c4nary2@shop-db");
    let line = "helm install x . -f - --set host=shop-db,login=c4nary2,tag=v1.2.3-rc1";
    let arguments = Arguments(shell_words::split(line).unwrap());
    let values = ChartValues::of(&arguments, &[], Some("db: {rootPassword: c4nary1}"), Path::new(""));
    secrets.learn_chart_values(&values);
    assert_hides(&secrets, "c4nary1 c4nary2", "shop-db v1.2.3-rc1");
}

#[test]
fn a_notice_leaves_without_secrets() {
    let (secrets, told) = (Secrets::default(), Arc::new(Mutex::new(Vec::new())));
    let inbox = Arc::clone(&told);
    let events = secrets.screen(EventSink::new(move |event| inbox.lock().push(event)));
    secrets.learn("c4nary");
    events.notice("cannot delete c4nary");
    assert!(matches!(&told.lock()[..], [Event::Notice(text)] if text == "cannot delete [hidden]"));
}

#[test]
fn a_file_loses_what_is_learned_after_it_was_written() {
    let (secrets, dir) = (Secrets::default(), tempfile::tempdir().unwrap());
    let path = dir.path().join("pods/a.log");
    secrets.write(&path, "told c4nary").unwrap();
    secrets.learn("c4nary");
    assert!(secrets.revise_files().is_empty());
    assert_eq!(std::fs::read_to_string(path).unwrap(), "told [hidden]");
}

#[test]
fn processes_tell_each_other_only_what_their_cases_have_handled() {
    let (first, second, dir) = (Secrets::default(), Secrets::default(), tempfile::tempdir().unwrap());
    first.with(Origin::Elsewhere).learn("theirs");
    for value in ["c4nary1", "c4nary2"] {
        first.learn(value);
        first.exchange(dir.path()).unwrap();
        second.exchange(dir.path()).unwrap();
    }
    assert_hides(&second, "c4nary1 c4nary2", "theirs");
}

#[test]
fn a_value_is_hidden_whatever_a_program_escapes_in_it() {
    let secrets = knowing("c4n ü/'<😀!");
    for text in [
        r"c4n \u00fc/'<\ud83d\ude00!",
        r"c4n \\u00FC\\/'<\\ud83d\\ude00!",
        "c4n%20%C3%BC/%27%3c%F0%9F%98%80%21",
        "c4n+%C3%BC%2F'%3C%F0%9F%98%80!",
        "c4n &#252;&#x2F;&#39;&lt;😀!",
        r"c4n \303\274/\'<\360\237\230\200!",
        r"c4n\ \xfc/\'\<\U0001f600\!",
        r#"c4n ü/'"'"'<😀!"#,
    ] {
        assert_eq!(secrets.hide(&format!("é\\n\n%41 {text} é")), "é\\n\n%41 [hidden] é", "{text}");
    }
}

#[test]
fn the_password_in_a_file_is_hidden_alone() {
    for file in [
        "db:\n  password: \"xk;c4n&y\"\n",
        "password = xk;c4n&y\n",
        "db:5432:shop:app:xk;c4n&y",
        "machine db login app password xk;c4n&y",
        "<server><password>xk;c4n&amp;y</password></server>",
        r#"<add key="Password" value="xk;c4n&amp;y"/>"#,
        "jdbc:postgresql://db/shop?user=app&password=xk%3Bc4n%26y&ssl=true",
        "app:xk;c4n&y@tcp(db:3306)/shop",
        &json!({"auths": {"r": {"auth": BASE64_STANDARD.encode("app:xk;c4n&y")}}}).to_string(),
    ] {
        assert_eq!(knowing(file).hide("shop: xk;c4n&y"), "shop: [hidden]", "{file}");
    }
}

#[test]
fn a_password_that_yaml_takes_for_an_alias_is_hidden() {
    let secrets = Secrets::default();
    secrets.learn_manifest("kind: Secret\nstringData:\n  a: *c4n1\n  b: &c4n2\n  c: !c4n3\n");
    assert_hides(&secrets, "c4n1 c4n2 c4n3", "");
    assert_eq!(secrets.hide("unknown anchor 'c4n4' referenced"), "unknown anchor '[hidden]' referenced");
}

#[test]
fn what_a_command_is_given_is_known_before_any_secret_exists() {
    let secrets = Secrets::default();
    let line = r#"env PGPASSWORD=c4n1 helm install x . --set a.jwtSecret=c4n2,tokens={c4n3,c4n4},url=db://a:c4n5@db
        --set-json 'n=1,auth={"password":"c4n6","user":"shown"}' --set-literal login=C4n7-long"#;
    let arguments = Arguments::of_line(line);
    secrets.learn_command(&arguments, None);
    secrets.learn_expanded(&arguments, &[("API_TOKEN", "c4n8".to_owned()), ("APP", "shown".to_owned())]);
    secrets.learn_chart_values(&ChartValues::of(&arguments, &[], None, Path::new("")));
    assert_hides(&secrets, "c4n1 c4n2 c4n3 c4n4 c4n5 c4n6 C4n7-long c4n8", "");
    assert_eq!(secrets.hide("shown"), "shown");
}

#[test]
fn a_cases_plain_settings_and_kubelores_own_paths_are_shown() {
    let secrets = Secrets::default();
    let line = "create secret generic db --from-literal=database=shop --from-literal=password=postgres";
    secrets.learn_command(&Arguments::of_line(line), None);
    secrets.learn_manifest("kind: Secret\nstringData: {port: '5432', database: shop}");
    let path = secrets.spared("artifacts: out/postgres".to_owned());
    assert_eq!(secrets.hide(&format!("{path} shop:5432 postgres")), format!("{path} shop:5432 [hidden]"));
}

#[test]
fn a_value_is_hidden_where_yaml_has_folded_it() {
    let secrets = knowing("c4n horse battery");
    for text in
        ["a: c4n horse\n    battery\n", r"was 'c4n\n  horse battery'", "a: \"c4n\\\n  \\ horse battery\""]
    {
        assert!(!secrets.hide(text).contains("c4n"), "{text}");
    }
}

#[test]
fn a_short_word_or_number_is_not_hidden_inside_a_longer_one() {
    let secrets = Secrets::default();
    ["test", "3000"].into_iter().for_each(|value| secrets.learn(value));
    assert_eq!(secrets.hide("latest 13000 test:3000 -ptest"), "latest 13000 [hidden]:[hidden] -p[hidden]");
}

#[test]
fn what_a_script_gives_helm_is_learned_however_it_gets_there() {
    let secrets = Secrets::default();
    let script = "cat > v.yaml <<END\nextraEnv: [{name: DB_PASSWORD, value: c4none}]\nEND\n\
                  echo 'token: c4ntwo' | helm install a b -f v.yaml -f - --set password=$CARGO_PKG_DESCRIPTION\n";
    let commands = Arguments::of_script(script).unwrap();
    secrets.learn_chart_values(&ChartValues::of_script(script, &commands, Path::new("")));
    for command in &commands {
        secrets.learn_command(command, None);
        secrets.learn_expanded(command, &[]);
    }
    let text = format!("c4none c4ntwo {} $CARGO_PKG_DESCRIPTION", env!("CARGO_PKG_DESCRIPTION"));
    assert_eq!(secrets.hide(&text), "[hidden] [hidden] [hidden] $CARGO_PKG_DESCRIPTION");
}

#[test]
fn each_variable_of_a_file_in_a_secret_and_a_containers_password_are_learned() {
    let secrets = knowing("export SEED=\"c4none\"\nLOG_LEVEL=error\n");
    secrets.learn_manifest("env:\n- name: DB_PASSWORD\n  value: c4ntwo\n- name: COLOUR\n  value: violet\n");
    secrets.scrub_json(&mut json!({"env": [{"name": "API_TOKEN", "value": "c4nthree"}]}));
    assert_hides(&secrets, "c4none c4ntwo c4nthree", "error violet");
}

#[test]
fn a_charts_own_values_a_sloppy_file_and_a_sourced_one_are_read() {
    let secrets = Secrets::default();
    let folder = folder_with(&[
        ("values.yaml", "password: c4none\nsecretKey: password\nimage: {tag: 1.4.0-RC1a}\n"),
        ("twice.yaml", "a: 1\ndb:\n  password: c4ntwo\na: 2\n"),
        ("login.env", "DB_PASSWORD='c4nthree'\n"),
    ]);
    give(&secrets, "helm install shop . -f twice.yaml; . ./login.env", folder.path());
    assert_hides(&secrets, "c4none c4ntwo c4nthree", "password 1.4.0-RC1a");
}

#[test]
fn what_the_files_of_a_case_say_is_known_before_it_runs() {
    let scenario = "
format: 2
title: Values in every place
vars: {half: can}
before-all: [kubectl: create secret generic a --from-literal=a=canone]
cases:
  - name: a
    steps:
      - let: {whole: half + 'two'}
      - kubectl: create secret generic b --from-literal=a=${{ whole }} --from-literal=b=${{ ns }}
      - merge: {apiVersion: v1, kind: Secret, metadata: {name: shown}, stringData: {a: canthree}}
      - kubectl: apply -f plain
      - kubectl: apply -k overlay
      - command: sh prepare.sh
";
    let folder = folder_with(&[
        ("a.yaml", scenario),
        ("plain/s.yaml", "kind: Secret\nstringData: {a: canfour}"),
        ("overlay/kustomization.yaml", "resources: [../base]"),
        (
            "base/kustomization.yaml",
            "resources: [../overlay]\nsecretGenerator: [{literals: [a=canfive], envs: [e]}]",
        ),
        ("base/e", "a=cansix\nusername=shown\n"),
        (
            "prepare.sh",
            "V=canseven\nkubectl create secret generic c --from-literal=a=\"$V\"\ncat s.yml | kubectl apply -f -\nsh prepare.sh\n",
        ),
        ("s.yml", "kind: Secret\nstringData: {a: caneight}"),
    ]);
    let secrets = Secrets::default();
    secrets.foresee(&crate::spec::find_paths(&[folder.path().join("a.yaml")]).unwrap()[0].cases);
    assert_hides(&secrets, "canone cantwo canthree canfour canfive cansix canseven caneight", "shown");
}

#[test]
fn a_value_that_a_charts_secret_reads_is_known_before_helm_runs() {
    let secret = "kind: Secret\nmetadata:\n  labels: {a: {{ .Values.team }} }\nstringData:\n  \
                  a: {{ .Values.motto }}\n  b: {{ include \"b\" . }}\n  {{ toYaml .Values.extra }}";
    let folder = folder_with(&[
        ("c/Chart.yaml", ""),
        ("c/templates/s.yaml", secret),
        (
            "c/templates/_h.tpl",
            "{{- define \"b\" }}{{ .Values.db.word }}{{ end }}{{ define \"c\" }}{{ .Values.greeting }}",
        ),
        ("v.yaml", "db: {word: cantwo}\nextra: {a: canthree}"),
    ]);
    let secrets = Secrets::default();
    give(&secrets, "helm install a ./c -f v.yaml --set motto=canone,team=blue,greeting=hello", folder.path());
    give(&secrets, "helm install a far/away --set motto=canfour,image.tag=stable", folder.path());
    assert_hides(&secrets, "canone cantwo canthree canfour", "blue hello stable");
}

#[tokio::test]
async fn a_helm_that_fails_shows_none_of_the_users_values_but_those_of_the_workload() {
    let folder =
        folder_with(&[("c/Chart.yaml", ""), ("v.yaml", "a: cantwo\nb: unsaid\nservice: {type: NodePort}")]);
    let said = "canone cantwo unsaid NodePort 128Mi";
    for (ending, expected) in [
        ("true", said),
        ("echo cantwo NodePort; false", "[hidden] [hidden] unsaid NodePort 128Mi"),
        ("echo Error: cantwo >&2", "[hidden] [hidden] unsaid NodePort 128Mi"),
    ] {
        let secrets = Secrets::default();
        let given =
            give(&secrets, "helm install a c -f v.yaml --set c=canone,limits.memory=128Mi", folder.path());
        let output = crate::host::process::Exec::new("sh").arg("-c").arg(ending).ended().await.unwrap();
        given.chart_values.iter().for_each(|values| secrets.learn_chart_outcome(values, Some(&output)));
        assert_eq!(secrets.hide(said), expected, "{ending}");
    }
}

#[test]
fn a_credential_is_learned_by_its_name_wherever_it_stands() {
    let (secrets, folder) = (Secrets::default(), folder_with(&[(".env", "DB_PASSWORD=first\nMODE=fast\n")]));
    give(&secrets, "export $(cat .env | xargs); ./client --db-password second -u me:third", folder.path());
    let env = json!([{"name": "URL", "value": "db://a:fourth@b"}, {"value": "fifth", "name": "APP_SECRET"}]);
    secrets.learn_object(
        &json!({"kind": "Db", "spec": {"env": env, "adminPassword": "sixth", "secret": "web-tls"}}),
    );
    assert_hides(&secrets, "first second third fourth fifth sixth", "");
    secrets.learn_manifest("+ kubectl create secret generic s --from-literal=a=seventh\ntoken: fast");
    secrets.learn_named("password", &json!(7704481923_u64));
    secrets.learn_encoded("expected");
    assert_hides(&secrets, "seventh 7704481923", "expected");
    assert_eq!(secrets.hide("fast web-tls API_TOKEN=unknown"), "fast web-tls API_TOKEN=[hidden]");
}

#[test]
fn a_secret_is_foreseen_however_its_file_was_saved() {
    let scenario = r#"{format: 2, title: A, cases: [{name: a, steps: [expect: ns != '',
        {kubectl: apply -f -, stdin-file: s.yml, replace: {"stringData:\n  a: b": "stringData:\n  a: canone"}}]}]}"#;
    let file = "\u{feff}apiVersion: v1\r\nkind: Secret\r\nstringData:\r\n  a: b\r\n";
    let (folder, secrets) = (folder_with(&[("a.yaml", scenario), ("s.yml", file)]), Secrets::default());
    secrets.foresee(&crate::spec::find_paths(&[folder.path().join("a.yaml")]).unwrap()[0].cases);
    assert_hides(&secrets, "canone", "shown");
}
