//! What a script means by a loop, a background job, a test or a grep, as far as its text tells.

use std::sync::LazyLock;

use regex::Regex;

use super::sites::is_grep;
use crate::model::text::pattern;
use crate::spec::Arguments;

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// Whether this text of a loop is that of a `for` whose rounds are all alike.
pub fn only_counts(whole: &str) -> bool {
    let variable = names(whole).nth(1);
    whole.starts_with("for")
        && (whole[3..].trim_start().starts_with("((")
            || names(whole).filter(|name| Some(*name) == variable).count() == 1)
}

/// Whether this part of the loop `whole` goes by nothing but the number of rounds or the time.
pub fn is_limit(part: &str, whole: &str) -> bool {
    static COUNTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(\w+)(?:="?\$\((?:\(|expr )|\+\+|--\W| ?[-+]=)|\+\+(\w+)"#));
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(\w+)="?(?:(?:\$\(|`) *date (?:-u )?["']?\+|\$\{?(?:EPOCH)?SECONDS\b)"#));
    // As in `let n=n+1`, `((n = 1 + n))` and `n=$[n+1]`.
    static SUM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(\w+) *= *(?:\$\[ *|`expr +)?\$?(\w+) *[-+] *\$?(\w+)"#));
    let sums = SUM.captures_iter(whole).filter(|it| it[1] == it[2] || it[1] == it[3]);
    let found = COUNTER.captures_iter(whole).chain(TIME.captures_iter(whole)).chain(sums);
    let counters = found.filter_map(|it| it.get(1).or(it.get(2))).map(|it| it.as_str());
    let counters: Vec<&str> = counters.chain(["SECONDS", "EPOCHSECONDS", "date"]).collect();
    names(part).any(|name| counters.contains(&name)) && !looks(part)
}

/// Whether this text looks at what a loop may wait for.
pub fn looks(text: &str) -> bool {
    names(text).any(|name| ["kubectl", "helm", "curl", "grep"].contains(&name))
}

/// Whether the first command of this statement has `variable` filled in. For a later one, it has another value.
pub fn starts_by_reading(statement: &str, variable: &str) -> bool {
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\\'";|&\n]+|&&|."#));
    let pieces = PIECE.find_iter(statement).map(|it| it.as_str());
    pieces
        .take_while(|it| ![";", "|", "&&", "\n"].contains(it))
        .any(|it| !it.starts_with(['\'', '\\']) && it.replace("\\$", "").contains(variable))
}

/// Whether `rest`, which follows a job in `code`, waits for all jobs before it can kill one.
pub fn outwaits(code: &str, rest: &str) -> bool {
    // Traps and the definitions of functions.
    static DEFERRED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?ms)\btrap +(?:'[^']*'|"[^"]*"|\w+)|^\w+ *\(\) *\{(?:[^\n]*\} *$|.*?^\})"#)
    });
    static WAIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)(?:^|; *)wait *(?:$|[;#])"));
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+) *\(\)|\bfunction +(\w+)"));
    let functions = FUNCTION.captures_iter(code).filter_map(|it| it.get(1).or(it.get(2)));
    let killers: Vec<&str> = functions.map(|it| it.as_str()).chain(["kill"]).collect();
    let rest = DEFERRED.replace_all(rest, "");
    WAIT.find(&rest).is_some_and(|wait| !names(&rest[..wait.start()]).any(|name| killers.contains(&name)))
}

/// Whether `code`, a script without its comments, may kill a background job that `later` follows.
pub fn may_kill(code: &str, later: &str) -> bool {
    static UNNAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bkill\b[^\n;]*(?:\$!|%)|\bjobs -\w*p"));
    names(code).any(|name| name == "kill") && (later.contains("$!") || UNNAMED.is_match(code))
}

/// Whether `code` has a name for a job that `later` follows, up to the next job.
pub fn may_name_job(code: &str, later: &str) -> bool {
    static UNNAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bwait +(?:%|-n)|\bjobs -\w*p"));
    later.contains("$!") || later.contains("${!}") || UNNAMED.is_match(code)
}

/// Whether a job of these words ends at once, and nothing in `code` waits for that.
pub fn is_forgotten(words: &[String], code: &str) -> bool {
    const QUICK: [&str; 9] =
        ["get", "describe", "apply", "create", "patch", "label", "annotate", "scale", "auth"];
    let Some((_, own)) = words.split_first().filter(|(name, _)| *name == "kubectl") else { return false };
    let may_last = |word: &String| ["-w", "--watch", "--raw", "$"].iter().any(|it| word.starts_with(it));
    Arguments(own.to_vec()).verb().is_some_and(|verb| QUICK.contains(&verb))
        && !own.iter().any(may_last)
        && !code.contains("$!")
        && !names(&code.replace("kubectl wait", "")).any(|name| name == "wait")
}

/// Whether a test only reads switches, which neither the step's `env` nor a command of `script` can have set.
pub fn reads_switches(test: &str, script: &str, env: &[&str]) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"^(?:test|\[\[?) +(?:-[nz] +)?"?\$\{?([A-Za-z]\w*)(?::?-\w*)?\}?"?"#,
            r#"(?: +(?:==?|!=|-eq|-ne|-gt) +["']?\w*["']?)?(?: +\]\]?)?$"#
        ))
    });
    let Some(name) = TEST.captures(test).and_then(|it| it.get(1)).map(|it| it.as_str()) else { return false };
    let count = |text: String| pattern(&text).find_iter(script).count();
    let settings = count(format!(r"(?:^|[^\w${{]){name}\b|\{{{name}:?="));
    let constants = count(format!(r#"(?m)^{name}=["']?(?:\w*|\$\{{{name}:?-\w*\}})["']? *(?:$|;|#)"#));
    !env.contains(&name) && settings == constants && settings <= 1
}

/// The words of a refusal that `reader` looks for, if it is a grep for one. Names and "error" are in every failure.
pub fn sought_refusals(reader: &[String]) -> Vec<String> {
    static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            "not ?found|forbidden|denied|invalid|refused|already ?exists|immutable|unauthorized|exceeded",
            "|timed out|violat|no such|no matches|cannot|conflict|unknown field|required value|read-only"
        ))
    });
    let Some((_, words)) = reader.split_first().filter(|(name, _)| is_grep(name)) else { return Vec::new() };
    let (flags, texts): (Vec<&String>, Vec<&String>) = words.iter().partition(|word| word.starts_with('-'));
    if flags.iter().any(|flag| flag.contains('v')) {
        return Vec::new();
    }
    let found = |text: &String| -> Vec<String> {
        REFUSAL.find_iter(&text.to_lowercase()).map(|it| it.as_str().to_owned()).collect()
    };
    texts.into_iter().flat_map(found).collect()
}
