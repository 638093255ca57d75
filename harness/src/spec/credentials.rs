//! What the name of a setting says of its value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::model::text::pattern;

/// Of the names of credentials, apart from `key`.
pub(super) const ENDINGS: &str = "pass|password|passwd|passphrase|pwd?|token|secret|credential|cred|salt|dsn";

/// Where the passwords of addresses are.
pub(super) fn in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let address = regex!(r#"://[^/:@\s]*:([^/\s]+)@|[?&;](?i-u:password|token|api_?key)=([^&;\s"']+)"#);
    address.captures_iter(text).filter_map(|it| it.get(1).or(it.get(2))).map(|it| it.range())
}

/// Whether a setting of this name, or at this path with dots, is secret wherever it goes.
pub fn is_credential(path: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"(?:{ENDINGS}|[a-z]key)s?[0-9]*(?:prod|staging|dev|test|base|base64|b64|hex|value|new|old)?$|(?:^|\.)(?:secret|password|token|credential)s?\."
        ))
    });
    // These say where a value is, or only end alike.
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let last = "(?:pull|tls|cert)secret|(?:topology|label|selector|public|taint|sort|primary|foreign|partition|cache|routing)key|(?:by|proxy)pass|^pwd";
        pattern(&format!(
            r"existing|(?:{last})s?$|\.(?:[a-z]*name|[a-z]*path|type|kind|host|port|provider|driver|backend|mode)$"
        ))
    });
    let noise = regex!(r"[-_]|\[[0-9]*\]");
    let path = noise.replace_all(path, "").to_lowercase();
    SECRET.is_match(&path) && !OTHER.is_match(&path)
}

/// A name with such a word in its middle, as `TOKEN_FOR_CI`, counts if its value is no word, name or number.
pub fn is_credential_variable(name: &str, value: &str) -> bool {
    let inside = regex!("(?i-u)password|passwd|secret|token|api_?key");
    let place = regex!("(?i-u)existing|(?:name|ref|file|path|dir|id|ur[il])s?$");
    let random = regex!("^[a-z0-9]*[0-9][a-z]+[0-9][a-z0-9]*$");
    is_credential(name)
        || (inside.is_match(name)
            && !place.is_match(name)
            && (looks_generated(value) || (value.len() >= 8 && random.is_match(value))))
}

/// For a name that may be any key of any text. There `secret: web-tls` and `secretKey: password` say where a value is.
pub fn is_named_credential(name: &str, value: &str) -> bool {
    // This is asked of every field of every object that is watched.
    if !is_credential_variable(name.rsplit('.').next().unwrap_or(name), value) {
        return false;
    }
    let weak = regex!("(?:[sS]ecret|[kK]ey)s?$");
    let a_name = regex!("^[a-z][a-z0-9]*(?:[./_-][a-z0-9]+)+$|^[a-z]+[0-9]?$|^[A-Z_]+$");
    let random = regex!("[a-z0-9]{8,}");
    let count = regex!("(?i-u)^-*(?:max|min|num)|s$");
    let has_digit_inside = |run: &str| run.trim_end_matches(char::is_numeric).contains(char::is_numeric);
    let is_random = random.find_iter(value).any(|it| has_digit_inside(it.as_str()))
        || value.split('-').any(|part| part.len() == 12 && part.chars().all(|c| c.is_ascii_hexdigit()));
    let is_plain = ["api", "client"].iter().any(|it| name.to_lowercase().contains(it));
    let is_count =
        value.parse::<u32>().is_ok() && count.is_match(name) && !name.to_lowercase().ends_with("pass");
    !is_count && (is_plain || is_random || !weak.is_match(name) || !a_name.is_match(value))
}

/// Such as `username: admin` or `port: 5432` in a Secret. To hide these would blank out a report.
///
/// Both must be plain: `db` alone may be the key of a password, and a `user` may be a token.
pub fn is_plain_setting(key: &str, value: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let last = "user|username|host|hostname|port|database|dbname|name|namespace|type|region|scheme|protocol|mode|sslmode|level|environment|timeout|provider|driver";
        pattern(&format!(r"(?i-u:^(?:pg|[ -~]*[-_.])?(?:{last})$|^env$)|[a-z](?:User|Name|Host|Port)$|_DB$"))
    });
    let doubtful = regex!("(?i-u)pass|pw|secret|token|key|cred|pin");
    let word = regex!("^[a-z][a-z_.-]{0,39}$");
    let value = value.trim();
    let is_number =
        ["port", "timeout"].iter().any(|it| key.to_lowercase().ends_with(it)) && value.parse::<u16>().is_ok();
    KEY.is_match(key) && !doubtful.is_match(key) && (is_number || word.is_match(value))
}

/// A chart's value that says how a workload runs, as a plain setting or by its key: an error is about these.
pub fn is_workload_setting(key: &str, value: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let last = "image|repository|registry|tag|digest|version|policy|class|classname|nameoverride|secretname|replicas|replicacount|cpu|memory|size|storage|path|port|seconds|accessmodes|type|kind|enabled";
        let tables =
            "resources|nodeselector|tolerations|affinity|[a-z]*labels|[a-z]*securitycontext|[a-z]*probe";
        pattern(&format!(r"(?:{last})$|(?:^|\.)(?:{tables})[.\[]"))
    });
    // `existingSecret` and the like name one.
    let lower = key.to_lowercase();
    is_plain_setting(key, value)
        || (!is_credential(key) && (KEY.is_match(&lower) || lower.contains("existing")))
}

/// A word with capitals, small letters and digits, as no name, version or quantity is.
pub fn looks_generated(value: &str) -> bool {
    let has = |test: fn(&char) -> bool| value.chars().any(|c| test(&c));
    value.len() >= 8
        && !value.contains(char::is_whitespace)
        && [char::is_ascii_uppercase, char::is_ascii_lowercase, char::is_ascii_digit].into_iter().all(has)
}

/// In a word of a command: the value of `PGPASSWORD=...` or `--api-token=...`, and the password of an address.
pub fn credentials_in(word: &str) -> Vec<&str> {
    let assignment = regex!(r"(?s)^(?:--env=)?([A-Za-z0-9_-]+)=([^=].*)$");
    let setting = assignment.captures(word).map(|it| it.extract().1).filter(|[key, _]| is_credential(key));
    let values = setting.map(|[_, value]| value).into_iter().chain(in_addresses(word).map(|it| &word[it]));
    // A shell fills those in.
    values.filter(|it| !it.starts_with(['$', '`'])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_known_by_its_name() {
        let credentials = "auth.jwtSecret DB_PASS encryptionKey tokens[0] secrets.stripe smtp.password2";
        let others = "existingSecret imagePullSecrets[0] secret.name topologyKey tolerations[0].key";
        credentials.split(' ').for_each(|name| assert!(is_credential(name), "{name}"));
        others.split(' ').for_each(|name| assert!(!is_credential(name), "{name}"));
    }

    #[test]
    fn a_setting_is_plain_only_if_its_key_and_its_value_are() {
        let is_plain = |pair: &str| pair.split_once('=').is_some_and(|(key, it)| is_plain_setting(key, it));
        for pair in [
            "username=postgres",
            "POSTGRES_DB=shop",
            "dbHost=db.shop.svc",
            "PGPORT=5432",
            "LOG_LEVEL=error",
            "TIMEOUT=3000",
        ] {
            assert!(is_plain(pair), "{pair}");
        }
        for pair in ["db=sesame", "password-user=sesame", "user=ghp_1aB2", "name=4711", ".env=sesame"] {
            assert!(!is_plain(pair), "{pair}");
        }
    }
}
