//! Failures of a command that never got to its job.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::model::text::pattern;
use crate::spec::Arguments;

/// A pattern that these satisfy was written for an answer, and names no mistake.
const USUAL: &str = "\nError from server (NotFound): x \"x\" not found\nx: No such file or directory\n";

/// Stands for the words of a mistake, where a script has sent those away.
pub const NO_ANSWER: &str = "ended in an error that is no answer";

/// The words in which a server refuses something, in small letters.
pub static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "not ?found|forbidden|denied|invalid|refused|already ?exists|immutable|unauthorized|exceeded",
        "|timed out|violat|no such|no matches|cannot|conflict|unknown field|required value|read-only"
    ))
});

/// What a shell says of a mistake in its program.
const OF_A_SHELL: &str = concat!(
    r"^\S+: ?(?:line )?\d+: (?:[^\n]*not found$|[Ss]yntax error)",
    r"|^\S+: ?(?:(?:line )?\d+: )?\w+: (?:parameter not set|unbound variable)$"
);

/// What kubectl or helm says of a mistake in its arguments, and a container or a shell of a program that it lacks.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        "unknown (?:shorthand )?flag",
        "unknown command",
        "flag needs an argument",
        "bad flag syntax",
        "flags cannot be placed before plugin name",
        r#"invalid argument "[^\n]*" for "-"#,
        r"required flag\(s\)",
        r"See '[^\n]* (?:--help|-h)' for",
        "doesn't have a resource type",
        "[Yy]ou must (?:specify|provide)",
        "must specify (?:one of )?-",
        "no name was specified",
        "no need to specify a resource type",
        "arguments in resource/name form",
        "name cannot be provided when a selector",
        "at least one (?:label|annotation|taint|image) update is required",
        "unable to match a printer",
        "unable to parse requirement",
        "error parsing (?:jsonpath|template|[^ ]+: error converting YAML)",
        r#"error: unable to parse ""#,
        r#"the path "[^\n]*" does not exist"#,
        "no objects passed to",
        "unable to upgrade connection",
        "does not have a host assigned",
        "cannot exec into a container",
        "is not valid for pod",
        "executable file not found",
        "exit code 127",
        OF_A_SHELL,
        NO_ANSWER,
        // Helm's.
        r#"\bpath "[^\n]*" not found"#,
        r"\brepo \S+ not found",
        r": (?:open|stat) [^/\n][^\n]*: no such file or directory",
        "non-absolute URLs should be in form",
        "Chart.yaml file is missing",
        r#""helm [a-z ]+" (?:requires|accepts) [^\n]*argument"#,
        "must either provide a name or specify --generate-name",
        "expected at most two arguments",
        "failed parsing --set",
        "has no deployed releases",
        "cannot re-?use a name",
        "[Kk]ubernetes cluster unreachable",
        // An interpreter's, of a program that is not there.
        r"^\S*python[\d.]*: (?:can't open file|No module named)",
        r"^(?:ba)?sh: (?:0: (?:cannot|Can't) open|[^:\n]*: No such file or directory)",
        r"^jq: (?:\d+ compile error|Unknown option|error: Could not open)",
        r"^[ef]?grep: (?:Unmatched |Invalid |bad regex|[^\n]*: (?:No such file|Permission denied|Is a directory))",
        r"^\S+: (?:(?:unrecognized|invalid|illegal|unknown) option|option requires an argument)",
        r"^\S+: [^\n]*(?:bad number|unknown operand|Illegal number|integer expression expected)",
        r"^\S+: [^\n]*can(?:'t|not) create [^\n]*: (?:nonexistent directory|Directory nonexistent)",
        r"^BusyBox v[^\n]* multi-call binary",
        r"^curl: (?:option [^\n]*: is unknown|\([23]\))",
    ];
    pattern(&format!("(?m){}", phrases.join("|")))
});

/// The line that says what is wrong with the command, unless one of `patterns` names that.
pub fn unnamed_complaint<'a>(verb: &str, stderr: &'a str, patterns: &[Regex]) -> Option<&'a str> {
    // For other verbs, that something does not exist is an answer.
    if let Some(missing) = stderr.strip_prefix("Error from server (NotFound)").filter(|_| verb == "exec") {
        // A program in the container may also find something missing.
        let rest = format!("Error from server {}\nx: not found\n", missing.replace("not found", "x"));
        return (!is_named(patterns, stderr, &rest)).then_some(stderr.trim());
    }
    let complaint = stderr.lines().find(|line| COMPLAINT.is_match(line))?;
    // Of the hint only the words are known, and what it is about is the whole line before.
    let hinted =
        complaint.starts_with("See '").then(|| stderr.lines().take_while(|line| *line != complaint).last());
    let complaint = hinted.flatten().unwrap_or(complaint);
    let rest = match hinted {
        Some(_) => stderr.replace(complaint.trim_start_matches("error: "), "x"),
        None => {
            let (error, hint) = stderr.split_at(stderr.find("See '").unwrap_or(stderr.len()));
            // The name of what a shell lacks is no word of the complaint's.
            let lacks = [": not found", "command not found", "parameter not set", "unbound variable"];
            let error = lacks
                .iter()
                .fold(error.replace("code 127", "code 1"), |text, words| text.replace(words, "x"));
            COMPLAINT.replace_all(&error, "x").into_owned() + hint
        }
    };
    (!is_named(patterns, stderr, &(rest + USUAL))).then_some(complaint)
}

/// The line of an error of kubectl's that says nothing of the cluster, unless one of `patterns` names that.
pub fn unnamed_error<'a>(arguments: &Arguments, stderr: &'a str, patterns: &[Regex]) -> Option<&'a str> {
    static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
        let phrases = [
            // The server's, also where kubectl puts them in words of its own.
            r"from server|the server (?:is|has|was|could|does not allow|rejected)|Internal error occurred",
            r#"forbidden|unauthorized|denied|\bis invalid: |already exists|" not found|cannot be fulfilled"#,
            r"failed to (?:create|patch)|could not be patched|Apply failed with|error when |admission webhook",
            r"no matches for kind|error validating data|unknown field|must be logged in",
            // What kubectl makes of the objects that it has read.
            r"timed out|condition not met|deadline exceeded|progress deadline",
            r"no matching resources found|object has been deleted",
            r"unable to drain|cannot (?:evict|delete)|already has|not available|pod is not running",
            r"unknown object type|must be an existing cronjob|no rollout history|is (?:already|not) paused",
        ];
        pattern(&format!("(?i){}", phrases.join("|")))
    });
    // The errors may then be a container's.
    let is_relayed = matches!(arguments.verb(), Some("exec" | "attach" | "debug"))
        || ["terminated with exit code", "terminated ("].iter().any(|words| stderr.contains(words));
    // `unnamed_complaint` judges those that it knows.
    if is_relayed || COMPLAINT.is_match(stderr) {
        return None;
    }
    let is_error = |line: &&str| line.starts_with("error: ") || line.starts_with("Error in configuration");
    let error = stderr.lines().filter(is_error).find(|line| !ANSWER.is_match(line))?;
    let rest = format!("{}{USUAL}{}", stderr.replace(error, "error: x"), arguments.0.join("\n"));
    (!is_named(patterns, stderr, &rest)).then_some(error)
}

/// Whether these are the words of one `kubectl get` of several objects, which has failed although some are there.
pub fn found_some(words: &[String], stderr: &str) -> bool {
    const WITH_VALUE: &str =
        "-n -o -l -L --namespace --output --selector --field-selector --context --as --kubeconfig --template";
    let Some(get) = words.iter().position(|word| word == "get") else { return false };
    let is_operand = |at: &usize| {
        !words[*at].starts_with(['-', '>', '2']) && !WITH_VALUE.split(' ').any(|flag| flag == words[at - 1])
    };
    let operands: Vec<&String> = (get + 1..words.len()).filter(is_operand).map(|at| &words[at]).collect();
    let has_type = operands.first().is_some_and(|first| !first.contains('/'));
    let missing = stderr.matches("Error from server (NotFound)").count();
    (1..operands.len() - usize::from(has_type)).contains(&missing)
}

/// Whether a `get` has failed for want of a permission, which does not say that its object has gone.
pub fn is_forbidden_get(words: &[String], stderr: &str) -> bool {
    words.iter().any(|word| word == "get") && stderr.contains("Error from server (Forbidden)")
}

/// Whether `fails` is a word of refusal that only names have, as in `configmaps "forbidden-keys" not found`.
pub fn is_only_in_names(fails: &Regex, stderr: &str) -> bool {
    let a_name = regex!(r#"(?:^|\s)"[\w./-]+"|\S*\.ya?ml\b|(?m)^\S+/\S+"#);
    let names: Vec<Range<usize>> = a_name.find_iter(stderr).map(|it| it.range()).collect();
    fails.find_iter(stderr).all(|found| {
        REFUSAL.find(&found.as_str().to_lowercase()).is_some_and(|word| word.len() == found.len())
            && names.iter().any(|name| name.contains(&found.start()))
    })
}

/// Without the lines in which `set -x` repeats the commands of a shell that has no marks.
pub fn untraced(stderr: &str) -> String {
    regex!(r"(?m)^\++ \S.*\n?").replace_all(stderr, "").into_owned()
}

/// The line in which a shell has reported a mistake, which it may then have passed over.
pub fn shell_complaint(stderr: &str) -> Option<&str> {
    const OF_INPUT: &str = r"^\S+: (?:\d+: cannot open |line \d+: [^:]*: No such file or directory$)";
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{OF_A_SHELL}|{OF_INPUT}")));
    stderr.lines().find(|line| PATTERN.is_match(line))
}

/// `rest` is `stderr` without the words of the complaint.
fn is_named(patterns: &[Regex], stderr: &str, rest: &str) -> bool {
    patterns.iter().any(|pattern| pattern.is_match(stderr) && !pattern.is_match(rest))
}

/// Whether a command that failed has no answer in its output. `diff` and `auth can-i` exit 1 with theirs.
pub fn gave_no_answer(stdout: &str, stderr: &str) -> bool {
    stdout.is_empty() || stderr.lines().any(|line| !line.is_empty() && !line.starts_with("Warning:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exec_without_its_pod_never_ran() {
        let stderr = "Error from server (NotFound): pods \"client\" not found\n";
        let complains = |fails| unnamed_complaint("exec", stderr, &[pattern(fails)]).is_some();
        assert_eq!(["Error", "client", "not found"].map(complains), [true; 3]);
        assert_eq!(["NotFound", "pods .* not found"].map(complains), [false; 2]);
    }

    #[test]
    fn an_error_of_kubectls_is_a_mistake_unless_it_is_an_answer() {
        let template = "error: template format specified but no template given\n";
        for (stderr, fails, is_mistake) in [
            (template, "error", true),
            (template, "no template", false),
            ("Error from server (NotFound): a\nerror: no template given\n", "error", true),
            ("error: settings is odd\n", "settings", true),
            ("error: timed out waiting for the condition on pods/a\n", ".", false),
            ("error: failed to create configmap: configmaps \"a\" already exists\n", ".", false),
            ("Error from server (NotFound): pods \"a\" not found\n", ".", false),
        ] {
            let error = unnamed_error(&Arguments::of_line("get cm settings"), stderr, &[pattern(fails)]);
            assert_eq!(error.is_some(), is_mistake, "{fails} in {stderr}");
        }
    }

    #[test]
    fn a_refusal_in_a_name_is_none() {
        let is_in_name = |fails, stderr| is_only_in_names(&pattern(fails), stderr);
        assert!(is_in_name("(?i)forbidden", r#"configmaps "forbidden-keys" not found"#));
        assert!(is_in_name("invalid", r#"error when creating "invalid.yaml": namespaces "a" not found"#));
        assert!(!is_in_name("invalid", r#"The Pod "invalid" is invalid: spec"#));
        assert!(!is_in_name("forbidden-keys", r#"configmaps "forbidden-keys" not found"#));
    }

    #[test]
    fn a_trace_is_no_error() {
        assert_eq!(untraced("+ grep denied\n++ echo denied\nrefused\n"), "refused\n");
    }

    #[test]
    fn only_a_pattern_with_the_complaints_own_words_names_it() {
        let flag = "error: unknown flag: --replcas\nSee 'kubectl scale --help' for usage.\n";
        let hinted = "error: exactly one NAME is required, got 0\nSee 'kubectl create configmap -h' for help and examples\n";
        let missing = "sh: curl: not found\ncommand terminated with exit code 127\n";
        let chart = "Error: INSTALLATION FAILED: path \"./web\" not found\n";
        for (stderr, fails, named) in [
            (flag, "(?i)error", false),
            (flag, ".+", false),
            (flag, "replcas", false),
            (flag, "scale", false),
            (flag, "unknown flag", true),
            (flag, "Forbidden|unknown flag: --repl", true),
            (hinted, "error", false),
            (hinted, "one NAME is required", true),
            (missing, "exit code", false),
            (missing, "exit code 127", true),
            (missing, "curl", false),
            ("sh: 1: kubctl: not found\n", "not found", false),
            ("sh: line 1: kubctl: command not found\n", "(?i)not ?found", false),
            (chart, "not found", false),
            ("jq: error: syntax error, unexpected end of file\njq: 1 compile error\n", "error", false),
            ("sh: 1: curl: not found\n", "curl", false),
            ("sh: line 1: NAME: unbound variable\n", "NAME", false),
            ("sh: line 1: NAME: unbound variable\n", "unbound", true),
            (chart, "INSTALLATION FAILED", false),
            (chart, "path .* not found", true),
            (missing, "curl: not found", true),
            ("Error from server (NotFound): pods \"a\" not found\n", ".", true),
        ] {
            let complaint = unnamed_complaint("get", stderr, &[pattern(fails)]);
            assert_eq!(complaint.is_none(), named, "{fails} in {stderr}");
        }
    }
}
