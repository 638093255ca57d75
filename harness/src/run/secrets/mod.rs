//! Keeps Secret data and tokens out of everything that a run tells.

mod vars;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value as Json, json};

pub use self::vars::secret_vars;
use crate::model::shell::shell_line;
use crate::model::{CaseReport, Change, HIDDEN, StepReport};
use crate::object::items;
use crate::spec::Arguments;

/// To hide every `1` or `yes` would spoil a report, and give the value away.
const SHORTEST: usize = 4;

/// A signed token; and the credentials in a kubeconfig, a private key or a verbose kubectl's headers.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let token = r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*";
    let key = r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?";
    let field = r#"(?<label>(?:client-key-data|\btoken)"?: +"?|\bBearer )(?:[a-z0-9]{6}\.)?[\w+/=~-]{16,}[\w+/=.~-]*"#;
    Regex::new(&format!("{token}|{key}|{field}")).expect("the pattern is constant")
});

/// The secret values that one attempt has come across.
#[derive(Default)]
pub struct Secrets(Mutex<BTreeSet<String>>);

impl Secrets {
    /// Also each of its lines, and the password in a line such as `password=...`: a program may print one alone.
    pub fn learn(&self, value: &str) {
        static SETTING: LazyLock<Regex> = LazyLock::new(|| {
            let setting = r#"(?i-u:pass|secret|token|key|pw|auth|cred)[\w-]*["']?\s*[:=]\s*["']?([^\s"',;&]+)|://[^/:@\s]*:([^/@\s]+)@"#;
            Regex::new(setting).expect("the pattern is constant")
        });
        let is_long = |part: &&str| part.chars().nth(SHORTEST - 1).is_some();
        let settings = SETTING.captures_iter(value).map(|found| found.extract::<1>().1[0]);
        let parts = [value].into_iter().chain(value.lines()).chain(settings).map(str::trim).filter(is_long);
        // As in JSON that is itself in the quotes of a shell line.
        let mut forms: BTreeSet<String> =
            parts.flat_map(escaped).collect::<BTreeSet<_>>().iter().flat_map(|it| escaped(it)).collect();
        forms.extend(is_long(&value.trim()).then(|| BASE64_STANDARD.encode(value)));
        self.0.lock().extend(forms);
    }

    /// Every text and number in it.
    pub fn learn_value(&self, value: &Json) {
        match value {
            Json::String(text) => self.learn(text),
            Json::Number(number) => self.learn(&number.to_string()),
            Json::Array(items) => items.iter().for_each(|item| self.learn_value(item)),
            Json::Object(map) => map.values().for_each(|item| self.learn_value(item)),
            Json::Null | Json::Bool(_) => {}
        }
    }

    /// Learns from a Secret, or a list with Secrets in it, and says whether there was any data.
    pub fn learn_object(&self, object: &Json) -> bool {
        let mut found = false;
        items(&object["items"]).iter().for_each(|item| found |= self.learn_object(item));
        if object["kind"] != "Secret" {
            return found;
        }
        let token = object["type"] == "kubernetes.io/service-account-token";
        for field in ["data", "stringData"] {
            object[field].as_str().into_iter().for_each(|whole| self.learn(whole));
            for (key, value) in object[field].as_object().into_iter().flatten() {
                // Hiding the namespace's name would help nobody.
                if token && key == "namespace" {
                    continue;
                }
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let decoded = BASE64_STANDARD.decode(&text).ok().filter(|_| field == "data");
                decoded.iter().for_each(|bytes| self.learn(&String::from_utf8_lossy(bytes)));
                self.learn(&text);
                found = true;
            }
        }
        found
    }

    /// Learns from YAML or JSON documents, and says whether they may hold Secret data.
    pub fn learn_manifest(&self, text: &str) -> bool {
        static KIND: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"kind"?\s*:\s*["']?Secret\b"#).expect("the pattern is constant"));
        KIND.is_match(text)
            && serde_saphyr::from_multiple::<Json>(text.trim_start_matches('\u{feff}'))
                .map_or(true, |documents| {
                    documents.iter().filter(|document| self.learn_object(document)).count() > 0
                })
    }

    /// Learns from a command's line and its standard input, and says whether that may hold Secret data.
    pub fn learn_command(&self, arguments: &Arguments, stdin: Option<&str>) -> bool {
        arguments.secrets().into_iter().for_each(|value| self.learn_patch(value));
        let Some(stdin) = stdin.filter(|text| !text.is_empty()) else { return false };
        // As in `create secret generic s --from-file=key=/dev/stdin`.
        let is_data =
            arguments.names_secrets() && arguments.own().iter().any(|word| word.ends_with("/dev/stdin"));
        if is_data {
            self.learn_patch(stdin);
        }
        self.learn_manifest(stdin) || is_data
    }

    /// Learns those of a script's variables that it puts in a Secret, as in `--from-literal=key="$VALUE"`.
    pub fn learn_expanded(&self, arguments: &Arguments, env: &[(&str, String)]) {
        let secrets: Vec<&str> = arguments.secrets();
        for (name, value) in env {
            let forms: [String; 2] = [format!("${name}"), format!("${{{name}")];
            if secrets.iter().any(|secret| forms.iter().any(|form| secret.contains(form))) {
                self.learn(value);
            }
        }
    }

    /// Every form of every value, for another attempt to `adopt`.
    pub fn known(&self) -> BTreeSet<String> {
        self.0.lock().clone()
    }

    pub fn adopt(&self, known: &BTreeSet<String>) {
        self.0.lock().extend(known.iter().cloned());
    }

    /// A value or, if it is a patch for a Secret, the values in it.
    fn learn_patch(&self, text: &str) {
        self.learn(text);
        let patch: Json = serde_saphyr::from_str(text).unwrap_or_default();
        self.learn_object(
            &json!({"kind": "Secret", "data": patch["data"], "stringData": patch["stringData"]}),
        );
        for value in items(&patch).iter().filter_map(|operation| operation["value"].as_str()) {
            self.learn(value);
            self.learn_encoded(value);
        }
    }

    /// Learns from a command that printed one value of a Secret.
    pub fn learn_encoded(&self, text: &str) {
        // A name or a type, picked out by jsonpath, has characters that base64 has not.
        if let Ok(bytes) = BASE64_STANDARD.decode(text.trim())
            && let Ok(decoded) = str::from_utf8(&bytes)
        {
            self.learn(decoded);
        }
    }

    pub fn hide(&self, text: &str) -> String {
        let known = self.0.lock();
        // Values may overlap, and none is looked for in what already stands for one.
        let mut secret = vec![false; text.len()];
        for (at, value) in known.iter().flat_map(|value| text.match_indices(value)) {
            secret[at..at + value.len()].fill(true);
        }
        text.match_indices(HIDDEN).for_each(|(at, _)| secret[at..at + HIDDEN.len()].fill(true));
        let (mut shown, mut at) = (String::new(), 0);
        for stretch in secret.chunk_by(PartialEq::eq) {
            shown += if stretch[0] { HIDDEN } else { &text[at..at + stretch.len()] };
            at += stretch.len();
        }
        let text = shown;
        CREDENTIAL.replace_all(&text, format!("${{label}}{HIDDEN}")).into_owned()
    }

    /// A shell line, whose words are hidden before they are quoted.
    pub fn line(&self, words: &[String]) -> String {
        shell_line(&words.iter().map(|word| self.hide(word)).collect::<Vec<_>>())
    }

    fn scrub<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.hide(text));
    }

    pub fn scrub_step(&self, step: &mut StepReport) {
        self.scrub(
            [&mut step.say, &mut step.ask, &mut step.result].into_iter().flatten().chain([&mut step.text]),
        );
        if let Some(command) = &mut step.command {
            self.scrub([&mut command.line, &mut command.stdout, &mut command.stderr]);
            self.scrub(command.inputs.iter_mut().map(|input| &mut input.text));
        }
    }

    pub fn scrub_change(&self, change: &mut Change) {
        self.scrub(change.detail.iter_mut().chain([&mut change.object, &mut change.state]));
    }

    /// Also what was told before a value was known to be secret.
    pub fn scrub_case(&self, case: &mut CaseReport) {
        self.scrub(case.reason.iter_mut().chain(&mut case.warnings));
        case.steps.iter_mut().for_each(|step| self.scrub_step(step));
        case.timeline.iter_mut().for_each(|change| self.scrub_change(change));
        case.objects.iter_mut().for_each(|it| self.scrub_json(&mut it.object));
        case.recorded.values_mut().for_each(|value| self.scrub_json(value));
        case.measured.retain(|_, number| self.hide(&number.to_string()) != HIDDEN);
        self.scrub(case.watches.iter_mut().map(|watch| &mut watch.query));
        self.scrub(
            case.doubts.iter_mut().flat_map(|it| [&mut it.message, &mut it.help, &mut it.source.text]),
        );
        if let Some(failure) = &mut case.failure {
            self.scrub(failure.details.iter_mut().chain([&mut failure.label, &mut failure.again]));
            self.scrub(failure.source.iter_mut().map(|source| &mut source.text));
        }
    }

    pub fn scrub_json(&self, value: &mut Json) {
        if value["kind"] == "Secret" {
            let data = value.get_mut("data").and_then(Json::as_object_mut);
            data.into_iter().flat_map(|data| data.values_mut()).for_each(|value| *value = HIDDEN.into());
        }
        match value {
            Json::String(text) => self.scrub([text]),
            Json::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Json::Object(map) => {
                map.values_mut().for_each(|item| self.scrub_json(item));
                *map = std::mem::take(map).into_iter().map(|(key, item)| (self.hide(&key), item)).collect();
            }
            Json::Number(number) if self.hide(&number.to_string()) == HIDDEN => *value = HIDDEN.into(),
            _ => {}
        }
    }
}

/// The text as it is, and as a shell, JSON, Go, YAML and a URL would have it inside their quotes.
fn escaped(text: &str) -> Vec<String> {
    if text.chars().all(|c| c.is_ascii_alphanumeric()) {
        return vec![text.to_owned()];
    }
    let quoted = Json::from(text).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let go = json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026");
    let url = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    vec![text.to_owned(), text.replace('\'', r"'\''"), text.replace('\'', "''"), json.to_owned(), go, url]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secrets_values_are_hidden_plain_and_encoded() {
        let secrets = Secrets::default();
        assert!(secrets.learn_manifest(
            "kind: Pod\n---\nkind: Secret\ndata: {a: aHVudGVyMg==}\nstringData: {b: 'sw\"ord'}"
        ));
        assert_eq!(
            secrets.hide(r#"hunter2 aHVudGVyMg== sw"ord c3cib3Jk "sw\"ord" other"#),
            r#"[hidden] [hidden] [hidden] [hidden] "[hidden]" other"#
        );
    }

    #[test]
    fn a_value_is_hidden_however_it_is_quoted_and_line_by_line() {
        let secrets = Secrets::default();
        secrets.learn(r#"c4n'a"r&y <Pw"#);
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
        let text =
            "eyJhbGciOiJSUzI1.eyJpc3MiOiJrdWJl.c2ln client-key-data: LS0tLS1CRUdJTiBSU0EgUFJJ token: none";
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
}
