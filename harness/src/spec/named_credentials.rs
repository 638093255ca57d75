//! Finds the values in any text that the words before them call a credential.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Match, Regex, regex};

use super::credentials::{
    ENDINGS, in_addresses, is_credential_variable, is_named_credential, looks_generated,
};
use crate::model::text::{SHORTEST, pattern};

/// In quotes, or up to a space.
const VALUE: &str = r#"(?:\\?"(?<double>(?:[^"\\\n]|\\[^"])*)|'(?<single>[^'\n]*)|(?<bare>[^\s"'`]+))"#;

/// It may be a script, a manifest with a mistake, or a log.
pub fn credential_places(text: &str) -> Vec<Range<usize>> {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        let name = format!(r"(?<name>(?i-u:[a-z0-9_.-]*(?:{ENDINGS}|key)[a-z0-9_-]*))");
        pattern(&format!(r#"{name}(?<joint> *[=!]= *|=| += +|\\?["']?: +|\\?": *|:| +){VALUE}"#))
    });
    // A container's variable, in any style of YAML.
    static VARIABLES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let name = r#"name\\?"?: *\\?["']?(?<name>[A-Za-z0-9_]+)\\?["']?"#;
        let value = format!(r#"value\\?"?: *(?:[|>][-+]?\s+)?{VALUE}\\?["']?"#);
        let gap = r#",?(?: +#[^\n]*)?\s*\\?"?"#;
        [format!("{name}{gap}{value}"), format!("{value}{gap}{name}")].map(|it| pattern(&it))
    });
    // The ways of common clients.
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
        let leads = [
            r#"(?:^|\s)(?:-u|--user)[ =]["']?[A-Za-z][^\s:"']*:"#,
            r#"curl [^\n|;]*?-[A-Za-z]*u *["']?[^\s:"']*:"#,
            r"(?:--password-stdin|secret [^\n|;]*/dev/stdin)[^\n|;]*<<< *",
            r"(?i-u:authorization): +(?i-u:basic|bearer|token) +",
            r"(?-u:\b)(?:mysql|mariadb)[a-z-]*(?: [^\n|;&]*)? -p",
            r"(?:redis-cli(?: [^\n|;&]*)? -a|(?:login|sshpass|mongosh)(?: [^\n|;&]*)? -p) +",
            r"(?i-u:identified by) +",
        ];
        pattern(&format!("(?:{}){VALUE}", leads.join("|")))
    });
    // What is piped into a Secret, or into a login.
    static PIPED: LazyLock<Regex> = LazyLock::new(|| {
        let reader = r"(?:--password-stdin|secret [^\n|;]*/dev/stdin)";
        pattern(&format!(
            r#"(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) +{VALUE}["']? *\|[\s\\]*[^\n|;]*{reader}"#
        ))
    });
    // One pass rules out most texts.
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!("(?i-u){ENDINGS}|key|://|curl|-u|-p|-a |authorization|identified"))
    });
    if !HINT.is_match(text) {
        return Vec::new();
    }
    let variables = VARIABLES.iter().flat_map(|it| it.captures_iter(text)).filter_map(|found| {
        value(&found).filter(|place| is_credential_variable(&found["name"], &text[place.clone()]))
    });
    let mut named: Vec<Range<usize>> = variables
        .chain(LOGIN.captures_iter(text).chain(PIPED.captures_iter(text)).filter_map(|it| value(&it)))
        .collect();
    let mut at: usize = 0;
    // What is no setting may have one in its place of a value.
    while let Some(found) = SETTING.captures_at(text, at) {
        let place = setting(text, &found);
        at = place.as_ref().map_or(found.get_match().start() + found["name"].len(), |it| it.end);
        named.extend(place);
    }
    named.into_iter().chain(in_addresses(text)).filter(|place| is_written_out(&text[place.clone()])).collect()
}

fn value(found: &Captures) -> Option<Range<usize>> {
    // Without what ends its map or its command.
    let bare = |it: Match| {
        it.start()..it.start() + it.as_str().trim_end_matches([',', ';', ')', '}', ']', '\\']).len()
    };
    found.name("bare").map(bare).or(found.name("double").or(found.name("single")).map(|it| it.range()))
}

/// The place of its value. Prose has these words too, as in `invalid token: expired` or `--password must be set`.
fn setting(text: &str, found: &Captures) -> Option<Range<usize>> {
    let expression = regex!(r"^[a-zA-Z_]+(?:(?:\.[a-zA-Z_]+)+(?:$|[(\[ ])|\()|^[0-9]+ bytes");
    let (name, joint, is_quoted) = (&found["name"], &found["joint"], found.name("bare").is_none());
    let before = text[..found.get_match().start()].trim_end_matches([' ', '\t', '-']);
    let starts_line = before.is_empty() || before.ends_with('\n');
    let is_whole_line = starts_line && !is_quoted && [": ", " = "].iter().any(|it| joint.contains(it));
    let place = if is_whole_line { to_end(text, found)? } else { value(found)? };
    let value = &text[place.clone()];
    let is_no_word = value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    let is_key = starts_line || before.ends_with(['{', ',', '"', '\'']);
    let is_setting = match joint.trim() {
        _ if joint == "=" => true,
        "==" | "!=" => is_quoted,
        // As Go prints a struct or a map.
        _ if joint == ":" => {
            before.rsplit('\n').next().is_some_and(|line| line.contains('{') || line.contains("map["))
        }
        "" if name.starts_with("--") => is_no_word || is_quoted,
        // As in SQL.
        "" => name.eq_ignore_ascii_case("password") && found.name("single").is_some(),
        // A test's verdict, a chain of errors, and a sentence.
        _ if name == "PASS" || name.starts_with("Test") => false,
        _ if !is_quoted
            && (value.split(' ').next()?.ends_with(':')
                || (!value.contains('\n') && value.split(' ').count() > 4)) =>
        {
            false
        }
        _ => (is_key || is_no_word) && (is_quoted || !expression.is_match(value)),
    };
    (is_setting && is_named_credential(name, value)).then_some(place)
}

/// A value without quotes up to the end of its line or, after `|` or `>`, the lines that are indented under it.
fn to_end(text: &str, found: &Captures) -> Option<Range<usize>> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let (key, start) = (found.get_match().start(), found.name("bare")?.start());
    let line = text[start..].split_inclusive('\n').next()?;
    if !["|", "|-", "|+", ">", ">-", ">+"].contains(&line.trim()) {
        return Some(start..start + line.split(" #").next()?.trim_end().len());
    }
    let column = text[..key].rsplit('\n').next()?.len();
    let under = text[start + line.len()..].split_inclusive('\n').take_while(|it| depth(it) > column);
    let (from, length): (usize, usize) = (start + line.len(), under.map(str::len).sum());
    let block = &text[from..from + length];
    Some(from + depth(block)..from + block.trim_end().len().max(depth(block)))
}

/// Not a path, a placeholder, or what a shell, a template or YAML fills in. A generated value may start with anything.
pub fn is_written_out(value: &str) -> bool {
    let is_other = value.starts_with(['$', '`', '/', '<', '{', '[', '(', '*', '&', '%', '=', '-'])
        || value.starts_with("./");
    let is_filled = ["$(", "${", "{{"].iter().any(|it| value.starts_with(it));
    value.len() >= SHORTEST
        && (!is_other || (looks_generated(value) && !is_filled))
        && !["true", "false", "null", "none"].contains(&&*value.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::text::hide_places;

    #[test]
    fn a_value_is_found_by_the_words_before_it() {
        for text in [
            "connecting with DB_PASSWORD=c4n4ry now",
            "export API_KEY='c4n c4n'",
            "  password: canary",
            "admin_password = canary",
            "a:\n  password: correct horse canary # b\n  apiToken: >-\n    canary\n    canary\n  shown: 1",
            "SECRET_KEY_BASE=c4n4ry0a1b AWS_SECRET_ACCESS_KEY=/C4c4n4ry+x DB_PASSWORD_PROD=canary",
            "the token password=canary",
            "client_secret: canary\nsigning_key: sk_test_c4n4ry0a1b",
            "{User:shop Password:canary} map[apiToken:c4n4ry]",
            "curl -fsSu admin:canary a; curl -u \"$LOGIN:canary\" a",
            "echo -n canary | kubectl create secret generic a --from-file=b=/dev/stdin",
            "expect: login.data.password == 'canary'",
            r#"{"level":"info","apiToken":"c4n4ry"}"#,
            r#"msg="{\"password\":\"c4n4ry\"}""#,
            "env: [{name: APP_SECRET, value: c4n4ry}]",
            "- name: DB_PASS # of the app\n  value: >-\n    c4n4ry",
            "- value: 'c4n4ry'\n  name: DB_PASS",
            "value: postgres://app:c4n4ry@db/shop",
            "./client --api-token c4n4ry -u admin:c4n4ry -H 'X-Api-Key: canary' -H 'Authorization: Basic c4n4ry'",
            "mysql -u root -pcanary; redis-cli -h db -a canary",
            "psql -c \"ALTER ROLE a PASSWORD 'canary'\"",
        ] {
            let shown = hide_places(text, credential_places(text));
            assert!(!shown.contains("c4n") && !shown.contains("canary"), "{shown}");
        }
    }

    #[test]
    fn prose_and_names_are_left() {
        for text in [
            "error: invalid token: expired",
            "--password must be set",
            "cannot load token: x509: unknown\npassword: must be at least 12 characters long",
            "max_tokens=4096 primaryKey=OrderID image: org/token:v1.2.3",
            "--- PASS: TestLogin2\npassword == other",
            "tokenExpirationSeconds: 3600\nsecretName: tls2024cert\nTOKEN_FILE=token2024.txt",
            "secret: web-tls\nsecretKey: password\nautomountServiceAccountToken: false",
            "get secret s1234 -o jsonpath={.data.password}",
            "PASSWORD=$(cat file) TOKEN=\"$GIVEN\" SORT_KEY=name KEY=value",
            "password:  12 bytes\nTokens:  <none>",
            "run -u 1000:1000 busybox:1.37",
            "- name: MODE\n  value: fast\n- name: DB_PASSWORD\n  valueFrom: {}",
        ] {
            assert!(credential_places(text).is_empty(), "{text}");
        }
    }
}
