//! What a kubectl command line is about.

use serde_json::Value as Json;

use super::credentials::{credentials_in, is_credential, is_named_credential, is_plain_setting};
use super::script::{self, Source};

/// Those of kubectl's global flags that take no value.
const SWITCHES: &str =
    "--disable-compression --help -h --insecure-skip-tls-verify --match-server-version --warnings-as-errors";

/// From after `kubectl`.
pub struct Arguments(pub Vec<String>);

impl Arguments {
    /// Quotes that do not pair off are left out.
    pub fn of_line(line: &str) -> Self {
        let roughly = |_| line.split_whitespace().map(|it| it.trim_matches(['"', '\'']).to_owned()).collect();
        Self(shell_words::split(line).unwrap_or_else(roughly))
    }

    /// Those of each command of a script, each with its program. `None` if it cannot be read.
    pub fn of_script(text: &str) -> Option<Vec<Self>> {
        let commands = script::commands(text, |word| Self::of_line(word).0.join(" "))?;
        Some(commands.into_iter().map(Self).collect())
    }

    /// The here-documents of a script.
    pub fn documents_of(text: &str) -> Vec<String> {
        let documents = script::parse(text).unwrap_or_default().documents;
        documents.into_values().map(|range| text[range].to_owned()).collect()
    }

    /// The text of `sh -c TEXT`.
    pub fn script(&self) -> Option<&str> {
        let Source::Argument(index) = script::shell_source(&self.0)? else { return None };
        Some(&self.0[index])
    }

    /// Whether a shell or `xargs` adds words that may change what it prints.
    pub fn is_open(&self) -> bool {
        let is_filled = |word: &&String| word.contains(['$', '`']) || *word == "xargs";
        let namespace = self.namespace().unwrap_or_default();
        self.0.iter().filter(is_filled).any(|word| namespace.is_empty() || !word.ends_with(namespace))
    }

    /// kubectl's own words, without a container's command.
    pub fn own(&self) -> &[String] {
        self.0.split(|word| word == "--").next().unwrap_or_default()
    }

    /// The values of a flag, however it is joined to them.
    pub fn values<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let own = self.own();
        own.iter().enumerate().filter_map(move |(index, word)| {
            names.iter().find_map(|name| match word.strip_prefix(name)? {
                "" => own.get(index + 1).map(String::as_str),
                rest => rest.strip_prefix('=').or((!name.starts_with("--")).then_some(rest)),
            })
        })
    }

    pub fn namespace(&self) -> Option<&str> {
        self.values(&["-n", "--namespace"]).last()
    }

    pub fn verb(&self) -> Option<&str> {
        let own = self.own();
        let takes_value = |flag: &str| {
            let is_alone = if flag.starts_with("--") { !flag.contains('=') } else { flag.len() == 2 };
            flag.starts_with('-') && is_alone && !SWITCHES.split(' ').any(|it| it == flag)
        };
        let mut words = (0..own.len()).filter(|at| !own[*at].starts_with('-'));
        let verb = words.clone().find(|at| *at == 0 || !takes_value(&own[at - 1]));
        verb.or_else(|| words.next()).map(|at| own[at].as_str())
    }

    /// Whether it can lose a write race and be repeated to the same end.
    pub fn overwrites(&self) -> bool {
        matches!(self.verb(), Some("replace" | "patch"))
    }

    /// The names of the programs that kubectl would look for on the PATH, if this were no command of its own.
    pub fn plugins(&self) -> Vec<String> {
        let words = self.0.iter().take_while(|word| !word.starts_with('-') && !word.contains('/'));
        let longer = |name: &mut String, word: &String| {
            *name = format!("{name}-{}", word.replace('-', "_"));
            Some(name.clone())
        };
        words.scan("kubectl".to_owned(), longer).collect()
    }

    /// The files, folders and addresses that it reads, as given. `-` is its standard input.
    pub fn inputs(&self) -> Vec<&str> {
        // There, `-f` means "follow".
        if self.own().iter().take_while(|word| !word.starts_with("-f")).any(|word| word == "logs") {
            return Vec::new();
        }
        let lists = self.values(&["-f", "--filename"]).flat_map(|list| list.split(','));
        lists.chain(self.values(&["-k", "--kustomize", "--patch-file"])).collect()
    }

    pub fn reaches_into_pods(&self) -> bool {
        matches!(self.verb(), Some("exec" | "logs" | "run" | "attach" | "debug"))
    }

    pub fn names_secrets(&self) -> bool {
        let is_secret = |kind: &str| matches!(kind.split(['/', '.']).next(), Some("secret" | "secrets"));
        let raw = self.values(&["--raw"]).any(|path| path.contains("/secrets"));
        raw || self.own().iter().any(|word| word.to_lowercase().split(',').any(is_secret))
    }

    /// Whether its output may be Secret data or a token, in a form that nobody could recognise.
    pub fn prints_secrets(&self, manifests_hold_secrets: bool) -> bool {
        let mut formats = self.values(&["-o", "--output", "--template", "--raw"]);
        let whole = formats.any(|format| !["name", "wide"].contains(&format));
        let token = self.own().windows(2).any(|pair| pair == ["create", "token"]);
        let credentials = self.verb() == Some("config")
            && self.own().iter().any(|word| word == "--raw" || word == "--flatten");
        token || credentials || (whole && (manifests_hold_secrets || self.names_secrets()))
    }

    /// The secret values on the line itself.
    pub fn secrets(&self) -> Vec<&str> {
        let literals = self.values(&["--from-literal"]).filter_map(|pair| pair.split_once('='));
        let data = literals
            .filter(|(key, value)| !is_plain_setting(key, value))
            .map(|(_, value)| value)
            .chain(self.values(&["-p", "--patch"]).filter(|patch| patch.to_lowercase().contains("data")));
        let settings = self.chart_settings().into_iter().filter(|(key, _)| is_credential(key));
        let in_json = self
            .values(&["--set-json"])
            .filter(|text| text.split(['"', '=', ',', '{', ':']).any(is_credential));
        let flagged = self.0.windows(2).filter(|pair| {
            pair[0].starts_with("--")
                && is_named_credential(&pair[0], &pair[1])
                && !pair[1].starts_with(['-', '/', '.'])
        });
        data.filter(|_| self.names_secrets())
            .chain(flagged.map(|pair| pair[1].as_str()))
            .chain(settings.map(|(_, value)| value))
            .chain(in_json)
            .chain(self.0.iter().flat_map(|word| credentials_in(word)))
            .collect()
    }

    /// The files and folders whose content it puts in a Secret.
    pub fn secret_files(&self) -> Vec<&str> {
        let files = self.values(&["--from-file"]).flat_map(|list| list.split(','));
        let files = files.map(|file| file.split_once('=').map_or(file, |(_, path)| path));
        let others = self.values(&["--from-env-file", "--key", "--patch-file"]);
        files.chain(others).filter(|_| self.names_secrets()).collect()
    }

    /// As in `secret NAME` and `secret/NAME`.
    pub fn secret_names(&self) -> Vec<&str> {
        let own = self.own();
        let names = own.iter().enumerate().filter_map(|(index, word)| {
            let (kind, name) =
                word.split_once('/').map_or((word.as_str(), None), |(it, name)| (it, Some(name)));
            let is_operand = |at: &usize| {
                !own[*at].starts_with('-') && !["-n", "--namespace", "-o"].contains(&own[at - 1].as_str())
            };
            let next = || (index + 1..own.len()).find(is_operand).map(|at| own[at].as_str());
            ["secret", "secrets"].contains(&kind.to_lowercase().as_str()).then(|| name.or_else(next))?
        });
        names.collect()
    }

    /// Whether it may read in namespaces that no `-n` names.
    pub fn reaches_unnamed_namespaces(&self) -> bool {
        let is_wide =
            |word: &String| ["-A", "--all-namespaces", "--raw"].iter().any(|it| word.starts_with(it));
        self.own().iter().any(is_wide) || self.reads_named_in_files()
    }

    /// As `get -f` does.
    pub fn reads_named_in_files(&self) -> bool {
        matches!(self.verb(), Some("get" | "describe")) && !self.inputs().is_empty()
    }

    /// What helm's `--set` and its like give, each value with its key.
    pub fn chart_settings(&self) -> Vec<(&str, &str)> {
        let mut settings: Vec<(&str, &str)> = Vec::new();
        for list in self.values(&["--set", "--set-string"]) {
            let (mut before, mut key) = (' ', "");
            // A backslash keeps a comma in the value.
            for piece in list.split(|c| std::mem::replace(&mut before, c) != '\\' && c == ',') {
                // One without a key is a later item of `{a,b}`, or the rest of a value with a comma.
                let (own, value) = piece.split_once('=').unwrap_or((key, piece));
                key = own;
                settings.push((key, value.trim_matches(['{', '}'])));
            }
        }
        settings.extend(self.values(&["--set-literal"]).filter_map(|pair| pair.split_once('=')));
        settings
    }

    /// What `--set-json` gives, each with its key. What is no JSON is there as a text.
    pub fn chart_json(&self) -> Vec<(&str, Json)> {
        let mut settings: Vec<(&str, Json)> = Vec::new();
        for mut rest in self.values(&["--set-json"]) {
            while !rest.is_empty() {
                let (key, text) =
                    rest.split_once('=').filter(|_| !rest.starts_with('{')).unwrap_or(("", rest));
                let mut values = serde_json::Deserializer::from_str(text).into_iter::<Json>();
                let value = values.next().and_then(Result::ok);
                rest =
                    if value.is_some() { text[values.byte_offset()..].trim_start_matches(',') } else { "" };
                settings.push((key, value.unwrap_or_else(|| text.into())));
            }
        }
        settings
    }

    /// The files of values that helm reads. `-` is its standard input.
    pub fn chart_files(&self) -> Vec<&str> {
        let lists = self.values(&["-f", "--values"]).filter(|_| !self.charts().is_empty());
        lists.flat_map(|list| list.split(',')).collect()
    }

    /// The words after `helm`, any of which may be the folder of its chart.
    pub fn charts(&self) -> &[String] {
        let is_helm = |word: &String| word.trim_end_matches(['3', '4', '}']).to_lowercase().ends_with("helm");
        self.0.iter().position(is_helm).map_or(&[], |at| &self.0[at + 1..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::shell::shell_line;

    fn of(line: &str) -> Arguments {
        Arguments(shell_words::split(line).unwrap())
    }

    #[test]
    fn the_line_can_be_pasted() {
        let line = r#"kubectl patch pod -l app=web -p '{"a": 1}' '$HOME' ''"#;
        assert_eq!(shell_line(&of(line).0), line);
    }

    #[test]
    fn only_replace_and_patch_are_repeated() {
        assert!(of("-n other patch pod x").overwrites() && of("replace -f x").overwrites());
        assert!(!of("apply -f patch").overwrites() && !of("exec x -- patch").overwrites());
    }

    #[test]
    fn the_value_of_a_flag_is_no_verb() {
        for line in ["--request-timeout 5s logs x", "-v 6 -nx logs x", "--warnings-as-errors logs x"] {
            assert_eq!(of(line).verb(), Some("logs"), "{line}");
        }
    }

    #[test]
    fn files_are_found_however_the_flag_is_written() {
        let line = "apply -f a -f=b -fc --filename=d,e -f - --force -k logs";
        assert_eq!(of(line).inputs(), ["a", "b", "c", "d", "e", "-", "logs"]);
        assert!(of("exec x -- tail -f log").inputs().is_empty() && of("logs -f pod").inputs().is_empty());
    }

    #[test]
    fn a_charts_credentials_are_known_by_their_keys() {
        let line = r"helm install x . --set 'a=1,db.rootPassword=b\,c' --set-string=api_key=d --set existingSecretKey=e";
        assert_eq!(of(line).secrets(), [r"b\,c", "d"]);
    }

    #[test]
    fn the_names_and_files_of_secrets_are_found() {
        assert_eq!(of("get secret -n vault a ; get secrets/b ; get secrets").secret_names(), ["a", "b"]);
        let line = "create secret generic s --from-file=key=a,b --from-env-file c";
        assert_eq!(of(line).secret_files(), ["a", "b", "c"]);
        assert!(of("create configmap c --from-file=a").secret_files().is_empty());
    }

    #[test]
    fn secrets_are_recognised_in_and_out() {
        assert_eq!(of("create secret generic s --from-literal=a=b=c").secrets(), ["b=c"]);
        assert!(of("create configmap c --from-literal=a=b").secrets().is_empty());
        for line in ["get secret s -o jsonpath={.data.a}", "get cm,secrets -oyaml", "create token default"] {
            assert!(of(line).prints_secrets(false), "{line}");
        }
        for line in ["get secrets", "get secret -o name", "get pod secretary -o yaml"] {
            assert!(!of(line).prints_secrets(false), "{line}");
        }
    }
}
