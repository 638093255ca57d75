//! What the name of a setting says of its value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::pattern;

/// Of the names of credentials, apart from `key`.
pub(super) const ENDINGS: &str = "pass|password|passwd|passphrase|pwd?|token|secret|credential|cred|salt|dsn";

/// Where the passwords of addresses are.
pub(super) fn in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"://[^/:@\s]*:([^/\s]+)@|[?&;](?i-u:password|token|api_?key)=([^&;\s"']+)"#)
    });
    ADDRESS.captures_iter(text).filter_map(|it| it.get(1).or(it.get(2))).map(|it| it.range())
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
    static NOISE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[-_]|\[[0-9]*\]"));
    let path = NOISE.replace_all(path, "").to_lowercase();
    SECRET.is_match(&path) && !OTHER.is_match(&path)
}

/// A name with such a word in its middle, as `TOKEN_FOR_CI`, counts if its value is no word, name or number.
pub fn is_credential_variable(name: &str, value: &str) -> bool {
    static INSIDE: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)password|passwd|secret|token|api_?key"));
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?i-u)existing|(?:name|ref|file|path|dir|id|ur[il])s?$"));
    static RANDOM: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-z0-9]*[0-9][a-z]+[0-9][a-z0-9]*$"));
    is_credential(name)
        || (INSIDE.is_match(name)
            && !PLACE.is_match(name)
            && (looks_generated(value) || (value.len() >= 8 && RANDOM.is_match(value))))
}

/// For a name that may be any key of any text. There `secret: web-tls` and `secretKey: password` say where a value is.
pub fn is_named_credential(name: &str, value: &str) -> bool {
    static WEAK: LazyLock<Regex> = LazyLock::new(|| pattern("(?:[sS]ecret|[kK]ey)s?$"));
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern("^[a-z][a-z0-9]*(?:[./_-][a-z0-9]+)+$|^[a-z]+[0-9]?$|^[A-Z_]+$"));
    static RANDOM: LazyLock<Regex> = LazyLock::new(|| pattern("[a-z0-9]{8,}"));
    static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)^-*(?:max|min|num)|s$"));
    // This is asked of every field of every object that is watched.
    if !is_credential_variable(name.rsplit('.').next().unwrap_or(name), value) {
        return false;
    }
    let is_random = RANDOM
        .find_iter(value)
        .any(|it| it.as_str().trim_end_matches(char::is_numeric).contains(char::is_numeric))
        || value.split('-').any(|part| part.len() == 12 && part.chars().all(|c| c.is_ascii_hexdigit()));
    let is_plain = ["api", "client"].iter().any(|it| name.to_lowercase().contains(it));
    let is_count =
        value.parse::<u32>().is_ok() && COUNT.is_match(name) && !name.to_lowercase().ends_with("pass");
    !is_count && (is_plain || is_random || !WEAK.is_match(name) || !NAME.is_match(value))
}

/// Such as `username: admin` or `port: 5432` in a Secret. To hide these would blank out a report.
///
/// Both must be plain: `db` alone may be the key of a password, and a `user` may be a token.
pub fn is_plain_setting(key: &str, value: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let last = "user|username|host|hostname|port|database|dbname|name|namespace|type|region|scheme|protocol|mode|sslmode|level|environment|timeout|provider|driver";
        pattern(&format!(r"(?i-u:^(?:pg|[ -~]*[-_.])?(?:{last})$|^env$)|[a-z](?:User|Name|Host|Port)$|_DB$"))
    });
    static DOUBTFUL: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)pass|pw|secret|token|key|cred|pin"));
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-z][a-z_.-]{0,39}$"));
    let value = value.trim();
    let is_number =
        ["port", "timeout"].iter().any(|it| key.to_lowercase().ends_with(it)) && value.parse::<u16>().is_ok();
    KEY.is_match(key) && !DOUBTFUL.is_match(key) && (is_number || WORD.is_match(value))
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
    static SETTING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)^(?:--env=)?([A-Za-z0-9_-]+)=([^=].*)$"));
    let setting = SETTING.captures(word).map(|it| it.extract().1).filter(|[key, _]| is_credential(key));
    let values = setting.map(|[_, value]| value).into_iter().chain(in_addresses(word).map(|it| &word[it]));
    // A shell fills those in.
    values.filter(|it| !it.starts_with(['$', '`'])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_known_by_its_name() {
        for name in "auth.jwtSecret DB_PASS encryptionKey tokens[0] secrets.stripe smtp.password2".split(' ')
        {
            assert!(is_credential(name), "{name}");
        }
        for name in "existingSecret imagePullSecrets[0] secret.name topologyKey tolerations[0].key".split(' ')
        {
            assert!(!is_credential(name), "{name}");
        }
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
